//! The shapes, as plain data. Their queries are in `query`.

mod aabb;
mod circle;
mod convex;
mod corners;
mod decompose;
mod geometry;
mod hull;

use glam::Vec2;

pub use aabb::Aabb;
pub use circle::Circle;
pub use convex::Convex;
pub(crate) use corners::Corners;
pub use geometry::Geometry;
pub(crate) use geometry::ShapeRef;

/// A shape of any kind, for when the kind is known only at run time.
///
/// It has the same queries as the shapes that it holds. It is as big as a [`Convex`], which is several times a box, so
/// keep a large array of boxes or circles in their own type.
///
/// ```
/// use collide::{Aabb, Circle, Convex, Shape, Vec2};
///
/// let level = [
///     Shape::new(Aabb::from_xywh(0.0, 0.0, 4.0, 1.0)),
///     Shape::new(Circle::new(Vec2::new(9.0, 0.0), 1.0)),
///     Shape::new(Convex::segment(Vec2::new(4.0, 1.0), Vec2::new(8.0, 3.0))),
/// ];
/// let ball = Circle::new(Vec2::new(6.0, 2.5), 1.0);
/// assert_eq!(level.iter().position(|shape| shape.intersects(&ball)), Some(2));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Shape {
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A circle.
    Circle(Circle),
    /// A segment, a capsule or a polygon.
    Convex(Convex),
}

impl Shape {
    /// A copy of `shape`.
    #[inline]
    pub fn new(shape: impl Geometry) -> Self {
        shape.shape_ref().to_shape()
    }

    /// Whether the shape holds no point, and so meets nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shape_ref().is_empty()
    }

    /// The box around the shape; empty if the shape is.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.shape_ref().bounds()
    }

    /// The shape moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec2) -> Self {
        match self {
            Self::Aabb(aabb) => Self::Aabb(aabb.translated(offset)),
            Self::Circle(circle) => Self::Circle(circle.translated(offset)),
            Self::Convex(convex) => Self::Convex(convex.translated(offset)),
        }
    }

    /// Becomes a copy of `shape`. For a box or a circle this writes a fraction of what `=` does.
    #[inline(always)]
    pub(crate) fn assign(&mut self, shape: ShapeRef) {
        match shape {
            ShapeRef::Aabb(aabb) => *self = Self::Aabb(aabb),
            ShapeRef::Circle(circle) => *self = Self::Circle(circle),
            ShapeRef::Convex(convex) => *self = Self::Convex(*convex),
        }
    }
}

impl From<Aabb> for Shape {
    #[inline(always)]
    fn from(aabb: Aabb) -> Self {
        Self::Aabb(aabb)
    }
}

impl From<Circle> for Shape {
    #[inline(always)]
    fn from(circle: Circle) -> Self {
        Self::Circle(circle)
    }
}

impl From<Convex> for Shape {
    #[inline(always)]
    fn from(convex: Convex) -> Self {
        Self::Convex(convex)
    }
}
