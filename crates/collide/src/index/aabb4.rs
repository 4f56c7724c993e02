//! Four boxes side by side, so that one SIMD step tests them all.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

use crate::math::lanes::greater;
use crate::shape::Aabb;

/// Whether neither box starts after the other ends, on either axis. For boxes that are not empty, this is
/// [`Aabb::intersects`] in half the steps.
#[inline(always)]
pub(crate) fn meet(a: &Aabb, b: &Aabb) -> bool {
    let (a, b) = (a.sides(), b.sides());
    Vec4::from((a.xy(), b.xy())).cmple(Vec4::from((b.zw(), a.zw()))).all()
}

/// Each lane is a box, and each array has x and then y.
///
/// What the tests say of an empty one is of no use, unless it is NaN, which fails them all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aabb4 {
    pub min: [Vec4; 2],
    pub max: [Vec4; 2],
}

impl Aabb4 {
    pub const NAN: Self = Self { min: [Vec4::NAN; 2], max: [Vec4::NAN; 2] };

    #[inline(always)]
    pub fn new([a, b, c, d]: [&Aabb; 4]) -> Self {
        let sides = Mat4::from_cols(a.sides(), b.sides(), c.sides(), d.sides()).transpose();
        Self { min: [sides.x_axis, sides.y_axis], max: [sides.z_axis, sides.w_axis] }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        let corner = |[x, y]: &[Vec4; 2]| Vec2::new(x[lane], y[lane]);
        Aabb::new(corner(&self.min), corner(&self.max))
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, aabb: &Aabb) {
        for axis in 0..2 {
            self.min[axis][lane] = aabb.min[axis];
            self.max[axis][lane] = aabb.max[axis];
        }
    }

    /// A bit for each box that `area` intersects.
    #[inline(always)]
    pub fn meeting(&self, area: &Aabb) -> u32 {
        let meet_along = |axis: usize| {
            self.min[axis].cmple(Vec4::splat(area.max[axis]))
                & self.max[axis].cmpge(Vec4::splat(area.min[axis]))
        };
        (meet_along(0) & meet_along(1)).bitmask()
    }

    /// Each box with its sides moved outwards by its own lane of `margins`.
    #[inline(always)]
    pub fn expanded(&self, margins: Vec4) -> Self {
        Self { min: self.min.map(|side| side - margins), max: self.max.map(|side| side + margins) }
    }

    /// Each box's largest coordinate, sign aside.
    #[inline(always)]
    pub fn magnitudes(&self) -> Vec4 {
        self.max[0].max(self.max[1]).max(-self.min[0].min(self.min[1]))
    }

    /// For each box, no more than its squared distance from anything that has the `bounds`.
    #[inline(always)]
    pub fn gaps_squared(&self, bounds: &Aabb) -> Vec4 {
        let magnitude = bounds.sides().abs().max_element();
        let rounding = (self.magnitudes() + magnitude) * (4.0 * f32::EPSILON);
        let [x, y] = [0, 1].map(|axis| {
            let gap = greater(self.min[axis] - bounds.max[axis], bounds.min[axis] - self.max[axis]);
            greater(gap - rounding, Vec4::ZERO)
        });
        x * x + y * y
    }
}
