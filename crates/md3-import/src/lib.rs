#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod clip;
mod error;
mod job;
mod layout;
mod leftovers;
pub mod limits;
mod math;
mod mesh;
mod motion;
mod player;
mod pose;
mod read;
mod recipe;
mod rig;
mod round_trip;
mod scene;
mod single;
mod surfaces;
mod texture;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use md3;
use md3::{Asset, Error, GameFiles};

use self::error::invalid;
use self::job::Job;
use self::layout::Layout;
pub use self::layout::game_name;
use self::read::{Resolver, read_file};
pub use self::recipe::{Kind, Recipe};
use self::scene::Scene;

/// What to make, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The player's or the model's name. It is made fit for the game, as by [`game_name`].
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
    /// Guesses everything.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Sets [`folder`](Self::folder).
    #[must_use]
    pub fn with_folder(self, folder: &str) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Sets [`file_name`](Self::file_name).
    #[must_use]
    pub fn with_file_name(self, file_name: &str) -> Self {
        Self { file_name: Some(file_name.into()), ..self }
    }

    /// Sets [`recipe`](Self::recipe).
    #[must_use]
    pub fn with_recipe(self, recipe: Recipe) -> Self {
        Self { recipe, ..self }
    }

    /// Sets [`allow_outside`](Self::allow_outside).
    #[must_use]
    pub fn with_allow_outside(self, allow_outside: bool) -> Self {
        Self { allow_outside, ..self }
    }
}

/// The result of [`import`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// What it is.
    pub kind: Kind,
    /// Its name in the game.
    pub name: String,
    /// The player's folder or the MD3, among [`files`](Self::files).
    pub model: String,
    /// The contents of a game folder, by name. `md3::pack::pack_memory` makes a pk3 of them.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Every choice that was made.
    pub guesses: Vec<Guess>,
    /// A recipe that makes the same choices.
    pub recipe: Recipe,
    /// What was missing or could not be carried over.
    pub warnings: Vec<String>,
    /// The glTF files, each file that they name, and the recipe.
    pub sources: Vec<PathBuf>,
    layout: Layout,
}

/// One choice, and why it was made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Guess {
    /// The kind of choice.
    pub topic: Topic,
    /// What was to be chosen, such as `facing`, `right_hand` or `LEGS_RUN`.
    pub subject: String,
    /// The axis, the node or the clip; empty if there is none.
    pub choice: String,
    /// The evidence, or how a substitute was made; it may be empty.
    pub reason: String,
}

/// What a [`Guess`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// The whole: its axes, its size and its detail.
    Figure,
    /// The node that is a bone or a tag.
    Bone,
    /// A node that is left out.
    LeftOut,
    /// A row of `animation.cfg`, or a single model's clip.
    Row,
}

/// How far an import has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What it is doing, such as `skinning`.
    pub stage: &'static str,
    /// From 0 to 1; it never falls.
    pub fraction: f32,
}

impl Import {
    /// The files that an older import of this name left in a game folder on disk, and that this one does not write.
    ///
    /// Remove them as you write [`files`](Self::files) there: an old script or clip list would change the result.
    pub fn leftovers(&self, game_folder: &Path) -> Vec<String> {
        let older = leftovers::older_files(game_folder, &self.layout, &self.name);
        older.into_iter().filter(|path| !self.files.contains_key(path)).collect()
    }

    /// Opens the result in memory, over `base`.
    pub fn to_asset(&self, base: &GameFiles) -> Result<Asset, Error> {
        let mut files = base.clone();
        // Images are told apart by their labels, and two imports may share a name.
        let label = self.sources.first().map_or(self.name.clone(), |path| path.display().to_string());
        files.mount_memory(&label, self.files.clone());
        let asset = Asset::load(&files, &self.model)?;
        Ok(match self.sources.first() {
            Some(path) => asset.converted_from(path.clone(), self.sources.clone()),
            None => asset,
        })
    }
}

/// Whether a path ends in `.glb`, `.gltf` or `.vrm`, in any case.
pub fn is_gltf(path: impl AsRef<Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    ["glb", "gltf", "vrm"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Imports the model in the first of `files`, with the animations of them all.
///
/// With no `files` it takes the recipe's, and with one, the recipe's further ones. Nothing is written, and the
/// same input gives the same bytes.
pub fn import(
    files: &[impl AsRef<Path>],
    options: &Options,
    mut progress: impl FnMut(Progress),
) -> Result<Import, Error> {
    let mut paths: Vec<PathBuf> = files.iter().map(|file| file.as_ref().into()).collect();
    if paths.len() <= 1 {
        paths.extend(options.recipe.files.iter().skip(paths.len()).cloned());
    }
    let first = paths.first().ok_or_else(|| options.recipe.blame(invalid("files: no glTF file is named")))?;
    progress(Progress { stage: "reading", fraction: 0.0 });
    let (mut scene, mut sources, mut warnings) = (Scene::default(), paths.clone(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let bytes = read_file(path, limits::MAX_FILE_BYTES)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut resolver = Resolver::new(path.parent(), options.allow_outside);
        let read = match index {
            0 => read::scene(&bytes, &stem, &mut resolver, &mut warnings).map(|read| scene = read),
            _ => read::further_clips(&mut scene, &bytes, &stem, &mut resolver),
        };
        read.map_err(|error| error.in_file(path.display()))?;
        sources.append(&mut resolver.sources);
    }
    sources.extend(options.recipe.path.clone());
    let mut import =
        convert(&scene, options, warnings, &mut progress).map_err(|error| error.in_file(first.display()))?;
    import.warnings.iter_mut().for_each(|warning| *warning = format!("{}: {warning}", first.display()));
    (import.sources, import.recipe.files) = (sources, paths);
    Ok(import)
}

/// [`import`] for one file in memory, which can name no other.
pub fn import_bytes(bytes: &[u8], options: &Options) -> Result<Import, Error> {
    let mut warnings = Vec::new();
    let scene = read::scene(bytes, "", &mut Resolver::new(None, false), &mut warnings)?;
    convert(&scene, options, warnings, &mut |_| {})
}

fn convert(
    scene: &Scene,
    options: &Options,
    warnings: Vec<String>,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Import, Error> {
    let (name, recipe) = (game_name(&options.name), &options.recipe);
    let mut job =
        Job { name: &name, recipe, saved: recipe.clone(), guesses: Vec::new(), warnings, on_progress };
    let (kind, layout, files) = job.run(scene, options)?;
    job.progress("done", 1.0);
    let Job { saved, guesses, warnings, .. } = job;
    Ok(Import {
        kind,
        name,
        model: layout.model.clone(),
        files,
        guesses,
        recipe: saved,
        warnings,
        sources: Vec::new(),
        layout,
    })
}
