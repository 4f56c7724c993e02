//! Where the actors lie in memory: one column for each part of their state.
//!
//! Now and then they are sorted by place, so that neighbours in the arena are neighbours in memory. In a large
//! crowd, that spares finding hits and pushing most of their cache misses.

use std::ops::{Index, IndexMut};

use collide::Aabb;

use crate::actor::{Actor, ActorBounds, ActorId, Body, HitFlags, Mind};
use crate::cpu::{BATCH, prefetch};
use crate::random::StateHasher;

/// The table from ids to slots wraps round at this length, which is twice the most actors that there can be.
const ID_TABLE_LENGTH: u32 = 1 << 21;
/// Actors take turns to think by the low bits of their ids. Those whose ids are equal modulo this are stored side by
/// side, so that thinking reads runs of memory and not a little of every page.
const TURNS: u32 = 8;

/// Where an actor is stored. Unlike its id, that changes whenever the roster is sorted or an actor is removed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// A slot beyond every roster's end.
    const NONE: Self = Self(u32::MAX);

    /// The first `count` slots.
    #[inline]
    pub fn all(count: usize) -> impl ExactSizeIterator<Item = Self> {
        (0..count as u32).map(Self)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

macro_rules! index_by_slot {
    ($list:ty) => {
        impl<T> Index<Slot> for $list {
            type Output = T;

            #[inline]
            fn index(&self, slot: Slot) -> &T {
                &self[slot.index()]
            }
        }

        impl<T> IndexMut<Slot> for $list {
            #[inline]
            fn index_mut(&mut self, slot: Slot) -> &mut T {
                &mut self[slot.index()]
            }
        }
    };
}

index_by_slot!([T]);
index_by_slot!(Vec<T>);

/// Starts to bring these `slots` of a column into the cache. In a loop this short, far more of their waits overlap than
/// in the one that uses them.
#[inline]
pub fn prefetch_each<T>(column: &[T], slots: impl Iterator<Item = Slot>) {
    for slot in slots {
        prefetch(column.as_ptr().wrapping_add(slot.index()));
    }
}

/// The columns, which are indexed by [`Slot`].
#[derive(Clone, Default)]
pub struct Roster {
    pub ids: Vec<ActorId>,
    pub minds: Vec<Mind>,
    pub actors: Vec<Actor>,
    pub bodies: Vec<Body>,
    pub bounds: Vec<ActorBounds>,
    /// The bounds as the newest tick began.
    pub earlier_bounds: Vec<ActorBounds>,
    pub hits: Vec<HitFlags>,

    /// Each actor's slot, at its [`place_in_table`].
    slots: Vec<Slot>,
    next_id: u32,
    /// The order that [`arrange`](Self::arrange) works through. It is kept so that sorting allocates nothing.
    order: Vec<Slot>,
}

/// Runs `$work` on each of a roster's columns, whatever its type.
macro_rules! for_each_column {
    ($roster:ident, |$column:ident| $work:expr) => {
        for_each_column!($roster, $column, $work, [ids, minds, actors, bodies, bounds, earlier_bounds, hits])
    };
    ($roster:ident, $column:ident, $work:expr, [$($name:ident),*]) => {{
        $(
            let $column = &mut $roster.$name;
            $work;
        )*
    }};
}

impl Roster {
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The number that the next actor's id counts on from.
    pub fn next_id(&self) -> ActorId {
        ActorId(self.next_id)
    }

    /// Where an actor is stored; `None` if it has gone.
    #[inline]
    pub fn slot(&self, id: ActorId) -> Option<Slot> {
        let slot = *self.slots.get(place_in_table(id))?;
        (self.ids.get(slot.index()) == Some(&id)).then_some(slot)
    }

    /// The bounds of the actor in this slot, in the world.
    #[inline(always)]
    pub fn placed_bounds(&self, slot: Slot) -> ActorBounds {
        self.bounds[slot].at(self.bodies[slot].position)
    }

    /// See [`ActorBounds::envelope`].
    pub fn envelope(&self, slot: Slot, rounding: f32) -> Aabb {
        self.bounds[slot].envelope(&self.bodies[slot], rounding)
    }

    pub fn hash(&self, hasher: &mut StateHasher) {
        hasher.word(self.next_id);
        for slot in Slot::all(self.len()) {
            // Each word of a hash waits for the last, so hashing the actors apart lets the processor overlap them.
            let mut own = StateHasher::default();
            own.word(self.ids[slot].0);
            self.minds[slot].hash(&mut own);
            self.actors[slot].hash(&mut own);
            self.bodies[slot].hash(&mut own);
            self.bounds[slot].hash(&mut own);
            hasher.word(own.finish());
        }
    }

    /// Makes room for this many more at once, where growing by doubling would waste much.
    pub(super) fn reserve(&mut self, more: usize) {
        for_each_column!(self, |column| column.reserve(more));
    }

    /// Adds an actor in the last slot, with the next id whose place in the table is free.
    pub(super) fn push(&mut self, actor: Actor, body: Body, bounds: ActorBounds) {
        while self.slots.get(place_in_table(self.next_id())).is_some_and(|&slot| slot != Slot::NONE) {
            self.next_id = self.next_id.wrapping_add(1);
        }
        let id = self.next_id();
        self.next_id = self.next_id.wrapping_add(1);
        if self.slots.len() <= place_in_table(id) {
            self.slots.resize(place_in_table(id) + 1, Slot::NONE);
        }
        self.slots[place_in_table(id)] = Slot(self.ids.len() as u32);

        self.ids.push(id);
        self.minds.push(Mind::default());
        self.actors.push(actor);
        self.bodies.push(body);
        self.bounds.push(bounds);
        self.earlier_bounds.push(bounds);
        self.hits.push(HitFlags::NONE);
    }

    pub(super) fn swap_remove(&mut self, slot: Slot) {
        self.slots[place_in_table(self.ids[slot])] = Slot::NONE;
        for_each_column!(self, |column| column.swap_remove(slot.index()));
        if let Some(&moved) = self.ids.get(slot.index()) {
            self.slots[place_in_table(moved)] = slot;
        }
    }

    /// Moves the actors into `order`, which lists every slot once, but groups each whole batch by [`TURNS`]. It follows
    /// each cycle of that permutation, so it needs no second copy of them.
    pub(super) fn arrange(&mut self, order: impl Iterator<Item = Slot>) {
        self.order.clear();
        self.order.extend(order);
        assert_eq!(self.order.len(), self.ids.len(), "the order is of another crowd");
        for batch in self.order.chunks_exact_mut(BATCH) {
            batch.sort_by_key(|&slot| self.ids[slot].0 % TURNS);
        }
        for start in Slot::all(self.len()) {
            let mut slot = start;
            loop {
                let source = std::mem::replace(&mut self.order[slot], Slot::NONE);
                if source == start || source == Slot::NONE {
                    break;
                }
                for_each_column!(self, |column| column.swap(slot.index(), source.index()));
                slot = source;
            }
        }
        for (slot, &id) in Slot::all(self.ids.len()).zip(&self.ids) {
            self.slots[place_in_table(id)] = slot;
        }
    }
}

#[inline]
fn place_in_table(id: ActorId) -> usize {
    (id.0 % ID_TABLE_LENGTH) as usize
}
