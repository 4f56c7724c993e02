//! The state of one actor, in two halves: what only it reads, and what its neighbours read too.

use collide::Circle;
use glam::Vec2;
use md3::{Animation, Track};

use super::angle::Angle;
use super::bot::Brain;
use super::cast::Role;
use super::footprint::Footprint;
use super::random::StateHasher;
use super::rig::{Posture, Rig};
use super::{BODY_RADIUS, Control, Input};

/// What the other actors need to know of one. It is small, because pairs read it in no useful order.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub alive: bool,
    pub still: bool,
    /// It fired on this tick.
    pub fired: bool,
    /// It has lain dead for long enough.
    pub may_respawn: bool,
}

impl Body {
    pub fn new(position: Vec2, control: Control) -> Self {
        let still = control == Control::Still;
        Self { position, velocity: Vec2::ZERO, alive: true, still, fired: false, may_respawn: false }
    }

    #[inline]
    pub fn circle(&self) -> Circle {
        Circle::new(self.position, BODY_RADIUS)
    }
}

/// The part of an actor's state that drawing interpolates.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// Of the feet, above the floor.
    pub height: f32,
    pub aim: Angle,
    pub legs_yaw: Angle,
    pub torso_yaw: Angle,
    pub legs: Track,
    pub torso: Track,
}

impl Stance {
    #[inline]
    pub fn posture(&self) -> Posture {
        Posture {
            legs: self.legs.blend(),
            torso: self.torso.blend(),
            legs_yaw: self.legs_yaw,
            torso_yaw: self.torso_yaw,
        }
    }
}

/// Ticks left of whatever lasts a while.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timers {
    /// Of the attack animation, which starts with each shot.
    pub attack: u8,
    pub landing: u8,
    pub gesture: u16,
    /// Before a dead actor may respawn. It is 0 until the death starts to play.
    pub dead: u16,
}

#[derive(Clone, Debug)]
pub struct Actor {
    pub stance: Stance,
    /// The stance as the newest tick began, but with the animations that the tick chose.
    pub earlier: Stance,
    pub earlier_position: Vec2,
    /// How far the newest tick advanced the legs' animation.
    pub legs_seconds: f32,
    /// Upward speed.
    pub climb: f32,
    /// Where the aim is turning to.
    pub aim_goal: Angle,
    pub timers: Timers,
    /// What was held on the tick before, so that a held key jumps once.
    pub held: Input,
    pub legs_swinging: bool,
    pub torso_swinging: bool,
    pub jumped_backward: bool,
    pub control: Control,
    /// What it plays when it appears, and for good if it is still: legs, then torso.
    pub rest: [Animation; 2],
    pub role: Role,
    pub brain: Brain,
}

impl Actor {
    pub const STANDING: [Animation; 2] = [Animation::LegsIdle, Animation::TorsoStand];

    pub fn new(
        role: Role,
        rig: &Rig,
        control: Control,
        position: Vec2,
        facing: Angle,
        rest: [Animation; 2],
    ) -> Self {
        let [legs, torso] = rest.map(|animation| Track::new(rig.config(), animation));
        let stance = Stance { height: 0.0, aim: facing, legs_yaw: facing, torso_yaw: facing, legs, torso };
        Self {
            stance,
            earlier: stance,
            earlier_position: position,
            legs_seconds: 0.0,
            climb: 0.0,
            aim_goal: facing,
            timers: Timers::default(),
            held: Input::NONE,
            legs_swinging: false,
            torso_swinging: false,
            jumped_backward: false,
            control,
            rest,
            role,
            brain: Brain::default(),
        }
    }

    /// Changes the model. Animations start again, since another model's frames mean other things.
    pub fn recast(&mut self, role: Role, rig: &Rig) {
        self.role = role;
        for track in [&mut self.stance.legs, &mut self.stance.torso] {
            *track = Track::new(rig.config(), track.animation());
        }
        self.earlier = self.stance;
        self.legs_seconds = 0.0;
    }

    pub fn hash(&self, body: &Body, Footprint { aabb, circle }: Footprint, hasher: &mut StateHasher) {
        let Self { stance, timers, .. } = self;
        for point in [body.position, body.velocity, aabb.min, aabb.max, circle.center] {
            hasher.floats(&point.to_array());
        }
        hasher.floats(&[circle.radius, stance.height, self.climb]);
        for angle in [stance.aim, stance.legs_yaw, stance.torso_yaw, self.aim_goal] {
            hasher.word(angle.0);
        }
        for track in [stance.legs, stance.torso] {
            let blend = track.blend();
            hasher.word(u64::from(blend.from) << 36 | u64::from(blend.to) << 8 | track.animation() as u64);
            hasher.floats(&[blend.weight]);
        }
        for count in
            [timers.attack.into(), timers.landing.into(), timers.gesture, timers.dead, self.held.bits()]
        {
            hasher.word(count);
        }
        let flags = [body.alive, self.legs_swinging, self.torso_swinging, self.jumped_backward];
        hasher.word(flags.into_iter().fold(0u8, |bits, flag| bits << 1 | u8::from(flag)));
        self.brain.hash(hasher);
    }
}
