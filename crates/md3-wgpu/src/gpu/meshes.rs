//! Sends each mesh and its model's keyframes to the GPU when they are first drawn.

use md3::{Model, Vertex};
use wgpu::BufferUsages;

use super::Error;
use super::cache::Cache;
use super::device::Gpu;
use crate::Mesh;
use crate::load::MeshData;

#[derive(Default)]
pub(super) struct Meshes {
    /// A model's levels of detail and skins all share one texture of keyframes.
    keyframes: Cache<Model, wgpu::BindGroup>,
    meshes: Cache<MeshData, GpuMesh>,
}

#[derive(Clone, Debug)]
pub(super) struct GpuMesh {
    pub keyframes: wgpu::BindGroup,
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
}

impl Meshes {
    pub fn get(&mut self, gpu: &Gpu, mesh: &Mesh) -> Result<GpuMesh, Error> {
        let mesh = &mesh.data;
        check_limits(gpu, mesh)?;
        let uploaded = self.meshes.get(mesh, || GpuMesh {
            keyframes: self.keyframes.get(&mesh.model, || upload_keyframes(gpu, &mesh.model)).clone(),
            vertices: gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&mesh.vertices)),
            indices: gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&mesh.indices)),
        });
        Ok(uploaded.clone())
    }

    pub fn free_unused(&mut self) {
        self.meshes.free_unused();
        self.keyframes.free_unused();
    }
}

/// Fails if a mesh's buffers or its model's keyframes are more than the device takes.
fn check_limits(gpu: &Gpu, mesh: &MeshData) -> Result<(), Error> {
    let buffer_bytes = size_of_val(&mesh.vertices[..]).max(size_of_val(&mesh.indices[..]));
    let keyframe_bytes = mesh.model.surfaces().iter().map(|surface| size_of_val(surface.vertices())).sum();
    let max_texels = u64::from(gpu.keyframe_row()) * u64::from(gpu.limits.max_texture_dimension_2d);
    let max_keyframe_bytes = max_texels * size_of::<Vertex>() as u64;
    for (bytes, limit) in [(buffer_bytes, gpu.limits.max_buffer_size), (keyframe_bytes, max_keyframe_bytes)] {
        if bytes as u64 > limit {
            return Err(Error::TooLarge { model: mesh.model.name().into(), bytes: bytes as u64, limit });
        }
    }
    Ok(())
}

/// Sends every frame of every surface, end to end and exactly as the file packs them: one texel is one vertex.
fn upload_keyframes(gpu: &Gpu, model: &Model) -> wgpu::BindGroup {
    let mut texels: Vec<Vertex> = Vec::new();
    for surface in model.surfaces() {
        texels.extend_from_slice(surface.vertices());
    }
    let row = gpu.keyframe_row() as usize;
    let width = texels.len().clamp(1, row);
    let height = texels.len().div_ceil(row).max(1);
    texels.resize(width * height, bytemuck::Zeroable::zeroed());
    let size = [width as u32, height as u32];
    let texture = gpu.texture(wgpu::TextureFormat::Rgba16Sint, size, &[bytemuck::cast_slice(&texels)]);
    gpu.texel_bind_group(&texture)
}
