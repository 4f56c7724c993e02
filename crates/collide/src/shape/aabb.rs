use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::math::lanes::greater;

/// An axis-aligned box, its boundary included.
///
/// A box of zero size is a point or a segment, and sides may be infinite. A box with a NaN, or with
/// `min > max` on an axis, is empty and meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[repr(C)]
pub struct Aabb {
    /// The corner with the least x and y.
    pub min: Vec2,
    /// The corner with the greatest x and y.
    pub max: Vec2,
}

impl Aabb {
    /// The box that meets nothing. Its [`union`](Self::union) with another box is that box.
    pub const EMPTY: Self = Self::new(Vec2::INFINITY, Vec2::NEG_INFINITY);

    /// The box between two corners, taken as they are: swapped corners make an empty box.
    #[inline]
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// The box whose least corner is `(x, y)`.
    #[inline]
    pub const fn from_xywh(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self::new(Vec2::new(x, y), Vec2::new(x + width, y + height))
    }

    /// The box that reaches `half_size` to each side of `center`.
    #[inline]
    pub fn from_center(center: Vec2, half_size: Vec2) -> Self {
        Self::new(center - half_size, center + half_size)
    }

    /// The smallest box that holds `points`; empty if there are none, or if one is not finite.
    pub fn around(points: &[Vec2]) -> Self {
        if !points.iter().all(|point| point.is_finite()) {
            return Self::EMPTY;
        }
        points.iter().fold(Self::EMPTY, |all, point| Self::new(all.min.min(*point), all.max.max(*point)))
    }

    /// Whether the box holds no point: it has a NaN, or `min > max` on an axis.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !((self.min.x <= self.max.x) & (self.min.y <= self.max.y))
    }

    /// The middle. It is 0 on an axis that is infinite both ways, and for an empty box.
    #[inline]
    pub fn center(&self) -> Vec2 {
        if self.is_empty() {
            return Vec2::ZERO;
        }
        let center = self.min * 0.5 + self.max * 0.5;
        Vec2::select(center.is_nan_mask(), Vec2::ZERO, center)
    }

    /// The width and height; zero for an empty box.
    #[inline]
    pub fn size(&self) -> Vec2 {
        if self.is_empty() {
            Vec2::ZERO
        } else {
            Vec2::select(self.min.cmplt(self.max), self.max - self.min, Vec2::ZERO)
        }
    }

    /// The box itself, so that every shape has `bounds`.
    #[inline]
    pub fn bounds(&self) -> Self {
        *self
    }

    /// The box moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec2) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The box with each side moved outwards by `margin`. An empty box stays empty.
    #[inline]
    #[must_use]
    pub fn expanded(&self, margin: f32) -> Self {
        if self.is_empty() { Self::EMPTY } else { Self::new(self.min - margin, self.max + margin) }
    }

    /// The smallest box that holds both. An empty box adds nothing.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (false, false) => Self::new(self.min.min(other.min), self.max.max(other.max)),
            (false, true) => *self,
            (true, false) => *other,
            (true, true) => Self::EMPTY,
        }
    }

    /// The box with its sides moved outwards by `margins`, even if it is empty.
    #[inline(always)]
    pub(crate) fn grown(&self, margins: Vec2) -> Self {
        let [left, bottom, right, top] = (self.sides() + Vec4::from((-margins, margins))).to_array();
        Self::new(Vec2::new(left, bottom), Vec2::new(right, top))
    }

    /// On each axis, the largest finite coordinate, sign aside. Rounding grows in step with it.
    #[inline(always)]
    pub(crate) fn magnitude(&self) -> Vec2 {
        let sides = self.sides().abs();
        let finite = Vec4::select(sides.cmplt(Vec4::INFINITY), sides, Vec4::ZERO);
        greater(finite, finite.zwxy()).xy()
    }

    /// Whether no side of `inner` is beyond this box's.
    #[inline(always)]
    pub(crate) fn contains(&self, inner: &Self) -> bool {
        Vec4::from((self.min, inner.max)).cmple(Vec4::from((inner.min, self.max))).all()
    }

    /// `[min.x, min.y, max.x, max.y]`, for working on all sides at once.
    #[inline(always)]
    pub(crate) fn sides(&self) -> Vec4 {
        Vec4::new(self.min.x, self.min.y, self.max.x, self.max.y)
    }
}
