//! Where the actors lie in memory.
//!
//! An actor's *number* is for good: the scene's actors in order, then the bots. Its *slot* is where
//! it is stored, and changes: now and then the slots are sorted by place, so that neighbours in the
//! arena are neighbours in memory. In a large crowd, that spares finding hits and pushing
//! most of their cache misses.
//! All that is public speaks of numbers, and all that is private of slots unless it says otherwise.

use rayon::prelude::*;

use super::actor::{Actor, Body};
use super::footprint::Footprint;

/// Fewer actors than this are not worth another thread.
const BATCH: usize = 4096;

#[derive(Default)]
pub struct Roster {
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub footprints: Vec<Footprint>,
    /// As the newest tick began.
    pub earlier_footprints: Vec<Footprint>,
    /// The number of the actor in each slot.
    pub numbers: Vec<u32>,
    slots: Vec<u32>,
    spare_actors: Vec<Actor>,
    spare_bodies: Vec<Body>,
    spare_footprints: Vec<Footprint>,
}

/// Puts `items[order[i]]` at `i`.
fn reorder<T: Clone + Send + Sync>(items: &mut Vec<T>, spare: &mut Vec<T>, order: &[u32]) {
    order.par_iter().with_min_len(BATCH).map(|&slot| items[slot as usize].clone()).collect_into_vec(spare);
    std::mem::swap(items, spare);
}

impl Roster {
    pub fn len(&self) -> usize {
        self.actors.len()
    }

    #[inline]
    pub fn slot(&self, number: usize) -> usize {
        self.slots[number] as usize
    }

    #[inline]
    pub fn number(&self, slot: usize) -> usize {
        self.numbers[slot] as usize
    }

    /// The slots of the actors, in the order of their numbers.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().map(|&slot| slot as usize)
    }

    /// The footprint in this slot, in the world.
    #[inline]
    pub fn placed_footprint(&self, slot: usize) -> Footprint {
        self.footprints[slot].at(self.bodies[slot].position)
    }

    /// Adds an actor with this number. Those that had it or a higher one move up.
    pub fn insert(&mut self, number: usize, actor: Actor, footprint: Footprint) {
        if number < self.len() {
            self.numbers.iter_mut().for_each(|other| *other += u32::from(*other as usize >= number));
        }
        self.slots.insert(number, self.len() as u32);
        self.numbers.push(number as u32);
        self.bodies.push(Body::new(actor.earlier_position, actor.control));
        self.actors.push(actor);
        self.footprints.push(footprint);
        self.earlier_footprints.push(footprint);
    }

    /// Makes room for exactly this many more, where growing by doubling would waste much.
    pub fn reserve(&mut self, more: usize) {
        self.actors.reserve_exact(more);
        self.bodies.reserve_exact(more);
        self.footprints.reserve_exact(more);
        self.earlier_footprints.reserve_exact(more);
    }

    /// Keeps the actors with numbers below `count`.
    pub fn truncate(&mut self, count: usize) {
        let order = self.slots[..count].to_vec();
        self.arrange(&order);
    }

    /// Moves the actor in slot `order[i]` to slot `i`.
    pub fn arrange(&mut self, order: &[u32]) {
        reorder(&mut self.actors, &mut self.spare_actors, order);
        reorder(&mut self.bodies, &mut self.spare_bodies, order);
        reorder(&mut self.footprints, &mut self.spare_footprints, order);
        reorder(&mut self.earlier_footprints, &mut self.spare_footprints, order);
        // The slots are worked out afresh, so their list serves as the spare.
        reorder(&mut self.numbers, &mut self.slots, order);
        self.slots.truncate(order.len());
        for (slot, &number) in (0..).zip(&self.numbers) {
            self.slots[number as usize] = slot;
        }
    }
}
