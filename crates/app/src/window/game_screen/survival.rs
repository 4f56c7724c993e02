//! Entering survival, starting it again, and keeping its best score.

use std::path::Path;

use super::GameScreen;
use crate::platform::error::Result;
use crate::platform::exit::lock;
use crate::platform::files::file_name;
use crate::platform::window::Window;
use crate::play::game::Game;
use crate::play::scene_files::{DEFAULT_SCENE, path_of_bundled};
use crate::play::survival::BestScore;

const SURVIVAL_SCENE: &str = "survival";

/// The best score that a game can raise. A recording's score is not the user's to earn again.
pub(super) fn best_score_for(game: &Game) -> Option<BestScore> {
    let scene = game.run.scene();
    let counts = game.survival().is_some() && scene.recording.is_none();
    counts.then(|| BestScore::of_user(&file_name(Path::new(&scene.label))))
}

impl GameScreen {
    pub(super) fn enter_survival(&mut self, game: &mut Game, window: &mut Window) -> Result<()> {
        let here = game.setup.scene.clone().unwrap_or(path_of_bundled(DEFAULT_SCENE));
        self.scene_before_survival = Some(here);
        self.open_scene(game, &path_of_bundled(SURVIVAL_SCENE), window)
    }

    /// A recording holds one round, so it ends here.
    pub(super) fn restart_round(&mut self, game: &mut Game) -> Result<()> {
        let mut saves = lock(&self.saves);
        let was_recording = saves.is_recording();
        let finished = saves.finish_recording(game);
        drop(saves);
        game.restart()?;
        self.start_afresh(game);
        if was_recording {
            self.notices.tell("The recording ended with the last round.");
        }
        finished
    }

    pub(super) fn keep_best_score(&mut self, game: &Game) {
        // A level that has been rebuilt, or made soft, is another game.
        if game.is_unsaved || !game.sim().solid() {
            self.best = None;
        }
        let Some((best, survival)) = self.best.as_mut().zip(game.survival()) else { return };
        best.note(survival.round.score);
        // Writing takes a moment, so it waits for a lull.
        if survival.round.over || survival.wave.is_announced(game.sim().tick_count()) {
            best.save();
        }
    }
}
