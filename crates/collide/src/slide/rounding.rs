//! Putting an f32 shape where f64 says that it should be.

use glam::Vec2;

use crate::math::{DVec2, ToF64, max, narrow};
use crate::query::minkowski::DShape;
use crate::shape::{Aabb, Circle, Convex, Geometry, Shape};

/// The skin, as a fraction of a shape's largest coordinate: four to eight ulps.
const SKIN_PER_COORDINATE: f64 = 4.0 * f32::EPSILON as f64;

/// The leans that make [`round`] go up and down.
const UP: f64 = 1.0;
const DOWN: f64 = -1.0;

/// On each axis, the depth of an overlap that is only rounding, for a shape with these `bounds`.
#[inline(always)]
pub(crate) fn skin_of(bounds: &Aabb) -> DVec2 {
    bounds.magnitude().to_f64() * SKIN_PER_COORDINATE
}

/// How far a shape has moved. `to` is `from`, [placed](Shape::placed) elsewhere and perhaps trimmed.
#[inline(always)]
pub(crate) fn displacement(from: &Shape, to: &Shape) -> DVec2 {
    match (from, to) {
        (Shape::Circle(from), Shape::Circle(to)) => to.center.to_f64() - from.center.to_f64(),
        (Shape::Convex(from), Shape::Convex(to)) => to.offset.to_f64() - from.offset.to_f64(),
        _ => displacement_of_a_box(from, to),
    }
}

/// A box is measured at the side that [`placed_span`] rounds.
#[inline(always)]
fn displacement_of_a_box(from: &Shape, to: &Shape) -> DVec2 {
    let from = DShape::of(from.shape_ref()).boxed();
    let to = DShape::of(to.shape_ref()).boxed();
    let is_finite = |side: DVec2| narrow(side).to_f64().cmpeq(side);
    let is_by_max = is_finite(to.max) & (to.max.abs().cmpge(to.min.abs()) | !is_finite(to.min));
    DVec2::select(is_by_max, to.max - from.max, to.min - from.min)
}

impl Shape {
    /// The shape moved by `offset`. On each axis it is rounded towards `lean`, or to the nearest where that is zero.
    #[inline]
    pub(crate) fn placed(&self, offset: DVec2, lean: DVec2) -> Self {
        match self {
            Self::Aabb(Aabb { min, max }) => {
                let [left, right] = placed_span(min.x, max.x, offset.x, lean.x);
                let [bottom, top] = placed_span(min.y, max.y, offset.y, lean.y);
                Self::Aabb(Aabb::new(Vec2::new(left, bottom), Vec2::new(right, top)))
            }
            Self::Circle(circle) => {
                Self::Circle(Circle::new(placed_point(circle.center, offset, lean), circle.radius))
            }
            Self::Convex(convex) => {
                Self::Convex(convex.with(placed_point(convex.offset, offset, lean), convex.radius))
            }
        }
    }

    /// The shape less whatever reaches beyond `walls` on `axis`. A box gives that up from its sides, and any other
    /// shape from its radius.
    pub(super) fn trimmed(&self, axis: usize, walls: [f32; 2]) -> Option<Self> {
        match *self {
            Self::Aabb(mut aabb) => {
                aabb.min[axis] = aabb.min[axis].max(walls[0]);
                aabb.max[axis] = aabb.max[axis].min(walls[1]);
                (!aabb.is_empty()).then_some(Self::Aabb(aabb))
            }
            Self::Circle(circle) => {
                Some(Self::Circle(Circle::new(circle.center, self.radius_within(axis, walls)?)))
            }
            Self::Convex(convex) => {
                Some(Self::Convex(convex.with(convex.offset, self.radius_within(axis, walls)?)))
            }
        }
    }

    /// The greatest radius, up to its own, that keeps the shape between `walls` on `axis`.
    fn radius_within(&self, axis: usize, walls: [f32; 2]) -> Option<f32> {
        let core = DShape::of(self.shape_ref()).boxed();
        let excess = max(f64::from(walls[0]) - core.min[axis], core.max[axis] - f64::from(walls[1]));
        (excess < 0.0).then(|| round(-max(excess, -core.radius), DOWN))
    }
}

impl Convex {
    /// The same shape to within an ulp, with its first corner as its offset. It then moves in steps as fine as a
    /// circle's, and sheds the rounding in its size as a box does.
    pub(crate) fn anchored(&self) -> Self {
        let first = self.corners.get(0);
        if first == Vec2::ZERO {
            return *self;
        }
        let farthest =
            self.corners.all().iter().fold(Vec2::ZERO, |farthest, corner| farthest.max(corner.abs()));
        let corners = self.corners.all().map(|corner| {
            let from_first = corner.to_f64() - first.to_f64();
            let x = in_whole_ulps(from_first.x, farthest.x);
            let y = in_whole_ulps(from_first.y, farthest.y);
            narrow(DVec2::new(x, y))
        });
        Self::hull_of_few(&corners).with(narrow(first.to_f64() + self.offset.to_f64()), self.radius)
    }
}

#[inline(always)]
fn placed_point(point: Vec2, offset: DVec2, lean: DVec2) -> Vec2 {
    let to = point.to_f64() + offset;
    Vec2::new(round(to.x, lean.x), round(to.y, lean.y))
}

/// The two sides of a box on one axis, moved by `offset`.
///
/// Rounding both sides alone would let a box's size wander, until it no longer fits where it did. So only the
/// side farther from zero is rounded, and the other, which has finer steps, is measured from it.
#[inline]
fn placed_span(min: f32, max: f32, offset: f64, lean: f64) -> [f32; 2] {
    if offset == 0.0 {
        return [min, max];
    }
    let low = f64::from(min) + offset;
    let high = f64::from(max) + offset;
    let mut size = f64::from(max) - f64::from(min);
    // Sides with the same exponent are whole ulps apart already.
    if (min.to_bits() ^ max.to_bits()) >> 23 != 0 && size.is_finite() {
        size = in_whole_ulps(size, min.abs().max(max.abs()));
    }
    if !size.is_finite() {
        let moved = |side: f32, to| if side.is_finite() { round(to, lean) } else { side };
        [moved(min, low), moved(max, high)]
    } else if high.abs() >= low.abs() {
        let max = round(high, lean);
        [round(f64::from(max) - size, UP), max]
    } else {
        let min = round(low, lean);
        [min, round(f64::from(min) + size, DOWN)]
    }
}

/// `length` rounded towards zero, to a whole number of the ulps of `coordinate`. A box made 16 high at y = 52.8 is
/// half an ulp higher, since its top was rounded, and this makes it 16 again.
#[cold]
fn in_whole_ulps(length: f64, coordinate: f32) -> f64 {
    let power_of_two = f32::from_bits(coordinate.to_bits() & f32::INFINITY.to_bits()).max(f32::MIN_POSITIVE);
    let ulp = f64::from(power_of_two) * f64::from(f32::EPSILON);
    (length / ulp) as i64 as f64 * ulp
}

/// A finite f32: at least `value` if `lean` is positive, at most if it is negative, else the nearest.
#[inline]
fn round(value: f64, lean: f64) -> f32 {
    let nearest = value as f32;
    let rounded = if lean > 0.0 && f64::from(nearest) < value {
        nearest.next_up()
    } else if lean < 0.0 && f64::from(nearest) > value {
        nearest.next_down()
    } else {
        nearest
    };
    rounded.clamp(f32::MIN, f32::MAX)
}
