//! The three tests: does a box meet a box, a circle a circle, or a circle a box? Touching counts.
//!
//! Squares round, so the circles' tests leave a near tie to [`near_tie`], which is exact. A shape that is empty, with
//! its sides swapped or its radius negative, meets nothing.

use glam::Vec4;

use super::near_tie::{self, has_negative_radius, is_near_tie};
use crate::math::lanes::lesser;
use crate::shape::{Aabb, Circle};

/// Two boxes meet if, on both axes, each starts no later than the other ends. One gap is enough to part them.
///
/// The CPU makes those four comparisons at once. A box that starts after its own end is empty, so the lesser end counts.
#[inline(always)]
pub(super) fn box_and_box(a: &Aabb, b: &Aabb) -> bool {
    let starts = Vec4::from((a.min, b.min));
    let other_ends = Vec4::from((b.max, a.max));
    let own_ends = Vec4::from((a.max, b.max));
    starts.cmple(lesser(own_ends, other_ends)).all()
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
