//! Where the actors lie in memory.
//!
//! Now and then they are sorted by place, so that neighbours in the arena are neighbours in memory. In a large
//! crowd, that spares finding hits and pushing most of their cache misses.

use rayon::prelude::*;

use crate::actor::Actor;
use crate::actor::body::Body;
use crate::actor::bounds::ActorBounds;
use crate::crowd::ids::{ActorId, Slot};

/// Fewer actors than this are not worth another thread.
const BATCH: usize = 4096;

/// The public lists are indexed by [`Slot`].
#[derive(Default)]
pub struct Roster {
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub bounds: Vec<ActorBounds>,
    /// As the newest tick began.
    pub earlier_bounds: Vec<ActorBounds>,
    pub ids: Vec<ActorId>,
    /// By [`ActorId`].
    slots: Vec<Slot>,
    spare: Spare,
}

/// Lists to sort into, kept so that sorting allocates nothing.
#[derive(Default)]
struct Spare {
    actors: Vec<Actor>,
    bodies: Vec<Body>,
    bounds: Vec<ActorBounds>,
    ids: Vec<ActorId>,
}

/// Puts `items[order[i]]` at `i`.
fn reorder<T: Clone + Send + Sync>(items: &mut Vec<T>, spare: &mut Vec<T>, order: &[Slot]) {
    order.par_iter().with_min_len(BATCH).map(|&slot| items[slot].clone()).collect_into_vec(spare);
    std::mem::swap(items, spare);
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

    /// The bodies of the actors before `end`, in the order of their ids.
    pub fn bodies_before(&self, end: ActorId) -> impl Iterator<Item = &Body> + Clone {
        self.slots().take(end.index()).map(|slot| &self.bodies[slot])
    }

    /// The bounds in this slot, in the world.
    #[inline]
    pub fn placed_bounds(&self, slot: Slot) -> ActorBounds {
        self.bounds[slot].at(self.bodies[slot].position)
    }

    /// Adds an actor with this id. Those that had it or a higher one move up.
    pub fn insert(&mut self, id: ActorId, actor: Actor, bounds: ActorBounds) {
        if id < self.next_id() {
            self.ids.iter_mut().for_each(|other| other.0 += u32::from(*other >= id));
        }
        self.slots.insert(id.index(), Slot(self.len() as u32));
        self.ids.push(id);
        self.bodies.push(actor.new_body());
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

    /// Gives the actor with this id a fresh start.
    pub fn replace(&mut self, id: ActorId, actor: Actor, bounds: ActorBounds) {
        let slot = self.slot(id);
        self.bodies[slot] = actor.new_body();
        (self.actors[slot], self.bounds[slot], self.earlier_bounds[slot]) = (actor, bounds, bounds);
    }

    /// Takes away the actor with this id. Those with a higher one move down.
    pub fn remove(&mut self, id: ActorId) {
        let slot = self.slots.remove(id.index());
        let index = slot.0 as usize;
        self.actors.swap_remove(index);
        self.bodies.swap_remove(index);
        self.bounds.swap_remove(index);
        self.earlier_bounds.swap_remove(index);
        self.ids.swap_remove(index);
        if id < self.next_id() {
            self.ids.iter_mut().for_each(|other| other.0 -= u32::from(*other > id));
        }
        if let Some(moved) = self.ids.get(index) {
            self.slots[moved.index()] = slot;
        }
    }

    /// Keeps the first `count` ids.
    pub fn truncate(&mut self, count: usize) {
        (count..self.len()).rev().for_each(|id| self.remove(ActorId(id as u32)));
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
