//! The first hit of a ray or a sweep.

use glam::Vec2;

use super::seams::{may_be_at_a_corner, may_pass_a_corner};
use super::{MIN_TILT, Obstacle, Path, Scene, skin_of};
use crate::math::{DVec2, ToF64, narrow};
use crate::query::minkowski::{DShape, Feature, Grazing};
use crate::query::{Hit, Ray, overlaps, sweep};
use crate::shape::{Aabb, ShapeRef};

/// Hits whose points are nearer than this fraction of their coordinates are at one place.
const SAME_PLACE: f32 = 64.0 * f32::EPSILON;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Hits what [`Ray::cast`] does.
    Ray,
    /// Hits what [`Aabb::sweep`] does.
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
    pub(super) origin: Vec2,
    pub(super) motion: Vec2,
    pub(super) max_t: f32,
    /// Hits before this time need not be found.
    pub(super) min_t: f32,
}

/// A hit on the obstacle at `index`.
#[derive(Clone, Copy)]
pub(crate) struct SceneHit {
    pub index: usize,
    pub hit: Hit,
    /// Among hits at one time, the one with the least penalty goes first.
    pub(super) penalty: u8,
}

impl SceneHit {
    #[inline(always)]
    pub(super) fn new(obstacle: &Obstacle, hit: Hit) -> Self {
        Self { index: obstacle.index, hit, penalty: 0 }
    }

    /// Whether `other` is on another face at the same place.
    #[inline]
    fn is_beside(&self, other: &Self) -> bool {
        let gap = (other.hit.point - self.hit.point).abs().element_sum();
        gap <= self.hit.point.abs().element_sum() * SAME_PLACE && self.hit.normal != other.hit.normal
    }

    #[inline(always)]
    fn rank(&self) -> (f32, u8, usize) {
        (self.hit.t, self.penalty, self.index)
    }
}

/// The result of [`Cast::earliest`].
pub(super) struct Earliest {
    pub found: Option<SceneHit>,
    /// Whether another hit at the same time has a different normal.
    pub is_contested: bool,
    /// Whether two obstacles were hit at one place, where rounding a point out of one may put it in the other.
    pub is_in_a_corner: bool,
}

/// What testing the obstacles one at a time shows of a cast's first hit.
enum Glance {
    Sure(Option<SceneHit>),
    /// The hit is right, but its point may have rounded to beyond a wall.
    ByAWall(Option<SceneHit>),
    /// A buried face may be the first thing met. That happens only in a tie, from an overlap, at a corner or with no area.
    Doubtful,
}

impl<'a> Cast<'a> {
    #[inline(always)]
    pub fn ray(Ray { origin, direction }: Ray, max_t: f32) -> Option<Self> {
        let shape = ShapeRef::point(origin);
        let cast = Self { kind: Kind::Ray, shape, origin, motion: direction, max_t, min_t: 0.0 };
        (origin.is_finite() && direction.is_finite() && max_t >= 0.0).then_some(cast)
    }

    #[inline(always)]
    pub fn ray_from_surface(ray: Ray, max_t: f32) -> Option<Self> {
        Some(Self { kind: Kind::RayFromSurface, ..Self::ray(ray, max_t)? })
    }

    #[inline(always)]
    pub fn sweep(shape: ShapeRef<'a>, motion: Vec2) -> Option<Self> {
        let cast = Self { kind: Kind::Sweep, shape, origin: Vec2::ZERO, motion, max_t: 1.0, min_t: 0.0 };
        (!shape.is_empty() && motion.is_finite()).then_some(cast)
    }

    /// The earliest hit on a face that is not buried. Of several at one time, it is the one with the lowest index.
    #[inline(always)]
    pub fn first(&self, scene: &impl Scene) -> Option<SceneHit> {
        let glance = match self.kind {
            Kind::Ray => self.glance_of_a_ray(scene),
            Kind::Sweep if self.dshape().has_area() => self.glance_of_a_shape(scene),
            Kind::Sweep | Kind::RayFromSurface => Glance::Doubtful,
        };
        match glance {
            Glance::Sure(found) => found,
            Glance::ByAWall(found) => Some(self.on_the_near_side(scene, found?)),
            Glance::Doubtful => self.first_with_every_check(scene),
        }
    }

    #[inline(always)]
    fn glance_of_a_ray(&self, scene: &impl Scene) -> Glance {
        let ray = Ray::new(self.origin, self.motion);
        let mut is_by_a_corner = false;
        let mut is_by_a_segment = false;
        let first = self.earliest(scene, |obstacle| {
            is_by_a_corner |= may_pass_a_corner(ray.origin, ray.direction, obstacle.shape);
            is_by_a_segment |= obstacle.shape.is_convex() && !obstacle.dshape().has_area();
            self.if_solid(scene, ray.cast_at(obstacle.shape)?, obstacle)
        });
        if first.is_contested || is_by_a_corner {
            Glance::Doubtful
        } else if first.is_in_a_corner || is_by_a_segment {
            Glance::ByAWall(first.found)
        } else {
            Glance::Sure(first.found)
        }
    }

    #[inline(always)]
    fn glance_of_a_shape(&self, scene: &impl Scene) -> Glance {
        let Self { shape, motion, .. } = *self;
        let mut starts_sunk = false;
        let mut is_on_a_corner = false;
        let first = self.earliest(scene, |obstacle| {
            starts_sunk |= obstacle.one_way.is_none() && overlaps(shape, obstacle.shape);
            let hit = sweep(shape, motion, obstacle.shape)?;
            is_on_a_corner |= may_be_at_a_corner(hit.point, obstacle.shape);
            self.if_solid(scene, hit, obstacle)
        });
        let Some(found) = first.found else { return Glance::Sure(None) };
        let may_be_in_a_seam = match (is_on_a_corner, starts_sunk) {
            (false, false) => false,
            (true, true) => true,
            _ => self.has_company(scene, &found),
        };
        if first.is_contested || may_be_in_a_seam {
            Glance::Doubtful
        } else if first.is_in_a_corner {
            Glance::ByAWall(first.found)
        } else {
            Glance::Sure(first.found)
        }
    }

    fn first_with_every_check(&self, scene: &impl Scene) -> Option<SceneHit> {
        let found = self.first_exposed(scene).map(|found| self.on_the_near_side(scene, found));
        match self.point() {
            Some(start) if self.kind == Kind::Sweep => self.with_a_safe_stop(scene, start, found),
            _ => found,
        }
    }

    /// The best of the hits that `find` gives.
    #[inline(always)]
    pub(super) fn earliest(
        &self,
        scene: &impl Scene,
        mut find: impl FnMut(&Obstacle) -> Option<SceneHit>,
    ) -> Earliest {
        // A later time may still round to `t`, and every time beyond f32's range does to its greatest value.
        let limit = |t: f32| f64::from(t.next_up());
        let path = Path { from: self.min_t, ..Path::new(&self.dshape(), self.direction()) };
        let mut best: Option<SceneHit> = None;
        let mut is_contested = false;
        let mut is_in_a_corner = false;
        let mut nearest_t = self.max_t;
        scene.for_each_along(&path, limit(nearest_t), |obstacle| {
            let Some(found) = find(&obstacle) else { return limit(nearest_t) };
            is_in_a_corner |= best.is_some_and(|best| found.is_beside(&best));
            if found.hit.t <= nearest_t {
                nearest_t = found.hit.t;
                is_contested = best.is_some_and(|best| {
                    best.hit.t == found.hit.t && (is_contested || best.hit.normal != found.hit.normal)
                });
                best = Some(best.filter(|best| best.rank() < found.rank()).unwrap_or(found));
            }
            limit(nearest_t)
        });
        Earliest { found: best, is_contested, is_in_a_corner }
    }

    /// Whether touching counts as a hit, and so does starting inside.
    pub(super) fn is_ray(&self) -> bool {
        self.kind == Kind::Ray
    }

    /// Where the cast starts, if what moves is a point.
    pub(super) fn point(&self) -> Option<DVec2> {
        let shape = self.dshape().boxed();
        (shape.size() == DVec2::ZERO).then_some(shape.min)
    }

    /// The moving shape at its start.
    #[inline(always)]
    pub(super) fn dshape(&self) -> DShape<'a> {
        if self.kind == Kind::Sweep { DShape::of(self.shape) } else { DShape::point(self.origin.to_f64()) }
    }

    #[inline(always)]
    pub(super) fn direction(&self) -> DVec2 {
        self.motion.to_f64()
    }

    #[inline(always)]
    pub(super) fn grazing(&self) -> Grazing {
        if self.kind == Kind::Ray { Grazing::Hits } else { Grazing::Misses }
    }

    /// The hit on `obstacle` if that were the only one.
    #[inline(always)]
    pub(super) fn hit(&self, scene: &impl Scene, obstacle: &Obstacle) -> Option<SceneHit> {
        let hit = match self.kind {
            Kind::Ray => Ray::new(self.origin, self.motion).cast_at(obstacle.shape),
            Kind::Sweep => sweep(self.shape, self.motion, obstacle.shape),
            Kind::RayFromSurface => self.hit_of(&self.dshape(), obstacle),
        }?;
        self.if_solid(scene, hit, obstacle)
    }

    /// Where `shape` would hit `obstacle`, with no limit on the time.
    pub(super) fn hit_of(&self, shape: &DShape, obstacle: &Obstacle) -> Option<Hit> {
        let target = obstacle.dshape();
        let entry = shape.entry(&target, self.direction(), self.grazing())?;
        Some(Hit::at(entry, shape, self.direction(), &target))
    }

    /// `hit`, unless `obstacle` is not solid from that side.
    #[inline(always)]
    pub(super) fn if_solid(&self, scene: &impl Scene, hit: Hit, obstacle: &Obstacle) -> Option<SceneHit> {
        let hit = match obstacle.one_way {
            None => hit,
            Some(up) => self.one_way_hit(scene, hit, obstacle, up.to_f64())?,
        };
        Some(SceneHit::new(obstacle, hit))
    }

    /// `hit`, if it comes from the side `up`. That is judged from a few ulps higher, so that what rests there counts
    /// as outside, and a hit on the very corner as one on the top.
    fn one_way_hit(&self, scene: &impl Scene, hit: Hit, obstacle: &Obstacle, up: DVec2) -> Option<Hit> {
        let skin = skin_of(&self.shape.bounds()).max(skin_of(&Aabb::new(hit.point, hit.point)));
        let raised = self.dshape().translated(up * (skin.max_element() + f64::from(f32::MIN_POSITIVE)));
        // A point only ever touches a segment, even as it crosses it.
        let has_area = raised.has_area() || obstacle.dshape().has_area();
        let grazing = if has_area { self.grazing() } else { Grazing::Hits };
        let entry = raised.entry(&obstacle.dshape(), self.direction(), grazing)?;
        let is_from_above = match entry.feature {
            Feature::Inside => false,
            Feature::Arc => entry.normal.dot(up) > 0.0 && self.direction().dot(up) < 0.0,
            Feature::Face | Feature::Corner => entry.normal.dot(up) > MIN_TILT,
        };
        let keeps_its_normal = hit.t > 0.0 && hit.normal.to_f64().dot(up) > MIN_TILT;
        let normal = if keeps_its_normal { hit.normal } else { narrow(entry.normal) };
        let arrived = raised.translated(self.direction() * entry.t);
        let is_inner = || scene.is_inner_face(obstacle, entry.normal, &arrived, skin.max_element());
        (is_from_above && !is_inner()).then_some(Hit { normal, ..hit })
    }
}
