//! The stage that pushes overlapping bodies apart, one pair after another, until the crowd is at rest.
//!
//! This is Gauss–Seidel relaxation of positions, with velocities taken from the corrections (Müller and
//! others, "Position based dynamics", 2007), driven by a queue in place of whole sweeps.

mod pair;
mod slider;

use std::collections::VecDeque;

use self::pair::push_apart;
use self::slider::Slider;
use super::{Grid, Hits, Slot};
use crate::BODY_RADIUS;
use crate::actor::{Body, MAX_NEIGHBOURS, MAX_STEP, PUSH_SLACK};
use crate::level::Level;

/// Pairs this near are watched, since a push elsewhere may close the gap.
const WATCH_DISTANCE: f32 = 2.0 * (BODY_RADIUS + PUSH_SLACK);
/// Each list of neighbours gets this many pushes, and two more for each pair. The next tick does the rest.
const MAX_PUSHES_PER_LIST: usize = 16_384;
/// The work that one pair may take in a tick, counted in pushes. Bodies with too little room never settle, so
/// this is what a crush costs.
const MAX_WORK_PER_PAIR: u32 = 512;
/// The most bodies that one looks at in a tick, for new neighbours. The next search for hits finds any that it misses.
const MAX_LOOKS: u16 = 512;
/// The end of a list of pairs.
const NO_PAIR: u32 = u32::MAX;

/// Two bodies that are near each other. It is a link in the list of each.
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

/// The queue of pairs, and its buffers. A push queues the other pairs of both bodies, so the work follows the number
/// of pushes and not the size of the crowd.
#[derive(Default)]
pub struct Pusher {
    /// One list's neighbours that are still near once they have moved. Each pair is packed in a number, to sort fast.
    near: Vec<u64>,
    pairs: Vec<Pair>,
    /// The head of each actor's list of pairs.
    first_pair: Vec<u32>,
    /// How many bodies each actor has looked at on this tick.
    looks: Vec<u16>,
    slider: Slider,
    queue: VecDeque<u32>,
}

impl Pusher {
    /// Pushes `bodies` apart. `grid` and `hits` are as the tick began. `newcomers` have since come to a new place by
    /// other means than moving.
    pub fn separate(
        &mut self,
        bodies: &mut [Body],
        grid: &Grid,
        level: &Level,
        hits: &Hits,
        newcomers: &[Slot],
    ) {
        if !level.solid() {
            return;
        }
        self.pairs.clear();
        self.first_pair.clear();
        self.first_pair.resize(bodies.len(), NO_PAIR);
        self.looks.clear();
        self.looks.resize(bodies.len(), 0);
        // Each body has taken a step since its clearance was found.
        self.slider.begin(hits.actors.iter().map(|hits| hits.clearance() - MAX_STEP));

        for &newcomer in newcomers.iter().rev() {
            self.look_around(newcomer, bodies, grid);
        }
        // One list is settled at a time, while its bodies are in the cache.
        for neighbours in hits.neighbours() {
            let watched = self.watch_those_near(neighbours, bodies);
            self.settle(bodies, grid, level, MAX_PUSHES_PER_LIST + 2 * watched);
        }
        self.slider.finish(bodies, level);
    }

    /// Watches the pairs among `neighbours` that are still near. Returns how many there are.
    fn watch_those_near(&mut self, neighbours: &[[Slot; 2]], bodies: &[Body]) -> usize {
        // Every pair is written and only some are kept, since a branch here could not be predicted.
        self.near.resize(neighbours.len(), 0);
        let near = &mut self.near[..];
        let mut kept = 0;
        for &[a, b] in neighbours {
            near[kept] = u64::from(a.min(b).0) << 32 | u64::from(a.max(b).0);
            kept += usize::from(are_near(&bodies[a], &bodies[b]));
        }
        self.near.truncate(kept);
        // An order that stays the same from tick to tick lets a crush settle instead of churning.
        self.near.sort_unstable();
        self.near.dedup();

        for index in 0..self.near.len() {
            let packed = self.near[index];
            self.watch([Slot((packed >> 32) as u32), Slot(packed as u32)]);
        }
        self.near.len()
    }

    /// Works through the queue until it is empty, or `pushes_left` are spent.
    fn settle(&mut self, bodies: &mut [Body], grid: &Grid, level: &Level, mut pushes_left: usize) {
        while pushes_left > 0
            && let Some(index) = self.queue.pop_front()
        {
            let Pair { actors, ref mut work, .. } = self.pairs[index as usize];
            if let Some(depth) = push_apart(actors, bodies, level, &mut self.slider, work) {
                pushes_left -= 1;
                for actor in actors {
                    self.wake(actor);
                    if depth > 2.0 * PUSH_SLACK {
                        self.look_around(actor, bodies, grid);
                    }
                }
            }
            let pair = &mut self.pairs[index as usize];
            pair.is_queued = pair.work >= MAX_WORK_PER_PAIR;
        }
        self.queue.clear();
    }

    /// Adds a pair to the lists of both its actors, and to the queue.
    fn watch(&mut self, actors: [Slot; 2]) {
        let index = self.pairs.len() as u32;
        let next = actors.map(|actor| std::mem::replace(&mut self.first_pair[actor], index));
        self.pairs.push(Pair { actors, next, is_queued: true, work: 0 });
        self.queue.push_back(index);
    }

    /// Queues every pair of an actor that has just been pushed.
    fn wake(&mut self, actor: Slot) {
        let mut index = self.first_pair[actor];
        while let Some(pair) = self.pairs.get_mut(index as usize) {
            if !pair.is_queued {
                pair.is_queued = true;
                self.queue.push_back(index);
            }
            index = pair.next[pair.side_of(actor)];
        }
    }

    /// Pairs an actor that has come a long way with those that it now finds near.
    fn look_around(&mut self, actor: Slot, bodies: &[Body], grid: &Grid) {
        if self.looks[actor] == MAX_LOOKS {
            return;
        }
        // The places that no neighbour fills hold the actor itself, so it is not paired with itself either.
        let mut known = [actor; MAX_NEIGHBOURS];
        let mut count = 0;
        let mut index = self.first_pair[actor];
        while count < MAX_NEIGHBOURS
            && let Some(pair) = self.pairs.get(index as usize)
        {
            let side = pair.side_of(actor);
            known[count] = pair.actors[1 - side];
            count += 1;
            index = pair.next[side];
        }

        let others = grid.around(bodies[actor].position, WATCH_DISTANCE + MAX_STEP);
        for other in others.take(usize::from(MAX_LOOKS - self.looks[actor])) {
            if count == MAX_NEIGHBOURS {
                break;
            }
            self.looks[actor] += 1;
            if are_near(&bodies[actor], &bodies[other]) && !known.contains(&other) {
                self.watch([actor, other]);
                count += 1;
            }
        }
    }
}

/// Whether two bodies can push each other, and are near enough to be watched.
#[inline]
fn are_near(a: &Body, b: &Body) -> bool {
    a.is_movable()
        & b.is_movable()
        & (a.position.distance_squared(b.position) < WATCH_DISTANCE * WATCH_DISTANCE)
}
