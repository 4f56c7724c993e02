//! Finds which bounds are hit, and from the same pairs, which bodies may meet on the next tick.
//!
//! The grid's rows are cut into bands. Each goes through the broad phase by itself, which fits the
//! cache and can run on any thread. A band also takes in the actors above it that reach down into it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use collide::{Aabb, BroadPhase};
use glam::Vec2;
use rayon::prelude::*;

use super::BoundsMode;
use super::arena::Arena;
use super::footprint::Footprint;
use super::grid::Grid;
use super::push::{BODY_REACH, MOST_NEIGHBOURS};
use super::roster::Roster;

pub const BOX_HIT: u8 = 1;
pub const CIRCLE_HIT: u8 = 2;

const ACTORS_PER_BAND: usize = 2048;
/// In a thinner band, too many actors would be those from above.
const FEWEST_ROWS: usize = 5;
/// Where bounds lie on each other more deeply than this, their pairs are too many to list.
const DEEPEST_PILE: f32 = 48.0;

/// What a search reads.
pub struct Crowd<'a> {
    pub roster: &'a Roster,
    pub grid: &'a Grid,
    pub arena: &'a Arena,
    /// No actor's envelope reaches farther from its position.
    pub reach: f32,
    pub mode: BoundsMode,
}

/// The hits that `a` and `b` give each other.
#[inline(always)]
fn test_pair(a: &Footprint, b: &Footprint, mixed: bool) -> [u8; 2] {
    let bits = |aabb: bool, circle: bool| u8::from(aabb) * BOX_HIT + u8::from(circle) * CIRCLE_HIT;
    if mixed {
        let (a_box, b_box) = (a.aabb.intersects(&b.circle), b.aabb.intersects(&a.circle));
        [bits(a_box, b_box), bits(b_box, a_box)]
    } else {
        [bits(a.aabb.intersects(&b.aabb), a.circle.intersects(&b.circle)); 2]
    }
}

#[inline]
fn may_touch(a: Vec2, b: Vec2) -> bool {
    a.distance_squared(b) < 4.0 * BODY_REACH * BODY_REACH
}

/// An actor, copied into a band and placed in the world.
struct Member {
    footprint: Footprint,
    position: Vec2,
}

/// What a band finds.
#[derive(Default)]
struct Band {
    /// Its own actors, then those from above, and the hits of each.
    slots: Vec<u32>,
    hits: Vec<u8>,
    obstacle_hits: Vec<(u32, u8)>,
    neighbours: Vec<[u32; 2]>,
}

/// Where a thread works on one band after another, so that its buffers stay in the cache.
#[derive(Default)]
struct Bench {
    broad: BroadPhase,
    members: Vec<Member>,
    envelopes: Vec<Aabb>,
}

impl Bench {
    fn search(&mut self, band: &mut Band, rows: Range<usize>, crowd: &Crowd) {
        self.members.clear();
        self.envelopes.clear();
        band.slots.clear();
        band.hits.clear();
        band.obstacle_hits.clear();
        band.neighbours.clear();

        band.slots.extend(crowd.grid.in_rows(rows.clone()));
        let own = band.slots.len();
        let (extent, area) = self.gather(band, crowd);
        self.test_obstacles(band, extent, crowd.arena);

        let cells = crowd.grid.cells();
        let fullest = crowd.grid.fullest_cell(rows.clone()) as f32;
        if fullest * area > DEEPEST_PILE * cells.side() * cells.side() * own as f32 {
            return self.search_pile(band, crowd);
        }
        let highest = extent.max.y + crowd.reach;
        let reaching = cells.span(Aabb::new(Vec2::MIN, Vec2::splat(highest))).1;
        let above = crowd.grid.in_rows(rows.end..reaching.end.max(rows.end));
        band.slots
            .extend(above.iter().filter(|&&slot| crowd.roster.bodies[slot as usize].position.y <= highest));
        self.gather(band, crowd);
        self.test_pairs(band, own as u32, crowd);
    }

    /// Copies the band's newest actors in. Returns their envelopes' extent and total area.
    fn gather(&mut self, band: &mut Band, crowd: &Crowd) -> (Aabb, f32) {
        let first = self.members.len();
        band.hits.resize(band.slots.len(), 0);
        // Copying alone, with no sums between the loads, lets many cache misses overlap.
        let Roster { bodies, footprints, .. } = crowd.roster;
        self.members.extend(band.slots[first..].iter().map(|&slot| Member {
            footprint: footprints[slot as usize],
            position: bodies[slot as usize].position,
        }));

        let rounding = crowd.arena.rounding();
        let (mut low, mut high, mut area) = (Vec2::MAX, Vec2::MIN, 0.0);
        self.envelopes.resize(self.members.len(), Aabb::EMPTY);
        for (Member { footprint, position }, envelope) in
            self.members[first..].iter_mut().zip(&mut self.envelopes[first..])
        {
            let local = footprint.envelope();
            *envelope = Aabb::new(local.min + *position - rounding, local.max + *position + rounding);
            *footprint = footprint.at(*position);
            (low, high) = (low.min(envelope.min), high.max(envelope.max));
            area += (local.max - local.min).element_product();
        }
        (Aabb::new(low, high), area)
    }

    fn test_obstacles(&mut self, band: &mut Band, extent: Aabb, arena: &Arena) {
        if !arena.obstacles().intersects(&extent) {
            return;
        }
        for &[member, obstacle] in self.broad.pairs_with(&self.envelopes, arena.obstacles()) {
            let Footprint { aabb, circle } = self.members[member as usize].footprint;
            let shape = &arena.shapes()[obstacle as usize];
            let hits =
                u8::from(aabb.intersects(shape)) * BOX_HIT + u8::from(circle.intersects(shape)) * CIRCLE_HIT;
            band.hits[member as usize] |= hits;
            band.obstacle_hits.push((obstacle, hits));
        }
    }

    fn test_pairs(&mut self, band: &mut Band, own: u32, crowd: &Crowd) {
        let (mixed, solid) = (crowd.mode == BoundsMode::Mixed, crowd.arena.solid());
        let pairs = self.broad.pairs(&self.envelopes);
        // Every pair is written and only some are kept: a branch here could not be predicted.
        band.neighbours.resize(pairs.len(), [0; 2]);
        let (members, hits, neighbours) = (&self.members[..], &mut band.hits[..], &mut band.neighbours[..]);
        let mut kept = 0;
        for &[i, j] in pairs {
            let (a, b) = (&members[i as usize], &members[j as usize]);
            let [a_hits, b_hits] = test_pair(&a.footprint, &b.footprint, mixed);
            hits[i as usize] |= a_hits;
            hits[j as usize] |= b_hits;
            neighbours[kept] = [i, j];
            kept += usize::from(solid & (i.min(j) < own) & may_touch(a.position, b.position));
        }
        band.neighbours.truncate(kept);
        band.neighbours
            .as_flattened_mut()
            .iter_mut()
            .for_each(|member| *member = band.slots[*member as usize]);
    }

    /// In a pile nearly everyone is hit at once, so each actor searches until it is.
    fn search_pile(&self, band: &mut Band, Crowd { roster, grid, arena, reach, mode }: &Crowd) {
        for (i, (member, &slot)) in self.members.iter().zip(&band.slots).enumerate() {
            let is_other = |other: &usize| *other != slot as usize;
            let others =
                grid.in_cell_at(member.position).chain(grid.near(self.envelopes[i].expanded(*reach)));
            for other in others.filter(is_other) {
                band.hits[i] |=
                    test_pair(&member.footprint, &roster.placed_footprint(other), *mode == BoundsMode::Mixed)
                        [0];
                if band.hits[i] == BOX_HIT | CIRCLE_HIT {
                    break;
                }
            }
            if arena.solid() {
                let others = grid.around(member.position, 2.0 * BODY_REACH).filter(is_other);
                let neighbours =
                    others.filter(|&other| may_touch(member.position, roster.bodies[other].position));
                band.neighbours.extend(neighbours.take(MOST_NEIGHBOURS).map(|other| [slot, other as u32]));
            }
        }
    }
}

/// The result of the newest search, and the buffers for the next.
#[derive(Default)]
pub struct Hits {
    bands: Vec<Band>,
    /// One for each thread.
    benches: Vec<Mutex<Bench>>,
    /// `BOX_HIT` and `CIRCLE_HIT` for each actor.
    pub actors: Vec<u8>,
    /// For each obstacle, which kinds of bound hit it.
    pub obstacles: Vec<u8>,
}

impl Hits {
    pub fn search(&mut self, crowd: &Crowd) {
        let rows = crowd.grid.cells().rows();
        let count = (crowd.roster.len() / ACTORS_PER_BAND).min(rows / FEWEST_ROWS).max(1);
        self.bands.resize_with(count, Band::default);
        self.benches.resize_with(rayon::current_num_threads().max(self.benches.len()), Mutex::default);
        self.bands.par_iter_mut().with_max_len(1).enumerate().for_each(|(i, band)| {
            let bench = &self.benches[rayon::current_thread_index().unwrap_or(0)];
            let rows = i * rows / count..(i + 1) * rows / count;
            bench.lock().unwrap_or_else(PoisonError::into_inner).search(band, rows, crowd);
        });

        for (hits, count) in
            [(&mut self.actors, crowd.roster.len()), (&mut self.obstacles, crowd.arena.shapes().len())]
        {
            hits.clear();
            hits.resize(count, 0);
        }
        let actors = &mut self.actors[..];
        for band in &self.bands {
            for (&slot, hits) in band.slots.iter().zip(&band.hits) {
                actors[slot as usize] |= hits;
            }
            for &(obstacle, hits) in &band.obstacle_hits {
                self.obstacles[obstacle as usize] |= hits;
            }
        }
    }

    /// For each band, the pairs of actors whose bodies may meet on the next tick.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = &[[u32; 2]]> {
        self.bands.iter().map(|band| &band.neighbours[..])
    }
}
