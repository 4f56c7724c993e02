//! A tree of bounding boxes with four children a node, so that one SIMD step tests a whole node.

use alloc::vec::Vec;

use glam::{Vec2, Vec4};

use crate::scene::Path;
use crate::{Aabb, Shape};

/// Marks a child as an obstacle's index rather than a node's.
const LEAF: u32 = 1 << 31;

/// The tree is balanced, so it has at most 16 levels, and a walk leaves at most three children waiting on each.
const STACK_SIZE: usize = 64;

/// The bounds of four children. An unused lane holds NaN, which fails every comparison.
#[derive(Clone, Debug)]
struct Node {
    min_x: Vec4,
    min_y: Vec4,
    max_x: Vec4,
    max_y: Vec4,
    children: [u32; 4],
}

impl Node {
    const UNUSED: Self =
        Self { min_x: Vec4::NAN, min_y: Vec4::NAN, max_x: Vec4::NAN, max_y: Vec4::NAN, children: [0; 4] };

    fn bounds(&self, lane: usize) -> Aabb {
        Aabb::new(
            Vec2::new(self.min_x[lane], self.min_y[lane]),
            Vec2::new(self.max_x[lane], self.max_y[lane]),
        )
    }

    /// A bit for each child that `area` intersects.
    #[inline(always)]
    fn meeting(&self, area: &Aabb) -> u32 {
        let x = self.min_x.cmple(Vec4::splat(area.max.x)) & self.max_x.cmpge(Vec4::splat(area.min.x));
        let y = self.min_y.cmple(Vec4::splat(area.max.y)) & self.max_y.cmpge(Vec4::splat(area.min.y));
        (x & y).bitmask()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree {
    /// The root comes first.
    nodes: Vec<Node>,
}

/// An obstacle's bounds and index.
type Item = (Aabb, u32);

impl Tree {
    pub fn new(shapes: &[Shape]) -> Self {
        let mut items: Vec<Item> =
            shapes.iter().map(Shape::bounds).zip(0..).filter(|(bounds, _)| !bounds.is_empty()).collect();
        let mut tree = Self::default();
        if !items.is_empty() {
            tree.add_node(&mut items);
        }
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Adds a node over `items`, and returns its bounds and index.
    fn add_node(&mut self, items: &mut [Item]) -> Item {
        let index = self.nodes.len();
        self.nodes.push(Node::UNUSED);
        // Children get a power of four each, as far as they go, so that nearly every node is full.
        let share = 1 << ((items.len() - 1).max(1).ilog2() & !1);
        let (left, right) = split(items, share);
        let ((a, b), (c, d)) = (split(left, share), split(right, share));
        let mut all = Aabb::EMPTY;
        for (lane, quarter) in [a, b, c, d].into_iter().enumerate() {
            let (bounds, child) = match quarter {
                [] => continue,
                [(bounds, obstacle)] => (*bounds, *obstacle | LEAF),
                _ => self.add_node(quarter),
            };
            let node = &mut self.nodes[index];
            (node.min_x[lane], node.min_y[lane]) = bounds.min.into();
            (node.max_x[lane], node.max_y[lane]) = bounds.max.into();
            node.children[lane] = child;
            all = all.union(&bounds);
        }
        (all, index as u32)
    }

    /// Whether `test` holds for an obstacle whose bounds intersect `area`, which is not empty. Stops at the first.
    pub fn any_near(&self, area: &Aabb, test: &mut dyn FnMut(u32) -> bool) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        let (mut stack, mut waiting) = ([0; STACK_SIZE], 1);
        while waiting > 0 {
            waiting -= 1;
            let node = &self.nodes[stack[waiting] as usize];
            let mut lanes = node.meeting(area);
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize % 4];
                lanes &= lanes - 1;
                if child & LEAF == 0 {
                    stack[waiting] = child;
                    waiting += 1;
                } else if test(child & !LEAF) {
                    return true;
                }
            }
        }
        false
    }

    /// Visits each obstacle whose bounds `path` may reach by the time `limit`, roughly the nearest first.
    /// `visit` returns the new limit.
    #[inline]
    pub fn for_each_along(&self, path: &Path, mut limit: f64, mut visit: impl FnMut(usize) -> f64) {
        if self.nodes.is_empty() {
            return;
        }
        let (mut stack, mut waiting) = ([(0.0, 0); STACK_SIZE], 1);
        while waiting > 0 {
            waiting -= 1;
            let (arrival, child) = stack[waiting];
            if arrival > limit {
                continue;
            }
            if child & LEAF != 0 {
                limit = visit((child & !LEAF) as usize);
                continue;
            }
            let (node, first) = (&self.nodes[child as usize], waiting);
            for lane in 0..4 {
                if let Some(arrival) = path.arrival(&node.bounds(lane)) {
                    stack[waiting] = (arrival, node.children[lane]);
                    waiting += 1;
                }
            }
            stack[first..waiting].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        }
    }
}

/// Parts `items` into halves of whole shares, along the axis on which their centres spread most. Ties go by
/// index, so the tree depends on nothing but its input.
fn split(items: &mut [Item], share: usize) -> (&mut [Item], &mut [Item]) {
    let half = items.len().div_ceil(share) / 2 * share;
    if half > 0 {
        let centers = items.iter().map(|(bounds, _)| Aabb::new(bounds.center(), bounds.center()));
        let spread = centers.fold(Aabb::EMPTY, |all, center| all.union(&center)).size();
        let axis = usize::from(spread.y > spread.x);
        items.select_nth_unstable_by(half, |a, b| {
            a.0.center()[axis].total_cmp(&b.0.center()[axis]).then(a.1.cmp(&b.1))
        });
    }
    items.split_at_mut(half)
}
