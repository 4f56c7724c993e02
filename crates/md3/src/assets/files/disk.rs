//! Where a path on disk sits among game folders.

use std::{
    io::Read,
    path::{Component, Path, PathBuf},
};

use super::{
    FileRef, GameFiles,
    file_ref::open_regular,
    name::{join, normalize, split_extension},
};
use crate::{
    Error,
    assets::dialect::{cube, modeldef::is_modeldef},
    format::text::{decode_name, did_you_mean},
};

/// How far above a model its MODELDEF, or what its `md3.cfg` names, may be.
const MOST_LEVELS_UP: usize = 4;

/// The game folder of the files in `folder`, and `folder`'s name inside it: the nearest ancestor that holds
/// its `models/` or `progs/`; else the one that another engine's files lead to; else `folder` itself.
pub(crate) fn game_root(folder: &Path) -> (PathBuf, String) {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let split = |folder: &Path, find_root: fn(&Path) -> Option<&Path>| {
        let root = find_root(folder)?;
        let inside = folder.strip_prefix(root).ok()?;
        if inside.components().any(|part| part == Component::ParentDir) {
            return None;
        }
        let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
        Some((root.to_owned(), normalize(&decode_name(inside.as_os_str().as_encoded_bytes()))?))
    };
    // The path as typed comes first, so that messages use the user's own words.
    let either =
        |find_root| split(folder, find_root).or_else(|| split(&folder.canonicalize().ok()?, find_root));
    [above_models, above_progs, with_modeldef, of_cube_config]
        .into_iter()
        .find_map(either)
        .unwrap_or_else(|| (folder.into(), String::new()))
}

fn above_models(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|path| file_name(path) == "models")?.parent()
}

/// `progs` is a common name for other things, so it counts only close by.
fn above_progs(folder: &Path) -> Option<&Path> {
    folder.ancestors().take(2).find(|path| file_name(path) == "progs")?.parent()
}

fn with_modeldef(folder: &Path) -> Option<&Path> {
    let holds_one = |path: &&Path| {
        let mut entries = Path::new(".").join(path).read_dir().into_iter().flatten().flatten();
        entries.any(|entry| is_modeldef(&file_name(&entry.path())) && entry.path().is_file())
    };
    folder.ancestors().take(MOST_LEVELS_UP).find(holds_one)
}

fn of_cube_config(folder: &Path) -> Option<&Path> {
    let levels = cube::levels_up(&FileRef::on_disk(&folder.join(cube::FILE_NAME)));
    folder.ancestors().nth(levels).filter(|_| (1..=MOST_LEVELS_UP).contains(&levels))
}

/// Mounts a model's game folder. A `.pk3dir` comes with the rest of its game, which may hold its scripts.
pub(crate) fn mount_root(files: &mut GameFiles, root: &Path) -> Result<(), Error> {
    if file_name(root).ends_with(".pk3dir") {
        files.mount(Path::new(".").join(parent(root)))?;
    }
    files.mount(root)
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
