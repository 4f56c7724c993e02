//! What makes the circles' tests exact: knowing when f32 cannot tell, and then working with no rounding error.
//!
//! An [`Ordering`] here is the sign of the gap: `Less` for an overlap, `Equal` for a touch, and `Greater` for shapes
//! that are apart or empty.

use core::cmp::Ordering;

use glam::Vec2;

use crate::math::exact::compare_distance;
use crate::shape::{Aabb, Circle};

/// Rounding moves a squared distance and a squared reach by less than this many floats in all.
const MAX_ERROR_ULPS: u32 = 16;

/// Whether two squares are so close that rounding could have swapped them. Counting the floats between them also
/// covers squares that overflow or vanish.
#[inline(always)]
pub(super) fn is_near_tie(a_squared: f32, b_squared: f32) -> bool {
    let floats_apart = a_squared.to_bits().wrapping_sub(b_squared.to_bits());
    floats_apart.wrapping_add(MAX_ERROR_ULPS) <= 2 * MAX_ERROR_ULPS
}

/// Whether either radius has its sign bit set. Such a circle is empty, which squaring would hide.
#[inline(always)]
pub(super) fn has_negative_radius(a: &Circle, b: &Circle) -> bool {
    (a.radius.to_bits() | b.radius.to_bits()).cast_signed() < 0
}

/// Whether the circles overlap, or `None` if f32 cannot tell.
#[inline(always)]
pub(super) fn circles_clearly_overlap(a: &Circle, b: &Circle) -> Option<bool> {
    let distance_squared = a.center.distance_squared(b.center);
    let reach = a.radius + b.radius;
    let is_doubtful = is_near_tie(distance_squared, reach * reach) || has_negative_radius(a, b);
    (!is_doubtful).then_some(distance_squared < reach * reach)
}

/// Whether the circle overlaps the box, or `None` if f32 cannot tell.
#[inline(always)]
pub(super) fn circle_clearly_overlaps_box(circle: &Circle, aabb: &Aabb) -> Option<bool> {
    let nearest = circle.center.max(aabb.min).min(aabb.max);
    let distance_squared = circle.center.distance_squared(nearest);
    let reach = circle.radius;
    let overlaps = (distance_squared < reach * reach) & (reach >= 0.0) & !aabb.is_empty();
    (!is_near_tie(distance_squared, reach * reach)).then_some(overlaps)
}

/// The sign of the gap between two circles.
#[inline(always)]
pub(super) fn circle_and_circle(a: &Circle, b: &Circle) -> Ordering {
    // The circles go in pieces, which stay in registers. Whole, every caller would first copy them to the stack.
    #[cold]
    fn in_pieces(a: Vec2, a_radius: f32, b: Vec2, b_radius: f32) -> Ordering {
        if Circle::new(a, a_radius).is_empty() || Circle::new(b, b_radius).is_empty() {
            return Ordering::Greater;
        }
        compare_distance(a, b, [a_radius, b_radius])
    }
    in_pieces(a.center, a.radius, b.center, b.radius)
}

/// The sign of the gap between a circle and a box.
#[cold]
pub(super) fn circle_and_box(circle: Circle, aabb: Aabb) -> Ordering {
    if circle.is_empty() || aabb.is_empty() {
        return Ordering::Greater;
    }
    let is_center_inside = (aabb.min.cmplt(circle.center) & circle.center.cmplt(aabb.max)).all();
    if is_center_inside {
        return Ordering::Less;
    }
    let nearest = circle.center.clamp(aabb.min, aabb.max);
    compare_distance(circle.center, nearest, [circle.radius, 0.0])
}
