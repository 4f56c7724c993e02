//! A glTF file as a MODEL, imported in memory.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use md3::disk;
use md3::{Asset, Error, GameFiles};
use md3_import::{Import, Options, Recipe, is_gltf};

use crate::platform::clock::{self, Instant};
use crate::platform::exit::lock;
use crate::platform::files::Stamp;
use crate::platform::jobs::Progress;
use crate::platform::terminal;

/// The arena opens a model several times as it puts it on, so the last few imports are kept, newest first.
static RECENT: Mutex<Vec<Kept>> = Mutex::new(Vec::new());
const MAX_KEPT: usize = 4;
/// An import that ends sooner than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

/// An import, and what shows whether it still holds.
struct Kept {
    model: PathBuf,
    recipe: PathBuf,
    /// The stamp of each of the import's sources when it was made. A missing file has none.
    stamps: Vec<Option<Stamp>>,
    import: Arc<Import>,
}

/// Opens a glTF file, or `FILE/SKIN` for one. `None` if `named` is neither.
pub(super) fn open(
    files: &GameFiles,
    named: &Path,
    recipe: Option<&Path>,
    progress: &Progress,
) -> Option<Result<Asset, Error>> {
    let path = named.ancestors().take(2).find(|path| is_gltf(path) && disk::is_file(path))?;
    let skin = named.file_name().filter(|_| path != named);
    Some(import_or_recall(path, recipe, progress).and_then(|import| {
        for warning in &import.warnings {
            terminal::warn(warning);
        }
        for source in &import.sources {
            files.read_log().note(source);
        }
        let mut asset = import.to_asset(files)?;
        if let Some(skin) = skin {
            asset = asset.with_skin_named(&skin.to_string_lossy())?;
        }
        Ok(asset.converted_from(named.into(), import.sources.clone()))
    }))
}

/// The recipe that a glTF file follows unasked: `knight.recipe.toml` for `knight.glb`.
pub(crate) fn recipe_beside(model: &Path) -> PathBuf {
    model.with_extension("recipe.toml")
}

/// Imports with a progress bar, which shows on a terminal once that has taken a moment.
pub(crate) fn import_with_progress(paths: &[PathBuf], options: &Options) -> Result<Import, Error> {
    import_reporting_to(paths, options, &Progress::default())
}

fn import_reporting_to(paths: &[PathBuf], options: &Options, job: &Progress) -> Result<Import, Error> {
    let started = Instant::now();
    let mut bar = None;
    md3_import::import(paths, options, |progress| {
        job.report(progress.stage, progress.fraction);
        if started.elapsed() > PROGRESS_DELAY {
            let bar = bar.get_or_insert_with(|| terminal::progress(100, ""));
            bar.set_message(progress.stage);
            bar.set_position((100.0 * progress.fraction) as u64);
        }
    })
}

fn import_or_recall(
    model: &Path,
    given_recipe: Option<&Path>,
    progress: &Progress,
) -> Result<Arc<Import>, Error> {
    let recipe = given_recipe.map_or_else(|| recipe_beside(model), PathBuf::from);
    let is_same = |kept: &Kept| kept.model == model && kept.recipe == recipe;
    let still_holds = |kept: &Kept| kept.stamps == stamps_of(&kept.import);
    if let Some(kept) = lock(&RECENT).iter().find(|kept| is_same(kept) && still_holds(kept)) {
        return Ok(kept.import.clone());
    }

    let started = clock::now();
    let mut options = Options::new(&model.file_stem().unwrap_or_default().to_string_lossy());
    let has_recipe = given_recipe.is_some() || disk::is_there(&recipe);
    if has_recipe {
        options.recipe = Recipe::open(&recipe)?;
    }
    let mut import = import_reporting_to(&[model.into()], &options, progress)?;
    if !has_recipe {
        // The viewer watches for a recipe to appear, too.
        import.sources.push(recipe.clone());
    }
    let import = Arc::new(import);

    let stamps = stamps_of(&import);
    let mut recent = lock(&RECENT);
    recent.retain(|kept| !is_same(kept));
    // A file that was saved meanwhile may have been read as it was before.
    let meanwhile = started..=clock::now();
    if stamps.iter().flatten().all(|stamp| stamp.modified.is_some_and(|time| !meanwhile.contains(&time))) {
        recent.insert(0, Kept { model: model.into(), recipe, stamps, import: import.clone() });
        recent.truncate(MAX_KEPT);
    }
    Ok(import)
}

fn stamps_of(import: &Import) -> Vec<Option<Stamp>> {
    import.sources.iter().map(|path| Stamp::of(path)).collect()
}
