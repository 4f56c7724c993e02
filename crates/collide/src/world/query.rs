//! Rays, sweeps, areas, points, the nearest body and the nearest room.

use glam::Vec2;

use super::{BodyFilter, BodyId, View, World};
use crate::query::{Hit, Ray, Region, overlaps, signed_distance};
use crate::shape::{Aabb, Geometry, Shape, ShapeRef};
use crate::slide::{Cast, SceneHit, room_in};

/// A hit on a body of a [`World`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WorldHit {
    /// The body that is hit.
    pub body: BodyId,
    /// Where and when the body is hit.
    pub hit: Hit,
}

/// The result of [`World::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NearestBody {
    /// The nearest body.
    pub body: BodyId,
    /// The width of the gap; zero if the shapes intersect.
    pub distance: f32,
}

impl World {
    /// The nearest [`Ray::cast`] hit with `t <= max_t`, which may be infinite.
    ///
    /// Of hits with the same `t` it is the one with the least id, leaving out any on a face that is buried between two
    /// bodies.
    #[inline]
    pub fn cast_ray(&self, ray: Ray, max_t: f32, filter: impl BodyFilter) -> Option<WorldHit> {
        View::new(self, &filter).first_hit(&Cast::ray(ray, max_t)?)
    }

    /// [`cast_ray`](Self::cast_ray) for a ray that starts on a surface, as a reflection does. It hits only what it
    /// goes into, and so ignores what it leaves or merely touches.
    #[inline]
    pub fn cast_ray_from_surface(&self, ray: Ray, max_t: f32, filter: impl BodyFilter) -> Option<WorldHit> {
        View::new(self, &filter).first_hit(&Cast::ray_from_surface(ray, max_t)?)
    }

    /// Every body that `ray` hits with `t <= max_t`, in the order of `t` and then of id. Each is found only when it is
    /// asked for.
    ///
    /// Where the ray enters a body by a face that is buried against another, the normal is against its direction, as
    /// for a ray that starts inside.
    ///
    /// ```
    /// use collide::{Circle, Filter, Ray, Vec2, World};
    ///
    /// let mut world = World::new();
    /// let far = world.insert(Circle::new(Vec2::new(9.0, 0.0), 1.0), 1);
    /// let near = world.insert(Circle::new(Vec2::new(4.0, 0.0), 1.0), 1);
    ///
    /// let laser = Ray::new(Vec2::ZERO, Vec2::X);
    /// let pierced: Vec<_> = world.ray_hits(laser, 99.0, Filter::ALL).map(|found| found.body).collect();
    /// assert_eq!(pierced, [near, far]);
    /// ```
    pub fn ray_hits(&self, ray: Ray, max_t: f32, filter: impl BodyFilter) -> impl Iterator<Item = WorldHit> {
        self.all_hits(Cast::ray(ray, max_t), filter)
    }

    /// The first [`sweep`](Aabb::sweep) hit of `shape` as it moves by `motion`. Ties go as in
    /// [`cast_ray`](Self::cast_ray).
    ///
    /// Bodies that abut act as one: even a point cannot pass between them, and a shape that starts sunk into one tile,
    /// by up to a quarter of its size, does not hit the side of the next. A point that is then moved by
    /// `motion * t`, or by all of `motion` if it hit nothing, is on the near side of every wall, however that sum rounds.
    #[inline]
    pub fn sweep(&self, shape: &impl Geometry, motion: Vec2, filter: impl BodyFilter) -> Option<WorldHit> {
        View::new(self, &filter).first_hit(&Cast::sweep(shape.shape_ref(), motion)?)
    }

    /// Every body that `shape` overlaps as it moves by `motion` through them all, in the order of `t` and then of id: the
    /// wires that a dash trips. Each is found only when it is asked for.
    ///
    /// One that the shape starts in is hit at `t = 0`, whichever way it goes, unless that is one-way. A buried face has
    /// the normal that it has in [`ray_hits`](Self::ray_hits).
    ///
    /// ```
    /// use collide::{Circle, Convex, Filter, Vec2, World};
    ///
    /// let mut world = World::new();
    /// let far = world.insert(Convex::segment(Vec2::new(60.0, -20.0), Vec2::new(60.0, 20.0)), 1);
    /// let near = world.insert(Convex::segment(Vec2::new(30.0, -20.0), Vec2::new(30.0, 20.0)), 1);
    ///
    /// let hero = Circle::new(Vec2::ZERO, 8.0);
    /// let dash = Vec2::new(100.0, 0.0);
    /// let tripped: Vec<_> = world.sweep_hits(&hero, dash, Filter::ALL).map(|found| found.body).collect();
    /// assert_eq!(tripped, [near, far]);
    /// ```
    pub fn sweep_hits(
        &self,
        shape: &impl Geometry,
        motion: Vec2,
        filter: impl BodyFilter,
    ) -> impl Iterator<Item = WorldHit> {
        self.all_hits(Cast::sweep(shape.shape_ref(), motion), filter)
    }

    fn all_hits(&self, cast: Option<Cast>, filter: impl BodyFilter) -> impl Iterator<Item = WorldHit> {
        let mut previous = None;
        core::iter::from_fn(move || {
            let next = View::new(self, &filter).hit_after(cast.as_ref()?, previous)?;
            previous = Some((next.hit.t, next.body.index()));
            Some(next)
        })
    }

    /// Calls `visit` with each body whose *bounds* intersect `area`, once each.
    #[inline]
    pub fn for_each_near(&self, area: &Aabb, filter: impl BodyFilter, mut visit: impl FnMut(BodyId)) {
        let view = View::new(self, &filter);
        view.any_near(area, |slot| {
            visit(view.id(slot));
            false
        });
    }

    /// Calls `visit` with each body that intersects `region`, once each. That is a shape or a [`Sector`](crate::Sector).
    #[inline]
    pub fn for_each_intersecting(
        &self,
        region: &impl Region,
        filter: impl BodyFilter,
        mut visit: impl FnMut(BodyId),
    ) {
        self.for_each_near(&region.search_area(), filter, |body| {
            if region.meets(self.bodies.obstacle(body.index()).shape) {
                visit(body);
            }
        });
    }

    /// Calls `visit` with each body that [contains](Aabb::contains_point) `point`, once each.
    #[inline]
    pub fn for_each_at(&self, point: Vec2, filter: impl BodyFilter, visit: impl FnMut(BodyId)) {
        if point.is_finite() {
            self.for_each_intersecting(&Aabb::new(point, point), filter, visit);
        }
    }

    /// Whether any body intersects `region`: touching counts. It stops at the first.
    #[inline]
    pub fn intersects(&self, region: &impl Region, filter: impl BodyFilter) -> bool {
        let view = View::new(self, &filter);
        view.any_near(&region.search_area(), |slot| region.meets(view.obstacle(slot).shape))
    }

    /// Whether any body overlaps `shape`: touching does not count. It stops at the first.
    #[inline]
    pub fn overlaps(&self, shape: &impl Geometry, filter: impl BodyFilter) -> bool {
        let view = View::new(self, &filter);
        let shape = shape.shape_ref();
        view.any_near(&shape.bounds(), |slot| overlaps(shape, view.obstacle(slot).shape))
    }

    /// The body at the least [distance](Aabb::distance) from `shape`, if that is at most `max_distance`, which may be
    /// infinite. In a tie it is the one with the least id. For a point, pass a circle of radius zero.
    #[inline]
    pub fn nearest(
        &self,
        shape: &impl Geometry,
        max_distance: f32,
        filter: impl BodyFilter,
    ) -> Option<NearestBody> {
        View::new(self, &filter).nearest(shape.shape_ref(), max_distance)
    }

    /// `shape` at a place where it overlaps no solid body: where it is, if it has room there, and otherwise the nearest
    /// such place found within `max_distance`, which may be infinite. One-way bodies are never in the way.
    ///
    /// This is the search by which a mover or a slide leaves an overlap. It takes a shape out of solid ground from any
    /// depth. One that is only squeezed goes at most four of its own lengths, and through no body that it was not in. An
    /// overlap of a few ulps counts as room, so a distance of zero asks whether the shape fits.
    ///
    /// ```
    /// use collide::{Aabb, Circle, Filter, Vec2, World};
    ///
    /// let mut world = World::new();
    /// world.insert(Aabb::from_xywh(-99.0, -99.0, 198.0, 99.0), 1);
    ///
    /// let sunk = Circle::new(Vec2::new(0.0, -3.0), 1.0);
    /// assert_eq!(world.find_room(sunk, 10.0, Filter::ALL), Some(Circle::new(Vec2::Y, 1.0)));
    /// assert_eq!(world.find_room(sunk, 2.0, Filter::ALL), None);
    /// ```
    pub fn find_room<S: Geometry>(
        &self,
        shape: S,
        max_distance: f32,
        filter: impl BodyFilter,
    ) -> Option<S::Owned> {
        let placed = room_in(&View::new(self, &filter), Shape::new(shape), max_distance)?;
        Some(shape.same_kind(placed))
    }
}

impl View<'_> {
    fn first_hit(&self, cast: &Cast) -> Option<WorldHit> {
        cast.first(self).map(|found| self.named(found))
    }

    fn hit_after(&self, cast: &Cast, previous: Option<(f32, usize)>) -> Option<WorldHit> {
        cast.next_after(self, previous).map(|found| self.named(found))
    }

    fn named(&self, found: SceneHit) -> WorldHit {
        WorldHit { body: self.id(found.index), hit: found.hit }
    }

    fn nearest(&self, shape: ShapeRef, max_distance: f32) -> Option<NearestBody> {
        if shape.is_empty() {
            return None;
        }
        // The least distance so far, and then the least slot.
        let mut best = (max_distance, usize::MAX);
        let visit = |slot| {
            if self.accepts(slot) {
                let next = (signed_distance(shape, self.obstacle(slot).shape).max(0.0), slot);
                if next < best {
                    best = next;
                }
            }
            let (distance, _) = best;
            distance * distance
        };
        let limit = max_distance * max_distance;
        self.world.bodies.tree.for_each_within(&shape.bounds(), limit, self.rule.layers, visit);
        let (distance, slot) = best;
        (slot != usize::MAX).then(|| NearestBody { body: self.id(slot), distance })
    }
}
