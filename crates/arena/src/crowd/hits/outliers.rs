//! Hits of the actors whose pairs could be too many to list: those in a pile, giants, and everyone if the
//! obstacles are piled up. Each searches a tree until its first hit, and so does each actor that one may touch.

use collide::AnyShape;
use rayon::prelude::*;

use super::{Subjects, hit_bits};
use crate::actor::body::{BODY_REACH, MOST_NEIGHBOURS};
use crate::crowd::Crowd;
use crate::crowd::ids::Slot;
use crate::crowd::tree::{Tree, Volume};

/// A cell is sized for three actors. With more than this it may hold a pile.
const FULLEST_CELL: usize = 64;
/// An actor is a giant if it reaches farther than this, and farther than a cell's side.
const GIANT_REACH: f32 = 128.0;
/// Actors in one piece of work for a thread, and in one list of neighbours.
const BATCH: usize = 2048;

#[derive(Default)]
pub struct Outliers {
    /// For each slot, whether it is one. Empty if none is.
    flags: Vec<bool>,
    /// The outliers, and every other actor whose envelope meets one's.
    involved: Vec<Slot>,
    envelopes: Tree,
    boxes: Tree,
    circles: Tree,
    positions: Tree,
    hits: Vec<u8>,
    neighbours: Vec<Vec<[Slot; 2]>>,
}

impl Outliers {
    /// Decides who they are, and returns the farthest that the others' envelopes reach.
    pub(super) fn select(&mut self, Subjects { crowd, level, .. }: Subjects) -> f32 {
        let (count, rounding) = (crowd.roster.len(), level.rounding());
        self.flags.clear();
        let mut flag = |slot: Slot| {
            self.flags.resize(count, false);
            self.flags[slot] = true;
        };
        if level.obstacles_are_piled() {
            Slot::all(count).for_each(&mut flag);
        }
        crowd.grid.in_cells_of_over(FULLEST_CELL).for_each(&mut flag);
        let limit = crowd.grid.cells().side().max(GIANT_REACH);
        if crowd.reach() <= limit {
            return crowd.reach();
        }
        Slot::all(count)
            .filter(|&slot| crowd.roster.bounds[slot].reach() + 2.0 * rounding > limit)
            .for_each(flag);
        limit
    }

    pub fn flags(&self) -> &[bool] {
        &self.flags
    }

    /// Adds every hit that an outlier takes or gives.
    pub(super) fn search(&mut self, subjects: Subjects, actors: &mut [u8], obstacles: &mut [u8]) {
        self.neighbours.iter_mut().for_each(Vec::clear);
        if self.flags.is_empty() {
            return;
        }
        let Subjects { crowd, level, mixed } = subjects;
        self.find_involved(crowd, level.rounding());
        let Self { involved, boxes, circles, hits, .. } = self;
        let bounds = |slot: Slot| crowd.roster.placed_bounds(slot);
        rayon::join(
            || boxes.rebuild(involved.iter().map(|&slot| (bounds(slot).aabb.into(), slot))),
            || circles.rebuild(involved.iter().map(|&slot| (bounds(slot).circle.into(), slot))),
        );
        let meets_box = |shape: AnyShape, own: Option<Slot>| {
            boxes.any(shape, |slot| Some(slot) != own && bounds(slot).aabb.intersects(&shape))
        };
        let meets_circle = |shape: AnyShape, own: Option<Slot>| {
            circles.any(shape, |slot| Some(slot) != own && bounds(slot).circle.intersects(&shape))
        };

        let hits_of = |&slot: &Slot| {
            let is_hit = |shape: AnyShape, by_circles: bool| {
                (if by_circles { meets_circle(shape, Some(slot)) } else { meets_box(shape, Some(slot)) })
                    || level.meets_obstacle(&shape)
            };
            hit_bits(
                is_hit(AnyShape::Aabb(bounds(slot).aabb), mixed),
                is_hit(AnyShape::Circle(bounds(slot).circle), !mixed),
            )
        };
        involved.par_iter().with_min_len(BATCH).map(hits_of).collect_into_vec(hits);
        involved.iter().zip(&*hits).for_each(|(&slot, hits)| actors[slot] |= hits);
        obstacles.par_iter_mut().zip(level.shapes()).with_min_len(BATCH).for_each(|(hits, &shape)| {
            *hits |= hit_bits(meets_box(shape, None), meets_circle(shape, None));
        });
        if level.solid() {
            self.find_neighbours(crowd);
        }
    }

    fn find_involved(&mut self, crowd: &Crowd, rounding: f32) {
        let roster = &crowd.roster;
        let envelope = |slot: Slot| roster.bounds[slot].envelope_at(roster.bodies[slot].position, rounding);
        let outliers = Slot::all(roster.len()).filter(|&slot| self.flags[slot]);
        self.envelopes.rebuild(outliers.map(|slot| (envelope(slot).into(), slot)));
        self.involved.clear();
        self.involved.extend(
            Slot::all(roster.len())
                .filter(|&slot| self.flags[slot] || self.envelopes.any(envelope(slot), |_| true)),
        );
    }

    /// Pairs each outlier with the nearest few that may meet it.
    fn find_neighbours(&mut self, crowd: &Crowd) {
        let bodies = &crowd.roster.bodies;
        let place = |slot: Slot| Volume::point(bodies[slot].position);
        // The dead would crowd the living out of the few places, and are pushed by nobody.
        let movable = self.involved.iter().filter(|&&slot| bodies[slot].is_movable());
        self.positions.rebuild(movable.map(|&slot| (place(slot), slot)));
        self.involved.clear();
        self.involved.extend(self.positions.slots());

        let Self { involved, positions, flags, neighbours, .. } = self;
        neighbours.resize_with(involved.len().div_ceil(BATCH), Vec::new);
        involved.par_chunks(BATCH).zip(neighbours).enumerate().for_each(|(batch, (slots, pairs))| {
            for (home, &slot) in (batch * BATCH..).zip(slots).filter(|(_, slot)| flags[**slot]) {
                let (here, mut nearest) = (place(slot), [(2.0 * BODY_REACH, slot); MOST_NEIGHBOURS]);
                positions.search(
                    home,
                    |volume| volume.gap(&here),
                    2.0 * BODY_REACH,
                    |_, other| {
                        if other != slot {
                            let gap = place(other).gap(&here);
                            let rank = nearest.partition_point(|near| near.0 <= gap);
                            nearest[rank..].rotate_right(1);
                            nearest[rank] = (gap, other);
                        }
                        nearest[MOST_NEIGHBOURS - 1].0
                    },
                );
                pairs.extend(nearest.iter().filter(|near| near.1 != slot).map(|near| [slot, near.1]));
            }
        });
    }

    pub fn neighbours(&self) -> impl Iterator<Item = &[[Slot; 2]]> {
        self.neighbours.iter().map(Vec::as_slice)
    }
}
