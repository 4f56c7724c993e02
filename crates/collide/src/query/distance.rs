//! How far apart two shapes are, and their nearest points.

use core::cmp::Ordering;

use glam::Vec2;

use super::minkowski::{DShape, RoundedPolygon, Sat};
use super::{intersects, overlaps};
use crate::math::{ToF64, narrow, narrow_length};
use crate::shape::ShapeRef;

/// The least positive f32: a gap or a depth too small to show must still have its sign.
const MIN_GAP: f32 = f32::from_bits(1);

/// The width of the gap, or minus the depth of the overlap; infinite if a shape is empty.
#[inline(always)]
pub(crate) fn signed_distance(a: ShapeRef, b: ShapeRef) -> f32 {
    if a.is_empty() || b.is_empty() {
        f32::INFINITY
    } else if a.is_convex() || b.is_convex() {
        convex_distance(a, b)
    } else {
        upright_distance(a, b)
    }
}

/// The signed distance between shapes whose sides all run along the axes.
#[inline(always)]
fn upright_distance(a: ShapeRef, b: ShapeRef) -> f32 {
    // A comparison gives `Less` for an overlap and `Equal` for a touch, with no branch.
    let sign = if intersects(a, b) { false.cmp(&overlaps(a, b)) } else { Ordering::Greater };
    with_sign(DShape::of(a).nearest(&DShape::of(b)).distance, sign)
}

fn convex_distance(a: ShapeRef, b: ShapeRef) -> f32 {
    match Sat::ask(a, b, |sat| sat.distance()) {
        Some(distance) => narrow_length(distance),
        None => close_distance(a, b),
    }
}

/// The signed distance where the separating axis test could not tell.
#[inline(never)]
fn close_distance(a: ShapeRef, b: ShapeRef) -> f32 {
    if !(a.is_slanted() || b.is_slanted()) {
        return upright_distance(a, b);
    }
    let (distance, sign) = RoundedPolygon::difference(&DShape::of(a), &DShape::of(b)).distance();
    // As in `intersects`, the bounds have the last word.
    with_sign(distance, if a.bounds().intersects(&b.bounds()) { sign } else { Ordering::Greater })
}

/// `distance` in f32, with the `sign` that the exact tests give it.
#[inline(always)]
pub(super) fn with_sign(distance: f64, sign: Ordering) -> f32 {
    let sign = f32::from(sign as i8);
    (narrow_length(distance) * sign).max(MIN_GAP) * sign
}

#[inline]
pub(super) fn closest_points(a: ShapeRef, b: ShapeRef) -> Option<[Vec2; 2]> {
    if a.is_empty() || b.is_empty() || overlaps(a, b) {
        return None;
    }
    let (a, b) = (DShape::of(a), DShape::of(b));
    let normal = a.nearest(&b).normal;
    Some([narrow(a.boundary_point(-normal, &b)), narrow(b.boundary_point(normal, &a))])
}

#[inline]
pub(super) fn closest_point(shape: ShapeRef, point: Vec2) -> Option<Vec2> {
    if shape.is_empty() || !point.is_finite() {
        return None;
    }
    if intersects(shape, ShapeRef::point(point)) {
        return Some(point);
    }
    let shape = DShape::of(shape);
    let point = DShape::point(point.to_f64());
    let normal = point.nearest(&shape).normal;
    Some(narrow(shape.boundary_point(normal, &point)))
}
