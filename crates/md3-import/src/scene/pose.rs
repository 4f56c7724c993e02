//! A scene at one moment.

use md3::glam::{Affine3A, Mat3, Vec3};

use super::Scene;
use crate::math::{Quat, determinant};

/// A node's place in its parent's space.
#[derive(Clone, Copy, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn matrix(&self) -> Affine3A {
        let axes = self.rotation.to_mat3();
        let scaled = Mat3::from_cols(
            axes.x_axis * self.scale.x,
            axes.y_axis * self.scale.y,
            axes.z_axis * self.scale.z,
        );
        Affine3A::from_mat3_translation(scaled, self.translation)
    }

    /// The same transform, with any mirror along X.
    pub fn with_mirror_along_x(self) -> Self {
        if self.scale.y < 0.0 || self.scale.z < 0.0 { Self::from_matrix(self.matrix()) } else { self }
    }

    /// Takes a matrix apart. A mirror becomes a negative scale along X, and any shear is lost.
    pub fn from_matrix(matrix: Affine3A) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = matrix.matrix3.into();
        let scale =
            Vec3::new(x_axis.length() * determinant(matrix).signum(), y_axis.length(), z_axis.length());
        let [x, y, z] = completed([x_axis / scale.x, y_axis / scale.y, z_axis / scale.z]);
        let rotation = Quat::from_axes(x, y, z);
        Self { translation: matrix.translation.into(), rotation, scale }
    }
}

/// Three perpendicular unit axes, given those that are finite. A scale of 0 leaves an axis with no direction.
fn completed(mut axes: [Vec3; 3]) -> [Vec3; 3] {
    for lost in 0..3 {
        let [next, last] = [axes[(lost + 1) % 3], axes[(lost + 2) % 3]];
        axes[lost] = match [axes[lost], next, last].map(Vec3::is_finite) {
            [true, ..] => continue,
            [_, true, true] => next.cross(last),
            [_, true, false] => next.any_orthonormal_vector(),
            [_, false, true] => last.any_orthonormal_vector(),
            [_, false, false] => Vec3::X,
        };
    }
    axes
}

/// Each node's place in its parent's space, and each morph weight.
#[derive(Clone)]
pub struct LocalPose {
    pub nodes: Vec<Transform>,
    pub weights: Vec<f32>,
}

impl LocalPose {
    pub fn rest(scene: &Scene) -> Self {
        Self { nodes: scene.nodes.iter().map(|node| node.rest).collect(), weights: scene.weights.clone() }
    }

    /// The pose that is `amount` of the way to `other`.
    pub fn blend(mut self, other: &Self, amount: f32) -> Self {
        for (ours, theirs) in self.nodes.iter_mut().zip(&other.nodes) {
            ours.translation = ours.translation.lerp(theirs.translation, amount);
            ours.rotation = ours.rotation.slerp(theirs.rotation, amount);
            ours.scale = ours.scale.lerp(theirs.scale, amount);
        }
        for (ours, theirs) in self.weights.iter_mut().zip(&other.weights) {
            *ours += (theirs - *ours) * amount;
        }
        self
    }

    /// Whether two poses are the same but for rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        let mut nodes = self.nodes.iter().zip(&other.nodes);
        let mut weights = self.weights.iter().zip(&other.weights);
        nodes.all(|(a, b)| a.matrix().abs_diff_eq(b.matrix(), 1e-4))
            && weights.all(|(a, b)| (a - b).abs() < 1e-3)
    }
}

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

    /// Moves the whole pose.
    pub fn transform(&mut self, by: Affine3A) {
        for node in &mut self.nodes {
            *node = by * *node;
        }
    }

    pub fn translate(&mut self, by: Vec3) {
        self.transform(Affine3A::from_translation(by));
    }
}
