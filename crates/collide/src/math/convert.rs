//! Between f32, in which shapes are stored, and f64, in which they are measured.

use glam::Vec2;

use super::{DVec2, ToF64};

/// Stands in for infinity, so that `inf - inf` and `0 * inf` cannot arise. It is far beyond any f32, and its
/// products with f32s are exact and can be squared without overflow.
pub(crate) const FAR: f64 = (1u128 << 100) as f64 * (1u128 << 100) as f64;

/// `point` in f64, with infinities brought in to [`FAR`]. It must not be NaN.
#[inline(always)]
pub(crate) fn widen(point: Vec2) -> DVec2 {
    point.to_f64().clamp(DVec2::splat(-FAR), DVec2::splat(FAR))
}

/// `radius` in f64. An infinite one becomes long enough to reach past the corners of an infinite box.
#[inline(always)]
pub(crate) fn widen_radius(radius: f32) -> f64 {
    let radius = f64::from(radius);
    if radius < FAR * 4.0 { radius } else { FAR * 4.0 }
}

/// The nearest finite f32 point, with no negative zero.
#[inline(always)]
pub(crate) fn narrow(point: DVec2) -> Vec2 {
    point.to_f32().clamp(Vec2::MIN, Vec2::MAX) + Vec2::ZERO
}

/// The nearest finite f32 point that is not behind the surface through `point` that has the unit `normal`.
#[inline(always)]
pub(crate) fn narrow_outwards(point: DVec2, normal: DVec2) -> Vec2 {
    let nearest = point.to_f32();
    let error = nearest.to_f64() - point;
    // The faces of a box need no rounding.
    if error.dot(normal) == 0.0 {
        return nearest + Vec2::ZERO;
    }
    // A point that is behind by no more than f64's own rounding is on the surface.
    let is_behind = error.dot(normal) < -1e-14 * point.abs().max_element();
    // Which way a point has rounded is chance, so this takes no branch: it counts up or down in the f32's bits.
    let outwards = |axis: usize| {
        let steps = i32::from(is_behind & (error[axis] * normal[axis] < 0.0));
        let leads_to_zero = normal[axis].is_sign_negative() != point[axis].is_sign_negative();
        f32::from_bits(nearest[axis].to_bits().wrapping_add_signed(if leads_to_zero {
            -steps
        } else {
            steps
        }))
    };
    Vec2::new(outwards(0), outwards(1)).clamp(Vec2::MIN, Vec2::MAX) + Vec2::ZERO
}

/// The nearest finite f32, and never a negative zero.
#[inline(always)]
pub(crate) fn narrow_length(length: f64) -> f32 {
    (length as f32).clamp(f32::MIN, f32::MAX) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_outwards_steps_along_the_normal_and_stays_finite() {
        let least = f32::from_bits(1);
        // Each case is a coordinate, the normal's part along it, and what it must round to.
        let cases = [
            (1.0 + 1e-9, 0.6, 1.0f32.next_up()),
            (1.0 - 1e-9, -0.6, 1.0f32.next_down()),
            (-1.0 + 1e-9, 0.6, (-1.0f32).next_up()),
            (1e-200, 0.6, least),
            (-1e-200, -0.6, -least),
            (1e39, 0.6, f32::MAX),
            (1e39, -0.6, f32::MAX),
            (-1e39, -0.6, f32::MIN),
        ];
        for (x, normal_x, expected) in cases {
            let rounded = narrow_outwards(DVec2::new(x, 2.0 + 1e-8), DVec2::new(normal_x, 0.8));
            assert_eq!(rounded.x, expected, "{x} along {normal_x}");
        }
    }
}
