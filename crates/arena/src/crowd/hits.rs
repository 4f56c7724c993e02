//! The stage that finds which bounds are hit. The same search lists the bodies that may meet on the next tick, and
//! finds how far each is from an obstacle.

mod obstacles;

use std::cell::Cell;

use collide::{Aabb, Circle};
use md3::glam::Vec2;
use rayon::prelude::*;

use self::obstacles::ObstacleSearch;
use super::grid::{Cluster, Row};
use super::roster::prefetch_each;
use super::{BATCH, Crowd, Roster, Slot};
use crate::actor::{ActorBounds, Body, HitFlags};
use crate::cpu::vectorized;
use crate::level::Level;
use crate::scene::BoundsMode;

/// In a pile, a body is paired with no more than this many neighbours.
pub const MAX_NEIGHBOURS: usize = 12;

/// The result of the newest search, but for the actors' own hits, which are in the roster.
#[derive(Clone, Default)]
pub struct Hits {
    pub mode: BoundsMode,
    /// For each piece of an obstacle, which kinds of bound hit it.
    pub pieces: Vec<HitFlags>,
    /// For each row of the grid, the pairs of bodies that may meet on the next tick.
    pub neighbours: Vec<Vec<[Slot; 2]>>,
    /// For each row of the grid, the hits of its entries.
    by_row: Vec<Vec<HitFlags>>,
    by_batch: Vec<ObstacleSearch>,
}

impl Hits {
    pub fn new(mode: BoundsMode) -> Self {
        Self { mode, ..Self::default() }
    }

    /// Tests every actor's bounds against the obstacles and the other actors. The grid must have just been built.
    pub fn search(&mut self, crowd: &mut Crowd, level: &Level) {
        self.test_obstacles(&mut crowd.roster, level);
        self.mark_pieces(crowd, level);
        self.test_actors(crowd, level.solid());
    }

    fn test_obstacles(&mut self, roster: &mut Roster, level: &Level) {
        self.by_batch.resize_with(roster.len().div_ceil(BATCH), ObstacleSearch::default);
        let batches = (
            roster.bounds.par_chunks(BATCH),
            roster.bodies.par_chunks_mut(BATCH),
            roster.hits.par_chunks_mut(BATCH),
            &mut self.by_batch,
        );
        batches.into_par_iter().for_each(|(bounds, bodies, hits, search)| {
            vectorized(
                #[inline(always)]
                || search.run(bounds, bodies, hits, level),
            );
        });
    }

    fn mark_pieces(&mut self, crowd: &Crowd, level: &Level) {
        self.pieces.clear();
        self.pieces.resize(level.pieces().len(), HitFlags::NONE);
        for encounter in self.by_batch.iter().flat_map(|search| &search.encounters) {
            self.pieces[encounter.piece as usize] |= encounter.hits;
        }

        let passed_over = self.by_batch.iter().filter_map(|search| search.passed_over);
        let Some(area) = passed_over.reduce(|all, more| all.union(&more)) else { return };
        self.pieces.par_iter_mut().zip(level.pieces()).with_min_len(BATCH).for_each(|(hits, piece)| {
            let piece_bounds = piece.bounds();
            let sought = Aabb::new(piece_bounds.min.max(area.min), piece_bounds.max.min(area.max));
            crowd.grid.any_near(
                sought,
                |_| true,
                |slot| {
                    let ActorBounds { aabb, circle } = crowd.roster.placed_bounds(slot);
                    *hits |= HitFlags::new(aabb.intersects(piece), circle.intersects(piece));
                    *hits == HitFlags::BOTH
                },
            );
        });
    }

    fn test_actors(&mut self, Crowd { roster, grid, .. }: &mut Crowd, solid: bool) {
        let mixed = self.mode == BoundsMode::Mixed;
        self.by_row.resize_with(grid.rows().len(), Vec::new);
        self.neighbours.resize_with(grid.rows().len(), Vec::new);
        let rows = (grid.rows(), &mut self.by_row, &mut self.neighbours).into_par_iter();
        rows.with_min_len(grid.rows_per_batch()).for_each(|(row, hits, neighbours)| {
            hits.clear();
            hits.resize(row.len(), HitFlags::NONE);
            neighbours.clear();
            let search = RowSearch { row, roster, mixed, solid };
            if row.holds_a_pile() {
                search.search_pile(hits, neighbours);
            } else {
                search.test_pairs(hits, neighbours);
            }
        });
        for (row, hits) in grid.rows().iter().zip(&self.by_row) {
            for (slot, &hits) in row.slots().zip(hits) {
                roster.hits[slot] |= hits;
            }
        }
    }
}

/// The search of one row of the grid.
struct RowSearch<'a> {
    row: &'a Row,
    roster: &'a Roster,
    /// Whether boxes are tested against circles, and not each against its own kind.
    mixed: bool,
    solid: bool,
}

impl RowSearch<'_> {
    /// Tests every pair whose envelopes meet.
    fn test_pairs(&self, hits: &mut [HitFlags], neighbours: &mut Vec<[Slot; 2]>) {
        let &Self { row, roster, mixed, solid } = self;
        let bodies = &roster.bodies[..];
        let bounds = &roster.bounds[..bodies.len()];
        prefetch_each(bodies, row.slots());
        prefetch_each(bounds, row.slots());
        row.for_each_pair(
            #[inline(always)]
            |first, second| {
                let [a, b] = [row.slot(first), row.slot(second)];
                let [a_body, b_body] = [&bodies[a], &bodies[b]];
                let [a_hits, b_hits] =
                    test_pair(&bounds[a].at(a_body.position), &bounds[b].at(b_body.position), mixed);
                hits[first] |= a_hits;
                hits[second] |= b_hits;

                // Every pair is written and only some are kept, since a branch here could not be predicted.
                let reach = a_body.reach + b_body.reach;
                let may_meet = solid & (a_body.position.distance_squared(b_body.position) < reach * reach);
                neighbours.push([a, b]);
                neighbours.truncate(neighbours.len() - usize::from(!may_meet));
            },
        );
    }

    /// Has each actor look for its first hit of each kind, and for its nearest neighbours.
    fn search_pile(&self, hits: &mut [HitFlags], neighbours: &mut Vec<[Slot; 2]>) {
        hits.par_iter_mut().enumerate().with_min_len(BATCH).for_each(|(index, hits)| {
            let ActorBounds { aabb, circle } = self.roster.placed_bounds(self.row.slot(index));
            *hits = HitFlags::new(self.is_box_hit(index, &aabb), self.is_circle_hit(index, &circle));
        });
        for (index, slot) in self.row.slots().enumerate() {
            let body = &self.roster.bodies[slot];
            if self.solid && body.alive && !body.is_still() {
                neighbours.extend(self.nearest_bodies(index, body).map(|other| [slot, other]));
            }
        }
    }

    fn is_box_hit(&self, index: usize, aabb: &Aabb) -> bool {
        let bounds = |slot: Slot| self.roster.placed_bounds(slot);
        if self.mixed {
            let matters = |cluster: &Cluster| cluster.circles.gap_to_box(aabb) <= 0.0;
            self.row.any_in_pile(index, matters, |other| bounds(other).circle.intersects(aabb))
        } else {
            let matters = |cluster: &Cluster| cluster.boxes.intersects(aabb);
            self.row.any_in_pile(index, matters, |other| bounds(other).aabb.intersects(aabb))
        }
    }

    fn is_circle_hit(&self, index: usize, circle: &Circle) -> bool {
        let bounds = |slot: Slot| self.roster.placed_bounds(slot);
        if self.mixed {
            let matters = |cluster: &Cluster| cluster.boxes.intersects(circle);
            self.row.any_in_pile(index, matters, |other| bounds(other).aabb.intersects(circle))
        } else {
            let matters = |cluster: &Cluster| cluster.circles.gap_to_circle(circle) <= 0.0;
            self.row.any_in_pile(index, matters, |other| bounds(other).circle.intersects(circle))
        }
    }

    /// The [`MAX_NEIGHBOURS`] living bodies with the smallest gaps to `body`, among those that may meet it.
    fn nearest_bodies(&self, index: usize, body: &Body) -> impl Iterator<Item = Slot> {
        // The gap and the slot of each, nearest first.
        let mut nearest: [(f32, Option<Slot>); MAX_NEIGHBOURS] =
            [(2.0 * (body.reach - body.radius), None); _];
        let limit: Cell<f32> = Cell::new(nearest[MAX_NEIGHBOURS - 1].0);
        let matters = |cluster: &Cluster| cluster.living_bodies.gap_to_circle(&body.circle()) < limit.get();
        self.row.any_in_pile(index, matters, |slot| {
            let other = &self.roster.bodies[slot];
            let gap = Vec2::distance(other.position, body.position) - other.radius - body.radius;
            if other.alive && gap < limit.get() {
                let rank = nearest.partition_point(|&(nearer, _)| nearer <= gap);
                nearest[rank..].rotate_right(1);
                nearest[rank] = (gap, Some(slot));
                limit.set(nearest[MAX_NEIGHBOURS - 1].0);
            }
            false
        });
        nearest.into_iter().filter_map(|(_, slot)| slot)
    }
}

/// The hits that `a` takes from `b`, and those that `b` takes from `a`.
#[inline(always)]
fn test_pair(a: &ActorBounds, b: &ActorBounds, mixed: bool) -> [HitFlags; 2] {
    if mixed {
        let a_box_meets_b_circle = a.aabb.intersects(&b.circle);
        let b_box_meets_a_circle = b.aabb.intersects(&a.circle);
        [
            HitFlags::new(a_box_meets_b_circle, b_box_meets_a_circle),
            HitFlags::new(b_box_meets_a_circle, a_box_meets_b_circle),
        ]
    } else {
        [HitFlags::new(a.aabb.intersects(&b.aabb), a.circle.intersects(&b.circle)); 2]
    }
}
