//! Putting bodies into the tree and taking them out, which splits and merges its squares.

use glam::Vec4Swizzles;

use super::Tree;
use super::cell::Key;
use super::node::{LEAF, Leaf, MANY, MAX_LEAF_BODIES, NONE, Node, Quadrant, ROOT, Summary};
use crate::shape::Aabb;
use crate::world::limits::Limits;

/// Room for a body to grow, so that one that turns, or whose sides round differently, is seldom listed anew.
const GROWTH: f32 = 1.0625;

/// How a body is listed.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Listing {
    /// Where the body's bounds may go without a change to the tree.
    pub limits: Limits,
    leaf: u32,
    /// A copy of the body's layers, as the listing is at hand when the tree changes.
    pub layers: u32,
}

impl Listing {
    pub const NONE: Self = Self { limits: Limits::NONE, leaf: NONE, layers: 0 };

    #[inline(always)]
    fn summary(&self) -> Summary {
        Summary { bounds: self.limits.outer(), layers: self.layers }
    }
}

impl Tree {
    /// Takes `slot` out of the tree, and puts it back where it now belongs, if anywhere.
    pub(super) fn relist(&mut self, slot: usize, layers: u32) {
        let listing = core::mem::replace(&mut self.listings[slot], Listing { layers, ..Listing::NONE });
        let near = if listing.leaf == NONE { ROOT } else { self.unlist(slot as u32, &listing) };
        self.limits[slot] = Limits::NONE;
        if layers != 0 && !self.bounds[slot].is_empty() {
            self.list(slot as u32, near);
        }
    }

    #[inline(always)]
    fn key(&self, slot: u32) -> Key {
        Key::new(self.bounds[slot as usize].min, slot)
    }

    /// Lists `slot`, searching from `node`: a body that has moved has seldom gone far.
    fn list(&mut self, slot: u32, mut node: u32) {
        let key = self.key(slot);
        let holds_key = |node: &Node| key.shares_square(node.key, node.bit);
        while !holds_key(&self.nodes[node]) {
            node = self.nodes[node].parent.node();
        }
        loop {
            let lane = key.lane(self.nodes[node].bit);
            let quadrant = Quadrant::new(node, lane);
            let child = self.nodes[node].children[lane];
            if child == NONE {
                let leaf = self.leaves.add(Leaf::default());
                self.attach(quadrant, leaf | LEAF);
                return self.add_to_leaf(slot, key, leaf);
            } else if child & LEAF == 0 {
                node = if holds_key(&self.nodes[child]) { child } else { self.fork(quadrant, child, key) };
            } else if usize::from(self.nodes[node].counts[lane]) < MAX_LEAF_BODIES {
                return self.add_to_leaf(slot, key, child ^ LEAF);
            } else {
                node = self.split(quadrant, child ^ LEAF, key);
            }
        }
    }

    fn add_to_leaf(&mut self, slot: u32, key: Key, leaf: u32) {
        self.leaves[leaf].add(slot);
        let quadrant = self.leaves[leaf].parent;
        let node = &mut self.nodes[quadrant.node()];
        node.counts[quadrant.lane()] += 1;

        let slot = slot as usize;
        let listing = &mut self.listings[slot];
        let square = key.square(node.bit);
        // After a split that undoes a merge, a body's limits are still good.
        let allowed_corners = Aabb::new(listing.limits.low.xy(), listing.limits.high.xy());
        if listing.leaf == NONE || !square.contains(&allowed_corners) {
            let bounds = self.bounds[slot];
            let reach = Aabb::new(square.min, (square.max + bounds.size() * GROWTH).max(bounds.max));
            listing.limits = Limits::between(&Aabb::new(square.max, square.min), &reach);
            self.limits[slot] = self.limits[slot].and(&listing.limits);
        }
        listing.leaf = leaf;
        let summary = node.summary_of(quadrant.lane()).union(listing.summary());
        self.summarise(quadrant, summary);
    }

    /// Puts the least node that holds `key` too between `quadrant` and its `child`, and returns that node.
    fn fork(&mut self, quadrant: Quadrant, child: u32, key: Key) -> u32 {
        let child_key = self.nodes[child].key;
        let bit = key.difference(child_key).ilog2();
        let node = self.nodes.add(Node::new(child_key, bit, quadrant));
        let below = Quadrant::new(node, child_key.lane(bit));
        self.attach(quadrant, node);
        self.attach(below, child);
        self.summarise(below, self.nodes[child].summary());
        node
    }

    /// Replaces a full leaf with the least node that holds its bodies and `key`, and returns that node.
    fn split(&mut self, quadrant: Quadrant, leaf: u32, key: Key) -> u32 {
        let slots = self.leaves[leaf].slots;
        self.leaves.release(leaf);
        let difference = slots.iter().fold(0, |bits, slot| bits | key.difference(self.key(*slot)));
        let node = self.nodes.add(Node::new(key, difference.ilog2(), quadrant));
        self.attach(quadrant, node);
        // Read together, the listings wait for memory once and not one after another.
        core::hint::black_box(slots.iter().fold(0, |sum, slot| sum ^ self.listings[*slot as usize].leaf));
        for slot in slots {
            self.list(slot, node);
        }
        node
    }

    /// Takes `slot` out of its leaf, and returns a node that was above it.
    fn unlist(&mut self, slot: u32, &Listing { limits, leaf, layers }: &Listing) -> u32 {
        self.leaves[leaf].remove(slot);
        let quadrant = self.leaves[leaf].parent;
        let node = &mut self.nodes[quadrant.node()];
        node.counts[quadrant.lane()] -= 1;

        // The leaf's summary may stay as it is unless this body stood out, by its size or its layers.
        let square_size = limits.high.xy() - limits.low.xy();
        let body_size = limits.high.zw() - limits.high.xy();
        let is_like_the_rest =
            body_size.cmple(square_size * 2.0).all() && node.layers[quadrant.lane()] == layers;
        if self.leaves[leaf].len == 0 {
            self.leaves.release(leaf);
            self.attach(quadrant, NONE);
            self.summarise(quadrant, Summary::EMPTY);
        } else if !is_like_the_rest {
            let rest = self.leaves[leaf].slots().iter().map(|&slot| self.listings[slot as usize].summary());
            self.summarise(quadrant, rest.fold(Summary::EMPTY, Summary::union));
        }
        if quadrant.node() == ROOT { ROOT } else { self.prune(quadrant.node()) }
    }

    /// Takes out `node` if it has too few bodies to be split, or only one child. Returns it if it stays, and otherwise its
    /// parent.
    fn prune(&mut self, node: u32) -> u32 {
        let Node { children, parent, counts, .. } = self.nodes[node];
        let mut children = children.into_iter().filter(|child| *child != NONE);
        if counts.iter().sum::<u8>() < MANY {
            self.merge(children, parent);
        } else if let (Some(only_child), None) = (children.next(), children.next()) {
            self.attach(parent, only_child);
        } else {
            return node;
        }
        self.nodes.release(node);
        parent.node()
    }

    /// Replaces `children`, which are leaves, with one leaf at `quadrant`. The bodies' limits lie within the larger
    /// square, so they and its summary stay as they are.
    fn merge(&mut self, children: impl Iterator<Item = u32>, quadrant: Quadrant) {
        let mut all = Leaf::default();
        for leaf in children.map(|child| child ^ LEAF) {
            for &slot in self.leaves[leaf].slots() {
                all.add(slot);
            }
            self.leaves.release(leaf);
        }
        let merged = self.leaves.add(all);
        for &slot in all.slots() {
            self.listings[slot as usize].leaf = merged;
        }
        self.attach(quadrant, merged | LEAF);
        self.nodes[quadrant.node()].counts[quadrant.lane()] = all.len as u8;
    }

    /// Puts `child` at `quadrant`: a node, a leaf whose count is yet to be set, or [`NONE`].
    fn attach(&mut self, quadrant: Quadrant, child: u32) {
        let is_node = child & LEAF == 0;
        let parent = &mut self.nodes[quadrant.node()];
        parent.children[quadrant.lane()] = child;
        parent.counts[quadrant.lane()] = if is_node { MANY } else { 0 };
        if is_node {
            self.nodes[child].parent = quadrant;
        } else if child != NONE {
            self.leaves[child ^ LEAF].parent = quadrant;
        }
    }

    /// Sets the summary at `quadrant`, and those above it as far as they change.
    fn summarise(&mut self, mut quadrant: Quadrant, mut summary: Summary) {
        loop {
            let node = &mut self.nodes[quadrant.node()];
            if node.summary_of(quadrant.lane()) == summary {
                return;
            }
            node.boxes.set(quadrant.lane(), &summary.bounds);
            node.layers[quadrant.lane()] = summary.layers;
            if quadrant.node() == ROOT {
                return;
            }
            summary = node.summary();
            quadrant = node.parent;
        }
    }
}
