#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![cfg_attr(
    not(feature = "assets"),
    allow(dead_code, unused_imports, reason = "the lower layers hold a few things that only loaders use")
)]

// The layers. Each uses only those before it: format, pose, assets, tools.
#[cfg(feature = "assets")]
mod assets;
mod format;
mod pose;
#[cfg(feature = "assets")]
mod tools;

pub use glam;

#[cfg(feature = "toml")]
pub use self::format::toml;

#[cfg(feature = "assets")]
pub use self::assets::{
    asset::Asset,
    figure::{Draw, Figure},
    files::{GameFiles, ReadLog, disk},
    game_path::{GamePath, is_game_folder},
    material::{self, Materials},
};
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub use self::assets::{fuzz::fuzz_dialects, load::fuzz_player_text};
#[cfg(feature = "assets")]
pub use self::tools::check;
#[cfg(feature = "gltf")]
pub use self::tools::gltf;
#[cfg(feature = "images")]
pub use self::tools::pack;
pub use self::{
    format::{
        animation::{Animation, AnimationConfig, Clip, NamedClip},
        code::Code,
        error::{Error, ErrorKind, Warning},
        limits,
        model::{Blend, Bounds, Frame, Model, ModelBuilder, Surface, Vertex},
        skin::Skin,
        suggest,
    },
    pose::{
        angle::Angle,
        animator::{Animator, AnimatorState},
        assembly::Assembly,
        footprint::Footprint,
        locomotion::{Gait, Locomotion, Motion, Stride},
        passed::PassedFrames,
        piece::{Link, Part, Piece, PieceKind, Placed},
        player::Player,
        posed::{Pose, WeaponState},
        simplify,
        track::Track,
        weapon::Weapon,
    },
};
