//! Writes files in a page. The program's own are kept in the browser, and all others are downloaded.

use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use md3::disk;
use wasm_bindgen::prelude::*;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::files::STATE_FOLDER;
use super::storage;
use crate::platform::clock;
use crate::platform::error::Result;
use crate::platform::files::file_name;
use crate::platform::output::cannot_write;

#[wasm_bindgen(module = "/src/platform/web/files.js")]
extern "C" {
    fn download(name: &str, bytes: &[u8]);
}

/// Dropped without a commit, it leaves no trace.
#[derive(Default)]
pub struct Transaction {
    written: Vec<(PathBuf, Vec<u8>)>,
    removed: Vec<PathBuf>,
}

impl Transaction {
    /// `target` is absolute.
    pub fn write(&mut self, target: &Path, contents: &[u8]) -> io::Result<()> {
        self.written.push((target.into(), contents.into()));
        Ok(())
    }

    pub fn remove(&mut self, target: &Path) -> io::Result<()> {
        self.removed.push(target.into());
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let (state, downloads): (Vec<_>, Vec<_>) =
            self.written.iter().partition(|(path, _)| path.starts_with(STATE_FOLDER));
        for (path, contents) in state {
            storage::keep_state(path, contents).map_err(|error| cannot_write(path, error))?;
        }
        match downloads[..] {
            [] => {}
            [(path, contents)] => download(&file_name(path), contents),
            [(first, _), ..] => {
                let folder = first.ancestors().find(|folder| all_lie_in(folder, &downloads)).unwrap_or(first);
                let zip = zipped(folder, &downloads).map_err(|error| cannot_write(folder, error))?;
                download(&format!("{}.zip", file_name(folder)), &zip);
            }
        }
        for (path, contents) in self.written {
            disk::put(&path, contents, clock::now());
        }
        for path in self.removed {
            storage::forget_state(&path);
            disk::remove(&path);
        }
        Ok(())
    }
}

fn all_lie_in(folder: &Path, files: &[&(PathBuf, Vec<u8>)]) -> bool {
    files.iter().all(|(path, _)| path.starts_with(folder))
}

/// A zip that unpacks to `folder`, which no browser can download as it is.
fn zipped(folder: &Path, files: &[&(PathBuf, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files {
        let name = path.strip_prefix(folder.parent().unwrap_or(folder)).map_err(io::Error::other)?;
        zip.start_file_from_path(name, SimpleFileOptions::default())?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn try_folder(_folder: &Path) -> io::Result<()> {
    Ok(())
}

/// Whether there is no need to write these bytes to `path`. There always is: the last download may have been declined.
pub fn holds(_path: &Path, _contents: &[u8]) -> bool {
    false
}

pub fn is_read_only(_path: &Path) -> bool {
    false
}
