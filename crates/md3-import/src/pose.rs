//! A scene at one moment, and where that puts its vertices.

use md3::glam::{Affine3A, Vec3};

use crate::clip::LocalPose;
use crate::scene::Scene;

/// Each node's place in one common space, and each morph weight.
#[derive(Clone)]
pub struct Pose {
    pub nodes: Vec<Affine3A>,
    pub weights: Vec<f32>,
}

impl Pose {
    /// `space` takes the scene's space to the pose's.
    pub fn new(scene: &Scene, local: LocalPose, space: Affine3A) -> Self {
        let mut nodes: Vec<Affine3A> = Vec::with_capacity(scene.nodes.len());
        for (node, transform) in scene.nodes.iter().zip(&local.nodes) {
            nodes.push(node.parent.map_or(space, |parent| nodes[parent]) * transform.matrix());
        }
        Self { nodes, weights: local.weights }
    }

    pub fn rest(scene: &Scene, space: Affine3A) -> Self {
        Self::new(scene, LocalPose::rest(scene), space)
    }

    pub fn origin(&self, node: usize) -> Vec3 {
        self.nodes[node].translation.into()
    }

    pub fn transform(&mut self, by: Affine3A) {
        self.nodes.iter_mut().for_each(|node| *node = by * *node);
    }

    pub fn translate(&mut self, by: Vec3) {
        self.transform(Affine3A::from_translation(by));
    }
}

/// Morphs and skins any of a scene's vertices, on demand.
pub struct Skinner<'a> {
    scene: &'a Scene,
    /// For each binding.
    matrices: Vec<Affine3A>,
    /// The morph targets' change to each vertex's position and normal; empty if none has any weight.
    offsets: Vec<(Vec3, Vec3)>,
}

impl<'a> Skinner<'a> {
    pub fn new(scene: &'a Scene, pose: &Pose) -> Self {
        let matrices = scene.bindings.iter().map(|binding| pose.nodes[binding.node] * binding.inverse_bind);
        let mut offsets = Vec::new();
        for morph in scene.morphs.iter().filter(|morph| pose.weights[morph.weight] != 0.0) {
            offsets.resize(scene.vertices.len(), (Vec3::ZERO, Vec3::ZERO));
            for &(vertex, position, normal) in &morph.offsets {
                offsets[vertex as usize].0 += position * pose.weights[morph.weight];
                offsets[vertex as usize].1 += normal * pose.weights[morph.weight];
            }
        }
        Self { scene, matrices: matrices.collect(), offsets }
    }

    fn matrix(&self, vertex: u32) -> Affine3A {
        self.scene.influences_of(vertex).iter().fold(Affine3A::ZERO, |sum, influence| {
            let matrix = &self.matrices[influence.binding as usize];
            Affine3A {
                matrix3: sum.matrix3 + matrix.matrix3 * influence.weight,
                translation: sum.translation + matrix.translation * influence.weight,
            }
        })
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        let offset = self.offsets.get(vertex as usize).map_or(Vec3::ZERO, |offset| offset.0);
        self.matrix(vertex).transform_point3(self.scene.vertices[vertex as usize].position + offset)
    }

    pub fn positions(&self) -> Vec<Vec3> {
        (0..self.scene.vertices.len() as u32).map(|vertex| self.position(vertex)).collect()
    }

    /// Of unit length, or zero.
    pub fn normal(&self, vertex: u32) -> Vec3 {
        let offset = self.offsets.get(vertex as usize).map_or(Vec3::ZERO, |offset| offset.1);
        let normal = self.scene.vertices[vertex as usize].normal + offset;
        let matrix = self.matrix(vertex).matrix3;
        // The cofactors carry a normal rightly through an uneven scale, and need no division.
        let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
        let turned = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
        Vec3::from(turned * matrix.determinant().signum()).normalize_or_zero()
    }

    /// Whether a vertex is seen in a mirror, which turns its triangles inside out.
    pub fn is_mirrored(&self, vertex: u32) -> bool {
        self.matrix(vertex).matrix3.determinant() < 0.0
    }
}
