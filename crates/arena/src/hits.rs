//! Finds which bounds are hit, and from the same pairs, which bodies may meet on the next tick.
//!
//! The grid's rows are cut into bands. Each goes through the broad phase by itself, which fits the
//! cache and can run on any thread. A band also takes in the actors above it that reach down into it.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use collide::{Aabb, BroadPhase};
use md3::glam::Vec2;
use rayon::prelude::*;

use crate::BoundsMode;
use crate::body::{BODY_REACH, MOST_NEIGHBOURS};
use crate::bounds::ActorBounds;
use crate::crowd::Crowd;
use crate::grid::Grid;
use crate::ids::Slot;
use crate::level::Level;
use crate::roster::Roster;

pub const BOX_HIT: u8 = 1;
pub const CIRCLE_HIT: u8 = 2;

const ACTORS_PER_BAND: usize = 2048;
/// In a thinner band, too many actors would be those from above.
const FEWEST_ROWS: usize = 5;
/// Where bounds lie on each other more deeply than this, their pairs are too many to list.
const DEEPEST_PILE: f32 = 48.0;

/// What a search reads.
struct Search<'a> {
    pub roster: &'a Roster,
    pub grid: &'a Grid,
    pub level: &'a Level,
    /// No actor's envelope reaches farther from its position.
    pub reach: f32,
    pub mode: BoundsMode,
}

/// The hits that `a` and `b` give each other.
#[inline(always)]
fn test_pair(a: &ActorBounds, b: &ActorBounds, mixed: bool) -> [u8; 2] {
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

/// Where a thread works on one band after another, so that its buffers stay in the cache.
#[derive(Default)]
struct Scratch {
    broad: BroadPhase,
    members: Vec<Member>,
    envelopes: Vec<Aabb>,
}

impl Scratch {
    fn search(&mut self, band: &mut Band, rows: Range<usize>, search: &Search) {
        self.members.clear();
        self.envelopes.clear();
        band.slots.clear();
        band.hits.clear();
        band.obstacle_hits.clear();
        band.neighbours.clear();

        band.slots.extend(search.grid.in_rows(rows.clone()));
        let own = band.slots.len();
        let (extent, area) = self.gather(band, search);
        self.test_obstacles(band, extent, search.level);

        let cells = search.grid.cells();
        let fullest = search.grid.fullest_cell(rows.clone()) as f32;
        if fullest * area > DEEPEST_PILE * cells.side() * cells.side() * own as f32 {
            return self.search_pile(band, search);
        }
        let highest = extent.max.y + search.reach;
        let reaching = cells.span(Aabb::new(Vec2::MIN, Vec2::splat(highest))).1;
        let above = search.grid.in_rows(rows.end..reaching.end.max(rows.end));
        band.slots.extend(above.iter().filter(|&&slot| search.roster.bodies[slot].position.y <= highest));
        self.gather(band, search);
        self.test_pairs(band, own as u32, search);
    }

    /// Copies the band's newest actors in. Returns their envelopes' extent and total area.
    fn gather(&mut self, band: &mut Band, search: &Search) -> (Aabb, f32) {
        let first = self.members.len();
        band.hits.resize(band.slots.len(), 0);
        // Copying alone, with no sums between the loads, lets many cache misses overlap.
        let Roster { bodies, bounds, .. } = search.roster;
        self.members.extend(
            band.slots[first..]
                .iter()
                .map(|&slot| Member { bounds: bounds[slot], position: bodies[slot].position }),
        );

        let rounding = search.level.rounding();
        let (mut low, mut high, mut area) = (Vec2::MAX, Vec2::MIN, 0.0);
        self.envelopes.resize(self.members.len(), Aabb::EMPTY);
        for (Member { bounds, position }, envelope) in
            self.members[first..].iter_mut().zip(&mut self.envelopes[first..])
        {
            let local = bounds.envelope();
            *envelope = Aabb::new(local.min + *position - rounding, local.max + *position + rounding);
            *bounds = bounds.at(*position);
            (low, high) = (low.min(envelope.min), high.max(envelope.max));
            area += (local.max - local.min).element_product();
        }
        (Aabb::new(low, high), area)
    }

    fn test_obstacles(&mut self, band: &mut Band, extent: Aabb, level: &Level) {
        if !level.obstacles().intersects(&extent) {
            return;
        }
        for &[member, obstacle] in self.broad.pairs_with(&self.envelopes, level.obstacles()) {
            let ActorBounds { aabb, circle } = self.members[member as usize].bounds;
            let shape = &level.shapes()[obstacle as usize];
            let hits =
                u8::from(aabb.intersects(shape)) * BOX_HIT + u8::from(circle.intersects(shape)) * CIRCLE_HIT;
            band.hits[member as usize] |= hits;
            band.obstacle_hits.push((obstacle, hits));
        }
    }

    fn test_pairs(&mut self, band: &mut Band, own: u32, search: &Search) {
        let (mixed, solid) = (search.mode == BoundsMode::Mixed, search.level.solid());
        let pairs = self.broad.pairs(&self.envelopes);
        // Every pair is written and only some are kept: a branch here could not be predicted.
        band.neighbours.resize(pairs.len(), [Slot::default(); 2]);
        let (members, hits, neighbours) = (&self.members[..], &mut band.hits[..], &mut band.neighbours[..]);
        let mut kept = 0;
        for &[i, j] in pairs {
            let (a, b) = (&members[i as usize], &members[j as usize]);
            let [a_hits, b_hits] = test_pair(&a.bounds, &b.bounds, mixed);
            hits[i as usize] |= a_hits;
            hits[j as usize] |= b_hits;
            neighbours[kept] = [band.slots[i as usize], band.slots[j as usize]];
            kept += usize::from(solid & (i.min(j) < own) & may_touch(a.position, b.position));
        }
        band.neighbours.truncate(kept);
    }

    /// In a pile nearly everyone is hit at once, so each actor searches until it is.
    fn search_pile(&self, band: &mut Band, Search { roster, grid, level, reach, mode }: &Search) {
        for (i, (member, &slot)) in self.members.iter().zip(&band.slots).enumerate() {
            let is_other = |other: &Slot| *other != slot;
            let others =
                grid.in_cell_at(member.position).chain(grid.near(self.envelopes[i].expanded(*reach)));
            for other in others.filter(is_other) {
                band.hits[i] |=
                    test_pair(&member.bounds, &roster.placed_bounds(other), *mode == BoundsMode::Mixed)[0];
                if band.hits[i] == BOX_HIT | CIRCLE_HIT {
                    break;
                }
            }
            if level.solid() {
                let others = grid.around(member.position, 2.0 * BODY_REACH).filter(is_other);
                let neighbours =
                    others.filter(|&other| may_touch(member.position, roster.bodies[other].position));
                band.neighbours.extend(neighbours.take(MOST_NEIGHBOURS).map(|other| [slot, other]));
            }
        }
    }
}

/// The result of the newest search, and the buffers for the next.
#[derive(Default)]
pub struct Hits {
    pub mode: BoundsMode,
    bands: Vec<Band>,
    /// One for each thread.
    scratch: Vec<Mutex<Scratch>>,
    /// `BOX_HIT` and `CIRCLE_HIT` for each actor.
    pub actors: Vec<u8>,
    /// For each obstacle, which kinds of bound hit it.
    pub obstacles: Vec<u8>,
}

impl Hits {
    pub fn new(mode: BoundsMode) -> Self {
        Self { mode, ..Self::default() }
    }

    pub fn search(&mut self, crowd: &Crowd, level: &Level) {
        let search = &Search {
            roster: &crowd.roster,
            grid: &crowd.grid,
            level,
            reach: crowd.reach(),
            mode: self.mode,
        };
        let rows = search.grid.cells().rows();
        let count = (search.roster.len() / ACTORS_PER_BAND).min(rows / FEWEST_ROWS).max(1);
        self.bands.resize_with(count, Band::default);
        self.scratch.resize_with(rayon::current_num_threads().max(self.scratch.len()), Mutex::default);
        self.bands.par_iter_mut().with_max_len(1).enumerate().for_each(|(i, band)| {
            let scratch = &self.scratch[rayon::current_thread_index().unwrap_or(0)];
            let rows = i * rows / count..(i + 1) * rows / count;
            scratch.lock().unwrap_or_else(PoisonError::into_inner).search(band, rows, search);
        });

        for (hits, count) in
            [(&mut self.actors, search.roster.len()), (&mut self.obstacles, search.level.shapes().len())]
        {
            hits.clear();
            hits.resize(count, 0);
        }
        let actors = &mut self.actors[..];
        for band in &self.bands {
            for (&slot, hits) in band.slots.iter().zip(&band.hits) {
                actors[slot] |= hits;
            }
            for &(obstacle, hits) in &band.obstacle_hits {
                self.obstacles[obstacle as usize] |= hits;
            }
        }
    }

    /// For each band, the pairs of actors whose bodies may meet on the next tick.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = &[[Slot; 2]]> {
        self.bands.iter().map(|band| &band.neighbours[..])
    }
}
