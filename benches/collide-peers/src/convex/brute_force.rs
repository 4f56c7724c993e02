//! The right answers, found slowly.

use collide::Vec2;

use super::shapes::{Body, Pair};

/// What a cast that misses gives.
pub const MISS: f32 = 2.0;

/// The signed distance with `b` moved by `shift`: separating axes if the cores overlap, else every corner and edge.
pub fn separation(a: &Body, b: &Body, shift: Vec2) -> f32 {
    let placed = |body: &Body, at: Vec2| -> Vec<Vec2> {
        body.points.iter().map(|&point| Vec2::from_angle(body.angle).rotate(point) + at).collect()
    };
    let first = placed(a, Vec2::ZERO);
    let second = placed(b, b.at - a.at + shift);
    let mut axis = f32::MIN;
    let mut nearest = f32::MAX;
    for (edges, corners) in [(&first, &second), (&second, &first)] {
        for (index, &from) in edges.iter().enumerate() {
            let edge = edges[(index + 1) % edges.len()] - from;
            let normal = -edge.perp().normalize();
            axis =
                axis.max(corners.iter().map(|&corner| (corner - from).dot(normal)).fold(f32::MAX, f32::min));
            for &corner in corners {
                let along = ((corner - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
                nearest = nearest.min(corner.distance(from + edge * along));
            }
        }
    }
    (if axis < 0.0 { axis } else { nearest }) - a.radius - b.radius
}

/// When the separation first falls to `target`. It is convex in time, so its least value can be searched for.
pub fn first_time(Pair { a, b, motion }: &Pair, target: f32) -> f32 {
    let at = |t: f32| separation(a, b, *motion * t);
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..28 {
        let third = (high - low) / 3.0;
        if at(low + third) < at(high - third) { high -= third } else { low += third }
    }
    if at(high) > target {
        return MISS;
    }
    low = 0.0;
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        if at(middle) > target { low = middle } else { high = middle }
    }
    high
}
