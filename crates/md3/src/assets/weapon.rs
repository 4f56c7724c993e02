//! A single MD3 with the files that go with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;

use crate::{
    Error, GameFiles, Model, NamedClip, Skin, Warning,
    assets::{
        dialect::{Description, Subject},
        files::{
            FileRef, disk,
            name::{normalize, split, split_extension},
        },
        log::Log,
    },
    format::text::{did_you_mean, quoted},
};

/// An MD3 and what lies beside it: `NAME_barrel.md3`, `NAME_flash.md3`, the levels of detail `NAME_1.md3` and
/// `NAME_2.md3`, and the clips and skins that any game's files give it. Any model that is not a player in three
/// parts loads as one.
#[derive(Clone, Debug)]
pub struct Weapon {
    /// Its normalised name in its game files.
    name: String,
    lods: Vec<Arc<Model>>,
    barrel: Option<Arc<Model>>,
    flash: Option<Arc<Model>>,
    clips: Arc<[NamedClip]>,
    skin: Skin,
    /// Its index in `skins` and `skin_names`.
    worn: usize,
    skins: Arc<[Skin]>,
    skin_names: Arc<[String]>,
    pub(crate) links: Vec<Linked>,
    /// Whether its engine is known not to be Quake 3's.
    pub(crate) is_foreign: bool,
    pub(crate) log: Log,
}

/// A model that another's own files hang from one of its tags.
#[derive(Clone, Debug)]
pub(crate) struct Linked {
    pub tag: String,
    pub offset: Vec3,
    pub model: Weapon,
}

impl Weapon {
    /// Loads a model in the game files, such as `models/weapons2/railgun/railgun.md3`.
    pub fn load(files: &GameFiles, name: &str) -> Result<Self, Error> {
        let file = files.require(name)?;
        Self::assemble(files, &normalize(name).unwrap_or_default(), &file)
    }

    /// Loads a model on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(&GameFiles::new(), path.as_ref())
    }

    pub(crate) fn open_with(given: &GameFiles, path: &Path) -> Result<Self, Error> {
        let place = crate::GamePath::of(disk::parent(path));
        let files = given.loose(&place.root).unwrap_or_default();
        let weapon = Self::assemble(&files, &place.name_of(path), &given.disk_file(path))?;
        Ok(weapon.at_home_in(&place.root))
    }

    fn at_home_in(mut self, root: &Path) -> Self {
        let home = Some((root.to_owned(), self.folder().to_owned()));
        let at_home = |skin: &Skin| {
            let mut skin = skin.clone();
            skin.home.clone_from(&home);
            skin
        };
        (self.skin, self.skins) = (at_home(&self.skin), self.skins.iter().map(at_home).collect());
        let links = self.links.into_iter().map(|link| Linked { model: link.model.at_home_in(root), ..link });
        Self { links: links.collect(), ..self }
    }

    /// Loads `file`, which has the normalised `name` in `files`.
    pub(crate) fn assemble(files: &GameFiles, name: &str, file: &FileRef) -> Result<Self, Error> {
        let mut log = Log::default();
        let model = log.model(file)?;
        let description = Subject { files, name, model: &model }.describe(&mut log);
        let is_declared = description.is_declared;
        let mut single = Self::described(name.into(), model, description, &mut log);
        if !is_declared {
            let stem = split_extension(name).0;
            single.lods.extend(log.simpler_lods(files, name));
            single.barrel = log.optional_model(files, &format!("{stem}_barrel.md3"));
            single.flash = log.optional_model(files, &format!("{stem}_flash.md3"));
        }
        Ok(Self { log, ..single })
    }

    fn described(name: String, model: Arc<Model>, description: Description, log: &mut Log) -> Self {
        let Description { clips, skins, links, is_foreign, .. } = description;
        let (skin_names, skins): (Vec<_>, Vec<_>) = skins.into_iter().unzip();
        log.skin(&skins[0]);
        let links = links.into_iter().map(|link| {
            let model = Self::described(link.name, link.model, link.description, log);
            Linked { tag: link.tag, offset: link.offset, model }
        });
        Self {
            name,
            lods: vec![model],
            barrel: None,
            flash: None,
            clips: clips.into(),
            skin: skins[0].clone(),
            worn: 0,
            skins: skins.into(),
            skin_names: skin_names.into(),
            links: links.collect(),
            is_foreign,
            log: Log::default(),
        }
    }

    /// The same models in another skin.
    #[must_use]
    pub fn with_skin(mut self, skin: Skin) -> Self {
        self.log.skin(&skin);
        let dressed = |link: Linked| Linked { model: link.model.with_skin(skin.clone()), ..link };
        Self { links: self.links.into_iter().map(dressed).collect(), skin, ..self }
    }

    /// The same models in another of its [`skins`](Self::skins). A mistyped name suggests the nearest.
    pub fn with_skin_named(mut self, name: &str) -> Result<Self, Error> {
        let (name, names) = (name.trim().to_lowercase(), &self.skin_names);
        let worn = names.iter().position(|known| *known == name);
        // Every model has a default skin, which the Quake ports call 0.
        self.worn = worn.or(matches!(&*name, "default" | "0").then_some(0)).ok_or_else(|| {
            let (known, hint) = (names.join(", "), did_you_mean(&name, names.iter()));
            Error::not_found(format!("there is no skin {} (it has {known}){hint}", quoted(&name)))
                .in_file(&self.name)
        })?;
        self.log.warnings.retain(|warning| !self.skin.warnings().contains(warning));
        self.skin = self.skins[self.worn].clone();
        self.log.skin(&self.skin);
        Ok(self)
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

    /// Its animations. There are none unless its frames' names or a file beside it name some.
    pub fn clips(&self) -> &[NamedClip] {
        &self.clips
    }

    /// The skin. Most weapons have an empty one, and use their surfaces' shader names.
    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    /// The name of the last of its own [`skins`](Self::skins) that it put on.
    pub fn skin_name(&self) -> &str {
        &self.skin_names[self.worn]
    }

    /// The names of its skins, in lower case. It starts in the first; with no skin files, that is `default`.
    pub fn skins(&self) -> &[String] {
        &self.skin_names
    }

    /// Each of its skins, with its name.
    pub(crate) fn named_skins(&self) -> impl Iterator<Item = (&String, &Skin)> {
        self.skin_names.iter().zip(self.skins.iter())
    }

    /// The file's name, without its folder or its extension.
    pub(crate) fn stem(&self) -> &str {
        split_extension(split(&self.name).1).0
    }

    /// The model's folder inside its game files.
    pub fn folder(&self) -> &str {
        split(&self.name).0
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
