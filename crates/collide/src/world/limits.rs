use glam::Vec4;

use crate::math::lanes::{greater, lesser};
use crate::shape::Aabb;

/// How far a body's bounds may stray before something must be told: a range for each side, in the order of
/// [`Aabb::sides`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Limits {
    pub low: Vec4,
    pub high: Vec4,
}

impl Limits {
    /// Allows no box.
    pub const NONE: Self = Self { low: Vec4::INFINITY, high: Vec4::NEG_INFINITY };

    /// Allows every box.
    pub const ANY: Self = Self { low: Vec4::NEG_INFINITY, high: Vec4::INFINITY };

    /// Allows the boxes that hold `inner` and lie in `outer`.
    #[inline(always)]
    pub fn between(inner: &Aabb, outer: &Aabb) -> Self {
        Self { low: (outer.min, inner.max).into(), high: (inner.min, outer.max).into() }
    }

    /// The box that holds all the allowed boxes.
    #[inline(always)]
    pub fn outer(&self) -> Aabb {
        Aabb::new([self.low.x, self.low.y].into(), [self.high.z, self.high.w].into())
    }

    /// Whether each side of `aabb` is in its range. An empty box is never allowed.
    #[inline(always)]
    pub fn allow(&self, aabb: &Aabb) -> bool {
        let sides = aabb.sides();
        let is_sound = Vec4::from((aabb.min, aabb.min)).cmple(Vec4::from((aabb.max, aabb.max)));
        (self.low.cmple(sides) & sides.cmple(self.high) & is_sound).all()
    }

    /// Allows the boxes that both allow.
    #[inline(always)]
    pub fn and(&self, other: &Self) -> Self {
        Self { low: greater(self.low, other.low), high: lesser(self.high, other.high) }
    }
}
