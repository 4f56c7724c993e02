//! Shorthands for the errors that this crate gives.

use md3::{Error, ErrorKind};

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn invalid(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

pub(crate) fn too_large(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}

/// For a name in a recipe that the file lacks. It suggests the nearest of `known`.
pub(crate) fn unknown<'a>(key: &str, kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let likeness = |known: &str| strsim::jaro_winkler(&known.to_lowercase(), &name.to_lowercase());
    let nearest =
        known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|best| likeness(best) > 0.7);
    let hint = nearest.map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?"));
    Error::new(ErrorKind::NotFound, format!("{key}: there is no {kind} `{name}`{hint}"))
}
