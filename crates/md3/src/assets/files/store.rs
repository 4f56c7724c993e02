//! What one layer of the game files holds: a folder's loose files, pk3s, or files listed one by one.
//!
//! Every name here is [normalised](name::normalize).

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use super::{
    Archive, FileRef, ReadLog,
    folder::Folder,
    name::{self, keys_starting},
};

#[derive(Clone)]
pub(super) enum Store {
    Folder(Arc<Folder>),
    Archives(Arc<Archives>),
    Listed(Arc<Listed>),
}

/// The pk3s of one mount under one index, so that finding a file costs the same however many there are.
pub(super) struct Archives {
    pub list: Vec<Arc<Archive>>,
    /// The index of the last pk3 in `list` that has each name.
    winners: BTreeMap<String, usize>,
}

/// Files listed one by one, which may lie anywhere.
pub(super) struct Listed {
    pub label: String,
    pub files: BTreeMap<String, FileRef>,
}

impl Archives {
    /// Whether this is the one pk3 at `path`.
    pub fn is_only(&self, path: &Path) -> bool {
        matches!(&self.list[..], [archive] if archive.path.as_deref() == Some(path))
    }
}

impl Store {
    /// Pk3s, of which the later win.
    pub fn archives(list: Vec<Arc<Archive>>) -> Self {
        let mut winners = BTreeMap::new();
        for (index, archive) in list.iter().enumerate() {
            winners.extend(archive.names().map(|name| (name.clone(), index)));
        }
        Self::Archives(Archives { list, winners }.into())
    }

    /// The file of that name, and the index of the pk3 that holds it, or 0.
    pub fn find(&self, name: &str, log: &ReadLog) -> Option<(FileRef, usize)> {
        Some(match self {
            Self::Folder(folder) => (folder.find(name, log)?, 0),
            Self::Archives(archives) => {
                let index = *archives.winners.get(name)?;
                (FileRef::Packed(archives.list[index].clone(), name.into()), index)
            }
            Self::Listed(listed) => (listed.files.get(name)?.clone(), 0),
        })
    }

    /// Adds the files in `folder`, and in its subfolders down to `depth` more levels.
    pub fn collect_names_in(&self, folder: &str, depth: usize, names: &mut BTreeSet<String>) {
        match self {
            Self::Folder(loose) => loose.collect_names(folder, depth, names),
            _ => names.extend(self.indexed_names(&name::join(folder, ""), depth).cloned()),
        }
    }

    /// Adds the files whose names begin with `start` and have no further folder.
    pub fn collect_names_starting(&self, start: &str, names: &mut BTreeSet<String>) {
        match self {
            Self::Folder(loose) => names.extend(loose.names_starting(start)),
            _ => names.extend(self.indexed_names(start, 0).cloned()),
        }
    }

    /// Adds the folders directly inside `folder` that hold a file called `file`.
    pub fn collect_folders_with(
        &self,
        folder: &str,
        file: &str,
        log: &ReadLog,
        folders: &mut BTreeSet<String>,
    ) {
        if let Self::Folder(loose) = self {
            let holds_file = |inner: &String| loose.find(&name::join(inner, file), log).is_some();
            folders.extend(loose.folders_in(folder).into_iter().filter(holds_file));
            return;
        }
        let start = name::join(folder, "");
        for name in self.indexed_names(&start, 1) {
            if let Some((inner, rest)) = name[start.len()..].split_once('/')
                && rest == file
            {
                folders.insert(name::join(folder, inner));
            }
        }
    }

    /// What messages call the store.
    pub fn label(&self) -> String {
        match self {
            Self::Folder(folder) => folder.root.display().to_string(),
            Self::Archives(archives) => {
                archives.list.last().map(|last| last.label.clone()).unwrap_or_default()
            }
            Self::Listed(listed) => listed.label.clone(),
        }
    }

    /// The names that begin with `start` and have at most `depth` further folders, in order. Loose files have no
    /// index, and give none.
    fn indexed_names<'a>(&'a self, start: &'a str, depth: usize) -> impl Iterator<Item = &'a String> {
        let names: Box<dyn Iterator<Item = &String>> = match self {
            Self::Folder(_) => Box::new(std::iter::empty()),
            Self::Archives(archives) => Box::new(keys_starting(&archives.winners, start)),
            Self::Listed(listed) => Box::new(keys_starting(&listed.files, start)),
        };
        names.filter(move |name| name[start.len()..].matches('/').count() <= depth)
    }
}
