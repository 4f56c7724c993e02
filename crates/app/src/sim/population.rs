//! Who is in the arena: sets a simulation up from a scene, and changes it on an event.

use std::fmt;

use glam::Vec2;

use super::actor::Actor;
use super::angle::Angle;
use super::arena::Arena;
use super::cast::{Cast, Role};
use super::footprint::Footprint;
use super::random::{Purpose, Random};
use super::roster::Roster;
use super::scene::{MAX_SIZE, SceneActor};
use super::spawn::Plots;
use super::{Casting, Control, Event, MAX_ACTORS, Scene, Sim};

/// With no `size`, each actor gets a square of this side.
const ROOMY_SIDE: f32 = 80.0;
/// A solid scene must give each actor a square of this side.
const TIGHTEST_SIDE: f32 = 32.0;
/// With no `size`, the arena is never smaller.
const SMALLEST_FITTED_SIZE: f32 = 1024.0;
/// With no `size`, this much floor lies beyond whatever the scene lists.
const FITTED_MARGIN: f32 = 64.0;

/// Why a scene cannot start, or an event cannot happen. A refused event changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SimError(pub(super) String);

impl fmt::Display for SimError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SimError {}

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
    let fitting = (size.as_dvec2().element_product() / f64::from(TIGHTEST_SIDE * TIGHTEST_SIDE)) as u64;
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
    /// Places the scene's actors and then its bots, at tick 0. The scene's script is a [`Run`](super::Run)'s job.
    pub fn new(scene: &Scene, casting: &mut dyn Casting) -> Result<Self, SimError> {
        let count = scene.actors.len() as u64 + u64::from(scene.bots);
        let has_player = scene.actors.iter().any(|actor| actor.control == Control::Player);
        check_limit(count, has_player).map_err(|cause| SimError(scene.locate(None, cause)))?;
        let at_size = |cause| SimError(scene.locate(scene.size_line, cause));
        check_room(count, scene.size, scene.solid).map_err(at_size)?;
        let size = scene.size.unwrap_or_else(|| fitted_size(scene));

        let mut cast = Cast::default();
        let mut roster = Roster::default();
        for listed in &scene.actors {
            // A model with no line was chosen outside the file.
            let role =
                (cast.hire(casting, listed.model.as_deref(), listed.weapon.as_deref())).map_err(|cause| {
                    SimError(if listed.line.is_some() { scene.locate(listed.line, cause) } else { cause })
                })?;
            let facing = Angle::from_degrees(listed.facing);
            let actor = Actor::new(
                role,
                cast.rig(role),
                listed.control,
                listed.position,
                facing,
                [listed.legs, listed.torso],
            );
            let footprint = Footprint::of(&actor, cast.rig(role), Arena::rounding_at(size));
            roster.insert(roster.len(), actor, footprint);
        }
        let arena = Arena::new(size, scene.solid, &scene.obstacles, &roster.bodies);

        let mut sim = Self::assemble(scene, arena, cast, roster);
        sim.add_bots(scene.bots, casting).map_err(at_size)?;
        sim.refresh();
        Ok(sim)
    }

    /// Makes a change between two ticks.
    pub fn apply(&mut self, event: &Event, casting: &mut dyn Casting) -> Result<(), SimError> {
        match *event {
            Event::SetBounds(mode) => {
                self.mode = mode;
                // Nothing else may change, so that a replay can be watched in any mode.
                self.find_hits();
                return Ok(());
            }
            Event::SetSolid(solid) => {
                check_room(self.roster.len() as u64, self.fixed_size, solid).map_err(SimError)?;
                self.arena.set_solid(solid);
                self.may_be_trapped = true;
            }
            Event::SetPlayerModel(ref model) => self.set_player_model(model, casting).map_err(SimError)?,
            Event::AddBots(count) => self.add_bots(count, casting).map_err(SimError)?,
            Event::RemoveBots(count) => {
                let left = self.roster.len().saturating_sub(count as usize).max(self.first_bot);
                self.roster.truncate(left);
            }
        }
        self.refresh();
        Ok(())
    }

    fn set_player_model(&mut self, model: &str, casting: &mut dyn Casting) -> Result<(), String> {
        if self.player.is_none() {
            check_room(self.roster.len() as u64 + 1, self.fixed_size, self.arena.solid())?;
        }
        let role = self.cast.hire(casting, Some(model), self.player_weapon.as_deref())?;
        let Some(player) = self.player.map(|player| self.roster.slot(player)) else {
            self.add_player(role);
            return Ok(());
        };
        let (actor, rig) = (&mut self.roster.actors[player], self.cast.rig(role));
        actor.recast(role, rig);
        let footprint = Footprint::of(actor, rig, self.arena.rounding());
        (self.roster.footprints[player], self.roster.earlier_footprints[player]) = (footprint, footprint);
        Ok(())
    }

    /// The player joins at the centre, as the last of the scene's actors.
    fn add_player(&mut self, role: Role) {
        let index = self.first_bot;
        self.admit(index, role, Control::Player, Vec2::ZERO, Angle::from_degrees(SceneActor::FACING_CAMERA));
        for (_, shooter) in &mut self.shots.flying {
            *shooter += usize::from(*shooter >= index);
        }
        self.player = Some(index);
        self.first_bot += 1;
        self.may_be_trapped = true;
    }

    fn admit(&mut self, number: usize, role: Role, control: Control, position: Vec2, facing: Angle) {
        let actor = Actor::new(role, self.cast.rig(role), control, position, facing, Actor::STANDING);
        let footprint = Footprint::of(&actor, self.cast.rig(role), self.arena.rounding());
        self.roster.insert(number, actor, footprint);
    }

    fn add_bots(&mut self, count: u32, casting: &mut dyn Casting) -> Result<(), String> {
        if count == 0 {
            return Ok(());
        }
        let total = self.roster.len() as u64 + u64::from(count);
        check_limit(total, self.player.is_some())?;
        check_room(total, self.fixed_size, self.arena.solid())?;
        let newcomers = self.roster.len()..self.roster.len() + count as usize;

        let size = self.fixed_size.unwrap_or(size_for_crowd(newcomers.end).max(self.arena.size()));
        let larger = (size != self.arena.size())
            .then(|| Arena::new(size, self.arena.solid(), self.arena.shapes(), &self.roster.bodies));
        let places = self.find_places(larger.as_ref().unwrap_or(&self.arena), newcomers)?;
        let roles = self.cast_bots(count as usize, casting)?;

        if let Some(larger) = larger {
            self.arena = larger;
        }
        self.roster.reserve(places.len());
        for ((position, facing), &role) in places.into_iter().zip(roles.iter().cycle()) {
            self.admit(self.roster.len(), role, Control::Wander, position, facing);
        }
        Ok(())
    }

    /// Roles for the next `count` bots to take in turn. Only the models in use are loaded.
    fn cast_bots(&mut self, count: usize, casting: &mut dyn Casting) -> Result<Vec<Role>, String> {
        let models = casting.bot_models();
        let in_turn = models.iter().cycle().skip(self.bot_count() % models.len().max(1)).take(models.len());
        let roles: Vec<Role> =
            in_turn.filter_map(|model| self.cast.hire(casting, Some(model), None).ok()).take(count).collect();
        if roles.is_empty() { Ok(vec![self.cast.hire(casting, None, None)?]) } else { Ok(roles) }
    }

    fn find_places(
        &self,
        arena: &Arena,
        newcomers: std::ops::Range<usize>,
    ) -> Result<Vec<(Vec2, Angle)>, String> {
        let mut plots = Plots::new(arena, &self.roster.bodies);
        let place = |index: usize| {
            let mut random = Random::new(self.seed, Purpose::Placing, self.tick, index);
            let position = match plots.take(&mut random) {
                Some(position) => position,
                None if !arena.solid() => (random.point() * 2.0 - 1.0) * arena.limit(),
                None => {
                    let (placed, wanted) = (index - newcomers.start, newcomers.len());
                    return Err(format!(
                        "there is free floor for only {placed} of {wanted} bots; raise `size`"
                    ));
                }
            };
            Ok((position, Angle(random.bits())))
        };
        newcomers.clone().map(place).collect()
    }
}
