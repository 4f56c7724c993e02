//! Small pieces of geometry that several stages use.

use md3::glam::{Affine3A, Mat3, Quat, Vec3};

/// From glTF's space to Quake's, for a model that faces glTF's +X. It undoes `md3`'s export.
pub const FROM_Y_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y);

/// The turn that takes X to `x`, and Y as near to `y` as that allows.
pub fn frame(x: Vec3, y: Vec3) -> Quat {
    let x = x.try_normalize().unwrap_or(Vec3::X);
    let y = y.reject_from_normalized(x);
    let y = if y.length_squared() > 1e-10 { y.normalize() } else { x.any_orthonormal_vector() };
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// A transform's turn, without its scale and shear.
pub fn rotation_of(transform: Affine3A) -> Quat {
    let unit = |axis: Vec3| transform.transform_vector3(axis).normalize_or_zero();
    let turn = frame(unit(Vec3::X), unit(Vec3::Y));
    if turn.is_finite() { turn } else { Quat::IDENTITY }
}

/// Degrees of roll to the right, pitch forward and yaw to the left, applied in that order.
pub fn turn([roll, pitch, yaw]: [f32; 3]) -> Quat {
    Quat::from_rotation_z(yaw.to_radians())
        * Quat::from_rotation_y(pitch.to_radians())
        * Quat::from_rotation_x(roll.to_radians())
}

/// `rotation` about the point `pivot`.
pub fn about(pivot: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot)
}

/// The turn nearest to `wanted` that is within `degrees` of `center`.
pub fn within(wanted: Quat, center: Quat, degrees: f32) -> Quat {
    let angle = center.angle_between(wanted);
    if angle <= degrees.to_radians() { wanted } else { center.slerp(wanted, degrees.to_radians() / angle) }
}

/// The mean of turns that are not far apart.
pub fn mean_rotation(turns: impl Iterator<Item = Quat>) -> Quat {
    let zero = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    let sum = turns.fold(zero, |sum, turn| if sum.dot(turn) < 0.0 { sum - turn } else { sum + turn });
    if sum.length_squared() > 0.0 { sum.normalize() } else { Quat::IDENTITY }
}

/// The signed axis nearest to a direction.
pub fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = best(Vec3::AXES, |axis| axis.dot(direction).abs()).unwrap_or(Vec3::X);
    axis * axis.dot(direction).signum()
}

/// 0 up to `from`, 1 from `to`, and smooth between. `to` may be the lesser.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The first of the items with the highest score. One that scores NaN never wins.
pub fn best<T>(items: impl IntoIterator<Item = T>, mut score: impl FnMut(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item)).filter(|(score, _)| !score.is_nan());
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The least and the greatest of some numbers.
pub fn range(values: impl IntoIterator<Item = f32>) -> [f32; 2] {
    values.into_iter().fold([f32::MAX, f32::MIN], |[low, high], x| [low.min(x), high.max(x)])
}

/// The corners of the box round some points.
pub fn bounds(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    points.into_iter().fold([Vec3::MAX, Vec3::MIN], |[min, max], point| [min.min(point), max.max(point)])
}

pub fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).length() / 2.0
}

/// Sets of numbers that can be joined: a union-find with path halving.
pub struct Sets(Vec<u32>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// The nearest turn that takes each axis onto an axis.
pub fn nearest_right_angles(turn: Quat) -> Quat {
    let x = nearest_axis(turn * Vec3::X);
    frame(x, nearest_axis((turn * Vec3::Y).reject_from_normalized(x)))
}

/// A node as a tag: its X is the tag's, and its Y is the tag's up, as in `md3`'s export.
pub fn tag_of(node: Affine3A) -> Affine3A {
    let axes = node * Affine3A::from_mat3(FROM_Y_UP.transpose());
    let unit = |axis: Vec3| axes.transform_vector3(axis).try_normalize().unwrap_or(axis);
    Affine3A::from_mat3_translation(
        Mat3::from_cols(unit(Vec3::X), unit(Vec3::Y), unit(Vec3::Z)),
        node.translation.into(),
    )
}
