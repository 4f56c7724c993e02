//! A player's animations: their names, their frames from `animation.cfg`, and playback.

mod animator;
mod clip;
mod config;
mod locomotion;
mod names;
pub(crate) mod rows;
mod track;

pub use self::{
    animator::Animator,
    clip::Clip,
    config::AnimationConfig,
    locomotion::{Gait, Locomotion, Motion, Stride},
    names::Animation,
    track::Track,
};
