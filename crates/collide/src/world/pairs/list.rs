//! The pairs of bounds between two sets of layers.

use alloc::vec::Vec;

use glam::{Vec4, Vec4Swizzles};

use crate::Aabb;
use crate::quad::set_bits;
use crate::world::BodyId;
use crate::world::bodies::Bodies;

/// Pairs are tested this many at a time, into the bits of a word. With no branch or write between them, their reads all
/// wait for memory at once.
const BATCH: usize = 64;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct List {
    pub layers: [u32; 2],
    /// The rebuilds since it was last asked for.
    pub idle: u32,
    #[cfg_attr(feature = "serde", serde(skip))]
    contents: Contents,
}

#[derive(Clone, Default)]
struct Contents {
    /// The sure pairs, which stay from tick to tick, and after them the rest of the last result.
    found: Vec<[BodyId; 2]>,
    sure: usize,
    /// The slots of the pairs to test.
    candidates: Vec<[u32; 2]>,
    /// How many of the strays have had their pairs taken out.
    purged: usize,
}

impl List {
    pub fn new(layers: [u32; 2]) -> Self {
        Self { layers, ..Self::default() }
    }

    /// The list less its pairs.
    #[cfg(feature = "serde")]
    pub fn emptied(&self) -> Self {
        Self { contents: Contents::default(), ..*self }
    }

    /// Takes its pairs from `all`, the pairs of fat boxes, whose bodies are each in the layers `shared`.
    /// With no `thin` boxes, all are sure.
    pub fn refill(&mut self, bodies: &Bodies, all: &[[u32; 2]], thin: Option<&[Aabb]>, shared: u32) {
        let Contents { found, sure, candidates, purged } = &mut self.contents;
        let (takes_all, mut taken) = (self.layers.iter().all(|layers| layers & shared != 0), [[0; 2]; BATCH]);
        found.clear();
        candidates.clear();
        for mut batch in all.chunks(BATCH) {
            if !takes_all {
                let pairs = batch.iter().filter_map(|pair| oriented(bodies, self.layers, *pair));
                let count = taken.iter_mut().zip(pairs).map(|(place, pair)| *place = pair).count();
                batch = &taken[..count];
            }
            let Some(thin) = thin else {
                found.extend(batch.iter().map(|pair| named(bodies, *pair)));
                continue;
            };
            let meeting = bits_of(batch, |[a, b]| thin[a as usize].intersects(&thin[b as usize]));
            let all = u64::MAX.unbounded_shr((BATCH - batch.len()) as u32);
            found.extend(chosen(batch, meeting).map(|pair| named(bodies, pair)));
            candidates.extend(chosen(batch, all & !meeting));
        }
        (*sure, *purged) = (found.len(), 0);
    }

    pub fn pairs(&mut self, bodies: &Bodies, strays: &[u32], is_stray: &[bool]) -> &[[BodyId; 2]] {
        let (Contents { found, sure, candidates, purged }, tree) = (&mut self.contents, &bodies.tree);
        found.truncate(*sure);
        if core::mem::replace(purged, strays.len()) < strays.len() {
            found.retain(|[a, b]| !(is_stray[a.index()] | is_stray[b.index()]));
            candidates.retain(|&[a, b]| !(is_stray[a as usize] | is_stray[b as usize]));
            *sure = found.len();
        }
        let bounds = tree.bounds();
        for batch in candidates.chunks(BATCH) {
            // Only a stray can be empty, so there is no need to test for that.
            let meeting = bits_of(batch, |[a, b]| {
                let (a, b) = (bounds[a as usize].sides(), bounds[b as usize].sides());
                Vec4::from((a.xy(), b.xy())).cmple(Vec4::from((b.zw(), a.zw()))).all()
            });
            found.extend(chosen(batch, meeting).map(|pair| named(bodies, pair)));
        }
        for &stray in strays {
            let (layers, [a, b]) = (tree.layers(stray as usize), self.layers);
            let partners = if layers & a != 0 { b } else { 0 } | if layers & b != 0 { a } else { 0 };
            tree.any_near(&bounds[stray as usize], partners, |other| {
                if !is_stray[other] || (stray as usize) < other {
                    let pair =
                        oriented(bodies, self.layers, [stray.min(other as u32), stray.max(other as u32)]);
                    found.extend(pair.map(|pair| named(bodies, pair)));
                }
                false
            });
        }
        found
    }
}

/// A bit for each pair of `batch` that passes `test`.
#[inline(always)]
fn bits_of(batch: &[[u32; 2]], test: impl Fn([u32; 2]) -> bool) -> u64 {
    let bits = batch.iter().fold(0, |bits, pair| bits * 2 + u64::from(test(*pair)));
    bits.reverse_bits().unbounded_shr((BATCH - batch.len()) as u32)
}

/// The pairs of `batch` whose `bits` are set. A vector that takes them knows their number beforehand.
#[inline(always)]
fn chosen(batch: &[[u32; 2]], bits: u64) -> impl Iterator<Item = [u32; 2]> {
    let mut places = set_bits(bits);
    (0..bits.count_ones()).map(move |_| batch[places.next().unwrap_or(0)])
}

#[inline(always)]
fn named(bodies: &Bodies, [a, b]: [u32; 2]) -> [BodyId; 2] {
    [bodies.id(a as usize), bodies.id(b as usize)]
}

/// Two slots, the lesser first, in the order for a pair between `layers`; `None` if they make no such pair.
#[inline(always)]
fn oriented(bodies: &Bodies, layers: [u32; 2], [low, high]: [u32; 2]) -> Option<[u32; 2]> {
    let is_in = |slot: u32, side: usize| bodies.tree.layers(slot as usize) & layers[side] != 0;
    [[low, high], [high, low]].into_iter().find(|&[a, b]| is_in(a, 0) && is_in(b, 1))
}
