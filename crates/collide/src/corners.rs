use glam::{Vec2, Vec4};

use crate::Convex;

const PLACES: usize = Convex::MAX_CORNERS;

/// The corners of a core, with x and y apart so that four load at once. Unused places repeat the first corner, and so
/// does one place more: the corner after the last is always the first again.
#[derive(Clone, Copy)]
pub(crate) struct Corners([[f32; PLACES + 1]; 2]);

impl Corners {
    #[inline(always)]
    pub const fn splat(corner: Vec2) -> Self {
        Self([[corner.x; PLACES + 1], [corner.y; PLACES + 1]])
    }

    #[inline(always)]
    pub fn get(&self, place: usize) -> Vec2 {
        Vec2::new(self.0[0][place], self.0[1][place])
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, corner: Vec2) {
        (self.0[0][place], self.0[1][place]) = corner.into();
    }

    #[inline(always)]
    pub fn all(&self) -> [Vec2; PLACES] {
        core::array::from_fn(|place| self.get(place))
    }

    /// The x and the y of four corners from `first` on.
    #[inline(always)]
    pub fn four(&self, first: usize) -> [Vec4; 2] {
        [Vec4::from_slice(&self.0[0][first..]), Vec4::from_slice(&self.0[1][first..])]
    }
}
