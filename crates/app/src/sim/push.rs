//! Pushes overlapping bodies apart, one pair after another, until the crowd is at rest.

use std::collections::VecDeque;

use super::actor::Body;
use super::angle::Angle;
use super::arena::Arena;
use super::grid::Grid;
use super::motion::MAX_STEP;
use super::random::{Purpose, Random};
use super::{BODY_RADIUS, TICK_RATE};

/// A body that is pushed less than this can only meet those that were found beforehand.
const PUSH_SLACK: f32 = 2.0;
/// How far a body may reach from its position by the end of the next tick's pushing.
pub const BODY_REACH: f32 = BODY_RADIUS + MAX_STEP + PUSH_SLACK;
/// Pairs this near are watched, as a push elsewhere may close the gap.
const WATCH_DISTANCE: f32 = 2.0 * (BODY_RADIUS + PUSH_SLACK);
/// In a pile, a body looks for no more than this many neighbours.
pub const MOST_NEIGHBOURS: usize = 12;
/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
/// Each list of neighbours gets this many pushes, and about two more an actor. The next tick does the rest.
const PUSH_BUDGET: usize = 16_384;
const NO_PAIR: u32 = u32::MAX;

/// What pushing reads and changes.
pub struct Scrum<'a> {
    pub bodies: &'a mut [Body],
    /// Of the bodies as the tick began.
    pub grid: &'a Grid,
    pub arena: &'a Arena,
}

/// Two bodies that are near each other. It is a link in the list of each.
struct Pair {
    actors: [u32; 2],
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
    /// Who has come to a new place since the last search.
    newcomers: Vec<u32>,
}

impl Pusher {
    /// Tells of an actor that has come to a new place by other means than moving.
    pub fn expect(&mut self, actor: usize) {
        self.newcomers.push(actor as u32);
    }

    /// `neighbours` are lists of the pairs that were within two `BODY_REACH` as the tick began.
    pub fn separate<'a>(
        &mut self,
        neighbours: impl ExactSizeIterator<Item = &'a [[u32; 2]]>,
        mut scrum: Scrum,
    ) {
        if !scrum.arena.solid() {
            return self.newcomers.clear();
        }
        self.pairs.clear();
        self.first_pair.clear();
        self.first_pair.resize(scrum.bodies.len(), NO_PAIR);
        while let Some(newcomer) = self.newcomers.pop() {
            self.look_around(newcomer, &scrum);
        }
        // One list at a time, while its bodies are in the cache.
        let budget = PUSH_BUDGET + 2 * scrum.bodies.len() / neighbours.len();
        for neighbours in neighbours {
            scrum.keep_near(neighbours, &mut self.near);
            for index in 0..self.near.len() {
                self.watch([(self.near[index] >> 32) as u32, self.near[index] as u32]);
            }
            self.settle(&mut scrum, budget);
        }
    }

    fn settle(&mut self, scrum: &mut Scrum, mut budget: usize) {
        while budget > 0
            && let Some(index) = self.queue.pop_front()
        {
            let actors = self.pairs[index as usize].actors;
            if let Some(depth) = scrum.push(actors[0] as usize, actors[1] as usize) {
                budget -= 1;
                for actor in actors {
                    self.wake(actor);
                    if depth > 2.0 * PUSH_SLACK {
                        self.look_around(actor, scrum);
                    }
                }
            }
            self.pairs[index as usize].queued = false;
        }
        self.queue.clear();
    }

    fn watch(&mut self, actors: [u32; 2]) {
        let index = self.pairs.len() as u32;
        let next = actors.map(|actor| std::mem::replace(&mut self.first_pair[actor as usize], index));
        self.pairs.push(Pair { actors, next, queued: true });
        self.queue.push_back(index);
    }

    fn wake(&mut self, actor: u32) {
        let mut index = self.first_pair[actor as usize];
        while let Some(pair) = self.pairs.get_mut(index as usize) {
            if !std::mem::replace(&mut pair.queued, true) {
                self.queue.push_back(index);
            }
            index = pair.next[usize::from(pair.actors[1] == actor)];
        }
    }

    /// Pairs an actor that has come a long way with those that it now finds near.
    fn look_around(&mut self, actor: u32, scrum: &Scrum) {
        let mut known = [actor; MOST_NEIGHBOURS];
        let (mut count, mut index) = (0, self.first_pair[actor as usize]);
        while let Some(pair) = self.pairs.get(index as usize).filter(|_| count < MOST_NEIGHBOURS) {
            let side = usize::from(pair.actors[1] == actor);
            (known[count], index) = (pair.actors[1 - side], pair.next[side]);
            count += 1;
        }
        let others = scrum.grid.around(scrum.bodies[actor as usize].position, WATCH_DISTANCE + MAX_STEP);
        let new = others
            .map(|other| other as u32)
            .filter(|&other| scrum.are_near([actor, other]) && !known.contains(&other));
        new.take(MOST_NEIGHBOURS - count).for_each(|other| self.watch([actor, other]));
    }
}

impl Scrum<'_> {
    #[inline]
    fn are_near(&self, [a, b]: [u32; 2]) -> bool {
        let (first, second) = (&self.bodies[a as usize], &self.bodies[b as usize]);
        // Still actors are blockers, which the arena slides bodies along.
        let movable = first.alive & second.alive & !first.still & !second.still;
        movable & (first.position.distance_squared(second.position) < WATCH_DISTANCE * WATCH_DISTANCE)
    }

    fn keep_near(&self, neighbours: &[[u32; 2]], near: &mut Vec<u64>) {
        near.resize(neighbours.len(), 0);
        let mut kept = 0;
        for &[a, b] in neighbours {
            near[kept] = u64::from(a.min(b)) << 32 | u64::from(a.max(b));
            kept += usize::from(self.are_near([a, b]));
        }
        near.truncate(kept);
        // An order that stays the same from tick to tick lets a crush settle instead of churning.
        near.sort_unstable();
    }

    /// Returns how deeply the two overlapped, if they did.
    #[inline]
    fn push(&mut self, a: usize, b: usize) -> Option<f32> {
        let nearest = 2.0 * BODY_RADIUS - SLOP;
        if self.bodies[a].position.distance_squared(self.bodies[b].position) >= nearest * nearest {
            return None;
        }
        let contact = self.bodies[a].circle().contact(&self.bodies[b].circle())?;
        // One fixed direction for all who stand on the same spot would line them up.
        let normal = match self.bodies[a].position == self.bodies[b].position {
            true => Angle(Random::new(a as u64, Purpose::Pushing, 0, b).bits()).direction(),
            false => contact.normal,
        };

        // Each takes half. What a wall keeps one from taking goes to the other.
        let starts = [a, b].map(|actor| self.bodies[actor].position);
        let mut shove = |actor: usize, sign: f32, distance: f32| {
            let position = &mut self.bodies[actor].position;
            let start = std::mem::replace(position, self.arena.slide(*position, normal * (sign * distance)));
            ((*position - start).dot(normal) * sign).max(0.0).min(distance)
        };
        let mut left = contact.depth - shove(a, -1.0, contact.depth / 2.0);
        left -= shove(b, 1.0, left);
        if left > SLOP {
            shove(a, -1.0, left);
        }

        // Each keeps the speed that it really made, or the next tick would drive them as deep again.
        // Leaving an overlap that neither ran into flings nobody.
        let fastest = self.bodies[a].velocity.length_squared().max(self.bodies[b].velocity.length_squared());
        for (actor, start) in [a, b].into_iter().zip(starts) {
            let Body { position, velocity, .. } = &mut self.bodies[actor];
            *velocity += (*position - start) * TICK_RATE as f32;
            if velocity.length_squared() > fastest {
                *velocity *= (fastest / velocity.length_squared()).sqrt();
            }
        }
        Some(contact.depth)
    }
}
