//! The simulation, driven through scene text and read through the JSON that `simulate` prints.

#[path = "../sim_support/mod.rs"]
mod sim_support;

mod bots;
mod footprints;
mod hits;
mod movement;
mod replays;
mod scenes;
mod shots;
mod solid;
mod stage;
