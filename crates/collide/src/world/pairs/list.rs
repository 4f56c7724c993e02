//! The pairs of bounds between two sets of layers.

use alloc::vec::Vec;

use glam::{Vec4, Vec4Swizzles};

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
    /// The sure pairs, which stay from tick to tick, and after them the rest of the last result.
    pairs: Vec<[BodyId; 2]>,
    sure_count: usize,
    /// The slots of the pairs to test on each tick.
    candidates: Vec<[u32; 2]>,
    /// How many of the strays have had their pairs taken out.
    purged_strays: usize,
}

impl List {
    pub fn new(layers: [u32; 2]) -> Self {
        Self { layers, ..Self::default() }
    }

    /// Takes its pairs from `all`, the pairs of fat boxes, whose bodies are each in `shared_layers`. With no `thin`
    /// boxes, all are sure.
    pub fn refill(&mut self, bodies: &Bodies, all: &[[u32; 2]], thin: Option<&[Aabb]>, shared_layers: u32) {
        self.pairs.clear();
        self.candidates.clear();
        let takes_all = self.layers.iter().all(|layers| layers & shared_layers != 0);
        let mut taken = [[0; 2]; BATCH];
        for mut batch in all.chunks(BATCH) {
            if !takes_all {
                let mut count = 0;
                for pair in batch.iter().filter_map(|pair| oriented(bodies, self.layers, *pair)) {
                    taken[count] = pair;
                    count += 1;
                }
                batch = &taken[..count];
            }
            let Some(thin) = thin else {
                self.pairs.extend(batch.iter().map(|pair| ids(bodies, *pair)));
                continue;
            };
            let sure = passing(batch, |[a, b]| thin[a as usize].intersects(&thin[b as usize]));
            let in_use = u64::MAX.unbounded_shr((BATCH - batch.len()) as u32);
            self.pairs.extend(chosen(batch, sure).map(|pair| ids(bodies, pair)));
            self.candidates.extend(chosen(batch, in_use & !sure));
        }
        self.sure_count = self.pairs.len();
        self.purged_strays = 0;
    }

    /// The pairs whose bounds intersect now.
    pub fn pairs(&mut self, bodies: &Bodies, strays: &[u32], is_stray: &[bool]) -> &[[BodyId; 2]] {
        self.pairs.truncate(self.sure_count);
        if self.purged_strays < strays.len() {
            self.pairs.retain(|[a, b]| !(is_stray[a.index()] | is_stray[b.index()]));
            self.candidates.retain(|&[a, b]| !(is_stray[a as usize] | is_stray[b as usize]));
            self.sure_count = self.pairs.len();
            self.purged_strays = strays.len();
        }
        let bounds = bodies.tree.bounds();
        for batch in self.candidates.chunks(BATCH) {
            let meeting = passing(batch, |[a, b]| meet(&bounds[a as usize], &bounds[b as usize]));
            self.pairs.extend(chosen(batch, meeting).map(|pair| ids(bodies, pair)));
        }
        for &stray in strays {
            self.search_for(stray, bodies, is_stray);
        }
        &self.pairs
    }

    /// Adds the pairs that `stray` is in, from the tree.
    fn search_for(&mut self, stray: u32, bodies: &Bodies, is_stray: &[bool]) {
        let tree = &bodies.tree;
        let [first, second] = self.layers;
        let layers = tree.layers(stray as usize);
        let as_first = if layers & first != 0 { second } else { 0 };
        let as_second = if layers & second != 0 { first } else { 0 };
        tree.any_near(&tree.bounds()[stray as usize], as_first | as_second, |other| {
            // Two strays find each other, and the lesser reports the pair.
            if !is_stray[other] || (stray as usize) < other {
                let pair = [stray.min(other as u32), stray.max(other as u32)];
                self.pairs.extend(oriented(bodies, self.layers, pair).map(|pair| ids(bodies, pair)));
            }
            false
        });
    }
}

/// A bit for each pair of `batch` that passes `test`.
#[inline(always)]
fn passing(batch: &[[u32; 2]], test: impl Fn([u32; 2]) -> bool) -> u64 {
    let bits = batch.iter().fold(0, |bits, pair| bits * 2 + u64::from(test(*pair)));
    bits.reverse_bits().unbounded_shr((BATCH - batch.len()) as u32)
}

/// The pairs of `batch` whose `bits` are set. A vector that takes them knows their number beforehand.
#[inline(always)]
fn chosen(batch: &[[u32; 2]], bits: u64) -> impl Iterator<Item = [u32; 2]> {
    let mut places = set_bits(bits);
    (0..bits.count_ones()).map(move |_| batch[places.next().unwrap_or(0)])
}

/// [`Aabb::intersects`] for boxes that are not empty, as only a stray's can be.
#[inline(always)]
fn meet(a: &Aabb, b: &Aabb) -> bool {
    let (a, b) = (a.sides(), b.sides());
    Vec4::from((a.xy(), b.xy())).cmple(Vec4::from((b.zw(), a.zw()))).all()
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
