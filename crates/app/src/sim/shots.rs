//! Projectiles: where they start, what stops them, and whom they kill.

use collide::{Aabb, Circle};
use glam::{Vec2, Vec3};
use serde::Serialize;

use super::random::StateHasher;
use super::{Control, Sim, TICK_SECONDS};

/// In units a second.
const SPEED: f32 = 2000.0;
const RADIUS: f32 = 1.0;
/// A projectile that meets nothing fades after this long.
const FLIGHT_SECONDS: f32 = 3.0;

/// A projectile in flight.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Projectile {
    /// Where it is. It flies level, at the height of the muzzle.
    #[serde(serialize_with = "super::report::vec3")]
    pub position: Vec3,
    /// In units a second.
    #[serde(serialize_with = "super::report::vec2")]
    pub velocity: Vec2,
    /// Seconds since it was fired.
    pub age: f32,
}

/// Where a projectile struck a moment ago.
#[derive(Clone, Copy, Debug)]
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
pub struct Score {
    /// Actors that the player's projectiles killed.
    pub kills: u32,
    /// Times that the player was killed.
    pub deaths: u32,
}

#[derive(Default)]
pub struct Shots {
    /// Each projectile, with the number of the actor that fired it.
    pub flying: Vec<(Projectile, usize)>,
    pub impacts: Vec<Impact>,
    pub score: Score,
}

impl Shots {
    pub fn hash(&self, hasher: &mut StateHasher) {
        for (projectile, shooter) in &self.flying {
            hasher.floats(&projectile.position.to_array());
            hasher.floats(&projectile.velocity.to_array());
            hasher.word(*shooter as u64);
        }
        hasher.word(self.score.kills);
        hasher.word(self.score.deaths);
    }
}

impl Sim {
    /// Moves the projectiles in flight, then starts those fired on this tick.
    pub(super) fn fly_shots(&mut self) {
        self.shots.impacts.retain_mut(|impact| {
            impact.age += TICK_SECONDS;
            impact.age < Impact::SECONDS
        });

        let mut flying = std::mem::take(&mut self.shots.flying);
        flying.retain_mut(|(projectile, shooter)| {
            let motion = projectile.velocity * TICK_SECONDS;
            let flies_on = self.fly(projectile.position, motion, *shooter);
            projectile.position += motion.extend(0.0);
            projectile.age += TICK_SECONDS;
            flies_on && projectile.age < FLIGHT_SECONDS
        });

        for index in 0..self.news.shooters.len() {
            let slot = self.news.shooters[index] as usize;
            let shooter = self.roster.number(slot);
            let (actor, position) = (&self.roster.actors[slot], self.roster.bodies[slot].position);
            let offset = self.cast.rig(actor.role).muzzle(&actor.stance.posture());
            let start = position.extend(offset.z + actor.stance.height);
            let velocity = actor.stance.aim.direction() * SPEED;
            // The muzzle may be through a wall, or past someone who stands close.
            if self.fly(start, offset.truncate(), shooter) {
                let position = start + offset.with_z(0.0);
                flying.push((Projectile { position, velocity, age: 0.0 }, shooter));
            }
        }
        self.shots.flying = flying;
    }

    /// Sweeps a projectile along `motion` and deals with what it meets. Returns whether the way was clear.
    fn fly(&mut self, from: Vec3, motion: Vec2, shooter: usize) -> bool {
        let shot = Circle::new(from.truncate(), RADIUS);
        let end = shot.center + motion;
        let obstacle = self.arena.obstacles().sweep(&shot, motion).map(|found| found.hit.t);
        let mut first =
            [obstacle, self.edge_crossing(shot.center, motion)].into_iter().flatten().reduce(f32::min);

        let mut victim = None;
        let way = Aabb::new(shot.center.min(end), shot.center.max(end)).expanded(RADIUS);
        for slot in self.grid.near(way.expanded(self.reach())) {
            let circle = self.roster.placed_footprint(slot).circle;
            if circle.bounds().intersects(&way)
                && self.roster.bodies[slot].alive
                && self.roster.number(slot) != shooter
                && let Some(hit) = shot.sweep(motion, &circle)
                && first.is_none_or(|first| hit.t < first)
            {
                (first, victim) = (Some(hit.t), Some(slot));
            }
        }

        let Some(t) = first else { return true };
        self.shots.impacts.push(Impact { position: from + (motion * t).extend(0.0), age: 0.0 });
        if let Some(victim) = victim {
            self.kill(victim, shooter);
        }
        false
    }

    /// The fraction of `motion` at which a point leaves the arena.
    fn edge_crossing(&self, from: Vec2, motion: Vec2) -> Option<f32> {
        let edge = (self.arena.size() / 2.0).copysign(motion);
        let leaves = |axis: &usize| (from[*axis] + motion[*axis] - edge[*axis]) * motion[*axis] > 0.0;
        (0..2).filter(leaves).map(|axis| ((edge[axis] - from[axis]) / motion[axis]).max(0.0)).reduce(f32::min)
    }

    /// `shooter` is a number, and may be that of a bot that has been removed.
    fn kill(&mut self, victim: usize, shooter: usize) {
        let is_player = |slot: usize| self.roster.actors[slot].control == Control::Player;
        self.shots.score.kills += u32::from(shooter < self.first_bot && is_player(self.roster.slot(shooter)));
        self.shots.score.deaths += u32::from(is_player(victim));
        self.roster.bodies[victim].alive = false;
        self.roster.bodies[victim].velocity = Vec2::ZERO;
        self.blockers_changed |= self.roster.bodies[victim].still;
    }
}
