//! Game folders and pk3s, seen as one tree of files.
//!
//! This file searches the stack of layers. `mount.rs` builds the stack, and `store.rs` searches one layer.

mod archive;
pub mod disk;
mod file_ref;
mod folder;
mod inflate;
mod mount;
pub(crate) mod name;
mod read_log;
mod store;
#[cfg(feature = "images")]
mod without;
mod zip_features;

use std::{
    any::Any,
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

#[cfg(feature = "images")]
pub(crate) use self::file_ref::open_regular;
pub use self::read_log::ReadLog;
pub(crate) use self::{
    archive::{Archive, WrongChecksum},
    file_ref::FileRef,
    zip_features::ZipFeature,
};
use self::{name::normalize, store::Store};
use crate::{Error, Warning, format::text::did_you_mean};

/// How many folders deep files are listed, which is deeper than any name that fits the game's 64 bytes.
pub(crate) const MAX_DEPTH: usize = 32;

/// Game folders and pk3s, seen as one tree of files, as the game sees them.
///
/// Case and slash direction do not matter in a name, and no name leads out of what is mounted. Mounting
/// reads only the archives' indexes, and no file stays open. Clones are cheap and share the indexes; to see
/// files that have been added since, mount again.
#[derive(Clone, Default)]
pub struct GameFiles {
    /// What is mounted. Later layers win.
    layers: Vec<Layer>,
    warnings: Vec<Warning>,
    read_log: ReadLog,
    cache: Arc<Cache>,
}

/// What has been worked out from the files as they are now mounted. Clones share it until one mounts something.
#[derive(Default)]
struct Cache {
    names: OnceLock<Vec<String>>,
    /// The values of [`GameFiles::derived`], one of each type.
    derived: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

#[derive(Clone)]
struct Layer {
    /// Which call to `mount` added the layer. A game folder and its pk3s share one number.
    mount: usize,
    /// Whether the layer is pk3s or a `.pk3dir`.
    is_packed: bool,
    store: Store,
}

/// A file, and how high in the stack it was found.
#[derive(Clone)]
pub(crate) struct Found {
    pub file: FileRef,
    pub mount: usize,
    /// The file's layer, and its pk3 among that layer's. The game searches the greater first.
    pub priority: (usize, usize),
    /// Whether the file is in a pk3 or a `.pk3dir`.
    pub is_packed: bool,
}

impl GameFiles {
    /// No files at all.
    pub fn new() -> Self {
        Self::default()
    }

    /// Mounts one game folder or pk3.
    ///
    /// # Errors
    /// As for [`mount`](Self::mount).
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let mut files = Self::new();
        files.mount(path)?;
        Ok(files)
    }

    /// The same files, noting in `log` whatever is mounted or read from now on.
    #[must_use]
    pub fn with_read_log(self, log: ReadLog) -> Self {
        Self { read_log: log, ..self }
    }

    /// The files on disk that have been read through these game files, their clones, and all opened with them.
    pub fn read_log(&self) -> &ReadLog {
        &self.read_log
    }

    /// The contents of a file.
    ///
    /// # Errors
    /// If there is no such file, in which case the error suggests the nearest name; if it cannot be read or
    /// unpacked; or if it is over [the limit](crate::limits::MAX_FILE_BYTES).
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.require(name)?.read()
    }

    /// Whether there is such a file.
    pub fn contains(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Every file's name, in lower case and in order. The first call walks the folders.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cache.names.get_or_init(|| self.names_in("", MAX_DEPTH)).iter().map(String::as_str)
    }

    /// The loose file of that name, or the pk3 that holds it.
    pub fn disk_path(&self, name: &str) -> Option<PathBuf> {
        self.find(name)?.disk_path()
    }

    /// The pk3s that were left out, or whose models are not where the game looks, and why.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// A file anywhere on disk, which is noted in the [`read_log`](Self::read_log) when it is read.
    pub(crate) fn disk_file(&self, path: &Path) -> FileRef {
        FileRef::logged(path, &self.read_log)
    }

    /// The file that wins among those of that name.
    pub(crate) fn find(&self, name: &str) -> Option<FileRef> {
        Some(self.locate(name)?.file)
    }

    /// As [`find`](Self::find), with the layer that holds the file.
    pub(crate) fn locate(&self, name: &str) -> Option<Found> {
        let name = normalize(name)?;
        let mut from_top = self.layers.iter().enumerate().rev();
        let mut found = from_top.find_map(|(height, layer)| {
            let (file, archive) = layer.store.find(&name, &self.read_log)?;
            Some(Found { file, mount: layer.mount, priority: (height, archive), is_packed: layer.is_packed })
        })?;
        // A folder that cannot be listed may hold a file that should win. Reading that one says what is wrong.
        let (height, _) = found.priority;
        let hidden = self.layers[height + 1..].iter().find_map(|layer| match &layer.store {
            Store::Folder(folder) => folder.in_unlisted_folder(&name),
            _ => None,
        });
        if let Some(path) = hidden {
            found.file = self.disk_file(&path);
        }
        Some(found)
    }

    /// As [`find`](Self::find), with an error that suggests the nearest name.
    pub(crate) fn require(&self, name: &str) -> Result<FileRef, Error> {
        self.find(name).ok_or_else(|| {
            let cause = match normalize(name) {
                None => "leads out of the game folders".to_owned(),
                Some(name) => {
                    let hint = did_you_mean(&name, self.names_in(name::split(&name).0, 0));
                    format!("no such file in {self}{hint}")
                }
            };
            Error::not_found(cause).in_file(name)
        })
    }

    /// The files in a normalised `folder`, and in its subfolders down to `depth` more levels, in order.
    pub(crate) fn names_in(&self, folder: &str, depth: usize) -> Vec<String> {
        let mut names = BTreeSet::new();
        for layer in &self.layers {
            layer.store.collect_names_in(folder, depth, &mut names);
        }
        names.into_iter().collect()
    }

    /// The files whose names begin with a normalised `start` and have no further folder, in order.
    pub(crate) fn names_starting(&self, start: &str) -> Vec<String> {
        let mut names = BTreeSet::new();
        for layer in &self.layers {
            layer.store.collect_names_starting(start, &mut names);
        }
        names.into_iter().collect()
    }

    /// The folders directly inside a normalised `folder` that hold a file called `file`, in order.
    pub(crate) fn folders_with(&self, folder: &str, file: &str) -> BTreeSet<String> {
        let mut folders = BTreeSet::new();
        for layer in &self.layers {
            layer.store.collect_folders_with(folder, file, &self.read_log, &mut folders);
        }
        folders
    }

    /// A value that `make` works out from these files, such as an index. It is made once, and kept until something
    /// more is mounted.
    pub(crate) fn derived<T: Any + Send + Sync>(&self, make: impl FnOnce(&Self) -> T) -> Arc<T> {
        let mut derived = self.cache.derived.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = derived.iter().find_map(|value| value.clone().downcast().ok()) {
            return known;
        }
        let value = Arc::new(make(self));
        derived.push(value.clone());
        value
    }

    /// The pk3s, lowest first.
    pub(crate) fn archives(&self) -> impl Iterator<Item = &Arc<Archive>> {
        self.layers.iter().flat_map(|layer| match &layer.store {
            Store::Archives(archives) => &archives.list[..],
            _ => &[],
        })
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cache, &other.cache)
    }

    /// The layers of each call to `mount`, lowest first.
    fn mounts(&self) -> impl DoubleEndedIterator<Item = &[Layer]> {
        self.layers.chunk_by(|a, b| a.mount == b.mount)
    }
}

impl fmt::Display for GameFiles {
    /// What is mounted, in the order that it is searched.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mounts = self.mounts().rev();
        let labels: Vec<_> = mounts.filter_map(|layers| Some(layers.last()?.store.label())).collect();
        f.write_str(&if labels.is_empty() { "an empty set of game files".into() } else { labels.join(", ") })
    }
}

impl fmt::Debug for GameFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GameFiles({self})")
    }
}
