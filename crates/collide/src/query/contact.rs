use glam::Vec2;

use super::distance::signed_distance;
use super::intersect::{intersects, quick_circles};
use crate::rounded::{Rounded, narrow, narrow_length};
use crate::{Circle, Shape};

/// How two shapes meet, from `a.contact(&b)`. All its numbers are finite.
///
/// `normal * depth` is the shortest move of `b` that leaves the two touching, within rounding. Where several
/// are equally short, x goes before y and positive before negative.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Contact {
    /// A unit vector from `a` to `b`.
    pub normal: Vec2,
    /// How far they reach into each other; zero exactly when they only touch.
    pub depth: f32,
    /// The point of `b`'s boundary that is deepest in `a`; between two faces, the middle of the shared stretch.
    pub point: Vec2,
}

#[inline(always)]
pub(super) fn contact(a: Shape, b: Shape) -> Option<Contact> {
    if let (Shape::Circle(a), Shape::Circle(b)) = (a, b) {
        return match quick_circles(&a, &b) {
            Some(false) => None,
            Some(true) => ordinary_circles(&a, &b).or_else(|| unusual_circles(a, b)),
            None => unusual_circles(a, b),
        };
    }
    any_shapes(a, b)
}

/// The contact of circles that clearly overlap, in f32, or `None` if they are too near or too big for that.
#[inline(always)]
fn ordinary_circles(a: &Circle, b: &Circle) -> Option<Contact> {
    let (offset, reach) = (b.center - a.center, a.radius + b.radius);
    (offset.length_squared() > 1e-30 && reach < 1e18).then(|| {
        let distance = offset.length();
        let normal = offset / distance;
        Contact { normal, depth: reach - distance, point: b.center - normal * b.radius }
    })
}

#[cold]
fn unusual_circles(a: Circle, b: Circle) -> Option<Contact> {
    any_shapes(a.into(), b.into())
}

#[inline(always)]
fn any_shapes(a: Shape, b: Shape) -> Option<Contact> {
    if !intersects(a, b) {
        return None;
    }
    let (rounded_a, rounded_b) = (Rounded::of(a), Rounded::of(b));
    let offsets = rounded_a.offsets_meeting(&rounded_b);
    let nearest = offsets.nearest();
    // A depth too small for f64 or f32 to show must still be positive exactly when the shapes overlap.
    let is_clear = -nearest.distance >= offsets.radius * 1e-14 + f64::from(f32::MIN_POSITIVE);
    Some(Contact {
        normal: Vec2::ZERO - nearest.normal.to_f32(),
        depth: if is_clear { narrow_length(-nearest.distance) } else { 0.0 - signed_distance(a, b) },
        point: narrow(rounded_b.boundary_point(nearest.normal, &rounded_a)),
    })
}
