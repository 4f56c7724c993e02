//! A tree of bounding boxes with four children a node, so that one SIMD step tests a whole node.

use alloc::vec::Vec;

use crate::quad::{Quad, set_bits};
use crate::scene::Path;
use crate::{Aabb, Shape};

/// Marks a child as an obstacle's index rather than a node's.
const LEAF: u32 = 1 << 31;

/// The tree is balanced, so it has at most 16 levels, and a walk leaves at most three children waiting on each.
const STACK_SIZE: usize = 64;

#[derive(Clone, Debug)]
struct Node {
    /// The children's bounds; NaN in an unused lane.
    boxes: Quad,
    children: [u32; 4],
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
        self.nodes.push(Node { boxes: Quad::NAN, children: [0; 4] });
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
            node.boxes.set(lane, &bounds);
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
            for lane in set_bits(node.boxes.meeting(area)) {
                let child = node.children[lane % 4];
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
    /// `visit` returns the new limit. Those whose bounds intersect `done` are left out.
    #[inline]
    pub fn for_each_along(
        &self,
        path: &Path,
        mut limit: f64,
        done: &Aabb,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        if self.nodes.is_empty() {
            return;
        }
        let meeting_done = |boxes: &Quad| if done.is_empty() { 0 } else { boxes.meeting(done) };
        let (slabs, mut stack, mut waiting) = (path.slabs(), [(0.0f32, 0); STACK_SIZE], 1);
        while waiting > 0 {
            waiting -= 1;
            let (arrival, child) = stack[waiting];
            if f64::from(arrival) > limit {
                continue;
            }
            if child & LEAF != 0 {
                limit = visit((child & !LEAF) as usize);
                continue;
            }
            let (node, first) = (&self.nodes[child as usize], waiting);
            let (arrivals, meeting_done) =
                (slabs.arrivals(&node.boxes).to_array(), meeting_done(&node.boxes));
            for (lane, (arrival, child)) in arrivals.into_iter().zip(node.children).enumerate() {
                let is_done = (child & LEAF != 0) & (meeting_done >> lane & 1 != 0);
                stack[waiting] = (arrival, child);
                waiting += usize::from((f64::from(arrival) <= limit) & !is_done);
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
