//! Keeps casts from reporting the faces between shapes that abut, and from slipping between such shapes.
//!
//! Shapes are tested one at a time, so none knows which of its faces a neighbour covers. Usually that is no matter,
//! as the surface is met first. It matters in three cases, each rare enough to be looked into only when it arises:
//!
//! - A hit exactly on a seam reaches the surface and the face below it at the same time.
//! - A shape that starts sunk into one tile is already level with the side of the next.
//! - A point can follow a seam, only ever touching the shapes on both sides of it.

use super::cast::{Cast, Found};
use super::{Obstacle, Scene, skin_of};
use crate::dvec2::{DVec2, ToF64, max};
use crate::minkowski::{Entry, Feature, Grazing, Nearest, Solid, narrow};
use crate::query::intersects;
use crate::{Aabb, Hit};

/// A step far below what f32 can show and far above f64's rounding, as a fraction of the coordinates.
const STEP: f64 = 1e-9;

/// What is this fraction of a step apart is touching.
const TOUCH_PER_STEP: f64 = 1.0 / 1024.0;

/// A shape that is sunk by less than this fraction of its size is taken to be on the surface.
const SHALLOW: f64 = 0.25;

/// The checks set each neighbour against each other one. With more than this many in one place they are a heap and not
/// a surface, and are taken one at a time.
const MAX_NEIGHBOURS: usize = 256;

/// [`Found::demerit`]s.
const GRAZED: u8 = 1;
const BURIED: u8 = 2;

impl Cast<'_> {
    /// [`first`](Self::first), with every check made.
    #[cold]
    pub(super) fn first_exposed(&self, scene: &impl Scene) -> Option<Found> {
        let plain = self.earliest(scene, |obstacle| Some(Found::new(obstacle, self.hit(obstacle)?))).0;
        let is_heaped = |t: f32| {
            let mut count = 0;
            scene.for_each_near(&self.at(t.into()).0.bounds(), |_| count += 1);
            count > MAX_NEIGHBOURS
        };
        if is_heaped(0.0) || plain.is_some_and(|plain| is_heaped(plain.hit.t)) {
            return plain;
        }
        let is_sweep = self.grazing() == Grazing::Misses;
        let way_out = if is_sweep { way_out(scene, &self.solid(), |_| true) } else { None };
        let find = |obstacle: &Obstacle| {
            let mut found = match self.hit(obstacle) {
                Some(hit) => Found::new(obstacle, hit),
                None if is_sweep && !self.solid().has_area() => self.blocked_graze(scene, obstacle)?,
                None => return None,
            };
            if let Some(way_out) = way_out {
                found.hit = self.as_from_the_surface(scene, obstacle, found.hit, way_out)?;
            }
            Some(found)
        };
        let (first, is_contested) = self.earliest(scene, find);
        if !is_contested {
            return first;
        }
        let judge = |obstacle: &Obstacle| {
            let found =
                find(obstacle).filter(|found| first.is_some_and(|first| first.hit.t == found.hit.t))?;
            Some(Found {
                demerit: found.demerit + BURIED * u8::from(self.is_buried(scene, obstacle)),
                ..found
            })
        };
        self.earliest(scene, judge).0
    }

    /// A ray that is in solid ground when it reaches a shape has no face to report. As for one that starts inside,
    /// its normal is against its direction.
    pub(super) fn without_buried_normal(&self, scene: &impl Scene, mut found: Found) -> Found {
        let mut is_buried = false;
        scene.for_each_near(&around(found.hit.point), |obstacle| {
            is_buried |=
                obstacle.index == found.index && found.hit.t > 0.0 && self.is_buried(scene, &obstacle);
        });
        if is_buried {
            found.hit.normal = narrow(-self.direction().normalize_or(DVec2::X));
        }
        found
    }

    /// The moving shape at the time `t`, and a [`STEP`] there.
    fn at(&self, t: f64) -> (Solid<'_>, f64) {
        let travel = self.direction() * t;
        let size = skin_of(&self.shape.bounds()).max_element() / f64::from(f32::EPSILON);
        let scale = size + max(travel.abs().max_element(), self.direction().abs().max_element() * 1e-3);
        (self.solid().translated(travel), scale * STEP)
    }

    /// Whether what else is at the place of the hit leaves no room to stand against the face, on either side.
    fn is_buried(&self, scene: &impl Scene, obstacle: &Obstacle) -> bool {
        let target = obstacle.solid();
        let Some(entry) = self.solid().entry(&target, self.direction(), Grazing::Hits) else { return true };
        if entry.feature == Feature::Inside {
            return false;
        }
        let (there, step) = self.at(entry.t);
        let (along, touch) = (entry.normal.perp() * step, step * TOUCH_PER_STEP);
        let point = Solid::point(target.boundary_point(entry.normal, &there));
        let has_room = |along: DVec2| {
            let (beside, mut is_covered) = (there.translated(along + entry.normal * touch), false);
            scene.for_each_near(&beside.bounds(), |other| {
                is_covered |= other.index != obstacle.index
                    && (other.one_way.is_none() || self.hit(&other).is_some())
                    && beside.nearest(&other.solid()).distance < 0.0
                    && point.nearest(&other.solid()).distance <= touch;
            });
            !is_covered
        };
        let is_on_the_face = |along: DVec2| there.translated(along).nearest(&target).distance.abs() <= touch;
        ![along, -along].into_iter().any(|along| is_on_the_face(along) && has_room(along))
    }

    /// For a shape that starts in an overlap: `hit`, or if that is in a seam just under the surface, the hit that the
    /// shape would have had from the surface.
    fn as_from_the_surface(
        &self,
        scene: &impl Scene,
        obstacle: &Obstacle,
        hit: Hit,
        at_start: Nearest,
    ) -> Option<Hit> {
        let (point, rounding) = (Solid::point(hit.point.to_f64()), skin_of(&around(hit.point)).max_element());
        let abuts = |other: &Obstacle| {
            let touches = |solid: &Solid| solid.nearest(&other.solid()).distance.abs() <= rounding;
            other.index != obstacle.index && touches(&point) && touches(&obstacle.solid())
        };
        let mut is_in_a_seam = false;
        scene.for_each_solid_near(&around(hit.point), |other| is_in_a_seam |= abuts(&other));
        let (there, step) = self.at(hit.t.into());
        let is_across = |way: &Nearest| way.normal.dot(hit.normal.to_f64()).abs() < 1.0 - 1e-12;
        let way = way_out(scene, &there, abuts).filter(is_across).unwrap_or(at_start);
        let lift = way.normal * (step - way.distance);
        let surfaces =
            || way_out(scene, &there.translated(lift), |_| true).is_none_or(|way| -way.distance <= rounding);
        let is_shallow = step - way.distance < self.solid().width(way.normal) * SHALLOW;
        if !(is_in_a_seam && is_across(&way) && is_shallow && surfaces()) {
            return Some(hit);
        }
        let raised = self.hit_of(&self.solid().translated(lift), obstacle)?;
        Some(Hit { t: raised.t.max(hit.t), ..raised })
    }

    /// Where a shape with no area first touches `obstacle`, if it can go no further from there.
    fn blocked_graze(&self, scene: &impl Scene, obstacle: &Obstacle) -> Option<Found> {
        let (target, ahead) = (obstacle.solid(), self.direction().try_normalize()?);
        let head_on = Entry { t: 0.0, normal: -ahead, feature: Feature::Inside };
        let entry = match self.solid().entry(&target, self.direction(), Grazing::Hits) {
            Some(entry) if entry.normal.dot(ahead) < -STEP => entry,
            Some(entry) => Entry { t: entry.t, ..head_on },
            None => intersects(self.shape, obstacle.shape).then_some(head_on)?,
        };
        let (there, step) = self.at(entry.t);
        let touch = step * TOUCH_PER_STEP;
        // A start between two corners may be the way out, so at the start only a seam that goes on is closed.
        let there = there.translated(ahead * if entry.t == 0.0 { step } else { 0.0 });
        let sides_of = |other: &Obstacle| {
            let sides = [ahead.perp(), -ahead.perp()]
                .map(|side| other.solid().reach(side) + there.reach(-side) > touch);
            (entry.t > 0.0 || sides != [true; 2]).then_some(sides)
        };
        if obstacle.one_way.is_some() || entry.t > f64::from(self.max_t) || sides_of(obstacle).is_none() {
            return None;
        }
        let (mut is_hit, mut left, mut right) = (false, false, false);
        scene.for_each_solid_near(&there.bounds().union(&around(narrow(there.boxed().min))), |other| {
            if there.nearest(&other.solid()).distance <= touch {
                let sides = sides_of(&other).unwrap_or_default();
                (is_hit, left, right) =
                    (is_hit || self.hit(&other).is_some(), left | sides[0], right | sides[1]);
            }
        });
        let is_pinched = left && right && self.solid().width(ahead.perp()) <= touch;
        let hit = Hit::at(entry, &self.solid(), self.direction(), &target);
        (is_hit || is_pinched).then_some(Found { index: obstacle.index, hit, demerit: GRAZED })
    }
}

/// The way out of the deepest overlap of `shape` with the obstacles that `counts`.
pub(super) fn way_out(
    scene: &impl Scene,
    shape: &Solid,
    counts: impl Fn(&Obstacle) -> bool,
) -> Option<Nearest> {
    let mut deepest: Option<(Nearest, usize)> = None;
    scene.for_each_solid_near(&shape.bounds(), |obstacle| {
        let way = shape.nearest(&obstacle.solid());
        if way.distance < 0.0
            && deepest.is_none_or(|(best, first)| (way.distance, obstacle.index) < (best.distance, first))
            && counts(&obstacle)
        {
            deepest = Some((way, obstacle.index));
        }
    });
    deepest.map(|(way, _)| way)
}

/// Everywhere that `point` may have been before it was rounded.
fn around(point: glam::Vec2) -> Aabb {
    Aabb::new(
        [point.x.next_down(), point.y.next_down()].into(),
        [point.x.next_up(), point.y.next_up()].into(),
    )
}
