//! All the actors at once: where they are stored, how they are found by place, and the stages of a tick that visit them.

// Storage and indexes.
mod grid;
mod roster;
mod search;
mod slot;
mod spawn_grid;
mod tree;

// The stages.
mod act;
mod hits;
mod push;
mod respawn;
mod shots;

pub use self::act::{Acting, BATCH, Surroundings};
use self::grid::Grid;
pub use self::hits::{HitFlags, Hits};
pub use self::push::Pusher;
pub use self::respawn::{Respawner, free_the_trapped};
pub use self::roster::Roster;
pub use self::shots::{Impact, Projectile, Score, Shots};
pub use self::slot::Slot;
pub use self::spawn_grid::SpawnGrid;
use crate::actor::ActorBounds;
use crate::level::Level;

/// The actors, with the index that finds them by place.
#[derive(Default)]
pub struct Crowd {
    pub roster: Roster,
    /// Where the bodies were after the last pushing.
    pub grid: Grid,
    reach: f32,
}

impl Crowd {
    /// No actor's envelope reaches farther than this from its position, rounding included.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// Call when the bounds have changed, with their [`ActorBounds::max_reach`].
    pub fn set_reach(&mut self, max_reach: f32, level: &Level) {
        self.reach = max_reach + 2.0 * level.rounding();
    }

    /// Call after actors have come, gone or moved between ticks.
    pub fn reindex(&mut self, level: &Level) {
        self.set_reach(ActorBounds::max_reach(&self.roster.bounds), level);
        self.grid.rebuild(level.size(), &self.roster.bodies);
    }

    /// Moves the actors into the grid's order, which makes every slot that is kept elsewhere meaningless.
    pub fn sort_by_place(&mut self) {
        self.roster.arrange(self.grid.slots());
        self.grid.renumber_in_order();
    }
}
