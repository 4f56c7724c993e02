//! Keeps the work of finding pairs from one tick to the next, as a Verlet list does (Verlet, 1967).
//!
//! Now and then each body gets a fat box that it should stay inside for some ticks, and a thin one that it should go on
//! covering. The broad phase lists the pairs of fat boxes. Those whose thin boxes meet too are sure until the next
//! rebuild, and only the rest are tested on each tick. A body that is new, or has broken its limits, is a stray, and
//! looks for its partners in the tree. The pairs found never depend on any of this, and none of it is stored with the
//! world. Their order would, so a list is sorted unless it is long.
//!
//! Where many bodies move fast, fat boxes cost more than they save, and the broad phase runs on the bounds each tick.

use alloc::vec::Vec;

use super::forecast::Forecast;
use super::list::List;
use super::sort;
use crate::index::BroadPhase;
use crate::query::intersects;
use crate::shape::Aabb;
use crate::world::BodyId;
use crate::world::bodies::Bodies;
use crate::world::limits::Limits;

/// A stray's search costs about as much as this many bodies' share of a rebuild.
const SEARCH_COST: usize = 8;

/// Fat boxes that last fewer ticks than this do not pay.
const MIN_TICKS: u32 = 14;

/// A list that has not been asked for during this many rebuilds is dropped.
const MAX_IDLE_REBUILDS: u32 = 8;

/// Sorting a longer list than this would take about as long as finding it, and is left to a caller who needs it.
const MAX_SORTED_PAIRS: usize = 4096;

/// What decides when the next rebuild comes.
#[derive(Clone, Copy, Default)]
struct Schedule {
    /// The world's time at the last rebuild.
    rebuilt_at: u64,
    /// The world's time at the last call.
    asked_at: u64,
    /// How many calls since the rebuild came after a move.
    ticks: u32,
    /// What the strays have cost since the rebuild.
    spent: usize,
    /// The ticks after which to rebuild without waiting for strays: there would be too many, or none.
    expiry: Option<u32>,
    /// Whether there are no fat boxes, so that the lists are made again after any change.
    is_direct: bool,
}

#[derive(Clone, Default)]
pub(in crate::world) struct PairCache {
    /// Each slot's fat box, as made at the last rebuild. A body that no list wanted has an empty one.
    fat: Vec<Aabb>,
    thin: Vec<Aabb>,
    is_stray: Vec<bool>,
    strays: Vec<u32>,
    /// One list for each two sets of layers that are asked for.
    lists: Vec<List>,
    schedule: Schedule,
    broad_phase: BroadPhase,
    /// The last result, where that is not a list's own.
    result: Vec<[BodyId; 2]>,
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

    /// Takes note that the lists no longer hold for the body in `slot`.
    #[inline]
    pub fn note_stray(&mut self, slot: usize) {
        if !core::mem::replace(&mut self.is_stray[slot], true) {
            self.strays.push(slot as u32);
        }
    }

    /// [`World::pairs`](crate::World::pairs), at the world's `time`.
    pub fn pairs(&mut self, bodies: &mut Bodies, time: u64, layers: [u32; 2]) -> &[[BodyId; 2]] {
        let at = self.prepare(bodies, time, layers);
        let pairs = self.lists[at].pairs(bodies, &self.strays, &self.is_stray);
        if bodies.are_all_boxes() && pairs.len() > MAX_SORTED_PAIRS {
            return pairs;
        }
        let shape = |body: BodyId| bodies.obstacle(body.index()).shape;
        self.result.clear();
        self.result.extend(pairs.iter().filter(|&&[a, b]| intersects(shape(a), shape(b))));
        if self.result.len() <= MAX_SORTED_PAIRS {
            sort(&mut self.result);
        }
        &self.result
    }

    /// Rebuilds if it is time to, and returns the place of the list for `layers`.
    fn prepare(&mut self, bodies: &mut Bodies, time: u64, layers: [u32; 2]) -> usize {
        let has_moved = core::mem::replace(&mut self.schedule.asked_at, time) != time;
        self.schedule.ticks = self.schedule.ticks.saturating_add(has_moved.into());
        let Some(at) = self.lists.iter().position(|list| list.layers == layers) else {
            self.lists.push(List::new(layers));
            self.rebuild(bodies, time);
            return self.lists.len() - 1;
        };
        self.lists[at].idle_rebuilds = 0;
        if !self.is_rebuild_due(bodies, layers[0] | layers[1]) {
            if self.schedule.is_direct && (has_moved || !self.strays.is_empty()) {
                self.refill(bodies);
            }
            return at;
        }
        let is_in_use = |list: &List| list.idle_rebuilds < MAX_IDLE_REBUILDS;
        let at = self.lists[..at].iter().filter(|list| is_in_use(list)).count();
        self.lists.retain(is_in_use);
        for list in &mut self.lists {
            list.idle_rebuilds += 1;
        }
        self.rebuild(bodies, time);
        at
    }

    /// Charges for the searches that the strays in `layers` are about to make, and says whether to rebuild instead.
    /// Rebuilding once the strays have cost as much as that is never worse than twice the best choice.
    fn is_rebuild_due(&mut self, bodies: &Bodies, layers: u32) -> bool {
        let schedule = &mut self.schedule;
        if schedule.expiry.is_some_and(|expiry| schedule.ticks >= expiry) {
            return true;
        }
        if schedule.is_direct {
            return false;
        }
        let searches =
            self.strays.iter().filter(|slot| bodies.tree.layers(**slot as usize) & layers != 0).count();
        schedule.spent = schedule.spent.saturating_add(searches * SEARCH_COST + self.strays.len() / 32);
        schedule.spent > self.fat.len()
    }

    /// Chooses anew whether to have fat boxes and how fat, and makes the lists.
    fn rebuild(&mut self, bodies: &mut Bodies, time: u64) {
        let wanted = self.wanted_layers();
        let forecast = Forecast::new(bodies, wanted, self.schedule.rebuilt_at..time, self.schedule.ticks);
        let is_busy = forecast.moving_share * SEARCH_COST as f32 > 1.0;
        let is_direct = is_busy && forecast.ticks < MIN_TICKS;
        if !is_direct {
            for (slot, (thin, fat)) in self.thin.iter_mut().zip(&mut self.fat).enumerate() {
                let bounds = &bodies.tree.bounds()[slot];
                let is_wanted = bodies.tree.layers(slot) & wanted != 0 && !bounds.is_empty();
                [*thin, *fat] =
                    if is_wanted { forecast.boxes(bounds, &bodies.moves[slot]) } else { [Aabb::EMPTY; 2] };
                bodies.tree.set_limits(slot, &Limits::between(thin, fat));
            }
        }
        let expiry = is_busy.then_some(if is_direct { MIN_TICKS } else { forecast.ticks });
        self.schedule = Schedule { rebuilt_at: time, asked_at: time, ticks: 0, spent: 0, expiry, is_direct };
        self.refill(bodies);
    }

    /// The layers that any list has.
    fn wanted_layers(&self) -> u32 {
        self.lists.iter().fold(0, |all, list| all | list.layers[0] | list.layers[1])
    }

    /// Makes the lists from the boxes. They then have every body in them, so there are no strays.
    fn refill(&mut self, bodies: &Bodies) {
        for slot in self.strays.drain(..) {
            self.is_stray[slot as usize] = false;
        }
        let tree = &bodies.tree;
        let wanted = self.wanted_layers();
        let mut shared_layers = u32::MAX;
        let mut are_all_wanted = true;
        for slot in 0..self.fat.len() {
            if tree.layers(slot) & wanted != 0 {
                shared_layers &= tree.layers(slot);
            } else {
                are_all_wanted = false;
            }
        }

        let is_direct = self.schedule.is_direct;
        if is_direct && !are_all_wanted {
            // The fat boxes are not in use, so their array can hide the unwanted bodies from the broad phase.
            for (slot, (fat, bounds)) in self.fat.iter_mut().zip(tree.bounds()).enumerate() {
                *fat = if tree.layers(slot) & wanted != 0 { *bounds } else { Aabb::EMPTY };
            }
        }
        let boxes = if is_direct && are_all_wanted { tree.bounds() } else { &self.fat };
        let pairs = self.broad_phase.pairs(boxes);
        let thin = (!is_direct).then_some(&self.thin[..]);
        for list in &mut self.lists {
            list.refill(bodies, pairs, thin, shared_layers);
        }
    }
}
