//! Game files with a part taken away, for judging a pack as others will have it.

use super::{GameFiles, Layer, Store, disk};

impl GameFiles {
    /// These files without the pk3s that have this file name, in any case and in any folder.
    pub(crate) fn without_pk3s_named(&self, file_name: &str) -> Self {
        let file_name = file_name.to_lowercase();
        self.with_stores(|store| {
            let Store::Archives(archives) = store else { return Some(store.clone()) };
            let mut others = archives.list.clone();
            others.retain(|archive| {
                archive.path.as_deref().is_none_or(|path| disk::file_name(path) != file_name)
            });
            Some(if others.len() == archives.list.len() { store.clone() } else { Store::archives(others) })
        })
    }

    /// These files without the loose ones of the game folder at `root`. Its pk3s stay.
    pub(crate) fn without_loose_files_of(&self, root: &std::path::Path) -> Self {
        let real_root = disk::canonicalize(root).unwrap_or_default();
        self.with_stores(|store| match store {
            Store::Folder(folder) if folder.real_root == real_root => None,
            _ => Some(store.clone()),
        })
    }

    fn with_stores(&self, change: impl Fn(&Store) -> Option<Store>) -> Self {
        let layers =
            self.layers.iter().filter_map(|layer| Some(Layer { store: change(&layer.store)?, ..*layer }));
        Self {
            layers: layers.collect(),
            warnings: self.warnings.clone(),
            read_log: self.read_log.clone(),
            ..Self::default()
        }
    }
}
