//! The box and the circle that an actor's pose covers on the ground.

use collide::{Aabb, Circle};
use glam::Vec2;

use super::BODY_RADIUS;
use super::actor::Actor;
use super::cast::Cast;
use super::push::BODY_REACH;
use super::rig::{Projection, Rig, Turns, Waist};

/// How far a living actor's circle reaches past its body, so that a body pressed against something hits it.
const BODY_MARGIN: f32 = 0.5;
/// Actors that go through each step together.
const BLOCK: usize = 16;

/// The two bounds of a pose. They are stored about the actor's position, so a push carries them along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub aabb: Aabb,
    pub circle: Circle,
}

impl Footprint {
    /// `rounding` is the error that adding a position may bring.
    pub fn of(actor: &Actor, rig: &Rig, rounding: f32) -> Self {
        let (posture, turns) = (actor.stance.posture(), Turns::of(&actor.stance.posture()));
        let projection = rig.project(&posture, &turns, &rig.waist(&posture, &turns));
        Self::enclose(actor, rig, &turns, &projection, rounding)
    }

    /// [`Footprint::of`] for each actor. A footprint is one long chain of sums that each wait for
    /// the last. Cut into short steps, the chains of several actors run side by side in the processor.
    pub fn of_all(actors: &[Actor], cast: &Cast, rounding: f32, footprints: &mut [Self]) {
        let mut turns = [Turns::default(); BLOCK];
        let mut waists = [Waist::default(); BLOCK];
        let mut projections = [Projection::default(); BLOCK];
        for (actors, footprints) in actors.chunks(BLOCK).zip(footprints.chunks_mut(BLOCK)) {
            for (actor, turns) in actors.iter().zip(&mut turns) {
                *turns = Turns::of(&actor.stance.posture());
            }
            for ((actor, turns), waist) in actors.iter().zip(&turns).zip(&mut waists) {
                *waist = cast.rig(actor.role).waist(&actor.stance.posture(), turns);
            }
            for (((actor, turns), waist), projection) in
                actors.iter().zip(&turns).zip(&waists).zip(&mut projections)
            {
                *projection = cast.rig(actor.role).project(&actor.stance.posture(), turns, waist);
            }
            for (((actor, turns), projection), footprint) in
                actors.iter().zip(&turns).zip(&projections).zip(footprints)
            {
                *footprint = Self::enclose(actor, cast.rig(actor.role), turns, projection, rounding);
            }
        }
    }

    #[inline(always)]
    fn enclose(actor: &Actor, rig: &Rig, turns: &Turns, projection: &Projection, rounding: f32) -> Self {
        let (aabb, circle) = rig.enclose(&actor.stance.posture(), turns, projection, rounding);
        let standing = actor.timers.dead == 0;
        Self {
            aabb,
            circle: if standing { hold(circle, BODY_RADIUS + BODY_MARGIN + rounding) } else { circle },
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
    pub fn envelope(&self) -> Aabb {
        let Self { aabb, circle } = self;
        Aabb::new(
            aabb.min.min(circle.center - circle.radius).min(Vec2::splat(-BODY_REACH)),
            aabb.max.max(circle.center + circle.radius).max(Vec2::splat(BODY_REACH)),
        )
    }

    /// The farthest that any of these envelopes reaches from its position, along an axis.
    pub fn reach(footprints: &[Self]) -> f32 {
        let reaches = footprints.iter().map(Self::envelope).map(|envelope| envelope.max.max(-envelope.min));
        reaches.fold(Vec2::ZERO, Vec2::max).max_element()
    }
}

/// Grows `circle` as little as it takes to hold one of `inner_radius` about the origin.
#[inline]
fn hold(circle: Circle, inner_radius: f32) -> Circle {
    let spare = circle.radius - inner_radius;
    if spare >= 0.0 && circle.center.length_squared() <= spare * spare {
        return circle;
    }
    let distance = circle.center.length();
    if distance <= -spare {
        return Circle::new(Vec2::ZERO, inner_radius);
    }
    let radius = (distance + circle.radius + inner_radius) / 2.0;
    Circle::new(circle.center * ((radius - inner_radius) / distance), radius)
}
