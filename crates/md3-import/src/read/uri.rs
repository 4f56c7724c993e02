//! The files and data that a glTF names. Nothing here can reach a network.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use md3::disk;
use md3::{Error, ErrorKind};
use percent_encoding::percent_decode_str;

use crate::error::{Result, at_place, invalid, too_large};
use crate::limits::MAX_FILE_BYTES;

/// Reads a regular file of at most `limit` bytes.
pub fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_up_to(path, limit).map_err(|error| error.in_file(path.display()))
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => Error::new(ErrorKind::NotFound, "no such file"),
        _ => Error::new(ErrorKind::Io, error.to_string()),
    };
    // The kind is asked before opening, which would wait for ever on a pipe.
    let metadata = disk::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, "is not a file"));
    }
    if metadata.len() > limit {
        return Err(too_large(format!("{} bytes is over the limit of {} MiB", metadata.len(), limit >> 20)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    disk::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Follows the URIs of one glTF file.
pub struct Resolver<'a> {
    /// The glTF's folder. A file in memory has none, and can name no other file.
    folder: Option<&'a Path>,
    allow_outside: bool,
    bytes_left: u64,
    /// Each file that the glTF names.
    pub sources: Vec<PathBuf>,
}

/// Why a URI is not followed.
enum Refusal {
    NotLocal,
    NoFolder,
    Outside,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotLocal => {
                "is not a local path, and is never fetched; put the file beside this one, or export a .glb"
            }
            Self::NoFolder => "names another file, and this one was given in memory",
            Self::Outside => "leads out of the file's folder; if you trust the file, add --allow-outside",
        })
    }
}

impl<'a> Resolver<'a> {
    pub fn new(folder: Option<&'a Path>, allow_outside: bool) -> Self {
        Self { folder, allow_outside, bytes_left: MAX_FILE_BYTES, sources: Vec::new() }
    }

    /// Lists the file that a URI names among the sources, whether or not it is ever read.
    pub fn note(&mut self, uri: &str) {
        let uri = cleaned(uri);
        if data_of(&uri).is_none()
            && let Ok(path) = self.locate(&uri)
        {
            self.sources.push(path);
        }
    }

    /// The bytes that a URI holds or names. `place` is where the URI is in the glTF.
    pub fn read(&mut self, uri: &str, place: &str) -> Result<Vec<u8>> {
        let uri = &*cleaned(uri);
        if let Some(data) = data_of(uri) {
            let (media_type, text) =
                data.split_once(',').ok_or_else(|| invalid(format!("{place}: holds no data")))?;
            let bytes = Cow::from(percent_decode_str(text));
            if !media_type.to_ascii_lowercase().ends_with(";base64") {
                return Ok(bytes.into());
            }
            let padding = bytes.iter().rev().take_while(|&&byte| byte == b'=').count();
            let decoded = STANDARD_NO_PAD.decode(&bytes[..bytes.len() - padding]);
            return decoded.map_err(|error| invalid(format!("{place}: bad base64: {error}")));
        }
        let path = self.locate(uri).map_err(|refusal| invalid(format!("{place}: `{uri:.200}` {refusal}")))?;
        let bytes = read_file(&path, self.bytes_left).map_err(|error| at_place(place, error))?;
        self.bytes_left -= bytes.len() as u64;
        Ok(bytes)
    }

    fn locate(&self, uri: &str) -> std::result::Result<PathBuf, Refusal> {
        let name = percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
        let scheme = name.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
        let is_on_a_drive = scheme.is_some_and(|scheme| scheme.len() <= 1);
        // Windows would ask the network for a path that starts with two slashes, or with `\??`.
        let names_a_host = name.starts_with("//") || name.starts_with("/??");
        if names_a_host || (scheme.is_some() && !is_on_a_drive) {
            return Err(Refusal::NotLocal);
        }
        let folder = self.folder.ok_or(Refusal::NoFolder)?;
        let path = folder.join(&name);
        let is_inside = || !is_on_a_drive && stays_inside(Path::new(&name)) && !is_linked_out(&path, folder);
        if self.allow_outside || is_inside() { Ok(path) } else { Err(Refusal::Outside) }
    }
}

/// A URI without the spaces round it and the line breaks in it, which glTF has readers drop.
fn cleaned(uri: &str) -> Cow<'_, str> {
    const BREAKS: [char; 3] = ['\t', '\n', '\r'];
    let uri = uri.trim_matches(|c: char| c <= ' ');
    if BREAKS.iter().any(|&c| uri.contains(c)) { uri.replace(BREAKS, "").into() } else { uri.into() }
}

/// What follows `data:`, in a URI of that scheme.
fn data_of(uri: &str) -> Option<&str> {
    let (scheme, data) = uri.split_at_checked("data:".len())?;
    scheme.eq_ignore_ascii_case("data:").then_some(data)
}

/// Whether a path is relative, and never climbs above where it starts.
fn stays_inside(path: &Path) -> bool {
    let depth = path.components().try_fold(0_usize, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_some()
}

fn is_linked_out(path: &Path, folder: &Path) -> bool {
    match (disk::canonicalize(path), disk::canonicalize(Path::new(".").join(folder))) {
        (Ok(path), Ok(folder)) => !path.starts_with(folder),
        _ => false,
    }
}
