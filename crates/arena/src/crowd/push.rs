//! The stage that pushes overlapping bodies apart, one pair after another, until the crowd is at rest.
//!
//! This is Gauss–Seidel relaxation of positions, with velocities taken from the corrections (Müller and
//! others, "Position based dynamics", 2007), driven by a queue in place of whole sweeps. A push queues the other pairs
//! of both bodies, so the work follows the number of pushes and not the size of the crowd.

mod free_space;

use std::collections::VecDeque;

use md3::Angle;
use md3::glam::Vec2;
use rayon::prelude::*;

use self::free_space::FreeSpaces;
use super::grid::{Cluster, Grid};
use super::hits::MAX_NEIGHBOURS;
use super::roster::prefetch_each;
use super::{Crowd, Slot};
use crate::TICK_RATE;
use crate::actor::{ActorId, Body, PUSH_SLACK};
use crate::level::Level;
use crate::random::{Purpose, Random};

/// Pairs with a smaller gap than this are watched, since a push elsewhere may close it.
const WATCH_GAP: f32 = 2.0 * PUSH_SLACK;
/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
/// Nearer than this, the line between two bodies is mostly rounding.
const SAME_SPOT: f32 = 1e-6;
/// In the open, a push goes this share of the overlap too far, up to [`MAX_OVERSHOOT`] units. That is successive
/// over-relaxation, and a dense crowd settles in a third of the pushes.
const OVERSHOOT: f32 = 0.8;
const MAX_OVERSHOOT: f32 = 0.5;

/// Pairs are settled about this many at a time, while their bodies are in the cache.
const PAIRS_PER_ROUND: usize = 1024;
/// Each round gets this many pushes, and two more for each pair. The next tick does the rest.
const MAX_PUSHES_PER_ROUND: usize = 16_384;
/// The work that one pair may take in a tick, counted in pushes. Bodies with too little room never settle, so
/// this is what a crush costs.
const MAX_WORK_PER_PAIR: u32 = 512;
/// A push is one unit of work, and this many more for each unit of its depth. A pile that can settle needs many
/// shallow pushes, while a pair that stays deep has no room, and is given up sooner.
const WORK_PER_UNIT_OF_DEPTH: f32 = 12.0;
/// The most bodies that one looks at in a tick, for new neighbours. The next search for hits finds any that it misses.
const MAX_LOOKS: u32 = 512;
/// The end of a list of pairs.
const NO_PAIR: u32 = u32::MAX;

/// Two bodies that are near each other. It is a link in the list of each.
#[derive(Clone)]
struct Pair {
    actors: [Slot; 2],
    /// The next pair in each actor's list.
    next: [u32; 2],
    /// Whether the pair is in the queue. It stays set once the pair's work is used up, which keeps it out.
    is_queued: bool,
    /// The work that the pair has taken on this tick.
    work: u32,
}

impl Pair {
    /// The index of `actor` in `actors` and in `next`.
    #[inline(always)]
    fn side_of(&self, actor: Slot) -> usize {
        usize::from(self.actors[1] == actor)
    }
}

/// What one push found.
struct Pushed {
    /// How deeply the bodies overlapped.
    depth: f32,
    was_in_the_open: bool,
}

/// What is known of one body on this tick.
#[derive(Clone, Copy)]
struct Watched {
    /// The head of the body's list of pairs.
    first_pair: u32,
    /// How many others the body has looked at.
    looks: u32,
}

/// The queue of pairs, and its buffers.
#[derive(Clone, Default)]
pub struct Pusher {
    /// The pairs that are about to be watched.
    round: Vec<[Slot; 2]>,
    pairs: Vec<Pair>,
    queue: VecDeque<u32>,
    watched: Vec<Watched>,
    free_spaces: FreeSpaces,
}

impl Pusher {
    /// Pushes the bodies apart. The grid and the lists of `neighbours` are as the tick began, and the lists are used up.
    /// `newcomers` have since come to a new place by other means than moving.
    pub fn separate(
        &mut self,
        crowd: &mut Crowd,
        level: &Level,
        neighbours: &mut [Vec<[Slot; 2]>],
        newcomers: impl Iterator<Item = ActorId>,
    ) {
        if !level.solid() {
            return;
        }
        let grid = &crowd.grid;
        let bodies = &crowd.roster.bodies[..];
        neighbours
            .par_iter_mut()
            .with_min_len(grid.rows_per_batch())
            .for_each(|pairs| keep_near(pairs, bodies));

        self.pairs.clear();
        self.watched.clear();
        self.watched.resize(bodies.len(), Watched { first_pair: NO_PAIR, looks: 0 });
        for newcomer in newcomers.filter_map(|id| crowd.roster.slot(id)) {
            self.look_around(newcomer, bodies, grid);
        }

        let bodies = &mut crowd.roster.bodies[..];
        for (row, pairs) in neighbours.iter().enumerate() {
            self.round.extend_from_slice(pairs);
            if self.round.len() >= PAIRS_PER_ROUND || row + 1 == neighbours.len() {
                prefetch_each(bodies, self.round.as_flattened().iter().copied());
                let new_pairs = self.watch_the_round();
                self.settle(bodies, grid, level, MAX_PUSHES_PER_ROUND + 2 * new_pairs);
            }
        }
        self.free_spaces.finish(bodies, level);
    }

    /// Watches the pairs of this round, and returns how many there are. An order that stays the same from tick to tick
    /// lets a crush settle instead of churning.
    fn watch_the_round(&mut self) -> usize {
        self.round.sort_unstable_by_key(|&[a, b]| u64::from(a.0) << 32 | u64::from(b.0));
        self.round.dedup();
        let count = self.round.len();
        for index in 0..count {
            self.watch(self.round[index]);
        }
        self.round.clear();
        count
    }

    /// Works through the queue until it is empty, or `pushes_left` are spent.
    fn settle(&mut self, bodies: &mut [Body], grid: &Grid, level: &Level, mut pushes_left: usize) {
        while pushes_left > 0
            && let Some(index) = self.queue.pop_front()
        {
            let actors = self.pairs[index as usize].actors;
            let mut still_overlaps = false;
            if overlap(&bodies[actors[0]], &bodies[actors[1]]) {
                let Pushed { depth, was_in_the_open } = self.push_apart(index, bodies, level);
                // An obstacle may have turned the push aside.
                still_overlaps = !was_in_the_open && overlap(&bodies[actors[0]], &bodies[actors[1]]);
                pushes_left -= 1;
                for actor in actors {
                    // A still body has not moved, and may have a whole pile of pairs.
                    if bodies[actor].is_still() {
                        continue;
                    }
                    self.wake(actor);
                    if depth > WATCH_GAP {
                        self.look_around(actor, bodies, grid);
                    }
                }
            }
            let pair = &mut self.pairs[index as usize];
            let is_used_up = pair.work >= MAX_WORK_PER_PAIR;
            pair.is_queued = is_used_up | still_overlaps;
            if still_overlaps && !is_used_up {
                self.queue.push_back(index);
            }
        }
        self.queue.clear();
    }

    /// Parts the two bodies of a pair, which overlap.
    #[inline]
    fn push_apart(&mut self, pair: u32, bodies: &mut [Body], level: &Level) -> Pushed {
        let Pair { actors: [a, b], ref mut work, .. } = self.pairs[pair as usize];
        let starts = [bodies[a].position, bodies[b].position];
        let distance = starts[0].distance(starts[1]);
        let normal =
            if distance < SAME_SPOT { random_direction(a, b) } else { (starts[1] - starts[0]) / distance };
        let depth = bodies[a].radius + bodies[b].radius - distance;
        *work += 1 + (depth * WORK_PER_UNIT_OF_DEPTH) as u32;

        let a_share = share_of_push(&bodies[a], &bodies[b]);
        // A body that leans on a still one must come to rest against it, and not bounce.
        let both_move = !bodies[a].is_still() && !bodies[b].is_still();
        let overshot = if both_move { depth + MAX_OVERSHOOT.min(depth * OVERSHOOT) } else { depth };
        let spaces = &mut self.free_spaces;
        let is_in_the_open = spaces.is_clear_for(a, &mut bodies[a], overshot * a_share, level)
            & spaces.is_clear_for(b, &mut bodies[b], overshot * (1.0 - a_share), level);
        if is_in_the_open {
            bodies[a].shift(-normal, overshot * a_share);
            bodies[b].shift(normal, overshot * (1.0 - a_share));
        } else {
            // What an obstacle keeps one from taking goes to the other.
            let mut left = depth - spaces.push(a, &mut bodies[a], -normal, depth * a_share, level, work);
            left -= spaces.push(b, &mut bodies[b], normal, left, level, work);
            if left > SLOP {
                spaces.push(a, &mut bodies[a], -normal, left, level, work);
            }
        }

        let max_speed_squared = bodies[a].velocity.length_squared().max(bodies[b].velocity.length_squared());
        take_speed_from_push(&mut bodies[a], starts[0], max_speed_squared);
        take_speed_from_push(&mut bodies[b], starts[1], max_speed_squared);
        Pushed { depth, was_in_the_open: is_in_the_open }
    }

    /// Adds a pair to the lists of both its actors, and to the queue.
    #[inline]
    fn watch(&mut self, actors: [Slot; 2]) {
        let index = self.pairs.len() as u32;
        let next = actors.map(|actor| std::mem::replace(&mut self.watched[actor].first_pair, index));
        self.pairs.push(Pair { actors, next, is_queued: true, work: 0 });
        self.queue.push_back(index);
    }

    /// Queues every pair of an actor that has just been pushed.
    fn wake(&mut self, actor: Slot) {
        let mut index = self.watched[actor].first_pair;
        while let Some(pair) = self.pairs.get_mut(index as usize) {
            // Every pair is queued and some are taken back, since a branch here could not be predicted.
            self.queue.push_back(index);
            self.queue.truncate(self.queue.len() - usize::from(pair.is_queued));
            pair.is_queued = true;
            index = pair.next[pair.side_of(actor)];
        }
    }

    /// Pairs an actor that has come a long way with those that it now finds near.
    fn look_around(&mut self, actor: Slot, bodies: &[Body], grid: &Grid) {
        // The places that no neighbour fills hold the actor itself, so it is not paired with itself either.
        let mut known = [actor; MAX_NEIGHBOURS];
        let mut count = 0;
        let mut index = self.watched[actor].first_pair;
        while count < MAX_NEIGHBOURS
            && let Some(pair) = self.pairs.get(index as usize)
        {
            let side = pair.side_of(actor);
            known[count] = pair.actors[1 - side];
            count += 1;
            index = pair.next[side];
        }
        if count == MAX_NEIGHBOURS || self.watched[actor].looks >= MAX_LOOKS {
            return;
        }

        let body = &bodies[actor];
        let area = body.circle().bounds().expanded(WATCH_GAP);
        grid.any_near(
            area,
            |_: &Cluster| true,
            |other| {
                if are_near(body, &bodies[other]) && !known.contains(&other) {
                    self.watch([actor, other]);
                    count += 1;
                }
                self.watched[actor].looks += 1;
                count == MAX_NEIGHBOURS || self.watched[actor].looks >= MAX_LOOKS
            },
        );
    }
}

/// Keeps the pairs that are still near once they have moved, each with its lower slot first.
fn keep_near(pairs: &mut Vec<[Slot; 2]>, bodies: &[Body]) {
    prefetch_each(bodies, pairs.as_flattened().iter().copied());
    // Every pair is written and only some are kept, since a branch here could not be predicted.
    let mut kept = 0;
    for index in 0..pairs.len() {
        let [a, b] = pairs[index];
        pairs[kept] = [a.min(b), a.max(b)];
        kept += usize::from(are_near(&bodies[a], &bodies[b]));
    }
    pairs.truncate(kept);
}

#[inline(always)]
fn is_gap_under(limit: f32, a: &Body, b: &Body) -> bool {
    let reach = a.radius + b.radius + limit;
    a.position.distance_squared(b.position) < reach * reach
}

/// Whether two bodies can push each other, and are near enough to be watched.
#[inline(always)]
fn are_near(a: &Body, b: &Body) -> bool {
    a.can_push(b) & is_gap_under(WATCH_GAP, a, b)
}

#[inline(always)]
fn overlap(a: &Body, b: &Body) -> bool {
    is_gap_under(-SLOP, a, b)
}

/// How much of the way `body` goes when it parts from `other`. A body is as heavy as it is large, seen from above.
#[inline]
fn share_of_push(body: &Body, other: &Body) -> f32 {
    match (body.is_still(), other.is_still()) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => other.radius * other.radius / (body.radius * body.radius + other.radius * other.radius),
    }
}

/// A direction for two who stand on the same spot. One fixed direction for all would line them up.
fn random_direction(a: Slot, b: Slot) -> Vec2 {
    let mut random = Random::new(a.0.into(), Purpose::Pushing, 0, b.0);
    Angle::from_steps(random.bits()).direction()
}

/// A body that was pushed from `start` keeps the speed that it really made, or the next tick would drive it as deep
/// again. But it ends no faster than the faster of its pair was, so leaving an overlap that neither ran into flings
/// nobody.
#[inline(always)]
fn take_speed_from_push(body: &mut Body, start: Vec2, max_speed_squared: f32) {
    body.is_coasting = false;
    body.velocity += (body.position - start) * TICK_RATE as f32;
    let speed_squared = body.velocity.length_squared();
    if speed_squared > max_speed_squared {
        body.velocity *= (max_speed_squared / speed_squared).sqrt();
    }
}
