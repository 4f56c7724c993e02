//! Finds a near place with room for a shape that starts inside obstacles.

use super::buried::way_out;
use super::{Movable, Path, Scene, Slider};
use crate::dvec2::DVec2;
use crate::minkowski::{Grazing, Nearest, Solid};

/// Pushes that have not found room after this many are going back and forth.
const MAX_PUSHES: usize = 8;

/// How far a shape may be carried once it is out of the ground, in its own chords along the way. One squeezed in a
/// long corridor stays.
const REACH_PER_CHORD: f64 = 4.0;

/// A shape with no room within this many of its sizes is lost: nothing shows which side of the ground it came from.
const LOST_PER_SIZE: f64 = 2.0;

/// A way that leads into a surface by less than this sine runs along it.
const DIVE: f64 = 0.1;

/// Overlaps under this fraction of the skin are f64's own rounding.
const NOISE_PER_SKIN: f64 = 1.0 / 1024.0;

/// How far to look for the way out of an overlap that is only rounding, in skins.
const WEDGE_SKINS: [f64; 3] = [1.0, 4.0, 16.0];

/// Directions into one quadrant, which with their quarter turns are the ones tried. The first two are always
/// tried, and the rest only until one finds room.
const FAN: [[f64; 2]; 8] =
    [[1.0, 0.0], [1.0, 1.0], [5.0, 2.0], [2.0, 5.0], [5.0, 1.0], [3.0, 2.0], [2.0, 3.0], [1.0, 5.0]];

impl<S: Scene, T: Movable> Slider<'_, S, T> {
    /// For a shape that overlaps obstacles: the shape at the nearest place found where it does not, or else whether
    /// it is in by more than rounding. `limit` says how far it may go, given the depth of its deepest overlap.
    #[cold]
    pub fn freed(&self, limit: impl Fn(f64) -> f64) -> Result<T, bool> {
        let mut is_sunk = false;
        self.scene.for_each_solid_near(&self.shape.shape_ref().bounds(), |obstacle| {
            is_sunk |= self.is_sunk(DVec2::ZERO, &obstacle.solid());
        });
        // Rounding is nudged away if it can be, and is no reason to look for room elsewhere.
        let search = Search { slider: self, noise: self.skin.max_element() * NOISE_PER_SKIN };

        let clear = match is_sunk {
            true => search.run(limit),
            false => self
                .settled(DVec2::ZERO, DVec2::ZERO)
                .or_else(|| self.trimmed(DVec2::ZERO))
                .or_else(|| self.out_of_a_wedge()),
        };
        clear.ok_or(is_sunk)
    }

    /// In a narrow wedge each nudge leads into the other side, so places a few skins away are tried instead.
    fn out_of_a_wedge(&self) -> Option<T> {
        let fan = || FAN.into_iter().flat_map(|[x, y]| quarter_turns(DVec2::new(x, y).normalize()));
        let mut offsets = WEDGE_SKINS
            .into_iter()
            .flat_map(|skins| fan().map(move |way| way * self.skin.max_element() * skins));
        offsets.find_map(|offset| {
            Some(self.shape.placed(offset, DVec2::ZERO)).filter(|shape| self.way_out(shape).is_none())
        })
    }
}

struct Search<'a, S, T> {
    slider: &'a Slider<'a, S, T>,
    noise: f64,
}

impl<S: Scene, T: Movable> Search<'_, S, T> {
    fn run(&self, limit: impl Fn(f64) -> f64) -> Option<T> {
        let deepest = self.deepest(DVec2::ZERO)?;
        // Nothing can be nearer than the way out of the deepest overlap alone.
        let shortest = -deepest.distance + self.noise;
        let limit = limit(-deepest.distance).min(f32::MAX.into());
        let mut best = self
            .by_pushes()
            .filter(|offset| offset.length() < limit)
            .and_then(|offset| self.accept(offset, shortest));

        // Pushes fail among tiles, where the way out of each leads into the next. Straight lines do not.
        let fan = FAN.into_iter().map(|[x, y]| DVec2::new(x, y).normalize());
        for (tried, first) in [deepest.normal].into_iter().chain(fan).enumerate() {
            if best.is_some_and(|(length, _)| length <= shortest || tried > 2) {
                break;
            }
            for direction in quarter_turns(first) {
                let limit = best.map_or(limit, |(length, _)| length);
                if let Some(length) = self.way_through(&self.slider.solid, direction, limit, Grazing::Misses)
                {
                    best = self.accept(direction * length, shortest).or(best);
                }
            }
        }
        best.map(|(_, shape)| shape)
    }

    /// The way out of the deepest overlap of the shape at `offset`.
    fn deepest(&self, offset: DVec2) -> Option<Nearest> {
        way_out(self.slider.scene, &self.slider.solid.translated(offset), |_| true)
            .filter(|way| way.distance < -self.noise)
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
    fn way_through(&self, shape: &Solid, direction: DVec2, limit: f64, grazing: Grazing) -> Option<f64> {
        let least_depth = if grazing == Grazing::Hits { -self.noise } else { self.noise };
        let mut length = 0.0;
        // Obstacles are convex, so each step leaves at least one behind for good.
        for _ in 0..=self.slider.scene.count() {
            let mut step: f64 = 0.0;
            let shape = shape.translated(direction * length);
            self.slider.scene.for_each_solid_near(&shape.bounds(), |obstacle| {
                if -shape.nearest(&obstacle.solid()).distance > least_depth {
                    step = step.max(shape.exit(&obstacle.solid(), direction));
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

    /// The length of `offset` and the shape there, unless getting there would be tunnelling or a leap. No way out
    /// is shorter than `shortest`.
    fn accept(&self, offset: DVec2, shortest: f64) -> Option<(f64, T)> {
        let (shape, length, direction) = (&self.slider.solid, offset.length(), offset.try_normalize()?);
        let center = Solid::point((shape.boxed().min + shape.boxed().max) * 0.5);
        let buried =
            |point: &Solid| self.way_through(point, direction, length, Grazing::Hits).unwrap_or(length);

        // Rising out of the ground takes what it takes. A shape with a heel in the open is only squeezed.
        let (chord, buried_center) = (2.0 * center.exit(shape, direction), buried(&center));
        let [left, middle, right] = [0.9, 0.0, -0.9].map(|aside| {
            let heel = shape.boundary_point((direction.perp() * aside - direction).normalize(), &center);
            buried(&center.translated((heel - center.boxed().min) * 0.98))
        });
        let buried_rear = left.min(middle).min(right);
        if length - buried_rear.max(shortest) > chord * REACH_PER_CHORD
            || (buried_rear == 0.0 && self.dives(&center, direction))
        {
            return None;
        }
        // Once in the open, the centre stays there.
        let surfaced = center.translated(direction * (buried_center + self.noise));
        let mut is_blocked = false;
        self.for_each_entered(&surfaced, direction, length - buried_center, |_| is_blocked = true);
        // And on its way there it crosses only what the shape was in.
        let mut crosses_others = false;
        self.for_each_entered(&center, direction, buried_center, |obstacle| {
            crosses_others |= shape.nearest(obstacle).distance >= -self.noise;
        });
        if is_blocked || (crosses_others && !self.is_lost(direction)) {
            return None;
        }
        Some((length, self.slider.settled(offset, DVec2::ZERO)?))
    }

    /// Whether `center` would go along `direction` through the thick of an obstacle that the shape is in.
    fn dives(&self, center: &Solid, direction: DVec2) -> bool {
        let (shape, mut dives) = (&self.slider.solid, false);
        self.slider.scene.for_each_solid_near(&shape.bounds(), |obstacle| {
            let (target, way) = (obstacle.solid(), shape.nearest(&obstacle.solid()));
            dives |= way.distance < -self.noise
                && way.normal.dot(direction) < -DIVE
                && center.entry(&target, direction, Grazing::Hits).is_some()
                && center.exit(&target, direction) > shape.width(direction);
        });
        dives
    }

    /// Visits what `point` goes into within `length` along the unit `direction`.
    fn for_each_entered(&self, point: &Solid, direction: DVec2, length: f64, mut visit: impl FnMut(&Solid)) {
        self.slider.scene.for_each_along(&Path::new(point, direction), length, |obstacle| {
            let entry = point.entry(&obstacle.solid(), direction, Grazing::Hits);
            if obstacle.one_way.is_none() && entry.is_some_and(|entry| entry.t + self.noise < length) {
                visit(&obstacle.solid());
            }
            length
        });
    }

    /// Whether the shape is so deep in solid ground that it may as well come out along `direction`. That is never
    /// through a surface that it was resting on when the ground closed over it.
    fn is_lost(&self, direction: DVec2) -> bool {
        let (shape, mut support) = (&self.slider.solid, DVec2::ZERO);
        let skin = self.slider.skin.max_element();
        self.slider.scene.for_each_solid_near(&shape.bounds().expanded(skin as f32), |obstacle| {
            let way = shape.nearest(&obstacle.solid());
            if way.distance.abs() <= skin {
                // Whole numbers add up alike in any order.
                support +=
                    DVec2::new(f64::from((way.normal.x * 1.9) as i8), f64::from((way.normal.y * 1.9) as i8));
            }
        });
        let near = shape.width(DVec2::X).max(shape.width(DVec2::X.perp())) * LOST_PER_SIZE;
        let has_room = |direction| self.way_through(shape, direction, near, Grazing::Misses).is_some();
        support.dot(direction) >= 0.0 && !quarter_turns(DVec2::X).into_iter().any(has_room)
    }
}

fn quarter_turns(first: DVec2) -> [DVec2; 4] {
    [first, first.perp(), -first.perp(), -first]
}
