//! The first stage of a tick, in which each actor decides, moves and animates by itself.

use md3::glam::Vec2;
use rayon::prelude::*;

use crate::Control;
use crate::actor::Actor;
use crate::body::Body;
use crate::bot::{PlayerSeen, Senses};
use crate::ids::{ActorId, Slot};
use crate::intent::Intent;
use crate::level::Level;
use crate::random::{Purpose, Random};
use crate::rig::Rigs;
use crate::roster::Roster;

/// Actors in one piece of work for a thread.
pub const BATCH: usize = 1024;

/// Actors that fired or may respawn this tick. The serial stages visit only these.
#[derive(Default)]
pub struct Pending {
    pub shooters: Vec<Slot>,
    pub may_respawn: Vec<Slot>,
}

impl Pending {
    /// Lists them anew from `bodies`, whose slots begin at `first`.
    fn gather(&mut self, first: usize, bodies: &[Body]) {
        self.shooters.clear();
        self.may_respawn.clear();
        for (slot, body) in (first as u32..).zip(bodies).filter(|(_, body)| body.fired | body.may_respawn) {
            if body.fired { &mut self.shooters } else { &mut self.may_respawn }.push(Slot(slot));
        }
    }
}

#[derive(Default)]
pub struct Acting {
    pub pending: Pending,
    /// What each batch found, while its bodies were in the cache.
    batches: Vec<Pending>,
}

impl Acting {
    pub fn run(&mut self, Roster { actors, bodies, ids, .. }: &mut Roster, surroundings: &Surroundings) {
        self.batches.resize_with(actors.len().div_ceil(BATCH), Pending::default);
        let batches = (
            ids.par_chunks(BATCH),
            actors.par_chunks_mut(BATCH),
            bodies.par_chunks_mut(BATCH),
            &mut self.batches,
        );
        batches.into_par_iter().with_max_len(1).enumerate().for_each(
            |(batch, (ids, actors, bodies, pending))| {
                for ((&id, actor), body) in ids.iter().zip(actors).zip(&mut *bodies) {
                    surroundings.act(id, actor, body);
                }
                pending.gather(batch * BATCH, bodies);
            },
        );
        self.pending.gather(0, &[]);
        self.pending.shooters.extend(self.batches.iter().flat_map(|batch| &batch.shooters));
        self.pending.may_respawn.extend(self.batches.iter().flat_map(|batch| &batch.may_respawn));
    }

    /// Call when the slots have changed.
    pub fn find_pending(&mut self, roster: &Roster) {
        self.pending.gather(0, &roster.bodies);
    }
}

/// What every actor reads.
pub struct Surroundings<'a> {
    pub level: &'a Level,
    pub rigs: &'a Rigs,
    pub seed: u64,
    pub tick: u64,
    pub first_bot: ActorId,
    pub player_intent: Intent,
    /// While it is alive.
    pub player: Option<PlayerSeen>,
}

impl Surroundings<'_> {
    #[inline]
    fn act(&self, id: ActorId, actor: &mut Actor, body: &mut Body) {
        let rig = self.rigs.of(actor.avatar);
        let random = |purpose| Random::new(self.seed, purpose, self.tick, id.0);
        actor.take_snapshot(body.position);
        body.fired = false;
        if !body.alive {
            actor.fall();
            if self.level.has_moving_obstacles() && !body.still {
                body.position = self.level.slide(body.position, Vec2::ZERO);
            }
            return actor.animate_dead(body, rig, random(Purpose::Dying));
        }
        let intent = match actor.control {
            Control::Still => return actor.play(rig, actor.rest, 1.0),
            Control::Player => self.player_intent,
            Control::Wander => actor.brain.carry_on().unwrap_or_else(|| {
                let senses = Senses {
                    level: self.level,
                    position: body.position,
                    velocity: body.velocity,
                    aim: actor.aim,
                    tick: self.tick,
                    player: self.player,
                    rank: id.0.wrapping_sub(self.first_bot.0),
                };
                actor.brain.think(&senses, || random(Purpose::Steering))
            }),
        };
        actor.travel(body, &intent, self.level);
        actor.animate_living(body, &intent, rig);
    }
}
