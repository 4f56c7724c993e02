//! The convex hull of a set of points.

use glam::Vec2;

use super::Convex;
use crate::math::exact::orientation;

impl Convex {
    /// The smallest convex shape around `points`, which may come in any order; `None` if that has more than
    /// [`MAX_CORNERS`](Self::MAX_CORNERS) corners. With no points it is empty.
    pub fn hull(points: &[Vec2]) -> Option<Self> {
        if points.is_empty() || !points.iter().all(|point| point.is_finite()) {
            return Some(Self::EMPTY);
        }
        // Gift wrapping (Jarvis, 1973): go from corner to corner until back at the first.
        let first = leftmost(points);
        let mut corners = [first; Self::MAX_CORNERS];
        let mut count = 1;
        while let Some(next) = next_corner(points, corners[count - 1]).filter(|next| *next != first) {
            *corners.get_mut(count)? = next;
            count += 1;
        }
        Some(Self::from_corners(&corners[..count]))
    }

    /// The hull of no more points than a core can have corners.
    pub(crate) fn hull_of_few(points: &[Vec2]) -> Self {
        debug_assert!(points.len() <= Self::MAX_CORNERS);
        Self::hull(points).unwrap_or(Self::EMPTY)
    }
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
