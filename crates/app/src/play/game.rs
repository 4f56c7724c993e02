//! A scene being played: the simulation, and the content that it draws on.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use arena::{Control, Event, Input, Mode, Run, Scene, Sim, SimError, Undo};
use md3::disk;

use super::saving::Portable;
use super::scene_files::{bundled_name, open_scene};
use super::survival::{Round, Survival};
use crate::content::{Assets, Choice, Content, DEFAULT_PLAYER, Search, Subject, absolute_name};
use crate::platform::clock::Instant;
use crate::platform::error::{Error, Result};
use crate::platform::jobs::Progress;
use crate::platform::output::Output;
use crate::platform::{files, terminal};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// A scene, and what the command line changes in it.
#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub scene: Option<PathBuf>,
    pub assets: Vec<PathBuf>,
    pub player: Option<String>,
    pub texture: Option<PathBuf>,
    pub bots: Option<u32>,
    pub seed: Option<u64>,
}

impl Setup {
    /// Where the scene's own paths start.
    fn scene_folder(&self) -> &Path {
        self.scene.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

pub(crate) struct Game {
    pub run: Run<Option<Survival>>,
    pub content: Content,
    pub setup: Setup,
    /// Whether something has been built that no file of the user's holds.
    pub is_unsaved: bool,
    /// The model that the user has changed to in this game.
    chosen_player: Option<String>,
    /// The game folders in use, and any that the scene names and that have gone: saving must not drop those.
    asset_paths: Vec<PathBuf>,
    /// Where on disk each model that has been asked about lies. Finding out means opening it.
    model_paths: HashMap<String, Option<PathBuf>>,
}

impl Game {
    pub fn start(setup: &Setup) -> Result<Self> {
        Self::start_reporting_to(setup, &Progress::default())
    }

    /// Starts as part of a job, which hears how far each glTF file has been imported.
    pub fn start_reporting_to(setup: &Setup, progress: &Progress) -> Result<Self> {
        let mut scene = open_scene(setup.scene.as_deref())?;
        for warning in scene.warnings() {
            terminal::warn(warning);
        }
        let asset_paths = asset_paths(&scene, setup);
        let assets = open_assets(&asset_paths, &scene, setup)?.reporting_to(progress);
        if let Some(path) = &setup.scene {
            assets.reads().note(path);
        }
        let search =
            Search { base: setup.scene_folder().into(), prefers_assets: scene.asset_paths().is_some() };
        let mut content = Content::new(assets, search);

        scene.bots = setup.bots.unwrap_or(scene.bots);
        scene.seed = setup.seed.unwrap_or(scene.seed);
        if let Some(player) = &setup.player {
            scene.set_player_model(&player_name(player, &content)?);
        }
        if scene.mode == Mode::Survival && scene.actors.iter().all(|actor| actor.control != Control::Player) {
            scene.set_player_model(DEFAULT_PLAYER);
        }
        if let Some(texture) = &setup.texture {
            let player = scene.actors.iter().find(|actor| actor.control == Control::Player);
            let model = player.and_then(|player| player.model.clone()).unwrap_or(DEFAULT_PLAYER.into());
            content.dress_player(model, texture)?;
        }

        content.load_ahead(&scene);
        let run = start_run(scene, &mut content).map_err(|error| {
            // If --player is at fault, the error should not blame a line of the scene.
            let opened = setup.player.as_ref().map(|player| Choice::of(player).open(&content.assets));
            opened.and_then(Result::err).unwrap_or(Error::new(error))
        })?;
        let game = Self {
            run,
            content,
            setup: setup.clone(),
            chosen_player: None,
            asset_paths,
            is_unsaved: false,
            model_paths: HashMap::new(),
        };
        game.warn_of_differences();
        Ok(game)
    }

    /// Starts again, with all that has been built and with other luck.
    pub fn restart(&mut self) -> Result<()> {
        let mut scene = self.run.edited_scene();
        scene.seed = scene.seed.wrapping_add(1);
        self.run = start_run(scene, &mut self.content).map_err(Error::new)?;
        Ok(())
    }

    /// The setup for another scene, with the assets and the player that the command line chose. A bundled scene also
    /// takes the player that the user has changed to, where a file of theirs may name its own.
    pub fn setup_for(&self, scene: &Path) -> Result<Setup> {
        let chosen = self.chosen_player.as_deref().filter(|_| bundled_name(scene).is_some());
        let player =
            chosen.map(|model| self.content.anchored(model)).transpose()?.or(self.setup.player.clone());
        Ok(Setup { scene: Some(scene.into()), player, bots: None, seed: None, ..self.setup.clone() })
    }

    pub fn sim(&self) -> &Sim {
        self.run.sim()
    }

    /// The round, if this is a game of survival.
    pub fn survival(&self) -> Option<&Survival> {
        self.run.rules().as_ref()
    }

    /// The character that the user plays as.
    pub fn player(&self) -> Option<&Subject> {
        let sim = self.sim();
        Some(self.content.get(sim.summary(sim.player()?, 1.0).character))
    }

    /// How the game stands, in a line or two.
    pub fn summary(&self) -> Vec<String> {
        let sim = self.sim();
        let count = sim.actor_count();
        let actors = if count == 1 { "actor" } else { "actors" };
        let state = format!(
            "tick {}, hash {:016x}: {count} {actors}, {} hit",
            sim.tick_count(),
            sim.hash(),
            sim.hit_count()
        );
        let of_round =
            |Round { wave, health, score, .. }| format!("wave {wave}, health {health}, score {score}");
        [state].into_iter().chain(self.survival().map(|survival| of_round(survival.round))).collect()
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        let was_replaying = self.run.replaying();
        let stepped = self.run.step(input, &mut self.content).map_err(Error::new);
        if was_replaying && !self.run.replaying() {
            self.warn_of_differences();
        }
        stepped
    }

    fn warn_of_differences(&self) {
        for difference in self.run.differences() {
            terminal::warn(format_args!("{}: {difference}", self.run.scene().label));
        }
    }

    /// Changes a setting, the player or the number of bots.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        self.run.apply(event.clone(), &mut self.content).map_err(Error::new)?;
        if let Event::SetPlayerModel(model) = event {
            self.chosen_player = Some(model);
        }
        Ok(())
    }

    /// Builds something, and returns how to take it back.
    pub fn edit(&mut self, event: Event) -> Result<Undo> {
        let undo = self.run.edit(event, &mut self.content).map_err(Error::new)?;
        self.is_unsaved = true;
        Ok(undo)
    }

    /// Takes an edit back, and returns how to make it again.
    pub fn undo(&mut self, undo: &Undo) -> Result<Undo> {
        let redo = self.run.undo(undo, &mut self.content).map_err(Error::new)?;
        self.is_unsaved = true;
        Ok(redo)
    }

    /// A scene that replays everything so far.
    pub fn recording(&mut self) -> Portable {
        self.portable(self.run.recording(Vec::new()))
    }

    /// The scene with all that has been built in it.
    pub fn level(&mut self) -> Portable {
        self.portable(self.run.edited_scene())
    }

    fn portable(&mut self, mut scene: Scene) -> Portable {
        for name in scene.model_names_mut() {
            if !self.model_paths.contains_key(name) {
                let on_disk = self.content.path_of(name);
                // A recording plays on without a model that has gone, and must still say where that was.
                let gone = || is_path(name).then(|| self.setup.scene_folder().join(&name));
                self.model_paths.insert(name.clone(), on_disk.or_else(gone));
            }
        }
        Portable::new(scene, self.asset_paths.clone(), self.model_paths.clone())
    }

    /// Fails if `output` is a file that this game reads, or would read if it were drawn or played on.
    pub fn check_output(&self, output: &Output) -> Result<()> {
        if output.exists() {
            let mut scene = self.run.scene().clone();
            self.content.read_everything(scene.model_names_mut().map(|name| name.as_str()));
        }
        output.check()
    }
}

/// Starts a scene under the rules of its mode.
fn start_run(scene: Scene, content: &mut Content) -> Result<Run<Option<Survival>>, SimError> {
    let rules = (scene.mode == Mode::Survival).then(Survival::default);
    let mut run = Run::with_rules(scene, rules, content)?;
    run.set_clock(|| STARTED.elapsed());
    Ok(run)
}

/// Whether a model's name can only mean a place on disk.
fn is_path(name: &str) -> bool {
    name.starts_with("./") || name.starts_with("../") || Path::new(name).has_root()
}

/// What the scene is to call the model of `--player`, whose path starts from the current folder.
fn player_name(player: &str, content: &Content) -> Result<String> {
    if content.search == Search::default() {
        return Ok(player.into());
    }
    let subject = Choice::of(player).open(&content.assets)?;
    subject.asset.path().map_or(Ok(player.into()), absolute_name)
}

/// The game folders that the scene names, and over them those of `--assets`.
fn asset_paths(scene: &Scene, setup: &Setup) -> Vec<PathBuf> {
    let names = scene.asset_paths().unwrap_or_default();
    let mut paths: Vec<PathBuf> = names.iter().map(|name| setup.scene_folder().join(name)).collect();
    if !setup.assets.is_empty() {
        // They stand for any that have gone, and for all of a recording's, whose bots would otherwise change.
        let is_given = |path: &Path| setup.assets.iter().any(|given| files::is_same_file(given, path));
        paths.retain(|path| scene.recording.is_none() && disk::exists(path) && !is_given(path));
        paths.extend_from_slice(&setup.assets);
    }
    paths
}

/// A scene plays on without a game folder of its own that has gone.
fn open_assets(paths: &[PathBuf], scene: &Scene, setup: &Setup) -> Result<Assets> {
    let mut present = Vec::new();
    for path in paths {
        if disk::exists(path) || setup.assets.contains(path) {
            present.push(path.clone());
        } else {
            let cause = format!("it was made with {}, which is not here", path.display());
            terminal::warn(format_args!("{}: {cause}; name its place with --assets", scene.label));
        }
    }
    Assets::open(&present)
}
