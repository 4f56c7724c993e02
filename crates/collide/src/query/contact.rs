use glam::Vec2;

use super::intersect::intersects;
use crate::Shape;
use crate::rounded::{Rounded, narrow, narrow_length};

/// How two shapes meet, from `a.contact(&b)`. All its numbers are finite.
///
/// `normal * depth` is the shortest move of `b` that leaves the two touching, within rounding. Where several
/// are equally short, x goes before y and positive before negative.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact {
    /// A unit vector from `a` to `b`.
    pub normal: Vec2,
    /// How far they reach into each other; zero if they only touch.
    pub depth: f32,
    /// The point of `b`'s boundary that is deepest in `a`; between two faces, the middle of the shared stretch.
    pub point: Vec2,
}

#[inline(always)]
pub(super) fn contact(a: Shape, b: Shape) -> Option<Contact> {
    if !intersects(a, b) {
        return None;
    }
    let (a, b) = (Rounded::of(a), Rounded::of(b));
    let nearest = a.offsets_meeting(&b).nearest();
    Some(Contact {
        normal: Vec2::ZERO - nearest.normal.as_vec2(),
        depth: narrow_length(-nearest.distance).max(0.0),
        point: narrow(b.boundary_point(nearest.normal, &a)),
    })
}
