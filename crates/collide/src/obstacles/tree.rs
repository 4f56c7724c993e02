//! A tree of bounding boxes with four children a node, so that one SIMD step tests a whole node.

use alloc::vec::Vec;

use glam::{Vec2, Vec4};

use crate::dvec2::DVec2;
use crate::rounded::{Rounded, widen};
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

    /// Visits each obstacle whose bounds intersect `area`, which is not empty.
    pub fn for_each_near(&self, area: &Aabb, visit: &mut dyn FnMut(u32)) {
        if self.nodes.is_empty() {
            return;
        }
        let (mut stack, mut waiting) = ([0; STACK_SIZE], 1);
        while waiting > 0 {
            waiting -= 1;
            let node = &self.nodes[stack[waiting] as usize];
            let mut lanes = node.meeting(area);
            while lanes != 0 {
                let child = node.children[lanes.trailing_zeros() as usize % 4];
                lanes &= lanes - 1;
                if child & LEAF != 0 {
                    visit(child & !LEAF);
                } else {
                    stack[waiting] = child;
                    waiting += 1;
                }
            }
        }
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

/// A box that moves in a straight line.
pub(super) struct Path {
    min: DVec2,
    max: DVec2,
    direction: DVec2,
}

impl Path {
    /// Covers the rounding of the bounds to f32, and of a hit's time.
    const SLACK: f64 = 2.0 * f32::EPSILON as f64;

    /// Covers f64's rounding in a hit test, as a fraction of the largest coordinate in it.
    const NOISE: f64 = 1e-14;

    pub fn new(shape: &Rounded, direction: DVec2) -> Self {
        let reach =
            shape.radius + (shape.min.abs().max(shape.max.abs()).max_element() + shape.radius) * Self::NOISE;
        Self { min: shape.min - reach, max: shape.max + reach, direction }
    }

    /// All that the box passes over by the time `limit`, if that is finite, with a margin for the rounding in a
    /// hit test against a circle of `radius`.
    #[inline]
    pub fn bounds(&self, limit: f64, radius: f64) -> Option<Aabb> {
        limit.is_finite().then(|| {
            let travel = self.direction * limit.max(0.0);
            let margin = travel.abs().max_element() * Self::SLACK + radius * Self::NOISE;
            let (min, max) = (self.min + travel.min(DVec2::ZERO), self.max + travel.max(DVec2::ZERO));
            Aabb::new((min - margin).to_f32(), (max + margin).to_f32())
        })
    }

    /// A time no later than the first at which the box meets anything that has these `bounds`.
    #[inline]
    fn arrival(&self, bounds: &Aabb) -> Option<f64> {
        if bounds.is_empty() {
            return None;
        }
        let (min, max) = (widen(bounds.min), widen(bounds.max));
        let noise = min.abs().max(max.abs()).max_element() * Self::NOISE;
        let low = min - (min.abs() * Self::SLACK + noise) - self.max;
        let high = max + (max.abs() * Self::SLACK + noise) - self.min;
        let (mut enter, mut exit) = (0.0, f64::INFINITY);
        for axis in 0..2 {
            let speed = self.direction[axis];
            if speed != 0.0 {
                let (a, b) = (low[axis] / speed, high[axis] / speed);
                (enter, exit) = (a.min(b).max(enter), a.max(b).min(exit));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        enter *= 1.0 - Self::SLACK;
        (enter <= exit).then_some(enter)
    }
}
