//! Finds the obstacles along a path: by the grid near its start, and by the tree beyond.
//!
//! Among many obstacles most paths end within a cell or two. The grid reaches those in two reads of memory, where the
//! tree takes one for each of its levels.

use super::Obstacles;
use crate::Aabb;
use crate::quad::Quad;
use crate::scene::Path;

/// With more listings than this in a row of the grid, the tree is quicker. It can stop at a path's first hit.
const MOST_LISTINGS: u32 = 32;
/// Up to this many in a row, it is quicker to visit all that are near a short path than to sift them.
const MOST_UNSIFTED: u32 = 16;
/// How far a long path is followed through the grid at each stage, in cells from its start.
const STAGES: [f64; 2] = [0.8, 2.0];
/// A path of under this many cells is short.
const SHORT: f64 = 0.5;

impl Obstacles {
    /// [`Scene::for_each_along`](crate::scene::Scene::for_each_along), by index.
    #[inline]
    pub(super) fn for_each_index_along(
        &self,
        path: &Path,
        mut limit: f64,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        let cell_time = self.grid.crossing_time(path.direction.to_f32());
        if limit < SHORT * cell_time
            && let Some(area) = path.bounds(limit, self.largest_radius)
            && self.grid.try_for_each_candidate(&area, MOST_UNSIFTED, |index, meets| {
                if meets {
                    visit(index as usize);
                }
            })
        {
            return;
        }

        // Each stage's area holds the last one's, whose obstacles are done with.
        let (slabs, mut done) = (path.slabs(), Aabb::EMPTY);
        for cells in STAGES {
            let until = limit.min(cells * cell_time);
            let Some(area) = path.bounds(until, self.largest_radius) else { break };
            let mut is_open_space = true;
            let sift = |index: u32, bounds: &Aabb, meets: bool| {
                is_open_space = false;
                let arrival = slabs.arrivals(&Quad::new([bounds; 4])).x;
                if meets & !bounds.intersects(&done) & (f64::from(arrival) <= limit) {
                    limit = visit(index as usize);
                }
            };
            if !self.grid.try_for_each_listing(&area, MOST_LISTINGS, sift) {
                break;
            }
            if limit <= until {
                return;
            }
            if is_open_space {
                break;
            }
            done = area;
        }
        self.tree.for_each_along(path, limit, &done, visit);
    }
}
