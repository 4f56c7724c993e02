//! The three yes-or-no tests.

use core::cmp::Ordering;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::exact::compare_distance;
use crate::{Aabb, Circle, Shape};

#[inline(always)]
pub(super) fn intersects(a: Shape, b: Shape) -> bool {
    match (a, b) {
        (Shape::Aabb(a), Shape::Aabb(b)) => {
            let (mins, maxes) = corners(&a, &b);
            (mins.cmple(maxes) & mins.cmple(maxes.zwxy())).all()
        }
        (Shape::Circle(a), Shape::Circle(b)) => {
            quick_circles(&a, &b).unwrap_or_else(|| exact_circles(a, b).is_le())
        }
        (Shape::Aabb(aabb), Shape::Circle(circle)) | (Shape::Circle(circle), Shape::Aabb(aabb)) => {
            quick_circle_box(&circle, &aabb).unwrap_or_else(|| exact_circle_box(circle, aabb).is_le())
        }
    }
}

#[inline(always)]
pub(super) fn overlaps(a: Shape, b: Shape) -> bool {
    match (a, b) {
        (Shape::Aabb(a), Shape::Aabb(b)) => {
            let (mins, maxes) = corners(&a, &b);
            (mins.cmple(maxes) & mins.cmplt(maxes.zwxy())).all()
        }
        (Shape::Circle(a), Shape::Circle(b)) => {
            quick_circles(&a, &b).unwrap_or_else(|| exact_circles(a, b).is_lt())
        }
        (Shape::Aabb(aabb), Shape::Circle(circle)) | (Shape::Circle(circle), Shape::Aabb(aabb)) => {
            quick_circle_box(&circle, &aabb).unwrap_or_else(|| exact_circle_box(circle, aabb).is_lt())
        }
    }
}

/// Both `min` corners and both `max` corners. Compared straight, they show that neither box is empty, and
/// crosswise that no axis has a gap.
#[inline(always)]
fn corners(a: &Aabb, b: &Aabb) -> (Vec4, Vec4) {
    (Vec4::from((a.min, b.min)), Vec4::from((a.max, b.max)))
}

/// Whether `offset` is shorter than `reach`, or `None` if f32 cannot tell: the two are within rounding of each
/// other, or something overflowed, underflowed or is NaN.
#[inline(always)]
fn clearly_within(offset: Vec2, reach: f32) -> Option<bool> {
    let (distance_squared, reach_squared) = (offset.length_squared(), reach * reach);
    let doubt = (distance_squared + reach_squared) * (4.0 * f32::EPSILON) + f32::MIN_POSITIVE;
    ((distance_squared - reach_squared).abs() > doubt).then_some(distance_squared < reach_squared)
}

#[inline(always)]
fn quick_circles(a: &Circle, b: &Circle) -> Option<bool> {
    let within = clearly_within(a.center - b.center, a.radius + b.radius)?;
    (a.radius.is_sign_positive() & b.radius.is_sign_positive()).then_some(within)
}

#[inline(always)]
fn quick_circle_box(circle: &Circle, aabb: &Aabb) -> Option<bool> {
    let closest = circle.center.max(aabb.min).min(aabb.max);
    let within = clearly_within(circle.center - closest, circle.radius)?;
    Some(within & (circle.radius >= 0.0) & !aabb.is_empty())
}

/// The sign of the signed distance.
#[cold]
fn exact_circles(a: Circle, b: Circle) -> Ordering {
    if a.is_empty() || b.is_empty() {
        return Ordering::Greater;
    }
    compare_distance(a.center, b.center, [a.radius, b.radius])
}

/// The sign of the signed distance.
#[cold]
fn exact_circle_box(circle: Circle, aabb: Aabb) -> Ordering {
    if circle.is_empty() || aabb.is_empty() {
        return Ordering::Greater;
    }
    if (aabb.min.cmplt(circle.center) & circle.center.cmplt(aabb.max)).all() {
        return Ordering::Less;
    }
    compare_distance(circle.center, circle.center.clamp(aabb.min, aabb.max), [circle.radius, 0.0])
}
