//! Attachment points.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

/// The greatest number in a tag. It is far beyond any map, yet small enough that a chain of tags cannot overflow.
const MAX_MAGNITUDE: f32 = 1e9;

/// One tag in one frame, as stored: the origin, then three axes of any length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Tag(pub [f32; 12]);

impl Tag {
    pub const IDENTITY: Self = Self([0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]);

    pub fn from_transform(transform: &Affine3A) -> Self {
        let mut numbers = transform.to_cols_array();
        numbers.rotate_right(3);
        Self(numbers)
    }

    #[inline]
    pub fn is_usable(&self) -> bool {
        self.0.iter().fold(true, |usable, x| usable & (x.abs() <= MAX_MAGNITUDE))
    }

    #[inline]
    fn vector(&self, index: usize) -> Vec3 {
        Vec3::from_slice(&self.0[3 * index..])
    }

    /// Blends, then makes each axis unit length: many players store a scale that the game discards.
    #[inline]
    pub fn blend(&self, other: &Self, weight: f32) -> Affine3A {
        let mix = |index| self.vector(index) * (1.0 - weight) + other.vector(index) * weight;
        let axis = |index| -> Vec3A {
            // Opposite axes cancel half way, and some files store zeros.
            unit(mix(index))
                .or_else(|| unit(self.vector(index)))
                .unwrap_or(Self::IDENTITY.vector(index))
                .into()
        };
        Affine3A { matrix3: Mat3A::from_cols(axis(1), axis(2), axis(3)), translation: mix(0).into() }
    }
}

/// The direction of a vector. Unlike glam's, this refuses a vector so short that its squared length has lost precision.
#[inline]
fn unit(vector: Vec3) -> Option<Vec3> {
    let length_squared = vector.length_squared();
    (length_squared > 1e-30).then(|| vector * (1.0 / length_squared.sqrt()))
}
