//! The convex hull of a set of points.

use alloc::vec::Vec;

use glam::Vec2;

use super::{Aabb, Convex};
use crate::math::exact::orientation;
use crate::math::{ToF64, min};

/// A point that was meant to be in a line may be off it by this fraction of the largest coordinate: four to eight ulps.
const ROUNDING_PER_COORDINATE: f64 = 4.0 * f32::EPSILON as f64;

/// Far from the origin a few ulps are as big as the shape, so rounding is taken to stop at this fraction of its size.
const MAX_ROUNDING_PER_SIZE: f64 = 1.0 / 1024.0;

impl Convex {
    /// The smallest convex shape around `points`, which may come in any order; `None` if that has more than
    /// [`MAX_CORNERS`](Self::MAX_CORNERS) corners. With no points it is empty.
    ///
    /// Up to eight points are taken exactly. Among more, as in a traced outline, a point that is in a line but for
    /// rounding is no corner, and so may lie a few ulps outside. For a concave outline, use
    /// [`decompose`](Self::decompose).
    pub fn hull(points: &[Vec2]) -> Option<Self> {
        if points.len() <= Self::MAX_CORNERS {
            return Some(Self::hull_of_few(points));
        }
        if !points.iter().all(|point| point.is_finite()) {
            return Some(Self::EMPTY);
        }
        Some(Self::hull_of_few(&true_corners(exact_hull(points))?))
    }

    /// The exact hull of no more points than a core can have corners. It does not allocate.
    pub(crate) fn hull_of_few(points: &[Vec2]) -> Self {
        debug_assert!(points.len() <= Self::MAX_CORNERS);
        if points.is_empty() || !points.iter().all(|point| point.is_finite()) {
            return Self::EMPTY;
        }
        // Gift wrapping (Jarvis, 1973): go from corner to corner until back at the first.
        let first = leftmost(points);
        let mut corners = [first; Self::MAX_CORNERS];
        let mut count = 1;
        while let Some(next) = next_corner(points, corners[count - 1]).filter(|next| *next != first) {
            corners[count] = next;
            count += 1;
        }
        Self::from_corners(&corners[..count])
    }
}

/// The corners of the hull of many points, anticlockwise, by Andrew's monotone chain (1979). Gift wrapping would take
/// time for each corner and each point, and rounding can make corners of most.
fn exact_hull(points: &[Vec2]) -> Vec<Vec2> {
    // Adding zero makes a negative zero sort as zero does.
    let mut points: Vec<Vec2> = points.iter().map(|point| *point + Vec2::ZERO).collect();
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = Vec::new();
    for _lower_then_upper_half in 0..2 {
        let start = corners.len();
        for &point in &points {
            while matches!(corners[start..], [.., a, b] if orientation(a, b, point).is_le()) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}

/// The corners of `hull` that are more than rounding; `None` if they are too many for a core.
fn true_corners(mut hull: Vec<Vec2>) -> Option<Vec<Vec2>> {
    let bounds = Aabb::around(&hull);
    let rounding = min(
        f64::from(bounds.sides().abs().max_element()) * ROUNDING_PER_COORDINATE,
        f64::from(bounds.size().max_element()) * MAX_ROUNDING_PER_SIZE,
    );
    let is_straight = |run: &[Vec2]| {
        let start = run[0].to_f64();
        let chord = run[run.len() - 1].to_f64() - start;
        let is_on_chord = |point: &Vec2| {
            let along = ((point.to_f64() - start).dot(chord) / chord.length_squared()).clamp(0.0, 1.0);
            (point.to_f64() - start - chord * along).length() <= rounding
        };
        run.iter().all(is_on_chord)
    };

    // The point that is farthest from any other is a true corner, so the sides are followed from there and back to it.
    let distance = |at: &usize| hull[*at].to_f64().distance_squared(hull[0].to_f64());
    let farthest = (0..hull.len()).max_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    hull.rotate_left(farthest);
    hull.push(hull[0]);
    let mut corners = Vec::new();
    let mut rest = &hull[..];
    while rest.len() > 1 {
        if corners.len() == Convex::MAX_CORNERS {
            return None;
        }
        corners.push(rest[0]);
        let end = (2..rest.len()).take_while(|end| is_straight(&rest[..=*end])).last().unwrap_or(1);
        rest = &rest[end..];
    }
    Some(corners)
}

/// The order of points from left to right, and then upwards.
pub(super) fn comes_before(a: Vec2, b: Vec2) -> bool {
    (a.x, a.y) < (b.x, b.y)
}

fn leftmost(points: &[Vec2]) -> Vec2 {
    points.iter().fold(points[0], |first, &point| if comes_before(point, first) { point } else { first })
}

/// The point that has no other to its right, as seen from `corner`; of several in a line, the farthest.
fn next_corner(points: &[Vec2], corner: Vec2) -> Option<Vec2> {
    let others = points.iter().copied().filter(|point| *point != corner);
    others.reduce(|best, point| {
        let turn = orientation(corner, best, point);
        let is_farther = comes_before(corner, best) == comes_before(best, point);
        if turn.is_lt() || (turn.is_eq() && is_farther) { point } else { best }
    })
}
