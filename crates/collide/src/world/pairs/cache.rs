//! Keeps the work of finding pairs from one tick to the next, as a Verlet list does (Verlet, 1967).
//!
//! Now and then each body gets a fat box that it should stay inside for some ticks, and a thin one that it should go on
//! covering. The broad phase lists the pairs of fat boxes. Those whose thin boxes meet too are sure until the next
//! rebuild, and only the rest are tested on each tick. A body that is new, or has broken its limits, is a stray, and
//! looks for its partners in the tree. The pairs found never depend on any of this, but their order does.
//!
//! Where many bodies move fast, fat boxes cost more than they save, and the broad phase runs on the bounds each tick.

use alloc::vec::Vec;

use super::forecast::Forecast;
use super::list::List;
use crate::query::intersects;
use crate::world::BodyId;
use crate::world::bodies::Bodies;
use crate::world::limits::Limits;
use crate::{Aabb, BroadPhase};

/// A stray's search costs about as much as this many bodies' share of a rebuild.
const SEARCH_COST: usize = 8;

/// Fat boxes that last fewer ticks than this do not pay.
const MIN_TICKS: u32 = 14;

/// A list that has not been asked for during this many rebuilds is dropped.
const MAX_IDLE: u32 = 8;

/// What decides when the next rebuild comes.
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(super) struct Schedule {
    /// The world's time at the last rebuild, and at the last call.
    rebuilt_at: u64,
    asked_at: u64,
    /// How many slots there were when the lists were made. The order of the broad phase depends on that.
    pub slots: usize,
    /// Since the rebuild: the calls that came after a move, and what the strays have cost.
    ticks: u32,
    spent: usize,
    /// The ticks after which to rebuild without waiting for strays: there would be too many, or none.
    expiry: Option<u32>,
    /// Whether there are no fat boxes, so that the lists are made again after any change.
    pub is_direct: bool,
}

#[derive(Clone, Default)]
pub(in crate::world) struct PairCache {
    /// By slot, as they were made at the last rebuild. A body that no list wanted has empty ones.
    pub(super) fat: Vec<Aabb>,
    pub(super) thin: Vec<Aabb>,
    pub(super) is_stray: Vec<bool>,
    pub(super) strays: Vec<u32>,
    pub(super) lists: Vec<List>,
    pub(super) schedule: Schedule,
    broad_phase: BroadPhase,
    /// The pairs of bounds that are pairs of shapes too.
    exact: Vec<[BodyId; 2]>,
}

impl PairCache {
    pub fn add_slot(&mut self) {
        self.fat.push(Aabb::EMPTY);
        self.thin.push(Aabb::EMPTY);
        self.is_stray.push(false);
    }

    /// Takes note of a body's new bounds, and returns the limits within which it need not be told again.
    #[inline]
    pub fn note_move(&mut self, slot: usize, bounds: &Aabb) -> Limits {
        if self.schedule.is_direct {
            return Limits::ANY;
        }
        let limits = Limits::between(&self.thin[slot], &self.fat[slot]);
        if limits.allow(bounds) {
            return limits;
        }
        self.note_stray(slot);
        Limits::ANY
    }

    #[inline]
    pub fn note_stray(&mut self, slot: usize) {
        if !core::mem::replace(&mut self.is_stray[slot], true) {
            self.strays.push(slot as u32);
        }
    }

    pub fn pairs(&mut self, bodies: &mut Bodies, time: u64, layers: [u32; 2]) -> &[[BodyId; 2]] {
        let at = self.prepare(bodies, time, layers);
        let pairs = self.lists[at].pairs(bodies, &self.strays, &self.is_stray);
        if bodies.are_all_boxes() {
            return pairs;
        }
        let shape = |body: BodyId| bodies.obstacle(body.index()).shape;
        self.exact.clear();
        self.exact.extend(pairs.iter().filter(|&&[a, b]| intersects(shape(a), shape(b))));
        &self.exact
    }

    /// Rebuilds if it is time to, and returns the place of the list for `layers`.
    fn prepare(&mut self, bodies: &mut Bodies, time: u64, layers: [u32; 2]) -> usize {
        let Schedule { asked_at, ticks, spent, expiry, is_direct, .. } = &mut self.schedule;
        let has_moved = core::mem::replace(asked_at, time) != time;
        *ticks = ticks.saturating_add(has_moved.into());
        let Some(at) = self.lists.iter().position(|list| list.layers == layers) else {
            self.lists.push(List::new(layers));
            self.rebuild(bodies, time);
            return self.lists.len() - 1;
        };
        self.lists[at].idle = 0;
        // Rebuilding once the strays have cost as much as that is never worse than twice the best choice.
        let is_due = expiry.is_some_and(|expiry| *ticks >= expiry)
            || !*is_direct && {
                let is_wanted =
                    |slot: &&u32| bodies.tree.layers(**slot as usize) & (layers[0] | layers[1]) != 0;
                let cost =
                    self.strays.iter().filter(is_wanted).count() * SEARCH_COST + self.strays.len() / 32;
                *spent = spent.saturating_add(cost);
                *spent > self.fat.len()
            };
        if !is_due {
            if *is_direct && (has_moved || !self.strays.is_empty()) {
                self.start_afresh(bodies);
            }
            return at;
        }
        let at = self.lists[..at].iter().filter(|list| list.idle < MAX_IDLE).count();
        self.lists.retain(|list| list.idle < MAX_IDLE);
        self.lists.iter_mut().for_each(|list| list.idle += 1);
        self.rebuild(bodies, time);
        at
    }

    fn rebuild(&mut self, bodies: &mut Bodies, time: u64) {
        let wanted = self.wanted();
        let forecast = Forecast::new(bodies, wanted, self.schedule.rebuilt_at..time, self.schedule.ticks);
        let is_busy = forecast.moving_share * SEARCH_COST as f32 > 1.0;
        let is_direct = is_busy && forecast.ticks < MIN_TICKS;
        if !is_direct {
            for (slot, (thin, fat)) in self.thin.iter_mut().zip(&mut self.fat).enumerate() {
                let bounds = &bodies.tree.bounds()[slot];
                [*thin, *fat] = match bodies.tree.layers(slot) & wanted != 0 && !bounds.is_empty() {
                    true => forecast.boxes(bounds, &bodies.moves[slot]),
                    false => [Aabb::EMPTY; 2],
                };
                bodies.tree.set_limits(slot, &Limits::between(thin, fat));
            }
        }

        let expiry = is_busy.then_some(if is_direct { MIN_TICKS } else { forecast.ticks });

        self.schedule =
            Schedule { rebuilt_at: time, asked_at: time, expiry, is_direct, ..Schedule::default() };
        self.start_afresh(bodies);
    }

    /// Makes lists that have every body in them, so that there are no strays.
    fn start_afresh(&mut self, bodies: &Bodies) {
        self.strays.drain(..).for_each(|slot| self.is_stray[slot as usize] = false);
        self.schedule.slots = self.fat.len();
        self.refill(bodies);
    }

    /// The layers that any list has.
    pub(super) fn wanted(&self) -> u32 {
        self.lists.iter().fold(0, |all, list| all | list.layers[0] | list.layers[1])
    }

    /// Makes the lists from the boxes.
    pub(super) fn refill(&mut self, bodies: &Bodies) {
        let (tree, wanted, Schedule { slots, is_direct, .. }) = (&bodies.tree, self.wanted(), self.schedule);
        // The layers that all the wanted bodies have in common, and whether every slot has such a body.
        let (shared, are_all_wanted) =
            (0..slots).map(|slot| tree.layers(slot)).fold((u32::MAX, true), |(shared, all), layers| {
                if layers & wanted != 0 { (shared & layers, all) } else { (shared, false) }
            });
        if is_direct && !are_all_wanted {
            for (slot, (fat, bounds)) in self.fat.iter_mut().zip(tree.bounds()).enumerate() {
                *fat = if tree.layers(slot) & wanted != 0 { *bounds } else { Aabb::EMPTY };
            }
        }
        let boxes = if is_direct && are_all_wanted { tree.bounds() } else { &self.fat };
        let (candidates, thin) =
            (self.broad_phase.pairs(&boxes[..slots]), (!is_direct).then_some(&self.thin[..]));
        self.lists.iter_mut().for_each(|list| list.refill(bodies, candidates, thin, shared));
    }
}
