//! A page in a browser.
//!
//! It has one thread, which must never wait, and no disk. The user's files lie on `md3::disk`, which here is memory:
//! those that are dropped or picked are copied to it, and those that the program writes are also downloaded.

pub(super) mod dialog;
pub(super) mod drivers;
pub(super) mod files;
pub(super) mod keys;
pub(crate) mod page;
pub(super) mod process;
mod storage;
pub(super) mod tasks;
pub(super) mod transaction;
mod uploads;
pub(super) mod watch;
pub(super) mod window;
