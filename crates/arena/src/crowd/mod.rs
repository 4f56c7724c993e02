//! All the actors at once: where they are stored, how they are found by place, and the stages of a tick that visit them.

// Storage, and finding by place.
mod grid;
mod roster;
mod search;

// The stages.
mod act;
mod hits;
mod push;
mod shots;

use md3::glam::Vec2;

pub use self::act::{Acting, Deed, Surroundings};
use self::grid::Grid;
pub use self::hits::Hits;
pub use self::push::Pusher;
pub use self::roster::{Roster, Slot};
pub use self::search::{Neighbour, scattered_places};
pub use self::shots::{Impact, Projectile, Shots};
use crate::actor::{Actor, ActorBounds, ActorId, Body, Mind, Rigs, Spawn};
pub use crate::cpu::BATCH;
use crate::level::rounding_at;

/// The actors, with the grid that finds them by place. Changes that are made through its methods show in the grid at
/// once.
#[derive(Clone, Default)]
pub struct Crowd {
    pub roster: Roster,
    grid: Grid,
    /// The size of the floor.
    floor: Vec2,
}

impl Crowd {
    /// Call when the floor's size is set, since that decides how much room new bounds leave for rounding.
    pub fn set_floor(&mut self, floor: Vec2) {
        self.floor = floor;
    }

    /// Sorts every actor into a new grid.
    pub fn rebuild_grid(&mut self) {
        self.grid.rebuild(self.floor, &self.roster);
    }

    /// Moves the actors into the order in which the grid was last built, which must have been with these very actors.
    /// The grid must then be built again.
    pub fn sort_by_place(&mut self) {
        self.roster.arrange(self.grid.order_by_place());
    }

    /// Adds an actor for each of `spawns`, and returns their ids.
    pub fn add(&mut self, spawns: impl ExactSizeIterator<Item = Spawn>, rigs: &Rigs) -> &[ActorId] {
        let first = self.roster.len();
        self.roster.reserve(spawns.len());
        for spawn in spawns {
            let actor = Actor::new(&spawn, rigs);
            let body = Body::new(&spawn);
            let bounds = ActorBounds::of(&actor, &body, rigs, rounding_at(self.floor));
            self.roster.push(actor, body, bounds);
        }
        if self.roster.len() > 2 * first {
            self.rebuild_grid();
        } else {
            for slot in Slot::all(self.roster.len()).skip(first) {
                self.note_moved(slot);
            }
        }
        &self.roster.ids[first..]
    }

    /// Takes an actor away. The one that was stored last takes its slot.
    pub fn remove(&mut self, slot: Slot) {
        self.roster.swap_remove(slot);
        self.grid.note_empty(Slot(self.roster.len() as u32));
        if slot.index() < self.roster.len() {
            self.note_moved(slot);
        }
    }

    /// Starts an actor afresh, under the id that it has.
    pub fn respawn(&mut self, slot: Slot, spawn: &Spawn, rigs: &Rigs) {
        self.roster.actors[slot] = Actor::new(spawn, rigs);
        self.roster.bodies[slot] = Body::new(spawn);
        self.roster.minds[slot] = Mind::default();
        self.note_changed(slot, rigs);
    }

    /// Call when an actor's place, pose or size was changed by other means than a tick. Drawing shows it there at once.
    pub fn note_changed(&mut self, slot: Slot, rigs: &Rigs) {
        let Roster { actors, bodies, bounds, earlier_bounds, .. } = &mut self.roster;
        bodies[slot].is_coasting = false;
        actors[slot].earlier.position = bodies[slot].position;
        bounds[slot] = ActorBounds::of(&actors[slot], &bodies[slot], rigs, rounding_at(self.floor));
        earlier_bounds[slot] = bounds[slot];
        self.note_moved(slot);
    }

    /// Once the strays outnumber the actors, a new grid costs no more than they have.
    fn note_moved(&mut self, slot: Slot) {
        if self.grid.stray_count() > self.roster.len() {
            self.rebuild_grid();
        } else {
            self.grid.note_moved(slot, self.roster.envelope(slot, rounding_at(self.floor)));
        }
    }
}
