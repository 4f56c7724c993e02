use glam::Vec2;

use crate::any_shape::ShapeRef;
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::{
    Difference, Entry, Feature, Grazing, Outline, Sieve, Solid, narrow, narrow_length, with_difference,
};
use crate::{Circle, Shape};

/// Where a sweep or a ray first meets a shape. All its numbers are finite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// How far along: the fraction of a sweep's motion, or the lengths of a ray's direction.
    pub t: f32,
    /// The unit normal of the shape that was hit, facing what hit it.
    pub normal: Vec2,
    /// Where they meet, on the boundary of the shape that was hit. For a ray from inside, its origin.
    pub point: Vec2,
}

impl Hit {
    /// The hit on `target` of `shape`, which moves along `direction` and goes in at `entry`.
    #[inline(always)]
    pub(crate) fn at(entry: Entry, shape: &Solid, direction: DVec2, target: &Solid) -> Self {
        Self {
            t: narrow_length(entry.t),
            normal: entry.normal.to_f32() + Vec2::ZERO,
            point: narrow(target.boundary_point(entry.normal, &shape.translated(direction * entry.t))),
        }
    }
}

/// The time of hitting an arc goes through a square root. This near to 1, it cannot be trusted to tell
/// whether the motion gets there.
const END_DOUBT: f64 = 1e-7;

#[inline(always)]
pub(crate) fn sweep(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    match (a, b) {
        (ShapeRef::Plain(Shape::Circle(a)), ShapeRef::Plain(Shape::Circle(b)))
            if circles_miss(&a, motion.to_f64(), &b) =>
        {
            None
        }
        (ShapeRef::Plain(_), ShapeRef::Plain(_)) => any_shapes(a, motion, b),
        _ => convex_sweep(a, motion, b),
    }
}

fn convex_sweep(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    if a.is_empty() || b.is_empty() || Sieve::ask(a, b, |sieve| Some(sieve.misses(motion))) == Some(true) {
        return None;
    }
    any_shapes(a, motion, b)
}

#[inline(always)]
fn any_shapes(a: ShapeRef, motion: Vec2, b: ShapeRef) -> Option<Hit> {
    if a.is_empty() || b.is_empty() || !motion.is_finite() {
        return None;
    }
    let (a, motion, b) = (Solid::of(a), motion.to_f64(), Solid::of(b));
    let entry = with_difference!(a, b, |offsets| {
        offsets.entry(motion, Grazing::Misses).filter(|entry| is_reached(entry, &offsets, motion))
    })?;
    Some(Hit::at(Entry { t: entry.t.min(1.0), ..entry }, &a, motion, &b))
}

/// Settles most sweeps of circles with one branch and no square root: they part, pass by or fall short.
#[inline(always)]
fn circles_miss(a: &Circle, motion: DVec2, b: &Circle) -> bool {
    let (start, reach) = (b.center.to_f64() - a.center.to_f64(), f64::from(a.radius) + f64::from(b.radius));
    let (end, aside) = (start - motion, start.perp_dot(motion));
    let part = start.dot(motion) < 0.0;
    let pass_by = aside * aside > reach * reach * motion.length_squared();
    let fall_short = (end.dot(motion) > 0.0) & (end.length_squared() > reach * reach);
    part | pass_by | fall_short
}

#[inline(always)]
fn is_reached(entry: &Entry, offsets: &impl Difference, motion: DVec2) -> bool {
    if entry.feature == Feature::Arc && (entry.t - 1.0).abs() < END_DOUBT {
        let end = offsets.translated(-motion).nearest();
        return end.distance <= 0.0 || end.normal.dot(motion) >= 0.0;
    }
    entry.t <= 1.0
}
