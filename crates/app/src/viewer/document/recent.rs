//! The files that were opened last, kept from one run to the next.

use std::path::{Path, PathBuf};

use md3::disk;
use serde::{Deserialize, Serialize};

use crate::platform::error::{Error, Result};
use crate::platform::output::{Output, Replace};
use crate::platform::{files, terminal};

const MAX_RECENT: usize = 10;
/// A list that is longer than this is none of ours.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecentFile {
    pub path: PathBuf,
    /// The game folders that it was seen with.
    #[serde(default)]
    pub assets: Vec<PathBuf>,
}

/// A list of recent files. The default one is not kept on disk.
#[derive(Default)]
pub(crate) struct Recent {
    /// Where the list is kept.
    store: Option<PathBuf>,
    /// The newest file comes first.
    pub list: Vec<RecentFile>,
}

impl Recent {
    /// The list in the place where this system keeps a user's state.
    pub fn of_user() -> Self {
        files::state_folder().map_or_else(Self::default, |folder| Self::in_file(folder.join("recent.json")))
    }

    fn in_file(store: PathBuf) -> Self {
        Self { list: read(&store).unwrap_or_default(), store: Some(store) }
    }

    pub fn add(&mut self, path: &Path, assets: &[PathBuf]) {
        let Some(path) = storable(path) else { return };
        // Another window may have added to the list.
        if let Some(stored) = self.store.as_deref().and_then(read) {
            self.list = stored;
        }
        self.list.retain(|recent| recent.path != path);
        let assets = assets.iter().filter_map(|path| storable(path)).collect();
        self.list.insert(0, RecentFile { path, assets });
        self.list.truncate(MAX_RECENT);
        if let Some(store) = &self.store
            && let Err(error) = write(store, &self.list)
        {
            terminal::warn(format_args!("recent files are not kept: {error}"));
        }
    }
}

/// A path in full; `None` if it is not UTF-8, which is all that JSON holds.
fn storable(path: &Path) -> Option<PathBuf> {
    disk::absolute(path).ok().filter(|path| path.to_str().is_some())
}

fn read(store: &Path) -> Option<Vec<RecentFile>> {
    match serde_json::from_slice(&files::read(store, MAX_BYTES).ok()?) {
        Ok(list) => Some(list),
        Err(error) => {
            terminal::warn(format_args!("{}: {error}; the list starts afresh", store.display()));
            None
        }
    }
}

fn write(store: &Path, list: &[RecentFile]) -> Result<()> {
    let json = serde_json::to_vec_pretty(list).map_err(Error::new)?;
    Output::new(store, Replace::Anything { input: None })?.write(&json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_windows_share_the_ten_newest_and_a_damaged_list_starts_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("recent.json");
        std::fs::write(&file, "[{").unwrap();
        let mut windows = [(); 2].map(|()| Recent::in_file(file.clone()));
        for number in (0..12).chain([5]) {
            windows[number % 2].add(&folder.path().join(number.to_string()), &[folder.path().into()]);
        }
        let list = Recent::in_file(file).list;
        let names: Vec<_> = list.iter().map(|opened| opened.path.file_name().unwrap()).collect();
        assert_eq!(names, ["5", "11", "10", "9", "8", "7", "6", "4", "3", "2"]);
        assert_eq!(list[0].assets, [folder.path()]);
    }
}
