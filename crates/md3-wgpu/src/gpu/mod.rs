//! Turns instances into draw calls, on the host's device.

mod device;
mod options;
mod passes;
mod pipelines;
mod prepared;
mod specks;
mod uploads;

use std::fmt;

use device::{Gpu, InstanceBuffers, Span};
pub use options::{Filter, Options};
use pipelines::{DepthTest, PipelineKey, Pipelines, Shader};
use prepared::DrawCall;
pub use prepared::Prepared;
use specks::Specks;
use uploads::{GpuMesh, Uploads};
use wgpu::{BlendComponent, BlendFactor, BlendState};

use crate::instances::Batches;
use crate::material::Material;
use crate::mesh::Group;
use crate::{Error, Instances, Texture, View, deform};

/// Draws [`Instances`] as a guest in your render pass. It keeps pipelines and all that it has sent to the GPU.
pub struct Renderer {
    gpu: Gpu,
    options: Options,
    pipelines: Pipelines,
    uploads: Uploads,
    specks: Specks,
}

/// The instances of one mesh, on the device.
struct SentBatch<'a> {
    groups: &'a [Group],
    mesh: GpuMesh,
    spans: Vec<Span>,
}

impl SentBatch<'_> {
    fn calls(
        &self,
        group: &Group,
        pipeline: wgpu::RenderPipeline,
        layers: wgpu::BindGroup,
    ) -> impl Iterator<Item = DrawCall> {
        self.spans.iter().map(move |span| DrawCall {
            pipeline: pipeline.clone(),
            instances: span.clone(),
            mesh: self.mesh.clone(),
            indices: group.indices.clone(),
            layers: layers.clone(),
        })
    }
}

impl Renderer {
    /// It needs no optional feature of the device.
    ///
    /// # Errors
    /// If the device cannot build a pipeline for these options.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: Options) -> Result<Self, Error> {
        let gpu = Gpu { device: device.clone(), queue: queue.clone(), limits: device.limits() };
        let mut pipelines = Pipelines::new(&gpu, options);
        // Nearly every model needs this one, and building it now finds a wrong format or a broken driver.
        let plain = Material::plain(Texture::white());
        pipelines.get(&passes::pipeline_key(&plain, &plain.passes[0]), false)?;
        let (uploads, specks) = (Uploads::new(&gpu, options.filter), Specks::new(&gpu));
        Ok(Self { gpu, options, pipelines, uploads, specks })
    }

    /// Sends what is new to the GPU, through the queue, and puts the draw calls in order.
    ///
    /// Several views can be prepared and drawn in one submission, as for a split screen. Their materials then
    /// all show the time of the last.
    ///
    /// # Errors
    /// If a model is too large for the device, or a material's pipeline cannot be built.
    pub fn prepare(&mut self, view: &View, instances: &Instances) -> Result<Prepared, Error> {
        self.uploads.sweep();
        let mirrored = view.is_mirrored(self.options.reversed_depth);
        let uniform = self.gpu.buffer(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&view.uniform()));
        let view_group = self.gpu.bind(&self.pipelines.layouts.view, &[uniform.as_entire_binding()]);
        let specks = self.specks.send(&instances.specks, view, &self.gpu, &mut self.pipelines)?;
        let mut prepared = Prepared {
            view: view_group,
            specks,
            opaque: Vec::new(),
            shadows: Vec::new(),
            blended: Vec::new(),
        };

        let batches = self.send(&instances.meshes, view)?;
        let mut groups: Vec<_> =
            batches.iter().flat_map(|batch| batch.groups.iter().map(move |group| (batch, group))).collect();
        groups.sort_by(|(_, a), (_, b)| a.material.sort.total_cmp(&b.material.sort));
        for (batch, group) in groups {
            let calls =
                if group.material.is_blended() { &mut prepared.blended } else { &mut prepared.opaque };
            for (key, layers) in self.uploads.passes(&group.material, view.seconds, &self.pipelines.layouts) {
                let baked = group.is_baked.then(|| PipelineKey {
                    shader: Shader::Baked,
                    constants: Vec::new(),
                    ..*key
                });
                calls.extend(batch.calls(
                    group,
                    self.pipelines.get(baked.as_ref().unwrap_or(key), mirrored)?,
                    layers,
                ));
            }
        }

        let [shadow, ghost_depth, ghost, silhouette] = tinted_passes();
        prepared.shadows = self.tinted(&instances.shadows, &[shadow], view)?;
        prepared.blended.extend(self.tinted(&instances.ghosts, &[ghost_depth, ghost], view)?);
        prepared.blended.extend(self.tinted(&instances.silhouettes, &[silhouette], view)?);
        Ok(prepared)
    }

    /// A texture as the renderer holds it, for pipelines of your own: `Rgba8Unorm`, with sRGB-encoded values.
    pub fn texture_view(&mut self, texture: &Texture) -> wgpu::TextureView {
        self.uploads.texture(texture)
    }

    /// The repeating sampler that goes with [`texture_view`](Self::texture_view).
    pub fn sampler(&self) -> &wgpu::Sampler {
        &self.uploads.repeat
    }

    /// Draws meshes in their instances' tints. Flames and haloes have no body, and are left out.
    fn tinted(
        &mut self,
        batches: &Batches,
        keys: &[PipelineKey],
        view: &View,
    ) -> Result<Vec<DrawCall>, Error> {
        let (batches, mirrored, mut calls) =
            (self.send(batches, view)?, view.is_mirrored(self.options.reversed_depth), Vec::new());
        for (key, batch) in keys.iter().flat_map(|key| batches.iter().map(move |batch| (key, batch))) {
            for group in batch.groups.iter().filter(|group| !group.material.is_blended()) {
                // Any of the material's passes holds its deforms.
                let (_, layers) =
                    self.uploads.passes(&group.material, view.seconds, &self.pipelines.layouts).remove(0);
                let mut key = key.clone();
                if key.shader == Shader::Shadow {
                    // The faces that the light sees make the whole shadow, and the others would only repeat it.
                    key.cull = passes::culled_face(&group.material);
                }
                key.constants.push(("DEFORMS", deform::codes(&group.material.deforms)));
                calls.extend(batch.calls(group, self.pipelines.get(&key, mirrored)?, layers));
            }
        }
        Ok(calls)
    }

    fn send<'a>(&mut self, batches: &'a Batches, view: &View) -> Result<Vec<SentBatch<'a>>, Error> {
        let mut all = Vec::with_capacity(batches.iter().map(|batch| batch.instances.len()).sum());
        batches.iter().for_each(|batch| batch.append_sorted(&mut all, view.eye));
        let (buffers, mut end) = (InstanceBuffers::new(&self.gpu, &all), 0);
        let sent = batches.iter().map(|batch| {
            end += batch.instances.len();
            let spans = buffers.spans(end - batch.instances.len()..end).collect();
            let mesh = self.uploads.mesh(&batch.mesh, &self.pipelines.layouts)?;
            Ok(SentBatch { groups: &batch.mesh.0.groups, mesh, spans })
        });
        sent.collect()
    }
}

/// A shadow, a ghost's depth, a ghost, and a silhouette. A ghost's depth goes down first, so that it shows only its
/// nearest surface.
fn tinted_passes() -> [PipelineKey; 4] {
    let unchanged =
        BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::One, ..Default::default() };
    let glass = || PipelineKey {
        blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        depth_write: false,
        ..PipelineKey::new(Shader::Ghost)
    };
    [
        PipelineKey { shader: Shader::Shadow, depth_test: DepthTest::Nearer, depth_write: true, ..glass() },
        PipelineKey {
            blend: Some(BlendState { color: unchanged, alpha: unchanged }),
            depth_write: true,
            ..glass()
        },
        glass(),
        PipelineKey { depth_test: DepthTest::Farther, cull: Some(wgpu::Face::Back), ..glass() },
    ]
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}
