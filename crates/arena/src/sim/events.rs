//! Makes changes between two ticks, and brings all that follows from them up to date.

use md3::glam::Vec2;

use super::Sim;
use super::room::{check_limit, check_room};
use super::start::{load_character, spawn_of};
use crate::actor::{Actor, ActorBounds, ActorId, BoxedErrors, ModelSource, Models, Spawn};
use crate::error::{ModelError, SimError, SimErrorKind};
use crate::level::{Level, rounding_at};
use crate::scene::{Event, SceneActor};

impl Sim {
    /// Makes a change between two ticks.
    ///
    /// # Errors
    /// If a model does not load, if there would be too many actors or obstacles, or if an edit does not fit the rows
    /// that the scene lists. Nothing has then changed.
    pub fn apply<E: Into<ModelError>>(
        &mut self,
        event: &Event,
        models: &mut dyn ModelSource<E>,
    ) -> Result<(), SimError> {
        self.apply_unrefreshed(event, &mut BoxedErrors(models))?;
        self.refresh();
        Ok(())
    }

    /// The part of [`apply`](Self::apply) whose cost follows the event and not the crowd. Call
    /// [`refresh`](Self::refresh) before anything but another event.
    pub(crate) fn apply_unrefreshed(&mut self, event: &Event, models: &mut Models) -> Result<(), SimError> {
        match event {
            Event::SetBounds(mode) => {
                // Nothing else may change, so that a replay can be watched in any mode.
                self.hits.mode = *mode;
                return Ok(());
            }
            Event::SetSolid(solid) => self.set_solid(*solid)?,
            Event::SetPlayerModel(model) => self.set_player_model(model, models)?,
            Event::AddBots(count) => self.add_bots(*count, models)?,
            Event::RemoveBots(count) => self.remove_bots(*count),
            Event::EditObstacle(change) => self.edit_obstacle(change)?,
            Event::EditActor(change) => self.edit_actor(change, models)?,
        }
        self.population.changed = true;
        Ok(())
    }

    /// Works out again all that follows from the bodies, after they changed between ticks. It changes no state, so
    /// events may share one call: a replay, which does that, ends as the game that it was recorded from.
    pub(crate) fn refresh(&mut self) {
        self.update_level();
        self.crowd.reindex(&self.level);
        self.hits.search(&self.crowd, &self.level);
    }

    /// [`refresh`](Self::refresh), with a sort of the actors by place. Their order decides the order of pushes, so this
    /// does change the state.
    pub(super) fn refresh_and_sort(&mut self) {
        self.update_level();
        self.crowd.reindex(&self.level);
        self.sort_by_place();
        self.hits.search(&self.crowd, &self.level);
    }

    /// Builds the level again if it was edited, or if the floor has grown.
    pub(super) fn update_level(&mut self) {
        if self.level_is_stale || self.level.size() != self.layout.size() {
            self.level = self.level_of_size(self.layout.size());
            self.level_is_stale = false;
        }
    }

    pub(super) fn level_of_size(&self, size: Vec2) -> Level {
        let stills = self.crowd.roster.stills_before(self.population.first_bot);
        Level::new(&self.layout, size, self.level.solid(), self.tick, stills)
    }

    /// Tells the level which still actors are alive, if any has died or come back.
    pub(super) fn update_stills(&mut self) {
        self.level.update_stills(self.crowd.roster.stills_before(self.population.first_bot));
    }

    /// Refuses more actors than the simulation takes, or than the arena has room for.
    pub(super) fn check_actor_count(&self, count: u64) -> Result<(), SimErrorKind> {
        check_limit(count, self.population.player.is_some())?;
        check_room(count, self.population.fixed_size, self.level.solid())
    }

    /// The bounds of an actor's pose.
    pub(super) fn bounds_of(&self, actor: &Actor) -> ActorBounds {
        ActorBounds::of(actor, &self.rigs, rounding_at(self.layout.size()))
    }

    /// Adds an actor with this id. Those that had it or a higher one move up.
    pub(super) fn insert_actor(&mut self, id: ActorId, spawn: Spawn) {
        let actor = Actor::new(spawn, &self.rigs);
        let bounds = self.bounds_of(&actor);
        self.crowd.roster.insert(id, actor, bounds);
    }

    /// Call when a listed actor has come or gone at `first`, so that the ids from there on have moved `by` one. It
    /// corrects the ids that are kept outside the roster.
    pub(super) fn shift_ids(&mut self, first: ActorId, by: i32) {
        let shooters = self.shots.flying.iter_mut().map(|shot| &mut shot.shooter);
        for id in shooters.chain(&mut self.population.player).filter(|id| **id >= first) {
            id.0 = id.0.saturating_add_signed(by);
        }
        self.population.first_bot.0 = self.population.first_bot.0.saturating_add_signed(by);
    }

    fn set_solid(&mut self, solid: bool) -> Result<(), SimErrorKind> {
        check_room(self.actor_count() as u64, self.population.fixed_size, solid)?;
        self.level.set_solid(solid);
        self.population.may_be_trapped = true;
        Ok(())
    }

    fn set_player_model(&mut self, model: &str, models: &mut Models) -> Result<(), SimErrorKind> {
        let Some(player) = self.population.player else { return self.add_player(model, models) };
        let weapon = self.population.listed[player.index()].weapon.as_deref();
        let loaded = models.player(Some(model), weapon).map_err(SimErrorKind::Model)?;
        let character = self.rigs.add(loaded);

        self.population.listed[player.index()].model = Some(model.into());
        let slot = self.crowd.roster.slot(player);
        self.crowd.roster.actors[slot].set_character(character, &self.rigs);
        let bounds = self.bounds_of(&self.crowd.roster.actors[slot]);
        self.crowd.roster.reset_bounds(slot, bounds);
        Ok(())
    }

    /// Has a player join at the centre, as the last of the listed actors.
    fn add_player(&mut self, model: &str, models: &mut Models) -> Result<(), SimErrorKind> {
        check_room(self.actor_count() as u64 + 1, self.population.fixed_size, self.level.solid())?;
        let row = SceneActor::joining_player(model);
        let character = load_character(&row, models, &mut self.rigs)?;

        let id = self.population.first_bot;
        self.insert_actor(id, spawn_of(&row, character));
        self.shift_ids(id, 1);
        self.population.listed.push(row);
        self.population.player = Some(id);
        self.population.note_floor_taken();
        Ok(())
    }
}
