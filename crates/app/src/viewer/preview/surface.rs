//! One surface of a figure, with what it wears and where it is.

use glam::{Affine3A, Vec3};
use md3::material::Material;
use md3::{Blend, Figure, PieceKind, Placed, Surface};

/// A surface, by its piece's index and its own index in that piece's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SurfaceId {
    pub piece: usize,
    pub surface: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct ListedSurface<'a> {
    pub id: SurfaceId,
    pub piece_kind: PieceKind,
    pub surface: &'a Surface,
    pub material: &'a Material,
}

impl<'a> ListedSurface<'a> {
    /// The surfaces of one of a piece's files.
    pub fn all_of(figure: &'a Figure, piece: usize, lod: usize) -> impl Iterator<Item = Self> {
        let owner = &figure.pieces()[piece];
        let pairs = owner.lods[lod].surfaces().iter().zip(figure.materials(piece, lod));
        pairs.enumerate().map(move |(index, (surface, material))| Self {
            id: SurfaceId { piece, surface: index },
            piece_kind: owner.kind,
            surface,
            material,
        })
    }

    /// The surface where its piece is placed, with its material as it is at `seconds`.
    pub fn posed(self, placed: &Placed<'_>, seconds: f32) -> PosedSurface<'a> {
        let Self { id, surface, material, .. } = self;
        PosedSurface { id, surface, material, transform: placed.transform, frames: placed.frames, seconds }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct PosedSurface<'a> {
    pub id: SurfaceId,
    pub surface: &'a Surface,
    pub material: &'a Material,
    transform: Affine3A,
    frames: Blend,
    seconds: f32,
}

impl PosedSurface<'_> {
    /// Each vertex where it is drawn: blended, deformed by the material, and placed.
    pub fn positions(&self) -> Vec<Vec3> {
        let mut positions = self.material.positions(self.surface, self.frames, self.seconds);
        for position in &mut positions {
            *position = self.transform.transform_point3(*position);
        }
        positions
    }

    /// Each vertex's normal, in the same space as the positions.
    pub fn normals(&self) -> Vec<Vec3> {
        let normals = self.surface.normals(self.frames).into_iter();
        normals.map(|normal| self.transform.transform_vector3(normal)).collect()
    }
}
