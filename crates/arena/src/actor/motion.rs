//! What an intent does to an actor in one tick: its aim, acceleration, friction and jumps.

use md3::Angle;

use super::{Actor, Body, Intent};
use crate::TICK_SECONDS;
use crate::scene::{Control, Input};

// Speeds are in units a second, and accelerations in units a second squared.
const GROUND_ACCELERATION: f32 = 3200.0;
const AIR_ACCELERATION: f32 = 320.0;
const JUMP_SPEED: f32 = 270.0;
const GRAVITY: f32 = 800.0;
/// The share of its speed that an actor would lose in a second with no key held.
const FRICTION: f32 = 6.0;
/// Friction treats any lower speed as this one, so that a slide ends.
const STOP_SPEED: f32 = 100.0;
/// The least and the most that the aim turns in a tick.
const MIN_AIM_TURN: Angle = Angle::from_small_degrees(3.0);
const MAX_AIM_TURN: Angle = Angle::from_small_degrees(14.0);

impl Actor {
    #[inline]
    pub fn is_airborne(&self) -> bool {
        self.height > 0.0
    }

    /// Turns, accelerates, jumps and falls. The body then takes its step over the floor.
    #[inline]
    pub fn steer(&mut self, body: &mut Body, intent: &Intent) {
        self.turn_aim(intent);
        self.accelerate(body, intent);
        let newly_pressed = intent.held.without(self.held);
        if newly_pressed.contains(Input::JUMP) && !self.is_airborne() {
            self.upward_speed = JUMP_SPEED;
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
        self.aim = self.aim.approach(self.aim_goal, MIN_AIM_TURN, MAX_AIM_TURN, TICK_SECONDS);
    }

    /// Moves the velocity straight toward the wanted one, so no mix of keys is faster than running.
    #[inline]
    fn accelerate(&self, body: &mut Body, intent: &Intent) {
        let wanted = intent.velocity();
        if wanted == body.velocity {
            return;
        }
        let shortfall = wanted - body.velocity;
        let length = shortfall.length();
        let acceleration = match (self.is_airborne(), intent.moves()) {
            (false, true) => GROUND_ACCELERATION,
            (false, false) => FRICTION * length.max(STOP_SPEED),
            (true, true) => AIR_ACCELERATION,
            (true, false) => return,
        };
        let gain = acceleration * TICK_SECONDS;
        body.velocity = if length <= gain { wanted } else { body.velocity + shortfall * (gain / length) };
    }

    /// Follows the arc of a jump for one tick, and lands at its end.
    #[inline]
    pub fn fall(&mut self) {
        if self.upward_speed == 0.0 && !self.is_airborne() {
            return;
        }
        let mean_speed = self.upward_speed - GRAVITY * TICK_SECONDS / 2.0;
        self.height += mean_speed * TICK_SECONDS;
        self.upward_speed -= GRAVITY * TICK_SECONDS;
        if !self.is_airborne() {
            self.height = 0.0;
            self.upward_speed = 0.0;
        }
    }
}
