//! Chooses and plays an actor's animations. `md3`'s locomotion picks the legs', and the rest is the game's rules.

use std::hint::select_unpredictable;

use md3::glam::Vec2;
use md3::{Angle, Animation, Motion};

use crate::actor::body::Body;
use crate::actor::intent::Intent;
use crate::actor::rig::Rig;
use crate::actor::{Actor, Timers};
use crate::random::Random;
use crate::{Input, TICK_RATE, TICK_SECONDS};

const ATTACK_TICKS: u8 = 24;
const RELOAD_TICKS: u8 = 15;
const FLASH_TICKS: u8 = 4;
/// How long the dead lie once they have fallen.
const LYING_TICKS: u16 = 90;
/// No gesture or death holds an actor for longer, whatever its `animation.cfg` says.
const LONGEST_CLIP_TICKS: f32 = 5.0 * TICK_RATE as f32;

/// The slowest and the fastest that the torso takes up or gives back its lead, in a tick.
const SLOWEST_LEAD: Angle = Angle::from_small_degrees(1.5);
const FASTEST_LEAD: Angle = Angle::from_small_degrees(10.0);

const DEATHS: [(Animation, Animation); 3] = [
    (Animation::BothDeath1, Animation::BothDead1),
    (Animation::BothDeath2, Animation::BothDead2),
    (Animation::BothDeath3, Animation::BothDead3),
];

fn clip_ticks(rig: &Rig, animation: Animation) -> u16 {
    let clip = rig.config().clip(animation);
    ((clip.count as f32 / clip.fps * TICK_RATE as f32).min(LONGEST_CLIP_TICKS) as u16).max(1)
}

impl Actor {
    pub fn flashing(&self) -> bool {
        self.timers.attack > ATTACK_TICKS - FLASH_TICKS
    }

    #[inline]
    pub fn animate_living(&mut self, body: &mut Body, intent: &Intent, rig: &Rig) {
        let torso = self.choose_torso(body, intent, rig);
        let mut motion = self.motion();
        // Unless it strafes, its aim is on the way to its heading, so it counts as going forwards.
        let heading = if intent.strafes() { intent.heading } else { self.aim };
        motion.heading = intent.moves().then_some(heading);
        (motion.speed, motion.gait) = (body.velocity.length(), intent.gait());
        let was_landing = self.locomotion.landing > 0.0;
        let stride = self.locomotion.update(rig.config(), &motion, torso, TICK_SECONDS);
        self.held = intent.held;
        self.play(rig, [stride.animation, torso], stride.rate);
        if self.timers.attack > 0 || self.lead != Angle::ZERO || intent.held.aim().is_some() {
            self.take_aim(intent, rig);
        }
        let is_steady = !was_landing & (body.velocity == intent.velocity()) & self.is_steady();
        self.cruise = select_unpredictable(is_steady, body.velocity, Vec2::NAN);
    }

    /// Whether it has stopped turning, and has nothing under way that will end.
    #[inline]
    fn is_steady(&self) -> bool {
        let Self { earlier, locomotion, timers, .. } = self;
        (self.aim == earlier.aim)
            & (locomotion.legs_yaw == earlier.legs_yaw)
            & (locomotion.torso_yaw == earlier.torso_yaw)
            & (self.lead == Angle::ZERO)
            & (self.height + earlier.height == 0.0)
            & (timers.attack == 0)
            & (timers.gesture == 0)
            & (self.held.without(Input::WALK | Input::CROUCH | Input::STRAFE) == Input::NONE)
    }

    /// All that [`steer`](Self::steer) and [`animate_living`](Self::animate_living) would do to one that is at its
    /// `cruise`. Most of a crowd is, on any tick.
    #[inline(always)]
    pub fn coast(&mut self, body: &Body, intent: &Intent, rig: &Rig) {
        let full = cfg!(debug_assertions).then(|| {
            let (mut actor, mut body) = (self.clone(), *body);
            actor.steer(&mut body, intent);
            actor.animate_living(&mut body, intent, rig);
            actor
        });
        self.advance_tracks(rig);
        debug_assert_eq!(full.as_ref(), Some(&*self), "coasting skipped a change");
    }

    /// Turns the torso further than locomotion has: until the gun lies along the aim while it fires, until the
    /// chest does while it only aims, and otherwise back again.
    #[inline(never)]
    fn take_aim(&mut self, intent: &Intent, rig: &Rig) {
        let behind = self.aim - self.locomotion.torso_yaw;
        if self.timers.attack > 0 {
            let barrel =
                rig.player().pose_at(self.legs.blend(), self.torso.blend()).weapon_transform().matrix3.x_axis;
            // A gun that points up or backwards is no guide.
            self.lead =
                if barrel.x > 0.3 { behind - Angle::of(Vec2::new(barrel.x, barrel.y)) } else { behind };
        } else {
            let goal = if intent.held.aim().is_some() { behind } else { Angle::ZERO };
            self.lead = self.lead.approach(goal, SLOWEST_LEAD, FASTEST_LEAD, TICK_SECONDS);
        }
    }

    /// Its aim and its jump, as if it stood.
    #[inline]
    fn motion(&self) -> Motion {
        let mut motion = Motion::new(Vec2::ZERO, self.aim);
        motion.airborne = self.airborne();
        motion
    }

    #[cold]
    pub fn animate_dead(&mut self, body: &mut Body, rig: &Rig, mut random: Random) {
        self.locomotion.straighten(&self.motion(), TICK_SECONDS);
        let mut animation = self.legs.animation();
        if self.timers.dead == 0 {
            animation = DEATHS[random.below(DEATHS.len() as u32) as usize].0;
            self.timers = Timers { dead: clip_ticks(rig, animation) + LYING_TICKS, ..Timers::default() };
            (self.locomotion.landing, self.lead) = (0.0, Angle::ZERO);
            self.legs.restart(rig.config(), animation);
            self.torso.restart(rig.config(), animation);
        } else if self.timers.dead == LYING_TICKS || self.legs.finished(rig.config()) {
            animation = DEATHS.iter().find(|death| death.0 == animation).map_or(animation, |death| death.1);
        }
        self.timers.dead = (self.timers.dead - 1).max(1);
        body.may_respawn = self.timers.dead == 1;
        self.play(rig, [animation; 2], 1.0);
    }

    /// Advances both parts by one tick, the legs at `rate` times their own speed.
    #[inline(always)]
    pub fn play(&mut self, rig: &Rig, [legs, torso]: [Animation; 2], rate: f32) {
        let config = rig.config();
        self.legs.play(config, legs);
        self.torso.play(config, torso);
        (self.earlier.legs, self.earlier.torso) = (self.legs, self.torso);
        self.legs_seconds = rate * TICK_SECONDS;
        self.advance_tracks(rig);
    }

    #[inline(always)]
    fn advance_tracks(&mut self, rig: &Rig) {
        self.legs.advance(rig.config(), self.legs_seconds);
        self.torso.advance(rig.config(), TICK_SECONDS);
    }

    #[inline]
    fn choose_torso(&mut self, body: &mut Body, intent: &Intent, rig: &Rig) -> Animation {
        let timers = &mut self.timers;
        timers.attack = timers.attack.saturating_sub(1);
        timers.gesture = timers.gesture.saturating_sub(1);
        if intent.held.contains(Input::FIRE) && timers.attack <= ATTACK_TICKS - RELOAD_TICKS && rig.armed() {
            (timers.attack, timers.gesture) = (ATTACK_TICKS, 0);
            self.torso.restart(rig.config(), Animation::TorsoAttack);
            body.fired = true;
        } else if intent.held.contains(Input::GESTURE) && timers.attack == 0 && timers.gesture == 0 {
            timers.gesture = clip_ticks(rig, Animation::TorsoGesture);
            self.torso.restart(rig.config(), Animation::TorsoGesture);
        }
        match (timers.attack, timers.gesture) {
            (0, 0) => Animation::TorsoStand,
            (0, _) => Animation::TorsoGesture,
            _ => Animation::TorsoAttack,
        }
    }
}
