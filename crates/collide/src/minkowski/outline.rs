//! The Minkowski difference of any two shapes: a convex polygon of up to sixteen sides, and a radius.
//!
//! Nothing here iterates towards an answer, so nothing has a tolerance. On a lattice of whole numbers the corners,
//! and the dot and cross products of any two, are exact in f64.

use core::cmp::Ordering;

use super::{Difference, Entry, Feature, Grazing, Nearest, Solid};
use crate::Convex;
use crate::dvec2::{DVec2, max, min, sqrt};
use crate::exact::compare_products;

const MAX_SIDES: usize = 2 * Convex::MAX_CORNERS;

#[derive(Clone, Debug)]
pub(crate) struct Outline {
    /// Anticlockwise, and then the first again.
    corners: [DVec2; MAX_SIDES + 1],
    /// From each corner to the next. They come from the shapes, as a corner far away may have rounded a short side
    /// to nothing.
    sides: [DVec2; MAX_SIDES],
    /// At least two, since one of the shapes has a slanted side.
    count: usize,
    pub radius: f64,
}

/// A side of the core, from `start` to `end`.
#[derive(Clone, Copy)]
struct Side {
    start: DVec2,
    end: DVec2,
    along: DVec2,
}

impl Side {
    /// How far the origin is on the inner side, times the side's length.
    #[inline(always)]
    fn depth(&self) -> f64 {
        self.start.perp_dot(self.along)
    }

    /// Whether the point of the side's line that is nearest to the origin lies on the side.
    #[inline(always)]
    fn is_abreast(&self) -> bool {
        (self.start.dot(self.along) <= 0.0) & (self.end.dot(self.along) >= 0.0)
    }

    /// As long as the side.
    #[inline(always)]
    fn outward(&self) -> DVec2 {
        -self.along.perp()
    }

    /// The origin's squared distance from the side, leaving out the end, which is the next side's start.
    #[inline(always)]
    fn distance_squared(&self) -> f64 {
        let to_line = self.depth() * self.depth() / self.along.length_squared();
        let to_start = self.start.length_squared();
        // Where the line is too near to count, it is pushed away rather than skipped, which would take a branch.
        let is_off = max(self.start.dot(self.along), -self.end.dot(self.along)) > 0.0;
        min(to_line + if is_off { f64::INFINITY } else { 0.0 }, to_start)
    }
}

impl Outline {
    /// The offsets by which `a` could move to meet `b`.
    ///
    /// Their sides are those of `b` and the reversed ones of `a`, merged in order of direction (de Berg and others,
    /// "Computational Geometry", section 13.3). The lower and upper halves are merged apart, so that a cross
    /// product is enough to order two sides.
    #[inline(always)]
    pub fn between(a: &Solid, b: &Solid) -> Self {
        let mut outline = Self {
            corners: [DVec2::ZERO; MAX_SIDES + 1],
            sides: [DVec2::ZERO; MAX_SIDES],
            count: 0,
            radius: 0.0,
        };
        outline.merge(a, b);
        outline
    }

    #[inline(never)]
    fn merge(&mut self, a: &Solid, b: &Solid) {
        let (a, b) = (a.ring(), b.ring());
        let (offset, mut count) = (b.offset - a.offset, 0);
        // A single point has no sides.
        let [a_end, b_end] = [a.count, b.count].map(|count| if count == 1 { 0 } else { count });
        for (mut i, i_end, mut j, j_end) in [(a.last, a_end, 0, b.last), (0, a.last, b.last, b_end)] {
            while (i < i_end) | (j < j_end) {
                let (from_a, from_b) = (a.corner(i), b.corner(j));
                let turn = (b.corner(j + 1) - from_b).perp_dot(from_a - a.corner(i + 1));
                // Parallel sides are taken together, and make one.
                let takes_a = (i < i_end) & ((j == j_end) | (turn <= 0.0));
                let takes_b = (j < j_end) & ((i == i_end) | (turn >= 0.0));
                (i, j) = (i + usize::from(takes_a), j + usize::from(takes_b));
                self.corners[count % MAX_SIDES] = from_b - from_a + offset;
                self.sides[count % MAX_SIDES] = (b.corner(j) - from_b) + (from_a - a.corner(i));
                count += 1;
            }
        }
        debug_assert!((2..=MAX_SIDES).contains(&count));
        (self.corners[count], self.count, self.radius) = (self.corners[0], count, a.radius + b.radius);
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = Side> {
        (0..self.count.min(MAX_SIDES)).map(|at| Side {
            start: self.corners[at],
            end: self.corners[at + 1],
            along: self.sides[at],
        })
    }

    /// The origin's squared distance from the core's boundary, and whether it is strictly inside the core. `note`
    /// sees each side's place and squared distance.
    #[inline(always)]
    fn survey(&self, mut note: impl FnMut(usize, f64)) -> (f64, bool) {
        let (mut least, mut shallowest) = (f64::INFINITY, f64::INFINITY);
        for (at, side) in self.sides().enumerate() {
            let distance_squared = side.distance_squared();
            note(at, distance_squared);
            (least, shallowest) = (min(least, distance_squared), min(shallowest, side.depth()));
        }
        (least, shallowest > 0.0)
    }

    /// [`Difference::side`], given the [`survey`](Self::survey).
    #[inline(always)]
    fn side_from(&self, (distance_squared, inside): (f64, bool)) -> Ordering {
        let reach_squared = self.radius * self.radius;
        if !inside & ((distance_squared - reach_squared).abs() <= reach_squared * (8.0 * f64::EPSILON)) {
            return self.side_without_dividing();
        }
        if inside | (distance_squared < reach_squared) { Ordering::Less } else { Ordering::Greater }
    }

    #[cold]
    fn side_without_dividing(&self) -> Ordering {
        let reach_squared = self.radius * self.radius;
        let of = |side: Side| match side.is_abreast() {
            true => compare_products([side.depth(); 2], [reach_squared, side.along.length_squared()]),
            false => side.start.length_squared().total_cmp(&reach_squared),
        };
        self.sides().map(of).fold(Ordering::Greater, Ordering::min)
    }

    #[inline(always)]
    fn distance_from(&self, (distance_squared, inside): (f64, bool)) -> f64 {
        sqrt(distance_squared) * f64::from(1 - 2 * i8::from(inside)) - self.radius
    }

    /// The origin's signed distance, and [its sign](Difference::side). Quicker than [`Difference::nearest`].
    pub fn distance(&self) -> (f64, Ordering) {
        let survey = self.survey(|_, _| {});
        (self.distance_from(survey), self.side_from(survey))
    }

    /// How far the outline reaches along the unit `direction`.
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.sides().fold(f64::NEG_INFINITY, |reach, side| max(reach, side.start.dot(direction)))
            + self.radius
    }

    /// [`Difference::nearest`] and [`Difference::side`], or `None` if the origin is outside.
    pub fn penetration(&self) -> Option<(Nearest, Ordering)> {
        let mut distances = [0.0; MAX_SIDES];
        let survey = self.survey(|at, distance| distances[at] = distance);
        let side = self.side_from(survey);
        side.is_le().then(|| {
            (
                Nearest {
                    distance: self.distance_from(survey),
                    normal: unit(self.outward(&distances, survey)),
                },
                side,
            )
        })
    }

    /// The outward normal, of any length, at the nearest point of the boundary.
    #[inline(always)]
    fn outward(&self, distances: &[f64; MAX_SIDES], (least, inside): (f64, bool)) -> DVec2 {
        let mut nearest = (0..self.count.min(MAX_SIDES))
            .fold(0u32, |set, at| set | u32::from(distances[at] == least) << at);
        let mut next = || {
            let at = nearest.trailing_zeros() as usize % MAX_SIDES;
            nearest &= nearest.wrapping_sub(1);
            let side = Side { start: self.corners[at], end: self.corners[at + 1], along: self.sides[at] };
            // A segment's far side is as near as its near one. At no distance, that much is only rounding.
            let is_behind = !inside & (side.depth() > 0.0) & (least > side.start.length_squared() * 1e-24);
            let face = if is_behind { -side.outward() } else { side.outward() };
            (if inside | side.is_abreast() { face } else { -side.start }, nearest != 0)
        };
        let (mut best, mut is_tied) = next();
        while is_tied {
            let other;
            (other, is_tied) = next();
            best = if goes_before(other, best) { other } else { best };
        }
        best
    }

    /// Where the whole line along `direction` goes in, even if that is behind the origin.
    fn line_entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        // How far each corner is to the left of the line, times the direction's length.
        let aside = |corner: DVec2| direction.perp_dot(corner);
        let (right, left) = self.sides().fold((f64::INFINITY, f64::NEG_INFINITY), |(right, left), side| {
            (min(right, aside(side.start)), max(left, aside(side.start)))
        });
        let (gap, speed_squared) = (max(right, -left), direction.length_squared());
        let passing = compare_products([gap, gap.abs()], [self.radius * self.radius, speed_squared]);
        // A bare segment has no inside to go into.
        let only_touches = passing.is_eq() || (self.count == 2 && self.radius == 0.0);
        if speed_squared == 0.0 || passing.is_gt() || (only_touches && grazing == Grazing::Misses) {
            return None;
        }

        // The sides that face the line run from its left to its right. With the radius they alternate with arcs,
        // and the line goes in by the first of them that ends on its right.
        let facing = self
            .sides()
            .enumerate()
            .fold(0u32, |set, (at, side)| set | u32::from(side.along.perp_dot(direction) > 0.0) << at);
        let previous = facing << 1 | facing >> (self.count - 1);
        let mut at = (facing & !previous).trailing_zeros() as usize;
        if facing == 0 {
            // The core is a segment along the line, so its nearer end is met.
            at = usize::from(self.sides[0].dot(direction) < 0.0);
        }
        for _ in 0..facing.count_ones() {
            let next = if at + 1 == self.count { 0 } else { at + 1 };
            let side = Side { start: self.corners[at], end: self.corners[next], along: self.sides[at] };
            let length = if self.radius > 0.0 { side.along.length() } else { 1.0 };
            let shift = self.radius * side.along.dot(direction);
            let (from, to) = (aside(side.start) * length - shift, aside(side.end) * length - shift);
            if from < 0.0 && self.radius > 0.0 {
                break;
            }
            if to <= 0.0 {
                let t = (-side.depth() - self.radius * length) / side.along.perp_dot(direction);
                let is_corner = self.radius == 0.0 && to == 0.0 && facing >> next & 1 == 1;
                let after = -self.sides[next].perp();
                let outward =
                    if is_corner && is_nearer_to_x(after, side.outward()) { after } else { side.outward() };
                return Some(Entry {
                    t,
                    normal: unit(outward),
                    feature: if is_corner { Feature::Corner } else { Feature::Face },
                });
            }
            at = next;
        }
        Some(arc_entry(self.corners[at], self.radius, direction))
    }
}

impl Difference for Outline {
    fn translated(&self, offset: DVec2) -> Self {
        Self { corners: self.corners.map(|corner| corner + offset), ..*self }
    }

    fn side(&self) -> Ordering {
        self.side_from(self.survey(|_, _| {}))
    }

    fn nearest(&self) -> Nearest {
        let mut distances = [0.0; MAX_SIDES];
        let survey = self.survey(|at, distance| distances[at] = distance);
        Nearest { distance: self.distance_from(survey), normal: unit(self.outward(&distances, survey)) }
    }

    fn entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        let entry = self.line_entry(direction, grazing)?;
        if entry.t >= 0.0 {
            return Some(entry);
        }
        // The origin is inside, or the shape is behind it.
        let mut distances = [0.0; MAX_SIDES];
        let survey = self.survey(|at, distance| distances[at] = distance);
        let outward = self.outward(&distances, survey);
        (outward.dot(direction) < 0.0).then(|| Entry {
            t: 0.0,
            normal: unit(outward),
            feature: Feature::Inside,
        })
    }

    fn exit(&self, direction: DVec2) -> f64 {
        self.line_entry(-direction, Grazing::Hits).map_or(0.0, |entry| -entry.t)
    }
}

/// Where the line along `direction` goes into a circle that it is known to meet.
fn arc_entry(center: DVec2, radius: f64, direction: DVec2) -> Entry {
    let (approach, aside, speed_squared) =
        (center.dot(direction), center.perp_dot(direction), direction.length_squared());
    let root = sqrt(max(radius * radius * speed_squared - aside * aside, 0.0));
    // Of the two forms of the quadratic's root, each keeps its precision where the other would lose it.
    let t = match approach > 0.0 {
        true => (center.length_squared() - radius * radius) / (approach + root),
        false => (approach - root) / speed_squared,
    };
    let outward = direction.perp() * aside - direction * root;
    Entry { t, normal: outward.normalize_or(unit(-direction)), feature: Feature::Arc }
}

/// Dividing, unlike multiplying by a reciprocal, makes an axis exactly one long.
#[inline(always)]
fn unit(vector: DVec2) -> DVec2 {
    vector / vector.length()
}

fn is_nearer_to_x(a: DVec2, b: DVec2) -> bool {
    (a.y * b.x).abs() < (b.y * a.x).abs()
}

/// The order of normals in a tie, as for a box: the nearer to the x axis, and then the negative one.
#[cold]
fn goes_before(a: DVec2, b: DVec2) -> bool {
    (is_nearer_to_x(b, a), a.x > 0.0, a.y > 0.0) < (is_nearer_to_x(a, b), b.x > 0.0, b.y > 0.0)
}
