//! A pk3: its index is read once, and its entries on demand.
//!
//! The file is open only during a read. Systems limit the number of open files, and on Windows an open file
//! cannot be replaced.

use std::{
    collections::BTreeMap,
    fmt::Display,
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use crate::disk::{self, File};
use flate2::Crc;
use zip::{CompressionMethod, ZipArchive};

use super::{
    file_ref::open_regular,
    inflate::inflate,
    name::{normalize, split, wrapping_folder},
    zip_features::{self, ZipFeature},
};
use crate::{Code, Error, ErrorKind, Warning, format::text::quoted};

/// Deflate cannot shrink data by more than this, so a larger claim is a lie and gets no memory.
const BEST_RATIO: u64 = 1032;

/// The position in the zip of each file, by normalised name.
type Entries = Arc<BTreeMap<String, usize>>;

/// A pk3 whose names have been listed.
pub(crate) struct Archive {
    /// What messages call the pk3.
    pub label: String,
    /// Where the pk3 is, unless it is in memory.
    pub path: Option<PathBuf>,
    zip: Box<dyn Zip>,
    entries: Entries,
    /// The file as it was when `entries` were listed.
    stamp: Stamp,
}

/// The contents of a pk3, on disk or in memory. As a trait object they hide their lock, which would otherwise make
/// Clippy object wherever an `ImageRef` keys a map.
trait Zip: Send + Sync + RefUnwindSafe {
    /// Unpacks the entry of a normalised name, if it is no larger than `limit`.
    fn unpack(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error>;

    fn unread_features(&self) -> Vec<(ZipFeature, String)>;
}

struct OnDisk {
    /// The path in full, since the current folder may change before an entry is read.
    path: PathBuf,
    newest: Mutex<Index<LazyFile>>,
}

impl Zip for OnDisk {
    fn unpack(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let mut newest = self.newest.lock().unwrap_or_else(PoisonError::into_inner);
        // An old index would point into the middle of a pk3 that has been packed again.
        if newest.stamp != stamp(&self.path)? {
            *newest = Index::on_disk(&self.path)?;
        }
        let index = newest.clone();
        drop(newest);
        index.unpack(name, limit)
    }

    fn unread_features(&self) -> Vec<(ZipFeature, String)> {
        self.newest.unread_features()
    }
}

impl<R: Read + Seek + Clone + Send> Zip for Mutex<Index<R>> {
    fn unpack(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        // Each thread unpacks from a clone of its own, with the lock free.
        let index = self.lock().unwrap_or_else(PoisonError::into_inner).clone();
        index.unpack(name, limit)
    }

    fn unread_features(&self) -> Vec<(ZipFeature, String)> {
        let index = self.lock().unwrap_or_else(PoisonError::into_inner);
        zip_features::list(&index.zip, index.entries.iter())
    }
}

/// The source of the error for an entry that unpacks, but not to its checksum. The game never compares the two.
#[derive(Debug)]
pub(crate) struct WrongChecksum {
    /// What the entry unpacked to.
    pub bytes: Vec<u8>,
}

impl WrongChecksum {
    pub fn of(error: &Error) -> Option<&Self> {
        std::error::Error::source(error)?.downcast_ref()
    }
}

impl Display for WrongChecksum {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("its checksum is wrong")
    }
}

impl std::error::Error for WrongChecksum {}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let index = Index::on_disk(path)?;
        let absolute = disk::absolute(path).map_err(|error| Error::io(path, error))?;
        Ok(Self {
            label: path.display().to_string(),
            path: Some(path.into()),
            entries: index.entries.clone(),
            stamp: index.stamp,
            zip: Box::new(OnDisk { path: absolute, newest: Mutex::new(index) }),
        })
    }

    pub fn from_bytes(label: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let stamp = Stamp { length: bytes.len() as u64, modified: None };
        let source = Cursor::new(Arc::<[u8]>::from(bytes));
        let index = Index::new(source, stamp).map_err(|error| error.in_file(label))?;
        let entries = index.entries.clone();
        Ok(Self { label: label.into(), path: None, zip: Box::new(Mutex::new(index)), entries, stamp })
    }

    /// Whether the pk3 on disk is still the one whose names were listed.
    pub fn is_current(&self) -> bool {
        self.path.as_deref().is_some_and(|path| stamp(path).is_ok_and(|now| now == self.stamp))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> + Clone {
        self.entries.keys()
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        self.zip.unpack(name, limit)
    }

    /// The place of an entry among the zip's.
    pub fn position(&self, name: &str) -> usize {
        self.entries.get(name).copied().unwrap_or(0)
    }

    /// Each feature that the game does not read, with its entry's normalised name. This reads every entry's header.
    pub fn unread_features(&self) -> Vec<(ZipFeature, String)> {
        self.zip.unread_features()
    }

    /// Says so if the models are one level too deep: in a folder, or in a pk3 inside this one.
    pub fn packaging_fault(&self) -> Option<Warning> {
        let message = match wrapping_folder(self.names().map(String::as_str)) {
            Some(top) => format!(
                "has its `models` folder inside {}, where nothing looks for it; zip what is in that folder instead",
                quoted(top)
            ),
            None if self.names().any(|name| name.starts_with("models/")) => return None,
            None => {
                let inner = self.names().find(|name| name.ends_with(".pk3"))?;
                format!("holds the pk3 {}; unzip it, and use that file", quoted(inner))
            }
        };
        Some(Warning::new(Code::Packaging, message).in_file(&self.label))
    }
}

/// A file's length and time, which show whether it has been replaced.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
}

fn stamp(path: &Path) -> Result<Stamp, Error> {
    let metadata = disk::metadata(path).map_err(|error| Error::io(path, error))?;
    Ok(Stamp { length: metadata.len(), modified: metadata.modified().ok() })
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
        let absolute = disk::absolute(path).map_err(|error| Error::io(path, error))?;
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
            .filter_map(|(index, name)| Some((normalize(&String::from_utf8_lossy(name))?, index)))
            .filter(|(name, _)| !name.is_empty() && !is_apple_double(name))
            .collect();
        Ok(Self { zip, entries: Arc::new(entries), stamp })
    }

    fn unpack(mut self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let damaged =
            |cause: &dyn Display| Error::new(ErrorKind::Archive, format!("cannot be unpacked: {cause}"));
        let index = *self.entries.get(name).ok_or_else(|| Error::not_found("is no longer in the pk3"))?;
        let entry = self.zip.by_index_raw(index).map_err(|error| damaged(&error).caused_by(error))?;
        let size = entry.size();
        let checksum = entry.crc32();
        Error::check_size(size, limit)?;
        // One byte more exposes a false size.
        let max_bytes =
            size.min(entry.compressed_size().min(self.stamp.length).saturating_mul(BEST_RATIO)) + 1;
        let bytes = match entry.compression() {
            _ if entry.encrypted() => return Err(damaged(&"it needs a password")),
            CompressionMethod::Deflated => inflate(entry, max_bytes as usize),
            CompressionMethod::Stored => {
                let mut bytes = Vec::with_capacity(max_bytes.min(self.stamp.length) as usize);
                entry.take(max_bytes).read_to_end(&mut bytes).map(|_| bytes)
            }
            _ => return Err(damaged(&"it is neither stored nor deflated")),
        };
        let bytes = bytes.map_err(|error| damaged(&error).caused_by(error))?;
        if bytes.len() as u64 > size {
            return Err(damaged(&format_args!("it inflates past the {size} bytes that it declares")));
        }
        let mut found = Crc::new();
        found.update(&bytes);
        if found.sum() != checksum {
            let wrong = WrongChecksum { bytes };
            return Err(damaged(&wrong).caused_by(wrong));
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
