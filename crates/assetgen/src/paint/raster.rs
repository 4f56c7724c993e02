//! Finds the pixels that a triangle covers.

use glam::{Vec2, Vec3, vec2, vec3};

/// The weights of a triangle's corners at `point`; all are positive inside it.
pub fn weights([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3 {
    let area = (b - a).perp_dot(c - a);
    let (second, third) = ((point - a).perp_dot(c - a) / area, (b - a).perp_dot(point - a) / area);
    vec3(1.0 - second - third, second, third)
}

/// Visits the index, the centre and the corner weights of each covered pixel of an image `size` square.
pub fn fill(corners: [Vec2; 3], size: usize, mut visit: impl FnMut(usize, Vec2, Vec3)) {
    let [a, b, c] = corners;
    let low = a.min(b).min(c);
    let high = a.max(b).max(c).min(Vec2::splat(size as f32 - 1.0));
    for y in low.y as usize..=high.y as usize {
        for x in low.x as usize..=high.x as usize {
            let centre = vec2(x as f32 + 0.5, y as f32 + 0.5);
            let weights = weights(corners, centre);
            if weights.cmpge(Vec3::splat(-1e-4)).all() {
                visit(y * size + x, centre, weights);
            }
        }
    }
}
