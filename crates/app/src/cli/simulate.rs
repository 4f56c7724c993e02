//! `simulate`: a scene with no window.

use std::path::PathBuf;

use arena::Input;
use image::RgbaImage;

use super::flags::{ArenaFlags, PictureFlags};
use super::play::SCENE_HELP;
use super::{Failure, Outcome};
use crate::platform::error::Result;
use crate::platform::output::FileSet;
use crate::platform::terminal;
use crate::play::game::Game;
use crate::play::saving::open_recording;
use crate::play::stage::{Composer, Moment};
use crate::play::survival::Round;
use crate::render::{Offscreen, detail_for, extent};

#[derive(clap::Args)]
#[command(
    mut_arg("size", |size| size.requires("screenshot")),
    mut_arg("antialias", |antialias| antialias.requires("screenshot"))
)]
pub(super) struct Command {
    #[arg(help = SCENE_HELP)]
    scene: Option<PathBuf>,
    /// Ticks to run, at 60 a second [default: to the end of a recording]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    arena: ArenaFlags,
    /// Save a picture of the last tick, with no HUD. Only this needs a graphics driver
    #[arg(long, value_name = "OUT.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureFlags,
    /// Save the run as a recording. Only an older recording is replaced
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print every actor's state as JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(serde::Serialize)]
struct State<Report> {
    #[serde(flatten)]
    sim: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<Round>,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.arena.start_threads();
        let mut game = Game::start(&self.arena.setup(self.scene.clone()))?;
        let Some(ticks) = self.ticks.or(game.run.recorded_end()) else {
            return Err(Failure::Usage("give --ticks N: only a recording has an end of its own".into()));
        };

        // Whatever can fail is tried before the run, which may be long.
        let reads = game.content.assets.reads().clone();
        let picture = self.screenshot.as_deref().map(|path| super::open_picture(path, &reads)).transpose()?;
        let recording = self.record.as_deref().map(|path| open_recording(path, &mut game)).transpose()?;
        let mut screenshot = None;
        if let Some(picture) = picture {
            game.check_output(&picture.file)?;
            if let Some(recording) = &recording {
                picture.file.check_apart_from(recording)?;
            }
            let offscreen = pollster::block_on(Offscreen::new(self.picture.size(), self.picture.antialias))?;
            screenshot = Some((picture, offscreen));
        }

        run_ticks(&mut game, ticks)?;

        let mut files = FileSet::new(&reads);
        if let Some(recording) = recording {
            let text = game.recording().text_for(&recording.path)?;
            files.add(recording, text.into_bytes());
        }
        if let Some((picture, mut offscreen)) = screenshot {
            let bytes = picture.encode_still(self.draw(&game, &mut offscreen)?)?;
            files.add(picture.file, bytes);
        }
        files.write()?;
        Ok(self.print_state(&game)?)
    }

    fn draw(&self, game: &Game, offscreen: &mut Offscreen) -> Result<RgbaImage> {
        let mut composer =
            Composer { detail: detail_for(offscreen.gpu()), ..Composer::new(game.run.scene()) };
        composer.compose(game, Moment::NEWEST, extent(self.picture.size()), 0.0);
        pollster::block_on(offscreen.capture(&composer.frame))
    }

    fn print_state(&self, game: &Game) -> Result<()> {
        let sim = game.sim();
        let round = game.survival().map(|survival| survival.round);
        if self.json {
            return terminal::print_json(&State { sim: sim.report(), round });
        }
        terminal::print(|out| game.summary().iter().try_for_each(|line| writeln!(out, "{line}")))
    }
}

fn run_ticks(game: &mut Game, ticks: u64) -> Result<()> {
    let progress = terminal::progress(ticks, "ticks");
    for _ in 0..ticks {
        game.step(Input::NONE)?;
        progress.inc(1);
    }
    Ok(())
}
