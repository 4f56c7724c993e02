use core::cmp::Ordering;

use glam::Vec2;

use super::intersect::{intersects, overlaps};
use crate::Aabb;
use crate::any_shape::ShapeRef;
use crate::dvec2::ToF64;
use crate::minkowski::{Outline, Sieve, Solid, narrow, narrow_length};

/// The least positive f32: a gap or a depth too small to show must still have its sign.
const LEAST: f32 = f32::from_bits(1);

#[inline(always)]
pub(crate) fn signed_distance(a: ShapeRef, b: ShapeRef) -> f32 {
    if a.is_empty() || b.is_empty() {
        return f32::INFINITY;
    }
    match (a, b) {
        (ShapeRef::Plain(_), ShapeRef::Plain(_)) => between_upright(a, b),
        _ => between_convex(a, b),
    }
}

#[inline(always)]
fn between_upright(a: ShapeRef, b: ShapeRef) -> f32 {
    let side = if !intersects(a, b) { Ordering::Greater } else { false.cmp(&overlaps(a, b)) };
    with_sign(Solid::of(a).nearest(&Solid::of(b)).distance, side)
}

fn between_convex(a: ShapeRef, b: ShapeRef) -> f32 {
    Sieve::ask(a, b, |sieve| sieve.distance()).map_or_else(|| between_close(a, b), narrow_length)
}

#[inline(never)]
fn between_close(a: ShapeRef, b: ShapeRef) -> f32 {
    if !(a.is_slanted() || b.is_slanted()) {
        return between_upright(a, b);
    }
    let (distance, side) = Outline::between(&Solid::of(a), &Solid::of(b)).distance();
    // As in `intersects`, the bounds have the last word.
    with_sign(distance, if a.bounds().intersects(&b.bounds()) { side } else { Ordering::Greater })
}

/// `distance` in f32, with the sign that the exact tests give it.
#[inline(always)]
pub(super) fn with_sign(distance: f64, side: Ordering) -> f32 {
    let sign = f32::from(side as i8);
    (narrow_length(distance) * sign).max(LEAST) * sign
}

#[inline]
pub(super) fn closest_points(a: ShapeRef, b: ShapeRef) -> Option<[Vec2; 2]> {
    if a.is_empty() || b.is_empty() || overlaps(a, b) {
        return None;
    }
    let (a, b) = (Solid::of(a), Solid::of(b));
    let normal = a.nearest(&b).normal;
    Some([narrow(a.boundary_point(-normal, &b)), narrow(b.boundary_point(normal, &a))])
}

#[inline]
pub(super) fn closest_point(shape: ShapeRef, point: Vec2) -> Option<Vec2> {
    if shape.is_empty() || !point.is_finite() {
        return None;
    }
    if intersects(shape, ShapeRef::Plain(Aabb::new(point, point).into())) {
        return Some(point);
    }
    let (shape, point) = (Solid::of(shape), Solid::point(point.to_f64()));
    Some(narrow(shape.boundary_point(point.nearest(&shape).normal, &point)))
}
