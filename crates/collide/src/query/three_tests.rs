//! The three tests: does a box meet a box, a circle a circle, or a circle a box? Touching counts.
//!
//! They use `&` and `|` rather than `&&` and `||`, because a few more comparisons cost less than a branch that the CPU
//! guesses wrong. Squares round, so the circles' tests leave a near tie to [`near_tie`], which is exact.

use super::near_tie::{self, has_negative_radius, is_near_tie};
use crate::shape::{Aabb, Circle};

/// Two boxes meet if, on both axes, each begins no later than the other ends. One gap is enough to part them.
#[inline(always)]
pub(super) fn box_and_box(a: &Aabb, b: &Aabb) -> bool {
    let meet_along_x = (a.min.x <= b.max.x) & (b.min.x <= a.max.x);
    let meet_along_y = (a.min.y <= b.max.y) & (b.min.y <= a.max.y);
    meet_along_x & meet_along_y & !a.is_empty() & !b.is_empty()
}

/// Two circles meet if their centres are no farther apart than the sum of their radii.
#[inline(always)]
pub(super) fn circle_and_circle(a: &Circle, b: &Circle) -> bool {
    let distance_squared = a.center.distance_squared(b.center);
    let reach = a.radius + b.radius;
    if is_near_tie(distance_squared, reach * reach) || has_negative_radius(a, b) {
        return near_tie::circle_and_circle(a, b).is_le();
    }
    distance_squared < reach * reach
}

/// A circle meets a box if it reaches the box's nearest point, which is its own centre clamped to the box.
#[inline(always)]
pub(super) fn circle_and_box(circle: &Circle, aabb: &Aabb) -> bool {
    let nearest = circle.center.max(aabb.min).min(aabb.max);
    let distance_squared = circle.center.distance_squared(nearest);
    let reach = circle.radius;
    if is_near_tie(distance_squared, reach * reach) {
        return near_tie::circle_and_box(*circle, *aabb).is_le();
    }
    (distance_squared < reach * reach) & (reach >= 0.0) & !aabb.is_empty()
}
