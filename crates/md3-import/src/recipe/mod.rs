//! Recipes: the choices of an import, as a TOML file to edit.

mod axis;
mod lookup;
mod parse;
mod write;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use md3::{Animation, Error, toml};

pub(crate) use self::axis::Axis;
use crate::read::read_file;
use crate::rig::HEIGHT;
use crate::scene::Role;

/// The newest version that is read. Every older one stays readable.
const VERSION: u64 = 1;
/// The heights that a recipe may give, in units.
pub(crate) const HEIGHTS: RangeInclusive<f32> = 0.01..=1000.0;
const DEFAULT_TRIANGLES: usize = 8000;

/// What an import makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Legs, torso and head, with every row of `animation.cfg`, and three skins.
    Player,
    /// One MD3, with its clips named in a `.framegroups` file.
    Model,
}

impl Kind {
    /// The kind's name in a recipe: `player` or `model`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Model => "model",
        }
    }
}

/// What to do in place of the importer's guesses. Anything that a recipe leaves out is still guessed.
///
/// ```
/// let recipe = md3_import::Recipe::parse("version = 1\nfacing = \"-z\"\n[clips]\nLEGS_RUN = \"Sprint\"")?;
/// assert!(recipe.to_toml("".as_ref()).contains("LEGS_RUN = \"Sprint\""));
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub(crate) files: Vec<PathBuf>,
    pub(crate) kind: Option<Kind>,
    pub(crate) up: Option<Axis>,
    pub(crate) facing: Option<Axis>,
    pub(crate) height: Option<f32>,
    pub(crate) triangles: Option<usize>,
    /// The labels of the nodes to leave out.
    pub(crate) leave_out: Option<Vec<String>>,
    /// The label of the node in each role.
    pub(crate) bones: BTreeMap<Role, String>,
    pub(crate) clips: BTreeMap<Animation, ClipEntry>,
    /// The file that the recipe was read from, which errors name.
    pub(crate) path: Option<PathBuf>,
}

/// What a recipe says of one row of `animation.cfg`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ClipEntry {
    /// `true`: the importer chooses, as if the row were not listed.
    Guessed,
    /// `false`: the row is made without a clip.
    Made,
    /// A clip, or the part of it from one second to another.
    Clip { name: String, from: Option<f32>, to: Option<f32>, is_reversed: bool },
}

impl ClipEntry {
    pub fn whole_clip(name: &str) -> Self {
        Self::Clip { name: name.into(), from: None, to: None, is_reversed: false }
    }
}

impl Recipe {
    /// Reads a file. The paths in it lead from its folder.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is not UTF-8 or marked UTF-16, or fails as [`parse`](Self::parse) does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let label = path.display().to_string();
        let bytes = read_file(path, md3::limits::MAX_TEXT_BYTES)?;
        let parsed = toml::decode(&bytes, &label).and_then(|text| parse::recipe(&text, &label));
        let mut recipe = parsed.map_err(toml::Error::into_md3_error)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        for file in &mut recipe.files {
            *file = folder.join(&*file);
        }
        recipe.path = Some(path.into());
        Ok(recipe)
    }

    /// Reads text.
    ///
    /// # Errors
    ///
    /// If the text is not TOML, is of a newer version, or has an unknown key or a value out of range. The error
    /// names the line. Nodes and clips are not looked up until the import.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::recipe(text, "").map_err(toml::Error::into_md3_error)
    }

    /// The glTF files that the recipe names: the model, then any that hold only animations.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The text of a recipe that is to be saved in `folder`.
    pub fn to_toml(&self, folder: &Path) -> String {
        write::recipe(self, folder)
    }

    /// How tall a biped is to be, in units.
    pub(crate) fn height(&self) -> f32 {
        self.height.unwrap_or(HEIGHT)
    }

    /// The most triangles to keep.
    pub(crate) fn triangles(&self) -> usize {
        self.triangles.unwrap_or(DEFAULT_TRIANGLES)
    }

    /// Names the recipe in an error that is its fault.
    pub(crate) fn blame(&self, error: Error) -> Error {
        error.in_file(self.path.as_deref().unwrap_or(Path::new("the recipe")).display())
    }
}
