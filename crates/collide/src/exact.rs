//! Comparisons with no rounding error, by the methods of Shewchuk's "Adaptive Precision Floating-Point Arithmetic
//! and Fast Robust Geometric Predicates" (1997).

use core::cmp::Ordering;

use glam::Vec2;

use crate::dvec2::ToF64;
use crate::minkowski::{widen, widen_radius};

/// How the distance from `p` to `q` compares with the sum of `radii`. Nothing may be NaN.
pub(crate) fn compare_distance(p: Vec2, q: Vec2, radii: [f32; 2]) -> Ordering {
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

/// `Greater` if the way from `a` through `b` to `c` turns left, and `Equal` if they are in a line. All are finite.
pub(crate) fn turn_of(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    let [a, b, c] = [a, b, c].map(ToF64::to_f64);
    let (left, right) = ((b.x - a.x) * (c.y - a.y), (b.y - a.y) * (c.x - a.x));
    if (left - right).abs() > (left.abs() + right.abs()) * (4.0 * f64::EPSILON) {
        return left.total_cmp(&right);
    }
    sign_of_sum([a.x * b.y, -a.y * b.x, b.x * c.y, -b.y * c.x, c.x * a.y, -c.y * a.x])
}

/// How `a * b` compares with `c * d`.
#[inline(always)]
pub(crate) fn compare_products([a, b]: [f64; 2], [c, d]: [f64; 2]) -> Ordering {
    // Rounding never swaps two products, and can only make them equal.
    let order = |left: f64, right: f64| left.partial_cmp(&right).unwrap_or(Ordering::Equal);
    order(a * b, c * d).then_with(|| order(product_error(a, b), product_error(c, d)))
}

/// What rounding takes from `a * b`. Halves of 26 bits multiply exactly (Dekker, 1971).
#[cold]
fn product_error(a: f64, b: f64) -> f64 {
    let halves = |value: f64| {
        let scaled = value * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - value);
        (high, value - high)
    };
    let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
    a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low
}

/// The sign of the exact sum. Each addition's rounding error is kept as a part of its own, so the parts grow in
/// size without sharing a digit, and the largest decides.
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
