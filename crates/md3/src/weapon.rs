//! A single MD3 with the files that go with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    Code, Error, GameFiles, Model, Skin, Warning,
    files::{
        FileRef, disk,
        name::{normalize, split, split_extension},
    },
    log::Log,
};

/// An MD3 and what lies beside it under the same name: `NAME_barrel.md3`, `NAME_flash.md3`, the levels of
/// detail `NAME_1.md3` and `NAME_2.md3`, and a skin. Any model that is not a player loads as one.
#[derive(Clone, Debug)]
pub struct Weapon {
    lods: Vec<Arc<Model>>,
    barrel: Option<Arc<Model>>,
    flash: Option<Arc<Model>>,
    skin: Skin,
    folder: String,
    pub(crate) log: Log,
}

impl Weapon {
    /// Loads a model in the game files, such as `models/weapons2/railgun/railgun.md3`.
    pub fn load(files: &GameFiles, name: &str) -> Result<Self, Error> {
        let file = files.require(name)?;
        Self::assemble(files, &normalize(name).unwrap_or_default(), &file)
    }

    /// Loads a model on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let (files, name) = disk::surroundings(path);
        let weapon = Self::assemble(&files, &name, &FileRef::on_disk(path))?;
        Ok(Self { skin: weapon.skin.at_home_beside(path), ..weapon })
    }

    /// Loads `file`, which has the normalised `name` in `files`.
    pub(crate) fn assemble(files: &GameFiles, name: &str, file: &FileRef) -> Result<Self, Error> {
        let mut log = Log::default();
        let lods = log.lods(files, name, file)?;
        let stem = split_extension(name).0;
        let barrel = log.optional_model(files, &format!("{stem}_barrel.md3"));
        let flash = log.optional_model(files, &format!("{stem}_flash.md3"));
        // Quake 3's name for a default skin, then the names that DarkPlaces and others use.
        let skin_names = [format!("{stem}_default.skin"), format!("{name}_0.skin"), format!("{stem}.skin")];
        let skin = skin_names.iter().find_map(|name| files.find(name)).map(|file| Skin::load(&file));
        let skin = skin.and_then(|skin| log.tolerate(skin, Code::BadSkin)).unwrap_or_default();
        log.skin(&skin);
        Ok(Self { lods, barrel, flash, skin, folder: split(name).0.into(), log })
    }

    /// The same models in another skin.
    #[must_use]
    pub fn with_skin(mut self, skin: Skin) -> Self {
        self.log.skin(&skin);
        Self { skin, ..self }
    }

    /// The model itself, in full detail.
    pub fn model(&self) -> &Arc<Model> {
        &self.lods[0]
    }

    /// The model, then its simpler versions.
    pub fn lods(&self) -> &[Arc<Model>] {
        &self.lods
    }

    /// The spinning barrel, which hangs from the model's `tag_barrel`.
    pub fn barrel(&self) -> Option<&Arc<Model>> {
        self.barrel.as_ref()
    }

    /// The muzzle flash, which hangs from the model's `tag_flash`.
    pub fn flash(&self) -> Option<&Arc<Model>> {
        self.flash.as_ref()
    }

    /// The skin. Most weapons have an empty one, and use their surfaces' shader names.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// The model's folder inside its game files.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// What was wrong, but did not stop it loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.log.warnings
    }

    /// The files on disk that it was read from: loose files, and pk3s.
    pub fn sources(&self) -> &[PathBuf] {
        &self.log.sources
    }
}
