use glam::Vec2;

use super::intersect::{intersects, overlaps};
use crate::Shape;
use crate::dvec2::ToF64;
use crate::rounded::{Rounded, narrow, narrow_length};

/// The least positive f32: a gap or a depth too small to show must still have its sign.
const LEAST: f32 = f32::from_bits(1);

pub(super) fn signed_distance(a: Shape, b: Shape) -> f32 {
    if a.is_empty() || b.is_empty() {
        return f32::INFINITY;
    }
    let distance = narrow_length(Rounded::of(a).offsets_meeting(&Rounded::of(b)).nearest().distance);
    if !intersects(a, b) {
        distance.max(LEAST)
    } else if overlaps(a, b) {
        distance.min(-LEAST)
    } else {
        0.0
    }
}

pub(super) fn closest_points(a: Shape, b: Shape) -> Option<[Vec2; 2]> {
    if a.is_empty() || b.is_empty() || overlaps(a, b) {
        return None;
    }
    let (a, b) = (Rounded::of(a), Rounded::of(b));
    let normal = a.offsets_meeting(&b).nearest().normal;
    Some([narrow(a.boundary_point(-normal, &b)), narrow(b.boundary_point(normal, &a))])
}

pub(super) fn closest_point(shape: Shape, point: Vec2) -> Option<Vec2> {
    if shape.is_empty() || !point.is_finite() {
        return None;
    }
    if shape.contains_point(point) {
        return Some(point);
    }
    let (shape, point) = (Rounded::of(shape), Rounded::point(point.to_f64()));
    Some(narrow(shape.boundary_point(point.offsets_meeting(&shape).nearest().normal, &point)))
}
