//! The one error type of the program.

use std::fmt;
use std::path::Path;

/// What went wrong, as a sentence for the user that names the file, the place and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
    /// Further lines, in the program's own words.
    advice: &'static str,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), advice: "" }
    }

    pub(crate) fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    pub(crate) fn with_advice(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    pub(crate) fn message(&self) -> &str {
        &self.message
    }

    pub(crate) fn advice(&self) -> &'static str {
        self.advice
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.advice.lines().try_for_each(|line| write!(f, "\n{line}"))
    }
}

// `main` prints a returned error with `Debug`, so that reads as a sentence too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<md3::Error> for Error {
    fn from(error: md3::Error) -> Self {
        Self::new(error)
    }
}
