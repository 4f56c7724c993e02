//! The state as `simulate --json` prints it.

use collide::AnyShape;
use md3::glam::{Vec2, Vec3};
use md3::{Angle, Blend, Part, Track};
use serde::{Serialize, Serializer};

use crate::actor::bounds::ActorBounds;
use crate::crowd::hits::{BOX_HIT, CIRCLE_HIT};
use crate::{Projectile, Score, Sim};

pub fn vec2<S: Serializer>(vector: &Vec2, serializer: S) -> Result<S::Ok, S::Error> {
    // Adding zero turns -0.0 into 0.0.
    (*vector + 0.0).to_array().serialize(serializer)
}

pub fn vec3<S: Serializer>(vector: &Vec3, serializer: S) -> Result<S::Ok, S::Error> {
    (*vector + 0.0).to_array().serialize(serializer)
}

#[derive(Serialize)]
struct Report<'a> {
    tick: u64,
    hash: String,
    #[serde(serialize_with = "vec2")]
    size: Vec2,
    score: Score,
    #[serde(serialize_with = "actors")]
    actors: &'a Sim,
    projectiles: Vec<Projectile>,
    obstacles: Vec<ObstacleReport>,
}

#[derive(Serialize)]
struct ObstacleReport {
    bounds: BoxReport,
    hit: bool,
}

#[derive(Serialize)]
struct ActorReport {
    #[serde(serialize_with = "vec2")]
    position: Vec2,
    height: f32,
    facing: f32,
    alive: bool,
    legs: PartReport,
    torso: PartReport,
    r#box: BoxReport,
    circle: CircleReport,
    box_hit: bool,
    circle_hit: bool,
}

#[derive(Serialize)]
struct PartReport {
    animation: &'static str,
    frames: [u32; 2],
    blend: f32,
    facing: f32,
}

#[derive(Serialize)]
struct BoxReport {
    #[serde(serialize_with = "vec2")]
    min: Vec2,
    #[serde(serialize_with = "vec2")]
    max: Vec2,
}

#[derive(Serialize)]
struct CircleReport {
    #[serde(serialize_with = "vec2")]
    center: Vec2,
    radius: f32,
}

/// One actor at a time, so that a million of them are never held twice.
fn actors<S: Serializer>(sim: &&Sim, serializer: S) -> Result<S::Ok, S::Error> {
    let part = |track: Track, blend: Blend, yaw: Angle| PartReport {
        animation: track.animation().name(),
        frames: [blend.from, blend.to],
        blend: blend.weight,
        facing: yaw.degrees(),
    };
    let roster = &sim.crowd.roster;
    serializer.collect_seq(roster.slots().map(|slot| {
        let (actor, body, hits) = (&roster.actors[slot], &roster.bodies[slot], sim.hits.actors[slot]);
        let (pose, ActorBounds { aabb, circle }) =
            (actor.pose(sim.rigs.of(actor.avatar)), roster.placed_bounds(slot));
        ActorReport {
            position: body.position,
            height: actor.height,
            facing: actor.aim.degrees(),
            alive: body.alive,
            legs: part(actor.legs, pose.frames(Part::Legs), actor.locomotion.legs_yaw),
            torso: part(actor.torso, pose.frames(Part::Torso), actor.torso_yaw()),
            r#box: BoxReport { min: aabb.min, max: aabb.max },
            circle: CircleReport { center: circle.center, radius: circle.radius },
            box_hit: hits & BOX_HIT != 0,
            circle_hit: hits & CIRCLE_HIT != 0,
        }
    }))
}

impl Sim {
    /// The newest tick, for writing as JSON.
    pub fn report(&self) -> impl Serialize {
        let obstacle = |(index, shape): (usize, &AnyShape)| ObstacleReport {
            bounds: BoxReport { min: shape.bounds().min, max: shape.bounds().max },
            hit: self.hits.obstacles[index] != 0,
        };
        Report {
            obstacles: self.obstacles().iter().enumerate().map(obstacle).collect(),
            tick: self.tick,
            hash: format!("{:016x}", self.hash()),
            size: self.size(),
            score: self.score(),
            actors: self,
            projectiles: self.projectiles(1.0).collect(),
        }
    }
}
