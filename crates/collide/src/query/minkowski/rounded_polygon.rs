//! The Minkowski difference of any two shapes: a convex polygon of up to sixteen sides, and a radius.
//!
//! Nothing here iterates towards an answer, so nothing has a tolerance. On a lattice of whole numbers the corners,
//! and the dot and cross products of any two, are exact in f64.

use core::cmp::Ordering;

use super::{DShape, Difference, Entry, Feature, Grazing, Nearest};
use crate::math::exact::compare_products;
use crate::math::{DVec2, max, min, sqrt};
use crate::shape::Convex;

const MAX_SIDES: usize = 2 * Convex::MAX_CORNERS;

/// Every point within `radius` of the core, which is a convex polygon or a segment.
#[derive(Clone, Debug)]
pub(crate) struct RoundedPolygon {
    /// The corners run anticlockwise, and then the first comes again.
    corners: [DVec2; MAX_SIDES + 1],
    /// The vectors from each corner to the next. They come from the shapes, as a corner far away may have rounded a
    /// short side to nothing.
    sides: [DVec2; MAX_SIDES],
    /// The number of sides is at least two, since one of the shapes has a slanted side.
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

    /// The outward normal, as long as the side.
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

/// Where the origin is, against the boundary of the core.
#[derive(Clone, Copy)]
struct CoreDistance {
    squared: f64,
    /// Whether the origin is strictly inside the core.
    is_inside: bool,
}

impl RoundedPolygon {
    /// The offsets by which `a` could move to meet `b`: their Minkowski difference.
    #[inline(always)]
    pub fn difference(a: &DShape, b: &DShape) -> Self {
        let mut polygon = Self {
            corners: [DVec2::ZERO; MAX_SIDES + 1],
            sides: [DVec2::ZERO; MAX_SIDES],
            count: 0,
            radius: 0.0,
        };
        polygon.merge(a, b);
        polygon
    }

    /// Merges the sides of `b` and the reversed sides of `a` in order of direction (de Berg and others,
    /// "Computational Geometry", section 13.3). The lower and upper halves are merged apart, so that a cross
    /// product is enough to order two sides.
    #[inline(never)]
    fn merge(&mut self, a: &DShape, b: &DShape) {
        let (a, b) = (a.ring(), b.ring());
        let offset = b.offset - a.offset;
        // Reversing `a` makes its upper half the lower one.
        let lower_half = (a.rightmost..a.side_count(), 0..b.rightmost);
        let upper_half = (0..a.rightmost, b.rightmost..b.side_count());
        let mut count = 0;
        for (of_a, of_b) in [lower_half, upper_half] {
            let mut i = of_a.start;
            let mut j = of_b.start;
            while (i < of_a.end) | (j < of_b.end) {
                let (from_a, from_b) = (a.corner(i), b.corner(j));
                let turn = (b.corner(j + 1) - from_b).perp_dot(from_a - a.corner(i + 1));
                // Parallel sides are taken together, and make one.
                let takes_a = (i < of_a.end) & ((j == of_b.end) | (turn <= 0.0));
                let takes_b = (j < of_b.end) & ((i == of_a.end) | (turn >= 0.0));
                i += usize::from(takes_a);
                j += usize::from(takes_b);
                self.corners[count % MAX_SIDES] = from_b - from_a + offset;
                self.sides[count % MAX_SIDES] = (b.corner(j) - from_b) + (from_a - a.corner(i));
                count += 1;
            }
        }
        debug_assert!((2..=MAX_SIDES).contains(&count));
        self.corners[count] = self.corners[0];
        self.count = count;
        self.radius = a.radius + b.radius;
    }

    /// The origin's signed distance, and [its sign](Difference::sign). This is quicker than [`Difference::nearest`].
    pub fn distance(&self) -> (f64, Ordering) {
        let to_core = self.core_distance(|_, _| {});
        (self.distance_given(to_core), self.sign_given(to_core))
    }

    /// How far the polygon reaches along the unit `direction`.
    pub fn reach(&self, direction: DVec2) -> f64 {
        self.sides().map(|side| side.start.dot(direction)).fold(f64::NEG_INFINITY, max) + self.radius
    }

    /// [`Difference::nearest`] and [`Difference::sign`], or `None` if the origin is outside.
    pub fn penetration(&self) -> Option<(Nearest, Ordering)> {
        let mut distances = [0.0; MAX_SIDES];
        let to_core = self.core_distance(|at, distance| distances[at] = distance);
        let sign = self.sign_given(to_core);
        if sign.is_gt() {
            return None;
        }
        let normal = unit(self.outward(&distances, to_core));
        Some((Nearest { distance: self.distance_given(to_core), normal }, sign))
    }

    #[inline(always)]
    fn side(&self, at: usize) -> Side {
        Side { start: self.corners[at], end: self.corners[at + 1], along: self.sides[at] }
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = Side> {
        (0..self.count.min(MAX_SIDES)).map(|at| self.side(at))
    }

    /// Measures the origin against every side. `note` sees each side's place and squared distance.
    #[inline(always)]
    fn core_distance(&self, mut note: impl FnMut(usize, f64)) -> CoreDistance {
        let mut least = f64::INFINITY;
        let mut shallowest = f64::INFINITY;
        for (at, side) in self.sides().enumerate() {
            let distance_squared = side.distance_squared();
            note(at, distance_squared);
            least = min(least, distance_squared);
            shallowest = min(shallowest, side.depth());
        }
        CoreDistance { squared: least, is_inside: shallowest > 0.0 }
    }

    #[inline(always)]
    fn distance_given(&self, to_core: CoreDistance) -> f64 {
        let sign = f64::from(1 - 2 * i8::from(to_core.is_inside));
        sqrt(to_core.squared) * sign - self.radius
    }

    #[inline(always)]
    fn sign_given(&self, to_core: CoreDistance) -> Ordering {
        let reach_squared = self.radius * self.radius;
        let is_near_tie = (to_core.squared - reach_squared).abs() <= reach_squared * (8.0 * f64::EPSILON);
        if !to_core.is_inside & is_near_tie {
            return self.sign_without_dividing();
        }
        if to_core.is_inside | (to_core.squared < reach_squared) { Ordering::Less } else { Ordering::Greater }
    }

    #[cold]
    fn sign_without_dividing(&self) -> Ordering {
        let reach_squared = self.radius * self.radius;
        let sign_at = |side: Side| {
            if side.is_abreast() {
                compare_products([side.depth(); 2], [reach_squared, side.along.length_squared()])
            } else {
                side.start.length_squared().total_cmp(&reach_squared)
            }
        };
        self.sides().map(sign_at).fold(Ordering::Greater, Ordering::min)
    }

    /// The outward normal, of any length, at the nearest point of the boundary. `distances` are the sides', squared.
    #[inline(always)]
    fn outward(&self, distances: &[f64; MAX_SIDES], to_core: CoreDistance) -> DVec2 {
        let outward_of_first = |sides: u32| {
            let side = self.side(sides.trailing_zeros() as usize % MAX_SIDES);
            // A segment's far side is as near as its near one. At no distance, that much is only rounding.
            let is_apart = to_core.squared > side.start.length_squared() * 1e-24;
            let is_behind = !to_core.is_inside & (side.depth() > 0.0) & is_apart;
            let face = if is_behind { -side.outward() } else { side.outward() };
            if to_core.is_inside | side.is_abreast() { face } else { -side.start }
        };
        // A bit for each side that is nearest. Nearly always there is one.
        let mut nearest = 0u32;
        for (at, &distance) in distances.iter().enumerate().take(self.count) {
            nearest |= u32::from(distance == to_core.squared) << at;
        }
        let mut best = outward_of_first(nearest);
        nearest &= nearest.wrapping_sub(1);
        while nearest != 0 {
            let other = outward_of_first(nearest);
            if wins_tie(other, best) {
                best = other;
            }
            nearest &= nearest - 1;
        }
        best
    }

    /// Whether the whole line along `direction` meets the polygon.
    #[inline(always)]
    fn line_meets(&self, direction: DVec2, grazing: Grazing) -> bool {
        // How far the corners are to the left of the line, times the direction's length.
        let mut least = f64::INFINITY;
        let mut most = f64::NEG_INFINITY;
        for side in self.sides() {
            least = min(least, direction.perp_dot(side.start));
            most = max(most, direction.perp_dot(side.start));
        }
        let gap = max(least, -most);
        let speed_squared = direction.length_squared();
        let passing = compare_products([gap, gap.abs()], [self.radius * self.radius, speed_squared]);
        // A bare segment has no inside to go into.
        let only_touches = passing.is_eq() || (self.count == 2 && self.radius == 0.0);
        !(speed_squared == 0.0 || passing.is_gt() || (only_touches && grazing == Grazing::Misses))
    }

    /// Where the whole line along `direction` goes in, even if that is behind the origin.
    fn line_entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        if !self.line_meets(direction, grazing) {
            return None;
        }
        // The sides that face the line run from its left to its right. With the radius they alternate with arcs,
        // and the line goes in by the first of them that ends on its right.
        let mut facing = 0u32;
        for (at, side) in self.sides().enumerate() {
            facing |= u32::from(side.along.perp_dot(direction) > 0.0) << at;
        }
        let after_facing = facing << 1 | facing >> (self.count - 1);
        let mut at = (facing & !after_facing).trailing_zeros() as usize;
        if facing == 0 {
            // The core is a segment along the line, so its nearer end is met.
            at = usize::from(self.sides[0].dot(direction) < 0.0);
        }
        for _ in 0..facing.count_ones() {
            let next = if at + 1 == self.count { 0 } else { at + 1 };
            let side = Side { start: self.corners[at], end: self.corners[next], along: self.sides[at] };
            // How far the ends of the face are to the left of the line, times both lengths.
            let length = if self.radius > 0.0 { side.along.length() } else { 1.0 };
            let shift = self.radius * side.along.dot(direction);
            let start = direction.perp_dot(side.start) * length - shift;
            let end = direction.perp_dot(side.end) * length - shift;
            if start < 0.0 && self.radius > 0.0 {
                break;
            }
            if end <= 0.0 {
                let t = (-side.depth() - self.radius * length) / side.along.perp_dot(direction);
                let is_corner = self.radius == 0.0 && end == 0.0 && facing >> next & 1 == 1;
                let next_outward = -self.sides[next].perp();
                let takes_next = is_corner && is_nearer_to_x(next_outward, side.outward());
                return Some(Entry {
                    t,
                    normal: unit(if takes_next { next_outward } else { side.outward() }),
                    feature: if is_corner { Feature::Corner } else { Feature::Face },
                });
            }
            at = next;
        }
        Some(arc_entry(self.corners[at], self.radius, direction))
    }
}

impl Difference for RoundedPolygon {
    fn translated(&self, offset: DVec2) -> Self {
        Self { corners: self.corners.map(|corner| corner + offset), ..*self }
    }

    fn sign(&self) -> Ordering {
        self.sign_given(self.core_distance(|_, _| {}))
    }

    fn nearest(&self) -> Nearest {
        let mut distances = [0.0; MAX_SIDES];
        let to_core = self.core_distance(|at, distance| distances[at] = distance);
        Nearest { distance: self.distance_given(to_core), normal: unit(self.outward(&distances, to_core)) }
    }

    fn entry(&self, direction: DVec2, grazing: Grazing) -> Option<Entry> {
        let entry = self.line_entry(direction, grazing)?;
        if entry.t >= 0.0 {
            return Some(entry);
        }
        // The origin is inside, or the shape is behind it.
        let mut distances = [0.0; MAX_SIDES];
        let to_core = self.core_distance(|at, distance| distances[at] = distance);
        let outward = self.outward(&distances, to_core);
        (outward.dot(direction) < 0.0).then(|| Entry::from_inside(unit(outward)))
    }

    fn exit(&self, direction: DVec2) -> f64 {
        self.line_entry(-direction, Grazing::Hits).map_or(0.0, |entry| -entry.t)
    }
}

/// Where the line along `direction` goes into a circle that it is known to meet.
fn arc_entry(center: DVec2, radius: f64, direction: DVec2) -> Entry {
    let approach = center.dot(direction);
    let aside = center.perp_dot(direction);
    let speed_squared = direction.length_squared();
    let root = sqrt(max(radius * radius * speed_squared - aside * aside, 0.0));
    // Of the two forms of the quadratic's root, each keeps its precision where the other would lose it.
    let t = if approach > 0.0 {
        (center.length_squared() - radius * radius) / (approach + root)
    } else {
        (approach - root) / speed_squared
    };
    let outward = direction.perp() * aside - direction * root;
    Entry { t, normal: outward.normalize_or(unit(-direction)), feature: Feature::Arc }
}

/// `vector` made one long. Dividing, unlike multiplying by a reciprocal, makes an axis exactly so.
#[inline(always)]
fn unit(vector: DVec2) -> DVec2 {
    vector / vector.length()
}

fn is_nearer_to_x(a: DVec2, b: DVec2) -> bool {
    (a.y * b.x).abs() < (b.y * a.x).abs()
}

/// Whether the normal `a` wins a tie with `b`. As for a box, the nearer to the x axis does, and then the negative one.
#[cold]
fn wins_tie(a: DVec2, b: DVec2) -> bool {
    (is_nearer_to_x(b, a), a.x > 0.0, a.y > 0.0) < (is_nearer_to_x(a, b), b.x > 0.0, b.y > 0.0)
}
