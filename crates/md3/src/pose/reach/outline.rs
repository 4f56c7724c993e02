//! The outline of some points on the ground: how far they reach in 32 directions. That is a table of their support
//! function, or a k-DOP (Klosowski and others, "Efficient collision detection using bounding volume hierarchies of
//! k-DOPs", 1998). It bounds anything that turns only about the vertical, as legs do.
//!
//! Reach is convex in both the frame and the direction. A blend of two frames' reaches holds the
//! blended vertices, and a weighted sum of two neighbouring directions' reaches holds any between.

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::NOWHERE;
use crate::pose::{
    angle::{SECTOR_EDGES, SECTORS, Sector},
    joint::lerp,
};

/// The sectors in a quarter of a turn.
pub const STEPS: usize = SECTORS / 4;

/// Entry `i` holds the reach along sector edge `i`, and along that turned by 90°, 180° and 270°.
/// The last entry is the first again, turned by 90°.
#[derive(Clone, Copy)]
pub struct Outline(pub [Vec4; STEPS + 1]);

impl Outline {
    /// The outline of `points`. With none, it reaches nowhere.
    pub fn of(points: impl Iterator<Item = Vec2>) -> Self {
        let mut reaches = [Vec4::splat(NOWHERE); STEPS + 1];
        for point in points {
            let (along, across) = quarter_turns(point);
            for (reach, edge) in reaches[..STEPS].iter_mut().zip(SECTOR_EDGES) {
                *reach = reach.max(along * edge.x + across * edge.y);
            }
        }
        reaches[STEPS] = reaches[0].yzwx();
        Self(reaches)
    }

    /// An outline that holds every point `weight` of its way from this outline to `other`.
    #[inline]
    pub fn blend(&self, other: &Self, weight: f32) -> Self {
        Self(std::array::from_fn(|step| lerp(self.0[step], other.0[step], Vec4::splat(weight))))
    }

    /// The outline of both sets of points.
    pub fn union(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|step| self.0[step].max(other.0[step])))
    }

    /// The same outline, moved by `offset`.
    pub fn translated(&self, offset: Vec2) -> Self {
        Self(std::array::from_fn(|step| self.0[step] + along_edge(offset, step)))
    }

    /// The farthest reach in any of the directions.
    pub fn farthest(&self) -> f32 {
        self.0.into_iter().fold(Vec4::ZERO, Vec4::max).max_element()
    }

    /// The radius of a circle about `center` that holds the points.
    #[inline]
    pub fn radius_about(&self, center: Vec2) -> f32 {
        /// Every point is within half a sector of one of the directions, and this is the cosine of that.
        const HALF_SECTOR_COSINE: f32 = 0.995_184_7;
        self.translated(-center).farthest() / HALF_SECTOR_COSINE
    }

    /// Nearly the centre of the smallest circle that holds the points. It takes ever shorter steps towards the
    /// farthest side (after Bădoiu and Clarkson, "Smaller core-sets for balls", 2003).
    pub fn middle(&self) -> Vec2 {
        const ROUNDS: usize = 16;
        let mut center = ((self.0[0] - self.0[0].zwxy()) * 0.5).xy();
        let mut best = center;
        let mut stride = self.radius_about(center) / 16.0;
        for _ in 0..ROUNDS {
            center += self.translated(-center).farthest_direction() * stride;
            stride *= 0.8;
            if self.radius_about(center) < self.radius_about(best) {
                best = center;
            }
        }
        best
    }

    fn farthest_direction(&self) -> Vec2 {
        let reach_along = |edge: usize| self.0[edge % STEPS][edge / STEPS];
        let mut farthest = 0;
        for edge in 1..SECTORS {
            if reach_along(edge) > reach_along(farthest) {
                farthest = edge;
            }
        }
        SECTOR_EDGES[farthest]
    }
}

/// `along * cos + across * sin` is how far `point` lies along a direction and its three quarter turns.
#[inline(always)]
pub fn quarter_turns(point: Vec2) -> (Vec4, Vec4) {
    let along = Vec4::new(point.x, point.y, -point.x, -point.y);
    (along, along.yzwx())
}

/// How far `point` lies along sector edge `step` and its three quarter turns.
#[inline]
fn along_edge(point: Vec2, step: usize) -> Vec4 {
    let (along, across) = quarter_turns(point);
    along * SECTOR_EDGES[step].x + across * SECTOR_EDGES[step].y
}

/// How to read an outline that is turned about the vertical.
#[derive(Clone, Copy)]
pub struct Turned {
    /// The first of the two entries that the world's axes lie between.
    pub step: usize,
    /// The weight of each of those entries.
    weights: [f32; 2],
    /// How many quarter turns the world's X is from the first lane of an entry.
    quarters: usize,
}

impl Turned {
    #[inline(always)]
    pub fn by(yaw: Sector) -> Self {
        // Seen from the outline, the world's X lies in the mirrored sector, with its edges swapped.
        let sector = !yaw.index as usize % SECTORS;
        Self { step: sector % STEPS, weights: [yaw.end_weight, yaw.start_weight], quarters: sector / STEPS }
    }

    /// The reach along the world's +X, +Y, -X and -Y, from the outline's entries at [`step`](Self::step) and the next.
    #[inline(always)]
    pub fn sides(&self, [first, second]: [Vec4; 2]) -> Vec4 {
        /// For each number of quarters, whether it holds a quarter turn and whether a half turn.
        const TURNS: [[Vec4; 2]; 4] =
            [[Vec4::ZERO; 2], [Vec4::ONE, Vec4::ZERO], [Vec4::ZERO, Vec4::ONE], [Vec4::ONE; 2]];
        let reaches = first * self.weights[0] + second * self.weights[1];
        // The lanes are turned by selecting, since in a crowd no branch on a heading could be predicted.
        let [quarter, half] = &TURNS[self.quarters];
        let reaches = Vec4::select(quarter.cmpgt(Vec4::ZERO), reaches.yzwx(), reaches);
        Vec4::select(half.cmpgt(Vec4::ZERO), reaches.zwxy(), reaches)
    }
}
