//! What the loaders make of paths: their parts, their spelling, and the kind of file that one leads to.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use super::{entries, is_there};
use crate::{
    Error,
    assets::files::{file_ref::open_regular, name::split_extension},
    format::{model::other_formats::other_format, text::did_you_mean},
};

/// How much of a file is read to tell what it is.
const SNIFFED_BYTES: u64 = 512;

/// `.` in place of an empty path, which the system does not take for the current folder.
pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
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
    /// Anything else.
    Binary,
}

/// Tells what a file is by its first bytes, and then by its extension.
pub(crate) fn format(path: &Path) -> Result<Format, Error> {
    let (file, _) = open_regular(path)?;
    let mut start = Vec::new();
    file.take(SNIFFED_BYTES).read_to_end(&mut start).map_err(|error| Error::io(path, error))?;
    let name = file_name(path);
    Ok(match (&start[..], split_extension(&name).1) {
        ([b'I', b'D', b'P', b'3', ..], _) => Format::Model,
        ([b'P', b'K', 3 | 5, 4 | 6, ..], _) | (_, "pk3" | "zip") => Format::Archive,
        (_, "md3") => Format::Model,
        // The reader of models says what such a file is.
        _ if other_format(&name).is_some() => Format::Model,
        // A text file that was saved wrongly is still one, and its reader says how to save it.
        (_, "txt" | "player" | "cfg" | "skin" | "shader") => Format::Text,
        _ if encoding_rs::UTF_8.decode(&start).0.contains('\0') => Format::Binary,
        _ => Format::Text,
    })
}

/// Suggests the nearest name in the folder of a path that does not exist.
pub(crate) fn did_you_mean_sibling(path: &Path) -> String {
    let siblings = entries(parent(path));
    let mut names: Vec<String> =
        siblings.filter_map(|path| Some(path.file_name()?.to_string_lossy().into())).collect();
    names.sort();
    did_you_mean(&file_name(path), names)
}

/// `base` joined to a path that may have been written on Windows: with backslashes, and in another case.
pub(crate) fn resolve(base: &Path, written: &str) -> PathBuf {
    let exact = base.join(written);
    if is_there(&exact) {
        return exact;
    }
    let mut path = base.to_owned();
    for part in Path::new(&written.replace('\\', "/")).components() {
        let as_written = path.join(part);
        let wanted = file_name(&as_written);
        let in_another_case = || {
            let entry = entries(&path).filter(|entry| file_name(entry) == wanted).min()?;
            Some(path.join(entry.file_name()?))
        };
        path = if is_there(&as_written) { as_written } else { in_another_case().unwrap_or(as_written) };
    }
    path
}
