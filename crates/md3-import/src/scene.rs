//! A glTF scene in the form that the later stages use: every index checked, and every mesh in one list.

use std::ops::Range;

use md3::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};
use md3::material::Image;

use crate::clip::Clip;
use crate::rig::Roles;

#[derive(Default)]
pub struct Scene {
    /// Depth first, so a parent comes before its children and a subtree is a range.
    pub nodes: Vec<Node>,
    pub vertices: Vec<Vertex>,
    pub influences: Vec<Influence>,
    pub bindings: Vec<Binding>,
    pub triangles: Vec<Triangle>,
    pub primitives: Vec<Primitive>,
    pub morphs: Vec<Morph>,
    /// The weight of each morph target of each node when no clip sets it.
    pub weights: Vec<f32>,
    pub materials: Vec<Material>,
    pub images: Vec<Image>,
    pub clips: Vec<Clip>,
    /// The bones that a VRM extension lists.
    pub humanoid: Roles,
    /// Whether `md3` exported it, so that its morph targets are an MD3's frames.
    pub is_export: bool,
    /// Whether it faces +Z and not +X, where an export of `md3` says.
    pub faces_z: Option<bool>,
}

pub struct Node {
    pub name: String,
    /// What reports and recipes call it: its name, with `#` and its index if that is needed to tell it apart.
    pub label: String,
    pub parent: Option<usize>,
    /// The index after its last descendant.
    pub end: usize,
    pub rest: Transform,
    pub is_joint: bool,
    /// Its part of [`Scene::weights`].
    pub weights: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[derive(Clone)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// In linear light.
    pub color: Vec4,
    /// Its part of [`Scene::influences`]: never empty, heaviest first, and summing to 1.
    pub influences: Range<u32>,
}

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
    /// Anticlockwise from the front, unless a transform mirrors it.
    pub vertices: [u32; 3],
    pub primitive: u32,
}

/// One use of a mesh's primitive by a node.
pub struct Primitive {
    pub node: usize,
    pub material: usize,
    pub is_skinned: bool,
    /// The MD3 surface that it was exported from.
    pub surface: Option<String>,
}

/// What one morph target does to one primitive.
pub struct Morph {
    /// In [`Scene::weights`].
    pub weight: usize,
    /// Each vertex that it moves, with the change to its position and to its normal.
    pub offsets: Vec<(u32, Vec3, Vec3)>,
}

#[derive(Clone, PartialEq)]
pub struct Material {
    pub name: String,
    /// In linear light.
    pub color: Vec4,
    pub texture: Option<Texture>,
    pub emissive: Vec3,
    pub emissive_texture: Option<Texture>,
    pub alpha: Alpha,
    pub is_two_sided: bool,
    pub is_unlit: bool,
}

impl Material {
    pub fn is_textured(&self) -> bool {
        self.texture.is_some() || self.emissive_texture.is_some()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Texture {
    /// In [`Scene::images`].
    pub image: usize,
    pub wrap: [Wrap; 2],
    /// Whether its texels show as sharp squares.
    pub is_nearest: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    Opaque,
    /// What is under this is not drawn.
    Mask(f32),
    Blend,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

impl Scene {
    /// A node and all under it.
    pub fn subtree(&self, node: usize) -> Range<usize> {
        node..self.nodes[node].end
    }

    /// A node's parent, then that one's, and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// The first node of that name, in any case, and with any `.001` that an editor has added.
    pub fn tag(&self, name: &str) -> Option<usize> {
        (0..self.nodes.len()).find(|&node| self.tag_name(node).is_some_and(|tag| tag == name))
    }

    /// The tag that a node stands for, if its name starts with `tag_`.
    pub fn tag_name(&self, node: usize) -> Option<String> {
        let name = self.nodes[node].name.to_ascii_lowercase();
        let name =
            name.rsplit_once('.').filter(|(_, end)| end.parse::<u32>().is_ok()).map_or(&*name, |cut| cut.0);
        (name.starts_with("tag_")).then(|| name.into())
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

    /// The node whose mesh a triangle is in.
    pub fn owner(&self, triangle: &Triangle) -> usize {
        self.primitives[triangle.primitive as usize].node
    }
}
