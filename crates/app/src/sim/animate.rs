//! Chooses and plays an actor's animations, and swings its legs and torso after its aim.

use std::hint::select_unpredictable;

use md3::Animation;

use super::actor::{Actor, Body, Timers};
use super::angle::{Angle, turn};
use super::motion::Intent;
use super::random::Random;
use super::rig::Rig;
use super::{Input, TICK_RATE, TICK_SECONDS};

/// How far the legs turn from the aim when moving in each eighth of a turn from it.
const LEGS_OFFSETS: [i32; 8] =
    [0, turn(22.0), turn(45.0), turn(-22.0), 0, turn(22.0), turn(-45.0), turn(-22.0)];
/// The legs are slower than the torso, so a turn winds the body up.
const TORSO: Swing = Swing { tolerance: turn(25.0), fastest: turn(14.0) };
const LEGS: Swing = Swing { tolerance: turn(40.0), fastest: turn(10.0) };
/// The slowest that a part swings in a tick: 300° a second.
const SLOWEST_SWING: i32 = turn(5.0);

/// Below this speed the legs stand.
const STANDING_SPEED: f32 = 24.0;
/// Slower strides would take too long to blend into the next animation.
const SLOWEST_PLAYBACK: f32 = 0.3;
const FASTEST_PLAYBACK: f32 = 2.0;

const ATTACK_TICKS: u8 = 24;
const RELOAD_TICKS: u8 = 15;
const FLASH_TICKS: u8 = 4;
/// How long the dead lie once they have fallen.
const LYING_TICKS: u16 = 90;
/// No gesture or death holds an actor for longer, whatever its `animation.cfg` says.
const LONGEST_CLIP_TICKS: f32 = 5.0 * TICK_RATE as f32;

const DEATHS: [(Animation, Animation); 3] = [
    (Animation::BothDeath1, Animation::BothDead1),
    (Animation::BothDeath2, Animation::BothDead2),
    (Animation::BothDeath3, Animation::BothDead3),
];

fn clip_ticks(rig: &Rig, animation: Animation) -> u16 {
    let clip = rig.config().clip(animation);
    ((clip.count as f32 / clip.fps * TICK_RATE as f32).min(LONGEST_CLIP_TICKS) as u16).max(1)
}

/// How a part follows the aim.
struct Swing {
    /// At rest it waits for the aim to be this far off, and then goes all the way.
    tolerance: i32,
    /// The most that it turns in a tick.
    fastest: i32,
}

impl Swing {
    #[inline]
    fn follow(&self, part: &mut Angle, swinging: &mut bool, goal: Angle, resting: bool) {
        let goes = *swinging | !resting | ((goal - *part).unsigned_abs() > self.tolerance.cast_unsigned());
        *part = select_unpredictable(goes, part.approach(goal, SLOWEST_SWING, self.fastest), *part);
        *swinging = goes & (*part != goal);
    }
}

impl Actor {
    pub fn flashing(&self) -> bool {
        self.timers.attack > ATTACK_TICKS - FLASH_TICKS
    }

    #[inline]
    pub fn animate_living(&mut self, body: &mut Body, intent: &Intent, rig: &Rig) {
        let torso = self.choose_torso(body, intent, rig);
        self.swing_parts(intent, torso, rig);
        let (legs, playback) = self.choose_legs(body, intent);
        self.held = intent.held;
        self.play(rig, [legs, torso], playback);
    }

    #[cold]
    pub fn animate_dead(&mut self, body: &mut Body, rig: &Rig, mut random: Random) {
        let mut animation = self.stance.legs.animation();
        if self.timers.dead == 0 {
            animation = DEATHS[random.below(DEATHS.len() as u32) as usize].0;
            self.timers = Timers { dead: clip_ticks(rig, animation) + LYING_TICKS, ..Timers::default() };
            self.stance.legs.restart(rig.config(), animation);
            self.stance.torso.restart(rig.config(), animation);
        } else if self.timers.dead == LYING_TICKS || self.stance.legs.finished(rig.config()) {
            animation = DEATHS.iter().find(|death| death.0 == animation).map_or(animation, |death| death.1);
        }
        self.timers.dead = (self.timers.dead - 1).max(1);
        body.may_respawn = self.timers.dead == 1;

        // A death is drawn for a whole body, so it falls untwisted.
        LEGS.follow(&mut self.stance.legs_yaw, &mut self.legs_swinging, self.stance.aim, false);
        TORSO.follow(&mut self.stance.torso_yaw, &mut self.torso_swinging, self.stance.aim, false);
        self.play(rig, [animation; 2], 1.0);
    }

    /// Advances both parts by one tick, the legs at `playback` times their own speed.
    #[inline(always)]
    pub fn play(&mut self, rig: &Rig, [legs, torso]: [Animation; 2], playback: f32) {
        let (stance, config) = (&mut self.stance, rig.config());
        stance.legs.play(config, legs);
        stance.torso.play(config, torso);
        (self.earlier.legs, self.earlier.torso) = (stance.legs, stance.torso);
        self.legs_seconds = playback * TICK_SECONDS;
        stance.legs.advance(config, self.legs_seconds);
        stance.torso.advance(config, TICK_SECONDS);
    }

    #[inline]
    fn choose_torso(&mut self, body: &mut Body, intent: &Intent, rig: &Rig) -> Animation {
        let timers = &mut self.timers;
        timers.attack = timers.attack.saturating_sub(1);
        timers.gesture = timers.gesture.saturating_sub(1);
        if intent.held.contains(Input::FIRE) && timers.attack <= ATTACK_TICKS - RELOAD_TICKS && rig.armed() {
            (timers.attack, timers.gesture) = (ATTACK_TICKS, 0);
            self.stance.torso.restart(rig.config(), Animation::TorsoAttack);
            body.fired = true;
        } else if intent.held.contains(Input::GESTURE) && timers.attack == 0 && timers.gesture == 0 {
            timers.gesture = clip_ticks(rig, Animation::TorsoGesture);
            self.stance.torso.restart(rig.config(), Animation::TorsoGesture);
        }
        match (timers.attack, timers.gesture) {
            (0, 0) => Animation::TorsoStand,
            (0, _) => Animation::TorsoGesture,
            _ => Animation::TorsoAttack,
        }
    }

    #[inline]
    fn swing_parts(&mut self, intent: &Intent, torso: Animation, rig: &Rig) {
        let resting = !intent.moves() && torso == Animation::TorsoStand && !self.airborne();
        let stance = &mut self.stance;
        let offset = LEGS_OFFSETS[intent.octant(stance.aim)];
        if rig.config().fixed_torso() {
            stance.torso_yaw = stance.aim;
        } else {
            TORSO.follow(&mut stance.torso_yaw, &mut self.torso_swinging, stance.aim + offset / 4, resting);
        }
        if rig.config().fixed_legs() {
            stance.legs_yaw = stance.torso_yaw;
        } else {
            LEGS.follow(&mut stance.legs_yaw, &mut self.legs_swinging, stance.aim + offset, resting);
        }
    }

    /// The legs' animation, and how many times its own speed to play it at.
    #[inline]
    fn choose_legs(&mut self, body: &Body, intent: &Intent) -> (Animation, f32) {
        use Animation::*;

        if self.airborne() {
            return (if self.jumped_backward { LegsJumpB } else { LegsJump }, 1.0);
        }
        if self.timers.landing > 0 {
            self.timers.landing -= 1;
            return (if self.jumped_backward { LegsLandB } else { LegsLand }, 1.0);
        }
        let crouching = intent.held.contains(Input::CROUCH);
        let speed = body.velocity.length();
        if speed < STANDING_SPEED || !intent.moves() {
            let upright = if self.legs_swinging { LegsTurn } else { LegsIdle };
            return (if crouching { LegsIdleCr } else { upright }, 1.0);
        }
        let gaits = match (crouching, intent.held.contains(Input::WALK)) {
            (true, _) => [LegsWalkCr, LegsBackCr],
            (false, true) => [LegsWalk, LegsBackWalk],
            (false, false) => [LegsRun, LegsBack],
        };
        let playback = (speed / intent.top_speed()).clamp(SLOWEST_PLAYBACK, FASTEST_PLAYBACK);
        (gaits[usize::from(intent.backpedals(self.stance.aim))], playback)
    }
}
