//! Sends keyframes, meshes, textures and materials to the GPU when they are first drawn, and frees them when
//! their owners let go.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use md3::Model;
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::Filter;
use super::device::Gpu;
use super::passes::{self, LayerUniforms};
use super::pipelines::{Layouts, PipelineKey};
use crate::deform::{self, DeformUniforms};
use crate::material::{LAYERS_PER_PASS, Layer, Material};
use crate::mesh::MeshData;
use crate::texture::TextureData;
use crate::{Error, Mesh, Texture};

/// A row of a keyframe texture has a power of two texels, and no more than this.
const LONGEST_KEYFRAME_ROW: u32 = 1 << 13;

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

#[derive(Clone, Debug)]
pub(super) struct GpuMesh {
    pub keyframes: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

struct GpuTexture {
    view: wgpu::TextureView,
    /// The texture's own, when it was sent.
    size: [u32; 2],
}

/// A uniform buffer that is written only when its value changes.
struct Uniform<T> {
    buffer: wgpu::Buffer,
    written: T,
}

impl<T: bytemuck::Pod + PartialEq> Uniform<T> {
    fn new(gpu: &Gpu, value: T) -> Self {
        Self { buffer: gpu.buffer(BufferUsages::UNIFORM, bytemuck::bytes_of(&value)), written: value }
    }

    fn set(&mut self, gpu: &Gpu, value: T) {
        if std::mem::replace(&mut self.written, value) != value {
            gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(&value));
        }
    }
}

struct GpuPass {
    key: PipelineKey,
    layers: Uniform<LayerUniforms>,
    deforms: Uniform<DeformUniforms>,
    /// By which texture each layer shows.
    bind_groups: HashMap<[usize; LAYERS_PER_PASS], wgpu::BindGroup>,
}

pub(super) struct Uploads {
    gpu: Gpu,
    pub repeat: wgpu::Sampler,
    clamp: wgpu::Sampler,
    textures: Cache<TextureData, GpuTexture>,
    keyframes: Cache<Model, wgpu::BindGroup>,
    meshes: Cache<MeshData, GpuMesh>,
    materials: Cache<Material, Vec<GpuPass>>,
}

impl Uploads {
    pub fn new(gpu: &Gpu, filter: Filter) -> Self {
        let (mipmap_filter, anisotropy_clamp) = match filter {
            Filter::Bilinear => (wgpu::MipmapFilterMode::Nearest, 1),
            Filter::Anisotropic => (wgpu::MipmapFilterMode::Linear, 8),
        };
        let sampler = |mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter,
                anisotropy_clamp,
                ..Default::default()
            })
        };
        Self {
            gpu: gpu.clone(),
            repeat: sampler(wgpu::AddressMode::Repeat),
            clamp: sampler(wgpu::AddressMode::ClampToEdge),
            textures: Cache::new(),
            keyframes: Cache::new(),
            meshes: Cache::new(),
            materials: Cache::new(),
        }
    }

    /// Frees what nobody holds any more, and textures that a budget has since scaled down.
    pub fn sweep(&mut self) {
        self.meshes.sweep();
        self.keyframes.sweep();
        self.materials.sweep();
        self.textures.sweep();
        let count = self.textures.0.len();
        (self.textures.0)
            .retain(|_, (source, sent)| source.upgrade().is_some_and(|now| now.mips().size() == sent.size));
        if self.textures.0.len() < count {
            // Their bind groups would keep the large ones alive.
            self.materials.0.clear();
        }
    }

    pub fn mesh(&mut self, Mesh(mesh): &Mesh, layouts: &Layouts) -> Result<GpuMesh, Error> {
        let gpu = &self.gpu;
        let within = |bytes: usize, limit: u64| match bytes as u64 <= limit {
            true => Ok(()),
            false => Err(Error::TooLarge { model: mesh.model.name().into(), bytes: bytes as u64, limit }),
        };
        let (vertices, indices) = (bytemuck::cast_slice(&mesh.vertices), bytemuck::cast_slice(&mesh.indices));
        within(vertices.len().max(indices.len()), gpu.limits.max_buffer_size)?;
        let texels = u64::from(keyframe_row(gpu)) * u64::from(gpu.limits.max_texture_dimension_2d);
        let keyframes = mesh.model.surfaces().iter().map(|surface| size_of_val(surface.vertices())).sum();
        within(keyframes, texels * size_of::<md3::Vertex>() as u64)?;

        let upload = || GpuMesh {
            keyframes: self
                .keyframes
                .get(&mesh.model, || upload_keyframes(gpu, &mesh.model, layouts))
                .clone(),
            vertices: gpu.buffer(BufferUsages::VERTEX, vertices),
            indices: gpu.buffer(BufferUsages::INDEX, indices),
        };
        Ok(self.meshes.get(mesh, upload).clone())
    }

    pub fn texture(&mut self, texture: &Texture) -> wgpu::TextureView {
        texture_view(&mut self.textures, &self.gpu, texture)
    }

    /// The pipeline key and the layers of each of the material's passes, as they are at `seconds`.
    pub fn passes(
        &mut self,
        material: &Arc<Material>,
        seconds: f32,
        layouts: &Layouts,
    ) -> Vec<(&PipelineKey, wgpu::BindGroup)> {
        let gpu = &self.gpu;
        let deforms = deform::uniforms(&material.deforms, seconds);
        let make = |pass| GpuPass {
            key: passes::pipeline_key(material, pass),
            layers: Uniform::new(gpu, passes::uniforms(pass, seconds)),
            deforms: Uniform::new(gpu, deforms),
            bind_groups: HashMap::new(),
        };
        let uploaded = self.materials.get(material, || material.passes.iter().map(make).collect());
        let mut ready = Vec::new();
        for (pass, uploaded) in material.passes.iter().zip(uploaded) {
            uploaded.layers.set(gpu, passes::uniforms(pass, seconds));
            uploaded.deforms.set(gpu, deforms);
            // Every binding needs a texture, so unused ones repeat the first layer's.
            let layers: [_; LAYERS_PER_PASS] =
                std::array::from_fn(|i| pass.layers.get(i).unwrap_or(&pass.layers[0]));
            let shown = layers.map(|layer| layer.texture_index(seconds));
            let bind_group = uploaded.bind_groups.entry(shown).or_insert_with(|| {
                let view = |(layer, index): (&&Layer, usize)| {
                    texture_view(&mut self.textures, gpu, &layer.textures[index])
                };
                let views: Vec<_> = layers.iter().zip(shown).map(view).collect();
                let mut resources = vec![uploaded.layers.buffer.as_entire_binding()];
                for (view, layer) in views.iter().zip(layers) {
                    let sampler = if layer.clamp { &self.clamp } else { &self.repeat };
                    resources.extend([BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
                }
                resources.push(uploaded.deforms.buffer.as_entire_binding());
                gpu.bind(&layouts.layers, &resources)
            });
            ready.push((&uploaded.key, bind_group.clone()));
        }
        ready
    }
}

/// Levels that are too large for the device are left out.
fn texture_view(
    cache: &mut Cache<TextureData, GpuTexture>,
    gpu: &Gpu,
    texture: &Texture,
) -> wgpu::TextureView {
    let upload = || {
        let mips = texture.0.mips();
        let longest = gpu.limits.max_texture_dimension_2d;
        let levels =
            &mips.levels[mips.levels.partition_point(|level| level.width.max(level.height) > longest)..];
        let bytes: Vec<&[u8]> = levels.iter().map(|level| &level.rgba[..]).collect();
        let view = gpu.texture(TextureFormat::Rgba8Unorm, [levels[0].width, levels[0].height], &bytes);
        GpuTexture { view, size: mips.size() }
    };
    cache.get(&texture.0, upload).view.clone()
}

/// The texels in a row of a keyframe texture on this device.
pub(super) fn keyframe_row(gpu: &Gpu) -> u32 {
    1 << gpu.limits.max_texture_dimension_2d.clamp(1, LONGEST_KEYFRAME_ROW).ilog2()
}

/// Every frame of every surface, end to end, exactly as the file packs them.
fn upload_keyframes(gpu: &Gpu, model: &Model, layouts: &Layouts) -> wgpu::BindGroup {
    let mut texels: Vec<md3::Vertex> = Vec::new();
    model.surfaces().iter().for_each(|surface| texels.extend_from_slice(surface.vertices()));
    let row = keyframe_row(gpu) as usize;
    let size = [texels.len().clamp(1, row), texels.len().div_ceil(row).max(1)];
    texels.resize(size[0] * size[1], bytemuck::Zeroable::zeroed());
    let view = gpu.texture(
        TextureFormat::Rgba16Sint,
        size.map(|side| side as u32),
        &[bytemuck::cast_slice(&texels)],
    );
    gpu.bind(&layouts.texels, &[BindingResource::TextureView(&view)])
}
