//! What a step reports.

use glam::Vec2;

use super::settings::Gait;
use crate::BodyId;
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::narrow;
use crate::scene::deflected;

const MAX_TOUCHES: usize = 8;

/// A surface that a [`Mover`](crate::Mover) touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Surface {
    /// Whose it is.
    pub body: BodyId,
    /// Its unit normal, facing the mover.
    pub normal: Vec2,
}

/// The result of [`Mover::step`](crate::Mover::step). All its numbers are finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// How far the mover went, all told.
    pub moved: Vec2,
    /// The part of that for which it was carried or pushed. Add it to a jump to keep a platform's speed.
    pub carried: Vec2,
    /// What is left of the motion, as a velocity for the next step: see [`clip`](Self::clip).
    pub velocity: Vec2,
    /// What it stands on after the step, whether or not the motion pressed down. On the edge of a stair, or wedged
    /// between two steep slopes, the normal is up.
    pub ground: Option<Surface>,
    /// The last wall that stopped, turned or pushed it. A slope too steep to stand on is a wall.
    pub wall: Option<Surface>,
    /// The last ceiling that did.
    pub ceiling: Option<Surface>,
    /// Whether it is inside a body, with no room nearby. It then stays where it is until there is room.
    pub crushed: bool,
    up: Vec2,
    touches: [Option<Surface>; MAX_TOUCHES],
}

impl Step {
    /// The surfaces that stopped, turned, pushed or held up the mover, in order and once each. Of more than eight, the
    /// last eight.
    pub fn touches(&self) -> impl Iterator<Item = Surface> + use<> {
        self.touches.into_iter().flatten()
    }

    /// `velocity`, in any unit, less what the surfaces took. Ground takes the fall and leaves the run, a wall takes the
    /// run into it, and a ceiling the rise. Seen from above, the velocity turns along a wall and stops in a corner.
    pub fn clip(&self, velocity: Vec2) -> Vec2 {
        if self.crushed || !velocity.is_finite() {
            return Vec2::ZERO;
        }
        let (mut velocity, up) = (velocity.to_f64(), self.up.to_f64());
        let normal = |surface: Surface| surface.normal.to_f64();
        if up == DVec2::ZERO {
            let mut normals = self.touches.into_iter().rev().flatten().map(normal);
            let Some(last) = normals.next() else { return narrow(velocity) };
            let (turned, other) = (deflected(velocity, last), normals.find(|other| *other != last));
            let is_cornered = other.is_some_and(|other| turned.dot(other) < -1e-6 * turned.length());
            return if is_cornered { Vec2::ZERO } else { narrow(turned) };
        }
        for normal in [self.wall, self.ceiling].into_iter().flatten().map(normal) {
            let run = up.perp() * velocity.dot(up.perp());
            let is_overhead = normal.dot(up) < 0.0;
            if run.dot(normal) < 0.0 && (self.ground.is_some() || !is_overhead) {
                velocity -= run;
            }
            if is_overhead && (self.ground.is_none() || velocity.dot(up) > 0.0) {
                velocity = deflected(velocity, normal);
            }
        }
        if self.ground.is_some() && velocity.dot(up) < 0.0 {
            velocity = up.perp() * velocity.dot(up.perp());
        }
        narrow(velocity)
    }

    #[inline]
    pub(super) fn new(gait: Option<&Gait>) -> Self {
        Self { up: gait.map_or(Vec2::ZERO, |gait| narrow(gait.up)), ..Self::default() }
    }

    pub(super) fn touch(&mut self, body: BodyId, normal: DVec2, gait: Option<&Gait>) -> Surface {
        let surface = Surface { body, normal: normal.to_f32() + Vec2::ZERO };
        match gait {
            Some(gait) if gait.is_ground(normal) => {}
            Some(gait) if gait.is_ceiling(normal) => self.ceiling = Some(surface),
            _ => self.wall = Some(surface),
        }
        let place = self.touches.iter().position(|touch| touch.is_none_or(|touch| touch == surface));
        if place.is_none() {
            self.touches.rotate_left(1);
        }
        self.touches[place.unwrap_or(MAX_TOUCHES - 1)] = Some(surface);
        surface
    }
}
