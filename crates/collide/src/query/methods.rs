//! The queries as methods of every shape type.

use glam::Vec2;

use super::{Contact, Hit, contact, distance, intersect, sweep};
use crate::shape::{Aabb, Circle, Convex, Geometry, Shape};

/// Gives each type the same inherent methods, so that a caller imports no trait. Each is inlined, so the choice
/// between the kinds of shape is made at compile time wherever the types are known.
macro_rules! impl_queries {
    ($($shape:ty),*) => {$(
        impl $shape {
            /// Whether the shapes share a point: touching counts. Exact for all boxes and circles; see
            /// [`Convex`](Convex#precision) for the rest.
            ///
            /// ```
            /// # use collide::{Aabb, Circle, Vec2};
            /// let room = Aabb::from_xywh(5.0, 5.0, 50.0, 50.0);
            /// assert!(room.intersects(&Aabb::from_xywh(20.0, 10.0, 10.0, 10.0)));
            ///
            /// let ball = Circle::new(Vec2::new(5.0, 5.0), 20.0);
            /// assert!(ball.intersects(&Circle::new(Vec2::new(10.0, 5.0), 12.0)));
            /// assert!(ball.intersects(&room) && room.intersects(&ball));
            /// ```
            #[inline(always)]
            pub fn intersects(&self, other: &impl Geometry) -> bool {
                intersect::intersects(self.shape_ref(), other.shape_ref())
            }

            /// Whether the shapes reach into each other: touching does not count. As exact as
            /// [`intersects`](Self::intersects).
            ///
            /// A point or a segment overlaps what it lies inside.
            ///
            /// ```
            /// # use collide::{Aabb, Circle, Vec2};
            /// let floor = Aabb::from_xywh(-9.0, -1.0, 18.0, 1.0);
            /// let resting = Circle::new(Vec2::new(0.0, 2.0), 2.0);
            /// assert!(resting.intersects(&floor) && !resting.overlaps(&floor));
            /// ```
            #[inline(always)]
            pub fn overlaps(&self, other: &impl Geometry) -> bool {
                intersect::overlaps(self.shape_ref(), other.shape_ref())
            }

            /// How to part the shapes; `Some` exactly when they [intersect](Self::intersects).
            ///
            /// ```
            /// # use collide::{Aabb, Circle, Vec2};
            /// let shelf = Aabb::new(Vec2::new(-4.0, -1.0), Vec2::new(4.0, 1.0));
            /// let contact = shelf.contact(&Circle::new(Vec2::new(3.0, 0.5), 0.25)).unwrap();
            /// assert_eq!(contact.normal, Vec2::Y);
            /// assert_eq!(contact.depth, 0.75);
            /// ```
            #[inline(always)]
            pub fn contact(&self, other: &impl Geometry) -> Option<Contact> {
                contact::contact(self.shape_ref(), other.shape_ref())
            }

            /// Moves this shape by `motion` and finds the first `t` in `0..=1` from which going on would
            /// make it [overlap](Self::overlaps) `other`.
            ///
            /// Grazing, sliding along and leaving are no hit, and nor is a motion that is not finite. From
            /// an overlap it hits at `t = 0`, with the [contact](Self::contact)'s normal reversed, if the
            /// motion leads deeper. If both shapes move, pass this one's motion less the other's.
            ///
            /// ```
            /// # use collide::{Aabb, Circle, Vec2};
            /// let ball = Circle::new(Vec2::ZERO, 0.5);
            /// let wall = Aabb::from_xywh(50.0, -5.0, 0.1, 10.0);
            /// let hit = ball.sweep(Vec2::new(100.0, 0.0), &wall).unwrap();
            /// assert_eq!(hit.t, 0.495);
            /// assert_eq!(hit.normal, Vec2::NEG_X);
            /// ```
            #[inline(always)]
            pub fn sweep(&self, motion: Vec2, other: &impl Geometry) -> Option<Hit> {
                sweep::sweep(self.shape_ref(), motion, other.shape_ref())
            }

            /// The width of the gap between the shapes: zero exactly when they
            /// [intersect](Self::intersects), and infinite if one is empty.
            #[inline]
            pub fn distance(&self, other: &impl Geometry) -> f32 {
                self.signed_distance(other).max(0.0)
            }

            /// The [distance](Self::distance), or minus the depth exactly when the shapes
            /// [overlap](Self::overlaps).
            #[inline]
            pub fn signed_distance(&self, other: &impl Geometry) -> f32 {
                distance::signed_distance(self.shape_ref(), other.shape_ref())
            }

            /// The point of this shape and the point of `other` that are nearest to each other; `None` if
            /// the shapes [overlap](Self::overlaps) or one is empty.
            #[inline]
            pub fn closest_points(&self, other: &impl Geometry) -> Option<[Vec2; 2]> {
                distance::closest_points(self.shape_ref(), other.shape_ref())
            }

            /// The point of this shape nearest to `point`, which is `point` itself if that is inside; `None`
            /// if the shape is empty or the point is not finite.
            #[inline]
            pub fn closest_point(&self, point: Vec2) -> Option<Vec2> {
                distance::closest_point(self.shape_ref(), point)
            }

            /// Whether `point` is inside or on the boundary. A point that is not finite is in nothing.
            #[inline]
            pub fn contains_point(&self, point: Vec2) -> bool {
                point.is_finite() && self.intersects(&Aabb::new(point, point))
            }
        }
    )*};
}

impl_queries!(Aabb, Circle, Convex, Shape);
