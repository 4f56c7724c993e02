//! An obstacle as a scene lists it, and where that puts it at any time.

use collide::{Aabb, Convex, Geometry, Shape};
use md3::Angle;
use md3::glam::Vec2;

use crate::TICK_RATE;

/// An `[[obstacle]]` row: a shape, which may be turned and may move.
///
/// ```
/// use arena::{Obstacle, ObstacleMotion};
/// use collide::{Aabb, Vec2};
///
/// let door = Obstacle::new(Aabb::new(Vec2::new(0.0, 0.0), Vec2::new(100.0, 16.0)))
///     .with_motion(ObstacleMotion::Slide { by: Vec2::new(100.0, 0.0), seconds: 2.0 });
/// let after_one_second = door.shape_at(60.0);
/// assert_eq!(after_one_second.bounds().min.x, 50.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    shape: Shape,
    /// How many degrees the shape is turned, counter-clockwise about its [`center`](Self::center).
    pub angle: f32,
    /// How the obstacle moves, if it does.
    pub motion: Option<ObstacleMotion>,
}

/// How an obstacle moves. Nothing stops it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObstacleMotion {
    /// The obstacle goes there and back at an even speed, for ever.
    Slide {
        /// The way from its listed place to its farthest.
        by: Vec2,
        /// The time that one way takes.
        seconds: f32,
    },
    /// The obstacle turns about its centre, by this many degrees a second.
    Spin(f32),
}

impl Obstacle {
    /// An obstacle that is unturned and at rest. Of rounded shapes a scene holds only circles and capsules, so a
    /// polygon loses any radius.
    pub fn new(shape: impl Geometry) -> Self {
        let shape = match Shape::new(shape) {
            Shape::Convex(convex) => Shape::Convex(as_read_from_a_scene(convex)),
            plain => plain,
        };
        Self { shape, angle: 0.0, motion: None }
    }

    /// The same turn and motion on another shape.
    #[must_use]
    pub fn with_shape(self, shape: impl Geometry) -> Self {
        Self { shape: Self::new(shape).shape, ..self }
    }

    /// The same obstacle, with this [`angle`](Self::angle).
    #[must_use]
    pub fn with_angle(self, degrees: f32) -> Self {
        Self { angle: degrees, ..self }
    }

    /// The same obstacle, with this [`motion`](Self::motion).
    #[must_use]
    pub fn with_motion(self, motion: ObstacleMotion) -> Self {
        Self { motion: Some(motion), ..self }
    }

    /// The shape before it is turned or moved.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The centre of the bounds of its [`shape`](Self::shape).
    pub fn center(&self) -> Vec2 {
        let Aabb { min, max } = self.shape.bounds();
        (min + max) / 2.0
    }

    /// How far the obstacle has slid, and how it is turned, after so many ticks.
    pub fn placement(&self, ticks: f64) -> (Vec2, Angle) {
        let time = ticks / f64::from(TICK_RATE);
        let angle = Angle::from_degrees(self.angle);
        match self.motion {
            None => (Vec2::ZERO, angle),
            Some(ObstacleMotion::Slide { by, seconds }) => {
                // The phase runs from 0 to 1 on the way there, and on to 2 on the way back.
                let phase = time / f64::from(seconds) % 2.0;
                let share = 1.0 - (phase - 1.0).abs();
                (by * share as f32, angle)
            }
            Some(ObstacleMotion::Spin(rate)) => {
                let spun = time * f64::from(rate) % 360.0;
                (Vec2::ZERO, angle + Angle::from_degrees(spun as f32))
            }
        }
    }

    /// The shape as it lies after so many ticks.
    pub fn shape_at(&self, ticks: f64) -> Shape {
        let (offset, angle) = self.placement(ticks);
        self.turned_shape(angle).translated(offset)
    }

    fn turned_shape(&self, angle: Angle) -> Shape {
        if angle == Angle::ZERO {
            return self.shape;
        }
        let center = self.center();
        let turn = angle.direction();
        match self.shape {
            Shape::Aabb(aabb) => Shape::Convex(Convex::rectangle(center, aabb.size(), turn)),
            Shape::Convex(convex) => {
                Shape::Convex(convex.translated(-center).rotated(turn).translated(center))
            }
            circle => circle,
        }
    }

    /// The farthest that any point of the obstacle moves in a tick.
    pub(crate) fn max_step(&self) -> f32 {
        let speed = match self.motion {
            None => 0.0,
            Some(ObstacleMotion::Slide { by, seconds }) => by.length() / seconds,
            Some(ObstacleMotion::Spin(rate)) => rate.abs().to_radians() * self.diameter() / 2.0,
        };
        speed / TICK_RATE as f32
    }

    /// A box that holds the obstacle at every time.
    pub fn range(&self) -> Aabb {
        let at_first = self.shape_at(0.0).bounds();
        let range = match self.motion {
            None => return at_first,
            Some(ObstacleMotion::Slide { by, .. }) => at_first.union(&at_first.translated(by)),
            Some(ObstacleMotion::Spin(_)) => {
                Aabb::new(self.center(), self.center()).expanded(self.diameter() / 2.0)
            }
        };
        // Each moment's shape is rounded in its own way.
        let magnitude = range.min.abs().max(range.max.abs()).max_element();
        range.expanded(magnitude * 1e-5)
    }

    /// The diameter of a circle about the centre that holds the shape.
    fn diameter(&self) -> f32 {
        self.shape.bounds().size().length()
    }
}

/// Makes `convex` again from its corners, as reading it back from a file would, so that a replay has the same shape.
fn as_read_from_a_scene(convex: Convex) -> Convex {
    let corners: Vec<Vec2> = convex.corners().collect();
    let hull = Convex::hull(&corners).unwrap_or(convex);
    let is_capsule = hull.corners().len() <= 2;
    if is_capsule { hull.rounded(convex.radius()) } else { hull }
}
