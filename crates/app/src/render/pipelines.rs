//! Makes each render pipeline when it is first needed, and keeps it.

use std::collections::HashMap;

use wgpu::{BlendState, CompareFunction, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::Gpu;
use super::frame::{Glow, Instance, Line, Outline, Shadow, Speck};
use super::shaders::Shader;
use crate::content::{LAYERS_PER_PASS, MeshVertex, SceneryVertex};

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// Depth is reversed: the nearer, the greater.
pub(super) const NEARER: CompareFunction = CompareFunction::GreaterEqual;

/// All that makes one pipeline differ from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub shader: Shader,
    /// Whether the fragment shader may discard.
    pub cutout: bool,
    pub constants: Vec<(&'static str, u32)>,
    pub blend: Option<BlendState>,
    pub depth_test: CompareFunction,
    pub depth_write: bool,
    pub cull: Option<wgpu::Face>,
}

impl Recipe {
    pub fn solid(shader: Shader) -> Self {
        let cull = (shader != Shader::Speck).then_some(wgpu::Face::Back);
        Self {
            shader,
            cutout: false,
            constants: Vec::new(),
            blend: None,
            depth_test: NEARER,
            depth_write: true,
            cull,
        }
    }

    pub fn translucent(shader: Shader) -> Self {
        let blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Self { blend, depth_write: false, cull: None, ..Self::solid(shader) }
    }

    /// Sets one of the shader's `override` flags.
    pub fn with(mut self, flag: &'static str) -> Self {
        self.constants.push((flag, 1));
        self
    }
}

/// The shapes of the bind groups.
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub keyframes: wgpu::BindGroupLayout,
    pub layers: wgpu::BindGroupLayout,
    pub image: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use wgpu::{BindingType, ShaderStages, TextureSampleType};
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let buffer = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let uniform = (ShaderStages::VERTEX_FRAGMENT, buffer);
        let image = [
            (ShaderStages::FRAGMENT, texture(TextureSampleType::Float { filterable: true })),
            (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        ];
        let layout = |bindings: &[(ShaderStages, BindingType)]| {
            let entries: Vec<_> = (0..)
                .zip(bindings)
                .map(|(binding, &(visibility, ty))| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility,
                    ty,
                    count: None,
                })
                .collect();
            device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        Self {
            view: layout(&[uniform]),
            keyframes: layout(&[(ShaderStages::VERTEX, texture(TextureSampleType::Sint))]),
            layers: layout(&[&[uniform][..], &image.repeat(LAYERS_PER_PASS)].concat()),
            image: layout(&image),
        }
    }

    fn of(&self, shader: Shader) -> Vec<Option<&wgpu::BindGroupLayout>> {
        match shader {
            Shader::Material => vec![Some(&self.view), Some(&self.keyframes), Some(&self.layers)],
            Shader::Ghost => vec![Some(&self.view), Some(&self.keyframes)],
            Shader::Scenery => vec![Some(&self.view), Some(&self.image)],
            _ => vec![Some(&self.view)],
        }
    }
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    device: wgpu::Device,
    modules: HashMap<Shader, wgpu::ShaderModule>,
    made: HashMap<Recipe, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        let (device, layouts) = (gpu.device.clone(), Layouts::new(&gpu.device));
        Self { layouts, format, samples, device, modules: HashMap::new(), made: HashMap::new() }
    }

    pub fn get(&mut self, recipe: &Recipe) -> wgpu::RenderPipeline {
        if let Some(pipeline) = self.made.get(recipe) {
            return pipeline.clone();
        }
        let pipeline = self.make(recipe);
        self.made.insert(recipe.clone(), pipeline.clone());
        pipeline
    }

    fn make(&mut self, recipe: &Recipe) -> wgpu::RenderPipeline {
        let label = format!("{:?}", recipe.shader);
        let module = &*self.modules.entry(recipe.shader).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(recipe.shader.source().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &self.layouts.of(recipe.shader),
            ..Default::default()
        });
        let constants: Vec<_> =
            recipe.constants.iter().map(|&(name, value)| (name, f64::from(value))).collect();
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let (topology, front_face) = match recipe.shader {
            Shader::Material | Shader::Ghost => (wgpu::PrimitiveTopology::TriangleList, wgpu::FrontFace::Cw),
            Shader::Scenery => (wgpu::PrimitiveTopology::TriangleList, wgpu::FrontFace::Ccw),
            _ => (wgpu::PrimitiveTopology::TriangleStrip, wgpu::FrontFace::Ccw),
        };
        let target = wgpu::ColorTargetState { blend: recipe.blend, ..self.format.into() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: vertex_buffers(recipe.shader),
            },
            primitive: wgpu::PrimitiveState {
                topology,
                front_face,
                cull_mode: recipe.cull,
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(recipe.depth_write),
                depth_compare: Some(recipe.depth_test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if recipe.cutout { "cutout" } else { "fragment" }),
                compilation_options: options,
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn vertex_buffers(shader: Shader) -> &'static [Option<VertexBufferLayout<'static>>] {
    macro_rules! buffers {
        ($($step:ident $item:ty: $attributes:tt),+) => {
            const {
                &[$(Some(VertexBufferLayout {
                    array_stride: size_of::<$item>() as u64,
                    step_mode: VertexStepMode::$step,
                    attributes: &vertex_attr_array!$attributes,
                })),+]
            }
        };
    }
    match shader {
        Shader::Material | Shader::Ghost => buffers!(
            Instance Instance: [2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x2, 6 => Float32, 7 => Unorm8x4],
            Vertex MeshVertex: [0 => Float32x2, 1 => Uint32x2]
        ),
        Shader::Scenery => buffers!(Vertex SceneryVertex: [0 => Float32x3, 1 => Float32x2, 2 => Float32]),
        Shader::Shadow => buffers!(Instance Shadow: [0 => Float32x4, 1 => Float32x4, 2 => Float32]),
        Shader::Outline => buffers!(Instance Outline: [0 => Float32x4, 1 => Unorm8x4, 2 => Float32x4]),
        Shader::Speck => buffers!(Instance Speck: [0 => Float32x4, 1 => Unorm8x4, 2 => Unorm8x4]),
        Shader::Glow => {
            buffers!(Instance Glow: [0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])
        }
        Shader::Line => {
            buffers!(Instance Line: [0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])
        }
    }
}
