//! The system's own disk.

pub use std::{
    fs::{File, Metadata, canonicalize, metadata, symlink_metadata},
    path::absolute,
};
use std::{
    io,
    path::{Path, PathBuf},
};

/// Opens a file for reading.
///
/// # Errors
/// If there is no such file, or it may not be read.
pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
    File::open(path)
}

/// The path of each thing in a folder, in no order.
///
/// # Errors
/// If there is no such folder, or it may not be listed.
pub fn read_dir(folder: &Path) -> io::Result<impl Iterator<Item = io::Result<PathBuf>> + use<>> {
    Ok(folder.read_dir()?.map(|entry| Ok(entry?.path())))
}
