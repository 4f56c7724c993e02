//! A scene being played: the simulation, the content that it draws on, and the file that it is recorded in.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use arena::{Control, Event, Input, Run, Scene, Sim};

use crate::content::{Assets, Content, DEFAULT_PLAYER, absolute_name, anchored, open_scene};
use crate::platform::error::{Error, Result};
use crate::platform::files;
use crate::platform::output::{Output, Replace};
use crate::platform::terminal;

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
    pub record: Option<PathBuf>,
}

pub(crate) struct Game {
    pub run: Run,
    pub content: Content,
    pub record: Option<Output>,
    /// What --player and --texture chose, which holds for any scene.
    outfit: (Option<String>, Option<PathBuf>),
}

impl Game {
    pub fn start(setup: &Setup) -> Result<Self> {
        let record = setup
            .record
            .as_deref()
            .map(|path| Output::open(path, Replace::Anything { input: None }))
            .transpose()?;
        let mut scene = open_scene(setup.scene.as_deref())?;
        scene.warnings().iter().for_each(terminal::warn);
        let base = setup.scene.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let assets =
            if setup.assets.is_empty() { recorded_assets(&scene, base) } else { setup.assets.clone() };
        let mut content = Content::new(Assets::open(&assets)?, base.into());
        content.prefer_assets = scene.recording.is_some();

        scene.bots = setup.bots.unwrap_or(scene.bots);
        scene.seed = setup.seed.unwrap_or(scene.seed);
        let open_player = |assets: &Assets, player| assets.model(player, Path::new(""), None);
        match &setup.player {
            // Its path starts from the current folder, and a scene's start from the scene's.
            Some(player) if base != Path::new("") => {
                scene.set_player_model(&anchored(player, &open_player(&content.assets, player)?)?);
            }
            Some(player) => scene.set_player_model(player),
            None => {}
        }
        if record.is_some() {
            content.anchor_names(&mut scene)?;
        }
        if let Some(texture) = &setup.texture {
            let player = scene.actors.iter().find(|actor| actor.control == Control::Player);
            let model = player.and_then(|player| player.model.clone()).unwrap_or(DEFAULT_PLAYER.into());
            content.retexture(model, texture)?;
        }

        let actors = scene.actors.iter().map(|actor| (actor.model.clone(), actor.weapon.clone()));
        content.load_ahead(actors, scene.bots as usize);
        record.as_ref().map_or(Ok(()), Output::check)?;
        let mut run = Run::new(scene, &mut content).map_err(|error| {
            // If --player is at fault, the error should not blame a line of the scene.
            let of_player =
                setup.player.as_ref().and_then(|player| open_player(&content.assets, player).err());
            of_player.unwrap_or(Error::new(error))
        })?;
        run.set_clock(|| STARTED.elapsed());
        run.differences().iter().for_each(|difference| warn_of(&run, difference));

        let game = Self { run, content, record, outfit: (setup.player.clone(), setup.texture.clone()) };
        if let Some(file) = &game.record {
            // Better to learn now than after the game that it cannot be saved.
            game.spare_inputs(file)?;
            game.recording()?;
        }
        Ok(game)
    }

    /// Another scene, with the same assets and player.
    pub fn start_another(&self, scene: &Path) -> Result<Self> {
        let ((player, texture), assets) = (self.outfit.clone(), self.content.assets.paths.clone());
        Self::start(&Setup { scene: Some(scene.into()), assets, player, texture, ..Setup::default() })
    }

    /// Fails if `out` is a file that this game reads, or would read if it were drawn or played on.
    pub fn spare_inputs(&self, out: &Output) -> Result<()> {
        // Recording again over the last recording is common, and no model reads such a file.
        if out.exists() && files::extension(&out.path) != "toml" {
            self.content.read_everything(self.run.scene().clone().model_names_mut().map(|name| &**name));
        }
        out.check()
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

    pub fn apply(&mut self, mut event: Event) -> Result<()> {
        if let (Event::SetPlayerModel(name), Some(_)) = (&mut event, &self.record) {
            *name = self.content.anchored(name)?;
        }
        self.run.apply(event, &mut self.content).map_err(Error::new)
    }

    /// Writes a scene that replays everything so far, if it is being recorded.
    pub fn save(&mut self) -> Result<()> {
        let Some(text) = self.record.is_some().then(|| self.recording()).transpose()? else { return Ok(()) };
        self.record.as_mut().map_or(Ok(()), |file| file.write(text.as_bytes()))
    }

    /// Saves the recording for the last time, and says so.
    pub fn finish(&mut self) -> Result<()> {
        self.save()?;
        if let Some(file) = self.record.take() {
            let (ticks, hash) = (self.sim().tick_count(), self.sim().hash());
            terminal::note(format_args!(
                "recorded {ticks} ticks, hash {hash:016x}, in {}",
                file.path.display()
            ));
        }
        Ok(())
    }

    fn recording(&self) -> Result<String> {
        let assets: Result<_> = self.content.assets.paths.iter().map(|path| absolute_name(path)).collect();
        self.run.recording(assets?).to_toml().map_err(Error::new)
    }
}

fn warn_of(run: &Run, difference: &str) {
    terminal::warn(format_args!("{}: {difference}", run.scene().label));
}

/// The assets that a recording was made with, as far as they are still there.
fn recorded_assets(scene: &Scene, base: &Path) -> Vec<PathBuf> {
    let paths = scene.recording.iter().flat_map(|recording| &recording.assets).map(|path| base.join(path));
    let (present, gone): (Vec<_>, Vec<_>) = paths.partition(|path| path.exists());
    for path in gone {
        let (file, path) = (&scene.label, path.display());
        terminal::warn(format_args!(
            "{file}: it was recorded with {path}, which is not here; name its place with --assets"
        ));
    }
    present
}
