//! An index into the lists that hold one entry for each actor.

use std::ops::{Index, IndexMut};

/// Where an actor is stored. Unlike its id, that changes whenever the roster is sorted, so nothing keeps one across that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The first `count` slots.
    #[inline]
    pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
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
                &self[slot.0 as usize]
            }
        }

        impl<T> IndexMut<Slot> for $list {
            #[inline]
            fn index_mut(&mut self, slot: Slot) -> &mut T {
                &mut self[slot.0 as usize]
            }
        }
    };
}

index_by_slot!([T]);
index_by_slot!(Vec<T>);
