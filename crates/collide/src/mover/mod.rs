//! A character that walks, jumps and rides through a [`World`].

mod ground;
mod nearby;
mod ride;
mod settings;
mod step;
mod walk;

use glam::Vec2;
use ground::{Footing, Walker};
use nearby::{Gathered, Nearby};
use ride::Ride;
pub use settings::MoverSettings;
use settings::WalkRules;
pub use step::{Step, Surface};

use crate::math::{DVec2, ToF64, max, min, narrow};
use crate::shape::{Aabb, Geometry, Shape};
use crate::slide::{Obstacle, Route, Slider, Stop, displacement, skin_of};
use crate::world::{BodyFilter, View, World, shift_between};

/// The mover's shape among the bodies around it.
type MoverSlider<'a> = Slider<'a, Nearby<'a>>;

/// A mover that is found inside a body is put out by no more than this many times the depth.
const MAX_ESCAPE_PER_DEPTH: f64 = 2.0;

/// A mover is put out by no more than this much of its greater side.
const MAX_ESCAPE_PER_SIZE: f64 = 0.9;

/// A mover that is being squeezed is put out by no more than this much of its lesser side.
const MAX_SQUEEZED_ESCAPE_PER_SIZE: f64 = 0.25;

/// A character: a shape that you move through a [`World`], and that walks on its ground.
///
/// It is no body of the world, so nothing meets it. For that, insert its shape too, keep it there with
/// [`World::set_shape`], and leave that body out of its filter.
///
/// ```
/// use collide::{Aabb, Convex, Filter, Mover, MoverSettings, Vec2, World};
///
/// let mut world = World::new();
/// world.insert(Aabb::from_xywh(-99.0, -16.0, 198.0, 16.0), 1);
/// let corners = [Vec2::new(20.0, 0.0), Vec2::new(99.0, 0.0), Vec2::new(99.0, 40.0)];
/// let ramp = world.insert(Convex::hull(&corners).unwrap(), 1);
///
/// let mut hero = Mover::new(Aabb::from_xywh(0.0, 9.0, 12.0, 28.0), MoverSettings::platformer(Vec2::Y));
/// let mut velocity = Vec2::new(2.0, 0.0);
/// for _ in 0..30 {
///     velocity.y -= 0.25;
///     let step = hero.step(&world, velocity, Filter::ALL);
///     velocity = step.velocity;
/// }
/// assert_eq!(hero.ground().unwrap().body, ramp);
/// assert_eq!(velocity, Vec2::new(2.0, 0.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Mover {
    /// The settings may change between steps.
    pub settings: MoverSettings,
    shape: Shape,
    /// What the mover stood on after the last step, and the bounds of that body then.
    ground: Option<(Surface, Aabb)>,
    /// The platform that the mover is dropping through.
    dropping: Option<Surface>,
    /// The world's time at the last step.
    time: Option<u64>,
    is_crushed: bool,
}

impl Mover {
    /// A mover of any shape that has a positive size: a box, a circle and an upright capsule are the quickest. One whose
    /// shape is empty or endless stays where it is.
    pub fn new(shape: impl Geometry, settings: MoverSettings) -> Self {
        let shape = match Shape::new(shape) {
            Shape::Convex(convex) if !convex.is_empty() => Shape::Convex(convex.anchored()),
            shape => shape,
        };
        Self { settings, shape, ground: None, dropping: None, time: None, is_crushed: false }
    }

    /// The shape where it now is. It keeps its size to within an ulp.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The box around the shape.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds()
    }

    /// What the mover stood on after the last step.
    #[inline]
    pub fn ground(&self) -> Option<Surface> {
        self.ground.map(|(surface, _)| surface)
    }

    /// Gives the mover another shape or place, whatever is in the way: to crouch, or to respawn. If the new bounds are clear of
    /// the old, it starts afresh.
    pub fn set_shape(&mut self, shape: impl Geometry) {
        let fresh = Self::new(shape, self.settings);
        if fresh.bounds().intersects(&self.bounds()) {
            self.shape = fresh.shape;
            self.is_crushed = false;
        } else {
            *self = fresh;
        }
    }

    /// Lets the mover fall through the one-way platform that it stands on, and any that are level with that, until it lands
    /// or jumps. On other ground, or in the air, this does nothing.
    pub fn drop_through(&mut self) {
        self.dropping = self.ground().or(self.dropping);
    }

    /// Moves by `motion` among the bodies that `filter` lets through. Call it once a tick, after moving the world.
    ///
    /// First the ground carries it as far as that has gone since the last step, and a body that has moved into it
    /// pushes it. A body that has leapt by more than its own size and four of the mover's does neither.
    ///
    /// Then, on the ground, the level part of `motion` is how far it goes along the surface, and any part
    /// that points down is needed only once it has walked off. With a part that points up, it leaves the ground.
    ///
    /// It never passes through a body, and never ends in one unless it is [`crushed`](Step::crushed). A motion that is
    /// not finite counts as none. It does not allocate.
    #[inline]
    pub fn step(&mut self, world: &World, motion: Vec2, filter: impl BodyFilter) -> Step {
        self.step_in(&View::new(world, &filter), if motion.is_finite() { motion } else { Vec2::ZERO })
    }

    fn step_in(&mut self, view: &View, motion: Vec2) -> Step {
        let rules = WalkRules::new(&self.settings);
        let rules = rules.as_ref();
        let mut step = Step::new(rules);
        let start = self.shape;
        if start.is_empty() || !start.bounds().sides().is_finite() {
            return step;
        }
        let gathered = Gathered::new(view, self.range(motion.to_f64(), rules));
        let platform = self.dropped_platform(view);
        let is_dropped = |obstacle: &Obstacle| {
            platform.is_some_and(|(platform, normal)| is_level_with(obstacle, &platform, normal, &start))
        };
        let scene = Nearby { view, gathered: &gathered, ignores: platform.and(Some(&is_dropped)) };

        let is_squeezed = self.is_crushed || self.ride(&scene, rules, &mut step);
        step.crushed = !self.find_room(&scene, is_squeezed);
        if self.shape != start {
            step.carried = narrow(displacement(&start, &self.shape));
        }
        let ground = self.make_own_motion(&scene, rules, motion.to_f64(), &mut step);

        step.ground = ground.map(|ground| step.touch(view.id(ground.obstacle), ground.normal, rules));
        step.moved = narrow(displacement(&start, &self.shape));
        step.velocity = step.clip(motion);

        self.ground = step.ground.zip(ground.map(|ground| *view.bounds(ground.obstacle)));
        let is_falling = ground.is_none() && rules.is_some_and(|rules| motion.to_f64().dot(rules.up) <= 0.0);
        self.dropping = self.dropping.filter(|_| is_falling && platform.is_some());
        self.time = Some(view.time());
        self.is_crushed = step.crushed;
        step
    }

    /// Where a step by `motion` is likely to look.
    #[inline]
    fn range(&self, motion: DVec2, rules: Option<&WalkRules>) -> Aabb {
        let bounds = self.bounds();
        let run = motion.abs().x + motion.abs().y;
        let stair = rules.map_or(DVec2::ZERO, |rules| {
            rules.up.abs() * (max(rules.step_height, rules.snap_distance) + run * rules.max_gradient())
        });
        let reach = (stair + (run + 8.0 * skin_of(&bounds).max_element())).to_f32();
        Aabb::new(bounds.min - reach, bounds.max + reach)
    }

    /// The one-way platform that the mover is dropping through, and the normal by which it stood on that.
    #[inline]
    fn dropped_platform<'a>(&self, view: &View<'a>) -> Option<(Obstacle<'a>, Vec2)> {
        let surface = self.dropping?;
        let platform = view.obstacle(view.find(surface.body)?);
        platform.one_way.is_some().then_some((platform, surface.normal))
    }

    /// Lets the world carry and push the mover, and says whether a push was resisted.
    #[inline]
    fn ride(&mut self, scene: &Nearby, rules: Option<&WalkRules>, step: &mut Step) -> bool {
        let view = scene.view;
        let Some(since) = self.time.filter(|time| *time != view.time()) else { return false };
        let ground = self.ground.and_then(|(surface, bounds_then)| {
            let slot = view.find(surface.body)?;
            Some((slot, shift_between(&bounds_then, view.bounds(slot)).to_f64()))
        });
        let ride = Ride { slider: &Slider::new(scene, &self.shape), since, ground };
        let mut route = Route::default();
        let is_resisted = ride.plan(&mut route, &mut |slot, normal| {
            step.touch(view.id(slot), normal, rules);
        });
        self.shape = self.shape.placed(route.end, DVec2::ZERO);
        is_resisted
    }

    /// Takes the mover out of whatever it is in, and says whether there was room for that close by.
    #[inline]
    fn find_room(&mut self, scene: &Nearby, is_squeezed: bool) -> bool {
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
        self.shape = Slider::new(scene, &self.shape).move_and_slide(motion, step, |step, stop| {
            step.touch(scene.view.id(stop.obstacle), stop.normal, None);
        });
    }

    /// Moves by `motion`, seen from the side, and returns the ground at the end.
    #[inline]
    fn walk(&mut self, scene: &Nearby, rules: &WalkRules, motion: DVec2, step: &mut Step) -> Option<Footing> {
        let start = self.shape;
        let slider = Slider::new(scene, &start);
        let standing = self.footing(scene, rules);
        let step_before = *step;
        let mut ground = None;
        let mut planned = DVec2::ZERO;
        let end = slider.follow(|slider, route| {
            *step = step_before;
            let mut touch = |stop: &Stop| {
                step.touch(scene.view.id(stop.obstacle), stop.normal, Some(rules));
            };
            ground = Walker::new(slider, rules, motion).plan(route, standing, &mut touch);
            route.lean = ground.map_or(DVec2::ZERO, |ground| ground.lean());
            planned = route.end;
        });

        // On a slope no f32 place is exactly on the ground, so one that is as near as any is kept.
        let walker = Walker::new(&slider, rules, motion);
        let is_held = step.wall.is_some() || step.ceiling.is_some() || walker.run == 0.0;
        let is_rounding = |offset: DVec2| offset.abs().max_element() <= walker.tolerance();
        let is_on_a_slant = || {
            let mut normals = step.touches().map(|touch| touch.normal.to_f64()).chain([rules.up]);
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
        let Surface { body, normal } = self.ground()?;
        let slot = scene.view.find(body).filter(|slot| !scene.is_ignored(&scene.view.obstacle(*slot)))?;
        rules.is_ground(normal.to_f64()).then(|| Footing::on(slot, normal.to_f64()))
    }
}

/// Whether `obstacle` is one-way, and has its top in line with that of `platform`, on which `shape` stood by `normal`.
fn is_level_with(obstacle: &Obstacle, platform: &Obstacle, normal: Vec2, shape: &Shape) -> bool {
    let bounds = shape.bounds();
    let tolerance = f64::from(bounds.size().min_element()) / 64.0 + 2.0 * skin_of(&bounds).max_element();
    let is_level = |up: DVec2| (obstacle.dshape().reach(up) - platform.dshape().reach(up)).abs() <= tolerance;
    obstacle.one_way.is_some_and(|up| is_level(up.to_f64()) || is_level(normal.to_f64()))
}
