//! `bench`: where a frame's time goes.

mod samples;
mod sweep;

use std::path::PathBuf;

use samples::{FrameSample, Medians, TickSample, median, milliseconds};
use serde::Serialize;

use super::Outcome;
use super::flags::{ArenaFlags, PictureFlags};
use super::play::SCENE_HELP;
use crate::platform::terminal;
use crate::play::game::Game;
use crate::play::stage::Composer;
use crate::render::Offscreen;

const FRAMES: u32 = 120;
const SWEEP_FRAMES: u32 = 15;

#[derive(clap::Args)]
pub(super) struct Command {
    #[arg(help = SCENE_HELP)]
    scene: Option<PathBuf>,
    /// Frames to time, with one tick each [default: 120, or 15 for each row of a sweep]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frames: Option<u32>,
    /// Print a table of views from near to far, for crowds of 100 to 100,000 or for that of --bots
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

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    medians: Medians,
    device: String,
}

impl Command {
    pub fn run(self) -> Outcome {
        self.arena.start_threads();
        if self.sweep { self.run_sweep() } else { self.run_scene() }
    }

    fn open_device(&self) -> crate::platform::error::Result<Offscreen> {
        Ok(Offscreen::new(self.picture.size(), self.picture.antialias)?.timed())
    }

    fn run_sweep(&self) -> Outcome {
        let setup = self.arena.setup(self.scene.clone());
        let report = sweep::run(setup, &mut self.open_device()?, self.frames.unwrap_or(SWEEP_FRAMES))?;
        Ok(if self.json { terminal::print_json(&report) } else { report.print() }?)
    }

    fn run_scene(&self) -> Outcome {
        let mut game = Game::start(&self.arena.setup(self.scene.clone()))?;
        let (mut offscreen, mut composer) = (self.open_device()?, Composer::new(game.run.scene()));
        composer.shadows = !self.no_shadows;
        // Loading, uploading and compiling happen once, so an untimed frame comes first.
        FrameSample::take(&game, &mut composer, &mut offscreen)?;

        let (count, mut ticks, mut frames) = (self.frames.unwrap_or(FRAMES), Vec::new(), Vec::new());
        for _ in terminal::progress(count.into(), "frames").wrap_iter(0..count) {
            ticks.push(TickSample::take(&mut game)?);
            frames.push(FrameSample::take(&game, &mut composer, &mut offscreen)?);
        }

        let report = Report { medians: Medians::of(&game, &ticks, &frames), device: offscreen.gpu().name() };
        if self.json {
            return Ok(terminal::print_json(&report)?);
        }
        Ok(terminal::print(|out| {
            let Medians { tick_ms, prepare_ms, frame_ms, gpu_ms, draw_calls, triangles, actors } =
                report.medians;
            let ([width, height], device) = (offscreen.size(), &report.device);
            writeln!(out, "{actors} actors at {width}x{height} on {device}; medians of {count} frames")?;
            writeln!(out, "tick      {tick_ms:9.3} ms")?;
            for (stage, (name, _)) in ticks[0].stages.iter().enumerate() {
                writeln!(out, "  {name:8}{:9.3}", milliseconds(median(&ticks, |tick| tick.stages[stage].1)))?;
            }
            writeln!(out, "prepare   {prepare_ms:9.3} ms")?;
            writeln!(out, "draw      {frame_ms:9.3} ms   {draw_calls} draw calls, {triangles} triangles")?;
            gpu_ms.map_or(Ok(()), |time| writeln!(out, "  gpu     {time:9.3}"))
        })?)
    }
}
