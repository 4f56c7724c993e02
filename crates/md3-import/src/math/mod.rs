//! Small pieces of geometry that several stages use. All of it gives the same bits on every processor.

mod rotation;

use std::f32::consts::TAU;

use md3::glam::{Affine3A, Mat3, Vec3};

pub use self::rotation::Quat;

/// From glTF's axes to Quake's, for a model that faces glTF's +X. It undoes `md3`'s export.
pub const FROM_Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);

/// From a space in which a model has these directions to Quake's, in which it faces +X with +Z up.
pub fn to_quake_axes(forward: Vec3, up: Vec3) -> Mat3 {
    Mat3::from_cols(forward, up.cross(forward), up).transpose()
}

/// The rotation that takes X to `x`, and Y as near to `y` as that allows.
pub fn rotation_from_axes(x: Vec3, y: Vec3) -> Quat {
    let x = x.try_normalize().unwrap_or(Vec3::X);
    let y = y.reject_from_normalized(x);
    let y = if y.length_squared() > 1e-10 { y.normalize() } else { x.any_orthonormal_vector() };
    Quat::from_axes(x, y, x.cross(y))
}

/// A transform's rotation, without its scale and shear.
pub fn rotation_of(transform: Affine3A) -> Quat {
    let unit = |axis: Vec3| transform.transform_vector3(axis).normalize_or_zero();
    rotation_from_axes(unit(Vec3::X), unit(Vec3::Y))
}

/// The transform that undoes another. `Mat3` is scalar code, whereas `Affine3A::inverse` differs by processor.
pub fn inverse(transform: Affine3A) -> Affine3A {
    let matrix = Mat3::from(transform.matrix3).inverse();
    Affine3A::from_mat3_translation(matrix, -(matrix * Vec3::from(transform.translation)))
}

/// How many times a transform enlarges a volume. It is negative for a mirror.
pub fn determinant(transform: Affine3A) -> f32 {
    Mat3::from(transform.matrix3).determinant()
}

/// The sine of a phase, of which 1 is a whole turn.
pub fn sine_of_phase(phase: f32) -> f32 {
    libm::sinf(TAU * phase)
}

/// The cosine of a phase, of which 1 is a whole turn.
pub fn cosine_of_phase(phase: f32) -> f32 {
    libm::cosf(TAU * phase)
}

pub fn square(x: f32) -> f32 {
    x * x
}

/// Degrees of roll to the right, pitch forward and yaw to the left, applied in that order.
pub fn euler(roll: f32, pitch: f32, yaw: f32) -> Quat {
    Quat::from_axis_angle(Vec3::Z, yaw.to_radians())
        * Quat::from_axis_angle(Vec3::Y, pitch.to_radians())
        * Quat::from_axis_angle(Vec3::X, roll.to_radians())
}

/// Degrees of pitch forward.
pub fn pitched(degrees: f32) -> Quat {
    euler(0.0, degrees, 0.0)
}

/// Degrees of yaw to the left.
pub fn yawed(degrees: f32) -> Quat {
    euler(0.0, 0.0, degrees)
}

/// The transform that rotates about the point `pivot`.
pub fn rotation_about(pivot: Vec3, rotation: Quat) -> Affine3A {
    rotation.then_translate(pivot - rotation * pivot)
}

/// The rotation nearest to `wanted` that is within `degrees` of `center`.
pub fn clamp_rotation(wanted: Quat, center: Quat, degrees: f32) -> Quat {
    let angle = center.angle_between(wanted);
    if angle <= degrees.to_radians() { wanted } else { center.slerp(wanted, degrees.to_radians() / angle) }
}

/// The signed axis nearest to a direction.
pub fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = max_by_score(Vec3::AXES, |axis| axis.dot(direction).abs()).unwrap_or(Vec3::X);
    axis * axis.dot(direction).signum()
}

/// The nearest rotation that takes each axis onto an axis.
pub fn nearest_right_angles(rotation: Quat) -> Quat {
    let x = nearest_axis(rotation * Vec3::X);
    rotation_from_axes(x, nearest_axis((rotation * Vec3::Y).reject_from_normalized(x)))
}

/// A node's transform as a tag's. The node's X is the tag's, and its Y is the tag's up, as in `md3`'s export.
pub fn tag_transform(node: Affine3A) -> Affine3A {
    let axes = node * Affine3A::from_mat3(FROM_Y_UP.transpose());
    let [x, y, z] = Vec3::AXES.map(|axis| axes.transform_vector3(axis).try_normalize().unwrap_or(axis));
    Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z), node.translation.into())
}

/// 0 up to `from`, 1 from `to`, and smooth between. `to` may be the lesser.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The first of the items with the highest score. One that scores NaN never wins.
pub fn max_by_score<T>(items: impl IntoIterator<Item = T>, mut score: impl FnMut(&T) -> f32) -> Option<T> {
    let mut best: Option<(f32, T)> = None;
    for item in items {
        let score = score(&item);
        if !score.is_nan() && best.as_ref().is_none_or(|(highest, _)| score > *highest) {
            best = Some((score, item));
        }
    }
    best.map(|(_, item)| item)
}

/// The least of some numbers, or `f32::MAX` if there are none.
pub fn least(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MAX, f32::min)
}

/// The greatest of some numbers, or `f32::MIN` if there are none.
pub fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// The least and the greatest of some numbers.
pub fn min_max(values: impl IntoIterator<Item = f32>) -> [f32; 2] {
    values.into_iter().fold([f32::MAX, f32::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

/// The least and the greatest corner of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

pub fn triangle_area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// For each vertex, the sum of its triangles' normals, each as long as twice the triangle's area.
pub fn summed_normals(positions: &[Vec3], triangles: impl Iterator<Item = [u32; 3]>) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        for vertex in triangle {
            sums[vertex as usize] += (b - a).cross(c - a);
        }
    }
    sums
}

/// Sets of numbers that can be joined: a union-find with path halving.
pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    /// Each number under `count`, in a set of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The least number in the same set as `item`.
    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|item| self.find(item));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
