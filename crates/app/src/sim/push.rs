//! Pushes overlapping bodies apart, one pair after another, until the crowd is at rest.

use glam::Vec2;

use super::BODY_RADIUS;
use super::actor::{Actor, Body};
use super::angle::Angle;
use super::arena::Arena;
use super::random::{Purpose, Random};

/// Pairs this near are watched through all rounds, as a push elsewhere may close the gap.
const WATCH_DISTANCE: f32 = 2.0 * BODY_RADIUS + 4.0;
/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
const MAX_ROUNDS: usize = 16;

#[derive(Default)]
pub struct Pusher {
    watched: Vec<[u32; 2]>,
    /// One bit an actor for this round and one for the round before: whether it was pushed.
    pushed: [Vec<u64>; 2],
}

impl Pusher {
    pub fn separate<'a>(
        &mut self,
        neighbours: impl Iterator<Item = &'a [u32; 2]>,
        actors: &mut [Actor],
        bodies: &mut [Body],
        arena: &Arena,
    ) {
        self.watched.clear();
        self.watched.extend(neighbours.filter(|pair| {
            let [a, b] = pair.map(|actor| &bodies[actor as usize]);
            // Still actors are blockers, which the arena slides bodies along.
            let movable = a.alive & b.alive & !a.still & !b.still;
            movable & (a.position.distance_squared(b.position) < WATCH_DISTANCE * WATCH_DISTANCE)
        }));

        let [now, before] = &mut self.pushed;
        now.clear();
        now.resize(bodies.len().div_ceil(64), u64::MAX);
        for _ in 0..MAX_ROUNDS {
            before.clone_from(now);
            now.fill(0);
            let mut calm = true;
            for pair in &self.watched {
                let [a, b] = pair.map(|actor| actor as usize);
                if (before[a / 64] >> (a % 64) | before[b / 64] >> (b % 64)) & 1 == 1
                    && push(a, b, actors, bodies, arena)
                {
                    now[a / 64] |= 1 << (a % 64);
                    now[b / 64] |= 1 << (b % 64);
                    calm = false;
                }
            }
            if calm {
                break;
            }
        }
    }
}

/// Returns whether the two overlapped.
fn push(a: usize, b: usize, actors: &mut [Actor], bodies: &mut [Body], arena: &Arena) -> bool {
    let contact = bodies[a].solid_circle().contact(&bodies[b].solid_circle());
    let Some(contact) = contact.filter(|contact| contact.depth > SLOP) else { return false };
    // One fixed direction for all who stand on the same spot would line them up.
    let normal = match bodies[a].position == bodies[b].position {
        true => Angle(Random::new(a as u64, Purpose::Pushing, 0, b).bits()).direction(),
        false => contact.normal,
    };

    // Each takes half. What a wall keeps one from taking goes to the other.
    let mut shove = |actor: usize, direction: Vec2, distance: f32| {
        let start = bodies[actor].position;
        bodies[actor].position = arena.slide(start, direction * distance);
        (bodies[actor].position - start).dot(direction).clamp(0.0, distance)
    };
    let mut left = contact.depth - shove(a, -normal, contact.depth / 2.0);
    left -= shove(b, normal, left);
    if left > SLOP {
        shove(a, -normal, left);
    }

    // They stop closing in, or the next tick would drive them as deep again.
    let closing = (actors[a].velocity - actors[b].velocity).dot(normal);
    if closing > 0.0 {
        for (actor, change) in [(a, -normal), (b, normal)] {
            let velocity = &mut actors[actor].velocity;
            *velocity = (*velocity + change * (closing / 2.0)).clamp_length_max(super::motion::RUN_SPEED);
        }
    }
    true
}
