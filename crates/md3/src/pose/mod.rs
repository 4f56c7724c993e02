//! Playing clips, and posing models with them.

pub(crate) mod angle;
pub(crate) mod animation;
pub(crate) mod footprint;
pub mod simplify;
