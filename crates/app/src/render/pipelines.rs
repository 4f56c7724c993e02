//! Makes each of the arena's own render pipelines when it is first needed, and keeps it.

use std::collections::HashMap;

use wgpu::{BindingType, BlendState, CompareFunction, ShaderStages};

use super::shaders::Shader;
use crate::platform::gpu::Gpu;

pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// All that makes one pipeline differ from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub shader: Shader,
    pub blend: Option<BlendState>,
    /// Depth is reversed: the nearer a point, the greater its depth.
    pub depth_test: CompareFunction,
    pub depth_write: bool,
}

impl PipelineKey {
    pub fn opaque(shader: Shader) -> Self {
        Self { shader, blend: None, depth_test: CompareFunction::GreaterEqual, depth_write: true }
    }

    pub fn translucent(shader: Shader) -> Self {
        Self {
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth_write: false,
            ..Self::opaque(shader)
        }
    }
}

pub(super) struct Pipelines {
    /// Bind group 0: the camera.
    pub view_layout: wgpu::BindGroupLayout,
    /// Bind group 1, which only scenery has: a texture and its sampler.
    pub texture_layout: wgpu::BindGroupLayout,
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    device: wgpu::Device,
    built: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, samples: u32) -> Self {
        let uniform =
            BindingType::Buffer { ty: Default::default(), has_dynamic_offset: false, min_binding_size: None };
        let texture = BindingType::Texture {
            sample_type: Default::default(),
            view_dimension: Default::default(),
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            view_layout: bind_group_layout(gpu, ShaderStages::VERTEX_FRAGMENT, &[uniform]),
            texture_layout: bind_group_layout(gpu, ShaderStages::FRAGMENT, &[texture, sampler]),
            format,
            samples,
            device: gpu.device.clone(),
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, key: PipelineKey) -> wgpu::RenderPipeline {
        if let Some(pipeline) = self.built.get(&key) {
            return pipeline.clone();
        }
        let pipeline = self.build(key);
        self.built.insert(key, pipeline.clone());
        pipeline
    }

    fn build(&self, key: PipelineKey) -> wgpu::RenderPipeline {
        let shader = key.shader;
        let label = format!("{shader:?}");
        let source = wgpu::ShaderSource::Wgsl(shader.source().into());
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(&label), source });

        let mut groups = vec![Some(&self.view_layout)];
        if shader.is_textured() {
            groups.push(Some(&self.texture_layout));
        }
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let compilation_options =
            wgpu::PipelineCompilationOptions { constants: shader.constants(), ..Default::default() };

        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: compilation_options.clone(),
                buffers: shader.vertex_buffers(),
            },
            primitive: shader.primitive(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(key.depth_write),
                depth_compare: Some(key.depth_test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState { blend: key.blend, ..self.format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// A layout whose bindings are numbered from 0.
fn bind_group_layout(gpu: &Gpu, visibility: ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}
