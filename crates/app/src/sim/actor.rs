//! The state of one actor, in two halves: what only it reads, and what its neighbours read too.

use collide::{Aabb, Circle};
use glam::Vec2;
use md3::{Animation, Track};

use super::angle::Angle;
use super::bot::Brain;
use super::cast::Role;
use super::random::StateHasher;
use super::rig::{Posture, Rig};
use super::{BODY_RADIUS, Control, Input};

/// How far a living actor's circle reaches past its body, so that a body pressed against something hits it.
const BODY_MARGIN: f32 = 0.5;

/// The two bounds of a pose on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub aabb: Aabb,
    pub circle: Circle,
}

impl Footprint {
    #[inline]
    pub fn at(self, position: Vec2) -> Self {
        Self {
            aabb: Aabb::new(self.aabb.min + position, self.aabb.max + position),
            circle: Circle::new(self.circle.center + position, self.circle.radius),
        }
    }

    /// Grows the circle as little as it takes to hold a body at the origin.
    #[inline]
    fn hold_body(&mut self, body_radius: f32) {
        let Circle { center, radius } = self.circle;
        let spare = radius - body_radius;
        if spare >= 0.0 && center.length_squared() <= spare * spare {
            return;
        }
        let distance = center.length();
        self.circle = if distance <= -spare {
            Circle::new(Vec2::ZERO, body_radius)
        } else {
            let grown = (distance + radius + body_radius) / 2.0;
            Circle::new(center * ((grown - body_radius) / distance), grown)
        };
    }
}

/// What the other actors need to know of one. It is small, because pairs read it in no useful order.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    /// About `position`, so that a push carries it along.
    pub footprint: Footprint,
    pub alive: bool,
    pub still: bool,
    /// It fired on this tick.
    pub fired: bool,
    /// It has lain dead for long enough.
    pub may_respawn: bool,
}

impl Body {
    /// A living body for `actor`. `rounding` is the error that adding a position may bring.
    pub fn new(actor: &Actor, rig: &Rig, position: Vec2, rounding: f32) -> Self {
        let footprint = actor.footprint(rig, true, rounding);
        let still = actor.control == Control::Still;
        Self { position, footprint, alive: true, still, fired: false, may_respawn: false }
    }

    #[inline]
    pub fn solid_circle(&self) -> Circle {
        Circle::new(self.position, BODY_RADIUS)
    }

    #[inline]
    pub fn placed_footprint(&self) -> Footprint {
        self.footprint.at(self.position)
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
    /// How far the newest tick advanced the legs' animation.
    pub legs_seconds: f32,
    pub velocity: Vec2,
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

    pub fn new(role: Role, rig: &Rig, control: Control, facing: Angle, rest: [Animation; 2]) -> Self {
        let [legs, torso] = rest.map(|animation| Track::new(rig.config(), animation));
        let stance = Stance { height: 0.0, aim: facing, legs_yaw: facing, torso_yaw: facing, legs, torso };
        Self {
            stance,
            earlier: stance,
            legs_seconds: 0.0,
            velocity: Vec2::ZERO,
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

    #[inline]
    pub fn footprint(&self, rig: &Rig, alive: bool, rounding: f32) -> Footprint {
        let mut footprint = rig.footprint(&self.stance.posture(), rounding);
        if alive {
            footprint.hold_body(BODY_RADIUS + BODY_MARGIN + rounding);
        }
        footprint
    }

    pub fn hash(&self, body: &Body, hasher: &mut StateHasher) {
        let Self { stance, velocity, timers, .. } = self;
        let Footprint { aabb, circle } = body.footprint;
        for point in [body.position, *velocity, aabb.min, aabb.max, circle.center] {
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
