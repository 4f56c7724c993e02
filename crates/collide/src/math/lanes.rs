//! Helpers for working on the four lanes of a `Vec4` at once, and on the bits that comparing them gives.

use glam::{Vec4, Vec4Swizzles};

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
