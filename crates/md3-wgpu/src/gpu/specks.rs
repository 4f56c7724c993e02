//! Sends specks to the GPU as rows of a texture, and draws a whole row as one instance.
//!
//! An instance of only four vertices leaves most of a GPU's wave idle, and costs a software driver a pass through its
//! whole pipeline. So the vertex shader fetches its own speck.

use super::Error;
use super::device::Gpu;
use super::pipelines::{PipelineKey, Pipelines, Shader};
use crate::View;
use crate::frame::SpeckTexels;

/// The most specks in a row. Their corners can be numbered in 16 bits.
const MAX_COLUMNS: usize = 1024;
const TEXELS_PER_SPECK: usize = size_of::<SpeckTexels>() / size_of::<[u32; 4]>();
/// The two triangles of a quad, by its four corners.
const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 1, 3];

pub(super) struct Specks {
    /// The indices of the longest row of quads.
    quad_indices: wgpu::Buffer,
    /// The specks that are wider than a pixel, each drawn as a quad. The list is kept only for its memory.
    wide: Vec<SpeckTexels>,
    /// The other specks, each drawn as one triangle.
    thin: Vec<SpeckTexels>,
}

/// The draw call for the specks of one texture.
#[derive(Debug)]
pub(super) struct SpeckCall {
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::BindGroup,
    /// Thin specks have no indices, since each is one triangle.
    quad_indices: Option<wgpu::Buffer>,
    columns: u32,
    rows: u32,
}

impl Specks {
    pub fn new(gpu: &Gpu) -> Self {
        let indices: Vec<u16> =
            (0..MAX_COLUMNS as u16).flat_map(|quad| QUAD_INDICES.map(|corner| 4 * quad + corner)).collect();
        let quad_indices = gpu.buffer(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&indices));
        Self { quad_indices, wide: Vec::new(), thin: Vec::new() }
    }

    /// Returns a call for the wide specks and one for the thin, or more if they are too many for a texture.
    pub fn upload(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        view: &View,
        specks: &[SpeckTexels],
    ) -> Result<Vec<SpeckCall>, Error> {
        self.wide.clear();
        self.thin.clear();
        for speck in specks {
            let list = if speck.is_thin(view) { &mut self.thin } else { &mut self.wide };
            list.push(*speck);
        }
        let mut calls = upload_rows(gpu, pipelines, &mut self.wide, Some(&self.quad_indices))?;
        calls.extend(upload_rows(gpu, pipelines, &mut self.thin, None)?);
        Ok(calls)
    }
}

/// Sends specks of one kind: wide ones with their `quad_indices`, or thin ones with none.
fn upload_rows(
    gpu: &Gpu,
    pipelines: &mut Pipelines,
    specks: &mut Vec<SpeckTexels>,
    quad_indices: Option<&wgpu::Buffer>,
) -> Result<Vec<SpeckCall>, Error> {
    let Some(&last) = specks.last() else { return Ok(Vec::new()) };
    let max_side = gpu.limits.max_texture_dimension_2d as usize;
    // Rows of even length leave little to fill up. Specks are opaque, so the filling can repeat the last one.
    let all_rows = specks.len().div_ceil(MAX_COLUMNS.min(max_side / TEXELS_PER_SPECK));
    let columns = specks.len().div_ceil(all_rows);
    specks.resize(all_rows * columns, last);

    let constants = vec![("THIN", quad_indices.is_none().into())];
    let pipeline =
        pipelines.get(gpu, &PipelineKey { constants, ..PipelineKey::opaque(Shader::Speck) }, false)?;
    let mut calls = Vec::new();
    for chunk in specks.chunks(columns * max_side) {
        let rows = (chunk.len() / columns) as u32;
        let size = [(columns * TEXELS_PER_SPECK) as u32, rows];
        calls.push(SpeckCall {
            pipeline: pipeline.clone(),
            texture: gpu.texel_bind_group(wgpu::TextureFormat::Rgba32Sint, size, bytemuck::cast_slice(chunk)),
            quad_indices: quad_indices.cloned(),
            columns: columns as u32,
            rows,
        });
    }
    Ok(calls)
}

impl SpeckCall {
    fn triangles_per_row(&self) -> u32 {
        if self.quad_indices.is_some() { 2 * self.columns } else { self.columns }
    }

    pub fn triangles(&self) -> u64 {
        u64::from(self.triangles_per_row()) * u64::from(self.rows)
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.texture, &[]);
        let corners = 0..3 * self.triangles_per_row();
        match &self.quad_indices {
            Some(indices) => {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
                pass.draw_indexed(corners, 0, 0..self.rows);
            }
            None => pass.draw(corners, 0..self.rows),
        }
    }
}
