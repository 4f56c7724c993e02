//! Which mover has which body.

use alloc::vec::Vec;

use super::member::Member;

/// Stands for the place of a slot that is no mover's.
const NO_MOVER: u32 = u32::MAX;

/// The place among the members of each slot's mover, as they were at the last step.
#[derive(Clone, Debug, Default)]
pub(super) struct Places {
    by_slot: Vec<u32>,
    /// The slots that have a place.
    slots: Vec<usize>,
}

impl Places {
    pub fn renew(&mut self, members: &[Member]) {
        for slot in self.slots.drain(..) {
            self.by_slot[slot] = NO_MOVER;
        }
        self.slots.extend(members.iter().map(|member| member.body.index()));
        for (&slot, place) in self.slots.iter().zip(0..) {
            if self.by_slot.len() <= slot {
                self.by_slot.resize(slot + 1, NO_MOVER);
            }
            self.by_slot[slot] = place;
        }
    }

    #[inline(always)]
    pub fn of_slot(&self, slot: usize) -> Option<usize> {
        self.by_slot.get(slot).filter(|place| **place != NO_MOVER).map(|place| *place as usize)
    }
}
