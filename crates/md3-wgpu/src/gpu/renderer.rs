//! Uploads what a picture needs, and puts its draw calls in order.

use std::fmt;

use wgpu::BlendState;

use super::device::{Gpu, InstanceBuffers, InstanceSpan};
use super::materials::Materials;
use super::meshes::{GpuMesh, Meshes};
use super::passes::{self, KEEP_TARGET};
use super::pipelines::{DepthTest, PipelineKey, Pipelines, Shader};
use super::pool::{Lease, Pool};
use super::prepared::DrawCall;
use super::specks::Specks;
use super::textures::Textures;
use super::{Error, Options, Prepared, deform};
use crate::frame::{Batches, Instance};
use crate::load::{Group, Material};
use crate::view::ViewUniform;
use crate::{Instances, Texture, View};

/// A view's uniform takes the room of this many instances.
const INSTANCES_IN_A_VIEW: usize = size_of::<ViewUniform>() / size_of::<Instance>();

/// Draws [`Instances`] as a guest in your render pass.
///
/// Make one for each kind of pass, and keep it: it holds its pipelines and all that it has sent to the GPU. What it
/// holds for a drawable is freed once you have dropped the drawable and its loader.
pub struct Renderer {
    gpu: Gpu,
    options: Options,
    pipelines: Pipelines,
    textures: Textures,
    materials: Materials,
    meshes: Meshes,
    specks: Specks,
    instance_buffers: Pool<wgpu::Buffer>,
    /// The instances on their way to the GPU. The list is kept only for its memory.
    outgoing: Vec<Instance>,
}

impl Renderer {
    /// A renderer for passes that match `options`. It needs no optional feature of the device.
    ///
    /// # Errors
    /// [`Error::Pipeline`] if the device cannot build a pipeline for these options.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, options: Options) -> Result<Self, Error> {
        let gpu = Gpu::new(device, queue);
        let mut pipelines = Pipelines::new(options);
        // Nearly every model needs this pipeline, and building it now finds a wrong format or a broken driver.
        let plain = Material::plain(Texture::white());
        pipelines.get(&gpu, &passes::pipeline_key(&plain, &plain.passes[0]), false)?;
        Ok(Self {
            options,
            pipelines,
            textures: Textures::new(&gpu, options.filter),
            materials: Materials::default(),
            meshes: Meshes::default(),
            specks: Specks::new(&gpu),
            instance_buffers: Pool::new(),
            outgoing: Vec::new(),
            gpu,
        })
    }

    /// Sends what is new to the GPU, through the queue, and puts the draw calls in order.
    ///
    /// Several views can be prepared and drawn in one submission, as for a split screen. Their materials then
    /// all show the time of the last.
    ///
    /// # Errors
    /// [`Error::TooLarge`] if a model is too large for the device, and [`Error::Pipeline`] if a material's pipeline
    /// cannot be built.
    pub fn prepare(&mut self, view: &View, instances: &Instances) -> Result<Prepared, Error> {
        self.free_unused();
        let lists = [&instances.meshes, &instances.shadows, &instances.ghosts, &instances.silhouettes];
        let lease = Lease::default();
        let buffers = self.send(view, lists, &lease);
        let mut prepared = Prepared {
            view: self.gpu.bind_group(&self.gpu.layouts.view, &[buffers.start(size_of::<ViewUniform>())]),
            specks: self.specks.upload(&self.gpu, &mut self.pipelines, &instances.specks, &lease)?,
            opaque: Vec::new(),
            shadows: Vec::new(),
            blended: Vec::new(),
            lease,
        };

        let mut next = INSTANCES_IN_A_VIEW;
        let meshes = self.upload(&instances.meshes, &buffers, &mut next)?;
        let shadows = self.upload(&instances.shadows, &buffers, &mut next)?;
        let ghosts = self.upload(&instances.ghosts, &buffers, &mut next)?;
        let silhouettes = self.upload(&instances.silhouettes, &buffers, &mut next)?;

        self.add_material_calls(view, &meshes, Surfaces::Opaque, &mut prepared.opaque)?;
        self.add_tinted_calls(view, &shadows, TintedPass::Shadow, &mut prepared.shadows)?;
        // A figure hides parts of itself too. Drawing it again wipes the silhouette off wherever the figure shows.
        self.add_tinted_calls(view, &silhouettes, TintedPass::Silhouette, &mut prepared.blended)?;
        self.add_material_calls(view, &silhouettes, Surfaces::Opaque, &mut prepared.blended)?;
        self.add_material_calls(view, &meshes, Surfaces::Blended, &mut prepared.blended)?;
        self.add_tinted_calls(view, &ghosts, TintedPass::GhostDepth, &mut prepared.blended)?;
        self.add_tinted_calls(view, &ghosts, TintedPass::Ghost, &mut prepared.blended)?;
        Ok(prepared)
    }

    /// A texture as the renderer holds it, for pipelines of your own: `Rgba8Unorm`, with sRGB-encoded values.
    pub fn texture_view(&mut self, texture: &Texture) -> wgpu::TextureView {
        self.textures.view(&self.gpu, texture)
    }

    /// The repeating sampler that goes with [`texture_view`](Self::texture_view).
    pub fn sampler(&self) -> &wgpu::Sampler {
        &self.textures.repeating_sampler
    }

    fn free_unused(&mut self) {
        self.instance_buffers.free_unused();
        self.specks.free_unused();
        self.meshes.free_unused();
        self.materials.free_unused();
        self.textures.free_unused();
        if self.textures.free_scaled_down() {
            // The materials' bind groups would keep the large textures alive.
            self.materials = Materials::default();
        }
    }

    /// Sends the view, and after it the instances of each list. They share a buffer, since each write has a fixed cost.
    fn send(&mut self, view: &View, lists: [&Batches; 4], lease: &Lease) -> InstanceBuffers {
        let view_as_instances: [Instance; INSTANCES_IN_A_VIEW] = bytemuck::cast(view.uniform());
        self.outgoing.clear();
        self.outgoing.extend(view_as_instances);
        for batch in lists.into_iter().flat_map(Batches::iter) {
            batch.append_in_drawing_order(&mut self.outgoing, view.eye);
        }
        InstanceBuffers::new(&self.gpu, &self.outgoing, &mut self.instance_buffers, lease)
    }

    /// Sends any of the batches' meshes that the GPU lacks. Their instances are those of `buffers` from `next` on.
    fn upload<'a>(
        &mut self,
        batches: &'a Batches,
        buffers: &InstanceBuffers,
        next: &mut usize,
    ) -> Result<Vec<GpuBatch<'a>>, Error> {
        let mut uploaded = Vec::new();
        for batch in batches.iter() {
            let start = *next;
            *next += batch.instances.len();
            uploaded.push(GpuBatch {
                groups: &batch.mesh.data.groups,
                mesh: self.meshes.get(&self.gpu, &batch.mesh)?,
                spans: buffers.spans(start..*next),
            });
        }
        Ok(uploaded)
    }

    /// Adds a call for each pass of each material, in the order of the materials' `sort`.
    fn add_material_calls(
        &mut self,
        view: &View,
        batches: &[GpuBatch<'_>],
        surfaces: Surfaces,
        calls: &mut Vec<DrawCall>,
    ) -> Result<(), Error> {
        let is_wanted = |group: &&Group| group.material.is_blended() == (surfaces == Surfaces::Blended);
        let mut groups = Vec::new();
        for batch in batches {
            groups.extend(batch.groups.iter().filter(is_wanted).map(|group| (batch, group)));
        }
        groups.sort_by(|(_, a), (_, b)| a.material.sort.total_cmp(&b.material.sort));

        let mirrored = view.is_mirrored(self.options.reversed_depth);
        for (batch, group) in groups {
            let material = &group.material;
            for pass in self.materials.passes(&self.gpu, &mut self.textures, material, view.seconds) {
                let key = if group.is_baked {
                    &PipelineKey { shader: Shader::Baked, constants: Vec::new(), ..*pass.key }
                } else {
                    pass.key
                };
                let pipeline = self.pipelines.get(&self.gpu, key, mirrored)?;
                batch.add_calls(group, &pipeline, &pass.bind_group, calls);
            }
        }
        Ok(())
    }

    /// Adds calls that draw meshes in their instances' tints. Flames and haloes have no body, and are left out.
    fn add_tinted_calls(
        &mut self,
        view: &View,
        batches: &[GpuBatch<'_>],
        tinted_pass: TintedPass,
        calls: &mut Vec<DrawCall>,
    ) -> Result<(), Error> {
        let mirrored = view.is_mirrored(self.options.reversed_depth);
        for batch in batches {
            for group in batch.groups.iter().filter(|group| !group.material.is_blended()) {
                let pipeline = self.pipelines.get(&self.gpu, &tinted_pass.key(&group.material), mirrored)?;
                // The shader needs only the material's deforms, which any of its passes holds.
                let passes =
                    self.materials.passes(&self.gpu, &mut self.textures, &group.material, view.seconds);
                batch.add_calls(group, &pipeline, &passes[0].bind_group, calls);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}

/// The instances of one mesh, on the device.
struct GpuBatch<'a> {
    groups: &'a [Group],
    mesh: GpuMesh,
    spans: Vec<InstanceSpan>,
}

impl GpuBatch<'_> {
    /// Adds the calls that draw one group of the mesh, for every instance.
    fn add_calls(
        &self,
        group: &Group,
        pipeline: &wgpu::RenderPipeline,
        material: &wgpu::BindGroup,
        calls: &mut Vec<DrawCall>,
    ) {
        for span in &self.spans {
            calls.push(DrawCall {
                pipeline: pipeline.clone(),
                instances: span.clone(),
                mesh: self.mesh.clone(),
                indices: group.indices.clone(),
                material: material.clone(),
            });
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Surfaces {
    Opaque,
    Blended,
}

/// A way to draw a mesh in one colour, in place of its materials.
#[derive(Clone, Copy)]
enum TintedPass {
    Shadow,
    /// Only a ghost's depth. It goes down first, so that the ghost shows only its nearest surface.
    GhostDepth,
    Ghost,
    Silhouette,
}

impl TintedPass {
    fn key(self, material: &Material) -> PipelineKey {
        let glass = PipelineKey {
            constants: vec![("DEFORMS", deform::packed_kinds(&material.deforms))],
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            depth_write: false,
            ..PipelineKey::opaque(Shader::Ghost)
        };
        match self {
            Self::Shadow => PipelineKey {
                shader: Shader::Shadow,
                depth_test: DepthTest::Nearer,
                depth_write: true,
                // The faces that the light sees make the whole shadow, and the others would only repeat it.
                cull: passes::culled_face(material),
                ..glass
            },
            Self::GhostDepth => PipelineKey {
                blend: Some(BlendState { color: KEEP_TARGET, alpha: KEEP_TARGET }),
                depth_write: true,
                ..glass
            },
            Self::Ghost => glass,
            Self::Silhouette => {
                PipelineKey { depth_test: DepthTest::Farther, cull: Some(wgpu::Face::Back), ..glass }
            }
        }
    }
}
