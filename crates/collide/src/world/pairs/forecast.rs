//! How fat to make the boxes. It is all guesswork: a bad guess costs time, and loses no pair.

use core::ops::Range;

use glam::Vec2;

use crate::Aabb;
use crate::dvec2::sqrt;
use crate::world::bodies::{Bodies, Move};

const MAX_SAMPLES: usize = 256;
const MAX_TICKS: f32 = 64.0;

/// A body may turn, so it gets at least this share of its margin on the axis along which it goes less.
const TURN: f32 = 0.25;

/// A margin of more than this many sizes would bring more candidates than the body's searches cost as a stray.
const MAX_MARGIN: f32 = 2.0;

pub(super) struct Forecast {
    /// How many ticks the fat boxes are meant to last.
    pub ticks: u32,
    /// The share of all slots whose bodies are moving.
    pub moving_share: f32,
    since: u64,
    /// The margin, in a body's latest moves.
    moves: f32,
    /// The mean size of the moving bodies.
    size: f32,
}

impl Forecast {
    /// From a sample of the bodies in `layers`, and their moves during `period`, which was `ticks` long.
    pub fn new(bodies: &Bodies, layers: u32, period: Range<u64>, ticks: u32) -> Self {
        let (slots, since) = (bodies.moves.len(), period.start);
        let samples = slots.min(MAX_SAMPLES);
        let (mut active, mut moving, mut sizes, mut paces) = (0.0, 0.0, 0.0, 0.0);
        for step in 0..samples as u32 {
            // Steps of the golden ratio fall in with no pattern in the order of the bodies.
            let slot = ((u64::from(step.wrapping_mul(0x9e37_79b9)) * slots as u64) >> 32) as usize;
            let (latest, size) = (bodies.moves[slot], bodies.tree.bounds()[slot].size().max_element());
            active += f32::from(latest.time > since);
            if latest.time > since && latest.by != Vec2::ZERO && bodies.tree.layers(slot) & layers != 0 {
                (moving, sizes) = (moving + 1.0, sizes + size);
                paces += (latest.by.abs().max_element() / size).min(1.0);
            }
        }
        if moving == 0.0 {
            return Self { ticks: MAX_TICKS as u32, moving_share: 0.0, since, moves: MAX_TICKS, size: 0.0 };
        }
        // A game may move a body several times a tick.
        let body_ticks = active / samples as f32 * slots as f32 * ticks.max(1) as f32;
        let moves_per_tick = (period.end.wrapping_sub(since) as f32 / body_ticks).clamp(1.0, 8.0);
        // The ticks in which a body goes its own length. The cost of rebuilds falls as one over their period, and that
        // of candidates grows in step with it, so the best period goes as the square root.
        let crossing = moving / (paces * moves_per_tick);
        let ticks = (2.0 * sqrt(crossing.into()) as f32).clamp(2.0, MAX_TICKS) as u32;
        let moves = (ticks as f32 + 0.1) * moves_per_tick;
        Self { ticks, moving_share: moving / samples as f32, since, moves, size: sizes / moving }
    }

    /// The thin and the fat box for a body that has these `bounds` and made this `latest` move.
    #[inline(always)]
    pub fn boxes(&self, bounds: &Aabb, latest: &Move) -> [Aabb; 2] {
        // Far from the origin, rounding makes one move a poor guide to the next.
        let margin = (latest.by.abs() + bounds.max.abs() * f32::EPSILON) * self.moves;
        let (most, size) = (margin.max_element(), (bounds.max - bounds.min).max_element());
        if latest.time <= self.since || most > size.max(self.size) * MAX_MARGIN || !margin.is_finite() {
            return [*bounds; 2];
        }
        let margin = margin.max(Vec2::splat(most * TURN));
        [-margin, margin].map(|margin| Aabb::new(bounds.min - margin, bounds.max + margin))
    }
}
