//! `move_and_slide`, and what it returns.

use glam::Vec2;

use super::Obstacles;
use crate::math::{DVec2, ToF64, narrow};
use crate::shape::{Geometry, Shape};
use crate::slide::{NoRoom, Route, Slider, Stop, displacement};

/// The result of [`Obstacles::move_and_slide`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide<S = Shape> {
    /// The shape where it ended. Keep this one: adding `moved` to your own position rounds differently, and
    /// may leave an overlap of an ulp.
    pub shape: S,
    /// How far the shape went, any push out of an overlap included.
    pub moved: Vec2,
    /// Whether the shape still overlaps an obstacle, because it began so and there was no room.
    pub stuck: bool,
    touches: Touches,
}

/// A surface that turned or stopped a slide.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The obstacle's index, for [`Obstacles::shape`].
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
    ///   That takes it through no obstacle that it was not in, unless it is lost deep in solid ground.
    /// - It keeps its size to within an ulp, however often it slides, and never grows.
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
    pub fn move_and_slide<S: Geometry>(&self, shape: S, motion: Vec2) -> Slide<S::Owned> {
        let start = Shape::new(shape);
        if start.is_empty() {
            return Slide {
                shape: shape.same_kind(start),
                moved: Vec2::ZERO,
                stuck: false,
                touches: [None; 2],
            };
        }
        let motion = if motion.is_finite() { motion.to_f64() } else { DVec2::ZERO };
        let free_end = start.placed(motion, DVec2::ZERO);

        // Most moves are through the open, and cost this one query.
        let mut is_near = false;
        self.for_each_near(&start.bounds().union(&free_end.bounds()), |_| is_near = true);
        if !is_near {
            let moved = narrow(displacement(&start, &free_end));
            return Slide { shape: shape.same_kind(free_end), moved, stuck: false, touches: [None; 2] };
        }
        let Slide { shape: end, moved, stuck, touches } = self.slide_among(&Shape::new(shape), motion);
        Slide { shape: shape.same_kind(end), moved, stuck, touches }
    }

    /// The slide of a shape that has obstacles near its way.
    fn slide_among(&self, start: &Shape, motion: DVec2) -> Slide {
        let mut touches = [None; 2];
        let mut stuck = false;
        let slider = Slider::new(self, start);
        let end = if slider.is_clear() {
            slider.move_and_slide(motion, &mut touches, note)
        } else {
            match slider.pushed_out(|_| f64::INFINITY) {
                Ok(clear) => Slider::new(self, &clear).move_and_slide(motion, &mut touches, note),
                Err(no_room) => {
                    // The shape may still go any way that leads no deeper, and may find room there.
                    let mut route = Route::default();
                    slider.slide(&mut route, motion, |stop| note(&mut touches, stop));
                    let clear = slider.settled(route.end, DVec2::ZERO);
                    stuck = no_room == NoRoom::Sunk && clear.is_none();
                    clear.unwrap_or_else(|| start.placed(route.end, DVec2::ZERO))
                }
            }
        };
        Slide { shape: end, moved: narrow(displacement(start, &end)), stuck, touches }
    }
}

/// Makes `stop` the newest of `touches`. It replaces one that has the same normal, as the next tile of a floor does.
fn note(touches: &mut Touches, stop: &Stop) {
    let touch = Touch { obstacle: stop.obstacle, normal: narrow(stop.normal) };
    if touches[0].is_some_and(|last| last.normal != touch.normal) {
        touches[1] = touches[0];
    }
    touches[0] = Some(touch);
}
