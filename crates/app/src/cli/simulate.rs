//! `simulate`: a scene with no window.

use std::path::PathBuf;

use super::flags::{ArenaFlags, PictureFlags};
use super::play::SCENE_HELP;
use super::{Failure, Outcome, counted};
use crate::platform::terminal;
use crate::play::game::Game;
use crate::play::stage::{Composer, Moment};
use crate::render::{Offscreen, extent};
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
        let screenshot = self.screenshot.as_deref().map(super::open_picture).transpose()?;
        self.arena.start_threads();
        let mut game = Game::start(&self.arena.setup(self.scene, self.record))?;
        screenshot.iter().try_for_each(|picture| game.spare_inputs(&picture.file))?;
        if let (Some(picture), Some(record)) = (&screenshot, &game.record) {
            picture.file.check_apart_from(record)?;
        }
        let ticks = self.ticks.or(game.run.recorded_end());
        let ticks = ticks
            .ok_or_else(|| Failure::Usage("give --ticks N: only a recording has an end of its own".into()))?;
        // Opened before the run, which may be long.
        let offscreen = screenshot
            .as_ref()
            .map(|_| Offscreen::new(self.picture.size(), self.picture.antialias))
            .transpose()?;

        let progress = terminal::progress(ticks, "ticks");
        for _ in 0..ticks {
            game.step(Input::NONE)?;
            progress.inc(1);
        }
        drop(progress);

        game.save()?;
        let sim = game.sim();
        if let Some((file, mut offscreen)) = screenshot.zip(offscreen) {
            let mut composer = Composer::new(game.run.scene());
            composer.compose(sim, &game.content, Moment::NEWEST, extent(self.picture.size()), 0.0);
            file.write_still(offscreen.capture(&composer.frame)?)?;
        }
        if self.json {
            return Ok(terminal::print_json(&sim.report())?);
        }
        let (actors, hits) = (counted(sim.actor_count(), "actor"), sim.hit_count());
        Ok(terminal::print(|out| {
            writeln!(out, "tick {}, hash {:016x}: {actors}, {hits} hit", sim.tick_count(), sim.hash())
        })?)
    }
}
