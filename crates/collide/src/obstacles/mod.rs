//! Fixed shapes, indexed once and queried often.

mod grid;
mod mover;
mod push_out;
mod slide;
mod tree;

use alloc::vec::Vec;
use core::fmt;

use glam::Vec2;

use grid::{Grid, MAX_OBSTACLES};
pub use slide::{Slide, Touch};
use tree::{Path, Tree};

use crate::dvec2::ToF64;
use crate::rounded::Rounded;
use crate::{Aabb, Hit, Ray, Shape};

/// With more listings than these in a row of the grid, the tree is quicker. It can stop at a path's first hit.
const MOST_FOR_AN_AREA: u32 = 96;
const MOST_FOR_A_PATH: u32 = 16;

/// The fixed shapes of a level: built once, queried often.
///
/// Obstacles are known by their index in the order given. Queries take `&self` and never allocate, so any
/// number of threads can share one `Obstacles`.
///
/// ```
/// use collide::{Aabb, Obstacles, Ray, Vec2};
///
/// let tiles = Obstacles::new((0..10).map(|x| Aabb::from_xywh(x as f32, -1.0, 1.0, 1.0)));
/// let below = tiles.cast_ray(Ray::new(Vec2::new(3.5, 2.0), Vec2::NEG_Y), f32::INFINITY).unwrap();
/// assert_eq!((below.obstacle, below.hit.t), (3, 2.0));
/// ```
#[derive(Clone)]
pub struct Obstacles {
    shapes: Vec<Shape>,
    grid: Grid,
    tree: Tree,
    /// The largest radius: rounding in a hit test grows with it.
    largest_radius: f64,
}

/// The nearest hit among [`Obstacles`]. Of hits with the same `t`, it is the one with the lowest index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ObstacleHit {
    /// The index of the obstacle in [`Obstacles::shapes`].
    pub obstacle: usize,
    /// Where and when it is hit.
    pub hit: Hit,
}

impl Obstacles {
    /// Indexes `shapes`. An empty shape keeps its index and meets nothing.
    ///
    /// # Panics
    ///
    /// With more than 2³⁰ shapes, which is 20 GiB of them.
    pub fn new(shapes: impl IntoIterator<Item = impl Into<Shape>>) -> Self {
        let mut shapes: Vec<Shape> = shapes.into_iter().map(Into::into).collect();
        assert!(shapes.len() <= MAX_OBSTACLES, "at most {MAX_OBSTACLES} obstacles fit, not {}", shapes.len());
        shapes.shrink_to_fit();
        let radii = shapes.iter().filter(|shape| !shape.is_empty()).map(|shape| Rounded::of(*shape).radius);
        let largest_radius = radii.fold(0.0, f64::max);
        Self { tree: Tree::new(&shapes), grid: Grid::new(&shapes), largest_radius, shapes }
    }

    /// The obstacles, in the order given.
    #[inline]
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Calls `visit` with the index of each obstacle whose *bounds* intersect `area`, once each, in a
    /// repeatable order.
    #[inline]
    pub fn for_each_near(&self, area: &Aabb, mut visit: impl FnMut(usize)) {
        self.for_each_candidate(area, |index, meets| {
            if meets {
                visit(index as usize);
            }
        });
    }

    /// Calls `visit([area, obstacle], meets)`, so that the caller can do without a branch. `meets` is true once
    /// for each area and obstacle whose bounds intersect.
    #[inline]
    pub(crate) fn for_each_candidate_pair(&self, areas: &[Aabb], mut visit: impl FnMut([u32; 2], bool)) {
        const BATCH: usize = 32;
        for (batch, first) in areas.chunks(BATCH).zip((0..).step_by(BATCH)) {
            self.grid.warm(batch);
            for (area, index) in batch.iter().zip(first..) {
                self.for_each_candidate(area, |obstacle, meets| visit([index, obstacle], meets));
            }
        }
    }

    #[inline]
    fn for_each_candidate(&self, area: &Aabb, mut visit: impl FnMut(u32, bool)) {
        if !area.is_empty() && !self.grid.try_for_each_candidate(area, MOST_FOR_AN_AREA, &mut visit) {
            self.tree.for_each_near(area, &mut |index| visit(index, true));
        }
    }

    /// Calls `visit` with the index of each obstacle that intersects `shape`, once each, in a repeatable order.
    #[inline]
    pub fn for_each_intersecting(&self, shape: &(impl Into<Shape> + Copy), mut visit: impl FnMut(usize)) {
        let shape: Shape = (*shape).into();
        self.for_each_near(&shape.bounds(), |index| {
            if shape.intersects(&self.shapes[index]) {
                visit(index);
            }
        });
    }

    /// Whether any obstacle intersects `shape`: touching counts.
    #[inline]
    pub fn intersects(&self, shape: &(impl Into<Shape> + Copy)) -> bool {
        let mut found = false;
        self.for_each_intersecting(shape, |_| found = true);
        found
    }

    /// Whether any obstacle overlaps `shape`: touching does not count.
    #[inline]
    pub fn overlaps(&self, shape: &(impl Into<Shape> + Copy)) -> bool {
        let shape: Shape = (*shape).into();
        let mut found = false;
        self.for_each_near(&shape.bounds(), |index| found = found || shape.overlaps(&self.shapes[index]));
        found
    }

    /// The nearest [`Ray::cast`] hit with `t <= max_t`, which may be infinite.
    pub fn cast_ray(&self, ray: Ray, max_t: f32) -> Option<ObstacleHit> {
        if !ray.origin.is_finite() || !ray.direction.is_finite() || max_t.is_nan() {
            return None;
        }
        let path = Path::new(&Rounded::point(ray.origin.to_f64()), ray.direction.to_f64());
        self.nearest_hit(&path, max_t, |obstacle| ray.cast(obstacle))
    }

    /// The first [`sweep`](Shape::sweep) hit of `shape` as it moves by `motion`.
    pub fn sweep(&self, shape: &(impl Into<Shape> + Copy), motion: Vec2) -> Option<ObstacleHit> {
        let shape: Shape = (*shape).into();
        if shape.is_empty() || !motion.is_finite() {
            return None;
        }
        let path = Path::new(&Rounded::of(shape), motion.to_f64());
        self.nearest_hit(&path, 1.0, |obstacle| shape.sweep(motion, obstacle))
    }

    fn nearest_hit(
        &self,
        path: &Path,
        max_t: f32,
        cast: impl Fn(&Shape) -> Option<Hit>,
    ) -> Option<ObstacleHit> {
        // A later time may still round to `t`, and every time beyond f32's range does to its greatest value.
        let limit = |t: f32| f64::from(t.next_up());
        let mut nearest: Option<ObstacleHit> = None;
        self.for_each_along(path, limit(max_t), |obstacle| {
            if let Some(hit) = cast(&self.shapes[obstacle])
                && hit.t <= max_t
                && nearest.is_none_or(|best| (hit.t, obstacle) < (best.hit.t, best.obstacle))
            {
                nearest = Some(ObstacleHit { obstacle, hit });
            }
            limit(nearest.map_or(max_t, |best| best.hit.t))
        });
        nearest
    }

    /// Visits at least each obstacle that `path` reaches by the time `limit`. `visit` returns the new limit.
    #[inline]
    fn for_each_along(&self, path: &Path, limit: f64, mut visit: impl FnMut(usize) -> f64) {
        let visit_if = |index, meets: bool| {
            if meets {
                visit(index as usize);
            }
        };
        let area = path.bounds(limit, self.largest_radius);
        if !area.is_some_and(|area| self.grid.try_for_each_candidate(&area, MOST_FOR_A_PATH, visit_if)) {
            self.tree.for_each_along(path, limit, visit);
        }
    }
}

impl Default for Obstacles {
    fn default() -> Self {
        Self::new([] as [Shape; 0])
    }
}

impl fmt::Debug for Obstacles {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Obstacles").field("shapes", &self.shapes).finish_non_exhaustive()
    }
}

impl<S: Into<Shape>> FromIterator<S> for Obstacles {
    fn from_iter<I: IntoIterator<Item = S>>(shapes: I) -> Self {
        Self::new(shapes)
    }
}
