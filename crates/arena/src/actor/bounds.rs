//! The box and the circle that an actor is hit by.

use collide::{Aabb, Circle};
use md3::Footprint;
use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::actor::body::BODY_REACH;

/// How far a living actor's circle reaches past its body, so that a body pressed against something hits it.
const BODY_MARGIN: f32 = 0.5;

/// They are stored about the actor's position, so a push carries them along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActorBounds {
    pub aabb: Aabb,
    pub circle: Circle,
}

impl ActorBounds {
    /// A footprint with `margin` to spare. The circle of one who is `standing` holds the body too.
    #[inline(always)]
    pub fn new(footprint: Footprint, standing: bool, margin: f32) -> Self {
        let circle = Circle::new(footprint.center, footprint.radius + margin);
        Self {
            aabb: Aabb::new(footprint.min - margin, footprint.max + margin),
            circle: if standing { hold(circle, BODY_RADIUS + BODY_MARGIN + margin) } else { circle },
        }
    }

    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        Self {
            aabb: Aabb::new(self.aabb.min + position, self.aabb.max + position),
            circle: Circle::new(self.circle.center + position, self.circle.radius),
        }
    }

    /// A box about the position that holds both bounds and wherever the body may be next.
    #[inline]
    fn envelope(&self) -> Aabb {
        let Self { aabb, circle } = self;
        Aabb::new(
            aabb.min.min(circle.center - circle.radius).min(Vec2::splat(-BODY_REACH)),
            aabb.max.max(circle.center + circle.radius).max(Vec2::splat(BODY_REACH)),
        )
    }

    /// The envelope in the world. `rounding` is the error that adding a position may bring.
    #[inline]
    pub fn envelope_at(&self, position: Vec2, rounding: f32) -> Aabb {
        let Aabb { min, max } = self.envelope();
        Aabb::new(min + position - rounding, max + position + rounding)
    }

    /// The farthest that the envelope reaches from its position, along an axis.
    pub fn reach(&self) -> f32 {
        Self::greatest_reach(std::slice::from_ref(self))
    }

    #[inline(always)]
    pub fn greatest_reach(bounds: &[Self]) -> f32 {
        let reaches = bounds.iter().map(Self::envelope).map(|envelope| envelope.max.max(-envelope.min));
        reaches.fold(Vec2::ZERO, Vec2::max).max_element()
    }
}

/// Grows `circle` as little as it takes to hold one of `inner_radius` about the origin.
#[inline(always)]
fn hold(circle: Circle, inner_radius: f32) -> Circle {
    // It grows towards the origin by half of what sticks out. In a crowd no branch on that could be predicted.
    let distance = circle.center.length();
    let growth = (distance + inner_radius - circle.radius) / 2.0;
    let growth = if growth > 0.0 { growth } else { 0.0 };
    let share = growth / (distance + f32::MIN_POSITIVE);
    let radius = circle.radius + growth;
    Circle::new(
        circle.center * if share < 1.0 { 1.0 - share } else { 0.0 },
        if radius > inner_radius { radius } else { inner_radius },
    )
}
