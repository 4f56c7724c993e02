//! Where the actors lie in memory.
//!
//! Now and then they are sorted by place, so that neighbours in the arena are neighbours in memory. In a large
//! crowd, that spares finding hits and pushing most of their cache misses.

use rayon::prelude::*;

use super::Slot;
use crate::actor::{Actor, ActorBounds, ActorId, Body};
use crate::level::StillActor;

/// Moving fewer actors than this is not worth another thread.
const MIN_BATCH: usize = 4096;

/// One list for each part of an actor's state. The public ones are indexed by [`Slot`].
#[derive(Default)]
pub struct Roster {
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub bounds: Vec<ActorBounds>,
    /// The bounds as the newest tick began.
    pub earlier_bounds: Vec<ActorBounds>,
    pub ids: Vec<ActorId>,
    /// Each actor's slot, indexed by [`ActorId`].
    slots: Vec<Slot>,
    spare: SpareLists,
}

/// Lists to sort into, kept so that sorting allocates nothing.
#[derive(Default)]
struct SpareLists {
    actors: Vec<Actor>,
    bodies: Vec<Body>,
    bounds: Vec<ActorBounds>,
    ids: Vec<ActorId>,
}

impl Roster {
    pub fn len(&self) -> usize {
        self.actors.len()
    }

    /// The id that one more actor would get.
    pub fn next_id(&self) -> ActorId {
        ActorId(self.len() as u32)
    }

    #[inline]
    pub fn slot(&self, id: ActorId) -> Slot {
        self.slots[id.index()]
    }

    /// The slots of the actors, in the order of their ids.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Clone {
        self.slots.iter().copied()
    }

    /// The still actors among those before `end`, in the order of their ids.
    pub fn stills_before(&self, end: ActorId) -> impl Iterator<Item = StillActor> + Clone {
        let bodies = self.slots().take(end.index()).map(|slot| &self.bodies[slot]);
        bodies.filter(|body| body.still).map(|body| StillActor { body: body.circle(), alive: body.alive })
    }

    /// The bounds of the actor in this slot, in the world.
    #[inline]
    pub fn placed_bounds(&self, slot: Slot) -> ActorBounds {
        self.bounds[slot].at(self.bodies[slot].position)
    }

    /// Adds an actor with this id. Those that had it or a higher one move up.
    pub fn insert(&mut self, id: ActorId, actor: Actor, bounds: ActorBounds) {
        if id < self.next_id() {
            for other in &mut self.ids {
                other.0 += u32::from(*other >= id);
            }
        }
        self.slots.insert(id.index(), Slot(self.len() as u32));
        self.ids.push(id);
        self.bodies.push(actor.first_body());
        self.actors.push(actor);
        self.bounds.push(bounds);
        self.earlier_bounds.push(bounds);
    }

    /// Makes room for this many more at once, where growing by doubling would waste much.
    pub fn reserve(&mut self, more: usize) {
        self.actors.reserve(more);
        self.bodies.reserve(more);
        self.bounds.reserve(more);
        self.earlier_bounds.reserve(more);
    }

    /// Puts a new actor in place of the one in this slot.
    pub fn replace(&mut self, slot: Slot, actor: Actor, bounds: ActorBounds) {
        self.bodies[slot] = actor.first_body();
        self.actors[slot] = actor;
        self.reset_bounds(slot, bounds);
    }

    /// Gives an actor bounds that drawing does not interpolate to.
    pub fn reset_bounds(&mut self, slot: Slot, bounds: ActorBounds) {
        self.bounds[slot] = bounds;
        self.earlier_bounds[slot] = bounds;
    }

    /// Takes away the actor with this id. Those with a higher one move down.
    pub fn remove(&mut self, id: ActorId) {
        let slot = self.slots.remove(id.index());
        self.actors.swap_remove(slot.index());
        self.bodies.swap_remove(slot.index());
        self.bounds.swap_remove(slot.index());
        self.earlier_bounds.swap_remove(slot.index());
        self.ids.swap_remove(slot.index());
        if id < self.next_id() {
            for other in &mut self.ids {
                other.0 -= u32::from(*other > id);
            }
        }
        // The actor that was stored last has filled the gap.
        if let Some(moved) = self.ids.get(slot.index()) {
            self.slots[moved.index()] = slot;
        }
    }

    /// Keeps the actors with the first `count` ids.
    pub fn truncate(&mut self, count: usize) {
        for id in (count..self.len()).rev() {
            self.remove(ActorId(id as u32));
        }
    }

    /// Moves the actor in slot `order[i]` to slot `i`.
    pub fn arrange(&mut self, order: &[Slot]) {
        reorder(&mut self.actors, &mut self.spare.actors, order);
        reorder(&mut self.bodies, &mut self.spare.bodies, order);
        reorder(&mut self.bounds, &mut self.spare.bounds, order);
        reorder(&mut self.earlier_bounds, &mut self.spare.bounds, order);
        reorder(&mut self.ids, &mut self.spare.ids, order);
        for (slot, id) in Slot::all(order.len()).zip(&self.ids) {
            self.slots[id.index()] = slot;
        }
        debug_assert!(
            self.slots().zip(0..).all(|(slot, id)| self.ids[slot] == ActorId(id)),
            "an actor was lost"
        );
    }
}

/// Puts `items[order[i]]` at `i`.
fn reorder<T: Clone + Send + Sync>(items: &mut Vec<T>, spare: &mut Vec<T>, order: &[Slot]) {
    order.par_iter().with_min_len(MIN_BATCH).map(|&slot| items[slot].clone()).collect_into_vec(spare);
    std::mem::swap(items, spare);
}
