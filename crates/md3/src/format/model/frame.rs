//! What the file says about each frame.

use std::borrow::Cow;

use glam::Vec3;

use super::{Bounds, name::until_nul};

/// A frame's name, and its box and sphere **as stored**.
///
/// Real files store bounds that are too large, too small or not even numbers. For the true box, use
/// [`Model::bounds`](crate::Model::bounds).
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// The stored box.
    pub bounds: Bounds,
    /// The centre of the stored sphere.
    pub origin: Vec3,
    /// The radius of the stored sphere.
    pub radius: f32,
    pub(super) name: [u8; 16],
}

impl Frame {
    /// The name that the exporter gave it.
    pub fn name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(until_nul(&self.name))
    }

    /// The numbers in the file's order.
    pub(super) fn numbers(&self) -> [f32; 10] {
        let Self { bounds: Bounds { min, max }, origin, radius, .. } = *self;
        [min.x, min.y, min.z, max.x, max.y, max.z, origin.x, origin.y, origin.z, radius]
    }
}

impl PartialEq for Frame {
    /// Compares bits, so that a model with a stored NaN still equals itself.
    fn eq(&self, other: &Self) -> bool {
        self.numbers().map(f32::to_bits) == other.numbers().map(f32::to_bits) && self.name() == other.name()
    }
}
