//! The three yes-or-no tests.

use core::cmp::Ordering;

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::any_shape::ShapeRef;
use crate::exact::compare_distance;
use crate::minkowski::{Difference, Outline, Sieve, Solid, with_difference};
use crate::quad::lesser;
use crate::{Aabb, Circle, Shape};

#[inline(always)]
pub(crate) fn intersects(a: ShapeRef, b: ShapeRef) -> bool {
    match (a, b) {
        (ShapeRef::Plain(a), ShapeRef::Plain(b)) => plain_intersects(a, b),
        _ => boxes_intersect(&a.bounds(), &b.bounds()) && convex_side(a, b).is_le(),
    }
}

#[inline(always)]
pub(crate) fn overlaps(a: ShapeRef, b: ShapeRef) -> bool {
    match (a, b) {
        (ShapeRef::Plain(a), ShapeRef::Plain(b)) => plain_overlaps(a, b),
        _ => boxes_intersect(&a.bounds(), &b.bounds()) && convex_side(a, b).is_lt(),
    }
}

/// The sign of the signed distance. Neither shape is empty.
fn convex_side(a: ShapeRef, b: ShapeRef) -> Ordering {
    match Sieve::ask(a, b, |sieve| sieve.overlap()) {
        Some(overlap) => {
            if overlap {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        }
        None => close_side(a, b),
    }
}

#[inline(never)]
fn close_side(a: ShapeRef, b: ShapeRef) -> Ordering {
    with_difference!(Solid::of(a), Solid::of(b), |offsets| offsets.side())
}

#[inline(always)]
fn plain_intersects(a: Shape, b: Shape) -> bool {
    match (a, b) {
        (Shape::Aabb(a), Shape::Aabb(b)) => boxes_intersect(&a, &b),
        (Shape::Circle(a), Shape::Circle(b)) => quick_circles(&a, &b)
            .unwrap_or_else(|| exact_circles(a.center, a.radius, b.center, b.radius).is_le()),
        (Shape::Aabb(aabb), Shape::Circle(circle)) | (Shape::Circle(circle), Shape::Aabb(aabb)) => {
            quick_circle_box(&circle, &aabb).unwrap_or_else(|| exact_circle_box(circle, aabb).is_le())
        }
    }
}

#[inline(always)]
fn plain_overlaps(a: Shape, b: Shape) -> bool {
    match (a, b) {
        (Shape::Aabb(a), Shape::Aabb(b)) => {
            let (mins, maxes) = corners(&a, &b);
            (mins.cmple(maxes) & mins.cmplt(maxes.zwxy())).all()
        }
        (Shape::Circle(a), Shape::Circle(b)) => quick_circles(&a, &b)
            .unwrap_or_else(|| exact_circles(a.center, a.radius, b.center, b.radius).is_lt()),
        (Shape::Aabb(aabb), Shape::Circle(circle)) | (Shape::Circle(circle), Shape::Aabb(aabb)) => {
            quick_circle_box(&circle, &aabb).unwrap_or_else(|| exact_circle_box(circle, aabb).is_lt())
        }
    }
}

/// Calling [`Aabb::intersects`] from this file would make [`intersects`] recursive, and so never inlined.
#[inline(always)]
fn boxes_intersect(a: &Aabb, b: &Aabb) -> bool {
    let (mins, maxes) = corners(a, b);
    // A NaN among the maxes is the second operand in one lane, and so comes through.
    mins.cmple(lesser(maxes, maxes.zwxy())).all()
}

/// Both `min` corners and both `max` corners. Compared straight, they show that neither box is empty, and
/// crosswise that no axis has a gap.
#[inline(always)]
fn corners(a: &Aabb, b: &Aabb) -> (Vec4, Vec4) {
    (Vec4::from((a.min, b.min)), Vec4::from((a.max, b.max)))
}

/// Rounding moves the two squares in [`clearly_within`] by less than this many floats in all.
const DOUBT_ULPS: u32 = 16;

/// Whether `offset` is shorter than `reach`, or `None` if f32 cannot tell, because their squares are within
/// rounding of each other. Counting floats between them also covers squares that overflow or vanish.
#[inline(always)]
fn clearly_within(offset: Vec2, reach: f32) -> Option<bool> {
    let (distance_squared, reach_squared) = (offset.length_squared(), reach * reach);
    let apart = distance_squared.to_bits().wrapping_sub(reach_squared.to_bits());
    (apart.wrapping_add(DOUBT_ULPS) > 2 * DOUBT_ULPS).then_some(distance_squared < reach_squared)
}

/// Whether the circles overlap, or `None` if they may only touch, or need a closer look for another reason.
#[inline(always)]
pub(super) fn quick_circles(a: &Circle, b: &Circle) -> Option<bool> {
    let within = clearly_within(a.center - b.center, a.radius + b.radius)?;
    ((a.radius.to_bits() | b.radius.to_bits()).cast_signed() >= 0).then_some(within)
}

#[inline(always)]
fn quick_circle_box(circle: &Circle, aabb: &Aabb) -> Option<bool> {
    let closest = circle.center.max(aabb.min).min(aabb.max);
    let within = clearly_within(circle.center - closest, circle.radius)?;
    Some(within & (circle.radius >= 0.0) & !aabb.is_empty())
}

/// The sign of the signed distance. The circles come in pieces, so that callers need not copy them to the stack.
#[cold]
fn exact_circles(a: Vec2, a_radius: f32, b: Vec2, b_radius: f32) -> Ordering {
    let (a, b) = (Circle::new(a, a_radius), Circle::new(b, b_radius));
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
