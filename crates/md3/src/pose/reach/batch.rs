//! Blends the [upright](super::upright) tables into the bounds of several poses at once.
//!
//! One pose's bounds are a long chain of steps that each wait for the last. So every pose goes through one step before
//! any takes the next, and the processor overlaps them.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{
    outline::Turned,
    upright::{Corners, Packed, UNIT, Upright, unpack},
};
use crate::{
    Angle, Blend,
    pose::{angle::Sector, joint::lerp},
};

/// A pose's bounds about its origin.
pub struct Reach {
    /// The reach along the world's +X, +Y, -X and -Y.
    pub sides: Vec4,
    pub center: Vec2,
    pub radius: f32,
}

/// Up to `N` upright poses, in columns.
pub struct Batch<'a, const N: usize> {
    /// The tables of each pose's model. `None` leaves a place empty.
    tables: [Option<&'a Upright>; N],
    legs_frames: [[u16; 2]; N],
    torso_frames: [[u16; 2]; N],
    /// The weight of each pose's second frame of the legs.
    legs_weights: [f32; N],
    /// The weight of each pose's second frame of the torso.
    torso_weights: [f32; N],
    legs: Yaws<N>,
    chests: Yaws<N>,
    /// The weight of each of the four pairs, in their [`UNIT`]s.
    corner_weights: [[f32; N]; 4],
    /// How far the chest is turned from the legs, either way, in radians.
    twists: [f32; N],
    corners: [Corners; N],
}

/// Where one part of each pose faces, and the weights of that [`Sector`].
struct Yaws<const N: usize> {
    angles: [Angle; N],
    start_weights: [f32; N],
    end_weights: [f32; N],
}

impl<'a, const N: usize> Batch<'a, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            tables: [None; N],
            legs_frames: [[0; 2]; N],
            torso_frames: [[0; 2]; N],
            legs_weights: [0.0; N],
            torso_weights: [0.0; N],
            legs: Yaws::ZERO,
            chests: Yaws::ZERO,
            corner_weights: [[0.0; N]; 4],
            twists: [0.0; N],
            corners: [Corners::default(); N],
        }
    }

    /// Takes in one pose, at frames that its model has. The `yaws` are the legs' and then the chest's.
    #[inline(always)]
    pub fn set(&mut self, index: usize, tables: &'a Upright, legs: Blend, torso: Blend, yaws: [Angle; 2]) {
        self.tables[index] = Some(tables);
        self.legs_frames[index] = [legs.from as u16, legs.to as u16];
        self.torso_frames[index] = [torso.from as u16, torso.to as u16];
        self.legs_weights[index] = legs.weight;
        self.torso_weights[index] = torso.weight;
        [self.legs.angles[index], self.chests.angles[index]] = yaws;
    }

    /// Gives `visit` the index and the bounds of each pose, and leaves the batch empty.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, Reach)) {
        self.gather();
        self.weigh();
        for index in 0..N {
            if let Some(tables) = self.tables[index].take() {
                visit(index, self.reach(index, tables));
            }
        }
    }

    /// The first step copies from the tables. A crowd's tables outgrow the cache, and in a loop this short the waits for
    /// many poses overlap.
    #[inline(always)]
    fn gather(&mut self) {
        for index in 0..N {
            if let Some(tables) = self.tables[index] {
                let step = Turned::by(self.chests.sector(index)).step;
                tables.gather(
                    self.legs_frames[index],
                    self.torso_frames[index],
                    step,
                    &mut self.corners[index],
                );
            }
        }
    }

    /// The second step finds the weights. It reads and writes only columns, so each lane of a vector takes a pose.
    #[inline(always)]
    fn weigh(&mut self) {
        const RADIANS_PER_STEP: f32 = std::f32::consts::PI / (1u32 << 31) as f32;
        for index in 0..N {
            self.legs.weigh(index);
            self.chests.weigh(index);
            let twist = self.chests.angles[index] - self.legs.angles[index];
            self.twists[index] = (twist.signed() as f32).abs() * RADIANS_PER_STEP;

            let at_to = self.legs_weights[index] * UNIT;
            let at_from = UNIT - at_to;
            let [a, b, c, d] = &mut self.corner_weights;
            b[index] = at_from * self.torso_weights[index];
            d[index] = at_to * self.torso_weights[index];
            a[index] = at_from - b[index];
            c[index] = at_to - d[index];
        }
    }

    /// The last step blends one pose's frames, turns them, and joins the legs to the upper body.
    #[inline(always)]
    fn reach(&self, index: usize, tables: &Upright) -> Reach {
        let from = &tables.legs[usize::from(self.legs_frames[index][0])];
        let to = &tables.legs[usize::from(self.legs_frames[index][1])];
        let Corners { upper: [a, b, c, d], circles, bulge } = &self.corners[index];
        let legs_weight = Vec4::splat(self.legs_weights[index]);
        let legs_at = |step: usize| lerp(from.outline.0[step], to.outline.0[step], legs_weight);
        let turned = Turned::by(self.legs.sector(index));
        let legs = turned.sides([legs_at(turned.step), legs_at(turned.step + 1)]);

        let upper = Turned::by(self.chests.sector(index)).sides([
            self.blend(index, [&a[0], &b[0], &c[0], &d[0]]),
            self.blend(index, [&a[1], &b[1], &c[1], &d[1]]),
        ]);

        let forward = self.legs.sector(index).direction();
        let to_waist = lerp(from.to_waist, to.to_waist, legs_weight);
        let to_waist = to_waist * forward.x + to_waist.wxyz() * forward.y;
        let circle = self.blend(index, circles.each_ref());
        // A twist swings the upper body about the waist, and so as far from the circle as it would swing its centre.
        let swing = circle.w * self.twists[index];
        Reach {
            sides: legs.max(upper + to_waist + *bulge),
            center: forward.rotate(circle.xy()),
            radius: circle.z + swing + bulge,
        }
    }

    /// Blends the same lengths from each of a pose's four pairs.
    #[inline(always)]
    fn blend(&self, index: usize, [a, b, c, d]: [&Packed; 4]) -> Vec4 {
        let weights = &self.corner_weights;
        (unpack(a) * weights[0][index] + unpack(b) * weights[1][index])
            + (unpack(c) * weights[2][index] + unpack(d) * weights[3][index])
    }
}

impl<const N: usize> Yaws<N> {
    const ZERO: Self = Self { angles: [Angle::ZERO; N], start_weights: [0.0; N], end_weights: [0.0; N] };

    #[inline(always)]
    fn weigh(&mut self, index: usize) {
        let sector = Sector::of(self.angles[index]);
        self.start_weights[index] = sector.start_weight;
        self.end_weights[index] = sector.end_weight;
    }

    #[inline(always)]
    fn sector(&self, index: usize) -> Sector {
        Sector {
            start_weight: self.start_weights[index],
            end_weight: self.end_weights[index],
            ..Sector::of(self.angles[index])
        }
    }
}
