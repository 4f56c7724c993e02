//! The quick way to ask about two shapes, which settles all but the close calls.
//!
//! Of all the sides of a Minkowski difference, the one whose line the origin is farthest outside holds the boundary's
//! nearest point. Each side is one shape's side less the other's deepest corner, so a separating axis test finds it, in
//! f32 and four sides at a time. That side alone is then measured in f64. Where rounding could have changed the choice,
//! as between parallel sides, the answer is `None`, and the caller builds the whole [`Outline`](super::Outline).

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Nearest, widen_radius};
use crate::any_shape::ShapeRef;
use crate::corners::Corners;
use crate::dvec2::{DVec2, ToF64, max, min, sqrt};
use crate::quad::{greater, lesser};
use crate::{Aabb, Convex, Shape};

const CORNERS: usize = Convex::MAX_CORNERS;

/// With sides this long and coordinates in this range, no product below overflows or vanishes.
pub(crate) const LEAST_SIDE: f32 = 1e-6;
const SCALES: core::ops::Range<f32> = 1e-4..1e8;

/// Twice the most that f32 can be out in a distance, as a fraction of the scale.
const DOUBT: f32 = 16.0 * f32::EPSILON;

/// The same for f64, with much to spare.
const FINE_DOUBT: f64 = 1e-8;

/// The share of the scale that is for the shapes' place. The sums here do not feel it, but the outline's may, and the
/// two must agree.
const PLACE: f32 = 1e-6;

/// The fields are those of a [`Convex`] that is not empty.
#[derive(Clone, Copy)]
struct Core<'a> {
    corners: &'a Corners,
    count: usize,
    offset: Vec2,
    radius: f32,
    extent: f32,
}

impl<'a> Core<'a> {
    /// A box or a circle has its corners written to `room`.
    #[inline(always)]
    fn of(shape: ShapeRef<'a>, room: &'a mut Option<Corners>) -> Self {
        match shape {
            ShapeRef::Convex(&Convex { ref corners, count, offset, radius, extent, .. }) => {
                Self { corners, count: count.into(), offset, radius, extent }
            }
            ShapeRef::Plain(Shape::Circle(circle)) => Self {
                corners: &const { Corners::splat(Vec2::ZERO) },
                count: 1,
                offset: circle.center,
                radius: circle.radius,
                extent: 0.0,
            },
            ShapeRef::Plain(Shape::Aabb(aabb @ Aabb { min, max })) => {
                let corners = room.insert(Corners::splat(min));
                corners.set(1, Vec2::new(max.x, min.y));
                corners.set(2, max);
                corners.set(3, Vec2::new(min.x, max.y));
                let is_sound = min == max || (max - min).min_element() >= LEAST_SIDE;
                let extent = if is_sound { aabb.sides().abs().max_element() } else { f32::INFINITY };
                Self {
                    corners,
                    count: if min == max { 1 } else { 4 },
                    offset: Vec2::ZERO,
                    radius: 0.0,
                    extent,
                }
            }
        }
    }

    /// How far each corner is along `direction`, times its length.
    #[inline(always)]
    fn along(&self, direction: Vec2) -> [Vec4; 2] {
        let ([x, y], [more_x, more_y]) = (self.corners.four(0), self.corners.four(4));
        [x * direction.x + y * direction.y, more_x * direction.x + more_y * direction.y]
    }

    /// The least and the greatest of those.
    #[inline(always)]
    fn span(&self, direction: Vec2) -> (f32, f32) {
        let [low, high] = self.along(direction);
        (least_of(lesser(low, high)), most_of(greater(low, high)))
    }

    /// For each side, how far outside its line all of `other` is, when that is moved by `shift`. The distances are
    /// squared but keep their sign. An unused lane is NaN.
    #[inline(always)]
    fn separations(&self, other: &Core, shift: Vec2) -> [Vec4; 2] {
        let more = if self.count > 4 { self.four_separations(4, other, shift) } else { Vec4::NAN };
        [self.four_separations(0, other, shift), more]
    }

    #[inline(always)]
    fn four_separations(&self, first: usize, other: &Core, shift: Vec2) -> Vec4 {
        let ([x, y], [next_x, next_y]) = (self.corners.four(first), self.corners.four(first + 1));
        let (along_x, along_y) = (next_x - x, next_y - y);
        let outwards =
            |place: usize| along_y * other.corners.get(place).x - along_x * other.corners.get(place).y;
        let least =
            (1..other.count.min(CORNERS)).fold(outwards(0), |least, place| lesser(outwards(place), least));
        let gap = least - (along_y * (x - shift.x) - along_x * (y - shift.y));
        gap * gap.abs() * (along_x * along_x + along_y * along_y).recip()
    }
}

/// Two shapes that are not empty.
pub(crate) struct Sieve<'a> {
    cores: [Core<'a>; 2],
    /// From the first one's offset to the second's.
    shift: Vec2,
    /// No coordinate in the sums is greater.
    scale: f32,
}

/// What [`Sieve::penetration`] finds. The distance is never zero.
pub(crate) struct Witness {
    pub nearest: Nearest,
    /// The point of the second shape's boundary that has that normal.
    pub point: DVec2,
}

impl Sieve<'_> {
    /// Asks `question` of the two shapes, unless they are too big or too small for f32, or are upright and so easy.
    #[inline(always)]
    pub fn ask<T>(a: ShapeRef, b: ShapeRef, question: impl FnOnce(&Sieve) -> Option<T>) -> Option<T> {
        if !(a.is_slanted() || b.is_slanted()) {
            return None;
        }
        let [first, second] = &mut [None, None];
        let (a, b) = (Core::of(a, first), Core::of(b, second));
        let shift = b.offset - a.offset;
        let scale = a.extent + b.extent + (shift.abs() + a.offset.abs() * PLACE).element_sum();
        if SCALES.contains(&scale) { question(&Sieve { cores: [a, b], shift, scale }) } else { None }
    }

    /// Whether the shapes overlap; `None` if they may only touch.
    #[inline(always)]
    pub fn overlap(&self) -> Option<bool> {
        if self.cores.iter().all(|core| core.count == 2) {
            return self.between_capsules().map(|distance| distance < 0.0);
        }
        let (separations, doubt) = (self.separations(), self.scale * DOUBT);
        let (greatest, reach) = (greatest(separations), self.reach() * (1.0 + DOUBT) + doubt);
        let is_inside = greatest < -doubt * doubt;
        if is_inside | (greatest > reach * reach) {
            return Some(is_inside);
        }
        self.measure(separations, greatest).map(|witness| witness.nearest.distance < 0.0)
    }

    /// The signed distance; `None` if it may be zero.
    #[inline(always)]
    pub fn distance(&self) -> Option<f64> {
        if self.cores.iter().all(|core| core.count == 2) {
            return self.between_capsules();
        }
        let separations = self.separations();
        self.measure(separations, greatest(separations)).map(|witness| witness.nearest.distance)
    }

    /// Where the shapes are deepest in each other; `Some(None)` if they are apart, and `None` if they may only touch.
    #[inline(always)]
    pub fn penetration(&self) -> Option<Option<Witness>> {
        let separations = self.separations();
        let (greatest, reach) = (greatest(separations), self.reach() * (1.0 + DOUBT) + self.scale * DOUBT);
        if greatest > reach * reach {
            return Some(None);
        }
        self.measure(separations, greatest).map(|witness| (witness.nearest.distance < 0.0).then_some(witness))
    }

    /// Whether the first shape, as it goes by `motion`, clearly passes beside the second or falls short of it.
    #[inline(always)]
    pub fn misses(&self, motion: Vec2) -> bool {
        let speed_squared = motion.x * motion.x + motion.y * motion.y;
        let ([left, right], [ahead, _]) = (self.gaps(motion.perp()), self.gaps(motion));
        let gap = left.max(right).max(ahead - speed_squared * (1.0 + DOUBT));
        let reach = self.reach() * (1.0 + DOUBT) + self.scale * DOUBT;
        (gap * gap.abs() > reach * reach * speed_squared) & (1e-12..1e16).contains(&speed_squared)
    }

    /// The gaps ahead of the first core along `direction`, and behind it, times that one's length.
    #[inline(always)]
    fn gaps(&self, direction: Vec2) -> [f32; 2] {
        let (a, b) = (self.cores[0].span(direction), self.cores[1].span(direction));
        let shift = self.shift.x * direction.x + self.shift.y * direction.y;
        [b.0 + shift - a.1, a.0 - shift - b.1]
    }

    #[inline(always)]
    fn reach(&self) -> f32 {
        self.cores[0].radius + self.cores[1].radius
    }

    #[inline(always)]
    fn separations(&self) -> [Vec4; 4] {
        let [a, b] = &self.cores;
        let ([first, second], [third, fourth]) =
            (a.separations(b, self.shift), b.separations(a, -self.shift));
        [first, second, third, fourth]
    }

    #[inline(always)]
    fn measure(&self, separations: [Vec4; 4], greatest: f32) -> Option<Witness> {
        // (d - e)² is at least d² - d² / k - k e², for any k, and that needs no root.
        let doubt = self.scale * DOUBT;
        let rival = Vec4::splat(greatest - greatest.abs() / 1024.0 - doubt * doubt * 1025.0);
        let sides = separations.iter().rev().fold(0, |bits, four| bits << 4 | four.cmpge(rival).bitmask());
        let place = sides.trailing_zeros() as usize;
        let is_seconds = place / CORNERS % 2;
        let (owner, other) = (&self.cores[is_seconds], &self.cores[1 - is_seconds]);
        let (start, end) = (owner.corners.get(place % CORNERS), owner.corners.get(place % CORNERS + 1));

        let inwards = (end - start).perp();
        let [low, high] = other.along(inwards);
        let rival = Vec4::splat(most_of(greater(low, high)) - doubt * (inwards.x.abs() + inwards.y.abs()));
        let corners =
            (low.cmpge(rival).bitmask() | high.cmpge(rival).bitmask() << 4) & ((1 << other.count) - 1);
        let corner = other.corners.get(corners.trailing_zeros() as usize % CORNERS).to_f64();

        let (start, along) = (start.to_f64(), end.to_f64() - start.to_f64());
        let seen = Seen::new(corner - start + (other.offset.to_f64() - owner.offset.to_f64()), along);
        let distance = sqrt(seen.distance_squared()).copysign(seen.height) - self.fine_reach();
        // A corner that is exactly on the side still has the side's normal.
        let outward = along * seen.beyond - along.perp() * max(seen.height.abs(), 1e-60);
        let normal = outward / outward.length() * [-1.0, 1.0][is_seconds];
        let on_core =
            [corner, start + along * (seen.foot * seen.scale)][is_seconds] + self.cores[1].offset.to_f64();
        let point = on_core + normal * widen_radius(self.cores[1].radius);
        let is_sure = sides.is_power_of_two() & corners.is_power_of_two() & self.is_sure(distance);
        is_sure.then_some(Witness { nearest: Nearest { distance, normal }, point })
    }

    /// The signed distance of two capsules, which have so few ends and sides that measuring all is quicker than choosing.
    #[inline(always)]
    fn between_capsules(&self) -> Option<f64> {
        let [a, b] = &self.cores;
        let [a_start, a_end, b_start, b_end] =
            [a.corners.get(0), a.corners.get(1), b.corners.get(0), b.corners.get(1)].map(ToF64::to_f64);
        let (a_along, b_along) = (a_end - a_start, b_end - b_start);
        let apart = b_start - a_start + (b.offset.to_f64() - a.offset.to_f64());
        let ends = [
            Seen::new(apart, a_along),
            Seen::new(apart + b_along, a_along),
            Seen::new(-apart, b_along),
            Seen::new(a_along - apart, b_along),
        ];
        let least =
            |of: fn(&Seen) -> f64| min(min(of(&ends[0]), of(&ends[1])), min(of(&ends[2]), of(&ends[3])));
        let to_line = least(|seen| seen.height * seen.height * seen.scale);
        // Negative if the cores cross.
        let sides = max(ends[0].height * ends[1].height, ends[2].height * ends[3].height);
        let squared = [least(Seen::distance_squared), to_line][usize::from(sides < 0.0)];
        let core = sqrt(squared);
        let distance = core.copysign(sides + 0.0) - self.fine_reach();
        (self.is_sure(core) & self.is_sure(distance)).then_some(distance)
    }

    #[inline(always)]
    fn fine_reach(&self) -> f64 {
        widen_radius(self.cores[0].radius) + widen_radius(self.cores[1].radius)
    }

    /// Whether every way of working out this `distance` would give it the same sign.
    #[inline(always)]
    fn is_sure(&self, distance: f64) -> bool {
        distance.abs() > f64::from(self.scale) * FINE_DOUBT
    }
}

/// A point as seen from a side. The lengths are each times the side's.
struct Seen {
    /// How far it is outside the side's line.
    height: f64,
    /// Where on the side it is nearest to, and how far beyond that it is along the line.
    foot: f64,
    beyond: f64,
    /// One over the side's squared length.
    scale: f64,
}

impl Seen {
    /// The `point` is measured from the start of the side.
    #[inline(always)]
    fn new(point: DVec2, along: DVec2) -> Self {
        let foot = min(max(point.dot(along), 0.0), along.length_squared());
        Self {
            height: point.perp_dot(along) + 0.0,
            foot,
            beyond: point.dot(along) - foot,
            scale: 1.0 / along.length_squared(),
        }
    }

    #[inline(always)]
    fn distance_squared(&self) -> f64 {
        (self.height * self.height + self.beyond * self.beyond) * self.scale
    }
}

/// The greatest value that is not NaN.
#[inline(always)]
fn greatest(values: [Vec4; 4]) -> f32 {
    let [a, b, c, d] = values;
    most_of(greater(greater(b, greater(a, Vec4::NEG_INFINITY)), greater(d, greater(c, Vec4::NEG_INFINITY))))
}

#[inline(always)]
fn most_of(values: Vec4) -> f32 {
    let halves = greater(values, values.zwxy());
    greater(halves, halves.yxwz()).x
}

#[inline(always)]
fn least_of(values: Vec4) -> f32 {
    let halves = lesser(values, values.zwxy());
    lesser(halves, halves.yxwz()).x
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::any_shape::Sealed;
    use crate::minkowski::{Grazing, Solid};

    #[test]
    fn it_settles_nearly_all_pairs_and_as_the_outline_does() {
        let mut state = 1u64;
        let mut point = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            Vec2::new(f32::from((state >> 48) as i16), f32::from((state >> 32) as i16)) / 10_001.0
        };
        let (mut settled, mut misses) = (0, 0);
        for round in 0..50_000 {
            let [a, b] = [2 + round % 7, 1 + round / 7 % 8].map(|count| {
                let corners = [(); CORNERS].map(|()| point());
                Convex::of_few(&corners[..count])
                    .rounded(point().x.max(0.0) / 4.0)
                    .translated(point() + 100.0)
            });
            let (first, second, motion) = (Solid::of(a.shape_ref()), Solid::of(b.shape_ref()), point());
            let expected = first.nearest(&second);
            let answers = |sieve: &Sieve| {
                Some((sieve.overlap()?, sieve.distance()?, sieve.penetration()?, sieve.misses(motion)))
            };
            let Some((overlap, distance, witness, is_miss)) =
                Sieve::ask(a.shape_ref(), b.shape_ref(), answers)
            else {
                continue;
            };
            assert!((distance - expected.distance).abs() < 1e-13, "{a:?} {b:?}");
            assert_eq!([overlap, witness.is_some()], [distance < 0.0; 2], "{a:?} {b:?}");
            if let Some(Witness { nearest, point }) = witness {
                assert!((nearest.normal - expected.normal).length() < 1e-9, "{a:?} {b:?}");
                assert!(
                    (point - second.boundary_point(expected.normal, &first)).length() < 1e-9,
                    "{a:?} {b:?}"
                );
            }
            let entry = first.entry(&second, motion.to_f64(), Grazing::Hits);
            assert!(!is_miss || entry.is_none_or(|entry| entry.t > 1.0), "{a:?} {b:?} {motion}");
            (settled, misses) = (settled + 1, misses + usize::from(is_miss));
        }
        assert!(settled > 49_000 && misses > 5000, "{settled} settled, {misses} missed");
    }
}
