//! Puts actors back in the open: the dead, and whoever is caught inside an obstacle.

use std::collections::HashMap;

use collide::Aabb;
use md3::Angle;
use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::actor::Actor;
use crate::actor::rig::Rigs;
use crate::crowd::Crowd;
use crate::crowd::finder::{Finder, Query};
use crate::crowd::ids::{ActorId, Slot};
use crate::crowd::plots::Plots;
use crate::crowd::roster::Roster;
use crate::crowd::tree::{DONE, Volume};
use crate::level::Level;
use crate::random::Random;

const BODY_WIDTH: f32 = 2.0 * BODY_RADIUS;
const RANDOM_TRIES: usize = 64;
/// The dead come back within this distance on each axis, so a huge arena does not fling the camera.
const RESPAWN_RANGE: f32 = 512.0;
/// The distance from other bodies that a respawn tries for at first.
const ELBOW_ROOM: f32 = 64.0;

#[derive(Default)]
pub struct Respawner {
    /// Those who came back on this tick. The grid does not know yet where they are.
    pub returned: Vec<Slot>,
    /// The movable ones among them, in lists by square of `ELBOW_ROOM`: the head of each list, and its links.
    newest_in_square: HashMap<[i32; 2], usize>,
    arrivals: Vec<(Vec2, Option<usize>)>,
    finder: Finder,
}

fn square_of(position: Vec2) -> [i32; 2] {
    (position / ELBOW_ROOM).floor().to_array().map(|index| index as i32)
}

/// The search for a body within `distance` of `position`.
struct Clearance<'a> {
    crowd: &'a Crowd,
    position: Vec2,
    distance: f32,
    blocked: bool,
}

impl Clearance<'_> {
    fn is_blocked_by(&self, other: Vec2) -> bool {
        other.distance_squared(self.position) < self.distance * self.distance
    }
}

impl Query for Clearance<'_> {
    fn area(&self) -> Aabb {
        Aabb::new(self.position - self.distance, self.position + self.distance)
    }

    fn cost(&self, volume: &Volume) -> f32 {
        volume.gap(&Volume::point(self.position))
    }

    fn limit(&self) -> f32 {
        if self.blocked { DONE } else { self.distance }
    }

    fn visit(&mut self, slot: Slot) {
        self.blocked |= self.is_blocked_by(self.crowd.roster.bodies[slot].position);
    }
}

impl Respawner {
    /// Brings back those who are `waiting`. Whoever finds no room tries again on the next tick.
    pub fn run(
        &mut self,
        waiting: &[Slot],
        crowd: &mut Crowd,
        level: &mut Level,
        rigs: &Rigs,
        random: impl Fn(ActorId) -> Random,
    ) {
        self.returned.clear();
        self.newest_in_square.clear();
        self.arrivals.clear();
        self.finder.reset();
        for &slot in waiting {
            let (mut random, body) = (random(crowd.roster.ids[slot]), crowd.roster.bodies[slot]);
            debug_assert!(!body.alive);
            let place = match body.still {
                true => self.is_clear(body.position, BODY_WIDTH, crowd, level).then_some(body.position),
                false => self.free_place_near(body.position, &mut random, crowd, level),
            };
            let Some(position) = place else { continue };
            let Roster { actors, bodies, bounds, .. } = &mut crowd.roster;
            let Actor { avatar, control, aim, rest, .. } = actors[slot];
            let facing = if body.still { aim } else { Angle::from_steps(random.bits()) };
            actors[slot] = Actor::new(avatar, rigs.of(avatar), control, position, facing, rest);
            bodies[slot] = actors[slot].new_body();
            bounds[slot] = actors[slot].bounds(rigs.of(avatar), level.rounding());
            if body.still {
                level.note_still_changed();
            } else {
                let previous = self.newest_in_square.insert(square_of(position), self.arrivals.len());
                self.arrivals.push((position, previous));
            }
            self.returned.push(slot);
        }
    }

    /// A random place near `centre`, or failing that `centre` itself, where the actor last stood.
    fn free_place_near(
        &mut self,
        centre: Vec2,
        random: &mut Random,
        crowd: &Crowd,
        level: &Level,
    ) -> Option<Vec2> {
        let limit = level.limit();
        let (low, high) = ((centre - RESPAWN_RANGE).max(-limit), (centre + RESPAWN_RANGE).min(limit));
        let elsewhere = (0..RANDOM_TRIES).find_map(|tried| {
            let position = low + (high - low) * random.point();
            let distance = (ELBOW_ROOM - 8.0 * tried as f32).max(BODY_WIDTH);
            (level.has_room(position) && self.is_clear(position, distance, crowd, level)).then_some(position)
        });
        elsewhere.or_else(|| self.is_clear(centre, BODY_WIDTH, crowd, level).then_some(centre))
    }

    /// Whether no movable body is within `distance`. Any place is clear where nothing is solid and `distance`
    /// has come down to touching.
    fn is_clear(&mut self, position: Vec2, distance: f32, crowd: &Crowd, level: &Level) -> bool {
        if !level.solid() && distance <= BODY_WIDTH {
            return true;
        }
        let mut clearance = Clearance { crowd, position, distance, blocked: false };
        let bodies = &crowd.roster.bodies;
        let obstacle = |slot: Slot| bodies[slot].is_movable().then(|| Volume::point(bodies[slot].position));
        self.finder.search(crowd, obstacle, &mut clearance);
        !clearance.blocked && !self.arrivals_near(position).any(|other| clearance.is_blocked_by(other))
    }

    /// At least those within `ELBOW_ROOM`.
    fn arrivals_near(&self, position: Vec2) -> impl Iterator<Item = Vec2> {
        let [x, y] = square_of(position);
        let squares = [0, -1, 1].into_iter().flat_map(move |dx| [0, -1, 1].map(|dy| [x + dx, y + dy]));
        let list = |square| {
            let newest = self.newest_in_square.get(&square).copied();
            std::iter::successors(newest, |&index| self.arrivals[index].1).map(|index| self.arrivals[index].0)
        };
        squares.flat_map(list)
    }
}

/// Gets every moving actor into the arena and, if it is solid, out of the obstacles: by the shortest way where
/// there is one, and otherwise to a free place. Returns whether any moved.
pub fn free_the_trapped(roster: &mut Roster, level: &Level, random: impl Fn(ActorId) -> Random) -> bool {
    let (mut trapped, mut moved, limit) = (Vec::new(), false, level.limit());
    for (slot, body) in Slot::all(roster.len()).zip(&mut roster.bodies).filter(|(_, body)| !body.still) {
        let freed = level.slide(body.position.clamp(-limit, limit), Vec2::ZERO);
        moved |= std::mem::replace(&mut body.position, freed) != freed;
        if level.solid() && !level.has_room(body.position) {
            trapped.push(slot);
        }
    }
    if trapped.is_empty() {
        return moved;
    }
    let mut plots = Plots::new(level.size(), &roster.bodies);
    for slot in trapped {
        let place = plots.take(level, &mut random(roster.ids[slot]));
        roster.bodies[slot].position = place.unwrap_or(roster.bodies[slot].position);
    }
    true
}
