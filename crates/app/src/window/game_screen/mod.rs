//! The arena as it is played in the window: keys and mouse in, ticks, and a frame with its interface out.

mod commands;
mod files;
mod input;
mod loading;
mod notices;
mod survival;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use arena::CharacterId;
use glam::Vec2;
use loading::Loaded;
use notices::Notices;

use super::aim::MouseAim;
use super::ticks::Ticker;
use crate::platform::Pointer;
use crate::platform::clock::{FrameTime, Instant};
use crate::platform::error::{Error, Result};
use crate::platform::exit::lock;
use crate::platform::input::Keyboard;
use crate::platform::jobs::Job;
use crate::platform::terminal;
use crate::platform::window::{Request, Window};
use crate::play::Command;
use crate::play::editor::Editor;
use crate::play::game::Game;
use crate::play::keys::{Keys, take_input};
use crate::play::lessons::{LESSONS, LessonInput, LessonView};
use crate::play::saving::{Saves, UnsavedWork};
use crate::play::scene_files::bundled_name;
use crate::play::stage::{Composer, Moment};
use crate::play::survival::BestScore;
use crate::play::ui::{self, FrameTimes, History, Hud, Menu, Settings};
use crate::render::{Frame, Lens, Renderer, detail_for};
use crate::viewer::Viewer;

const SLOW_MOTION: f32 = 0.125;

pub(super) struct GameScreen {
    pub settings: Settings,
    /// A viewer that has been opened, for the window to show in this screen's place.
    pub wanted_viewer: Option<Box<Viewer>>,
    pub wants_other_antialiasing: bool,

    keys: Keys,
    pointer: Pointer,
    aim: MouseAim,
    /// What the interface has asked for during this frame.
    pending: Vec<Command>,

    ticker: Ticker,
    /// The tick to quit at.
    last_tick: u64,
    composer: Composer,
    /// How the newest frame maps pixels to the floor.
    lens: Option<Lens>,
    times: FrameTimes,
    history: History,

    /// The level's best score, in a round of survival that counts for it.
    best: Option<BestScore>,
    /// The scene that the survival key was pressed in, which Esc goes back to.
    scene_before_survival: Option<PathBuf>,
    /// The name that the scene was opened by, if it is a bundled one.
    bundled_scene: Option<String>,

    editor: Editor,
    /// The lesson that is open. The arena waits meanwhile.
    lesson: Option<LessonView>,
    /// The character who poses for the lessons.
    tutor: CharacterId,
    menu: Option<Menu>,
    notices: Notices,
    /// What is being opened. The arena waits meanwhile, and takes no command but to cancel.
    loading: Option<Job<Loaded>>,

    saves: Arc<Mutex<Saves>>,
    is_recording: bool,
    /// The level's name, while it is being typed.
    naming: Option<String>,
    /// What earlier runs left unsaved, the newest first.
    offers: Vec<UnsavedWork>,
}

impl GameScreen {
    pub fn new(game: &Game, saves: Arc<Mutex<Saves>>, last_tick: u64) -> Self {
        // Before the window opens, so that its first frame is prompt.
        game.content.load_drawables();
        let is_recording = lock(&saves).is_recording();
        Self {
            settings: Settings::default(),
            wanted_viewer: None,
            wants_other_antialiasing: false,
            keys: Keys::default(),
            pointer: Pointer { point_size: 1.0, ..Pointer::default() },
            aim: MouseAim::default(),
            pending: Vec::new(),
            ticker: Ticker::default(),
            last_tick,
            composer: Composer { mark_player: true, ..Composer::new(game.run.scene()) },
            lens: None,
            times: FrameTimes::default(),
            history: History::default(),
            best: survival::best_score_for(game),
            scene_before_survival: None,
            bundled_scene: game.setup.scene.as_deref().and_then(bundled_name),
            editor: Editor::default(),
            lesson: None,
            tutor: CharacterId(0),
            menu: None,
            notices: Notices::default(),
            loading: None,
            saves,
            is_recording,
            naming: None,
            offers: Vec::new(),
        }
    }

    /// Shows an error that came from outside the screen.
    pub fn report(&mut self, error: Error) {
        self.notices.report(Err(error));
    }

    /// Moves on by `time`, lays out the interface and composes the frame.
    pub fn show(&mut self, game: &mut Game, ui: &mut egui::Ui, time: FrameTime, window: &mut Window) {
        self.keys.follow(&window.keyboard.layout);
        self.settings.full_screen = window.is_full_screen;
        let mut commands = Vec::new();
        let blanks =
            self.lesson.as_mut().map(|lesson| ui::lesson_panel(ui, lesson, &self.keys, &mut commands));
        let area = ui.available_rect_before_wrap();
        self.pointer = self.pointer.next(ui.ctx(), area);
        let viewport = [area.left(), area.top(), area.width(), area.height()]
            .map(|points| (points * self.pointer.point_size).round() as u32);
        let size = crate::render::extent([viewport[2], viewport[3]]).max(Vec2::ONE);

        let is_moving = if self.lesson.is_some() {
            self.update_lesson(game, time.seconds, viewport, size, &mut window.keyboard)
        } else {
            self.update_arena(game, time, size, &mut window.keyboard);
            self.is_playing(game) || self.composer.camera.is_moving()
        };
        if let Some((blanks, lesson)) = blanks.zip(self.lesson.as_ref()) {
            blanks.fill_in(&lesson.reading);
        }
        if self.pointer.is_over_view {
            ui.ctx().set_cursor_icon(self.cursor_icon());
        }
        self.show_hud(game, ui, area, &mut commands);
        if let Some(job) = &self.loading {
            commands.clear();
            commands.extend(ui::show_progress(ui.ctx(), job).then_some(Command::Back));
        }

        if is_moving || !commands.is_empty() {
            ui.ctx().request_repaint();
        } else if let Some((_, time_left)) = self.notices.current() {
            ui.ctx().request_repaint_after(time_left);
        }
        self.pending.extend(commands);
    }

    /// Whether the arena's time is passing. The sandbox goes on while the user is busy, but survival waits.
    fn is_playing(&self, game: &Game) -> bool {
        let waits = self.is_user_busy() && game.survival().is_some();
        !self.settings.paused && self.lesson.is_none() && self.loading.is_none() && !waits
    }

    /// Whether the user is building, or reading the menu.
    fn is_user_busy(&self) -> bool {
        self.settings.building || self.menu.is_some()
    }

    /// The link that leads to what is in view. It is empty if none does.
    pub fn link(&self) -> String {
        match (&self.lesson, &self.bundled_scene) {
            (Some(lesson), _) => format!("lesson={}", LESSONS[lesson.index].name),
            (None, Some(scene)) => format!("scene={scene}"),
            (None, None) => String::new(),
        }
    }

    /// Takes in what the renderer can do.
    pub fn note_renderer(&mut self, renderer: &Renderer) {
        self.settings.antialiasing = renderer.is_antialiased();
        self.composer.detail = detail_for(renderer.gpu());
    }

    fn cursor_icon(&self) -> egui::CursorIcon {
        match &self.lesson {
            Some(lesson) => lesson.cursor_icon(),
            None if self.settings.building => self.editor.cursor_icon(),
            None if self.aim.is_aiming() => egui::CursorIcon::Crosshair,
            None => egui::CursorIcon::Default,
        }
    }

    fn show_hud(&mut self, game: &Game, ui: &egui::Ui, area: egui::Rect, commands: &mut Vec<Command>) {
        let hud = Hud {
            game,
            composer: &self.composer,
            settings: &self.settings,
            editor: &self.editor,
            keys: &self.keys,
            best: self.best.as_ref(),
            history: &self.history,
            slowed_to: self.ticker.slowed_to(),
            notice: self.notices.current().map(|(notice, _)| notice),
            offers: &self.offers,
            is_recording: self.is_recording,
            is_in_lesson: self.lesson.is_some(),
        };
        let cards = hud.show(ui.ctx(), self.menu.as_mut(), self.naming.as_mut(), commands);
        let labels = self.lesson.as_ref().map_or(&self.composer.labels, |lesson| &lesson.labels);
        if let Some(lens) = &self.lens {
            ui::paint_labels(&ui.painter_at(area), area.min, lens, labels, cards);
        }
    }

    /// Returns whether the lesson needs another frame.
    fn update_lesson(
        &mut self,
        game: &Game,
        seconds: f32,
        viewport: [u32; 4],
        size: Vec2,
        keyboard: &mut Keyboard,
    ) -> bool {
        let Some(lesson) = &mut self.lesson else { return false };
        let input = LessonInput { pointer: self.pointer, held: take_input(keyboard), seconds };
        self.lens = Some(lesson.compose(game.content.drawable(self.tutor), input, size));
        lesson.frame.viewport = Some(viewport);
        lesson.needs_another_frame() || keyboard.is_any_held()
    }

    /// Moves on by `time`, and composes a frame of `size` pixels.
    fn update_arena(&mut self, game: &mut Game, time: FrameTime, size: Vec2, keyboard: &mut Keyboard) {
        let started = Instant::now();
        if self.loading.is_none() {
            self.follow_pointer(game, time.seconds);
        }
        if self.is_playing(game) {
            self.tick(game, time, keyboard);
        } else {
            self.ticker.pause();
        }
        self.editor.follow_script(game);
        self.keep_best_score(game);
        let ticked = Instant::now();
        self.compose(game, time.seconds, size);
        self.times = FrameTimes {
            interval: time.real_seconds,
            tick: (ticked - started).as_secs_f32(),
            prepare: ticked.elapsed().as_secs_f32(),
            draw: 0.0,
        };
    }

    fn follow_pointer(&mut self, game: &mut Game, seconds: f32) {
        let is_over_interface = self.pointer.at.is_some() && !self.pointer.is_over_view;
        if !is_over_interface {
            let point = self.pointer.at.zip(self.lens).and_then(|(pixel, lens)| lens.point_at(pixel, 0.0));
            self.composer.camera.zoom_at(self.pointer.wheel_notches, point);
        }
        let Some(lens) = self.lens else { return };
        if self.settings.building {
            self.notices.report(self.editor.point(&self.pointer, game, &lens));
        } else {
            self.aim.follow(&self.pointer, &lens, game.sim(), self.ticker.alpha(), seconds);
        }
    }

    /// Runs the ticks that are due.
    fn tick(&mut self, game: &mut Game, time: FrameTime, keyboard: &mut Keyboard) {
        let speed = if self.settings.slow_motion { SLOW_MOTION } else { 1.0 };
        let was_replaying = game.run.replaying();
        let truce = self.truce();
        let ticked: Result<()> = self.ticker.advance(time, speed, || {
            let started = Instant::now();
            if game.sim().tick_count() < self.last_tick {
                game.step(self.aim.add_to(take_input(keyboard)) | truce)?;
                let sim = game.sim();
                if game.run.recorded_end() == Some(sim.tick_count()) {
                    terminal::note(format_args!(
                        "replayed {} ticks, hash {:016x}",
                        sim.tick_count(),
                        sim.hash()
                    ));
                }
            }
            Ok(started.elapsed())
        });
        if was_replaying && !game.run.replaying() {
            self.tell_of_replays_end(game);
        }
        self.notices.report(ticked);
    }

    fn tell_of_replays_end(&mut self, game: &Game) {
        const ENDED: &str = "The replay has ended; the keys are yours.";
        match &game.run.differences()[..] {
            [] => self.notices.tell(ENDED),
            differences => self.notices.warn(format!("{ENDED} {}", differences.join(". "))),
        }
    }

    fn compose(&mut self, game: &Game, seconds: f32, size: Vec2) {
        let alpha = self.ticker.alpha();
        let moment = Moment { alpha, interpolate: self.settings.interpolate };
        self.composer.frame.point_size = self.pointer.point_size;
        self.lens = Some(self.composer.compose(game, moment, size, seconds));
        if self.settings.building {
            self.editor.draw(&mut self.composer.frame, game.sim(), alpha);
        } else if !game.run.replaying() {
            self.aim.draw(&mut self.composer.frame, game.sim(), alpha);
        }
    }

    pub fn frame(&self) -> &Frame {
        self.lesson.as_ref().map_or(&self.composer.frame, |lesson| &lesson.frame)
    }

    /// Call when a frame has been drawn, with the whole time that it took.
    pub fn end_frame(&mut self, game: &mut Game, took: Duration, window: &mut Window) {
        if self.is_playing(game) && self.times.interval > 0.0 {
            let draw = (took.as_secs_f32() - self.times.tick - self.times.prepare).max(0.0);
            self.history.push(FrameTimes { draw, ..self.times });
        }
        // Only now, since a command may replace the frame that was being drawn.
        for command in std::mem::take(&mut self.pending) {
            self.obey(game, command, window);
        }
        self.finish_loading(game, Duration::ZERO, window);
        if game.sim().tick_count() >= self.last_tick {
            window.request(Request::Close);
        }
    }
}
