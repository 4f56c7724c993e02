#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assets;
mod format;
mod pose;
mod tools;

pub use assets::asset::Asset;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use assets::dialect::fuzz_dialects;
pub use assets::figure::{Draw, Figure, Hanger, Piece, PieceKind, Placed};
pub use assets::files::{GameFiles, ReadLog};
pub use assets::game_path::{GamePath, is_game_folder};
pub use assets::material;
pub use assets::material::Materials;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use assets::player::fuzz_player_text;
pub use assets::player::{Part, Player, Pose, WeaponState};
pub use assets::weapon::Weapon;
pub use format::code::Code;
pub use format::error::{Error, ErrorKind, Warning};
pub use format::model::{Blend, Bounds, Frame, Model, ModelBuilder, Surface, Vertex};
pub use format::skin::Skin;
#[cfg(feature = "toml")]
pub use format::toml;
pub use format::{limits, suggest};
pub use glam;
pub use pose::angle::Angle;
pub use pose::animation::{
    Animation, AnimationConfig, Animator, Clip, Gait, Locomotion, Motion, NamedClip, Stride, Track,
};
pub use pose::footprint::Footprint;
pub use pose::simplify;
pub use tools::check;
#[cfg(feature = "gltf")]
pub use tools::gltf;
#[cfg(feature = "images")]
pub use tools::pack;
