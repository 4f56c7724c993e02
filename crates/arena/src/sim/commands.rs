//! What a game's rules can do to the actors.

use md3::glam::Vec2;
use md3::{Angle, Gait, Locomotion};
use rayon::prelude::*;

use super::start::{check_row, load_character, spawn_of};
use super::{ActorState, Sim};
use crate::BODY_RADIUS;
use crate::actor::{ActorId, BoxedErrors, Intent, Mind, ModelSource, Traits};
use crate::cpu::Shortlist;
use crate::crowd::{BATCH, Roster, Slot};
use crate::error::{ModelError, SimError};
use crate::scene::{Control, MAX_SIZE, SceneActor};

/// What an actor has made of its turn to think.
#[derive(Clone)]
pub struct Thought {
    slot: Slot,
    mind: Mind,
    changes_intent: bool,
}

/// # Commands
///
/// A game's rules give these between two ticks. Each costs little whatever the crowd, and the
/// [questions](Self#questions) see its effect at once. The hits that are shown follow on the next tick.
///
/// A command does nothing to an actor that has been removed, and nothing with a vector that is not finite.
impl Sim {
    /// Adds an actor with the default [`Traits`], and returns its id. It is put in place as [`place`](Self::place) does.
    ///
    /// It is none of the scene's rows and none of its bots, so no [`Event`](crate::Event) changes or removes it.
    ///
    /// # Errors
    /// If its model does not load, if a number in it is impossible, or if there would be too many actors for the arena
    /// or for [`MAX_ACTORS`](crate::MAX_ACTORS). Nothing has then changed.
    pub fn add_actor<E: Into<ModelError>>(
        &mut self,
        actor: &SceneActor,
        models: &mut dyn ModelSource<E>,
    ) -> Result<ActorId, SimError> {
        check_row(actor)?;
        self.check_actor_count(self.actor_count() as u64 + 1)?;
        let character = load_character(actor, &mut BoxedErrors(models), &mut self.rigs)?;
        let id = self.spawn(spawn_of(actor, character));
        self.population.extras.insert(id);
        self.place(id, actor.position);
        Ok(id)
    }

    /// Takes an actor away for good, living or dead. Its projectiles fly on. If the scene lists it, its row stays.
    pub fn remove_actor(&mut self, id: ActorId) {
        let Some(slot) = self.crowd.roster.slot(id) else { return };
        self.crowd.remove(slot);
        self.population.forget(id);
        self.deferred.find_hits = true;
    }

    /// Puts an actor at `position`, at rest. Unless it is still, one that would be inside an obstacle or outside the
    /// arena goes to the nearest room, and the next tick pushes it apart from others.
    pub fn place(&mut self, id: ActorId, position: Vec2) {
        let Some(slot) = self.crowd.roster.slot(id).filter(|_| position.is_finite()) else { return };
        let body = &mut self.crowd.roster.bodies[slot];
        body.position = position.clamp(Vec2::splat(-MAX_SIZE / 2.0), Vec2::splat(MAX_SIZE / 2.0));
        body.velocity = Vec2::ZERO;
        self.make_room_for(slot);
    }

    /// Adds to a living actor's velocity, as a blow would, up to three times the speed of running. The actor's own
    /// steering and friction then wear that off. A still actor does not move.
    pub fn push(&mut self, id: ActorId, velocity: Vec2) {
        const MAX_SPEED: f32 = Gait::Run.speed() * Traits::MAX_SPEED;
        let Some(slot) = self.crowd.roster.slot(id).filter(|_| velocity.is_finite()) else { return };
        let body = &mut self.crowd.roster.bodies[slot];
        if body.alive && !body.is_still() {
            body.velocity = (body.velocity + velocity).clamp_length_max(MAX_SPEED);
            body.is_coasting = false;
        }
    }

    /// Tells an actor what to do, until it is told otherwise or comes back from the dead.
    ///
    /// That is for one whose control is [`Steered`](Control::Steered). A bot obeys until it next thinks, and a player or
    /// a still actor not at all.
    pub fn steer(&mut self, id: ActorId, intent: Intent) {
        let Some(slot) = self.crowd.roster.slot(id) else { return };
        self.crowd.roster.minds[slot].intent = intent;
        self.crowd.roster.bodies[slot].is_coasting = false;
    }

    /// Turns a living actor's aim at once. Its figure follows over the next ticks, or at once if it is still.
    ///
    /// An actor that moves turns back to where it goes, unless its intent holds [`STRAFE`](crate::Input::STRAFE). To
    /// turn the aim at the actor's own pace, give its intent an [aim](crate::Input::aiming).
    pub fn aim(&mut self, id: ActorId, aim: Angle) {
        let roster = &mut self.crowd.roster;
        let Some(slot) = roster.slot(id).filter(|&slot| roster.bodies[slot].alive) else { return };
        let actor = &mut roster.actors[slot];
        actor.aim = aim;
        actor.aim_goal = aim;
        roster.bodies[slot].is_coasting = false;
        if roster.bodies[slot].is_still() {
            actor.locomotion = Locomotion::new(aim);
            actor.earlier.stance = actor.stance();
            self.make_room_for(slot);
        }
    }

    /// Has the living actors with this `control` make up their minds, on all threads. This is how to steer thousands.
    ///
    /// Call it before every tick. Each actor has its turn once in `period` ticks, which is rounded up to a power of
    /// two, and the turns are spread evenly. All who think on one tick see the same state.
    ///
    /// ```no_run
    /// # fn example(sim: &mut arena::Sim, goal: md3::glam::Vec2) {
    /// use arena::{Control, Intent};
    ///
    /// sim.think(Control::Steered, 4, |sim, me, mind| {
    ///     let sees_goal = sim.has_line_of_sight(me.position, goal);
    ///     mind.intent = if sees_goal { Intent::along(goal - me.position) } else { Intent::STAND };
    /// });
    /// # }
    /// ```
    pub fn think(
        &mut self,
        control: Control,
        period: u32,
        think: impl Fn(&Self, &ActorState, &mut Mind) + Sync,
    ) {
        let mut thoughts = std::mem::take(&mut self.thoughts);
        thoughts.resize_with(self.actor_count().div_ceil(BATCH), Vec::new);
        thoughts.par_iter_mut().enumerate().for_each(|(batch, thoughts)| {
            self.think_in_batch(batch, control, period, &think, thoughts);
        });

        let roster = &mut self.crowd.roster;
        let batches = (roster.minds.par_chunks_mut(BATCH), roster.bodies.par_chunks_mut(BATCH), &thoughts);
        batches.into_par_iter().for_each(|(minds, bodies, thoughts)| {
            for &Thought { slot, mind, changes_intent } in thoughts {
                let index = slot.index() % BATCH;
                minds[index] = mind;
                if changes_intent {
                    bodies[index].is_coasting = false;
                }
            }
        });
        self.thoughts = thoughts;
    }

    /// Has those of one batch think whose turn it is.
    fn think_in_batch(
        &self,
        batch: usize,
        control: Control,
        period: u32,
        think: &impl Fn(&Self, &ActorState, &mut Mind),
        thoughts: &mut Vec<Thought>,
    ) {
        let Roster { ids, minds, bodies, .. } = &self.crowd.roster;
        let phases = period.checked_next_power_of_two().unwrap_or(0).wrapping_sub(1);
        let phase = self.tick as u32 & phases;
        let first = batch * BATCH;
        let due = Shortlist::of(ids[first..].iter().take(BATCH).map(|id| id.0 & phases == phase));
        // An actor is most likely to ask about a place a few steps along its way.
        let ahead =
            |slot: usize| bodies[slot].position + minds[slot].intent.direction() * (3.0 * BODY_RADIUS);
        self.level.prefetch_near(due.indexes().map(|index| ahead(first + index)));

        thoughts.clear();
        for index in due.indexes() {
            let slot = Slot((first + index) as u32);
            let state = self.state_of(slot);
            if state.alive && state.control == control {
                let mut mind = minds[slot];
                think(self, &state, &mut mind);
                thoughts.push(Thought { slot, mind, changes_intent: mind.intent != minds[slot].intent });
            }
        }
    }

    /// Kills a living actor. It falls, and comes back later if it [respawns](Traits::respawns).
    pub fn kill(&mut self, id: ActorId) {
        let roster = &mut self.crowd.roster;
        let Some(slot) = roster.slot(id).filter(|&slot| roster.bodies[slot].alive) else { return };
        roster.bodies[slot].die();
        self.score.deaths += u32::from(self.is_a_player(id));
        self.deferred.find_hits = true;
    }

    /// Brings a dead actor back at once, where it lies.
    pub fn revive(&mut self, id: ActorId) {
        let roster = &self.crowd.roster;
        let Some(slot) = roster.slot(id).filter(|&slot| !roster.bodies[slot].alive) else { return };
        let spawn = roster.actors[slot].spawn_again(&roster.bodies[slot]);
        self.crowd.respawn(slot, &spawn, &self.rigs);
        self.make_room_for(slot);
    }

    /// Changes an actor's size, its speed, its side, or what a shot or a death does to it. They outlast a death.
    pub fn set_traits(&mut self, id: ActorId, traits: Traits) {
        let roster = &mut self.crowd.roster;
        let Some(slot) = roster.slot(id) else { return };
        let old = std::mem::replace(&mut roster.actors[slot].traits, traits);
        roster.bodies[slot].take_traits(traits);
        roster.bodies[slot].is_coasting = false;
        if traits.scale() != old.scale() {
            self.make_room_for(slot);
        }
        self.deferred.find_hits |= traits.speed() != old.speed();
    }

    /// Takes in a change to an actor's place or size, and gets it out of any obstacle.
    fn make_room_for(&mut self, slot: Slot) {
        let body = &mut self.crowd.roster.bodies[slot];
        if !body.is_still() {
            let room = self.level.find_room(body.circle());
            body.position = room.unwrap_or(self.level.inside_the_walls(body.circle()).center);
            self.deferred.free_the_trapped |= room.is_none();
        }
        self.crowd.note_changed(slot, &self.rigs);
        self.deferred.find_hits = true;
    }
}
