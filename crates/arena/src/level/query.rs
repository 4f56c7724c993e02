//! Questions about the level. The frequent ones try the proximity table first, and search the world only if they must.

use std::hint::black_box;

use collide::{BodyId, Circle, Contact, Filter, Ray, Shape};
use md3::glam::Vec2;

use super::{Level, NO_LAYER, OBSTACLE_LAYER, ProximityTable, RoundedBox, rounding_at};
use crate::BODY_RADIUS;

impl Level {
    /// Whether `shape` touches or overlaps an obstacle.
    pub fn meets_obstacle(&self, shape: &Shape) -> bool {
        self.world.intersects(shape, Filter::layers(OBSTACLE_LAYER))
    }

    /// The fraction of `motion` at which `circle` meets an obstacle.
    pub fn sweep_obstacles(&self, circle: Circle, motion: Vec2) -> Option<f32> {
        self.world.sweep(&circle, motion, Filter::layers(OBSTACLE_LAYER)).map(|found| found.hit.t)
    }

    /// Whether no obstacle lies between two points.
    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.world.cast_ray(Ray::new(from, to - from), 1.0, Filter::layers(OBSTACLE_LAYER)).is_none()
    }

    /// Calls `visit` with the contact of `circle` with each blocker that it meets.
    pub fn for_each_contact(&self, circle: Circle, mut visit: impl FnMut(Contact)) {
        self.world.for_each_intersecting(&circle, Filter::ALL, |id| {
            if let Some(shape) = self.world.shape(id)
                && let Some(contact) = circle.contact(&shape)
            {
                visit(contact);
            }
        });
    }

    /// The index and the proxy of each blocker that may be within `distance` of `point`. `None` if the table cannot
    /// tell.
    #[inline]
    fn blockers_near(
        &self,
        point: Vec2,
        distance: f32,
    ) -> Option<impl Iterator<Item = (usize, &RoundedBox)>> {
        let listed = self.proximity.near(point).filter(|_| distance <= ProximityTable::REACH)?;
        Some(listed.iter().map(|&blocker| (blocker as usize, &self.proxies[blocker as usize])))
    }

    /// Brings the blockers near these places into the cache. Asked about one at a time, each place would wait for its
    /// own three misses; here they overlap.
    #[inline]
    pub fn prefetch(&self, points: impl Iterator<Item = Vec2>) {
        for point in points {
            for blocker in self.proximity.first_two(point) {
                black_box(self.proxies[blocker as usize].radius);
            }
        }
    }

    /// Whether a body at `position` is sure to meet no blocker in `motion`. False only means that it may.
    #[inline]
    pub fn is_open(&self, position: Vec2, motion: Vec2) -> bool {
        let middle = position + motion / 2.0;
        let reach = BODY_RADIUS + motion.abs().element_sum() / 2.0;
        let Some(mut near) = self.blockers_near(middle, reach) else { return false };
        !near.any(|(_, proxy)| proxy.is_within(reach, middle))
    }

    /// How far a body at `position` can go in any direction, and be sure to meet no blocker.
    pub fn clearance(&self, position: Vec2) -> f32 {
        let Some(near) = self.blockers_near(position, 0.0) else { return 0.0 };
        let nearest = near.map(|(_, proxy)| proxy.distance(position)).fold(ProximityTable::REACH, f32::min);
        (nearest - BODY_RADIUS).max(0.0)
    }

    /// Whether a body at `position` would meet a blocker in `motion`. Bots steer by it even where nothing is solid.
    pub fn is_blocked(&self, position: Vec2, motion: Vec2) -> bool {
        let body = Circle::new(position, BODY_RADIUS);
        let half = motion / 2.0;
        let middle = position + half;
        let Some(mut near) = self.blockers_near(middle, BODY_RADIUS + half.abs().max_element()) else {
            return self.world.sweep(&body, motion, Filter::ALL).is_some();
        };
        let stops = |id: BodyId| {
            self.is_present(id)
                && self.world.shape(id).is_some_and(|shape| body.sweep(motion, &shape).is_some())
        };
        near.any(|(blocker, proxy)| {
            proxy.may_be_near_segment(BODY_RADIUS, middle, half) && stops(self.ids[blocker])
        })
    }

    /// Whether a body fits at `position`, inside the arena and clear of every blocker.
    pub fn has_room(&self, position: Vec2) -> bool {
        self.has_room_within(self.size, position)
    }

    /// What [`has_room`](Self::has_room) would say if the arena were only `size`.
    pub fn has_room_within(&self, size: Vec2, position: Vec2) -> bool {
        let is_inside = position.abs().cmple(size / 2.0 - BODY_RADIUS).all();
        let body = Circle::new(position, BODY_RADIUS - rounding_at(size));
        let blocks = |id: BodyId| match self.instances.get(id.index()) {
            Some(obstacle) => obstacle.is_on_floor(size),
            None => self.is_present(id),
        };
        is_inside && (self.is_open(position, Vec2::ZERO) || !self.world.intersects(&body, blocks))
    }

    /// False for a still actor that is dead, and true for every other blocker.
    #[inline]
    fn is_present(&self, id: BodyId) -> bool {
        self.world.layers(id) != Some(NO_LAYER)
    }
}
