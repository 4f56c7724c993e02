use glam::{Vec2, Vec4};

use super::Convex;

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

    /// The x and the y of four corners from `first` on.
    #[inline(always)]
    pub fn four(&self, first: usize) -> [Vec4; 2] {
        [Vec4::from_slice(&self.x[first..]), Vec4::from_slice(&self.y[first..])]
    }
}
