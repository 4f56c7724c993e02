//! Building the stack of game folders, pk3s and files in memory.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Archive, FileRef, GameFiles, Layer,
    folder::Folder,
    name::normalize,
    store::{Listed, Store},
};
use crate::disk;
use crate::{Code, Error};

impl GameFiles {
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
        if disk::is_dir(path) {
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
            let added = if disk::is_dir(&path) {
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

    /// Nothing but a folder's loose files, without its pk3s. They share the read log of these.
    pub(crate) fn loose(&self, root: &Path) -> Result<Self, Error> {
        let mut files = Self::new().with_read_log(self.read_log.clone());
        files.push([Store::Folder(Folder::open(root)?.into())]);
        Ok(files)
    }

    /// Only what the last call to `mount` added.
    pub(crate) fn top(&self) -> Self {
        let last = self.mounts().next_back();
        Self { layers: last.unwrap_or_default().to_vec(), read_log: self.read_log.clone(), ..Self::default() }
    }

    /// These files, with one mount of `top` laid over them.
    pub(crate) fn under(mut self, top: &Self) -> Self {
        self.push(top.layers.iter().map(|layer| layer.store.clone()));
        self
    }

    /// Drops each mount whose last store `is_old`, so that nothing stale shows through a new mount of the same.
    fn unmount(&mut self, is_old: impl Fn(&Store) -> bool) {
        let kept = self.mounts().filter(|layers| !layers.last().is_some_and(|layer| is_old(&layer.store)));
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
        for path in list.iter().filter_map(|archive| archive.path.as_deref()) {
            self.read_log.note(path);
        }
        Store::archives(list)
    }

    /// Lays `stores` on top, as one mount.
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
