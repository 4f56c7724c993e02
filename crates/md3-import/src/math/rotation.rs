//! A unit quaternion whose arithmetic gives the same bits on every processor.
//!
//! A glTF can be played as an actor, and then its import feeds the simulation's hash. glam's `Quat` adds its lanes in
//! another order on each processor, and takes its sines from the platform. This has the same methods, in scalars.
//! glam's `scalar-math` feature would do as well, but Cargo would turn it on for every crate in the user's program.

use std::f32::consts::PI;
use std::ops::Mul;

use md3::glam::{Affine3A, Mat3, Vec3};

/// Unit vectors whose dot product is beyond this are taken to lie along one line.
const PARALLEL: f32 = 1.0 - 2.0 * f32::EPSILON;
/// Between quaternions whose dot product is beyond this, a straight line is as good as an arc.
const NEARLY_EQUAL: f32 = 0.9999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quat {
    /// The axis, times the sine of half the angle.
    vector: Vec3,
    /// The cosine of half the angle.
    scalar: f32,
}

impl Quat {
    pub const IDENTITY: Self = Self { vector: Vec3::ZERO, scalar: 1.0 };

    /// Four numbers from a file, X, Y, Z and W, made unit length.
    pub fn from_numbers(numbers: &[f32]) -> Self {
        Self { vector: Vec3::from_slice(numbers), scalar: numbers[3] }.normalize()
    }

    /// `axis` is of unit length.
    pub fn from_axis_angle(axis: Vec3, radians: f32) -> Self {
        let (sin, cos) = libm::sincosf(radians / 2.0);
        Self { vector: axis * sin, scalar: cos }
    }

    /// The shortest rotation from one unit vector to another.
    pub fn from_rotation_arc(from: Vec3, to: Vec3) -> Self {
        if from.dot(to) < -PARALLEL {
            return Self::from_axis_angle(from.any_orthonormal_vector(), PI);
        }
        Self { vector: from.cross(to), scalar: 1.0 + from.dot(to) }.normalize()
    }

    /// The rotation that takes X, Y and Z to these perpendicular unit vectors.
    pub fn from_axes(x: Vec3, y: Vec3, z: Vec3) -> Self {
        // Shepperd's method. Each row is the quaternion times one of its own components, and the row of the
        // greatest component is the most exact.
        let rows = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];
        let greatest = (1..4).fold(0, |best, row| if rows[row][row] > rows[best][best] { row } else { best });
        Self::from_numbers(&rows[greatest])
    }

    /// The mean of rotations that are not far apart.
    pub fn mean(rotations: impl Iterator<Item = Self>) -> Self {
        let mut sum = Self { vector: Vec3::ZERO, scalar: 0.0 };
        for rotation in rotations {
            sum = sum.mix(1.0, rotation, sum.nearer_sign(rotation));
        }
        sum.normalize()
    }

    /// The components X, Y, Z and W.
    pub fn to_array(self) -> [f32; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.scalar]
    }

    fn dot(self, other: Self) -> f32 {
        self.vector.dot(other.vector) + self.scalar * other.scalar
    }

    /// A quaternion and its negative are the same rotation. This is the sign that brings `other` nearer.
    fn nearer_sign(self, other: Self) -> f32 {
        if self.dot(other) < 0.0 { -1.0 } else { 1.0 }
    }

    /// The weighted sum of two quaternions.
    fn mix(self, weight: f32, other: Self, other_weight: f32) -> Self {
        Self {
            vector: self.vector * weight + other.vector * other_weight,
            scalar: self.scalar * weight + other.scalar * other_weight,
        }
    }

    /// The quaternion at unit length, or the identity if it has no length or is not finite.
    pub fn normalize(self) -> Self {
        let length_squared = self.dot(self);
        if !length_squared.is_normal() {
            return Self::IDENTITY;
        }
        let scale = 1.0 / length_squared.sqrt();
        Self { vector: self.vector * scale, scalar: self.scalar * scale }
    }

    pub fn inverse(self) -> Self {
        Self { vector: -self.vector, ..self }
    }

    /// The radians that it takes to rotate from one to the other.
    pub fn angle_between(self, other: Self) -> f32 {
        2.0 * libm::acosf(self.dot(other).abs().min(1.0))
    }

    /// The rotation that is `amount` of the short way to `other`, at an even speed.
    pub fn slerp(self, other: Self, amount: f32) -> Self {
        let cosine = self.dot(other).abs();
        let [own_weight, other_weight] = if cosine > NEARLY_EQUAL {
            [1.0 - amount, amount]
        } else {
            let angle = libm::acosf(cosine);
            [libm::sinf((1.0 - amount) * angle), libm::sinf(amount * angle)]
        };
        self.mix(own_weight, other, other_weight * self.nearer_sign(other)).normalize()
    }

    pub fn to_mat3(self) -> Mat3 {
        let Vec3 { x, y, z } = self.vector;
        let w = self.scalar;
        Mat3::from_cols(
            Vec3::new(1.0 - 2.0 * (y * y + z * z), 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)),
            Vec3::new(2.0 * (x * y - w * z), 1.0 - 2.0 * (x * x + z * z), 2.0 * (y * z + w * x)),
            Vec3::new(2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)),
        )
    }

    /// The transform that rotates about the origin.
    pub fn to_affine(self) -> Affine3A {
        Affine3A::from_mat3(self.to_mat3())
    }

    /// The transform that rotates about the origin, and then translates.
    pub fn then_translate(self, translation: Vec3) -> Affine3A {
        Affine3A::from_mat3_translation(self.to_mat3(), translation)
    }
}

impl Mul for Quat {
    type Output = Self;

    /// The rotation by `first`, and then by this.
    fn mul(self, first: Self) -> Self {
        Self {
            vector: first.vector * self.scalar + self.vector * first.scalar + self.vector.cross(first.vector),
            scalar: self.scalar * first.scalar - self.vector.dot(first.vector),
        }
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    fn mul(self, point: Vec3) -> Vec3 {
        let twice_across = 2.0 * self.vector.cross(point);
        point + twice_across * self.scalar + self.vector.cross(twice_across)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_glam_but_for_rounding() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let numbers = [0; 2].map(|_| [0; 4].map(|_| 2.0 * random.f32() - 1.0));
            let [a, b] = numbers.map(|numbers| Quat::from_numbers(&numbers));
            let [glam_a, glam_b] = numbers.map(|numbers| md3::glam::Quat::from_array(numbers).normalize());
            let amount = random.f32();
            let direction = glam_b * Vec3::X;
            let matrix = Mat3::from_quat(glam_a);
            for (ours, theirs) in [
                (a * b.inverse(), glam_a * glam_b.inverse()),
                (a.slerp(b, amount), glam_a.slerp(glam_b, amount).normalize()),
                (Quat::mean([a, b].into_iter()), glam_a.slerp(glam_b, 0.5).normalize()),
                (Quat::from_axes(matrix.x_axis, matrix.y_axis, matrix.z_axis), glam_a),
                (
                    Quat::from_axis_angle(direction, amount),
                    md3::glam::Quat::from_axis_angle(direction, amount),
                ),
                (
                    Quat::from_rotation_arc(Vec3::Z, direction),
                    md3::glam::Quat::from_rotation_arc(Vec3::Z, direction),
                ),
            ] {
                assert!(
                    ours.to_mat3().abs_diff_eq(Mat3::from_quat(theirs), 1e-3),
                    "{ours:?} is not {theirs}"
                );
            }
            assert!((a * direction).abs_diff_eq(glam_a * direction, 1e-5));
            assert!((a.angle_between(b) - glam_a.angle_between(glam_b)).abs() < 1e-3);
        }
    }
}
