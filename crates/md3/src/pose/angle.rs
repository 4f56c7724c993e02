//! Headings as fractions of a turn, so that they wrap exactly and compare without branches.

use std::f32::consts::TAU;
use std::ops::{Add, Neg, Sub};

use glam::{Mat3A, Vec2, Vec3A};

/// A whole turn is cut into this many sectors.
pub(crate) const SECTORS: usize = 32;
const SECTOR_BITS: u32 = 32 - SECTORS.ilog2();
const SECTOR_RADIANS: f32 = TAU / SECTORS as f32;
const STEPS_PER_DEGREE: f64 = 4_294_967_296.0 / 360.0;

/// The direction in which each sector starts, and the first once more.
pub(crate) const SECTOR_EDGES: [Vec2; SECTORS + 1] = {
    // Cosines of 0°, 11.25°, … 90°.
    const COS: [f32; 9] = [
        1.0,
        0.980_785_25,
        0.923_879_5,
        0.831_469_6,
        std::f32::consts::FRAC_1_SQRT_2,
        0.555_570_24,
        0.382_683_43,
        0.195_090_32,
        0.0,
    ];
    let mut edges = [Vec2::X; SECTORS + 1];
    let mut i = 0;
    while i < SECTORS {
        let cos = COS[i % 8];
        let sin = COS[8 - i % 8];
        edges[i] = match i / 8 {
            0 => Vec2::new(cos, sin),
            1 => Vec2::new(-sin, cos),
            2 => Vec2::new(-cos, -sin),
            _ => Vec2::new(sin, -cos),
        };
        i += 1;
    }
    edges
};

/// A heading counter-clockwise from +X, or a turn, in 2³² steps to the circle.
///
/// It wraps exactly, and its sines come from a table and a polynomial, so it gives the same bits on every machine.
///
/// ```
/// use md3::{Angle, glam::Vec2};
///
/// let heading = Angle::from_degrees(350.0) + Angle::from_degrees(100.0);
/// assert_eq!(heading.degrees(), 90.0);
/// assert_eq!(Angle::of(Vec2::Y).direction(), Vec2::Y);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Angle(u32);

/// A direction as a weighted sum of its sector's two edges.
#[derive(Clone, Copy)]
pub(crate) struct Sector {
    pub index: u32,
    pub start_weight: f32,
    pub end_weight: f32,
}

impl Sector {
    #[inline(always)]
    pub fn of(angle: Angle) -> Self {
        const STEPS: i32 = 1 << SECTOR_BITS;
        let past_start = angle.signed() & (STEPS - 1);
        let weight = |steps: i32| edge_weight(steps as f32 * (1.0 / STEPS as f32));
        Self {
            index: angle.0 >> SECTOR_BITS,
            start_weight: weight(STEPS - past_start),
            end_weight: weight(past_start),
        }
    }

    #[inline]
    pub fn direction(self) -> Vec2 {
        let index = self.index as usize % SECTORS;
        SECTOR_EDGES[index] * self.start_weight + SECTOR_EDGES[index + 1] * self.end_weight
    }
}

/// sin(`t` × a sector) / sin(a sector) to the precision of an `f32`, and exactly at 0 and at 1: the weight
/// of spherical interpolation, from its Taylor series in the sector's angle.
#[inline]
fn edge_weight(t: f32) -> f32 {
    const SQUARE: f32 = SECTOR_RADIANS * SECTOR_RADIANS;
    let t_squared = t * t;
    t + t
        * (1.0 - t_squared)
        * ((SQUARE / 6.0 + SQUARE * SQUARE * 7.0 / 360.0) - t_squared * (SQUARE * SQUARE / 120.0))
}

impl Angle {
    /// The heading of +X, or no turn.
    pub const ZERO: Self = Self(0);

    /// The angle of a number of 2³²ths of a circle.
    #[inline]
    pub const fn from_steps(steps: u32) -> Self {
        Self(steps)
    }

    /// A turn of less than 180° either way, rounded towards zero. Unlike the others, it can make a constant.
    pub const fn from_small_degrees(degrees: f64) -> Self {
        Self(((degrees * STEPS_PER_DEGREE) as i32).cast_unsigned())
    }

    /// The angle of any number of degrees. NaN and infinity give zero.
    pub fn from_degrees(degrees: f32) -> Self {
        Self(libm::round(libm::fmod(degrees.into(), 360.0) * STEPS_PER_DEGREE) as i64 as u32)
    }

    /// The heading of a vector of any length.
    pub fn of(direction: Vec2) -> Self {
        Self::from_degrees(libm::atan2f(direction.y, direction.x).to_degrees())
    }

    /// The number of 2³²ths of a circle.
    #[inline]
    pub const fn steps(self) -> u32 {
        self.0
    }

    /// The degrees, from 0 up to 360. They are rounded to four places, so that a number written in a file reads back
    /// as written.
    pub fn degrees(self) -> f32 {
        (libm::round(f64::from(self.0) / STEPS_PER_DEGREE * 1e4) / 1e4 % 360.0) as f32
    }

    /// The unit vector (cos, sin).
    #[inline]
    pub fn direction(self) -> Vec2 {
        Sector::of(self).direction()
    }

    /// The heading `fraction` of the short way to `other`.
    #[inline]
    #[must_use]
    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        self + (other - self).scaled(fraction)
    }

    /// This turn, taken the short way round, times `factor`.
    #[inline]
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self((f64::from(self.signed()) * f64::from(factor)) as i64 as u32)
    }

    /// Eases towards `goal` for `seconds`. Each sixtieth of a second takes it a quarter of the way that is left,
    /// but no less than `slowest` and no more than `fastest`. It arrives exactly.
    #[inline]
    #[must_use]
    pub fn approach(self, goal: Self, slowest: Self, fastest: Self, seconds: f32) -> Self {
        const ONE: f32 = 65_536.0;
        let left = i64::from((goal - self).signed());
        let step = (left >> 2).abs().max(slowest.size().into()).min(fastest.size().into());
        // Time is in fixed point, so that a sixtieth of a second leaves every bit of the step.
        let sixtieths = i64::from((seconds * 60.0 * ONE) as u32).min(1 << 30);
        let step = step * sixtieths / ONE as i64;
        self + Self(left.max(-step).min(step) as u32)
    }

    /// The turn in steps, the short way round.
    #[inline]
    pub(crate) const fn signed(self) -> i32 {
        self.0.cast_signed()
    }

    /// The size of the turn in steps, the short way round, whichever way that is.
    #[inline]
    pub(crate) const fn size(self) -> u32 {
        self.signed().unsigned_abs()
    }

    /// The rotation about +Z.
    pub(crate) fn yaw(self) -> Mat3A {
        let turn = self.direction();
        Mat3A::from_cols(turn.extend(0.0).into(), turn.perp().extend(0.0).into(), Vec3A::Z)
    }

    /// The rotation that lifts +X towards +Z.
    pub(crate) fn pitch(self) -> Mat3A {
        let Vec2 { x: cos, y: sin } = self.direction();
        Mat3A::from_cols(Vec3A::new(cos, 0.0, sin), Vec3A::Y, Vec3A::new(-sin, 0.0, cos))
    }
}

impl Add for Angle {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Angle {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

impl Neg for Angle {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.wrapping_neg())
    }
}
