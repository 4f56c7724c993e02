use glam::{Vec2, Vec4};

use super::Aabb4;
use crate::math::lanes::{greater, lesser};
use crate::slide::Path;

/// Coordinates and speeds under this, and speeds over its inverse, cannot overflow the test.
const MAX_MAGNITUDE: f64 = 1e18;

/// Covers the rounding of a time, as a fraction of it.
const TIME_SLACK: f32 = 8.0 * f32::EPSILON;

/// Covers the rounding of a time that is too small for f32.
const INSTANT: f32 = 1e-30;

/// A [`Path`] in the form that tests four boxes at once: the slab test of Kay and Kajiya (1986), in f32, with margins
/// so that it never rules out a true hit. Each array has x and then y.
pub(crate) struct Slabs {
    min: [Vec4; 2],
    max: [Vec4; 2],
    /// One over the speed. It is NaN, and so rules nothing out, on an axis where f32 might overflow.
    inverse_speed: [Vec4; 2],
    from: Vec4,
}

impl Slabs {
    #[inline]
    pub fn new(path: &Path) -> Self {
        let magnitude = path.min.abs().max(path.max.abs());
        let margin = magnitude * Path::SLACK + f64::from(f32::MIN_POSITIVE);
        let inverse_speed = [0, 1].map(|axis| {
            // Adding zero turns a negative zero positive.
            let speed = path.direction[axis] + 0.0;
            let is_moderate = magnitude[axis] < MAX_MAGNITUDE
                && (speed == 0.0 || (1.0 / MAX_MAGNITUDE..MAX_MAGNITUDE).contains(&speed.abs()));
            Vec4::splat(if is_moderate { 1.0 / speed as f32 } else { f32::NAN })
        });
        let lanes = |corner: Vec2| [Vec4::splat(corner.x), Vec4::splat(corner.y)];
        Self {
            min: lanes((path.min - margin).to_f32()),
            max: lanes((path.max + margin).to_f32()),
            inverse_speed,
            from: Vec4::splat(path.from),
        }
    }

    /// For each of `boxes`, a time no later than the first at which the path meets anything inside it; NaN if it
    /// never does.
    #[inline(always)]
    pub fn arrivals(&self, boxes: &Aabb4) -> Vec4 {
        self.arrivals_within(boxes, boxes.magnitudes() * Path::SLACK as f32)
    }

    /// [`arrivals`](Self::arrivals) at `boxes` that have their [slack](Path::slack_for) in them already.
    #[inline(always)]
    pub fn arrivals_at_padded(&self, boxes: &Aabb4) -> Vec4 {
        self.arrivals_within(boxes, Vec4::ZERO)
    }

    #[inline(always)]
    fn arrivals_within(&self, boxes: &Aabb4, slack: Vec4) -> Vec4 {
        let mut enter = self.from;
        let mut exit = Vec4::INFINITY;
        for axis in 0..2 {
            let low = (boxes.min[axis] - self.max[axis] - slack) * self.inverse_speed[axis];
            let high = (boxes.max[axis] - (self.min[axis] - slack)) * self.inverse_speed[axis];
            // Each call gives its second value if either is NaN, so a NaN rules nothing out.
            enter = greater(lesser(high, low), enter);
            exit = lesser(greater(low, high), exit);
        }
        let enter = lesser(enter, Vec4::MAX) * (1.0 - TIME_SLACK) - INSTANT;
        let is_in_use = boxes.min[0].cmple(boxes.max[0]);
        Vec4::select(enter.cmple(exit) & is_in_use, enter, Vec4::NAN)
    }
}
