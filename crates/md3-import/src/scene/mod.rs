//! A glTF scene as plain data, with every index checked and every mesh in one list, and how it is posed.

mod clip;
mod material;
mod pose;
mod roles;
mod skinning;

use std::ops::Range;

use md3::glam::{Affine3A, Vec2, Vec3, Vec4};
use md3::gltf::originals::{Originals, VertexId};
use md3::material::Image;

pub use self::clip::{Channel, Clip, Interpolation, Property};
pub use self::material::{Alpha, Material, Texture, Wrap};
pub use self::pose::{LocalPose, Pose, Transform};
pub use self::roles::{END, LOWER, LimbBones, LimbKind, Role, Roles, Side, UPPER};
pub use self::skinning::Skinner;
use crate::words::without_copy_number;

/// The tag that the torso hangs from.
pub const TAG_TORSO: &str = "tag_torso";
/// The tag that the head hangs from.
pub const TAG_HEAD: &str = "tag_head";
/// The tag that holds the weapon.
pub const TAG_WEAPON: &str = "tag_weapon";

#[derive(Default)]
pub struct Scene {
    /// The nodes lie depth first, so a parent comes before its children and a subtree is a range.
    pub nodes: Vec<Node>,
    pub vertices: Vec<Vertex>,
    pub influences: Vec<Influence>,
    pub bindings: Vec<Binding>,
    pub triangles: Vec<Triangle>,
    pub primitives: Vec<Primitive>,
    pub morphs: Vec<Morph>,
    /// The weight of each morph target of each node when no clip sets it.
    pub weights: Vec<f32>,
    /// For each morph target in `weights`, the `N` of its name if that is `frame_N`.
    pub target_frames: Vec<Option<u32>>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    /// Each image as the file holds it. These are kept only to compare with the originals.
    pub image_files: Vec<Vec<u8>>,
    pub clips: Vec<Clip>,
    /// What the file has that the game has no use for.
    pub unread: Vec<Unread>,
    /// The bones that a VRM extension lists.
    pub humanoid: Roles,
    /// Whether `md3` exported the file, so that its morph targets are an MD3's frames.
    pub is_export: bool,
    /// Whether no editor has saved the export since.
    pub is_saved_by_md3: bool,
    /// The files that an export was made from, if it carries them.
    pub originals: Option<Originals>,
    /// Whether the model faces +Z and not +X, where an export of `md3` says.
    pub faces_z: Option<bool>,
}

/// A kind of thing in the file that is left out.
pub struct Unread {
    pub subject: String,
    pub reason: &'static str,
}

pub struct Node {
    pub name: String,
    /// What reports and recipes call the node: its name, with `#` and its index if that is needed to tell it apart.
    pub label: String,
    pub parent: Option<usize>,
    /// The index after the node's last descendant.
    pub end: usize,
    pub rest: Transform,
    /// Whether a skin lists the node.
    pub is_joint: bool,
    /// Whether the node is in the file's default scene, or moves a skin that is.
    pub is_in_scene: bool,
    /// The node's part of [`Scene::weights`].
    pub weights: Range<usize>,
}

#[derive(Clone)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// The vertex colour, in linear light.
    pub color: Vec4,
    /// The vertex's part of [`Scene::influences`]: never empty, heaviest first, and summing to 1.
    pub influences: Range<u32>,
    /// The vertex of the originals that it was exported from.
    pub id: Option<VertexId>,
}

/// How much one binding moves a vertex.
#[derive(Clone, Copy)]
pub struct Influence {
    pub binding: u32,
    pub weight: f32,
}

/// A joint of a skin, or the node of a mesh that has no skin.
pub struct Binding {
    pub node: usize,
    pub skin: Option<usize>,
    pub inverse_bind: Affine3A,
}

#[derive(Clone, Copy)]
pub struct Triangle {
    /// The corners run anticlockwise from the front, unless a transform mirrors them.
    pub vertices: [u32; 3],
    pub primitive: u32,
}

/// One use of a mesh's primitive by a node.
pub struct Primitive {
    pub node: usize,
    pub material: usize,
    pub is_skinned: bool,
    /// The name of the MD3 surface that the primitive was exported from.
    pub surface: Option<String>,
}

/// What one morph target does to one primitive.
pub struct Morph {
    /// The target's index in [`Scene::weights`].
    pub weight: usize,
    /// Each vertex that the target moves, and how far.
    pub offsets: Vec<(u32, Offset)>,
}

/// A change to a vertex.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Offset {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Scene {
    /// A node and all under it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.nodes[node].end
    }

    /// A node's parent, then that one's, and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        self.lineage(node).skip(1)
    }

    /// A node, then its [`ancestors`](Self::ancestors).
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Each node that has a parent, with that parent. Parents come first.
    pub fn children_and_parents(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + '_ {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.parent?)))
    }

    /// The first node that stands for the tag of that name.
    pub fn tag(&self, name: &str) -> Option<usize> {
        self.tags().find(|(_, tag)| tag == name).map(|(node, _)| node)
    }

    /// Each node that stands for a tag, with the tag's name.
    pub fn tags(&self) -> impl Iterator<Item = (usize, String)> + '_ {
        (0..self.nodes.len()).filter_map(|node| Some((node, self.tag_name(node)?)))
    }

    /// A node's name if it starts with `tag_`, in lower case and without any `.001` that an editor has added.
    /// A node of another scene is no tag.
    pub fn tag_name(&self, node: usize) -> Option<String> {
        let name = without_copy_number(&self.nodes[node].name).to_ascii_lowercase();
        (name.starts_with("tag_") && self.nodes[node].is_in_scene).then_some(name)
    }

    /// Whether most of the vertices are those of an export that had originals.
    pub fn has_vertex_ids(&self) -> bool {
        2 * self.vertices.iter().filter(|vertex| vertex.id.is_some()).count() > self.vertices.len()
    }

    pub fn vertex_indices(&self) -> Range<u32> {
        0..self.vertices.len() as u32
    }

    pub fn influences_of(&self, vertex: u32) -> &[Influence] {
        let Range { start, end } = self.vertices[vertex as usize].influences;
        &self.influences[start as usize..end as usize]
    }

    /// Each node that moves a vertex, and its weight, heaviest first.
    pub fn nodes_of(&self, vertex: u32) -> impl Iterator<Item = (usize, f32)> + '_ {
        let node = |influence: &Influence| self.bindings[influence.binding as usize].node;
        self.influences_of(vertex).iter().map(move |influence| (node(influence), influence.weight))
    }

    /// The node that moves a vertex most.
    pub fn main_node(&self, vertex: u32) -> usize {
        self.bindings[self.influences_of(vertex)[0].binding as usize].node
    }

    pub fn primitive_of(&self, triangle: &Triangle) -> &Primitive {
        &self.primitives[triangle.primitive as usize]
    }
}
