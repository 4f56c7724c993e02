//! The first stage of a tick, in which each actor decides, moves and animates by itself.

use glam::Vec2;

use super::Control;
use super::actor::{Actor, Body};
use super::arena::Arena;
use super::bot::Senses;
use super::cast::Cast;
use super::motion::Intent;
use super::random::{Purpose, Random};

/// This many bots come over to the player now and then, so that a newcomer soon sees a hit.
const CURIOUS_BOTS: usize = 2;

/// The few actors that the stages on one thread must attend to, so that those read no others.
#[derive(Default)]
pub struct News {
    pub shooters: Vec<u32>,
    pub may_respawn: Vec<u32>,
}

impl News {
    /// Starts again, from `bodies` whose slots begin at `first`.
    pub fn gather(&mut self, first: usize, bodies: &[Body]) {
        self.shooters.clear();
        self.may_respawn.clear();
        for (slot, body) in (first as u32..).zip(bodies).filter(|(_, body)| body.fired | body.may_respawn) {
            if body.fired { &mut self.shooters } else { &mut self.may_respawn }.push(slot);
        }
    }

    /// Starts again, from the news of each batch.
    pub fn merge(&mut self, batches: &[Self]) {
        self.gather(0, &[]);
        self.shooters.extend(batches.iter().flat_map(|news| &news.shooters));
        self.may_respawn.extend(batches.iter().flat_map(|news| &news.may_respawn));
    }
}

/// What every actor reads.
pub struct Surroundings<'a> {
    pub arena: &'a Arena,
    pub cast: &'a Cast,
    pub seed: u64,
    pub tick: u64,
    pub first_bot: usize,
    pub player_intent: Intent,
    pub player_position: Option<Vec2>,
}

impl Surroundings<'_> {
    pub fn act_all(&self, numbers: &[u32], actors: &mut [Actor], bodies: &mut [Body]) {
        for ((&number, actor), body) in numbers.iter().zip(actors).zip(bodies) {
            self.act(number as usize, actor, body);
        }
    }

    #[inline]
    fn act(&self, number: usize, actor: &mut Actor, body: &mut Body) {
        let rig = self.cast.rig(actor.role);
        let random = |purpose| Random::new(self.seed, purpose, self.tick, number);
        (actor.earlier, actor.earlier_position) = (actor.stance, body.position);
        body.fired = false;
        if !body.alive {
            actor.fall();
            return actor.animate_dead(body, rig, random(Purpose::Dying));
        }
        let intent = match actor.control {
            Control::Still => return actor.play(rig, actor.rest, 1.0),
            Control::Player => self.player_intent,
            Control::Wander => actor.brain.carry_on().unwrap_or_else(|| {
                let curious = (self.first_bot..self.first_bot + CURIOUS_BOTS).contains(&number);
                let senses = Senses {
                    arena: self.arena,
                    position: body.position,
                    velocity: body.velocity,
                    aim: actor.stance.aim,
                    tick: self.tick,
                    player: self.player_position.filter(|_| curious),
                };
                actor.brain.think(&senses, || random(Purpose::Steering))
            }),
        };
        actor.travel(body, &intent, self.arena);
        actor.animate_living(body, &intent, rig);
    }
}
