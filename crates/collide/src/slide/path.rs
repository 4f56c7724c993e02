use crate::math::DVec2;
use crate::query::minkowski::DShape;
use crate::shape::Aabb;

/// A box that moves in a straight line: what an index needs to know of a cast.
pub(crate) struct Path {
    pub min: DVec2,
    pub max: DVec2,
    pub direction: DVec2,
    /// What the box has left behind by this time is of no interest.
    pub from: f32,
}

impl Path {
    /// Covers the rounding of the bounds to f32 and of a hit's time, and the cracks that rounding leaves between shapes.
    /// It is a fraction of the largest coordinate.
    pub const SLACK: f64 = 8.0 * f32::EPSILON as f64;

    /// Covers f64's rounding in a hit test, as a fraction of the largest coordinate in it.
    const NOISE: f64 = 1e-14;

    #[inline(always)]
    pub fn new(shape: &DShape, direction: DVec2) -> Self {
        let shape = shape.boxed();
        let magnitude = shape.min.abs().max(shape.max.abs()).max_element() + shape.radius;
        let reach = shape.radius + magnitude * Self::NOISE;
        Self { min: shape.min - reach, max: shape.max + reach, direction, from: 0.0 }
    }

    /// How near a path must come to these `bounds` to be tested against what is in them.
    #[inline(always)]
    pub fn slack_for(bounds: &Aabb) -> f32 {
        bounds.magnitude().max_element() * Self::SLACK as f32
    }

    /// All that the box passes over by the time `limit`, if that is finite, with a margin for the rounding in a
    /// hit test against a circle of `radius`.
    #[inline]
    pub fn bounds(&self, limit: f64, radius: f64) -> Option<Aabb> {
        limit.is_finite().then(|| {
            let travel = self.direction * limit.max(0.0);
            let min = self.min + travel.min(DVec2::ZERO);
            let max = self.max + travel.max(DVec2::ZERO);
            let margin = max.max(-min).max_element() * Self::SLACK + radius * Self::NOISE;
            Aabb::new((min - margin).to_f32(), (max + margin).to_f32())
        })
    }
}
