//! A mesh with one material.

use glam::Vec3;

use super::{Blend, Vertex, name::Name};

/// A mesh with one material, and its vertices in every frame of the model.
///
/// Frames past the end are clamped, as by [`Model::clamp`](crate::Model::clamp).
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    pub(super) name: Name,
    /// The surface's place in its model. Some skins go by that, since names may repeat.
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

    /// The same [`positions`](Self::positions), without the allocation.
    pub fn iter_positions(&self, at: impl Into<Blend>) -> impl ExactSizeIterator<Item = Vec3> {
        self.blended(at.into(), |from, to, weight| {
            // This is all that keyframe animation is: each vertex slides from one frame's place to the next's.
            from.position() + (to.position() - from.position()) * weight
        })
    }

    /// Each vertex's normal, blended and made unit length again.
    pub fn normals(&self, at: impl Into<Blend>) -> Vec<Vec3> {
        let blend = |from: Vertex, to: Vertex, weight: f32| {
            let between = from.normal() * (1.0 - weight) + to.normal() * weight;
            // Opposite normals cancel half way.
            between.normalize_or(from.normal())
        };
        self.blended(at.into(), blend).collect()
    }

    /// What `blend` makes of each vertex in the two frames, and the weight of the second.
    fn blended(
        &self,
        at: Blend,
        blend: impl Fn(Vertex, Vertex, f32) -> Vec3,
    ) -> impl ExactSizeIterator<Item = Vec3> {
        let at = at.within(self.frame_count as usize);
        let from_frame = self.frame(at.from as usize);
        let to_frame = self.frame(at.to as usize);
        from_frame.iter().zip(to_frame).map(move |(&from, &to)| blend(from, to, at.weight))
    }
}
