//! `bench`: where a frame's time goes.

mod samples;
mod scene;
mod sweep;

use std::path::PathBuf;

use super::Outcome;
use super::flags::{ArenaFlags, PictureFlags};
use super::play::SCENE_HELP;
use crate::platform::error::Result;
use crate::platform::terminal;
use crate::play::game::Game;
use crate::render::Offscreen;

const SCENE_FRAMES: u32 = 120;
const SWEEP_FRAMES: u32 = 15;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = SCENE_HELP)]
    scene: Option<PathBuf>,
    /// Frames to time, with one tick each [default: 120, or 15 for each row of a sweep]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Print a table of views from near to far, for each crowd of 100 to 100,000 that fits, or for that of --bots
    #[arg(long)]
    sweep: bool,
    /// Put a blot under each actor, in place of a shadow of its own shape
    #[arg(long, conflicts_with = "sweep")]
    no_shadows: bool,
    #[command(flatten)]
    arena: ArenaFlags,
    #[command(flatten)]
    picture: PictureFlags,
    /// Print the medians as JSON
    #[arg(long)]
    json: bool,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.arena.start_threads();
        let setup = self.arena.setup(self.scene.clone());
        if self.sweep {
            let report = sweep::run(&setup, &mut self.open_device()?, self.frames.unwrap_or(SWEEP_FRAMES))?;
            if self.json { terminal::print_json(&report)? } else { terminal::print(|out| report.write(out))? }
        } else {
            let game = Game::start(&setup)?;
            let frames = self.frames.unwrap_or(SCENE_FRAMES);
            let report = scene::run(game, &mut self.open_device()?, frames, !self.no_shadows)?;
            if self.json { terminal::print_json(&report)? } else { terminal::print(|out| report.write(out))? }
        }
        Ok(())
    }

    fn open_device(&self) -> Result<Offscreen> {
        Ok(pollster::block_on(Offscreen::new(self.picture.size(), self.picture.antialias))?.timed())
    }
}
