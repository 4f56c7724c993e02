//! What the page's link asks for, as in `?lesson=rays`. It is to a browser what the command line is to a desktop.

use std::path::PathBuf;
use std::time::Duration;

use arena::Input;
use serde::Deserialize;

use crate::content::{Choice, DEFAULT_PLAYER};
use crate::platform::clock::Instant;
use crate::platform::error::{Error, Result};
use crate::platform::terminal;
use crate::platform::web::page;
use crate::play::game::{Game, Setup};
use crate::play::lessons::{self, LESSONS};
use crate::play::scene_files::{bundled_scenes, path_of_bundled};
use crate::render::Antialias;
use crate::viewer::Viewer;
use crate::window::{self, Opening, WindowOptions};

/// How long `simulate` ticks for before it lets the page show how far it is.
const SLICE: Duration = Duration::from_millis(250);

/// Any other key is passed over, since sites add their own to the links that they carry.
#[derive(Deserialize)]
struct Link {
    /// A bundled scene, or else one that was dropped.
    scene: Option<String>,
    lesson: Option<String>,
    /// The MODEL to open the viewer on. Empty, it is the player.
    view: Option<String>,
    player: Option<String>,
    bots: Option<u32>,
    seed: Option<u64>,
    /// A number of ticks to run with no picture.
    simulate: Option<u64>,
}

/// `link` is the part of the address after `?`.
pub(crate) async fn open(link: &str) -> Result<()> {
    let Link { scene, lesson, view, player, bots, seed, simulate } = serde_urlencoded::from_str(link)
        .map_err(|error| Error::new(format!("the link `?{link}` is not understood: {error}")))?;
    let name = PathBuf::from(scene.as_deref().unwrap_or("the arena"));
    let scene =
        scene.map(|name| if bundled_scenes().contains(&name) { path_of_bundled(&name) } else { name.into() });
    let setup = Setup { scene, player, bots, seed, ..Setup::default() };
    if let Some(ticks) = simulate {
        return run_ticks(&setup, ticks).await;
    }
    let lesson = lesson.as_deref().map(index_of_lesson).transpose()?;
    window::run(WindowOptions { size: None, antialias: Antialias::Auto }, &name, async move |progress| {
        let game = Game::start_reporting_to(&setup, progress)?;
        let mut viewer = None;
        if let Some(model) = view {
            let player = setup.player.as_deref().unwrap_or(DEFAULT_PLAYER);
            let choice = Choice::of(if model.is_empty() { player } else { &model });
            let opened = Viewer::open(game.content.assets.clone(), choice, progress)?;
            viewer = Some(opened.returning_to_arena(player).into());
        }
        Ok(Opening::Arena { game: game.into(), recording: None, last_tick: None, lesson, viewer })
    })
}

fn index_of_lesson(name: &str) -> Result<usize> {
    lessons::index_of(name).ok_or_else(|| {
        let names = LESSONS.each_ref().map(|lesson| lesson.name).join(", ");
        Error::new(format!("there is no lesson `{name}`; the lessons are {names}"))
    })
}

/// Shows how the game stands after that many ticks, and what one took.
async fn run_ticks(setup: &Setup, ticks: u64) -> Result<()> {
    let mut game = Game::start(setup)?;
    let mut spent = Duration::ZERO;
    while game.sim().tick_count() < ticks {
        page::tell(&format!("Simulating: tick {} of {ticks}", game.sim().tick_count()));
        page::let_draw().await;
        let started = Instant::now();
        while game.sim().tick_count() < ticks && started.elapsed() < SLICE {
            game.step(Input::NONE)?;
        }
        spent += started.elapsed();
    }
    let mut lines = game.summary();
    lines.push(format!("{:.3} ms a tick", spent.as_secs_f64() * 1000.0 / ticks.max(1) as f64));
    for line in &lines {
        terminal::note(line);
    }
    page::tell(&lines.join("\n"));
    Ok(())
}
