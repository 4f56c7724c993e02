//! One file, wherever it lives.

use std::{
    borrow::Cow,
    fmt,
    hash::{Hash, Hasher},
    io::Read,
    ops::Deref,
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{ReadLog, archive::Archive};
use crate::disk::{self, File};
use crate::{
    Error, ErrorKind,
    format::text::decode,
    limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES},
};

/// A file that has been found but not read. It displays as the label that messages use, and compares by it.
#[derive(Clone)]
pub(crate) enum FileRef {
    Disk(DiskFile),
    /// A symbolic link that leads out of its game folder. It is listed, so that reading it can say so.
    Escaping(PathBuf),
    Packed(Arc<Archive>, String),
    Memory(String, Arc<Cow<'static, [u8]>>),
}

/// The path of a loose file, and the log that reading it is noted in.
#[derive(Clone)]
pub(crate) struct DiskFile {
    path: PathBuf,
    /// As a closure the log hides its lock, which would make Clippy object wherever an `ImageRef` keys a map.
    note_read: Arc<dyn Fn(&Path) + Send + Sync + RefUnwindSafe>,
}

impl Deref for DiskFile {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl FileRef {
    /// A file that the caller named outright, with no game files, so that no log hears of it.
    pub fn on_disk(path: &Path) -> Self {
        Self::logged(path, &ReadLog::new())
    }

    /// A file on disk, whose reading `log` hears of.
    pub fn logged(path: &Path, log: &ReadLog) -> Self {
        let log = log.clone();
        Self::Disk(DiskFile { path: path.into(), note_read: Arc::new(move |path| log.note(path)) })
    }

    /// The loose file, or the pk3 that holds it.
    pub fn disk_path(&self) -> Option<PathBuf> {
        match self {
            Self::Disk(DiskFile { path, .. }) | Self::Escaping(path) => Some(path.clone()),
            Self::Packed(archive, _) => archive.path.clone(),
            Self::Memory(..) => None,
        }
    }

    /// Whether the file is part of the program, and so in no game.
    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::Memory(_, bytes) if matches!(**bytes, Cow::Borrowed(_)))
    }

    /// The file's name among the game files, if it lies in `folder` there.
    pub fn name_in(&self, folder: &str) -> String {
        let label = self.to_string().to_lowercase();
        super::name::join(folder, label.rsplit(['/', '\\', ':']).next().unwrap_or(""))
    }

    /// The file's place among its pk3's entries; 0 if it is in none.
    pub fn position(&self) -> usize {
        match self {
            Self::Packed(archive, name) => archive.position(name),
            _ => 0,
        }
    }

    pub fn read(&self) -> Result<Vec<u8>, Error> {
        self.read_up_to(MAX_FILE_BYTES)
    }

    /// The bytes of a text file, under the lower limit for text.
    pub fn read_text(&self) -> Result<Vec<u8>, Error> {
        self.read_up_to(MAX_TEXT_BYTES)
    }

    /// A text file, [decoded](decode).
    pub fn read_decoded(&self) -> Result<String, Error> {
        decode(&self.read_text()?).map_err(|error| error.in_file(self))
    }

    fn read_up_to(&self, limit: u64) -> Result<Vec<u8>, Error> {
        match self {
            Self::Disk(file) => {
                (file.note_read)(file);
                read_disk(file, limit)
            }
            Self::Escaping(_) => Err(Error::invalid("is a link that leads out of the game folder")),
            Self::Packed(archive, name) => archive.read(name, limit),
            Self::Memory(_, bytes) => Error::check_size(bytes.len() as u64, limit).map(|()| bytes.to_vec()),
        }
        .map_err(|error| error.in_file(self))
    }
}

fn read_disk(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let (file, length) = open_regular(path)?;
    Error::check_size(length, limit)?;
    let mut bytes = Vec::with_capacity(length as usize);
    // The file may be growing.
    file.take(limit + 1).read_to_end(&mut bytes).map_err(|error| Error::io(path, error))?;
    Error::check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// Opens a file, and gives its length too. Every file is opened here. Pipes and devices are refused, since opening
/// one can wait for ever.
pub(crate) fn open_regular(path: &Path) -> Result<(File, u64), Error> {
    let metadata = disk::metadata(path).map_err(|error| {
        match path.ancestors().find(|above| above.is_symlink() && !disk::exists(above)) {
            Some(link) => Error::new(ErrorKind::Io, "is a link that leads nowhere").in_file(link.display()),
            None => Error::io(path, error),
        }
    })?;
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "is a folder, not a file" } else { "is not an ordinary file" };
        return Err(Error::new(ErrorKind::Io, cause).in_file(path.display()));
    }
    Ok((disk::open(path).map_err(|error| Error::io(path, error))?, metadata.len()))
}

impl fmt::Display for FileRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disk(DiskFile { path, .. }) | Self::Escaping(path) => path.display().fmt(f),
            Self::Packed(archive, name) => write!(f, "{}:{name}", archive.label),
            Self::Memory(label, _) => f.write_str(label),
        }
    }
}

impl fmt::Debug for FileRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl PartialEq for FileRef {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for FileRef {}

impl Hash for FileRef {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.to_string().hash(state);
    }
}
