//! What a player holds.

use std::ops::Deref;

use crate::{Assembly, Error, Skin};

/// An [`Assembly`] that a [`Player`](crate::Player) can hold: a model, with any barrel and muzzle flash that it has.
///
/// It dereferences to its assembly. A prop that nobody holds needs no such view, and is posed as the assembly that
/// it is.
#[derive(Clone, Debug)]
pub struct Weapon(Assembly);

impl Weapon {
    /// Takes a model as a weapon.
    ///
    /// # Errors
    /// If it is a player in three parts.
    pub fn new(assembly: Assembly) -> Result<Self, Error> {
        if assembly.is_in_parts() {
            return Err(Error::invalid("is a player, and a weapon is one MD3 file").in_file(assembly.name()));
        }
        Ok(Self(assembly))
    }

    /// The same weapon with every piece in `skin`.
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        Self(self.0.with_skin(skin))
    }
}

impl Deref for Weapon {
    type Target = Assembly;

    fn deref(&self) -> &Assembly {
        &self.0
    }
}
