//! Bytes and text in, plain data out. This layer uses no other.

// What a model loads as must be the same on every processor: see clippy.toml.
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

pub(crate) mod animation;
pub(crate) mod code;
pub(crate) mod error;
pub mod limits;
pub(crate) mod model;
pub(crate) mod skin;
pub mod suggest;
pub(crate) mod text;
#[cfg(feature = "toml")]
pub mod toml;
