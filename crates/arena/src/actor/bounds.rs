//! The box and the circle that an actor is hit by.

use collide::{Aabb, Circle};
use md3::Footprint;
use md3::glam::Vec2;

use super::{Actor, BODY_REACH, Rigs};
use crate::BODY_RADIUS;
use crate::simd::with_widest_vectors;

/// How far a living actor's circle reaches past its body, so that a body pressed against something hits it.
const BODY_MARGIN: f32 = 0.5;

/// A box and a circle that each hold an actor's pose, seen from above.
///
/// They are stored with the actor's position as the origin, so a push carries them along. Wherever a `rounding` is
/// asked for, it is the error that adding a position may bring.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ActorBounds {
    pub aabb: Aabb,
    pub circle: Circle,
}

impl ActorBounds {
    /// The bounds of the actor's pose.
    #[inline(always)]
    pub fn of(actor: &Actor, rigs: &Rigs, rounding: f32) -> Self {
        Self::from_footprint(actor.pose(rigs).footprint(), actor, rounding)
    }

    /// Fills `bounds` with those of `actors`, faster than one at a time. Returns their [`max_reach`](Self::max_reach).
    pub fn of_each(actors: &[Actor], rigs: &Rigs, rounding: f32, bounds: &mut [Self]) -> f32 {
        let reach = with_widest_vectors(
            #[inline(always)]
            || Self::of_each_inlined(actors, rigs, rounding, bounds),
        );
        debug_assert_eq!(bounds[0], Self::of(&actors[0], rigs, rounding), "wider vectors changed a bit");
        reach
    }

    #[inline(always)]
    fn of_each_inlined(actors: &[Actor], rigs: &Rigs, rounding: f32, bounds: &mut [Self]) -> f32 {
        const AT_ONCE: usize = 64;
        let mut footprints = [Footprint::default(); AT_ONCE];
        for (actors, bounds) in actors.chunks(AT_ONCE).zip(bounds.chunks_mut(AT_ONCE)) {
            let poses = actors.iter().map(
                #[inline(always)]
                |actor| actor.pose(rigs),
            );
            Footprint::of_each(poses, &mut footprints);
            for ((actor, &footprint), bounds) in actors.iter().zip(&footprints).zip(bounds) {
                *bounds = Self::from_footprint(footprint, actor, rounding);
            }
        }
        Self::max_reach(bounds)
    }

    /// Until the actor falls, its circle holds its body too.
    #[inline(always)]
    fn from_footprint(footprint: Footprint, actor: &Actor, rounding: f32) -> Self {
        let circle = Circle::new(footprint.center, footprint.radius + rounding);
        let is_standing = actor.timers.dead == 0;
        Self {
            aabb: Aabb::new(footprint.min - rounding, footprint.max + rounding),
            circle: if is_standing {
                grown_to_hold(circle, BODY_RADIUS + BODY_MARGIN + rounding)
            } else {
                circle
            },
        }
    }

    /// The bounds in the world, for an actor at `position`.
    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        Self {
            aabb: Aabb::new(self.aabb.min + position, self.aabb.max + position),
            circle: Circle::new(self.circle.center + position, self.circle.radius),
        }
    }

    /// A box that holds both bounds, and wherever the body may be on the next tick. The broad phase sees only this.
    #[inline]
    fn envelope(&self) -> Aabb {
        let Self { aabb, circle } = self;
        Aabb::new(
            aabb.min.min(circle.center - circle.radius).min(Vec2::splat(-BODY_REACH)),
            aabb.max.max(circle.center + circle.radius).max(Vec2::splat(BODY_REACH)),
        )
    }

    /// The [`envelope`](Self::envelope) in the world, for an actor at `position`.
    #[inline]
    pub fn envelope_at(&self, position: Vec2, rounding: f32) -> Aabb {
        let Aabb { min, max } = self.envelope();
        Aabb::new(min + position - rounding, max + position + rounding)
    }

    /// The farthest that the envelope reaches from the actor's position, along an axis.
    pub fn reach(&self) -> f32 {
        Self::max_reach(std::slice::from_ref(self))
    }

    /// The greatest [`reach`](Self::reach) among `bounds`.
    #[inline(always)]
    pub fn max_reach(bounds: &[Self]) -> f32 {
        let reaches = bounds.iter().map(Self::envelope).map(|envelope| envelope.max.max(-envelope.min));
        reaches.fold(Vec2::ZERO, Vec2::max).max_element()
    }
}

/// The smallest circle that holds both `circle` and one of `inner_radius` about the origin.
///
/// In a crowd no branch here could be predicted, so each `if` is one that compiles to a select.
#[inline(always)]
fn grown_to_hold(circle: Circle, inner_radius: f32) -> Circle {
    // The circle grows by half of what sticks out of it, and its centre moves that far towards the origin.
    let distance = circle.center.length();
    let growth = (distance + inner_radius - circle.radius) / 2.0;
    let growth = if growth > 0.0 { growth } else { 0.0 };
    let share_moved = growth / (distance + f32::MIN_POSITIVE);
    let center = circle.center * if share_moved < 1.0 { 1.0 - share_moved } else { 0.0 };
    let radius = circle.radius + growth;
    Circle::new(center, if radius > inner_radius { radius } else { inner_radius })
}
