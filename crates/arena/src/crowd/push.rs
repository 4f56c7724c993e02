//! Pushes overlapping bodies apart, one pair after another, until the crowd is at rest.
//!
//! This is Gauss–Seidel relaxation of positions, with velocities taken from the corrections (Müller and
//! others, "Position based dynamics", 2007), driven by a queue in place of whole sweeps.

use std::collections::VecDeque;

use md3::Angle;
use md3::glam::Vec2;

use crate::actor::body::{Body, MAX_STEP, MOST_NEIGHBOURS, PUSH_SLACK};
use crate::crowd::grid::Grid;
use crate::crowd::hits::{Hits, leeway};
use crate::crowd::ids::Slot;
use crate::crowd::shove::Shover;
use crate::level::Level;
use crate::random::{Purpose, Random};
use crate::{BODY_RADIUS, TICK_RATE};

/// Pairs this near are watched, as a push elsewhere may close the gap.
const WATCH_DISTANCE: f32 = 2.0 * (BODY_RADIUS + PUSH_SLACK);
/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
/// Nearer than this, the line between two bodies is mostly rounding.
const SAME_SPOT: f32 = 1e-6;
/// In the open, a push goes this share of the overlap too far, up to [`MOST_OVERSHOOT`] units. That is successive
/// over-relaxation, and a dense crowd settles in a third of the pushes.
const OVERSHOOT: f32 = 0.8;
const MOST_OVERSHOOT: f32 = 0.5;
/// Each list of neighbours gets this many pushes, and two more for each pair. The next tick does the rest.
const PUSHES_PER_LIST: usize = 16_384;
/// The work that one pair may take in a tick, counted in pushes. Bodies with too little room never settle, so
/// this is what a crush costs.
const WORK_PER_PAIR: u32 = 512;
/// The further work of a push, for each unit of its depth. A pile that can settle needs many shallow pushes,
/// while a pair that stays deep has no room, and is given up sooner.
const WORK_PER_UNIT: f32 = 12.0;
/// The work of an exact slide among blockers.
const SLIDE_WORK: u32 = 8;
/// The most bodies that one looks at in a tick, for new neighbours. The next tick's search for hits finds any
/// that it misses.
const MOST_LOOKS: u16 = 512;
const NO_PAIR: u32 = u32::MAX;

/// What pushing reads and changes.
pub struct Bodies<'a> {
    pub list: &'a mut [Body],
    /// Of the bodies as the tick began.
    pub grid: &'a Grid,
    pub level: &'a Level,
}

/// Two bodies that are near each other. It is a link in the list of each.
struct Pair {
    actors: [Slot; 2],
    next: [u32; 2],
    /// Stays set once its work is used up.
    queued: bool,
    work: u32,
}

/// A push queues the other pairs of both bodies, so the work follows the pushes and not the crowd.
#[derive(Default)]
pub struct Pusher {
    /// One list's neighbours that are still near once they have moved, each packed to sort fast.
    near: Vec<u64>,
    pairs: Vec<Pair>,
    /// The head of each actor's list of pairs.
    first_pair: Vec<u32>,
    /// How many bodies each actor has looked at on this tick.
    looks: Vec<u16>,
    shover: Shover,
    queue: VecDeque<u32>,
}

impl Pusher {
    /// `hits` are as the tick began. `newcomers` have since come to a new place by other means than moving.
    pub fn separate(&mut self, hits: &Hits, newcomers: &[Slot], mut bodies: Bodies) {
        if !bodies.level.solid() {
            return;
        }
        self.pairs.clear();
        self.first_pair.clear();
        self.first_pair.resize(bodies.list.len(), NO_PAIR);
        self.looks.clear();
        self.looks.resize(bodies.list.len(), 0);
        self.shover.begin(hits.actors.iter().map(|&hits| leeway(hits) - MAX_STEP));
        for &newcomer in newcomers.iter().rev() {
            self.look_around(newcomer, &bodies);
        }
        // One list at a time, while its bodies are in the cache.
        for neighbours in hits.neighbours() {
            bodies.keep_near(neighbours, &mut self.near);
            for index in 0..self.near.len() {
                self.watch([Slot((self.near[index] >> 32) as u32), Slot(self.near[index] as u32)]);
            }
            self.settle(&mut bodies, PUSHES_PER_LIST + 2 * self.near.len());
        }
        self.shover.finish(bodies.list, bodies.level);
    }

    fn settle(&mut self, bodies: &mut Bodies, mut budget: usize) {
        while budget > 0
            && let Some(index) = self.queue.pop_front()
        {
            let Pair { actors, ref mut work, .. } = self.pairs[index as usize];
            if let Some(depth) = bodies.push(actors, &mut self.shover, work) {
                budget -= 1;
                for actor in actors {
                    self.wake(actor);
                    if depth > 2.0 * PUSH_SLACK {
                        self.look_around(actor, bodies);
                    }
                }
            }
            let pair = &mut self.pairs[index as usize];
            pair.queued = pair.work >= WORK_PER_PAIR;
        }
        self.queue.clear();
    }

    fn watch(&mut self, actors: [Slot; 2]) {
        let index = self.pairs.len() as u32;
        let next = actors.map(|actor| std::mem::replace(&mut self.first_pair[actor], index));
        self.pairs.push(Pair { actors, next, queued: true, work: 0 });
        self.queue.push_back(index);
    }

    fn wake(&mut self, actor: Slot) {
        let mut index = self.first_pair[actor];
        while let Some(pair) = self.pairs.get_mut(index as usize) {
            if !std::mem::replace(&mut pair.queued, true) {
                self.queue.push_back(index);
            }
            index = pair.next[usize::from(pair.actors[1] == actor)];
        }
    }

    /// Pairs an actor that has come a long way with those that it now finds near.
    fn look_around(&mut self, actor: Slot, bodies: &Bodies) {
        if self.looks[actor] == MOST_LOOKS {
            return;
        }
        let mut known = [actor; MOST_NEIGHBOURS];
        let (mut count, mut index) = (0, self.first_pair[actor]);
        while let Some(pair) = self.pairs.get(index as usize).filter(|_| count < MOST_NEIGHBOURS) {
            let side = usize::from(pair.actors[1] == actor);
            (known[count], index) = (pair.actors[1 - side], pair.next[side]);
            count += 1;
        }
        let others = bodies.grid.around(bodies.list[actor].position, WATCH_DISTANCE + MAX_STEP);
        for other in others.take(usize::from(MOST_LOOKS - self.looks[actor])) {
            if count == MOST_NEIGHBOURS {
                break;
            }
            self.looks[actor] += 1;
            if bodies.are_near([actor, other]) && !known.contains(&other) {
                self.watch([actor, other]);
                count += 1;
            }
        }
    }
}

impl Bodies<'_> {
    #[inline]
    fn are_near(&self, [a, b]: [Slot; 2]) -> bool {
        let (first, second) = (&self.list[a], &self.list[b]);
        let movable = first.is_movable() & second.is_movable();
        movable & (first.position.distance_squared(second.position) < WATCH_DISTANCE * WATCH_DISTANCE)
    }

    fn keep_near(&self, neighbours: &[[Slot; 2]], near: &mut Vec<u64>) {
        near.resize(neighbours.len(), 0);
        let mut kept = 0;
        for &[a, b] in neighbours {
            near[kept] = u64::from(a.min(b).0) << 32 | u64::from(a.max(b).0);
            kept += usize::from(self.are_near([a, b]));
        }
        near.truncate(kept);
        // An order that stays the same from tick to tick lets a crush settle instead of churning.
        near.sort_unstable();
        near.dedup();
    }

    /// Returns how deeply the two overlapped, if they did.
    #[inline]
    fn push(&mut self, [a, b]: [Slot; 2], shover: &mut Shover, work: &mut u32) -> Option<f32> {
        let starts = [self.list[a].position, self.list[b].position];
        let (apart, nearest) = (starts[1] - starts[0], 2.0 * BODY_RADIUS - SLOP);
        if apart.length_squared() >= nearest * nearest {
            return None;
        }
        let distance = apart.length();
        // One fixed direction for all who stand on the same spot would line them up.
        let normal = match distance < SAME_SPOT {
            true => Angle::from_steps(Random::new(a.0.into(), Purpose::Pushing, 0, b.0).bits()).direction(),
            false => apart / distance,
        };
        let depth = 2.0 * BODY_RADIUS - distance;
        let gap = depth + MOST_OVERSHOOT.min(depth * OVERSHOOT);
        *work += 1 + (depth * WORK_PER_UNIT) as u32;
        let ends = match shover.try_freely([a, b], starts, gap / 2.0, self.level) {
            true => [starts[0] - normal * (gap / 2.0), starts[1] + normal * (gap / 2.0)],
            false => self.part_among_blockers([a, b], normal, depth, shover, work),
        };

        // Each keeps the speed that it really made, or the next tick would drive them as deep again.
        // Leaving an overlap that neither ran into flings nobody.
        let fastest = self.list[a].velocity.length_squared().max(self.list[b].velocity.length_squared());
        for (actor, end) in [(a, ends[0]), (b, ends[1])] {
            let Body { position, velocity, .. } = &mut self.list[actor];
            *velocity += (end - std::mem::replace(position, end)) * TICK_RATE as f32;
            if velocity.length_squared() > fastest {
                *velocity *= (fastest / velocity.length_squared()).sqrt();
            }
        }
        Some(depth)
    }

    /// Where they end. Each takes half of `depth`, and what a wall keeps one from taking goes to the other.
    #[inline(never)]
    fn part_among_blockers(
        &self,
        actors: [Slot; 2],
        normal: Vec2,
        depth: f32,
        shover: &mut Shover,
        work: &mut u32,
    ) -> [Vec2; 2] {
        let mut ends = actors.map(|actor| self.list[actor].position);
        let mut shove = |side: usize, distance: f32| {
            let direction = if side == 0 { -normal } else { normal };
            let (end, slid) = shover.shove(actors[side], ends[side], direction * distance, self.level);
            *work += u32::from(slid) * SLIDE_WORK;
            (end - std::mem::replace(&mut ends[side], end)).dot(direction).max(0.0).min(distance)
        };
        let mut left = depth - shove(0, depth / 2.0);
        left -= shove(1, left);
        if left > SLOP {
            shove(0, left);
        }
        ends
    }
}
