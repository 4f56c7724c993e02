//! The disk that paths lead into. Every loader reads through these calls. Needs the feature `assets`.
//!
//! On most systems they are the standard library's. A browser has no disk, so on `wasm32-unknown-unknown` it is one in
//! memory, whose current folder is `/`. Fill that with `disk::put(path, bytes, modified)`, and then whatever takes a
//! path works as on a desktop: [`Asset::open`](crate::Asset::open), [`GameFiles::mount`](crate::GameFiles::mount),
//! `check` and `pack`. `disk::remove(path)` frees a file or a folder.

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod memory;
mod paths;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod system;

use std::path::{Path, PathBuf};

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use memory::{
    File, Metadata, absolute, bytes_under, canonicalize, metadata, open, put, read_dir, remove,
    symlink_metadata,
};
pub(crate) use paths::{Format, did_you_mean_sibling, file_name, format, or_current, parent, resolve};
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use system::{File, Metadata, absolute, canonicalize, metadata, open, read_dir, symlink_metadata};

/// Whether the path leads to anything.
pub fn exists(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok()
}

/// Whether anything has this path, even a link that leads nowhere.
pub fn is_there(path: impl AsRef<Path>) -> bool {
    symlink_metadata(path).is_ok()
}

/// Whether the path leads to an ordinary file.
pub fn is_file(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok_and(|found| found.is_file())
}

/// Whether the path leads to a folder.
pub fn is_dir(path: impl AsRef<Path>) -> bool {
    metadata(path).is_ok_and(|found| found.is_dir())
}

/// What is in a folder, in no order; nothing if it cannot be listed. An empty path is the current folder.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    read_dir(or_current(folder)).into_iter().flatten().flatten()
}
