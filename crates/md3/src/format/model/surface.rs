//! A mesh with one material.

use glam::Vec3;

use super::{Blend, Vertex, name::Name};

/// A mesh with one material, and its vertices in every frame of the model.
///
/// Frames past the end are clamped, as by [`Model::clamp`](crate::Model::clamp).
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub(super) name: Name,
    /// Its place in its model. Some skins go by that, since names may repeat.
    pub(crate) index: usize,
    pub(super) flags: u32,
    pub(super) frame_count: u32,
    pub(super) shaders: Box<[Name]>,
    pub(super) triangles: Box<[[u32; 3]]>,
    pub(super) uvs: Box<[[f32; 2]]>,
    pub(super) vertices: Box<[Vertex]>,
}

impl Surface {
    /// The name that skins refer to. Two surfaces may share one.
    pub fn name(&self) -> &str {
        self.name.as_str()
    }

    /// The name of its material when there is no skin: the first of [`shaders`](Self::shaders), or `""`.
    pub fn shader(&self) -> &str {
        self.shaders().next().unwrap_or("")
    }

    /// Every material name stored with the surface.
    pub fn shaders(&self) -> impl ExactSizeIterator<Item = &str> {
        self.shaders.iter().map(Name::as_str)
    }

    /// The number of vertices in one frame.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.uvs.len()
    }

    /// Vertex indices, all in range. Front faces are clockwise.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Finite texture coordinates, one pair for each vertex. The origin is the image's top left.
    pub fn uvs(&self) -> &[[f32; 2]] {
        &self.uvs
    }

    /// The packed vertices of frame 0, then of frame 1, and so on.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The packed vertices of one frame.
    #[inline]
    pub fn frame(&self, frame: usize) -> &[Vertex] {
        let start = frame.min(self.frame_count as usize - 1) * self.vertex_count();
        &self.vertices[start..start + self.vertex_count()]
    }

    /// Each vertex's position, blended linearly.
    pub fn positions(&self, at: impl Into<Blend>) -> Vec<Vec3> {
        self.iter_positions(at).collect()
    }

    /// [`positions`](Self::positions) without the allocation.
    pub fn iter_positions(&self, at: impl Into<Blend>) -> impl ExactSizeIterator<Item = Vec3> {
        self.pairs(at.into()).map(|(a, b, weight)| a.position() + (b.position() - a.position()) * weight)
    }

    /// Each vertex's normal, blended and made unit length again.
    pub fn normals(&self, at: impl Into<Blend>) -> Vec<Vec3> {
        let blend = |(a, b, weight): (Vertex, Vertex, f32)| {
            (a.normal() * (1.0 - weight) + b.normal() * weight).normalize_or(a.normal())
        };
        self.pairs(at.into()).map(blend).collect()
    }

    fn pairs(&self, at: Blend) -> impl ExactSizeIterator<Item = (Vertex, Vertex, f32)> {
        let Blend { from, to, weight } = at.within(self.frame_count as usize);
        self.frame(from as usize).iter().zip(self.frame(to as usize)).map(move |(&a, &b)| (a, b, weight))
    }
}
