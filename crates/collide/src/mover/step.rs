//! What a step reports.

use glam::Vec2;

use super::settings::WalkRules;
use crate::math::{DVec2, ToF64, narrow, narrow_outwards};
use crate::query::minkowski::DShape;
use crate::slide::deflected;
use crate::world::{BodyId, View};

const MAX_TOUCHES: usize = 8;

/// A surface that a [`Mover`](crate::Mover) touched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Surface {
    /// The body that the surface belongs to.
    pub body: BodyId,
    /// The surface's unit normal, facing the mover.
    pub normal: Vec2,
    /// Where they touched, on the body's boundary and never beyond it; between two faces, the middle of the stretch that
    /// they shared. For ground that is after the step, and for any other surface at the moment that they met.
    #[cfg_attr(feature = "serde", serde(default))]
    pub point: Vec2,
}

impl Surface {
    /// The surface of the body in `slot` that has the `normal`, where `mover` touches it.
    #[inline]
    pub(super) fn new(view: &View, slot: usize, normal: DVec2, mover: &DShape) -> Self {
        let point = view.obstacle(slot).dshape().boundary_point(normal, mover);
        Self {
            body: view.id(slot),
            normal: normal.to_f32() + Vec2::ZERO,
            point: narrow_outwards(point, normal),
        }
    }

    /// The surface of the body in `slot` that is nearest to `mover`.
    pub(super) fn nearest(view: &View, slot: usize, mover: &DShape) -> Self {
        Self::new(view, slot, mover.nearest(&view.obstacle(slot).dshape()).normal, mover)
    }
}

/// The result of [`Mover::step`](crate::Mover::step). All its numbers are finite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Step {
    /// How far the mover went, all told.
    pub moved: Vec2,
    /// The part of `moved` for which the mover was carried or pushed. Add it to a jump to keep a platform's speed.
    pub carried: Vec2,
    /// What is left of the motion, as a velocity for the next step: see [`clip`](Self::clip).
    pub velocity: Vec2,
    /// What the mover stands on after the step, whether or not the motion pressed down. On the edge of a stair, or wedged
    /// between two steep slopes, the normal is up.
    pub ground: Option<Surface>,
    /// The last wall that stopped, turned or pushed the mover. A slope too steep to stand on is a wall.
    pub wall: Option<Surface>,
    /// The last ceiling that stopped, turned or pushed the mover.
    pub ceiling: Option<Surface>,
    /// Whether the mover is inside a body, with no room nearby. It then stays where it is until there is room.
    pub crushed: bool,
    /// The mover's up, or zero if it is seen from above.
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
        let velocity = velocity.to_f64();
        narrow(if self.up == Vec2::ZERO {
            self.clip_from_above(velocity)
        } else {
            self.clip_from_the_side(velocity)
        })
    }

    fn clip_from_above(&self, velocity: DVec2) -> DVec2 {
        if self.touches[0].is_none() {
            return velocity;
        }
        let mut normals = self.touches.iter().rev().flatten().map(|touch| touch.normal.to_f64());
        let Some(last) = normals.next() else { return velocity };
        let turned = deflected(velocity, last);
        let other = normals.find(|other| *other != last);
        let is_cornered = other.is_some_and(|other| turned.dot(other) < -1e-6 * turned.length());
        if is_cornered { DVec2::ZERO } else { turned }
    }

    fn clip_from_the_side(&self, mut velocity: DVec2) -> DVec2 {
        let up = self.up.to_f64();
        let run_of = |velocity: DVec2| up.perp() * velocity.dot(up.perp());
        // A ceiling that slopes down to the ground stops a run as a wall does.
        let low_ceiling = self.ceiling.filter(|_| self.ground.is_some());
        for surface in [self.wall, low_ceiling].into_iter().flatten() {
            if run_of(velocity).dot(surface.normal.to_f64()) < 0.0 {
                velocity -= run_of(velocity);
            }
        }
        let is_stopped = if velocity.dot(up) > 0.0 { self.ceiling.is_some() } else { self.ground.is_some() };
        if is_stopped { run_of(velocity) } else { velocity }
    }

    #[inline]
    pub(super) fn new(rules: Option<&WalkRules>) -> Self {
        Self { up: rules.map_or(Vec2::ZERO, |rules| narrow(rules.up)), ..Self::default() }
    }

    #[inline]
    pub(super) fn up(&self) -> DVec2 {
        self.up.to_f64()
    }

    /// [`touches`](Self::touches), with no copy made.
    #[inline]
    pub(super) fn listed(&self) -> impl Iterator<Item = &Surface> {
        self.touches.iter().map_while(Option::as_ref)
    }

    /// Notes a surface that the mover has touched.
    pub(super) fn touch(&mut self, surface: Surface, rules: Option<&WalkRules>) {
        match rules {
            Some(rules) if rules.is_ground(surface.normal.to_f64()) => {}
            Some(rules) if rules.is_ceiling(surface.normal.to_f64()) => self.ceiling = Some(surface),
            _ => self.wall = Some(surface),
        }
        self.list(surface);
    }

    /// Notes what the mover stands on.
    #[inline]
    pub(super) fn stand_on(&mut self, ground: Surface) {
        self.ground = Some(ground);
        self.list(ground);
    }

    /// A surface keeps its place among the touches if it has one, and otherwise takes the first that is free.
    #[inline]
    fn list(&mut self, surface: Surface) {
        let is_same = |touch: Surface| touch.body == surface.body && touch.normal == surface.normal;
        let place = self.touches.iter().position(|touch| touch.is_none_or(is_same));
        if place.is_none() {
            self.touches.rotate_left(1);
        }
        self.touches[place.unwrap_or(MAX_TOUCHES - 1)] = Some(surface);
    }
}
