//! What the world's moves since the last step do to a mover: its ground carries it, and other bodies push it.

use glam::Vec2;

use super::nearby::Nearby;
use super::settings::WalkRules;
use super::{Ground, MoverSlider, Surface};
use crate::math::{DVec2, ToF64};
use crate::query::minkowski::{DShape, Feature, Grazing};
use crate::shape::Aabb;
use crate::slide::{Obstacle, Route, Scene, Slider, Stop, skin_of};
use crate::world::{Motion, View, shift_between};

/// More bodies than this that push at once are fighting over the mover.
const MAX_PUSHES: usize = 4;

/// A push drives the mover along a surface that leads away from the pusher by at least this sine, about 20°. A sharper
/// wedge would shoot it out, and crushes it instead.
const MIN_ESCAPE: f64 = 0.35;

/// One-way ground that tilts or swells keeps a mover that it has taken in by up to this fraction of its size.
const MAX_SINKING: f64 = 0.25;

/// A body that has gone right past the mover pushes it if it came at least this much of its width into it. One that
/// only clipped a corner may have gone round it.
const MIN_PASSING_DEPTH: f64 = 0.2;

/// A move longer than the body itself and this many of the mover's sizes is a leap: it put the body somewhere new, and
/// neither carries nor pushes.
const MAX_MOVE_SIZES: f32 = 4.0;

/// Other movers' shoves can round a mover this many skins into a body that is about to push it.
const MAX_SHOVED_SKINS: f64 = 64.0;

/// A body that has moved into the mover.
struct Push {
    obstacle: usize,
    is_one_way: bool,
    /// When in its move the body met the mover.
    t: f64,
    normal: DVec2,
    /// How far the mover must go along the normal.
    depth: f64,
}

/// A mover that is catching up with the world.
pub(super) struct Ride<'a> {
    slider: &'a MoverSlider<'a>,
    /// The world's time at the last step.
    since: u64,
    /// Whether the moves of the body in a slot carry and push.
    moves_count: &'a dyn Fn(usize) -> bool,
    /// The slot of what the mover stood on at the last step, and how far that takes it.
    ground: Option<(usize, DVec2)>,
    /// How much further the ground takes the mover as a conveyor.
    conveyed: DVec2,
}

impl<'a> Ride<'a> {
    #[inline]
    pub fn new(slider: &'a MoverSlider<'a>, since: u64, moves_count: &'a dyn Fn(usize) -> bool) -> Self {
        Self { slider, since, moves_count, ground: None, conveyed: DVec2::ZERO }
    }

    /// Works out how far `ground` takes the mover.
    #[inline]
    pub fn stand_on(&mut self, ground: &Ground, rules: Option<&WalkRules>) {
        let view = self.slider.scene.view;
        let Some(slot) = view.find(ground.face.body) else { return };
        let carry = match view.motion_since(slot, self.since).filter(Motion::has_turned).zip(rules) {
            Some((motion, rules)) => self.carry_of_turning(&view.obstacle(slot), &motion, rules.up),
            None => shift_between(&ground.bounds, view.bounds(slot)).to_f64(),
        };
        self.ground = Some((slot, carry));
        if let Some(velocity) = view.conveyor(ground.face.body) {
            let along = ground.face.normal.to_f64().perp();
            self.conveyed = along * velocity.to_f64().dot(along);
        }
    }

    /// How far `ground`, which has turned by `motion`, takes a mover that stays upright.
    ///
    /// The bottom of the mover's core goes as if nailed to the ground, so it does not slip. A flat base then digs in or
    /// lifts off, and is set down again straight along `up`: any other way would creep downhill at each rock.
    fn carry_of_turning(&self, ground: &Obstacle, motion: &Motion, up: DVec2) -> DVec2 {
        let shape = &self.slider.start;
        let bottom = shape.boundary_point(-up, shape) + up * shape.boxed().radius;
        let carry = motion.displacement_of(bottom);
        let play =
            up * (2.0 * shape.width(up.perp()) * motion.sine().abs() + 4.0 * self.slider.skin.max_element());
        let landing = self.slider.stop_at(&shape.translated(carry + play), play * -2.0, ground);
        landing
            .filter(|stop| stop.feature != Feature::Inside)
            .map_or(carry, |stop| carry + play + stop.travel)
    }

    /// Lays `route`, and tells `touch` the surface of each body that pushes. Returns whether a push was
    /// resisted.
    pub fn plan(&self, route: &mut Route, touch: &mut dyn FnMut(Surface)) -> bool {
        if let Some((ground, _)) = self.ground {
            if let Some(carry) = self.move_of(ground) {
                self.moved_by(ground, carry, |slider| slider.slide(route, carry, |_| {}));
            }
            self.slider.slide(route, self.conveyed, |_| {});
        }
        for _ in 0..MAX_PUSHES {
            let Some(Push { obstacle, is_one_way, normal, depth, .. }) = self.first_push(route.end) else {
                return false;
            };
            let start = route.end;
            self.moved_by(obstacle, normal, |slider| {
                slider.steer(route, normal * depth, &mut |stop, wish, _| escape(wish, normal, stop));
            });
            touch(Surface::new(
                self.slider.scene.view,
                obstacle,
                normal,
                &self.slider.start.translated(route.end),
            ));
            let shortfall = depth - (route.end - start).dot(normal);
            if shortfall > self.slider.skin.max_element() {
                return !is_one_way;
            }
        }
        true
    }

    /// How far the body in `slot` has gone where the mover is, unless that was a leap.
    fn move_of(&self, slot: usize) -> Option<DVec2> {
        let view = self.slider.scene.view;
        let by = match self.ground {
            Some((ground, carry)) if ground == slot => carry,
            _ => view.motion_since(slot, self.since)?.displacement_of(self.slider.start.boxed().center()),
        };
        if !(self.moves_count)(slot) {
            return None;
        }
        let mover_size = self.slider.shape.bounds().size().max_element();
        let body_size = view.bounds(slot).size().max_element();
        (by.abs().max_element() <= f64::from(mover_size * MAX_MOVE_SIZES + body_size)).then_some(by)
    }

    /// Calls `go` with a slider that passes through `cause`, and through whatever else has moved along `direction`:
    /// the other tiles of a lift, say.
    fn moved_by(&self, cause: usize, direction: DVec2, go: impl FnOnce(&MoverSlider)) {
        let ignores = |obstacle: &Obstacle| {
            obstacle.index == cause
                || self.move_of(obstacle.index).is_some_and(|by| by.dot(direction) > 0.0)
                || self.slider.scene.is_ignored(obstacle)
        };
        go(&Slider { scene: &Nearby { ignores: Some(&ignores), ..*self.slider.scene }, ..*self.slider });
    }

    /// The first body to have met the mover, which is now at the offset `at`.
    fn first_push(&self, at: DVec2) -> Option<Push> {
        let bounds = self.slider.start.translated(at).bounds();
        let area =
            area_of_pushers(self.slider.scene.view, &bounds, at.abs().max_element() as f32, self.since);
        let mut first: Option<Push> = None;
        self.slider.scene.for_each_near(&area, |obstacle| {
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
        let target = obstacle.dshape();
        let by = by + self.out_of_a_turned_body(obstacle, &self.slider.start.translated(by));
        let start = self.slider.start.translated(by);
        let approach = at - by;
        let is_sunk = self.slider.is_sunk(at, &target);
        let has_passed = || {
            let core = start.inset(DVec2::splat(start.boxed().size().min_element() * MIN_PASSING_DEPTH));
            core.entry(&target, approach, Grazing::Misses).is_some_and(|entry| entry.t < 1.0)
        };
        if !(is_sunk || has_passed()) {
            return None;
        }
        let stop =
            self.slider.stop_at(&start, approach, obstacle).filter(|stop| stop.feature != Feature::Inside);
        let Some(Stop { t, travel, normal, .. }) = stop else {
            return match obstacle.one_way {
                _ if !is_sunk => None,
                Some(_) => self.lift_by_one_way_ground(obstacle, at),
                None => self.push_from_a_touch(obstacle, &start, approach),
            };
        };
        let depth = (travel - approach).dot(normal);
        let push =
            Push { obstacle: obstacle.index, is_one_way: obstacle.one_way.is_some(), t, normal, depth };
        (depth > self.slider.skin.min_element()).then_some(push)
    }

    /// Seen from a body that has turned, the mover should have turned too. It does not, so at `start` a corner may be a
    /// little way in. This is the way out.
    fn out_of_a_turned_body(&self, obstacle: &Obstacle, start: &DShape) -> DVec2 {
        let motion = self.slider.scene.view.motion_since(obstacle.index, self.since);
        let Some(motion) = motion.filter(Motion::has_turned) else { return DVec2::ZERO };
        let way_out = start.nearest(&obstacle.dshape());
        let depth = -way_out.distance;
        let max_depth = start.boxed().size().length() * motion.sine().abs();
        if depth > 0.0 && depth <= max_depth { way_out.normal * depth } else { DVec2::ZERO }
    }

    /// The push of a body that was in the mover already at `start`, if only by the rounding of other movers' shoves.
    fn push_from_a_touch(&self, obstacle: &Obstacle, start: &DShape, approach: DVec2) -> Option<Push> {
        let way_out = start.nearest(&obstacle.dshape());
        let is_rounding = -way_out.distance <= self.slider.skin.max_element() * MAX_SHOVED_SKINS;
        let depth = -way_out.distance - approach.dot(way_out.normal);
        let push =
            Push { obstacle: obstacle.index, is_one_way: false, t: 0.0, normal: way_out.normal, depth };
        (is_rounding && way_out.distance <= 0.0 && approach.dot(way_out.normal) < 0.0).then_some(push)
    }

    /// The push of one-way ground that has tilted or swollen into the mover, which is at the offset `at`.
    fn lift_by_one_way_ground(&self, obstacle: &Obstacle, at: DVec2) -> Option<Push> {
        let is_ground = self.ground.is_some_and(|(slot, _)| slot == obstacle.index);
        let up = obstacle.one_way.filter(|_| is_ground)?;
        let way_out = self.slider.start.translated(at).nearest(&obstacle.dshape());
        let depth = -way_out.distance;
        let is_shallow = depth < self.slider.start.width(way_out.normal) * MAX_SINKING;
        let push = Push { obstacle: obstacle.index, is_one_way: true, t: 0.0, normal: way_out.normal, depth };
        (is_shallow && way_out.normal.dot(up.to_f64()) > 0.0).then_some(push)
    }
}

/// Where to look for the bodies that have met a mover after the time `since`. It has come `travel` along an axis to these
/// `bounds`. A body that has gone right past it is no farther off than both have moved, and counts within the mover's size.
#[inline(always)]
pub(super) fn area_of_pushers(view: &View, bounds: &Aabb, travel: f32, since: u64) -> Aabb {
    let overshoot = view.longest_move_since(since) + travel + skin_of(bounds).max_element() as f32;
    bounds.grown(Vec2::splat(overshoot.min(bounds.size().max_element())))
}

/// The step along the surface at `stop` that gains all of `wish` along the pusher's `normal`; zero in a sharp wedge.
pub(super) fn escape(wish: DVec2, normal: DVec2, stop: &Stop) -> DVec2 {
    let along = stop.normal.perp();
    let gain = along.dot(normal);
    if gain.abs() < MIN_ESCAPE { DVec2::ZERO } else { along * (wish.dot(normal) / gain) }
}
