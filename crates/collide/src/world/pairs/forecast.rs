//! How fat to make the boxes. It is all guesswork: a bad guess costs time, and loses no pair.

use core::ops::Range;

use glam::Vec2;

use crate::index::sample;
use crate::math::sqrt;
use crate::shape::Aabb;
use crate::world::bodies::{Bodies, Move};

/// The longest that fat boxes are meant to last.
const MAX_TICKS: f32 = 64.0;

/// A body may turn, so it gets at least this share of its margin on the axis along which it goes less.
const MIN_SIDE_MARGIN: f32 = 0.25;

/// A margin of more than this many sizes would bring more candidates than the body's searches cost as a stray.
const MAX_MARGIN: f32 = 2.0;

/// How the bodies are likely to go on moving.
pub(super) struct Forecast {
    /// How many ticks the fat boxes are meant to last.
    pub ticks: u32,
    /// The share of all slots whose bodies are moving.
    pub moving_share: f32,
    /// A body that has not moved since this time is at rest, and gets no margin.
    since: u64,
    /// The margin, in a body's latest moves.
    moves: f32,
    /// The mean size of the moving bodies.
    size: f32,
}

impl Forecast {
    /// Judges from a sample of the bodies in `layers`, and their moves during `period`, which was `ticks` long.
    pub fn new(bodies: &Bodies, layers: u32, period: Range<u64>, ticks: u32) -> Self {
        let slots = bodies.moves.len();
        let since = period.start;
        let sampled = sample(slots, slots);
        let samples = sampled.len() as f32;
        // How many of the samples were given a place, and how many of the wanted ones went anywhere.
        let mut active = 0.0;
        let mut moving = 0.0;
        // The sums of the moving bodies' sizes, and of their latest moves in their own sizes.
        let mut sizes = 0.0;
        let mut paces = 0.0;
        for slot in sampled.filter(|slot| bodies.moves[*slot].time > since) {
            active += 1.0;
            let by = bodies.moves[slot].by;
            if by != Vec2::ZERO && bodies.tree.layers(slot) & layers != 0 {
                let size = bodies.tree.bounds()[slot].size().max_element();
                moving += 1.0;
                sizes += size;
                paces += (by.abs().max_element() / size).min(1.0);
            }
        }
        if moving == 0.0 {
            return Self { ticks: MAX_TICKS as u32, moving_share: 0.0, since, moves: MAX_TICKS, size: 0.0 };
        }
        // A game may move a body several times a tick.
        let body_ticks = active / samples * slots as f32 * ticks.max(1) as f32;
        let moves_per_tick = (period.end.wrapping_sub(since) as f32 / body_ticks).clamp(1.0, 8.0);
        // The ticks in which a body goes its own length. The cost of rebuilds falls as one over their period, and that
        // of candidates grows in step with it, so the best period goes as the square root.
        let crossing = moving / (paces * moves_per_tick);
        let ticks = (2.0 * sqrt(crossing.into()) as f32).clamp(2.0, MAX_TICKS) as u32;
        let moves = (ticks as f32 + 0.1) * moves_per_tick;
        Self { ticks, moving_share: moving / samples, since, moves, size: sizes / moving }
    }

    /// The thin and the fat box for a body that has these `bounds` and made this `latest` move.
    #[inline(always)]
    pub fn boxes(&self, bounds: &Aabb, latest: &Move) -> [Aabb; 2] {
        // Far from the origin, rounding makes one move a poor guide to the next.
        let margin = (latest.by.abs() + bounds.max.abs() * f32::EPSILON) * self.moves;
        let most = margin.max_element();
        let size = (bounds.max - bounds.min).max_element();
        if latest.time <= self.since || most > size.max(self.size) * MAX_MARGIN || !margin.is_finite() {
            return [*bounds; 2];
        }
        let margin = margin.max(Vec2::splat(most * MIN_SIDE_MARGIN));
        [-margin, margin].map(|margin| Aabb::new(bounds.min - margin, bounds.max + margin))
    }
}
