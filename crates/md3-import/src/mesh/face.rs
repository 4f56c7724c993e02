//! A triangle, with its material and its texture coordinates.

use md3::glam::{Vec2, Vec4};

use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct Face {
    pub batch: Batch,
    /// The corners run anticlockwise from the front.
    pub corners: [Corner; 3],
}

/// Faces share a surface if their batches are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Batch {
    /// The scene's primitive, where it is to stay a surface of its own.
    pub primitive: Option<u32>,
    /// An index into the scene's materials until the textures are baked, and into the baked ones after.
    pub material: usize,
}

#[derive(Clone, Copy)]
pub struct Corner {
    /// The scene's vertex that places the corner.
    pub position: u32,
    /// The scene's vertex that shades and colours the corner. It differs where an edge has collapsed across a seam.
    pub shading: u32,
    pub uv: Vec2,
}

/// A corner in a form that can be hashed and sorted. Corners with equal keys are one vertex of an MD3.
pub type CornerKey = [u32; 4];

impl Corner {
    pub fn key(&self) -> CornerKey {
        [self.shading, self.position, self.uv.x.to_bits(), self.uv.y.to_bits()]
    }
}

impl Face {
    /// The vertex colour of each corner.
    pub fn colors(&self, scene: &Scene) -> [Vec4; 3] {
        self.corners.map(|corner| scene.vertices[corner.shading as usize].color)
    }

    /// Whether the vertex colours differ enough to be seen.
    pub fn has_gradient(&self, scene: &Scene) -> bool {
        let [a, b, c] = self.colors(scene);
        (a.max(b).max(c) - a.min(b).min(c)).max_element() > 0.01
    }

    pub fn uv_center(&self) -> Vec2 {
        let [a, b, c] = self.corners.map(|corner| corner.uv);
        // Measured from one corner, three equal corners give their own value exactly.
        a + ((b - a) + (c - a)) / 3.0
    }

    /// The least and the greatest texture coordinates.
    pub fn uv_bounds(&self) -> [Vec2; 2] {
        let [a, b, c] = self.corners.map(|corner| corner.uv);
        [a.min(b).min(c), a.max(b).max(c)]
    }
}
