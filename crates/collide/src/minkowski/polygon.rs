//! A single shape as a ring of corners.

use super::{FAR, Rounded, Solid, widen_radius};
use crate::Convex;
use crate::dvec2::{DVec2, ToF64, max, min};

const CORNERS: usize = Convex::MAX_CORNERS;

/// A side whose slope across a normal is under this faces that way: the rest is f64's rounding.
const FLAT: f64 = 1e-12;

/// A [`Convex`] with a slanted side. Its corners stay where they are, since most uses never read them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polygon<'a> {
    convex: &'a Convex,
    offset: DVec2,
    /// Multiplies the corners, before the offset is added.
    scale: f64,
    radius: f64,
}

impl<'a> Polygon<'a> {
    #[inline(always)]
    pub(super) fn of(convex: &'a Convex) -> Self {
        Self { convex, offset: convex.offset.to_f64(), scale: 1.0, radius: widen_radius(convex.radius) }
    }

    #[inline(always)]
    pub(super) fn translated(&self, offset: DVec2) -> Self {
        Self { offset: self.offset + offset, ..*self }
    }

    #[inline(always)]
    pub(super) fn has_area(&self) -> bool {
        self.radius > 0.0 || self.convex.count > 2
    }

    /// With too little radius to give up, the core shrinks towards the mean of its corners.
    pub(super) fn inset(&self, skin: f64) -> Self {
        if self.radius > 2.0 * skin {
            return Self { radius: self.radius - skin, ..*self };
        }
        let (ring, size) = (self.ring(), self.boxed().max - self.boxed().min);
        let mean = ring.corners[..ring.count].iter().fold(DVec2::ZERO, |sum, corner| sum + *corner)
            / ring.count as f64;
        let loss = min(3.0 * skin / size.min_element(), 0.125);
        Self { offset: self.offset + mean * loss, scale: self.scale * (1.0 - loss), ..*self }
    }

    pub(super) fn boxed(&self) -> Rounded {
        let corners = self.ring().corners;
        let (min, max) = corners
            .iter()
            .fold((corners[0], corners[0]), |(min, max), corner| (min.min(*corner), max.max(*corner)));
        Rounded { min: min + self.offset, max: max + self.offset, radius: self.radius }
    }

    #[inline(always)]
    pub(super) fn ring(&self) -> Ring {
        Ring {
            corners: self.convex.corners.all().map(|corner| corner.to_f64() * self.scale),
            count: self.convex.count.into(),
            last: self.convex.last.into(),
            offset: self.offset,
            radius: self.radius,
        }
    }
}

/// The fields are those of a [`Convex`], in f64.
pub(super) struct Ring {
    corners: [DVec2; CORNERS],
    pub count: usize,
    pub last: usize,
    pub offset: DVec2,
    pub radius: f64,
}

impl Ring {
    #[inline(always)]
    pub fn of_box(&Rounded { min, max, radius }: &Rounded) -> Self {
        let mut corners = [min; CORNERS];
        let count = if min.x < max.x && min.y < max.y {
            corners[1..4].copy_from_slice(&[DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]);
            4
        } else {
            corners[1] = max;
            1 + usize::from(min != max)
        };
        Self { corners, count, last: count / 2, offset: DVec2::ZERO, radius }
    }

    /// The corner at `place`, which may be one past the last, less the offset.
    #[inline(always)]
    pub fn corner(&self, place: usize) -> DVec2 {
        self.corners[place % CORNERS]
    }

    pub fn reach(&self, direction: DVec2) -> f64 {
        let farthest = self
            .corners
            .iter()
            .fold(f64::NEG_INFINITY, |farthest, corner| max(farthest, corner.dot(direction)));
        farthest + self.offset.dot(direction) + self.radius
    }

    /// The ends of the core's side that has the outward `normal`, or twice the corner that has.
    #[inline(always)]
    fn face(&self, normal: DVec2) -> [DVec2; 2] {
        let (mut place, mut farthest) = (0, self.corners[0].dot(normal));
        for (next, corner) in self.corners.iter().enumerate().skip(1) {
            place = core::hint::select_unpredictable(corner.dot(normal) > farthest, next, place);
            farthest = max(farthest, corner.dot(normal));
        }
        let corner = self.corner(place);
        let end = |neighbour: usize| {
            let side = self.corner(neighbour) - corner;
            let is_flat = side.dot(normal).abs() <= FLAT * side.perp_dot(normal).abs();
            self.corner(core::hint::select_unpredictable(is_flat, neighbour, place)) + self.offset
        };
        let (before, after) = (end(if place == 0 { self.count - 1 } else { place - 1 }), end(place + 1));
        // Both neighbours of a segment's end are its other end.
        [if self.count == 2 { corner + self.offset } else { before }, after]
    }
}

/// [`Solid::boundary_point`] for any two shapes.
pub(super) fn boundary_point(shape: &Solid, normal: DVec2, facing: &Solid) -> DVec2 {
    let ring = shape.ring();
    let [start, end] = ring.face(normal);
    if start == end {
        return start + normal * ring.radius;
    }
    let tangent = normal.perp();
    let span =
        |[a, b]: [DVec2; 2]| [min(a.dot(tangent), b.dot(tangent)), max(a.dot(tangent), b.dot(tangent))];
    let [low, high] = span([start, end]);
    let [from, to] = span(facing.ring().face(-normal)).map(|along| min(max(along, low), high));
    // An endless stretch has no middle, so take its point nearest to zero.
    let middle = if to - from >= FAR * 0.5 { min(max(0.0, from), to) } else { (from + to) * 0.5 };
    if normal.x == 0.0 || normal.y == 0.0 {
        // The face may be endless, and so have no corner to measure from.
        return tangent * middle + normal * (start.dot(normal) + ring.radius);
    }
    start + tangent * (middle - start.dot(tangent)) + normal * ring.radius
}
