//! Loose files, found in any case as they would be in a pk3.
//!
//! A loose model's folder may be a home directory, so nothing is listed until a name leads into it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use super::{
    FileRef, ReadLog,
    disk::{self, file_name},
    name::{join, keys_starting, split},
};
use crate::Error;

/// The loose files of one game folder.
pub(crate) struct Folder {
    pub root: PathBuf,
    /// `root` with its links followed.
    pub real_root: PathBuf,
    /// The listing of each folder that a name has led into, by its normalised name.
    listings: Mutex<HashMap<String, Arc<Listing>>>,
}

/// What is in one folder.
#[derive(Default)]
struct Listing {
    /// The paths of each lower-case name. Several share a name only on a disk where case matters.
    entries: BTreeMap<String, Vec<PathBuf>>,
    /// The folder's path and its normalised name, if it is there but cannot be listed.
    unlisted: Option<(PathBuf, String)>,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self, Error> {
        let real_root = disk::read_dir(root).and_then(|_| disk::canonicalize(root));
        let real_root = real_root.map_err(|error| Error::io(root, error))?;
        Ok(Self { root: root.into(), real_root, listings: Mutex::default() })
    }

    /// The pk3s and `.pk3dir` folders at the top, in the order that the game loads them.
    pub fn archives(&self) -> Vec<PathBuf> {
        let mut archives = Vec::new();
        for (name, paths) in &self.listing("").entries {
            if !name.starts_with("._") && (name.ends_with(".pk3") || is_pk3dir(name)) {
                archives.extend(paths.iter().filter(|path| disk::is_dir(path) == is_pk3dir(name)).cloned());
            }
        }
        archives.sort_by_cached_key(|path| path.file_name().map(|name| name.to_ascii_uppercase()));
        archives
    }

    /// The file of a normalised name. One that cannot be read, such as a broken link, is found too, so that reading
    /// it says why and nothing else is taken in its place.
    pub fn find(&self, name: &str, log: &ReadLog) -> Option<FileRef> {
        let (folder, file) = split(name);
        let listing = self.listing(folder);
        let path = listing.entries.get(file)?.iter().find(|path| !disk::is_dir(path))?;
        let escapes = disk::canonicalize(path).is_ok_and(|real| !real.starts_with(&self.real_root));
        Some(if escapes { FileRef::Escaping(path.clone()) } else { FileRef::logged(path, log) })
    }

    /// Where the file of a normalised name would be, if a folder on the way to it cannot be listed.
    pub fn in_unlisted_folder(&self, name: &str) -> Option<PathBuf> {
        let listing = self.listing(split(name).0);
        let (path, folder) = listing.unlisted.as_ref()?;
        Some(path.join(name.strip_prefix(folder.as_str())?.trim_start_matches('/')))
    }

    /// Adds the names of the files in `folder`, and in its subfolders down to `depth` more levels.
    pub fn collect_names(&self, folder: &str, depth: usize, names: &mut BTreeSet<String>) {
        for (entry, paths) in self.listing(folder).entries.iter().filter(|(entry, _)| !entry.starts_with('.'))
        {
            let name = join(folder, entry);
            let is_mounted_apart = folder.is_empty() && is_pk3dir(entry);
            // Links to folders are not walked, since they can form loops.
            let is_real_folder =
                |path: &PathBuf| disk::symlink_metadata(path).is_ok_and(|found| found.is_dir());
            if depth > 0 && !is_mounted_apart && paths.iter().any(is_real_folder) {
                self.collect_names(&name, depth - 1, names);
            }
            if paths.iter().any(disk::is_file) {
                names.insert(name);
            }
        }
    }

    /// The files whose names start with `start` and have no further folder.
    pub fn names_starting(&self, start: &str) -> Vec<String> {
        let (folder, start) = split(start);
        let entries = &self.listing(folder).entries;
        let files = keys_starting(entries, start).filter(|name| entries[*name].iter().any(disk::is_file));
        files.map(|name| join(folder, name)).collect()
    }

    /// The entries of `folder` that may be folders: those with no extension, which spares asking the disk.
    pub fn folders_in(&self, folder: &str) -> Vec<String> {
        let listing = self.listing(folder);
        listing.entries.keys().filter(|name| !name.contains('.')).map(|name| join(folder, name)).collect()
    }

    /// The listing of a normalised folder or, if one on the way to it cannot be listed, that one's.
    fn listing(&self, folder: &str) -> Arc<Listing> {
        let mut listing = self.cached("", std::slice::from_ref(&self.root));
        let mut walked = String::new();
        for part in folder.split('/').filter(|part| !part.is_empty()) {
            let Some(paths) = listing.entries.get(part) else {
                return if listing.entries.is_empty() { listing } else { Arc::default() };
            };
            walked = join(&walked, part);
            listing = self.cached(&walked, paths);
        }
        listing
    }

    fn cached(&self, folder: &str, paths: &[PathBuf]) -> Arc<Listing> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        listings.entry(folder.into()).or_insert_with(|| Arc::new(Listing::of(folder, paths))).clone()
    }
}

impl Listing {
    /// Lists all the `paths` that have the normalised name `folder`.
    fn of(folder: &str, paths: &[PathBuf]) -> Self {
        let mut listing = Self::default();
        for path in paths {
            match disk::read_dir(path) {
                Ok(entries) => {
                    for entry in entries.flatten() {
                        listing.entries.entry(file_name(&entry)).or_default().push(entry);
                    }
                }
                Err(_) if disk::is_file(path) => {}
                Err(_) => listing.unlisted = Some((path.clone(), folder.into())),
            }
        }
        // The system's order is not repeatable. This one puts a name in lower case first.
        for paths in listing.entries.values_mut() {
            paths.sort_by(|a, b| b.cmp(a));
        }
        listing
    }
}

fn is_pk3dir(name: &str) -> bool {
    name.ends_with(".pk3dir")
}
