//! `play`: the arena in a window.

use std::path::PathBuf;

use super::Outcome;
use super::flags::{ArenaFlags, PictureFlags};
use crate::game::Game;
use crate::window::{self, Opening};

pub(super) const SCENE_HELP: &str = "A scene file or a recording, or a bundled scene: arena (the default), box-box, circle-circle, circle-box";

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = SCENE_HELP)]
    scene: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args)]
pub(super) struct Flags {
    #[command(flatten)]
    arena: ArenaFlags,
    /// Save what is played as a scene that replays it
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Close the window after this many ticks, at 60 a second
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    #[command(flatten)]
    picture: PictureFlags,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.flags.run(self.scene)
    }
}

impl Flags {
    pub fn run(self, scene: Option<PathBuf>) -> Outcome {
        self.arena.start_threads();
        let game = Game::start(&self.arena.setup(scene, self.record))?;
        Ok(window::run(Opening::Arena { game: game.into(), last_tick: self.ticks }, self.picture.window())?)
    }
}
