//! Loose files, found in any case as they would be in a pk3.
//!
//! A loose model's folder may be a home directory, so nothing is listed until a name leads into it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    FileRef, ReadLog,
    name::{join, split},
};
use crate::Error;

/// A directory's entries by lower-case name. Several paths share a name only where case matters.
type Listing = BTreeMap<String, Vec<PathBuf>>;

pub(crate) struct Folder {
    pub root: PathBuf,
    /// `root` with its links followed.
    pub real_root: PathBuf,
    listings: Mutex<HashMap<String, Arc<Listing>>>,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let real_root =
            fs::read_dir(root).and_then(|_| root.canonicalize()).map_err(|e| Error::io(root, e))?;
        Ok(Self { root: root.into(), real_root, listings: Mutex::default() })
    }

    /// The pk3s and `.pk3dir` folders at the top, in the order that the game loads them.
    pub fn archives(&self) -> Vec<PathBuf> {
        let listing = self.listing("");
        let named = listing.iter().filter(|(name, _)| !name.starts_with("._"));
        let mut paths = Vec::new();
        for (name, same_name) in named.filter(|(name, _)| name.ends_with(".pk3") || is_pk3dir(name)) {
            paths.extend(same_name.iter().filter(|path| path.is_dir() == is_pk3dir(name)).cloned());
        }
        paths.sort_by_cached_key(|path| path.file_name().map(|name| name.to_ascii_uppercase()));
        paths
    }

    pub fn find(&self, name: &str, log: &ReadLog) -> Option<FileRef> {
        let (folder, file) = split(name);
        let path = self.listing(folder).get(file)?.iter().find(|path| path.is_file())?.clone();
        let inside = path.canonicalize().is_ok_and(|real| real.starts_with(&self.real_root));
        Some(if inside { FileRef::logged(&path, log) } else { FileRef::Escaping(path) })
    }

    /// Adds the names of the files in `folder`, and in its subfolders down to `depth` more levels.
    pub fn collect_names(&self, folder: &str, depth: usize, names: &mut BTreeSet<String>) {
        for (entry, paths) in self.listing(folder).iter().filter(|(entry, _)| !entry.starts_with('.')) {
            let name = join(folder, entry);
            // Links to folders are not walked, since they can form loops.
            let is_mounted = folder.is_empty() && is_pk3dir(entry);
            if depth > 0
                && !is_mounted
                && paths.iter().any(|path| path.symlink_metadata().is_ok_and(|m| m.is_dir()))
            {
                self.collect_names(&name, depth - 1, names);
            }
            if paths.iter().any(|path| path.is_file()) {
                names.insert(name);
            }
        }
    }

    /// The files whose names start with `start` and have no further folder.
    pub fn names_starting(&self, start: &str) -> Vec<String> {
        let (folder, start) = split(start);
        let listing = self.listing(folder);
        let files =
            super::under(&listing, start).filter(|name| listing[*name].iter().any(|path| path.is_file()));
        files.map(|name| join(folder, name)).collect()
    }

    /// The entries of `folder` that may be folders: those with no extension, which spares asking the disk.
    pub fn folders_in(&self, folder: &str) -> Vec<String> {
        self.listing(folder)
            .keys()
            .filter(|name| !name.contains('.'))
            .map(|name| join(folder, name))
            .collect()
    }

    fn listing(&self, folder: &str) -> Arc<Listing> {
        let mut listing = self.cached("", std::slice::from_ref(&self.root));
        let mut walked = String::new();
        for part in folder.split('/').filter(|part| !part.is_empty()) {
            let Some(paths) = listing.get(part) else { return Arc::default() };
            walked = join(&walked, part);
            listing = self.cached(&walked, paths);
        }
        listing
    }

    fn cached(&self, folder: &str, paths: &[PathBuf]) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        listings.entry(folder.into()).or_insert_with(|| Arc::new(list(paths))).clone()
    }
}

fn is_pk3dir(name: &str) -> bool {
    name.ends_with(".pk3dir")
}

fn list(folders: &[PathBuf]) -> Listing {
    let mut listing = Listing::new();
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        let name = String::from_utf8_lossy(entry.file_name().as_encoded_bytes()).to_lowercase();
        listing.entry(name).or_default().push(entry.path());
    }
    // The system's order is not repeatable. This one puts a name in lower case first.
    listing.values_mut().for_each(|paths| paths.sort_by(|a, b| b.cmp(a)));
    listing
}
