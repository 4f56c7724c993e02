//! Sends specks to the GPU as rows of a texture, and draws a whole row as one instance.
//!
//! An instance of only four vertices leaves most of a GPU's wave idle, and costs a software driver a pass through its
//! whole pipeline. So the vertex shader fetches its own speck.

use super::device::Gpu;
use super::pipelines::{PipelineKey, Pipelines, Shader};
use crate::instances::SpeckTexels;
use crate::{Error, View};

/// The most specks in a row. Their corners can be numbered in 16 bits.
const LONGEST_ROW: usize = 1024;
const TEXELS_EACH: usize = size_of::<SpeckTexels>() / size_of::<[u32; 4]>();
/// Two triangles over a quad's four corners.
const QUAD: [u16; 6] = [0, 1, 2, 2, 1, 3];

pub(super) struct Specks {
    /// For the longest row of quads.
    indices: wgpu::Buffer,
    /// Those wider than a pixel, and the rest. Kept only for their memory.
    lists: [Vec<SpeckTexels>; 2],
}

/// The specks of one texture.
#[derive(Debug)]
pub(super) struct SpeckCall {
    pipeline: wgpu::RenderPipeline,
    texture: wgpu::BindGroup,
    /// `None` draws one triangle for each.
    quad_indices: Option<wgpu::Buffer>,
    columns: u32,
    rows: u32,
}

impl Specks {
    pub fn new(gpu: &Gpu) -> Self {
        let quads: Vec<_> =
            (0..LONGEST_ROW as u16).flat_map(|quad| QUAD.map(|corner| 4 * quad + corner)).collect();
        Self {
            indices: gpu.buffer(wgpu::BufferUsages::INDEX, bytemuck::cast_slice(&quads)),
            lists: Default::default(),
        }
    }

    /// At most a call for the wide and one for the thin, unless they are too many for a texture.
    pub fn send(
        &mut self,
        specks: &[SpeckTexels],
        view: &View,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
    ) -> Result<Vec<SpeckCall>, Error> {
        self.lists.iter_mut().for_each(Vec::clear);
        for speck in specks {
            self.lists[usize::from(speck.is_thin(view))].push(*speck);
        }

        let side = gpu.limits.max_texture_dimension_2d as usize;
        let mut calls = Vec::new();
        for (list, is_thin) in self.lists.iter_mut().zip([false, true]) {
            let Some(&last) = list.last() else { continue };
            // Even rows leave little to fill up. Specks are opaque, so the filling can repeat the last.
            let rows = list.len().div_ceil(LONGEST_ROW.min(side / TEXELS_EACH));
            let columns = list.len().div_ceil(rows);
            list.resize(rows * columns, last);

            let key =
                PipelineKey { constants: vec![("THIN", is_thin.into())], ..PipelineKey::new(Shader::Speck) };
            for chunk in list.chunks(columns * side) {
                let [columns, rows] = [columns, chunk.len() / columns].map(|count| count as u32);
                let size = [columns * TEXELS_EACH as u32, rows];
                let texture =
                    gpu.texture(wgpu::TextureFormat::Rgba32Sint, size, &[bytemuck::cast_slice(chunk)]);
                calls.push(SpeckCall {
                    pipeline: pipelines.get(&key, false)?,
                    texture: gpu
                        .bind(&pipelines.layouts.texels, &[wgpu::BindingResource::TextureView(&texture)]),
                    quad_indices: (!is_thin).then(|| self.indices.clone()),
                    columns,
                    rows,
                });
            }
        }
        Ok(calls)
    }
}

impl SpeckCall {
    fn triangles_in_a_row(&self) -> u32 {
        self.columns * if self.quad_indices.is_some() { 2 } else { 1 }
    }

    pub fn triangles(&self) -> u64 {
        u64::from(self.triangles_in_a_row()) * u64::from(self.rows)
    }

    pub fn record(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.texture, &[]);
        let corners = 0..3 * self.triangles_in_a_row();
        let Some(indices) = &self.quad_indices else { return pass.draw(corners, 0..self.rows) };
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.draw_indexed(corners, 0, 0..self.rows);
    }
}
