#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod angle;
mod animation;
mod asset;
pub mod check;
mod code;
mod dialect;
mod error;
mod figure;
mod files;
mod footprint;
mod game;
#[cfg(feature = "gltf")]
pub mod gltf;
pub mod limits;
mod log;
pub mod material;
mod model;
#[cfg(feature = "images")]
pub mod pack;
mod player;
pub mod simplify;
mod skin;
mod text;
mod tga;
mod weapon;

pub use angle::Angle;
pub use animation::{
    Animation, AnimationConfig, Animator, Clip, Gait, Locomotion, Motion, NamedClip, Stride, Track,
};
pub use asset::Asset;
pub use code::Code;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use dialect::fuzz_dialects;
pub use error::{Error, ErrorKind, Warning};
pub use figure::{Draw, Figure, Hanger, Piece, PieceKind, Placed};
pub use files::{GameFiles, observe_reads};
pub use footprint::Footprint;
pub use glam;
pub use material::Materials;
pub use model::{Blend, Bounds, Frame, Model, ModelBuilder, Surface, Vertex};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use player::fuzz_player_text;
pub use player::{Part, Player, Pose, WeaponState};
pub use skin::Skin;
pub use weapon::Weapon;
