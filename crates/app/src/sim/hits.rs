//! Finds which bounds are hit, and from the same pairs, which bodies may meet on the next tick.
//!
//! The grid's rows are cut into bands. Each band has a broad phase of its own, which fits the cache
//! and can run on any thread. A band also takes in the actors above it that reach down into it.

use std::ops::Range;

use collide::{Aabb, BroadPhase};
use glam::Vec2;
use rayon::prelude::*;

use super::actor::{Body, Footprint};
use super::arena::Arena;
use super::grid::Grid;
use super::motion::MAX_STEP;
use super::{BODY_RADIUS, BoundsMode};

pub const BOX_HIT: u8 = 1;
pub const CIRCLE_HIT: u8 = 2;

/// How far a body may reach from its position by the next tick's pushing.
const BODY_REACH: f32 = BODY_RADIUS + MAX_STEP + 0.5;
const ACTORS_PER_BAND: usize = 4096;
/// Where bounds lie on each other more deeply than this, their pairs are too many to list.
const DEEPEST_PILE: f32 = 48.0;
/// In such a pile, a body pushes no more than this many others in a tick.
const NEIGHBOURS_IN_A_PILE: usize = 12;

/// What a search reads.
pub struct Crowd<'a> {
    pub bodies: &'a [Body],
    pub grid: &'a Grid,
    pub arena: &'a Arena,
    /// No actor's [`envelope`] reaches farther from its position.
    pub reach: f32,
    pub mode: BoundsMode,
}

/// A box about the position that holds both bounds and wherever the body may be next.
#[inline]
pub fn envelope(Footprint { aabb, circle }: &Footprint) -> Aabb {
    Aabb::new(
        aabb.min.min(circle.center - circle.radius).min(Vec2::splat(-BODY_REACH)),
        aabb.max.max(circle.center + circle.radius).max(Vec2::splat(BODY_REACH)),
    )
}

/// The hits that `a` and `b` give each other.
#[inline]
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

/// An actor, copied into a band.
struct Member {
    footprint: Footprint,
    position: Vec2,
    actor: u32,
}

#[derive(Default)]
struct Band {
    broad: BroadPhase,
    /// The band's own actors, then those from above.
    members: Vec<Member>,
    envelopes: Vec<Aabb>,
    member_hits: Vec<u8>,
    obstacle_hits: Vec<(u32, u8)>,
    neighbours: Vec<[u32; 2]>,
}

impl Band {
    fn search(&mut self, rows: Range<usize>, crowd: &Crowd) {
        self.members.clear();
        self.envelopes.clear();
        self.obstacle_hits.clear();
        self.neighbours.clear();

        let own = crowd.grid.in_rows(rows.clone());
        self.gather(own.iter().copied(), crowd);
        let (top, area) = self.envelopes.iter().fold((f32::MIN, 0.0), |(top, area), aabb| {
            (if aabb.max.y > top { aabb.max.y } else { top }, area + (aabb.max - aabb.min).element_product())
        });
        self.member_hits.clear();
        self.member_hits.resize(own.len(), 0);
        self.test_obstacles(crowd.arena);

        let cells = crowd.grid.cells();
        let fullest = crowd.grid.fullest_cell(rows.clone()) as f32;
        if fullest * area > DEEPEST_PILE * cells.side() * cells.side() * own.len() as f32 {
            return self.search_pile(crowd);
        }
        let reaching = cells.span(Aabb::new(Vec2::MIN, Vec2::splat(top + crowd.reach))).1;
        let above = crowd.grid.in_rows(rows.end..reaching.end.max(rows.end));
        self.gather(above.iter().copied(), crowd);
        self.member_hits.resize(self.members.len(), 0);
        self.test_pairs(own.len() as u32, crowd);
    }

    fn gather(&mut self, actors: impl Iterator<Item = u32>, crowd: &Crowd) {
        let first = self.members.len();
        // Copying alone, with no sums between the loads, lets many cache misses overlap.
        self.members.extend(actors.map(|actor| {
            let Body { footprint, position, .. } = crowd.bodies[actor as usize];
            Member { footprint, position, actor }
        }));
        let rounding = crowd.arena.rounding();
        self.envelopes.extend(self.members[first..].iter_mut().map(|member| {
            let local = envelope(&member.footprint);
            member.footprint = member.footprint.at(member.position);
            Aabb::new(local.min + member.position - rounding, local.max + member.position + rounding)
        }));
    }

    fn test_obstacles(&mut self, arena: &Arena) {
        if arena.shapes().is_empty() {
            return;
        }
        for &[member, obstacle] in self.broad.pairs_with(&self.envelopes, arena.obstacles()) {
            let Footprint { aabb, circle } = self.members[member as usize].footprint;
            let shape = &arena.shapes()[obstacle as usize];
            let hits =
                u8::from(aabb.intersects(shape)) * BOX_HIT + u8::from(circle.intersects(shape)) * CIRCLE_HIT;
            self.member_hits[member as usize] |= hits;
            self.obstacle_hits.push((obstacle, hits));
        }
    }

    fn test_pairs(&mut self, own: u32, crowd: &Crowd) {
        let (mixed, solid) = (crowd.mode == BoundsMode::Mixed, crowd.arena.solid());
        let pairs = self.broad.pairs(&self.envelopes);
        // Every pair is written and only some are kept: a branch here could not be predicted.
        self.neighbours.resize(pairs.len(), [0; 2]);
        let mut kept = 0;
        for &[i, j] in pairs {
            let (a, b) = (&self.members[i as usize], &self.members[j as usize]);
            let [a_hits, b_hits] = test_pair(&a.footprint, &b.footprint, mixed);
            self.member_hits[i as usize] |= a_hits;
            self.member_hits[j as usize] |= b_hits;
            self.neighbours[kept] = [a.actor, b.actor];
            kept += usize::from(solid & (i.min(j) < own) & may_touch(a.position, b.position));
        }
        self.neighbours.truncate(kept);
    }

    /// In a pile nearly everyone is hit at once, so each actor searches until it is.
    fn search_pile(&mut self, Crowd { bodies, grid, arena, reach, mode }: &Crowd) {
        for ((member, envelope), hits) in self.members.iter().zip(&self.envelopes).zip(&mut self.member_hits)
        {
            let actor = member.actor as usize;
            let others = grid.in_cell_at(member.position).chain(grid.near(envelope.expanded(*reach)));
            for other in others.filter(|&other| other != actor) {
                *hits |= test_pair(
                    &member.footprint,
                    &bodies[other].placed_footprint(),
                    *mode == BoundsMode::Mixed,
                )[0];
                if *hits == BOX_HIT | CIRCLE_HIT {
                    break;
                }
            }
            if arena.solid() {
                let neighbours = (grid.around(member.position, 2.0 * BODY_REACH))
                    .filter(|&other| other != actor && may_touch(member.position, bodies[other].position))
                    .take(NEIGHBOURS_IN_A_PILE);
                self.neighbours.extend(neighbours.map(|other| [member.actor, other as u32]));
            }
        }
    }
}

/// The result of the newest search, and the buffers for the next.
#[derive(Default)]
pub struct Hits {
    bands: Vec<Band>,
    /// `BOX_HIT` and `CIRCLE_HIT` for each actor.
    pub actors: Vec<u8>,
    /// For each obstacle, which kinds of bound hit it.
    pub obstacles: Vec<u8>,
}

impl Hits {
    pub fn search(&mut self, crowd: &Crowd) {
        let rows = crowd.grid.cells().rows();
        // An even number of bands, or one, shares out well.
        let wanted = crowd.bodies.len() / (2 * ACTORS_PER_BAND) * 2;
        let count = wanted.min(rows / 8).max(1);
        self.bands.resize_with(count, Band::default);
        let bands = self.bands.par_iter_mut().with_max_len(1).enumerate();
        bands.for_each(|(i, band)| band.search(i * rows / count..(i + 1) * rows / count, crowd));

        for (hits, count) in
            [(&mut self.actors, crowd.bodies.len()), (&mut self.obstacles, crowd.arena.shapes().len())]
        {
            hits.clear();
            hits.resize(count, 0);
        }
        for band in &self.bands {
            for (member, hits) in band.members.iter().zip(&band.member_hits) {
                self.actors[member.actor as usize] |= hits;
            }
            for &(obstacle, hits) in &band.obstacle_hits {
                self.obstacles[obstacle as usize] |= hits;
            }
        }
    }

    /// The pairs of actors whose bodies may meet on the next tick, in a repeatable order.
    pub fn neighbours(&self) -> impl Iterator<Item = &[u32; 2]> {
        self.bands.iter().flat_map(|band| &band.neighbours)
    }
}
