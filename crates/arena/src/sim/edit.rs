//! Changes to the obstacles and the still actors that a scene lists, made while it runs.

use super::Sim;
use super::start::{load_character, spawn_of};
use crate::actor::{Actor, ActorId, Models, Spawn};
use crate::error::SimErrorKind;
use crate::scene::{Change, Control, Obstacle, SceneActor, check_actor, check_obstacle};

impl Sim {
    /// The scene's `[[obstacle]]` rows, with every edit so far.
    pub fn listed_obstacles(&self) -> &[Obstacle] {
        self.layout.obstacles()
    }

    /// The scene's `[[actor]]` rows, with every edit so far. They are the first of [`actors`](Self::actors).
    pub fn listed_actors(&self) -> &[SceneActor] {
        &self.population.listed
    }

    pub(super) fn edit_obstacle(&mut self, change: &Change<Obstacle>) -> Result<(), SimErrorKind> {
        check_index(change, self.listed_obstacles(), "obstacle")?;
        if let Some(row) = change.new_row() {
            check_obstacle(row).map_err(|cause| SimErrorKind::InvalidValue { cause })?;
        }
        self.layout.edit(change)?;
        self.note_blockers_changed();
        Ok(())
    }

    pub(super) fn edit_actor(
        &mut self,
        change: &Change<SceneActor>,
        models: &mut Models,
    ) -> Result<(), SimErrorKind> {
        self.check_actor_edit(change)?;
        let id = ActorId(change.index() as u32);
        match change {
            Change::Insert(_, row) => {
                self.check_actor_count(self.actor_count() as u64 + 1)?;
                let character = load_character(row, models, &mut self.rigs)?;
                self.insert_actor(id, spawn_of(row, character));
                self.shift_ids(id, 1);
            }
            Change::Replace(_, row) => {
                let character = load_character(row, models, &mut self.rigs)?;
                self.replace_actor(id, spawn_of(row, character));
            }
            Change::Remove(_) => {
                self.crowd.roster.remove(id);
                self.shift_ids(id, -1);
            }
        }
        change.apply_to(&mut self.population.listed);
        self.note_blockers_changed();
        Ok(())
    }

    /// Refuses an edit of a row that is not there, of an actor that moves, or to a row that no scene could hold.
    fn check_actor_edit(&self, change: &Change<SceneActor>) -> Result<(), SimErrorKind> {
        check_index(change, self.listed_actors(), "actor")?;
        let mut rows = change.old_row(self.listed_actors()).into_iter().chain(change.new_row());
        if rows.any(|row| row.control != Control::Still) {
            return Err(SimErrorKind::ActorNotStill { index: change.index() });
        }
        match change.new_row() {
            Some(row) => check_actor(row).map_err(|cause| SimErrorKind::InvalidValue { cause }),
            None => Ok(()),
        }
    }

    fn replace_actor(&mut self, id: ActorId, spawn: Spawn) {
        let slot = self.crowd.roster.slot(id);
        let old = &self.crowd.roster.actors[slot];
        let mut new = Actor::new(spawn, &self.rigs);
        // An actor that is only dragged or turned plays on, where a new one would start again.
        if old.character.id == new.character.id && old.at_rest == new.at_rest && old.timers.dead == 0 {
            new.legs = old.legs;
            new.torso = old.torso;
        }
        let bounds = self.bounds_of(&new);
        self.crowd.roster.replace(slot, new, bounds);
    }

    fn note_blockers_changed(&mut self) {
        self.level_is_stale = true;
        self.population.note_floor_taken();
    }
}

fn check_index<T: Clone>(change: &Change<T>, rows: &[T], table: &'static str) -> Result<(), SimErrorKind> {
    if change.fits(rows) {
        Ok(())
    } else {
        Err(SimErrorKind::NoSuchRow { table, index: change.index(), count: rows.len() })
    }
}
