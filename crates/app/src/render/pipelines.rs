//! Makes each of the arena's own render pipelines when it is first needed, and keeps it.

use std::collections::HashMap;

use wgpu::{
    BindingType, BlendState, CompareFunction, ShaderStages, VertexBufferLayout, VertexStepMode,
    vertex_attr_array,
};

use super::Gpu;
use super::frame::{DecalCorner, Glow, Line, Outline, Shadow};
use super::shaders::Shader;
use crate::content::{Placement, SceneryVertex};

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// All that makes one pipeline differ from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub shader: Shader,
    /// One of the shader's `override`s, to turn on.
    pub flag: Option<&'static str>,
    pub blend: Option<BlendState>,
    pub depth_test: CompareFunction,
    pub depth_write: bool,
}

impl PipelineKey {
    pub fn solid(shader: Shader) -> Self {
        // Depth is reversed: the nearer, the greater.
        Self { shader, flag: None, blend: None, depth_test: CompareFunction::GreaterEqual, depth_write: true }
    }

    pub fn translucent(shader: Shader) -> Self {
        Self {
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth_write: false,
            ..Self::solid(shader)
        }
    }
}

pub(super) struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    device: wgpu::Device,
    made: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        let layout = |visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let uniform =
            BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None };
        let texture = BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            view_layout: layout(ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            texture_layout: layout(ShaderStages::FRAGMENT, &[texture, sampler]),
            format,
            samples,
            device: gpu.device.clone(),
            made: HashMap::new(),
        }
    }

    pub fn get(&mut self, key: PipelineKey) -> wgpu::RenderPipeline {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.make(key));
        }
        self.made[&key].clone()
    }

    fn make(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let (label, source) =
            (format!("{:?}", key.shader), wgpu::ShaderSource::Wgsl(key.shader.source().into()));
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source });
        let (topology, cull_mode, groups) = match key.shader {
            Shader::Scenery => (wgpu::PrimitiveTopology::TriangleList, Some(wgpu::Face::Back), 2),
            Shader::Decal => (wgpu::PrimitiveTopology::TriangleList, None, 1),
            _ => (wgpu::PrimitiveTopology::TriangleStrip, None, 1),
        };
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&self.view_layout), Some(&self.texture_layout)][..groups],
            ..Default::default()
        });
        let constant = key.flag.map(|flag| (flag, 1.0));
        let options =
            wgpu::PipelineCompilationOptions { constants: constant.as_slice(), ..Default::default() };
        let target = wgpu::ColorTargetState { blend: key.blend, ..self.format.into() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: vertex_buffers(key.shader),
            },
            primitive: wgpu::PrimitiveState { topology, cull_mode, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(key.depth_write),
                depth_compare: Some(key.depth_test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("fragment"),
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
        Shader::Scenery => buffers!(
            Instance Placement: [4 => Float32x4, 5 => Float32x4],
            Vertex SceneryVertex: [0 => Float32x3, 1 => Float32x2, 2 => Float32, 3 => Uint32x2]
        ),
        Shader::Decal => buffers!(Vertex DecalCorner: [0 => Float32x2, 1 => Unorm8x4]),
        Shader::Shadow => buffers!(Instance Shadow: [0 => Float32x4, 1 => Float32x4, 2 => Float32]),
        Shader::Outline => {
            buffers!(Instance Outline: [0 => Float32x4, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32x3])
        }
        Shader::Glow => {
            buffers!(Instance Glow: [0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])
        }
        Shader::Line => {
            buffers!(Instance Line: [0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32])
        }
    }
}
