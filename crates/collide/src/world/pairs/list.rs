//! The pairs of bounds between two sets of layers.

use alloc::vec::Vec;

use glam::{Vec4, Vec4Swizzles};

use super::sort::PairSorter;
use crate::math::lanes::set_bits;
use crate::shape::Aabb;
use crate::world::BodyId;
use crate::world::bodies::Bodies;

/// Pairs are tested this many at a time, into the bits of a word. With no branch or write between them, their reads all
/// wait for memory at once.
const BATCH: usize = 64;

#[derive(Clone, Default)]
pub(super) struct List {
    pub layers: [u32; 2],
    /// How many rebuilds there have been since the list was last asked for.
    pub idle_rebuilds: u32,
    /// The slots of the pairs of fat boxes, sorted.
    candidates: Vec<[u32; 2]>,
    /// What is known of each batch of candidates.
    batches: Vec<Batch>,
    /// How many of the strays have had their candidates struck out.
    struck_strays: usize,
    /// The pairs that the strays found for themselves.
    stray_pairs: Vec<[BodyId; 2]>,
    /// The last result.
    pairs: Vec<[BodyId; 2]>,
}

/// Two bits for each of [`BATCH`] candidates. One that has neither set has a stray in it.
#[derive(Clone, Copy)]
struct Batch {
    /// The candidates whose thin boxes meet, and so their bounds too.
    sure: u64,
    /// The candidates to test on each tick.
    doubtful: u64,
}

impl List {
    pub fn new(layers: [u32; 2]) -> Self {
        Self { layers, ..Self::default() }
    }

    /// Takes its candidates from `all`, the pairs of fat boxes, whose bodies are each in `shared_layers`. With no `thin`
    /// boxes, all are sure.
    pub fn refill(
        &mut self,
        bodies: &Bodies,
        all: &[[u32; 2]],
        thin: Option<&[Aabb]>,
        shared_layers: u32,
        sorter: &mut PairSorter,
    ) {
        self.candidates.clear();
        if self.layers.iter().all(|layers| layers & shared_layers != 0) {
            self.candidates.extend(all);
        } else {
            self.candidates.extend(all.iter().filter_map(|pair| oriented(bodies, self.layers, *pair)));
        }
        sorter.sort(&mut self.candidates, bodies.generations.len());

        self.batches.clear();
        self.batches.extend(self.candidates.chunks(BATCH).map(|batch| {
            let in_use = u64::MAX >> (BATCH - batch.len());
            let sure = match thin {
                Some(thin) => passing(batch, in_use, |[a, b]| thin[a].intersects(&thin[b])),
                None => in_use,
            };
            Batch { sure, doubtful: in_use & !sure }
        }));
        self.struck_strays = 0;
    }

    /// The pairs whose bounds intersect now, sorted.
    pub fn pairs(&mut self, bodies: &Bodies, strays: &[u32], is_stray: &[bool]) -> &[[BodyId; 2]] {
        if core::mem::replace(&mut self.struck_strays, strays.len()) < strays.len() {
            self.strike_out(is_stray);
        }
        let bounds = bodies.tree.bounds();
        self.pairs.clear();
        for (candidates, batch) in self.candidates.chunks(BATCH).zip(&self.batches) {
            let meeting =
                batch.sure | passing(candidates, batch.doubtful, |[a, b]| meet(&bounds[a], &bounds[b]));
            // Counting the bits first lets the vector make room for them all at once.
            let mut places = set_bits(meeting);
            let found = (0..meeting.count_ones()).map(|_| candidates[places.next().unwrap_or(0)]);
            self.pairs.extend(found.map(|pair| ids(bodies, pair)));
        }
        self.search_for_strays(bodies, strays, is_stray);
        merge(&mut self.pairs, &self.stray_pairs);
        &self.pairs
    }

    /// Forgets the candidates that have a stray in them.
    fn strike_out(&mut self, is_stray: &[bool]) {
        for (candidates, batch) in self.candidates.chunks(BATCH).zip(&mut self.batches) {
            let struck = passing(candidates, batch.sure | batch.doubtful, |[a, b]| is_stray[a] | is_stray[b]);
            batch.sure &= !struck;
            batch.doubtful &= !struck;
        }
    }

    /// Fills `stray_pairs` from the tree.
    fn search_for_strays(&mut self, bodies: &Bodies, strays: &[u32], is_stray: &[bool]) {
        let tree = &bodies.tree;
        let [first, second] = self.layers;
        self.stray_pairs.clear();
        for &stray in strays {
            let layers = tree.layers(stray as usize);
            let as_first = if layers & first != 0 { second } else { 0 };
            let as_second = if layers & second != 0 { first } else { 0 };
            tree.any_near(&tree.bounds()[stray as usize], as_first | as_second, |other| {
                // Two strays find each other, and the lesser reports the pair.
                if !is_stray[other] || (stray as usize) < other {
                    let pair = [stray.min(other as u32), stray.max(other as u32)];
                    self.stray_pairs
                        .extend(oriented(bodies, self.layers, pair).map(|pair| ids(bodies, pair)));
                }
                false
            });
        }
        self.stray_pairs.sort_unstable_by_key(sort_key);
    }
}

/// Of the `pairs` that have a bit in `among`, a bit for each that passes `test`.
#[inline(always)]
fn passing(pairs: &[[u32; 2]], among: u64, test: impl Fn([usize; 2]) -> bool) -> u64 {
    let passes = |at: usize| test(pairs[at].map(|slot| slot as usize));
    set_bits(among).fold(0, |bits, at| bits | u64::from(passes(at)) << at)
}

/// [`Aabb::intersects`] for boxes that are not empty, as only a stray's can be.
#[inline(always)]
fn meet(a: &Aabb, b: &Aabb) -> bool {
    let (a, b) = (a.sides(), b.sides());
    Vec4::from((a.xy(), b.xy())).cmple(Vec4::from((b.zw(), a.zw()))).all()
}

/// Adds `few` to `many`. Both are sorted, and `many` stays so. It works from the end, so that each pair moves once.
fn merge(many: &mut Vec<[BodyId; 2]>, few: &[[BodyId; 2]]) {
    let mut end = many.len();
    many.extend(few);
    for (before, pair) in few.iter().enumerate().rev() {
        let at = many[..end].partition_point(|other| sort_key(other) < sort_key(pair));
        many.copy_within(at..end, at + before + 1);
        many[at + before] = *pair;
        end = at;
    }
}

#[inline(always)]
fn sort_key([a, b]: &[BodyId; 2]) -> u64 {
    u64::from(a.slot) << 32 | u64::from(b.slot)
}

#[inline(always)]
fn ids(bodies: &Bodies, [a, b]: [u32; 2]) -> [BodyId; 2] {
    [bodies.id(a as usize), bodies.id(b as usize)]
}

/// Two slots, the lesser first, in the order for a pair between `layers`; `None` if they make no such pair.
#[inline(always)]
fn oriented(bodies: &Bodies, layers: [u32; 2], [low, high]: [u32; 2]) -> Option<[u32; 2]> {
    let is_in = |slot: u32, side: usize| bodies.tree.layers(slot as usize) & layers[side] != 0;
    [[low, high], [high, low]].into_iter().find(|&[a, b]| is_in(a, 0) && is_in(b, 1))
}
