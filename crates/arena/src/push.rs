//! Pushes overlapping bodies apart, one pair after another, until the crowd is at rest.
//!
//! This is Gauss–Seidel relaxation of positions, with velocities taken from the corrections (Müller and
//! others, "Position based dynamics", 2007), driven by a queue in place of whole sweeps.

use std::collections::VecDeque;

use md3::Angle;

use crate::body::{Body, MAX_STEP, MOST_NEIGHBOURS, PUSH_SLACK};
use crate::grid::Grid;
use crate::ids::Slot;
use crate::level::Level;
use crate::random::{Purpose, Random};
use crate::{BODY_RADIUS, TICK_RATE};

/// Pairs this near are watched, as a push elsewhere may close the gap.
const WATCH_DISTANCE: f32 = 2.0 * (BODY_RADIUS + PUSH_SLACK);
/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
/// Each list of neighbours gets this many pushes, and about two more an actor. The next tick does the rest.
const PUSH_BUDGET: usize = 16_384;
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
    queued: bool,
}

/// A push queues the other pairs of both bodies, so the work follows the pushes and not the crowd.
#[derive(Default)]
pub struct Pusher {
    /// One list's neighbours that are still near once they have moved, each packed to sort fast.
    near: Vec<u64>,
    pairs: Vec<Pair>,
    /// The head of each actor's list of pairs.
    first_pair: Vec<u32>,
    queue: VecDeque<u32>,
}

impl Pusher {
    /// `neighbours` are lists of the pairs that were within two `BODY_REACH` as the tick began.
    /// `newcomers` have since come to a new place by other means than moving.
    pub fn separate<'a>(
        &mut self,
        neighbours: impl ExactSizeIterator<Item = &'a [[Slot; 2]]>,
        newcomers: &[Slot],
        mut bodies: Bodies,
    ) {
        if !bodies.level.solid() {
            return;
        }
        self.pairs.clear();
        self.first_pair.clear();
        self.first_pair.resize(bodies.list.len(), NO_PAIR);
        for &newcomer in newcomers.iter().rev() {
            self.look_around(newcomer, &bodies);
        }
        // One list at a time, while its bodies are in the cache.
        let budget = PUSH_BUDGET + 2 * bodies.list.len() / neighbours.len();
        for neighbours in neighbours {
            bodies.keep_near(neighbours, &mut self.near);
            for index in 0..self.near.len() {
                self.watch([Slot((self.near[index] >> 32) as u32), Slot(self.near[index] as u32)]);
            }
            self.settle(&mut bodies, budget);
        }
    }

    fn settle(&mut self, bodies: &mut Bodies, mut budget: usize) {
        while budget > 0
            && let Some(index) = self.queue.pop_front()
        {
            let actors = self.pairs[index as usize].actors;
            if let Some(depth) = bodies.push(actors[0], actors[1]) {
                budget -= 1;
                for actor in actors {
                    self.wake(actor);
                    if depth > 2.0 * PUSH_SLACK {
                        self.look_around(actor, bodies);
                    }
                }
            }
            self.pairs[index as usize].queued = false;
        }
        self.queue.clear();
    }

    fn watch(&mut self, actors: [Slot; 2]) {
        let index = self.pairs.len() as u32;
        let next = actors.map(|actor| std::mem::replace(&mut self.first_pair[actor], index));
        self.pairs.push(Pair { actors, next, queued: true });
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
        let mut known = [actor; MOST_NEIGHBOURS];
        let (mut count, mut index) = (0, self.first_pair[actor]);
        while let Some(pair) = self.pairs.get(index as usize).filter(|_| count < MOST_NEIGHBOURS) {
            let side = usize::from(pair.actors[1] == actor);
            (known[count], index) = (pair.actors[1 - side], pair.next[side]);
            count += 1;
        }
        let others = bodies.grid.around(bodies.list[actor].position, WATCH_DISTANCE + MAX_STEP);
        let new = others.filter(|&other| bodies.are_near([actor, other]) && !known.contains(&other));
        new.take(MOST_NEIGHBOURS - count).for_each(|other| self.watch([actor, other]));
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
    }

    /// Returns how deeply the two overlapped, if they did.
    #[inline]
    fn push(&mut self, a: Slot, b: Slot) -> Option<f32> {
        let nearest = 2.0 * BODY_RADIUS - SLOP;
        if self.list[a].position.distance_squared(self.list[b].position) >= nearest * nearest {
            return None;
        }
        let contact = self.list[a].circle().contact(&self.list[b].circle())?;
        // One fixed direction for all who stand on the same spot would line them up.
        let normal = match self.list[a].position == self.list[b].position {
            true => Angle::from_steps(Random::new(a.0.into(), Purpose::Pushing, 0, b.0).bits()).direction(),
            false => contact.normal,
        };

        // Each takes half. What a wall keeps one from taking goes to the other.
        let starts = [a, b].map(|actor| self.list[actor].position);
        let mut shove = |actor: Slot, sign: f32, distance: f32| {
            let position = &mut self.list[actor].position;
            let start = std::mem::replace(position, self.level.slide(*position, normal * (sign * distance)));
            ((*position - start).dot(normal) * sign).max(0.0).min(distance)
        };
        let mut left = contact.depth - shove(a, -1.0, contact.depth / 2.0);
        left -= shove(b, 1.0, left);
        if left > SLOP {
            shove(a, -1.0, left);
        }

        // Each keeps the speed that it really made, or the next tick would drive them as deep again.
        // Leaving an overlap that neither ran into flings nobody.
        let fastest = self.list[a].velocity.length_squared().max(self.list[b].velocity.length_squared());
        for (actor, start) in [a, b].into_iter().zip(starts) {
            let Body { position, velocity, .. } = &mut self.list[actor];
            *velocity += (*position - start) * TICK_RATE as f32;
            if velocity.length_squared() > fastest {
                *velocity *= (fastest / velocity.length_squared()).sqrt();
            }
        }
        Some(contact.depth)
    }
}
