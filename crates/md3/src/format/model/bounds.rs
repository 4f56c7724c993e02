//! Boxes around vertices.

use glam::{BVec3, Vec3};

/// An axis-aligned box, in Quake units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds `points`; `None` if there are none.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The smallest box that holds both.
    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The middle of the box.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        let corner = |bits: usize| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.min, self.max)
        };
        std::array::from_fn(corner)
    }

    /// The length of each side.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}
