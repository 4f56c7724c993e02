//! A glTF file as a MODEL, imported in memory.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use md3::{Asset, Error, GameFiles};
use md3_import::{Import, Options, Recipe, is_gltf};

use crate::platform::exit::lock;
use crate::platform::terminal;

/// The arena opens a model several times as it puts it on, so the last few imports are kept.
static RECENT: Mutex<Vec<Cached>> = Mutex::new(Vec::new());
const MOST_KEPT: usize = 4;

struct Cached {
    recipe: PathBuf,
    stamps: Vec<Option<(u64, SystemTime)>>,
    import: Arc<Import>,
}

/// Opens any MODEL, with paths on disk taken from `base`.
pub(crate) fn open_model(files: &GameFiles, model: &str, base: &Path) -> Result<Asset, Error> {
    open_with_recipe(files, model, base, None).unwrap_or_else(|| Asset::open_relative(files, model, base))
}

/// `None` unless `model` is a glTF file, or `FILE/SKIN` for one.
pub(super) fn open_with_recipe(
    files: &GameFiles,
    model: &str,
    base: &Path,
    recipe: Option<&Path>,
) -> Option<Result<Asset, Error>> {
    let named = base.join(model);
    let path = named.ancestors().take(2).find(|path| is_gltf(path) && path.is_file())?;
    let open = || {
        let import = cached(path, recipe)?;
        import.warnings.iter().for_each(terminal::warn);
        for source in &import.sources {
            files.read_log().note(source);
        }
        let asset = import.to_asset(files)?;
        let asset = match named.file_name().filter(|_| path != named) {
            Some(skin) => asset.with_skin_named(&skin.to_string_lossy())?,
            None => asset,
        };
        Ok(asset.converted_from(named.clone(), import.sources.clone()))
    };
    Some(open())
}

/// The recipe that a glTF file follows unasked: `knight.recipe.toml` for `knight.glb`.
pub(crate) fn recipe_beside(model: &Path) -> PathBuf {
    model.with_extension("recipe.toml")
}

/// Imports with a progress bar, which shows on a terminal once that has taken a moment.
pub(crate) fn import_with_progress(paths: &[PathBuf], options: &Options) -> Result<Import, Error> {
    let (started, mut bar) = (std::time::Instant::now(), None);
    md3_import::import(paths, options, |progress| {
        if started.elapsed().as_secs_f32() > 0.3 {
            let bar = bar.get_or_insert_with(|| terminal::progress(100, ""));
            bar.set_message(progress.stage);
            bar.set_position((100.0 * progress.fraction) as u64);
        }
    })
}

fn cached(path: &Path, recipe: Option<&Path>) -> Result<Arc<Import>, Error> {
    let stamps = |import: &Import| -> Vec<_> {
        let stamp = |path: &PathBuf| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        import.sources.iter().map(stamp).collect()
    };
    let recipe_path = recipe.map_or_else(|| recipe_beside(path), PathBuf::from);
    let is_same = |known: &Cached| known.import.sources[0] == path && known.recipe == recipe_path;
    if let Some(known) =
        lock(&RECENT).iter().find(|known| is_same(known) && known.stamps == stamps(&known.import))
    {
        return Ok(known.import.clone());
    }
    let started = SystemTime::now();
    let mut options = Options::new(&path.file_stem().unwrap_or_default().to_string_lossy());
    let has_recipe = recipe.is_some() || recipe_path.exists();
    if has_recipe {
        options.recipe = Recipe::open(&recipe_path)?;
    }
    let mut import = import_with_progress(&[path.into()], &options)?;
    // The viewer watches for a recipe to appear, too.
    import.sources.extend((!has_recipe).then(|| recipe_path.clone()));
    let (stamps, import, mut recent) = (stamps(&import), Arc::new(import), lock(&RECENT));
    recent.retain(|known| !is_same(known));
    // A file that was saved meanwhile may have been read as it was before.
    if stamps.iter().flatten().all(|&(_, modified)| modified < started) {
        recent.insert(0, Cached { recipe: recipe_path, stamps, import: import.clone() });
        recent.truncate(MOST_KEPT);
    }
    Ok(import)
}
