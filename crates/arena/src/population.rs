//! Who is in the arena: sets a simulation up from a scene, and changes it on an event.

use md3::Angle;
use md3::glam::Vec2;

use crate::actor::Actor;
use crate::crowd::Crowd;
use crate::ids::ActorId;
use crate::level::Level;
use crate::plots::Plots;
use crate::random::{Purpose, Random};
use crate::rig::{Avatar, Rigs};
use crate::scene::{MAX_SIZE, SceneActor};
use crate::{Control, Event, MAX_ACTORS, ModelSource, Scene, Sim, SimError};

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
    player_weapon: Option<String>,
    /// The scene's `size`. Without one the arena grows with the crowd.
    fixed_size: Option<Vec2>,
    /// Someone may be outside the arena or inside an obstacle.
    pub may_be_trapped: bool,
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
fn fitted_size(scene: &Scene) -> Vec2 {
    let corners = scene.obstacles.iter().flat_map(|shape| [shape.bounds().min, shape.bounds().max]);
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
        let level = Level::new(size, scene.solid, &scene.obstacles, crowd.roster.bodies.iter());
        let population = Population {
            first_bot: crowd.roster.next_id(),
            player: player.map(|player| ActorId(player as u32)),
            player_weapon: player.and_then(|player| scene.actors[player].weapon.clone()),
            fixed_size: scene.size,
            may_be_trapped: true,
        };

        let mut sim = Self::assemble(scene, level, rigs, crowd, population);
        sim.add_bots(scene.bots, models).map_err(at_size)?;
        sim.refresh();
        Ok(sim)
    }

    /// Makes a change between two ticks.
    pub fn apply(&mut self, event: &Event, models: &mut dyn ModelSource) -> Result<(), SimError> {
        match *event {
            Event::SetBounds(mode) => {
                self.hits.mode = mode;
                // Nothing else may change, so that a replay can be watched in any mode.
                self.hits.search(&self.crowd, &self.level);
                return Ok(());
            }
            Event::SetSolid(solid) => {
                check_room(self.actor_count() as u64, self.population.fixed_size, solid).map_err(SimError)?;
                self.level.set_solid(solid);
                self.population.may_be_trapped = true;
            }
            Event::SetPlayerModel(ref model) => self.set_player_model(model, models).map_err(SimError)?,
            Event::AddBots(count) => self.add_bots(count, models).map_err(SimError)?,
            Event::RemoveBots(count) => {
                self.crowd.roster.truncate(self.actor_count() - self.bot_count().min(count as usize));
            }
        }
        self.refresh();
        Ok(())
    }

    fn set_player_model(&mut self, model: &str, models: &mut dyn ModelSource) -> Result<(), String> {
        let population = &self.population;
        if population.player.is_none() {
            check_room(self.actor_count() as u64 + 1, population.fixed_size, self.level.solid())?;
        }
        let avatar = self.rigs.add(models.character(Some(model), population.player_weapon.as_deref())?);
        let Some(player) = population.player else {
            self.add_player(avatar);
            return Ok(());
        };
        let (roster, rig) = (&mut self.crowd.roster, self.rigs.of(avatar));
        let slot = roster.slot(player);
        roster.actors[slot].set_avatar(avatar, rig);
        let bounds = roster.actors[slot].bounds(rig, self.level.rounding());
        (roster.bounds[slot], roster.earlier_bounds[slot]) = (bounds, bounds);
        Ok(())
    }

    /// The player joins at the centre, as the last of the scene's actors.
    fn add_player(&mut self, avatar: Avatar) {
        let id = self.population.first_bot;
        self.admit(id, avatar, Control::Player, Vec2::ZERO, Angle::from_degrees(SceneActor::FACING_CAMERA));
        self.shots.note_inserted(id);
        self.population.player = Some(id);
        self.population.first_bot.0 += 1;
        self.population.may_be_trapped = true;
    }

    fn admit(&mut self, id: ActorId, avatar: Avatar, control: Control, position: Vec2, facing: Angle) {
        let rig = self.rigs.of(avatar);
        let actor = Actor::new(avatar, rig, control, position, facing, Actor::STANDING);
        let bounds = actor.bounds(rig, self.level.rounding());
        self.crowd.roster.insert(id, actor, bounds);
    }

    fn add_bots(&mut self, count: u32, models: &mut dyn ModelSource) -> Result<(), String> {
        if count == 0 {
            return Ok(());
        }
        let total = self.actor_count() as u64 + u64::from(count);
        check_limit(total, self.population.player.is_some())?;
        check_room(total, self.population.fixed_size, self.level.solid())?;

        let size =
            self.population.fixed_size.unwrap_or(size_for_crowd(total as usize).max(self.level.size()));
        let listed = self.crowd.roster.bodies_before(self.population.first_bot);
        let larger = (size != self.level.size())
            .then(|| Level::new(size, self.level.solid(), self.level.shapes(), listed));
        let places = self.find_places(larger.as_ref().unwrap_or(&self.level), count)?;
        let avatars = self.bot_avatars(count as usize, models)?;

        if let Some(larger) = larger {
            self.level = larger;
        }
        self.crowd.roster.reserve(places.len());
        for ((position, facing), &avatar) in places.into_iter().zip(avatars.iter().cycle()) {
            self.admit(self.crowd.roster.next_id(), avatar, Control::Wander, position, facing);
        }
        Ok(())
    }

    /// Avatars for the next `count` bots to take in turn. Only the models in use are loaded.
    fn bot_avatars(&mut self, count: usize, models: &mut dyn ModelSource) -> Result<Vec<Avatar>, String> {
        let names = models.bot_models();
        let in_turn = names.iter().cycle().skip(self.bot_count() % names.len().max(1)).take(names.len());
        let loaded = in_turn.filter_map(|name| models.character(Some(name), None).ok());
        let avatars: Vec<Avatar> = loaded.take(count).map(|character| self.rigs.add(character)).collect();
        if avatars.is_empty() { Ok(vec![self.rigs.add(models.character(None, None)?)]) } else { Ok(avatars) }
    }

    fn find_places(&self, level: &Level, count: u32) -> Result<Vec<(Vec2, Angle)>, String> {
        let mut plots = Plots::new(level, &self.crowd.roster.bodies);
        let place = |placed: u32| {
            let mut random =
                Random::new(self.seed, Purpose::Placing, self.tick, self.crowd.roster.next_id().0 + placed);
            let position = match plots.take(&mut random) {
                Some(position) => position,
                None if !level.solid() => (random.point() * 2.0 - 1.0) * level.limit(),
                None => {
                    return Err(format!(
                        "there is free floor for only {placed} of {count} bots; raise `size`"
                    ));
                }
            };
            Ok((position, Angle::from_steps(random.bits())))
        };
        (0..count).map(place).collect()
    }
}
