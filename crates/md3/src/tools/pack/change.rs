//! How a copy differs from its source.

use std::fmt;

use crate::format::error::printable;

/// The broad class of a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// A file or a folder has another name or place.
    Renamed,
    /// A file was made, or copied in from elsewhere.
    Added,
    /// A file's contents differ.
    Mended,
    /// A file or a folder of the source is not in the copy.
    LeftOut,
}

impl ChangeKind {
    /// `renamed`, `added`, `mended` or `left-out`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Renamed => "renamed",
            Self::Added => "added",
            Self::Mended => "mended",
            Self::LeftOut => "left-out",
        }
    }
}

/// One way in which a copy differs from its source. Displays as `name: description`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// The class of the change.
    pub kind: ChangeKind,
    /// The file, by its path from the game folder. A folder's ends in a slash.
    pub name: String,
    /// What was done, and why.
    pub description: String,
}

impl Change {
    pub(super) fn new(kind: ChangeKind, name: &str, description: &str) -> Self {
        Self { kind, name: printable(name), description: printable(description) }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.description)
    }
}
