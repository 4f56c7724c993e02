//! Copies of work that no file of the user's holds. They lie in the program's own folder, and the next start offers them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use md3::disk;

use super::Portable;
use crate::platform::clock::{self, SystemTime};
use crate::platform::error::Result;
use crate::platform::exit;
use crate::platform::files::{self, Stamp};
use crate::platform::output::{Output, Replace};

fn backup_folder() -> Option<PathBuf> {
    Some(files::state_folder()?.join("unsaved"))
}

/// The backup of one level or one recording. It has no file until it is first written.
#[derive(Default)]
pub(super) struct Backup(Option<Output>);

impl Backup {
    /// Goes on with `path`, if that is a backup from an earlier run.
    pub fn resume(path: &Path) -> Option<Self> {
        UnsavedWork::is_at(path).then(|| Self(Output::of_opened(path).ok()))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(|output| output.path.as_path())
    }

    /// Writes its file again or, failing that, a new one: in the program's folder, or else in the current one.
    pub fn write(&mut self, scene: &Portable) -> Result<&Path> {
        if self.0.as_mut().is_none_or(|output| scene.write_to(output).is_err()) {
            let in_folder = backup_folder().and_then(|folder| write_new(&folder, scene).ok());
            let output = in_folder.map_or_else(|| write_new(Path::new(""), scene), Ok)?;
            self.remove();
            self.0 = Some(output);
        }
        Ok(self.path().unwrap_or(Path::new("")))
    }

    pub fn remove(&mut self) {
        if let Some(output) = self.0.take() {
            // One that somebody has changed is theirs now, and one that will not go does no harm.
            let _ = output.remove();
        }
    }
}

fn write_new(folder: &Path, scene: &Portable) -> Result<Output> {
    // Several windows may be closing at once, as at log-out.
    let now = clock::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis();
    let path = folder.join(format!("{}.unsaved-{now}-{}.toml", scene.name(), exit::process_id()));
    let mut output = Output::new(&path, Replace::Nothing { advice: "try again" })?;
    scene.write_to(&mut output)?;
    Ok(output)
}

/// A backup that is on disk, for the window to offer.
#[derive(Clone)]
pub(crate) struct UnsavedWork {
    pub path: PathBuf,
    age: Duration,
}

impl UnsavedWork {
    /// The newest first.
    pub fn list() -> Vec<Self> {
        let entries = backup_folder().into_iter().flat_map(|folder| disk::entries(&folder));
        let mut list = Vec::new();
        for path in entries.filter(|path| files::extension(path) == "toml") {
            let modified = Stamp::of(&path).and_then(|stamp| stamp.modified);
            let age = modified.and_then(|time| clock::now().duration_since(time).ok()).unwrap_or_default();
            list.push(Self { path, age });
        }
        list.sort_by_key(|work| work.age);
        list
    }

    pub fn is_at(path: &Path) -> bool {
        let folders = path.parent().zip(backup_folder());
        folders.is_some_and(|(folder, backups)| files::is_same_file(folder, &backups))
    }

    /// Such as "arena, 5 minutes ago".
    pub fn title(&self) -> String {
        let name = self.path.file_prefix().unwrap_or_default().display();
        let minutes = self.age.as_secs() / 60;
        match minutes {
            0..2 => format!("{name}, a moment ago"),
            2..120 => format!("{name}, {minutes} minutes ago"),
            120..2880 => format!("{name}, {} hours ago", minutes / 60),
            _ => format!("{name}, {} days ago", minutes / 1440),
        }
    }

    pub fn discard(path: &Path) -> Result<()> {
        Output::of_opened(path)?.remove()
    }
}
