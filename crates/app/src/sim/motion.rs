//! Moves one actor for one tick: acceleration, friction, jumps, the aim, and sliding.

use glam::Vec2;

use super::actor::{Actor, Body};
use super::angle::{Angle, turn};
use super::arena::Arena;
use super::{Input, TICK_RATE, TICK_SECONDS};

// Speeds are in units a second, accelerations in units a second squared.
pub const RUN_SPEED: f32 = 320.0;
pub const WALK_SPEED: f32 = 160.0;
pub const CROUCH_SPEED: f32 = 80.0;
const GROUND_ACCELERATION: f32 = 3200.0;
const AIR_ACCELERATION: f32 = 320.0;
const JUMP_SPEED: f32 = 270.0;
const GRAVITY: f32 = 800.0;
/// The share of its speed that an actor would lose in a second with no key held.
const FRICTION: f32 = 6.0;
/// Friction treats any lower speed as this one, so that a slide ends.
const STOP_SPEED: f32 = 100.0;
const LANDING_TICKS: u8 = 8;
/// The slowest and the fastest that the aim turns in a tick.
const AIM_STEPS: (i32, i32) = (turn(3.0), turn(14.0));

/// The farthest that an actor moves by itself in one tick.
pub const MAX_STEP: f32 = RUN_SPEED * TICK_SECONDS;

/// What an actor wants to do, whether a person or a bot decided it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// A unit vector along `heading`, or zero to stand.
    pub direction: Vec2,
    pub heading: Angle,
    /// The direction keys in it are not read.
    pub held: Input,
}

impl Intent {
    pub fn new(heading: Option<Angle>, held: Input) -> Self {
        let direction = heading.map_or(Vec2::ZERO, Angle::direction);
        Self { direction, heading: heading.unwrap_or_default(), held }
    }

    #[inline]
    pub fn moves(&self) -> bool {
        self.direction != Vec2::ZERO
    }

    #[inline]
    pub fn top_speed(&self) -> f32 {
        let upright = if self.held.contains(Input::WALK) { WALK_SPEED } else { RUN_SPEED };
        if self.held.contains(Input::CROUCH) { CROUCH_SPEED } else { upright }
    }

    /// Which eighth of a turn, counter-clockwise from `aim`, it moves in. Only strafing leaves 0.
    #[inline]
    pub fn octant(&self, aim: Angle) -> usize {
        let octant = (Angle((self.heading - aim).cast_unsigned()) + turn(22.5)).0 >> 29;
        if self.held.contains(Input::STRAFE) && self.moves() { octant as usize } else { 0 }
    }

    #[inline]
    pub fn backpedals(&self, aim: Angle) -> bool {
        (3..=5).contains(&self.octant(aim))
    }
}

impl Actor {
    #[inline]
    pub fn airborne(&self) -> bool {
        self.stance.height > 0.0
    }

    #[inline]
    pub fn travel(&mut self, body: &mut Body, intent: &Intent, arena: &Arena) {
        self.turn_aim(intent);
        self.accelerate(body, intent);
        if intent.held.without(self.held).contains(Input::JUMP) && !self.airborne() {
            self.climb = JUMP_SPEED;
            self.jumped_backward = intent.backpedals(self.stance.aim);
        }
        self.fall();

        let motion = body.velocity * TICK_SECONDS;
        let wanted = body.position + motion;
        let reached = arena.slide(body.position, motion);
        if reached != wanted {
            // Being pushed out of something is no speed of its own.
            let allowed = (reached - body.position) * TICK_RATE as f32;
            body.velocity = allowed.clamp_length_max(body.velocity.length());
        }
        body.position = reached;
    }

    #[inline]
    fn turn_aim(&mut self, intent: &Intent) {
        if intent.held.contains(Input::STRAFE) {
            self.aim_goal = self.stance.aim;
        } else if intent.moves() {
            self.aim_goal = intent.heading;
        }
        self.stance.aim = self.stance.aim.approach(self.aim_goal, AIM_STEPS.0, AIM_STEPS.1);
    }

    /// The velocity goes straight toward the wanted one, so no mix of keys outruns `RUN_SPEED`.
    #[inline]
    fn accelerate(&self, body: &mut Body, intent: &Intent) {
        let wanted = intent.direction * intent.top_speed();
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
        self.stance.height += (self.climb - GRAVITY * TICK_SECONDS / 2.0) * TICK_SECONDS;
        self.climb -= GRAVITY * TICK_SECONDS;
        if !self.airborne() {
            (self.stance.height, self.climb) = (0.0, 0.0);
            self.timers.landing = LANDING_TICKS;
        }
    }
}
