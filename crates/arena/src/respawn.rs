//! Puts actors back in the open: the dead, and whoever is caught inside an obstacle.

use md3::Angle;
use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::actor::Actor;
use crate::crowd::Crowd;
use crate::ids::{ActorId, Slot};
use crate::level::Level;
use crate::plots::Plots;
use crate::random::Random;
use crate::rig::Rigs;
use crate::roster::Roster;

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
        let in_the_way = |slot: Slot| {
            let body = &crowd.roster.bodies[slot];
            body.is_movable() && body.position.distance_squared(position) < distance * distance
        };
        !crowd.grid.around(position, distance).chain(self.returned.iter().copied()).any(in_the_way)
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
    let mut plots = Plots::new(level, &roster.bodies);
    for slot in trapped {
        let place = plots.take(&mut random(roster.ids[slot]));
        roster.bodies[slot].position = place.unwrap_or(roster.bodies[slot].position);
    }
    true
}
