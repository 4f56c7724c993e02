//! Hits from a list of the overlapping pairs.
//!
//! The grid's rows are cut into bands. Each goes through the broad phase by itself, which fits the
//! cache and can run on any thread. A band also takes in the actors above it that reach down into it.

use std::hint::black_box;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use collide::{Aabb, BroadPhase};
use md3::glam::Vec2;
use rayon::prelude::*;

use super::{LEEWAY_SHIFT, Subjects, hit_bits};
use crate::BODY_RADIUS;
use crate::actor::body::BODY_REACH;
use crate::actor::bounds::ActorBounds;
use crate::crowd::ids::Slot;
use crate::crowd::roster::Roster;
use crate::level::Level;
use crate::level::proximity::{Nearby, REACH};
use crate::simd::widened;

const ACTORS_PER_BAND: usize = 2048;
/// In a thinner band, too many actors would be those from above.
const FEWEST_ROWS: usize = 5;

/// The hits that `a` and `b` give each other.
#[inline(always)]
fn test_pair(a: &ActorBounds, b: &ActorBounds, mixed: bool) -> [u8; 2] {
    if mixed {
        let (a_box, b_box) = (a.aabb.intersects(&b.circle), b.aabb.intersects(&a.circle));
        [hit_bits(a_box, b_box), hit_bits(b_box, a_box)]
    } else {
        [hit_bits(a.aabb.intersects(&b.aabb), a.circle.intersects(&b.circle)); 2]
    }
}

/// An actor, copied into a band and placed in the world.
struct Member {
    bounds: ActorBounds,
    position: Vec2,
}

/// What a band finds.
#[derive(Default)]
struct Band {
    /// Its own actors, then those from above, and the hits of each.
    slots: Vec<Slot>,
    hits: Vec<u8>,
    obstacle_hits: Vec<(u32, u8)>,
    neighbours: Vec<[Slot; 2]>,
}

/// One thread's buffers. It uses them for one band after another, so they stay in the cache.
#[derive(Default)]
struct Scratch {
    broad: BroadPhase,
    members: Vec<Member>,
    envelopes: Vec<Aabb>,
    nearby: Nearby,
    /// From each of the band's own actors to the nearest blocker, or less.
    distances: Vec<f32>,
}

impl Scratch {
    #[inline(always)]
    fn search(
        &mut self,
        band: &mut Band,
        rows: Range<usize>,
        subjects: Subjects,
        reach: f32,
        left_out: &[bool],
    ) {
        self.members.clear();
        self.envelopes.clear();
        band.slots.clear();
        band.hits.clear();
        band.obstacle_hits.clear();

        let (grid, bodies) = (&subjects.crowd.grid, &subjects.crowd.roster.bodies);
        let is_member = |slot: &&Slot| left_out.is_empty() || !left_out[**slot];
        band.slots.extend(grid.in_rows(rows.clone()).iter().filter(is_member));
        let own = band.slots.len();
        let extent = self.gather(band, subjects);
        self.test_obstacles(band, subjects.level);

        let highest = extent.max.y + reach;
        let reaching = grid.cells().span(Aabb::new(Vec2::MIN, Vec2::splat(highest))).1;
        let above = grid.in_rows(rows.end..reaching.end.max(rows.end)).iter().filter(is_member);
        band.slots.extend(above.filter(|&&slot| bodies[slot].position.y <= highest));
        self.gather(band, subjects);
        self.test_pairs(band, own as u32, subjects);
    }

    /// Copies the band's newest actors in, and returns their envelopes' extent.
    #[inline(always)]
    fn gather(&mut self, band: &mut Band, subjects: Subjects) -> Aabb {
        let first = self.members.len();
        band.hits.resize(band.slots.len(), 0);
        // Copying alone, with no sums between the loads, lets many cache misses overlap.
        let Roster { bodies, bounds, .. } = &subjects.crowd.roster;
        let copy = |&slot: &Slot| Member { bounds: bounds[slot], position: bodies[slot].position };
        self.members.extend(band.slots[first..].iter().map(copy));

        let rounding = subjects.level.rounding();
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        self.envelopes.resize(self.members.len(), Aabb::EMPTY);
        for (Member { bounds, position }, envelope) in
            self.members[first..].iter_mut().zip(&mut self.envelopes[first..])
        {
            *envelope = bounds.envelope_at(*position, rounding);
            *bounds = bounds.at(*position);
            (low, high) = (low.min(envelope.min), high.max(envelope.max));
        }
        Aabb::new(low, high)
    }

    /// Also finds each one's leeway.
    #[inline(always)]
    fn test_obstacles(&mut self, band: &mut Band, level: &Level) {
        let Self { members, envelopes, nearby, distances, .. } = self;
        level.proximity().find_near(envelopes, nearby);
        distances.clear();
        distances.extend(members.iter().zip(&*envelopes).map(|(member, envelope)| {
            REACH - ((envelope.min + envelope.max) / 2.0 - member.position).abs().max_element()
        }));
        let mut kept = 0;
        for index in 0..nearby.pairs.len() {
            let [member, blocker] = nearby.pairs[index];
            let (hull, least) = (&level.hulls()[blocker as usize], &mut distances[member as usize]);
            let distance = hull.distance(members[member as usize].position);
            *least = if distance < *least { distance } else { *least };
            nearby.pairs[kept] = [member, blocker];
            kept += usize::from(hull.may_meet(&envelopes[member as usize]));
        }
        for (hits, distance) in band.hits.iter_mut().zip(distances) {
            *hits = ((*distance - BODY_RADIUS) as u8) << LEEWAY_SHIFT;
        }
        // Each exact test would wait for its own shape to reach the cache. Here they all wait at once.
        for &[_, blocker] in &nearby.pairs[..kept] {
            black_box(level.shapes().get(blocker as usize).copied());
        }
        let mut test = |member: u32, obstacle: usize, hits: &mut [u8]| {
            let Some(shape) = level.shapes().get(obstacle) else { return };
            let ActorBounds { aabb, circle } = members[member as usize].bounds;
            let found = hit_bits(aabb.intersects(shape), circle.intersects(shape));
            hits[member as usize] |= found;
            band.obstacle_hits.push((obstacle as u32, found));
        };
        for &[member, blocker] in &nearby.pairs[..kept] {
            test(member, blocker as usize, &mut band.hits);
        }
        for &member in &nearby.unlisted {
            band.hits[member as usize] = 0;
            level.ranges().for_each_near(&envelopes[member as usize], |obstacle| {
                test(member, obstacle, &mut band.hits)
            });
        }
    }

    #[inline(always)]
    fn test_pairs(&mut self, band: &mut Band, own: u32, Subjects { level, mixed, .. }: Subjects) {
        let (pairs, solid) = (self.broad.pairs(&self.envelopes), level.solid());
        // Every pair is written and only some are kept: a branch here could not be predicted.
        band.neighbours.resize(pairs.len(), [Slot::default(); 2]);
        let (members, slots) = (&self.members[..], &band.slots[..]);
        let (hits, neighbours) = (&mut band.hits[..], &mut band.neighbours[..]);
        let mut kept = 0;
        for &[i, j] in pairs {
            let (a, b) = (&members[i as usize], &members[j as usize]);
            let [a_hits, b_hits] = test_pair(&a.bounds, &b.bounds, mixed);
            hits[i as usize] |= a_hits;
            hits[j as usize] |= b_hits;
            let may_meet = a.position.distance_squared(b.position) < 4.0 * BODY_REACH * BODY_REACH;
            neighbours[kept] = [slots[i as usize], slots[j as usize]];
            kept += usize::from(solid & (i.min(j) < own) & may_meet);
        }
        band.neighbours.truncate(kept);
    }
}

#[derive(Default)]
pub struct Bands {
    bands: Vec<Band>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
}

impl Bands {
    /// Adds the hits of the actors that are not `left_out`, which is empty if none is. Their envelopes reach no
    /// farther than `reach`.
    pub(super) fn search(
        &mut self,
        subjects: Subjects,
        reach: f32,
        left_out: &[bool],
        actors: &mut [u8],
        obstacles: &mut [u8],
    ) {
        let rows = subjects.crowd.grid.cells().rows();
        let count = (actors.len() / ACTORS_PER_BAND).min(rows / FEWEST_ROWS).max(1);
        self.bands.resize_with(count, Band::default);
        self.scratch.resize_with(rayon::current_num_threads().max(self.scratch.len()), Mutex::default);
        self.bands.par_iter_mut().with_max_len(1).enumerate().for_each(|(i, band)| {
            let scratch = &self.scratch[rayon::current_thread_index().unwrap_or(0)];
            let rows = i * rows / count..(i + 1) * rows / count;
            let mut scratch = scratch.lock().unwrap_or_else(PoisonError::into_inner);
            widened(
                #[inline(always)]
                || scratch.search(band, rows, subjects, reach, left_out),
            );
        });
        for band in &self.bands {
            band.slots.iter().zip(&band.hits).for_each(|(&slot, hits)| actors[slot] |= hits);
            band.obstacle_hits.iter().for_each(|&(obstacle, hits)| obstacles[obstacle as usize] |= hits);
        }
    }

    pub fn neighbours(&self) -> impl Iterator<Item = &[[Slot; 2]]> {
        self.bands.iter().map(|band| &band.neighbours[..])
    }
}
