//! A sliding shape is followed in f64. This is the way back to f32, where rounding must not cause an overlap.

use crate::dvec2::{DVec2, ToF64};
use crate::rounded::{Rounded, narrow};
use crate::{Aabb, Circle, Obstacles, Shape};

/// The skin, as a fraction of the mover's largest coordinate: four to eight ulps.
const SKIN_PER_COORDINATE: f64 = 4.0 * f32::EPSILON as f64;

/// Far from the origin a few ulps are as big as the mover, so the skin stops at this fraction of its size.
const SKIN_PER_SIZE: f64 = 1.0 / 32.0;

/// Each nudge clears one obstacle. More are needed only in a narrow wedge, where backing off does better.
const MAX_NUDGES: usize = 6;

pub(super) struct Mover {
    /// As it was given; not empty.
    pub shape: Shape,
    pub rounded: Rounded,
    /// On each axis, the depth of an overlap that is only rounding and counts as touching.
    pub skin: DVec2,
}

impl Mover {
    pub fn new(shape: Shape) -> Self {
        let bounds = shape.bounds();
        let finite = |side: glam::Vec2| {
            DVec2::select(side.abs().cmplt(glam::Vec2::INFINITY), side.to_f64().abs(), DVec2::ZERO)
        };
        let skin = finite(bounds.min).max(finite(bounds.max)) * SKIN_PER_COORDINATE;
        let rounded = Rounded::of(shape);
        let most = (rounded.max - rounded.min + 2.0 * rounded.radius) * SKIN_PER_SIZE;
        Self { shape, rounded, skin: skin.min(most) }
    }

    /// The f32 shape at `offset` or a few ulps from it that overlaps no obstacle, if there is one.
    pub fn settled(&self, mut offset: DVec2, obstacles: &Obstacles) -> Option<Shape> {
        let mut lean = DVec2::ZERO;
        for _ in 0..=MAX_NUDGES {
            let shape = placed(self.shape, offset, lean);
            // The lowest index, so that the result does not depend on how obstacles are searched.
            let mut blocker = usize::MAX;
            obstacles.for_each_near(&shape.bounds(), |index| {
                if index < blocker && shape.overlaps(&obstacles.shapes[index]) {
                    blocker = index;
                }
            });
            let Some(&blocker) = obstacles.shapes.get(blocker) else { return Some(shape) };
            let way_out = Rounded::of(shape).offsets_meeting(&Rounded::of(blocker)).nearest();
            let rounding = Self::new(shape).skin.max(self.skin).max_element();
            let ulp = f64::from(shape.bounds().center().abs().max_element()) * f64::from(f32::EPSILON);
            if -way_out.distance > 2.0 * rounding.max(ulp) {
                return None;
            }
            // The least extra makes the rounding below take a step even if the depth was too small for f64.
            let depth =
                (-way_out.distance).max(0.0) + if lean == way_out.normal { rounding / 8.0 } else { 0.0 };
            offset = displacement(self.shape, shape) + way_out.normal * depth;
            lean = way_out.normal;
        }
        None
    }
}

/// `shape` moved by `offset`. On each axis it is rounded towards `lean`, or to the nearest where that is zero.
#[inline]
pub(super) fn placed(shape: Shape, offset: DVec2, lean: DVec2) -> Shape {
    match shape {
        Shape::Circle(Circle { center, radius }) => {
            let to = center.to_f64() + offset;
            Circle::new([round(to.x, lean.x), round(to.y, lean.y)].into(), radius).into()
        }
        Shape::Aabb(Aabb { min, max }) => {
            let x = placed_span(min.x, max.x, offset.x, lean.x);
            let y = placed_span(min.y, max.y, offset.y, lean.y);
            Aabb::new([x.0, y.0].into(), [x.1, y.1].into()).into()
        }
    }
}

/// Rounding both sides alone would let a box's size wander, until it no longer fits where it did. So only the
/// side farther from zero is rounded, and the other, which has finer steps, is measured from it.
#[inline]
fn placed_span(min: f32, max: f32, offset: f64, lean: f64) -> (f32, f32) {
    if offset == 0.0 {
        return (min, max);
    }
    let (low, high) = (f64::from(min) + offset, f64::from(max) + offset);
    let size = f64::from(max) - f64::from(min);
    if !size.is_finite() {
        let moved = |side: f32, to| if side.is_finite() { round(to, lean) } else { side };
        (moved(min, low), moved(max, high))
    } else if high.abs() >= low.abs() {
        let max = round(high, lean);
        (round(f64::from(max) - size, 1.0), max)
    } else {
        let min = round(low, lean);
        (min, round(f64::from(min) + size, -1.0))
    }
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

/// How far a shape has moved. For a box that is measured at the side that [`placed_span`] rounds.
#[inline]
pub(super) fn displacement(from: Shape, to: Shape) -> DVec2 {
    let (from, to) = (Rounded::of(from), Rounded::of(to));
    let (min, max) = (to.min - from.min, to.max - from.max);
    let is_finite = |side: DVec2| narrow(side).to_f64().cmpeq(side);
    let by_max = is_finite(to.max) & (to.max.abs().cmpge(to.min.abs()) | !is_finite(to.min));
    DVec2::select(by_max, max, min)
}
