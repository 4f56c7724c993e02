//! The smallest circle around a set of points.

use glam::Vec2;

use crate::math::{DVec2, ToF64, sqrt};
use crate::shape::{Aabb, Circle};

/// Only rounding could keep the search going for this long.
const MAX_ROUNDS: usize = 256;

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
        // After Elzinga and Hearn (1972): take in the farthest point until none is outside. The circle grows each
        // time, and a handful of rounds is usual.
        let first = points[0].to_f64();
        let mut basis = Basis { center: first, radius_squared: 0.0, points: [first; 3] };
        for _ in 0..MAX_ROUNDS {
            let outermost = farthest(points, basis.center);
            if outermost.distance_squared(basis.center) <= basis.radius_squared * (1.0 + 1e-12) {
                break;
            }
            basis = basis.grown_to(outermost);
        }

        // Rounding moves the centre, so the radius is measured again from there.
        let center = basis.center.to_f32();
        let radius_squared = farthest(points, center.to_f64()).distance_squared(center.to_f64());
        let mut circle = Self::new(center, sqrt(radius_squared) as f32);
        while !points.iter().all(|point| circle.contains_point(*point)) {
            circle.radius = circle.radius.next_up();
        }
        circle
    }
}

fn farthest(points: &[Vec2], from: DVec2) -> DVec2 {
    let mut best = from;
    let mut best_squared = 0.0;
    for point in points.iter().map(|point| point.to_f64()) {
        if point.distance_squared(from) > best_squared {
            best = point;
            best_squared = point.distance_squared(from);
        }
    }
    best
}

/// A circle, and the points on it that fix it. They may repeat.
#[derive(Clone, Copy)]
struct Basis {
    center: DVec2,
    radius_squared: f64,
    points: [DVec2; 3],
}

impl Basis {
    /// The smallest circle that holds these points and `new`, which is outside and so must lie on it.
    fn grown_to(&self, new: DVec2) -> Self {
        let [a, b, c] = self.points;
        let circles = [[a, a], [b, b], [c, c], [a, b], [b, c], [c, a]].map(|[p, q]| {
            let to_center = circumcenter(p - new, q - new);
            let reaches = [a, b, c, new].map(|point| (point - new).distance_squared(to_center));
            Self {
                center: new + to_center,
                radius_squared: reaches.into_iter().fold(0.0, f64::max),
                points: [new, p, q],
            }
        });
        circles.into_iter().min_by(|a, b| a.radius_squared.total_cmp(&b.radius_squared)).unwrap_or(*self)
    }
}

/// The centre of the circle through the origin, `u` and `v`; if they are in a line, halfway to `u`.
fn circumcenter(u: DVec2, v: DVec2) -> DVec2 {
    let cross = u.perp_dot(v);
    if cross == 0.0 {
        return u * 0.5;
    }
    (u * v.length_squared() - v * u.length_squared()).perp() / (2.0 * cross)
}
