//! A sliding shape, and one straight step of it.

use super::{MIN_TILT, Obstacle, Path, Scene, skin_of};
use crate::math::{DVec2, ToF64};
use crate::query::minkowski::{DShape, Difference, Entry, Feature, Grazing, RoundedPolygon};
use crate::shape::{Geometry, Shape};

/// Far from the origin a few ulps are as big as the shape, so the skin stops at this fraction of its size.
const MAX_SKIN_PER_SIZE: f64 = 1.0 / 32.0;

/// A direction whose slope into a surface is under this runs along it: the rest is f64's rounding.
const MAX_PARALLEL_SLOPE: f64 = 1e-12;

/// A round corner of a one-way obstacle holds what is within about 45° of its top, which has this cosine. Any more
/// would snag a round shape that passes beside it.
const ONE_WAY_ARC: f64 = 0.7;

/// A shape that slides through a scene. It is followed in f64, by its offset from where it began.
pub(crate) struct Slider<'a, S> {
    pub scene: &'a S,
    /// The shape where it began. It is not empty.
    pub shape: &'a Shape,
    /// That shape in f64.
    pub start: DShape<'a>,
    /// On each axis, the depth of an overlap that is only rounding and counts as touching.
    pub skin: DVec2,
    /// Whether the shape is on its feet. It then keeps to a one-way floor even where another body stands on that.
    pub is_standing: bool,
}

/// Where one straight step ends.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub obstacle: usize,
    /// The fraction of the step that was made.
    pub t: f64,
    pub travel: DVec2,
    pub normal: DVec2,
    pub feature: Feature,
    /// When the shape would go in, and when it would go in by more than its skin. The least times are met first.
    times: [f64; 2],
}

impl Stop {
    #[inline(always)]
    fn rank(&self) -> (f64, f64, Feature, usize) {
        (self.times[0], self.times[1], self.feature, self.obstacle)
    }
}

/// How a step goes into one obstacle.
struct Entries {
    /// The entry of the shape less its skin.
    inner: Entry,
    /// The entry of the true shape; `None` if that is in already, by rounding.
    outer: Option<Entry>,
    /// How far the face of the inner entry lies along its own normal.
    plane: f64,
}

impl<'a, S: Scene> Slider<'a, S> {
    #[inline(always)]
    pub fn new(scene: &'a S, shape: &'a Shape) -> Self {
        let start = DShape::of(shape.shape_ref());
        let skin = skin_of(&shape.bounds()).min(start.boxed().size() * MAX_SKIN_PER_SIZE);
        Self { scene, shape, start, skin, is_standing: false }
    }

    /// The first surface in the way of the shape as it moves by `step` from the offset `from`.
    ///
    /// The shape less its skin decides what is hit and by which face, and breaks ties: the hidden side of the next
    /// floor tile then lies behind the top of this one. The true shape decides when.
    pub fn first_stop(&self, from: DVec2, step: DVec2) -> Option<Stop> {
        let shape = self.start.translated(from);
        let mut first: Option<Stop> = None;
        self.scene.for_each_along(&Path::new(&shape, step), 1.0, |obstacle| {
            if let Some(stop) = self.stop_at(&shape, step, &obstacle)
                && first.is_none_or(|first| stop.rank() < first.rank())
                && !self.passes_through(&shape, &stop, &obstacle)
            {
                first = Some(stop);
            }
            first.map_or(1.0, |first| first.times[0])
        });
        first
    }

    /// Whether `stop` is on a face that is buried among one-way obstacles, which act as one.
    #[inline(always)]
    fn passes_through(&self, shape: &DShape, stop: &Stop, obstacle: &Obstacle) -> bool {
        obstacle.one_way.is_some()
            && !self.is_standing
            && self.scene.is_inner_face(
                obstacle,
                stop.normal,
                &shape.translated(stop.travel),
                self.skin.max_element(),
            )
    }

    /// Where `shape` would stop at `obstacle` if that were the only one.
    #[inline(always)]
    pub fn stop_at(&self, shape: &DShape, step: DVec2, obstacle: &Obstacle) -> Option<Stop> {
        let stops = |entry: &Entry| {
            leads_into(step, entry.normal)
                && obstacle.one_way.is_none_or(|up| is_from_above(entry, up.to_f64()))
        };
        let target = obstacle.dshape();
        let Entries { inner, outer, plane } =
            if let (DShape::Box(shape), DShape::Box(target)) = (shape, &target) {
                let difference = shape.difference(target);
                let inner = difference.inset(self.skin).entry(step, Grazing::Misses).filter(stops)?;
                Entries {
                    inner,
                    outer: difference.entry(step, Grazing::Misses),
                    plane: difference.reach(inner.normal),
                }
            } else {
                self.entries_of_polygons(shape, step, &target, stops)?
            };
        let outer = outer.unwrap_or(Entry { t: 0.0, ..inner });
        if outer.t > 1.0 {
            return None;
        }

        let stop = |t, normal| Stop {
            obstacle: obstacle.index,
            t,
            travel: step * t,
            normal,
            feature: inner.feature,
            times: [outer.t, inner.t],
        };
        Some(match inner.feature {
            Feature::Inside => stop(0.0, inner.normal),
            Feature::Arc => stop(outer.t, outer.normal),
            Feature::Face | Feature::Corner => {
                let mut stop = stop((plane / step.dot(inner.normal)).max(0.0).min(outer.t), inner.normal);
                if stop.t > 0.0 && inner.normal.is_along_an_axis() {
                    // End exactly on the face, whatever the division rounded to.
                    let axis = usize::from(inner.normal.x == 0.0);
                    stop.travel[axis] = plane * inner.normal[axis];
                }
                stop
            }
        })
    }

    /// The entries where a shape has a slanted side, if the inner one `stops` the step.
    fn entries_of_polygons(
        &self,
        shape: &DShape,
        step: DVec2,
        target: &DShape,
        stops: impl Fn(&Entry) -> bool,
    ) -> Option<Entries> {
        let mut difference = RoundedPolygon::difference(shape, target);
        let radius = difference.radius;
        let skin = self.skin.max_element();
        let inner = if radius > 2.0 * skin {
            // Taking the skin off the radius saves building a second polygon.
            difference.radius = radius - skin;
            difference.entry(step, Grazing::Misses)
        } else {
            RoundedPolygon::difference(&shape.inset(self.skin), target).entry(step, Grazing::Misses)
        };
        let inner = inner.filter(stops)?;
        difference.radius = radius;
        Some(Entries {
            inner,
            outer: difference.entry(step, Grazing::Misses),
            plane: difference.reach(inner.normal),
        })
    }

    /// Whether the shape, at the offset `at`, is in `target` by more than its skin.
    pub fn is_sunk(&self, at: DVec2, target: &DShape) -> bool {
        match (self.start.translated(at), target) {
            (DShape::Box(shape), DShape::Box(target)) => {
                shape.difference(target).inset(self.skin).nearest().distance < 0.0
            }
            (shape, _) => shape.nearest(target).distance < -self.skin.max_element(),
        }
    }
}

fn leads_into(step: DVec2, normal: DVec2) -> bool {
    // Against an upright face the product is exact, and even the gentlest slope is real.
    let doubt = if normal.is_along_an_axis() { 0.0 } else { MAX_PARALLEL_SLOPE * step.abs().max_element() };
    step.dot(normal) < -doubt
}

/// Whether `entry` is on the solid side of a one-way obstacle.
fn is_from_above(entry: &Entry, up: DVec2) -> bool {
    match entry.feature {
        Feature::Inside => false,
        Feature::Arc => entry.normal.dot(up) > ONE_WAY_ARC,
        Feature::Face | Feature::Corner => entry.normal.dot(up) > MIN_TILT,
    }
}
