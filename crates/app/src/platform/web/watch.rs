//! A page has only copies of the user's files, so it cannot see them saved. Dropping them again opens them anew.

use std::path::PathBuf;
use std::time::SystemTime;

pub(crate) struct Watch;

impl Watch {
    pub const SEES_SAVES: bool = false;

    pub fn start(_changed: impl Fn() + Send + 'static) -> Self {
        Self
    }

    pub fn follow(&self, _files: &[PathBuf], _read_since: SystemTime) {}
}
