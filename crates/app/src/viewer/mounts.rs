//! Where the viewer finds models by name: the game folders, and the pk3 or game folder that was opened last.

use std::path::{Path, PathBuf};

use crate::content::{Assets, is_game_folder};
use crate::platform::error::Result;
use crate::platform::files::extension;

#[derive(Clone)]
pub(super) struct Mounts {
    pub games: Assets,
    /// `games`, with what was opened on top. That lasts only until something else is opened from disk, so that
    /// two versions of a pack are never mixed.
    with_opened: Option<Assets>,
}

impl Mounts {
    pub fn new(games: Assets) -> Self {
        Self { games, with_opened: None }
    }

    /// For after `model` has been opened.
    pub fn opening(&self, model: &str) -> Result<Self> {
        let path = Path::new(model);
        if !path.exists() {
            return Ok(self.clone());
        }
        let is_mounted =
            self.games.paths.iter().any(|game| game.canonicalize().ok() == path.canonicalize().ok());
        let holds_many = !is_mounted && (extension(path) == "pk3" || is_game_folder(path));
        let paths: Vec<_> = self.games.paths.iter().cloned().chain([path.into()]).collect();
        Ok(Self {
            games: self.games.clone(),
            with_opened: holds_many.then(|| Assets::open(&paths)).transpose()?,
        })
    }

    /// With the files as they are now, and with `more` game folders on top.
    pub fn reopened(&self, more: &[PathBuf]) -> Result<Self> {
        let mut paths = self.games.paths.clone();
        paths.retain(|path| !more.contains(path));
        let games = Assets::open(&[&paths, more].concat())?;
        let opened = self.opened();
        let with_opened =
            opened.map(|opened| Assets::open(&[&games.paths[..], std::slice::from_ref(opened)].concat()));
        Ok(Self { with_opened: with_opened.transpose()?, games })
    }

    pub fn opened(&self) -> Option<&PathBuf> {
        self.with_opened.as_ref().and_then(|assets| assets.paths.last())
    }

    /// All that the library lists.
    pub fn all(&self) -> &Assets {
        self.with_opened.as_ref().unwrap_or(&self.games)
    }

    /// A model on disk brings its own folder or pk3.
    pub fn for_model(&self, model: &str) -> &Assets {
        if Path::new(model).exists() { &self.games } else { self.all() }
    }
}
