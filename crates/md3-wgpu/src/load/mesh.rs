//! A model made ready to draw: its triangles, grouped by material.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use md3::Model;
use md3::glam::{Vec2, Vec3};
use md3::simplify::all_triangles;

use super::mesh_builder::{Coloring, MeshBuilder};
use super::{Material, Texture};

/// One MD3 at one level of detail, with its materials.
///
/// Clones share the data. The keyframes go to the GPU when the mesh is first drawn, and are freed with the last
/// clone. A game seldom needs one: a [`Drawable`](crate::Drawable) picks its own meshes.
#[derive(Clone)]
pub struct Mesh {
    pub(crate) data: Arc<MeshData>,
}

/// What the clones of a [`Mesh`] share.
pub(crate) struct MeshData {
    /// A number that no other mesh has. Meshes are drawn in the order of these.
    pub id: u64,
    /// The model whose keyframes the vertices point into.
    pub model: Arc<Model>,
    pub vertices: Vec<MeshVertex>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
    pub groups: Vec<Group>,
}

/// The triangles that share a material, and so a draw call.
pub(crate) struct Group {
    pub material: Arc<Material>,
    /// The group's part of the mesh's indices.
    pub indices: Range<u32>,
    /// Whether the vertices' colours stand in for the material.
    pub is_baked: bool,
}

/// `MeshVertex` in `keyframes.wgsl`. It holds no position, but says where its keyframes are.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct MeshVertex {
    pub uv: [f32; 2],
    /// The index of this vertex in frame 0, among all frames of all surfaces laid end to end.
    pub first_keyframe: u32,
    /// What to add to that index for each later frame.
    pub keyframe_stride: u32,
    /// The vertex's colour, which only a baked group uses.
    pub color: [u8; 4],
}

impl Mesh {
    /// The model with one opaque, lit image on every surface.
    pub fn textured(model: impl Into<Arc<Model>>, texture: Texture) -> Self {
        let model = model.into();
        let material = Arc::new(Material::plain(texture));
        let surfaces = (0..model.surfaces().len()).map(|surface| (surface, &material));
        MeshBuilder::new(&model, &all_triangles(&model), Coloring::Textured).build(surfaces)
    }

    /// The colour that the mesh blurs to from far away, from 0 to 255; `None` if it draws nothing.
    pub(super) fn average_color(&self) -> Option<Vec3> {
        let MeshData { vertices, indices, groups, .. } = &*self.data;
        let mut weighted_sum = Vec3::ZERO;
        let mut total_weight = 0.0;
        for group in groups {
            let texture = &group.material.passes[0].layers[0].textures[0];
            let (triangles, _) =
                indices[group.indices.start as usize..group.indices.end as usize].as_chunks();
            for triangle in triangles {
                let [a, b, c] = triangle.map(|index| Vec2::from(vertices[index as usize].uv));
                // Artists give the most image to what shows the most.
                let weight = (b - a).perp_dot(c - a).abs().clamp(1e-6, 1.0);
                let [red, green, blue, _] = texture.texel_at((a + b + c) / 3.0).map(f32::from);
                weighted_sum += Vec3::new(red, green, blue) * weight;
                total_weight += weight;
            }
        }
        (total_weight > 0.0).then(|| weighted_sum / total_weight)
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Mesh({:?}, {} triangles)", self.data.model.name(), self.data.indices.len() / 3)
    }
}
