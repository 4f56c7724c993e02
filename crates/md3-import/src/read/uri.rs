//! The files and data that a glTF names. Nothing here can reach a network.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use md3::{Error, ErrorKind};
use percent_encoding::percent_decode_str;

use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_FILE_BYTES;

/// Follows the URIs of one file.
pub struct Resolver<'a> {
    /// `None` for a file in memory, which can name no other.
    folder: Option<&'a Path>,
    allow_outside: bool,
    bytes_left: u64,
    /// Each file that was read or sought.
    pub sources: Vec<PathBuf>,
}

/// A regular file of at most `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => Error::new(ErrorKind::NotFound, "no such file"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    };
    let read = || {
        // Asked before opening, which would wait for ever on a pipe.
        let metadata = path.metadata().map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::new(ErrorKind::Io, "is not a file"));
        }
        if metadata.len() > limit {
            return Err(too_large(format!(
                "{} bytes is over the limit of {} MiB",
                metadata.len(),
                limit >> 20
            )));
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}

impl<'a> Resolver<'a> {
    pub fn new(folder: Option<&'a Path>, allow_outside: bool) -> Self {
        Self { folder, allow_outside, bytes_left: MAX_FILE_BYTES, sources: Vec::new() }
    }

    /// `place` is where the URI is in the glTF.
    pub fn read(&mut self, uri: &str, place: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, text) =
                data.split_once(";base64,").ok_or_else(|| invalid(format!("{place}: is not base64")))?;
            let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(text.trim_end_matches('='));
            return decoded.map_err(|error| invalid(format!("{place}: bad base64: {error}")));
        }
        let path = self.locate(uri).map_err(|cause| invalid(format!("{place}: `{uri:.200}` {cause}")))?;
        let bytes = read_file(&path, self.bytes_left)
            .map_err(|error| Error::new(error.kind(), format!("{place}: {error}")))?;
        self.bytes_left -= bytes.len() as u64;
        Ok(bytes)
    }

    /// Lists a file among the sources, though it may never be read.
    pub fn note(&mut self, uri: &str) {
        if let Ok(path) = self.locate(uri) {
            self.sources.push(path);
        }
    }

    fn locate(&self, uri: &str) -> std::result::Result<PathBuf, &'static str> {
        const OUTSIDE: &str = "leads out of the file's folder; if you trust the file, add --allow-outside";
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        // One letter before a colon is a drive. Two slashes start a host's name, which Windows would ask for.
        let scheme = name.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
        if scheme.is_some_and(|scheme| scheme.len() > 1) || name.starts_with("//") || name.starts_with("/??")
        {
            return Err(
                "is not a local path, and is never fetched; put the file beside this one, or export a .glb",
            );
        }
        let folder = self.folder.ok_or("names another file, and this one was given in memory")?;
        let path = folder.join(&name);
        if self.allow_outside {
            return Ok(path);
        }
        let depth = Path::new(&name).components().try_fold(0_usize, |depth, part| match part {
            Component::Normal(_) => Some(depth + 1),
            Component::CurDir => Some(depth),
            Component::ParentDir => depth.checked_sub(1),
            _ => None,
        });
        let is_linked_out = || match (path.canonicalize(), Path::new(".").join(folder).canonicalize()) {
            (Ok(real), Ok(folder)) => !real.starts_with(folder),
            _ => false,
        };
        if depth.is_none() || scheme.is_some() || is_linked_out() { Err(OUTSIDE) } else { Ok(path) }
    }
}
