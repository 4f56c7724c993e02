//! The candidates for the pairs between two sets of layers.

use alloc::vec::Vec;

use crate::world::BodyId;
use crate::world::bodies::Bodies;

/// Candidates are tested this many at a time, so that those that pass are still in the cache when they are named.
const BATCH: usize = 256;

#[derive(Clone)]
pub(super) struct List {
    pub layers: [u32; 2],
    /// The rebuilds since it was last asked for.
    pub idle: u32,
    /// Slots whose fat boxes intersect, turned and ordered as the pairs will be.
    candidates: Vec<[u32; 2]>,
}

impl List {
    pub fn new(layers: [u32; 2]) -> Self {
        Self { layers, idle: 0, candidates: Vec::new() }
    }

    /// The layers that pair with a body in `layers`.
    pub fn partners_of(&self, layers: u32) -> u32 {
        let [a, b] = self.layers;
        (if layers & a != 0 { b } else { 0 }) | (if layers & b != 0 { a } else { 0 })
    }

    /// Two slots, the lesser first, as this list has them; `None` if their layers do not pair.
    #[inline(always)]
    pub fn oriented(&self, bodies: &Bodies, [low, high]: [u32; 2]) -> Option<[u32; 2]> {
        let is_in = |slot: u32, side: usize| bodies.tree.layers(slot as usize) & self.layers[side] != 0;
        [[low, high], [high, low]].into_iter().find(|&[a, b]| is_in(a, 0) && is_in(b, 1))
    }

    /// Takes its candidates from `all`, whose bodies are each in the layers `shared`.
    pub fn refill(&mut self, bodies: &Bodies, all: &[[u32; 2]], shared: u32, sorter: &mut Sorter) {
        let (mut candidates, slots) = (core::mem::take(&mut self.candidates), bodies.generations.len());
        if self.layers.iter().all(|layers| layers & shared != 0) {
            sorter.sort_by_second(all, slots);
        } else {
            candidates.clear();
            candidates.extend(all.iter().filter_map(|pair| self.oriented(bodies, *pair)));
            sorter.sort_by_second(&candidates, slots);
        }
        sorter.sort_by_first(&mut candidates, slots);
        self.candidates = candidates;
    }

    /// Adds to `found` the candidates whose bounds intersect, less those of strays.
    pub fn retest(&self, bodies: &Bodies, is_stray: Option<&[bool]>, found: &mut Vec<[BodyId; 2]>) {
        let (bounds, mut passed) = (bodies.tree.bounds(), [[0; 2]; BATCH]);
        for batch in self.candidates.chunks(BATCH) {
            // Writing always and counting sometimes is much quicker than a branch that cannot be predicted.
            let mut count = 0;
            for &[a, b] in batch {
                passed[count % BATCH] = [a, b];
                count += usize::from(bounds[a as usize].intersects(&bounds[b as usize]));
            }
            let name = |&[a, b]: &[u32; 2]| [bodies.id(a as usize), bodies.id(b as usize)];
            match is_stray {
                None => found.extend(passed[..count].iter().map(name)),
                Some(is_stray) => {
                    let is_settled = |&&[a, b]: &&[u32; 2]| !(is_stray[a as usize] | is_stray[b as usize]);
                    found.extend(passed[..count].iter().filter(is_settled).map(name));
                }
            }
        }
    }
}

/// A radix sort of pairs whose two digits are whole slots.
#[derive(Clone, Default)]
pub(super) struct Sorter {
    cursors: Vec<usize>,
    by_second: Vec<[u32; 2]>,
}

impl Sorter {
    fn sort_by_second(&mut self, pairs: &[[u32; 2]], slots: usize) {
        counting_sort::<1>(pairs, &mut self.by_second, &mut self.cursors, slots);
    }

    fn sort_by_first(&mut self, sorted: &mut Vec<[u32; 2]>, slots: usize) {
        counting_sort::<0>(&self.by_second, sorted, &mut self.cursors, slots);
    }
}

fn counting_sort<const SIDE: usize>(
    pairs: &[[u32; 2]],
    sorted: &mut Vec<[u32; 2]>,
    cursors: &mut Vec<usize>,
    slots: usize,
) {
    cursors.clear();
    cursors.resize(slots, 0);
    pairs.iter().for_each(|pair| cursors[pair[SIDE] as usize] += 1);
    cursors.iter_mut().fold(0, |start, cursor| start + core::mem::replace(cursor, start));
    sorted.resize(pairs.len(), [0; 2]);
    for pair in pairs {
        let cursor = &mut cursors[pair[SIDE] as usize];
        sorted[*cursor] = *pair;
        *cursor += 1;
    }
}
