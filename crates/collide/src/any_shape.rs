use glam::Vec2;

use crate::{Aabb, Circle, Convex};

pub(crate) use sealed::{Sealed, ShapeRef};

/// A shape of any kind, as a [`World`](crate::World) and a [`Mover`](crate::Mover) give it back.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum AnyShape {
    /// An axis-aligned box.
    Aabb(Aabb),
    /// A circle.
    Circle(Circle),
    /// A segment, a capsule or a polygon.
    Convex(Convex),
}

impl AnyShape {
    /// A copy of `shape`.
    #[inline]
    pub fn new(shape: impl Geometry) -> Self {
        shape.shape_ref().to_owned()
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
}

/// What queries take: [`Aabb`], [`Circle`], [`Shape`](crate::Shape), [`Convex`], [`AnyShape`], a reference to one of them, or any
/// `Copy` type of yours that turns `Into<Shape>`.
///
/// It is sealed and has no methods to call, so only generic code needs to import it.
pub trait Geometry: Copy + Sealed {}

impl<T: Copy + Sealed> Geometry for T {}

mod sealed {
    use crate::{Aabb, AnyShape, Convex, Shape};

    /// Any shape, without the cost of copying a [`Convex`].
    #[derive(Clone, Copy, Debug)]
    pub enum ShapeRef<'a> {
        Plain(Shape),
        Convex(&'a Convex),
    }

    impl ShapeRef<'_> {
        #[inline(always)]
        pub(crate) fn is_empty(self) -> bool {
            match self {
                Self::Plain(shape) => shape.is_empty(),
                Self::Convex(convex) => convex.is_empty(),
            }
        }

        #[inline(always)]
        pub(crate) fn bounds(self) -> Aabb {
            match self {
                Self::Plain(shape) => shape.bounds(),
                Self::Convex(convex) => convex.bounds(),
            }
        }

        /// Whether it has a side that runs along neither axis.
        #[inline(always)]
        pub(crate) fn is_slanted(self) -> bool {
            matches!(self, Self::Convex(convex) if !convex.is_upright)
        }

        #[inline]
        pub(crate) fn to_owned(self) -> AnyShape {
            match self {
                Self::Plain(Shape::Aabb(aabb)) => AnyShape::Aabb(aabb),
                Self::Plain(Shape::Circle(circle)) => AnyShape::Circle(circle),
                Self::Convex(convex) => AnyShape::Convex(*convex),
            }
        }
    }

    pub trait Sealed {
        fn shape_ref(&self) -> ShapeRef<'_>;
    }

    impl<T: Into<Shape> + Copy> Sealed for T {
        #[inline(always)]
        fn shape_ref(&self) -> ShapeRef<'_> {
            ShapeRef::Plain((*self).into())
        }
    }

    impl Sealed for Convex {
        #[inline(always)]
        fn shape_ref(&self) -> ShapeRef<'_> {
            ShapeRef::Convex(self)
        }
    }

    impl Sealed for AnyShape {
        #[inline(always)]
        fn shape_ref(&self) -> ShapeRef<'_> {
            match self {
                Self::Aabb(aabb) => aabb.shape_ref(),
                Self::Circle(circle) => circle.shape_ref(),
                Self::Convex(convex) => convex.shape_ref(),
            }
        }
    }

    impl Sealed for &Convex {
        #[inline(always)]
        fn shape_ref(&self) -> ShapeRef<'_> {
            ShapeRef::Convex(self)
        }
    }

    impl Sealed for &AnyShape {
        #[inline(always)]
        fn shape_ref(&self) -> ShapeRef<'_> {
            (**self).shape_ref()
        }
    }
}
