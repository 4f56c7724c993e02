//! What to ask in the system's own dialog for choosing a file or a folder.

use std::path::PathBuf;

use super::error::Result;

/// What a dialog asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wanted {
    File,
    Folder,
    /// A place to write, with the name to suggest. The dialog asks before it gives that of a file which exists.
    NewFile(String),
}

#[derive(Clone, Debug)]
pub(crate) struct FileDialog {
    pub title: String,
    pub wanted: Wanted,
    /// The kinds of file that are listed at first. With none, all are.
    pub extensions: Vec<&'static str>,
    /// The folder that the dialog starts in.
    pub folder: PathBuf,
}

/// The path that was chosen; `None` if the user cancelled, and an error if this system has no dialog.
pub(crate) type Answer = Result<Option<PathBuf>>;
