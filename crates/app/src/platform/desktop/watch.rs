//! Notices when the files of the model in view are saved.
//!
//! It polls. That holds no handle, which on Windows would keep a folder from being renamed, and it still works
//! after a folder has gone and come back, or on a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use crate::platform::exit::lock;
use crate::platform::files::{IMAGE_EXTENSIONS, extension};

/// A new image, or a new file of one of these kinds, may be the one that was missing.
const ASSET_EXTENSIONS: [&str; 6] = ["md3", "skin", "cfg", "framegroups", "shader", "pk3"];
const MIN_REST: Duration = Duration::from_millis(200);
const MAX_REST: Duration = Duration::from_secs(2);
/// In a huge folder the thread rests this many times as long as a scan takes.
const REST_PER_SCAN: u32 = 100;

/// A thread that watches files. It ends soon after this is dropped.
///
/// One watch lasts while models are loaded and reloaded, so it never looks away: a save that comes while the files
/// are being read is reported like any other.
pub(crate) struct Watch {
    tracker: Arc<Mutex<Tracker>>,
}

impl Watch {
    pub const SEES_SAVES: bool = true;

    /// Calls `changed`, on another thread, when a [followed](Self::follow) file or an asset near it has changed and
    /// then stayed as it is: a save is often several writes.
    pub fn start(changed: impl Fn() + Send + 'static) -> Self {
        let tracker = Arc::new(Mutex::new(Tracker::default()));
        let shared = Arc::downgrade(&tracker);
        std::thread::spawn(move || {
            while let Some(tracker) = shared.upgrade() {
                let started = Instant::now();
                let has_settled = lock(&tracker).poll();
                drop(tracker);
                let rest = (started.elapsed() * REST_PER_SCAN).clamp(MIN_REST, MAX_REST);
                if has_settled {
                    changed();
                }
                std::thread::sleep(rest);
            }
        });
        Self { tracker }
    }

    /// Watches these files from now on, in place of the last. The reading of them began at `read_since`.
    pub fn follow(&self, files: &[PathBuf], read_since: SystemTime) {
        lock(&self.tracker).follow(Watched::new(files), read_since);
    }
}

/// What is watched, and how it was when last scanned.
#[derive(Default)]
struct Tracker {
    watched: Watched,
    stamps: BTreeMap<PathBuf, Stamp>,
    /// Whether there is a change that has not been reported yet.
    has_changed: bool,
}

impl Tracker {
    /// Scans the files. Returns true once after each change, at the first scan that finds nothing new.
    fn poll(&mut self) -> bool {
        let stamps = self.watched.scan();
        if stamps == self.stamps {
            return std::mem::take(&mut self.has_changed);
        }
        self.stamps = stamps;
        self.has_changed = true;
        false
    }

    fn follow(&mut self, watched: Watched, read_since: SystemTime) {
        // The new scan comes first. A change after it shows at the next poll, and one before it shows here: against
        // the old stamps for a file that was watched already, and otherwise by its time.
        let stamps = watched.scan();
        let old_file_changed = self.watched.scan() != self.stamps;
        let new_file_changed = stamps
            .iter()
            .any(|(path, stamp)| !self.stamps.contains_key(path) && stamp.may_be_after(read_since));
        self.has_changed |= old_file_changed || new_file_changed;
        self.watched = watched;
        self.stamps = stamps;
    }
}

#[derive(Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    /// Each file's folder, and the `scripts` folders above it, where a first script may yet appear.
    folders: BTreeSet<PathBuf>,
}

impl Watched {
    fn new(files: &[PathBuf]) -> Self {
        let files: BTreeSet<PathBuf> = files.iter().flat_map(std::path::absolute).collect();
        let mut folders = BTreeSet::new();
        for folder in files.iter().filter_map(|file| file.parent()) {
            folders.insert(folder.to_owned());
            folders.extend(folder.ancestors().map(|above| above.join("scripts")));
        }
        Self { files, folders }
    }

    /// The stamp of each of the files that is there, and of each asset in the folders.
    fn scan(&self) -> BTreeMap<PathBuf, Stamp> {
        let mut paths = self.files.clone();
        for listing in self.folders.iter().filter_map(|folder| folder.read_dir().ok()) {
            paths.extend(listing.flatten().map(|entry| entry.path()).filter(|path| is_asset(path)));
        }
        paths.into_iter().filter_map(|path| Stamp::of(&path).map(|stamp| (path, stamp))).collect()
    }
}

fn is_asset(path: &Path) -> bool {
    let extension = extension(path);
    ASSET_EXTENSIONS.contains(&extension.as_str()) || IMAGE_EXTENSIONS.contains(&extension.as_str())
}

/// Enough to tell that a file has been saved again, or replaced by another.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        Some(Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
        })
    }

    /// Whether the file may have been saved after `time`. A file's time lags behind the clock: by a tick of the
    /// system's timer, or by up to two seconds on a disk that keeps only whole ones.
    fn may_be_after(&self, time: SystemTime) -> bool {
        self.modified.is_some_and(|modified| {
            let has_fraction =
                modified.duration_since(UNIX_EPOCH).is_ok_and(|since| since.subsec_nanos() > 0);
            let max_lag = if has_fraction { Duration::from_millis(20) } else { Duration::from_secs(2) };
            modified + max_lag >= time
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Writes a file that looks an hour old, as a copy that keeps its original's time does.
    fn write_old(path: &Path, text: &str) {
        fs::write(path, text).unwrap();
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    /// How many changes a few polls report.
    fn reports(tracker: &mut Tracker) -> usize {
        (0..4).filter(|_| tracker.poll()).count()
    }

    /// Reloads `files`, with something happening while they are read.
    fn reload(tracker: &mut Tracker, files: &[PathBuf], meanwhile: impl FnOnce(&mut Tracker)) {
        let read_since = SystemTime::now();
        meanwhile(tracker);
        tracker.follow(Watched::new(files), read_since);
    }

    #[test]
    fn any_change_while_the_files_are_read_is_reported_once() {
        let folder = tempfile::tempdir().unwrap();
        let files = [folder.path().join("a.md3")];
        write_old(&files[0], "1");
        let mut tracker = Tracker::default();
        reload(&mut tracker, &files, |_| {});
        assert_eq!(reports(&mut tracker), 0);

        type Change<'a> = &'a dyn Fn(&mut Tracker);
        let changes: [(&str, Change<'_>); 5] = [
            ("a save", &|_| fs::write(&files[0], "22").unwrap()),
            ("a save with an old time", &|_| write_old(&files[0], "333")),
            ("a save that one poll has seen", &|tracker| {
                write_old(&files[0], "4444");
                assert!(!tracker.poll());
            }),
            ("a new image", &|_| write_old(&folder.path().join("a.png"), "5")),
            ("a removal", &|_| fs::remove_file(folder.path().join("a.png")).unwrap()),
        ];
        for (name, change) in changes {
            reload(&mut tracker, &files, change);
            assert_eq!(reports(&mut tracker), 1, "{name}");
            reload(&mut tracker, &files, |_| {});
            assert_eq!(reports(&mut tracker), 0, "after {name}");
        }
    }

    #[test]
    fn a_save_while_a_model_is_first_read_is_reported() {
        let folder = tempfile::tempdir().unwrap();
        let files = [folder.path().join("a.md3")];
        let mut tracker = Tracker::default();
        reload(&mut tracker, &files, |_| fs::write(&files[0], "1").unwrap());
        assert_eq!(reports(&mut tracker), 1);
    }
}
