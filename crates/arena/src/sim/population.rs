//! Who is who among the actors, and what the events between two ticks leave for the next to do.

use md3::glam::Vec2;

use crate::actor::ActorId;
use crate::crowd::SpawnGrid;
use crate::scene::SceneActor;

pub struct Population {
    /// The scene's rows for the actors before `first_bot`, with every edit so far.
    pub listed: Vec<SceneActor>,
    pub first_bot: ActorId,
    /// The first actor that the keys control.
    pub player: Option<ActorId>,
    /// The scene's `size`. Without one, the arena grows with the crowd.
    pub fixed_size: Option<Vec2>,
    /// Whether someone may be outside the arena or inside a blocker.
    pub may_be_trapped: bool,
    /// Whether an event has changed the state since the last tick.
    pub changed: bool,
    /// The free places that the events since the last tick share.
    pub free_places: Option<FreePlaces>,
}

/// Laying out a spawn grid costs as much as the whole crowd, so many small events share one until the crowd has doubled.
pub struct FreePlaces {
    pub grid: SpawnGrid,
    /// How many more bots the grid is for.
    pub bots_left: usize,
}

impl Population {
    /// Call when something may now stand where the floor was free, or on top of an actor.
    pub fn note_floor_taken(&mut self) {
        self.may_be_trapped = true;
        self.free_places = None;
    }

    /// Forgets what was kept for the events since the last tick. Returns whether any of them changed the state.
    pub fn end_events(&mut self) -> bool {
        self.free_places = None;
        std::mem::take(&mut self.changed)
    }
}
