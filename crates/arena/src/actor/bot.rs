//! What wandering actors decide to do. A bot holds the same controls as a person does.

use md3::Angle;
use md3::glam::Vec2;

use crate::actor::intent::Intent;
use crate::level::Level;
use crate::random::{Random, StateHasher};
use crate::{Input, TICK_RATE};

/// Unless the player fires first, bots hold their fire for this long, while a newcomer finds the keys.
const TRUCE_TICKS: u64 = 12 * TICK_RATE as u64;
/// The first bots come over at the start, so that a newcomer soon sees a collision.
const GREETERS: u32 = 2;
/// The first bots fight the player.
const RIVALS: u32 = 3;
/// A moving bot looks where it is going this often.
const LOOK_TICKS: u16 = 8;
/// Far enough to turn in time when looking only every `LOOK_TICKS`.
pub const LOOK_AHEAD: f32 = 72.0;
/// A greeting ends this near the player: the bounds meet, and the bodies do not.
const GREETING_DISTANCE: f32 = 32.0;
/// No bot sets out to greet or to fight from farther away.
const NOTICE_RANGE: f32 = 700.0;
/// Otherwise bots keep this far from the player, so that they hide neither the figure nor its bounds.
const PLAYER_ROOM: f32 = 120.0;
const GREETING_TICKS: u16 = 60 * LOOK_TICKS;
const LINGER_TICKS: u16 = 8 * LOOK_TICKS;
const DUEL_TICKS: u16 = 30 * LOOK_TICKS;
/// A rival faces the player for this long before its first shot.
const REACTION_TICKS: u16 = 5 * LOOK_TICKS;
/// The most that a rival's aim is off.
const AIM_ERROR: f32 = 9.0;
/// A bot that wants to move and is slower than this is stuck on something.
const STUCK_SPEED: f32 = 20.0;

/// What a bot knows when it thinks.
pub struct Senses<'a> {
    pub level: &'a Level,
    pub position: Vec2,
    pub velocity: Vec2,
    pub aim: Angle,
    pub tick: u64,
    pub player: Option<PlayerSeen>,
    /// 0 for the first bot, and very large for a listed actor.
    pub rank: u32,
}

#[derive(Clone, Copy)]
pub struct PlayerSeen {
    pub position: Vec2,
    pub is_firing: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Plan {
    #[default]
    Wander,
    Greet,
    /// Stand by the player for a moment.
    Linger,
    /// Circle the player, and shoot.
    Duel,
}

/// A bot's current plan.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brain {
    intent: Intent,
    ticks_left: u16,
    plan: Plan,
}

impl Brain {
    /// What it does while it carries on with its plan.
    #[inline]
    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// Whether it is time to [`think`](Self::think). If not, a tick of the plan has passed. One that is not
    /// `in_use` stays as it is.
    #[inline]
    pub fn is_due(&mut self, in_use: bool) -> bool {
        let is_due = self.ticks_left.is_multiple_of(LOOK_TICKS);
        self.ticks_left -= u16::from(in_use & !is_due);
        in_use & is_due
    }

    /// Makes a new plan or corrects the course. A jump, shot or gesture is held for this tick only.
    pub fn think(&mut self, senses: &Senses, mut random: Random) -> Intent {
        let mut once = Input::NONE;
        let mut stuck = senses.velocity.length_squared() < STUCK_SPEED * STUCK_SPEED && self.intent.moves();
        // Adding zero clears the sign of a zero, which would decide a heading and may differ between processors.
        let to_player =
            senses.player.map_or(Vec2::INFINITY, |player| player.position - senses.position + 0.0);
        let is_near = to_player.length_squared() < NOTICE_RANGE * NOTICE_RANGE;
        let may_duel = is_near
            && senses.rank < RIVALS
            && senses.level.has_line_of_sight(senses.position, senses.position + to_player);
        let is_over = self.ticks_left < LOOK_TICKS
            || match self.plan {
                Plan::Greet => !is_near,
                Plan::Duel => !may_duel,
                Plan::Wander | Plan::Linger => false,
            };

        let is_provoked = self.plan != Plan::Duel && senses.player.is_some_and(|player| player.is_firing);
        if may_duel && (is_provoked || (is_over && senses.tick >= TRUCE_TICKS && random.below(5) == 0)) {
            (self.plan, self.ticks_left) = (Plan::Duel, DUEL_TICKS);
        } else if senses.tick == 0 && senses.rank < GREETERS && is_near {
            (self.plan, self.ticks_left) = (Plan::Greet, GREETING_TICKS);
        } else if is_over {
            (once, stuck) = (self.wander(senses, &mut random), false);
        }

        match self.plan {
            Plan::Greet => self.greet(to_player),
            Plan::Duel => once = self.duel(to_player, senses, &mut random),
            Plan::Wander
                if to_player.length_squared() < PLAYER_ROOM * PLAYER_ROOM
                    && self.intent.direction.dot(to_player) >= 0.0 =>
            {
                self.intent = Intent::new(Some(Angle::of(-to_player)), Input::NONE);
            }
            Plan::Wander | Plan::Linger => {}
        }
        if self.intent.moves()
            && (stuck || senses.level.blocked(senses.position, self.intent.direction * LOOK_AHEAD))
        {
            self.turn_away(senses, &mut random);
        }
        self.ticks_left -= 1;
        Intent { held: self.intent.held | once, ..self.intent }
    }

    fn wander(&mut self, senses: &Senses, random: &mut Random) -> Input {
        let ahead = senses.aim + Angle::from_steps((random.bits().cast_signed() / 2).cast_unsigned());
        let anywhere = Angle::from_steps(random.bits());
        let (heading, held, once) = match random.below(100) {
            0..34 => (Some(ahead), Input::NONE, Input::NONE),
            34..40 => (Some(ahead), Input::NONE, Input::JUMP),
            40..60 => (Some(ahead), Input::WALK, Input::NONE),
            60..65 => (Some(ahead), Input::CROUCH, Input::NONE),
            65..71 => (Some(anywhere), Input::STRAFE, Input::NONE),
            71..74 => (Some(anywhere), Input::STRAFE | Input::WALK, Input::NONE),
            74..79 if senses.tick >= TRUCE_TICKS => (Some(senses.aim), Input::WALK, Input::FIRE),
            79..83 => (None, Input::NONE, Input::GESTURE),
            83..86 => (None, Input::CROUCH, Input::NONE),
            _ => (None, Input::NONE, Input::NONE),
        };
        self.intent = Intent::new(heading, held);
        (self.plan, self.ticks_left) = (Plan::Wander, 40 + random.below(110) as u16);
        once
    }

    /// Heads for the player's left or right, where it hides nothing from the camera.
    fn greet(&mut self, to_player: Vec2) {
        let distance = to_player.length();
        if distance < GREETING_DISTANCE {
            (self.intent, self.plan, self.ticks_left) = (Intent::default(), Plan::Linger, LINGER_TICKS);
        } else {
            let beside =
                to_player - Vec2::X * (0.5 * distance).min(2.0 * GREETING_DISTANCE).copysign(to_player.x);
            let pace = if distance < 3.0 * GREETING_DISTANCE { Input::WALK } else { Input::NONE };
            self.intent = Intent::new(Some(Angle::of(beside)), pace);
        }
    }

    /// Returns what is held for this tick only.
    fn duel(&mut self, to_player: Vec2, senses: &Senses, random: &mut Random) -> Input {
        let (bearing, side) = (Angle::of(to_player), if senses.rank.is_multiple_of(2) { 1.0 } else { -1.0 });
        let away = if to_player.length() < 1.5 * PLAYER_ROOM { 150.0 } else { 80.0 };
        let aim = bearing.degrees() + (2.0 * random.point().x - 1.0) * AIM_ERROR;
        self.intent =
            Intent::new(Some(bearing + Angle::from_small_degrees(away * side)), Input::WALK.aiming(aim));
        let is_facing = senses.aim.direction().dot(bearing.direction()) > 0.97;
        let fires = is_facing && self.ticks_left <= DUEL_TICKS - REACTION_TICKS && random.below(6) == 0;
        if fires { Input::FIRE } else { Input::NONE }
    }

    /// Takes the smallest turn that leads into the open.
    fn turn_away(&mut self, senses: &Senses, random: &mut Random) {
        let side = if random.below(2) == 0 { 1.0 } else { -1.0 };
        let turned = |degrees: f64| self.intent.heading + Angle::from_small_degrees(degrees * side);
        let heading = ([40.0, -40.0, 85.0, -85.0, 130.0, -130.0].into_iter().map(turned))
            .find(|heading| !senses.level.blocked(senses.position, heading.direction() * LOOK_AHEAD))
            .unwrap_or(turned(170.0));
        self.intent = Intent::new(Some(heading), self.intent.held);
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.floats(&self.intent.direction.to_array());
        hasher.word(
            u64::from(self.intent.held.bits()) << 32 | u64::from(self.ticks_left) << 2 | self.plan as u64,
        );
    }
}
