//! The arena as it is played in the window: keys in, ticks, and a frame out.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::Request;
use super::clock::Clock;
use super::keys::{Command, HeldKeys};
use crate::content::{Character, Choice, DEFAULT_PLAYER};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::output::{self, OutputFile};
use crate::render::{Frame, Lens, extent};
use crate::stage::{Composer, Moment};
use crate::ui::{self, FrameTimes, History, Hud, Notice};
use crate::viewer::Viewer;
use arena::{Event, TICK_SECONDS};

const SLOW_MOTION: f32 = 0.125;
/// So that a killed program loses only moments of a recording.
const SAVE_EVERY: Duration = Duration::from_secs(5);
const NOTICE_LASTS: Duration = Duration::from_secs(3);
const ERROR_LASTS: Duration = Duration::from_secs(12);
const WHEEL_PIXELS_A_STEP: f32 = 60.0;

pub(crate) struct GameScreen {
    game: Game,
    composer: Composer,
    lens: Option<Lens>,
    keys: HeldKeys,
    clock: Clock,
    paused: bool,
    slow_motion: bool,
    interpolate: bool,
    list_keys: bool,
    times: FrameTimes,
    history: History,
    notice: Option<(Notice, Instant)>,
    /// Where the recording goes, and when it was last saved.
    record: Option<(PathBuf, Instant)>,
    /// The tick to quit at.
    last_tick: u64,
}

impl GameScreen {
    pub fn new(game: Game, record: Option<PathBuf>, last_tick: Option<u64>) -> Self {
        // Before the window opens, so that its first frame is prompt.
        game.content.load_drawables();
        Self {
            composer: Composer { mark_player: true, ..Composer::new(game.run.scene()) },
            game,
            lens: None,
            keys: HeldKeys::default(),
            clock: Clock::default(),
            paused: false,
            slow_motion: false,
            interpolate: true,
            list_keys: true,
            times: FrameTimes::default(),
            history: History::default(),
            notice: None,
            record: record.map(|path| (path, Instant::now())),
            last_tick: last_tick.unwrap_or(u64::MAX),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.game.sim().tick_count() >= self.last_tick
    }

    pub(super) fn handle(&mut self, event: &WindowEvent) -> Option<Request> {
        match *event {
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat, .. },
                is_synthetic,
                ..
            } => {
                // On gaining focus, keys that are down for another window's sake arrive as presses.
                if state.is_pressed() && is_synthetic {
                    return None;
                }
                if !repeat {
                    self.keys.set(key, state.is_pressed());
                }
                let command =
                    Command::of(key).filter(|command| state.is_pressed() && (!repeat || command.repeats()));
                return self.obey(command?);
            }
            WindowEvent::Focused(false) => self.keys.release_all(),
            WindowEvent::MouseWheel { delta, .. } => self.composer.camera.zoom_by(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / WHEEL_PIXELS_A_STEP,
            }),
            WindowEvent::DroppedFile(ref path) => self.play_as_file(path),
            _ => {}
        }
        None
    }

    fn obey(&mut self, command: Command) -> Option<Request> {
        let sim = self.game.sim();
        // A key press is felt in a crowd too.
        let handful = (sim.actor_count() as u32 / 10).max(1);
        match command {
            Command::NextBounds => self.apply(Event::SetBounds(sim.bounds_mode().next())),
            Command::ToggleSolid => self.apply(Event::SetSolid(!sim.solid())),
            Command::AddBots => self.apply(Event::AddBots(handful)),
            Command::RemoveBots => self.apply(Event::RemoveBots(handful)),
            Command::NextModel => {
                // A broken player must not bar the way to those after it.
                _ = self.game.content.players_after(self.player()).into_iter().any(|name| self.play_as(name));
            }
            Command::NextSkin => match self.player().and_then(Character::next_skin) {
                Some(name) => _ = self.play_as(name),
                None => self.notify("This model has no other skin.".into(), false),
            },
            Command::ToggleExplanation => self.composer.explain ^= true,
            Command::ToggleGhosts => self.composer.ghosts ^= true,
            Command::ToggleInterpolation => self.interpolate ^= true,
            Command::ToggleCamera => self.composer.camera.switch(),
            Command::ZoomIn => self.composer.camera.zoom_by(1.0),
            Command::ZoomOut => self.composer.camera.zoom_by(-1.0),
            Command::TogglePause => self.paused ^= true,
            Command::Step => {
                self.paused = true;
                let stepped = self.game.step(self.keys.next_input());
                self.report(stepped);
            }
            Command::ToggleSlowMotion => self.slow_motion ^= true,
            Command::ToggleKeyList => self.list_keys ^= true,
            Command::OpenViewer => {
                self.keys.release_all();
                match self.viewer() {
                    Ok(viewer) => return Some(Request::Show(Box::new(viewer))),
                    Err(error) => self.report(Err(error)),
                }
            }
            Command::Quit => return Some(Request::Quit),
        }
        None
    }

    fn player(&self) -> Option<&Character> {
        let sim = self.game.sim();
        Some(self.game.content.get(sim.summary(sim.player()?, 1.0).character))
    }

    fn play_as_file(&mut self, path: &Path) {
        match crate::content::name_of_dropped(path) {
            Ok(name) => {
                // It may have been mended or changed since it was last dropped.
                self.game.content.forget(&name);
                self.play_as(name);
            }
            Err(error) => self.report(Err(error)),
        }
    }

    /// Returns whether the model loaded.
    fn play_as(&mut self, name: String) -> bool {
        self.notify(format!("Playing as {name}"), false);
        let changed = self.game.apply(Event::SetPlayerModel(name));
        let loaded = changed.is_ok();
        self.report(changed);
        loaded
    }

    fn apply(&mut self, event: Event) {
        let applied = self.game.apply(event);
        self.report(applied);
    }

    /// Shows an error, and carries on.
    fn report(&mut self, result: Result<()>) {
        if let Err(error) = result {
            output::note(format_args!("error: {error}"));
            self.notify(error.to_string(), true);
        }
    }

    fn notify(&mut self, text: String, is_error: bool) {
        let until = Instant::now() + if is_error { ERROR_LASTS } else { NOTICE_LASTS };
        self.notice = Some((Notice { text, is_error }, until));
    }

    /// The viewer, on the player's model.
    fn viewer(&self) -> Result<Viewer> {
        let content = &self.game.content;
        let model = self.player().map_or(DEFAULT_PLAYER, |player| &player.name);
        let texture =
            content.retextured.clone().filter(|(name, _)| name == model).map(|(_, texture)| texture);
        let weapon = self.player().and_then(|player| player.weapon_name()).map(|name| content.anchored(name));
        let choice = Choice { model: content.anchored(model), texture, weapon, skin: None };
        Viewer::open(content.assets.clone(), choice).map(Viewer::returning_to_arena)
    }

    /// Moves on by `seconds` and composes a frame of `size` pixels.
    pub(super) fn update(&mut self, seconds: f32, size: [u32; 2], point_size: f32) {
        let started = Instant::now();
        let ticks = self.tick(seconds);
        let ticked = Instant::now();

        // Paused on the newest tick, the picture and its numbers agree exactly with the hits.
        let moment = Moment {
            alpha: if self.paused { 1.0 } else { self.clock.alpha() },
            interpolate: self.interpolate,
        };
        self.composer.frame.point_size = point_size;
        self.lens = Some(self.composer.compose(
            self.game.sim(),
            &self.game.content,
            moment,
            extent(size),
            seconds.min(0.1),
        ));
        self.times = FrameTimes {
            interval: seconds,
            tick: (ticked - started).as_secs_f32(),
            prepare: ticked.elapsed().as_secs_f32(),
            draw: 0.0,
            simulated: ticks as f32 * TICK_SECONDS,
        };

        self.notice.take_if(|(_, until)| *until < started);
        if self.record.as_ref().is_some_and(|(_, saved)| saved.elapsed() > SAVE_EVERY) {
            let saved = self.save_recording();
            self.report(saved);
        }
    }

    fn tick(&mut self, seconds: f32) -> u32 {
        let speed = match (self.paused, self.slow_motion) {
            (true, _) => 0.0,
            (false, true) => SLOW_MOTION,
            (false, false) => 1.0,
        };
        let was_replaying = self.game.run.replaying();
        let ticks = self.clock.advance(seconds, speed, || {
            let started = Instant::now();
            if self.game.sim().tick_count() < self.last_tick {
                self.game.step(self.keys.next_input())?;
            }
            Ok::<_, Error>(started.elapsed())
        });
        if was_replaying && !self.game.run.replaying() {
            let differences = self.game.run.differences();
            let text = format!("The replay has ended; the keys are yours. {}", differences.join(". "));
            self.notify(text, !differences.is_empty());
        }
        ticks.unwrap_or_else(|error| {
            self.report(Err(error));
            0
        })
    }

    pub(super) fn show(&self, ui: &mut egui::Ui) {
        if let Some(lens) = &self.lens {
            ui::paint_labels(ui.painter(), egui::Pos2::ZERO, lens, &self.composer.labels);
        }
        let recording = self.record.as_ref().map(|_| "recording");
        let hud = Hud {
            sim: self.game.sim(),
            composer: &self.composer,
            history: &self.history,
            player_name: self.player().map(Character::short_name),
            notice: self.notice.as_ref().map(|(notice, _)| notice),
            list_keys: self.list_keys,
            paused: self.paused,
            slow_motion: self.slow_motion,
            interpolate: self.interpolate,
            tape: if self.game.run.replaying() { Some("replaying") } else { recording },
        };
        hud.show(ui.ctx());
        if !self.paused || self.composer.camera.is_moving() {
            ui.ctx().request_repaint();
        } else if let Some((_, until)) = self.notice {
            ui.ctx().request_repaint_after(until.saturating_duration_since(Instant::now()));
        }
    }

    pub(super) fn frame(&self) -> &Frame {
        &self.composer.frame
    }

    pub(super) fn drew_in(&mut self, draw: Duration) {
        if !self.paused {
            self.history.push(FrameTimes { draw: draw.as_secs_f32(), ..self.times });
        }
    }

    fn save_recording(&mut self) -> Result<()> {
        let Some((path, saved)) = &mut self.record else { return Ok(()) };
        *saved = Instant::now();
        OutputFile::open(path)?.write(self.game.recording()?.as_bytes())
    }

    pub(super) fn finish(&mut self) -> Result<()> {
        self.save_recording()?;
        if let Some((path, _)) = &self.record {
            let sim = self.game.sim();
            output::note(format_args!(
                "recorded {} ticks, hash {:016x}, in {}",
                sim.tick_count(),
                sim.hash(),
                path.display()
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Setup;

    fn drop_on(arena: &mut GameScreen, path: PathBuf) -> (String, bool) {
        arena.handle(&WindowEvent::DroppedFile(path));
        let tick = arena.game.sim().tick_count();
        arena.update(0.05, [320, 240], 1.0);
        assert!(arena.game.sim().tick_count() > tick, "the arena stopped");
        (arena.player().unwrap().short_name().into(), arena.notice.as_ref().unwrap().0.is_error)
    }

    #[test]
    fn a_dropped_model_is_played_and_a_bad_one_only_shows_its_error() {
        let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models");
        let game = Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
        let mut arena = GameScreen::new(game, None, None);
        assert_eq!(drop_on(&mut arena, assets.join("players/wisp")), ("wisp".into(), false));
        assert_eq!(drop_on(&mut arena, assets.join("players/bastion/upper.md3")), ("bastion".into(), false));
        assert_eq!(drop_on(&mut arena, assets.join("players/wisp/default.png")), ("bastion".into(), true));
        assert_eq!(drop_on(&mut arena, assets.join("weapons2/pulser/pulser.md3")), ("pulser".into(), false));
    }

    #[test]
    fn the_model_and_skin_keys_go_round_them_all() {
        let game = Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
        let mut arena = GameScreen::new(game, None, None);
        let mut press = |command| {
            arena.obey(command);
            arena.player().unwrap().name.clone()
        };
        assert_eq!([Command::NextModel; 3].map(&mut press), ["wisp", "bastion", "vanguard"]);
        assert_eq!(
            [Command::NextSkin; 3].map(&mut press),
            ["vanguard/green", "vanguard/white", "vanguard/default"]
        );
    }
}
