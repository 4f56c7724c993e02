//! What a world knows of each body, by slot.

use alloc::vec::Vec;

use glam::Vec2;

use super::BodyId;
use super::pool::Pool;
use super::tree::Tree;

use crate::shape::{Geometry, Shape, ShapeRef};
use crate::slide::Obstacle;

/// Stands for the [`Detail`] of a box that is solid from every side: its bounds say it all.
const PLAIN: u32 = u32::MAX;

/// What a body's bounds do not say. It is stored aside, since it is big and most bodies need none.
#[derive(Clone, Debug)]
struct Detail {
    shape: Shape,
    one_way: Option<Vec2>,
}

/// A body's latest move. It tells the pair cache how fast the body goes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct Move {
    /// How many moves the world had seen after this one; zero if the body has never moved.
    pub time: u64,
    pub by: Vec2,
}

/// The bodies, by slot. The arrays are apart so that each loop reads only what it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Bodies {
    pub tree: Tree,
    /// A slot's generation goes up at each insertion and removal, and so is odd while it has a body.
    pub generations: Vec<u32>,
    pub moves: Vec<Move>,
    /// Each slot's index in `details`, or [`PLAIN`].
    detail_indices: Vec<u32>,
    details: Pool<Detail>,
}

impl Bodies {
    /// Adds a vacant slot.
    pub fn add_slot(&mut self) {
        self.tree.add_slot();
        self.generations.push(0);
        self.moves.push(Move::default());
        self.detail_indices.push(PLAIN);
    }

    #[inline(always)]
    pub fn id(&self, slot: usize) -> BodyId {
        BodyId { slot: slot as u32, generation: self.generations[slot] }
    }

    /// The slot of `body`, unless that was removed.
    #[inline(always)]
    pub fn slot_of(&self, body: BodyId) -> Option<usize> {
        let is_current = self.generations.get(body.index()) == Some(&body.generation);
        (is_current & (body.generation % 2 == 1)).then_some(body.index())
    }

    /// Whether every body is a box, and so meets whatever its bounds do.
    pub fn are_all_boxes(&self) -> bool {
        self.details.is_empty()
    }

    /// The body in `slot`, even if it is empty.
    #[inline(always)]
    pub fn obstacle(&self, slot: usize) -> Obstacle<'_> {
        let (shape, one_way) = match self.detail_indices[slot] {
            PLAIN => (ShapeRef::Aabb(self.tree.bounds()[slot]), None),
            index => (self.details[index].shape.shape_ref(), self.details[index].one_way),
        };
        Obstacle { index: slot, shape, one_way }
    }

    /// Gives the body in `slot` another shape, and says whether that is within its limits.
    #[inline(always)]
    pub fn set_shape(&mut self, slot: usize, shape: ShapeRef) -> bool {
        if !(matches!(shape, ShapeRef::Aabb(_)) && self.detail_indices[slot] == PLAIN) {
            self.set_detail(slot, shape.to_shape(), self.obstacle(slot).one_way);
        }
        self.tree.set_bounds(slot, shape.bounds())
    }

    pub fn set_detail(&mut self, slot: usize, shape: Shape, one_way: Option<Vec2>) {
        let index = &mut self.detail_indices[slot];
        if matches!(shape, Shape::Aabb(_)) && one_way.is_none() {
            if *index != PLAIN {
                self.details.release(core::mem::replace(index, PLAIN));
            }
        } else if *index == PLAIN {
            *index = self.details.add(Detail { shape, one_way });
        } else {
            self.details[*index] = Detail { shape, one_way };
        }
    }
}
