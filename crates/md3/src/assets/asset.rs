//! Whatever a user means by "a model", once it is open.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Assembly, Error, GameFiles, NamedClip, Part, Player, Skin, Warning, Weapon,
    assets::{files::FileRef, log::Log},
};

/// An [`Assembly`] that was opened from files, together with those files, in which its materials are sought.
///
/// [`Asset::open`] takes anything that names a model:
///
/// | `model` | Opens |
/// |---|---|
/// | `sarge`, `sarge/red` | A player in the game files |
/// | `models/weapons2/bfg/bfg.md3` | A model, or a player's folder, in the game files |
/// | `progs/key.md3/1`, `progs/key.md3_1.skin` | A single model, in one of its skins |
/// | A file on disk | An MD3 whatever its extension, a player text file, or a pk3's first player |
/// | A folder on disk | The player in it or, for a game folder, its first player |
/// | `folder/red`, `ada.pk3/red`, `pack.pk3/ada/red` | A skin, player or model in one of those |
///
/// A single model comes with what lies beside it: `NAME_barrel.md3`, `NAME_flash.md3`, the levels of detail
/// `NAME_1.md3` and `NAME_2.md3`, and the clips, skins and linked parts that any game's files give it.
///
/// ```no_run
/// let files = md3::GameFiles::open("baseoa")?;
/// for name in ["sarge/red", "models/flags/r_flag.md3"] {
///     let asset = md3::Asset::open(&files, name)?;
///     println!("{} fills {:?}", asset.name(), asset.assembly().rest_pose().bounds());
/// }
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Asset {
    /// The assembly. The view is handed out only if it is in three parts.
    model: Player,
    files: GameFiles,
    folder: String,
    pub(super) path: Option<PathBuf>,
    pub(super) form: Form,
    pub(super) log: Log,
    /// What is wrong with its own game folder or pk3.
    pub(super) mount_warnings: Vec<Warning>,
    /// What another format was converted from; empty if it was read as it is.
    converted_from: Vec<PathBuf>,
}

/// The kind of files that an asset came from.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// A player's folder.
    Folder {
        /// Whether the files have the names that Quake 3 seeks, and not those of a tutorial.
        has_game_names: bool,
        /// The file of each part's skin.
        skin_files: [Option<FileRef>; 3],
    },
    /// A player text file.
    TextFile { weapon: Option<Box<Asset>> },
    /// One MD3, and what lies beside it.
    Single {
        /// Each skin with its name. There is at least one.
        skins: Arc<[(String, Arc<Skin>)]>,
        /// Whether its engine is known not to be Quake 3's.
        is_foreign: bool,
    },
}

impl Asset {
    pub(super) fn new(assembly: Assembly, files: &GameFiles, form: Form, log: Log) -> Self {
        let asset = Self {
            folder: assembly.root().folder.clone(),
            model: Player(assembly),
            files: files.clone(),
            path: None,
            form,
            log,
            mount_warnings: Vec::new(),
            converted_from: Vec::new(),
        };
        asset.changed(|assembly| assembly)
    }

    /// The same asset with another assembly, which is told all that the log now holds.
    pub(super) fn changed(self, change: impl FnOnce(Assembly) -> Assembly) -> Self {
        let warnings = [&self.log.warnings[..], &self.mount_warnings].concat();
        let sources = if self.converted_from.is_empty() { &self.log.sources } else { &self.converted_from };
        let assembly = change(self.model.0).with_record(warnings, sources.clone());
        Self { model: Player(assembly), ..self }
    }

    pub(super) fn named(self, name: &str) -> Self {
        self.changed(|assembly| assembly.named(name))
    }

    /// The same asset with `skin` on every piece but its own weapon. [`Skin::open`] gives one from disk.
    #[must_use]
    pub fn with_skin(&self, skin: &Skin) -> Self {
        let mut asset = self.clone();
        asset.log.skin(skin);
        if let Form::Folder { skin_files, .. } = &mut asset.form {
            *skin_files = Default::default();
        }
        asset.changed(|assembly| assembly.with_skin(skin))
    }

    /// Marks an asset in memory as converted from the file at `path`, by reading `sources`. They become its
    /// [`path`](Self::path) and [`sources`](Self::sources).
    #[must_use]
    pub fn converted_from(self, path: PathBuf, sources: Vec<PathBuf>) -> Self {
        Self { path: Some(path), converted_from: sources, ..self }.changed(|assembly| assembly)
    }

    /// The model itself, to pose and to bound. A player holds the weapon that its text file names.
    #[inline]
    pub fn assembly(&self) -> &Assembly {
        &self.model
    }

    /// The model as a player, if it is one in three parts.
    pub fn player(&self) -> Option<&Player> {
        self.model.is_in_parts().then_some(&self.model)
    }

    /// The model as something for a player to hold.
    ///
    /// # Errors
    /// If it is a player in three parts.
    pub fn to_weapon(&self) -> Result<Weapon, Error> {
        Weapon::new(self.assembly().clone())
    }

    /// A short name for titles: the player's, or the file's without its extension.
    pub fn name(&self) -> &str {
        self.model.name()
    }

    /// The names of the asset's skins.
    pub fn skins(&self) -> &[String] {
        self.model.skins()
    }

    /// The name of the skin that the asset was opened in.
    pub fn skin_name(&self) -> &str {
        self.model.skin_name()
    }

    /// The asset's animations, in the order of the file that names them. A single model may have none.
    pub fn clips(&self) -> &[NamedClip] {
        self.model.clips()
    }

    /// One of the [`clips`](Self::clips) by name, in any case, or one of a player's animations that needs no row,
    /// such as `LEGS_BACKWALK`.
    ///
    /// # Errors
    /// If there is no such clip. The error suggests the nearest name.
    pub fn clip(&self, name: &str) -> Result<&NamedClip, Error> {
        self.model.config().clip_named(name).map_err(|error| error.in_file(self.name()))
    }

    /// The path of an asset that was opened from disk: the name given, joined to its base and spelt as on the disk.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The files that the asset was opened with and, on top, its own game folder or pk3.
    pub fn files(&self) -> &GameFiles {
        &self.files
    }

    /// The asset's folder inside [`files`](Self::files).
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// What was wrong, but did not stop it loading. Each [`Material`](crate::material::Material) has its own.
    pub fn warnings(&self) -> &[Warning] {
        self.model.warnings()
    }

    /// The files on disk that its models, skins and animations were read from: loose files, and pk3s. For
    /// scripts and images, see [`Material::sources`](crate::material::Material::sources).
    pub fn sources(&self) -> &[PathBuf] {
        self.model.sources()
    }
}

/// What the tools ask about where an asset came from.
impl Asset {
    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    /// Whether the asset is a player whose files have the names that Quake 3 seeks.
    pub(crate) fn has_game_layout(&self) -> bool {
        matches!(self.form, Form::Folder { has_game_names: true, .. })
    }

    /// Whether it is a single model whose engine is known not to be Quake 3's.
    pub(crate) fn is_foreign(&self) -> bool {
        matches!(self.form, Form::Single { is_foreign: true, .. })
    }

    /// The file in a player's folder that one of its parts is dressed by.
    pub(crate) fn skin_file(&self, part: Part) -> Option<&FileRef> {
        match &self.form {
            Form::Folder { skin_files, .. } => skin_files[part as usize].as_ref(),
            _ => None,
        }
    }

    /// Each of a single model's skins, with its name.
    pub(crate) fn named_skins(&self) -> &[(String, Arc<Skin>)] {
        match &self.form {
            Form::Single { skins, .. } => skins,
            _ => &[],
        }
    }

    /// The weapon that a player text file names.
    pub(crate) fn own_weapon(&self) -> Option<&Asset> {
        match &self.form {
            Form::TextFile { weapon } => weapon.as_deref(),
            _ => None,
        }
    }
}
