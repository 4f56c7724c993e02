//! Comparisons with no rounding error, by the methods of Shewchuk's "Adaptive Precision Floating-Point Arithmetic
//! and Fast Robust Geometric Predicates" (1997).
//!
//! Each first works in plain f64, and takes the long way only if the answer is within rounding of a tie.

use core::cmp::Ordering;

use glam::Vec2;

use super::{ToF64, widen, widen_radius};

/// Each side of a comparison below has been rounded at most four times, by half an epsilon.
const MAX_ERROR: f64 = 4.0 * f64::EPSILON;

/// How the distance from `p` to `q` compares with the sum of `radii`. Nothing may be NaN.
pub(crate) fn compare_distance(p: Vec2, q: Vec2, radii: [f32; 2]) -> Ordering {
    let [p, q] = [p, q].map(widen);
    let [r, s] = radii.map(widen_radius);
    let distance_squared = p.distance_squared(q);
    let reach_squared = (r + s) * (r + s);
    let difference = distance_squared - reach_squared;
    if difference.abs() > (distance_squared + reach_squared) * MAX_ERROR {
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
pub(crate) fn orientation(a: Vec2, b: Vec2, c: Vec2) -> Ordering {
    let [a, b, c] = [a, b, c].map(ToF64::to_f64);
    let left = (b.x - a.x) * (c.y - a.y);
    let right = (b.y - a.y) * (c.x - a.x);
    if (left - right).abs() > (left.abs() + right.abs()) * MAX_ERROR {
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
    let (a_high, a_low) = halves(a);
    let (b_high, b_low) = halves(b);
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
    let largest = parts.iter().rfind(|part| **part != 0.0);
    largest.map_or(Ordering::Equal, |part| part.total_cmp(&0.0))
}

/// `a + b` as it rounds, and what the rounding took.
fn sum_and_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_rounded = sum - a;
    let a_rounded = sum - b_rounded;
    (sum, (a - a_rounded) + (b - b_rounded))
}
