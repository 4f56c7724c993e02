//! The files that were opened last, kept from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::platform::error::{Error, Result};
use crate::platform::output::{Output, Replace};
use crate::platform::{files, terminal};

const MOST: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Opened {
    pub path: PathBuf,
    /// The game folders that it was seen with.
    #[serde(default)]
    pub assets: Vec<PathBuf>,
}

/// The default keeps nothing on disk.
#[derive(Default)]
pub(super) struct Recent {
    file: Option<PathBuf>,
    /// The newest first.
    pub list: Vec<Opened>,
}

impl Recent {
    /// From the place where this system keeps a user's state.
    pub fn of_user() -> Self {
        files::state_folder().map_or_else(Self::default, |folder| Self::in_file(folder.join("recent.json")))
    }

    fn in_file(file: PathBuf) -> Self {
        Self { list: read(&file).unwrap_or_default(), file: Some(file) }
    }

    pub fn add(&mut self, path: &Path, assets: &[PathBuf]) {
        // JSON holds only UTF-8.
        let in_full = |path: &Path| std::path::absolute(path).ok().filter(|path| path.to_str().is_some());
        let Some(path) = in_full(path) else { return };
        // Another window may have added to it.
        if let Some(stored) = self.file.as_deref().and_then(read) {
            self.list = stored;
        }
        self.list.retain(|opened| opened.path != path);
        self.list
            .insert(0, Opened { path, assets: assets.iter().filter_map(|path| in_full(path)).collect() });
        self.list.truncate(MOST);
        if let Err(error) = self.file.as_deref().map_or(Ok(()), |file| write(file, &self.list)) {
            terminal::warn(format_args!("recent files are not kept: {error}"));
        }
    }
}

fn read(file: &Path) -> Option<Vec<Opened>> {
    let text = std::fs::read(file).ok()?;
    serde_json::from_slice(&text)
        .inspect_err(|error| {
            terminal::warn(format_args!("{}: {error}; the list starts afresh", file.display()))
        })
        .ok()
}

fn write(file: &Path, list: &[Opened]) -> Result<()> {
    let json = serde_json::to_vec_pretty(list).map_err(Error::new)?;
    Output::new(file, Replace::Anything { input: None })?.write(&json)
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
