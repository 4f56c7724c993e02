//! Adds and removes bots.

use md3::Angle;
use md3::glam::Vec2;

use super::Sim;
use super::population::FreePlaces;
use super::room::size_for_crowd;
use crate::actor::{ActorId, Animations, Character, CharacterId, Models, Rig, Spawn};
use crate::crowd::SpawnGrid;
use crate::error::SimErrorKind;
use crate::level::Level;
use crate::random::Random;
use crate::scene::Control;

/// Where a new bot stands and faces.
struct Place {
    position: Vec2,
    facing: Angle,
}

/// Places for some new bots, and what was built to find them. None of it is kept unless the bots are added.
struct Placement {
    places: Vec<Place>,
    /// The grid that they came from, unless that is the one which earlier events left.
    new_grid: Option<SpawnGrid>,
    /// The level that they were tested against, if the floor had to grow.
    larger_level: Option<Level>,
}

impl Sim {
    /// Adds `count` bots in free places, or none. A floor with no fixed size grows to hold them.
    pub(super) fn add_bots(&mut self, count: u32, models: &mut Models) -> Result<(), SimErrorKind> {
        if count == 0 {
            return Ok(());
        }
        let total = self.actor_count() as u64 + u64::from(count);
        self.check_actor_count(total)?;
        let roomy_size = size_for_crowd(total as usize).max(self.layout.size());
        let size = self.population.fixed_size.unwrap_or(roomy_size);
        self.layout.check_size(size)?;
        let placement = self.place_bots(count, size)?;
        let loaded = self.load_bot_models(count as usize, models)?;

        // Nothing can fail from here on.
        if size != self.layout.size() {
            self.layout.resize(size);
            // Copies of the obstacles may appear on top of those who stand at the old edge.
            self.population.may_be_trapped = true;
        }
        let characters: Vec<Character> = loaded.into_iter().map(|model| self.rigs.add(model)).collect();
        self.crowd.roster.reserve(count as usize);
        for (&Place { position, facing }, &character) in
            placement.places.iter().zip(characters.iter().cycle())
        {
            let spawn = Spawn {
                character,
                control: Control::Wander,
                position,
                facing,
                animations: Animations::STANDING,
            };
            self.insert_actor(self.crowd.roster.next_id(), spawn);
        }
        self.keep(placement);
        Ok(())
    }

    /// Removes the newest bots: `count` of them, or all that there are.
    pub(super) fn remove_bots(&mut self, count: u32) {
        let removed = self.bot_count().min(count as usize);
        self.crowd.roster.truncate(self.actor_count() - removed);
    }

    /// The models for the next `count` bots to take in turn. No more are loaded than are needed.
    fn load_bot_models(
        &self,
        count: usize,
        models: &mut Models,
    ) -> Result<Vec<(CharacterId, Rig)>, SimErrorKind> {
        let names = models.bot_models();
        let next = self.bot_count() % names.len().max(1);
        let in_turn = names[next..].iter().chain(&names[..next]);
        let mut loaded: Vec<(CharacterId, Rig)> =
            in_turn.filter_map(|name| models.bot(name).ok()).take(count).collect();
        if loaded.is_empty() {
            loaded.push(models.character(None, None).map_err(SimErrorKind::Model)?);
        }
        Ok(loaded)
    }

    /// Finds places for `count` bots: in the grid that earlier events left if it serves, or else in a new one over a
    /// floor of that size.
    fn place_bots(&mut self, count: u32, size: Vec2) -> Result<Placement, SimErrorKind> {
        if self.level_is_stale {
            self.update_level();
        }
        self.update_stills();
        let first = self.crowd.roster.next_id();
        let random_for = self.placing_random();

        if let Some(FreePlaces { grid, bots_left }) = &mut self.population.free_places {
            // A refused event is not recorded, so what it took must not show in this one.
            grid.roll_back();
            if *bots_left >= count as usize
                && let Ok(places) = take_places(grid, &self.level, first, count, &random_for)
            {
                return Ok(Placement { places, new_grid: None, larger_level: None });
            }
        }

        let larger_level = (size != self.level.size()).then(|| self.level_of_size(size));
        let level = larger_level.as_ref().unwrap_or(&self.level);
        let mut grid = SpawnGrid::new(size, &self.crowd.roster.bodies);
        let places = take_places(&mut grid, level, first, count, &random_for)?;
        Ok(Placement { places, new_grid: Some(grid), larger_level })
    }

    /// Keeps what was built for bots that have now been added.
    fn keep(&mut self, placement: Placement) {
        if let Some(level) = placement.larger_level {
            self.level = level;
        }
        if let Some(mut grid) = placement.new_grid {
            grid.commit();
            self.population.free_places = Some(FreePlaces { grid, bots_left: self.actor_count() });
        } else if let Some(free_places) = &mut self.population.free_places {
            free_places.grid.commit();
            free_places.bots_left -= placement.places.len();
        }
    }
}

/// Takes places for `count` bots, whose ids start at `first`. Where nothing is solid, any place does once the free
/// ones have run out.
fn take_places(
    grid: &mut SpawnGrid,
    level: &Level,
    first: ActorId,
    count: u32,
    random_for: impl Fn(ActorId) -> Random,
) -> Result<Vec<Place>, SimErrorKind> {
    let mut places = Vec::with_capacity(count as usize);
    for placed in 0..count {
        let mut random = random_for(ActorId(first.0 + placed));
        let position = match grid.take(level, &mut random) {
            Some(position) => position,
            None if !level.solid() => grid.anywhere(&mut random),
            None => return Err(SimErrorKind::NoFreeFloor { placed, wanted: count }),
        };
        places.push(Place { position, facing: Angle::from_steps(random.bits()) });
    }
    Ok(places)
}
