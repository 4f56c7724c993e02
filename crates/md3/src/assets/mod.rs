//! All loading: game folders and pk3s, materials, and other games' layouts.

pub(crate) mod asset;
pub(crate) mod dialect;
pub(crate) mod figure;
pub(crate) mod files;
pub(crate) mod game_path;
pub(crate) mod log;
pub mod material;
pub(crate) mod player;
pub(crate) mod tga;
pub(crate) mod weapon;
