//! Projectiles: where they start, what stops them, and whom they kill.

use collide::{Aabb, Circle};
use md3::glam::{Vec2, Vec3};
use serde::Serialize;

use crate::crowd::Crowd;
use crate::ids::{ActorId, Slot};
use crate::level::Level;
use crate::random::StateHasher;
use crate::rig::Rigs;
use crate::{Control, TICK_SECONDS};

/// In units a second.
const SPEED: f32 = 2000.0;
const RADIUS: f32 = 1.0;
/// A projectile that meets nothing fades after this long.
const FLIGHT_SECONDS: f32 = 3.0;

/// A projectile in flight.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Projectile {
    /// Where it is. It flies level, at the height of the muzzle.
    #[serde(serialize_with = "crate::report::vec3")]
    pub position: Vec3,
    /// In units a second.
    #[serde(serialize_with = "crate::report::vec2")]
    pub velocity: Vec2,
    /// Seconds since it was fired.
    pub age: f32,
}

/// Where a projectile struck a moment ago.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// Where it struck.
    pub position: Vec3,
    /// Seconds since then, below [`Impact::SECONDS`].
    pub age: f32,
}

impl Impact {
    /// How long an impact is remembered.
    pub const SECONDS: f32 = 0.4;
}

/// The player's record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// Actors that the player's projectiles killed.
    pub kills: u32,
    /// Times that the player was killed.
    pub deaths: u32,
}

#[derive(Default)]
pub(crate) struct Shots {
    /// Each projectile, with the actor that fired it. That may be a bot that has since been removed.
    pub flying: Vec<(Projectile, ActorId)>,
    pub impacts: Vec<Impact>,
    pub score: Score,
}

impl Shots {
    pub fn hash(&self, hasher: &mut StateHasher) {
        for (projectile, shooter) in &self.flying {
            hasher.floats(&projectile.position.to_array());
            hasher.floats(&projectile.velocity.to_array());
            hasher.word(shooter.0);
        }
        hasher.word(self.score.kills);
        hasher.word(self.score.deaths);
    }

    /// Call when an actor has been given this id, and those from it on have moved up.
    pub fn note_inserted(&mut self, id: ActorId) {
        self.flying.iter_mut().for_each(|(_, shooter)| shooter.0 += u32::from(*shooter >= id));
    }

    /// Moves the projectiles in flight, then starts those of this tick's `shooters`.
    pub fn advance(&mut self, shooters: &[Slot], crowd: &mut Crowd, level: &mut Level, rigs: &Rigs) {
        self.impacts.retain_mut(|impact| {
            impact.age += TICK_SECONDS;
            impact.age < Impact::SECONDS
        });

        let mut flying = std::mem::take(&mut self.flying);
        flying.retain_mut(|(projectile, shooter)| {
            let motion = projectile.velocity * TICK_SECONDS;
            let flies_on = self.fly(projectile.position, motion, *shooter, crowd, level);
            projectile.position += motion.extend(0.0);
            projectile.age += TICK_SECONDS;
            flies_on && projectile.age < FLIGHT_SECONDS
        });

        for &slot in shooters {
            let (actor, shooter) = (&crowd.roster.actors[slot], crowd.roster.ids[slot]);
            let rig = rigs.of(actor.avatar);
            let offset = rig.muzzle(&actor.pose(rig).standing_at(Vec3::ZERO));
            let start = crowd.roster.bodies[slot].position.extend(offset.z + actor.height);
            let velocity = actor.aim.direction() * SPEED;
            // The muzzle may be through a wall, or past someone who stands close.
            if self.fly(start, offset.truncate(), shooter, crowd, level) {
                let position = start + offset.with_z(0.0);
                flying.push((Projectile { position, velocity, age: 0.0 }, shooter));
            }
        }
        self.flying = flying;
    }

    /// Sweeps a projectile along `motion` and deals with what it meets. Returns whether the way was clear.
    fn fly(
        &mut self,
        from: Vec3,
        motion: Vec2,
        shooter: ActorId,
        crowd: &mut Crowd,
        level: &mut Level,
    ) -> bool {
        let shot = Circle::new(from.truncate(), RADIUS);
        let end = shot.center + motion;
        let obstacle = level.obstacles().sweep(&shot, motion).map(|found| found.hit.t);
        let edge = edge_crossing(level.size(), shot.center, motion);
        let mut first = [obstacle, edge].into_iter().flatten().fold(f32::INFINITY, f32::min);

        let mut victim = None;
        let way = Aabb::new(shot.center.min(end), shot.center.max(end)).expanded(RADIUS);
        for slot in crowd.grid.near(way.expanded(crowd.reach())) {
            let circle = crowd.roster.placed_bounds(slot).circle;
            if circle.bounds().intersects(&way)
                && crowd.roster.bodies[slot].alive
                && crowd.roster.ids[slot] != shooter
                && let Some(hit) = shot.sweep(motion, &circle)
                && hit.t < first
            {
                (first, victim) = (hit.t, Some(slot));
            }
        }

        if first == f32::INFINITY {
            return true;
        }
        self.impacts.push(Impact { position: from + (motion * first).extend(0.0), age: 0.0 });
        if let Some(victim) = victim {
            self.kill(victim, shooter, crowd, level);
        }
        false
    }

    fn kill(&mut self, victim: Slot, shooter: ActorId, Crowd { roster, .. }: &mut Crowd, level: &mut Level) {
        let is_player = |slot: Slot| roster.actors[slot].control == Control::Player;
        self.score.kills += u32::from(shooter < roster.next_id() && is_player(roster.slot(shooter)));
        self.score.deaths += u32::from(is_player(victim));
        let body = &mut roster.bodies[victim];
        (body.alive, body.velocity) = (false, Vec2::ZERO);
        if body.still {
            level.note_still_changed();
        }
    }
}

/// The fraction of `motion` at which a point leaves an arena of `size`.
fn edge_crossing(size: Vec2, from: Vec2, motion: Vec2) -> Option<f32> {
    let edge = (size / 2.0).copysign(motion);
    let leaves = |axis: &usize| (from[*axis] + motion[*axis] - edge[*axis]) * motion[*axis] > 0.0;
    (0..2).filter(leaves).map(|axis| ((edge[axis] - from[axis]) / motion[axis]).max(0.0)).reduce(f32::min)
}
