//! Headings as fractions of a turn, so that they wrap exactly and compare without branches.

use std::f32::consts::TAU;
use std::ops::{Add, Sub};

use glam::{Vec2, Vec4};

/// A whole turn is cut into this many sectors.
pub const SECTORS: usize = 32;
const SECTOR_BITS: u32 = 32 - SECTORS.ilog2();
const SECTOR_RADIANS: f32 = TAU / SECTORS as f32;
const STEPS_PER_DEGREE: f64 = 4_294_967_296.0 / 360.0;

/// The direction in which each sector starts, and the first once more.
pub const SECTOR_EDGES: [Vec2; SECTORS + 1] = {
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
        let (cos, sin) = (COS[i % 8], COS[8 - i % 8]);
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

/// A heading, counter-clockwise from +X, in 2³² steps a turn. Adding an `i32` turns it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(pub u32);

/// A turn of less than 180° either way, in the steps of an [`Angle`].
pub const fn turn(degrees: f64) -> i32 {
    (degrees * STEPS_PER_DEGREE) as i32
}

/// A direction as a weighted sum of its sector's two edges.
#[derive(Clone, Copy)]
pub struct Sector {
    pub index: usize,
    pub start_weight: f32,
    pub end_weight: f32,
}

impl Sector {
    /// Two angles cost the same as one, since their four weights fill one vector.
    #[inline]
    pub fn of_two(a: Angle, b: Angle) -> [Self; 2] {
        const STEPS: u32 = 1 << SECTOR_BITS;
        let (past_a, past_b) = (a.0 % STEPS, b.0 % STEPS);
        let fractions =
            [STEPS - past_a, past_a, STEPS - past_b, past_b].map(|steps| steps.cast_signed() as f32);
        let weights = edge_weights(Vec4::from_array(fractions) * (1.0 / STEPS as f32));
        [
            Self { index: (a.0 >> SECTOR_BITS) as usize, start_weight: weights.x, end_weight: weights.y },
            Self { index: (b.0 >> SECTOR_BITS) as usize, start_weight: weights.z, end_weight: weights.w },
        ]
    }

    #[inline]
    pub fn direction(self) -> Vec2 {
        let index = self.index % SECTORS;
        SECTOR_EDGES[index] * self.start_weight + SECTOR_EDGES[index + 1] * self.end_weight
    }
}

/// sin(`t` × a sector) / sin(a sector) to the precision of an `f32`, and exactly at 0 and at 1.
#[inline]
fn edge_weights(t: Vec4) -> Vec4 {
    const SQUARE: f32 = SECTOR_RADIANS * SECTOR_RADIANS;
    let t_squared = t * t;
    t + t
        * (1.0 - t_squared)
        * ((SQUARE / 6.0 + SQUARE * SQUARE * 7.0 / 360.0) - t_squared * (SQUARE * SQUARE / 120.0))
}

impl Angle {
    pub fn from_degrees(degrees: f32) -> Self {
        Self(libm::round(libm::fmod(degrees.into(), 360.0) * STEPS_PER_DEGREE) as i64 as u32)
    }

    pub fn of(direction: Vec2) -> Self {
        Self::from_degrees(libm::atan2f(direction.y, direction.x).to_degrees())
    }

    /// From 0 up to 360, rounded so that a facing written in a scene reads back as written.
    pub fn degrees(self) -> f32 {
        (libm::round(f64::from(self.0) / STEPS_PER_DEGREE * 1e4) / 1e4 % 360.0) as f32
    }

    /// The unit vector (cos, sin).
    #[inline]
    pub fn direction(self) -> Vec2 {
        Sector::of_two(self, self)[0].direction()
    }

    /// The heading `fraction` of the short way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, fraction: f32) -> Self {
        self + (f64::from(other - self) * f64::from(fraction)) as i32
    }

    /// One step toward `goal`: a quarter of the way, but between `slowest` and `fastest`.
    #[inline]
    pub fn approach(self, goal: Self, slowest: i32, fastest: i32) -> Self {
        let left = goal - self;
        let step = (left >> 2).abs().clamp(slowest, fastest);
        self + left.max(-step).min(step)
    }
}

impl Add<i32> for Angle {
    type Output = Self;

    #[inline]
    fn add(self, turn: i32) -> Self {
        Self(self.0.wrapping_add_signed(turn))
    }
}

impl Sub for Angle {
    type Output = i32;

    /// The short turn from `other` to `self`.
    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0.wrapping_sub(other.0).cast_signed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn directions_agree_with_libm() {
        for step in -7200..7200 {
            let degrees = step as f32 / 10.0;
            let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
            let direction = Angle::from_degrees(degrees).direction();
            assert!(direction.abs_diff_eq(Vec2::new(cos as f32, sin as f32), 3e-7), "{degrees}: {direction}");
        }
    }

    #[test]
    fn the_axes_are_exact() {
        for (degrees, axis) in [(0.0, Vec2::X), (90.0, Vec2::Y), (180.0, Vec2::NEG_X), (-90.0, Vec2::NEG_Y)] {
            assert_eq!(Angle::from_degrees(degrees).direction(), axis);
        }
    }

    #[test]
    fn degrees_read_back_within_one_turn() {
        for (written, read) in [(57.0, 57.0), (0.1, 0.1), (-90.0, 270.0), (720.0, 0.0), (-1e-6, 0.0)] {
            assert_eq!(Angle::from_degrees(written).degrees(), read);
        }
    }

    #[test]
    fn approaching_takes_the_short_way_and_arrives_exactly() {
        let goal = Angle::from_degrees(10.0);
        let mut angle = Angle::from_degrees(350.0).approach(goal, turn(2.0), turn(4.0));
        assert_eq!(angle.degrees(), 354.0);
        for _ in 0..10 {
            angle = angle.approach(goal, turn(2.0), turn(4.0));
        }
        assert_eq!(angle, goal);
    }
}
