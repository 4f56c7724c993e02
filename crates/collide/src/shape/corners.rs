use glam::{Vec2, Vec4};

use super::{Aabb, Convex};
use crate::math::lanes::{greater, greatest, least, lesser};

const PLACES: usize = Convex::MAX_CORNERS;

/// The corners of a [`Convex`], with x and y apart so that four load at once.
///
/// Unused places repeat the first corner, and so does one place more: the corner after the last is always the first.
#[derive(Clone, Copy)]
pub(crate) struct Corners {
    x: [f32; PLACES + 1],
    y: [f32; PLACES + 1],
}

impl Corners {
    #[inline(always)]
    pub const fn splat(corner: Vec2) -> Self {
        Self { x: [corner.x; PLACES + 1], y: [corner.y; PLACES + 1] }
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Vec2 {
        Vec2::new(self.x[place], self.y[place])
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, corner: Vec2) {
        self.x[place] = corner.x;
        self.y[place] = corner.y;
    }

    /// The corners in all places, the unused ones included.
    #[inline(always)]
    pub fn all(&self) -> [Vec2; PLACES] {
        core::array::from_fn(|place| self.get(place))
    }

    /// The box around the corners.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        let [x, y] = self.four(0);
        let [more_x, more_y] = self.four(4);
        let min = Vec2::new(least(lesser(x, more_x)), least(lesser(y, more_y)));
        let max = Vec2::new(greatest(greater(x, more_x)), greatest(greater(y, more_y)));
        Aabb::new(min, max)
    }

    /// Whether each place has the same corner as in `other`.
    #[inline(always)]
    pub fn are_same_as(&self, other: &Self) -> bool {
        let same_four = |first: usize| {
            let [x, y] = self.four(first);
            let [other_x, other_y] = other.four(first);
            x.cmpeq(other_x) & y.cmpeq(other_y)
        };
        (same_four(0) & same_four(4)).all()
    }

    /// The x and the y of four corners from `first` on.
    #[inline(always)]
    pub fn four(&self, first: usize) -> [Vec4; 2] {
        [Vec4::from_slice(&self.x[first..]), Vec4::from_slice(&self.y[first..])]
    }
}
