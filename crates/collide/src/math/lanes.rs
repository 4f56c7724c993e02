//! Helpers for working on the four lanes of a `Vec4` at once, and on the bits that comparing them gives.

use core::ops::Sub;

use glam::{Vec2, Vec4, Vec4Swizzles};

/// Four vectors, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Vec2x4 {
    x: Vec4,
    y: Vec4,
}

impl Vec2x4 {
    #[inline(always)]
    pub fn new([x, y]: [Vec4; 2]) -> Self {
        Self { x, y }
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: Vec2) -> Self {
        Self { x: Vec4::splat(vector.x), y: Vec4::splat(vector.y) }
    }

    /// The outward normal of an anticlockwise polygon's side. It is as long as the side.
    #[inline(always)]
    pub fn normal_of_side(start: Self, end: Self) -> Self {
        Self { x: end.y - start.y, y: start.x - end.x }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y
    }
}

impl Sub<Vec2> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Vec2) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

/// The greater value in each lane. Where either is NaN this gives `b`, which `Vec4::max` does only on some CPUs.
#[inline(always)]
pub(crate) fn greater(a: Vec4, b: Vec4) -> Vec4 {
    let (a, b) = (a.to_array(), b.to_array());
    Vec4::from_array(core::array::from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] }))
}

/// The lesser value in each lane. Where either is NaN this gives `b`.
#[inline(always)]
pub(crate) fn lesser(a: Vec4, b: Vec4) -> Vec4 {
    let (a, b) = (a.to_array(), b.to_array());
    Vec4::from_array(core::array::from_fn(|lane| if a[lane] < b[lane] { a[lane] } else { b[lane] }))
}

/// The greatest of the four lanes, none of which is NaN.
#[inline(always)]
pub(crate) fn greatest(values: Vec4) -> f32 {
    let halves = greater(values, values.zwxy());
    greater(halves, halves.yxwz()).x
}

/// The least of the four lanes, none of which is NaN.
#[inline(always)]
pub(crate) fn least(values: Vec4) -> f32 {
    let halves = lesser(values, values.zwxy());
    lesser(halves, halves.yxwz()).x
}

/// The one of `places`, which are bits and not all zero, that has the least value.
#[inline(always)]
pub(crate) fn place_of_least<const N: usize>(places: impl Into<u64>, values: &[f32; N]) -> usize {
    let places: u64 = places.into();
    let first = places.trailing_zeros() as usize;
    set_bits(places & (places - 1))
        .fold(first, |best, at| core::hint::select_unpredictable(values[at] < values[best], at, best))
}

/// A bit for each of up to 64 `items` that passes `test`. Testing all first, into bits, leaves no branch to guess wrong.
#[inline(always)]
pub(crate) fn passing<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> u64 {
    items.iter().rev().fold(0, |bits, item| bits * 2 + u64::from(test(*item)))
}

/// The places of the bits that are set, the lowest first.
#[inline(always)]
pub(crate) fn set_bits(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut bits = bits.into();
    core::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
