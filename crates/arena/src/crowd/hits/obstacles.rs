//! Tests one batch of actors against the obstacles, and finds how far each body is from them.
//!
//! The level's table of distances rules out most actors, and the pieces' proxies most of the rest. Each of those steps
//! lists what is left with no branch, since none could be predicted. Only the last step tests any shape.

use collide::Aabb;

use crate::actor::{ActorBounds, Body, HitFlags};
use crate::cpu::{BATCH, Shortlist};
use crate::level::{Level, Survey};

/// More pieces than this round one actor are a pile. The actor looks only for its first hit of each kind there, and each
/// piece looks for an actor instead.
const MAX_ENCOUNTERS: usize = 32;

/// What one batch of actors does to the obstacles.
#[derive(Clone, Default)]
pub struct ObstacleSearch {
    pub encounters: Vec<Encounter>,
    /// Where actors passed over the pieces of a pile, if any did.
    pub passed_over: Option<Aabb>,
}

/// An actor and a piece that are close enough to be tested.
#[derive(Clone, Copy)]
pub struct Encounter {
    pub piece: u32,
    /// The actor's index in its batch.
    actor: u16,
    /// Which of the actor's bounds the piece meets.
    pub hits: HitFlags,
}

impl ObstacleSearch {
    /// Sets `hits` to those that the obstacles give each actor, and sets each body's clearance.
    #[inline(always)]
    pub fn run(&mut self, bounds: &[ActorBounds], bodies: &mut [Body], hits: &mut [HitFlags], level: &Level) {
        self.encounters.clear();
        self.passed_over = None;
        hits.fill(HitFlags::NONE);

        let near = near_obstacles(bounds, bodies, level);
        level.prefetch_near(near.indexes().map(|actor| bodies[actor].position));
        for actor in near.indexes() {
            let body = &mut bodies[actor];
            match self.list_encounters(actor, &bounds[actor], body, level) {
                Survey::Nearest(distance) => body.clearance = distance - body.radius,
                Survey::CutShort => {
                    body.clearance = 0.0;
                    hits[actor] = self.search_pile(&bounds[actor], body, level);
                }
            }
        }

        for encounter in &mut self.encounters {
            let actor = usize::from(encounter.actor);
            let placed = bounds[actor].at(bodies[actor].position);
            encounter.hits = test_piece(&placed, encounter.piece as usize, level);
            hits[actor] |= encounter.hits;
        }
    }

    /// Lists the pieces that may meet an actor's bounds. A pile cuts that short.
    #[inline(always)]
    fn list_encounters(&mut self, actor: usize, bounds: &ActorBounds, body: &Body, level: &Level) -> Survey {
        let max_count = self.encounters.len() + MAX_ENCOUNTERS;
        level.survey(
            body.position,
            bounds.extent(),
            #[inline(always)]
            |piece, is_close| {
                let count = self.encounters.len() + usize::from(is_close);
                self.encounters.push(Encounter {
                    piece: piece as u32,
                    actor: actor as u16,
                    hits: HitFlags::NONE,
                });
                self.encounters.truncate(count);
                count > max_count
            },
        )
    }

    /// The hits that a pile of pieces gives an actor.
    #[cold]
    fn search_pile(&mut self, bounds: &ActorBounds, body: &Body, level: &Level) -> HitFlags {
        let area = bounds.envelope(body, level.rounding());
        self.passed_over = Some(self.passed_over.map_or(area, |other| other.union(&area)));

        let placed = bounds.at(body.position);
        let mut hits = HitFlags::NONE;
        level.survey(body.position, bounds.extent(), |piece, is_close| {
            if is_close {
                hits |= test_piece(&placed, piece, level);
            }
            hits == HitFlags::BOTH
        });
        hits
    }
}

/// Gives each body the clearance that the level's table promises. Returns those who are too near an obstacle for that to
/// settle anything.
#[inline(always)]
fn near_obstacles(bounds: &[ActorBounds], bodies: &mut [Body], level: &Level) -> Shortlist {
    let distances: [u8; BATCH] = level.least_distances(bodies.iter().map(|body| body.position));
    Shortlist::of(bounds.iter().zip(bodies).zip(&distances).map(|((bounds, body), &distance)| {
        let distance = f32::from(distance);
        body.clearance = distance - body.radius;
        (distance <= bounds.extent()) | (distance <= body.reach)
    }))
}

/// Which of an actor's bounds, `placed` in the world, a piece meets.
#[inline(always)]
fn test_piece(placed: &ActorBounds, piece: usize, level: &Level) -> HitFlags {
    HitFlags::new(level.piece_meets_box(piece, &placed.aabb), level.piece_meets_circle(piece, &placed.circle))
}
