//! The calls that import a file, and what they give.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use md3::disk;
use md3::pack::{Pack, pack_memory, pack_memory_unmended};
use md3::{Asset, Error, GameFiles};

use crate::convert::{Converted, Guess, Job, Options, Progress, Returned, convert};
use crate::error::invalid;
use crate::layout::{Layout, game_name, older_files};
use crate::limits::MAX_FILE_BYTES;
use crate::read::{self, Resolver, read_file};
use crate::recipe::{Kind, Recipe};
use crate::scene::Scene;

/// A player or a single model, as the files of a game folder in memory, with the record of how it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// What was made.
    pub kind: Kind,
    /// The player's or the model's name in the game.
    pub name: String,
    /// The path of the player's folder or of the MD3, among [`files`](Self::files).
    pub model: String,
    /// The contents of a game folder, by path. [`to_pk3`](Self::to_pk3) packs them.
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
    returned: Option<Returned>,
}

impl Import {
    /// Opens the result in memory, over the files of `base`.
    ///
    /// # Errors
    ///
    /// If [`files`](Self::files) has been changed so that [`model`](Self::model) no longer loads.
    pub fn to_asset(&self, base: &GameFiles) -> Result<Asset, Error> {
        let source = self.sources.first();
        // Images are told apart by their labels, and two imports may share a name.
        let label = source.map_or(self.name.clone(), |path| path.display().to_string());
        let mut files = base.clone();
        files.mount_memory(&label, self.files.clone());
        let mut asset = Asset::load(&files, &self.model)?;
        if let Some(dressed) =
            self.returned.as_ref().and_then(|returned| asset.with_skin_named(&returned.skin).ok())
        {
            asset = dressed;
        }
        Ok(match source {
            Some(path) => asset.converted_from(path.clone(), self.sources.clone()),
            None => asset,
        })
    }

    /// Checks the files and zips them. Messages call the pk3 `label`.
    ///
    /// An export's originals are packed as they are, unless the game would lose the model and mending saves it.
    ///
    /// # Errors
    ///
    /// If the pk3 would be too large for the game.
    pub fn to_pk3(&self, label: &str) -> Result<Pack, Error> {
        let game = GameFiles::new();
        if self.returned.is_none() {
            return pack_memory(&game, label, self.files.clone());
        }
        let grave_findings = |pack: &Pack| pack.findings.iter().filter(|finding| finding.is_grave()).count();
        let unmended = pack_memory_unmended(&game, label, self.files.clone())?;
        if grave_findings(&unmended) == 0 {
            return Ok(unmended);
        }
        let mended = pack_memory(&game, label, self.files.clone())?;
        Ok(if grave_findings(&mended) < grave_findings(&unmended) { mended } else { unmended })
    }

    /// The [`files`](Self::files) to write in a game folder on disk.
    ///
    /// An export that goes back to the folder that it came from needs no copy of its materials' definitions, nor of
    /// what a MODELDEF there says of it.
    pub fn files_for(&self, game_folder: &Path) -> impl Iterator<Item = (&String, &Vec<u8>)> {
        let exists = |path: &String| disk::exists(game_folder.join(path));
        let stand_ins = self.returned.as_ref().map_or(&[][..], |returned| &returned.stand_ins);
        let is_home = exists(&self.model) && !stand_ins.iter().any(exists);
        self.files.iter().filter(move |(path, _)| !(is_home && stand_ins.contains(path)))
    }

    /// The files that an older import of this name left in a game folder on disk, and that this one does not write.
    ///
    /// Remove them as you write [`files`](Self::files) there: an old script or clip list would change the result.
    pub fn leftovers(&self, game_folder: &Path) -> Vec<String> {
        let older = older_files(game_folder, &self.layout, &self.name);
        older.into_iter().filter(|path| !self.files.contains_key(path)).collect()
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
/// same input gives the same models on any processor. `on_progress` is called as each stage begins.
///
/// # Errors
///
/// - A file cannot be read, is not glTF 2.0, requires an extension that is not read, or passes one of the
///   [`limits`](crate::limits).
/// - A URI leads to a network, or out of its file's folder without [`Options::allow_outside`].
/// - The recipe names a node or a clip that the files lack.
/// - A player is asked for, and the model is no biped.
/// - A path or a tag's name would be too long for the game.
/// - An export of `md3`'s has lost a tag that one of its parts hangs from, or was edited out of an MD3's reach.
pub fn import(
    files: &[impl AsRef<Path>],
    options: &Options,
    mut on_progress: impl FnMut(Progress),
) -> Result<Import, Error> {
    let mut paths: Vec<PathBuf> = files.iter().map(|file| file.as_ref().into()).collect();
    if paths.len() <= 1 {
        paths.extend(options.recipe.files.iter().skip(paths.len()).cloned());
    }
    let Some(model_path) = paths.first() else {
        return Err(options.recipe.blame(invalid("files: no glTF file is named")));
    };
    on_progress(Progress::new("reading", 0.0));
    let mut scene = Scene::default();
    let mut warnings = Vec::new();
    let mut sources = paths.clone();
    for (index, path) in paths.iter().enumerate() {
        let bytes = read_file(path, MAX_FILE_BYTES)?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut resolver = Resolver::new(path.parent(), options.allow_outside);
        let in_this_file = |error: Error| error.in_file(path.display());
        if index == 0 {
            scene = read::scene(&bytes, &stem, &mut resolver, &mut warnings).map_err(in_this_file)?;
        } else {
            read::further_clips(&mut scene, &bytes, &stem, &mut resolver).map_err(in_this_file)?;
        }
        sources.append(&mut resolver.sources);
    }
    sources.extend(options.recipe.path.clone());

    let mut import = import_scene(&scene, options, warnings, &mut on_progress)
        .map_err(|error| error.in_file(model_path.display()))?;
    for warning in &mut import.warnings {
        *warning = format!("{}: {warning}", model_path.display());
    }
    import.sources = sources;
    import.recipe.files = paths;
    Ok(import)
}

/// [`import`] for one file in memory.
///
/// # Errors
///
/// As for [`import`], and if the file names another that it needs.
pub fn import_bytes(bytes: &[u8], options: &Options) -> Result<Import, Error> {
    let mut warnings = Vec::new();
    let scene = read::scene(bytes, "", &mut Resolver::new(None, false), &mut warnings)?;
    import_scene(&scene, options, warnings, &mut |_| {})
}

/// `warnings` are those of reading the scene.
fn import_scene(
    scene: &Scene,
    options: &Options,
    warnings: Vec<String>,
    on_progress: &mut dyn FnMut(Progress),
) -> Result<Import, Error> {
    let name = game_name(&options.name);
    let mut job = Job::new(scene, &options.recipe, warnings, on_progress);
    let Converted { kind, layout, files, returned } = convert(&mut job, &name, options)?;
    job.progress("done", 1.0);
    Ok(Import {
        kind,
        name,
        model: layout.model.clone(),
        files,
        guesses: job.guesses,
        recipe: job.saved,
        warnings: job.warnings,
        sources: Vec::new(),
        layout,
        returned,
    })
}
