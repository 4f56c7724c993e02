//! Answers many queries about actors in one tick: by the grid while that is cheap, and by a tree once it has not been.

use collide::Aabb;

use super::tree::{DONE, Query, Tree, Volume};
use super::{Crowd, Slot};

/// Building a tree costs about as much as looking at each actor this many times. Waiting until that much has
/// been spent on the grid keeps the whole within twice the better choice.
const MAX_GRID_LOOKS_PER_ACTOR: usize = 32;

/// Runs queries on a crowd that does not move between them.
#[derive(Default)]
pub struct ActorSearch {
    /// How many actors the grid has given since the last reset.
    grid_looks: usize,
    tree: Tree,
    tree_is_built: bool,
    /// The tree's items that the current query found to have lost their volume.
    stale_items: Vec<usize>,
}

impl ActorSearch {
    /// Call whenever actors have moved.
    pub fn reset(&mut self) {
        self.grid_looks = 0;
        self.tree_is_built = false;
    }

    /// Runs `query` on the actors that have a `volume`. `area` holds the position of every one that could matter.
    ///
    /// An actor may lose its volume between queries, but not change it.
    #[inline]
    pub fn run(
        &mut self,
        crowd: &Crowd,
        area: Aabb,
        volume: impl Fn(Slot) -> Option<Volume>,
        query: &mut impl Query,
    ) {
        if self.grid_looks > MAX_GRID_LOOKS_PER_ACTOR * crowd.roster.len() {
            return self.run_on_tree(crowd, volume, query);
        }
        for slot in crowd.grid.near(area) {
            self.grid_looks += 1;
            if volume(slot).is_some() {
                query.visit(slot);
                if query.limit() == DONE {
                    break;
                }
            }
        }
    }

    fn run_on_tree(
        &mut self,
        crowd: &Crowd,
        volume: impl Fn(Slot) -> Option<Volume>,
        query: &mut impl Query,
    ) {
        if !self.tree_is_built {
            self.tree.rebuild(Slot::all(crowd.roster.len()).filter_map(|slot| Some((volume(slot)?, slot))));
            self.tree_is_built = true;
        }
        self.tree.search(0, query, |index, slot| {
            let has_volume = volume(slot).is_some();
            if !has_volume {
                self.stale_items.push(index);
            }
            has_volume
        });
        for index in self.stale_items.drain(..) {
            self.tree.remove(index);
        }
    }
}
