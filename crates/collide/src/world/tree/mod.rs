//! The world's index: a loose quadtree (Ulrich, "Loose Octrees", 2000) with its empty levels left out, as in a
//! PATRICIA trie.
//!
//! A body is listed once, in the square that holds the least corner of its bounds. A square's box covers its bodies
//! wherever in the square they go, so most moves write nothing but the new bounds. A square is split exactly when it
//! has more than 28 bodies, and a leaf is kept in order. So the order of a search depends only on where
//! the bodies are now, and a world that was saved and loaded answers as the original does.

mod cell;
mod listing;
mod node;
mod search;

use alloc::vec::Vec;

use cell::Key;
use listing::Listing;
use node::{Leaf, Node, Quadrant};

use super::limits::Limits;
use super::pool::Pool;
use crate::shape::Aabb;

/// The bounds and layers of each slot. One that is empty, or in no layer, is not listed.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    bounds: Vec<Aabb>,
    /// Where each slot's bounds may go without [`update`](Self::update).
    limits: Vec<Limits>,
    layers: Vec<u32>,
    listings: Vec<Listing>,
    nodes: Pool<Node>,
    leaves: Pool<Leaf>,
}

impl Default for Tree {
    fn default() -> Self {
        let mut nodes = Pool::default();
        nodes.add(Node::new(Key::default(), Key::TOP_BIT, Quadrant::default()));
        Self {
            bounds: Vec::new(),
            limits: Vec::new(),
            layers: Vec::new(),
            listings: Vec::new(),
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

    /// The bounds of every slot.
    #[inline(always)]
    pub fn bounds(&self) -> &[Aabb] {
        &self.bounds
    }

    #[inline(always)]
    pub fn layers(&self, slot: usize) -> u32 {
        self.layers[slot]
    }

    /// Stores `bounds`, and says whether they are within the slot's [limits](Self::set_limits). If not,
    /// [`update`](Self::update) is due.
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

    /// Lists the slot anew if its bounds have left its square.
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
}
