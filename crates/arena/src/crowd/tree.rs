//! A bounding volume hierarchy, for the places where the grid is too coarse: piles, and giants.
//!
//! It is built top-down by median splits, and searched by branch and bound, cheaper child first (Ericson,
//! "Real-Time Collision Detection", 2005, chapter 6). A search that stops at its first hit costs about a
//! logarithm, however deeply the shapes lie on one another.

use collide::{Aabb, AnyShape, Circle};
use md3::glam::Vec2;

use crate::crowd::ids::Slot;

const LEAF_ITEMS: usize = 8;
/// A search returns this as its limit when it has its answer.
pub const DONE: f32 = f32::NEG_INFINITY;

/// All that is within `radius` of `core`. It fits a pile of circles far better than a box does.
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

    /// Never more than the true gap between the two, whatever the rounding.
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

impl From<AnyShape> for Volume {
    fn from(shape: AnyShape) -> Self {
        match shape {
            AnyShape::Circle(circle) => circle.into(),
            _ => shape.bounds().into(),
        }
    }
}

#[derive(Clone, Copy)]
struct Node {
    volume: Volume,
    /// The items under it that have not been removed.
    live: u32,
}

/// A node, and the items under it. Node 1 is the root, and node `n` has the children `2n` and `2n + 1`.
#[derive(Clone, Copy)]
struct Subtree {
    node: usize,
    start: usize,
    end: usize,
}

impl Subtree {
    fn children(self) -> Option<[Self; 2]> {
        let Self { node, start, end } = self;
        let middle = start.midpoint(end);
        (end - start > LEAF_ITEMS).then_some([
            Self { node: 2 * node, start, end: middle },
            Self { node: 2 * node + 1, start: middle, end },
        ])
    }
}

#[derive(Default)]
pub struct Tree {
    items: Vec<(Volume, Slot)>,
    nodes: Vec<Node>,
}

impl Tree {
    /// The result depends on the set of items alone, and not on their order.
    pub fn rebuild(&mut self, items: impl Iterator<Item = (Volume, Slot)>) {
        self.items.clear();
        self.items.extend(items);
        let leaves = self.items.len().div_ceil(LEAF_ITEMS).next_power_of_two();
        self.nodes.resize(2 * leaves, Node { volume: Volume::EMPTY, live: 0 });
        self.build(self.root());
    }

    fn root(&self) -> Subtree {
        Subtree { node: 1, start: 0, end: self.items.len() }
    }

    fn build(&mut self, subtree: Subtree) {
        let items = &mut self.items[subtree.start..subtree.end];
        let volume = items.iter().map(|item| item.0).reduce(Volume::union).unwrap_or(Volume::EMPTY);
        self.nodes[subtree.node] = Node { volume, live: items.len() as u32 };
        let Some([low, high]) = subtree.children() else { return items.sort_unstable_by_key(|item| item.1) };

        let doubled_center = |item: &(Volume, Slot)| item.0.core.min + item.0.core.max;
        let (min, max) = items
            .iter()
            .map(doubled_center)
            .fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        let axis = usize::from(max.y - min.y > max.x - min.x);
        // Adding zero makes the two zeros one, and slots break ties, so that every machine splits alike.
        items.select_nth_unstable_by(low.end - low.start, |a, b| {
            (doubled_center(a)[axis] + 0.0).total_cmp(&(doubled_center(b)[axis] + 0.0)).then(a.1.cmp(&b.1))
        });
        self.build(low);
        self.build(high);
    }

    /// Each item's slot, by its index.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.items.iter().map(|item| item.1)
    }

    /// Calls `visit(index, slot)` for at least each item whose `cost` is under `limit`. `visit` returns the new
    /// limit. The cost of a volume must be no more than that of anything inside it. Among equal costs, items near
    /// the index `home` come first.
    pub fn search(
        &self,
        home: usize,
        cost: impl Fn(&Volume) -> f32,
        limit: f32,
        visit: impl FnMut(usize, Slot) -> f32,
    ) {
        let mut search = Search { tree: self, home, cost, limit, visit };
        if !self.items.is_empty() && search.cost_of(self.root()) < limit {
            search.descend(self.root());
        }
    }

    /// Whether `hits` is true of any item. It must be false of those that `shape` does not touch.
    pub fn any(&self, shape: impl Into<Volume>, hits: impl Fn(Slot) -> bool) -> bool {
        const TOUCHING: f32 = f32::MIN_POSITIVE;
        let (shape, mut found) = (shape.into(), false);
        self.search(
            0,
            |volume| volume.gap(&shape),
            TOUCHING,
            |_, slot| {
                found = hits(slot);
                if found { DONE } else { TOUCHING }
            },
        );
        found
    }

    /// Leaves the item at `index` out of later searches.
    pub fn remove(&mut self, index: usize) {
        debug_assert!(!self.items[index].0.core.is_empty(), "it was removed before");
        self.items[index].0 = Volume::EMPTY;
        let mut next = Some(self.root());
        while let Some(subtree) = next {
            self.nodes[subtree.node].live -= 1;
            next = subtree.children().map(|[low, high]| if index < low.end { low } else { high });
        }
    }
}

struct Search<'a, Cost, Visit> {
    tree: &'a Tree,
    home: usize,
    cost: Cost,
    limit: f32,
    visit: Visit,
}

impl<Cost: Fn(&Volume) -> f32, Visit: FnMut(usize, Slot) -> f32> Search<'_, Cost, Visit> {
    fn cost_of(&self, subtree: Subtree) -> f32 {
        let node = &self.tree.nodes[subtree.node];
        if node.live > 0 { (self.cost)(&node.volume) } else { f32::INFINITY }
    }

    fn descend(&mut self, subtree: Subtree) {
        let Some(children) = subtree.children() else {
            for (index, (volume, slot)) in (subtree.start..).zip(&self.tree.items[subtree.start..subtree.end])
            {
                if self.limit > DONE && !volume.core.is_empty() && (self.cost)(volume) < self.limit {
                    self.limit = (self.visit)(index, *slot);
                }
            }
            return;
        };
        let [low, high] = children.map(|child| (self.cost_of(child), child));
        let high_first = high.0 < low.0 || (high.0 == low.0 && self.home >= high.1.start);
        for (cost, child) in if high_first { [high, low] } else { [low, high] } {
            if cost < self.limit {
                self.descend(child);
            }
        }
    }
}
