//! Answers many searches in one tick: by the grid while that is cheap, and by a tree once it has not been.

use collide::Aabb;

use crate::crowd::Crowd;
use crate::crowd::ids::Slot;
use crate::crowd::tree::{DONE, Tree, Volume};

/// Building a tree costs about as much as looking at each actor this many times. Waiting until that much has
/// been spent on the grid keeps the whole within twice the better choice.
const LOOKS_PER_ACTOR: usize = 32;

/// What a search is for.
pub trait Query {
    /// Holds the position of every actor that could matter.
    fn area(&self) -> Aabb;
    /// As for [`Tree::search`].
    fn cost(&self, volume: &Volume) -> f32;
    fn limit(&self) -> f32;
    /// Looks at one actor, which may lower the limit.
    fn visit(&mut self, slot: Slot);
}

#[derive(Default)]
pub struct Finder {
    looks: usize,
    tree: Tree,
    tree_is_built: bool,
    gone: Vec<usize>,
}

impl Finder {
    /// Call whenever actors have moved.
    pub fn reset(&mut self) {
        (self.looks, self.tree_is_built) = (0, false);
    }

    /// Shows `query` the actors that have a `volume`. One may lose its volume between searches, but not change it.
    #[inline]
    pub fn search(&mut self, crowd: &Crowd, volume: impl Fn(Slot) -> Option<Volume>, query: &mut impl Query) {
        if self.looks <= LOOKS_PER_ACTOR * crowd.roster.len() {
            for slot in crowd.grid.near(query.area()) {
                self.looks += 1;
                if volume(slot).is_some() {
                    query.visit(slot);
                    if query.limit() == DONE {
                        break;
                    }
                }
            }
            return;
        }
        if !std::mem::replace(&mut self.tree_is_built, true) {
            self.tree.rebuild(Slot::all(crowd.roster.len()).filter_map(|slot| Some((volume(slot)?, slot))));
        }
        let (limit, query) = (query.limit(), std::cell::RefCell::new(query));
        self.tree.search(
            0,
            |volume| query.borrow().cost(volume),
            limit,
            |index, slot| {
                match volume(slot) {
                    Some(_) => query.borrow_mut().visit(slot),
                    None => self.gone.push(index),
                }
                query.borrow().limit()
            },
        );
        self.gone.drain(..).for_each(|index| self.tree.remove(index));
    }
}
