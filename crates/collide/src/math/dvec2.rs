//! A vector of two f64s, with glam's names for its methods.
//!
//! glam has one, but no one set of its cargo features gives it in every version that this crate accepts. Having its
//! own also keeps the crate's results the same whichever version a game uses.

use core::ops::{Add, AddAssign, Div, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign};

use glam::{BVec2, Vec2};

use super::{max, min, sqrt};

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

impl DVec2 {
    pub const ZERO: Self = Self::splat(0.0);
    pub const ONE: Self = Self::splat(1.0);
    pub const NEG_ONE: Self = Self::splat(-1.0);
    pub const INFINITY: Self = Self::splat(f64::INFINITY);
    pub const X: Self = Self::new(1.0, 0.0);

    #[inline(always)]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub const fn splat(value: f64) -> Self {
        Self::new(value, value)
    }

    #[inline(always)]
    pub fn to_f32(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }

    #[inline(always)]
    pub fn select(mask: BVec2, yes: Self, no: Self) -> Self {
        Self::new(if mask.x { yes.x } else { no.x }, if mask.y { yes.y } else { no.y })
    }

    #[inline(always)]
    pub fn cmpeq(self, other: Self) -> BVec2 {
        BVec2::new(self.x == other.x, self.y == other.y)
    }

    #[inline(always)]
    pub fn cmpne(self, other: Self) -> BVec2 {
        !self.cmpeq(other)
    }

    #[inline(always)]
    pub fn cmplt(self, other: Self) -> BVec2 {
        BVec2::new(self.x < other.x, self.y < other.y)
    }

    #[inline(always)]
    pub fn cmpgt(self, other: Self) -> BVec2 {
        other.cmplt(self)
    }

    #[inline(always)]
    pub fn cmpge(self, other: Self) -> BVec2 {
        BVec2::new(self.x >= other.x, self.y >= other.y)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(min(self.x, other.x), min(self.y, other.y))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(max(self.x, other.x), max(self.y, other.y))
    }

    #[inline(always)]
    pub fn clamp(self, low: Self, high: Self) -> Self {
        self.max(low).min(high)
    }

    #[inline(always)]
    pub fn min_element(self) -> f64 {
        min(self.x, self.y)
    }

    #[inline(always)]
    pub fn max_element(self) -> f64 {
        max(self.x, self.y)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn signum(self) -> Self {
        Self::new(self.x.signum(), self.y.signum())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The vector turned a quarter anticlockwise, with y up.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// `other` turned by this vector's angle and scaled by its length: their product as complex numbers.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self::new(self.x * other.x - self.y * other.y, self.y * other.x + self.x * other.y)
    }

    /// The vector with the opposite angle.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self::new(self.x, -self.y)
    }

    /// The cross product: positive if `other` points to the left of `self`.
    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        sqrt(self.length_squared())
    }

    #[inline(always)]
    pub fn distance_squared(self, other: Self) -> f64 {
        (self - other).length_squared()
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.length())
    }

    #[inline(always)]
    pub fn normalize_or(self, fallback: Self) -> Self {
        self.try_normalize().unwrap_or(fallback)
    }

    #[inline(always)]
    pub fn try_normalize(self) -> Option<Self> {
        let scale = 1.0 / self.length();
        (scale.is_finite() && scale > 0.0).then(|| self * scale)
    }

    /// Whether the vector runs along x or along y.
    #[inline(always)]
    pub fn is_along_an_axis(self) -> bool {
        self.x == 0.0 || self.y == 0.0
    }
}

/// Implements an operator on each part, with a vector or a number on its right.
macro_rules! impl_operator {
    ($trait:ident, $method:ident) => {
        impl $trait for DVec2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::new(self.x.$method(other.x), self.y.$method(other.y))
            }
        }

        impl $trait<f64> for DVec2 {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                self.$method(Self::splat(other))
            }
        }
    };
}

impl_operator!(Add, add);
impl_operator!(Sub, sub);
impl_operator!(Mul, mul);
impl_operator!(Div, div);

impl AddAssign for DVec2 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for DVec2 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl MulAssign<f64> for DVec2 {
    #[inline(always)]
    fn mul_assign(&mut self, factor: f64) {
        *self = *self * factor;
    }
}

impl Neg for DVec2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Index<usize> for DVec2 {
    type Output = f64;

    #[inline(always)]
    fn index(&self, axis: usize) -> &f64 {
        if axis == 0 { &self.x } else { &self.y }
    }
}

impl IndexMut<usize> for DVec2 {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut f64 {
        if axis == 0 { &mut self.x } else { &mut self.y }
    }
}
