//! A bounding volume hierarchy of actors, for the places where the grid is too coarse: piles, and giants.
//!
//! It is built top-down by median splits, and searched by branch and bound, cheaper child first (Ericson,
//! "Real-Time Collision Detection", 2005, chapter 6). A search that stops at its first hit costs about a
//! logarithm, however deeply the shapes lie on one another.

use collide::{Aabb, Circle, Shape};
use md3::glam::Vec2;

use super::Slot;

const MAX_LEAF_ITEMS: usize = 8;

/// The [`Query::limit`] of a search that has its answer.
pub const DONE: f32 = f32::NEG_INFINITY;

/// A search by branch and bound. It is shown at least every actor whose cost is under its limit.
pub trait Query {
    /// No more than the cost of any actor inside `volume`.
    fn cost(&self, volume: &Volume) -> f32;
    /// The cost from which an actor no longer matters, or [`DONE`].
    fn limit(&self) -> f32;
    /// Looks at one actor, which may lower the limit.
    fn visit(&mut self, slot: Slot);
}

/// A bounding volume: all that is within `radius` of `core`. It fits a pile of circles far better than a box does.
#[derive(Clone, Copy)]
pub struct Volume {
    pub core: Aabb,
    pub radius: f32,
}

impl Volume {
    const EMPTY: Self = Self { core: Aabb::EMPTY, radius: 0.0 };

    pub fn point(point: Vec2) -> Self {
        Self { core: Aabb::new(point, point), radius: 0.0 }
    }

    fn union(self, other: Self) -> Self {
        let core = Aabb::new(self.core.min.min(other.core.min), self.core.max.max(other.core.max));
        Self { core, radius: self.radius.max(other.radius) }
    }

    /// The gap between two volumes. It is never more than the true one, whatever the rounding.
    #[inline]
    pub fn gap(&self, other: &Self) -> f32 {
        let apart = (self.core.min - other.core.max).max(other.core.min - self.core.max).max(Vec2::ZERO);
        apart.length() * (1.0 - 1e-5) - (self.radius + other.radius)
    }
}

impl From<Aabb> for Volume {
    fn from(core: Aabb) -> Self {
        Self { core, radius: 0.0 }
    }
}

impl From<Circle> for Volume {
    fn from(circle: Circle) -> Self {
        Self { radius: circle.radius, ..Self::point(circle.center) }
    }
}

impl From<Shape> for Volume {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Circle(circle) => circle.into(),
            _ => shape.bounds().into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Item {
    /// It is empty once the item has been removed.
    volume: Volume,
    slot: Slot,
}

impl Item {
    /// Twice the centre, which orders items as well as the centre does.
    fn doubled_center(&self) -> Vec2 {
        self.volume.core.min + self.volume.core.max
    }
}

#[derive(Clone, Copy)]
struct Node {
    volume: Volume,
    /// How many of the items under this node have not been removed.
    live_items: u32,
}

/// A node, and the range of the items under it. Node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
#[derive(Clone, Copy)]
struct Subtree {
    node: usize,
    start: usize,
    end: usize,
}

impl Subtree {
    /// The lower half of the items and the higher; `None` for a leaf.
    fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start.midpoint(end);
        let low = Self { node: 2 * node, start, end: middle };
        let high = Self { node: 2 * node + 1, start: middle, end };
        (end - start > MAX_LEAF_ITEMS).then_some([low, high])
    }
}

/// Items that are near each other in the arena have indexes near each other.
#[derive(Default)]
pub struct Tree {
    items: Vec<Item>,
    nodes: Vec<Node>,
}

impl Tree {
    /// Builds the tree anew. The result depends on the set of items alone, and not on their order.
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Volume, Slot)>) {
        self.items.clear();
        self.items.extend(items.map(|(volume, slot)| Item { volume, slot }));
        let leaves = self.items.len().div_ceil(MAX_LEAF_ITEMS).next_power_of_two();
        self.nodes.resize(2 * leaves, Node { volume: Volume::EMPTY, live_items: 0 });
        self.build(self.root());
    }

    fn root(&self) -> Subtree {
        Subtree { node: 1, start: 0, end: self.items.len() }
    }

    fn build(&mut self, subtree: Subtree) {
        let items = &mut self.items[subtree.start..subtree.end];
        let volume = items.iter().map(|item| item.volume).reduce(Volume::union).unwrap_or(Volume::EMPTY);
        self.nodes[subtree.node] = Node { volume, live_items: items.len() as u32 };
        let Some([low, high]) = subtree.children() else {
            items.sort_unstable_by_key(|item| item.slot);
            return;
        };

        // Adding zero makes the two zeros one, and slots break ties, so that every machine splits alike.
        let axis = widest_axis(items);
        let place = |item: &Item| item.doubled_center()[axis] + 0.0;
        items.select_nth_unstable_by(low.end - low.start, |a, b| {
            place(a).total_cmp(&place(b)).then(a.slot.cmp(&b.slot))
        });
        self.build(low);
        self.build(high);
    }

    /// The items' slots, in the order of their indexes.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.items.iter().map(|item| item.slot)
    }

    /// Runs `query` on the items that `admits` is true of; it is given each one's index and slot. Among equal costs,
    /// items whose index is near `home` come first.
    pub fn search(&self, home: usize, query: &mut impl Query, admits: impl FnMut(usize, Slot) -> bool) {
        let mut search = Search { tree: self, home, limit: query.limit(), query, admits };
        if !self.items.is_empty() && search.cost_of(self.root()) < search.limit {
            search.descend(self.root());
        }
    }

    /// Whether `hits` is true of any item. It must be false of those that `shape` does not touch.
    pub fn any(&self, shape: impl Into<Volume>, hits: impl Fn(Slot) -> bool) -> bool {
        let mut query = AnyHit { shape: shape.into(), hits, found: false };
        self.search(0, &mut query, |_, _| true);
        query.found
    }

    /// Leaves the item at `index` out of later searches.
    pub fn remove(&mut self, index: usize) {
        debug_assert!(!self.items[index].volume.core.is_empty(), "the item was removed before");
        self.items[index].volume = Volume::EMPTY;
        let mut next = Some(self.root());
        while let Some(subtree) = next {
            self.nodes[subtree.node].live_items -= 1;
            next = subtree.children().map(|[low, high]| if index < low.end { low } else { high });
        }
    }
}

/// The axis along which the items' centres are spread the most.
fn widest_axis(items: &[Item]) -> usize {
    let mut low = Vec2::MAX;
    let mut high = Vec2::MIN;
    for item in items {
        low = low.min(item.doubled_center());
        high = high.max(item.doubled_center());
    }
    usize::from(high.y - low.y > high.x - low.x)
}

/// One call of [`Tree::search`], under way.
struct Search<'a, Q, Admits> {
    tree: &'a Tree,
    home: usize,
    /// The query's limit, which changes only when it visits an item.
    limit: f32,
    query: &'a mut Q,
    admits: Admits,
}

impl<Q: Query, Admits: FnMut(usize, Slot) -> bool> Search<'_, Q, Admits> {
    fn cost_of(&self, subtree: Subtree) -> f32 {
        let node = &self.tree.nodes[subtree.node];
        if node.live_items > 0 { self.query.cost(&node.volume) } else { f32::INFINITY }
    }

    fn descend(&mut self, subtree: Subtree) {
        let Some([low, high]) = subtree.children() else { return self.visit_leaf(subtree) };
        let low_cost = self.cost_of(low);
        let high_cost = self.cost_of(high);
        let mut in_order = [(low_cost, low), (high_cost, high)];
        if high_cost < low_cost || (high_cost == low_cost && self.home >= high.start) {
            in_order.reverse();
        }
        for (cost, child) in in_order {
            if cost < self.limit {
                self.descend(child);
            }
        }
    }

    #[inline(always)]
    fn visit_leaf(&mut self, leaf: Subtree) {
        for (index, item) in (leaf.start..).zip(&self.tree.items[leaf.start..leaf.end]) {
            let is_removed = item.volume.core.is_empty();
            let matters = self.limit > DONE && !is_removed && self.query.cost(&item.volume) < self.limit;
            if matters && (self.admits)(index, item.slot) {
                self.query.visit(item.slot);
                self.limit = self.query.limit();
            }
        }
    }
}

/// The query of [`Tree::any`].
struct AnyHit<Hits> {
    shape: Volume,
    hits: Hits,
    found: bool,
}

impl<Hits: Fn(Slot) -> bool> Query for AnyHit<Hits> {
    fn cost(&self, volume: &Volume) -> f32 {
        volume.gap(&self.shape)
    }

    fn limit(&self) -> f32 {
        // The limit is just above zero, since touching counts.
        if self.found { DONE } else { f32::MIN_POSITIVE }
    }

    fn visit(&mut self, slot: Slot) {
        self.found = (self.hits)(slot);
    }
}
