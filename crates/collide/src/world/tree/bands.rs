//! Rules out most of a leaf's still bodies with four reads, by a range-encoded bitmap index.
//!
//! The leaf's square is cut into bands along each axis. Each band has a bit for every body that starts in a later band, and
//! another for every body that ends in an earlier one. A body that has moved has no bits, so its moves need not write here.

use glam::{Vec2, Vec4};

use crate::math::lanes::{greater, lesser};
use crate::shape::Aabb;

/// How many bands there are along each axis.
const BANDS: usize = 8;

/// Adding this to a small number rounds it, and leaves the whole number in the f32's low bits.
const ROUNDING_BIAS: f32 = (1 << 23) as f32;

/// A body's bit is its place in the leaf. Each array has x and then y.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Bands {
    /// Whether any bit is set. If none is, the rest need not be read.
    is_in_use: bool,
    bands_per_unit: f32,
    origin: Vec2,
    starting_after: [[u64; BANDS]; 2],
    ending_before: [[u64; BANDS]; 2],
}

impl Bands {
    #[inline(always)]
    pub fn is_in_use(&self) -> bool {
        self.is_in_use
    }

    /// The bits of bodies that surely do not meet `area`.
    #[inline(always)]
    pub fn missing(&self, area: &Aabb) -> u64 {
        if !self.is_in_use {
            return 0;
        }
        let [left, bottom, right, top] = self.bands_of(area);
        let later = self.starting_after[0][right] | self.starting_after[1][top];
        let earlier = self.ending_before[0][left] | self.ending_before[1][bottom];
        later | earlier
    }

    /// Notes that the body at `place` stays within `bounds`. The leaf covers `square`.
    pub fn mark(&mut self, place: u32, bounds: &Aabb, square: &Aabb) {
        if !self.is_in_use {
            self.origin = square.min;
            self.bands_per_unit = BANDS as f32 / (square.max.x - square.min.x);
        }
        let sides = self.bands_of(bounds);
        for axis in 0..2 {
            for band in 0..BANDS {
                self.starting_after[axis][band] |= u64::from(sides[axis] > band) << place;
                self.ending_before[axis][band] |= u64::from(sides[axis + 2] < band) << place;
            }
        }
        self.is_in_use = true;
    }

    /// Replaces each set of bits with what `change` makes of it.
    #[inline]
    pub fn rearrange(&mut self, change: impl Fn(u64) -> u64) {
        let mut all = 0;
        for sets in [&mut self.starting_after, &mut self.ending_before] {
            for bits in sets.as_flattened_mut() {
                *bits = change(*bits);
                all |= *bits;
            }
        }
        self.is_in_use = all != 0;
    }

    /// The band of each of the [sides](Aabb::sides) of `aabb`.
    ///
    /// A greater coordinate must never get a lesser band. In a square that has no size or no end, a product may be NaN,
    /// but only where the first band is right.
    #[inline(always)]
    fn bands_of(&self, aabb: &Aabb) -> [usize; 4] {
        let bands = (aabb.sides() - Vec4::from((self.origin, self.origin))) * self.bands_per_unit;
        let clamped = lesser(greater(bands, Vec4::ZERO), Vec4::splat((BANDS - 1) as f32));
        (clamped + ROUNDING_BIAS).to_array().map(|band| band.to_bits() as usize % BANDS)
    }
}
