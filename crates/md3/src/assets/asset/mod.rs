//! Whatever a user means by "a model".

mod locate;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{Error, GameFiles, Model, NamedClip, Player, Skin, Warning, Weapon, assets::log::Log};

/// A player or a single model, opened from anything that names one, with the files to seek its materials in.
///
/// | `model` | Opens |
/// |---|---|
/// | `sarge`, `sarge/red` | A player in the game files |
/// | `models/weapons2/bfg/bfg.md3` | A model, or a player's folder, in the game files |
/// | `progs/key.md3/1`, `progs/key.md3_1.skin` | A single model, in one of its skins |
/// | A file on disk | An MD3 whatever its extension, a player text file, or a pk3's first player |
/// | A folder on disk | The player in it or, for a game folder, its first player |
/// | `folder/red`, `ada.pk3/red`, `pack.pk3/ada/red` | A skin, player or model in one of those |
#[derive(Clone, Debug)]
pub struct Asset {
    name: String,
    files: GameFiles,
    folder: String,
    path: Option<PathBuf>,
    /// What another format was converted from; empty if it was read as it is.
    converted_from: Vec<PathBuf>,
    content: Content,
    warnings: Vec<Warning>,
    /// Those of `warnings` that are about its own game folder or pk3.
    mount_warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
enum Content {
    Player(Player),
    Single(Box<Weapon>),
}

impl Asset {
    /// Opens `model`. A path on disk wins over a name in `files`. A mistyped name suggests the nearest.
    pub fn open(files: &GameFiles, model: &str) -> Result<Self, Error> {
        Self::open_relative(files, model, "")
    }

    /// [`open`](Self::open), with paths on disk taken from `base` instead of the current folder.
    pub fn open_relative(files: &GameFiles, model: &str, base: impl AsRef<Path>) -> Result<Self, Error> {
        locate::anywhere(files, model, base.as_ref())
    }

    /// [`open`](Self::open) for a path on disk, which need not be UTF-8.
    pub fn open_path(files: &GameFiles, path: impl AsRef<Path>) -> Result<Self, Error> {
        locate::on_disk(files, path.as_ref(), "")
    }

    /// [`open`](Self::open) for a name in `files` alone, whatever lies on disk.
    pub fn load(files: &GameFiles, model: &str) -> Result<Self, Error> {
        locate::in_files_only(files, model)
    }

    fn new(name: &str, files: GameFiles, folder: &str, content: Content) -> Self {
        let warnings = content.log().warnings.clone();
        Self {
            name: name.into(),
            files,
            folder: folder.into(),
            path: None,
            converted_from: Vec::new(),
            content,
            warnings,
            mount_warnings: Vec::new(),
        }
    }

    /// The same asset in another of its [`skins`](Self::skins).
    pub fn with_skin_named(&self, skin: &str) -> Result<Self, Error> {
        let content = match &self.content {
            _ if self.skin_name().eq_ignore_ascii_case(skin) => return Ok(self.clone()),
            Content::Single(single) => Content::Single(single.clone().with_skin_named(skin)?.into()),
            Content::Player(player) if player.skins().len() > 1 => {
                Content::Player(Player::load_folder(&self.files, &self.folder, Some(skin))?)
            }
            _ => return Err(Error::not_found(format!("there is no skin `{skin}`")).in_file(&self.name)),
        };
        let warnings = [&content.log().warnings[..], &self.mount_warnings].concat();
        Ok(Self { content, warnings, ..self.clone() })
    }

    /// The names of its skins.
    pub fn skins(&self) -> &[String] {
        match &self.content {
            Content::Player(player) => player.skins(),
            Content::Single(single) => single.skins(),
        }
    }

    /// The name of the skin that it was opened in.
    pub fn skin_name(&self) -> &str {
        match &self.content {
            Content::Player(player) => player.skin_name(),
            Content::Single(single) => single.skin_name(),
        }
    }

    /// Its animations, in the order of the file that names them. A single model may have none.
    pub fn clips(&self) -> &[NamedClip] {
        match &self.content {
            Content::Player(player) => player.config().clips(),
            Content::Single(single) => single.clips(),
        }
    }

    /// One of its [`clips`](Self::clips) by name, in any case, or one of a player's animations that needs no row,
    /// such as `LEGS_BACKWALK`. A mistyped name suggests the nearest.
    pub fn clip(&self, name: &str) -> Result<&NamedClip, Error> {
        match &self.content {
            Content::Player(player) => player.config().clip_named(name),
            Content::Single(single) => NamedClip::find(single.clips(), name),
        }
        .map_err(|error| error.in_file(&self.name))
    }

    /// The same asset with `skin` on every part, such as one from [`Skin::open`].
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        let content = match &self.content {
            Content::Player(player) => Content::Player(player.with_skin(skin)),
            Content::Single(single) => Content::Single(single.clone().with_skin(skin.clone()).into()),
        };
        Self { content, ..self.clone() }
    }

    /// Marks an asset in memory as converted from the file at `path`, by reading `sources`. They become its
    /// [`path`](Self::path) and [`sources`](Self::sources).
    #[must_use]
    pub fn converted_from(self, path: PathBuf, sources: Vec<PathBuf>) -> Self {
        Self { path: Some(path), converted_from: sources, ..self }
    }

    /// A short name for titles: the player's, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// If it was opened from disk: the name that it was given, joined to its base and spelt as on the disk.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The files that it was opened with and, on top, its own game folder or pk3.
    pub fn files(&self) -> &GameFiles {
        &self.files
    }

    /// Its folder inside [`files`](Self::files).
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// The player, if it is one.
    pub fn player(&self) -> Option<&Player> {
        match &self.content {
            Content::Player(player) => Some(player),
            Content::Single(_) => None,
        }
    }

    /// The single model, with its barrel, flash, levels of detail and skin, if it is not a player.
    pub fn weapon(&self) -> Option<&Weapon> {
        match &self.content {
            Content::Player(_) => None,
            Content::Single(single) => Some(single),
        }
    }

    /// The single model and its simpler versions; none for a player.
    pub fn lods(&self) -> &[Arc<Model>] {
        self.weapon().map_or(&[], Weapon::lods)
    }

    /// The player or, for a single model, a stand-in: the model is its legs, its torso and head
    /// are empty, and each animation is the clip whose name is nearest in meaning, such as `walk` for
    /// `LEGS_RUN`. With no clips, every animation loops all the frames at 15 fps.
    pub fn to_player(&self) -> Player {
        match &self.content {
            Content::Player(player) => player.clone(),
            Content::Single(single) => Player::stand_in(single),
        }
    }

    /// What was wrong, but did not stop it loading. Each [`Material`](crate::material::Material) has its own.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files on disk that its models, skins and animations were read from: loose files, and pk3s. For
    /// scripts and images, see [`Material::sources`](crate::material::Material::sources).
    pub fn sources(&self) -> &[PathBuf] {
        if self.converted_from.is_empty() { &self.content.log().sources } else { &self.converted_from }
    }
}

impl Content {
    fn log(&self) -> &Log {
        match self {
            Self::Player(player) => player.log(),
            Self::Single(single) => &single.log,
        }
    }
}
