//! Sends each texture to the GPU when it is first drawn.

use super::Filter;
use super::cache::Cache;
use super::device::Gpu;
use crate::Texture;
use crate::load::TextureData;

const MAX_ANISOTROPY: u16 = 8;

pub(super) struct Textures {
    pub repeating_sampler: wgpu::Sampler,
    pub clamping_sampler: wgpu::Sampler,
    uploaded: Cache<TextureData, GpuTexture>,
}

struct GpuTexture {
    view: wgpu::TextureView,
    /// The size that the source had when it was sent.
    source_size: [u32; 2],
}

impl Textures {
    pub fn new(gpu: &Gpu, filter: Filter) -> Self {
        Self {
            repeating_sampler: sampler(gpu, filter, wgpu::AddressMode::Repeat),
            clamping_sampler: sampler(gpu, filter, wgpu::AddressMode::ClampToEdge),
            uploaded: Cache::default(),
        }
    }

    pub fn view(&mut self, gpu: &Gpu, texture: &Texture) -> wgpu::TextureView {
        self.uploaded.get(&texture.data, || upload(gpu, texture)).view.clone()
    }

    pub fn free_unused(&mut self) {
        self.uploaded.free_unused();
    }

    /// Frees the textures that a loader's budget has scaled down since they were sent. Returns whether there were any.
    pub fn free_scaled_down(&mut self) -> bool {
        self.uploaded.free_stale(|source, uploaded| source.mips().size() != uploaded.source_size)
    }
}

fn sampler(gpu: &Gpu, filter: Filter, address_mode: wgpu::AddressMode) -> wgpu::Sampler {
    let (mipmap_filter, anisotropy_clamp) = match filter {
        Filter::Bilinear => (wgpu::MipmapFilterMode::Nearest, 1),
        Filter::Anisotropic => (wgpu::MipmapFilterMode::Linear, MAX_ANISOTROPY),
    };
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter,
        anisotropy_clamp,
        ..Default::default()
    })
}

/// Sends a texture's mip levels, but for those that are too large for the device.
fn upload(gpu: &Gpu, texture: &Texture) -> GpuTexture {
    let mips = texture.mips();
    let max_side = gpu.limits.max_texture_dimension_2d;
    let first_fitting = mips.levels.partition_point(|level| level.width.max(level.height) > max_side);
    let levels = &mips.levels[first_fitting..];
    let bytes: Vec<&[u8]> = levels.iter().map(|level| &level.rgba[..]).collect();
    let view = gpu.texture(wgpu::TextureFormat::Rgba8Unorm, [levels[0].width, levels[0].height], &bytes);
    GpuTexture { view, source_size: mips.size() }
}
