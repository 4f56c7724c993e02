//! How the real game reads each kind of file: OpenArena 0.8.8 on ioquake3, at its default settings.
//!
//! The loader forgives, and these readers do not. [`check`](crate::check) runs both, and reports where they
//! part. `just test-game` holds the rules here against the game itself.

pub(crate) mod config;
mod fault;
mod grammar;
pub(crate) mod image;
mod lookup;
pub(crate) mod material;
pub(crate) mod model;
pub(crate) mod script;
pub(crate) mod scripts;
pub(crate) mod skin;
mod words;

pub use self::fault::InGame;
pub(crate) use self::{
    fault::{Effect, Fault},
    lookup::{Lookup, PerFiles, other_case, read_text},
};

/// Every tag that the game hangs something from. It finds each by its exact name.
pub(crate) const TAGS: [&str; 5] = ["tag_torso", "tag_head", "tag_weapon", "tag_barrel", "tag_flash"];
