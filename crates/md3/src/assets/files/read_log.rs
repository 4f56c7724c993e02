//! A record of the files on disk that have been read.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

/// The files on disk that have been read, so that a tool never writes over one of its inputs.
///
/// Each [`GameFiles`](super::GameFiles) has one. It notes the pk3s that are mounted, and every file that is read
/// through those game files or through anything opened with them: models, skins, scripts and images, on any thread.
/// Clones share one record.
///
/// ```no_run
/// let files = md3::GameFiles::new();
/// let ada = md3::Asset::open(&files, "downloads/ada.txt")?;
/// println!("{} came from {:?}", ada.name(), files.read_log().paths());
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadLog(Arc<Mutex<BTreeSet<PathBuf>>>);

impl ReadLog {
    /// An empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, such as one that your own code has read.
    pub fn note(&self, path: &Path) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
    }

    /// The files so far, in order, each spelt as it was when it was opened.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}
