//! Everything that leaves the program: results, warnings, progress and files.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Writes a result to stdout. A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| serde_json::to_writer(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out)))
}

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Warns once, however many models share the trouble.
pub(crate) fn warn(warning: impl Display) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let line = format!("warning: {warning}");
    if GIVEN.lock().is_ok_and(|mut given| given.insert(line.clone())) {
        note(line);
    }
}

/// A bar on stderr that shows only on a terminal, and leaves nothing behind.
pub(crate) fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}, {eta} left");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(total).with_style(style).with_message(unit).with_finish(ProgressFinish::AndClear)
}

/// A file that appears whole or not at all. Opening it first finds a bad path before any slow work.
pub(crate) struct OutputFile {
    path: PathBuf,
    /// `None` for a pipe or a device, which cannot be replaced.
    draft: Option<(NamedTempFile, PathBuf)>,
}

impl OutputFile {
    pub fn open(path: &Path) -> Result<Self> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|existing| existing.is_dir()) {
            return Err(Error::in_file(path, "is a folder; name a file to write"));
        }
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self { path: path.into(), draft: None });
        }
        // Through a symbolic link, it is the file behind that gets replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder =
            target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(Error::in_file(
                path,
                format!("cannot be written: there is no folder {}", folder.display()),
            ));
        }
        // Opened as any new file is, so that it gets the usual permissions.
        let create = |draft: &Path| std::fs::File::create_new(draft);
        let draft =
            tempfile::Builder::new().make_in(folder, create).map_err(|error| cannot_write(path, error))?;
        if let Some(existing) = existing {
            draft
                .as_file()
                .set_permissions(existing.permissions())
                .map_err(|error| cannot_write(path, error))?;
        }
        Ok(Self { path: path.into(), draft: Some((draft, target)) })
    }

    pub fn write(self, contents: &[u8]) -> Result<()> {
        let written = match self.draft {
            Some((mut draft, target)) => draft
                .write_all(contents)
                .and_then(|()| draft.persist(target).map(drop).map_err(io::Error::from)),
            None => std::fs::write(&self.path, contents),
        };
        written.map_err(|error| cannot_write(&self.path, error))
    }
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::in_file(path, format!("cannot be written: {error}"))
}

/// Fails if writing `out` would destroy one of the files that are read.
pub(crate) fn refuse_to_replace<'a>(
    out: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    advice: &str,
) -> Result<()> {
    let Ok(existing) = out.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
        return Err(Error::in_file(out, format!("is an input, and was left as it is; {advice}")));
    }
    Ok(())
}

/// A name from a file, with nothing in it that could drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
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
        drop(OutputFile::open(&path).unwrap());
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
