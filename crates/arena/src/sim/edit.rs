//! Changes to what a scene lists, made while it runs.

use md3::Angle;

use crate::actor::Actor;
use crate::crowd::ids::ActorId;
use crate::level::Level;
use crate::{Control, ModelSource, Obstacle, SceneActor, Sim};

/// One change to a list of rows. Rows count from 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change<T> {
    /// Puts a new row at this index, which may be the list's length.
    Insert(usize, T),
    /// Puts another row in place of this one.
    Replace(usize, T),
    /// Takes this row away.
    Remove(usize),
}

impl<T: Clone> Change<T> {
    /// The change that would undo this one, when it has been made to `rows`. `None` if it does not fit them.
    pub fn inverse(&self, rows: &[T]) -> Option<Self> {
        match *self {
            Self::Insert(index, _) => (index <= rows.len()).then_some(Self::Remove(index)),
            Self::Replace(index, _) => Some(Self::Replace(index, rows.get(index)?.clone())),
            Self::Remove(index) => Some(Self::Insert(index, rows.get(index)?.clone())),
        }
    }

    pub(crate) fn parts(&self) -> (usize, Option<&T>) {
        match self {
            Self::Insert(index, row) | Self::Replace(index, row) => (*index, Some(row)),
            Self::Remove(index) => (*index, None),
        }
    }

    fn check(&self, rows: &[T], kind: &str) -> Result<Self, String> {
        let (index, count) = (self.parts().0, rows.len());
        self.inverse(rows)
            .ok_or_else(|| format!("there is no {kind} {index}: the scene lists {count}, counted from 0"))
    }

    fn make(&self, rows: &mut Vec<T>) {
        match self {
            Self::Insert(index, row) => rows.insert(*index, row.clone()),
            Self::Replace(index, row) => rows[*index] = row.clone(),
            Self::Remove(index) => _ = rows.remove(*index),
        }
    }
}

impl Sim {
    /// The scene's `[[obstacle]]` rows, with every edit so far.
    pub fn listed_obstacles(&self) -> &[Obstacle] {
        &self.population.layout.obstacles
    }

    /// The scene's `[[actor]]` rows, with every edit so far. They are the first of [`actors`](Self::actors).
    pub fn listed_actors(&self) -> &[SceneActor] {
        &self.population.listed
    }

    pub(crate) fn edit_obstacle(&mut self, change: &Change<Obstacle>) -> Result<(), String> {
        change.check(self.listed_obstacles(), "obstacle")?;
        change.parts().1.map_or(Ok(()), crate::scene::check_obstacle)?;
        change.make(&mut self.population.layout.obstacles);
        self.population.note_level_changed();
        Ok(())
    }

    pub(crate) fn edit_actor(
        &mut self,
        change: &Change<SceneActor>,
        models: &mut dyn ModelSource,
    ) -> Result<(), String> {
        let inverse = change.check(self.listed_actors(), "actor")?;
        let ((index, new), old) = (change.parts(), inverse.parts().1);
        if new.into_iter().chain(old).any(|row| row.control != Control::Still) {
            return Err(format!("actor {index} moves by itself, and only still actors can be edited"));
        }
        new.map_or(Ok(()), crate::scene::check_actor)?;
        if old.is_none() {
            self.check_count(self.actor_count() as u64 + 1)?;
        }
        let character =
            new.map(|row| models.character(row.model.as_deref(), row.weapon.as_deref())).transpose()?;

        // Nothing can fail from here on.
        let id = ActorId(index as u32);
        let placed = new.zip(character).map(|(row, character)| {
            let avatar = self.rigs.add(character);
            let (rig, facing) = (self.rigs.of(avatar), Angle::from_degrees(row.facing));
            let mut actor =
                Actor::new(avatar, rig, Control::Still, row.position, facing, [row.legs, row.torso]);
            // One that is only dragged plays on.
            if old.is_some() {
                let before = &self.crowd.roster.actors[self.crowd.roster.slot(id)];
                if (before.avatar.character, before.rest, before.timers.dead)
                    == (avatar.character, actor.rest, 0)
                {
                    (actor.legs, actor.torso) = (before.legs, before.torso);
                }
            }
            let bounds = actor.bounds(rig, Level::rounding_at(self.population.size));
            (actor, bounds)
        });
        match (old, placed) {
            (Some(_), Some((actor, bounds))) => self.crowd.roster.replace(id, actor, bounds),
            (None, Some((actor, bounds))) => {
                self.crowd.roster.insert(id, actor, bounds);
                self.renumber(id, 1);
            }
            (_, None) => {
                self.crowd.roster.remove(id);
                self.renumber(id, -1);
            }
        }
        change.make(&mut self.population.listed);
        self.population.note_level_changed();
        Ok(())
    }

    /// Follows the listed actors and bots from `first` on, whose ids have moved up or down.
    pub(crate) fn renumber(&mut self, first: ActorId, by: i32) {
        let shooters = self.shots.flying.iter_mut().map(|(_, shooter)| shooter);
        for id in shooters.chain(&mut self.population.player).filter(|id| **id >= first) {
            id.0 = id.0.saturating_add_signed(by);
        }
        self.population.first_bot.0 = self.population.first_bot.0.saturating_add_signed(by);
    }
}
