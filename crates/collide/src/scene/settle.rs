//! The way back from f64 to f32, where rounding must not cause an overlap.

use super::{Movable, Obstacle, Scene, Slider, displacement};
use crate::dvec2::{DVec2, ToF64, min};
use crate::minkowski::{Nearest, Solid};
use crate::query::overlaps;

/// Each nudge clears one obstacle. More are needed only in a narrow wedge, where backing off does better.
const MAX_NUDGES: usize = 6;

impl<S: Scene, T: Movable> Slider<'_, S, T> {
    /// The f32 shape at `offset` or a few ulps from it that overlaps no obstacle, if there is one. The first try is
    /// rounded towards `lean`.
    pub fn settled(&self, mut offset: DVec2, mut lean: DVec2) -> Option<T> {
        for _ in 0..=MAX_NUDGES {
            let shape = self.shape.placed(offset, lean);
            let Some(way_out) = self.way_out(&shape) else { return Some(shape) };
            let rounding = Slider::new(self.scene, &shape).skin.max(self.skin).max_element();
            let ulp =
                f64::from(shape.shape_ref().bounds().center().abs().max_element()) * f64::from(f32::EPSILON);
            if -way_out.distance > 2.0 * rounding.max(ulp) {
                return None;
            }
            // The least extra makes the rounding below take a step even if the depth was too small for f64.
            let depth =
                (-way_out.distance).max(0.0) + if lean == way_out.normal { rounding / 8.0 } else { 0.0 };
            offset = displacement(self.shape, &shape) + way_out.normal * depth;
            lean = way_out.normal;
        }
        None
    }

    /// Whether the shape may stay where it began.
    #[inline]
    pub fn is_clear(&self) -> bool {
        self.way_out(self.shape).is_none()
    }

    /// The way out of the first obstacle that `shape` must not be in.
    #[inline(always)]
    pub(super) fn way_out(&self, shape: &T) -> Option<Nearest> {
        let (shape, mut first) = (shape.shape_ref(), None::<(usize, Nearest)>);
        // Only a damaged shape can round to nothing.
        debug_assert!(!shape.is_empty());
        self.scene.for_each_near(&shape.bounds(), |obstacle| {
            if first.is_none_or(|(index, _)| obstacle.index < index) && overlaps(shape, obstacle.shape) {
                let way = Solid::of(shape).nearest(&obstacle.solid());
                if self.is_fault(&obstacle, &way) {
                    first = Some((obstacle.index, way));
                }
            }
        });
        first.map(|(_, way)| way)
    }

    /// A shape may be in a one-way obstacle, but must not sink into the top of one by an ulp at each step.
    #[inline(always)]
    fn is_fault(&self, obstacle: &Obstacle, way: &Nearest) -> bool {
        obstacle
            .one_way
            .is_none_or(|up| way.normal.dot(up.to_f64()) > 0.0 && -way.distance < self.skin.max_element())
    }

    /// The shape at `offset`, cut to fit a corridor that it lacks less than an ulp to fit.
    ///
    /// A corridor and a shape that were meant to be equally wide often are not, once their sides have been rounded.
    /// And even if they are, no f32 may lie exactly in the middle, for a circle's centre.
    #[cold]
    pub fn trimmed(&self, offset: DVec2) -> Option<T> {
        let (shape, near) = (self.solid.translated(offset), 2.0 * self.skin.max_element());
        // The room on the low and on the high side of each axis.
        let mut room = [DVec2::INFINITY; 2];
        self.scene.for_each_solid_near(&shape.bounds().expanded(near as f32), |obstacle| {
            let way = shape.nearest(&obstacle.solid());
            let axis = usize::from(way.normal.x == 0.0);
            if way.normal[1 - axis] == 0.0 && way.distance < near {
                let room = &mut room[usize::from(way.normal[axis] < 0.0)][axis];
                *room = min(*room, way.distance);
            }
        });
        let axis = usize::from(room[0].y + room[1].y < room[0].x + room[1].x);
        let (boxed, [below, above]) = (shape.boxed(), room.map(|room| room[axis]));
        let walls = [boxed.min[axis] - boxed.radius - below, boxed.max[axis] + boxed.radius + above]
            .map(|wall| wall as f32);
        let farthest = walls[0].abs().max(walls[1].abs());
        let ulp = f64::from(farthest - farthest.next_down());
        if !(farthest.is_finite() && -(below + above) < ulp * 0.999) {
            return None;
        }
        let mut middle = offset;
        middle[axis] += (above - below) * 0.5;
        let trimmed = self.shape.placed(middle, DVec2::ZERO).trimmed(axis, walls)?;
        Slider::new(self.scene, &trimmed).settled(DVec2::ZERO, DVec2::ZERO)
    }
}
