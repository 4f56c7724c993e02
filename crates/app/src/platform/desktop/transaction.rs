//! Changes several files at once, or not at all.
//!
//! All that takes room or time is done first, in hidden folders beside the targets. The commit is only renames,
//! and each can be undone. A folder that is new is drafted whole, and appears in one rename.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::retry;
use crate::platform::error::{Error, Result};
use crate::platform::output::cannot_write;

/// One rename of the commit.
struct Step {
    /// A file, or a folder that is not there yet.
    target: PathBuf,
    /// What is to be there. `None` removes the target.
    draft: Option<PathBuf>,
    /// Where the old file is kept until all is done, if there is one.
    backup: Option<PathBuf>,
}

impl Step {
    fn make(&self) -> io::Result<()> {
        match (&self.draft, &self.backup) {
            (Some(draft), _) => retry::rename(draft, &self.target),
            (None, Some(backup)) => retry::rename(&self.target, backup),
            (None, None) => Ok(()),
        }
    }

    fn undo(&self) -> io::Result<()> {
        match (&self.draft, &self.backup) {
            (_, Some(backup)) => retry::rename(backup, &self.target),
            (Some(draft), None) => retry::rename(&self.target, draft),
            (None, None) => Ok(()),
        }
    }
}

/// Dropped without a commit, it leaves no trace.
#[derive(Default)]
pub struct Transaction {
    steps: Vec<Step>,
    /// For each folder that changes, a hidden one inside it: a rename cannot cross from one disk to another.
    scratch: HashMap<PathBuf, TempDir>,
    /// The draft of each folder that is new.
    new_folders: HashMap<PathBuf, PathBuf>,
}

impl Transaction {
    /// `target` is absolute, with links followed.
    pub fn write(&mut self, target: &Path, contents: &[u8]) -> io::Result<()> {
        let draft = self.draft_for(target)?;
        let mut file = File::create_new(draft)?;
        file.write_all(contents)?;
        if let Ok(existing) = target.metadata() {
            file.set_permissions(existing.permissions())?;
        }
        // Otherwise a power cut could leave the new name on an empty file.
        file.sync_all()
    }

    pub fn remove(&mut self, target: &Path) -> io::Result<()> {
        let backup = self.scratch_path(target, "old")?;
        self.steps.push(Step { target: target.into(), draft: None, backup: Some(backup) });
        Ok(())
    }

    /// Adds the step that will put `target` in place, and returns where to write it until then.
    fn draft_for(&mut self, target: &Path) -> io::Result<PathBuf> {
        let missing_folders = target.ancestors().skip(1).take_while(|folder| !folder.exists());
        let Some(new_folder) = missing_folders.last() else {
            let draft = self.scratch_path(target, "new")?;
            self.steps.push(Step { target: target.into(), draft: Some(draft.clone()), backup: None });
            return Ok(draft);
        };
        if !self.new_folders.contains_key(new_folder) {
            let draft = self.scratch_path(new_folder, "new")?;
            self.new_folders.insert(new_folder.into(), draft.clone());
            self.steps.push(Step { target: new_folder.into(), draft: Some(draft), backup: None });
        }
        let inside = target.strip_prefix(new_folder).map_err(io::Error::other)?;
        let draft = self.new_folders[new_folder].join(inside);
        fs::create_dir_all(draft.parent().unwrap_or(&draft))?;
        Ok(draft)
    }

    /// An unused name in the hidden folder beside `target`.
    fn scratch_path(&mut self, target: &Path, role: &str) -> io::Result<PathBuf> {
        let folder = target.parent().unwrap_or(target);
        let scratch = match self.scratch.entry(folder.into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(scratch_in(folder)?),
        };
        Ok(scratch.path().join(format!("{role}-{}", self.steps.len())))
    }

    pub fn commit(mut self) -> Result<()> {
        self.back_up()?;
        for (done, step) in self.steps.iter().enumerate() {
            if let Err(error) = step.make() {
                let failure = cannot_write(&step.target, error);
                return Err(self.roll_back(done, failure));
            }
        }
        for folder in self.scratch.keys() {
            // The renames have been made, and not every system can sync a folder.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }

    /// Keeps each file that will be replaced under a second name, so that its own never goes missing.
    fn back_up(&mut self) -> Result<()> {
        // Nothing can fail after the last step.
        let but_last = self.steps.len().saturating_sub(1);
        for step in &mut self.steps[..but_last] {
            let Some(draft) = step.draft.as_ref().filter(|_| step.target.exists()) else { continue };
            let backup = draft.with_extension("old");
            // FAT has no links.
            let kept = fs::hard_link(&step.target, &backup).or_else(|_| retry::copy(&step.target, &backup));
            kept.map_err(|error| cannot_write(&step.target, error))?;
            step.backup = Some(backup);
        }
        Ok(())
    }

    /// Undoes the first `done` steps. If even that fails, the old files stay on disk and the error says where.
    fn roll_back(self, done: usize, failure: Error) -> Error {
        let stuck: Vec<&Step> = self.steps[..done].iter().rev().filter(|step| step.undo().is_err()).collect();
        if stuck.is_empty() {
            return failure;
        }
        let mut message = failure.to_string();
        for step in stuck {
            message += &format!("; {} could not be put back", step.target.display());
            if let Some(backup) = &step.backup {
                message += &format!(", and the old one is {}", backup.display());
            }
        }
        for scratch in self.scratch.into_values() {
            let _kept: PathBuf = scratch.keep();
        }
        Error::new(message)
    }
}

fn scratch_in(folder: &Path) -> io::Result<TempDir> {
    // The library's message names the hidden folder, which would only puzzle.
    tempfile::Builder::new().prefix(".md3-arena-").tempdir_in(folder).map_err(|error| error.kind().into())
}

/// Fails if nothing can be written in `folder`.
pub fn try_folder(folder: &Path) -> io::Result<()> {
    scratch_in(folder).map(drop)
}

/// Whether there is no need to write these bytes to `path`.
pub fn holds(path: &Path, contents: &[u8]) -> bool {
    let is_as_long = path.metadata().is_ok_and(|file| file.len() == contents.len() as u64);
    is_as_long && fs::read(path).is_ok_and(|existing| existing == contents)
}

pub fn is_read_only(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.permissions().readonly())
}
