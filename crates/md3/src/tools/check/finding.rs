//! One thing that is wrong.

use std::fmt;

use super::draft::Draft;
use crate::{Code, tools::game::InGame};

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file cannot load.
    Error,
    /// The file loads, but will misbehave.
    Warning,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One thing that is wrong.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Finding {
    /// The file that is wrong. A pk3's entry is `archive.pk3:entry`.
    pub file: String,
    /// Whether the file can load here.
    pub severity: Severity,
    /// The kind of fault.
    pub code: Code,
    /// The place, the cause, and what the game does about it.
    pub message: String,
    /// The line of a text file, counting from 1.
    pub line: Option<usize>,
    /// What ioquake3 does about the fault, if it minds.
    pub in_game: Option<InGame>,
    /// Whether the fault breaks only a rule of ioquake3, so that another engine may not mind.
    pub only_ioquake3: bool,
    /// The player's folder or the model that the fault spoils; for anything else, the file's own name.
    pub model: String,
    /// Other places with the same cause, each a file and perhaps a line.
    pub also: Vec<(String, Option<usize>)>,
    pub(super) advice: &'static str,
    /// The message without the line and without what the game does.
    pub(crate) cause: String,
}

impl Finding {
    /// A finding of your own, for a file that another reader has failed on, such as a glTF file.
    pub fn new(code: Code, file: &str, cause: &str, advice: &'static str) -> Self {
        Draft::new(code, file, cause).advising(advice).finish(file)
    }

    /// What to do about the fault.
    pub fn advice(&self) -> &'static str {
        self.advice
    }

    /// Whether the file cannot load here, or the game minds it.
    pub fn is_failure(&self) -> bool {
        self.severity == Severity::Error || self.in_game.is_some()
    }

    /// Whether the model is lost, here or in the game, and not merely spoilt.
    pub fn is_grave(&self) -> bool {
        self.severity == Severity::Error || self.in_game.is_some_and(|verdict| verdict < InGame::Degraded)
    }

    /// A key that sorts the worst first: what stops the game, then what cannot load here, then the rest.
    pub fn rank(&self) -> u8 {
        match (self.in_game, self.severity) {
            (Some(InGame::Crash), _) => 0,
            (Some(InGame::Hang), _) => 1,
            (_, Severity::Error) => 2,
            (Some(InGame::Fallback), _) => 3,
            (Some(InGame::Degraded), _) => 4,
            (None, _) => 5,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} [{}]: {}", self.file, self.severity, self.code, self.message)
    }
}
