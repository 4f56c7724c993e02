//! The part of an actor's state that only it reads. Its neighbours read its [`Body`].

pub(crate) mod animate;
pub(crate) mod body;
pub(crate) mod bot;
pub(crate) mod bounds;
pub(crate) mod intent;
pub(crate) mod motion;
pub(crate) mod rig;

use md3::glam::Vec2;
use md3::{Angle, Animation, Footprint, Locomotion, Pose, Track};

use crate::actor::body::Body;
use crate::actor::bot::Brain;
use crate::actor::bounds::ActorBounds;
use crate::actor::rig::{Avatar, Rig, Rigs};
use crate::random::StateHasher;
use crate::simd::widened;
use crate::{Control, Input};

/// What drawing interpolates from: an actor as the newest tick began, but with the animations that the tick chose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapshot {
    pub position: Vec2,
    pub height: f32,
    pub aim: Angle,
    pub legs_yaw: Angle,
    pub torso_yaw: Angle,
    pub legs: Track,
    pub torso: Track,
}

/// Ticks left of whatever lasts a while.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timers {
    /// Of the attack animation, which starts with each shot.
    pub attack: u8,
    pub gesture: u16,
    /// Before a dead actor may respawn. It is 0 until the death starts to play.
    pub dead: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Actor {
    /// Of the feet, above the floor.
    pub height: f32,
    pub aim: Angle,
    pub locomotion: Locomotion,
    /// How much further than its locomotion says the torso is turned, to take aim.
    pub lead: Angle,
    pub legs: Track,
    pub torso: Track,
    pub earlier: Snapshot,
    /// How far the newest tick advanced the legs' animation.
    pub legs_seconds: f32,
    /// Its velocity, if the newest tick changed nothing else but its frames; otherwise NaN. While it keeps that
    /// velocity and its intent, it can [`coast`](Self::coast).
    pub cruise: Vec2,
    /// Upward speed.
    pub climb: f32,
    /// Where the aim is turning to.
    pub aim_goal: Angle,
    pub timers: Timers,
    /// What was held on the tick before, so that a held key jumps once.
    pub held: Input,
    pub control: Control,
    /// What it plays when it appears, and for good if it is still: legs, then torso.
    pub rest: [Animation; 2],
    pub avatar: Avatar,
    pub brain: Brain,
}

impl Actor {
    pub const STANDING: [Animation; 2] = [Animation::LegsIdle, Animation::TorsoStand];

    pub fn new(
        avatar: Avatar,
        rig: &Rig,
        control: Control,
        position: Vec2,
        facing: Angle,
        rest: [Animation; 2],
    ) -> Self {
        let [legs, torso] = rest.map(|animation| Track::new(rig.config(), animation));
        Self {
            height: 0.0,
            aim: facing,
            locomotion: Locomotion::new(facing),
            lead: Angle::ZERO,
            legs,
            torso,
            earlier: Snapshot {
                position,
                height: 0.0,
                aim: facing,
                legs_yaw: facing,
                torso_yaw: facing,
                legs,
                torso,
            },
            legs_seconds: 0.0,
            cruise: Vec2::NAN,
            climb: 0.0,
            aim_goal: facing,
            timers: Timers::default(),
            held: Input::NONE,
            control,
            rest,
            avatar,
            brain: Brain::default(),
        }
    }

    /// The body that it starts with.
    pub fn new_body(&self) -> Body {
        Body::new(self.earlier.position, self.control == Control::Still)
    }

    #[inline]
    pub fn take_snapshot(&mut self, position: Vec2) {
        let Self { height, aim, locomotion: Locomotion { legs_yaw, .. }, legs, torso, .. } = *self;
        self.earlier = Snapshot { position, height, aim, legs_yaw, torso_yaw: self.torso_yaw(), legs, torso };
    }

    #[inline]
    pub fn torso_yaw(&self) -> Angle {
        self.locomotion.torso_yaw + self.lead
    }

    /// Changes the model. Animations start again, since another model's frames mean other things.
    pub fn set_avatar(&mut self, avatar: Avatar, rig: &Rig) {
        self.avatar = avatar;
        for track in [&mut self.legs, &mut self.torso] {
            *track = Track::new(rig.config(), track.animation());
        }
        self.take_snapshot(self.earlier.position);
        (self.legs_seconds, self.cruise) = (0.0, Vec2::NAN);
    }

    /// About its own position.
    #[inline(always)]
    pub fn pose<'a>(&self, rig: &'a Rig) -> Pose<'a> {
        let pose = rig.player().pose_at(self.legs.blend(), self.torso.blend());
        pose.facing(self.locomotion.legs_yaw).aiming(self.torso_yaw() - self.locomotion.legs_yaw, Angle::ZERO)
    }

    /// About its own position. `rounding` is the error that adding a position may bring.
    #[inline(always)]
    pub fn bounds(&self, rig: &Rig, rounding: f32) -> ActorBounds {
        ActorBounds::new(self.pose(rig).footprint(), self.timers.dead == 0, rounding)
    }

    /// [`bounds`](Self::bounds) for many at once. Returns their [greatest reach](ActorBounds::greatest_reach).
    pub fn bound_each(actors: &[Self], rigs: &Rigs, rounding: f32, bounds: &mut [ActorBounds]) -> f32 {
        let reach = widened(
            #[inline(always)]
            || Self::bound_each_inlined(actors, rigs, rounding, bounds),
        );
        debug_assert_eq!(
            bounds[0],
            actors[0].bounds(rigs.of(actors[0].avatar), rounding),
            "wider vectors changed a bit"
        );
        reach
    }

    #[inline(always)]
    fn bound_each_inlined(actors: &[Self], rigs: &Rigs, rounding: f32, bounds: &mut [ActorBounds]) -> f32 {
        const AT_ONCE: usize = 64;
        let mut footprints = [Footprint::default(); AT_ONCE];
        for (actors, bounds) in actors.chunks(AT_ONCE).zip(bounds.chunks_mut(AT_ONCE)) {
            Footprint::of_each(
                actors.iter().map(
                    #[inline(always)]
                    |actor| actor.pose(rigs.of(actor.avatar)),
                ),
                &mut footprints,
            );
            for ((actor, &footprint), bounds) in actors.iter().zip(&footprints).zip(bounds) {
                *bounds = ActorBounds::new(footprint, actor.timers.dead == 0, rounding);
            }
        }
        ActorBounds::greatest_reach(bounds)
    }

    pub fn hash(&self, body: &Body, ActorBounds { aabb, circle }: ActorBounds, hasher: &mut StateHasher) {
        let Self { locomotion, timers, .. } = self;
        for point in [body.position, body.velocity, aabb.min, aabb.max, circle.center] {
            hasher.floats(&point.to_array());
        }
        hasher.floats(&[circle.radius, self.height, self.climb]);
        for angle in [self.aim, locomotion.legs_yaw, locomotion.torso_yaw, self.lead, self.aim_goal] {
            hasher.word(angle.steps());
        }
        for track in [self.legs, self.torso] {
            let blend = track.blend();
            hasher.word(u64::from(blend.from) << 36 | u64::from(blend.to) << 8 | track.animation() as u64);
            hasher.floats(&[blend.weight]);
        }
        for count in [timers.attack.into(), locomotion.landing as u16, timers.gesture, timers.dead] {
            hasher.word(count);
        }
        hasher.word(self.held.bits());
        let flags =
            [body.alive, locomotion.legs_swinging, locomotion.torso_swinging, locomotion.jumped_backward];
        hasher.word(flags.into_iter().fold(0u8, |bits, flag| bits << 1 | u8::from(flag)));
        self.brain.hash(hasher);
    }
}
