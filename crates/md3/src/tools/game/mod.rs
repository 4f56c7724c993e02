//! How the real game reads each kind of file: OpenArena 0.8.8 on ioquake3.
//!
//! The loader forgives, and these readers do not. [`check`](crate::check) runs both, and reports where they
//! part. `just test-game` holds the rules here against the game itself.

pub(crate) mod config;
pub(crate) mod image;
pub(crate) mod material;
pub(crate) mod model;
pub(crate) mod script;
pub(crate) mod skin;
mod words;

use std::fmt;

use crate::{
    Code, GameFiles,
    assets::files::{FileRef, name::normalize},
};

/// The longest path that the game can hold.
pub(crate) const MOST_PATH_BYTES: usize = 63;

/// What the game does about a finding. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InGame {
    /// It leaves the map with an error, or dies.
    Crash,
    /// It never finishes loading.
    Hang,
    /// It puts on its default player.
    Fallback,
    /// It goes on, but an image, a material, a surface or a frame fails.
    Degraded,
}

impl InGame {
    /// `crash`, `hang`, `fallback` or `degraded`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Fallback => "fallback",
            Self::Degraded => "degraded",
        }
    }
}

impl fmt::Display for InGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What the game does, and the words for that which follow "the game".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effect(pub InGame, pub &'static str);

impl Effect {
    pub const CRASH: Self = Self(InGame::Crash, "crashes");
    pub const HANG: Self = Self(InGame::Hang, "hangs");
    pub const FALLBACK: Self = Self(InGame::Fallback, "puts on its default player");
    pub const INVISIBLE: Self = Self::degraded("leaves the surface invisible");
    pub const DARK: Self = Self::degraded("draws the surface in its dark default texture");
    pub const IGNORED_SCRIPT: Self = Self::degraded("ignores the whole script");
    pub const UNSEEN_PACK: Self =
        Self(InGame::Fallback, "finds no player in it, and puts on its default one");

    pub const fn degraded(words: &'static str) -> Self {
        Self(InGame::Degraded, words)
    }
}

/// Something in a file that the game minds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    pub code: Code,
    pub line: Option<usize>,
    pub cause: String,
    pub effect: Effect,
    /// In place of the code's own.
    pub advice: Option<&'static str>,
}

impl Fault {
    pub fn new(code: Code, cause: impl Into<String>, effect: Effect) -> Self {
        Self { code, line: None, cause: cause.into(), effect, advice: None }
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn advising(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// This fault, for a file that the game would read once it had been [decoded](crate::format::text::decode).
    pub fn of_encoding(self, bytes: &[u8]) -> Self {
        let cause = if bytes.contains(&0) {
            "is UTF-16, or holds zero bytes"
        } else if bytes.windows(2).any(|pair| pair[0] == b'\r' && !matches!(pair[1], b'\r' | b'\n')) {
            "ends its lines with CR alone"
        } else {
            "holds characters from a web page or a word processor, such as curly quotes or Markdown fences"
        };
        Self::new(Code::Encoding, cause, self.effect)
    }
}

/// How a loose file that was found as `path` is spelt on disk, if that differs. Only a pk3 ignores case everywhere.
pub(crate) fn other_case(path: &str, file: &FileRef) -> Option<String> {
    let FileRef::Disk(on_disk) = file else { return None };
    let written: Vec<_> = path.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let on_disk: Vec<_> = on_disk.iter().map(|part| part.to_string_lossy()).collect();
    let (written, on_disk) =
        (written.join("/"), on_disk[on_disk.len().checked_sub(written.len())?..].join("/"));
    (written != on_disk && written.eq_ignore_ascii_case(&on_disk)).then_some(on_disk)
}

/// The files as the game finds them: by their exact paths.
#[derive(Clone, Copy)]
pub(crate) struct Lookup<'a> {
    pub files: &'a GameFiles,
    /// Files built into the program count only for a model that is one of them.
    pub has_built_in: bool,
}

impl Lookup<'_> {
    pub fn find(self, path: &str) -> Option<FileRef> {
        let written = path.strip_prefix(['/', '\\']).unwrap_or(path).replace('\\', "/").to_lowercase();
        let file = self.files.find(&normalize(path).filter(|name| *name == written)?)?;
        (self.has_built_in || !file.is_built_in()).then_some(file)
    }

    /// The first of a player's `names` that exists and fits in a path.
    pub fn first(self, names: &[String]) -> Option<(String, FileRef)> {
        let mut fitting =
            names.iter().filter(|name| name.len() <= MOST_PATH_BYTES || !name.starts_with("models/"));
        fitting.find_map(|name| Some((name.clone(), self.find(name)?)))
    }
}
