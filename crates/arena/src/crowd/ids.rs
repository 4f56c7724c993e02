//! The two ways to refer to an actor.

use std::ops::{Index, IndexMut};

/// An actor's number: the scene's actors in order from 0, then the bots.
///
/// It holds from tick to tick. Removing bots frees the last numbers, and a player who joins moves the bots up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub u32);

impl ActorId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where an actor is stored. It changes whenever the roster is sorted, so nothing keeps one across that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slot(pub u32);

impl Slot {
    /// The first `count` slots.
    #[inline]
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..count as u32).map(Self)
    }
}

macro_rules! index_by_slot {
    ($($list:ty),+) => {$(
        impl<T> Index<Slot> for $list {
            type Output = T;

            #[inline]
            fn index(&self, slot: Slot) -> &T {
                &self[slot.0 as usize]
            }
        }

        impl<T> IndexMut<Slot> for $list {
            #[inline]
            fn index_mut(&mut self, slot: Slot) -> &mut T {
                &mut self[slot.0 as usize]
            }
        }
    )+};
}

index_by_slot!([T], Vec<T>);
