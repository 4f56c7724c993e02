//! Uploads what a picture needs, and puts its draw calls in order.

use std::fmt;

use wgpu::BlendState;

use super::device::{Gpu, InstanceBuffers, InstanceSpan};
use super::materials::Materials;
use super::meshes::{GpuMesh, Meshes};
use super::passes::{self, KEEP_TARGET};
use super::pipelines::{DepthTest, PipelineKey, Pipelines, Shader};
use super::prepared::DrawCall;
use super::specks::Specks;
use super::textures::Textures;
use super::{Error, Options, Prepared, deform};
use crate::frame::Batches;
use crate::load::{Group, Material};
use crate::{Instances, Texture, View};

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
        let uniform = self.gpu.buffer(wgpu::BufferUsages::UNIFORM, bytemuck::bytes_of(&view.uniform()));
        let mut prepared = Prepared {
            view: self.gpu.bind_group(&self.gpu.layouts.view, &[uniform.as_entire_binding()]),
            specks: self.specks.upload(&self.gpu, &mut self.pipelines, view, &instances.specks)?,
            opaque: Vec::new(),
            shadows: Vec::new(),
            blended: Vec::new(),
        };

        let meshes = self.upload(view, &instances.meshes)?;
        self.add_material_calls(view, &meshes, &mut prepared)?;

        let shadows = self.upload(view, &instances.shadows)?;
        self.add_tinted_calls(view, &shadows, TintedPass::Shadow, &mut prepared.shadows)?;

        let ghosts = self.upload(view, &instances.ghosts)?;
        self.add_tinted_calls(view, &ghosts, TintedPass::GhostDepth, &mut prepared.blended)?;
        self.add_tinted_calls(view, &ghosts, TintedPass::Ghost, &mut prepared.blended)?;

        let silhouettes = self.upload(view, &instances.silhouettes)?;
        self.add_tinted_calls(view, &silhouettes, TintedPass::Silhouette, &mut prepared.blended)?;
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
        self.meshes.free_unused();
        self.materials.free_unused();
        self.textures.free_unused();
        if self.textures.free_scaled_down() {
            // The materials' bind groups would keep the large textures alive.
            self.materials = Materials::default();
        }
    }

    /// Sends the batches' instances, and any of their meshes that the GPU lacks.
    fn upload<'a>(&mut self, view: &View, batches: &'a Batches) -> Result<Vec<GpuBatch<'a>>, Error> {
        let mut instances = Vec::with_capacity(batches.instance_count());
        for batch in batches.iter() {
            batch.append_in_drawing_order(&mut instances, view.eye);
        }
        let buffers = InstanceBuffers::new(&self.gpu, &instances);

        let mut uploaded = Vec::new();
        let mut start = 0;
        for batch in batches.iter() {
            let end = start + batch.instances.len();
            uploaded.push(GpuBatch {
                groups: &batch.mesh.data.groups,
                mesh: self.meshes.get(&self.gpu, &batch.mesh)?,
                spans: buffers.spans(start..end),
            });
            start = end;
        }
        Ok(uploaded)
    }

    /// Adds a call for each pass of each material, in the order of the materials' `sort`.
    fn add_material_calls(
        &mut self,
        view: &View,
        batches: &[GpuBatch<'_>],
        prepared: &mut Prepared,
    ) -> Result<(), Error> {
        let mut groups = Vec::new();
        for batch in batches {
            groups.extend(batch.groups.iter().map(|group| (batch, group)));
        }
        groups.sort_by(|(_, a), (_, b)| a.material.sort.total_cmp(&b.material.sort));

        let mirrored = view.is_mirrored(self.options.reversed_depth);
        for (batch, group) in groups {
            let material = &group.material;
            let calls = if material.is_blended() { &mut prepared.blended } else { &mut prepared.opaque };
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
