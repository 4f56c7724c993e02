//! A vector of two f64s, and the square root.
//!
//! glam has both, but no one set of its cargo features gives them in every version that this crate accepts.
//! Having its own also keeps the crate's results the same whichever version a game uses.

use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{BVec2, Vec2};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DVec2 {
    pub x: f64,
    pub y: f64,
}

pub(crate) trait ToF64 {
    fn to_f64(self) -> DVec2;
}

impl ToF64 for Vec2 {
    #[inline(always)]
    fn to_f64(self) -> DVec2 {
        DVec2::new(self.x.into(), self.y.into())
    }
}

/// Marks every function for inlining: each is an instruction or two.
macro_rules! inlined {
    ($($function:item)*) => {$(#[inline(always)] $function)*};
}

impl DVec2 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const NEG_ONE: Self = Self::splat(-1.0);
    pub const INFINITY: Self = Self::splat(f64::INFINITY);
    pub const X: Self = Self::new(1.0, 0.0);

    inlined! {
        pub const fn new(x: f64, y: f64) -> Self { Self { x, y } }
        pub const fn splat(value: f64) -> Self { Self::new(value, value) }
        pub fn to_f32(self) -> Vec2 { Vec2::new(self.x as f32, self.y as f32) }

        pub fn select(mask: BVec2, yes: Self, no: Self) -> Self {
            Self::new(if mask.x { yes.x } else { no.x }, if mask.y { yes.y } else { no.y })
        }
        pub fn cmpeq(self, other: Self) -> BVec2 { BVec2::new(self.x == other.x, self.y == other.y) }
        pub fn cmpne(self, other: Self) -> BVec2 { !self.cmpeq(other) }
        pub fn cmplt(self, other: Self) -> BVec2 { BVec2::new(self.x < other.x, self.y < other.y) }
        pub fn cmpgt(self, other: Self) -> BVec2 { other.cmplt(self) }
        pub fn cmpge(self, other: Self) -> BVec2 { BVec2::new(self.x >= other.x, self.y >= other.y) }

        pub fn min(self, other: Self) -> Self { Self::new(min(self.x, other.x), min(self.y, other.y)) }
        pub fn max(self, other: Self) -> Self { Self::new(max(self.x, other.x), max(self.y, other.y)) }
        pub fn clamp(self, low: Self, high: Self) -> Self { self.max(low).min(high) }
        pub fn min_element(self) -> f64 { min(self.x, self.y) }
        pub fn max_element(self) -> f64 { max(self.x, self.y) }
        pub fn abs(self) -> Self { Self::new(self.x.abs(), self.y.abs()) }
        pub fn signum(self) -> Self { Self::new(self.x.signum(), self.y.signum()) }

        pub fn dot(self, other: Self) -> f64 { self.x * other.x + self.y * other.y }
        /// A quarter turn anticlockwise, with y up.
        pub fn perp(self) -> Self { Self::new(-self.y, self.x) }
        /// The cross product: positive if `other` points to the left of `self`.
        pub fn perp_dot(self, other: Self) -> f64 { self.x * other.y - self.y * other.x }
        pub fn length_squared(self) -> f64 { self.dot(self) }
        pub fn length(self) -> f64 { sqrt(self.length_squared()) }
        pub fn distance_squared(self, other: Self) -> f64 { (self - other).length_squared() }

        pub fn normalize(self) -> Self { self * (1.0 / self.length()) }
        pub fn normalize_or(self, fallback: Self) -> Self { self.try_normalize().unwrap_or(fallback) }
        pub fn try_normalize(self) -> Option<Self> {
            let scale = 1.0 / self.length();
            (scale.is_finite() && scale > 0.0).then(|| self * scale)
        }
    }
}

inlined! {
    /// One instruction, where `f64::min` takes several to deal with NaN.
    pub(crate) fn min(a: f64, b: f64) -> f64 { if a < b { a } else { b } }
    pub(crate) fn max(a: f64, b: f64) -> f64 { if a > b { a } else { b } }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for DVec2 {
            type Output = Self;
            inlined! { fn $method(self, other: Self) -> Self { Self::new(self.x.$method(other.x), self.y.$method(other.y)) } }
        }
        impl $trait<f64> for DVec2 {
            type Output = Self;
            inlined! { fn $method(self, other: f64) -> Self { self.$method(Self::splat(other)) } }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl AddAssign for DVec2 {
    inlined! { fn add_assign(&mut self, other: Self) { *self = *self + other; } }
}

impl SubAssign for DVec2 {
    inlined! { fn sub_assign(&mut self, other: Self) { *self = *self - other; } }
}

impl MulAssign<f64> for DVec2 {
    inlined! { fn mul_assign(&mut self, factor: f64) { *self = *self * factor; } }
}

impl Neg for DVec2 {
    type Output = Self;
    inlined! { fn neg(self) -> Self { Self::new(-self.x, -self.y) } }
}

impl Index<usize> for DVec2 {
    type Output = f64;
    inlined! { fn index(&self, axis: usize) -> &f64 { if axis == 0 { &self.x } else { &self.y } } }
}

impl IndexMut<usize> for DVec2 {
    inlined! { fn index_mut(&mut self, axis: usize) -> &mut f64 { if axis == 0 { &mut self.x } else { &mut self.y } } }
}

#[cfg(feature = "std")]
#[inline(always)]
pub(crate) fn sqrt(value: f64) -> f64 {
    value.sqrt()
}

#[cfg(not(feature = "std"))]
pub(crate) use portable_sqrt as sqrt;

/// The correctly rounded root, as the CPU gives it. `core` has only the integer one.
#[cfg(any(not(feature = "std"), test))]
pub(crate) fn portable_sqrt(value: f64) -> f64 {
    if !(value > 0.0 && value.is_finite()) {
        return if value < 0.0 { f64::NAN } else { value };
    }
    // The value is `digits` times two to the `exponent`.
    let (field, fraction) = ((value.to_bits() >> 52) as i32, value.to_bits() & ((1 << 52) - 1));
    let (digits, exponent) = if field == 0 { (fraction, -1074) } else { (fraction | 1 << 52, field - 1075) };
    // Widen it so that the exponent is even and the root has digits to spare.
    let shift = u128::from(digits).leading_zeros() as i32 - 8;
    let shift = shift + ((exponent - shift) & 1);
    let square = u128::from(digits) << shift;
    let root = square.isqrt();
    // The last bit stands for any remainder, so that the conversion rounds as the true root would.
    let root = (root as u64 | u64::from(root * root != square)) as f64;
    root * f64::from_bits((((exponent - shift) / 2 + 1023) as u64) << 52)
}

#[cfg(test)]
mod tests {
    use super::portable_sqrt;

    #[test]
    fn the_portable_root_is_the_cpus() {
        let spread =
            (0..200_000u64).map(|at| f64::from_bits(at.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (1 + at % 14)));
        let edges = [0.0, f64::MIN_POSITIVE, f64::MAX, f64::INFINITY, 1f64.next_down(), 1f64.next_up()];
        for value in spread.chain((0..2000).map(f64::from)).chain(edges).filter(|value| !value.is_nan()) {
            assert_eq!(portable_sqrt(value).to_bits(), value.sqrt().to_bits(), "{value:e}");
        }
    }
}
