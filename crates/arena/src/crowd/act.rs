//! The stage in which each actor moves and animates by itself, and gets the bounds of its new pose.
//!
//! Actors go through it 64 at a time. Each step goes over the whole group before the next begins, and visits only the
//! actors that need it. So the loops are short and seldom mispredicted, and the processor overlaps several actors.
//!
//! Most of a crowd is *coasting* on any tick: it carries straight on, so it only steps and advances its frames.

use md3::{Angle, Footprint};
use rayon::prelude::*;

use super::{BATCH, Roster};
use crate::TICK_SECONDS;
use crate::actor::{Actor, ActorBounds, ActorId, Body, Intent, Mind, Rigs, Slid};
use crate::cpu::{Shortlist, members, prefetch, vectorized};
use crate::level::Level;
use crate::random::{Purpose, Random};
use crate::scene::Control;

/// A set of a group's actors: one bit for each.
type Mask = u64;

/// The actors that go through each step together.
const GROUP: usize = Mask::BITS as usize;

/// What every actor reads.
pub struct Surroundings<'a> {
    pub level: &'a Level,
    pub rigs: &'a Rigs,
    pub seed: u64,
    pub tick: u64,
    /// The intent of every actor that the keys control.
    pub player_intent: Intent,
    /// A player who fires at a target that was picked for it, and the way to that target.
    pub aimed_for: Option<(ActorId, Angle)>,
}

/// What an actor did that a later stage must see to. Those stages run on one thread, and are spared all the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Fired,
    WasCrushed,
    /// The actor has lain dead for long enough to come back.
    Rested,
}

/// What the stage leaves for later ones.
#[derive(Clone, Default)]
pub struct Acting {
    /// The deeds of each batch.
    deeds: Vec<Vec<(ActorId, Deed)>>,
}

impl Acting {
    /// Takes every actor through one tick.
    pub fn run(&mut self, roster: &mut Roster, surroundings: &Surroundings) {
        let Roster { ids, minds, actors, bodies, bounds, earlier_bounds, .. } = roster;
        std::mem::swap(bounds, earlier_bounds);
        self.deeds.resize_with(ids.len().div_ceil(BATCH), Vec::new);
        let batches = (
            ids.par_chunks(BATCH),
            minds.par_chunks_mut(BATCH),
            actors.par_chunks_mut(BATCH),
            bodies.par_chunks_mut(BATCH),
            bounds.par_chunks_mut(BATCH),
            &mut self.deeds,
        );
        batches.into_par_iter().with_max_len(1).for_each(|(ids, minds, actors, bodies, bounds, deeds)| {
            deeds.clear();
            let may_slide = Shortlist::of(bodies.iter().map(Body::may_have_to_slide));
            surroundings.level.prefetch_near(may_slide.indexes().map(|index| bodies[index].position));
            for start in (0..ids.len()).step_by(GROUP) {
                let slots = start..ids.len().min(start + GROUP);
                let group = Group {
                    ids: &ids[slots.clone()],
                    minds: &mut minds[slots.clone()],
                    actors: &mut actors[slots.clone()],
                    bodies: &mut bodies[slots.clone()],
                    bounds: &mut bounds[slots],
                    deeds,
                    surroundings,
                };
                vectorized(
                    #[inline(always)]
                    || group.act(),
                );
            }
        });
    }

    /// The actors who did that on the newest tick.
    pub fn who(&self, did: Deed) -> impl Iterator<Item = ActorId> {
        self.deeds.iter().flatten().filter(move |(_, deed)| *deed == did).map(|&(id, _)| id)
    }
}

/// The mask of the actor at `index` if `is_member`, and otherwise of nobody.
#[inline(always)]
fn bit_if(is_member: bool, index: usize) -> Mask {
    Mask::from(is_member) << index
}

/// Up to [`GROUP`] actors, side by side in the roster.
struct Group<'a> {
    ids: &'a [ActorId],
    minds: &'a mut [Mind],
    actors: &'a mut [Actor],
    bodies: &'a mut [Body],
    bounds: &'a mut [ActorBounds],
    deeds: &'a mut Vec<(ActorId, Deed)>,
    surroundings: &'a Surroundings<'a>,
}

/// Which of a group's actors are what.
#[derive(Default)]
struct Masks {
    living: Mask,
    still: Mask,
    /// Those who are not coasting.
    busy: Mask,
}

impl Group<'_> {
    #[inline(always)]
    fn act(mut self) {
        let mut masks = self.begin();
        self.steer(masks.busy & masks.living & !masks.still);
        self.step(&mut masks);
        let taking_aim = self.animate(&masks);
        self.advance_frames();
        for index in members(taking_aim) {
            let actor = &mut self.actors[index];
            actor.take_aim(self.surroundings.rigs.of(actor.character));
        }
        self.find_bounds();
    }

    /// Keeps what drawing will interpolate from, and sees who is what.
    #[inline(always)]
    fn begin(&mut self) -> Masks {
        let mut masks = Masks::default();
        for (index, (actor, body)) in self.actors.iter_mut().zip(&*self.bodies).enumerate() {
            actor.earlier.position = body.position;
            masks.living |= bit_if(body.alive, index);
            masks.still |= bit_if(body.is_still(), index);
            masks.busy |= bit_if(!body.is_coasting | (body.control == Control::Player), index);
        }
        for index in members(masks.busy) {
            let actor = &mut self.actors[index];
            actor.earlier.stance = actor.stance();
        }
        masks
    }

    #[inline(always)]
    fn steer(&mut self, steering: Mask) {
        for index in members(steering) {
            let actor = &mut self.actors[index];
            let body = &mut self.bodies[index];
            let mind = &mut self.minds[index];
            if body.control == Control::Player {
                mind.intent = self.surroundings.player_intent;
            }
            actor.steer(body, &mind.intent.with_taps_held());
            if let Some((player, aim)) = self.surroundings.aimed_for
                && player == self.ids[index]
            {
                actor.aim = aim;
            }
        }
    }

    /// Moves the bodies by their velocities. One that an obstacle turns aside stops coasting, and one that it crushes dies.
    #[inline(always)]
    fn step(&mut self, masks: &mut Masks) {
        let level = self.surroundings.level;
        let mut near_obstacles: Mask = 0;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            near_obstacles |= bit_if(!body.step_if_clear(), index);
        }
        // The dead need to slide only where an obstacle may push them.
        let may_move = if level.has_moving_obstacles() { Mask::MAX } else { masks.living };
        for index in members(near_obstacles & may_move & !masks.still) {
            let body = &mut self.bodies[index];
            if body.slide(level) == Slid::Crushed && body.alive {
                body.die();
                masks.living &= !bit_if(true, index);
                self.deeds.push((self.ids[index], Deed::WasCrushed));
            }
            masks.busy |= bit_if(!body.is_coasting, index);
        }
    }

    /// Chooses what each busy actor plays. Returns those who must then take aim.
    #[inline(always)]
    fn animate(&mut self, masks: &Masks) -> Mask {
        let &Surroundings { rigs, seed, tick, .. } = self.surroundings;
        let mut taking_aim: Mask = 0;
        for index in members(masks.busy & masks.living & !masks.still) {
            let actor = &mut self.actors[index];
            let intent = &mut self.minds[index].intent;
            actor.animate_living(&mut self.bodies[index], &intent.with_taps_held(), rigs.of(actor.character));
            intent.end_taps();
            taking_aim |= bit_if(actor.is_taking_aim(), index);
            if actor.has_just_fired() {
                self.deeds.push((self.ids[index], Deed::Fired));
            }
        }
        for index in members(masks.busy & masks.living & masks.still) {
            let actor = &mut self.actors[index];
            actor.animate_still(&mut self.bodies[index], rigs.of(actor.character));
        }
        for index in members(masks.busy & !masks.living) {
            let actor = &mut self.actors[index];
            let id = &self.ids[index];
            actor.fall();
            actor.animate_dead(rigs.of(actor.character), || Random::new(seed, Purpose::Dying, tick, id.0));
            if actor.has_rested() && actor.traits.respawns() {
                self.deeds.push((*id, Deed::Rested));
            }
        }
        taking_aim
    }

    /// Moves every track on. The first pass has no branch, and leaves the tracks that reach a keyframe to the others.
    #[inline(always)]
    fn advance_frames(&mut self) {
        let rigs = self.surroundings.rigs;
        let mut legs_at_keyframe: Mask = 0;
        let mut torso_at_keyframe: Mask = 0;
        for (index, actor) in self.actors.iter_mut().enumerate() {
            actor.earlier.legs = actor.legs.blend();
            actor.earlier.torso = actor.torso.blend();
            legs_at_keyframe |= bit_if(!actor.legs.advance_within_blend(actor.legs_seconds), index);
            torso_at_keyframe |= bit_if(!actor.torso.advance_within_blend(TICK_SECONDS), index);
        }
        for index in members(legs_at_keyframe) {
            let actor = &mut self.actors[index];
            actor.legs.advance(rigs.of(actor.character).config(), actor.legs_seconds);
        }
        for index in members(torso_at_keyframe) {
            let actor = &mut self.actors[index];
            actor.torso.advance(rigs.of(actor.character).config(), TICK_SECONDS);
        }
    }

    #[inline(always)]
    fn find_bounds(&mut self) {
        let rigs = self.surroundings.rigs;
        let rounding = self.surroundings.level.rounding();
        let poses = self.actors.iter().enumerate().map(
            #[inline(always)]
            |(index, actor)| {
                // This is the longest step, so the next group comes from memory meanwhile.
                prefetch(self.actors.as_ptr().wrapping_add(GROUP + index));
                prefetch(self.bodies.as_ptr().wrapping_add(GROUP + index));
                prefetch(self.minds.as_ptr().wrapping_add(GROUP + index));
                prefetch(self.bounds.as_ptr().wrapping_add(GROUP + index));
                actor.pose(rigs)
            },
        );
        let mut footprints = [Footprint::default(); GROUP];
        Footprint::of_each(poses, &mut footprints[..self.actors.len()]);
        for ((bounds, footprint), body) in self.bounds.iter_mut().zip(&footprints).zip(&*self.bodies) {
            *bounds = ActorBounds::from_footprint(footprint, body, rounding);
        }
    }
}
