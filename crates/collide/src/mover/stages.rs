//! The stages of a mover's step: it rides, finds room, and makes its own motion.

use glam::Vec2;

use super::ground::{Footing, Walker};
use super::nearby::{Gathered, Nearby};
use super::nudge::Nudger;
use super::ride::Ride;
use super::settings::WalkRules;
use super::{Face, Ground, Mover, Step, Surface};
use crate::math::{DVec2, ToF64, max, min, narrow};
use crate::query::minkowski::DShape;
use crate::shape::{Aabb, Geometry, Shape};
use crate::slide::{Obstacle, Route, Slider, Stop, deflected, displacement, skin_of};
use crate::world::View;

/// A mover that is found inside a body is put out by no more than this many times the depth.
const MAX_ESCAPE_PER_DEPTH: f64 = 2.0;

/// A mover is put out by no more than this much of its greater side.
const MAX_ESCAPE_PER_SIZE: f64 = 0.9;

/// A mover that is being squeezed is put out by no more than this much of its lesser side.
const MAX_SQUEEZED_ESCAPE_PER_SIZE: f64 = 0.25;

impl Mover {
    /// [`step`](Self::step), where only the moves of the slots for which `moves_count` holds carry and push.
    pub(super) fn step_in(&mut self, view: &View, moves_count: &dyn Fn(usize) -> bool, motion: Vec2) -> Step {
        let motion = if motion.is_finite() { motion } else { Vec2::ZERO };
        let start = self.shape;
        self.in_scene(view, motion.to_f64(), |mover, scene, rules| {
            let mut step = Step::new(rules);
            if mover.can_move() {
                let is_squeezed = mover.is_crushed || mover.ride(scene, rules, moves_count, &mut step);
                step.crushed = !mover.find_room(scene, is_squeezed);
                mover.finish(scene, rules, &start, motion, &mut step);
            }
            step
        })
    }

    /// Whether the shape is neither empty nor endless.
    #[inline]
    pub(super) fn can_move(&self) -> bool {
        !self.shape.is_empty() && self.bounds().sides().is_finite()
    }

    /// Calls `act` with the mover's rules, and with the bodies that are in its way if it goes by about `motion`.
    #[inline(always)]
    pub(super) fn in_scene<T>(
        &mut self,
        view: &View,
        motion: DVec2,
        act: impl FnOnce(&mut Self, &Nearby, Option<&WalkRules>) -> T,
    ) -> T {
        let rules = WalkRules::new(&self.settings);
        let bounds = self.bounds();
        let gathered = Gathered::search(view, bounds.grown(reach_of_step(&bounds, motion, rules.as_ref())));
        let platform = self.dropped_platform(view);
        with_scene(view, &gathered, platform, &bounds, |scene| act(self, scene, rules.as_ref()))
    }

    /// The stages after finding room, for a mover that began its step as `start`. They fill in the rest of `step`.
    #[inline]
    pub(super) fn finish(
        &mut self,
        scene: &Nearby,
        rules: Option<&WalkRules>,
        start: &Shape,
        motion: Vec2,
        step: &mut Step,
    ) {
        let view = scene.view;
        if self.shape != *start {
            step.carried = narrow(displacement(start, &self.shape));
        }
        let ground = self.make_own_motion(scene, rules, motion.to_f64(), step);

        self.ground = ground.map(|footing| {
            let surface = footing.surface(view, &DShape::of(self.shape.shape_ref()));
            step.stand_on(surface);
            let face = Face { body: surface.body, normal: surface.normal };
            Ground { face, point: surface.point, bounds: *view.bounds(footing.obstacle) }
        });
        step.moved = narrow(displacement(start, &self.shape));
        step.velocity = step.clip(motion);

        let is_falling = ground.is_none() && rules.is_some_and(|rules| motion.to_f64().dot(rules.up) <= 0.0);
        if !(is_falling && self.dropped_platform(view).is_some()) {
            self.dropping = None;
        }
        self.time = Some(view.time());
        self.is_crushed = step.crushed;
    }

    /// Finds where the mover stands again, after other movers have moved it.
    pub(super) fn find_ground_point(&mut self, view: &View, step: &mut Step) {
        if let Some(ground) = &mut self.ground
            && let Some(surface) = step.ground
            && let Some(slot) = view.find(surface.body)
        {
            ground.point = Surface::nearest(view, slot, &DShape::of(self.shape.shape_ref())).point;
            step.stand_on(Surface { point: ground.point, ..surface });
        }
    }

    /// The one-way platform that the mover is dropping through, and the normal by which it stood on that.
    #[inline]
    pub(super) fn dropped_platform<'a>(&self, view: &View<'a>) -> Option<(Obstacle<'a>, Vec2)> {
        let face = self.dropping?;
        let platform = view.obstacle(view.find(face.body)?);
        platform.one_way.is_some().then_some((platform, face.normal))
    }

    /// Lets the world carry and push the mover, and says whether a push was resisted. Only the moves of the slots for
    /// which `moves_count` holds do that.
    #[inline]
    pub(super) fn ride(
        &mut self,
        scene: &Nearby,
        rules: Option<&WalkRules>,
        moves_count: &dyn Fn(usize) -> bool,
        step: &mut Step,
    ) -> bool {
        let view = scene.view;
        let is_conveyed = || self.ground.is_some_and(|ground| view.conveyor(ground.face.body).is_some());
        let Some(since) = self.time.filter(|time| *time != view.time() || is_conveyed()) else {
            return false;
        };
        let slider = Slider::new(scene, &self.shape);
        let mut ride = Ride::new(&slider, since, moves_count);
        if let Some(ground) = &self.ground {
            ride.stand_on(ground, rules);
        }
        let mut route = Route::default();
        let is_resisted = ride.plan(&mut route, &mut |surface| step.touch(surface, rules));
        self.shape = self.shape.placed(route.end, DVec2::ZERO);
        is_resisted
    }

    /// Takes the mover out of whatever it is in, and says whether there was room for that close by.
    #[inline]
    pub(super) fn find_room(&mut self, scene: &Nearby, is_squeezed: bool) -> bool {
        if scene.gathered.has_nothing_in(&self.bounds()) {
            return true;
        }
        let slider = Slider::new(scene, &self.shape);
        if slider.is_clear() {
            return true;
        }
        let size = self.bounds().size().to_f64();
        let max_escape = if is_squeezed {
            size.min_element() * MAX_SQUEEZED_ESCAPE_PER_SIZE
        } else {
            size.max_element() * MAX_ESCAPE_PER_SIZE
        };
        let Ok(clear) = slider.pushed_out(|depth| min(depth * MAX_ESCAPE_PER_DEPTH, max_escape)) else {
            return false;
        };
        self.shape = clear;
        true
    }

    /// Moves by `motion` unless the mover is crushed, and returns the ground at the end.
    #[inline]
    fn make_own_motion(
        &mut self,
        scene: &Nearby,
        rules: Option<&WalkRules>,
        motion: DVec2,
        step: &mut Step,
    ) -> Option<Footing> {
        let Some(rules) = rules else {
            if !step.crushed {
                self.slide(scene, motion, step);
            }
            return None;
        };
        if step.crushed {
            return Walker::new(&Slider::new(scene, &self.shape), rules, DVec2::ZERO).ground_at(DVec2::ZERO);
        }
        self.walk(scene, rules, motion, step)
    }

    /// Moves by `motion`, seen from above.
    fn slide(&mut self, scene: &Nearby, motion: DVec2, step: &mut Step) {
        // Most moves are through the open.
        let free_end = self.shape.placed(motion, DVec2::ZERO);
        if scene.gathered.has_nothing_in(&self.bounds()) && scene.gathered.has_nothing_in(&free_end.bounds())
        {
            return self.shape.assign(free_end.shape_ref());
        }
        let start = self.shape;
        let mut step = Retried::new(step);
        let mut is_nudged = false;
        let end = Slider::new(scene, &start).follow(|slider, route| {
            step.start_again();
            let nudger = Nudger { slider, rules: None, max_shift: self.settings.max_nudge() };
            is_nudged = nudger.steer(route, motion, &mut |stop, wish, at| {
                step.touch(slider.surface(stop, at), None);
                deflected(wish, stop.normal)
            });
        });
        // A slide that gains no ground stays put, so that rounding cannot make it shuffle to and fro.
        self.shape =
            end.filter(|end| is_nudged || displacement(&start, end).dot(motion) > 0.0).unwrap_or(start);
    }

    /// Moves by `motion`, seen from the side, and returns the ground at the end.
    #[inline]
    fn walk(&mut self, scene: &Nearby, rules: &WalkRules, motion: DVec2, step: &mut Step) -> Option<Footing> {
        let start = self.shape;
        let standing = self.footing(scene, rules);
        let is_standing = standing.is_some() && motion.dot(rules.up) <= 0.0;
        let mut slider = Slider::new(scene, &start);
        slider.is_standing = is_standing;
        let mut step = Retried::new(step);
        let mut ground = None;
        let mut planned = DVec2::ZERO;
        let end = slider.follow(|slider, route| {
            step.start_again();
            let mut touch = |stop: &Stop, at: DVec2| step.touch(slider.surface(stop, at), Some(rules));
            let walker =
                Walker { max_nudge: self.settings.max_nudge(), ..Walker::new(slider, rules, motion) };
            ground = walker.plan(route, standing, &mut touch);
            route.lean = ground.map_or(DVec2::ZERO, |ground| ground.lean());
            planned = route.end;
        });

        let step = step.step;
        // On a slope no f32 place is exactly on the ground, so one that is as near as any is kept.
        let walker = Walker::new(&slider, rules, motion);
        let is_held = step.wall.is_some() || step.ceiling.is_some() || walker.run == 0.0;
        let is_rounding = |offset: DVec2| offset.abs().max_element() <= walker.tolerance();
        let is_on_a_slant = || {
            let mut normals = step.listed().map(|touch| touch.normal.to_f64()).chain([rules.up]);
            normals.any(|normal| !normal.is_along_an_axis())
                || ground.is_some_and(|ground| ground.is_slanted())
        };
        if !(is_held && is_rounding(planned) && is_on_a_slant()) {
            self.shape = end.unwrap_or(start);
        }
        let reached = displacement(&start, &self.shape);
        if is_rounding(reached - planned) { ground } else { walker.ground_at(reached) }
    }

    /// What the mover stood on after the last step, if that is still there and still ground.
    #[inline]
    fn footing(&self, scene: &Nearby, rules: &WalkRules) -> Option<Footing> {
        let Face { body, normal } = self.ground?.face;
        let slot = scene.view.find(body).filter(|slot| !scene.is_ignored(&scene.view.obstacle(*slot)))?;
        rules.is_ground(normal.to_f64()).then(|| Footing::on(slot, normal.to_f64()))
    }
}

/// A step whose route may be planned again, which takes back the touches of the last plan.
struct Retried<'a> {
    step: &'a mut Step,
    /// The step before any plan touched anything. Most plans touch nothing, and so copy nothing.
    untouched: Option<Step>,
}

impl<'a> Retried<'a> {
    #[inline(always)]
    fn new(step: &'a mut Step) -> Self {
        Self { step, untouched: None }
    }

    #[inline(always)]
    fn start_again(&mut self) {
        if let Some(untouched) = &self.untouched {
            *self.step = *untouched;
        }
    }

    #[inline(always)]
    fn touch(&mut self, surface: Surface, rules: Option<&WalkRules>) {
        if self.untouched.is_none() {
            self.untouched = Some(*self.step);
        }
        self.step.touch(surface, rules);
    }
}

/// How far beyond a mover's `bounds` a step by `motion` is likely to look.
#[inline(always)]
pub(super) fn reach_of_step(bounds: &Aabb, motion: DVec2, rules: Option<&WalkRules>) -> Vec2 {
    let run = motion.abs().x + motion.abs().y;
    let stair = rules.map_or(DVec2::ZERO, |rules| {
        rules.up.abs() * (max(rules.step_height, rules.snap_distance) + run * rules.max_gradient())
    });
    (stair + (run + 8.0 * skin_of(bounds).max_element())).to_f32()
}

/// Calls `act` with the bodies of `view`, less those that continue a `platform` that a mover with these `bounds` is dropping
/// through.
#[inline(always)]
pub(super) fn with_scene<T>(
    view: &View,
    gathered: &Gathered,
    platform: Option<(Obstacle, Vec2)>,
    bounds: &Aabb,
    act: impl FnOnce(&Nearby) -> T,
) -> T {
    let is_dropped = |obstacle: &Obstacle| {
        platform.is_some_and(|(platform, normal)| continues(obstacle, &platform, normal, bounds))
    };
    act(&Nearby { view, gathered, ignores: platform.and(Some(&is_dropped)) })
}

/// Whether `obstacle` is one-way, and its top continues that of `platform`: it is level with that, or joins it at a bend.
/// A mover with these `bounds` stood on the platform by `normal`.
fn continues(obstacle: &Obstacle, platform: &Obstacle, normal: Vec2, bounds: &Aabb) -> bool {
    let tolerance = f64::from(bounds.size().min_element()) / 64.0 + 2.0 * skin_of(bounds).max_element();
    let is_level = |up: DVec2| (obstacle.dshape().reach(up) - platform.dshape().reach(up)).abs() <= tolerance;
    let joins = |end: DVec2| DShape::point(end).nearest(&obstacle.dshape()).distance <= tolerance;
    obstacle.one_way.is_some_and(|up| {
        is_level(up.to_f64())
            || is_level(normal.to_f64())
            || platform.dshape().face(normal.to_f64()).into_iter().any(joins)
    })
}
