//! All loading: game folders and pk3s, materials, and other games' layouts.
//!
//! Each of these uses only the ones before it.
//!
//! | Module | Job |
//! |---|---|
//! | `files` | Game folders and pk3s, as one tree of files |
//! | `tga` | The header of a TGA |
//! | `log` | Reading a model's files, with a record of where they came from and what was wrong |
//! | `material` | From a surface to its shader script and images |
//! | `player` | The names under which games keep a player's files |
//! | `dialect` | What other games' files say about a model |
//! | `game_path` | Which game folder a path on disk is in |
//! | `asset`, `load` | From what a user typed to an [`Assembly`](crate::Assembly) |
//! | `figure` | An assembly with the material of every surface |

// What a model loads as must be the same on every processor: see clippy.toml.
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

pub(crate) mod asset;
pub(crate) mod dialect;
pub(crate) mod figure;
pub(crate) mod files;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzz;
pub(crate) mod game_path;
pub(crate) mod load;
pub(crate) mod log;
pub mod material;
pub(crate) mod player;
pub(crate) mod tga;
