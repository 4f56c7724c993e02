//! Opens a scene, a model or the viewer as a job. If that takes a while, the arena waits behind the job's progress.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::GameScreen;
use crate::content::{Choice, DEFAULT_PLAYER, MODEL_EXTENSIONS, absolute_name, name_of_dropped};
use crate::platform::dialog::{Answer, FileDialog, Wanted};
use crate::platform::error::{Error, Result};
use crate::platform::files::{extension, file_name};
use crate::platform::jobs::{Job, Progress};
use crate::platform::window::Window;
use crate::play::game::Game;
use crate::viewer::Viewer;

/// Most things open within this time, and the window then waits for them rather than drop keys meanwhile.
const PATIENCE: Duration = Duration::from_millis(250);

/// What a job has opened.
pub(super) enum Loaded {
    Scene(Box<Game>, PathBuf),
    /// A MODEL to play as. If it is a glTF file, its import has been kept.
    Model(String),
    Viewer(Box<Viewer>),
}

impl GameScreen {
    pub(super) fn load(
        &mut self,
        game: &mut Game,
        name: &str,
        window: &mut Window,
        work: impl FnOnce(&Progress) -> Result<Loaded> + Send + 'static,
    ) {
        self.loading = Some(Job::start(format!("Opening {name}"), async |progress| work(progress)));
        window.change_screen();
        self.finish_loading(game, PATIENCE, window);
        if self.loading.is_some() {
            // In a small window it would cover the job's card.
            self.menu = None;
        }
    }

    /// Takes up what has been loaded, if the job ends within that time.
    pub(super) fn finish_loading(&mut self, game: &mut Game, patience: Duration, window: &mut Window) {
        let Some(outcome) = self.loading.as_ref().and_then(|job| job.wait(patience)) else { return };
        self.loading = None;
        let taken_up = outcome.and_then(|loaded| match loaded {
            Loaded::Scene(next, path) => self.switch_to(game, *next, &path),
            Loaded::Model(name) => {
                // It may have been mended or changed since it was last played.
                game.content.forget(&name);
                self.play_as(game, name)
            }
            Loaded::Viewer(viewer) => {
                self.wanted_viewer = Some(viewer);
                Ok(())
            }
        });
        self.notices.report(taken_up);
        window.change_screen();
    }

    pub(super) fn open_viewer(&mut self, game: &mut Game, window: &mut Window) -> Result<()> {
        let choice = match game.player() {
            Some(player) => game.content.choice_to_view(player)?,
            None => Choice::of(DEFAULT_PLAYER),
        };
        let assets = game.content.assets.clone();
        self.load(game, "the viewer", window, move |progress| {
            let player = choice.model.clone();
            Ok(Loaded::Viewer(Viewer::open(assets, choice, progress)?.returning_to_arena(&player).into()))
        });
        Ok(())
    }

    /// Plays as the first of these MODELs that opens. With none, nothing changes.
    pub(in crate::window) fn play_as_any_of(
        &mut self,
        game: &mut Game,
        models: Vec<String>,
        window: &mut Window,
    ) {
        let Some(title) = models.last().map(|model| file_name(Path::new(model))) else { return };
        let assets = game.content.assets.clone();
        let search = game.content.search.clone();
        self.load(game, &title, window, move |progress| {
            let assets = assets.reporting_to(progress);
            let mut outcome = Err(Error::new("no model was named"));
            for model in models {
                outcome =
                    outcome.or_else(|_| search.open(&assets, &model, None).map(|_| Loaded::Model(model)));
            }
            outcome
        });
    }

    pub(super) fn choose_file(&self, window: &mut Window) {
        let extensions = [&["toml"], MODEL_EXTENSIONS].concat();
        let title = "Open a scene or a model".into();
        window.ask(FileDialog { title, wanted: Wanted::File, extensions, folder: ".".into() });
    }

    /// Takes a file that was chosen or dropped. A scene is opened, and a model is played as.
    pub(in crate::window) fn on_answer(&mut self, game: &mut Game, answer: Answer, window: &mut Window) {
        let opened = answer.and_then(|path| match path {
            None => Ok(()),
            Some(path) if extension(&path) == "toml" => self.open_scene(game, &path, window),
            Some(path) => {
                let model = absolute_name(Path::new(&name_of_dropped(&path)?))?;
                self.play_as_any_of(game, vec![model], window);
                Ok(())
            }
        });
        self.notices.report(opened);
    }
}
