//! Who is in the arena: sets a simulation up from a scene, and changes it on an event.

use md3::Angle;
use md3::glam::Vec2;

use crate::actor::Actor;
use crate::actor::rig::{Avatar, Rigs};
use crate::crowd::Crowd;
use crate::crowd::ids::ActorId;
use crate::crowd::plots::Plots;
use crate::level::Level;
use crate::level::layout::Layout;
use crate::random::{Purpose, Random};
use crate::scene::{MAX_SIZE, SceneActor};
use crate::{CharacterId, Control, Event, MAX_ACTORS, ModelSource, Rig, Scene, Sim, SimError};

/// With no `size`, each actor gets a square of this side.
const ROOMY_SIDE: f32 = 80.0;
/// A solid scene must give each actor a square of this side.
const TIGHTEST_SIDE: f32 = 32.0;
/// With no `size`, the arena is never smaller.
const SMALLEST_FITTED_SIZE: f32 = 1024.0;
/// With no `size`, this much floor lies beyond whatever the scene lists.
const FITTED_MARGIN: f32 = 64.0;

/// Who is who, and what events need to know of the scene.
pub struct Population {
    pub first_bot: ActorId,
    pub player: Option<ActorId>,
    /// The rows of the actors before `first_bot`.
    pub listed: Vec<SceneActor>,
    pub layout: Layout,
    /// An edit has made the level out of date. It catches up in [`Sim::fit_level`].
    level_is_stale: bool,
    /// The scene's `size`. Without one the arena grows with the crowd.
    fixed_size: Option<Vec2>,
    /// Someone may be outside the arena or inside an obstacle.
    pub may_be_trapped: bool,
    /// What the arena has grown to. The level catches up in [`Sim::fit_level`].
    pub size: Vec2,
    /// The free places, kept until the next tick, and how many more bots they are for. Laying them out costs as
    /// much as the whole crowd, so many small events share them until the crowd has doubled.
    plots: Option<(Plots, usize)>,
    /// Actors have come or gone since the last tick.
    changed: bool,
}

impl Population {
    pub fn note_level_changed(&mut self) {
        (self.level_is_stale, self.may_be_trapped, self.plots) = (true, true, None);
    }

    /// Forgets what was kept for this tick's events. Returns whether any changed the crowd.
    pub fn end_events(&mut self) -> bool {
        self.plots = None;
        std::mem::take(&mut self.changed)
    }
}

/// Refuses more actors than the program takes. The player is not counted, so `--bots 1000000` runs.
fn check_limit(count: u64, has_player: bool) -> Result<(), String> {
    let others = count - u64::from(has_player);
    if others > MAX_ACTORS as u64 {
        let besides = if has_player { " besides the player" } else { "" };
        return Err(format!("{others} actors{besides} are more than the limit of 1,000,000"));
    }
    Ok(())
}

/// Refuses more actors than fit a solid arena of a fixed `size`.
fn check_room(count: u64, size: Option<Vec2>, solid: bool) -> Result<(), String> {
    let Some(size) = size.filter(|_| solid) else { return Ok(()) };
    let fitting = (f64::from(size.x) * f64::from(size.y) / f64::from(TIGHTEST_SIDE * TIGHTEST_SIDE)) as u64;
    if count > fitting {
        return Err(format!(
            "a solid arena of {} x {} holds at most {fitting} actors, at {TIGHTEST_SIDE} x {TIGHTEST_SIDE} units each, \
             not {count}; raise `size`, leave it out, or set `solid = false`",
            size.x, size.y
        ));
    }
    Ok(())
}

fn size_for_crowd(count: usize) -> Vec2 {
    Vec2::splat((ROOMY_SIDE * (count as f32).sqrt()).ceil().max(SMALLEST_FITTED_SIZE))
}

/// The size of an arena that holds all that `scene` lists.
pub fn fitted_size(scene: &Scene) -> Vec2 {
    if let Some(min_size) = scene.min_size {
        return size_for_crowd(scene.actors.len() + scene.bots as usize).max(min_size);
    }
    let corners = scene.obstacles.iter().flat_map(|obstacle| [obstacle.range().min, obstacle.range().max]);
    let farthest = (corners.chain(scene.actors.iter().map(|actor| actor.position)))
        .fold(Vec2::ZERO, |farthest, point| farthest.max(point.abs()));
    let size = size_for_crowd(scene.actors.len() + scene.bots as usize);
    size.max(2.0 * (farthest + FITTED_MARGIN).ceil()).min(Vec2::splat(MAX_SIZE))
}

impl Sim {
    /// Places the scene's actors and then its bots, at tick 0. The scene's script is a [`Run`](crate::Run)'s job.
    pub fn new(scene: &Scene, models: &mut dyn ModelSource) -> Result<Self, SimError> {
        let count = scene.actors.len() as u64 + u64::from(scene.bots);
        let player = scene.actors.iter().position(|actor| actor.control == Control::Player);
        check_limit(count, player.is_some()).map_err(|cause| SimError(scene.locate(None, cause)))?;
        let at_size = |cause| SimError(scene.locate(scene.size_line, cause));
        check_room(count, scene.size, scene.solid).map_err(at_size)?;
        let size = scene.size.unwrap_or_else(|| fitted_size(scene));

        let (mut rigs, mut crowd) = (Rigs::default(), Crowd::default());
        for listed in &scene.actors {
            let character = models.character(listed.model.as_deref(), listed.weapon.as_deref());
            // A model with no line was chosen outside the file.
            let locate = |cause| {
                if listed.model_line.is_some() { scene.locate(listed.model_line, cause) } else { cause }
            };
            let avatar = rigs.add(character.map_err(|cause| SimError(locate(cause)))?);
            let (rig, facing) = (rigs.of(avatar), Angle::from_degrees(listed.facing));
            let actor =
                Actor::new(avatar, rig, listed.control, listed.position, facing, [listed.legs, listed.torso]);
            let bounds = actor.bounds(rig, Level::rounding_at(size));
            crowd.roster.insert(crowd.roster.next_id(), actor, bounds);
        }
        let layout = Layout { obstacles: scene.obstacles.clone(), repeat: scene.repeat };
        let level = Level::new(size, scene.solid, &layout, 0, crowd.roster.bodies.iter());
        let population = Population {
            first_bot: crowd.roster.next_id(),
            player: player.map(|player| ActorId(player as u32)),
            listed: scene.actors.clone(),
            layout,
            level_is_stale: false,
            fixed_size: scene.size,
            may_be_trapped: true,
            size,
            plots: None,
            changed: false,
        };

        let mut sim = Self::assemble(scene, level, rigs, crowd, population);
        sim.add_bots(scene.bots, models).map_err(at_size)?;
        sim.population.end_events();
        sim.refresh_and_sort();
        Ok(sim)
    }

    /// Makes a change between two ticks.
    pub fn apply(&mut self, event: &Event, models: &mut dyn ModelSource) -> Result<(), SimError> {
        self.apply_unrefreshed(event, models)?;
        self.refresh();
        Ok(())
    }

    /// The part of [`apply`](Self::apply) whose cost follows the event and not the crowd. Call
    /// [`refresh`](Self::refresh) before anything but another event.
    pub(crate) fn apply_unrefreshed(
        &mut self,
        event: &Event,
        models: &mut dyn ModelSource,
    ) -> Result<(), SimError> {
        match *event {
            Event::SetBounds(mode) => {
                // Nothing else may change, so that a replay can be watched in any mode.
                self.hits.mode = mode;
                return Ok(());
            }
            Event::SetSolid(solid) => {
                check_room(self.actor_count() as u64, self.population.fixed_size, solid).map_err(SimError)?;
                self.level.set_solid(solid);
                self.population.may_be_trapped = true;
            }
            Event::SetPlayerModel(ref model) => self.set_player_model(model, models).map_err(SimError)?,
            Event::EditObstacle(ref change) => self.edit_obstacle(change).map_err(SimError)?,
            Event::EditActor(ref change) => self.edit_actor(change, models).map_err(SimError)?,
            Event::AddBots(count) => self.add_bots(count, models).map_err(SimError)?,
            Event::RemoveBots(count) => {
                self.crowd.roster.truncate(self.actor_count() - self.bot_count().min(count as usize));
            }
        }
        self.population.changed = true;
        Ok(())
    }

    /// Builds the level again if it was edited, or if the crowd has asked for a larger one.
    pub(crate) fn fit_level(&mut self) {
        if std::mem::take(&mut self.population.level_is_stale) || self.level.size() != self.population.size {
            self.level = self.level_of_size(self.population.size);
        }
    }

    fn level_of_size(&self, size: Vec2) -> Level {
        let listed = self.crowd.roster.bodies_before(self.population.first_bot);
        Level::new(size, self.level.solid(), &self.population.layout, self.tick, listed)
    }

    /// Refuses more actors than the program takes, or than the arena has room for.
    pub(crate) fn check_count(&self, count: u64) -> Result<(), String> {
        check_limit(count, self.population.player.is_some())?;
        check_room(count, self.population.fixed_size, self.level.solid())
    }

    fn set_player_model(&mut self, model: &str, models: &mut dyn ModelSource) -> Result<(), String> {
        let population = &self.population;
        if population.player.is_none() {
            check_room(self.actor_count() as u64 + 1, population.fixed_size, self.level.solid())?;
        }
        let weapon = population.player.and_then(|player| population.listed[player.index()].weapon.as_deref());
        let avatar = self.rigs.add(models.character(Some(model), weapon)?);
        let Some(player) = population.player else {
            self.add_player(model, avatar);
            return Ok(());
        };
        self.population.listed[player.index()].model = Some(model.into());
        let (roster, rig) = (&mut self.crowd.roster, self.rigs.of(avatar));
        let slot = roster.slot(player);
        roster.actors[slot].set_avatar(avatar, rig);
        let bounds = roster.actors[slot].bounds(rig, Level::rounding_at(self.population.size));
        (roster.bounds[slot], roster.earlier_bounds[slot]) = (bounds, bounds);
        Ok(())
    }

    /// The player joins at the centre, as the last of the scene's actors.
    fn add_player(&mut self, model: &str, avatar: Avatar) {
        let id = self.population.first_bot;
        self.admit(id, avatar, Control::Player, Vec2::ZERO, Angle::from_degrees(SceneActor::FACING_CAMERA));
        self.renumber(id, 1);
        self.population.listed.push(SceneActor::joining_player(model));
        self.population.player = Some(id);
        self.population.plots = None;
        self.population.may_be_trapped = true;
    }

    fn admit(&mut self, id: ActorId, avatar: Avatar, control: Control, position: Vec2, facing: Angle) {
        let rig = self.rigs.of(avatar);
        let actor = Actor::new(avatar, rig, control, position, facing, Actor::STANDING);
        let bounds = actor.bounds(rig, Level::rounding_at(self.population.size));
        self.crowd.roster.insert(id, actor, bounds);
    }

    fn add_bots(&mut self, count: u32, models: &mut dyn ModelSource) -> Result<(), String> {
        if count == 0 {
            return Ok(());
        }
        let total = self.actor_count() as u64 + u64::from(count);
        self.check_count(total)?;

        let size =
            self.population.fixed_size.unwrap_or(size_for_crowd(total as usize).max(self.population.size));
        let places = self.take_places(count, size)?;
        let characters = self.bot_characters(count as usize, models)?;

        // Nothing can fail from here on.
        let avatars: Vec<Avatar> = characters.into_iter().map(|character| self.rigs.add(character)).collect();
        // Copies of the obstacles may appear on those at the old edge.
        self.population.may_be_trapped |= std::mem::replace(&mut self.population.size, size) != size;
        self.crowd.roster.reserve(places.list.len());
        for (&(position, facing), &avatar) in places.list.iter().zip(avatars.iter().cycle()) {
            self.admit(self.crowd.roster.next_id(), avatar, Control::Wander, position, facing);
        }
        match places.new_layout {
            Some((plots, larger)) => {
                self.population.plots = Some((plots, total as usize));
                if let Some(larger) = larger {
                    self.level = larger;
                }
            }
            None => self.population.plots.iter_mut().for_each(|(_, left)| *left -= count as usize),
        }
        self.population.plots.iter_mut().for_each(|(plots, _)| plots.commit());
        Ok(())
    }

    /// Characters for the next `count` bots to take in turn. Only the models in use are loaded.
    fn bot_characters(
        &self,
        count: usize,
        models: &mut dyn ModelSource,
    ) -> Result<Vec<(CharacterId, Rig)>, String> {
        let names = models.bot_models();
        let in_turn = names.iter().cycle().skip(self.bot_count() % names.len().max(1)).take(names.len());
        let loaded: Vec<_> = in_turn.filter_map(|name| models.bot(name).ok()).take(count).collect();
        if loaded.is_empty() { Ok(vec![models.character(None, None)?]) } else { Ok(loaded) }
    }

    /// Places for `count` bots: from the plots that are kept if they serve, or else from new ones over `size`.
    fn take_places(&mut self, count: u32, size: Vec2) -> Result<Places, String> {
        if self.population.level_is_stale {
            self.fit_level();
        }
        self.update_stills();
        let (seed, tick, first) = (self.seed, self.tick, self.crowd.roster.next_id().0);
        let take_from = |plots: &mut Plots, level: &Level| {
            let place = |placed: u32| {
                let mut random = Random::new(seed, Purpose::Placing, tick, first + placed);
                let position = match plots.take(level, &mut random) {
                    Some(position) => position,
                    None if !level.solid() => plots.anywhere(&mut random),
                    None => {
                        return Err(format!(
                            "there is free floor for only {placed} of {count} bots; raise `size`"
                        ));
                    }
                };
                Ok((position, Angle::from_steps(random.bits())))
            };
            (0..count).map(place).collect::<Result<Vec<_>, _>>()
        };
        if let Some((plots, left)) = &mut self.population.plots {
            // A refused event is not recorded, so what it took must not show in this one.
            plots.roll_back();
            if let Some(Ok(list)) = (*left >= count as usize).then(|| take_from(plots, &self.level)) {
                return Ok(Places { list, new_layout: None });
            }
        }
        let larger = (size != self.level.size()).then(|| self.level_of_size(size));
        let mut plots = Plots::new(size, &self.crowd.roster.bodies);
        let list = take_from(&mut plots, larger.as_ref().unwrap_or(&self.level))?;
        Ok(Places { list, new_layout: Some((plots, larger)) })
    }
}

/// Where new bots stand and face.
struct Places {
    list: Vec<(Vec2, Angle)>,
    /// If the plots were laid out anew: those, and the level if it had to grow.
    new_layout: Option<(Plots, Option<Level>)>,
}
