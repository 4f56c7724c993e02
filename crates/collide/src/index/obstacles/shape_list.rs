use alloc::vec::Vec;

use crate::shape::{Aabb, Circle, Convex, ShapeRef};

/// A list of shapes of any kind. A [`Convex`] is several times the size of a box, so those are stored aside.
#[derive(Clone, Default)]
pub(super) struct ShapeList {
    entries: Vec<Entry>,
    convexes: Vec<Convex>,
}

#[derive(Clone, Copy)]
enum Entry {
    Aabb(Aabb),
    Circle(Circle),
    /// The shape's place in [`ShapeList::convexes`].
    Convex(u32),
}

impl ShapeList {
    pub fn push(&mut self, shape: ShapeRef) {
        self.entries.push(match shape {
            ShapeRef::Aabb(aabb) => Entry::Aabb(aabb),
            ShapeRef::Circle(circle) => Entry::Circle(circle),
            ShapeRef::Convex(convex) => {
                self.convexes.push(*convex);
                Entry::Convex(self.convexes.len() as u32 - 1)
            }
        });
    }

    pub fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.convexes.shrink_to_fit();
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> ShapeRef<'_> {
        match self.entries[index] {
            Entry::Aabb(aabb) => ShapeRef::Aabb(aabb),
            Entry::Circle(circle) => ShapeRef::Circle(circle),
            Entry::Convex(place) => ShapeRef::Convex(&self.convexes[place as usize]),
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = ShapeRef<'_>> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}
