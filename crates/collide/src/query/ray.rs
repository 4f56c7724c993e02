use glam::Vec2;

use super::intersects;
use crate::any_shape::ShapeRef;
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::{Grazing, Solid, narrow};
use crate::{Aabb, Geometry, Hit};

/// A half-line: the points `origin + direction * t` for every `t >= 0`.
///
/// ```
/// use collide::{Aabb, Ray, Vec2};
///
/// let wall = Aabb::from_xywh(4.0, -1.0, 1.0, 2.0);
/// let hit = Ray::new(Vec2::ZERO, Vec2::new(2.0, 0.0)).cast(&wall).unwrap();
/// assert_eq!((hit.t, hit.normal, hit.point), (2.0, Vec2::NEG_X, Vec2::new(4.0, 0.0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec2,
    /// Which way it goes. It need not be a unit vector: [`Hit::t`] counts lengths of it.
    pub direction: Vec2,
}

impl Ray {
    /// The ray from `origin` along `direction`.
    #[inline]
    pub const fn new(origin: Vec2, direction: Vec2) -> Self {
        Self { origin, direction }
    }

    /// The ray's first point in `shape`. Touching counts, so a ray along an edge hits.
    ///
    /// From inside or on the boundary it hits at `t = 0`, at its origin, with the normal against its
    /// direction (−x if that is zero). A ray that is not finite hits nothing.
    #[inline]
    pub fn cast(&self, shape: &impl Geometry) -> Option<Hit> {
        self.cast_at(shape.shape_ref())
    }

    #[inline(always)]
    pub(crate) fn cast_at(&self, shape: ShapeRef) -> Option<Hit> {
        if shape.is_empty() || !self.origin.is_finite() || !self.direction.is_finite() {
            return None;
        }
        let direction = self.direction.to_f64();
        if intersects(shape, ShapeRef::Plain(Aabb::new(self.origin, self.origin).into())) {
            let normal = narrow(-direction.normalize_or(DVec2::X));
            return Some(Hit { t: 0.0, normal, point: self.origin });
        }
        let (origin, shape) = (Solid::point(self.origin.to_f64()), Solid::of(shape));
        let entry = origin.entry(&shape, direction, Grazing::Hits)?;
        Some(Hit::at(entry, &origin, direction, &shape))
    }
}
