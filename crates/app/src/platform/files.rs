//! Paths: what they end in, and which name one file.

use std::io;
use std::path::{Component, Path, PathBuf};

/// A path's extension in lower case, or nothing.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path in full, with links followed as far as it exists.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let (existing, mut resolved) = path
        .ancestors()
        .find_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)))
        .ok_or(io::ErrorKind::NotFound)?;
    for part in path.components().skip(existing.components().count()) {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    Ok(resolved)
}

/// As [`resolve`], but a link in the last place is not followed.
pub(crate) fn resolve_folder_of(file: &Path) -> io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let folder = resolve(file.parent().unwrap_or(&file))?;
    Ok(folder.join(file.file_name().unwrap_or_default()))
}

/// Equal for two resolved paths that name one file.
pub(super) fn identity(resolved: &Path) -> PathBuf {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { resolved.to_string_lossy().to_lowercase().into() } else { resolved.into() }
}

/// Whether two paths name one file, which need not exist yet.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    match (resolve(first), resolve(second)) {
        (Ok(first), Ok(second)) => identity(&first) == identity(&second),
        _ => false,
    }
}

/// Where the program keeps things from one run to the next. It may not exist yet.
pub(crate) fn state_folder() -> Option<PathBuf> {
    let variable = |name: &str| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let under_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let of_all_programs = variable("XDG_STATE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(std::env::home_dir()?.join(under_home)))?;
    Some(of_all_programs.join("md3-arena"))
}
