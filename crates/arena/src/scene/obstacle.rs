//! An obstacle as a scene lists it, and where that puts it at any time.

use collide::{Aabb, AnyShape, Convex, Geometry};
use md3::Angle;
use md3::glam::Vec2;

use crate::TICK_RATE;

/// An `[[obstacle]]` row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    shape: AnyShape,
    /// Degrees that it is turned, counter-clockwise about its [`center`](Self::center).
    pub angle: f32,
    /// How it moves, if it does.
    pub motion: Option<ObstacleMotion>,
}

/// How an obstacle moves. Nothing stops it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObstacleMotion {
    /// It goes `by` that far in so many `seconds`, then back, for ever.
    Slide {
        /// From its listed place to its farthest.
        by: Vec2,
        /// The time that one way takes.
        seconds: f32,
    },
    /// It turns about its centre, by this many degrees a second.
    Spin(f32),
}

impl Obstacle {
    /// Unturned and at rest. Of rounded shapes a scene holds only capsules, so a polygon loses any radius.
    pub fn new(shape: impl Geometry) -> Self {
        let shape = match AnyShape::new(shape) {
            // Made again from its corners, as reading it back from a file would.
            AnyShape::Convex(convex) => {
                let core = Convex::hull(&convex.corners().collect::<Vec<_>>()).unwrap_or(convex);
                AnyShape::Convex(if core.corners().len() <= 2 { core.rounded(convex.radius()) } else { core })
            }
            plain => plain,
        };
        Self { shape, angle: 0.0, motion: None }
    }

    /// The same turn and motion on another shape.
    #[must_use]
    pub fn with_shape(self, shape: impl Geometry) -> Self {
        Self { shape: Self::new(shape).shape, ..self }
    }

    /// Its shape before it is turned or moved.
    pub fn shape(&self) -> AnyShape {
        self.shape
    }

    /// The centre of that shape's bounds.
    pub fn center(&self) -> Vec2 {
        let Aabb { min, max } = self.shape.bounds();
        (min + max) / 2.0
    }

    /// How far it has slid, and how it is turned, after so many ticks.
    pub fn placement(&self, ticks: f64) -> (Vec2, Angle) {
        let (time, angle) = (ticks / f64::from(TICK_RATE), Angle::from_degrees(self.angle));
        match self.motion {
            None => (Vec2::ZERO, angle),
            Some(ObstacleMotion::Slide { by, seconds }) => {
                (by * (1.0 - (time / f64::from(seconds) % 2.0 - 1.0).abs()) as f32, angle)
            }
            Some(ObstacleMotion::Spin(rate)) => {
                (Vec2::ZERO, angle + Angle::from_degrees((time * f64::from(rate) % 360.0) as f32))
            }
        }
    }

    /// Its shape after so many ticks.
    pub fn shape_at(&self, ticks: f64) -> AnyShape {
        let ((offset, angle), center) = (self.placement(ticks), self.center());
        let turned = match self.shape {
            _ if angle == Angle::ZERO => None,
            AnyShape::Aabb(aabb) => Some(Convex::rectangle(center, aabb.size(), angle.direction())),
            AnyShape::Convex(convex) => {
                Some(convex.translated(-center).rotated(angle.direction()).translated(center))
            }
            _ => None,
        };
        turned.map_or(self.shape, AnyShape::Convex).translated(offset)
    }

    /// No point of it moves farther in a tick.
    pub(crate) fn greatest_step(&self) -> f32 {
        let speed = match self.motion {
            None => 0.0,
            Some(ObstacleMotion::Slide { by, seconds }) => by.length() / seconds,
            Some(ObstacleMotion::Spin(rate)) => {
                rate.abs().to_radians() * self.shape.bounds().size().length() / 2.0
            }
        };
        speed / TICK_RATE as f32
    }

    /// A box that holds it at every time.
    pub fn range(&self) -> Aabb {
        let at_first = self.shape_at(0.0).bounds();
        let range = match self.motion {
            None => return at_first,
            Some(ObstacleMotion::Slide { by, .. }) => at_first.union(&at_first.translated(by)),
            Some(ObstacleMotion::Spin(_)) => {
                Aabb::new(self.center(), self.center()).expanded(self.shape.bounds().size().length() / 2.0)
            }
        };
        // Each moment's shape is rounded in its own way.
        range.expanded(range.min.abs().max(range.max.abs()).max_element() * 1e-5)
    }
}
