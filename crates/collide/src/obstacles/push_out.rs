//! Finds a near place with room for a shape that starts inside obstacles.

use super::mover::Mover;
use super::tree::Path;
use crate::dvec2::DVec2;
use crate::rounded::{Grazing, Nearest, Rounded};
use crate::{Obstacles, Shape};

/// Pushes that have not found room after this many are going back and forth.
const MAX_PUSHES: usize = 8;

/// How far a mover may be carried through the open, in its own sizes. One squeezed in a long corridor stays.
const REACH_PER_SIZE: f64 = 4.0;

/// Overlaps under this fraction of the skin are f64's own rounding.
const NOISE_PER_SKIN: f64 = 1.0 / 1024.0;

/// Directions into one quadrant, which with their quarter turns are the ones tried. The first two are always
/// tried, and the rest only until one finds room.
const FAN: [[f64; 2]; 8] =
    [[1.0, 0.0], [1.0, 1.0], [5.0, 2.0], [2.0, 5.0], [5.0, 1.0], [3.0, 2.0], [2.0, 3.0], [1.0, 5.0]];

/// The mover at the nearest place found where it overlaps nothing, or `None` if there is no room.
pub(super) fn push_out(mover: &Mover, obstacles: &Obstacles) -> Option<Shape> {
    let search = Search { mover, obstacles, noise: mover.skin.max_element() * NOISE_PER_SKIN };
    let deepest = search.deepest(DVec2::ZERO)?;
    let mut best = search.by_pushes().and_then(|offset| search.accept(offset));
    // Nothing can be nearer than the way out of the deepest overlap alone.
    let shortest = -deepest.distance + search.noise;

    // Pushes fail among tiles, where the way out of each leads into the next. Straight lines do not.
    let fan = FAN.into_iter().map(|[x, y]| DVec2::new(x, y).normalize());
    for (tried, first) in [deepest.normal].into_iter().chain(fan).enumerate() {
        if best.is_some_and(|(length, _)| length <= shortest || tried > 2) {
            break;
        }
        for direction in [first, first.perp(), -first.perp(), -first] {
            let limit = best.map_or(f64::from(f32::MAX), |(length, _)| length);
            if let Some(length) = search.way_through(&mover.rounded, direction, limit, Grazing::Misses) {
                best = search.accept(direction * length).or(best);
            }
        }
    }
    best.map(|(_, shape)| shape)
}

struct Search<'a> {
    mover: &'a Mover,
    obstacles: &'a Obstacles,
    noise: f64,
}

impl Search<'_> {
    /// Visits the offsets at which `shape` meets each obstacle near it.
    fn for_each_near(&self, shape: &Rounded, mut visit: impl FnMut(usize, Rounded)) {
        self.obstacles.for_each_near(&shape.bounds(), |index| {
            visit(index, shape.offsets_meeting(&Rounded::of(self.obstacles.shapes[index])));
        });
    }

    /// The way out of the deepest overlap of the mover at `offset`.
    fn deepest(&self, offset: DVec2) -> Option<Nearest> {
        let mut deepest: Option<(Nearest, usize)> = None;
        self.for_each_near(&self.mover.rounded.translated(offset), |index, offsets| {
            let way = offsets.nearest();
            if way.distance < -self.noise
                && deepest.is_none_or(|(best, first)| (way.distance, index) < (best.distance, first))
            {
                deepest = Some((way, index));
            }
        });
        deepest.map(|(way, _)| way)
    }

    /// Leaves the deepest overlap by its shortest way, again and again.
    fn by_pushes(&self) -> Option<DVec2> {
        let (mut offset, mut previous) = (DVec2::ZERO, DVec2::ZERO);
        for _ in 0..MAX_PUSHES {
            let Some(way) = self.deepest(offset) else { return Some(offset) };
            // In a wedge, leave along the previous surface rather than back into it.
            let along = previous.perp();
            let slope = along.dot(way.normal);
            let in_wedge = way.normal.dot(previous) < 0.0 && slope.abs() > 0.1;
            offset -= if in_wedge { along / slope } else { way.normal } * way.distance;
            previous = way.normal;
        }
        None
    }

    /// How far `shape` must go along the unit `direction` to be out of every obstacle, if under `limit`.
    fn way_through(&self, shape: &Rounded, direction: DVec2, limit: f64, grazing: Grazing) -> Option<f64> {
        let least_depth = if grazing == Grazing::Hits { -self.noise } else { self.noise };
        let mut length = 0.0;
        // Obstacles are convex, so each step leaves at least one behind for good.
        for _ in 0..=self.obstacles.shapes.len() {
            let mut step: f64 = 0.0;
            self.for_each_near(&shape.translated(direction * length), |_, offsets| {
                if -offsets.nearest().distance > least_depth {
                    step = step.max(exit(&offsets, direction));
                }
            });
            if step <= self.noise {
                return Some(length);
            }
            length += step;
            if length >= limit {
                break;
            }
        }
        None
    }

    /// The length of `offset` and the mover there, unless getting there would be tunnelling: the mover's
    /// centre may come out of solid ground, but not go far through the open or into anything else.
    fn accept(&self, offset: DVec2) -> Option<(f64, Shape)> {
        let Rounded { min, max, radius } = self.mover.rounded;
        let (length, direction) = (offset.length(), offset.try_normalize()?);
        let center = Rounded::point((min + max) * 0.5);
        let buried = self.way_through(&center, direction, length, Grazing::Hits).unwrap_or(length);
        let open = length - buried;
        if open > (max - min + 2.0 * radius).max_element() * REACH_PER_SIZE {
            return None;
        }
        let surfaced = center.translated(direction * (buried + self.noise));
        let mut blocked = false;
        self.obstacles.for_each_along(&Path::new(&surfaced, direction), open, |index| {
            let offsets = surfaced.offsets_meeting(&Rounded::of(self.obstacles.shapes[index]));
            blocked |=
                offsets.entry(direction, Grazing::Hits).is_some_and(|entry| entry.t + self.noise < open);
            open
        });
        if blocked { None } else { Some((length, self.mover.settled(offset, self.obstacles)?)) }
    }
}

/// How far the origin, which is in `offsets`, must go along the unit `direction` to leave them.
fn exit(offsets: &Rounded, direction: DVec2) -> f64 {
    let faces = DVec2::select(
        direction.cmpgt(DVec2::ZERO),
        offsets.max + offsets.radius,
        offsets.min - offsets.radius,
    );
    let to_faces = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::INFINITY, faces / direction);
    let beyond = to_faces.min_element();
    // That leaves the square-cornered box. Looking back from there finds the arc, if there is one.
    let back = offsets.translated(-direction * beyond).entry(-direction, Grazing::Hits);
    beyond - back.map_or(0.0, |entry| entry.t)
}
