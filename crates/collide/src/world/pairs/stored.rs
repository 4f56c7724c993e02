//! The pair cache as `serde` sees it: all that the order of later pairs depends on. The lists are made anew.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::cache::{PairCache, Schedule};
use super::list::List;
use crate::Aabb;
use crate::world::bodies::Bodies;

#[derive(Serialize, Deserialize)]
#[serde(rename = "PairCache", deny_unknown_fields)]
pub(in crate::world) struct StoredCache {
    /// Each slot that has a thin and a fat box, and those boxes.
    boxes: Vec<(u32, [Aabb; 2])>,
    strays: Vec<u32>,
    lists: Vec<List>,
    schedule: Schedule,
}

impl PairCache {
    pub(in crate::world) fn stored(&self) -> StoredCache {
        let boxes = (0..).zip(self.thin.iter().zip(&self.fat).map(|(thin, fat)| [*thin, *fat]));
        StoredCache {
            boxes: boxes.filter(|(_, [_, fat])| !(fat.is_empty() || self.schedule.is_direct)).collect(),
            strays: self.strays.clone(),
            lists: self.lists.iter().map(List::emptied).collect(),
            schedule: self.schedule,
        }
    }

    /// Restores a cache that has its slots, and nothing else yet.
    pub(in crate::world) fn restore(
        &mut self,
        stored: StoredCache,
        bodies: &Bodies,
    ) -> Result<(), &'static str> {
        let slots = stored.schedule.slots;
        if slots > self.fat.len()
            || stored.boxes.iter().any(|(slot, _)| *slot as usize >= slots)
            || stored.strays.iter().any(|slot| *slot as usize >= self.fat.len())
        {
            return Err("the pair cache names a slot that is not there");
        }
        for (slot, boxes) in stored.boxes {
            [self.thin[slot as usize], self.fat[slot as usize]] = boxes;
        }
        stored.strays.into_iter().for_each(|slot| self.note_stray(slot as usize));
        (self.lists, self.schedule) = (stored.lists, stored.schedule);
        // In sound data this makes no more strays. In any other it keeps the pairs right.
        let wanted = self.wanted();
        for (slot, bounds) in bodies.tree.bounds().iter().enumerate() {
            if !self.fat[slot].is_empty() || (bodies.tree.layers(slot) & wanted != 0 && !bounds.is_empty()) {
                self.note_move(slot, bounds);
            }
        }
        self.refill(bodies);
        Ok(())
    }
}
