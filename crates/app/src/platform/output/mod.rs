//! The one writer. Every file that the program writes is an [`Output`], and goes to disk in a [`FileSet`].
//!
//! An `Output` decides what may be replaced. A `FileSet` writes all of its files or none.

mod file_set;
mod kind;

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use md3::{ReadLog, disk};

pub(crate) use file_set::{FileSet, Written};
pub(crate) use kind::Kind;

use super::error::{Error, Result};
use super::files::Stamp;
use super::system::transaction;
use super::{exit, files};

/// What an [`Output`] may take the place of. An empty file, or one with the very bytes to be written, always may.
#[derive(Clone, Copy)]
pub(crate) enum Replace {
    /// For a name that the program chose. A refusal ends with this advice.
    Nothing { advice: &'static str },
    /// For a name that the user gave: an older file of this kind, unless the command has read it.
    Older(Kind),
    /// As `--overwrite` asks: any file that the command has not read, and one that it has if it is of this kind.
    Anything { input: Option<Kind> },
}

impl Replace {
    /// For a file that a command with the flag `--overwrite` names by itself.
    pub fn if_asked(overwrite: bool) -> Self {
        if overwrite {
            Self::Anything { input: None }
        } else {
            Self::Nothing { advice: "name another place, or add --overwrite" }
        }
    }
}

/// A file to be written, and the guard on whatever is there now.
#[derive(Clone)]
pub(crate) struct Output {
    /// As the user would name it.
    pub path: PathBuf,
    /// With links followed. `None` for a pipe or a device, which is written to and not replaced.
    target: Option<PathBuf>,
    replace: Replace,
    /// What the command reads, before or after this is opened. Those files are its inputs.
    reads: ReadLog,
    /// What was there when it was opened, or last written.
    stamp: Option<Stamp>,
    /// Whether the file of that stamp is known to be one that may be replaced.
    is_ours: bool,
}

impl Output {
    /// For a file that the user named. A bad name is found now, before any slow work.
    pub fn open(path: &Path, replace: Replace, reads: &ReadLog) -> Result<Self> {
        let output = Self { reads: reads.clone(), ..Self::new(path, replace)? };
        let Some(target) = &output.target else { return Ok(output) };
        let folder = target.parent().unwrap_or(target);
        if !disk::is_dir(folder) {
            let named = path.parent().unwrap_or(folder).display();
            return Err(Error::in_file(path, format!("cannot be written: there is no folder {named}")));
        }
        if !matches!(replace, Replace::Nothing { .. }) {
            output.check()?;
        }
        exit::uninterrupted(|| transaction::try_folder(folder)).map_err(|error| cannot_write(path, error))?;
        Ok(output)
    }

    /// For a file of the program's own, whose folders are made as it is written. Nothing on disk is touched until then.
    pub fn new(path: &Path, replace: Replace) -> Result<Self> {
        let target = match disk::metadata(path) {
            Ok(existing) if existing.is_dir() => {
                return Err(Error::in_file(path, "is a folder; name a file to write"));
            }
            Ok(existing) if !existing.is_file() => None,
            _ => Some(files::resolve(path).map_err(|error| cannot_write(path, error))?),
        };
        let stamp = target.as_deref().and_then(Stamp::of);
        Ok(Self { path: path.into(), target, replace, reads: ReadLog::new(), stamp, is_ours: false })
    }

    /// For a file that the user has opened in order to change it. It may be replaced while it stays as it is now.
    pub fn of_opened(path: &Path) -> Result<Self> {
        Ok(Self { is_ours: true, ..Self::new(path, Replace::Anything { input: None })? })
    }

    /// Whether writing it would replace something.
    pub fn exists(&self) -> bool {
        self.target.as_ref().is_some_and(disk::exists)
    }

    /// Whether `path` is another name for it.
    pub fn is_at(&self, path: &Path) -> bool {
        self.target.as_ref().is_some_and(|target| files::is_same_file(target, path))
    }

    /// Fails if both name one file. Writing them as a set does too, so this is only to fail early.
    pub fn check_apart_from(&self, other: &Self) -> Result<()> {
        if self.is_at(&other.path) { Err(self.named_twice()) } else { Ok(()) }
    }

    fn named_twice(&self) -> Error {
        Error::in_file(&self.path, "is named for two outputs; give each its own file")
    }

    /// Fails if what is there now may not be replaced. Writing checks too, so this is only to fail early.
    pub fn check(&self) -> Result<()> {
        let Some(target) = &self.target else { return Ok(()) };
        let Ok(existing) = disk::metadata(target) else { return Ok(()) };
        if transaction::is_read_only(target) {
            return Err(self.refusal("is read-only", "name another file"));
        }
        if Stamp::of(target) != self.stamp {
            return Err(self.refusal("has been changed by another program", "name another file"));
        }
        if self.is_ours {
            return Ok(());
        }
        if self.reads.paths().iter().any(|input| files::is_same_file(input, target)) {
            return match self.replace {
                Replace::Anything { input: Some(kind) } if kind.matches(target) => Ok(()),
                _ => Err(self.refusal("is an input", "name another file")),
            };
        }
        match self.replace {
            _ if existing.len() == 0 => Ok(()),
            Replace::Nothing { advice } => Err(self.refusal("exists, may hold your work", advice)),
            Replace::Older(kind) if !kind.matches(target) => {
                Err(self
                    .refusal(format_args!("is not {}", kind.name), "name another file, or delete this one"))
            }
            Replace::Older(_) | Replace::Anything { .. } => Ok(()),
        }
    }

    fn refusal(&self, cause: impl Display, advice: &str) -> Error {
        Error::in_file(&self.path, format!("{cause}, and was left as it is; {advice}"))
    }

    /// Writes it as a set of one. It may be written again for as long as nobody else changes it.
    pub fn write(&mut self, contents: &[u8]) -> Result<()> {
        let mut set = FileSet::new(&self.reads);
        set.add(self.clone(), contents);
        set.write()?;
        self.stamp = self.target.as_deref().and_then(Stamp::of);
        self.is_ours = true;
        Ok(())
    }

    /// Removes the file, if it is one that may be replaced.
    pub fn remove(self) -> Result<()> {
        let mut set = FileSet::new(&self.reads);
        set.remove(self);
        set.write().map(drop)
    }
}

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {error}"))
}

#[cfg(test)]
mod tests;
