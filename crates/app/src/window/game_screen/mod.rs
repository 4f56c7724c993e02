//! The arena as it is played in the window: keys and mouse in, ticks, and a frame with its interface out.

mod commands;
mod files;
mod input;
mod notices;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use arena::{CharacterId, TICK_SECONDS};
use glam::Vec2;
use notices::Notices;
use winit::keyboard::ModifiersState;

use super::Request;
use super::aim::MouseAim;
use super::clock::Clock;
use super::keys::{HeldKeys, direction_of};
use crate::platform::Pointer;
use crate::platform::error::{Error, Result};
use crate::platform::exit::lock;
use crate::play::Command;
use crate::play::editor::Editor;
use crate::play::game::Game;
use crate::play::lessons::LessonView;
use crate::play::saving::{Saves, UnsavedWork};
use crate::play::stage::{Composer, Moment};
use crate::play::ui::{self, FrameTimes, History, Hud, Menu, Settings};
use crate::render::{Frame, Lens};

const SLOW_MOTION: f32 = 0.125;
/// The most time that the camera or a lesson moves on in one frame, so that the first after a rest does not leap.
const MAX_FRAME_SECONDS: f32 = 0.1;

pub(super) struct GameScreen {
    pub settings: Settings,
    /// What the screen asks of the window.
    pub requests: Vec<Request>,

    keys: HeldKeys,
    modifiers: ModifiersState,
    pointer: Pointer,
    aim: MouseAim,
    /// What the interface has asked for during this frame.
    pending: Vec<Command>,

    clock: Clock,
    /// The tick to quit at.
    last_tick: u64,
    composer: Composer,
    /// How the newest frame maps pixels to the floor.
    lens: Option<Lens>,
    times: FrameTimes,
    history: History,

    editor: Editor,
    /// The lesson that is open. The arena waits meanwhile.
    lesson: Option<LessonView>,
    /// The character who poses for the lessons.
    tutor: CharacterId,
    menu: Option<Menu>,
    notices: Notices,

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
            requests: Vec::new(),
            keys: HeldKeys::default(),
            modifiers: ModifiersState::empty(),
            pointer: Pointer { point_size: 1.0, ..Pointer::default() },
            aim: MouseAim::default(),
            pending: Vec::new(),
            clock: Clock::default(),
            last_tick,
            composer: Composer { mark_player: true, ..Composer::new(game.run.scene()) },
            lens: None,
            times: FrameTimes::default(),
            history: History::default(),
            editor: Editor::default(),
            lesson: None,
            tutor: CharacterId(0),
            menu: None,
            notices: Notices::default(),
            saves,
            is_recording,
            naming: None,
            offers: Vec::new(),
        }
    }

    pub fn is_over(&self, game: &Game) -> bool {
        game.sim().tick_count() >= self.last_tick
    }

    /// Shows an error that came from outside the screen.
    pub fn report(&mut self, error: Error) {
        self.notices.report(Err(error));
    }

    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub fn show(&mut self, game: &mut Game, ui: &mut egui::Ui, seconds: f32) {
        let mut commands = Vec::new();
        if let Some(lesson) = &mut self.lesson {
            ui::lesson_panel(ui, lesson, &mut commands);
        }
        let area = ui.available_rect_before_wrap();
        self.pointer = self.pointer.next(ui.ctx(), area);
        let viewport = [area.left(), area.top(), area.width(), area.height()]
            .map(|points| (points * self.pointer.point_size).round() as u32);
        let size = crate::render::extent([viewport[2], viewport[3]]).max(Vec2::ONE);

        let is_moving = if self.lesson.is_some() {
            self.update_lesson(game, seconds, viewport, size)
        } else {
            self.update_arena(game, seconds, size);
            !self.settings.paused || self.composer.camera.is_moving()
        };
        if self.pointer.is_over_view {
            ui.ctx().set_cursor_icon(self.cursor_icon());
        }
        self.show_hud(game, ui, area, &mut commands);

        if is_moving || !commands.is_empty() {
            ui.ctx().request_repaint();
        } else if let Some((_, time_left)) = self.notices.current() {
            ui.ctx().request_repaint_after(time_left);
        }
        self.pending.extend(commands);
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
            history: &self.history,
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
    fn update_lesson(&mut self, game: &Game, seconds: f32, viewport: [u32; 4], size: Vec2) -> bool {
        let Some(lesson) = &mut self.lesson else { return false };
        let explanation_shown = lesson.explanation.clone();
        let keys = direction_of(self.keys.next_input()) * seconds.min(MAX_FRAME_SECONDS);
        let figure = game.content.drawable(self.tutor);
        lesson.frame.point_size = self.pointer.point_size;
        self.lens = Some(lesson.compose(&game.content, figure, &self.pointer, keys, size));
        lesson.frame.viewport = Some(viewport);
        // The panel was laid out before the lesson moved on.
        lesson.explanation != explanation_shown || self.keys.is_any_down()
    }

    /// Moves on by `seconds`, and composes a frame of `size` pixels.
    fn update_arena(&mut self, game: &mut Game, seconds: f32, size: Vec2) {
        let started = Instant::now();
        self.follow_pointer(game, seconds);
        let ticks = self.tick(game, seconds);
        let ticked = Instant::now();
        self.compose(game, seconds, size);
        self.times = FrameTimes {
            interval: seconds,
            tick: (ticked - started).as_secs_f32(),
            prepare: ticked.elapsed().as_secs_f32(),
            draw: 0.0,
            simulated: ticks as f32 * TICK_SECONDS,
        };
    }

    fn follow_pointer(&mut self, game: &mut Game, seconds: f32) {
        let Some(lens) = self.lens else { return };
        if self.settings.building {
            self.notices.report(self.editor.point(&self.pointer, game, &lens));
        } else {
            self.aim.follow(&self.pointer, &lens, game.sim(), seconds);
        }
    }

    /// Runs the ticks that are due, and returns how many they were.
    fn tick(&mut self, game: &mut Game, seconds: f32) -> u32 {
        let speed = match self.settings {
            Settings { paused: true, .. } => 0.0,
            Settings { slow_motion: true, .. } => SLOW_MOTION,
            _ => 1.0,
        };
        let was_replaying = game.run.replaying();
        let ticks: Result<u32> = self.clock.advance(seconds, speed, || {
            let started = Instant::now();
            if game.sim().tick_count() < self.last_tick {
                game.step(self.aim.add_to(self.keys.next_input()))?;
            }
            Ok(started.elapsed())
        });
        self.editor.follow_script(game);
        if was_replaying && !game.run.replaying() {
            self.tell_of_replays_end(game);
        }
        ticks.unwrap_or_else(|error| {
            self.report(error);
            0
        })
    }

    fn tell_of_replays_end(&mut self, game: &Game) {
        const ENDED: &str = "The replay has ended; the keys are yours.";
        match &game.run.differences()[..] {
            [] => self.notices.tell(ENDED),
            differences => self.notices.warn(format!("{ENDED} {}", differences.join(". "))),
        }
    }

    fn compose(&mut self, game: &Game, seconds: f32, size: Vec2) {
        // Paused on the newest tick, the picture and its numbers agree exactly with the hits.
        let alpha = if self.settings.paused { 1.0 } else { self.clock.alpha() };
        let moment = Moment { alpha, interpolate: self.settings.interpolate };
        self.composer.frame.point_size = self.pointer.point_size;
        self.lens = Some(self.composer.compose(
            game.sim(),
            &game.content,
            moment,
            size,
            seconds.min(MAX_FRAME_SECONDS),
        ));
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
    pub fn end_frame(&mut self, game: &mut Game, took: Duration) {
        if !self.settings.paused && self.lesson.is_none() {
            let draw = (took.as_secs_f32() - self.times.tick - self.times.prepare).max(0.0);
            self.history.push(FrameTimes { draw, ..self.times });
        }
        // Only now, since a command may replace the frame that was being drawn.
        for command in std::mem::take(&mut self.pending) {
            self.obey(game, command);
        }
    }
}
