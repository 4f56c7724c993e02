use glam::Vec2;

use crate::{Aabb, Circle};

/// A box or a circle, for when the kind is only known at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Shape {
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A circle.
    Circle(Circle),
}

impl Shape {
    /// Whether the shape holds no point, and so meets nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Aabb(aabb) => aabb.is_empty(),
            Self::Circle(circle) => circle.is_empty(),
        }
    }

    /// The box around the shape; empty if the shape is.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Aabb(aabb) => *aabb,
            Self::Circle(circle) => circle.bounds(),
        }
    }

    /// The shape moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(&self, offset: Vec2) -> Self {
        match self {
            Self::Aabb(aabb) => aabb.translated(offset).into(),
            Self::Circle(circle) => circle.translated(offset).into(),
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

impl<C: Collider> From<&C> for Shape {
    #[inline(always)]
    fn from(shape: &C) -> Self {
        (*shape).into()
    }
}

/// [`Aabb`], [`Circle`] or [`Shape`]: the types that a slide takes and gives back.
///
/// It is sealed and has no methods to call, so only generic code needs to import it.
pub trait Collider: Copy + Into<Shape> + sealed::Sealed {}

impl Collider for Aabb {}
impl Collider for Circle {}
impl Collider for Shape {}

mod sealed {
    use super::{Aabb, Circle, Shape};

    pub trait Sealed {
        /// `shape` as this type, or `self` if it is of the other kind.
        fn replaced_by(self, shape: Shape) -> Self;
    }

    impl Sealed for Aabb {
        #[inline]
        fn replaced_by(self, shape: Shape) -> Self {
            if let Shape::Aabb(aabb) = shape { aabb } else { self }
        }
    }

    impl Sealed for Circle {
        #[inline]
        fn replaced_by(self, shape: Shape) -> Self {
            if let Shape::Circle(circle) = shape { circle } else { self }
        }
    }

    impl Sealed for Shape {
        #[inline]
        fn replaced_by(self, shape: Shape) -> Self {
            shape
        }
    }
}
