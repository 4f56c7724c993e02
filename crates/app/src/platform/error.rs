//! The one error type of the program.

use std::fmt;
use std::path::Path;

/// What went wrong, as a sentence for the user that names the file, the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Error {
    message: String,
    /// Further lines. They are the program's own words, so they are the only text that may hold a line break.
    advice: &'static str,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), advice: "" }
    }

    pub fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("{}: {cause}", path.display()))
    }

    pub fn with_advice(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn advice(&self) -> &'static str {
        self.advice
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        for line in self.advice.lines() {
            write!(f, "\n{line}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Error {}

impl From<md3::Error> for Error {
    fn from(error: md3::Error) -> Self {
        Self::new(error)
    }
}
