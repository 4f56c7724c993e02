//! One model at every level of detail.

use std::sync::{Arc, OnceLock};

use md3::simplify::{Corner, Triangles, all_triangles, simplified};
use md3::{Blend, Model, Vertex};

use crate::Mesh;
use crate::material::Material;
use crate::mesh::Coloring;

/// How finely to draw a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(usize);

/// For each level: the least height in pixels that it is used at, and the triangles that a whole player may
/// have there. Each keeps a few pixels to a triangle.
const LEVELS: [(f32, usize); 5] = [(84.0, usize::MAX), (44.0, 900), (24.0, 300), (18.0, 100), (10.0, 60)];
/// From this level on a triangle covers a pixel or two, so colours at its corners show all that an image would.
const FIRST_BAKED: usize = 2;
/// A mesh is not baked if a triangle has over this many times its even share of the area.
const MOST_SHARES_OF_AREA: f32 = 16.0;
/// The least height in pixels at which a figure's shadow has each level. A shadow is only an outline, so it is coarse.
const SHADOW_LEVELS: [(f32, Level); 2] = [(240.0, Level(1)), (44.0, Level(2))];
/// Fewer cannot enclose a head.
const FEWEST_TRIANGLES: usize = 8;
/// The unit of a stored position.
const POSITION_STEP: f32 = 1.0 / 64.0;
/// A sprite turns about its centre. That is within the radius, and a corner is within two radii of it.
const SPRITE_MARGIN: f32 = 3.0;

impl Level {
    pub const FULL: Self = Self(0);

    /// For the shadow of a player that many pixels tall; `None` if it is too small to have one.
    #[inline]
    pub fn of_shadow(pixels: f32) -> Option<Self> {
        SHADOW_LEVELS.iter().find(|&&(least, _)| pixels >= least).map(|&(_, level)| level)
    }

    /// For a player that many pixels tall; `None` if it is too small for any mesh.
    #[inline]
    pub fn at_height(pixels: f32) -> Option<Self> {
        LEVELS.iter().position(|&(least, _)| pixels >= least).map(Self)
    }
}

/// The triangles of one model at each level, whatever its skin.
pub(crate) struct Geometry {
    /// The model, then the simpler files that came with it.
    pub files: Vec<Arc<Model>>,
    /// Its part of a whole player's triangles.
    share: f32,
    /// For each frame, how far from the origin its farthest vertex is.
    radii: Vec<f32>,
    /// Which of `files`, and which triangles over its keyframes.
    levels: [OnceLock<(usize, Triangles)>; LEVELS.len()],
}

pub(crate) fn triangle_count(model: &Model) -> usize {
    model.surfaces().iter().map(|surface| surface.triangles().len()).sum()
}

impl Geometry {
    pub fn new(files: &[Arc<Model>], share: f32) -> Self {
        let mut squares = vec![0; files[0].frame_count()];
        for surface in files.iter().flat_map(|file| file.surfaces()) {
            let square =
                |vertex: &Vertex| vertex.position.iter().map(|&n| i32::from(n).pow(2) as u32).sum::<u32>();
            for (most, frame) in
                squares.iter_mut().zip(surface.vertices().chunks(surface.vertex_count().max(1)))
            {
                *most = frame.iter().map(square).fold(*most, u32::max);
            }
        }
        let radii = squares.into_iter().map(|square| (square as f32).sqrt() * POSITION_STEP).collect();
        Self { files: files.to_vec(), share, radii, levels: Default::default() }
    }

    /// The most triangles that it should have.
    fn budget(&self, level: Level) -> usize {
        match level {
            Level::FULL => usize::MAX,
            _ => ((LEVELS[level.0].1 as f32 * self.share) as usize).max(FEWEST_TRIANGLES),
        }
    }

    /// Colours at the corners can stand in for an image only where triangles are as small as the budget supposes. A
    /// crate or a sign has a few large ones, at any level.
    fn coloring(&self, level: Level) -> Coloring {
        let ((file, triangles), budget) = (self.level(level), self.budget(level));
        let surfaces = self.files[*file].surfaces();
        let area = |triangle: &[Corner; 3]| {
            let [a, b, c] = triangle.map(|Corner { position: (surface, vertex), .. }| {
                surfaces[surface as usize].frame(0)[vertex as usize].position()
            });
            (b - a).cross(c - a).length()
        };
        let areas = || triangles.iter().flatten().map(area);
        let is_fine = level.0 >= FIRST_BAKED
            && areas().count() >= budget / 2
            && areas().fold(0.0, f32::max) <= MOST_SHARES_OF_AREA * areas().sum::<f32>() / budget as f32;
        if is_fine { Coloring::Baked } else { Coloring::Textured }
    }

    fn level(&self, level: Level) -> &(usize, Triangles) {
        self.levels[level.0].get_or_init(|| {
            let budget = self.budget(level);
            // The artist's own version is best, if it has the same frames and is near the budget.
            let fits = |lod: &Arc<Model>| {
                lod.frame_count() == self.files[0].frame_count()
                    && triangle_count(lod) <= budget.saturating_add(budget / 4)
            };
            match self.files.iter().position(fits) {
                Some(lod) if lod == 0 || triangle_count(&self.files[lod]) >= budget / 2 => {
                    (lod, all_triangles(&self.files[lod]))
                }
                _ => (0, simplified(&self.files[0], budget)),
            }
        })
    }
}

/// A geometry in one skin. Each level's mesh is built when it is first asked for.
pub(crate) struct Lods {
    geometry: Arc<Geometry>,
    /// For each of the geometry's files, each surface's material.
    pub materials: Vec<Vec<Arc<Material>>>,
    /// How many times its stored radius it may reach when drawn.
    margin: f32,
    /// How far past its stored radius deforms may move a vertex.
    reach: f32,
    meshes: [OnceLock<Mesh>; LEVELS.len()],
}

impl Lods {
    pub fn new(geometry: Arc<Geometry>, materials: Vec<Vec<Arc<Material>>>) -> Self {
        let has_sprites = materials.iter().flatten().any(|material| material.sprite.is_some());
        let margin = if has_sprites { SPRITE_MARGIN } else { 1.0 };
        let reach = materials.iter().flatten().map(|material| material.reach).fold(0.0, f32::max);
        Self { geometry, materials, margin, reach, meshes: Default::default() }
    }

    /// Nothing is drawn farther than this from its origin, at those frames.
    #[inline]
    pub fn radius(&self, at: Blend) -> f32 {
        let radii = &self.geometry.radii;
        let of = |frame: u32| radii.get(frame as usize).or(radii.last()).copied().unwrap_or(0.0);
        (of(at.from).max(of(at.to)) + self.reach) * self.margin
    }

    pub fn greatest_radius(&self) -> f32 {
        (self.geometry.radii.iter().copied().fold(0.0, f32::max) + self.reach) * self.margin
    }

    #[inline]
    pub fn mesh(&self, level: Level) -> &Mesh {
        self.meshes[level.0].get_or_init(|| {
            let (file, triangles) = self.geometry.level(level);
            self.build(*file, triangles, self.geometry.coloring(level), |_| true)
        })
    }

    /// One of the files as it is stored, with only the surfaces that are `shown`.
    pub fn stored_mesh(&self, file: usize, shown: impl Fn(usize) -> bool) -> Option<Mesh> {
        Some(self.build(file, &all_triangles(self.geometry.files.get(file)?), Coloring::Textured, shown))
    }

    fn build(
        &self,
        file: usize,
        triangles: &Triangles,
        coloring: Coloring,
        shown: impl Fn(usize) -> bool,
    ) -> Mesh {
        let materials = self.materials[file].iter().enumerate().filter(|(surface, _)| shown(*surface));
        Mesh::new(&self.geometry.files[file], triangles, coloring, materials)
    }
}
