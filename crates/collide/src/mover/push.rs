//! What the world's moves since the last step do to a mover: its ground carries it, and other bodies push it.

use super::Body;
use super::nearby::Nearby;
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::{Feature, Grazing};
use crate::scene::{Obstacle, Route, Scene, Slider, Stop};

/// More bodies than this that push at once are fighting over it.
const MAX_PUSHES: usize = 4;

/// A push drives the mover along a surface that leads away from the pusher by at least this sine, about 20°. A sharper
/// wedge would shoot it out, and crushes it instead.
const LEAST_ESCAPE: f64 = 0.35;

/// One-way ground that tilts or swells keeps a mover that it has taken in by up to this fraction of its size.
const SHALLOW: f64 = 0.25;

/// A body that has gone right past the mover pushes it if it came at least this much of its width into it. One that
/// only clipped a corner may have gone round it.
const CORE: f64 = 0.2;

/// A move longer than the body itself and this many of the mover's sizes put the body somewhere new, and neither carries nor pushes.
const LEAP: f32 = 4.0;

struct Push {
    obstacle: usize,
    is_one_way: bool,
    /// When in its move the body met the mover.
    t: f64,
    normal: DVec2,
    depth: f64,
}

pub(super) struct Passenger<'a> {
    pub body: &'a Body<'a>,
    /// The world's time at the last step.
    pub since: u64,
    /// The slot of what it stood on then, and how far that has gone.
    pub ground: Option<(usize, DVec2)>,
}

impl Passenger<'_> {
    /// Lays `route`, and tells `touch` the slot and normal of each body that pushes. Returns whether a push was
    /// resisted.
    pub fn go(&self, route: &mut Route, touch: &mut dyn FnMut(usize, DVec2)) -> bool {
        if let Some((ground, _)) = self.ground
            && let Some(carry) = self.move_of(ground)
        {
            self.moved_by(ground, carry, |body| body.slide(route, carry, |_| {}));
        }
        for _ in 0..MAX_PUSHES {
            let Some(Push { obstacle, is_one_way, normal, depth, .. }) = self.first_push(route.end) else {
                return false;
            };
            let start = route.end;
            self.moved_by(obstacle, normal, |body| {
                body.steer(route, normal * depth, &mut |stop, wish, _| {
                    let (along, escape) = (stop.normal.perp(), stop.normal.perp().dot(normal));
                    if escape.abs() < LEAST_ESCAPE {
                        DVec2::ZERO
                    } else {
                        along * (wish.dot(normal) / escape)
                    }
                });
            });
            touch(obstacle, normal);
            if depth - (route.end - start).dot(normal) > self.body.skin.max_element() {
                return !is_one_way;
            }
        }
        true
    }

    /// How far the body in `slot` has gone, unless that was a leap.
    fn move_of(&self, slot: usize) -> Option<DVec2> {
        let by = match self.ground {
            Some((ground, carry)) if ground == slot => carry,
            _ => self.body.scene.view.move_since(slot, self.since)?.to_f64(),
        };
        let [own, its] = [&self.body.shape.bounds(), self.body.scene.view.bounds(slot)]
            .map(|bounds| bounds.size().max_element());
        (by.abs().max_element() <= f64::from(own * LEAP + its)).then_some(by)
    }

    /// Calls `go` with a slider that passes through `cause`, and through whatever else has moved along `direction`:
    /// the other tiles of a lift, say.
    fn moved_by(&self, cause: usize, direction: DVec2, go: impl FnOnce(&Body)) {
        let ignores = |obstacle: &Obstacle| {
            obstacle.index == cause
                || self.move_of(obstacle.index).is_some_and(|by| by.dot(direction) > 0.0)
                || self.body.scene.is_ignored(obstacle)
        };
        go(&Slider { scene: &Nearby { ignores: Some(&ignores), ..*self.body.scene }, ..*self.body });
    }

    /// The first body to have met the mover, which is now at the offset `at`. One that has gone right past it is
    /// looked for within the mover's size.
    fn first_push(&self, at: DVec2) -> Option<Push> {
        let (bounds, mut first) = (self.body.solid.translated(at).bounds(), None::<Push>);
        self.body.scene.for_each_near(&bounds.expanded(bounds.size().max_element()), |obstacle| {
            if let Some(by) = self.move_of(obstacle.index)
                && let Some(push) = self.push_of(&obstacle, by, at)
                && first.as_ref().is_none_or(|first| (push.t, push.obstacle) < (first.t, first.obstacle))
            {
                first = Some(push);
            }
        });
        first
    }

    /// Seen from the body, which went `by`, it is the mover that came. So a sweep says which face met it, however deep
    /// it now is.
    fn push_of(&self, obstacle: &Obstacle, by: DVec2, at: DVec2) -> Option<Push> {
        let (target, start, approach) = (obstacle.solid(), self.body.solid.translated(by), at - by);
        let push = |t, normal, depth| Push {
            obstacle: obstacle.index,
            is_one_way: obstacle.one_way.is_some(),
            t,
            normal,
            depth,
        };
        let is_sunk = self.body.is_sunk(at, &target);
        let size = (start.boxed().max - start.boxed().min) + 2.0 * start.boxed().radius;
        let has_passed = || {
            let core = start.inset(DVec2::splat(size.min_element() * CORE));
            core.entry(&target, approach, Grazing::Misses).is_some_and(|entry| entry.t < 1.0)
        };
        if !(is_sunk || has_passed()) {
            return None;
        }
        match self.body.stop_at(&start, approach, obstacle) {
            Some((Stop { t, travel, normal, feature, .. }, _)) if feature != Feature::Inside => {
                let depth = (travel - approach).dot(normal);
                (depth > self.body.skin.min_element()).then(|| push(t, normal, depth))
            }
            _ => {
                let up = obstacle
                    .one_way
                    .filter(|_| self.ground.is_some_and(|(slot, _)| slot == obstacle.index))?;
                let way = self.body.solid.translated(at).nearest(&target);
                let is_shallow = -way.distance < self.body.solid.width(way.normal) * SHALLOW;
                (is_sunk && is_shallow && way.normal.dot(up.to_f64()) > 0.0)
                    .then(|| push(0.0, way.normal, -way.distance))
            }
        }
    }
}
