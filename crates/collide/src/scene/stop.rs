//! One straight step of a sliding shape.

use super::cast::LEAST_TILT;
use super::{Movable, Obstacle, Path, Scene, skin_of};
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::{Difference, Entry, Feature, Grazing, Outline, Solid};

/// Far from the origin a few ulps are as big as the shape, so the skin stops at this fraction of its size.
const SKIN_PER_SIZE: f64 = 1.0 / 32.0;

/// A direction whose slope into a surface is under this runs along it: the rest is f64's rounding.
const PARALLEL: f64 = 1e-12;

/// A round corner of a one-way obstacle holds what is within about 45° of its top. Any more would snag a round shape
/// that passes beside it.
const ONE_WAY_ARC: f64 = 0.7;

/// A shape that slides through a scene. It is followed in f64, by its offset from where it began.
pub(crate) struct Slider<'a, S, T> {
    pub scene: &'a S,
    /// Where it began; not empty.
    pub shape: &'a T,
    pub solid: Solid<'a>,
    /// On each axis, the depth of an overlap that is only rounding and counts as touching.
    pub skin: DVec2,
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
}

impl<'a, S: Scene, T: Movable> Slider<'a, S, T> {
    #[inline(always)]
    pub fn new(scene: &'a S, shape: &'a T) -> Self {
        let solid = Solid::of(shape.shape_ref());
        let boxed = solid.boxed();
        let most = (boxed.max - boxed.min + 2.0 * boxed.radius) * SKIN_PER_SIZE;
        Self { scene, shape, solid, skin: skin_of(&shape.shape_ref().bounds()).min(most) }
    }

    pub fn with_skin(&self, skin: DVec2) -> Self {
        Self { skin, ..*self }
    }

    /// The first surface in the way of the shape as it moves by `step` from the offset `from`.
    ///
    /// The shape less its skin decides what is hit and by which face, and breaks ties: the hidden side of the next
    /// floor tile then lies behind the top of this one. The true shape decides when.
    pub fn first_stop(&self, from: DVec2, step: DVec2) -> Option<Stop> {
        let shape = self.solid.translated(from);
        let mut first: Option<((f64, f64, Feature, usize), Stop)> = None;
        self.scene.for_each_along(&Path::new(&shape, step), 1.0, |obstacle| {
            if let Some((stop, times)) = self.stop_at(&shape, step, &obstacle) {
                let rank = (times[0], times[1], stop.feature, obstacle.index);
                if first.is_none_or(|(best, _)| rank < best) {
                    first = Some((rank, stop));
                }
            }
            first.map_or(1.0, |((t, ..), _)| t)
        });
        first.map(|(_, stop)| stop)
    }

    /// Where `shape` stops at `obstacle`, and the times at which it goes in with and without its skin.
    #[inline(always)]
    pub fn stop_at(&self, shape: &Solid, step: DVec2, obstacle: &Obstacle) -> Option<(Stop, [f64; 2])> {
        let stops = |entry: &Entry| {
            leads_into(step, entry.normal)
                && obstacle.one_way.is_none_or(|up| is_from_above(entry, up.to_f64()))
        };
        let target = obstacle.solid();
        let (inner, outer, plane) = if let (Solid::Box(shape), Solid::Box(target)) = (shape, &target) {
            let offsets = shape.offsets_meeting(target);
            let inner = offsets.inset(self.skin).entry(step, Grazing::Misses).filter(stops)?;
            (inner, offsets.entry(step, Grazing::Misses), offsets.reach(inner.normal))
        } else {
            self.entries_of_polygons(shape, step, &target, stops)?
        };
        let outer = outer.unwrap_or(Entry { t: 0.0, ..inner });
        let stop = |t, normal| Stop {
            obstacle: obstacle.index,
            t,
            travel: step * t,
            normal,
            feature: inner.feature,
        };
        let stop = match inner.feature {
            _ if outer.t > 1.0 => return None,
            Feature::Inside => stop(0.0, inner.normal),
            Feature::Arc => stop(outer.t, outer.normal),
            Feature::Face | Feature::Corner => {
                let mut stop = stop((plane / step.dot(inner.normal)).max(0.0).min(outer.t), inner.normal);
                let axis = usize::from(inner.normal.x == 0.0);
                if stop.t > 0.0 && inner.normal[1 - axis] == 0.0 {
                    // Exactly on the face, whatever the division rounded to.
                    stop.travel[axis] = plane * inner.normal[axis];
                }
                stop
            }
        };
        Some((stop, [outer.t, inner.t]))
    }

    /// The entry under the skin if that `stops` the shape, the entry on it, and how far out the face lies.
    fn entries_of_polygons(
        &self,
        shape: &Solid,
        step: DVec2,
        target: &Solid,
        stops: impl Fn(&Entry) -> bool,
    ) -> Option<(Entry, Option<Entry>, f64)> {
        let (mut offsets, skin) = (Outline::between(shape, target), self.skin.max_element());
        let radius = offsets.radius;
        let inner = if radius > 2.0 * skin {
            offsets.radius = radius - skin;
            offsets.entry(step, Grazing::Misses)
        } else {
            Outline::between(&shape.inset(self.skin), target).entry(step, Grazing::Misses)
        };
        let inner = inner.filter(stops)?;
        offsets.radius = radius;
        Some((inner, offsets.entry(step, Grazing::Misses), offsets.reach(inner.normal)))
    }

    /// Whether the shape, at the offset `at`, is in `target` by more than its skin.
    pub fn is_sunk(&self, at: DVec2, target: &Solid) -> bool {
        match (self.solid.translated(at), target) {
            (Solid::Box(shape), Solid::Box(target)) => {
                shape.offsets_meeting(target).inset(self.skin).nearest().distance < 0.0
            }
            (shape, _) => shape.nearest(target).distance < -self.skin.max_element(),
        }
    }
}

fn leads_into(step: DVec2, normal: DVec2) -> bool {
    // Against an upright face the product is exact, and even the gentlest slope is real.
    let doubt = if normal.x == 0.0 || normal.y == 0.0 { 0.0 } else { PARALLEL * step.abs().max_element() };
    step.dot(normal) < -doubt
}

/// Whether `entry` is on the solid side of a one-way obstacle.
pub(crate) fn is_from_above(entry: &Entry, up: DVec2) -> bool {
    match entry.feature {
        Feature::Inside => false,
        Feature::Arc => entry.normal.dot(up) > ONE_WAY_ARC,
        Feature::Face | Feature::Corner => entry.normal.dot(up) > LEAST_TILT,
    }
}
