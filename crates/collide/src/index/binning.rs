//! Sorting coordinates into bins, for the broad phase and for the obstacles' grid.
//!
//! Exactness needs only one thing of the bins: a greater coordinate never gets a lesser bin. Everything else
//! here is guesswork that affects speed alone.

use glam::{Vec2, Vec4};

use crate::shape::Aabb;

/// Adding this to a float from 0 to 2²² rounds it to a whole number, which is then its low bits. That is much
/// quicker than `as`, which must saturate.
const ROUNDER: f32 = (1 << 23) as f32;

/// The most boxes that [`sample`] picks.
const MAX_SAMPLES: usize = 256;

/// The most bins on an axis.
pub(crate) const MAX_BINS: usize = 1 << 22;

/// Equal bins over an area. The outermost ones also take all that lies beyond, so outliers cost nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bins {
    origin: Vec4,
    scale: Vec4,
    last: Vec4,
}

impl Bins {
    /// Bins over `area`, with `counts` of them along x and y, each from 1 to [`MAX_BINS`].
    pub fn new(area: &Aabb, counts: [usize; 2]) -> Self {
        let last = Vec2::new((counts[0] - 1) as f32, (counts[1] - 1) as f32);
        // A finite origin and a finite, positive scale make no NaN out of any side, even an infinite one.
        let origin = area.min.clamp(Vec2::MIN, Vec2::MAX);
        let tiny = Vec2::splat(f32::MIN_POSITIVE);
        let scale = (last / area.size().max(tiny)).clamp(tiny, Vec2::MAX);
        let twice = |value| Vec4::from((value, value));
        Self { origin: twice(origin), scale: twice(scale), last: twice(last) }
    }

    /// The same bins with those of `axis` in all four lanes, for one side of four boxes.
    #[inline(always)]
    pub fn along(&self, axis: usize) -> Self {
        let [origin, scale, last] = [self.origin, self.scale, self.last].map(|both| Vec4::splat(both[axis]));
        Self { origin, scale, last }
    }

    /// How many bins `motion` crosses, on the axis where that is more.
    #[inline(always)]
    pub fn crossed_by(&self, motion: Vec2) -> f32 {
        (motion.x.abs() * self.scale.x).max(motion.y.abs() * self.scale.y)
    }

    /// The bins of `[min.x, min.y, max.x, max.y]`. For a NaN the answer is no use.
    #[inline(always)]
    pub fn of(&self, sides: Vec4) -> [u32; 4] {
        whole_numbers(self.unrounded(sides))
    }

    /// [`of`](Self::of), as floats.
    #[inline(always)]
    pub fn rounded(&self, sides: Vec4) -> Vec4 {
        self.unrounded(sides) + ROUNDER - ROUNDER
    }

    #[inline(always)]
    fn unrounded(&self, sides: Vec4) -> Vec4 {
        ((sides - self.origin) * self.scale).max(Vec4::ZERO).min(self.last)
    }
}

/// Rounds floats from 0 to [`MAX_BINS`].
#[inline(always)]
pub(crate) fn whole_numbers(values: Vec4) -> [u32; 4] {
    (values + ROUNDER).to_array().map(|value| value.to_bits() ^ ROUNDER.to_bits())
}

/// Where most boxes are and how big, judged from a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Survey {
    /// A finite box that holds the `min` corners of nearly all the boxes.
    pub area: Aabb,
    /// The boxes' mean size, less the very largest. It is finite.
    pub size: Vec2,
}

impl Survey {
    /// Surveys `count` boxes, given by index.
    pub fn new(count: usize, get: impl Fn(usize) -> Aabb) -> Self {
        // The columns are `min.x`, `min.y`, the width and the height.
        let mut columns = [[0.0; MAX_SAMPLES]; 4];
        let mut taken = 0;
        for index in sample(count, (count / 16).max(16)) {
            let aabb = get(index);
            if !aabb.is_empty() {
                let values = Vec4::from((aabb.min, aabb.size())).clamp(Vec4::MIN / 4.0, Vec4::MAX / 4.0);
                for (column, value) in columns.iter_mut().zip(values.to_array()) {
                    column[taken] = value;
                }
                taken += 1;
            }
        }
        let mut survey = Self { area: Aabb::new(Vec2::ZERO, Vec2::ZERO), size: Vec2::ZERO };
        if taken == 0 {
            return survey;
        }
        // About one value in fifty at each end is taken for an outlier.
        let trimmed = taken.div_ceil(48).min((taken - 1) / 2);
        for axis in 0..2 {
            let low = nth(columns[axis], taken, trimmed);
            let high = nth(columns[axis], taken, taken - 1 - trimmed);
            // Give back twice what trimming takes from boxes that are spread evenly.
            let margin = (high - low) * (2.0 * (trimmed + 1) as f32 / taken as f32).min(0.25);
            survey.area.min[axis] = low - margin;
            survey.area.max[axis] = high + margin;

            let sizes = &columns[2 + axis];
            let largest = nth(*sizes, taken, taken - 1 - trimmed);
            survey.size[axis] = sizes[..taken].iter().map(|size| size.min(largest) / taken as f32).sum();
        }
        survey
    }

    /// How many boxes would fit side by side across the area, on each axis. It may be infinite, but not NaN.
    pub fn boxes_across(&self) -> Vec2 {
        self.area.size() / self.size.max(Vec2::splat(f32::MIN_POSITIVE))
    }
}

/// `wanted` indices below `count`, but no more than there are, nor than 256.
///
/// They go in steps of the golden ratio, which spread evenly and fall in with no pattern in the order of the items.
pub(crate) fn sample(count: usize, wanted: usize) -> impl ExactSizeIterator<Item = usize> {
    let steps = 0..wanted.min(count).min(MAX_SAMPLES) as u32;
    steps.map(move |step| ((u64::from(step.wrapping_mul(0x9e37_79b9)) * count as u64) >> 32) as usize)
}

/// The value that would be at `rank` if the first `count` were sorted.
fn nth(mut values: [f32; MAX_SAMPLES], count: usize, rank: usize) -> f32 {
    *values[..count].select_nth_unstable_by(rank, f32::total_cmp).1
}
