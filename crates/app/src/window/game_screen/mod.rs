//! The arena as it is played in the window: keys and mouse in, ticks, and a frame with its interface out.

mod commands;

use std::time::{Duration, Instant};

use arena::{CharacterId, Input, TICK_SECONDS};
use glam::Vec2;
use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{ModifiersState, PhysicalKey};

use super::Request;
use super::aim::MouseAim;
use super::clock::Clock;
use super::keys::{HeldKeys, direction_of, is_for_menu};
use crate::content::Character;
use crate::platform::Pointer;
use crate::platform::error::{Error, Result};
use crate::platform::terminal;
use crate::play::Command;
use crate::play::editor::Editor;
use crate::play::game::Game;
use crate::play::lessons::LessonView;
use crate::play::stage::{Composer, Moment};
use crate::play::ui::{self, FrameTimes, History, Hud, Menu, Notice, Settings};
use crate::render::{Frame, Lens};

const SLOW_MOTION: f32 = 0.125;
/// So that a killed program loses only moments of a recording.
const SAVE_EVERY: Duration = Duration::from_secs(5);
const NOTICE_LASTS: Duration = Duration::from_secs(4);
const ERROR_LASTS: Duration = Duration::from_secs(12);
const WHEEL_POINTS_A_STEP: f32 = 60.0;
/// The most time that the camera or a lesson moves on in one frame, so that the first after a rest does not leap.
const LONGEST_FRAME: f32 = 0.1;

pub(crate) struct GameScreen {
    composer: Composer,
    lens: Option<Lens>,
    pub(super) settings: Settings,
    keys: HeldKeys,
    modifiers: ModifiersState,
    pointer: Pointer,
    aim: MouseAim,
    clock: Clock,
    editor: Editor,
    /// The arena waits while one is open.
    lesson: Option<LessonView>,
    menu: Option<Menu>,
    times: FrameTimes,
    history: History,
    notice: Option<(Notice, Instant)>,
    /// What would lose edits, and is done if it is asked for again while its notice shows.
    warned_of: Option<Command>,
    /// When the recording was last saved.
    saved: Instant,
    /// The tick to quit at.
    last_tick: u64,
    /// What the interface has asked for during this frame.
    pending: Vec<Command>,
    /// Who poses for the lessons.
    tutor: CharacterId,
    /// What it asks of the window.
    pub(super) requests: Vec<Request>,
}

fn player(game: &Game) -> Option<&Character> {
    let sim = game.sim();
    Some(game.content.get(sim.summary(sim.player()?, 1.0).character))
}

impl GameScreen {
    pub fn new(game: &Game, last_tick: Option<u64>) -> Self {
        // Before the window opens, so that its first frame is prompt.
        game.content.load_drawables();
        Self {
            composer: Composer { mark_player: true, ..Composer::new(game.run.scene()) },
            lens: None,
            settings: Settings::default(),
            keys: HeldKeys::default(),
            modifiers: ModifiersState::empty(),
            pointer: Pointer { point_size: 1.0, ..Pointer::default() },
            aim: MouseAim::default(),
            clock: Clock::default(),
            editor: Editor::default(),
            lesson: None,
            menu: None,
            times: FrameTimes::default(),
            history: History::default(),
            notice: None,
            warned_of: None,
            saved: Instant::now(),
            last_tick: last_tick.unwrap_or(u64::MAX),
            pending: Vec::new(),
            tutor: CharacterId(0),
            requests: Vec::new(),
        }
    }

    pub(super) fn is_over(&self, game: &Game) -> bool {
        game.sim().tick_count() >= self.last_tick
    }

    /// Returns whether the interface should get the event too. It gets few keys, or a button that had been clicked
    /// would take the ones that play.
    pub(super) fn handle(&mut self, game: &mut Game, event: &WindowEvent) -> bool {
        match event {
            // On gaining focus, keys that are down for another window's sake arrive as presses.
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return !(event.state.is_pressed() && *is_synthetic) && self.press(game, event);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Focused(false) => self.keys.release_all(),
            WindowEvent::MouseWheel { delta, .. }
                if self.pointer.at.is_none() || self.pointer.is_over_view =>
            {
                self.composer.camera.zoom_by(match *delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => {
                        pixels.y as f32 / self.pointer.point_size / WHEEL_POINTS_A_STEP
                    }
                });
            }
            WindowEvent::DroppedFile(path) => self.open_dropped(game, path),
            _ => {}
        }
        true
    }

    fn press(&mut self, game: &mut Game, event: &KeyEvent) -> bool {
        let PhysicalKey::Code(key) = event.physical_key else { return false };
        let (is_pressed, shift) = (event.state.is_pressed(), self.modifiers.shift_key());
        let for_menu = self.menu.is_some() && is_for_menu(key);
        let letter = event
            .logical_key
            .to_text()
            .filter(|_| self.modifiers.control_key() || self.modifiers.super_key());
        let for_builder = Command::of_builder(key, letter, shift)
            .filter(|_| self.settings.building && self.lesson.is_none());
        if !event.repeat {
            self.keys.set(key, is_pressed && !for_menu && for_builder.is_none());
        }
        if let Some(command) = for_builder
            .or(Command::of(key, shift))
            .filter(|command| is_pressed && (!event.repeat || command.repeats()))
        {
            self.obey(game, command);
        }
        for_menu
    }

    /// Shows an error, and carries on.
    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            terminal::error(&error);
            self.notify(error.to_string(), true);
        }
    }

    fn notify(&mut self, text: String, is_error: bool) {
        let until = Instant::now() + if is_error { ERROR_LASTS } else { NOTICE_LASTS };
        (self.notice, self.warned_of) = (Some((Notice { text, is_error }, until)), None);
    }

    fn next_input(&mut self) -> Input {
        self.aim.add_to(self.keys.next_input())
    }

    /// Lays out the interface and composes the frame, `seconds` after the last one.
    pub(super) fn show(&mut self, game: &mut Game, ui: &mut egui::Ui, seconds: f32) {
        let (context, mut commands) = (ui.ctx().clone(), Vec::new());
        if let Some(lesson) = &mut self.lesson {
            ui::lesson_panel(ui, lesson, &mut commands);
        }
        let area = ui.available_rect_before_wrap();
        self.pointer = self.pointer.next(&context, area);
        let viewport = [area.left(), area.top(), area.width(), area.height()]
            .map(|points| (points * self.pointer.point_size).round() as u32);
        let before = self.lesson.as_ref().and_then(|lesson| lesson.explanation.clone());
        self.update(game, seconds, crate::render::extent([viewport[2], viewport[3]]).max(Vec2::ONE));

        self.lesson.iter_mut().for_each(|lesson| lesson.frame.viewport = Some(viewport));
        let (labels, icon) = match &self.lesson {
            Some(lesson) => (&lesson.labels, lesson.cursor_icon()),
            None if self.settings.building => (&self.composer.labels, self.editor.cursor_icon()),
            None if self.aim.is_aiming() => (&self.composer.labels, egui::CursorIcon::Crosshair),
            None => (&self.composer.labels, egui::CursorIcon::Default),
        };
        if self.pointer.is_over_view {
            context.set_cursor_icon(icon);
        }
        let hud = Hud {
            game,
            player: player(game),
            composer: &self.composer,
            settings: &self.settings,
            editor: &self.editor,
            history: &self.history,
            notice: self.notice.as_ref().map(|(notice, _)| notice),
        };
        let cards = hud.show(&context, self.lesson.is_some(), self.menu.as_mut(), &mut commands);
        if let Some(lens) = &self.lens {
            ui::paint_labels(&ui.painter_at(area), area.min, lens, labels, cards);
        }

        let is_moving = match &self.lesson {
            // The panel was laid out before the lesson moved on.
            Some(lesson) => lesson.explanation != before || self.keys.is_any_down(),
            None => !self.settings.paused || self.composer.camera.is_moving(),
        };
        if is_moving || !commands.is_empty() {
            context.request_repaint();
        } else if let Some((_, until)) = self.notice {
            context.request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
        self.pending.extend(commands);
    }

    /// Moves on by `seconds`, and composes a frame of `size` pixels.
    fn update(&mut self, game: &mut Game, seconds: f32, size: Vec2) {
        let (started, point_size) = (Instant::now(), self.pointer.point_size);
        if self.notice.take_if(|(_, until)| *until < started).is_some() {
            self.warned_of = None;
        }
        if let Some(lesson) = &mut self.lesson {
            let (keys, figure) = (
                direction_of(self.keys.next_input()) * seconds.min(LONGEST_FRAME),
                game.content.drawable(self.tutor),
            );
            lesson.frame.point_size = point_size;
            self.lens = Some(lesson.compose(&game.content, figure, &self.pointer, keys, size));
            return;
        }
        match self.lens {
            Some(lens) if self.settings.building => {
                let pointed = self.editor.point(&self.pointer, game, &lens);
                self.report(pointed);
            }
            Some(lens) => self.aim.follow(&self.pointer, &lens, game.sim(), seconds),
            None => {}
        }
        let ticks = self.tick(game, seconds);
        let ticked = Instant::now();

        // Paused on the newest tick, the picture and its numbers agree exactly with the hits.
        let alpha = if self.settings.paused { 1.0 } else { self.clock.alpha() };
        let moment = Moment { alpha, interpolate: self.settings.interpolate };
        self.composer.frame.point_size = point_size;
        self.lens =
            Some(self.composer.compose(game.sim(), &game.content, moment, size, seconds.min(LONGEST_FRAME)));
        if self.settings.building {
            self.editor.draw(&mut self.composer.frame, game.sim(), alpha);
        } else if !game.run.replaying() {
            self.aim.draw(&mut self.composer.frame, game.sim(), alpha);
        }
        self.times = FrameTimes {
            interval: seconds,
            tick: (ticked - started).as_secs_f32(),
            prepare: ticked.elapsed().as_secs_f32(),
            draw: 0.0,
            simulated: ticks as f32 * TICK_SECONDS,
        };

        if self.saved.elapsed() > SAVE_EVERY {
            let saved = game.save();
            self.report(saved);
            self.saved = Instant::now();
        }
    }

    fn tick(&mut self, game: &mut Game, seconds: f32) -> u32 {
        let speed = match (self.settings.paused, self.settings.slow_motion) {
            (true, _) => 0.0,
            (false, true) => SLOW_MOTION,
            (false, false) => 1.0,
        };
        let (was_replaying, mut clock) = (game.run.replaying(), std::mem::take(&mut self.clock));
        let ticks = clock.advance(seconds, speed, || {
            let started = Instant::now();
            if game.sim().tick_count() < self.last_tick {
                game.step(self.next_input())?;
            }
            Ok::<_, Error>(started.elapsed())
        });
        self.clock = clock;
        if was_replaying && !game.run.replaying() {
            let differences = game.run.differences();
            let text = format!("The replay has ended; the keys are yours. {}", differences.join(". "));
            self.notify(text, !differences.is_empty());
        }
        ticks.unwrap_or_else(|error| {
            self.report(Err(error));
            0
        })
    }

    pub(super) fn frame(&self) -> &Frame {
        self.lesson.as_ref().map_or(&self.composer.frame, |lesson| &lesson.frame)
    }

    /// Call when a frame has been drawn, with the whole time that it took.
    pub(super) fn end_frame(&mut self, game: &mut Game, took: Duration) {
        if !self.settings.paused && self.lesson.is_none() {
            let draw = (took.as_secs_f32() - self.times.tick - self.times.prepare).max(0.0);
            self.history.push(FrameTimes { draw, ..self.times });
        }
        // Only now, since one may replace the frame that was being drawn.
        std::mem::take(&mut self.pending).into_iter().for_each(|command| self.obey(game, command));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::play::game::Setup;
    use std::path::Path;

    const SIZE: Vec2 = Vec2::new(320.0, 240.0);

    fn drop_on(screen: &mut GameScreen, game: &mut Game, path: std::path::PathBuf) -> (String, bool) {
        screen.handle(game, &WindowEvent::DroppedFile(path));
        let tick = game.sim().tick_count();
        screen.update(game, 0.05, SIZE);
        assert!(game.sim().tick_count() > tick, "the arena stopped");
        (player(game).unwrap().short_name().into(), screen.notice.as_ref().unwrap().0.is_error)
    }

    #[test]
    fn a_dropped_model_is_played_and_a_bad_one_only_shows_its_error() {
        let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models");
        let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
        let mut screen = GameScreen::new(game, None);
        assert_eq!(drop_on(&mut screen, game, assets.join("players/wisp")), ("wisp".into(), false));
        assert_eq!(
            drop_on(&mut screen, game, assets.join("players/bastion/upper.md3")),
            ("bastion".into(), false)
        );
        assert_eq!(
            drop_on(&mut screen, game, assets.join("players/wisp/default.png")),
            ("bastion".into(), true)
        );
        assert_eq!(
            drop_on(&mut screen, game, assets.join("weapons2/pulser/pulser.md3")),
            ("pulser".into(), false)
        );

        let (folder, wisp) =
            (tempfile::tempdir().unwrap(), md3::Asset::load(&game.content.assets.files, "wisp"));
        let glb = folder.path().join("ada.glb");
        std::fs::write(&glb, md3::gltf::export(&wisp.unwrap(), None).unwrap().glb).unwrap();
        assert_eq!(drop_on(&mut screen, game, glb), ("ada".into(), false));
    }

    #[test]
    fn the_wheel_zooms_by_points_whatever_the_scale_factor() {
        let distance_after = |pixels: f64, scale_factor| {
            let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
            let mut screen = GameScreen::new(game, None);
            screen.pointer.point_size = scale_factor;
            screen.update(game, 0.0, SIZE);
            let (device_id, delta) =
                (winit::event::DeviceId::dummy(), MouseScrollDelta::PixelDelta((0.0, pixels).into()));
            screen.handle(
                game,
                &WindowEvent::MouseWheel { device_id, delta, phase: winit::event::TouchPhase::Moved },
            );
            screen.update(game, 0.1, SIZE);
            screen.frame().camera.distance()
        };
        assert_eq!(distance_after(120.0, 2.0), distance_after(60.0, 1.0));
        assert!(distance_after(120.0, 1.0) < distance_after(60.0, 1.0));
    }

    #[test]
    fn the_model_and_skin_keys_go_round_them_all() {
        let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
        let mut screen = GameScreen::new(game, None);
        let mut press = |command| {
            screen.obey(game, command);
            player(game).unwrap().name.clone()
        };
        assert_eq!([const { Command::NextModel }; 3].map(&mut press), ["wisp", "bastion", "vanguard"]);
        assert_eq!(
            [const { Command::NextSkin }; 3].map(&mut press),
            ["vanguard/green", "vanguard/white", "vanguard/default"]
        );
    }
}
