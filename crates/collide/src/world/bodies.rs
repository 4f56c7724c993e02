//! What a world knows of each body, by slot.

use alloc::vec::Vec;

use glam::Vec2;

use super::BodyId;
use super::pool::Pool;
use super::tree::Tree;

use crate::shape::{Aabb, Geometry, Shape, ShapeRef};
use crate::slide::Obstacle;

/// Stands for the [`Detail`] of a box that is solid from every side: its bounds say it all.
const PLAIN: u32 = u32::MAX;

/// What a body's bounds do not say. It is stored aside, since it is big and most bodies need none.
#[derive(Clone, Debug)]
struct Detail {
    shape: Shape,
    one_way: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Slot {
    /// The generation goes up at each insertion and removal, and so is odd while the slot has a body.
    generation: u32,
    /// The index in [`Bodies::details`], or [`PLAIN`].
    detail: u32,
}

/// The bodies, by slot. The arrays are apart so that each loop reads only what it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Bodies {
    pub tree: Tree,
    slots: Vec<Slot>,
    details: Pool<Detail>,
}

impl Bodies {
    /// Adds a vacant slot.
    pub fn add_slot(&mut self) {
        self.tree.add_slot();
        self.slots.push(Slot { generation: 0, detail: PLAIN });
    }

    #[inline(always)]
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    pub fn set_generation(&mut self, slot: usize, generation: u32) {
        self.slots[slot].generation = generation;
    }

    #[inline(always)]
    pub fn id(&self, slot: usize) -> BodyId {
        BodyId { slot: slot as u32, generation: self.slots[slot].generation }
    }

    /// The ids of these `pairs` of slots.
    #[inline(always)]
    pub fn ids(&self, pairs: impl Iterator<Item = [u32; 2]>) -> impl Iterator<Item = [BodyId; 2]> {
        let slots = &self.slots[..];
        let id = move |slot: u32| BodyId { slot, generation: slots[slot as usize].generation };
        pairs.map(move |[a, b]| [id(a), id(b)])
    }

    /// The slot of `body`, unless that was removed.
    #[inline(always)]
    pub fn slot_of(&self, body: BodyId) -> Option<usize> {
        let is_current = self.slots.get(body.index()).is_some_and(|slot| slot.generation == body.generation);
        (is_current & (body.generation % 2 == 1)).then_some(body.index())
    }

    /// Whether every body is a box, and so meets whatever its bounds do.
    pub fn are_all_boxes(&self) -> bool {
        self.details.is_empty()
    }

    /// The body in `slot`, even if it is empty.
    #[inline(always)]
    pub fn obstacle(&self, slot: usize) -> Obstacle<'_> {
        let (shape, one_way) = match self.slots[slot].detail {
            PLAIN => (ShapeRef::Aabb(self.tree.bounds()[slot]), None),
            index => (self.details[index].shape.shape_ref(), self.details[index].one_way),
        };
        Obstacle { index: slot, shape, one_way }
    }

    /// Gives `body` the bounds `aabb` if that is all that there is to do: it is a plain box, and stays in its square of the
    /// tree. Says whether it did.
    #[inline(always)]
    pub fn try_set_box(&mut self, body: BodyId, aabb: &Aabb) -> bool {
        // A vacant slot is in no square.
        let is_plain =
            self.slots.get(body.index()) == Some(&Slot { generation: body.generation, detail: PLAIN });
        is_plain && self.tree.try_set_bounds(body.index(), aabb)
    }

    /// Gives the body in `slot` another shape.
    #[inline(always)]
    pub fn set_shape(&mut self, slot: usize, shape: ShapeRef) {
        match (shape, self.slots[slot].detail) {
            (ShapeRef::Aabb(_), PLAIN) => {}
            (ShapeRef::Aabb(_), _) | (_, PLAIN) => {
                self.set_detail(slot, shape.to_shape(), self.obstacle(slot).one_way);
            }
            (_, index) => self.details[index].shape.assign(shape),
        }
        self.tree.set_bounds(slot, shape.bounds());
    }

    pub fn set_detail(&mut self, slot: usize, shape: Shape, one_way: Option<Vec2>) {
        let index = &mut self.slots[slot].detail;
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
