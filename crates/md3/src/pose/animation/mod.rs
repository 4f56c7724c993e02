//! Animations: their names, their frames from `animation.cfg`, and playback.

mod animator;
mod clip;
mod config;
mod locomotion;
mod named;
mod names;
pub(crate) mod roles;
pub(crate) mod rows;
mod track;

pub use self::{
    animator::Animator,
    clip::Clip,
    config::AnimationConfig,
    locomotion::{Gait, Locomotion, Motion, Stride},
    named::NamedClip,
    names::Animation,
    track::Track,
};
pub(crate) use self::{config::game_rows, named::number_repeats};
