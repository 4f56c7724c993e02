use glam::Vec2;

use super::distance::with_sign;
use super::intersect::quick_circles;
use crate::any_shape::ShapeRef;
use crate::minkowski::{Difference, Outline, Rounded, Sieve, Solid, Witness, narrow, narrow_length};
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
pub(super) fn contact(a: ShapeRef, b: ShapeRef) -> Option<Contact> {
    let (ShapeRef::Plain(a), ShapeRef::Plain(b)) = (a, b) else {
        return if a.bounds().intersects(&b.bounds()) { convex_contact(a, b) } else { None };
    };
    if let (Shape::Circle(a), Shape::Circle(b)) = (a, b) {
        return match quick_circles(&a, &b) {
            Some(false) => None,
            Some(true) => ordinary_circles(&a, &b).or_else(|| unusual_circles(a, b)),
            None => unusual_circles(a, b),
        };
    }
    plain_shapes(a, b)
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
    plain_shapes(a.into(), b.into())
}

#[inline(always)]
fn plain_shapes(a: Shape, b: Shape) -> Option<Contact> {
    if !a.intersects(&b) {
        return None;
    }
    let (rounded_a, rounded_b) = (Rounded::of(a), Rounded::of(b));
    let offsets = rounded_a.offsets_meeting(&rounded_b);
    let nearest = offsets.nearest();
    // A depth too small for f64 or f32 to show must still be positive exactly when the shapes overlap.
    let is_clear = -nearest.distance >= offsets.radius * 1e-14 + f64::from(f32::MIN_POSITIVE);
    Some(Contact {
        normal: Vec2::ZERO - nearest.normal.to_f32(),
        depth: if is_clear { narrow_length(-nearest.distance) } else { 0.0 - a.signed_distance(&b) },
        point: narrow(rounded_b.boundary_point(nearest.normal, &rounded_a)),
    })
}

/// Neither shape is empty.
fn convex_contact(a: ShapeRef, b: ShapeRef) -> Option<Contact> {
    let Some(witness) = Sieve::ask(a, b, |sieve| sieve.penetration()) else { return close_contact(a, b) };
    witness.map(|Witness { nearest, point }| Contact {
        normal: Vec2::ZERO - nearest.normal.to_f32(),
        depth: narrow_length(-nearest.distance),
        point: narrow(point),
    })
}

#[inline(never)]
fn close_contact(a: ShapeRef, b: ShapeRef) -> Option<Contact> {
    let (a, b) = (Solid::of(a), Solid::of(b));
    let (nearest, side) = match (&a, &b) {
        (Solid::Box(a), Solid::Box(b)) => {
            let offsets = a.offsets_meeting(b);
            Some((offsets.nearest(), offsets.side())).filter(|(_, side)| side.is_le())?
        }
        _ => Outline::between(&a, &b).penetration()?,
    };
    Some(Contact {
        normal: Vec2::ZERO - nearest.normal.to_f32(),
        depth: 0.0 - with_sign(nearest.distance, side),
        point: narrow(b.boundary_point(nearest.normal, &a)),
    })
}
