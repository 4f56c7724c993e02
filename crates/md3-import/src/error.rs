//! Shorthands for the errors that this crate gives.

use md3::{Error, ErrorKind};

pub type Result<T> = std::result::Result<T, Error>;

/// The input is wrong. `message` is the place and the cause.
pub fn invalid(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// The input is over one of the limits. `message` is the place and the cause.
pub fn too_large(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}

/// An error about a file that the glTF names, as an error at the `place` that names it.
pub fn at_place(place: &str, error: Error) -> Error {
    Error::new(error.kind(), format!("{place}: {error}"))
}
