#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
// A glTF can be played as an actor, so an import must be the same on every processor. See `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods, clippy::disallowed_types))]

// The layers. Each uses only those in the groups above it.
mod error;
pub mod limits;
mod math;
mod words;

mod scene;

mod read;

mod rig;

mod motion;

mod mesh;

mod layout;

mod texture;

mod recipe;

mod convert;

mod import;

pub use md3;

pub use self::convert::{Guess, Options, Progress, Topic};
pub use self::import::{Import, import, import_bytes, is_gltf};
pub use self::layout::game_name;
pub use self::recipe::{Kind, Recipe};
