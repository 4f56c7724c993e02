//! `bench --sweep`: a table of views and crowd sizes.

use std::io;

use arena::{CameraSetting, Event, Input, SimErrorKind};
use glam::Vec3;
use serde::Serialize;

use super::samples::{FrameSample, Medians, TickSample};
use crate::platform::error::Result;
use crate::platform::terminal::{self, Lines};
use crate::play::game::{Game, Setup};
use crate::play::stage::Composer;
use crate::render::Offscreen;

const CROWDS: [u32; 4] = [100, 1_000, 10_000, 100_000];
/// The eye's heights between the follow camera and the top one. The eye is as far south of the centre as it is high.
const HEIGHTS: [f32; 11] =
    [400.0, 600.0, 800.0, 1100.0, 1600.0, 2200.0, 3200.0, 4500.0, 6400.0, 9000.0, 12800.0];
const FOV: f32 = 45.0;
/// Bots start apart and at peace. After this many ticks they are meeting and firing.
const WARM_UP_TICKS: u32 = 120;

#[derive(Serialize)]
pub(super) struct Report {
    device: String,
    size: [u32; 2],
    antialias: bool,
    frames: u32,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    bots: u32,
    view: String,
    #[serde(flatten)]
    medians: Medians,
    /// The time to prepare and draw, divided by the same for the follow camera in this crowd.
    over_follow: f64,
}

/// Sweeps the crowd that `setup` names or, with none, each usual crowd that the scene has room for. A scene with room
/// for none of them is swept with its own.
pub(super) fn run(setup: &Setup, offscreen: &mut Offscreen, frames: u32) -> Result<Report> {
    let mut rows = Vec::new();
    if setup.bots.is_none() {
        for bots in CROWDS {
            let Some(game) = start_if_there_is_room(setup, bots)? else {
                terminal::note(format_args!(
                    "the scene has no room for {bots} bots, so the sweep stops short of that"
                ));
                break;
            };
            rows.extend(sweep_views(game, offscreen, frames)?);
        }
    }
    if rows.is_empty() {
        rows = sweep_views(Game::start(setup)?, offscreen, frames)?;
    }
    Ok(Report {
        device: offscreen.gpu().name(),
        size: offscreen.size(),
        antialias: offscreen.is_antialiased(),
        frames,
        rows,
    })
}

/// Starts the scene with that many bots; `None` if their number is all that is wrong.
fn start_if_there_is_room(setup: &Setup, bots: u32) -> Result<Option<Game>> {
    let start_with = |bots| Game::start(&Setup { bots: Some(bots), ..setup.clone() });
    let error = match start_with(bots) {
        Ok(game) => return Ok(Some(game)),
        Err(error) => error,
    };
    // That error is only a sentence. Adding the bots to an empty arena gives the cause.
    let mut empty = start_with(0)?;
    let refusal = empty.run.apply(Event::AddBots(bots), &mut empty.content).err();
    match refusal.as_ref().map(|refusal| refusal.kind()) {
        Some(SimErrorKind::ArenaTooSmall { .. } | SimErrorKind::TooManyObstacles { .. }) => Ok(None),
        _ => Err(error),
    }
}

/// One camera, with its samples so far.
struct View {
    name: String,
    composer: Composer,
    samples: Vec<FrameSample>,
}

/// The views from near to far. The follow camera comes first.
fn views(game: &Game) -> Vec<View> {
    let view = |name: String, camera| View {
        name,
        composer: Composer::with_camera(game.run.scene(), camera),
        samples: Vec::new(),
    };
    let mut views = vec![view("follow".into(), CameraSetting::Follow)];
    for height in HEIGHTS {
        let eye = Vec3::new(0.0, -height, height);
        views.push(view(
            format!("height {height}"),
            CameraSetting::Fixed { eye, target: Vec3::ZERO, fov: FOV },
        ));
    }
    views.push(view("top".into(), CameraSetting::Top));
    views
}

/// A row for each view. They take turns on each tick, so that other load on the machine falls on all alike.
fn sweep_views(mut game: Game, offscreen: &mut Offscreen, frames: u32) -> Result<Vec<Row>> {
    let bots = game.run.scene().bots;
    let progress = terminal::progress(frames.into(), "frames");
    for _ in 0..WARM_UP_TICKS {
        game.step(Input::NONE)?;
    }
    let mut views = views(&game);
    for view in &mut views {
        FrameSample::warm_up(&game, &mut view.composer, offscreen)?;
    }

    let mut ticks = Vec::new();
    for _ in progress.wrap_iter(0..frames) {
        ticks.push(TickSample::take(&mut game)?);
        for view in &mut views {
            view.samples.push(FrameSample::take(&game, &mut view.composer, offscreen)?);
        }
    }

    let cost = |medians: &Medians| medians.prepare_ms + medians.frame_ms;
    let follow_cost = cost(&Medians::of(&game, &ticks, &views[0].samples));
    let row_of = |view: View| {
        let medians = Medians::of(&game, &ticks, &view.samples);
        Row { bots, view: view.name, over_follow: cost(&medians) / follow_cost, medians }
    };
    Ok(views.into_iter().map(row_of).collect())
}

impl Report {
    /// Writes the table as Markdown, so that it can be pasted into a message.
    pub fn write(&self, out: &mut Lines) -> io::Result<()> {
        const HEADINGS: &str =
            "|    Bots | View        |   Tick | Prepare |   Draw |    GPU | Triangles | Over follow |";
        const RULE: &str =
            "|--------:|-------------|-------:|--------:|-------:|-------:|----------:|------------:|";
        let Self { device, size: [width, height], frames, .. } = self;
        let edges = if self.antialias { "anti-aliased" } else { "not anti-aliased" };
        writeln!(out, "{width}x{height}, {edges}, on {device}; milliseconds, medians of {frames} frames")?;
        writeln!(out)?;
        writeln!(out, "{HEADINGS}")?;
        writeln!(out, "{RULE}")?;
        for Row { bots, view, medians, over_follow } in &self.rows {
            let Medians { tick_ms, prepare_ms, frame_ms, triangles, .. } = medians;
            let gpu = medians.gpu_ms.map_or("-".into(), |time| format!("{time:.2}"));
            let times = format!("{tick_ms:6.2} | {prepare_ms:7.2} | {frame_ms:6.2} | {gpu:>6}");
            writeln!(out, "| {bots:7} | {view:11} | {times} | {triangles:9} | {over_follow:10.2}x |")?;
        }
        Ok(())
    }
}
