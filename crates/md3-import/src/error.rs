//! Shorthands for the errors that this crate gives.

use md3::{Error, ErrorKind};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn invalid(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

pub(crate) fn too_large(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}
