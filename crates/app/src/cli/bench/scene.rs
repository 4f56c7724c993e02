//! `bench` with no `--sweep`: one scene, from its own camera.

use std::io;

use serde::Serialize;

use super::samples::{FrameSample, Medians, TickSample, stage_medians};
use crate::platform::error::Result;
use crate::platform::terminal::{self, Lines};
use crate::play::game::Game;
use crate::play::stage::Composer;
use crate::render::Offscreen;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    medians: Medians,
    device: String,
    #[serde(skip)]
    size: [u32; 2],
    #[serde(skip)]
    frames: u32,
    /// The name of each stage of a tick, and its median in milliseconds.
    #[serde(skip)]
    stages: Vec<(&'static str, f64)>,
}

/// Times that many frames, with one tick each.
pub(super) fn run(mut game: Game, offscreen: &mut Offscreen, frames: u32, shadows: bool) -> Result<Report> {
    let mut composer = Composer { shadows, ..Composer::new(game.run.scene()) };
    FrameSample::warm_up(&game, &mut composer, offscreen)?;

    let mut tick_samples = Vec::new();
    let mut frame_samples = Vec::new();
    for _ in terminal::progress(frames.into(), "frames").wrap_iter(0..frames) {
        tick_samples.push(TickSample::take(&mut game)?);
        frame_samples.push(FrameSample::take(&game, &mut composer, offscreen)?);
    }
    Ok(Report {
        medians: Medians::of(&game, &tick_samples, &frame_samples),
        device: offscreen.gpu().name(),
        size: offscreen.size(),
        frames,
        stages: stage_medians(&tick_samples),
    })
}

impl Report {
    pub fn write(&self, out: &mut Lines) -> io::Result<()> {
        let Self { device, size: [width, height], frames, .. } = self;
        let Medians { tick_ms, prepare_ms, frame_ms, gpu_ms, draw_calls, triangles, actors } = self.medians;
        writeln!(out, "{actors} actors at {width}x{height} on {device}; medians of {frames} frames")?;
        writeln!(out, "tick      {tick_ms:9.3} ms")?;
        for (name, milliseconds) in &self.stages {
            writeln!(out, "  {name:8}{milliseconds:9.3}")?;
        }
        writeln!(out, "prepare   {prepare_ms:9.3} ms")?;
        writeln!(out, "draw      {frame_ms:9.3} ms   {draw_calls} draw calls, {triangles} triangles")?;
        if let Some(gpu_ms) = gpu_ms {
            writeln!(out, "  gpu     {gpu_ms:9.3}")?;
        }
        Ok(())
    }
}
