//! The file of `--record`.

use std::path::Path;

use super::Portable;
use super::backup::Backup;
use crate::platform::error::{Error, Result};
use crate::platform::output::{Kind, Output, Replace};
use crate::platform::terminal;
use crate::play::game::Game;
use crate::play::scene_files::scene_in;

const RECORDING: Kind =
    Kind { name: "a recording", test: |path| scene_in(path).is_some_and(|scene| scene.recording.is_some()) };

/// Opens the file that `game` is to be recorded in. Whatever would keep it from being saved is found now, and not
/// after the game.
pub(crate) fn open_recording(path: &Path, game: &mut Game) -> Result<Output> {
    let output = Output::open(path, Replace::Older(RECORDING), game.content.assets.reads())?;
    game.recording().text_for(path)?;
    Ok(output)
}

/// Keeps a game's recording on disk as it is played.
pub(super) struct Recorder {
    pub file: Output,
    /// Holds the recording for as long as its own file cannot be written.
    backup: Backup,
    /// The number of ticks and of changes that were last taken to be written.
    progress: (u64, usize),
}

impl Recorder {
    pub fn new(file: Output) -> Self {
        Self { file, backup: Backup::default(), progress: (0, 0) }
    }

    /// The recording, if it has grown since the last call.
    pub fn take_news(&mut self, game: &mut Game) -> Option<Portable> {
        let progress = (game.sim().tick_count(), game.run.change_count());
        let is_news = has_begun(game) && progress != self.progress;
        self.progress = progress;
        is_news.then(|| game.recording())
    }

    pub fn write(&mut self, recording: &Portable) -> Result<()> {
        let Err(error) = recording.write_to(&mut self.file) else {
            self.backup.remove();
            return Ok(());
        };
        match self.backup.write(recording) {
            Ok(backup) => Err(Error::new(format!("{error}. The recording is kept in {}", backup.display()))),
            Err(_) => Err(error),
        }
    }

    /// Writes it for the last time, and says so.
    pub fn finish(mut self, game: &mut Game) -> Result<()> {
        let path = self.file.path.display().to_string();
        if !has_begun(game) {
            terminal::note(format_args!("nothing was played, so {path} was not written"));
            return Ok(());
        }
        self.write(&game.recording())?;
        note_recorded(game, &self.file.path);
        Ok(())
    }
}

pub(super) fn note_recorded(game: &Game, path: &Path) {
    let sim = game.sim();
    let path = path.display();
    terminal::note(format_args!("recorded {} ticks, hash {:016x}, in {path}", sim.tick_count(), sim.hash()));
}

/// Until a tick has run, the last recording is worth more than this one.
fn has_begun(game: &Game) -> bool {
    game.sim().tick_count() > 0
}
