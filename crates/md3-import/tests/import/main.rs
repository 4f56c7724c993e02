//! The crate's tests, through its public interface, in one binary so that they link once.

mod bad_input;
mod bare_exports;
mod blender;
mod edits;
mod game_defaults;
mod materials;
mod paths;
mod players;
mod processors;
mod properties;
mod props;
mod reading;
mod recipes;
mod rigs;
mod round_trip;
mod specification;
mod support;
