//! Why the art cannot be made or saved.

use std::path::PathBuf;
use std::{fmt, io};

/// Why the art cannot be made or saved.
#[derive(Debug)]
pub enum Error {
    /// A model does not fit the MD3 format, or does not load once it is written.
    Model(md3::Error),
    /// An image cannot be encoded.
    Image(image::ImageError),
    /// A file cannot be written.
    Write {
        /// The file.
        path: PathBuf,
        /// What the system says.
        cause: io::Error,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model(error) => error.fmt(f),
            Self::Image(error) => error.fmt(f),
            Self::Write { path, cause } => write!(f, "{}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for Error {}

impl From<md3::Error> for Error {
    fn from(error: md3::Error) -> Self {
        Self::Model(error)
    }
}

impl From<image::ImageError> for Error {
    fn from(error: image::ImageError) -> Self {
        Self::Image(error)
    }
}
