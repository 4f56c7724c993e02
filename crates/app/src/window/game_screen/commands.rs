//! What each command does.

use std::path::Path;

use arena::{Event, ModelSource};

use super::{GameScreen, player};
use crate::content::{Character, Choice, DEFAULT_PLAYER, name_of_dropped};
use crate::platform::error::{Error, Result};
use crate::platform::files::extension;
use crate::play::Command;
use crate::play::editor::Edit;
use crate::play::game::Game;
use crate::play::lessons::{LESSONS, LessonView};
use crate::play::ui::{Menu, Settings};
use crate::viewer::Viewer;
use crate::window::Request;
use crate::window::aim::MouseAim;

impl GameScreen {
    pub(super) fn obey(&mut self, game: &mut Game, command: Command) {
        let done = self.try_to_obey(game, command);
        self.report(done);
    }

    fn try_to_obey(&mut self, game: &mut Game, command: Command) -> Result<()> {
        let (sim, settings) = (game.sim(), &mut self.settings);
        // A key press is felt in a crowd too.
        let handful = (sim.actor_count() as u32 / 10).max(1);
        let lesson = self.lesson.as_ref().map(|lesson| lesson.index);
        match command {
            // In a lesson, the keys for fewer and more move its slider.
            Command::AddBots | Command::RemoveBots if lesson.is_some() => {
                let steps = if command == Command::AddBots { 1.0 } else { -1.0 };
                self.lesson.iter_mut().for_each(|lesson| lesson.nudge(steps));
            }
            Command::NextBounds => game.apply(Event::SetBounds(sim.bounds_mode().next()))?,
            Command::SetBounds(mode) => game.apply(Event::SetBounds(mode))?,
            Command::ToggleSolid => game.apply(Event::SetSolid(!sim.solid()))?,
            Command::AddBots => game.apply(Event::AddBots(handful))?,
            Command::RemoveBots => game.apply(Event::RemoveBots(handful))?,
            Command::NextModel => {
                // A broken player must not bar the way to those after it.
                for name in game.content.players_after(player(game)) {
                    match self.play_as(game, name) {
                        Ok(()) => break,
                        failed => self.report(failed),
                    }
                }
            }
            Command::NextSkin => match player(game).and_then(Character::next_skin) {
                Some(name) => self.play_as(game, name)?,
                None => self.notify("This model has no other skin.".into(), false),
            },
            Command::PlayAs(name) => self.play_as(game, name)?,
            Command::ToggleExplanation => self.composer.explain ^= true,
            Command::ToggleGhosts => self.composer.ghosts ^= true,
            Command::ToggleShadows => self.composer.shadows ^= true,
            Command::ToggleInterpolation => settings.interpolate ^= true,
            Command::ToggleCamera => self.composer.camera.switch(),
            Command::ZoomIn => self.composer.camera.zoom_by(1.0),
            Command::ZoomOut => self.composer.camera.zoom_by(-1.0),
            Command::TogglePause => settings.paused ^= true,
            Command::Step => {
                settings.paused = true;
                game.step(self.next_input())?;
            }
            Command::ToggleSlowMotion => settings.slow_motion ^= true,
            Command::ToggleKeyList => settings.list_keys ^= true,
            Command::ToggleFrameGraph => settings.frame_graph ^= true,
            Command::ToggleFullScreen => self.requests.push(Request::ToggleFullScreen),
            Command::ToggleAntialiasing => self.requests.push(Request::ToggleAntialiasing),
            Command::ToggleMenu => self.menu = self.menu.is_none().then(|| Menu::open(&game.content)),
            Command::ToggleBuilding => {
                (settings.building, self.aim, self.lesson) = (!settings.building, MouseAim::default(), None)
            }
            Command::NextLesson => self.open_lesson(
                game,
                Some(lesson.map_or(0, |index| index + 1)).filter(|&next| next < LESSONS.len()),
            )?,
            Command::PreviousLesson => {
                self.open_lesson(game, lesson.unwrap_or(LESSONS.len()).checked_sub(1))?
            }
            Command::OpenLesson(index) => self.open_lesson(game, index)?,
            Command::Edit(edit) => self.edit(game, edit)?,
            Command::OpenViewer => {
                self.keys.release_all();
                self.requests.push(Request::Show(Box::new(viewer(game)?)));
            }
            Command::Back if self.menu.is_some() => self.menu = None,
            Command::Back if lesson.is_some() => self.open_lesson(game, None)?,
            Command::Back if settings.building => settings.building = false,
            Command::Back | Command::OpenScene(_)
                if self.editor.is_unsaved && self.warned_of.as_ref() != Some(&command) =>
            {
                self.notify("What you built is not saved. Press R and then Ctrl+S to save it, or ask again to let it go.".into(), true);
                self.warned_of = Some(command);
            }
            Command::Back => self.requests.push(Request::Quit),
            Command::OpenScene(path) => self.open_scene(game, &path)?,
        }
        Ok(())
    }

    fn open_lesson(&mut self, game: &mut Game, index: Option<usize>) -> Result<()> {
        if index.is_some() {
            // A single model has no tags to show.
            let own = game.sim().player().map(|player| game.sim().summary(player, 1.0).character);
            self.tutor = match own.filter(|&own| game.content.get(own).is_a_player()) {
                Some(own) => own,
                None => game.content.character(None, None).map_err(Error::new)?.0,
            };
        }
        (self.lesson, self.menu, self.lens, self.aim) =
            (index.map(LessonView::open), None, None, MouseAim::default());
        Ok(())
    }

    fn edit(&mut self, game: &mut Game, edit: Edit) -> Result<()> {
        let Some(lens) = self.lens else { return Ok(()) };
        if let Some(path) = self.editor.obey(edit, game, &lens)? {
            let path = std::path::absolute(&path).unwrap_or(path);
            self.notify(format!("Saved as {}", path.display()), false);
        }
        Ok(())
    }

    fn open_scene(&mut self, game: &mut Game, path: &Path) -> Result<()> {
        let next = game.start_another(path)?;
        let was_recording = game.record.is_some();
        game.finish()?;
        *game = next;
        let settings = Settings { paused: false, building: false, ..self.settings };
        let shadows = self.composer.shadows;
        *self = Self { settings, pointer: self.pointer, ..Self::new(game, Some(self.last_tick)) };
        self.composer.shadows = shadows;
        let ended = if was_recording { " The recording ended with the last scene." } else { "" };
        self.notify(format!("Opened {}.{ended}", path.display()), false);
        Ok(())
    }

    pub(super) fn open_dropped(&mut self, game: &mut Game, path: &Path) {
        if extension(path) == "toml" {
            return self.obey(game, Command::OpenScene(path.into()));
        }
        let played = name_of_dropped(path).and_then(|name| game.content.anchored(&name)).and_then(|name| {
            // It may have been mended or changed since it was last dropped.
            game.content.forget(&name);
            self.play_as(game, name)
        });
        self.report(played);
    }

    fn play_as(&mut self, game: &mut Game, name: String) -> Result<()> {
        self.notify(format!("Playing as {name}"), false);
        game.apply(Event::SetPlayerModel(name))
    }
}

/// The viewer, on the player's model.
fn viewer(game: &Game) -> Result<Viewer> {
    let content = &game.content;
    let model = player(game).map_or(DEFAULT_PLAYER, |player| &player.name);
    let texture = content.retextured.clone().filter(|(name, _)| name == model).map(|(_, texture)| texture);
    let anchored = |name: &str| content.anchored(name).unwrap_or(name.into());
    let weapon = player(game).and_then(|player| player.weapon_name()).map(anchored);
    let choice = Choice { model: anchored(model), texture, weapon, ..Choice::default() };
    Viewer::open(content.assets.clone(), choice).map(Viewer::returning_to_arena)
}
