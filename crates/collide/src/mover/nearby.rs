//! The bodies around a mover. A step makes several short casts, and one search of the tree serves them all.

use glam::Vec2;

use super::{MoverSlider, Surface};
use crate::index::meet;
use crate::math::DVec2;
use crate::math::lanes::{passing, set_bits};
use crate::shape::Aabb;
use crate::slide::{Obstacle, Path, Scene, Stop};
use crate::world::View;

/// The most bodies that are gathered: one for each bit of a `u32`.
const MAX_GATHERED: usize = 32;

/// The slots of all the bodies in an area.
pub(super) struct Gathered {
    /// The area is NaN if its bodies did not fit.
    area: Aabb,
    slots: [u32; MAX_GATHERED],
    count: usize,
}

impl Gathered {
    /// The bodies in `area` that `view` lets through.
    #[inline]
    pub fn search(view: &View, area: Aabb) -> Self {
        let mut gathered = Self::new(area);
        view.any_near(&area, |slot| !gathered.add(slot));
        gathered
    }

    /// No slots yet. All those in `area` must be added.
    #[inline(always)]
    pub fn new(area: Aabb) -> Self {
        Self { area, slots: [0; MAX_GATHERED], count: 0 }
    }

    /// Whether `area` is known to have no body in it.
    #[inline(always)]
    pub fn has_nothing_in(&self, area: &Aabb) -> bool {
        self.count == 0 && self.area.contains(area)
    }

    #[inline(always)]
    pub fn area(&self) -> Aabb {
        self.area
    }

    /// Adds `slot`, and says whether there was room for it.
    #[inline(always)]
    pub fn add(&mut self, slot: usize) -> bool {
        let Some(room) = self.slots.get_mut(self.count) else {
            self.area = Aabb::new(Vec2::NAN, Vec2::NAN);
            return false;
        };
        *room = slot as u32;
        self.count += 1;
        true
    }
}

/// A view that answers from what was gathered where it can.
#[derive(Clone, Copy)]
pub(super) struct Nearby<'a> {
    pub view: &'a View<'a>,
    pub gathered: &'a Gathered,
    /// Which bodies to pass through.
    pub ignores: Option<&'a dyn Fn(&Obstacle) -> bool>,
}

impl Nearby<'_> {
    #[inline(always)]
    pub fn is_ignored(&self, obstacle: &Obstacle) -> bool {
        self.ignores.is_some_and(|ignores| ignores(obstacle))
    }

    /// Visits the bodies in `area`, or returns false if they were not all gathered.
    #[inline(always)]
    fn try_for_each_near(&self, area: &Aabb, mut visit: impl FnMut(Obstacle)) -> bool {
        if !self.gathered.area.contains(area) {
            return false;
        }
        let slots = &self.gathered.slots[..self.gathered.count];
        for at in set_bits(passing(slots, |slot| meet(self.view.bounds(slot as usize), area))) {
            let obstacle = self.view.obstacle(slots[at] as usize);
            if !self.is_ignored(&obstacle) {
                visit(obstacle);
            }
        }
        true
    }
}

impl MoverSlider<'_> {
    /// The surface at which the mover has come to `stop`, at the offset `at`.
    #[inline]
    pub(super) fn surface(&self, stop: &Stop, at: DVec2) -> Surface {
        Surface::new(self.scene.view, stop.obstacle, stop.normal, &self.start.translated(at))
    }
}

impl Scene for Nearby<'_> {
    fn count(&self) -> usize {
        self.view.count()
    }

    #[inline(always)]
    fn for_each_near(&self, area: &Aabb, mut visit: impl FnMut(Obstacle)) {
        if !self.try_for_each_near(area, &mut visit) {
            self.view.for_each_near(area, |obstacle| {
                if !self.is_ignored(&obstacle) {
                    visit(obstacle);
                }
            });
        }
    }

    #[inline(always)]
    fn for_each_along(&self, path: &Path, mut limit: f64, mut visit: impl FnMut(Obstacle) -> f64) {
        let area = path.bounds(limit, 0.0);
        if !area.is_some_and(|area| self.try_for_each_near(&area, |obstacle| _ = visit(obstacle))) {
            self.view.for_each_along(path, limit, |obstacle| {
                if !self.is_ignored(&obstacle) {
                    limit = visit(obstacle);
                }
                limit
            });
        }
    }
}
