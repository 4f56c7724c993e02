//! The first hit of a ray or a sweep.

use glam::Vec2;

use super::{Obstacle, Path, Scene, skin_of};
use crate::any_shape::ShapeRef;
use crate::dvec2::{DVec2, ToF64};
use crate::minkowski::{Feature, Grazing, Solid, narrow};
use crate::query::sweep;
use crate::{Aabb, Hit, Ray};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// As [`Ray::cast`].
    Ray,
    /// As [`Shape::sweep`](crate::Shape::sweep).
    Sweep,
    /// The sweep of a point, for as far as a ray goes.
    RayFromSurface,
}

/// A ray or a sweep that is able to hit something.
#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub(super) kind: Kind,
    pub(super) shape: ShapeRef<'a>,

    /// For a ray, the point that `shape` is.
    origin: Vec2,
    pub(super) motion: Vec2,
    pub(super) max_t: f32,
    /// Hits before this time need not be found.
    from: f32,
}

/// A hit on the obstacle at `index`.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub index: usize,
    pub hit: Hit,
    /// Among hits at one time, the least goes first.
    pub(super) demerit: u8,
}

impl Found {
    #[inline(always)]
    pub(super) fn new(obstacle: &Obstacle, hit: Hit) -> Self {
        Self { index: obstacle.index, hit, demerit: 0 }
    }

    #[inline(always)]
    fn rank(&self) -> (f32, u8, usize) {
        (self.hit.t, self.demerit, self.index)
    }
}

impl<'a> Cast<'a> {
    #[inline(always)]
    pub fn ray(Ray { origin, direction }: Ray, max_t: f32) -> Option<Self> {
        let shape = ShapeRef::Plain(Aabb::new(origin, origin).into());
        (origin.is_finite() && direction.is_finite() && max_t >= 0.0).then_some(Self {
            kind: Kind::Ray,
            shape,
            origin,
            motion: direction,
            max_t,
            from: 0.0,
        })
    }

    #[inline(always)]
    pub fn ray_from_surface(ray: Ray, max_t: f32) -> Option<Self> {
        Some(Self { kind: Kind::RayFromSurface, ..Self::ray(ray, max_t)? })
    }

    #[inline(always)]
    pub fn sweep(shape: ShapeRef<'a>, motion: Vec2) -> Option<Self> {
        (!shape.is_empty() && motion.is_finite()).then_some(Self {
            kind: Kind::Sweep,
            shape,
            origin: Vec2::ZERO,
            motion,
            max_t: 1.0,
            from: 0.0,
        })
    }

    /// The earliest hit on a face that is not buried. Of several at one time, it is the one with the lowest index.
    #[inline(always)]
    pub fn first(&self, scene: &impl Scene) -> Option<Found> {
        // Only in a tie, from an overlap, or with no area can a buried face be the first thing met.
        let (first, is_doubtful) = if self.kind == Kind::Ray {
            let ray = Ray::new(self.origin, self.motion);
            self.earliest(scene, move |obstacle| {
                Some(Found::new(obstacle, self.if_solid(ray.cast_at(obstacle.shape)?, obstacle)?))
            })
        } else if self.kind == Kind::Sweep && self.solid().has_area() {
            let (shape, motion, bounds, mut may_overlap) =
                (self.shape, self.motion, self.shape.bounds(), false);
            let (first, is_contested) = self.earliest(scene, |obstacle| {
                may_overlap |= obstacle.shape.bounds().intersects(&bounds);
                Some(Found::new(obstacle, self.if_solid(sweep(shape, motion, obstacle.shape)?, obstacle)?))
            });
            (first, is_contested || (first.is_some() && may_overlap && scene.blocks(shape)))
        } else {
            (None, true)
        };
        if is_doubtful { self.first_exposed(scene) } else { first }
    }

    /// For a ray, the hit that follows `previous` in the order of time and then of index.
    pub fn next_after(&self, scene: &impl Scene, previous: Option<(f32, usize)>) -> Option<Found> {
        let is_later = |found: &Found| previous.is_none_or(|previous| (found.hit.t, found.index) > previous);
        let rest = Self { from: previous.map_or(0.0, |(t, _)| t), ..*self };
        let (next, _) =
            rest.earliest(scene, |obstacle| Some(Found::new(obstacle, self.hit(obstacle)?)).filter(is_later));
        next.map(|next| self.without_buried_normal(scene, next))
    }

    /// The best that `find` gives, and whether another at the same time has a different normal.
    #[inline(always)]
    pub(super) fn earliest(
        &self,
        scene: &impl Scene,
        mut find: impl FnMut(&Obstacle) -> Option<Found>,
    ) -> (Option<Found>, bool) {
        // A later time may still round to `t`, and every time beyond f32's range does to its greatest value.
        let limit = |t: f32| f64::from(t.next_up());
        let (mut best, mut is_contested) = (None::<Found>, false);
        let path = Path { from: self.from, ..Path::new(&self.solid(), self.direction()) };
        scene.for_each_along(&path, limit(self.max_t), |obstacle| {
            if let Some(found) = find(&obstacle)
                && found.hit.t <= best.map_or(self.max_t, |best| best.hit.t)
            {
                is_contested = best.is_some_and(|best| {
                    best.hit.t == found.hit.t && (is_contested || best.hit.normal != found.hit.normal)
                });
                best = Some(best.filter(|best| best.rank() < found.rank()).unwrap_or(found));
            }
            limit(best.map_or(self.max_t, |best| best.hit.t))
        });
        (best, is_contested)
    }

    #[inline(always)]
    pub(super) fn solid(&self) -> Solid<'a> {
        if self.kind == Kind::Sweep { Solid::of(self.shape) } else { Solid::point(self.origin.to_f64()) }
    }

    #[inline(always)]
    pub(super) fn direction(&self) -> DVec2 {
        self.motion.to_f64()
    }

    #[inline(always)]
    pub(super) fn grazing(&self) -> Grazing {
        if self.kind == Kind::Ray { Grazing::Hits } else { Grazing::Misses }
    }

    /// The hit on `obstacle` if it were the only one.
    #[inline(always)]
    pub(super) fn hit(&self, obstacle: &Obstacle) -> Option<Hit> {
        let hit = match self.kind {
            Kind::Ray => Ray::new(self.origin, self.motion).cast_at(obstacle.shape),
            Kind::Sweep => sweep(self.shape, self.motion, obstacle.shape),
            Kind::RayFromSurface => self.hit_of(&self.solid(), obstacle),
        }?;
        self.if_solid(hit, obstacle)
    }

    /// `hit`, unless `obstacle` is not solid from that side.
    #[inline(always)]
    fn if_solid(&self, hit: Hit, obstacle: &Obstacle) -> Option<Hit> {
        match obstacle.one_way {
            None => Some(hit),
            Some(up) => self.one_way_hit(hit, obstacle, up.to_f64()),
        }
    }

    /// Where `solid` would hit `obstacle`, with no limit on the time.
    pub(super) fn hit_of(&self, solid: &Solid, obstacle: &Obstacle) -> Option<Hit> {
        let target = obstacle.solid();
        let entry = solid.entry(&target, self.direction(), self.grazing())?;
        Some(Hit::at(entry, solid, self.direction(), &target))
    }

    /// `hit`, if it comes from the side `up`. That is judged from a few ulps higher, so that what rests there counts
    /// as outside, and a hit on the very corner as one on the top.
    fn one_way_hit(&self, hit: Hit, obstacle: &Obstacle, up: DVec2) -> Option<Hit> {
        let skin = skin_of(&self.shape.bounds()).max(skin_of(&Aabb::new(hit.point, hit.point)));
        let raised = self.solid().translated(up * (skin.max_element() + f64::from(f32::MIN_POSITIVE)));
        let entry = raised.entry(&obstacle.solid(), self.direction(), self.grazing())?;
        let is_from_above = match entry.feature {
            Feature::Inside => false,
            Feature::Arc => entry.normal.dot(up) > 0.0 && self.direction().dot(up) < 0.0,
            Feature::Face | Feature::Corner => entry.normal.dot(up) > LEAST_TILT,
        };
        let has_own_normal = hit.t > 0.0 && hit.normal.to_f64().dot(up) > LEAST_TILT;
        is_from_above.then_some(if has_own_normal {
            hit
        } else {
            Hit { normal: narrow(entry.normal), ..hit }
        })
    }
}

/// A face that leans towards a direction by less than this is square to it: the end of a turned plank, say, whose
/// corners were rounded.
pub(crate) const LEAST_TILT: f64 = 1e-3;
