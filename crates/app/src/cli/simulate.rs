//! `simulate`: a scene with no window.

use std::path::PathBuf;

use super::flags::{ArenaFlags, PictureFlags};
use super::pictures::PictureFile;
use super::play::SCENE_HELP;
use super::{Failure, Outcome, counted};
use crate::game::Game;
use crate::output::{self, OutputFile};
use crate::render::{Offscreen, extent};
use crate::stage::{Composer, Moment};
use arena::Input;

#[derive(clap::Args)]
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
    /// Save the run as a recording
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print every actor's state as JSON
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        let screenshot = self.screenshot.as_deref().map(PictureFile::open).transpose()?;
        for out in self.record.iter().chain(&self.screenshot) {
            self.arena.spare_inputs(self.scene.as_ref(), out)?;
        }
        let recording = self.record.as_deref().map(OutputFile::open).transpose()?;
        self.arena.start_threads();
        let mut game = Game::start(&self.arena.setup(self.scene, recording.is_some()))?;
        let ticks = self.ticks.or(game.run.recorded_end());
        let ticks = ticks
            .ok_or_else(|| Failure::Usage("give --ticks N: only a recording has an end of its own".into()))?;
        // Opened before the run, which may be long.
        let offscreen = screenshot
            .as_ref()
            .map(|_| Offscreen::with(self.picture.size(), self.picture.antialias))
            .transpose()?;

        let progress = output::progress(ticks, "ticks");
        for _ in 0..ticks {
            game.step(Input::NONE)?;
            progress.inc(1);
        }
        drop(progress);

        let sim = game.sim();
        if let Some((file, mut offscreen)) = screenshot.zip(offscreen) {
            let mut composer = Composer::new(game.run.scene());
            composer.compose(sim, &game.content, Moment::NEWEST, extent(self.picture.size()), 0.0);
            file.write_still(offscreen.capture(&composer.frame)?)?;
        }
        if let Some(file) = recording {
            file.write(game.recording()?.as_bytes())?;
        }
        if self.json {
            return Ok(output::print_json(&sim.report())?);
        }
        let (actors, hits) = (counted(sim.actor_count(), "actor"), sim.hit_count());
        Ok(output::print(|out| {
            writeln!(out, "tick {}, hash {:016x}: {actors}, {hits} hit", sim.tick_count(), sim.hash())
        })?)
    }
}
