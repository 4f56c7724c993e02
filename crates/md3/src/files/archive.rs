//! A pk3: its index is read once, and its entries on demand.

use std::{
    collections::BTreeMap,
    fmt::Display,
    io::{BufReader, Cursor, Read, Seek},
    ops::Bound,
    panic::RefUnwindSafe,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use zip::ZipArchive;

use super::{file_ref::open_regular, name::normalize};
use crate::{Error, ErrorKind, text::decode_name};

/// Deflate cannot shrink data by more than this, so a larger claim is a lie and gets no memory.
const BEST_RATIO: u64 = 1032;

/// Unpacks the entry of an index, up to a size. As a closure it hides its lock, which would otherwise make
/// Clippy object wherever an `ImageRef` keys a map.
type Unpack = Box<dyn Fn(usize, u64) -> Result<Vec<u8>, Error> + Send + Sync + RefUnwindSafe>;

pub(crate) struct Archive {
    pub label: String,
    pub path: Option<PathBuf>,
    unpack: Unpack,
    entries: BTreeMap<String, usize>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (file, length) = open_regular(path)?;
        Self::index(path.display().to_string(), Some(path.into()), length, BufReader::new(file))
    }

    pub fn from_bytes(label: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::index(label.into(), None, bytes.len() as u64, Cursor::new(bytes))
    }

    fn index(
        label: String,
        path: Option<PathBuf>,
        length: u64,
        source: impl Read + Seek + Send + 'static,
    ) -> Result<Self, Error> {
        let zip = ZipArchive::new(source).map_err(|error| {
            Error::new(ErrorKind::Archive, format!("not a pk3, or cut short: {error}")).in_file(&label)
        })?;
        let entries = zip
            .file_names_raw()
            .enumerate()
            .filter(|(_, name)| !matches!(name.last(), None | Some(b'/' | b'\\')))
            .filter_map(|(index, name)| Some((normalize(&decode_name(name))?, index)))
            // The Finder zips a shadow of every file, with the same extension.
            .filter(|(name, _)| !name.is_empty() && !name.starts_with("__macosx/"))
            .collect();
        let zip = Mutex::new(zip);
        let unpack: Unpack = Box::new(move |index, limit| {
            unpack(&mut zip.lock().unwrap_or_else(PoisonError::into_inner), length, index, limit)
        });
        Ok(Self { label, path, unpack, entries })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn names_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a String> {
        let onwards = self.entries.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        onwards.map(|(name, _)| name).take_while(move |name| name.starts_with(prefix))
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        (self.unpack)(*self.entries.get(name).ok_or_else(|| Error::not_found("no such entry"))?, limit)
    }
}

/// `length` is the archive's own.
fn unpack(
    zip: &mut ZipArchive<impl Read + Seek>,
    length: u64,
    index: usize,
    limit: u64,
) -> Result<Vec<u8>, Error> {
    let damaged =
        |cause: &dyn Display| Error::new(ErrorKind::Archive, format!("cannot be unpacked: {cause}"));
    let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
    let size = entry.size();
    Error::check_size(size, limit)?;
    let credible = entry.compressed_size().min(length).saturating_mul(BEST_RATIO);
    let mut bytes = Vec::with_capacity(size.min(credible) as usize);
    // Asking for one byte more reaches the end, where the checksum is tested, and exposes a false size.
    entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    if bytes.len() as u64 > size {
        return Err(damaged(&format_args!("it inflates past the {size} bytes that it declares")));
    }
    Ok(bytes)
}
