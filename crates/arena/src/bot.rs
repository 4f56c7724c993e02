//! What wandering actors decide to do. A bot holds the same controls as a person does.

use md3::Angle;
use md3::glam::Vec2;

use crate::intent::Intent;
use crate::level::Level;
use crate::random::{Random, StateHasher};
use crate::{Input, TICK_RATE};

/// Bots hold their fire for this long after the start, while a new player finds the keys.
const TRUCE_TICKS: u64 = 12 * TICK_RATE as u64;
/// A moving bot looks where it is going this often.
const LOOK_TICKS: u16 = 8;
/// Far enough to turn in time when looking only every `LOOK_TICKS`.
const LOOK_AHEAD: f32 = 72.0;
/// A visit ends this near the player: the bounds meet, and the bodies do not.
const VISIT_DISTANCE: f32 = 34.0;
/// No bot sets out to visit from farther away.
const VISIT_RANGE: f32 = 800.0;
const VISIT_TICKS: u16 = 30 * LOOK_TICKS;
/// A bot that wants to move and is slower than this is stuck on something.
const STUCK_SPEED: f32 = 20.0;

/// What a bot knows when it thinks.
pub struct Senses<'a> {
    pub level: &'a Level,
    pub position: Vec2,
    pub velocity: Vec2,
    pub aim: Angle,
    pub tick: u64,
    /// Where the player is, if this bot is one of those that take an interest.
    pub player: Option<Vec2>,
}

/// A bot's current plan.
#[derive(Clone, Debug, Default)]
pub struct Brain {
    intent: Intent,
    ticks_left: u16,
    visiting: bool,
}

impl Brain {
    /// Carries on with the plan, unless it is time to [`think`](Self::think).
    #[inline]
    pub fn carry_on(&mut self) -> Option<Intent> {
        (!self.ticks_left.is_multiple_of(LOOK_TICKS)).then(|| {
            self.ticks_left -= 1;
            self.intent
        })
    }

    /// Makes a new plan or corrects the course. A jump, shot or gesture is held for this tick only.
    pub fn think(&mut self, senses: &Senses, random: impl Fn() -> Random) -> Intent {
        let mut once = Input::NONE;
        let mut stuck = senses.velocity.length_squared() < STUCK_SPEED * STUCK_SPEED;
        if self.ticks_left < LOOK_TICKS {
            once = self.plan(senses, &mut random());
            stuck = false;
        }
        if self.visiting {
            self.approach_player(senses);
        }
        if self.intent.moves()
            && (stuck || senses.level.blocked(senses.position, self.intent.direction * LOOK_AHEAD))
        {
            self.turn_away(senses, &mut random());
        }
        self.ticks_left -= 1;
        Intent { held: self.intent.held | once, ..self.intent }
    }

    fn plan(&mut self, senses: &Senses, random: &mut Random) -> Input {
        let near_player = senses.player.is_some_and(|player| {
            (2.0 * VISIT_DISTANCE..VISIT_RANGE).contains(&player.distance(senses.position))
        });
        self.visiting = near_player && (senses.tick == 0 || random.below(3) == 0);
        if self.visiting {
            self.ticks_left = VISIT_TICKS;
            return Input::NONE;
        }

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
        self.ticks_left = 40 + random.below(110) as u16;
        once
    }

    fn approach_player(&mut self, senses: &Senses) {
        let offset = senses.player.map_or(Vec2::ZERO, |player| player - senses.position);
        let distance = offset.length();
        if distance < VISIT_DISTANCE {
            (self.intent, self.visiting) = (Intent::default(), false);
            self.ticks_left = 12 * LOOK_TICKS;
        } else {
            let pace = if distance < 3.0 * VISIT_DISTANCE { Input::WALK } else { Input::NONE };
            self.intent = Intent::new(Some(Angle::of(offset)), pace);
        }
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
            u64::from(self.intent.held.bits()) << 32
                | u64::from(self.ticks_left) << 1
                | u64::from(self.visiting),
        );
    }
}
