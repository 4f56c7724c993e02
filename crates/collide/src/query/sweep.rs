//! Where a moving shape first meets another.

use glam::Vec2;

use super::minkowski::{DShape, Difference, Entry, Feature, Grazing, RoundedPolygon, Sat};
use crate::math::{DVec2, ToF64, min, narrow, narrow_length, narrow_outwards};
use crate::shape::{Circle, ShapeRef};

/// Where a sweep or a ray first meets a shape. All its numbers are finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// How far along: the fraction of a sweep's motion, or the lengths of a ray's direction.
    pub t: f32,
    /// The unit normal of the shape that was hit, facing what hit it.
    pub normal: Vec2,
    /// Where they meet, on the boundary of the shape that was hit. It is never rounded to beyond that
    /// boundary, so a ray can start again from there. For a ray from inside it is the origin.
    pub point: Vec2,
}

impl Hit {
    /// The hit on `target` of `shape`, which moves along `direction` and goes in at `entry`.
    #[inline(always)]
    pub(crate) fn at(entry: Entry, shape: &DShape, direction: DVec2, target: &DShape) -> Self {
        Self::new(entry, narrow_outwards(meeting_point(entry, shape, direction, target), entry.normal))
    }

    #[inline(always)]
    fn new(entry: Entry, point: Vec2) -> Self {
        Self { t: narrow_length(entry.t), normal: entry.normal.to_f32() + Vec2::ZERO, point }
    }
}

/// The point of `target` that `shape` touches at `entry`, as it moves along `direction`.
#[inline(always)]
fn meeting_point(entry: Entry, shape: &DShape, direction: DVec2, target: &DShape) -> DVec2 {
    target.boundary_point(entry.normal, &shape.translated(direction * entry.t))
}

/// The time of hitting an arc goes through a square root. This near to 1, it cannot be trusted to tell
/// whether the motion gets there.
const END_DOUBT: f64 = 1e-7;

/// The first hit on `b` of `a` as it moves by `motion`. Most sweeps miss, so a quick test for that goes first.
#[inline(always)]
pub(crate) fn sweep(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    match (a, b) {
        (ShapeRef::Convex(_), _) | (_, ShapeRef::Convex(_)) => convex_sweep(a, motion, b),
        (ShapeRef::Circle(a), ShapeRef::Circle(b)) if circles_miss(&a, motion.to_f64(), &b) => None,
        _ => full_sweep(a, motion, b),
    }
}

fn convex_sweep(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    if a.is_empty() || b.is_empty() || Sat::ask(a, b, |sat| Some(sat.misses(motion))) == Some(true) {
        return None;
    }
    full_sweep(a, motion, b)
}

/// Settles most sweeps of circles with one branch and no square root: they part, pass by or fall short.
#[inline(always)]
fn circles_miss(a: &Circle, motion: DVec2, b: &Circle) -> bool {
    let reach = f64::from(a.radius) + f64::from(b.radius);
    let at_start = b.center.to_f64() - a.center.to_f64();
    let approach = at_start.dot(motion);
    let aside = at_start.perp_dot(motion);
    let at_end = at_start - motion;

    let part = approach < 0.0;
    let pass_by = aside * aside > reach * reach * motion.length_squared();
    let fall_short = (approach > motion.length_squared()) & (at_end.length_squared() > reach * reach);
    part | pass_by | fall_short
}

/// Casts the motion as a ray at the shapes' Minkowski difference.
#[inline(always)]
fn full_sweep(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    if a.is_empty() || b.is_empty() || !motion.is_finite() {
        return None;
    }
    let motion = motion.to_f64();
    // The sides of an `Aabb` are f32s, so a point on one of them stays there when it is rounded.
    let stays_on_the_surface = matches!(b, ShapeRef::Aabb(_)) && !a.is_convex();
    let (a, b) = (DShape::of(a), DShape::of(b));
    let entry = match (&a, &b) {
        (DShape::Box(a), DShape::Box(b)) => entry_within(&a.difference(b), motion),
        _ => entry_within(&RoundedPolygon::difference(&a, &b), motion),
    }?;
    let entry = Entry { t: min(entry.t, 1.0), ..entry };
    let point = meeting_point(entry, &a, motion, &b);
    Some(Hit::new(
        entry,
        if stays_on_the_surface { narrow(point) } else { narrow_outwards(point, entry.normal) },
    ))
}

/// Where `motion` goes into `difference`, if it gets that far.
#[inline(always)]
fn entry_within(difference: &impl Difference, motion: DVec2) -> Option<Entry> {
    let entry = difference.entry(motion, Grazing::Misses)?;
    let is_reached = if entry.feature == Feature::Arc && (entry.t - 1.0).abs() < END_DOUBT {
        let at_end = difference.translated(-motion).nearest();
        at_end.distance <= 0.0 || at_end.normal.dot(motion) >= 0.0
    } else {
        entry.t <= 1.0
    };
    is_reached.then_some(entry)
}
