//! `bench --sweep`: a table of views and crowd sizes.

use arena::CameraSetting;
use glam::Vec3;
use serde::Serialize;

use super::samples::{FrameSample, Medians, TickSample};
use crate::platform::error::Result;
use crate::platform::terminal;
use crate::play::game::{Game, Setup};
use crate::play::stage::Composer;
use crate::render::Offscreen;

const CROWDS: [u32; 4] = [100, 1_000, 10_000, 100_000];
/// Heights of the eye between the follow camera and the top one. It is as far south of the centre as it is high.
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
    /// Preparing and drawing, over the same for the follow camera in this crowd.
    over_follow: f64,
}

/// The follow camera comes first.
fn views() -> Vec<(String, CameraSetting)> {
    let from_height = |height: f32| {
        let eye = Vec3::new(0.0, -height, height);
        (format!("height {height}"), CameraSetting::Fixed { eye, target: Vec3::ZERO, fov: FOV })
    };
    let mut views = vec![("follow".into(), CameraSetting::Follow)];
    views.extend(HEIGHTS.map(from_height));
    views.push(("top".into(), CameraSetting::Top));
    views
}

/// Sweeps the usual crowds, or only the one that `setup` names.
pub(super) fn run(mut setup: Setup, offscreen: &mut Offscreen, frames: u32) -> Result<Report> {
    let mut rows = Vec::new();
    for bots in setup.bots.map_or(CROWDS.into(), |bots| vec![bots]) {
        setup.bots = Some(bots);
        rows.extend(sweep_views(&mut Game::start(&setup)?, offscreen, frames)?);
    }
    let (device, size, antialias) = (offscreen.gpu().name(), offscreen.size(), offscreen.is_antialiased());
    Ok(Report { device, size, antialias, frames, rows })
}

/// The views take turns on each tick, so that other load on the machine falls on all alike.
fn sweep_views(game: &mut Game, offscreen: &mut Offscreen, frames: u32) -> Result<Vec<Row>> {
    let bots = game.run.scene().bots;
    let progress = terminal::progress(frames.into(), "frames");
    (0..WARM_UP_TICKS).try_for_each(|_| game.step(arena::Input::NONE))?;
    let mut runs = Vec::new();
    for (view, camera) in views() {
        let mut composer = Composer::with_camera(game.run.scene(), camera);
        // Loading, uploading and compiling happen once, so an untimed frame comes first.
        FrameSample::take(game, &mut composer, offscreen)?;
        runs.push((view, composer, Vec::new()));
    }

    let mut ticks = Vec::new();
    for _ in progress.wrap_iter(0..frames) {
        ticks.push(TickSample::take(game)?);
        for (_, composer, samples) in &mut runs {
            samples.push(FrameSample::take(game, composer, offscreen)?);
        }
    }

    let cost = |medians: &Medians| medians.prepare_ms + medians.frame_ms;
    let follow = cost(&Medians::of(game, &ticks, &runs[0].2));
    let rows = runs.into_iter().map(|(view, _, samples)| {
        let medians = Medians::of(game, &ticks, &samples);
        Row { bots, view, over_follow: cost(&medians) / follow, medians }
    });
    Ok(rows.collect())
}

impl Report {
    /// As Markdown, so that it can be pasted into a message.
    pub fn print(&self) -> Result<()> {
        terminal::print(|out| {
            let Self { device, size: [width, height], frames, .. } = self;
            let edges = if self.antialias { "anti-aliased" } else { "not anti-aliased" };
            writeln!(
                out,
                "{width}x{height}, {edges}, on {device}; milliseconds, medians of {frames} frames"
            )?;
            writeln!(out)?;
            writeln!(
                out,
                "|    Bots | View        |   Tick | Prepare |   Draw |    GPU | Triangles | Over follow |"
            )?;
            writeln!(
                out,
                "|--------:|-------------|-------:|--------:|-------:|-------:|----------:|------------:|"
            )?;
            for Row { bots, view, medians, over_follow } in &self.rows {
                let Medians { tick_ms, prepare_ms, frame_ms, triangles, .. } = medians;
                let gpu = medians.gpu_ms.map_or("-".into(), |time| format!("{time:.2}"));
                let times = format!("{tick_ms:6.2} | {prepare_ms:7.2} | {frame_ms:6.2} | {gpu:>6}");
                writeln!(out, "| {bots:7} | {view:11} | {times} | {triangles:9} | {over_follow:10.2}x |")?;
            }
            Ok(())
        })
    }
}
