//! Searches of the tree. They recurse, at most once for each of a key's 64 bits.

use glam::{Vec2, Vec4};

use super::Tree;
use super::cell::Key;
use super::node::{LEAF, Leaf, MAX_LEAF_BODIES, ROOT};
use crate::index::{Aabb4, Slabs};
use crate::math::lanes::{place_of_least, set_bits};
use crate::shape::Aabb;
use crate::slide::Path;

/// A square is wide for a path if its side is over this many times the path's length.
const MIN_WIDE_SQUARE: f32 = 6.0;

const EVERYWHERE: Aabb = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);

/// What stays the same on the way down to an area.
struct Descent {
    area: Aabb,
    layers: u32,
    /// The descent ends at leaves, and at nodes that split on a lower bit than this.
    last_bit: u32,
    /// Whether the quadrant of the guide goes before the others. Otherwise all go in the order of their lanes.
    is_guide_first: bool,
}

/// What a search goes in the order of. No box may measure more than a box inside it, and NaN rules a box out.
trait Measure {
    fn of_bodies(&self, boxes: &Aabb4) -> Vec4;

    #[inline(always)]
    fn of_squares(&self, boxes: &Aabb4) -> Vec4 {
        self.of_bodies(boxes)
    }
}

/// The squared distance from a box.
impl Measure for Aabb {
    #[inline(always)]
    fn of_bodies(&self, boxes: &Aabb4) -> Vec4 {
        boxes.gaps_squared(self)
    }
}

/// The time along a path.
impl Measure for Slabs {
    #[inline(always)]
    fn of_bodies(&self, boxes: &Aabb4) -> Vec4 {
        self.arrivals(boxes)
    }

    #[inline(always)]
    fn of_squares(&self, boxes: &Aabb4) -> Vec4 {
        self.arrivals_at_padded(boxes)
    }
}

impl Tree {
    /// Whether `test` holds for a slot in `layers` whose bounds intersect `area`. It stops at the first.
    #[inline(always)]
    pub fn any_near(&self, area: &Aabb, layers: u32, mut test: impl FnMut(usize) -> bool) -> bool {
        let descent = Descent { area: *area, layers, last_bit: 0, is_guide_first: false };
        let mut any_in_leaf =
            |leaf: u32| self.any_in_leaf(leaf, &descent, |boxes| boxes.meeting(area), &mut test);
        !area.is_empty() && self.descend(ROOT, Key::near(area.max), &descent, &mut any_in_leaf)
    }

    /// Visits each slot in `layers` whose bounds `path` may reach by the time `limit`. `visit` returns the new limit.
    ///
    /// In squares much wider than the path is long, few bodies are near it and their order matters little. So there it is
    /// searched for as an area, which is much quicker than working out when it reaches each box.
    #[inline(always)]
    pub fn for_each_along(&self, path: &Path, limit: f64, layers: u32, mut visit: impl FnMut(usize) -> f32) {
        let length = (path.direction.abs().max_element() * limit.abs()) as f32;
        let area = path.bounds(limit, 0.0);
        let last_bit = if area.is_some() { Key::bit_wider_than(length * MIN_WIDE_SQUARE) } else { u32::MAX };
        let descent = Descent { area: area.unwrap_or(EVERYWHERE), layers, last_bit, is_guide_first: true };
        let is_near =
            |boxes: Aabb4| boxes.expanded(boxes.magnitudes() * Path::SLACK as f32).meeting(&descent.area);
        let mut limit = limit as f32;
        self.descend(ROOT, Key::near(path.min.to_f32()), &descent, &mut |child| {
            if child & LEAF == 0 {
                self.each_below(child, &mut limit, &descent, &Slabs::new(path), &mut visit);
                return false;
            }
            self.any_in_leaf(child, &descent, is_near, &mut |slot| {
                limit = visit(slot);
                false
            })
        });
    }

    /// Visits each slot in `layers` whose squared distance from `bounds` may be at most `limit`, roughly the nearest first.
    /// `visit` returns the new limit.
    #[inline(always)]
    pub fn for_each_within(
        &self,
        bounds: &Aabb,
        mut limit: f32,
        layers: u32,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        let descent = Descent { area: EVERYWHERE, layers, last_bit: 0, is_guide_first: false };
        self.each_below(ROOT, &mut limit, &descent, bounds, &mut visit);
    }

    /// Whether `test` holds for a child at which `descent` ends, from `child` down. It stops at the first.
    ///
    /// Mostly the only quadrant that meets the area is the one that holds `guide`. The key's bits give that sooner than the
    /// boxes do, so the CPU goes on down while it tests them.
    fn descend(
        &self,
        mut child: u32,
        guide: Key,
        descent: &Descent,
        test: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        while child & LEAF == 0 && self.nodes[child].bit >= descent.last_bit {
            let node = &self.nodes[child];
            let home = guide.lane(node.bit);
            let lanes = node.boxes.meeting(&descent.area) & node.lanes_in(descent.layers);
            if lanes != 1 << home {
                let first = lanes & u32::from(descent.is_guide_first) << home;
                if first != 0 && self.descend(node.children[home], guide, descent, test) {
                    return true;
                }
                return set_bits(lanes ^ first).any(|lane| {
                    self.descend(node.children[lane % 4], guide.towards(home, lane), descent, test)
                });
            }
            child = node.children[home];
        }
        test(child)
    }

    /// Whether `test` holds for a slot of `leaf` that is in `layers`, and that `pick` sets a bit for. It stops at the first.
    #[inline(always)]
    fn any_in_leaf(
        &self,
        leaf: u32,
        descent: &Descent,
        pick: impl Fn(Aabb4) -> u32,
        test: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let leaf = &self.leaves[leaf ^ LEAF];
        let places = leaf.places_near(&descent.area);
        let mut picked = 0;
        self.for_each_four(leaf, places, |first, boxes| picked |= u64::from(pick(boxes)) << first);
        for place in set_bits(picked & places) {
            let slot = leaf.slots[place] as usize;
            if self.is_in(slot, descent.layers) && test(slot) {
                return true;
            }
        }
        false
    }

    /// Visits each slot below `child` whose bounds have a `measure` of at most `limit`, roughly the least first.
    fn each_below(
        &self,
        mut child: u32,
        limit: &mut f32,
        descent: &Descent,
        measure: &impl Measure,
        visit: &mut impl FnMut(usize) -> f32,
    ) {
        while child & LEAF == 0 {
            let node = &self.nodes[child];
            let measures = measure.of_squares(&node.boxes);
            let mut lanes = measures.cmple(Vec4::splat(*limit)).bitmask() & node.lanes_in(descent.layers);
            // While several children are left, the nearest goes first. The last needs no call.
            while lanes & lanes.wrapping_sub(1) != 0 {
                let lane = place_of_least(lanes, measures.as_ref());
                self.each_below(node.children[lane], limit, descent, measure, visit);
                lanes &= !(1 << lane) & measures.cmple(Vec4::splat(*limit)).bitmask();
            }
            if lanes == 0 {
                return;
            }
            child = node.children[lanes.trailing_zeros() as usize % 4];
        }
        let leaf = &self.leaves[child ^ LEAF];
        let mut measures = [0.0; MAX_LEAF_BODIES];
        let places = leaf.places_near(&descent.area);
        let mut within = 0;
        self.for_each_four(leaf, places, |first, boxes| {
            let four = measure.of_bodies(&boxes);
            four.write_to_slice(&mut measures[first..]);
            within |= u64::from(four.cmple(Vec4::splat(*limit)).bitmask()) << first;
        });
        within &= places;
        while within != 0 {
            let at = place_of_least(within, &measures);
            within &= !(1 << at);
            if measures[at] > *limit {
                break;
            } else if self.is_in(leaf.slots[at] as usize, descent.layers) {
                *limit = visit(leaf.slots[at] as usize);
            }
        }
    }

    /// Visits the bounds at each four places of `leaf` that include one of `places`, with the first of the four.
    #[inline(always)]
    fn for_each_four(&self, leaf: &Leaf, places: u64, mut visit: impl FnMut(usize, Aabb4)) {
        const EVERY_FOURTH: u64 = 0x1111_1111_1111_1111;
        let twos = places | places >> 1;
        for first in set_bits((twos | twos >> 2) & EVERY_FOURTH) {
            let [a, b, c, d] = leaf.slots.as_chunks().0[first / 4];
            let bounds = |slot: u32| &self.bounds[slot as usize];
            visit(first, Aabb4::new([bounds(a), bounds(b), bounds(c), bounds(d)]));
        }
    }

    /// Whether `slot` is in one of `layers`. Every listed body is in some layer, so a search of all need not wait to read
    /// which.
    #[inline(always)]
    fn is_in(&self, slot: usize, layers: u32) -> bool {
        layers == u32::MAX || self.layers(slot) & layers != 0
    }
}
