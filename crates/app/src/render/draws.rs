//! Puts a frame's contents in drawing order: the arena's own draw calls, around the models'.

use std::sync::{Arc, Weak};

use bytemuck::Pod;
use md3_wgpu::{Prepared, Texture};
use wgpu::{BindingResource, BufferUsages, CompareFunction};

use super::pipelines::{PipelineKey, Pipelines};
use super::shaders::Shader;
use super::{DrawStats, Frame, Gpu};
use crate::content::{Patch, Placement, Prop, Scenery};

/// The depth of all that is painted on the floor. Must match `FLOOR_DEPTH` in `view.wgsl`.
const FLOOR_DEPTH: f32 = 2e-7;
/// From this many small outlines on, it is quicker to draw the floor before the models.
const MANY_OUTLINES: usize = 600;

/// The scenery, on the GPU.
pub(super) struct GpuScenery {
    source: Weak<Scenery>,
    floor: GpuPatch,
    yard: GpuPatch,
    walls: GpuPatch,
    finishes: [wgpu::BindGroup; 4],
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
        let mut bind = |texture: &Texture| {
            let view = models.texture_view(texture);
            gpu.bind(
                &pipelines.texture_layout,
                &[BindingResource::TextureView(&view), BindingResource::Sampler(models.sampler())],
            )
        };
        let finishes = scenery.finishes.each_ref().map(&mut bind);
        let mut upload = |patch: &Patch| GpuPatch {
            texture: bind(&patch.texture),
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&patch.vertices)),
            count: patch.vertices.len() as u32,
        };
        Self {
            source: Arc::downgrade(scenery),
            floor: upload(&scenery.floor),
            yard: upload(&scenery.yard),
            finishes,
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

/// Outlines of one kind. No obstacle hides them, but an actor does.
struct OutlineLayer {
    key: PipelineKey,
    shown: Vec<InstanceBuffer>,
    /// What is drawn where scenery is in front.
    hidden: Vec<InstanceBuffer>,
    looks_alike_hidden: bool,
}

enum Step {
    Draw {
        pipeline: wgpu::RenderPipeline,
        buffer: wgpu::Buffer,
        vertices: u32,
        instances: u32,
        triangles: u64,
        patch: Option<GpuPatch>,
    },
    OpaqueModels,
    ModelShadows,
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
            for (triangles, texture) in frame.prisms.iter().zip(&scenery.finishes) {
                for (vertices, count) in list.send(triangles) {
                    list.add(
                        solid,
                        in_place,
                        Some(&GpuPatch { texture: texture.clone(), vertices, count: 3 * count }),
                    );
                }
            }
        }
        let outlines = list.send_outlines(frame);
        // Up close the models go first, which spares the floor that they cover. What scenery hides of an outline then
        // needs a pass of its own before them. In a distant crowd that pass costs more than all that they cover.
        let small_count = frame.small_outlines.len() + frame.small_top_outlines.len() + frame.top_edges.len();
        let models_first = small_count < MANY_OUTLINES;
        let in_one_pass = |layer: &OutlineLayer| layer.looks_alike_hidden && !models_first;
        for layer in outlines.iter().filter(|layer| !in_one_pass(layer)) {
            let flag = layer.key.flag.or(Some("HIDDEN"));
            list.add(
                PipelineKey { depth_test: CompareFunction::Less, flag, ..layer.key },
                &layer.hidden,
                None,
            );
        }
        list.steps.extend(models_first.then_some(Step::OpaqueModels));

        if let Some((scenery, in_place)) = &in_place {
            let floor = PipelineKey { depth_write: false, flag: Some("FLOOR"), ..solid };
            [&scenery.floor, &scenery.yard]
                .into_iter()
                .for_each(|patch| list.add(floor, in_place, Some(patch)));
        }
        list.add(translucent(Shader::Decal), &list.send(&frame.decals), None);
        list.add(translucent(Shader::Shadow), &list.send(&frame.shadows), None);
        list.steps.push(Step::ModelShadows);
        for layer in &outlines {
            let depth_test = if in_one_pass(layer) { CompareFunction::Always } else { layer.key.depth_test };
            list.add(PipelineKey { depth_test, ..layer.key }, &layer.shown, None);
        }
        list.steps.extend((!models_first).then_some(Step::OpaqueModels));
        list.steps.push(Step::BlendedModels);

        list.add(translucent(Shader::Glow), &list.send(&frame.glows), None);
        list.add(translucent(Shader::Line), &list.send(&frame.lines), None);
        let on_top = PipelineKey { depth_test: CompareFunction::Always, ..translucent(Shader::Line) };
        list.add(on_top, &list.send(&frame.top_lines), None);
        list
    }

    /// From the lowest layer up: hits lie over what is clear.
    fn send_outlines(&self, frame: &Frame) -> [OutlineLayer; 6] {
        let outline = PipelineKey::translucent(Shader::Outline);
        let edge = PipelineKey { flag: Some("ON_FLOOR"), ..PipelineKey::translucent(Shader::Line) };
        let layer = |key, shown: Vec<InstanceBuffer>, looks_alike_hidden| OutlineLayer {
            key,
            hidden: shown.clone(),
            shown,
            looks_alike_hidden,
        };
        [
            OutlineLayer {
                hidden: self.send(&frame.hidden_edges),
                ..layer(edge, self.send(&frame.edges), false)
            },
            layer(outline, self.send(&frame.outlines), false),
            layer(outline, self.send(&frame.small_outlines), true),
            layer(edge, self.send(&frame.top_edges), true),
            layer(outline, self.send(&frame.top_outlines), false),
            layer(outline, self.send(&frame.small_top_outlines), true),
        ]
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
        for (buffer, count) in buffers.iter().cloned() {
            let (vertices, instances, triangles_each) = match patch {
                Some(patch) => (patch.count, count, patch.count / 3),
                None if key.shader == Shader::Decal => (3 * count, 1, count),
                // A quad, as a strip.
                None => (4, count, 2),
            };
            self.steps.push(Step::Draw {
                pipeline: self.pipelines.get(key),
                buffer,
                vertices,
                instances,
                triangles: u64::from(triangles_each) * u64::from(instances),
                patch: patch.cloned(),
            });
        }
    }

    pub fn record(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        [x, y, width, height]: [f32; 4],
        view: &wgpu::BindGroup,
        models: &Prepared,
    ) -> DrawStats {
        let mut stats = DrawStats { draw_calls: models.draw_calls(), triangles: models.triangles() };
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        for step in &self.steps {
            match step {
                Step::OpaqueModels => models.render_opaque(pass),
                Step::ModelShadows => {
                    // At one depth, so that each pixel darkens once, and under the outlines.
                    pass.set_viewport(x, y, width, height, FLOOR_DEPTH / 2.0, FLOOR_DEPTH / 2.0);
                    models.render_shadows(pass);
                    pass.set_viewport(x, y, width, height, 0.0, 1.0);
                }
                Step::BlendedModels => models.render_blended(pass),
                Step::Draw { pipeline, buffer, vertices, instances, triangles, patch } => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(0, view, &[]);
                    pass.set_vertex_buffer(0, buffer.slice(..));
                    if let Some(patch) = patch {
                        pass.set_bind_group(1, &patch.texture, &[]);
                        pass.set_vertex_buffer(1, patch.vertices.slice(..));
                    }
                    pass.draw(0..*vertices, 0..*instances);
                    stats.draw_calls += 1;
                    stats.triangles += triangles;
                }
            }
        }
        stats
    }
}
