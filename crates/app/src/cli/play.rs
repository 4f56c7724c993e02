//! `play`: the arena in a window.

use std::path::{Path, PathBuf};

use super::flags::{ArenaFlags, PictureFlags, first_given};
use super::{Failure, Outcome};
use crate::content::{Assets, Choice, name_of_dropped};
use crate::play::game::Game;
use crate::play::lessons::{self, LESSONS};
use crate::play::saving::open_recording;
use crate::viewer::Viewer;
use crate::window::{self, Opening};

pub(super) const SCENE_HELP: &str = "A scene file or a recording, or a bundled scene: arena (the default), survival, crowd, box-box, circle-circle, circle-box";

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
    /// Save what is played as a scene that replays it. Only an older recording is replaced
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Close the window after this many ticks, at 60 a second
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Begin with this lesson
    #[arg(long, value_name = "NAME", value_parser = LESSONS.each_ref().map(|lesson| lesson.name))]
    lesson: Option<String>,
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
        let own = first_given(&[
            (self.record.is_some(), "--record"),
            (self.ticks.is_some(), "--ticks"),
            (self.lesson.is_some(), "--lesson"),
        ]);
        if let Some(flag) = own.or(self.arena.first_for_the_arena()) {
            let file = file.display();
            return Err(Failure::Usage(format!(
                "{flag} is for the arena, but {file} opens in the viewer; to play as it, write --player {file}"
            )));
        }
        let setup = self.arena.setup(None);
        let choice = Choice { model: name_of_dropped(file)?, texture: setup.texture, ..Choice::default() };
        Ok(window::run(self.picture.window(), file, async move |progress| {
            Ok(Opening::Viewer(Viewer::open(Assets::open(&setup.assets)?, choice, progress)?.into()))
        })?)
    }

    pub fn run(self, scene: Option<PathBuf>) -> Outcome {
        self.arena.start_threads();
        let setup = self.arena.setup(scene);
        let name = setup.scene.clone().unwrap_or("the arena".into());
        Ok(window::run(self.picture.window(), &name, async move |progress| {
            let mut game = Game::start_reporting_to(&setup, progress)?;
            let recording = self.record.map(|path| open_recording(&path, &mut game)).transpose()?;
            let lesson = self.lesson.as_deref().and_then(lessons::index_of);
            Ok(Opening::Arena { game: game.into(), recording, last_tick: self.ticks, lesson, viewer: None })
        })?)
    }
}
