//! The scenery, on the GPU.

use std::sync::{Arc, Weak};

use md3_wgpu::Texture;
use wgpu::{BindingResource, BufferUsages};

use super::pipelines::Pipelines;
use super::{Finish, Patch, Prop, Scenery};
use crate::platform::gpu::Gpu;

/// A [`Scenery`] that has been uploaded, field for field.
pub(super) struct GpuScenery {
    source: Weak<Scenery>,
    pub ground: Vec<GpuPatch>,
    pub walls: GpuPatch,
    pub props: Vec<(Prop, GpuPatch)>,
    pub finishes: [wgpu::BindGroup; Finish::COUNT],
}

#[derive(Clone)]
pub(super) struct GpuPatch {
    pub texture: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub vertex_count: u32,
}

impl GpuScenery {
    /// The textures go through `models`, so that they are filtered as the models' are.
    pub fn new(
        scenery: &Arc<Scenery>,
        gpu: &Gpu,
        pipelines: &Pipelines,
        models: &mut md3_wgpu::Renderer,
    ) -> Self {
        let mut bind = |texture: &Texture| {
            let view = models.texture_view(texture);
            let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(models.sampler())];
            gpu.bind_group(&pipelines.texture_layout, &resources)
        };
        let finishes = scenery.finishes.each_ref().map(&mut bind);
        let mut upload = |patch: &Patch| GpuPatch {
            texture: bind(&patch.texture),
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&patch.vertices)),
            vertex_count: patch.vertices.len() as u32,
        };
        Self {
            source: Arc::downgrade(scenery),
            ground: scenery.ground.iter().map(&mut upload).collect(),
            walls: upload(&scenery.walls),
            props: scenery.props.iter().map(|(prop, patch)| (*prop, upload(patch))).collect(),
            finishes,
        }
    }

    /// Whether this is the upload of that very scenery.
    pub fn is_of(&self, scenery: &Arc<Scenery>) -> bool {
        self.source.as_ptr() == Arc::as_ptr(scenery)
    }
}
