//! `bench`: where a frame's time goes.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::Outcome;
use super::flags::{ArenaFlags, PictureFlags};
use super::play::SCENE_HELP;
use crate::game::Game;
use crate::render::{Offscreen, extent};
use crate::stage::{Composer, Moment};
use crate::terminal;
use arena::{Input, TICK_SECONDS};

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = SCENE_HELP)]
    scene: Option<PathBuf>,
    /// Frames to time, with one tick each
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    #[command(flatten)]
    arena: ArenaFlags,
    #[command(flatten)]
    picture: PictureFlags,
    /// Print the medians as JSON
    #[arg(long)]
    json: bool,
}

/// Medians over the frames.
#[derive(Serialize)]
struct Report {
    /// Simulating.
    tick_ms: f64,
    /// Culling, posing and listing what to draw.
    prepare_ms: f64,
    /// From handing that to the renderer until the device has finished.
    frame_ms: f64,
    draw_calls: u64,
    triangles: u64,
    actors: usize,
    device: String,
}

struct Sample {
    tick: Duration,
    tick_stages: Vec<(&'static str, Duration)>,
    prepare: Duration,
    frame: Duration,
    draw_calls: u64,
    triangles: u64,
}

fn median<T: Ord + Copy>(samples: &[Sample], of: impl Fn(&Sample) -> T) -> T {
    let mut values: Vec<T> = samples.iter().map(of).collect();
    *values.select_nth_unstable(samples.len() / 2).1
}

fn median_ms(samples: &[Sample], of: impl Fn(&Sample) -> Duration) -> f64 {
    median(samples, of).as_nanos() as f64 / 1e6
}

impl Command {
    pub fn run(self) -> Outcome {
        self.arena.start_threads();
        let mut game = Game::start(&self.arena.setup(self.scene, None))?;
        let mut offscreen = Offscreen::with(self.picture.size(), self.picture.antialias)?;
        let (mut composer, size) = (Composer::new(game.run.scene()), extent(self.picture.size()));

        // Loading, uploading and compiling happen once, so an untimed frame comes first.
        composer.compose(game.sim(), &game.content, Moment::NEWEST, size, 0.0);
        offscreen.submit(&composer.frame)?;
        offscreen.gpu().wait()?;

        let mut samples = Vec::new();
        for _ in terminal::progress(self.frames.into(), "frames").wrap_iter(0..self.frames) {
            let started = Instant::now();
            game.step(Input::NONE)?;
            let ticked = Instant::now();
            // Between two ticks, as nearly every frame in the window is.
            composer.compose(
                game.sim(),
                &game.content,
                Moment { alpha: 0.5, interpolate: true },
                size,
                TICK_SECONDS,
            );
            let prepared = Instant::now();
            let stats = offscreen.submit(&composer.frame)?;
            offscreen.gpu().wait()?;
            samples.push(Sample {
                frame: prepared.elapsed(),
                prepare: prepared - ticked,
                tick: ticked - started,
                tick_stages: game.sim().timings().stages().collect(),
                draw_calls: stats.draw_calls as u64,
                triangles: stats.triangles,
            });
        }

        let report = Report {
            tick_ms: median_ms(&samples, |sample| sample.tick),
            prepare_ms: median_ms(&samples, |sample| sample.prepare),
            frame_ms: median_ms(&samples, |sample| sample.frame),
            draw_calls: median(&samples, |sample| sample.draw_calls),
            triangles: median(&samples, |sample| sample.triangles),
            actors: game.sim().actor_count(),
            device: offscreen.gpu().name(),
        };
        if self.json {
            return Ok(terminal::print_json(&report)?);
        }
        Ok(terminal::print(|out| {
            let Report { actors, device, draw_calls, triangles, .. } = &report;
            writeln!(
                out,
                "{actors} actors at {}x{} on {device}; medians of {} frames",
                size.x, size.y, self.frames
            )?;
            writeln!(out, "tick      {:9.3} ms", report.tick_ms)?;
            for (stage, (name, _)) in samples[0].tick_stages.iter().enumerate() {
                writeln!(out, "  {name:8}{:9.3}", median_ms(&samples, |sample| sample.tick_stages[stage].1))?;
            }
            writeln!(out, "prepare   {:9.3} ms", report.prepare_ms)?;
            writeln!(
                out,
                "draw      {:9.3} ms   {draw_calls} draw calls, {triangles} triangles",
                report.frame_ms
            )
        })?)
    }
}
