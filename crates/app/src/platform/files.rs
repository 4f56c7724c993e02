//! Every file that the program writes, and the record of those that it has read, which guards them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::NamedTempFile;

use crate::platform::error::{Error, Result};
use crate::platform::exit::{self, lock};

/// As they were named when they were opened.
static READ: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// The [`identity`] of each [`OutputFile`] that is open.
static CLAIMED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Starts a command's record of what it reads.
pub(crate) fn start_record() {
    lock(&READ).clear();
    md3::observe_reads(note_read);
}

/// `md3` reports its own reads. Any other must come here.
pub(crate) fn note_read(path: &Path) {
    lock(&READ).insert(path.into());
}

/// Equal for two resolved paths that name one file.
fn identity(resolved: &Path) -> PathBuf {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { resolved.to_string_lossy().to_lowercase().into() } else { resolved.into() }
}

/// A file that appears whole or not at all, and never in place of an input. Opening it first finds a bad path
/// before any slow work.
pub(crate) struct OutputFile {
    pub path: PathBuf,
    /// With links followed. `None` for a pipe or a device, which is written to and not replaced.
    target: Option<PathBuf>,
    /// What to advise if it turns out to be an input; `None` allows that.
    if_input: Option<&'static str>,
}

impl OutputFile {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, Some("name another file"))
    }

    pub fn open_with(path: &Path, if_input: Option<&'static str>) -> Result<Self> {
        let target = match path.metadata() {
            Ok(existing) if existing.is_dir() => {
                return Err(Error::in_file(path, "is a folder; name a file to write"));
            }
            Ok(existing) if !existing.is_file() => None,
            _ => Some(resolve(path)?),
        };
        if target.as_ref().is_some_and(|target| !lock(&CLAIMED).insert(identity(target))) {
            return Err(Error::in_file(path, "is named for two outputs; give each its own file"));
        }
        let file = Self { path: path.into(), target, if_input };
        file.check()?;
        if let Some(target) = &file.target {
            exit::handle_signals();
            exit::uninterrupted(|| draft_of(target).map(drop)).map_err(|error| cannot_write(path, error))?;
        }
        Ok(file)
    }

    /// Whether writing it would replace something.
    pub fn exists(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.exists())
    }

    /// Fails if it is read-only, or is among the files read so far. Writing checks too, so this is only to fail early.
    pub fn check(&self) -> Result<()> {
        let Some((target, Ok(existing))) = self.target.as_ref().map(|target| (target, target.metadata()))
        else {
            return Ok(());
        };
        let is_target =
            |input: &PathBuf| input.canonicalize().is_ok_and(|input| identity(&input) == identity(target));
        if let Some(advice) = self.if_input.filter(|_| lock(&READ).iter().any(is_target)) {
            return Err(Error::in_file(&self.path, format!("is an input, and was left as it is; {advice}")));
        }
        if existing.permissions().readonly() {
            return Err(Error::in_file(&self.path, "is read-only, and was left as it is; name another file"));
        }
        Ok(())
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        self.check()?;
        let replace = |target: &Path| {
            let mut draft = draft_of(target)?;
            if let Ok(existing) = target.metadata() {
                draft.as_file().set_permissions(existing.permissions())?;
            }
            draft.write_all(contents)?;
            draft.persist(target).map(drop).map_err(io::Error::from)
        };
        let written = match &self.target {
            Some(target) => exit::uninterrupted(|| replace(target)),
            None => std::fs::write(&self.path, contents),
        };
        written.map_err(|error| cannot_write(&self.path, error))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        if let Some(target) = &self.target {
            lock(&CLAIMED).remove(&identity(target));
        }
    }
}

/// Adds files to a folder, which gets all of them or none. No file is replaced. Their names have forward slashes.
pub(crate) fn write_folder<'a>(
    path: &Path,
    files: impl Iterator<Item = (&'a str, &'a [u8])> + Clone,
) -> Result<()> {
    if path.exists() && !path.is_dir() {
        return Err(Error::in_file(path, "is a file; name a folder to write"));
    }
    if let Some((name, _)) = files.clone().find(|(name, _)| path.join(name).symlink_metadata().is_ok()) {
        return Err(Error::in_file(
            &path.join(name),
            "exists, and may hold your work, so nothing was written; name another folder",
        ));
    }
    let mut written = Vec::new();
    let write = |(name, contents): (&str, &[u8])| {
        let file = path.join(name);
        std::fs::create_dir_all(file.parent().unwrap_or(path)).map_err(|error| cannot_write(&file, error))?;
        OutputFile::open(&file)?.write(contents).map(|()| written.push(file))
    };
    let outcome = files.into_iter().try_for_each(write);
    if outcome.is_err() {
        written.iter().for_each(|file| drop(std::fs::remove_file(file)));
    }
    outcome
}

/// Through a symbolic link, it is the file behind that gets replaced.
fn resolve(path: &Path) -> Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        match (folder.canonicalize(), path.file_name()) {
            (Ok(folder), Some(name)) if folder.is_dir() => Ok(folder.join(name)),
            _ => Err(Error::in_file(
                path,
                format!("cannot be written: there is no folder {}", folder.display()),
            )),
        }
    })
}

/// A hidden file beside `target`, which goes when it is dropped.
fn draft_of(target: &Path) -> io::Result<NamedTempFile> {
    // Opened as any new file is, so that it gets the usual permissions.
    tempfile::Builder::new().make_in(target.parent().unwrap_or(target), |draft| File::create_new(draft))
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {error}"))
}

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_never_finished_leaves_the_old_one_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.png");
        OutputFile::open(&path).unwrap().write(b"old").unwrap();
        let _unfinished = OutputFile::open(&path).unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
