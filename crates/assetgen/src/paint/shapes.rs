//! Signed distances to flat shapes: negative inside. `min` joins two, and `max` keeps what they share.

use glam::Vec2;

pub fn disc(at: Vec2, centre: [f32; 2], radius: f32) -> f32 {
    at.distance(centre.into()) - radius
}

/// Close to a true distance near the outline, which is where it matters.
pub fn oval(at: Vec2, centre: [f32; 2], radii: [f32; 2]) -> f32 {
    (((at - Vec2::from(centre)) / Vec2::from(radii)).length() - 1.0) * radii[0].min(radii[1])
}

/// A rectangle with its corners cut by `cut`.
pub fn panel(at: Vec2, centre: [f32; 2], half: [f32; 2], cut: f32) -> f32 {
    let beyond = (at - Vec2::from(centre)).abs() - Vec2::from(half);
    beyond.max_element().max((beyond.x + beyond.y + cut) * std::f32::consts::FRAC_1_SQRT_2)
}

/// Everything within `half` of `centre`, along one coordinate.
pub fn band(at: f32, centre: f32, half: f32) -> f32 {
    (at - centre).abs() - half
}

fn segment(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
    at.distance(from.lerp(to, along))
}

/// The distance to a line through `points`.
pub fn stroke(at: Vec2, points: &[[f32; 2]]) -> f32 {
    points.windows(2).map(|pair| segment(at, pair[0].into(), pair[1].into())).fold(f32::MAX, f32::min)
}

pub fn polygon(at: Vec2, corners: &[[f32; 2]]) -> f32 {
    let (mut distance, mut inside) = (f32::MAX, false);
    let mut from = Vec2::from(corners[corners.len() - 1]);
    for to in corners.iter().copied().map(Vec2::from) {
        distance = distance.min(segment(at, from, to));
        inside ^=
            (from.y > at.y) != (to.y > at.y) && ((to - from).perp_dot(at - from) > 0.0) == (to.y > from.y);
        from = to;
    }
    if inside { -distance } else { distance }
}
