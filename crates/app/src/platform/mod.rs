//! Where the program meets the system: files, the terminal, the mouse, and ending.

pub(crate) mod error;
pub(crate) mod exit;
pub(crate) mod files;
pub(crate) mod gpu;
pub(crate) mod output;
pub(crate) mod pictures;
mod pointer;
pub(crate) mod terminal;

pub(crate) use pointer::Pointer;
