#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod animation;
mod asset;
pub mod check;
mod code;
mod error;
mod files;
#[cfg(feature = "gltf")]
pub mod gltf;
pub mod limits;
mod log;
pub mod material;
mod model;
mod player;
mod skin;
mod text;
mod tga;
mod weapon;

pub use animation::{Animation, AnimationConfig, Animator, Clip, Track};
pub use asset::Asset;
pub use code::Code;
pub use error::{Error, ErrorKind, Warning};
pub use files::{GameFiles, observe_reads};
pub use glam;
pub use material::Materials;
pub use model::{Blend, Bounds, Frame, Model, ModelBuilder, Surface, Vertex};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use player::fuzz_player_text;
pub use player::{Part, Player, Pose};
pub use skin::Skin;
pub use weapon::Weapon;
