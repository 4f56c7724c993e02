//! The geometry behind contacts, distances, sweeps, rays and slides, in f64.
//!
//! The offsets by which one shape could move to meet another form a convex shape, their Minkowski difference. So a
//! question about two shapes becomes one about the origin: where is the boundary nearest to it, and where does a
//! ray from it go in? For shapes whose sides all run along the axes the difference is a [`Rounded`] box, and for
//! any others an [`Outline`].

mod outline;
mod polygon;
mod rounded;
mod sieve;

use core::cmp::Ordering;

use glam::Vec2;
pub(crate) use outline::Outline;
use polygon::{Polygon, Ring};
pub(crate) use rounded::Rounded;
pub(crate) use sieve::{LEAST_SIDE, Sieve, Witness};

use crate::Aabb;
use crate::any_shape::ShapeRef;
use crate::dvec2::{DVec2, ToF64};

/// Stands in for infinity, so that `inf - inf` and `0 * inf` cannot arise. It is far beyond any f32, and its
/// products with f32s are exact and can be squared without overflow.
const FAR: f64 = (1u128 << 100) as f64 * (1u128 << 100) as f64;

/// A point that is not NaN, with infinities brought in to [`FAR`].
#[inline(always)]
pub(crate) fn widen(point: Vec2) -> DVec2 {
    point.to_f64().clamp(DVec2::splat(-FAR), DVec2::splat(FAR))
}

/// A radius that is not NaN. An infinite one reaches past the corners of an infinite box.
#[inline(always)]
pub(crate) fn widen_radius(radius: f32) -> f64 {
    let radius = f64::from(radius);
    if radius < FAR * 4.0 { radius } else { FAR * 4.0 }
}

/// The nearest finite f32 point, with no negative zero.
#[inline(always)]
pub(crate) fn narrow(point: DVec2) -> Vec2 {
    point.to_f32().clamp(Vec2::MIN, Vec2::MAX) + Vec2::ZERO
}

/// The nearest finite f32.
#[inline(always)]
pub(crate) fn narrow_length(length: f64) -> f32 {
    (length as f32).clamp(f32::MIN, f32::MAX) + 0.0
}

/// Where the boundary is, seen from the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// Negative inside.
    pub distance: f64,
    /// The outward unit normal at the nearest point of the boundary.
    pub normal: DVec2,
}

/// Where a ray from the origin goes in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// In lengths of the direction; never negative, and not limited to 1.
    pub t: f64,
    /// The outward unit normal there.
    pub normal: DVec2,
    pub feature: Feature,
}

/// The part of the boundary that a ray goes in by. Where two are hit at once, the lesser is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feature {
    /// The ray starts inside and leads deeper.
    Inside,
    Face,
    Arc,
    /// Exactly a square corner, where either face's normal would do.
    Corner,
}

/// Whether a ray that only touches the boundary goes in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grazing {
    Hits,
    Misses,
}

/// What can be asked of a Minkowski difference. Its normals are those of the second shape.
pub(crate) trait Difference {
    fn translated(&self, offset: DVec2) -> Self;

    /// The sign of the origin's signed distance; exact on a lattice.
    fn side(&self) -> Ordering;

    /// The boundary nearest to the origin. In a tie x goes before y, and the low face before the high one.
    fn nearest(&self) -> Nearest;

    /// Where the ray from the origin along `direction` goes in. From inside, that is at once if it leads deeper, and
    /// otherwise never.
    fn entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry>;

    /// How far the origin, which is inside, must go along the unit `direction` to leave.
    fn exit(&self, direction: DVec2) -> f64;
}

/// Evaluates `$answer` with `$offsets` as the [`Difference`] of two [`Solid`]s, of whichever type that is. An enum
/// of the two would make boxes and circles pay for the size of an [`Outline`].
macro_rules! with_difference {
    ($a:expr, $b:expr, |$offsets:ident| $answer:expr) => {
        match (&$a, &$b) {
            (Solid::Box(a), Solid::Box(b)) => {
                let $offsets = a.offsets_meeting(b);
                $answer
            }
            (a, b) => {
                let $offsets = Outline::between(a, b);
                $answer
            }
        }
    };
}

pub(crate) use with_difference;

/// A shape that is not empty, at a place given in f64.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Solid<'a> {
    Box(Rounded),
    Polygon(Polygon<'a>),
}

impl<'a> Solid<'a> {
    #[inline(always)]
    pub fn of(shape: ShapeRef<'a>) -> Self {
        debug_assert!(!shape.is_empty());
        match shape {
            ShapeRef::Plain(shape) => Self::Box(Rounded::of(shape)),
            ShapeRef::Convex(convex) if convex.is_upright => {
                let corner = |place: u8| convex.corners.get(place.into()).to_f64() + convex.offset.to_f64();
                Self::Box(Rounded {
                    min: corner(0),
                    max: corner(convex.last),
                    radius: widen_radius(convex.radius),
                })
            }
            ShapeRef::Convex(convex) => Self::Polygon(Polygon::of(convex)),
        }
    }

    #[inline(always)]
    pub fn point(at: DVec2) -> Self {
        Self::Box(Rounded::point(at))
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
    pub fn boxed(&self) -> Rounded {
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

    /// False for a point or a segment.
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
            Self::Polygon(_) => self.ring().reach(direction),
        }
    }

    /// The shape's size along the unit `direction`.
    pub fn width(&self, direction: DVec2) -> f64 {
        self.reach(direction) + self.reach(-direction)
    }

    /// The point of the boundary that has the outward `normal`. On a face, that is the middle of the stretch that
    /// lies opposite the core of `facing`.
    #[inline(always)]
    pub fn boundary_point(&self, normal: DVec2, facing: &Solid) -> DVec2 {
        match (self, facing) {
            (Self::Box(rounded), Solid::Box(facing)) => rounded.boundary_point(normal, facing),
            _ => polygon::boundary_point(self, normal, facing),
        }
    }

    /// [`Difference::nearest`], for this shape against `other`.
    #[inline(always)]
    pub fn nearest(&self, other: &Solid) -> Nearest {
        with_difference!(*self, *other, |offsets| offsets.nearest())
    }

    /// [`Difference::entry`], for this shape moving at `other`.
    #[inline(always)]
    pub fn entry(&self, other: &Solid, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        with_difference!(*self, *other, |offsets| offsets.entry(direction, grazing))
    }

    /// [`Difference::exit`], for this shape leaving `other`.
    pub fn exit(&self, other: &Solid, direction: DVec2) -> f64 {
        with_difference!(*self, *other, |offsets| offsets.exit(direction))
    }

    #[inline(always)]
    fn ring(&self) -> Ring {
        match self {
            Self::Box(rounded) => Ring::of_box(rounded),
            Self::Polygon(polygon) => polygon.ring(),
        }
    }
}
