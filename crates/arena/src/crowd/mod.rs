//! The actors, with the index that finds them by place.

pub(crate) mod act;
pub(crate) mod finder;
pub(crate) mod grid;
pub(crate) mod hits;
pub(crate) mod ids;
pub(crate) mod plots;
pub(crate) mod push;
pub(crate) mod respawn;
pub(crate) mod roster;
pub(crate) mod shots;
pub(crate) mod shove;
pub(crate) mod tree;

use crate::actor::bounds::ActorBounds;
use crate::crowd::grid::Grid;
use crate::crowd::roster::Roster;
use crate::level::Level;

#[derive(Default)]
pub struct Crowd {
    pub roster: Roster,
    /// Of the bodies, as they were after the last pushing.
    pub grid: Grid,
    /// No actor's envelope reaches farther from its position, rounding included.
    reach: f32,
}

impl Crowd {
    #[inline]
    pub fn reach(&self) -> f32 {
        self.reach
    }

    /// `reach` is [`ActorBounds::greatest_reach`] of them all.
    pub fn set_reach(&mut self, reach: f32, level: &Level) {
        self.reach = reach + 2.0 * level.rounding();
    }

    /// Call after actors have come, gone or moved between ticks.
    pub fn reindex(&mut self, level: &Level) {
        self.set_reach(ActorBounds::greatest_reach(&self.roster.bounds), level);
        self.grid.rebuild(level.size(), &self.roster.bodies);
    }

    /// Moves the actors into the grid's order, which makes every slot kept elsewhere meaningless.
    pub fn sort_by_place(&mut self) {
        self.roster.arrange(self.grid.in_rows(0..self.grid.cells().rows()));
        self.grid.follow_own_order();
    }
}
