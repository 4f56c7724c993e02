//! Linux, Windows and macOS.

pub(super) mod dialog;
pub(super) mod drivers;
pub(super) mod files;
pub(super) mod keys;
pub(super) mod process;
mod retry;
mod size;
pub(super) mod tasks;
pub(super) mod transaction;
pub(super) mod watch;
pub(super) mod window;
#[cfg(target_os = "linux")]
mod x11;
