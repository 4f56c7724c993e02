//! All that differs between systems, behind plain types: nothing above this folder starts a thread, reads a clock,
//! opens a GPU or hears from the window system by itself.
//!
//! What a desktop and a browser must do each in its own way is in `desktop/` and `web/`, which have the same modules.
//! The rest of this folder is for both, and calls whichever is built `system`.

pub(crate) mod clock;
pub(crate) mod dialog;
pub(crate) mod error;
pub(crate) mod exit;
pub(crate) mod files;
pub(crate) mod gpu;
pub(crate) mod input;
pub(crate) mod jobs;
pub(crate) mod output;
mod panics;
pub(crate) mod pictures;
pub(crate) mod terminal;
pub(crate) mod window;

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
#[warn(dead_code)]
pub(crate) mod web;

#[cfg(not(target_family = "wasm"))]
use desktop as system;
pub(crate) use input::Pointer;
pub(crate) use system::watch::Watch;
#[cfg(target_family = "wasm")]
use web as system;
