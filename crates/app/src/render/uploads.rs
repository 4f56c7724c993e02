//! Sends keyframes, meshes, images and materials to the GPU when they are first drawn, and frees them when
//! their owners let go.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use md3::Model;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;
use super::gpu::TextureSpec;
use super::passes::{self, LayerUniforms};
use super::pipelines::Pipelines;
use crate::content::{LAYERS_PER_PASS, Layer, Mesh, Paint, Patch, Picture, Scenery};

/// Texels in a row of a keyframe texture. Must match `ROW_BITS` in `keyframes.wgsl`.
const KEYFRAME_ROW: usize = 1 << 12;
const SAMPLED: TextureUsages = TextureUsages::TEXTURE_BINDING.union(TextureUsages::COPY_DST);

/// Something made from a shared `T`. The weak pointer keeps the address from being used again.
struct Cache<T, Made>(HashMap<usize, (Weak<T>, Made)>);

impl<T, Made> Cache<T, Made> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn get(&mut self, source: &Arc<T>, make: impl FnOnce() -> Made) -> &mut Made {
        &mut self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (Arc::downgrade(source), make())).1
    }

    fn sweep(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}

#[derive(Clone)]
pub(super) struct GpuMesh {
    pub keyframes: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

pub(super) struct GpuPatch {
    pub image: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub count: u32,
}

struct GpuPass {
    pipeline: wgpu::RenderPipeline,
    buffer: wgpu::Buffer,
    written: LayerUniforms,
    /// By which picture each layer shows.
    bind_groups: HashMap<[usize; LAYERS_PER_PASS], wgpu::BindGroup>,
}

pub(super) struct Uploads {
    gpu: Gpu,
    images: Images,
    keyframes: Cache<Model, wgpu::BindGroup>,
    meshes: Cache<Mesh, GpuMesh>,
    paints: Cache<Paint, Vec<GpuPass>>,
    scenery: Cache<Scenery, Vec<GpuPatch>>,
}

impl Uploads {
    pub fn new(gpu: &Gpu) -> Self {
        let (keyframes, meshes, paints, scenery) = (Cache::new(), Cache::new(), Cache::new(), Cache::new());
        Self { gpu: gpu.clone(), images: Images::new(gpu), keyframes, meshes, paints, scenery }
    }

    pub fn sweep(&mut self) {
        self.meshes.sweep();
        self.keyframes.sweep();
        self.paints.sweep();
        self.scenery.sweep();
        self.images.views.sweep();
    }

    pub fn mesh(&mut self, mesh: &Arc<Mesh>, pipelines: &Pipelines) -> GpuMesh {
        let gpu = &self.gpu;
        let upload = || GpuMesh {
            keyframes: self
                .keyframes
                .get(&mesh.model, || upload_keyframes(gpu, &mesh.model, pipelines))
                .clone(),
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&mesh.vertices)),
            indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&mesh.indices)),
        };
        self.meshes.get(mesh, upload).clone()
    }

    /// The pipeline and the layers of each of the paint's passes, as they are at `seconds`.
    pub fn passes(
        &mut self,
        paint: &Arc<Paint>,
        seconds: f32,
        pipelines: &mut Pipelines,
    ) -> Vec<(wgpu::RenderPipeline, wgpu::BindGroup)> {
        let gpu = &self.gpu;
        let make = |pass| GpuPass {
            pipeline: pipelines.get(&passes::recipe(paint, pass)),
            buffer: gpu.empty_buffer(BufferUsages::UNIFORM, size_of::<LayerUniforms>() as u64),
            written: LayerUniforms::default(),
            bind_groups: HashMap::new(),
        };
        let uploaded = self.paints.get(paint, || paint.passes.iter().map(make).collect());
        let mut ready = Vec::new();
        for (pass, uploaded) in paint.passes.iter().zip(uploaded) {
            let uniforms = passes::uniforms(pass, seconds);
            if std::mem::replace(&mut uploaded.written, uniforms) != uniforms {
                gpu.queue.write_buffer(&uploaded.buffer, 0, bytemuck::bytes_of(&uniforms));
            }
            // Every binding needs an image, so unused ones repeat the first layer's.
            let layers: [_; LAYERS_PER_PASS] =
                std::array::from_fn(|i| pass.layers.get(i).unwrap_or(&pass.layers[0]));
            let shown = layers.map(|layer| layer.picture_index(seconds));
            let bind_group = uploaded.bind_groups.entry(shown).or_insert_with(|| {
                let view = |(layer, index): (&&Layer, usize)| self.images.view(gpu, &layer.pictures[index]);
                let views: Vec<_> = layers.iter().zip(shown).map(view).collect();
                let mut resources = vec![uploaded.buffer.as_entire_binding()];
                for (view, layer) in views.iter().zip(layers) {
                    resources.extend([BindingResource::TextureView(view), self.images.sampler(layer.clamp)]);
                }
                gpu.bind(&pipelines.layouts.layers, &resources)
            });
            ready.push((uploaded.pipeline.clone(), bind_group.clone()));
        }
        ready
    }

    /// The floor, then the rest.
    pub fn scenery(&mut self, scenery: &Arc<Scenery>, pipelines: &Pipelines) -> &[GpuPatch] {
        let gpu = &self.gpu;
        let upload = |patch: &Patch| {
            let view = self.images.view(gpu, &patch.picture);
            GpuPatch {
                image: gpu.bind(
                    &pipelines.layouts.image,
                    &[BindingResource::TextureView(&view), self.images.sampler(false)],
                ),
                vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&patch.vertices)),
                count: patch.vertices.len() as u32,
            }
        };
        self.scenery
            .get(scenery, || [&scenery.floor].into_iter().chain(&scenery.solids).map(upload).collect())
    }
}

/// Every frame of every surface, end to end, exactly as the file packs them.
fn upload_keyframes(gpu: &Gpu, model: &Model, pipelines: &Pipelines) -> wgpu::BindGroup {
    let mut texels: Vec<md3::Vertex> = Vec::new();
    model.surfaces().iter().for_each(|surface| texels.extend_from_slice(surface.vertices()));
    let size = [texels.len().clamp(1, KEYFRAME_ROW), texels.len().div_ceil(KEYFRAME_ROW).max(1)];
    texels.resize(size[0] * size[1], bytemuck::Zeroable::zeroed());
    let texture =
        gpu.texture(TextureSpec::new(size.map(|side| side as u32), TextureFormat::Rgba16Sint, SAMPLED));
    gpu.write_level(&texture, 0, bytemuck::cast_slice(&texels));
    gpu.bind(
        &pipelines.layouts.keyframes,
        &[BindingResource::TextureView(&texture.create_view(&Default::default()))],
    )
}

struct Images {
    views: Cache<Picture, wgpu::TextureView>,
    repeat: wgpu::Sampler,
    clamp: wgpu::Sampler,
}

impl Images {
    fn new(gpu: &Gpu) -> Self {
        // On a software driver, blending two mip levels makes a frame half as slow again, and anisotropy
        // makes the floor some sixty times slower.
        let sampler = |mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: if gpu.software {
                    wgpu::MipmapFilterMode::Nearest
                } else {
                    wgpu::MipmapFilterMode::Linear
                },
                anisotropy_clamp: if gpu.software { 1 } else { 8 },
                ..Default::default()
            })
        };
        Self {
            views: Cache::new(),
            repeat: sampler(wgpu::AddressMode::Repeat),
            clamp: sampler(wgpu::AddressMode::ClampToEdge),
        }
    }

    fn sampler(&self, clamp: bool) -> BindingResource<'_> {
        BindingResource::Sampler(if clamp { &self.clamp } else { &self.repeat })
    }

    /// Levels that are too large for the adapter are left out.
    fn view(&mut self, gpu: &Gpu, picture: &Arc<Picture>) -> wgpu::TextureView {
        let upload = || {
            let mut levels = picture
                .levels()
                .skip_while(|level| level.width().max(level.height()) > gpu.max_side())
                .peekable();
            let size = levels.peek().map_or([1, 1], |level| [level.width(), level.height()]);
            let spec = TextureSpec::new(size, TextureFormat::Rgba8Unorm, SAMPLED);
            let texture = gpu.texture(TextureSpec { levels: size[0].max(size[1]).ilog2() + 1, ..spec });
            (0..).zip(levels).for_each(|(index, level)| gpu.write_level(&texture, index, level));
            texture.create_view(&Default::default())
        };
        self.views.get(picture, upload).clone()
    }
}
