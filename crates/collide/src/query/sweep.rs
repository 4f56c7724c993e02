use glam::Vec2;

use crate::dvec2::{DVec2, ToF64};
use crate::rounded::{Entry, Feature, Grazing, Rounded, narrow};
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

/// The time of hitting an arc goes through a square root. This near to 1, it cannot be trusted to tell
/// whether the motion gets there.
const END_DOUBT: f64 = 1e-7;

#[inline(always)]
pub(super) fn sweep(a: Shape, motion: Vec2, b: Shape) -> Option<Hit> {
    if let (Shape::Circle(a), Shape::Circle(b)) = (a, b)
        && circles_miss(&a, motion.to_f64(), &b)
    {
        return None;
    }
    if a.is_empty() || b.is_empty() || !motion.is_finite() {
        return None;
    }
    let (a, motion, b) = (Rounded::of(a), motion.to_f64(), Rounded::of(b));
    let offsets = a.offsets_meeting(&b);
    let entry = offsets.entry(motion, Grazing::Misses)?;
    if !is_reached(&entry, &offsets, motion) {
        return None;
    }
    let t = entry.t.min(1.0);
    Some(Hit {
        t: t as f32 + 0.0,
        normal: entry.normal.to_f32() + Vec2::ZERO,
        point: narrow(b.boundary_point(entry.normal, &a.translated(motion * t))),
    })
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
fn is_reached(entry: &Entry, offsets: &Rounded, motion: DVec2) -> bool {
    if entry.feature == Feature::Arc && (entry.t - 1.0).abs() < END_DOUBT {
        let end = offsets.translated(-motion).nearest();
        return end.distance <= 0.0 || end.normal.dot(motion) >= 0.0;
    }
    entry.t <= 1.0
}
