//! The squares of the quadtree, as prefixes of whole numbers.

use core::hint::select_unpredictable;

use glam::Vec2;

use crate::shape::Aabb;

/// The finest square is one over this wide, and the 48 bits of a coordinate reach ±2³¹. Whatever lies closer together
/// or farther out shares a square, which costs only time.
const STEPS_PER_UNIT: f64 = 65536.0;

/// The fixed-point value of a coordinate of zero.
const ZERO: i64 = 1 << 47;

/// Below its coordinate, each half of a key has this many bits of the body's slot.
const SLOT_BITS: u32 = 16;

/// Where a body belongs: the least corner of its bounds, in fixed point. The slot makes each key unique, so that
/// even bodies on one spot can be parted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Key([u64; 2]);

impl Key {
    /// The bit that the root splits on, which is the coordinates' sign.
    pub const TOP_BIT: u32 = 63;

    #[inline(always)]
    pub fn new(corner: Vec2, slot: u32) -> Self {
        let fixed = |coordinate: f32| {
            let steps = (f64::from(coordinate) * STEPS_PER_UNIT).clamp(-ZERO as f64, (ZERO - 1) as f64);
            let floor = steps as i64 - i64::from(steps as i64 as f64 > steps);
            ((floor + ZERO) as u64) << SLOT_BITS
        };
        Self([fixed(corner.x) | u64::from(slot as u16), fixed(corner.y) | u64::from(slot >> SLOT_BITS)])
    }

    /// A key that is near `point`, if that is within ±2³¹, in a few steps. It only guides a search.
    #[inline(always)]
    pub fn near(point: Vec2) -> Self {
        // The ulp of this sum is one step, so its low bits are the fixed-point value.
        const BIAS: f64 = ((1 << 52) + ZERO) as f64 / STEPS_PER_UNIT;
        Self(point.to_array().map(|coordinate| (f64::from(coordinate) + BIAS).to_bits() << SLOT_BITS))
    }

    /// The guide for a search that leaves the quadrant `from`, which holds this key, for `to`: the nearest place in that.
    #[inline(always)]
    pub fn towards(self, from: usize, to: usize) -> Self {
        let along = |axis: usize| {
            let edge = if to >> axis & 1 == 1 { 0 } else { u64::MAX };
            select_unpredictable((from ^ to) >> axis & 1 == 1, edge, self.0[axis])
        };
        Self([along(0), along(1)])
    }

    /// The lowest bit whose quadrants are wider than `length`, which is not negative. It may be beyond the top bit.
    #[inline(always)]
    pub fn bit_wider_than(length: f32) -> u32 {
        let exponent = (length.to_bits() >> 23).cast_signed() - 127;
        (exponent + 1 + (STEPS_PER_UNIT as u32).ilog2() as i32 + SLOT_BITS as i32).max(0) as u32
    }

    /// The bits in which two keys differ, on either axis.
    #[inline(always)]
    pub fn difference(self, other: Self) -> u64 {
        (self.0[0] ^ other.0[0]) | (self.0[1] ^ other.0[1])
    }

    /// Whether both keys are in one square that is split on `bit`: they agree on every higher bit.
    #[inline(always)]
    pub fn shares_square(self, other: Self, bit: u32) -> bool {
        self.difference(other) >> bit <= 1
    }

    /// The key's quadrant in a square that is split on `bit`.
    #[inline(always)]
    pub fn lane(self, bit: u32) -> usize {
        (self.0[0] >> bit & 1 | (self.0[1] >> bit & 1) << 1) as usize
    }

    /// The box of all the corners that are in the key's quadrant of a square that is split on `bit`.
    #[inline]
    pub fn square(self, bit: u32) -> Aabb {
        let free = bit.saturating_sub(SLOT_BITS);
        let [[left, next_x], [bottom, next_y]] = self.0.map(|key| {
            let low = (key >> SLOT_BITS >> free << free) as i64 - ZERO;
            [low, low + (1 << free)].map(least_coordinate)
        });
        Aabb::new(Vec2::new(left, bottom), Vec2::new(next_x.next_down(), next_y.next_down()))
    }
}

/// The least f32 that is `steps` or more in fixed point. The outermost squares have no end.
#[inline(always)]
fn least_coordinate(steps: i64) -> f32 {
    let exact = steps as f64 / STEPS_PER_UNIT;
    match exact as f32 {
        nearest if steps.abs() == ZERO => nearest * f32::INFINITY,
        nearest if f64::from(nearest) < exact => nearest.next_up(),
        nearest => nearest,
    }
}
