//! Times the parts of a frame, and takes the medians of many.

use std::time::{Duration, Instant};

use arena::{Input, TICK_SECONDS};
use serde::Serialize;

use crate::platform::error::Result;
use crate::play::game::Game;
use crate::play::stage::{Composer, Moment};
use crate::render::{Offscreen, extent};

/// Between two ticks, as nearly every frame in the window is.
const MOMENT: Moment = Moment { alpha: 0.5, interpolate: true };

pub(super) struct TickSample {
    pub total: Duration,
    pub stages: Vec<(&'static str, Duration)>,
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
    pub fn take(game: &Game, composer: &mut Composer, offscreen: &mut Offscreen) -> Result<Self> {
        let started = Instant::now();
        composer.compose(game.sim(), &game.content, MOMENT, extent(offscreen.size()), TICK_SECONDS);
        let prepared = Instant::now();
        let stats = offscreen.submit(&composer.frame)?;
        offscreen.gpu().wait()?;
        let frame = prepared.elapsed();
        Ok(Self {
            prepare: prepared - started,
            frame,
            gpu: offscreen.pass_time()?,
            draw_calls: stats.draw_calls as u64,
            triangles: stats.triangles,
        })
    }
}

#[derive(Serialize)]
pub(super) struct Medians {
    /// Simulating.
    pub tick_ms: f64,
    /// Culling, posing and listing what to draw.
    pub prepare_ms: f64,
    /// From handing that to the renderer until the device has finished.
    pub frame_ms: f64,
    /// The render pass alone, by the device's timestamps, if it has them. It is a part of `frame_ms`.
    pub gpu_ms: Option<f64>,
    pub draw_calls: u64,
    pub triangles: u64,
    pub actors: usize,
}

impl Medians {
    /// There is at least one sample of each kind.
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

pub(super) fn median<S, T: Ord + Copy>(samples: &[S], of: impl Fn(&S) -> T) -> T {
    let mut values: Vec<T> = samples.iter().map(of).collect();
    *values.select_nth_unstable(samples.len() / 2).1
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
