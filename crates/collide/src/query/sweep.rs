use glam::{DVec2, Vec2};

use crate::Shape;
use crate::rounded::{Entry, Feature, Grazing, Rounded, narrow};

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
    if a.is_empty() || b.is_empty() || !motion.is_finite() {
        return None;
    }
    let (a, motion, b) = (Rounded::of(a), motion.as_dvec2(), Rounded::of(b));
    let offsets = a.offsets_meeting(&b);
    let entry = offsets.entry(motion, Grazing::Misses)?;
    if !is_reached(&entry, &offsets, motion) {
        return None;
    }
    let t = entry.t.min(1.0);
    Some(Hit {
        t: t as f32 + 0.0,
        normal: entry.normal.as_vec2() + Vec2::ZERO,
        point: narrow(b.boundary_point(entry.normal, &a.translated(motion * t))),
    })
}

#[inline(always)]
fn is_reached(entry: &Entry, offsets: &Rounded, motion: DVec2) -> bool {
    if entry.feature == Feature::Arc && (entry.t - 1.0).abs() < END_DOUBT {
        let end = offsets.translated(-motion).nearest();
        return end.distance <= 0.0 || end.normal.dot(motion) >= 0.0;
    }
    entry.t <= 1.0
}
