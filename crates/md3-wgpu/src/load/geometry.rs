//! One model's triangles at every level of detail, whatever its skin.

use std::sync::{Arc, OnceLock};

use md3::simplify::{Corner, Triangles, all_triangles, simplified};
use md3::{Model, Vertex};

use super::Level;
use super::mesh_builder::Coloring;

/// A mesh is not baked if one triangle has over this many times its even share of the area.
const MAX_SHARES_OF_AREA: f32 = 16.0;
/// The unit of a stored position.
const POSITION_STEP: f32 = 1.0 / 64.0;

pub(super) struct Geometry {
    /// The model, then the simpler files that came with it.
    pub files: Vec<Arc<Model>>,
    /// The model's part of a whole player's triangles.
    share: f32,
    /// For each frame, how far the farthest vertex is from the origin.
    radii: Vec<f32>,
    /// Each level is worked out when it is first asked for.
    levels: [OnceLock<LevelTriangles>; Level::COUNT],
}

/// The triangles of one level.
pub(super) struct LevelTriangles {
    /// The index of the file whose keyframes the triangles use.
    pub file: usize,
    pub triangles: Triangles,
}

impl Geometry {
    pub fn new(files: &[Arc<Model>], share: f32) -> Self {
        Self { files: files.to_vec(), share, radii: radius_of_each_frame(files), levels: Default::default() }
    }

    /// How far the farthest vertex is from the origin. A frame past the last counts as the last.
    #[inline]
    pub fn radius(&self, frame: u32) -> f32 {
        self.radii.get(frame as usize).or(self.radii.last()).copied().unwrap_or(0.0)
    }

    /// The greatest [`radius`](Self::radius) of any frame.
    pub fn greatest_radius(&self) -> f32 {
        self.radii.iter().copied().fold(0.0, f32::max)
    }

    /// The artist's own simpler file, if one suits the level; or else the full model, simplified.
    pub fn triangles(&self, level: Level) -> &LevelTriangles {
        self.levels[level.index()].get_or_init(|| {
            let budget = level.triangle_budget(self.share);
            match self.file_near(budget) {
                Some(file) => LevelTriangles { file, triangles: all_triangles(&self.files[file]) },
                None => LevelTriangles { file: 0, triangles: simplified(&self.files[0], budget) },
            }
        })
    }

    /// The first file that has the full model's frames and is near a budget of triangles.
    fn file_near(&self, budget: usize) -> Option<usize> {
        let fits = |file: &Arc<Model>| {
            file.frame_count() == self.files[0].frame_count()
                && triangle_count(file) <= budget.saturating_add(budget / 4)
        };
        let file = self.files.iter().position(fits)?;
        let is_too_coarse = file > 0 && triangle_count(&self.files[file]) < budget / 2;
        (!is_too_coarse).then_some(file)
    }

    /// Colours at the corners can stand in for an image only where triangles are as small as the budget supposes.
    /// A crate or a sign has a few large ones, at any level.
    pub fn coloring(&self, level: Level) -> Coloring {
        if !level.may_be_baked() {
            return Coloring::Textured;
        }
        let LevelTriangles { file, triangles } = self.triangles(level);
        let areas: Vec<f32> =
            triangles.iter().flatten().map(|triangle| doubled_area(&self.files[*file], triangle)).collect();
        let largest = areas.iter().copied().fold(0.0, f32::max);
        let total: f32 = areas.iter().sum();

        let budget = level.triangle_budget(self.share);
        let is_fine = areas.len() >= budget / 2 && largest <= MAX_SHARES_OF_AREA * total / budget as f32;
        if is_fine { Coloring::Baked } else { Coloring::Textured }
    }
}

pub(super) fn triangle_count(model: &Model) -> usize {
    model.surfaces().iter().map(|surface| surface.triangles().len()).sum()
}

/// Twice a triangle's area, in the model's first frame.
fn doubled_area(model: &Model, triangle: &[Corner; 3]) -> f32 {
    let [a, b, c] = triangle.map(|corner| {
        let (surface, vertex) = corner.position;
        model.surfaces()[surface as usize].frame(0)[vertex as usize].position()
    });
    (b - a).cross(c - a).length()
}

/// For each frame of the first file, the distance from the origin to the farthest vertex in any of the files.
fn radius_of_each_frame(files: &[Arc<Model>]) -> Vec<f32> {
    // The stored integers are compared squared, so that a frame takes one square root.
    let squared_length =
        |vertex: &Vertex| -> u32 { vertex.position.iter().map(|&n| i32::from(n).pow(2) as u32).sum() };
    let mut greatest_squares = vec![0; files[0].frame_count()];
    for surface in files.iter().flat_map(|file| file.surfaces()) {
        let frames = surface.vertices().chunks(surface.vertex_count().max(1));
        for (greatest, vertices) in greatest_squares.iter_mut().zip(frames) {
            *greatest = vertices.iter().map(squared_length).fold(*greatest, u32::max);
        }
    }
    greatest_squares.into_iter().map(|square| (square as f32).sqrt() * POSITION_STEP).collect()
}
