//! Four boxes side by side, so that one SIMD step tests them all.

use glam::{Mat4, Vec2, Vec4};

use crate::Aabb;

/// Each lane is a box. What the tests say of an empty one is of no use, unless it is NaN, which fails them all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    /// By axis.
    pub min: [Vec4; 2],
    pub max: [Vec4; 2],
}

impl Quad {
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
            (self.min[axis][lane], self.max[axis][lane]) = (aabb.min[axis], aabb.max[axis]);
        }
    }

    /// A bit for each box that `area` intersects.
    #[inline(always)]
    pub fn meeting(&self, area: &Aabb) -> u32 {
        let on = |axis: usize| {
            self.min[axis].cmple(Vec4::splat(area.max[axis]))
                & self.max[axis].cmpge(Vec4::splat(area.min[axis]))
        };
        (on(0) & on(1)).bitmask()
    }

    /// Each box's largest coordinate, sign aside.
    #[inline(always)]
    pub fn magnitudes(&self) -> Vec4 {
        greater(greater(self.max[0], self.max[1]), -lesser(self.min[0], self.min[1]))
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

/// Where `a` is NaN this gives `b`, which `Vec4::max` does only on some CPUs.
#[inline(always)]
pub(crate) fn greater(a: Vec4, b: Vec4) -> Vec4 {
    let (a, b) = (a.to_array(), b.to_array());
    Vec4::from_array(core::array::from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] }))
}

#[inline(always)]
pub(crate) fn lesser(a: Vec4, b: Vec4) -> Vec4 {
    let (a, b) = (a.to_array(), b.to_array());
    Vec4::from_array(core::array::from_fn(|lane| if a[lane] < b[lane] { a[lane] } else { b[lane] }))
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
