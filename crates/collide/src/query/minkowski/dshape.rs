use core::cmp::Ordering;

use super::polygon::{self, Polygon, Ring};
use super::{Difference, Entry, Grazing, Nearest, RoundedBox, RoundedPolygon};
use crate::math::{DVec2, ToF64, widen, widen_radius};
use crate::shape::{Aabb, ShapeRef};

/// A shape in f64, as `DVec2` is a vector in f64. It is never empty, and it moves with next to no rounding.
///
/// Each question about two of them picks the type of their [`Difference`] by a `match` of its own. An enum of the two
/// types would make boxes and circles pay for the size of a [`RoundedPolygon`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum DShape<'a> {
    /// A box, a circle, or a convex shape whose sides all run along the axes.
    Box(RoundedBox),
    Polygon(Polygon<'a>),
}

impl<'a> DShape<'a> {
    #[inline(always)]
    pub fn of(shape: ShapeRef<'a>) -> Self {
        debug_assert!(!shape.is_empty());
        match shape {
            ShapeRef::Aabb(aabb) => {
                Self::Box(RoundedBox { min: widen(aabb.min), max: widen(aabb.max), radius: 0.0 })
            }
            ShapeRef::Circle(circle) => {
                let center = circle.center.to_f64();
                Self::Box(RoundedBox { min: center, max: center, radius: widen_radius(circle.radius) })
            }
            ShapeRef::Convex(convex) if convex.is_upright => {
                let corner = |place: u8| convex.corners.get(place.into()).to_f64() + convex.offset.to_f64();
                let radius = widen_radius(convex.radius);
                Self::Box(RoundedBox { min: corner(0), max: corner(convex.rightmost), radius })
            }
            ShapeRef::Convex(convex) => Self::Polygon(Polygon::of(convex)),
        }
    }

    #[inline(always)]
    pub fn point(at: DVec2) -> Self {
        Self::Box(RoundedBox { min: at, max: at, radius: 0.0 })
    }

    #[inline(always)]
    pub fn translated(&self, offset: DVec2) -> Self {
        match self {
            Self::Box(rounded) => Self::Box(rounded.translated(offset)),
            Self::Polygon(polygon) => Self::Polygon(polygon.translated(offset)),
        }
    }

    /// The shape less about `skin` all round, which is a small part of its size.
    pub fn inset(&self, skin: DVec2) -> Self {
        match self {
            Self::Box(rounded) => Self::Box(rounded.inset(skin)),
            Self::Polygon(polygon) => Self::Polygon(polygon.inset(skin.max_element())),
        }
    }

    /// The shape with its core replaced by the box around that.
    #[inline(always)]
    pub fn boxed(&self) -> RoundedBox {
        match self {
            Self::Box(rounded) => *rounded,
            Self::Polygon(polygon) => polygon.boxed(),
        }
    }

    /// The f32 box that meets every f32 box that this shape does.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        self.boxed().bounds()
    }

    /// Whether the shape is more than a point or a segment.
    #[inline(always)]
    pub fn has_area(&self) -> bool {
        match self {
            Self::Box(rounded) => rounded.radius > 0.0 || rounded.min.cmplt(rounded.max).all(),
            Self::Polygon(polygon) => polygon.has_area(),
        }
    }

    /// How far the shape reaches along the unit `direction`: its support function.
    pub fn reach(&self, direction: DVec2) -> f64 {
        match self {
            Self::Box(rounded) => rounded.reach(direction),
            Self::Polygon(polygon) => polygon.ring().reach(direction),
        }
    }

    /// The shape's size along the unit `direction`.
    pub fn width(&self, direction: DVec2) -> f64 {
        self.reach(direction) + self.reach(-direction)
    }

    /// The point of the boundary that has the outward `normal`. On a face, that is the middle of the stretch that
    /// lies opposite the core of `facing`.
    #[inline(always)]
    pub fn boundary_point(&self, normal: DVec2, facing: &DShape) -> DVec2 {
        match (self, facing) {
            (Self::Box(rounded), DShape::Box(facing)) => rounded.boundary_point(normal, facing),
            _ => polygon::boundary_point(self, normal, facing),
        }
    }

    /// The ends of the side that has the outward `normal`, or twice the point that has.
    pub fn face(&self, normal: DVec2) -> [DVec2; 2] {
        let ring = self.ring();
        ring.face(normal).map(|end| end + normal * ring.radius)
    }

    /// Each corner, between the one before it and the one after, anticlockwise. A round shape or a point has none.
    pub fn sharp_corners(&self) -> impl Iterator<Item = [DVec2; 3]> + use<> {
        let ring = self.ring();
        let count = if ring.radius == 0.0 { ring.side_count() } else { 0 };
        (0..count).map(move |at| [at + count - 1, at, at + 1].map(|at| ring.corner(at % count) + ring.offset))
    }

    /// The sign of the signed distance to `other`.
    #[inline(always)]
    pub fn sign_of_gap(&self, other: &DShape) -> Ordering {
        match (self, other) {
            (Self::Box(a), DShape::Box(b)) => a.difference(b).sign(),
            _ => RoundedPolygon::difference(self, other).sign(),
        }
    }

    /// The signed distance to `other`, and that shape's normal at its nearest point.
    #[inline(always)]
    pub fn nearest(&self, other: &DShape) -> Nearest {
        match (self, other) {
            (Self::Box(a), DShape::Box(b)) => a.difference(b).nearest(),
            _ => RoundedPolygon::difference(self, other).nearest(),
        }
    }

    /// Where this shape goes into `other` as it moves along `direction`.
    #[inline(always)]
    pub fn entry(&self, other: &DShape, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        match (self, other) {
            (Self::Box(a), DShape::Box(b)) => a.difference(b).entry(direction, grazing),
            _ => RoundedPolygon::difference(self, other).entry(direction, grazing),
        }
    }

    /// How far this shape must go along the unit `direction` to leave `other`.
    pub fn exit(&self, other: &DShape, direction: DVec2) -> f64 {
        match (self, other) {
            (Self::Box(a), DShape::Box(b)) => a.difference(b).exit(direction),
            _ => RoundedPolygon::difference(self, other).exit(direction),
        }
    }

    #[inline(always)]
    pub(super) fn ring(&self) -> Ring {
        match self {
            Self::Box(rounded) => Ring::of_box(rounded),
            Self::Polygon(polygon) => polygon.ring(),
        }
    }
}
