//! The File menu's commands, the dialog that asks for a file, and the writing of files on another thread.

mod command;
mod dialog;
mod job;
pub(super) mod outputs;

pub(super) use command::FileCommand;
pub(super) use dialog::{Answer, FileDialog};
pub(super) use job::{Job, Report, Work};
