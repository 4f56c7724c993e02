//! A disk in memory, for a system that has none. It has no links, and a folder is there while a file lies in it.

use std::{
    collections::BTreeMap,
    io::{self, Cursor, ErrorKind},
    path::{Component, Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

pub use metadata as symlink_metadata;

/// A file that is open. It reads as it was when it was opened.
pub type File = Cursor<Arc<[u8]>>;

struct Stored {
    bytes: Arc<[u8]>,
    modified: SystemTime,
}

/// Each file by its [`normalized`] path. Paths are ordered part by part, so a folder's files are neighbours.
type Files = BTreeMap<PathBuf, Stored>;

fn files() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> = Mutex::new(Files::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The file at `path`, or all those in the folder there.
fn under<'a>(files: &'a Files, path: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Stored)> {
    files.range(path.to_owned()..).take_while(move |(file, _)| file.starts_with(path))
}

/// A path from the root, with no `.` or `..`.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::from("/");
    for part in path.components() {
        match part {
            Component::Normal(name) => normal.push(name),
            Component::ParentDir => _ = normal.pop(),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normal
}

/// Stores a file, in place of any file or folder that is in its way.
pub fn put(path: impl AsRef<Path>, bytes: Vec<u8>, modified: SystemTime) {
    let path = normalized(path.as_ref());
    remove(&path);
    let mut files = files();
    for folder in path.ancestors() {
        files.remove(folder);
    }
    files.insert(path, Stored { bytes: bytes.into(), modified });
}

/// Removes a file, or a folder with all that is in it.
pub fn remove(path: impl AsRef<Path>) {
    let mut files = files();
    let removed: Vec<PathBuf> =
        under(&files, &normalized(path.as_ref())).map(|(file, _)| file.clone()).collect();
    for file in removed {
        files.remove(&file);
    }
}

/// The size of a file, or of all those in a folder.
pub fn bytes_under(path: impl AsRef<Path>) -> u64 {
    under(&files(), &normalized(path.as_ref())).map(|(_, file)| file.bytes.len() as u64).sum()
}

/// What is known of a file or a folder.
#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    /// A file's length and time; `None` for a folder.
    file: Option<(u64, SystemTime)>,
}

#[allow(clippy::len_without_is_empty, reason = "it has the calls of the standard library's")]
impl Metadata {
    /// Whether it is a file.
    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// Whether it is a folder.
    pub fn is_dir(&self) -> bool {
        self.file.is_none()
    }

    /// A file's length in bytes.
    pub fn len(&self) -> u64 {
        self.file.map_or(0, |(length, _)| length)
    }

    /// When a file was last changed.
    ///
    /// # Errors
    /// For a folder.
    pub fn modified(&self) -> io::Result<SystemTime> {
        self.file.map(|(_, modified)| modified).ok_or(ErrorKind::IsADirectory.into())
    }
}

/// What is at a path.
///
/// # Errors
/// If nothing is.
pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    let not_found = || io::Error::new(ErrorKind::NotFound, "no such file or folder");
    if path.as_ref().as_os_str().is_empty() {
        return Err(not_found());
    }
    let path = normalized(path.as_ref());
    let files = files();
    if let Some(file) = files.get(&path) {
        return Ok(Metadata { file: Some((file.bytes.len() as u64, file.modified)) });
    }
    let is_folder = path.parent().is_none() || under(&files, &path).next().is_some();
    is_folder.then_some(Metadata { file: None }).ok_or_else(not_found)
}

/// Opens a file for reading.
///
/// # Errors
/// If there is no such file.
pub fn open(path: impl AsRef<Path>) -> io::Result<File> {
    metadata(&path)?;
    let bytes = files().get(&normalized(path.as_ref())).map(|file| Arc::clone(&file.bytes));
    bytes.map(Cursor::new).ok_or(ErrorKind::IsADirectory.into())
}

/// The path of each thing in a folder.
///
/// # Errors
/// If there is no such folder.
pub fn read_dir(folder: &Path) -> io::Result<impl Iterator<Item = io::Result<PathBuf>> + use<>> {
    if !metadata(folder)?.is_dir() {
        return Err(ErrorKind::NotADirectory.into());
    }
    let normal = normalized(folder);
    let depth = normal.components().count();
    let files = files();
    let mut names: Vec<_> = under(&files, &normal).filter_map(|(file, _)| file.iter().nth(depth)).collect();
    names.dedup();
    let paths: Vec<PathBuf> = names.into_iter().map(|name| folder.join(name)).collect();
    Ok(paths.into_iter().map(Ok))
}

/// A path from the root, with no `.` or `..`.
///
/// # Errors
/// If nothing is there.
pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    metadata(&path).map(|_| normalized(path.as_ref()))
}

/// A path from the root.
///
/// # Errors
/// If it is empty.
pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    if path.as_ref().as_os_str().is_empty() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "the path is empty"));
    }
    Ok(Path::new("/").join(path).components().collect())
}
