//! Where a path on disk sits among game folders.

use std::{
    io::Read,
    path::{Component, Path, PathBuf},
};

use super::{
    GameFiles,
    file_ref::open_regular,
    name::{join, normalize},
};
use crate::{Error, text::decode_name};

/// The game folder of the files in `folder`, and `folder`'s name inside it: the nearest ancestor that holds
/// its `models/`, or else `folder` itself.
pub(crate) fn game_root(folder: &Path) -> (PathBuf, String) {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let is_models = |path: &&Path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("models"));
    let split = |folder: &Path| {
        let root = folder.ancestors().find(is_models)?.parent()?;
        let inside = folder.strip_prefix(root).ok()?;
        if inside.components().any(|part| part == Component::ParentDir) {
            return None;
        }
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Some((root.to_owned(), normalize(&decode_name(inside.as_os_str().as_encoded_bytes()))?))
    };
    // The path as typed comes first, so that messages use the user's own words.
    split(folder)
        .or_else(|| split(&folder.canonicalize().ok()?))
        .unwrap_or_else(|| (folder.into(), String::new()))
}

/// The loose files of a file's game folder, and its name among them.
pub(crate) fn surroundings(path: &Path) -> (GameFiles, String) {
    let (root, folder) = game_root(parent(path));
    (GameFiles::loose(&root).unwrap_or_default(), join(&folder, &file_name(path)))
}

pub(crate) fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of a path, as it is named inside a game folder.
pub(crate) fn file_name(path: &Path) -> String {
    decode_name(path.file_name().unwrap_or_default().as_encoded_bytes()).to_lowercase()
}

/// The first bytes of a file, to know its format by.
pub(crate) fn sniff(path: &Path) -> Result<Vec<u8>, Error> {
    let mut start = Vec::new();
    open_regular(path)?.0.take(512).read_to_end(&mut start).map_err(|error| Error::io(path, &error))?;
    Ok(start)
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
