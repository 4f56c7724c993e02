//! Projectiles: where they start, what stops them, and whom they kill.

use collide::{Aabb, Circle};
use md3::glam::{Vec2, Vec3};
use serde::Serialize;

use crate::actor::body::Body;
use crate::actor::rig::Rigs;
use crate::crowd::Crowd;
use crate::crowd::finder::{Finder, Query};
use crate::crowd::ids::{ActorId, Slot};
use crate::crowd::tree::{DONE, Volume};
use crate::level::Level;
use crate::random::StateHasher;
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
    #[serde(serialize_with = "crate::sim::report::vec3")]
    pub position: Vec3,
    /// In units a second.
    #[serde(serialize_with = "crate::sim::report::vec2")]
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
    /// Which way the projectile flew, as a unit vector.
    pub direction: Vec2,
    /// Whether it killed an actor.
    pub fatal: bool,
    /// Seconds since then, below [`Impact::SECONDS`].
    pub age: f32,
}

impl Impact {
    /// How long an impact is remembered.
    pub const SECONDS: f32 = 0.7;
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
    finder: Finder,
    /// Who has been hit on this tick, as a list and as a flag for each slot.
    victims: Vec<Slot>,
    is_victim: Vec<bool>,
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

    /// Moves the projectiles in flight, then starts those of this tick's `shooters`. It only reads the crowd, so
    /// other work can run beside it; call [`kill_victims`](Self::kill_victims) after.
    pub fn advance(&mut self, shooters: &[Slot], crowd: &Crowd, level: &Level, rigs: &Rigs) {
        self.is_victim.resize(crowd.roster.len(), false);
        self.impacts.retain_mut(|impact| {
            impact.age += TICK_SECONDS;
            impact.age < Impact::SECONDS
        });

        self.finder.reset();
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
    fn fly(&mut self, from: Vec3, motion: Vec2, shooter: ActorId, crowd: &Crowd, level: &Level) -> bool {
        let shot = Circle::new(from.truncate(), RADIUS);
        let obstacle = level.sweep_obstacles(shot, motion);
        let edge = edge_crossing(level.size(), shot.center, motion);
        let first = [obstacle, edge].into_iter().flatten().fold(f32::INFINITY, f32::min);

        let roster = &crowd.roster;
        let target = |slot: Slot| {
            (roster.bodies[slot].alive && !self.is_victim[slot])
                .then(|| roster.placed_bounds(slot).circle.into())
        };
        let mut sweep = Sweep { crowd, shot, motion, shooter, first, victim: None };
        self.finder.search(crowd, target, &mut sweep);
        let Sweep { first, victim, .. } = sweep;
        if first == f32::INFINITY {
            return true;
        }
        let (position, direction) = (from + (motion * first).extend(0.0), motion.normalize_or_zero());
        self.impacts.push(Impact { position, direction, fatal: victim.is_some(), age: 0.0 });
        if let Some(victim) = victim {
            let is_player = |slot: Slot| roster.actors[slot].control == Control::Player;
            self.score.kills += u32::from(shooter < roster.next_id() && is_player(roster.slot(shooter)));
            self.score.deaths += u32::from(is_player(victim));
            self.is_victim[victim] = true;
            self.victims.push(victim);
        }
        false
    }

    pub fn kill_victims(&mut self, bodies: &mut [Body], level: &mut Level) {
        for victim in self.victims.drain(..) {
            let body = &mut bodies[victim];
            (body.alive, body.velocity, self.is_victim[victim]) = (false, Vec2::ZERO, false);
            if body.still {
                level.note_still_changed();
            }
        }
    }
}

/// The search for the first actor in a projectile's way.
struct Sweep<'a> {
    crowd: &'a Crowd,
    shot: Circle,
    motion: Vec2,
    shooter: ActorId,
    /// The fraction of the motion at which it is stopped, so far.
    first: f32,
    victim: Option<Slot>,
}

impl Sweep<'_> {
    fn way(&self) -> Aabb {
        let (start, end) = (self.shot.center, self.shot.center + self.motion);
        Aabb::new(start.min(end), start.max(end)).expanded(RADIUS)
    }
}

impl Query for Sweep<'_> {
    fn area(&self) -> Aabb {
        self.way().expanded(self.crowd.reach())
    }

    fn cost(&self, &Volume { core, radius }: &Volume) -> f32 {
        /// Circles that would be hit no more than this much sooner are skipped, or a whole pile would be tried.
        const TIE: f32 = 1e-4;
        // Only a circle whose centre is ahead can be run into.
        let foremost = Vec2::select(self.motion.cmpgt(Vec2::ZERO), core.max, core.min);
        if (foremost - self.shot.center).dot(self.motion) <= 0.0 {
            return f32::INFINITY;
        }
        let grown = Circle::new(self.shot.center, (RADIUS + radius).next_up());
        let entry = if grown.intersects(&core) {
            Some(0.0)
        } else {
            grown.sweep(self.motion, &core).map(|hit| hit.t)
        };
        entry.map_or(f32::INFINITY, |t| t + TIE)
    }

    fn limit(&self) -> f32 {
        if self.first > 0.0 { self.first } else { DONE }
    }

    fn visit(&mut self, slot: Slot) {
        let circle = self.crowd.roster.placed_bounds(slot).circle;
        if circle.bounds().intersects(&self.way())
            && self.crowd.roster.ids[slot] != self.shooter
            && let Some(hit) = self.shot.sweep(self.motion, &circle)
            && hit.t < self.first
        {
            (self.first, self.victim) = (hit.t, Some(slot));
        }
    }
}

/// The fraction of `motion` at which a point leaves an arena of `size`.
fn edge_crossing(size: Vec2, from: Vec2, motion: Vec2) -> Option<f32> {
    let edge = (size / 2.0).copysign(motion);
    let leaves = |axis: &usize| (from[*axis] + motion[*axis] - edge[*axis]) * motion[*axis] > 0.0;
    (0..2).filter(leaves).map(|axis| ((edge[axis] - from[axis]) / motion[axis]).max(0.0)).reduce(f32::min)
}
