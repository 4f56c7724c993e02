//! One model in one skin, as a mesh for every level of detail.

use std::sync::{Arc, OnceLock};

use md3::Blend;
use md3::simplify::all_triangles;

use super::geometry::{Geometry, LevelTriangles};
use super::mesh_builder::{Coloring, MeshBuilder};
use super::{Level, Material, Mesh};

/// A sprite turns about its centre. The centre is within the model's radius, and a corner is within two radii of it.
const SPRITE_RADIUS_FACTOR: f32 = 3.0;

pub(crate) struct Lods {
    geometry: Arc<Geometry>,
    /// For each of the geometry's files, each surface's material.
    materials: Vec<Vec<Arc<Material>>>,
    /// How far past the stored radius the materials' deforms may move a vertex.
    deform_reach: f32,
    /// How many times its radius the model may reach once its sprites have turned.
    radius_factor: f32,
    /// Each level's mesh is built when it is first asked for.
    meshes: [OnceLock<Mesh>; Level::COUNT],
}

impl Lods {
    pub(super) fn new(geometry: Arc<Geometry>, materials: Vec<Vec<Arc<Material>>>) -> Self {
        let deform_reach = materials.iter().flatten().map(|material| material.reach).fold(0.0, f32::max);
        let has_sprites = materials.iter().flatten().any(|material| material.sprite.is_some());
        let radius_factor = if has_sprites { SPRITE_RADIUS_FACTOR } else { 1.0 };
        Self { geometry, materials, deform_reach, radius_factor, meshes: Default::default() }
    }

    /// The material of every surface of every file.
    pub fn materials(&self) -> impl Iterator<Item = &Arc<Material>> {
        self.materials.iter().flatten()
    }

    /// Nothing is drawn farther than this from the model's origin, at those frames.
    #[inline]
    pub fn radius(&self, frames: Blend) -> f32 {
        self.drawn_radius(self.geometry.radius(frames.from).max(self.geometry.radius(frames.to)))
    }

    /// The greatest [`radius`](Self::radius) at any frames.
    pub fn greatest_radius(&self) -> f32 {
        self.drawn_radius(self.geometry.greatest_radius())
    }

    #[inline]
    fn drawn_radius(&self, stored_radius: f32) -> f32 {
        (stored_radius + self.deform_reach) * self.radius_factor
    }

    #[inline]
    pub fn mesh(&self, level: Level) -> &Mesh {
        self.meshes[level.index()].get_or_init(|| {
            let LevelTriangles { file, triangles } = self.geometry.triangles(level);
            MeshBuilder::new(&self.geometry.files[*file], triangles, self.geometry.coloring(level))
                .build(self.materials[*file].iter().enumerate())
        })
    }

    /// A new mesh of one of the files as it is stored, with only the surfaces for which `is_shown` holds.
    pub fn stored_mesh(&self, file: usize, is_shown: impl Fn(usize) -> bool) -> Option<Mesh> {
        let model = self.geometry.files.get(file)?;
        let surfaces = self.materials[file].iter().enumerate().filter(|(surface, _)| is_shown(*surface));
        Some(MeshBuilder::new(model, &all_triangles(model), Coloring::Textured).build(surfaces))
    }
}
