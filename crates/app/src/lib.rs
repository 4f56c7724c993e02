//! MD3 Arena: play with, view, check and export Quake 3 models.
//!
//! This crate is the `md3-arena` program. As a library it offers [`run`], which is that program, and enough
//! of its renderer to draw a model: make a [`Mesh`], add it to a [`Frame`], and capture that with an
//! [`Offscreen`]. `examples/draw_model.rs` does so.

mod cli;
mod content;
mod editor;
mod error;
mod exit;
mod files;
mod game;
mod lessons;
mod pictures;
mod render;
mod stage;
mod terminal;
mod ui;
mod viewer;
mod window;

pub use cli::run;
pub use error::Error;
pub use render::{Camera, Frame, Mesh, Offscreen};
