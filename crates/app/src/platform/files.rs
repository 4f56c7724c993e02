//! Reading files; and paths: what they end in, and which name one file.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use md3::disk;

use super::clock::SystemTime;
use super::system;
pub(crate) use super::system::files::{full_name, state_folder};

/// The kinds of image that a model can wear.
pub(crate) const IMAGE_EXTENSIONS: &[&str] = &["tga", "png", "jpg", "jpeg", "bmp", "pcx", "dds", "webp"];

/// A file's bytes, as far as the first `max_bytes`.
pub(crate) fn read(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    system::files::open(path)?.take(max_bytes as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Enough to tell that a file has been saved again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stamp {
    length: u64,
    pub modified: Option<SystemTime>,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = disk::metadata(path).ok()?;
        Some(Self { length: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path's last part, to show.
pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// A path in full, with links followed as far as it exists.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = disk::absolute(path)?;
    let (existing, mut resolved) = path
        .ancestors()
        .find_map(|ancestor| Some((ancestor, disk::canonicalize(ancestor).ok()?)))
        .ok_or(io::ErrorKind::NotFound)?;
    for part in path.components().skip(existing.components().count()) {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    Ok(resolved)
}

/// As [`resolve`], but a link in the last place is not followed.
pub(crate) fn resolve_folder_of(file: &Path) -> io::Result<PathBuf> {
    let file = disk::absolute(file)?;
    let folder = resolve(file.parent().unwrap_or(&file))?;
    Ok(folder.join(file.file_name().unwrap_or_default()))
}

/// Equal for two resolved paths that name one file.
pub(super) fn identity(resolved: &Path) -> PathBuf {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { resolved.to_string_lossy().to_lowercase().into() } else { resolved.into() }
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    match (resolve(first), resolve(second)) {
        (Ok(first), Ok(second)) => identity(&first) == identity(&second),
        _ => false,
    }
}
