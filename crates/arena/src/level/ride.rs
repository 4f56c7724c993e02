//! What moving obstacles do to a body: they push it at any speed, and crush it when it has no room.
//!
//! The tick is cut into steps so short that no obstacle gets more than a little way into the body (conservative
//! advancement), and after each the body takes the nearest room. That is always too near to lie beyond anything, so
//! nothing passes through a body, and no body through a wall. An obstacle at walking pace needs one step.

use collide::{Circle, Shape};
use md3::glam::Vec2;

use super::Level;
use super::slide::Few;

/// In one step, an obstacle gets no deeper into a body than this share of its radius.
const MAX_SINKING: f32 = 0.25;
/// A pushed body seeks room within this share of its radius, which lets it slip out of a wedge or round a corner.
const MAX_ESCAPE: f32 = 0.9;
/// No step is shorter than this share of a tick. That is short enough to push a body across the largest floor.
const MIN_STEP: f64 = 1.0 / (1 << 20) as f64;

/// Where a tick's step among the pieces leaves a body.
#[derive(Clone, Copy)]
pub struct Stepped {
    pub position: Vec2,
    /// Whether a moving obstacle left the body no room. It then lies where it last had some.
    pub is_crushed: bool,
}

impl Level {
    /// Lets the newest tick's moves of the obstacles push `body`, and then slides it by its own `motion`.
    #[inline]
    pub fn step(&self, mut body: Circle, motion: Vec2) -> Stepped {
        if self.is_open(body, motion) {
            return Stepped { position: body.center + motion, is_crushed: false };
        }
        if self.solid && self.has_moving_obstacles() && !self.ride(&mut body) {
            return Stepped { position: body.center, is_crushed: true };
        }
        Stepped { position: self.slide_near_pieces(body, motion), is_crushed: false }
    }

    /// Takes `body` from the tick before to the newest. Returns false if it is crushed on the way.
    fn ride(&self, body: &mut Circle) -> bool {
        let escape = body.radius * MAX_ESCAPE;
        let start = self.tick as f64 - 1.0;
        let mut elapsed: f64 = 0.0;
        while elapsed < 1.0 {
            let pieces = self.pieces_within(body.center, body.radius + escape);
            if pieces.iter().all(|&piece| !self.moves[piece]) {
                break;
            }
            let safe_times = pieces.iter().map(|&piece| self.safe_time(body, piece, start + elapsed));
            let step = safe_times.fold(f64::INFINITY, f64::min);
            elapsed = (elapsed + step.max(MIN_STEP)).min(1.0);

            let shapes: Few<Shape> =
                pieces.iter().map(|&piece| self.shape_at(piece, start + elapsed)).collect();
            let pushes = |(&piece, shape): (&usize, &Shape)| self.moves[piece] && body.overlaps(shape);
            if pieces.iter().zip(&shapes).any(pushes) {
                let Some(room) = collide::find_room(*body, escape, &shapes) else { return false };
                *body = room;
            }
        }
        true
    }

    /// For how many ticks from the time `ticks` a piece is sure to get no more than a little way into `body`.
    fn safe_time(&self, body: &Circle, piece: usize, ticks: f64) -> f64 {
        let Some((obstacle, row)) = self.moving_owner_of(piece) else { return f64::INFINITY };
        let max_depth = body.radius * MAX_SINKING;
        if row.max_step() <= max_depth {
            return f64::INFINITY;
        }
        let nearest = self.shape_at(piece, ticks).closest_point(body.center).unwrap_or(body.center);
        let direction = (body.center - nearest).normalize_or_zero();
        let gap = (body.center.distance(nearest) - body.radius).max(0.0);
        let speed = row.closing_speed(body.center - self.obstacles[obstacle].offset, direction);
        f64::from(gap + max_depth) / f64::from(speed)
    }
}
