use glam::{Vec2, Vec4};

use crate::Aabb;
use crate::dvec2::DVec2;
use crate::minkowski::Solid;
use crate::quad::{Quad, greater, lesser};

/// A box that moves in a straight line.
pub(crate) struct Path {
    pub min: DVec2,
    pub max: DVec2,
    pub direction: DVec2,
    /// What the box has left behind by this time is of no interest.
    pub from: f32,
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
        Self { min: shape.min - reach, max: shape.max + reach, direction, from: 0.0 }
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

    /// The path in the form that tests four boxes at once.
    #[inline]
    pub fn slabs(&self) -> Slabs {
        let magnitude = self.min.abs().max(self.max.abs());
        let margin = magnitude * Self::SLACK + f64::from(f32::MIN_POSITIVE);
        let (min, max) = ((self.min - margin).to_f32(), (self.max + margin).to_f32());
        let inverse = [0, 1].map(|axis| {
            let speed = self.direction[axis];
            let is_moderate = magnitude[axis] < Slabs::MODERATE
                && (speed == 0.0 || (1.0 / Slabs::MODERATE..Slabs::MODERATE).contains(&speed.abs()));
            Vec4::splat(if is_moderate { 1.0 / speed as f32 } else { f32::NAN })
        });
        let lanes = |corner: Vec2| [Vec4::splat(corner.x), Vec4::splat(corner.y)];
        Slabs { min: lanes(min), max: lanes(max), inverse, from: Vec4::splat(self.from) }
    }
}

/// The slab test of Kay and Kajiya (1986), in f32, with margins so that it never rules out a true hit.
pub(crate) struct Slabs {
    min: [Vec4; 2],
    max: [Vec4; 2],
    /// One over the speed. It is NaN, and so rules nothing out, on an axis where f32 might overflow.
    inverse: [Vec4; 2],
    from: Vec4,
}

impl Slabs {
    const MODERATE: f64 = 1e18;

    /// Covers the rounding of a time: in proportion, and where it is too small for f32.
    const SLACK: f32 = 8.0 * f32::EPSILON;
    const INSTANT: f32 = 1e-30;

    /// For each of `boxes`, a time no later than the first at which the path meets anything inside it; NaN if it
    /// never does.
    #[inline(always)]
    pub fn arrivals(&self, boxes: &Quad) -> Vec4 {
        let noise = boxes.magnitudes() * Path::NOISE as f32;
        let (mut enter, mut exit) = (self.from, Vec4::INFINITY);
        for axis in 0..2 {
            let low = (boxes.min[axis] - self.max[axis] - noise) * self.inverse[axis];
            let high = (boxes.max[axis] - self.min[axis] + noise) * self.inverse[axis];
            let is_backwards = self.inverse[axis].cmplt(Vec4::ZERO);
            enter = greater(Vec4::select(is_backwards, high, low), enter);
            exit = lesser(Vec4::select(is_backwards, low, high), exit);
        }
        let enter = lesser(enter, Vec4::MAX) * (1.0 - Self::SLACK) - Self::INSTANT;
        Vec4::select(enter.cmple(exit) & boxes.min[0].cmple(boxes.max[0]), enter, Vec4::NAN)
    }
}
