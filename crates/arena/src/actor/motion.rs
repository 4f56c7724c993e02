//! Moves one actor for one tick: acceleration, friction, jumps, the aim, and sliding.

use md3::Angle;

use crate::actor::Actor;
use crate::actor::body::Body;
use crate::actor::intent::Intent;
use crate::level::Level;
use crate::{Control, Input, TICK_RATE, TICK_SECONDS};

// Speeds are in units a second, accelerations in units a second squared.
const GROUND_ACCELERATION: f32 = 3200.0;
const AIR_ACCELERATION: f32 = 320.0;
const JUMP_SPEED: f32 = 270.0;
const GRAVITY: f32 = 800.0;
/// The share of its speed that an actor would lose in a second with no key held.
const FRICTION: f32 = 6.0;
/// Friction treats any lower speed as this one, so that a slide ends.
const STOP_SPEED: f32 = 100.0;
/// The slowest and the fastest that the aim turns in a tick.
const SLOWEST_AIM: Angle = Angle::from_small_degrees(3.0);
const FASTEST_AIM: Angle = Angle::from_small_degrees(14.0);

impl Actor {
    #[inline]
    pub fn airborne(&self) -> bool {
        self.height > 0.0
    }

    /// All but the step itself.
    #[inline]
    pub fn steer(&mut self, body: &mut Body, intent: &Intent) {
        self.turn_aim(intent);
        self.accelerate(body, intent);
        if intent.held.without(self.held).contains(Input::JUMP) && !self.airborne() {
            self.climb = JUMP_SPEED;
        }
        self.fall();
    }

    #[inline]
    fn turn_aim(&mut self, intent: &Intent) {
        if let Some(aim) = intent.held.aim() {
            self.aim_goal = Angle::from_degrees(aim);
            // A person's hand has done the turning already.
            if self.control == Control::Player {
                self.aim = self.aim_goal;
            }
        } else if intent.held.contains(Input::STRAFE) {
            self.aim_goal = self.aim;
        } else if intent.moves() {
            self.aim_goal = intent.heading;
        }
        self.aim = self.aim.approach(self.aim_goal, SLOWEST_AIM, FASTEST_AIM, TICK_SECONDS);
    }

    /// The velocity goes straight toward the wanted one, so no mix of keys is faster than running.
    #[inline]
    fn accelerate(&self, body: &mut Body, intent: &Intent) {
        let wanted = intent.velocity();
        if wanted == body.velocity {
            return;
        }
        let change = wanted - body.velocity;
        let size = change.length();
        let rate = match (self.airborne(), intent.moves()) {
            (false, true) => GROUND_ACCELERATION,
            (false, false) => FRICTION * size.max(STOP_SPEED),
            (true, true) => AIR_ACCELERATION,
            (true, false) => return,
        };
        let step = rate * TICK_SECONDS;
        body.velocity = if size <= step { wanted } else { body.velocity + change * (step / size) };
    }

    #[inline]
    pub fn fall(&mut self) {
        if self.climb == 0.0 && !self.airborne() {
            return;
        }
        self.height += (self.climb - GRAVITY * TICK_SECONDS / 2.0) * TICK_SECONDS;
        self.climb -= GRAVITY * TICK_SECONDS;
        if !self.airborne() {
            (self.height, self.climb) = (0.0, 0.0);
        }
    }
}

impl Body {
    /// One tick's step, among the blockers. The dead have no speed, but a moving obstacle pushes them.
    pub fn slide(&mut self, level: &Level) {
        let motion = self.velocity * TICK_SECONDS;
        let reached = level.slide(self.position, motion);
        if reached != self.position + motion {
            // Being pushed out of something is no speed of its own.
            let allowed = (reached - self.position) * TICK_RATE as f32;
            self.velocity = allowed.clamp_length_max(self.velocity.length());
        }
        self.position = reached;
    }
}
