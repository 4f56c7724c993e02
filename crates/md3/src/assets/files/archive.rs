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

use flate2::Crc;
use zip::{CompressionMethod, ZipArchive};

use super::{
    file_ref::open_regular,
    inflate::inflate,
    name::{normalize, split, wrapping_folder},
};
use crate::{Code, Error, ErrorKind, Warning, format::text::quoted};

/// Deflate cannot shrink data by more than this, so a larger claim is a lie and gets no memory.
const BEST_RATIO: u64 = 1032;

/// Unpacks the entry of a name, up to a size. As a closure it hides its lock, which would otherwise make
/// Clippy object wherever an `ImageRef` keys a map.
type Unpack = Box<dyn Fn(&str, u64) -> Result<Vec<u8>, Error> + Send + Sync + RefUnwindSafe>;

/// Lists the entries that are not plain.
type Inspect = Box<dyn Fn() -> Vec<(Oddity, String)> + Send + Sync + RefUnwindSafe>;

/// A way in which an entry is more than the plain zip that the game reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Oddity {
    Encrypted,
    /// Neither stored nor deflated.
    Method,
    /// The whole archive ends in a zip64 record. It is listed once, with no name.
    Zip64End,
    Zip64,
    /// Its name has a leading slash, a doubled one, a `.` or a `..`.
    Name,
}

/// The position in the zip of each file, by normalised name.
type Entries = Arc<BTreeMap<String, usize>>;

pub(crate) struct Archive {
    pub label: String,
    pub path: Option<PathBuf>,
    unpack: Unpack,
    inspect: Inspect,
    entries: Entries,
    /// The file as it was when `entries` were listed.
    stamp: Stamp,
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
        let entries = index.entries.clone();
        let listed_at = index.stamp;
        // The current folder may change before an entry is read.
        let absolute = std::path::absolute(path).map_err(|error| Error::io(path, error))?;
        let inspect = index.inspector();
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
        Ok(Self {
            label: path.display().to_string(),
            path: Some(path.into()),
            unpack,
            inspect,
            entries,
            stamp: listed_at,
        })
    }

    pub fn from_bytes(label: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let stamp = (bytes.len() as u64, None);
        let index = Index::new(Cursor::new(Arc::<[u8]>::from(bytes)), stamp).map_err(|e| e.in_file(label))?;
        let entries = index.entries.clone();
        let inspect = index.inspector();
        let index = Mutex::new(index);
        let unpack: Unpack = Box::new(move |name, limit| {
            let index = index.lock().unwrap_or_else(PoisonError::into_inner).clone();
            index.unpack(name, limit)
        });
        Ok(Self { label: label.into(), path: None, unpack, inspect, entries, stamp })
    }

    /// Whether the pk3 on disk is still the one whose names were listed.
    pub fn is_current(&self) -> bool {
        self.path.as_deref().is_some_and(|path| stamp(path).is_ok_and(|now| now == self.stamp))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> + Clone {
        self.entries.keys()
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        (self.unpack)(name, limit)
    }

    pub fn position(&self, name: &str) -> usize {
        self.entries.get(name).copied().unwrap_or(0)
    }

    /// Each entry that is not plain, by normalised name. This reads every entry's header.
    pub fn oddities(&self) -> Vec<(Oddity, String)> {
        (self.inspect)()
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
        let (size, checksum) = (entry.size(), entry.crc32());
        Error::check_size(size, limit)?;
        // One byte more exposes a false size.
        let most = size.min(entry.compressed_size().min(self.stamp.0).saturating_mul(BEST_RATIO)) + 1;
        let bytes = match entry.compression() {
            _ if entry.encrypted() => return Err(damaged(&"it needs a password")),
            CompressionMethod::Deflated => inflate(entry, most as usize),
            CompressionMethod::Stored => {
                let mut bytes = Vec::with_capacity(most.min(self.stamp.0) as usize);
                entry.take(most).read_to_end(&mut bytes).map(|_| bytes)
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

impl<R: Read + Seek + Clone + Send + 'static> Index<R> {
    fn inspector(&self) -> Inspect {
        let index = Mutex::new(self.clone());
        Box::new(move || index.lock().unwrap_or_else(PoisonError::into_inner).oddities())
    }

    fn oddities(&self) -> Vec<(Oddity, String)> {
        let mut source = self.zip.clone().into_inner();
        let mut oddity = |name: &str, position: usize| {
            let entry = self.zip.by_index_data(position).ok()?;
            let written = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/").to_lowercase();
            match entry.compression() {
                _ if entry.encrypted() => Some(Oddity::Encrypted),
                CompressionMethod::Stored | CompressionMethod::Deflated if written != name => {
                    Some(Oddity::Name)
                }
                CompressionMethod::Stored | CompressionMethod::Deflated => {
                    has_zip64_sizes(&mut source, entry.header_start()).ok()?.then_some(Oddity::Zip64)
                }
                _ => Some(Oddity::Method),
            }
        };
        let mut oddities: Vec<_> =
            self.entries.iter().filter_map(|(name, &at)| Some((oddity(name, at)?, name.clone()))).collect();
        if has_zip64_end_record(&mut source).unwrap_or(false) {
            oddities.push((Oddity::Zip64End, String::new()));
        }
        oddities
    }
}

/// Whether the local header at `start` leaves its sizes to a zip64 field. See PKWARE's APPNOTE, 4.3.7.
fn has_zip64_sizes(source: &mut (impl Read + Seek), start: u64) -> io::Result<bool> {
    const SIZES_FOLLOW_DATA: u8 = 8;
    let mut header = [0; 26];
    source.seek(SeekFrom::Start(start))?;
    source.read_exact(&mut header)?;
    Ok(header[6] & SIZES_FOLLOW_DATA == 0 && header[18..].chunks(4).any(|size| size == [0xff; 4]))
}

/// Whether a zip64 locator stands before the end record. See PKWARE's APPNOTE, 4.3.15 and 4.3.16.
fn has_zip64_end_record(source: &mut (impl Read + Seek)) -> io::Result<bool> {
    const LOCATOR_BYTES: usize = 20;
    /// The locator, the end record, and the longest comment.
    const MAX_TAIL_BYTES: u64 = 20 + 22 + u16::MAX as u64;
    let length = source.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(length.saturating_sub(MAX_TAIL_BYTES)))?;
    let mut tail = Vec::new();
    source.read_to_end(&mut tail)?;
    let end_record = tail.windows(4).rposition(|bytes| bytes == b"PK\x05\x06");
    let locator = end_record.and_then(|start| start.checked_sub(LOCATOR_BYTES));
    Ok(locator.is_some_and(|start| tail[start..].starts_with(b"PK\x06\x07")))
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
