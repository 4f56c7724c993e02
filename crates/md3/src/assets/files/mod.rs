//! Game folders and pk3s, seen as one tree of files.

mod archive;
pub(crate) mod disk;
mod file_ref;
mod folder;
mod inflate;
pub(crate) mod name;
mod read_log;
#[cfg(feature = "images")]
mod without;
mod zip_features;

use std::{
    any::Any,
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt,
    ops::Bound,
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
use self::{folder::Folder, name::normalize};
use crate::{Code, Error, Warning, format::text::did_you_mean};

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

#[derive(Clone)]
enum Store {
    Folder(Arc<Folder>),
    Archives(Arc<Archives>),
    Listed(Arc<Listed>),
}

/// The pk3s of one mount under one index, so that finding a file costs the same however many there are.
struct Archives {
    list: Vec<Arc<Archive>>,
    /// The index of the last pk3 in `list` that has each name.
    winners: BTreeMap<String, usize>,
}

/// Files listed one by one, which may lie anywhere.
struct Listed {
    label: String,
    files: BTreeMap<String, FileRef>,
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

    /// Adds a game folder or a pk3, which wins over all before it. One that is mounted already is read anew, and
    /// moves to the top.
    ///
    /// A folder brings its pk3s and `.pk3dir` folders: the later by name wins, and loose files beat them all.
    /// One that is damaged is left out, with a [warning](Self::warnings).
    ///
    /// # Errors
    /// If `path` is a folder that cannot be listed, or a file that cannot be read as a pk3.
    pub fn mount(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if path.is_dir() {
            return self.mount_folder(path);
        }
        let archives = self.index(vec![Archive::open(path)?.into()]);
        self.unmount(|store| matches!(store, Store::Archives(old) if old.is_only(path)));
        self.push([archives]);
        Ok(())
    }

    fn mount_folder(&mut self, path: &Path) -> Result<(), Error> {
        let folder = Folder::open(path)?;
        let mut known = self.archives_by_path();
        let mut stores = Vec::new();
        // Pk3s that follow one another share one index. A `.pk3dir` among them starts a new one.
        let mut run = Vec::new();
        for path in folder.archives() {
            let added = if path.is_dir() {
                Folder::open(&path).map(|unpacked| {
                    stores.push(self.index(std::mem::take(&mut run)));
                    stores.push(Store::Folder(unpacked.into()));
                })
            } else {
                let archive = known.remove(&path).map_or_else(|| Archive::open(&path).map(Arc::new), Ok);
                archive.map(|archive| run.push(archive))
            };
            if let Err(error) = added {
                self.warnings.push(error.into_warning(Code::BadArchive));
            }
        }
        self.unmount(|store| matches!(store, Store::Folder(old) if old.real_root == folder.real_root));
        stores.push(self.index(run));
        stores.push(Store::Folder(folder.into()));
        self.push(stores);
        Ok(())
    }

    /// Adds a pk3 that is in memory. Messages call it `label`.
    ///
    /// # Errors
    /// If the bytes are no pk3, or are cut short.
    pub fn mount_pk3_bytes(&mut self, label: &str, bytes: Vec<u8>) -> Result<(), Error> {
        let archives = self.index(vec![Archive::from_bytes(label, bytes)?.into()]);
        self.push([archives]);
        Ok(())
    }

    /// Adds files that are in memory, as pairs of name and contents. Messages call them `label`.
    ///
    /// Contents that are borrowed for ever, as `include_bytes!` gives them, count as built into the program.
    pub fn mount_memory(
        &mut self,
        label: &str,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl Into<Cow<'static, [u8]>>)>,
    ) {
        let files = files.into_iter().filter_map(|(name, bytes)| {
            let name = normalize(name.as_ref())?;
            let file = FileRef::Memory(format!("{label}:{name}"), Arc::new(bytes.into()));
            Some((name, file))
        });
        self.mount_listed(label, files.collect());
    }

    /// Adds files under these normalised names, wherever they lie.
    pub(crate) fn mount_listed(&mut self, label: &str, files: BTreeMap<String, FileRef>) {
        self.push([Store::Listed(Listed { label: label.into(), files }.into())]);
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

    /// Nothing but a folder's loose files, without its pk3s. They share the read log of these.
    pub(crate) fn loose(&self, root: &Path) -> Result<Self, Error> {
        let mut files = Self::new().with_read_log(self.read_log.clone());
        files.push([Store::Folder(Folder::open(root)?.into())]);
        Ok(files)
    }

    pub(crate) fn find(&self, name: &str) -> Option<FileRef> {
        Some(self.locate(name)?.file)
    }

    pub(crate) fn locate(&self, name: &str) -> Option<Found> {
        let name = normalize(name)?;
        let mut from_top = self.layers.iter().enumerate().rev();
        let mut found = from_top.find_map(|(height, layer)| layer.locate(height, &name, &self.read_log))?;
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
        let prefix = name::join(folder, "");
        let wanted = |name: &&String| name[prefix.len()..].matches('/').count() <= depth;
        let mut names = BTreeSet::new();
        for layer in &self.layers {
            match &layer.store {
                Store::Folder(loose) => loose.collect_names(folder, depth, &mut names),
                indexed => names.extend(indexed.names_under(&prefix).filter(wanted).cloned()),
            }
        }
        names.into_iter().collect()
    }

    /// The files whose names start with a normalised `start` and have no further folder, in order.
    pub(crate) fn names_starting(&self, start: &str) -> Vec<String> {
        let wanted = |name: &&String| !name[start.len()..].contains('/');
        let mut names = BTreeSet::new();
        for layer in &self.layers {
            match &layer.store {
                Store::Folder(loose) => names.extend(loose.names_starting(start)),
                indexed => names.extend(indexed.names_under(start).filter(wanted).cloned()),
            }
        }
        names.into_iter().collect()
    }

    /// The folders directly inside a normalised `folder` that hold a file called `file`, in order.
    pub(crate) fn folders_with(&self, folder: &str, file: &str) -> BTreeSet<String> {
        let start = name::join(folder, "");
        let mut folders = BTreeSet::new();
        let holder = |name: &String| {
            let (inner, rest) = name[start.len()..].split_once('/')?;
            (rest == file).then(|| name::join(folder, inner))
        };
        for layer in &self.layers {
            match &layer.store {
                Store::Folder(loose) => {
                    let holds_it =
                        |inner: &String| loose.find(&name::join(inner, file), &self.read_log).is_some();
                    folders.extend(loose.folders_in(folder).into_iter().filter(holds_it));
                }
                indexed => folders.extend(indexed.names_under(&start).filter_map(holder)),
            }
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

    /// Only what the last call to `mount` added.
    pub(crate) fn top(&self) -> Self {
        let last = self.layers.chunk_by(|a, b| a.mount == b.mount).next_back();
        Self { layers: last.unwrap_or_default().to_vec(), read_log: self.read_log.clone(), ..Self::default() }
    }

    /// These files, with one mount of `top` laid over them.
    pub(crate) fn under(mut self, top: &Self) -> Self {
        self.push(top.layers.iter().map(|layer| layer.store.clone()));
        self
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cache, &other.cache)
    }

    /// Drops each mount whose last store is `old`, so that nothing stale shows through a new mount of the same.
    fn unmount(&mut self, is_old: impl Fn(&Store) -> bool) {
        let mounts = self.layers.chunk_by(|a, b| a.mount == b.mount);
        let kept = mounts.filter(|layers| !layers.last().is_some_and(|layer| is_old(&layer.store)));
        self.layers = kept.flatten().cloned().collect();
    }

    /// The pk3s on disk whose indexes still hold, and so need not be read again.
    fn archives_by_path(&self) -> HashMap<PathBuf, Arc<Archive>> {
        self.archives()
            .filter(|archive| archive.is_current())
            .filter_map(|archive| Some((archive.path.clone()?, archive.clone())))
            .collect()
    }

    /// Merges the archives' names, and notes those that are packed wrongly.
    fn index(&mut self, list: Vec<Arc<Archive>>) -> Store {
        self.warnings.extend(list.iter().filter_map(|archive| archive.packaging_fault()));
        let mut winners = BTreeMap::new();
        for (index, archive) in list.iter().enumerate() {
            if let Some(path) = &archive.path {
                self.read_log.note(path);
            }
            winners.extend(archive.names().map(|name| (name.clone(), index)));
        }
        Store::Archives(Archives { list, winners }.into())
    }

    fn push(&mut self, stores: impl IntoIterator<Item = Store>) {
        let mount = self.layers.last().map_or(0, |layer| layer.mount + 1);
        let mut stores = stores.into_iter().peekable();
        while let Some(store) = stores.next() {
            // A game folder's own loose files come last.
            let is_packed = stores.peek().is_some() || matches!(store, Store::Archives(_));
            self.layers.push(Layer { mount, is_packed, store });
        }
        self.cache = Arc::default();
    }
}

/// The keys that start with `prefix`, in order.
fn under<'a, T>(map: &'a BTreeMap<String, T>, prefix: &'a str) -> impl Iterator<Item = &'a String> {
    let onwards = map.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
    onwards.map(|(name, _)| name).take_while(move |name| name.starts_with(prefix))
}

impl Archives {
    /// Whether this is the one pk3 at `path`.
    fn is_only(&self, path: &Path) -> bool {
        matches!(&self.list[..], [archive] if archive.path.as_deref() == Some(path))
    }
}

impl Layer {
    fn locate(&self, height: usize, name: &str, log: &ReadLog) -> Option<Found> {
        let (file, archive) = match &self.store {
            Store::Folder(folder) => (folder.find(name, log)?, 0),
            Store::Archives(archives) => {
                let index = *archives.winners.get(name)?;
                (FileRef::Packed(archives.list[index].clone(), name.into()), index)
            }
            Store::Listed(listed) => (listed.files.get(name)?.clone(), 0),
        };
        Some(Found { file, mount: self.mount, priority: (height, archive), is_packed: self.is_packed })
    }
}

impl Store {
    /// The names that start with `prefix`, in order. Loose files have no index, and give none.
    fn names_under<'a>(&'a self, prefix: &'a str) -> Box<dyn Iterator<Item = &'a String> + 'a> {
        match self {
            Self::Folder(_) => Box::new(std::iter::empty()),
            Self::Archives(packed) => Box::new(under(&packed.winners, prefix)),
            Self::Listed(listed) => Box::new(under(&listed.files, prefix)),
        }
    }

    /// What messages call the store.
    fn label(&self) -> String {
        match self {
            Self::Folder(folder) => folder.root.display().to_string(),
            Self::Archives(archives) => {
                archives.list.last().map(|last| last.label.clone()).unwrap_or_default()
            }
            Self::Listed(listed) => listed.label.clone(),
        }
    }
}

impl fmt::Display for GameFiles {
    /// What is mounted, in the order that it is searched.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mounts = self.layers.chunk_by(|a, b| a.mount == b.mount).rev();
        let labels: Vec<_> = mounts.filter_map(|layers| Some(layers.last()?.store.label())).collect();
        f.write_str(&if labels.is_empty() { "an empty set of game files".into() } else { labels.join(", ") })
    }
}

impl fmt::Debug for GameFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GameFiles({self})")
    }
}
