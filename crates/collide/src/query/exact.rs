//! Compares a distance with a sum of radii, with no rounding error.

use core::cmp::Ordering;

use glam::Vec2;

use crate::rounded::{widen, widen_radius};

/// How the distance from `p` to `q` compares with the sum of `radii`. Nothing may be NaN.
pub(super) fn compare_distance(p: Vec2, q: Vec2, radii: [f32; 2]) -> Ordering {
    let (p, q, [r, s]) = (widen(p), widen(q), radii.map(widen_radius));
    let (distance_squared, reach_squared) = (p.distance_squared(q), (r + s) * (r + s));
    let difference = distance_squared - reach_squared;
    // Each side has been rounded at most four times, by half an epsilon.
    if difference.abs() > (distance_squared + reach_squared) * (4.0 * f64::EPSILON) {
        return difference.total_cmp(&0.0);
    }
    // Multiplied out, every term is a product of two f32s, which f64 holds exactly.
    sign_of_sum([
        p.x * p.x,
        -2.0 * p.x * q.x,
        q.x * q.x,
        p.y * p.y,
        -2.0 * p.y * q.y,
        q.y * q.y,
        -r * r,
        -2.0 * r * s,
        -s * s,
    ])
}

/// The sign of the exact sum. Each addition's rounding error is kept as a part of its own (Shewchuk's
/// expansions), so the parts grow in size without sharing a digit, and the largest decides.
fn sign_of_sum<const N: usize>(mut parts: [f64; N]) -> Ordering {
    for next in 1..N {
        for earlier in 0..next {
            (parts[next], parts[earlier]) = sum_and_error(parts[next], parts[earlier]);
        }
    }
    parts.iter().rfind(|part| **part != 0.0).map_or(Ordering::Equal, |part| part.total_cmp(&0.0))
}

fn sum_and_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_rounded = sum - a;
    (sum, (a - (sum - b_rounded)) + (b - b_rounded))
}
