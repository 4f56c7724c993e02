//! A scene being played: the simulation together with the content that it draws on.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use crate::content::{Assets, Content, DEFAULT_PLAYER, open_scene};
use crate::error::{Error, Result};
use crate::output;
use arena::{Control, Event, Input, Run, Scene, Sim};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);

/// A scene, and what the command line changes in it.
#[derive(Default)]
pub(crate) struct Setup {
    pub scene: Option<PathBuf>,
    pub assets: Vec<PathBuf>,
    pub player: Option<String>,
    pub texture: Option<PathBuf>,
    pub bots: Option<u32>,
    pub seed: Option<u64>,
    /// A recording may be saved in any folder, so it cannot hold paths relative to this scene.
    pub will_record: bool,
}

pub(crate) struct Game {
    pub run: Run,
    pub content: Content,
}

impl Game {
    pub fn start(setup: &Setup) -> Result<Self> {
        let mut scene = open_scene(setup.scene.as_deref())?;
        let base = setup.scene.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let assets =
            if setup.assets.is_empty() { recorded_assets(&scene, base) } else { setup.assets.clone() };
        let mut content = Content::new(Assets::open(&assets)?, base.into());

        scene.bots = setup.bots.unwrap_or(scene.bots);
        scene.seed = setup.seed.unwrap_or(scene.seed);
        if let Some(player) = &setup.player {
            scene.set_player_model(&content.assets.anchored(player, Path::new("")));
        }
        if setup.will_record {
            scene.model_names_mut().for_each(|name| *name = content.anchored(name));
        }
        if let Some(texture) = &setup.texture {
            let player = scene.actors.iter().find(|actor| actor.control == Control::Player);
            let model = player.and_then(|player| player.model.clone()).unwrap_or(DEFAULT_PLAYER.into());
            content.retextured = Some((model, texture.clone()));
        }

        let actors = scene.actors.iter().map(|actor| (actor.model.clone(), actor.weapon.clone()));
        let all_loaded = content.load_ahead(actors, scene.bots as usize);
        if let Some(player) = setup.player.as_ref().filter(|_| !all_loaded) {
            // If this is the one at fault, its error should not blame a line of the scene.
            content.assets.model(player, Path::new(""), setup.texture.as_deref())?;
        }
        let mut run = Run::new(scene, &mut content).map_err(Error::new)?;
        run.set_clock(|| STARTED.elapsed());
        run.differences().iter().for_each(|difference| warn_of(&run, difference));
        Ok(Self { run, content })
    }

    pub fn sim(&self) -> &Sim {
        self.run.sim()
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        let was_replaying = self.run.replaying();
        let stepped = self.run.step(input, &mut self.content).map_err(Error::new);
        if was_replaying && !self.run.replaying() {
            self.run.differences().iter().for_each(|difference| warn_of(&self.run, difference));
        }
        stepped
    }

    pub fn apply(&mut self, event: Event) -> Result<()> {
        self.run.apply(event, &mut self.content).map_err(Error::new)
    }

    /// The text of a scene that replays everything so far.
    pub fn recording(&self) -> Result<String> {
        let absolute =
            |path: &PathBuf| std::path::absolute(path).unwrap_or(path.clone()).to_string_lossy().into();
        self.run
            .recording(self.content.assets.paths.iter().map(absolute).collect())
            .to_toml()
            .map_err(Error::new)
    }
}

fn warn_of(run: &Run, difference: &str) {
    output::warn(format_args!("{}: {difference}", run.scene().label));
}

/// The assets that a recording was made with, as far as they are still there.
fn recorded_assets(scene: &Scene, base: &Path) -> Vec<PathBuf> {
    let paths = scene.recording.iter().flat_map(|recording| &recording.assets).map(|path| base.join(path));
    let (present, gone): (Vec<_>, Vec<_>) = paths.partition(|path| path.exists());
    for path in gone {
        let (file, path) = (&scene.label, path.display());
        output::warn(format_args!(
            "{file}: it was recorded with {path}, which is not here; name its place with --assets"
        ));
    }
    present
}
