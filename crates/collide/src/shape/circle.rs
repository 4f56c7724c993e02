use glam::Vec2;

use super::Aabb;

/// A filled circle, its boundary included.
///
/// A circle of radius zero is a point, and one of infinite radius covers the plane. A circle with a NaN, a
/// negative radius or an infinite centre is empty and meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Circle {
    /// The middle.
    pub center: Vec2,
    /// The distance from the middle to the boundary.
    pub radius: f32,
}

impl Circle {
    /// The circle of `radius` about `center`.
    #[inline]
    pub const fn new(center: Vec2, radius: f32) -> Self {
        Self { center, radius }
    }

    /// Whether the circle holds no point: it has a NaN, a negative radius or an infinite centre.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !(self.radius >= 0.0 && self.center.is_finite())
    }

    /// The box around the circle; empty if the circle is.
    ///
    /// If two shapes intersect, so do their bounds: rounding never reverses the order of two sides.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        if self.is_empty() { Aabb::EMPTY } else { Aabb::from_center(self.center, Vec2::splat(self.radius)) }
    }

    /// The circle moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec2) -> Self {
        Self::new(self.center + offset, self.radius)
    }
}
