//! The first stage of a tick, in which each actor decides, moves and animates by itself.

use rayon::prelude::*;

use crate::actor::Actor;
use crate::actor::body::{Body, MAX_STEP};
use crate::actor::bot::{LOOK_AHEAD, PlayerSeen, Senses};
use crate::actor::intent::Intent;
use crate::actor::rig::Rigs;
use crate::crowd::hits::leeway;
use crate::crowd::ids::{ActorId, Slot};
use crate::crowd::roster::Roster;
use crate::level::Level;
use crate::random::{Purpose, Random};
use crate::simd::widened;
use crate::{Control, TICK_SECONDS};

/// Actors in one piece of work for a thread.
pub const BATCH: usize = 1024;
/// Actors that go through each step together: one for each bit of a mask.
const GROUP: usize = u64::BITS as usize;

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
    /// `hits` are those of the tick before. It also finds the bounds of the first `bounded` batches, while their
    /// actors are in the cache, and returns their greatest reach.
    pub fn run(
        &mut self,
        roster: &mut Roster,
        hits: &[u8],
        surroundings: &Surroundings,
        bounded: usize,
    ) -> f32 {
        let Roster { actors, bodies, bounds, ids, .. } = roster;
        self.batches.resize_with(actors.len().div_ceil(BATCH), Pending::default);
        let batches = (
            ids.par_chunks(BATCH),
            hits.par_chunks(BATCH),
            actors.par_chunks_mut(BATCH),
            bodies.par_chunks_mut(BATCH),
            bounds.par_chunks_mut(BATCH),
            &mut self.batches,
        );
        let reaches = batches.into_par_iter().with_max_len(1).enumerate().map(
            |(batch, (ids, hits, actors, bodies, bounds, pending))| {
                let groups = (ids.chunks(GROUP).zip(hits.chunks(GROUP)))
                    .zip(actors.chunks_mut(GROUP).zip(bodies.chunks_mut(GROUP)));
                for ((ids, hits), (actors, bodies)) in groups {
                    widened(
                        #[inline(always)]
                        || surroundings.act(Group { ids, hits, actors, bodies }),
                    );
                }
                pending.gather(batch * BATCH, bodies);
                if batch < bounded {
                    Actor::bound_each(actors, surroundings.rigs, surroundings.level.rounding(), bounds)
                } else {
                    0.0
                }
            },
        );
        let reach = reaches.reduce(|| 0.0, f32::max);
        self.pending.gather(0, &[]);
        self.pending.shooters.extend(self.batches.iter().flat_map(|batch| &batch.shooters));
        self.pending.may_respawn.extend(self.batches.iter().flat_map(|batch| &batch.may_respawn));
        reach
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

/// Up to [`GROUP`] actors.
struct Group<'a> {
    ids: &'a [ActorId],
    hits: &'a [u8],
    actors: &'a mut [Actor],
    bodies: &'a mut [Body],
}

/// The indexes of the bits that are set, lowest first.
fn members(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(index)
    })
}

impl Surroundings<'_> {
    /// Each step goes over the whole group before the next begins, and what only some actors need is noted in a mask
    /// and done after. So the loops are short and seldom mispredicted, and the processor overlaps several actors.
    #[inline(always)]
    fn act(&self, Group { ids, hits, actors, bodies }: Group) {
        let random = |index: usize, purpose| Random::new(self.seed, purpose, self.tick, ids[index].0);
        let mut intents = [Intent::default(); GROUP];
        let (mut active, mut thinking, mut near_blockers, mut coasting) = (0u64, 0u64, 0u64, 0u64);
        for (index, (actor, body)) in actors.iter_mut().zip(&mut *bodies).enumerate() {
            actor.take_snapshot(body.position);
            body.fired = false;
            let is_bot = body.alive & (actor.control == Control::Wander);
            intents[index] =
                if actor.control == Control::Player { self.player_intent } else { actor.brain.intent() };
            thinking |= u64::from(actor.brain.is_due(is_bot)) << index;
            active |= u64::from(body.is_movable()) << index;
            near_blockers |= u64::from(!body.still & (leeway(hits[index]) <= MAX_STEP)) << index;
            coasting |= u64::from(is_bot & body.velocity.cmpeq(actor.cruise).all()) << index;
        }
        coasting &= !near_blockers;
        self.level.warm(members(thinking | near_blockers).map(|index| {
            let ahead = (thinking >> index & 1) as f32 * LOOK_AHEAD / 2.0;
            bodies[index].position + intents[index].direction * ahead
        }));
        for index in members(thinking) {
            let intent = self.think(ids[index], &mut actors[index], &bodies[index]);
            coasting &= !(u64::from(intent != std::mem::replace(&mut intents[index], intent)) << index);
        }
        for index in members(active & !coasting) {
            actors[index].steer(&mut bodies[index], &intents[index]);
        }
        for index in members(active & !near_blockers) {
            let Body { position, velocity, .. } = &mut bodies[index];
            debug_assert!(!self.level.solid() || self.level.has_room(*position + *velocity * TICK_SECONDS));
            *position += *velocity * TICK_SECONDS;
        }
        for index in members(near_blockers & if self.level.has_moving_obstacles() { !0 } else { active }) {
            bodies[index].slide(self.level);
        }
        for index in members(active & !coasting) {
            let actor = &mut actors[index];
            actor.animate_living(&mut bodies[index], &intents[index], self.rigs.of(actor.avatar));
        }
        for index in members(coasting) {
            let actor = &mut actors[index];
            actor.coast(&bodies[index], &intents[index], self.rigs.of(actor.avatar));
        }
        for index in members(!active & (!0 >> (GROUP - actors.len()))) {
            let (actor, body) = (&mut actors[index], &mut bodies[index]);
            let rig = self.rigs.of(actor.avatar);
            if body.alive {
                actor.play(rig, actor.rest, 1.0);
            } else {
                actor.fall();
                actor.animate_dead(body, rig, random(index, Purpose::Dying));
            }
        }
    }

    fn think(&self, id: ActorId, actor: &mut Actor, body: &Body) -> Intent {
        let senses = Senses {
            level: self.level,
            position: body.position,
            velocity: body.velocity,
            aim: actor.aim,
            tick: self.tick,
            player: self.player,
            rank: id.0.wrapping_sub(self.first_bot.0),
        };
        actor.brain.think(&senses, Random::new(self.seed, Purpose::Steering, self.tick, id.0))
    }
}
