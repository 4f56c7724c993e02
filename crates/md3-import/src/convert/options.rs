//! What the caller asks for.

use crate::recipe::{Kind, Recipe};

/// What to make, and how.
///
/// ```
/// use md3_import::{Kind, Options};
///
/// let options = Options::new("statue").with_kind(Kind::Model).with_folder("models/mapobjects");
/// assert_eq!(options.kind, Some(Kind::Model));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The player's or the model's name. It is made fit for the game, as by [`game_name`](crate::game_name).
    pub name: String,
    /// What to make. Without it the recipe decides, and then the shape: a biped is a player.
    pub kind: Option<Kind>,
    /// A single model's folder in the game, in place of `models/NAME`.
    pub folder: Option<String>,
    /// A single model's file name, in place of `NAME.md3`.
    pub file_name: Option<String>,
    /// What to do in place of guesses.
    pub recipe: Recipe,
    /// Whether a URI may name a file outside its glTF's folder. None ever reaches a network.
    pub allow_outside: bool,
}

impl Options {
    /// Options that leave everything but the name to be guessed.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Asks for a player or for a single model, whatever the shape and the recipe say.
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Puts a single model in this folder of the game, such as `models/mapobjects/lamp`.
    #[must_use]
    pub fn with_folder(self, folder: &str) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Gives a single model this file name, which should end in `.md3`.
    #[must_use]
    pub fn with_file_name(self, file_name: &str) -> Self {
        Self { file_name: Some(file_name.into()), ..self }
    }

    /// Follows a recipe in place of the guesses that it settles.
    #[must_use]
    pub fn with_recipe(self, recipe: Recipe) -> Self {
        Self { recipe, ..self }
    }

    /// Lets the glTF name files outside its own folder. Allow that only for a file that you trust.
    #[must_use]
    pub fn with_allow_outside(self, allow_outside: bool) -> Self {
        Self { allow_outside, ..self }
    }
}
