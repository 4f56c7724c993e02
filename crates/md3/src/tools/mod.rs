//! What a modder does with models: check them, pack them, and export them.

pub mod check;
pub(crate) mod game;
#[cfg(feature = "gltf")]
pub mod gltf;
#[cfg(feature = "images")]
pub mod pack;
