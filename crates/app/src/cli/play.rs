//! `play`: the arena in a window.

use std::path::{Path, PathBuf};

use super::flags::{ArenaFlags, PictureFlags};
use super::{Failure, Outcome};
use crate::content::{Assets, Choice, name_of_dropped};
use crate::play::game::Game;
use crate::viewer::Viewer;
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
    /// Opens the viewer instead, with those of the flags that it has too.
    pub fn view(self, file: &Path) -> Outcome {
        let for_the_arena = [self.record.is_some().then_some("--record"), self.ticks.map(|_| "--ticks")];
        if let Some(flag) = for_the_arena.into_iter().flatten().chain(self.arena.first_for_the_arena()).next()
        {
            let file = file.display();
            return Err(Failure::Usage(format!(
                "{flag} is for the arena, but {file} opens in the viewer; to play as it, write --player {file}"
            )));
        }
        let setup = self.arena.setup(None, None);
        let choice = Choice { model: name_of_dropped(file)?, texture: setup.texture, ..Choice::default() };
        let viewer = Viewer::open(Assets::open(&setup.assets)?, choice)?;
        Ok(window::run(Opening::Viewer(viewer.into()), self.picture.window())?)
    }

    pub fn run(self, scene: Option<PathBuf>) -> Outcome {
        self.arena.start_threads();
        let game = Game::start(&self.arena.setup(scene, self.record))?;
        Ok(window::run(Opening::Arena { game: game.into(), last_tick: self.ticks }, self.picture.window())?)
    }
}
