//! What casts and slides need of an index.

use glam::Vec2;

use super::{Path, skin_of};
use crate::math::{DVec2, max};
use crate::query::minkowski::{DShape, Nearest};
use crate::query::overlaps;
use crate::shape::{Aabb, ShapeRef};

/// A face that leans towards a direction by less than this is perpendicular to it: the end of a turned plank, say,
/// whose corners were rounded.
pub(crate) const MIN_TILT: f64 = 1e-3;

/// A shape of a [`Scene`]. It is never empty.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    /// The index is unique in the scene. The lower wins a tie, so that no result depends on the order of a search.
    pub index: usize,
    pub shape: ShapeRef<'a>,
    /// The unit vector to the only side from which the obstacle is solid.
    pub one_way: Option<Vec2>,
}

impl<'a> Obstacle<'a> {
    #[inline(always)]
    pub fn dshape(&self) -> DShape<'a> {
        DShape::of(self.shape)
    }
}

/// Obstacles that can be searched by area and along a path.
pub(crate) trait Scene {
    /// A number no less than that of the obstacles.
    fn count(&self) -> usize;

    /// Visits each obstacle whose bounds intersect `area`, once.
    fn for_each_near(&self, area: &Aabb, visit: impl FnMut(Obstacle));

    /// Visits at least each obstacle that `path` reaches by the time `limit`, once. `visit` returns the new limit.
    fn for_each_along(&self, path: &Path, limit: f64, visit: impl FnMut(Obstacle) -> f64);

    /// [`for_each_near`](Self::for_each_near), less the one-way obstacles: being inside those is no fault.
    #[inline(always)]
    fn for_each_solid_near(&self, area: &Aabb, mut visit: impl FnMut(Obstacle)) {
        self.for_each_near(area, |obstacle| {
            if obstacle.one_way.is_none() {
                visit(obstacle);
            }
        });
    }

    /// Whether `shape` overlaps an obstacle that is solid from every side.
    #[inline(always)]
    fn blocks(&self, shape: ShapeRef) -> bool {
        let mut is_blocked = false;
        self.for_each_solid_near(&shape.bounds(), |obstacle| {
            is_blocked = is_blocked || overlaps(shape, obstacle.shape);
        });
        is_blocked
    }

    /// Whether the face or corner of the one-way `obstacle` that has the `normal` lies inside a platform made of several:
    /// another one-way obstacle touches all of it, and `shape`, which has just met it, is in that other by over `skin`.
    ///
    /// A face that is only partly covered is still a floor, as under a block that stands on a long platform.
    #[inline(never)]
    fn is_inner_face(&self, obstacle: &Obstacle, normal: DVec2, shape: &DShape, skin: f64) -> bool {
        let rounding = max(skin, skin_of(&obstacle.shape.bounds()).max_element());
        let raised = shape.translated(normal * (4.0 * rounding));
        let mut is_inner = false;
        self.for_each_near(&raised.bounds(), |other| {
            let touches = |end: DVec2| DShape::point(end).nearest(&other.dshape()).distance <= rounding;
            is_inner |= other.one_way.is_some()
                && other.index != obstacle.index
                && raised.nearest(&other.dshape()).distance < 0.0
                && obstacle.dshape().face(normal).into_iter().all(touches);
        });
        is_inner
    }

    /// The way out of the deepest overlap of `shape` with the solid obstacles for which `counts` holds.
    fn deepest_overlap(&self, shape: &DShape, counts: impl Fn(&Obstacle) -> bool) -> Option<Nearest> {
        let mut deepest: Option<(Nearest, usize)> = None;
        self.for_each_solid_near(&shape.bounds(), |obstacle| {
            let way_out = shape.nearest(&obstacle.dshape());
            let is_deepest = deepest
                .is_none_or(|(best, index)| (way_out.distance, obstacle.index) < (best.distance, index));
            if way_out.distance < 0.0 && is_deepest && counts(&obstacle) {
                deepest = Some((way_out, obstacle.index));
            }
        });
        deepest.map(|(way_out, _)| way_out)
    }
}
