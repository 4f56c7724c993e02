//! Puts a frame's contents in drawing order, as a list of draw calls.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::Pod;
use glam::Vec3;
use wgpu::CompareFunction;

use super::frame::{Batch, Batches};
use super::pipelines::{Pipelines, Recipe};
use super::shaders::Shader;
use super::stream::{Span, Stream};
use super::uploads::{GpuMesh, Uploads};
use super::{Frame, Gpu};
use crate::content::{Paint, Scenery};

/// Moving materials start over after this many seconds, before an `f32` makes them stutter.
const MATERIAL_PERIOD: f64 = 3600.0;
const MOST_SORTED: usize = 256;

pub(super) struct Draw {
    pipeline: wgpu::RenderPipeline,
    shape: Shape,
}

enum Shape {
    /// One quad for each item.
    Quads(Span),
    Patch {
        image: wgpu::BindGroup,
        vertices: wgpu::Buffer,
        count: u32,
    },
    Meshes {
        mesh: GpuMesh,
        indices: Range<u32>,
        layers: Option<wgpu::BindGroup>,
        instances: Span,
    },
}

impl Draw {
    pub fn triangles(&self) -> u64 {
        match &self.shape {
            Shape::Quads(quads) => 2 * u64::from(quads.count),
            Shape::Patch { count, .. } => u64::from(count / 3),
            Shape::Meshes { indices, instances, .. } => indices.len() as u64 / 3 * u64::from(instances.count),
        }
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        match &self.shape {
            Shape::Quads(quads) => {
                pass.set_vertex_buffer(0, quads.buffer.slice(quads.bytes.clone()));
                pass.draw(0..4, 0..quads.count);
            }
            Shape::Patch { image, vertices, count } => {
                pass.set_bind_group(1, image, &[]);
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.draw(0..*count, 0..1);
            }
            Shape::Meshes { mesh, indices, layers, instances } => {
                pass.set_bind_group(1, &mesh.keyframes, &[]);
                pass.set_bind_group(2, layers.as_ref(), &[]);
                pass.set_vertex_buffer(0, instances.buffer.slice(instances.bytes.clone()));
                pass.set_vertex_buffer(1, mesh.vertices.slice(..));
                pass.set_index_buffer(mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(indices.clone(), 0, 0..instances.count);
            }
        }
    }
}

pub(super) struct DrawList<'a> {
    pub gpu: &'a Gpu,
    pub pipelines: &'a mut Pipelines,
    pub uploads: &'a mut Uploads,
    pub stream: &'a mut Stream,
    pub draws: Vec<Draw>,
}

impl DrawList<'_> {
    pub fn of(mut self, frame: &Frame) -> Vec<Draw> {
        let behind_scenery = Recipe {
            depth_test: CompareFunction::Less,
            ..Recipe::translucent(Shader::Outline).with("HIDDEN")
        };
        let floor = Recipe { depth_write: false, ..Recipe::solid(Shader::Scenery).with("FLOOR") };
        let mut meshes =
            self.mesh_draws(&frame.meshes, frame.camera.eye, (frame.time % MATERIAL_PERIOD) as f32);
        let blended = meshes.split_off(meshes.partition_point(|(paint, _)| !paint.is_blended()));

        self.add_scenery(frame.scenery.as_ref(), 1..usize::MAX, &Recipe::solid(Shader::Scenery));
        // No obstacle hides an outline, but an actor does.
        let outlines =
            [&frame.outlines, &frame.top_outlines].map(|list| self.stream.push(self.gpu, list)).concat();
        self.add_spans(outlines.clone(), &behind_scenery);
        self.add_quads(&frame.specks, &Recipe::solid(Shader::Speck));
        self.draws.extend(meshes.into_iter().map(|(_, draw)| draw));

        self.add_scenery(frame.scenery.as_ref(), 0..1, &floor);
        self.add_quads(&frame.shadows, &Recipe::translucent(Shader::Shadow));
        self.add_spans(outlines, &Recipe::translucent(Shader::Outline));

        self.draws.extend(blended.into_iter().map(|(_, draw)| draw));
        self.add_ghosts(&frame.ghosts);
        self.add_quads(&frame.glows, &Recipe::translucent(Shader::Glow));
        self.add_quads(&frame.lines, &Recipe::translucent(Shader::Line));
        self.add_quads(
            &frame.top_lines,
            &Recipe { depth_test: CompareFunction::Always, ..Recipe::translucent(Shader::Line) },
        );
        self.draws
    }

    fn add_quads(&mut self, items: &[impl Pod], recipe: &Recipe) {
        let spans = self.stream.push(self.gpu, items);
        self.add_spans(spans, recipe);
    }

    fn add_spans(&mut self, spans: Vec<Span>, recipe: &Recipe) {
        for span in spans {
            self.draws.push(Draw { pipeline: self.pipelines.get(recipe), shape: Shape::Quads(span) });
        }
    }

    fn add_scenery(&mut self, scenery: Option<&Arc<Scenery>>, which: Range<usize>, recipe: &Recipe) {
        let Some(scenery) = scenery else { return };
        let patches = self.uploads.scenery(scenery, self.pipelines).iter().take(which.end).skip(which.start);
        for patch in patches.filter(|patch| patch.count > 0) {
            let shape = Shape::Patch {
                image: patch.image.clone(),
                vertices: patch.vertices.clone(),
                count: patch.count,
            };
            self.draws.push(Draw { pipeline: self.pipelines.get(recipe), shape });
        }
    }

    /// Opaque surfaces come first, then blended ones; each kind goes by its materials' order.
    fn mesh_draws<'f>(&mut self, batches: &'f Batches, eye: Vec3, seconds: f32) -> Vec<(&'f Paint, Draw)> {
        let mut ordered = Vec::new();
        for batch in batches.iter().filter(|batch| !batch.mesh.groups.is_empty()) {
            let (mesh, spans) =
                (self.uploads.mesh(&batch.mesh, self.pipelines), self.send_instances(batch, eye));
            for group in &batch.mesh.groups {
                for (pipeline, layers) in self.uploads.passes(&group.paint, seconds, self.pipelines) {
                    for instances in spans.iter().cloned() {
                        let (mesh, indices, layers) =
                            (mesh.clone(), group.indices.clone(), Some(layers.clone()));
                        let draw = Draw {
                            pipeline: pipeline.clone(),
                            shape: Shape::Meshes { mesh, indices, layers, instances },
                        };
                        ordered.push((&*group.paint, draw));
                    }
                }
            }
        }
        ordered
            .sort_by(|(a, _), (b, _)| a.is_blended().cmp(&b.is_blended()).then(a.order.total_cmp(&b.order)));
        ordered
    }

    /// Instances with blended surfaces go from far to near. Others go from near to far, so that hidden
    /// pixels are not shaded, unless they are so many that each must be tiny.
    fn send_instances(&mut self, batch: &Batch, eye: Vec3) -> Vec<Span> {
        let blended = batch.mesh.groups.iter().any(|group| group.paint.is_blended());
        if !blended && batch.instances.len() > MOST_SORTED {
            return self.stream.push(self.gpu, &batch.instances);
        }
        let mut sorted = batch.instances.clone();
        sorted.sort_by_cached_key(|instance| instance.position().distance_squared(eye).to_bits());
        if blended {
            sorted.reverse();
        }
        self.stream.push(self.gpu, &sorted)
    }

    /// Depth goes down first, so that a ghost shows only its nearest surface.
    fn add_ghosts(&mut self, batches: &Batches) {
        let unchanged = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::Zero,
            dst_factor: wgpu::BlendFactor::One,
            operation: wgpu::BlendOperation::Add,
        };
        let glass = Recipe::translucent(Shader::Ghost);
        let depth_only = Recipe {
            blend: Some(wgpu::BlendState { color: unchanged, alpha: unchanged }),
            depth_write: true,
            ..glass.clone()
        };
        for recipe in [depth_only, glass] {
            for batch in batches.iter() {
                for instances in self.stream.push(self.gpu, &batch.instances) {
                    let mesh = self.uploads.mesh(&batch.mesh, self.pipelines);
                    for group in &batch.mesh.groups {
                        let (mesh, indices, instances) =
                            (mesh.clone(), group.indices.clone(), instances.clone());
                        let shape = Shape::Meshes { mesh, indices, layers: None, instances };
                        self.draws.push(Draw { pipeline: self.pipelines.get(&recipe), shape });
                    }
                }
            }
        }
    }
}
