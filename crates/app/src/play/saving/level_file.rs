//! The file that Ctrl+S saves a level in.

use std::path::{Path, PathBuf};

use md3::ReadLog;
use md3::disk;

use crate::platform::error::{Error, Result};
use crate::platform::files;
use crate::platform::output::{Kind, Output, Replace};
use crate::play::game::Game;
use crate::play::scene_files::{read_bytes, scene_in};

const LEVEL: Kind =
    Kind { name: "a level", test: |path| scene_in(path).is_some_and(|scene| scene.recording.is_none()) };

/// The level's own file, if saving over it would lose nothing. That is so if it is just as the program writes it: a
/// file with comments or a layout of its own was written by hand, and a recording holds a game.
pub(super) fn of_opened(game: &Game) -> Option<Output> {
    let path = game.setup.scene.as_deref().filter(|path| disk::is_file(path))?;
    if game.run.scene().recording.is_some() {
        return None;
    }
    let output = Output::of_opened(path).ok()?;
    let bytes = read_bytes(path).ok()?;
    let rewritten = arena::Scene::from_bytes(&bytes, "").ok()?.to_toml().ok()?;
    (rewritten.as_bytes() == bytes).then_some(output)
}

/// `STEM-N.toml` in the current folder, with the first N that is free and is not the file of `--record`.
pub(super) fn first_free(stem: &str, recording: Option<&Output>) -> Result<Output> {
    let is_free = |path: &PathBuf| !disk::is_there(path) && !recording.is_some_and(|file| file.is_at(path));
    let mut names = (1_u64..).map(|number| PathBuf::from(format!("{stem}-{number}.toml")));
    Output::open(
        &names.find(is_free).unwrap_or_default(),
        Replace::Nothing { advice: "save again" },
        &ReadLog::new(),
    )
}

/// The file for a name as the user typed it.
pub(crate) fn level_path(name: &str) -> Result<PathBuf> {
    let path = Path::new(name.trim());
    if path.file_name().is_none() {
        return Err(Error::new("Type a name for the level."));
    }
    Ok(if files::extension(path) == "toml" { path.into() } else { path.with_added_extension("toml") })
}

/// A file that the user has named, and has agreed to replace if it is there. Only a level is ever replaced.
pub(super) fn named(path: &Path) -> Result<Output> {
    if LEVEL.matches(path) {
        Output::of_opened(path)
    } else {
        Output::open(path, Replace::Older(LEVEL), &ReadLog::new())
    }
}
