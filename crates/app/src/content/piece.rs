//! One model at every level of detail.

use std::sync::{Arc, OnceLock};

use md3::Model;

use super::simplify::{Triangles, all_triangles, simplified};
use super::{Mesh, Paint};

/// How finely to draw a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Detail(usize);

/// For each level: the least height in pixels that it is used at, and the triangles that a whole player may
/// have there. Each keeps a few pixels to a triangle.
const LEVELS: [(f32, usize); 4] = [(84.0, usize::MAX), (44.0, 900), (22.0, 300), (10.0, 100)];
/// Fewer cannot enclose a head.
const FEWEST_TRIANGLES: usize = 12;

impl Detail {
    pub const FULL: Self = Self(0);

    /// For a player that many pixels tall; `None` if it is too small for any mesh.
    #[inline]
    pub fn at_height(pixels: f32) -> Option<Self> {
        LEVELS.iter().position(|&(least, _)| pixels >= least).map(Self)
    }
}

/// The triangles of one model at each level, whatever its skin.
pub(crate) struct Geometry {
    /// The model, then the simpler files that came with it.
    pub lods: Vec<Arc<Model>>,
    /// Its part of a whole player's triangles.
    share: f32,
    /// Which of `lods`, and which triangles over its keyframes.
    levels: [OnceLock<(usize, Triangles)>; LEVELS.len()],
}

pub(crate) fn triangle_count(model: &Model) -> usize {
    model.surfaces().iter().map(|surface| surface.triangles().len()).sum()
}

impl Geometry {
    pub fn new(lods: &[Arc<Model>], share: f32) -> Self {
        Self { lods: lods.to_vec(), share, levels: Default::default() }
    }

    fn level(&self, detail: Detail) -> &(usize, Triangles) {
        self.levels[detail.0].get_or_init(|| {
            let budget = match detail {
                Detail::FULL => usize::MAX,
                _ => ((LEVELS[detail.0].1 as f32 * self.share) as usize).max(FEWEST_TRIANGLES),
            };
            // The artist's own version is best, if it has the same frames and is near the budget.
            let fits = |lod: &Arc<Model>| {
                lod.frame_count() == self.lods[0].frame_count()
                    && triangle_count(lod) <= budget.saturating_add(budget / 4)
            };
            match self.lods.iter().position(fits) {
                Some(lod) if lod == 0 || triangle_count(&self.lods[lod]) >= budget / 2 => {
                    (lod, all_triangles(&self.lods[lod]))
                }
                _ => (0, simplified(&self.lods[0], budget)),
            }
        })
    }
}

/// A geometry in one skin. Each level's mesh is built when it is first asked for.
pub(crate) struct Piece {
    pub geometry: Arc<Geometry>,
    /// For each of the geometry's files, each surface's paint.
    pub paints: Vec<Vec<Arc<Paint>>>,
    meshes: [OnceLock<Arc<Mesh>>; LEVELS.len()],
}

impl Piece {
    pub fn new(geometry: Arc<Geometry>, paints: Vec<Vec<Arc<Paint>>>) -> Self {
        Self { geometry, paints, meshes: Default::default() }
    }

    #[inline]
    pub fn mesh(&self, detail: Detail) -> &Arc<Mesh> {
        self.meshes[detail.0].get_or_init(|| {
            let (lod, triangles) = self.geometry.level(detail);
            self.build(*lod, triangles, |_| true)
        })
    }

    /// One of the files as it is stored, with only the surfaces that are `shown`.
    pub fn stored_mesh(&self, lod: usize, shown: impl Fn(usize) -> bool) -> Arc<Mesh> {
        self.build(lod, &all_triangles(&self.geometry.lods[lod]), shown)
    }

    fn build(&self, lod: usize, triangles: &Triangles, shown: impl Fn(usize) -> bool) -> Arc<Mesh> {
        let paint = |(surface, paint)| shown(surface).then(|| Arc::clone(paint));
        Mesh::new(
            &self.geometry.lods[lod],
            triangles,
            &self.paints[lod].iter().enumerate().map(paint).collect::<Vec<_>>(),
        )
    }
}
