//! Every public way to open a model. Each leads to one of three loaders, which all give an [`Asset`]: `player` for a
//! player's folder, `text_file` for a player text file, and `single` for any other MD3.

mod locate;
mod player;
mod single;
mod text_file;

use std::path::Path;

#[cfg(feature = "fuzzing")]
pub use self::text_file::fuzz_player_text;
pub(crate) use self::{
    player::{frames_out_of_range, incomplete_skin},
    text_file::is_player_text,
};
use crate::{
    AnimationConfig, Asset, Error, GameFiles, GamePath, Model, Player, Skin, Weapon,
    assets::{
        asset::Form,
        files::{
            FileRef, disk,
            name::{join, normalize, split_extension},
        },
        player::{Layout, PLAYERS, find_player, one_piece, prefixed},
    },
    format::text::quoted,
    suggest::did_you_mean,
};

/// Opening an asset.
impl Asset {
    /// Opens `model`, which may be anything in [the table above](Asset). A path on disk wins over a name in `files`.
    ///
    /// # Errors
    /// If nothing has that name, in which case the error suggests the nearest; or if a file that the model cannot
    /// do without is missing, unreadable or damaged.
    pub fn open(files: &GameFiles, model: &str) -> Result<Self, Error> {
        Self::open_relative(files, model, "")
    }

    /// Opens `model`, with paths on disk taken from `base` instead of the current folder.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_relative(files: &GameFiles, model: &str, base: impl AsRef<Path>) -> Result<Self, Error> {
        locate::anywhere(files, model, base.as_ref())
    }

    /// Opens a path on disk, which need not be UTF-8.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn open_path(files: &GameFiles, path: impl AsRef<Path>) -> Result<Self, Error> {
        locate::on_disk(files, path.as_ref(), "")
    }

    /// Opens a name in `files` alone, whatever lies on disk.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn load(files: &GameFiles, model: &str) -> Result<Self, Error> {
        locate::in_files_only(files, model)
    }

    /// The same asset in another of its [`skins`](Self::skins).
    ///
    /// # Errors
    /// If there is no such skin, in which case the error lists those that there are; or if its files are unreadable.
    pub fn with_skin_named(&self, skin: &str) -> Result<Self, Error> {
        let skin = skin.trim().to_lowercase();
        match &self.form {
            _ if self.skin_name() == skin => Ok(self.clone()),
            Form::Single { .. } => single::in_skin(self, &skin),
            Form::Folder { .. } => {
                // Another skin may have models of its own, so the player is read again.
                let dressed = player::in_folder(self.files(), self.folder(), Some(&skin))?;
                let mut asset = self.clone();
                asset.form = dressed.form.clone();
                asset.log = dressed.log.clone();
                Ok(asset.changed(|_| dressed.assembly().clone().named(self.name())))
            }
            Form::TextFile { .. } => Err(no_such_skin(&skin, self.skins()).in_file(self.name())),
        }
    }

    /// Opens `file` as a single model. It has the normalised `name` in `files`.
    pub(crate) fn of_file(files: &GameFiles, name: &str, file: &FileRef) -> Result<Self, Error> {
        single::of_file(files, name, file)
    }

    /// Opens a player text file. `files` are those to seek its materials in.
    pub(crate) fn of_text_file(files: &GameFiles, path: &Path) -> Result<Self, Error> {
        text_file::open(files, path).map_err(|error| error.in_file(path.display()))
    }

    /// Opens the player in a folder of `files`, in whatever layout.
    pub(crate) fn of_player_folder(
        files: &GameFiles,
        folder: &str,
        skin: Option<&str>,
    ) -> Result<Self, Error> {
        player::in_folder(files, folder, skin)
    }
}

/// Loading a player from files. These need the feature `assets`.
impl Player {
    /// Loads `name` or `name/skin` from `models/players/`, or else from any folder under `models/`. With no skin
    /// given it takes `default`, or else the first there is.
    ///
    /// # Errors
    /// If there is no such player or skin, in which case the error suggests the nearest; or if one of its models or
    /// its `animation.cfg` is missing or damaged.
    pub fn load(files: &GameFiles, name: &str) -> Result<Self, Error> {
        Ok(Self(player::named(files, name)?.assembly().clone()))
    }

    /// Loads the `lower.md3`, `upper.md3`, `head.md3` and `animation.cfg` in any folder of the game files.
    ///
    /// # Errors
    /// If there is no such skin, or if one of those files is missing or damaged.
    pub fn load_folder(files: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Self, Error> {
        Ok(Self(Asset::of_player_folder(files, folder, skin)?.assembly().clone()))
    }
}

/// Loading a weapon from files. These need the feature `assets`.
impl Weapon {
    /// Loads a model in the game files, such as `models/weapons2/railgun/railgun.md3`, with its barrel and its flash.
    ///
    /// # Errors
    /// If there is no such file, or it is no MD3.
    pub fn load(files: &GameFiles, name: &str) -> Result<Self, Error> {
        single::named(files, name)?.to_weapon()
    }

    /// Loads a model on disk, with its barrel and its flash. Its materials are also sought in its own game folder.
    ///
    /// # Errors
    /// If the file cannot be read, or is no MD3.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        single::at_home(&GameFiles::new(), path.as_ref())?.to_weapon()
    }
}

impl Model {
    /// Reads a file on disk, whatever its extension. Needs the feature `assets`.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`parse`](Self::parse).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&FileRef::on_disk(path.as_ref()))
    }
}

impl AnimationConfig {
    /// Reads a file on disk. Needs the feature `assets`.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`parse`](Self::parse).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(&FileRef::on_disk(path.as_ref()))
    }
}

impl Skin {
    /// Reads a `.skin` file on disk, whose images may lie beside it. Any other file is taken as an
    /// [image](Self::from_image). Needs the feature `assets`.
    ///
    /// # Errors
    /// If a `.skin` file cannot be read. An image is not read until it is drawn.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        open_skin(&GameFiles::new(), path.as_ref())
    }
}

impl GameFiles {
    /// The names of a player's skins, in order: those with a file for all three parts, if any has.
    pub fn skins(&self, player: &str) -> Vec<String> {
        let Some(Ok(folder)) = normalize(player).and_then(|name| find_player(self, &name)) else {
            let usual_folder = normalize(&join(PLAYERS, player)).unwrap_or_default();
            return Layout::of(&usual_folder).usable_skins(self);
        };
        if let Some(model) = one_piece(self, &folder) {
            return single::named(self, &model).map_or(Vec::new(), |asset| asset.skins().to_vec());
        }
        let renamed = prefixed::renamed(self, &folder);
        Layout::of(&folder).usable_skins(renamed.as_ref().unwrap_or(self))
    }
}

/// [`Skin::open`], noted in the read log of `files`.
fn open_skin(files: &GameFiles, path: &Path) -> Result<Skin, Error> {
    if !matches!(split_extension(&disk::file_name(path)).1, "skin" | "txt") {
        return Ok(Skin::from_image(path));
    }
    let place = GamePath::of(disk::parent(path));
    Ok(Skin::load(&files.disk_file(path))?.at_home(&place.root, &place.name()))
}

fn no_such_skin(wanted: &str, known: &[String]) -> Error {
    let listed = if known.is_empty() { "none".into() } else { known.join(", ") };
    let hint = did_you_mean(wanted, known);
    Error::not_found(format!("there is no skin {} (it has {listed}){hint}", quoted(wanted)))
}
