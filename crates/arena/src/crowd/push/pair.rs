//! One push: parts two bodies that overlap.

use md3::Angle;
use md3::glam::Vec2;

use super::Slider;
use crate::TICK_RATE;
use crate::actor::{BODY_WIDTH, Body};
use crate::crowd::Slot;
use crate::level::Level;
use crate::random::{Purpose, Random};

/// An overlap this slight is left alone, so that bodies at rest stay exactly where they are.
const SLOP: f32 = 0.02;
/// Nearer than this, the line between two bodies is mostly rounding.
const SAME_SPOT: f32 = 1e-6;
/// In the open, a push goes this share of the overlap too far, up to [`MAX_OVERSHOOT`] units. That is successive
/// over-relaxation, and a dense crowd settles in a third of the pushes.
const OVERSHOOT: f32 = 0.8;
const MAX_OVERSHOOT: f32 = 0.5;
/// A push is one unit of work, and this many more for each unit of its depth. A pile that can settle needs many
/// shallow pushes, while a pair that stays deep has no room, and is given up sooner.
const WORK_PER_UNIT_OF_DEPTH: f32 = 12.0;
/// The work of an exact slide among blockers.
const WORK_PER_SLIDE: u32 = 8;

/// Parts two bodies if they overlap, and adds what that cost to `work`. Returns how deeply they overlapped.
#[inline]
pub fn push_apart(
    [a, b]: [Slot; 2],
    bodies: &mut [Body],
    level: &Level,
    slider: &mut Slider,
    work: &mut u32,
) -> Option<f32> {
    const RESTING_DISTANCE: f32 = BODY_WIDTH - SLOP;
    let starts = [bodies[a].position, bodies[b].position];
    let a_to_b = starts[1] - starts[0];
    if a_to_b.length_squared() >= RESTING_DISTANCE * RESTING_DISTANCE {
        return None;
    }
    let distance = a_to_b.length();
    let normal = if distance < SAME_SPOT { random_direction(a, b) } else { a_to_b / distance };
    let depth = BODY_WIDTH - distance;
    *work += 1 + (depth * WORK_PER_UNIT_OF_DEPTH) as u32;

    let share = (depth + MAX_OVERSHOOT.min(depth * OVERSHOOT)) / 2.0;
    let ends = if slider.spend_clearance([a, b], starts, share, level) {
        [starts[0] - normal * share, starts[1] + normal * share]
    } else {
        part_among_blockers([a, b], starts, normal, depth, level, slider, work)
    };

    let max_speed_squared = bodies[a].velocity.length_squared().max(bodies[b].velocity.length_squared());
    move_to(&mut bodies[a], ends[0], max_speed_squared);
    move_to(&mut bodies[b], ends[1], max_speed_squared);
    Some(depth)
}

/// A direction for two who stand on the same spot. One fixed direction for all would line them up.
fn random_direction(a: Slot, b: Slot) -> Vec2 {
    let mut random = Random::new(a.0.into(), Purpose::Pushing, 0, b.0);
    Angle::from_steps(random.bits()).direction()
}

/// Moves a pushed body. It keeps the speed that it really made, or the next tick would drive it as deep again. But it
/// ends no faster than the faster of its pair was, so leaving an overlap that neither ran into flings nobody.
#[inline(always)]
fn move_to(body: &mut Body, end: Vec2, max_speed_squared: f32) {
    body.velocity += (end - body.position) * TICK_RATE as f32;
    body.position = end;
    let speed_squared = body.velocity.length_squared();
    if speed_squared > max_speed_squared {
        body.velocity *= (max_speed_squared / speed_squared).sqrt();
    }
}

/// Where two bodies end when a blocker is near. Each takes half of `depth`, and what a blocker keeps one from taking
/// goes to the other. `normal` points from the first to the second.
#[inline(never)]
fn part_among_blockers(
    actors: [Slot; 2],
    mut positions: [Vec2; 2],
    normal: Vec2,
    depth: f32,
    level: &Level,
    slider: &mut Slider,
    work: &mut u32,
) -> [Vec2; 2] {
    // Tries to move one of the two away by `distance`, and returns how much of that it made.
    let mut move_away = |side: usize, distance: f32| {
        let direction = if side == 0 { -normal } else { normal };
        let slide = slider.slide(actors[side], positions[side], direction * distance, level);
        *work += u32::from(slide.was_costly) * WORK_PER_SLIDE;
        let made = (slide.end - positions[side]).dot(direction);
        positions[side] = slide.end;
        made.max(0.0).min(distance)
    };
    let mut depth_left = depth - move_away(0, depth / 2.0);
    depth_left -= move_away(1, depth_left);
    if depth_left > SLOP {
        move_away(0, depth_left);
    }
    positions
}
