//! Makes each render pipeline when it is first needed, and keeps it.

use std::collections::HashMap;
use std::task::{Context, Poll, Waker};

use wgpu::{CompareFunction, ErrorFilter, VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::device::Gpu;
use super::{Error, Options};
use crate::frame::Instance;
use crate::load::MeshVertex;

/// `polygonOffset` moves a face by its slope across one pixel, and by this many of the depth buffer's least steps.
const POLYGON_OFFSET_STEPS: i32 = 16;

/// The files with no entry point, which go in front of every shader.
const SHARED_SOURCE: &str = concat!(
    include_str!("../../shaders/view.wgsl"),
    include_str!("../../shaders/deform.wgsl"),
    include_str!("../../shaders/keyframes.wgsl"),
    include_str!("../../shaders/autosprite.wgsl"),
);

/// A mesh's two vertex buffers. The locations are those of `Instance` and `MeshVertex` in `keyframes.wgsl`.
const MESH_BUFFERS: &[Option<VertexBufferLayout<'_>>] = &[
    Some(VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x2, 6 => Float32, 7 => Unorm8x4,
        ],
    }),
    Some(VertexBufferLayout {
        array_stride: size_of::<MeshVertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x2, 1 => Uint32x2, 8 => Unorm8x4],
    }),
];

/// The programs in `shaders/`, each named as its file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Material,
    Baked,
    Ghost,
    Shadow,
    Speck,
}

impl Shader {
    fn source(self) -> String {
        let own = match self {
            Self::Material => include_str!("../../shaders/material.wgsl"),
            Self::Baked => include_str!("../../shaders/baked.wgsl"),
            Self::Ghost => include_str!("../../shaders/ghost.wgsl"),
            Self::Shadow => include_str!("../../shaders/shadow.wgsl"),
            Self::Speck => include_str!("../../shaders/speck.wgsl"),
        };
        [SHARED_SOURCE, own].concat()
    }

    fn vertex_buffers(self) -> &'static [Option<VertexBufferLayout<'static>>] {
        if self == Self::Speck { &[] } else { MESH_BUFFERS }
    }

    fn pipeline_layout(self, gpu: &Gpu) -> wgpu::PipelineLayout {
        let mut groups = vec![Some(&gpu.layouts.view), Some(&gpu.layouts.texels)];
        if self != Self::Speck {
            groups.push(Some(&gpu.layouts.material));
        }
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        gpu.device.create_pipeline_layout(&descriptor)
    }
}

/// Which fragments are drawn, against what the depth buffer holds, whichever way depth runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum DepthTest {
    /// Draws what is nearer, or just as near.
    AsNear,
    Nearer,
    Equal,
    Farther,
}

impl DepthTest {
    fn compare_function(self, reversed_depth: bool) -> CompareFunction {
        match (self, reversed_depth) {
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
    /// Values for the shader's `override`s, by name.
    pub constants: Vec<(&'static str, u32)>,
    pub blend: Option<wgpu::BlendState>,
    pub depth_test: DepthTest,
    pub depth_write: bool,
    /// Whether a surface wins the depth test against another in the same place.
    pub polygon_offset: bool,
    pub cull: Option<wgpu::Face>,
}

impl PipelineKey {
    /// The key for opaque, two-sided drawing with that shader.
    pub fn opaque(shader: Shader) -> Self {
        Self {
            shader,
            cutout: false,
            constants: Vec::new(),
            blend: None,
            depth_test: DepthTest::AsNear,
            depth_write: true,
            polygon_offset: false,
            cull: None,
        }
    }

    fn depth_state(&self, options: Options) -> wgpu::DepthStencilState {
        let towards_eye: i8 = match (self.polygon_offset, options.reversed_depth) {
            (false, _) => 0,
            (true, false) => -1,
            (true, true) => 1,
        };
        wgpu::DepthStencilState {
            format: options.depth_format,
            depth_write_enabled: Some(self.depth_write),
            depth_compare: Some(self.depth_test.compare_function(options.reversed_depth)),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState {
                constant: i32::from(towards_eye) * POLYGON_OFFSET_STEPS,
                slope_scale: towards_eye.into(),
                clamp: 0.0,
            },
        }
    }
}

pub(super) struct Pipelines {
    options: Options,
    modules: HashMap<Shader, wgpu::ShaderModule>,
    for_true_views: HashMap<PipelineKey, wgpu::RenderPipeline>,
    for_mirrored_views: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            modules: HashMap::new(),
            for_true_views: HashMap::new(),
            for_mirrored_views: HashMap::new(),
        }
    }

    /// The pipeline for `key`. In a `mirrored` view, front faces wind the other way.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        key: &PipelineKey,
        mirrored: bool,
    ) -> Result<wgpu::RenderPipeline, Error> {
        if let Some(pipeline) = self.built_so_far(mirrored).get(key) {
            return Ok(pipeline.clone());
        }
        let pipeline = catching_errors(&gpu.device, || self.build(gpu, key, mirrored))?;
        self.built_so_far(mirrored).insert(key.clone(), pipeline.clone());
        Ok(pipeline)
    }

    fn built_so_far(&mut self, mirrored: bool) -> &mut HashMap<PipelineKey, wgpu::RenderPipeline> {
        if mirrored { &mut self.for_mirrored_views } else { &mut self.for_true_views }
    }

    fn build(&mut self, gpu: &Gpu, key: &PipelineKey, mirrored: bool) -> wgpu::RenderPipeline {
        let options = self.options;
        let label = format!("md3-wgpu {:?}", key.shader);
        let module = self.modules.entry(key.shader).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(key.shader.source().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source })
        });

        let mut constants: Vec<_> = key.constants.iter().map(|&(name, value)| (name, value.into())).collect();
        constants.push(("LINEAR_OUTPUT", f64::from(options.linear_output)));
        constants.push(("ROW_BITS", f64::from(gpu.keyframe_row().ilog2())));
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&key.shader.pipeline_layout(gpu)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: key.shader.vertex_buffers(),
            },
            primitive: wgpu::PrimitiveState {
                // An MD3's front faces wind clockwise.
                front_face: if mirrored { wgpu::FrontFace::Ccw } else { wgpu::FrontFace::Cw },
                cull_mode: key.cull,
                ..Default::default()
            },
            depth_stencil: Some(key.depth_state(options)),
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

/// Fails with what the device reports during `work`, which would otherwise go to the host's handler or panic.
fn catching_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, Error> {
    // A browser answers only later, so there the report is left for its console.
    if cfg!(target_family = "wasm") {
        return Ok(work());
    }
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let scopes = filters.map(|filter| device.push_error_scope(filter));
    let mut outcome = Ok(work());
    for scope in scopes.into_iter().rev() {
        // A native device has its answer ready, so one poll is enough.
        let answer = std::pin::pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(Some(error)) = answer {
            // wgpu spreads its report over many lines.
            let report = error.to_string();
            let words: Vec<&str> = report.split_whitespace().collect();
            outcome = Err(Error::Pipeline(words.join(" ")));
        }
    }
    outcome
}
