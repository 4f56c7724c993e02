//! A pk3: its index is read once, and its entries on demand.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufReader, Cursor, Read, Seek},
    ops::Bound,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use zip::ZipArchive;

use super::{file_ref::open_regular, name::normalize};
use crate::{Error, ErrorKind, text::decode_name};

/// Deflate cannot shrink data by more than this, so a larger claim is a lie and gets no memory.
const BEST_RATIO: u64 = 1032;

trait Source: Read + Seek + Send {}
impl Source for BufReader<File> {}
impl Source for Cursor<Vec<u8>> {}

pub(crate) struct Archive {
    pub label: String,
    pub path: Option<PathBuf>,
    length: u64,
    zip: Mutex<ZipArchive<Box<dyn Source>>>,
    entries: BTreeMap<String, usize>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (file, length) = open_regular(path)?;
        Self::index(path.display().to_string(), Some(path.into()), length, Box::new(BufReader::new(file)))
    }

    pub fn from_bytes(label: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        Self::index(label.into(), None, bytes.len() as u64, Box::new(Cursor::new(bytes)))
    }

    fn index(
        label: String,
        path: Option<PathBuf>,
        length: u64,
        source: Box<dyn Source>,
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
        Ok(Self { label, path, length, zip: Mutex::new(zip), entries })
    }

    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn names_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a String> {
        let onwards = self.entries.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        onwards.map(|(name, _)| name).take_while(move |name| name.starts_with(prefix))
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, Error> {
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::new(ErrorKind::Archive, format!("cannot be unpacked: {cause}"))
        };
        let index = *self.entries.get(name).ok_or_else(|| Error::not_found("no such entry"))?;
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        let size = entry.size();
        Error::check_size(size, limit)?;
        let credible = entry.compressed_size().min(self.length).saturating_mul(BEST_RATIO);
        let mut bytes = Vec::with_capacity(size.min(credible) as usize);
        // Asking for one byte more reaches the end, where the checksum is tested, and exposes a false size.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() as u64 > size {
            return Err(damaged(&format_args!("it inflates past the {size} bytes that it declares")));
        }
        Ok(bytes)
    }
}
