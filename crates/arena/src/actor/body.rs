//! The part of an actor that its neighbours read and push.

use collide::Circle;
use md3::Gait;
use md3::glam::Vec2;

use super::{Spawn, Traits};
use crate::level::{Level, Stepped};
use crate::random::StateHasher;
use crate::scene::Control;
use crate::{BODY_RADIUS, TICK_RATE, TICK_SECONDS};

/// A body that is pushed less than this can only meet the neighbours that were found beforehand.
pub const PUSH_SLACK: f32 = 2.0;

/// A circle that moves. It is kept small, because pairs of bodies are read in no useful order.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// How far from its position the body may reach, once it has taken its next step and been pushed a little.
    pub reach: f32,
    /// How much farther the body can go in any direction, and be sure to meet no obstacle before the next tick ends.
    pub clearance: f32,
    pub control: Control,
    pub alive: bool,
    /// Whether the next tick would change nothing but the actor's place and frames. Whatever changes its velocity, its
    /// intent or its life must clear this.
    pub is_coasting: bool,
}

/// What came of a step among the obstacles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slid {
    Safely,
    /// A moving obstacle left the body no room.
    Crushed,
}

impl Body {
    pub fn new(spawn: &Spawn) -> Self {
        let mut body = Self {
            position: spawn.position,
            velocity: Vec2::ZERO,
            radius: 0.0,
            reach: 0.0,
            clearance: 0.0,
            control: spawn.control,
            alive: true,
            is_coasting: false,
        };
        body.take_traits(spawn.traits);
        body
    }

    pub fn take_traits(&mut self, traits: Traits) {
        self.radius = BODY_RADIUS * traits.scale();
        self.reach = self.radius + Gait::Run.speed() * traits.speed() * TICK_SECONDS + PUSH_SLACK;
    }

    #[inline]
    pub fn circle(&self) -> Circle {
        Circle::new(self.position, self.radius)
    }

    /// Whether the body never moves. It pushes others aside, and gives no way itself.
    #[inline]
    pub fn is_still(&self) -> bool {
        self.control == Control::Still
    }

    /// Whether the two bodies would push each other if they overlapped.
    #[inline]
    pub fn can_push(&self, other: &Self) -> bool {
        self.alive & other.alive & !(self.is_still() & other.is_still())
    }

    pub fn die(&mut self) {
        self.alive = false;
        self.velocity = Vec2::ZERO;
        self.is_coasting = false;
    }

    /// Whether the next step, at the present velocity, would use up the clearance.
    #[inline(always)]
    pub fn may_have_to_slide(&self) -> bool {
        self.clearance <= self.velocity.abs().element_sum() * TICK_SECONDS
    }

    /// Takes one tick's step, if that is sure to meet no obstacle. Returns whether it did.
    #[inline(always)]
    pub fn step_if_clear(&mut self) -> bool {
        let motion = self.velocity * TICK_SECONDS;
        self.clearance -= motion.x.abs() + motion.y.abs();
        let is_clear = self.clearance > 0.0;
        // In a crowd no branch on this could be predicted.
        self.position += motion * f32::from(u8::from(is_clear));
        is_clear
    }

    /// Moves the body by a `distance` that its clearance allows, along a unit vector.
    #[inline(always)]
    pub fn shift(&mut self, direction: Vec2, distance: f32) {
        self.position += direction * distance;
        self.clearance -= distance;
    }

    /// Takes one tick's step among the obstacles. The dead have no speed, but a moving obstacle pushes them.
    pub fn slide(&mut self, level: &Level) -> Slid {
        let motion = self.velocity * TICK_SECONDS;
        let Stepped { position: reached, is_crushed } = level.step(self.circle(), motion);
        if reached != self.position + motion {
            // The body keeps the speed that it really made, but gains none from being pushed out of something.
            let made = (reached - self.position) * TICK_RATE as f32;
            self.velocity = made.clamp_length_max(self.velocity.length());
            self.is_coasting = false;
        }
        self.position = reached;
        if is_crushed { Slid::Crushed } else { Slid::Safely }
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(&[self.position.x, self.position.y, self.velocity.x, self.velocity.y]);
        hasher.bytes([self.control as u8, self.alive.into()]);
    }
}
