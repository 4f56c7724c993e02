//! Moving a shape as far as it can go, along whatever is in its way.

use glam::Vec2;

use super::mover::{Mover, displacement, placed};
use super::push_out::push_out;
use super::tree::Path;
use crate::dvec2::{DVec2, ToF64};
use crate::rounded::{Entry, Feature, Grazing, Rounded, narrow};
use crate::{Collider, Obstacles, Shape};

/// The most surfaces that one slide turns at. Whatever motion is left after them is dropped.
const MAX_TURNS: usize = 16;

/// A skin this much thinner still hides f64's rounding, but nothing that f32 can show.
const STRICT_SKIN: f64 = 1.0 / 65536.0;

/// A direction whose slope into a surface is under this runs along it: the rest is f64's rounding.
const PARALLEL: f64 = 1e-12;

/// The result of [`Obstacles::move_and_slide`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<S = Shape> {
    /// The shape where it ended. Keep this one: adding `moved` to your own position rounds differently, and
    /// may leave an overlap of an ulp.
    pub shape: S,
    /// How far it went, any push out of an overlap included.
    pub moved: Vec2,
    /// Whether it still overlaps an obstacle, because it began so and there was no room.
    pub stuck: bool,
    touches: Touches,
}

/// A surface that turned or stopped a slide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The index of the obstacle in [`Obstacles::shapes`].
    pub obstacle: usize,
    /// The obstacle's unit normal, facing the mover.
    pub normal: Vec2,
}

/// The last two surfaces, the newest first.
type Touches = [Option<Touch>; 2];

impl<S> Slide<S> {
    /// The last two surfaces that turned or stopped the shape, the newest first: none if its way was free,
    /// and both sides of a corner. Use their normals to tell a floor from a wall, or to clip a velocity.
    pub fn touches(&self) -> impl Iterator<Item = Touch> + use<S> {
        self.touches.into_iter().flatten()
    }
}

impl Obstacles {
    /// Moves `shape` by `motion`, sliding along the obstacles in its way.
    ///
    /// - It never tunnels, and never ends in an overlap if it began clear.
    /// - It does not snag on the seams between tiles, comes to rest in a corner, and fits a corridor of exactly
    ///   its width. An overlap of a few ulps at the start counts as touching.
    /// - From a deeper overlap it is first pushed out, even with no motion, unless there is no room nearby.
    /// - A box keeps its size to within an ulp, however often it slides, and never grows.
    ///
    /// The shape should have a positive size. An empty one stays where it is, and a motion that is not finite
    /// counts as none.
    ///
    /// ```
    /// use collide::{Aabb, Obstacles, Vec2};
    ///
    /// let floor = Obstacles::new((0..10).map(|x| Aabb::from_xywh(x as f32, -1.0, 1.0, 1.0)));
    /// let slide = floor.move_and_slide(Aabb::from_xywh(0.0, 0.0, 1.0, 1.0), Vec2::new(1.0, -0.1));
    /// assert_eq!(slide.moved, Vec2::X);
    /// assert!(slide.touches().any(|touch| touch.normal == Vec2::Y));
    /// ```
    #[inline]
    pub fn move_and_slide<S: Collider>(&self, shape: S, motion: Vec2) -> Slide<S> {
        let start: Shape = shape.into();
        if start.is_empty() {
            return Slide { shape, moved: Vec2::ZERO, stuck: false, touches: [None; 2] };
        }
        let motion = if motion.is_finite() { motion.to_f64() } else { DVec2::ZERO };
        let mut end = placed(start, motion, DVec2::ZERO);
        let (mut stuck, mut touches) = (false, [None; 2]);

        // Most moves are through the open, and cost this one query.
        let mut near = false;
        self.for_each_near(&start.bounds().union(&end.bounds()), |_| near = true);
        if near {
            (end, stuck, touches) = self.slide_among(start, motion);
        }
        Slide { shape: shape.replaced_by(end), moved: narrow(displacement(start, end)), stuck, touches }
    }

    /// The shape where it ends, whether it is stuck, and what it touched.
    fn slide_among(&self, start: Shape, motion: DVec2) -> (Shape, bool, Touches) {
        let mut mover = Mover::new(start);
        if self.overlaps(&start) {
            // Rounding is nudged away if it can be, and is no reason to look for room elsewhere.
            let mut deep = false;
            self.for_each_near(&start.bounds(), |index| {
                let offsets = mover.rounded.offsets_meeting(&Rounded::of(self.shapes[index]));
                deep |= without_skin(&offsets, mover.skin).nearest().distance < 0.0;
            });
            match if deep { push_out(&mover, self) } else { mover.settled(DVec2::ZERO, self) } {
                Some(clear) => mover = Mover::new(clear),
                None => {
                    let route = self.route(&mover, motion, mover.skin);
                    let end = mover.settled(route.end, self);
                    let shape = end.unwrap_or_else(|| placed(start, route.end, DVec2::ZERO));
                    return (shape, deep && end.is_none(), route.touches);
                }
            }
        }
        let (end, touches) = self.slide_from_clear(&mover, motion);
        (end, false, touches)
    }

    fn slide_from_clear(&self, mover: &Mover, motion: DVec2) -> (Shape, Touches) {
        let mut route = self.route(mover, motion, mover.skin);
        let end = mover.settled(route.end, self).or_else(|| {
            // The skin let it into a gap that is too narrow by an ulp, or it is deep in a wedge.
            route = self.route(mover, motion, mover.skin * STRICT_SKIN);
            self.back_off(mover, &route)
        });
        // Every slide gains ground along the motion or stays put, so rounding cannot make it shuffle to and fro.
        let gains = |end: &Shape| displacement(mover.shape, *end).dot(motion) > 0.0;
        (end.filter(gains).unwrap_or(mover.shape), route.touches)
    }

    /// The last place on `route` where the mover fits in f32, sought in growing steps back from its end.
    fn back_off(&self, mover: &Mover, route: &Route) -> Option<Shape> {
        let corners = &route.corners[..route.turns];
        let mut to = route.end;
        for &from in corners.iter().rev().chain(&[DVec2::ZERO]) {
            for fraction in [0.0, 1.0 / 65536.0, 1.0 / 4096.0, 1.0 / 256.0, 1.0 / 16.0, 0.5] {
                if from != to
                    && let Some(shape) = mover.settled(to + (from - to) * fraction, self)
                {
                    return Some(shape);
                }
            }
            to = from;
        }
        None
    }

    /// Follows `motion` in f64, turning along each surface in the way.
    fn route(&self, mover: &Mover, motion: DVec2, skin: DVec2) -> Route {
        let mut route =
            Route { end: DVec2::ZERO, corners: [DVec2::ZERO; MAX_TURNS], turns: 0, touches: [None; 2] };
        // What is left of the motion, and the part of that which the last surface allows.
        let (mut wish, mut step) = (motion, motion);
        // The last two obstacles met without getting anywhere.
        let mut in_the_way = [None; 2];
        while route.turns < MAX_TURNS && step != DVec2::ZERO {
            let Some(stop) = self.first_stop(&mover.rounded.translated(route.end), step, skin) else {
                route.end += step;
                break;
            };
            route.turn_at(&stop);
            wish *= 1.0 - stop.t;
            // Turning the wish, not the last step, keeps the mover from ever going against the motion.
            let along = stop.normal.perp();
            step = if wish.dot(stop.normal) < 0.0 { along * wish.dot(along) } else { wish };
            if stop.travel.abs().cmpgt(skin).any() {
                in_the_way = [None; 2];
            } else if in_the_way.contains(&Some(stop.obstacle)) {
                break;
            }
            in_the_way = [Some(stop.obstacle), in_the_way[0]];
        }
        route
    }

    /// The first surface in the way of `shape` as it moves by `step`.
    ///
    /// Obstacles less their skin decide what is hit and by which face, and break ties: the hidden side of the
    /// next floor tile then lies behind the top of this one. The true obstacles decide when.
    fn first_stop(&self, shape: &Rounded, step: DVec2, skin: DVec2) -> Option<Stop> {
        let mut first: Option<((f64, f64, Feature, usize), Stop)> = None;
        self.for_each_along(&Path::new(shape, step), 1.0, |obstacle| {
            let offsets = shape.offsets_meeting(&Rounded::of(self.shapes[obstacle]));
            if let Some(inner) = without_skin(&offsets, skin).entry(step, Grazing::Misses)
                && leads_into(step, inner.normal)
            {
                let outer = offsets.entry(step, Grazing::Misses).unwrap_or(Entry { t: 0.0, ..inner });
                let rank = (outer.t, inner.t, inner.feature, obstacle);
                if outer.t <= 1.0 && first.is_none_or(|(best, _)| rank < best) {
                    first = Some((rank, Stop::new(obstacle, &offsets, step, inner, outer)));
                }
            }
            first.map_or(1.0, |((t, ..), _)| t)
        });
        first.map(|(_, stop)| stop)
    }
}

fn leads_into(step: DVec2, normal: DVec2) -> bool {
    // Against a face the product is exact, and even the gentlest slope is real.
    let doubt = if normal.x == 0.0 || normal.y == 0.0 { 0.0 } else { PARALLEL * step.abs().max_element() };
    step.dot(normal) < -doubt
}

fn without_skin(offsets: &Rounded, skin: DVec2) -> Rounded {
    let thickest = skin.max_element();
    if offsets.radius > 2.0 * thickest {
        Rounded { radius: offsets.radius - thickest, ..*offsets }
    } else {
        // Only a box gets here, and its skin is a small part of its size.
        Rounded { min: offsets.min + skin, max: offsets.max - skin, radius: offsets.radius }
    }
}

/// The way a mover goes, as offsets from its start.
struct Route {
    end: DVec2,
    corners: [DVec2; MAX_TURNS],
    turns: usize,
    touches: Touches,
}

impl Route {
    fn turn_at(&mut self, stop: &Stop) {
        self.end += stop.travel;
        self.corners[self.turns] = self.end;
        self.turns += 1;
        let touch = Touch { obstacle: stop.obstacle, normal: narrow(stop.normal) };
        if self.touches[0].is_some_and(|last| last.normal != touch.normal) {
            self.touches[1] = self.touches[0];
        }
        self.touches[0] = Some(touch);
    }
}

/// Where one straight step ends.
#[derive(Clone, Copy)]
struct Stop {
    obstacle: usize,
    t: f64,
    travel: DVec2,
    normal: DVec2,
}

impl Stop {
    /// Where `step` reaches the surface of `offsets`, given its entries under the skin and on it.
    fn new(obstacle: usize, offsets: &Rounded, step: DVec2, inner: Entry, outer: Entry) -> Self {
        let stop = |t, normal| Self { obstacle, t, travel: step * t, normal };
        match inner.feature {
            Feature::Inside => stop(0.0, inner.normal),
            Feature::Arc => stop(outer.t, outer.normal),
            Feature::Face | Feature::Corner => {
                let axis = usize::from(inner.normal.x == 0.0);
                let face = offsets.boundary_point(inner.normal, offsets)[axis];
                let mut stop = stop((face / step[axis]).max(0.0).min(outer.t), inner.normal);
                if stop.t > 0.0 {
                    // Exactly on the face, whatever the division rounded to.
                    stop.travel[axis] = face;
                }
                stop
            }
        }
    }
}
