//! Keeps the work of finding pairs from one tick to the next, as a Verlet list does (Verlet, 1967).
//!
//! Now and then each body gets a fat box that should hold it for some ticks, and the broad phase lists the pairs of
//! those. Until the next rebuild only these candidates are tested. A body that is new, or has left its fat box, is a
//! stray, and looks for its partners in the tree. No result depends on any of this: only the time taken does.

use alloc::vec::Vec;

use glam::Vec2;

use super::forecast::Forecast;
use super::list::{List, Sorter};
use crate::query::intersects;
use crate::world::BodyId;
use crate::world::bodies::Bodies;
use crate::{Aabb, BroadPhase};

/// A stray's search costs about as much as this many bodies' share of a rebuild.
const SEARCH_COST: usize = 6;

/// A list that has not been asked for during this many rebuilds is dropped.
const MAX_IDLE: u32 = 8;

/// A stray's fat box: no move takes it out again.
const EVERYWHERE: Aabb = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);

#[derive(Clone, Default)]
pub(in crate::world) struct PairCache {
    /// By slot.
    fat: Vec<Aabb>,
    is_stray: Vec<bool>,
    strays: Vec<u32>,
    lists: Vec<List>,

    /// The world's time at the last rebuild, and at the last call.
    rebuilt_at: u64,
    asked_at: u64,
    /// Since the rebuild: the calls that came after a move, and what the strays have cost.
    ticks: u32,
    spent: usize,
    /// The ticks after which so many bodies will leave their fat boxes that it is better not to wait for them.
    expiry: Option<u32>,

    broad_phase: BroadPhase,
    sorter: Sorter,
    found_by_strays: Vec<[BodyId; 2]>,
    found: Vec<[BodyId; 2]>,
}

impl PairCache {
    pub fn add_slot(&mut self) {
        self.fat.push(Aabb::EMPTY);
        self.is_stray.push(false);
    }

    #[inline(always)]
    pub fn note_move(&mut self, slot: usize, bounds: &Aabb) {
        if !self.fat[slot].holds(bounds) {
            self.note_stray(slot);
        }
    }

    #[inline(never)]
    pub fn note_stray(&mut self, slot: usize) {
        self.fat[slot] = EVERYWHERE;
        if !core::mem::replace(&mut self.is_stray[slot], true) {
            self.strays.push(slot as u32);
        }
    }

    pub fn pairs(&mut self, bodies: &Bodies, time: u64, layers: [u32; 2]) -> &[[BodyId; 2]] {
        self.ticks = self.ticks.saturating_add((core::mem::replace(&mut self.asked_at, time) != time).into());
        let list = self.prepare(bodies, time, layers);

        self.found.clear();
        let is_stray = if self.strays.is_empty() { None } else { Some(&self.is_stray[..]) };
        self.lists[list].retest(bodies, is_stray, &mut self.found);
        self.search_for_strays(bodies, list);
        merge(&mut self.found, &self.found_by_strays);
        if !bodies.are_all_boxes() {
            let shape = |body: BodyId| bodies.obstacle(body.index()).shape;
            self.found.retain(|&[a, b]| intersects(shape(a), shape(b)));
        }
        &self.found
    }

    /// Rebuilds if it is time to, and returns the place of the list for `layers`.
    fn prepare(&mut self, bodies: &Bodies, time: u64, layers: [u32; 2]) -> usize {
        let Some(at) = self.lists.iter().position(|list| list.layers == layers) else {
            self.lists.push(List::new(layers));
            self.rebuild(bodies, time);
            return self.lists.len() - 1;
        };
        self.lists[at].idle = 0;
        // Rebuilding once the strays have cost as much as that is never worse than twice the best choice.
        let is_due = self.expiry.is_some_and(|expiry| self.ticks >= expiry) || {
            let is_wanted = |slot: &&u32| bodies.tree.layers(**slot as usize) & (layers[0] | layers[1]) != 0;
            self.spent += self.strays.iter().filter(is_wanted).count() * SEARCH_COST + self.strays.len() / 32;
            self.spent > self.fat.len()
        };
        if !is_due {
            return at;
        }
        let at = self.lists[..at].iter().filter(|list| list.idle < MAX_IDLE).count();
        self.lists.retain(|list| list.idle < MAX_IDLE);
        self.lists.iter_mut().for_each(|list| list.idle += 1);
        self.rebuild(bodies, time);
        at
    }

    fn rebuild(&mut self, bodies: &Bodies, time: u64) {
        let wanted = self.lists.iter().fold(0, |all, list| all | list.layers[0] | list.layers[1]);
        let forecast = Forecast::new(bodies, wanted, self.rebuilt_at..time, self.ticks);
        // The layers that all the bodies in play have in common.
        let mut shared = u32::MAX;
        for (slot, fat) in self.fat.iter_mut().enumerate() {
            let layers = bodies.tree.layers(slot);
            *fat = Aabb::EMPTY;
            if layers & wanted != 0 {
                *fat = forecast.fat_box(&bodies.tree.bounds()[slot], &bodies.moves[slot]);
                shared &= layers;
            }
        }
        let candidates = self.broad_phase.pairs(&self.fat);
        for list in &mut self.lists {
            list.refill(bodies, candidates, shared, &mut self.sorter);
        }
        self.strays.drain(..).for_each(|slot| self.is_stray[slot as usize] = false);
        self.expiry = (forecast.moving_share * SEARCH_COST as f32 > 1.0).then_some(forecast.ticks);
        (self.rebuilt_at, self.ticks, self.spent) = (time, 0, 0);
    }

    /// Lists the pairs of bounds that have a stray in them, in order.
    fn search_for_strays(&mut self, bodies: &Bodies, list: usize) {
        let (list, tree) = (&self.lists[list], &bodies.tree);
        self.found_by_strays.clear();
        for &stray in &self.strays {
            let partners = list.partners_of(tree.layers(stray as usize));
            tree.any_near(&tree.bounds()[stray as usize], partners, |other| {
                if !self.is_stray[other] || (stray as usize) < other {
                    let pair = list.oriented(bodies, [stray.min(other as u32), stray.max(other as u32)]);
                    self.found_by_strays.extend(pair.map(|pair| pair.map(|slot| bodies.id(slot as usize))));
                }
                false
            });
        }
        self.found_by_strays.sort_unstable();
    }
}

/// Adds `more` to `pairs`. Both are in order, and so is the result.
fn merge(pairs: &mut Vec<[BodyId; 2]>, more: &[[BodyId; 2]]) {
    let mut end = pairs.len();
    pairs.extend_from_slice(more);
    for (earlier, pair) in more.iter().enumerate().rev() {
        while end > 0 && pairs[end - 1] > *pair {
            pairs[end + earlier] = pairs[end - 1];
            end -= 1;
        }
        pairs[end + earlier] = *pair;
    }
}
