//! The page's disk, where it differs from a desktop's.

use std::path::{Path, PathBuf};

pub(in crate::platform) use md3::disk::open;

pub(super) const STATE_FOLDER: &str = "/.md3-arena";

/// What to call a file, so that the user can find it: the name that it was downloaded under.
pub fn full_name(path: &Path) -> String {
    crate::platform::files::file_name(path)
}

/// Where the program keeps things from one visit to the next.
pub fn state_folder() -> Option<PathBuf> {
    Some(STATE_FOLDER.into())
}
