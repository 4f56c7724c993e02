use glam::Vec2;

use super::filter::Rule;
use super::{BodyFilter, BodyId, Motion, World};
use crate::shape::Aabb;
use crate::slide::{Obstacle, Path, Scene};

/// The bodies of a world that a filter lets through. An obstacle's index is its slot.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(super) world: &'a World,
    pub(super) rule: Rule<'a>,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(world: &'a World, filter: &'a impl BodyFilter) -> Self {
        Self { world, rule: filter.rule() }
    }

    #[inline(always)]
    pub fn id(&self, slot: usize) -> BodyId {
        self.world.bodies.id(slot)
    }

    #[inline(always)]
    pub fn obstacle(&self, slot: usize) -> Obstacle<'a> {
        self.world.bodies.obstacle(slot)
    }

    #[inline(always)]
    pub fn bounds(&self, slot: usize) -> &'a Aabb {
        &self.world.bodies.tree.bounds()[slot]
    }

    /// The slot of `body`, if a query could find it.
    #[inline]
    pub fn find(&self, body: BodyId) -> Option<usize> {
        self.world.bodies.slot_of(body).filter(|&slot| !self.bounds(slot).is_empty() && self.sees(slot))
    }

    /// Whether the filter lets the body in `slot` through.
    #[inline(always)]
    pub fn sees(&self, slot: usize) -> bool {
        self.world.bodies.tree.layers(slot) & self.rule.layers != 0 && self.accepts(slot)
    }

    /// Tells the world that a mover has stepped, and returns its time.
    #[inline(always)]
    pub fn note_step(&self) -> u64 {
        self.world.trails.note_step();
        self.time()
    }

    /// How many moves the world has seen since a mover first stepped.
    #[inline(always)]
    pub fn time(&self) -> u64 {
        self.world.time
    }

    /// Whether the body in `slot` has done anything after `time`.
    #[inline(always)]
    pub fn has_moved_since(&self, slot: usize, time: u64) -> bool {
        self.world.trails.has_moved_since(slot, time)
    }

    /// No body has gone farther than this along an axis after `time`.
    #[inline(always)]
    pub fn longest_move_since(&self, time: u64) -> f32 {
        self.world.trails.longest_move(time, self.time())
    }

    /// All that the body in `slot` has done after `time`, if anything.
    #[inline]
    pub fn motion_since(&self, slot: usize, time: u64) -> Option<Motion> {
        self.world.trails.since(slot, time)
    }

    /// The velocity of the surface of `body`, if that is a conveyor.
    #[inline]
    pub fn conveyor(&self, body: BodyId) -> Option<Vec2> {
        self.world.conveyor(body)
    }

    /// The same view less the bodies that fail `test`. It must be the view of a [`Filter`](super::Filter).
    #[inline]
    pub fn narrowed(self, test: &'a dyn Fn(BodyId) -> bool) -> Self {
        Self { rule: self.rule.with_test(test), ..self }
    }

    /// Whether `test` holds for a slot whose bounds intersect `area`. It stops at the first.
    #[inline(always)]
    pub fn any_near(&self, area: &Aabb, mut test: impl FnMut(usize) -> bool) -> bool {
        self.world.bodies.tree.any_near(
            area,
            self.rule.layers,
            #[inline(always)]
            |slot| self.accepts(slot) && test(slot),
        )
    }

    #[inline(always)]
    pub(super) fn accepts(&self, slot: usize) -> bool {
        self.rule.accepts(|| self.id(slot))
    }

    #[inline(never)]
    fn visit_near(&self, area: &Aabb, visit: &mut dyn FnMut(Obstacle)) {
        self.any_near(area, |slot| {
            visit(self.obstacle(slot));
            false
        });
    }

    #[inline(never)]
    fn visit_along(&self, path: &Path, limit: f64, visit: &mut dyn FnMut(Obstacle) -> f64) {
        let mut latest = limit as f32;
        self.world.bodies.tree.for_each_along(path, limit, self.rule.layers, |slot| {
            if self.accepts(slot) {
                latest = visit(self.obstacle(slot)) as f32;
            }
            latest
        });
    }
}

/// The searches are compiled once, not for each of the many closures that casts and slides pass in.
impl Scene for View<'_> {
    fn count(&self) -> usize {
        self.world.len
    }

    #[inline(always)]
    fn for_each_near(&self, area: &Aabb, mut visit: impl FnMut(Obstacle)) {
        self.visit_near(area, &mut visit);
    }

    #[inline(always)]
    fn for_each_along(&self, path: &Path, limit: f64, mut visit: impl FnMut(Obstacle) -> f64) {
        self.visit_along(path, limit, &mut visit);
    }
}
