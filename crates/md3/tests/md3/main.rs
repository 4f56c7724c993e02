//! The crate's tests, through its public interface, in one binary so that they link once.

mod animation;
mod assets;
mod check;
mod export;
mod files;
mod images;
mod materials;
mod model;
mod openarena;
mod players;
mod properties;
mod scripts;
mod support;
mod text;
