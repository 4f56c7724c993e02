//! Keeps what is played and built in the window: the recording, the level's file, and backups of both.
//!
//! Nothing is lost but by an explicit discard. Work that the user has not saved is backed up every few seconds, and
//! once more however the program ends.

mod backup;
mod level_file;
mod portable;
mod recorder;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use backup::Backup;
pub(crate) use backup::UnsavedWork;
pub(crate) use level_file::level_path;
pub(crate) use portable::Portable;
pub(crate) use recorder::open_recording;
use recorder::{Recorder, note_recorded};

use super::game::Game;
use crate::platform::error::Result;
use crate::platform::exit::lock;
use crate::platform::output::Output;
use crate::platform::terminal;

/// The files of one game. Whoever needs both locks the game first, and these second.
#[derive(Default)]
pub(crate) struct Saves {
    recorder: Option<Recorder>,
    /// `None` until the level has a name.
    level_file: Option<Output>,
    level_backup: Backup,
    /// The game's count of changes when the level was last taken to be backed up.
    backed_up_changes: Option<usize>,
}

/// Where Ctrl+S put the level.
pub(crate) struct SavedLevel {
    pub path: PathBuf,
    /// The file that it had, if that could no longer be replaced.
    pub instead_of: Option<PathBuf>,
}

impl Saves {
    /// For a game that has just started. One that was opened from a backup is as unsaved as it was then.
    pub fn new(game: &mut Game, recording: Option<Output>) -> Self {
        let mut saves = Self { recorder: recording.map(Recorder::new), ..Self::default() };
        let opened_level = game.setup.scene.as_deref().filter(|_| game.run.scene().recording.is_none());
        match opened_level.and_then(Backup::resume) {
            Some(backup) => {
                saves.level_backup = backup;
                game.is_unsaved = true;
            }
            None => saves.level_file = level_file::of_opened(game),
        }
        saves
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub fn level_path(&self) -> Option<&Path> {
        self.level_file.as_ref().map(|file| file.path.as_path())
    }

    /// The backups on disk, but for this game's own.
    pub fn unsaved_work(&self) -> Vec<UnsavedWork> {
        let mut list = UnsavedWork::list();
        list.retain(|work| Some(work.path.as_path()) != self.level_backup.path());
        list
    }

    /// Writes what has changed since the last call. The game is not held while the disk is waited for.
    pub fn autosave(game: &Mutex<Game>, saves: &Mutex<Self>) -> Result<()> {
        let mut game = lock(game);
        let mut saves = lock(saves);
        let recording = saves.recorder.as_mut().and_then(|recorder| recorder.take_news(&mut game));
        let changes = Some(game.run.change_count());
        let level = (game.is_unsaved && changes != saves.backed_up_changes).then(|| game.level());
        saves.backed_up_changes = changes;
        drop(game);

        let backed_up = level.map_or(Ok(()), |level| saves.level_backup.write(&level).map(drop));
        let recorded = match (&mut saves.recorder, recording) {
            (Some(recorder), Some(recording)) => recorder.write(&recording),
            _ => Ok(()),
        };
        backed_up.and(recorded)
    }

    /// Brings the recording up to date if it is the file at `path`, which is about to be opened.
    pub fn prepare_to_open(&mut self, game: &mut Game, path: &Path) -> Result<()> {
        let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.file.is_at(path)) else {
            return Ok(());
        };
        recorder.take_news(game).map_or(Ok(()), |recording| recorder.write(&recording))
    }

    /// Writes everything for the last time, and says where.
    pub fn finish(&mut self, game: &mut Game) -> Result<()> {
        let backed_up = self.back_up_at_the_end(game);
        let recorded = self.finish_recording(game);
        if let (Err(_), Err(also)) = (&backed_up, &recorded) {
            terminal::error(also);
        }
        backed_up.and(recorded)
    }

    /// Writes any recording for the last time, and says where.
    pub fn finish_recording(&mut self, game: &mut Game) -> Result<()> {
        self.recorder.take().map_or(Ok(()), |recorder| recorder.finish(game))
    }

    fn back_up_at_the_end(&mut self, game: &mut Game) -> Result<()> {
        if game.is_unsaved {
            let path = self.level_backup.write(&game.level())?.display();
            game.is_unsaved = false;
            terminal::note(format_args!("what you built was not saved, so it is kept in {path}"));
        }
        Ok(())
    }

    /// Saves the level in its file. If it has none, or that may no longer be replaced, it takes a free name.
    pub fn save_level(&mut self, game: &mut Game) -> Result<SavedLevel> {
        let (file, instead_of) = match &self.level_file {
            Some(file) if file.check().is_ok() => (file.clone(), None),
            other => {
                let recording = self.recorder.as_ref().map(|recorder| &recorder.file);
                (level_file::first_free("arena", recording)?, other.as_ref().map(|file| file.path.clone()))
            }
        };
        Ok(SavedLevel { path: self.save_level_in(file, game)?, instead_of })
    }

    /// Saves all that has been played so far, under a free name, and returns that.
    pub fn save_recording(&self, game: &mut Game) -> Result<PathBuf> {
        let recording = self.recorder.as_ref().map(|recorder| &recorder.file);
        let mut file = level_file::first_free("recording", recording)?;
        game.recording().write_to(&mut file)?;
        note_recorded(game, &file.path);
        Ok(file.path)
    }

    /// Whether saving as `path` would replace anything but the level as it was last saved. Fails if it may not.
    pub fn would_replace_another(&self, path: &Path) -> Result<bool> {
        let is_own = self.level_file.as_ref().is_some_and(|file| file.is_at(path) && file.check().is_ok());
        Ok(!is_own && level_file::named(path)?.exists())
    }

    /// Saves the level as `path`, from now on. The user has agreed to replace a level that is there.
    pub fn save_level_as(&mut self, game: &mut Game, path: &Path) -> Result<SavedLevel> {
        let file = level_file::named(path)?;
        if let Some(recorder) = &self.recorder {
            file.check_apart_from(&recorder.file)?;
        }
        Ok(SavedLevel { path: self.save_level_in(file, game)?, instead_of: None })
    }

    fn save_level_in(&mut self, mut file: Output, game: &mut Game) -> Result<PathBuf> {
        game.level().write_to(&mut file)?;
        let path = file.path.clone();
        self.level_file = Some(file);
        self.forget_unsaved_level(game);
        Ok(path)
    }

    /// For when what was built has been saved, or the user has chosen to discard it.
    pub fn forget_unsaved_level(&mut self, game: &mut Game) {
        game.is_unsaved = false;
        self.backed_up_changes = None;
        self.level_backup.remove();
    }
}
