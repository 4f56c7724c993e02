//! Notices when the files of the model in view are saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::output;

/// A new file of one of these kinds may be the one that was missing.
const ASSET_KINDS: [&str; 9] = ["md3", "skin", "cfg", "shader", "tga", "jpg", "jpeg", "png", "pk3"];

/// Watches folders and not files, since many editors save by replacing the file.
pub(super) struct FolderWatch {
    _watcher: RecommendedWatcher,
}

impl FolderWatch {
    /// Calls `changed`, on another thread, when one of `files` or an asset near them changes.
    pub fn new(files: &[PathBuf], changed: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let files: BTreeSet<_> = files
            .iter()
            .flat_map(|file| [std::path::absolute(file), file.canonicalize()])
            .flatten()
            .collect();
        let folders = folders_of(&files);
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let matters = |path: &PathBuf| {
                files.contains(path) || ASSET_KINDS.contains(&output::extension(path).as_str())
            };
            // Reloading reads the files, which must not count as a change.
            if event.is_ok_and(|event| {
                !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(matters)
            }) {
                changed();
            }
        })?;
        folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
        Ok(Self { _watcher: watcher })
    }
}

/// Each file's folder, and the `scripts` folders above it, where a first script may yet appear.
fn folders_of(files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let parents = files.iter().filter_map(|file| file.parent());
    let scripts = parents.clone().flat_map(Path::ancestors).map(|folder| folder.join("scripts"));
    parents.map(PathBuf::from).chain(scripts).filter(|folder| folder.is_dir()).collect()
}
