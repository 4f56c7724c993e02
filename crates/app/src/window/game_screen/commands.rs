//! What each command does.

use arena::{Event, ModelSource};

use super::GameScreen;
use crate::content::Subject;
use crate::platform::error::Result;
use crate::platform::exit::lock;
use crate::platform::window::{CAN_CLOSE, Request, Window};
use crate::play::Command;
use crate::play::editor::Edit;
use crate::play::game::Game;
use crate::play::lessons::{LESSONS, LessonView};
use crate::play::ui::Menu;
use crate::window::aim::MouseAim;

impl GameScreen {
    /// A command that fails shows its error, and the arena carries on.
    pub(super) fn obey(&mut self, game: &mut Game, command: Command, window: &mut Window) {
        let done = self.try_to_obey(game, command, window);
        self.notices.report(done);
    }

    fn try_to_obey(&mut self, game: &mut Game, command: Command, window: &mut Window) -> Result<()> {
        let lesson_index = self.lesson.as_ref().map(|lesson| lesson.index);
        match command {
            Command::NextBounds => game.apply(Event::SetBounds(game.sim().bounds_mode().next()))?,
            Command::SetBounds(mode) => game.apply(Event::SetBounds(mode))?,
            Command::ToggleSolid => game.apply(Event::SetSolid(!game.sim().solid()))?,
            // In a lesson, the keys for more and for fewer move its sliders, and the pause is its own.
            Command::AddBots if let Some(lesson) = &mut self.lesson => lesson.nudge(0, 1.0),
            Command::RemoveBots if let Some(lesson) = &mut self.lesson => lesson.nudge(0, -1.0),
            Command::ZoomIn if let Some(lesson) = &mut self.lesson => lesson.nudge(1, 1.0),
            Command::ZoomOut if let Some(lesson) = &mut self.lesson => lesson.nudge(1, -1.0),
            Command::TogglePause if let Some(lesson) = &mut self.lesson => lesson.toggle_playing(),
            Command::AddBots => game.apply(Event::AddBots(handful(game)))?,
            Command::RemoveBots => game.apply(Event::RemoveBots(handful(game)))?,
            Command::NextModel => self.play_as_next_model(game),
            Command::NextSkin => match game.player().and_then(Subject::next_skin) {
                Some(name) => self.play_as(game, name)?,
                None => self.notices.tell("This model has no other skin."),
            },
            Command::PlayAs(name) => self.play_as(game, name)?,
            Command::Survival if game.survival().is_some() => self.restart_round(game)?,
            Command::Survival => self.enter_survival(game, window)?,

            Command::ToggleExplanation => self.composer.explain ^= true,
            Command::ToggleGhosts => self.composer.ghosts ^= true,
            Command::ToggleInterpolation => self.settings.interpolate ^= true,
            Command::ToggleShadows => self.composer.shadows ^= true,
            Command::ToggleAntialiasing => self.wants_other_antialiasing = true,
            Command::ToggleCamera => self.composer.camera.switch(),
            Command::ZoomIn => self.composer.camera.zoom_by(1.0),
            Command::ZoomOut => self.composer.camera.zoom_by(-1.0),

            Command::TogglePause => self.settings.paused ^= true,
            Command::Step => {
                self.settings.paused = true;
                game.step(self.next_input(window))?;
            }
            Command::ToggleSlowMotion => self.settings.slow_motion ^= true,

            Command::ToggleKeyList => self.settings.list_keys ^= true,
            Command::ToggleFrameGraph => self.settings.frame_graph ^= true,
            Command::ToggleFullScreen => window.request(Request::ToggleFullScreen),
            Command::ToggleMenu if self.menu.is_some() => self.menu = None,
            Command::ToggleMenu => {
                self.menu = Some(Menu::open(&game.content, lock(&self.saves).unsaved_work()))
            }
            Command::OpenViewer => self.open_viewer(game, window)?,
            Command::NextLesson => {
                let next = lesson_index.map_or(0, |index| index + 1);
                self.open_lesson(game, (next < LESSONS.len()).then_some(next), window)?;
            }
            Command::PreviousLesson => {
                self.open_lesson(game, lesson_index.unwrap_or(LESSONS.len()).checked_sub(1), window)?
            }
            Command::OpenLesson(index) => self.open_lesson(game, index, window)?,
            Command::OpenScene(path) => self.open_scene(game, &path, window)?,
            Command::ChooseFile => self.choose_file(window),
            Command::SaveRecording => self.save_recording(game)?,

            Command::ToggleBuilding => self.toggle_building(window),
            Command::Edit(edit) => self.edit(game, edit)?,
            Command::SaveLevel => self.save_level(game)?,
            Command::NameLevel => self.ask_for_a_name(window),
            Command::SaveLevelAs(name) => self.save_level_as(game, &name)?,

            Command::OpenOffer => self.open_offer(game, window)?,
            Command::DiscardOffer => self.discard_offer()?,
            Command::CloseOffer => self.offers.clear(),

            Command::Back if self.loading.is_some() => self.loading = None,
            Command::Back if self.naming.is_some() => self.naming = None,
            Command::Back if self.menu.is_some() => self.menu = None,
            Command::Back if lesson_index.is_some() => self.open_lesson(game, None, window)?,
            Command::Back if self.settings.building => self.toggle_building(window),
            Command::Back
                if let Some(scene) =
                    self.scene_before_survival.clone().filter(|_| game.survival().is_some()) =>
            {
                self.open_scene(game, &scene, window)?;
            }
            Command::Back if CAN_CLOSE => self.quit(game, window),
            Command::Back => self.try_to_obey(game, Command::ToggleMenu, window)?,
        }
        Ok(())
    }

    fn toggle_building(&mut self, window: &mut Window) {
        self.settings.building ^= true;
        self.aim = MouseAim::default();
        if self.lesson.take().is_some() {
            window.change_screen();
        }
        self.naming = None;
    }

    /// `None` goes back to the arena.
    fn open_lesson(&mut self, game: &mut Game, index: Option<usize>, window: &mut Window) -> Result<()> {
        self.set_lesson(game, index)?;
        window.change_screen();
        Ok(())
    }

    pub(in crate::window) fn set_lesson(&mut self, game: &mut Game, index: Option<usize>) -> Result<()> {
        if index.is_some() {
            // A single model has no tags to show.
            let own = game.sim().player().map(|player| game.sim().summary(player, 1.0).character);
            self.tutor = match own.filter(|&own| game.content.get(own).asset.player().is_some()) {
                Some(own) => own,
                None => game.content.character(None, None)?.0,
            };
        }
        self.lesson = index.map(LessonView::open);
        self.menu = None;
        self.naming = None;
        self.lens = None;
        self.aim = MouseAim::default();
        Ok(())
    }

    fn edit(&mut self, game: &mut Game, edit: Edit) -> Result<()> {
        // Until a frame has been drawn, there is no telling where a new thing should go.
        let Some(lens) = self.lens else { return Ok(()) };
        self.editor.obey(edit, game, &lens)
    }

    fn play_as_next_model(&mut self, game: &mut Game) {
        // A broken player must not bar the way to those after it.
        for name in game.content.players_after(game.player()) {
            match self.play_as(game, name) {
                Ok(()) => break,
                failed => self.notices.report(failed),
            }
        }
    }

    pub(super) fn play_as(&mut self, game: &mut Game, name: String) -> Result<()> {
        self.notices.tell(format!("Playing as {name}"));
        game.apply(Event::SetPlayerModel(name))
    }
}

/// How many bots one key press adds or removes: enough to be felt in a crowd too.
fn handful(game: &Game) -> u32 {
    (game.sim().actor_count() as u32 / 10).max(1)
}
