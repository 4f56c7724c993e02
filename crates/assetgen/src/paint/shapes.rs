//! Signed distances from the point `at` to flat shapes. They are negative inside.
//!
//! `a.min(b)` joins two shapes, `a.max(b)` keeps what they share, `-a` is all that is outside one, and `a - r` grows
//! it by `r`. A plain difference is a half-plane: `z - 3.0` is all that is below 3, and `3.0 - z` all that is above.
//! On a model, `shape.max(-x)` thus keeps a shape to the front, and `shape.max(x)` to the back.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::Vec2;

pub fn disc(at: Vec2, center: [f32; 2], radius: f32) -> f32 {
    at.distance(center.into()) - radius
}

/// An ellipse. The result is close to a true distance near the outline, which is where it matters.
pub fn oval(at: Vec2, center: [f32; 2], radii: [f32; 2]) -> f32 {
    let radii = Vec2::from(radii);
    let on_unit_circle = (at - Vec2::from(center)) / radii;
    (on_unit_circle.length() - 1.0) * radii.min_element()
}

/// A rectangle with its corners cut off by `chamfer`.
pub fn panel(at: Vec2, center: [f32; 2], half_size: [f32; 2], chamfer: f32) -> f32 {
    let beyond_sides = (at - Vec2::from(center)).abs() - Vec2::from(half_size);
    let beyond_chamfer = (beyond_sides.x + beyond_sides.y + chamfer) * FRAC_1_SQRT_2;
    beyond_sides.max_element().max(beyond_chamfer)
}

/// All that is within `half_width` of `center`, along one coordinate.
pub fn band(at: f32, center: f32, half_width: f32) -> f32 {
    (at - center).abs() - half_width
}

/// A line of no width through `points`.
pub fn polyline(at: Vec2, points: &[[f32; 2]]) -> f32 {
    points.windows(2).map(|ends| segment(at, ends[0].into(), ends[1].into())).fold(f32::MAX, f32::min)
}

/// A polygon, which may be concave. A point is inside if a ray from it crosses an odd number of edges.
pub fn polygon(at: Vec2, corners: &[[f32; 2]]) -> f32 {
    let mut distance = f32::MAX;
    let mut is_inside = false;
    let mut from = Vec2::from(corners[corners.len() - 1]);
    for to in corners.iter().copied().map(Vec2::from) {
        distance = distance.min(segment(at, from, to));
        let spans_the_ray = (from.y > at.y) != (to.y > at.y);
        let is_ahead = ((to - from).perp_dot(at - from) > 0.0) == (to.y > from.y);
        is_inside ^= spans_the_ray && is_ahead;
        from = to;
    }
    if is_inside { -distance } else { distance }
}

fn segment(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along))
}
