//! The world's index: a loose quadtree (Ulrich, "Loose Octrees", 2000) with its empty levels left out, as in a
//! PATRICIA trie.
//!
//! A body is listed once, in the square that holds the least corner of its bounds. A square's box covers its bodies
//! wherever in the square they go, so most moves write nothing but the new bounds. A square is split exactly when it
//! has more than [`LEAF_SIZE`] bodies, and a leaf is kept in order. So the order of a search depends only on where
//! the bodies are now, and a world that was saved and loaded answers as the original does.

mod cell;
mod search;

use alloc::vec;
use alloc::vec::Vec;

use cell::Key;
use glam::{Vec2, Vec4Swizzles};

use super::limits::Limits;
use super::pool::Pool;
use crate::Aabb;
use crate::quad::Quad;

const LEAF_SIZE: usize = 28;

/// More than a leaf can hold.
const MANY: u8 = LEAF_SIZE as u8 + 1;

/// Room for a body to grow, so that one that turns, or whose sides round differently, is seldom listed anew.
const GROWTH: f32 = 1.0625;

/// Marks a child as a leaf's index rather than a node's.
const LEAF: u32 = 1 << 31;

/// No child, or no leaf.
const NONE: u32 = u32::MAX;

/// It is always there, however few the bodies.
const ROOT: u32 = 0;

/// A quadrant of a node.
#[derive(Clone, Copy, Debug, Default)]
struct Place(u32);

impl Place {
    fn new(node: u32, lane: usize) -> Self {
        Self(node << 2 | lane as u32)
    }

    fn node(self) -> u32 {
        self.0 >> 2
    }

    fn lane(self) -> usize {
        self.0 as usize & 3
    }
}

/// What a search needs to know of a child before it goes in.
#[derive(Clone, Copy, PartialEq)]
struct Summary {
    bounds: Aabb,
    layers: u32,
}

impl Summary {
    const EMPTY: Self = Self { bounds: Aabb::EMPTY, layers: 0 };

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        let (a, b) = (self.bounds, other.bounds);
        let corner = |is_first, first, second| Vec2::select(is_first, first, second);
        Self {
            bounds: Aabb::new(
                corner(a.min.cmplt(b.min), a.min, b.min),
                corner(a.max.cmpgt(b.max), a.max, b.max),
            ),
            layers: self.layers | other.layers,
        }
    }
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Node {
    boxes: Quad,
    /// All the layers below each child; none in an unused lane.
    layers: [u32; 4],
    children: [u32; 4],
    /// Every key below has the same bits as this one above `bit`.
    key: Key,
    bit: u32,
    parent: Place,
    /// The bodies in each child that is a leaf, and [`MANY`] for a node.
    counts: [u8; 4],
}

impl Node {
    fn new(key: Key, bit: u32, parent: Place) -> Self {
        Self {
            boxes: Quad::new([&Aabb::EMPTY; 4]),
            layers: [0; 4],
            children: [NONE; 4],
            key,
            bit,
            parent,
            counts: [0; 4],
        }
    }

    #[inline(always)]
    fn summary_of(&self, lane: usize) -> Summary {
        Summary { bounds: self.boxes.get(lane), layers: self.layers[lane] }
    }

    fn summary(&self) -> Summary {
        (1..4).fold(self.summary_of(0), |all, lane| all.union(self.summary_of(lane)))
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Leaf {
    len: u32,
    parent: Place,
    /// In rising order. The places after them hold some slot too, so that a search can read four at a time.
    slots: [u32; LEAF_SIZE],
}

impl Leaf {
    #[inline(always)]
    fn slots(&self) -> &[u32] {
        &self.slots[..self.len as usize]
    }

    fn add(&mut self, slot: u32) {
        let (at, len) = (self.slots().iter().filter(|other| **other < slot).count(), self.len as usize);
        self.slots.copy_within(at..len, at + 1);
        (self.slots[at], self.len) = (slot, self.len + 1);
    }

    fn remove(&mut self, slot: u32) {
        let at = self.slots().iter().filter(|other| **other < slot).count();
        self.slots.copy_within(at + 1..self.len as usize, at);
        self.len -= 1;
    }
}

/// How a body is listed.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Listing {
    /// Where its bounds may go without a change to the tree.
    limits: Limits,
    leaf: u32,
    /// A copy, as this is at hand when the tree changes.
    layers: u32,
}

impl Listing {
    const NONE: Self = Self { limits: Limits::NONE, leaf: NONE, layers: 0 };
}

/// The bounds and layers of each slot. One that is empty, or in no layer, is not listed.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    bounds: Vec<Aabb>,
    limits: Vec<Limits>,
    layers: Vec<u32>,
    listings: Vec<Listing>,
    nodes: Pool<Node>,
    leaves: Pool<Leaf>,
}

impl Default for Tree {
    fn default() -> Self {
        let mut nodes = Pool::default();
        nodes.add(Node::new(Key::default(), Key::TOP_BIT, Place::default()));
        Self {
            bounds: vec![],
            limits: vec![],
            layers: vec![],
            listings: vec![],
            nodes,
            leaves: Pool::default(),
        }
    }
}

impl Tree {
    pub fn add_slot(&mut self) {
        self.bounds.push(Aabb::EMPTY);
        self.limits.push(Limits::NONE);
        self.layers.push(0);
        self.listings.push(Listing::NONE);
    }

    /// By slot.
    #[inline(always)]
    pub fn bounds(&self) -> &[Aabb] {
        &self.bounds
    }

    #[inline(always)]
    pub fn layers(&self, slot: usize) -> u32 {
        self.layers[slot]
    }

    /// Says whether `bounds` are within the slot's [limits](Self::set_limits). If not, [`update`](Self::update) is due.
    #[inline(always)]
    pub fn set_bounds(&mut self, slot: usize, bounds: Aabb) -> bool {
        self.bounds[slot] = bounds;
        self.limits[slot].allow(&bounds)
    }

    /// Makes the slot's limits those of its listing and the owner's `own` together, so that a move has only one test to
    /// pass. They last until it is listed anew.
    #[inline(always)]
    pub fn set_limits(&mut self, slot: usize, own: &Limits) {
        self.limits[slot] = self.listings[slot].limits.and(own);
    }

    #[inline]
    pub fn update(&mut self, slot: usize) {
        if !self.listings[slot].limits.allow(&self.bounds[slot]) {
            self.relist(slot, self.listings[slot].layers);
        }
    }

    pub fn set_layers(&mut self, slot: usize, layers: u32) {
        self.layers[slot] = layers;
        self.relist(slot, layers);
    }

    fn relist(&mut self, slot: usize, layers: u32) {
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
        while key.difference(self.nodes[node].key) >> self.nodes[node].bit > 1 {
            node = self.nodes[node].parent.node();
        }
        loop {
            let place = Place::new(node, key.lane(self.nodes[node].bit));
            node = match self.nodes[node].children[place.lane()] {
                NONE => {
                    let leaf = self.leaves.add(Leaf::default());
                    self.attach(place, leaf | LEAF);
                    return self.add_to_leaf(slot, key, leaf);
                }
                child if child & LEAF == 0 => match key.difference(self.nodes[child].key) {
                    difference if difference >> self.nodes[child].bit <= 1 => child,
                    difference => self.fork(place, child, difference.ilog2()),
                },
                child if usize::from(self.nodes[node].counts[place.lane()]) < LEAF_SIZE => {
                    return self.add_to_leaf(slot, key, child ^ LEAF);
                }
                child => self.split(place, child ^ LEAF, key),
            };
        }
    }

    fn add_to_leaf(&mut self, slot: u32, key: Key, leaf: u32) {
        self.leaves[leaf].add(slot);
        let place = self.leaves[leaf].parent;
        let node = &self.nodes[place.node()];
        let (square, listing) = (key.quadrant(node.bit), &mut self.listings[slot as usize]);
        // After a split that undoes a merge, a body's limits are still good.
        if listing.leaf == NONE
            || !square.holds(&Aabb::new(listing.limits.low.xy(), listing.limits.high.xy()))
        {
            let bounds = self.bounds[slot as usize];
            let reach = Aabb::new(square.min, (square.max + bounds.size() * GROWTH).max(bounds.max));
            listing.limits = Limits::between(&Aabb::new(square.max, square.min), &reach);
            self.limits[slot as usize] = self.limits[slot as usize].and(&listing.limits);
        }
        listing.leaf = leaf;
        let summary = Summary { bounds: listing.limits.outer(), layers: listing.layers };
        let summary = node.summary_of(place.lane()).union(summary);
        self.nodes[place.node()].counts[place.lane()] += 1;
        self.summarise(place, summary);
    }

    /// Puts a node that splits on `bit` between `place` and its `child`, and returns it.
    fn fork(&mut self, place: Place, child: u32, bit: u32) -> u32 {
        let key = self.nodes[child].key;
        let node = self.nodes.add(Node::new(key, bit, place));
        let below = Place::new(node, key.lane(bit));
        self.attach(place, node);
        self.attach(below, child);
        self.summarise(below, self.nodes[child].summary());
        node
    }

    /// Replaces a full leaf with the least node that holds its bodies and `key`, and returns that.
    fn split(&mut self, place: Place, leaf: u32, key: Key) -> u32 {
        let slots = self.leaves[leaf].slots;
        self.leaves.release(leaf);
        let difference = slots.iter().fold(0, |bits, slot| bits | key.difference(self.key(*slot)));
        let node = self.nodes.add(Node::new(key, difference.ilog2(), place));
        self.attach(place, node);
        // Read together, the listings wait for memory once and not one after another.
        core::hint::black_box(slots.iter().fold(0, |sum, slot| sum ^ self.listings[*slot as usize].leaf));
        slots.into_iter().for_each(|slot| self.list(slot, node));
        node
    }

    /// Takes `slot` out of its leaf, and returns a node that was above it.
    fn unlist(&mut self, slot: u32, &Listing { limits, leaf, layers }: &Listing) -> u32 {
        self.leaves[leaf].remove(slot);
        let place = self.leaves[leaf].parent;
        // The leaf's summary may stay as it is unless this body stood out, by its size or its layers.
        let (square, reach) = (limits.high.xy() - limits.low.xy(), limits.high.zw() - limits.high.xy());
        let is_like_the_rest =
            reach.cmple(square * 2.0).all() && self.nodes[place.node()].layers[place.lane()] == layers;
        self.nodes[place.node()].counts[place.lane()] -= 1;
        if self.leaves[leaf].len == 0 {
            self.leaves.release(leaf);
            self.attach(place, NONE);
            self.summarise(place, Summary::EMPTY);
        } else if !is_like_the_rest {
            let summaries = self.leaves[leaf].slots().iter().map(|&slot| Summary {
                bounds: self.listings[slot as usize].limits.outer(),
                layers: self.listings[slot as usize].layers,
            });
            self.summarise(place, summaries.fold(Summary::EMPTY, Summary::union));
        }
        if place.node() == ROOT { ROOT } else { self.prune(place.node()) }
    }

    /// Takes out `node` if it has lost all children but one, or has too few bodies to be split. Returns it, or else its
    /// parent.
    fn prune(&mut self, node: u32) -> u32 {
        let Node { children, parent, counts, .. } = self.nodes[node];
        let children = children.into_iter().filter(|child| *child != NONE);
        if counts.iter().sum::<u8>() < MANY {
            self.nodes.release(node);
            let mut all = Leaf::default();
            for leaf in children.map(|child| child ^ LEAF) {
                self.leaves[leaf].slots().iter().for_each(|slot| all.add(*slot));
                self.leaves.release(leaf);
            }
            // The bodies' limits lie within the larger square, so they and its summary stay as they are.
            let merged = self.leaves.add(all);
            all.slots().iter().for_each(|slot| self.listings[*slot as usize].leaf = merged);
            self.attach(parent, merged | LEAF);
            self.nodes[parent.node()].counts[parent.lane()] = all.len as u8;
        } else if children.clone().count() == 1 {
            self.nodes.release(node);
            children.for_each(|child| self.attach(parent, child));
        } else {
            return node;
        }
        parent.node()
    }

    /// Makes `child` a node, an empty leaf or nothing.
    fn attach(&mut self, place: Place, child: u32) {
        let node = &mut self.nodes[place.node()];
        (node.children[place.lane()], node.counts[place.lane()]) =
            (child, if child & LEAF == 0 { MANY } else { 0 });
        match child {
            NONE => {}
            _ if child & LEAF == 0 => self.nodes[child].parent = place,
            _ => self.leaves[child ^ LEAF].parent = place,
        }
    }

    /// Sets the summary at `place`, and those above it as far as they change.
    fn summarise(&mut self, mut place: Place, mut summary: Summary) {
        loop {
            let node = &mut self.nodes[place.node()];
            if node.summary_of(place.lane()) == summary {
                return;
            }
            node.boxes.set(place.lane(), &summary.bounds);
            node.layers[place.lane()] = summary.layers;
            if place.node() == ROOT {
                return;
            }
            (place, summary) = (node.parent, node.summary());
        }
    }
}
