//! The box and the circle around a set of points.

use glam::Vec2;

use crate::dvec2::{DVec2, ToF64, sqrt};
use crate::{Aabb, Circle};

impl Aabb {
    /// The smallest box that holds `points`; empty if there are none, or if one is not finite.
    pub fn around(points: &[Vec2]) -> Self {
        if !points.iter().all(|point| point.is_finite()) {
            return Self::EMPTY;
        }
        points.iter().fold(Self::EMPTY, |all, point| Self::new(all.min.min(*point), all.max.max(*point)))
    }
}

impl Circle {
    /// The smallest circle that holds `points`, to within the rounding of its centre; empty if there are none, or
    /// if one is not finite. It [contains](Self::contains_point) every one of them.
    ///
    /// ```
    /// # use collide::{Circle, Vec2};
    /// let points = [Vec2::new(-5.0, 0.0), Vec2::new(3.0, 4.0), Vec2::new(3.0, -4.0), Vec2::ONE];
    /// assert_eq!(Circle::around(&points), Circle::new(Vec2::ZERO, 5.0));
    /// ```
    pub fn around(points: &[Vec2]) -> Self {
        if Aabb::around(points).is_empty() {
            return Self::new(Vec2::ZERO, -1.0);
        }
        let farthest = |from: DVec2| {
            let reaches = points.iter().map(|point| (point.to_f64().distance_squared(from), point.to_f64()));
            reaches.fold((0.0, from), |best, next| if next.0 > best.0 { next } else { best })
        };
        // After Elzinga and Hearn (1972): take in the farthest point until none is outside. The circle grows each
        // time, and a handful of rounds is usual.
        let first = points[0].to_f64();
        let mut circle = Basis { center: first, radius_squared: 0.0, points: [first; 3] };
        for _ in 0..MAX_ROUNDS {
            let (reach_squared, outside) = farthest(circle.center);
            if reach_squared <= circle.radius_squared * (1.0 + 1e-12) {
                break;
            }
            circle = circle.reaching(outside);
        }
        let center = circle.center.to_f32();
        let mut circle = Self::new(center, sqrt(farthest(center.to_f64()).0) as f32);
        while !points.iter().all(|point| circle.contains_point(*point)) {
            circle.radius = circle.radius.next_up();
        }
        circle
    }
}

/// Only rounding could keep the search going for this long.
const MAX_ROUNDS: usize = 256;

/// A circle, and the points on it that fix it. They may repeat.
#[derive(Clone, Copy)]
struct Basis {
    center: DVec2,
    radius_squared: f64,
    points: [DVec2; 3],
}

impl Basis {
    /// The smallest circle that holds these points and `new`, which is outside and so must lie on it.
    fn reaching(&self, new: DVec2) -> Self {
        let [a, b, c] = self.points;
        let circles = [[a, a], [b, b], [c, c], [a, b], [b, c], [c, a]].map(|[p, q]| {
            let (u, v) = (p - new, q - new);
            let from_new = match u.perp_dot(v) {
                0.0 => u * 0.5,
                cross => (u * v.length_squared() - v * u.length_squared()).perp() / (2.0 * cross),
            };
            let reaches = [a, b, c, new].map(|point| (point - new).distance_squared(from_new));
            Self {
                center: new + from_new,
                radius_squared: reaches.into_iter().fold(0.0, f64::max),
                points: [new, p, q],
            }
        });
        circles.into_iter().min_by(|a, b| a.radius_squared.total_cmp(&b.radius_squared)).unwrap_or(*self)
    }
}
