//! Makes each render pipeline when it is first needed, and keeps it.

use std::collections::HashMap;
use std::task::{Context, Poll, Waker};

use wgpu::{CompareFunction, ErrorFilter, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::Options;
use super::device::Gpu;
use super::uploads::keyframe_row;
use crate::Error;
use crate::instances::Instance;
use crate::material::LAYERS_PER_PASS;
use crate::mesh::MeshVertex;

/// `polygonOffset` moves a face by its slope across one pixel, and by this many of the depth buffer's least steps.
const OFFSET_STEPS: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Material,
    Baked,
    Ghost,
    Shadow,
    Speck,
}

impl Shader {
    /// Its own file, after those that have no entry point.
    fn source(self) -> String {
        const SHARED: &str = concat!(
            include_str!("../../shaders/view.wgsl"),
            include_str!("../../shaders/deform.wgsl"),
            include_str!("../../shaders/keyframes.wgsl"),
            include_str!("../../shaders/autosprite.wgsl"),
        );
        let own = match self {
            Self::Material => include_str!("../../shaders/material.wgsl"),
            Self::Baked => include_str!("../../shaders/baked.wgsl"),
            Self::Ghost => include_str!("../../shaders/ghost.wgsl"),
            Self::Shadow => include_str!("../../shaders/shadow.wgsl"),
            Self::Speck => include_str!("../../shaders/speck.wgsl"),
        };
        [SHARED, own].concat()
    }

    fn vertex_buffers(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        const fn layout<T>(
            step_mode: VertexStepMode,
            attributes: &'static [wgpu::VertexAttribute],
        ) -> Option<VertexBufferLayout<'static>> {
            Some(VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })
        }
        const MESH: &[Option<VertexBufferLayout<'_>>] = &[
            layout::<Instance>(
                VertexStepMode::Instance,
                &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x2, 6 => Float32, 7 => Unorm8x4],
            ),
            layout::<MeshVertex>(
                VertexStepMode::Vertex,
                &vertex_attr_array![0 => Float32x2, 1 => Uint32x2, 8 => Unorm8x4],
            ),
        ];
        if self == Self::Speck { &[] } else { MESH }
    }
}

/// Which fragments are drawn, against what the depth buffer holds, whichever way depth runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum DepthTest {
    AsNear,
    Nearer,
    Equal,
    Farther,
}

impl DepthTest {
    fn compare(self, reversed: bool) -> CompareFunction {
        match (self, reversed) {
            (Self::Equal, _) => CompareFunction::Equal,
            (Self::AsNear, false) => CompareFunction::LessEqual,
            (Self::AsNear, true) => CompareFunction::GreaterEqual,
            (Self::Nearer, false) | (Self::Farther, true) => CompareFunction::Less,
            (Self::Nearer, true) | (Self::Farther, false) => CompareFunction::Greater,
        }
    }
}

/// All that makes one of a renderer's pipelines differ from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub shader: Shader,
    /// Whether the fragment shader may discard.
    pub cutout: bool,
    /// Values for the shader's `override`s.
    pub constants: Vec<(&'static str, u32)>,
    pub blend: Option<wgpu::BlendState>,
    pub depth_test: DepthTest,
    pub depth_write: bool,
    /// Whether it wins the depth test against a surface in the same place.
    pub polygon_offset: bool,
    pub cull: Option<wgpu::Face>,
}

impl PipelineKey {
    /// Opaque and two-sided.
    pub fn new(shader: Shader) -> Self {
        let constants = Vec::new();
        Self {
            shader,
            cutout: false,
            constants,
            blend: None,
            depth_test: DepthTest::AsNear,
            depth_write: true,
            polygon_offset: false,
            cull: None,
        }
    }
}

/// The shapes of bind groups 0, 1 and 2.
pub(super) struct Layouts {
    pub view: wgpu::BindGroupLayout,
    /// Keyframes or specks, for a vertex shader to fetch.
    pub texels: wgpu::BindGroupLayout,
    pub layers: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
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
            texels: layout(&[(ShaderStages::VERTEX, texture(TextureSampleType::Sint))]),
            layers: layout(
                &[&[uniform][..], &image.repeat(LAYERS_PER_PASS), &[(ShaderStages::VERTEX, buffer)]].concat(),
            ),
        }
    }

    fn of(&self, shader: Shader) -> Vec<Option<&wgpu::BindGroupLayout>> {
        match shader {
            Shader::Material | Shader::Baked | Shader::Ghost | Shader::Shadow => {
                vec![Some(&self.view), Some(&self.texels), Some(&self.layers)]
            }
            Shader::Speck => vec![Some(&self.view), Some(&self.texels)],
        }
    }
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    device: wgpu::Device,
    options: Options,
    /// The `override`s that every pipeline has.
    constants: [(&'static str, u32); 2],
    modules: HashMap<Shader, wgpu::ShaderModule>,
    /// For true views, and for mirrored ones.
    made: [HashMap<PipelineKey, wgpu::RenderPipeline>; 2],
}

impl Pipelines {
    pub fn new(gpu: &Gpu, options: Options) -> Self {
        let (device, layouts) = (gpu.device.clone(), Layouts::new(&gpu.device));
        let constants =
            [("LINEAR_OUTPUT", options.linear_output.into()), ("ROW_BITS", keyframe_row(gpu).ilog2())];
        Self { layouts, device, options, constants, modules: HashMap::new(), made: Default::default() }
    }

    pub fn get(&mut self, key: &PipelineKey, mirrored: bool) -> Result<wgpu::RenderPipeline, Error> {
        if let Some(pipeline) = self.made[usize::from(mirrored)].get(key) {
            return Ok(pipeline.clone());
        }
        let pipeline = catching_errors(&self.device.clone(), || self.make(key, mirrored))?;
        self.made[usize::from(mirrored)].insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    fn make(&mut self, key: &PipelineKey, mirrored: bool) -> wgpu::RenderPipeline {
        let (label, options) = (format!("md3-wgpu {:?}", key.shader), self.options);
        let module = &*self.modules.entry(key.shader).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(key.shader.source().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        });
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &self.layouts.of(key.shader),
            ..Default::default()
        });
        let constants = key.constants.iter().copied().chain(self.constants);
        let constants: Vec<_> = constants.map(|(name, value)| (name, f64::from(value))).collect();
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let primitive = wgpu::PrimitiveState {
            front_face: if mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
            cull_mode: key.cull,
            ..Default::default()
        };
        let nearer = i8::from(key.polygon_offset) * if options.reversed_depth { 1 } else { -1 };
        let depth = wgpu::DepthStencilState {
            format: options.depth_format,
            depth_write_enabled: Some(key.depth_write),
            depth_compare: Some(key.depth_test.compare(options.reversed_depth)),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState {
                constant: i32::from(nearer) * OFFSET_STEPS,
                slope_scale: nearer.into(),
                clamp: 0.0,
            },
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: key.shader.vertex_buffers(),
            },
            primitive,
            depth_stencil: Some(depth),
            multisample: wgpu::MultisampleState { count: options.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(if key.cutout { "cutout" } else { "fragment" }),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { blend: key.blend, ..options.color_format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Returns what the device reports during `work`, which would otherwise go to the host's handler or panic.
fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, Error> {
    // A browser answers only later, so there the report is left for its console.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let mut outcome = Ok(work());
    for scope in scopes.into_iter().rev() {
        let answer = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(Some(error)) = answer {
            let words: Vec<_> = error.to_string().split_whitespace().map(String::from).collect();
            outcome = Err(Error::Pipeline(words.join(" ")));
        }
    }
    outcome
}
