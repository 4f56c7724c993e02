//! The trait that lets a query take any shape.

use glam::Vec2;

use super::{Aabb, Circle, Convex, Shape};

/// What queries take: an [`Aabb`], a [`Circle`], a [`Convex`], a [`Shape`], or a reference to one of them.
///
/// It has no methods to call and cannot be implemented elsewhere, so only generic code needs to import it.
pub trait Geometry: Copy {
    /// The type in which a slide gives the shape back: the same type, less any reference.
    type Owned: Geometry;

    #[doc(hidden)]
    fn shape_ref(&self) -> ShapeRef<'_>;

    /// `moved`, which is this shape in another place, in this shape's own type.
    #[doc(hidden)]
    fn same_kind(&self, moved: Shape) -> Self::Owned;
}

/// A [`Shape`] that borrows its [`Convex`], as `&str` is to `String`. Copying one would cost more than most queries.
///
/// The crate does not export it, and that is what seals [`Geometry`].
#[derive(Clone, Copy, Debug, PartialEq)]
// In Rust's own layout the reference straddles two corners of a box, which keeps those out of vector registers.
#[repr(C)]
pub enum ShapeRef<'a> {
    Aabb(Aabb),
    Circle(Circle),
    Convex(&'a Convex),
}

impl<'a> ShapeRef<'a> {
    #[inline(always)]
    pub(crate) fn point(point: Vec2) -> Self {
        Self::Aabb(Aabb::new(point, point))
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        match self {
            Self::Aabb(aabb) => aabb.is_empty(),
            Self::Circle(circle) => circle.is_empty(),
            Self::Convex(convex) => convex.is_empty(),
        }
    }

    #[inline(always)]
    pub(crate) fn bounds(self) -> Aabb {
        match self {
            Self::Aabb(aabb) => aabb,
            Self::Circle(circle) => circle.bounds(),
            Self::Convex(convex) => convex.bounds(),
        }
    }

    #[inline(always)]
    pub(crate) fn is_convex(self) -> bool {
        matches!(self, Self::Convex(_))
    }

    #[inline(always)]
    pub(crate) fn as_convex(self) -> Option<&'a Convex> {
        if let Self::Convex(convex) = self { Some(convex) } else { None }
    }

    /// Whether the shape has a side that runs along neither axis.
    #[inline(always)]
    pub(crate) fn is_slanted(self) -> bool {
        matches!(self, Self::Convex(convex) if !convex.is_upright)
    }

    #[inline]
    pub(crate) fn to_shape(self) -> Shape {
        match self {
            Self::Aabb(aabb) => Shape::Aabb(aabb),
            Self::Circle(circle) => Shape::Circle(circle),
            Self::Convex(convex) => Shape::Convex(*convex),
        }
    }
}

impl Geometry for Aabb {
    type Owned = Self;

    #[inline(always)]
    fn shape_ref(&self) -> ShapeRef<'_> {
        ShapeRef::Aabb(*self)
    }

    #[inline(always)]
    fn same_kind(&self, moved: Shape) -> Self {
        if let Shape::Aabb(aabb) = moved { aabb } else { *self }
    }
}

impl Geometry for Circle {
    type Owned = Self;

    #[inline(always)]
    fn shape_ref(&self) -> ShapeRef<'_> {
        ShapeRef::Circle(*self)
    }

    #[inline(always)]
    fn same_kind(&self, moved: Shape) -> Self {
        if let Shape::Circle(circle) = moved { circle } else { *self }
    }
}

impl Geometry for Convex {
    type Owned = Self;

    #[inline(always)]
    fn shape_ref(&self) -> ShapeRef<'_> {
        ShapeRef::Convex(self)
    }

    #[inline(always)]
    fn same_kind(&self, moved: Shape) -> Self {
        if let Shape::Convex(convex) = moved { convex } else { *self }
    }
}

impl Geometry for Shape {
    type Owned = Self;

    #[inline(always)]
    fn shape_ref(&self) -> ShapeRef<'_> {
        match self {
            Self::Aabb(aabb) => ShapeRef::Aabb(*aabb),
            Self::Circle(circle) => ShapeRef::Circle(*circle),
            Self::Convex(convex) => ShapeRef::Convex(convex),
        }
    }

    #[inline(always)]
    fn same_kind(&self, moved: Shape) -> Self {
        moved
    }
}

impl<T: Geometry> Geometry for &T {
    type Owned = T::Owned;

    #[inline(always)]
    fn shape_ref(&self) -> ShapeRef<'_> {
        T::shape_ref(self)
    }

    #[inline(always)]
    fn same_kind(&self, moved: Shape) -> T::Owned {
        T::same_kind(self, moved)
    }
}
