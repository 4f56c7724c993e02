//! Searches of the tree. They recurse, at most once for each of a key's 64 bits.

use glam::Vec4;

use super::{LEAF, LEAF_SIZE, Leaf, Node, ROOT, Tree};
use crate::Aabb;
use crate::quad::{Quad, set_bits};

impl Node {
    /// A bit for each child that has a body in one of `layers`.
    #[inline(always)]
    fn having(&self, layers: u32) -> u32 {
        (0..4).fold(0, |lanes, lane| lanes | u32::from(self.layers[lane] & layers != 0) << lane)
    }
}

impl Tree {
    /// Whether `test` holds for a slot in `layers` whose bounds intersect `area`. It stops at the first.
    #[inline(always)]
    pub fn any_near(&self, area: &Aabb, layers: u32, mut test: impl FnMut(usize) -> bool) -> bool {
        !area.is_empty() && self.any_below(ROOT, area, layers, &mut test)
    }

    fn any_below(
        &self,
        mut child: u32,
        area: &Aabb,
        layers: u32,
        test: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        while child & LEAF == 0 {
            let node = &self.nodes[child];
            let mut lanes = node.boxes.meeting(area) & node.having(layers);
            if lanes == 0 {
                return false;
            }
            // The last child needs no call, and on the way down it is usually the only one.
            loop {
                child = node.children[lanes.trailing_zeros() as usize % 4];
                lanes &= lanes - 1;
                if lanes == 0 {
                    break;
                } else if self.any_below(child, area, layers, test) {
                    return true;
                }
            }
        }
        let (leaf, mut meeting) = (&self.leaves[child ^ LEAF], 0);
        self.for_each_quad(leaf, |first, boxes| meeting |= boxes.meeting(area) << first);
        set_bits(meeting & leaf.places())
            .map(|at| leaf.slots[at] as usize)
            .any(|slot| self.is_in(slot, layers) && test(slot))
    }

    /// Visits each slot in `layers` whose bounds have a `measure` of at most `limit`, roughly the least first. `visit`
    /// returns the new limit. No box may measure more than a box inside it; NaN rules it out.
    #[inline(always)]
    pub fn for_each_within(
        &self,
        mut limit: f32,
        layers: u32,
        measure: impl Fn(&Quad) -> Vec4,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        self.each_below(ROOT, &mut limit, layers, &measure, &mut visit);
    }

    fn each_below(
        &self,
        mut child: u32,
        limit: &mut f32,
        layers: u32,
        measure: &impl Fn(&Quad) -> Vec4,
        visit: &mut impl FnMut(usize) -> f32,
    ) {
        while child & LEAF == 0 {
            let node = &self.nodes[child];
            let measures = measure(&node.boxes);
            let mut lanes = measures.cmple(Vec4::splat(*limit)).bitmask() & node.having(layers);
            while lanes & lanes.wrapping_sub(1) != 0 {
                let lane = least(lanes, measures.as_ref());
                self.each_below(node.children[lane], limit, layers, measure, visit);
                lanes &= !(1 << lane) & measures.cmple(Vec4::splat(*limit)).bitmask();
            }
            if lanes == 0 {
                return;
            }
            child = node.children[lanes.trailing_zeros() as usize % 4];
        }
        let (leaf, mut measures, mut within) = (&self.leaves[child ^ LEAF], [0.0; LEAF_SIZE], 0);
        self.for_each_quad(leaf, |first, boxes| {
            let four = measure(&boxes);
            four.write_to_slice(&mut measures[first..]);
            within |= four.cmple(Vec4::splat(*limit)).bitmask() << first;
        });
        within &= leaf.places();
        while within != 0 {
            let at = least(within, &measures);
            within &= !(1 << at);
            if measures[at] > *limit {
                break;
            } else if self.is_in(leaf.slots[at] as usize, layers) {
                *limit = visit(leaf.slots[at] as usize);
            }
        }
    }

    /// Visits the bounds of a leaf's bodies four at a time, with the place of the first. The last four may run over.
    #[inline(always)]
    fn for_each_quad(&self, leaf: &Leaf, mut visit: impl FnMut(usize, Quad)) {
        let fours = leaf.slots.as_chunks::<4>().0.iter().take(leaf.len.div_ceil(4) as usize);
        for (four, &[a, b, c, d]) in fours.enumerate() {
            let bounds = |slot: u32| &self.bounds[slot as usize];
            visit(four * 4, Quad::new([bounds(a), bounds(b), bounds(c), bounds(d)]));
        }
    }

    /// Every listed body is in some layer, so a search of all need not wait to read which.
    #[inline(always)]
    fn is_in(&self, slot: usize, layers: u32) -> bool {
        layers == u32::MAX || self.layers(slot) & layers != 0
    }
}

impl Leaf {
    /// A bit for each place in use.
    #[inline(always)]
    fn places(&self) -> u32 {
        ((1u64 << self.len) - 1) as u32
    }
}

/// The one of `places`, which are bits, that has the least value.
#[inline(always)]
fn least<const N: usize>(places: u32, values: &[f32; N]) -> usize {
    let first = places.trailing_zeros() as usize;
    set_bits(places & (places - 1))
        .fold(first, |best, at| core::hint::select_unpredictable(values[at] < values[best], at, best))
}
