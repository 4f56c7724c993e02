//! The surface of the legs, the torso or the head, at rest.
//!
//! Where two parts meet, both have the vertices on the cut, *pinned* to the tag that joins them. So they meet
//! whatever frames they show. The pin fades out over the skin nearby.

use md3::glam::{Vec2, Vec3};

use crate::mesh::{Batch, Corner};

/// Where two parts meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Seam {
    Waist,
    Neck,
}

/// How firmly a vertex is fixed to a seam's tag.
#[derive(Clone, Copy)]
pub struct Pin {
    pub seam: Seam,
    /// From 0, where the vertex is only skinned, to 1, where it only follows the tag.
    pub weight: f32,
}

impl Pin {
    pub fn full(seam: Seam) -> Self {
        Self { seam, weight: 1.0 }
    }
}

/// A place on the surface, which all the vertices there share whatever their texture coordinates.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    /// A welded point.
    Point(u32),
    /// Where a seam cuts the edge between two welded points.
    Cut { below: u32, above: u32 },
}

#[derive(Clone, Copy)]
pub struct PartVertex {
    /// The position at rest, in character space.
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The corner whose skinning the vertex follows, unless it is fully pinned.
    pub corner: Corner,
    pub pin: Pin,
    pub place: Place,
}

#[derive(Default)]
pub struct PartMesh {
    pub vertices: Vec<PartVertex>,
    pub triangles: Vec<(Batch, [u32; 3])>,
}

impl PartMesh {
    pub fn vertex(&self, index: u32) -> &PartVertex {
        &self.vertices[index as usize]
    }

    /// Adds a vertex, and returns its index.
    pub fn add(&mut self, vertex: PartVertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }
}
