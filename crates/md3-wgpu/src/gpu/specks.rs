//! Sends specks to the GPU as rows of a texture, and draws a whole row as one instance.
//!
//! An instance of only four vertices leaves most of a GPU's wave idle, and costs a software driver a pass through its
//! whole pipeline. So the vertex shader fetches its own speck.

use std::ops::Range;

use super::Error;
use super::device::Gpu;
use super::pipelines::{PipelineKey, Pipelines, Shader};
use super::pool::{Lease, Pool};
use crate::frame::SpeckTexels;

/// The most specks in a row. Their corners can be numbered in 16 bits.
const MAX_COLUMNS: usize = 1024;
const TEXELS_PER_SPECK: usize = size_of::<SpeckTexels>() / size_of::<[u32; 4]>();
/// The two triangles of a quad, by its four corners.
const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

pub(super) struct Specks {
    /// The indices of the longest row of quads.
    quad_indices: wgpu::Buffer,
    textures: Pool<SpeckTexture>,
}

#[derive(Clone)]
struct SpeckTexture {
    texture: wgpu::Texture,
    bind_group: wgpu::BindGroup,
}

/// The draw call for some rows of one texture.
#[derive(Debug)]
pub(super) struct SpeckCall {
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::BindGroup,
    quad_indices: wgpu::Buffer,
    columns: u32,
    rows: Range<u32>,
}

impl Specks {
    pub fn new(gpu: &Gpu) -> Self {
        let indices: Vec<u16> =
            (0..MAX_COLUMNS as u16).flat_map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner)).collect();
        let quad_indices = gpu.buffer(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&indices));
        Self { quad_indices, textures: Pool::new() }
    }

    pub fn free_unused(&mut self) {
        self.textures.free_unused();
    }

    /// Returns a call for the full rows, or more if they are too many for a texture, and one for the specks left over.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        specks: &[SpeckTexels],
        lease: &Lease,
    ) -> Result<Vec<SpeckCall>, Error> {
        let max_side = gpu.limits.max_texture_dimension_2d as usize;
        let max_columns = MAX_COLUMNS.min(max_side / TEXELS_PER_SPECK);

        let mut calls = Vec::new();
        for chunk in specks.chunks(max_columns * max_side) {
            let make = |rows: usize| SpeckTexture::new(gpu, max_columns, rows);
            let texture = self.textures.take(chunk.len().div_ceil(max_columns), max_side, lease, make);

            let (in_full_rows, left_over) = chunk.split_at(chunk.len() / max_columns * max_columns);
            let mut first_row: u32 = 0;
            for block in [in_full_rows, left_over].into_iter().filter(|block| !block.is_empty()) {
                let columns = block.len().min(max_columns);
                let row_count = (block.len() / columns) as u32;
                let origin = wgpu::Origin3d { x: 0, y: first_row, z: 0 };
                let place = wgpu::TexelCopyTextureInfo { origin, ..texture.texture.as_image_copy() };
                let size = [(columns * TEXELS_PER_SPECK) as u32, row_count];
                gpu.write_texels(place, size, bytemuck::cast_slice(block));
                calls.push(SpeckCall {
                    pipeline: pipelines.get(gpu, &PipelineKey::opaque(Shader::Speck), false)?,
                    texture: texture.bind_group.clone(),
                    quad_indices: self.quad_indices.clone(),
                    columns: columns as u32,
                    rows: first_row..first_row + row_count,
                });
                first_row += row_count;
            }
        }
        Ok(calls)
    }
}

impl SpeckTexture {
    fn new(gpu: &Gpu, columns: usize, rows: usize) -> Self {
        let size = [(columns * TEXELS_PER_SPECK) as u32, rows as u32];
        let texture = gpu.empty_texture(wgpu::TextureFormat::Rgba32Sint, size, 1);
        let bind_group = gpu.texel_bind_group(&texture.create_view(&Default::default()));
        Self { texture, bind_group }
    }
}

impl SpeckCall {
    pub fn triangles(&self) -> u64 {
        2 * u64::from(self.columns) * self.rows.len() as u64
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.texture, &[]);
        pass.set_index_buffer(self.quad_indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(0..QUAD_INDICES.len() as u32 * self.columns, 0, self.rows.clone());
    }
}
