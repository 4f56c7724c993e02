//! Paths on disk.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use super::{file_ref::open_regular, name::split_extension};
use crate::{Error, format::text::did_you_mean};

/// `.` in place of an empty path, which the system does not take for the current folder.
pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// What is in a folder, in no order; nothing if it cannot be listed.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    or_current(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of a path, as it is named inside a game folder.
pub(crate) fn file_name(path: &Path) -> String {
    String::from_utf8_lossy(path.file_name().unwrap_or_default().as_encoded_bytes()).to_lowercase()
}

/// What a file given as a model or as something to check is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Model,
    Archive,
    Text,
    /// None of those.
    Binary,
}

/// Goes by the first bytes, then by the extension.
pub(crate) fn format(path: &Path) -> Result<Format, Error> {
    let mut start = Vec::new();
    open_regular(path)?.0.take(512).read_to_end(&mut start).map_err(|error| Error::io(path, error))?;
    let is_utf16 = matches!(
        start[..],
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..]
    );
    Ok(match (&start[..], split_extension(&file_name(path)).1) {
        ([b'I', b'D', b'P', b'3', ..], _) => Format::Model,
        ([b'P', b'K', 3 | 5, 4 | 6, ..], _) | (_, "pk3" | "zip") => Format::Archive,
        (_, "md3") => Format::Model,
        _ if is_utf16 || !start.contains(&0) => Format::Text,
        _ => Format::Binary,
    })
}

/// Suggests the nearest name in the folder of a path that does not exist.
pub(crate) fn did_you_mean_sibling(path: &Path) -> String {
    let entries = Path::new(".").join(parent(path)).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    did_you_mean(&file_name(path), names)
}

/// `base` joined to a path that may have been written on Windows: with backslashes, and in another case.
pub(crate) fn resolve(base: &Path, written: &str) -> PathBuf {
    let exact = base.join(written);
    if exact.exists() {
        return exact;
    }
    let mut path = base.to_owned();
    for part in Path::new(&written.replace('\\', "/")).components() {
        let next = path.join(part);
        let other_case = || {
            let wanted = file_name(&next);
            let entries = Path::new(".").join(&path).read_dir().ok()?.flatten();
            entries.map(|entry| path.join(entry.file_name())).filter(|entry| file_name(entry) == wanted).min()
        };
        path = if next.exists() { None } else { other_case() }.unwrap_or(next);
    }
    path
}

/// Whether anything has this path, even a link that leads nowhere.
pub(crate) fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
