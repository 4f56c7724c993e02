//! Notices when the files of the model in view are saved.
//!
//! It polls. That holds no handle, which on Windows would keep a folder from being renamed, and it still works
//! after a folder has gone and come back, or on a network drive.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use super::file_command::IMAGES;
use crate::platform::files::extension;

/// A new image, or a new file of one of these kinds, may be the one that was missing.
const ASSET_KINDS: [&str; 6] = ["md3", "skin", "cfg", "framegroups", "shader", "pk3"];
const SHORTEST_REST: Duration = Duration::from_millis(200);
/// In a huge folder it rests this many times as long as a look takes.
const REST_PER_LOOK: u32 = 100;

/// Stops when it is dropped.
pub(super) struct FolderWatch {
    _stop: mpsc::Sender<()>,
}

impl FolderWatch {
    /// Calls `changed`, on another thread, when one of `files` or an asset near them has changed and then stayed
    /// as it is: a save is often several writes.
    pub fn new(files: Vec<PathBuf>, changed: impl Fn() + Send + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let files: BTreeSet<_> = files.iter().flat_map(std::path::absolute).collect();
        let folders = folders_of(&files);
        let (mut seen, mut rest, mut unsettled) = (look(&files, &folders), SHORTEST_REST, false);
        std::thread::spawn(move || {
            while !files.is_empty() && stopped.recv_timeout(rest) == Err(RecvTimeoutError::Timeout) {
                let started = Instant::now();
                let before = std::mem::replace(&mut seen, look(&files, &folders));
                if std::mem::replace(&mut unsettled, before != seen) && !unsettled {
                    changed();
                }
                rest = (started.elapsed() * REST_PER_LOOK).clamp(SHORTEST_REST, Duration::from_secs(2));
            }
        });
        Self { _stop: stop }
    }
}

/// Each file's folder, and the `scripts` folders above it, where a first script may yet appear.
fn folders_of(files: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let parents = files.iter().filter_map(|file| file.parent());
    let scripts = parents.clone().flat_map(Path::ancestors).map(|folder| folder.join("scripts"));
    parents.map(PathBuf::from).chain(scripts).collect()
}

/// The length and times of each of the files that is there, and of each asset in the folders.
fn look(
    files: &BTreeSet<PathBuf>,
    folders: &BTreeSet<PathBuf>,
) -> BTreeSet<(PathBuf, u64, [Option<SystemTime>; 2])> {
    let entries =
        folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
    let is_asset = |path: &Path| ASSET_KINDS.iter().chain(IMAGES).any(|kind| *kind == extension(path));
    let assets = entries.filter(|path| is_asset(path) && !files.contains(path));
    let stamp = |path: PathBuf| {
        let metadata = path.metadata().ok()?;
        Some((path, metadata.len(), [metadata.modified().ok(), metadata.created().ok()]))
    };
    files.iter().cloned().chain(assets).filter_map(stamp).collect()
}
