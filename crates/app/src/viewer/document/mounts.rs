//! Where the viewer finds models by name: the game folders, and the pk3 or game folder that was opened last.

use std::path::{Path, PathBuf};

use md3::disk;
use md3::is_game_folder;

use crate::content::Assets;
use crate::platform::error::Result;
use crate::platform::files::{extension, is_same_file};

#[derive(Clone)]
pub(crate) struct Mounts {
    /// The game folders that the user has named.
    pub games: Assets,
    /// `games`, with the pk3 or game folder that was opened on top. That lasts only until something else is opened
    /// from disk, so that two versions of a pack are never mixed.
    with_opened: Option<Assets>,
}

impl Mounts {
    pub fn new(games: Assets) -> Self {
        Self { games, with_opened: None }
    }

    /// The mounts for after `model` has been opened.
    pub fn opening(&self, model: &str) -> Result<Self> {
        let path = Path::new(model);
        if !disk::exists(path) {
            return Ok(self.clone());
        }
        let is_mounted = self.games.paths.iter().any(|game| is_same_file(game, path));
        let holds_many_models = extension(path) == "pk3" || is_game_folder(path);
        Self::with_on_top(self.games.clone(), (holds_many_models && !is_mounted).then_some(path))
    }

    /// The same mounts with the files as they are now, and with `more` game folders on top.
    pub fn reopened(&self, more: &[PathBuf]) -> Result<Self> {
        let mut paths = self.games.paths.clone();
        paths.retain(|path| !more.contains(path));
        paths.extend_from_slice(more);
        Self::with_on_top(Assets::open(&paths)?, self.opened())
    }

    fn with_on_top(games: Assets, opened: Option<&Path>) -> Result<Self> {
        let Some(opened) = opened else { return Ok(Self::new(games)) };
        let mut paths = games.paths.clone();
        paths.push(opened.into());
        Ok(Self { games, with_opened: Some(Assets::open(&paths)?) })
    }

    /// The pk3 or game folder that was opened last, if it is still on top.
    pub fn opened(&self) -> Option<&Path> {
        self.with_opened.as_ref()?.paths.last().map(PathBuf::as_path)
    }

    /// All that the library lists.
    pub fn all(&self) -> &Assets {
        self.with_opened.as_ref().unwrap_or(&self.games)
    }

    /// The assets to open a model with. A model on disk brings its own folder or pk3.
    pub fn for_model(&self, model: &str) -> &Assets {
        if disk::exists(Path::new(model)) { &self.games } else { self.all() }
    }
}
