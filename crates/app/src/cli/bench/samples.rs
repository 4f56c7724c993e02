//! Times the parts of a frame, and takes the medians of many.

use std::time::{Duration, Instant};

use arena::{Input, TICK_SECONDS};
use serde::Serialize;

use crate::platform::error::Result;
use crate::play::game::Game;
use crate::play::stage::{Composer, Moment};
use crate::render::{Offscreen, detail_for, extent};

/// Frames are drawn between two ticks, as nearly every frame in the window is.
const MOMENT: Moment = Moment { alpha: 0.5, interpolate: true };

pub(super) struct TickSample {
    total: Duration,
    stages: Vec<(&'static str, Duration)>,
}

impl TickSample {
    pub fn take(game: &mut Game) -> Result<Self> {
        let started = Instant::now();
        game.step(Input::NONE)?;
        Ok(Self { total: started.elapsed(), stages: game.sim().timings().stages().collect() })
    }
}

pub(super) struct FrameSample {
    prepare: Duration,
    frame: Duration,
    gpu: Option<Duration>,
    draw_calls: u64,
    triangles: u64,
}

impl FrameSample {
    /// Draws a frame that is not timed. Loading, uploading and compiling happen only for the first.
    pub fn warm_up(game: &Game, composer: &mut Composer, offscreen: &mut Offscreen) -> Result<()> {
        Self::take(game, composer, offscreen).map(drop)
    }

    pub fn take(game: &Game, composer: &mut Composer, offscreen: &mut Offscreen) -> Result<Self> {
        composer.detail = detail_for(offscreen.gpu());
        let started = Instant::now();
        composer.compose(game, MOMENT, extent(offscreen.size()), TICK_SECONDS);
        let prepared = Instant::now();
        let stats = offscreen.submit(&composer.frame)?;
        offscreen.gpu().wait()?;
        let frame = prepared.elapsed();
        Ok(Self {
            prepare: prepared - started,
            frame,
            gpu: pollster::block_on(offscreen.pass_time())?,
            draw_calls: stats.draw_calls as u64,
            triangles: stats.triangles,
        })
    }
}

/// The fields are those of `bench --json`.
#[derive(Serialize)]
pub(super) struct Medians {
    /// The time to simulate one tick.
    pub tick_ms: f64,
    /// The time to cull, to pose and to list what to draw.
    pub prepare_ms: f64,
    /// The time from handing that list to the renderer until the device has finished.
    pub frame_ms: f64,
    /// The time of the render pass alone, by the device's timestamps, if it has them. It is a part of `frame_ms`.
    pub gpu_ms: Option<f64>,
    pub draw_calls: u64,
    pub triangles: u64,
    pub actors: usize,
}

impl Medians {
    /// There must be at least one sample of each kind.
    pub fn of(game: &Game, ticks: &[TickSample], frames: &[FrameSample]) -> Self {
        Self {
            tick_ms: milliseconds(median(ticks, |tick| tick.total)),
            prepare_ms: milliseconds(median(frames, |frame| frame.prepare)),
            frame_ms: milliseconds(median(frames, |frame| frame.frame)),
            gpu_ms: median(frames, |frame| frame.gpu).map(milliseconds),
            draw_calls: median(frames, |frame| frame.draw_calls),
            triangles: median(frames, |frame| frame.triangles),
            actors: game.sim().actor_count(),
        }
    }
}

/// The name of each stage of a tick, with its median in milliseconds.
pub(super) fn stage_medians(ticks: &[TickSample]) -> Vec<(&'static str, f64)> {
    let median_of = |stage: usize| milliseconds(median(ticks, |tick| tick.stages[stage].1));
    ticks[0].stages.iter().enumerate().map(|(stage, &(name, _))| (name, median_of(stage))).collect()
}

fn median<S, T: Ord + Copy>(samples: &[S], of: impl Fn(&S) -> T) -> T {
    let mut values: Vec<T> = samples.iter().map(of).collect();
    values.sort_unstable();
    values[values.len() / 2]
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
