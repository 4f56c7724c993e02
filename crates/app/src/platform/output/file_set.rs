//! Files that are written together: all of them, or none.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::path::{Component, Path, PathBuf};

use md3::{ReadLog, disk};

use super::{Output, Replace, cannot_write};
use crate::platform::error::{Error, Result};
use crate::platform::system::transaction::{self, Transaction};
use crate::platform::{exit, files};

/// What writing a set did to one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Made,
    Replaced,
    /// It held those very bytes already.
    Unchanged,
    Removed,
}

/// One line of the report that a command gives of its files.
#[derive(Debug)]
pub(crate) struct Written {
    pub path: PathBuf,
    pub action: Action,
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let aside = match self.action {
            Action::Made => "",
            Action::Replaced => " (replaced)",
            Action::Unchanged => " (unchanged)",
            Action::Removed => " (removed)",
        };
        write!(f, "{}{aside}", self.path.display())
    }
}

struct Entry<'a> {
    output: Output,
    /// `None` removes the file.
    contents: Option<Cow<'a, [u8]>>,
}

impl Entry<'_> {
    /// What writing will do, if the guard allows it.
    fn action(&self) -> Result<Action> {
        let action = match &self.contents {
            None => Action::Removed,
            Some(_) if !self.output.exists() => Action::Made,
            // So the same command may be given twice, and finishes a set that a power cut left half done.
            Some(contents) if transaction::holds(&self.output.path, contents) => {
                return Ok(Action::Unchanged);
            }
            Some(_) => Action::Replaced,
        };
        self.output.check()?;
        Ok(action)
    }
}

/// Files to write and to remove. A refusal, a full disk or a signal leaves the disk as it was, or with all done.
pub(crate) struct FileSet<'a> {
    entries: Vec<Entry<'a>>,
    leftovers: Vec<Output>,
    reads: ReadLog,
}

impl<'a> FileSet<'a> {
    /// An empty set, for a command whose inputs are the files in `reads`.
    pub fn new(reads: &ReadLog) -> Self {
        Self { entries: Vec::new(), leftovers: Vec::new(), reads: reads.clone() }
    }

    pub fn add(&mut self, output: Output, contents: impl Into<Cow<'a, [u8]>>) {
        self.entries.push(Entry { output, contents: Some(contents.into()) });
    }

    /// Adds a file by its name in a game folder, which has forward slashes.
    pub fn add_inside(
        &mut self,
        folder: &Path,
        name: &str,
        contents: impl Into<Cow<'a, [u8]>>,
        replace: Replace,
    ) -> Result<()> {
        self.add(output_inside(folder, name, replace, &self.reads)?, contents);
        Ok(())
    }

    /// Removes what an older output left in a game folder, if it is there and this set does not write it again.
    pub fn remove_inside(&mut self, folder: &Path, name: &str, replace: Replace) -> Result<()> {
        self.remove(output_inside(folder, name, replace, &self.reads)?);
        Ok(())
    }

    pub fn remove(&mut self, mut output: Output) {
        if output.path.is_symlink() {
            // The link goes, and what it leads to stays.
            output.target = files::resolve_folder_of(&output.path).ok();
        }
        self.leftovers.push(output);
    }

    /// Returns what it did to each file, for the command to name them all.
    pub fn write(self) -> Result<Vec<Written>> {
        let entries = self.into_entries()?;
        exit::uninterrupted(|| {
            let actions: Vec<Action> = entries.iter().map(Entry::action).collect::<Result<_>>()?;
            let changes = entries.iter().zip(&actions).filter(|(_, action)| **action != Action::Unchanged);
            write_all(changes.map(|(entry, _)| entry))?;
            let paths = entries.iter().map(|entry| entry.output.path.clone());
            Ok(paths.zip(actions).map(|(path, action)| Written { path, action }).collect())
        })
    }

    /// The files to write, each once, and then the leftovers that are there to remove.
    fn into_entries(mut self) -> Result<Vec<Entry<'a>>> {
        let mut targets = HashSet::new();
        let mut is_new = |output: &Output| {
            output.target.as_ref().is_none_or(|target| targets.insert(files::identity(target)))
        };
        if let Some(entry) = self.entries.iter().find(|entry| !is_new(&entry.output)) {
            return Err(entry.output.named_twice());
        }
        for output in self.leftovers {
            if output.exists() && is_new(&output) {
                self.entries.push(Entry { output, contents: None });
            }
        }
        Ok(self.entries)
    }
}

fn write_all<'a>(entries: impl Iterator<Item = &'a Entry<'a>>) -> Result<()> {
    let mut transaction = Transaction::default();
    let mut streams = Vec::new();
    for Entry { output, contents } in entries {
        let drafted = match (&output.target, contents) {
            (Some(target), Some(contents)) => transaction.write(target, contents),
            (Some(target), None) => transaction.remove(target),
            (None, contents) => {
                streams.push((&output.path, contents.as_deref().unwrap_or_default()));
                Ok(())
            }
        };
        drafted.map_err(|error| cannot_write(&output.path, error))?;
    }
    // What goes down a pipe cannot be taken back, so it waits until every draft is safe.
    for (path, contents) in streams {
        std::fs::write(path, contents).map_err(|error| cannot_write(path, error))?;
    }
    transaction.commit()
}

fn output_inside(folder: &Path, name: &str, replace: Replace, reads: &ReadLog) -> Result<Output> {
    if disk::exists(folder) && !disk::is_dir(folder) {
        return Err(Error::in_file(folder, "is a file; name a folder to write"));
    }
    // Names come from other people's files.
    if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Error::in_file(folder, format!("`{name}` would lie outside it, so nothing was written")));
    }
    Ok(Output { reads: reads.clone(), ..Output::new(&folder.join(name), replace)? })
}
