//! Turns model names into rigs, through whoever loads the content.

use std::sync::Arc;

use super::Rig;
use super::random::StateHasher;

/// A model with one skin and one weapon. A [`Casting`] gives them out, counting from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CharacterId(pub u32);

/// Loads characters for the simulation. Asking for one twice must be cheap.
pub trait Casting {
    /// The character with this model and weapon, as a scene names them. `None` is the default.
    fn character(
        &mut self,
        model: Option<&str>,
        weapon: Option<&str>,
    ) -> Result<(CharacterId, Arc<Rig>), String>;

    /// The models that bots take in turn, always in the same order. One that fails to load is passed over.
    fn bot_models(&mut self) -> Vec<String>;
}

/// What an actor holds of its character.
#[derive(Clone, Copy, Debug)]
pub struct Role {
    pub character: CharacterId,
    rig: u32,
}

/// The rigs in use. Skins of one model share one entry, which keeps its tables in the cache.
#[derive(Default)]
pub struct Cast {
    rigs: Vec<Arc<Rig>>,
}

impl Cast {
    pub fn hire(
        &mut self,
        casting: &mut dyn Casting,
        model: Option<&str>,
        weapon: Option<&str>,
    ) -> Result<Role, String> {
        let (character, rig) = casting.character(model, weapon)?;
        let known = self.rigs.iter().position(|known| known.fingerprint() == rig.fingerprint());
        let index = known.unwrap_or_else(|| {
            self.rigs.push(rig);
            self.rigs.len() - 1
        });
        Ok(Role { character, rig: index as u32 })
    }

    #[inline]
    pub fn rig(&self, role: Role) -> &Rig {
        &self.rigs[role.rig as usize]
    }

    /// A hash of all that the simulation has taken from models so far.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = StateHasher::default();
        self.rigs.iter().for_each(|rig| hasher.word(rig.fingerprint()));
        hasher.finish()
    }
}
