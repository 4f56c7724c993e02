use core::fmt;

use glam::Vec2;

use super::hull::comes_before;
use super::{Aabb, Corners};
use crate::math::{DVec2, ToF64};

/// A segment, a capsule, a turned box or a convex polygon, any of them rounded: every point within a radius of a
/// core that has up to eight corners. Its boundary is included.
///
/// One made from a number that is not finite, or with a negative radius, is empty and meets nothing. An infinite
/// radius covers the plane.
///
/// ```
/// use collide::{Circle, Convex, Vec2};
///
/// let ramp = Convex::hull(&[Vec2::ZERO, Vec2::new(8.0, 0.0), Vec2::new(8.0, 6.0)]).unwrap();
/// let ball = Circle::new(Vec2::new(1.0, 17.0), 5.0);
/// let hit = ball.sweep(Vec2::new(0.0, -20.0), &ramp).unwrap();
/// assert_eq!(hit.t, 0.5);
/// assert_eq!(hit.normal, Vec2::new(-0.6, 0.8));
/// assert_eq!(hit.point, Vec2::new(4.0, 3.0));
/// ```
///
/// # Precision
///
/// Where corners and radii are whole numbers up to 2²³, or such numbers times one power of two,
/// [`intersects`](Self::intersects), [`overlaps`](Self::overlaps) and [`contains_point`](Self::contains_point)
/// are exact. Elsewhere they can be wrong only about a gap or a depth under 10⁻¹⁴ of the largest finite coordinate,
/// offset or radius involved. Distances have the same error, and are then rounded to f32.
#[derive(Clone, Copy)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "Stored", into = "Stored")
)]
pub struct Convex {
    /// The core's corners run anticlockwise from the one with the least x and then y. No three are in a line.
    pub(crate) corners: Corners,
    /// The offset is added to every corner. A move changes only this, so rounding cannot deform the core.
    pub(crate) offset: Vec2,
    pub(crate) radius: f32,
    /// The number of corners, which is zero if the shape is empty.
    pub(crate) count: u8,
    /// The place of the corner with the greatest x and then y.
    pub(crate) rightmost: u8,
    /// Whether every side runs along an axis.
    pub(crate) is_upright: bool,
    /// The largest coordinate in `corners`, sign aside; infinite if a side is under [`Self::MIN_SIDE`].
    pub(crate) extent: f32,
    bounds: Aabb,
}

impl Convex {
    /// The most corners that a core can have.
    pub const MAX_CORNERS: usize = 8;

    /// A shorter side than this is too short to square in f32, so queries on its shape work in f64 alone.
    pub(crate) const MIN_SIDE: f32 = 1e-6;

    pub(super) const EMPTY: Self = Self {
        corners: Corners::splat(Vec2::ZERO),
        offset: Vec2::ZERO,
        radius: 0.0,
        count: 0,
        rightmost: 0,
        is_upright: false,
        extent: 0.0,
        bounds: Aabb::EMPTY,
    };

    /// The line from `a` to `b`.
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Self::hull_of_few(&[a, b])
    }

    /// Every point within `radius` of the line from `a` to `b`.
    pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> Self {
        Self::segment(a, b).rounded(radius)
    }

    /// A box of the full width and height `size`, turned about its `center`. `turn` is a unit vector, such as
    /// `Vec2::from_angle(angle)`. A negative size makes it empty.
    pub fn rectangle(center: Vec2, size: Vec2, turn: Vec2) -> Self {
        if !size.cmpge(Vec2::ZERO).all() {
            return Self::EMPTY;
        }
        let along = turn * (size.x * 0.5);
        let across = turn.perp() * (size.y * 0.5);
        let corners = [along + across, across - along, -along - across, along - across];
        Self::hull_of_few(&corners).translated(center)
    }

    /// The shape moved by `offset`. However often it moves, it keeps its exact size and angles.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec2) -> Self {
        self.with(self.offset + offset, self.radius)
    }

    /// The shape turned about the point (0, 0). `turn` is a unit vector, such as `Vec2::from_angle(angle)`.
    ///
    /// Each turn rounds the corners. For something that spins, keep the shape unturned about (0, 0), and make
    /// `shape.rotated(turn).translated(position)` afresh.
    #[must_use]
    pub fn rotated(&self, turn: Vec2) -> Self {
        let corners = self.corners.all().map(|corner| turn.rotate(corner));
        Self::hull_of_few(&corners[..self.count.into()]).with(turn.rotate(self.offset), self.radius)
    }

    /// The shape grown by `radius` all round, which adds to any radius that it has.
    #[inline]
    #[must_use]
    pub fn rounded(&self, radius: f32) -> Self {
        self.with(self.offset, self.radius + radius)
    }

    /// The corners of the core, anticlockwise when y is up, rounded to f32: one for a point, and two for a segment.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone + use<> {
        let offset = self.offset;
        self.corners.all().into_iter().take(self.count.into()).map(move |corner| corner + offset)
    }

    /// The distance from the core to the boundary.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Whether the shape holds no point, and so meets nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The box around the shape; empty if the shape is. If two shapes intersect, so do their bounds.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The shape with these `corners`, which are already those of a hull and in its order.
    pub(super) fn from_corners(corners: &[Vec2]) -> Self {
        let mut shape = Self {
            corners: Corners::splat(corners[0]),
            count: corners.len() as u8,
            is_upright: true,
            ..Self::EMPTY
        };
        for (place, &corner) in corners.iter().enumerate() {
            shape.corners.set(place, corner);
            if comes_before(corners[usize::from(shape.rightmost)], corner) {
                shape.rightmost = place as u8;
            }
            let next = *corners.get(place + 1).unwrap_or(&corners[0]);
            shape.is_upright &= next.cmpeq(corner).any();
            shape.extent = shape.extent.max(corner.abs().max_element());
            if next != corner && (next - corner).abs().max_element() < Self::MIN_SIDE {
                shape.extent = f32::INFINITY;
            }
        }
        shape.with(Vec2::ZERO, 0.0)
    }

    /// The same corners with another offset and radius.
    #[inline]
    pub(crate) fn with(&self, offset: Vec2, radius: f32) -> Self {
        if self.is_empty() || !(offset.is_finite() && radius >= 0.0) {
            return Self::EMPTY;
        }
        let core = self.corners.bounds();
        // The sum is rounded once, so that the bounds of shapes that touch still touch.
        let side = |side: Vec2, reach: f32| (side.to_f64() + offset.to_f64() + f64::from(reach)).to_f32();
        let bounds = Aabb::new(side(core.min, -radius), side(core.max, radius));
        Self { offset, radius: radius.abs(), bounds, ..*self }
    }

    /// The corners of the core, with the offset added in f64.
    pub(crate) fn exact_corners(&self) -> impl Iterator<Item = DVec2> {
        let corners = self.corners.all().into_iter().take(self.count.into());
        corners.map(|corner| corner.to_f64() + self.offset.to_f64())
    }
}

/// Shapes are equal if they have the same corners and radius, however they came to be there.
impl PartialEq for Convex {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_copy = || self.offset == other.offset && self.corners.are_same_as(&other.corners);
        self.radius == other.radius
            && self.bounds == other.bounds
            && (is_copy() || self.exact_corners().eq(other.exact_corners()))
    }
}

impl fmt::Debug for Convex {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Convex")
            .field("corners", &&self.corners.all()[..self.count.into()])
            .field("offset", &self.offset)
            .field("radius", &self.radius)
            .finish()
    }
}

/// A [`Convex`] as serde sees it. The other fields are worked out again from these.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Convex", deny_unknown_fields)]
struct Stored {
    corners: alloc::vec::Vec<Vec2>,
    #[serde(default)]
    offset: Vec2,
    #[serde(default)]
    radius: f32,
}

#[cfg(feature = "serde")]
impl From<Convex> for Stored {
    fn from(Convex { corners, offset, radius, count, .. }: Convex) -> Self {
        Self { corners: corners.all()[..count.into()].into(), offset, radius }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Stored> for Convex {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let hull = Self::hull(&stored.corners).ok_or("a convex shape has at most 8 corners")?;
        Ok(hull.with(stored.offset, stored.radius))
    }
}
