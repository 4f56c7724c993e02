//! The arena as it is played in the window: keys in, ticks, and a frame out.

use std::path::Path;
use std::time::{Duration, Instant};

use winit::event::{KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::PhysicalKey;

use super::Request;
use super::clock::Clock;
use super::keys::{Command, HeldKeys};
use crate::content::{Character, Choice, DEFAULT_PLAYER};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::render::{Frame, Lens, extent};
use crate::stage::{Composer, Moment};
use crate::terminal;
use crate::ui::{self, FrameTimes, History, Hud, Notice};
use crate::viewer::Viewer;
use arena::{Event, TICK_SECONDS};

const SLOW_MOTION: f32 = 0.125;
/// So that a killed program loses only moments of a recording.
const SAVE_EVERY: Duration = Duration::from_secs(5);
const NOTICE_LASTS: Duration = Duration::from_secs(3);
const ERROR_LASTS: Duration = Duration::from_secs(12);
const WHEEL_POINTS_A_STEP: f32 = 60.0;

pub(crate) struct GameScreen {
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
    /// When the recording was last saved.
    saved: Instant,
    /// The tick to quit at.
    last_tick: u64,
}

impl GameScreen {
    pub fn new(game: &Game, last_tick: Option<u64>) -> Self {
        // Before the window opens, so that its first frame is prompt.
        game.content.load_drawables();
        Self {
            composer: Composer { mark_player: true, ..Composer::new(game.run.scene()) },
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
            saved: Instant::now(),
            last_tick: last_tick.unwrap_or(u64::MAX),
        }
    }

    pub(super) fn is_over(&self, game: &Game) -> bool {
        game.sim().tick_count() >= self.last_tick
    }

    pub(super) fn handle(&mut self, game: &mut Game, event: &WindowEvent) -> Option<Request> {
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
                return self.obey(game, command?);
            }
            WindowEvent::Focused(false) => self.keys.release_all(),
            WindowEvent::MouseWheel { delta, .. } => self.composer.camera.zoom_by(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => {
                    pixels.y as f32 / self.composer.frame.point_size / WHEEL_POINTS_A_STEP
                }
            }),
            WindowEvent::DroppedFile(ref path) => self.play_as_file(game, path),
            _ => {}
        }
        None
    }

    fn obey(&mut self, game: &mut Game, command: Command) -> Option<Request> {
        let sim = game.sim();
        // A key press is felt in a crowd too.
        let handful = (sim.actor_count() as u32 / 10).max(1);
        match command {
            Command::NextBounds => self.apply(game, Event::SetBounds(sim.bounds_mode().next())),
            Command::ToggleSolid => self.apply(game, Event::SetSolid(!sim.solid())),
            Command::AddBots => self.apply(game, Event::AddBots(handful)),
            Command::RemoveBots => self.apply(game, Event::RemoveBots(handful)),
            Command::NextModel => {
                // A broken player must not bar the way to those after it.
                _ = game.content.players_after(player(game)).into_iter().any(|name| self.play_as(game, name));
            }
            Command::NextSkin => match player(game).and_then(Character::next_skin) {
                Some(name) => _ = self.play_as(game, name),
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
                let stepped = game.step(self.keys.next_input());
                self.report(stepped);
            }
            Command::ToggleSlowMotion => self.slow_motion ^= true,
            Command::ToggleKeyList => self.list_keys ^= true,
            Command::OpenViewer => {
                self.keys.release_all();
                match viewer(game) {
                    Ok(viewer) => return Some(Request::Show(Box::new(viewer))),
                    Err(error) => self.report(Err(error)),
                }
            }
            Command::Quit => return Some(Request::Quit),
        }
        None
    }

    fn play_as_file(&mut self, game: &mut Game, path: &Path) {
        match crate::content::name_of_dropped(path).and_then(|name| game.content.anchored(&name)) {
            Ok(name) => {
                // It may have been mended or changed since it was last dropped.
                game.content.forget(&name);
                self.play_as(game, name);
            }
            Err(error) => self.report(Err(error)),
        }
    }

    /// Returns whether the model loaded.
    fn play_as(&mut self, game: &mut Game, name: String) -> bool {
        self.notify(format!("Playing as {name}"), false);
        let changed = game.apply(Event::SetPlayerModel(name));
        let loaded = changed.is_ok();
        self.report(changed);
        loaded
    }

    fn apply(&mut self, game: &mut Game, event: Event) {
        let applied = game.apply(event);
        self.report(applied);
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
        self.notice = Some((Notice { text, is_error }, until));
    }

    /// Moves on by `seconds` and composes a frame of `size` pixels.
    pub(super) fn update(&mut self, game: &mut Game, seconds: f32, size: [u32; 2], point_size: f32) {
        let started = Instant::now();
        let ticks = self.tick(game, seconds);
        let ticked = Instant::now();

        // Paused on the newest tick, the picture and its numbers agree exactly with the hits.
        let moment = Moment {
            alpha: if self.paused { 1.0 } else { self.clock.alpha() },
            interpolate: self.interpolate,
        };
        self.composer.frame.point_size = point_size;
        self.lens =
            Some(self.composer.compose(game.sim(), &game.content, moment, extent(size), seconds.min(0.1)));
        self.times = FrameTimes {
            interval: seconds,
            tick: (ticked - started).as_secs_f32(),
            prepare: ticked.elapsed().as_secs_f32(),
            draw: 0.0,
            simulated: ticks as f32 * TICK_SECONDS,
        };

        self.notice.take_if(|(_, until)| *until < started);
        if self.saved.elapsed() > SAVE_EVERY {
            self.report(game.save());
            self.saved = Instant::now();
        }
    }

    fn tick(&mut self, game: &mut Game, seconds: f32) -> u32 {
        let speed = match (self.paused, self.slow_motion) {
            (true, _) => 0.0,
            (false, true) => SLOW_MOTION,
            (false, false) => 1.0,
        };
        let was_replaying = game.run.replaying();
        let ticks = self.clock.advance(seconds, speed, || {
            let started = Instant::now();
            if game.sim().tick_count() < self.last_tick {
                game.step(self.keys.next_input())?;
            }
            Ok::<_, Error>(started.elapsed())
        });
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

    pub(super) fn show(&self, game: &Game, ui: &mut egui::Ui) {
        if let Some(lens) = &self.lens {
            ui::paint_labels(ui.painter(), egui::Pos2::ZERO, lens, &self.composer.labels);
        }
        let recording = game.record.as_ref().map(|_| "recording");
        let hud = Hud {
            sim: game.sim(),
            composer: &self.composer,
            history: &self.history,
            player_name: player(game).map(Character::short_name),
            notice: self.notice.as_ref().map(|(notice, _)| notice),
            list_keys: self.list_keys,
            paused: self.paused,
            slow_motion: self.slow_motion,
            interpolate: self.interpolate,
            tape: if game.run.replaying() { Some("replaying") } else { recording },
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
}

fn player(game: &Game) -> Option<&Character> {
    let sim = game.sim();
    Some(game.content.get(sim.summary(sim.player()?, 1.0).character))
}

/// The viewer, on the player's model.
fn viewer(game: &Game) -> Result<Viewer> {
    let content = &game.content;
    let model = player(game).map_or(DEFAULT_PLAYER, |player| &player.name);
    let texture = content.retextured.clone().filter(|(name, _)| name == model).map(|(_, texture)| texture);
    let anchored = |name: &str| content.anchored(name).unwrap_or(name.into());
    let weapon = player(game).and_then(|player| player.weapon_name()).map(anchored);
    let choice = Choice { model: anchored(model), texture, weapon, skin: None };
    Viewer::open(content.assets.clone(), choice).map(Viewer::returning_to_arena)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Setup;

    fn drop_on(screen: &mut GameScreen, game: &mut Game, path: std::path::PathBuf) -> (String, bool) {
        screen.handle(game, &WindowEvent::DroppedFile(path));
        let tick = game.sim().tick_count();
        screen.update(game, 0.05, [320, 240], 1.0);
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
    }

    #[test]
    fn the_wheel_zooms_by_points_whatever_the_scale_factor() {
        let distance_after = |pixels: f64, scale_factor| {
            let game = &mut Game::start(&Setup { bots: Some(0), ..Setup::default() }).unwrap();
            let mut screen = GameScreen::new(game, None);
            screen.update(game, 0.0, [320, 240], scale_factor);
            let (device_id, delta) =
                (winit::event::DeviceId::dummy(), MouseScrollDelta::PixelDelta((0.0, pixels).into()));
            screen.handle(
                game,
                &WindowEvent::MouseWheel { device_id, delta, phase: winit::event::TouchPhase::Moved },
            );
            screen.update(game, 0.1, [320, 240], scale_factor);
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
        assert_eq!([Command::NextModel; 3].map(&mut press), ["wisp", "bastion", "vanguard"]);
        assert_eq!(
            [Command::NextSkin; 3].map(&mut press),
            ["vanguard/green", "vanguard/white", "vanguard/default"]
        );
    }
}
