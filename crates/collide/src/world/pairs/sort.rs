//! Sorting pairs of slots in linear time.

use alloc::vec::Vec;

/// With more slots than this for each pair, an ordinary sort is quicker than counting.
const MAX_SLOTS_PER_PAIR: usize = 32;

/// Scratch space for a radix sort whose two digits are whole slots.
#[derive(Clone, Default)]
pub(super) struct PairSorter {
    /// For each side of a pair and each slot, where the next pair that has it goes.
    cursors: [Vec<u32>; 2],
    by_second: Vec<[u32; 2]>,
}

impl PairSorter {
    /// Sorts `pairs`, whose slots are all under `slots`.
    pub fn sort(&mut self, pairs: &mut [[u32; 2]], slots: usize) {
        if slots > pairs.len() * MAX_SLOTS_PER_PAIR {
            return pairs.sort_unstable();
        }
        let [firsts, seconds] = &mut self.cursors;
        for cursors in [&mut *firsts, &mut *seconds] {
            cursors.clear();
            cursors.resize(slots, 0);
        }
        for &[first, second] in &*pairs {
            firsts[first as usize] += 1;
            seconds[second as usize] += 1;
        }
        for cursors in [&mut *firsts, &mut *seconds] {
            let mut total = 0;
            for cursor in cursors {
                total += core::mem::replace(cursor, total);
            }
        }
        self.by_second.resize(pairs.len(), [0; 2]);
        scatter(pairs, 1, seconds, &mut self.by_second);
        scatter(&self.by_second, 0, firsts, pairs);
    }
}

#[inline(always)]
fn scatter(pairs: &[[u32; 2]], side: usize, cursors: &mut [u32], sorted: &mut [[u32; 2]]) {
    for pair in pairs {
        let cursor = &mut cursors[pair[side] as usize];
        sorted[*cursor as usize] = *pair;
        *cursor += 1;
    }
}
