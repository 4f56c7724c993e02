//! Finds the pixels that a triangle covers.

use glam::{Vec2, Vec3, vec2, vec3};

/// A pixel's centre may be outside a triangle by this much of a weight, so that none falls between two neighbours.
const TOLERANCE: f32 = 1e-4;

/// The barycentric weights of a triangle's corners at `point`. All are positive inside it.
pub fn weights([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3 {
    let doubled_area = (b - a).perp_dot(c - a);
    let of_b = (point - a).perp_dot(c - a) / doubled_area;
    let of_c = (b - a).perp_dot(point - a) / doubled_area;
    vec3(1.0 - of_b - of_c, of_b, of_c)
}

/// Mixes the values at a triangle's corners by their [`weights`].
pub fn interpolate([a, b, c]: [Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// Calls `visit` with the index, the centre and the [`weights`] of each covered pixel of an image `size` square.
pub fn fill(corners: [Vec2; 3], size: usize, mut visit: impl FnMut(usize, Vec2, Vec3)) {
    let [a, b, c] = corners;
    let low = a.min(b).min(c);
    let high = a.max(b).max(c).min(Vec2::splat(size as f32 - 1.0));
    for y in low.y as usize..=high.y as usize {
        for x in low.x as usize..=high.x as usize {
            let center = vec2(x as f32 + 0.5, y as f32 + 0.5);
            let weights = weights(corners, center);
            if weights.cmpge(Vec3::splat(-TOLERANCE)).all() {
                visit(y * size + x, center, weights);
            }
        }
    }
}
