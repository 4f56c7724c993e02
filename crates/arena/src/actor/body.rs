//! The part of an actor that its neighbours read and push.

use collide::Circle;
use md3::Gait;
use md3::glam::Vec2;

use crate::{BODY_RADIUS, TICK_SECONDS};

/// The farthest that an actor moves by itself in one tick.
pub const MAX_STEP: f32 = Gait::Run.speed() * TICK_SECONDS;
/// A body that is pushed less than this can only meet those that were found beforehand.
pub const PUSH_SLACK: f32 = 2.0;
/// How far a body may reach from its position by the end of the next tick's pushing.
pub const BODY_REACH: f32 = BODY_RADIUS + MAX_STEP + PUSH_SLACK;
/// In a pile, a body is paired with no more than this many neighbours.
pub const MOST_NEIGHBOURS: usize = 12;

/// It is small, because pairs read it in no useful order.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub alive: bool,
    pub still: bool,
    /// It fired on this tick.
    pub fired: bool,
    /// It has lain dead for long enough.
    pub may_respawn: bool,
}

impl Body {
    pub fn new(position: Vec2, still: bool) -> Self {
        Self { position, velocity: Vec2::ZERO, alive: true, still, fired: false, may_respawn: false }
    }

    #[inline]
    pub fn circle(&self) -> Circle {
        Circle::new(self.position, BODY_RADIUS)
    }

    /// Whether it pushes and is pushed. A still body is part of the level instead.
    #[inline]
    pub fn is_movable(&self) -> bool {
        self.alive & !self.still
    }
}
