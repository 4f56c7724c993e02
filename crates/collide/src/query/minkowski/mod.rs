//! The geometry behind contacts, distances, sweeps, rays and slides, in f64.
//!
//! The offsets by which one shape could move to meet another form a convex shape, their Minkowski difference. So a
//! question about two shapes becomes one about the origin: where is the boundary nearest to it, and where does a
//! ray from it go in? For shapes whose sides all run along the axes the difference is a [`RoundedBox`], and for
//! any others a [`RoundedPolygon`].

mod dshape;
mod polygon;
mod rounded_box;
mod rounded_polygon;
mod sat;

use core::cmp::Ordering;

pub(crate) use dshape::DShape;
pub(crate) use rounded_box::RoundedBox;
pub(crate) use rounded_polygon::RoundedPolygon;
pub(crate) use sat::Sat;

use crate::math::DVec2;

/// What can be asked of a Minkowski difference. Its normals are those of the second shape.
pub(crate) trait Difference {
    fn translated(&self, offset: DVec2) -> Self;

    /// The sign of the origin's signed distance; exact on a lattice.
    fn sign(&self) -> Ordering;

    /// The boundary nearest to the origin. In a tie x goes before y, and the low face before the high one.
    fn nearest(&self) -> Nearest;

    /// Where the ray from the origin along `direction` goes in. From inside, that is at once if it leads deeper, and
    /// otherwise never.
    fn entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry>;

    /// How far the origin, which is inside, must go along the unit `direction` to leave.
    fn exit(&self, direction: DVec2) -> f64;
}

/// Where the boundary is, seen from the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// The distance is negative if the origin is inside.
    pub distance: f64,
    /// The outward unit normal at the nearest point of the boundary.
    pub normal: DVec2,
}

/// Where a ray from the origin goes in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The time counts lengths of the direction. It is never negative, and not limited to 1.
    pub t: f64,
    /// The outward unit normal there.
    pub normal: DVec2,
    pub feature: Feature,
}

impl Entry {
    /// The entry of a ray that starts inside and leads deeper.
    #[inline(always)]
    pub fn from_inside(normal: DVec2) -> Self {
        Self { t: 0.0, normal, feature: Feature::Inside }
    }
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
