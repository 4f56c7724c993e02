//! Casts and slides among many shapes. [`Obstacles`](crate::Obstacles) and [`World`](crate::World) index their
//! shapes differently, and share everything here.

mod buried;
mod cast;
mod path;
mod push_out;
mod rounding;
mod route;
mod settle;
mod stop;

pub(crate) use cast::{Cast, Found, LEAST_TILT};
use glam::Vec2;
pub(crate) use path::{Path, Slabs};
pub(crate) use rounding::{Movable, displacement, skin_of};
pub(crate) use route::{MAX_TURNS, Route, deflected};
pub(crate) use stop::{Slider, Stop};

use crate::Aabb;
use crate::any_shape::ShapeRef;
use crate::minkowski::Solid;
use crate::query::overlaps;

/// A shape of a [`Scene`]; never empty.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    /// Unique in its scene. The lower wins a tie, so that no result depends on the order of a search.
    pub index: usize,
    pub shape: ShapeRef<'a>,
    /// The unit vector to the only side from which it is solid.
    pub one_way: Option<Vec2>,
}

impl<'a> Obstacle<'a> {
    #[inline(always)]
    pub fn solid(&self) -> Solid<'a> {
        Solid::of(self.shape)
    }
}

pub(crate) trait Scene {
    /// No fewer than there are obstacles.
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
        let mut found = false;
        self.for_each_solid_near(&shape.bounds(), |obstacle| {
            found = found || overlaps(shape, obstacle.shape)
        });
        found
    }
}
