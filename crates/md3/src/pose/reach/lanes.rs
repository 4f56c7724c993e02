//! Eight numbers that are worked on alike. The loops compile to one AVX instruction, or to two of SSE or NEON.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use glam::Vec4;

pub const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn zip(self, other: impl Into<Self>, combine: impl Fn(f32, f32) -> f32) -> Self {
        let other = other.into();
        Self(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(from_fn(|lane| self.0[lane].sqrt()))
    }

    #[inline(always)]
    pub fn lerp(self, to: Self, weight: f32) -> Self {
        self + (to - self) * weight
    }

    #[inline(always)]
    pub fn halves(self) -> [Vec4; 2] {
        [Vec4::from_slice(&self.0[..4]), Vec4::from_slice(&self.0[4..])]
    }

    /// Four lanes, of which the greatest is the greatest of all.
    #[inline(always)]
    pub fn folded(self) -> Vec4 {
        let [low, high] = self.halves();
        low.max(high)
    }
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

macro_rules! by_lane {
    ($($name:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $name<T> for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}

by_lane!(Add add, Sub sub, Mul mul);
