//! A character that walks, jumps and rides through a [`World`].

mod ground;
mod nearby;
mod push;
mod settings;
mod step;
mod walk;

use glam::Vec2;
use ground::{Footing, Walker};
use nearby::{Gathered, Nearby};
use push::Passenger;
use settings::Gait;
pub use settings::MoverSettings;
pub use step::{Step, Surface};

use crate::dvec2::{DVec2, ToF64, max, min};
use crate::minkowski::narrow;
use crate::scene::{Movable, Obstacle, Route, Slider, Stop, displacement, skin_of};
use crate::world::{View, shift_between};
use crate::{Aabb, AnyShape, BodyFilter, Geometry, World};

/// The mover's shape among the bodies around it.
type Body<'a> = Slider<'a, Nearby<'a>, AnyShape>;

/// A mover that is found inside a body is put out by no more than this many times the depth,
const ESCAPE_PER_DEPTH: f64 = 2.0;
/// nor by more than this much of its greater side, or when it is being squeezed, of its lesser.
const ESCAPE_PER_SIZE: f64 = 0.9;
const SQUEEZED_ESCAPE_PER_SIZE: f64 = 0.25;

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
/// let ramp = world.insert(Convex::hull(&[[20.0, 0.0], [99.0, 0.0], [99.0, 40.0]].map(Vec2::from)).unwrap(), 1);
///
/// let mut hero = Mover::new(Aabb::from_xywh(0.0, 9.0, 12.0, 28.0), MoverSettings::platformer(Vec2::Y));
/// let mut velocity = Vec2::new(2.0, 0.0);
/// for _ in 0..30 {
///     velocity.y -= 0.25;
///     velocity = hero.step(&world, velocity, Filter::ALL).velocity;
/// }
/// assert_eq!((hero.ground().unwrap().body, velocity), (ramp, Vec2::new(2.0, 0.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Mover {
    /// They may change between steps.
    pub settings: MoverSettings,
    shape: AnyShape,
    /// What it stood on after the last step, and the bounds that that had then.
    ground: Option<(Surface, Aabb)>,
    /// The platform that it is dropping through.
    dropping: Option<Surface>,
    /// The world's time at the last step.
    time: Option<u64>,
    is_crushed: bool,
}

impl Mover {
    /// A mover of any shape that has a positive size: a box, a circle and an upright capsule are the quickest. One whose
    /// shape is empty or endless stays where it is.
    pub fn new(shape: impl Geometry, settings: MoverSettings) -> Self {
        let shape = match AnyShape::new(shape) {
            AnyShape::Convex(convex) if !convex.is_empty() => AnyShape::Convex(convex.anchored()),
            shape => shape,
        };
        Self { settings, shape, ground: None, dropping: None, time: None, is_crushed: false }
    }

    /// The shape where it now is. It keeps its size to within an ulp.
    #[inline]
    pub fn shape(&self) -> AnyShape {
        self.shape
    }

    /// The box around the shape.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.shape.bounds()
    }

    /// What it stood on after the last step.
    #[inline]
    pub fn ground(&self) -> Option<Surface> {
        self.ground.map(|(surface, _)| surface)
    }

    /// Gives it another shape or place, whatever is in the way: to crouch, or to respawn. If the new bounds are clear of
    /// the old, it starts afresh.
    pub fn set_shape(&mut self, shape: impl Geometry) {
        let fresh = Self::new(shape, self.settings);
        *self = match fresh.bounds().intersects(&self.bounds()) {
            true => Self { shape: fresh.shape, is_crushed: false, ..*self },
            false => fresh,
        };
    }

    /// Lets it fall through the one-way platform that it stands on, and any that are level with that, until it lands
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
        let (start, gait) = (self.shape, Gait::new(&self.settings));
        let (gait, mut step) = (gait.as_ref(), Step::new(gait.as_ref()));
        if start.is_empty() || !start.bounds().sides().is_finite() {
            return step;
        }
        let gathered = Gathered::new(view, self.range(motion.to_f64(), gait));
        let platform =
            self.dropping.and_then(|surface| Some((view.obstacle(view.find(surface.body)?), surface)));
        let platform = platform.filter(|(platform, _)| platform.one_way.is_some());
        let is_dropped = |obstacle: &Obstacle| {
            platform
                .is_some_and(|(platform, surface)| is_level_with(obstacle, &platform, surface.normal, &start))
        };
        let scene = Nearby { view, gathered: &gathered, ignores: platform.and(Some(&is_dropped)) };

        let is_squeezed = self.is_crushed || self.ride(&scene, gait, &mut step);
        step.crushed = !self.find_room(&scene, is_squeezed);
        if self.shape != start {
            step.carried = narrow(displacement(&start, &self.shape));
        }
        let ground = match gait {
            Some(gait) if step.crushed => {
                let body = Slider::new(&scene, &self.shape);
                Walker::new(&body, gait, DVec2::ZERO).ground_below(DVec2::ZERO, 0.0).map(|(_, ground)| ground)
            }
            None if step.crushed => None,
            Some(gait) => self.walk(&scene, gait, motion.to_f64(), &mut step),
            None => {
                self.slide(&scene, motion.to_f64(), &mut step);
                None
            }
        };

        step.ground = ground.map(|ground| step.touch(view.id(ground.obstacle), ground.normal, gait));
        step.moved = narrow(displacement(&start, &self.shape));
        step.velocity = step.clip(motion);
        self.ground = step.ground.zip(ground.map(|ground| *view.bounds(ground.obstacle)));
        let is_falling = ground.is_none() && gait.is_some_and(|gait| motion.to_f64().dot(gait.up) <= 0.0);
        self.dropping = platform.filter(|_| is_falling).map(|(_, surface)| surface);
        (self.time, self.is_crushed) = (Some(view.time()), step.crushed);
        step
    }

    /// Where a step by `motion` is likely to look.
    #[inline]
    fn range(&self, motion: DVec2, gait: Option<&Gait>) -> Aabb {
        let (bounds, run) = (self.bounds(), motion.abs().x + motion.abs().y);
        let stair = |gait: &Gait| {
            gait.up.abs() * (max(gait.step_height, gait.snap_distance) + run * gait.max_gradient())
        };
        let reach = (gait.map_or(DVec2::ZERO, stair) + (run + 8.0 * skin_of(&bounds).max_element())).to_f32();
        Aabb::new(bounds.min - reach, bounds.max + reach)
    }

    /// Is carried and pushed, and says whether a push was resisted.
    #[inline]
    fn ride(&mut self, scene: &Nearby, gait: Option<&Gait>, step: &mut Step) -> bool {
        let Some(since) = self.time.filter(|time| *time != scene.view.time()) else { return false };
        let ground = self.ground.and_then(|(surface, then)| {
            let slot = scene.view.find(surface.body)?;
            Some((slot, shift_between(&then, scene.view.bounds(slot)).to_f64()))
        });
        let (body, mut route) = (Slider::new(scene, &self.shape), Route::default());
        let is_resisted = Passenger { body: &body, since, ground }
            .go(&mut route, &mut |slot, normal| _ = step.touch(scene.view.id(slot), normal, gait));
        self.shape = self.shape.placed(route.end, DVec2::ZERO);
        is_resisted
    }

    /// Leaves whatever it is in, and says whether there was room for that close by.
    #[inline]
    fn find_room(&mut self, scene: &Nearby, is_squeezed: bool) -> bool {
        let body = Slider::new(scene, &self.shape);
        if body.is_clear() {
            return true;
        }
        let size = self.bounds().size().to_f64();
        let most = match is_squeezed {
            true => size.min_element() * SQUEEZED_ESCAPE_PER_SIZE,
            false => size.max_element() * ESCAPE_PER_SIZE,
        };
        body.freed(|depth| min(depth * ESCAPE_PER_DEPTH, most)).map(|shape| self.shape = shape).is_ok()
    }

    /// Makes its own motion, seen from above.
    fn slide(&mut self, scene: &Nearby, motion: DVec2, step: &mut Step) {
        let (body, before) = (Slider::new(scene, &self.shape), *step);
        let end = body.follow(|body, route| {
            *step = before;
            body.slide(route, motion, |stop| _ = step.touch(scene.view.id(stop.obstacle), stop.normal, None));
        });
        self.shape = body.if_gained(end, motion);
    }

    /// Makes its own motion, seen from the side, and returns the ground at the end.
    #[inline]
    fn walk(&mut self, scene: &Nearby, gait: &Gait, motion: DVec2, step: &mut Step) -> Option<Footing> {
        let (start, before) = (self.shape, *step);
        let body = Slider::new(scene, &start);
        let standing = self.ground().and_then(|Surface { body, normal }| {
            let slot = scene.view.find(body).filter(|slot| !scene.is_ignored(&scene.view.obstacle(*slot)))?;
            gait.is_ground(normal.to_f64()).then(|| Footing::on(slot, normal.to_f64()))
        });
        let (mut ground, mut planned) = (None, DVec2::ZERO);
        let end = body.follow(|body, route| {
            *step = before;
            let mut touch =
                |stop: &Stop| _ = step.touch(scene.view.id(stop.obstacle), stop.normal, Some(gait));
            ground = Walker::new(body, gait, motion).go(route, standing, &mut touch);
            route.lean = ground.map_or(DVec2::ZERO, |ground| ground.lean());
            planned = route.end;
        });
        // On a slope no f32 place is exactly on the ground, so one that is as near as any is kept.
        let walker = Walker::new(&body, gait, motion);
        let is_held = step.wall.is_some() || step.ceiling.is_some() || walker.run == 0.0;
        let is_rounding = |offset: DVec2| offset.abs().max_element() <= walker.tolerance();
        let is_slanted = |normal: DVec2| normal.x != 0.0 && normal.y != 0.0;
        let is_on_slant = || {
            step.touches().map(|touch| touch.normal.to_f64()).chain([gait.up]).any(is_slanted)
                || ground.is_some_and(|ground| ground.is_slanted())
        };
        if !(is_held && is_rounding(planned) && is_on_slant()) {
            self.shape = end.unwrap_or(start);
        }
        let reached = displacement(&start, &self.shape);
        match is_rounding(reached - planned) {
            true => ground,
            false => walker.ground_below(reached, 0.0).map(|(_, ground)| ground),
        }
    }
}

/// Whether `obstacle` is one-way, and has its top in line with that of `platform`, on which `shape` stood by `normal`.
fn is_level_with(obstacle: &Obstacle, platform: &Obstacle, normal: Vec2, shape: &AnyShape) -> bool {
    let bounds = shape.bounds();
    let tolerance = f64::from(bounds.size().min_element()) / 64.0 + 2.0 * skin_of(&bounds).max_element();
    let is_level = |up: DVec2| (obstacle.solid().reach(up) - platform.solid().reach(up)).abs() <= tolerance;
    obstacle.one_way.is_some_and(|up| is_level(up.to_f64()) || is_level(normal.to_f64()))
}
