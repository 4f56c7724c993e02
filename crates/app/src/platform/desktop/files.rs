//! The disk, where it differs from a browser's.

use std::path::{Path, PathBuf};

pub(in crate::platform) use super::retry::open;

/// What to call a file, so that the user can find it.
pub fn full_name(path: &Path) -> String {
    std::path::absolute(path).as_deref().unwrap_or(path).display().to_string()
}

/// Where the program keeps things from one run to the next. It may not exist yet.
pub fn state_folder() -> Option<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let under_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let of_all_programs = variable("XDG_STATE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(under_home)))?;
    Some(of_all_programs.join("md3-arena"))
}
