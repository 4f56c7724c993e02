//! A pk3: its index is read once, and its entries on demand.
//!
//! The file is open only during a read. Systems limit the number of open files, and on Windows an open file
//! cannot be replaced.

use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use zip::ZipArchive;

use super::{
    file_ref::open_regular,
    name::{normalize, split},
};
use crate::{
    Code, Error, ErrorKind, Warning,
    text::{decode_name, quoted},
};

/// Deflate cannot shrink data by more than this, so a larger claim is a lie and gets no memory.
const BEST_RATIO: u64 = 1032;

/// Unpacks the entry of a name, up to a size. As a closure it hides its lock, which would otherwise make
/// Clippy object wherever an `ImageRef` keys a map.
type Unpack = Box<dyn Fn(&str, u64) -> Result<Vec<u8>, Error> + Send + Sync + RefUnwindSafe>;

/// The position in the zip of each file, by normalised name.
type Entries = Arc<BTreeMap<String, usize>>;

pub(crate) struct Archive {
    pub label: String,
    pub path: Option<PathBuf>,
    unpack: Unpack,
    entries: Entries,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let index = Index::on_disk(path)?;
        let entries = index.entries.clone();
        // The current folder may change before an entry is read.
        let absolute = std::path::absolute(path).map_err(|error| Error::io(path, error))?;
        let newest = Mutex::new(index);
        let unpack: Unpack = Box::new(move |name, limit| {
            let mut newest = newest.lock().unwrap_or_else(PoisonError::into_inner);
            // An old index would point into the middle of a pk3 that has been packed again.
            if newest.stamp != stamp(&absolute)? {
                *newest = Index::on_disk(&absolute)?;
            }
            let index = newest.clone();
            drop(newest);
            index.unpack(name, limit)
        });
        Ok(Self { label: path.display().to_string(), path: Some(path.into()), unpack, entries })
    }

    pub fn from_bytes(label: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let stamp = (bytes.len() as u64, None);
        let index = Index::new(Cursor::new(Arc::<[u8]>::from(bytes)), stamp).map_err(|e| e.in_file(label))?;
        let entries = index.entries.clone();
        let index = Mutex::new(index);
        let unpack: Unpack = Box::new(move |name, limit| {
            let index = index.lock().unwrap_or_else(PoisonError::into_inner).clone();
            index.unpack(name, limit)
        });
        Ok(Self { label: label.into(), path: None, unpack, entries })
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        (self.unpack)(name, limit)
    }

    /// Says so if the models are one level too deep: in a folder, or in a pk3 inside this one.
    pub fn packaging_fault(&self) -> Option<Warning> {
        if self.names().any(|name| name.starts_with("models/")) {
            return None;
        }
        let is_game_folder = |top: &str| ["textures", "gfx", "sound", "maps"].contains(&top);
        let message = self.names().find_map(|name| match name.split_once("/models/") {
            _ if name.ends_with(".pk3") => {
                Some(format!("holds the pk3 {}; unzip it, and use that file", quoted(name)))
            }
            Some((top, _)) if !top.split('/').any(is_game_folder) => Some(format!(
                "has its `models` folder inside {}, where nothing looks for it; zip what is in that folder instead",
                quoted(top)
            )),
            _ => None,
        })?;
        Some(Warning::new(Code::Packaging, message).in_file(&self.label))
    }
}

/// A file's length and time, which show whether it has been replaced.
type Stamp = (u64, Option<SystemTime>);

fn stamp(path: &Path) -> Result<Stamp, Error> {
    let metadata = path.metadata().map_err(|error| Error::io(path, error))?;
    Ok((metadata.len(), metadata.modified().ok()))
}

/// A zip's table of contents. Clones share the table, and each has a reader of its own.
#[derive(Clone)]
struct Index<R> {
    zip: ZipArchive<R>,
    entries: Entries,
    stamp: Stamp,
}

impl Index<LazyFile> {
    fn on_disk(path: &Path) -> Result<Self, Error> {
        let stamp = stamp(path)?;
        let absolute = std::path::absolute(path).map_err(|error| Error::io(path, error))?;
        let file = LazyFile { path: absolute, open: Some(BufReader::new(open_regular(path)?.0)) };
        let index = Self::new(file, stamp).map_err(|error| error.in_file(path.display()))?;
        // The clone is closed, and the original closes here.
        Ok(index.clone())
    }
}

impl<R: Read + Seek> Index<R> {
    fn new(source: R, stamp: Stamp) -> Result<Self, Error> {
        let zip = ZipArchive::new(source).map_err(|error| {
            Error::new(ErrorKind::Archive, format!("not a pk3, or cut short: {error}")).caused_by(error)
        })?;
        let entries = zip
            .file_names_raw()
            .enumerate()
            .filter(|(_, name)| !matches!(name.last(), None | Some(b'/' | b'\\')))
            .filter_map(|(index, name)| Some((normalize(&decode_name(name))?, index)))
            .filter(|(name, _)| !name.is_empty() && !is_apple_double(name))
            .collect();
        Ok(Self { zip, entries: Arc::new(entries), stamp })
    }

    fn unpack(mut self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let damaged =
            |cause: &dyn Display| Error::new(ErrorKind::Archive, format!("cannot be unpacked: {cause}"));
        let index = *self.entries.get(name).ok_or_else(|| Error::not_found("is no longer in the pk3"))?;
        let entry = self.zip.by_index(index).map_err(|error| damaged(&error).caused_by(error))?;
        let size = entry.size();
        Error::check_size(size, limit)?;
        let credible = entry.compressed_size().min(self.stamp.0).saturating_mul(BEST_RATIO);
        let mut bytes = Vec::with_capacity(size.min(credible) as usize);
        // Asking for one byte more reaches the end, where the checksum is tested, and exposes a false size.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error).caused_by(error))?;
        if bytes.len() as u64 > size {
            return Err(damaged(&format_args!("it inflates past the {size} bytes that it declares")));
        }
        Ok(bytes)
    }
}

/// macOS keeps a file's attributes in a second file with the same extension: `._lower.md3`.
fn is_apple_double(name: &str) -> bool {
    name.starts_with("__macosx/") || split(name).1.starts_with("._")
}

/// A file that opens at its first use. A clone starts closed.
struct LazyFile {
    path: PathBuf,
    open: Option<BufReader<File>>,
}

impl LazyFile {
    fn reader(&mut self) -> io::Result<&mut BufReader<File>> {
        let reader = match self.open.take() {
            Some(reader) => reader,
            None => BufReader::new(open_regular(&self.path).map_err(io::Error::other)?.0),
        };
        Ok(self.open.insert(reader))
    }
}

impl Clone for LazyFile {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), open: None }
    }
}

impl Read for LazyFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.reader()?.read(buffer)
    }
}

impl Seek for LazyFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.reader()?.stream_position()
    }
}
