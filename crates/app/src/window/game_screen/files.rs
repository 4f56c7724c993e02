//! The commands that save a level, open another scene, or quit. None loses work unless it is given twice.

use std::path::Path;

use super::GameScreen;
use super::loading::Loaded;
use crate::platform::error::Result;
use crate::platform::exit::lock;
use crate::platform::files::{file_name, full_name};
use crate::platform::terminal;
use crate::platform::window::{Request, Window};
use crate::play::Command;
use crate::play::game::Game;
use crate::play::saving::{SavedLevel, Saves, UnsavedWork, level_path};
use crate::play::scene_files::bundled_name;
use crate::play::ui::Settings;

const UNSAVED: &str = "What you built is not saved. To save it, press {R} and then Ctrl+S.";

impl GameScreen {
    pub(super) fn save_level(&mut self, game: &mut Game) -> Result<()> {
        let saved = lock(&self.saves).save_level(game)?;
        self.tell_of(saved);
        Ok(())
    }

    pub(super) fn ask_for_a_name(&mut self, window: &mut Window) {
        let name = lock(&self.saves).level_path().map(|path| path.with_extension("").display().to_string());
        self.naming = Some(name.unwrap_or_default());
        window.change_screen();
    }

    pub(super) fn save_level_as(&mut self, game: &mut Game, name: &str) -> Result<()> {
        let path = level_path(name)?;
        let question = format!("{} exists. Press Enter again to replace it.", path.display());
        let must_ask = lock(&self.saves).would_replace_another(&path)?;
        if must_ask && !self.notices.is_confirmed(&Command::SaveLevelAs(name.into()), &question) {
            return Ok(());
        }
        let saved = lock(&self.saves).save_level_as(game, &path)?;
        self.naming = None;
        self.tell_of(saved);
        Ok(())
    }

    pub(super) fn save_recording(&mut self, game: &mut Game) -> Result<()> {
        let path = lock(&self.saves).save_recording(game)?;
        self.notices.tell(format!("Saved the game so far as {}. Open it to replay it.", full_name(&path)));
        Ok(())
    }

    fn tell_of(&mut self, saved: SavedLevel) {
        let path = full_name(&saved.path);
        match saved.instead_of {
            None => self.notices.tell(format!("Saved as {path}")),
            Some(old) => self.notices.warn(format!(
                "{} has changed on disk or is read-only, so it was left as it is. Saved as {path}",
                old.display()
            )),
        }
    }

    pub(super) fn quit(&mut self, game: &mut Game, window: &mut Window) {
        let warning = self.keys.fill(UNSAVED) + " Press Esc again to discard it.";
        if !game.is_unsaved || self.notices.is_confirmed(&Command::Back, &warning) {
            lock(&self.saves).forget_unsaved_level(game);
            window.request(Request::Close);
        }
    }

    pub(super) fn open_scene(&mut self, game: &mut Game, path: &Path, window: &mut Window) -> Result<()> {
        let warning = self.keys.fill(UNSAVED) + " Open the scene again to discard it.";
        if game.is_unsaved && !self.notices.is_confirmed(&Command::OpenScene(path.into()), &warning) {
            return Ok(());
        }
        lock(&self.saves).prepare_to_open(game, path)?;
        // If it does not open, this game and its recording go on.
        let setup = game.setup_for(path)?;
        let owned_path = path.to_owned();
        let name = bundled_name(path).unwrap_or(file_name(path));
        self.load(game, &name, window, move |progress| {
            let next = Game::start_reporting_to(&setup, progress)?;
            next.content.load_drawables();
            Ok(Loaded::Scene(next.into(), owned_path))
        });
        Ok(())
    }

    /// Ends this game and its recording, for the one that has been opened from `path`.
    pub(super) fn switch_to(&mut self, game: &mut Game, next: Game, path: &Path) -> Result<()> {
        let mut saves = lock(&self.saves);
        let ended = if saves.is_recording() { " The recording ended with the last scene." } else { "" };
        saves.forget_unsaved_level(game);
        let finished = saves.finish(game);
        *game = next;
        *saves = Saves::new(game, None);
        drop(saves);

        self.start_afresh(game);
        let name = if UnsavedWork::is_at(path) {
            "your unsaved work".into()
        } else {
            bundled_name(path).unwrap_or(path.display().to_string())
        };
        self.notices.tell(format!("Opened {name}.{ended}"));
        finished
    }

    /// Forgets the last scene, and keeps the user's settings.
    pub(super) fn start_afresh(&mut self, game: &Game) {
        // This saves the best score, which the next round reads.
        self.best = None;
        let mut fresh = Self::new(game, self.saves.clone(), self.last_tick);
        fresh.settings = Settings { paused: false, building: false, ..self.settings };
        fresh.pointer = self.pointer;
        fresh.composer.shadows = self.composer.shadows;
        fresh.composer.detail = self.composer.detail;
        fresh.scene_before_survival = self.scene_before_survival.take().filter(|_| game.survival().is_some());
        *self = fresh;
    }

    /// Offers what earlier runs left unsaved.
    pub(in crate::window) fn offer_unsaved_work(&mut self) {
        self.offers = lock(&self.saves).unsaved_work();
        if let Some(newest) = self.offers.first() {
            terminal::note(format_args!(
                "unsaved work is kept in {}; the menu (Tab) opens it",
                newest.path.display()
            ));
        }
    }

    pub(super) fn open_offer(&mut self, game: &mut Game, window: &mut Window) -> Result<()> {
        let Some(offer) = self.offers.first().cloned() else { return Ok(()) };
        self.open_scene(game, &offer.path, window)
    }

    pub(super) fn discard_offer(&mut self) -> Result<()> {
        let Some(offer) = self.offers.first() else { return Ok(()) };
        if self.notices.is_confirmed(&Command::DiscardOffer, "Choose Discard again to delete it for good.") {
            UnsavedWork::discard(&offer.path)?;
            self.offers.remove(0);
        }
        Ok(())
    }
}
