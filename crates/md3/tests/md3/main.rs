//! The crate's tests, through its public interface, in one binary so that they link once.

mod angle;
mod animation;
mod assemblies;
mod assets;
mod check;
mod dialects;
mod export;
mod figure;
mod files;
mod game_path;
mod images;
mod locomotion;
mod materials;
#[cfg(unix)]
mod memory_disk;
mod model;
mod modeldef;
mod openarena;
mod pack;
mod playback;
mod players;
mod poses;
mod properties;
mod script_dialects;
mod scripts;
mod simplify;
mod support;
mod text;
mod three;
