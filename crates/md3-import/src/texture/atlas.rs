//! One image of square cells, for the faces that have no image of their own.
//!
//! Faces of one flat colour share a cell, and all their corners lie at its very middle. Their texture coordinates
//! then do not change across the screen, so every engine reads the largest mip level at any distance.
//!
//! Any other face has a cell to itself, and keeps well clear of that cell's edge. Cells of like colours lie side by
//! side, so that the smallest mip levels mix only those.

use std::collections::HashMap;

use md3::glam::{Vec2, Vec3, Vec4, vec2};
use md3::material::Image;

use super::color::{Pixel, shade};
use crate::error::{Result, too_large};
use crate::mesh::Face;
use crate::scene::Scene;

/// The smallest cell that keeps its colours when the game halves the image.
const MIN_CELL_SIDE: usize = 4;
/// The game runs out of memory on a larger image.
const MAX_ATLAS_SIDE: usize = 2048;

/// What a face shows in its cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Fill {
    Flat,
    /// Vertex colours that vary.
    Gradient,
    /// A piece of a texture, under vertex colours.
    Picture,
}

struct Cell {
    /// The first face that needed the cell, as it was in the scene.
    face: Face,
    fill: Fill,
    /// The colour in the middle of the face.
    color: Pixel,
}

/// The sizes of an atlas.
struct Grid {
    cells_across: usize,
    /// A cell's side in pixels.
    cell_side: usize,
}

/// Paints the faces that `fills` lists by index, and gives them their new texture coordinates.
pub fn bake(scene: &Scene, faces: &mut [Face], fills: &[(usize, Fill)]) -> Result<Image> {
    let (cells, cell_of_fill) = share_cells(scene, faces, fills);
    let grid = Grid::fitting(&cells)?;
    let mut by_color: Vec<usize> = (0..cells.len()).collect();
    by_color.sort_by_key(|&cell| color_order(cells[cell].color));

    let side = grid.side();
    // Where there is no cell, the last one's colour goes on.
    let mut pixels = vec![by_color.last().map_or([0; 4], |&cell| cells[cell].color); side * side];
    let mut origins = vec![Vec2::ZERO; cells.len()];
    for (rank, &cell) in by_color.iter().enumerate() {
        let [left, top] = z_order_place(rank).map(|cells_before| cells_before * grid.cell_side);
        origins[cell] = vec2(left as f32, top as f32);
        for y in 0..grid.cell_side {
            for x in 0..grid.cell_side {
                let middle = vec2(x as f32, y as f32) + 0.5;
                pixels[(top + y) * side + left + x] = cells[cell].color_at(scene, &grid, middle);
            }
        }
    }
    for (&(face, fill), cell) in fills.iter().zip(cell_of_fill) {
        for (corner, place) in faces[face].corners.iter_mut().zip(grid.corners(fill)) {
            corner.uv = (origins[cell] + place) / side as f32;
        }
    }
    Ok(Image { width: side as u32, height: side as u32, rgba: pixels.into_flattened() })
}

/// The cells, and the index of the one for each of `fills`. Faces that look alike share one.
fn share_cells(scene: &Scene, faces: &[Face], fills: &[(usize, Fill)]) -> (Vec<Cell>, Vec<usize>) {
    let mut cells = Vec::new();
    let mut known: HashMap<[Pixel; 3], usize> = HashMap::new();
    let mut cell_of_fill = Vec::new();
    for &(face, fill) in fills {
        let face = faces[face];
        let color = color_at(scene, &face, Vec3::splat(1.0 / 3.0));
        let next = cells.len();
        let cell = match fill {
            Fill::Flat => *known.entry([color; 3]).or_insert(next),
            Fill::Gradient => {
                *known.entry(Vec3::AXES.map(|corner| color_at(scene, &face, corner))).or_insert(next)
            }
            Fill::Picture => next,
        };
        if cell == next {
            cells.push(Cell { face, fill, color });
        }
        cell_of_fill.push(cell);
    }
    (cells, cell_of_fill)
}

/// The colour that a face shows in the scene, at these barycentric weights.
fn color_at(scene: &Scene, face: &Face, weights: Vec3) -> Pixel {
    let [uv_a, uv_b, uv_c] = face.corners.map(|corner| corner.uv);
    let [tint_a, tint_b, tint_c]: [Vec4; 3] = face.colors(scene);
    // Measured from one corner, three equal corners give their own value exactly.
    let uv = uv_a + (uv_b - uv_a) * weights.y + (uv_c - uv_a) * weights.z;
    let tint = tint_a + (tint_b - tint_a) * weights.y + (tint_c - tint_a) * weights.z;
    shade(&scene.images, &scene.materials[face.batch.material], uv, tint)
}

impl Cell {
    /// The colour at a place in the cell, in pixels. Outside the face, the colours of its edges go on.
    fn color_at(&self, scene: &Scene, grid: &Grid, place: Vec2) -> Pixel {
        if self.fill == Fill::Flat {
            return self.color;
        }
        let [first, second, _] = grid.corners(self.fill);
        let along = ((place - first) / (second.x - first.x)).max(Vec2::ZERO);
        let weights = Vec3::new((1.0 - along.x - along.y).max(0.0), along.x, along.y);
        color_at(scene, &self.face, weights / (weights.x + weights.y + weights.z))
    }
}

impl Grid {
    fn fitting(cells: &[Cell]) -> Result<Self> {
        let cells_across = ((cells.len() as f32).sqrt().ceil() as usize).next_power_of_two().max(2);
        let has_pictures = cells.iter().any(|cell| cell.fill == Fill::Picture);
        let cell_side = if has_pictures {
            (MAX_ATLAS_SIDE / cells_across).clamp(MIN_CELL_SIDE, 256)
        } else {
            (1024 / cells_across).clamp(MIN_CELL_SIDE, 16)
        };
        let grid = Self { cells_across, cell_side };
        if grid.side() > MAX_ATLAS_SIDE {
            return Err(too_large(format!("materials: {} colours do not fit in one image", cells.len())));
        }
        Ok(grid)
    }

    fn side(&self) -> usize {
        self.cells_across * self.cell_side
    }

    /// Where a face's corners lie in its cell, in pixels.
    fn corners(&self, fill: Fill) -> [Vec2; 3] {
        let side = self.cell_side as f32;
        let margin = match fill {
            Fill::Flat => side / 2.0,
            // No mip level reaches the next cell until the face is under a pixel across.
            Fill::Gradient => side / 4.0 + 0.5,
            // A picture needs the room more.
            Fill::Picture => (side / 8.0).max(1.0) + 0.5,
        };
        [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| corner * (side - 2.0 * margin) + margin)
    }
}

/// A colour's rank on a Z-order curve, which keeps like colours together: its channels' bits, interleaved.
fn color_order(color: Pixel) -> u32 {
    let mut rank = 0;
    for bit in (0..8).rev() {
        for channel in color {
            rank = rank << 1 | u32::from(channel >> bit & 1);
        }
    }
    rank
}

/// The column and the row at a rank on a Z-order curve, which fills each mip level's texel before the next.
fn z_order_place(rank: usize) -> [usize; 2] {
    let even_bits = |bits: usize| (0..16).map(|bit| (bits >> (2 * bit) & 1) << bit).sum();
    [even_bits(rank), even_bits(rank >> 1)]
}
