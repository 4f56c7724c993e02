//! Animations: their names, and their frames as `animation.cfg` gives them.

mod clip;
mod config;
mod named;
mod names;
pub(crate) mod roles;
pub(crate) mod rows;

pub use self::{clip::Clip, config::AnimationConfig, named::NamedClip, names::Animation};
pub(crate) use self::{config::game_rows, named::number_repeats};
