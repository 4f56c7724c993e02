//! Puts a frame's contents in drawing order: the arena's own draw calls, around the models'.

use std::sync::{Arc, Weak};

use bytemuck::Pod;
use md3_wgpu::Prepared;
use wgpu::{BindingResource, BufferUsages, CompareFunction};

use super::pipelines::{PipelineKey, Pipelines};
use super::shaders::Shader;
use super::{DrawStats, Frame, Gpu};
use crate::content::{Patch, Placement, Prop, Scenery};

/// The scenery, on the GPU.
pub(super) struct GpuScenery {
    source: Weak<Scenery>,
    floor: GpuPatch,
    walls: GpuPatch,
    props: Vec<(Prop, GpuPatch)>,
}

#[derive(Clone)]
struct GpuPatch {
    texture: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    count: u32,
}

impl GpuScenery {
    pub fn new(
        scenery: &Arc<Scenery>,
        gpu: &Gpu,
        pipelines: &Pipelines,
        models: &mut md3_wgpu::Renderer,
    ) -> Self {
        let mut upload = |patch: &Patch| {
            let view = models.texture_view(&patch.texture);
            let resources = [BindingResource::TextureView(&view), BindingResource::Sampler(models.sampler())];
            GpuPatch {
                texture: gpu.bind(&pipelines.texture_layout, &resources),
                vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&patch.vertices)),
                count: patch.vertices.len() as u32,
            }
        };
        Self {
            source: Arc::downgrade(scenery),
            floor: upload(&scenery.floor),
            walls: upload(&scenery.walls),
            props: scenery.props.iter().map(|(prop, patch)| (*prop, upload(patch))).collect(),
        }
    }

    pub fn is_of(&self, scenery: &Arc<Scenery>) -> bool {
        self.source.as_ptr() == Arc::as_ptr(scenery)
    }
}

/// A buffer of instances, and how many it holds.
type InstanceBuffer = (wgpu::Buffer, u32);

enum Step {
    /// With no patch, it draws one quad for each instance.
    Draw {
        pipeline: wgpu::RenderPipeline,
        instances: InstanceBuffer,
        patch: Option<GpuPatch>,
    },
    OpaqueModels,
    BlendedModels,
}

pub(super) struct DrawList<'a> {
    gpu: &'a Gpu,
    pipelines: &'a mut Pipelines,
    steps: Vec<Step>,
}

impl<'a> DrawList<'a> {
    pub fn new(
        frame: &Frame,
        scenery: Option<&GpuScenery>,
        gpu: &'a Gpu,
        pipelines: &'a mut Pipelines,
    ) -> Self {
        let mut list = Self { gpu, pipelines, steps: Vec::new() };
        let (solid, translucent) = (PipelineKey::solid(Shader::Scenery), PipelineKey::translucent);
        let in_place = scenery.map(|scenery| (scenery, list.send(&[Placement::IDENTITY])));

        if let Some((scenery, in_place)) = &in_place {
            list.add(solid, in_place, Some(&scenery.walls));
            let placements = frame.props.each_ref().map(|placements| list.send(placements));
            scenery
                .props
                .iter()
                .for_each(|(prop, patch)| list.add(solid, &placements[*prop as usize], Some(patch)));
        }
        // Drawn before the models, so that no obstacle hides an outline, but an actor does.
        let outlines = [&frame.outlines, &frame.top_outlines].map(|outlines| list.send(outlines)).concat();
        let behind_scenery = PipelineKey {
            depth_test: CompareFunction::Less,
            flag: Some("HIDDEN"),
            ..translucent(Shader::Outline)
        };
        list.add(behind_scenery, &outlines, None);
        list.steps.push(Step::OpaqueModels);

        if let Some((scenery, in_place)) = &in_place {
            list.add(
                PipelineKey { depth_write: false, flag: Some("FLOOR"), ..solid },
                in_place,
                Some(&scenery.floor),
            );
        }
        list.add(translucent(Shader::Shadow), &list.send(&frame.shadows), None);
        list.add(translucent(Shader::Outline), &outlines, None);
        list.steps.push(Step::BlendedModels);

        list.add(translucent(Shader::Glow), &list.send(&frame.glows), None);
        list.add(translucent(Shader::Line), &list.send(&frame.lines), None);
        let on_top = PipelineKey { depth_test: CompareFunction::Always, ..translucent(Shader::Line) };
        list.add(on_top, &list.send(&frame.top_lines), None);
        list
    }

    /// A list too long for one buffer is split over several, so no crowd passes the device's limit.
    fn send<T: Pod>(&self, items: &[T]) -> Vec<InstanceBuffer> {
        let most = self.gpu.device.limits().max_buffer_size.min(1 << 30) as usize / size_of::<T>();
        let send = |chunk: &[T]| {
            (self.gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(chunk)), chunk.len() as u32)
        };
        items.chunks(most).map(send).collect()
    }

    fn add(&mut self, key: PipelineKey, buffers: &[InstanceBuffer], patch: Option<&GpuPatch>) {
        for instances in buffers.iter().cloned() {
            self.steps.push(Step::Draw {
                pipeline: self.pipelines.get(key),
                instances,
                patch: patch.cloned(),
            });
        }
    }

    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        view: &wgpu::BindGroup,
        models: &Prepared,
    ) -> DrawStats {
        let mut stats = DrawStats { draw_calls: models.draw_calls(), triangles: models.triangles() };
        for step in &self.steps {
            match step {
                Step::OpaqueModels => models.render_opaque(pass),
                Step::BlendedModels => models.render_blended(pass),
                Step::Draw { pipeline, instances: (buffer, count), patch } => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, view, &[]);
                    pass.set_vertex_buffer(0, buffer.slice(..));
                    if let Some(patch) = patch {
                        pass.set_bind_group(1, &patch.texture, &[]);
                        pass.set_vertex_buffer(1, patch.vertices.slice(..));
                    }
                    pass.draw(0..patch.as_ref().map_or(4, |patch| patch.count), 0..*count);
                    stats.draw_calls += 1;
                    stats.triangles +=
                        u64::from(patch.as_ref().map_or(2, |patch| patch.count / 3)) * u64::from(*count);
                }
            }
        }
        stats
    }
}
