//! The parts of the tree: nodes, which have four children, and leaves, which have bodies.

use glam::{Vec2, Vec4};

use super::bands::Bands;
use super::cell::Key;
use crate::index::Aabb4;
use crate::shape::Aabb;

pub(super) const MAX_LEAF_BODIES: usize = 60;

/// The count of a child that is a node: more than a leaf can hold.
pub(super) const MANY: u8 = MAX_LEAF_BODIES as u8 + 1;

/// Marks a child as a leaf's index rather than a node's.
pub(super) const LEAF: u32 = 1 << 31;

/// No child, or no leaf.
pub(super) const NONE: u32 = u32::MAX;

/// The node that is always there, however few the bodies.
pub(super) const ROOT: u32 = 0;

/// One of the four lanes of one node.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Quadrant(u32);

impl Quadrant {
    pub const fn new(node: u32, lane: usize) -> Self {
        Self(node << 2 | lane as u32)
    }

    pub fn node(self) -> u32 {
        self.0 >> 2
    }

    pub fn lane(self) -> usize {
        self.0 as usize & 3
    }
}

/// What a search needs to know of a child before it goes in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Summary {
    pub bounds: Aabb,
    pub layers: u32,
}

impl Summary {
    pub const EMPTY: Self = Self { bounds: Aabb::EMPTY, layers: 0 };

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let (a, b) = (self.bounds, other.bounds);
        // No side is NaN, so this can be quicker than `Aabb::union`.
        let min = Vec2::select(a.min.cmplt(b.min), a.min, b.min);
        let max = Vec2::select(a.max.cmpgt(b.max), a.max, b.max);
        Self { bounds: Aabb::new(min, max), layers: self.layers | other.layers }
    }
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub boxes: Aabb4,
    /// All the layers below each child; none in an unused lane.
    pub layers: [u32; 4],
    pub children: [u32; 4],
    /// Every key below has the same bits as this one above `bit`.
    pub key: Key,
    pub bit: u32,
    pub parent: Quadrant,
    /// The bodies in each child that is a leaf, and [`MANY`] for a node.
    pub counts: [u8; 4],
}

impl Node {
    pub fn new(key: Key, bit: u32, parent: Quadrant) -> Self {
        Self {
            boxes: Aabb4::new([&Aabb::EMPTY; 4]),
            layers: [0; 4],
            children: [NONE; 4],
            key,
            bit,
            parent,
            counts: [0; 4],
        }
    }

    #[inline(always)]
    pub fn holds(&self, key: Key) -> bool {
        key.shares_square(self.key, self.bit)
    }

    #[inline(always)]
    pub fn summary_of(&self, lane: usize) -> Summary {
        Summary { bounds: self.boxes.get(lane), layers: self.layers[lane] }
    }

    /// A bit for each child that has a body in one of `layers`.
    #[inline(always)]
    pub fn lanes_in(&self, layers: u32) -> u32 {
        // glam's vectors of integers are no SIMD types, so the test is made on floats.
        let shared = self.layers.map(|own| (own & layers).cast_signed() as f32);
        Vec4::from_array(shared).cmpne(Vec4::ZERO).bitmask()
    }

    /// The summary of all four children together.
    pub fn summary(&self) -> Summary {
        (1..4).fold(self.summary_of(0), |all, lane| all.union(self.summary_of(lane)))
    }
}

/// The bodies of one square.
///
/// The slots are in rising order at the end of the array, after zeros. So a search can read any four at a time, and a change
/// is the same few vector steps whatever the leaf holds, with no branch that would wait for its memory.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    pub len: u32,
    pub slots: [u32; MAX_LEAF_BODIES],
    pub bands: Bands,
}

impl Default for Leaf {
    fn default() -> Self {
        Self { len: 0, slots: [0; _], bands: Bands::default() }
    }
}

impl Leaf {
    #[inline(always)]
    pub fn slots(&self) -> &[u32] {
        &self.slots[MAX_LEAF_BODIES - self.len as usize..]
    }

    /// Moves the lesser slots one place to the left, and puts `slot` in the gap.
    #[inline]
    pub fn add(&mut self, slot: u32) {
        let old = self.slots;
        for place in 0..MAX_LEAF_BODIES {
            let next = old.get(place + 1).map_or(slot, |next| lesser(*next, slot));
            self.slots[place] = greater(old[place], next);
        }
        self.len += 1;
        if self.bands.is_in_use() {
            let shifted = u64::MAX >> (u64::BITS - 1 - self.place_of(slot));
            self.bands.rearrange(|bits| bits & !shifted | (bits & shifted) >> 1);
        }
    }

    /// Moves the lesser slots one place to the right, over `slot`.
    #[inline]
    pub fn remove(&mut self, slot: u32) {
        if self.bands.is_in_use() {
            let replaced = u64::MAX >> (u64::BITS - 1 - self.place_of(slot));
            self.bands.rearrange(|bits| bits & !replaced | bits << 1 & replaced);
        }
        let old = self.slots;
        for place in 0..MAX_LEAF_BODIES {
            let previous = if place > 0 { old[place - 1] } else { 0 };
            self.slots[place] = if old[place] as i32 > slot as i32 { old[place] } else { previous };
        }
        self.len -= 1;
    }

    /// The place of `slot`, which is in the leaf.
    #[inline]
    pub fn place_of(&self, slot: u32) -> u32 {
        let not_greater: u32 = self.slots.iter().map(|other| u32::from(*other as i32 <= slot as i32)).sum();
        not_greater - 1
    }

    /// A bit for each place whose body may meet `area`.
    #[inline(always)]
    pub fn places_near(&self, area: &Aabb) -> u64 {
        self.places() & !self.bands.missing(area)
    }

    /// A bit for each place in use.
    #[inline(always)]
    fn places(&self) -> u64 {
        ((1 << self.len) - 1) << (MAX_LEAF_BODIES as u32 - self.len)
    }
}

// Slots are under 2³⁰, so they compare the same as signed numbers, which is all that some CPUs' vectors can do.

#[inline(always)]
fn lesser(a: u32, b: u32) -> u32 {
    (a as i32).min(b as i32) as u32
}

#[inline(always)]
fn greater(a: u32, b: u32) -> u32 {
    (a as i32).max(b as i32) as u32
}
