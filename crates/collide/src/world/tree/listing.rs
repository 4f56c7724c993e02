//! Putting bodies into the tree and taking them out, which splits and merges its squares.

use glam::{Vec2, Vec4};

use super::Tree;
use super::cell::Key;
use super::node::{LEAF, Leaf, MANY, MAX_LEAF_BODIES, NONE, Node, Quadrant, ROOT, Summary};
use crate::shape::Aabb;
use crate::slide::Path;

/// Room for a body to grow, so that one that turns, or whose sides round differently, is seldom listed anew.
const GROWTH: f32 = 1.0625;

/// How a body is listed, and so where its bounds may go without a change to the tree.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(super) struct Listing {
    /// The least corner of the bounds must stay in this square.
    square: Aabb,
    /// The greatest corner must go no farther than this.
    reach: Vec2,
    pub leaf: u32,
    /// Where the leaf hangs. With it, the leaf and its node wait for memory at once and not one after the other.
    quadrant: Quadrant,
}

impl Listing {
    pub const NONE: Self =
        Self { square: Aabb::EMPTY, reach: Vec2::NEG_INFINITY, leaf: NONE, quadrant: Quadrant::new(ROOT, 0) };

    /// The listing of a body that has these `bounds` and may never move, before it is given a leaf.
    pub fn still(bounds: &Aabb) -> Self {
        Self { square: Aabb::new(bounds.min, bounds.min), reach: bounds.max, ..Self::NONE }
    }

    #[inline(always)]
    fn is_still(&self) -> bool {
        self.square.min == self.square.max
    }

    /// Lets a body that has these `bounds` go anywhere in `square`.
    #[inline(always)]
    fn cover(&mut self, square: Aabb, bounds: &Aabb) {
        self.square = square;
        self.reach = (square.max + bounds.size() * GROWTH).max(bounds.max);
    }

    /// Whether the listing holds for a body that has these `bounds`. It never does for empty ones.
    #[inline(always)]
    pub fn allows(&self, bounds: &Aabb) -> bool {
        let least = Vec4::from((self.square.min, bounds.min));
        let most = Vec4::from((self.square.max, self.reach));
        (least.cmple(bounds.sides()) & bounds.sides().cmple(most)).all()
    }

    /// The box around all the bounds that the listing allows, with the slack that a path needs.
    #[inline(always)]
    fn bounds(&self) -> Aabb {
        let bounds = Aabb::new(self.square.min, self.reach);
        bounds.expanded(Path::slack_for(&bounds))
    }

    #[inline(always)]
    fn summary(&self, layers: u32) -> Summary {
        Summary { bounds: self.bounds(), layers }
    }
}

impl Tree {
    /// Gives `slot` these `bounds`, which its listing does not allow.
    #[inline(never)]
    pub(super) fn move_beyond_listing(&mut self, slot: usize, bounds: Aabb) {
        if self.listings[slot].is_still() {
            self.wake(slot);
        }
        if !self.try_set_bounds(slot, &bounds) {
            self.relist(slot, bounds, self.layers[slot], Listing::NONE);
        }
    }

    /// Lets the still body in `slot` go anywhere in its leaf's square.
    fn wake(&mut self, slot: usize) {
        let Listing { leaf, quadrant, .. } = self.listings[slot];
        let square = self.key(slot as u32).square(self.nodes[quadrant.node()].bit);
        self.listings[slot].cover(square, &self.bounds[slot]);
        self.extend_summary(slot, quadrant);
        let leaf = &mut self.leaves[leaf];
        let bit = 1 << leaf.place_of(slot as u32);
        leaf.bands.rearrange(|bits| bits & !bit);
    }

    /// Takes `slot` out of the tree, gives it these `bounds` and `layers`, and puts it back where it then belongs, if anywhere.
    /// It keeps the `fresh` listing, unless that is [`Listing::NONE`].
    pub(super) fn relist(&mut self, slot: usize, bounds: Aabb, layers: u32, fresh: Listing) {
        let listing = core::mem::replace(&mut self.listings[slot], Listing::NONE);
        let key = Key::new(bounds.min, slot as u32);
        let mut near = ROOT;
        if listing.leaf != NONE {
            self.prefetch(&listing, key);
            near = self.unlist(slot as u32, &listing);
        }
        self.bounds[slot] = bounds;
        self.layers[slot] = layers;
        if layers != 0 && !bounds.is_empty() {
            self.listings[slot] = fresh;
            self.list(slot as u32, key, near);
        }
    }

    /// Reads what moving a body from its `listing` to `key` will need. With no work between them these reads wait for memory
    /// at once, where the move would wait for one after another.
    #[inline(always)]
    fn prefetch(&self, listing: &Listing, key: Key) {
        let ends = |leaf: u32| self.leaves[leaf].len ^ self.leaves[leaf].slots[MAX_LEAF_BODIES - 1];
        let mut sum = ends(listing.leaf) ^ self.nodes[listing.quadrant.node()].boxes.min[0].x.to_bits();
        let mut child = self.ancestor_for(key, listing.quadrant.node());
        while child & LEAF == 0 {
            let node = &self.nodes[child];
            sum ^= node.boxes.min[0].x.to_bits();
            child = node.children[key.lane(node.bit)];
        }
        core::hint::black_box(if child == NONE { sum } else { sum ^ ends(child ^ LEAF) });
    }

    /// The first node from `node` upwards whose square holds `key`.
    #[inline(always)]
    fn ancestor_for(&self, key: Key, mut node: u32) -> u32 {
        while !self.nodes[node].holds(key) {
            node = self.nodes[node].parent.node();
        }
        node
    }

    #[inline(always)]
    fn key(&self, slot: u32) -> Key {
        Key::new(self.bounds[slot as usize].min, slot)
    }

    /// Lists `slot`, searching from `node`: a body that has moved has seldom gone far.
    fn list(&mut self, slot: u32, key: Key, node: u32) {
        let mut node = self.ancestor_for(key, node);
        loop {
            let lane = key.lane(self.nodes[node].bit);
            let quadrant = Quadrant::new(node, lane);
            let child = self.nodes[node].children[lane];
            if child == NONE {
                let leaf = self.leaves.add(Leaf::default());
                self.attach(quadrant, leaf | LEAF);
                return self.add_to_leaf(slot, key, quadrant, leaf);
            } else if child & LEAF == 0 {
                node = if self.nodes[child].holds(key) { child } else { self.fork(quadrant, child, key) };
            } else if usize::from(self.nodes[node].counts[lane]) < MAX_LEAF_BODIES {
                return self.add_to_leaf(slot, key, quadrant, child ^ LEAF);
            } else {
                node = self.split(quadrant, child ^ LEAF, key);
            }
        }
    }

    fn add_to_leaf(&mut self, slot: u32, key: Key, quadrant: Quadrant, leaf: u32) {
        let node = &mut self.nodes[quadrant.node()];
        node.counts[quadrant.lane()] += 1;

        let slot = slot as usize;
        let listing = &mut self.listings[slot];
        let square = key.square(node.bit);
        // After a split that undoes a merge, a body's listing is still good.
        if listing.square.is_empty() || !square.contains(&listing.square) {
            listing.cover(square, &self.bounds[slot]);
        }
        self.enter(slot, quadrant, leaf, &square);
        self.extend_summary(slot, quadrant);
    }

    /// Makes `slot` one of the bodies of `leaf`, which hangs at `quadrant` and covers `square`.
    #[inline(always)]
    fn enter(&mut self, slot: usize, quadrant: Quadrant, leaf: u32, square: &Aabb) {
        let listing = &mut self.listings[slot];
        listing.leaf = leaf;
        listing.quadrant = quadrant;
        let leaf = &mut self.leaves[leaf];
        leaf.add(slot as u32);
        if listing.is_still() {
            leaf.bands.mark(leaf.place_of(slot as u32), &listing.bounds(), square);
        }
    }

    /// Makes the summary at `quadrant` cover the listing of `slot` too.
    #[inline(always)]
    fn extend_summary(&mut self, slot: usize, quadrant: Quadrant) {
        let own = self.listings[slot].summary(self.layers[slot]);
        self.summarise(quadrant, self.nodes[quadrant.node()].summary_of(quadrant.lane()).union(own));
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
        // Read together, the listings and the bounds wait for memory once and not one after another.
        core::hint::black_box(slots.iter().fold(0, |sum, slot| sum ^ self.listings[*slot as usize].leaf));
        let keys = slots.map(|slot| self.key(slot));
        let difference = keys.iter().fold(0, |bits, other| bits | key.difference(*other));
        let node = self.nodes.add(Node::new(key, difference.ilog2(), quadrant));
        self.attach(quadrant, node);
        for (slot, key) in slots.into_iter().zip(keys) {
            self.list(slot, key, node);
        }
        node
    }

    /// Takes `slot` out of its leaf, and returns a node that was above it.
    fn unlist(&mut self, slot: u32, &Listing { square, reach, leaf, quadrant }: &Listing) -> u32 {
        let layers = self.layers[slot as usize];
        let node = &mut self.nodes[quadrant.node()];
        node.counts[quadrant.lane()] -= 1;
        self.leaves[leaf].remove(slot);

        // The leaf's summary may stay as it is unless this body stood out, by its size or its layers.
        let square_size = square.max - square.min;
        let body_size = reach - square.max;
        let is_like_the_rest =
            body_size.cmple(square_size * 2.0).all() && node.layers[quadrant.lane()] == layers;
        if node.counts[quadrant.lane()] == 0 {
            self.leaves.release(leaf);
            self.attach(quadrant, NONE);
            self.summarise(quadrant, Summary::EMPTY);
        } else if !is_like_the_rest {
            let summary_of = |&slot: &u32| self.listings[slot as usize].summary(self.layers[slot as usize]);
            let rest = self.leaves[leaf].slots().iter().map(summary_of);
            self.summarise(quadrant, rest.fold(Summary::EMPTY, Summary::union));
        }
        if quadrant.node() == ROOT { ROOT } else { self.prune(quadrant.node()) }
    }

    /// Takes out `node` if it has too few bodies to be split, or only one child. Returns it if it stays, and otherwise its
    /// parent.
    fn prune(&mut self, node: u32) -> u32 {
        let Node { children, parent, counts, key, .. } = self.nodes[node];
        let mut children = children.into_iter().filter(|child| *child != NONE);
        if counts.iter().sum::<u8>() < MANY {
            self.merge(children, parent, key);
        } else if let (Some(only_child), None) = (children.next(), children.next()) {
            self.attach(parent, only_child);
        } else {
            return node;
        }
        self.nodes.release(node);
        parent.node()
    }

    /// Replaces `children`, which are leaves, with one leaf at `quadrant`, which holds `key`. The bodies' squares lie within
    /// the larger square, so they and its summary stay as they are.
    fn merge(&mut self, children: impl Iterator<Item = u32>, quadrant: Quadrant, key: Key) {
        let square = key.square(self.nodes[quadrant.node()].bit);
        let merged = self.leaves.add(Leaf::default());
        for leaf in children.map(|child| child ^ LEAF) {
            for at in 0..self.leaves[leaf].slots().len() {
                self.enter(self.leaves[leaf].slots()[at] as usize, quadrant, merged, &square);
            }
            self.leaves.release(leaf);
        }
        self.attach(quadrant, merged | LEAF);
        self.nodes[quadrant.node()].counts[quadrant.lane()] = self.leaves[merged].len as u8;
    }

    /// Puts `child` at `quadrant`: a node, a leaf whose count is yet to be set, or [`NONE`].
    fn attach(&mut self, quadrant: Quadrant, child: u32) {
        let is_node = child & LEAF == 0;
        let parent = &mut self.nodes[quadrant.node()];
        parent.children[quadrant.lane()] = child;
        parent.counts[quadrant.lane()] = if is_node { MANY } else { 0 };
        if is_node {
            self.nodes[child].parent = quadrant;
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
