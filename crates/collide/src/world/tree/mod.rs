//! The world's index: a loose quadtree (Ulrich, "Loose Octrees", 2000) with its empty levels left out, as in a
//! PATRICIA trie.
//!
//! A body is listed once, in the square that holds the least corner of its bounds. A square's box covers its bodies
//! wherever in the square they go, so most moves write nothing but the new bounds. Only a still body, which has not
//! moved since it was listed, is covered just where it is.
//!
//! A square is split exactly when it has more than 60 bodies, and a leaf is kept in order. So the order of a search depends
//! only on where the bodies are now, and a world that was saved and loaded answers as the original does.

mod bands;
mod cell;
mod listing;
mod node;
mod search;

use alloc::vec::Vec;

use cell::Key;
use listing::Listing;
use node::{Leaf, NONE, Node, Quadrant};

use super::pool::Pool;
use crate::shape::Aabb;

/// The bounds and layers of each slot. One that is empty, or in no layer, is not listed.
#[derive(Clone, Debug)]
pub(super) struct Tree {
    bounds: Vec<Aabb>,
    layers: Vec<u32>,
    listings: Vec<Listing>,
    nodes: Pool<Node>,
    leaves: Pool<Leaf>,
}

impl Default for Tree {
    fn default() -> Self {
        let mut nodes = Pool::default();
        nodes.add(Node::new(Key::default(), Key::TOP_BIT, Quadrant::default()));
        Self { bounds: Vec::new(), layers: Vec::new(), listings: Vec::new(), nodes, leaves: Pool::default() }
    }
}

impl Tree {
    pub fn add_slot(&mut self) {
        self.bounds.push(Aabb::EMPTY);
        self.layers.push(0);
        self.listings.push(Listing::NONE);
    }

    /// The bounds of every slot.
    #[inline(always)]
    pub fn bounds(&self) -> &[Aabb] {
        &self.bounds
    }

    /// The layers of every slot.
    #[inline(always)]
    pub fn all_layers(&self) -> &[u32] {
        &self.layers
    }

    #[inline(always)]
    pub fn layers(&self, slot: usize) -> u32 {
        self.layers[slot]
    }

    /// Whether a search can find the slot.
    #[inline(always)]
    pub fn is_listed(&self, slot: usize) -> bool {
        self.listings[slot].leaf != NONE
    }

    /// Stores `bounds` if that needs no change to the tree, and says whether it did.
    #[inline(always)]
    pub fn try_set_bounds(&mut self, slot: usize, bounds: &Aabb) -> bool {
        let is_allowed = self.listings[slot].allows(bounds);
        if is_allowed {
            self.bounds[slot] = *bounds;
        }
        is_allowed
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, slot: usize, bounds: Aabb) {
        if !self.try_set_bounds(slot, &bounds) {
            self.move_beyond_listing(slot, bounds);
        }
    }

    pub fn set_layers(&mut self, slot: usize, layers: u32) {
        let bounds = self.bounds[slot];
        self.relist(slot, bounds, layers, Listing::still(&bounds));
    }
}
