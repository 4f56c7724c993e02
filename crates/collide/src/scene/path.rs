use crate::Aabb;
use crate::dvec2::DVec2;
use crate::minkowski::{Solid, widen};

/// A box that moves in a straight line.
pub(crate) struct Path {
    pub min: DVec2,
    pub max: DVec2,
    pub direction: DVec2,
}

impl Path {
    /// Covers the rounding of the bounds to f32, and of a hit's time.
    const SLACK: f64 = 2.0 * f32::EPSILON as f64;

    /// Covers f64's rounding in a hit test, as a fraction of the largest coordinate in it.
    const NOISE: f64 = 1e-14;

    #[inline(always)]
    pub fn new(shape: &Solid, direction: DVec2) -> Self {
        let shape = shape.boxed();
        let reach =
            shape.radius + (shape.min.abs().max(shape.max.abs()).max_element() + shape.radius) * Self::NOISE;
        Self { min: shape.min - reach, max: shape.max + reach, direction }
    }

    /// All that the box passes over by the time `limit`, if that is finite, with a margin for the rounding in a
    /// hit test against a circle of `radius`.
    #[inline]
    pub fn bounds(&self, limit: f64, radius: f64) -> Option<Aabb> {
        limit.is_finite().then(|| {
            let travel = self.direction * limit.max(0.0);
            let margin = travel.abs().max_element() * Self::SLACK + radius * Self::NOISE;
            let (min, max) = (self.min + travel.min(DVec2::ZERO), self.max + travel.max(DVec2::ZERO));
            Aabb::new((min - margin).to_f32(), (max + margin).to_f32())
        })
    }

    /// A time no later than the first at which the box meets anything that has these `bounds`.
    #[inline]
    pub fn arrival(&self, bounds: &Aabb) -> Option<f64> {
        if bounds.is_empty() {
            return None;
        }
        let (min, max) = (widen(bounds.min), widen(bounds.max));
        let noise = min.abs().max(max.abs()).max_element() * Self::NOISE;
        let low = min - (min.abs() * Self::SLACK + noise) - self.max;
        let high = max + (max.abs() * Self::SLACK + noise) - self.min;
        let (mut enter, mut exit) = (0.0, f64::INFINITY);
        for axis in 0..2 {
            let speed = self.direction[axis];
            if speed != 0.0 {
                let (a, b) = (low[axis] / speed, high[axis] / speed);
                (enter, exit) = (a.min(b).max(enter), a.max(b).min(exit));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        enter *= 1.0 - Self::SLACK;
        (enter <= exit).then_some(enter)
    }
}
