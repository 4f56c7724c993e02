//! The floor, its edge and what stands on it: everything that stops a body without giving way.

pub(crate) mod layout;
pub(crate) mod proximity;

use std::hint::black_box;

use collide::{Aabb, AnyShape, BodyId, Circle, Contact, Filter, Mover, MoverSettings, Obstacles, Ray, World};
use md3::Angle;
use md3::glam::Vec2;

use crate::actor::body::Body;
use crate::level::layout::{Instance, Layout};
use crate::level::proximity::{Hull, Proximity, REACH};
use crate::{BODY_RADIUS, Obstacle};

/// Thick enough that no push ends behind a wall.
const WALL_THICKNESS: f32 = 4096.0;
/// Where obstacles lie on each other more deeply than this, their pairs with actors are too many to list.
const DEEPEST_OBSTACLES: f32 = 48.0;

// The world's layers. A still actor that is dead is in none.
const OBSTACLE: u32 = 1;
const WALL_OR_STILL: u32 = 2;

pub struct Level {
    size: Vec2,
    solid: bool,
    /// The obstacles, the four walls and the bodies of still actors, in that order. Sliding along all of them at
    /// once is what keeps a body calm in a corner between two kinds.
    world: World,
    /// Of those, in the same order.
    ids: Vec<BodyId>,
    listed: Vec<Obstacle>,
    instances: Vec<Instance>,
    /// Of each instance, on the newest tick.
    shapes: Vec<AnyShape>,
    /// Of each instance, a box that it never leaves. So this index stays as it is while they move.
    ranges: Obstacles,
    /// The instances that move.
    moving: Vec<usize>,
    obstacles_are_piled: bool,
    first_still: usize,
    /// A still actor has died or come back since its layers were set.
    stills_are_stale: bool,
    /// Of each body in the world. Each holds it on the newest tick and on the next.
    hulls: Vec<Hull>,
    proximity: Proximity,
}

impl Level {
    /// As it is after `tick` ticks. `bodies` must include every still one.
    pub fn new<'a>(
        size: Vec2,
        solid: bool,
        layout: &Layout,
        tick: u64,
        bodies: impl Iterator<Item = &'a Body> + Clone,
    ) -> Self {
        let (listed, instances, mut world) = (layout.obstacles.clone(), layout.instances(size), World::new());
        let listed_shapes: Vec<_> = listed.iter().map(|obstacle| obstacle.shape_at(tick as f64)).collect();
        let shapes: Vec<_> =
            instances.iter().map(|at| listed_shapes[at.listed].translated(at.offset)).collect();
        let mut moving: Vec<_> =
            (0..shapes.len()).filter(|&index| listed[instances[index].listed].motion.is_some()).collect();
        moving.sort_by_key(|&index| instances[index].listed);
        let ranges: Vec<_> = instances.iter().map(|instance| instance.range).collect();

        let stills = bodies.clone().filter(|body| body.still).map(|body| AnyShape::Circle(body.circle()));
        let (first_still, others) =
            (shapes.len() + 4, walls(size).into_iter().map(AnyShape::Aabb).chain(stills));
        let layered = shapes
            .iter()
            .map(|&shape| (shape, OBSTACLE))
            .chain(others.clone().map(|shape| (shape, WALL_OR_STILL)));
        let margin = Self::hull_margin(size);
        let (ids, hulls) =
            layered.map(|(shape, layers)| (world.insert(shape, layers), Hull::of(&shape, margin))).unzip();
        let all_ranges = ranges.iter().copied().chain(others.map(|shape| shape.bounds()));
        let proximity = Proximity::new(size, all_ranges.map(|range| range.expanded(margin)));
        let mut level = Self {
            size,
            solid,
            world,
            listed,
            instances,
            shapes,
            obstacles_are_piled: mean_depth(&ranges, size) > DEEPEST_OBSTACLES,
            ranges: Obstacles::new(ranges),
            moving,
            ids,
            first_still,
            stills_are_stale: true,
            hulls,
            proximity,
        };
        level.move_obstacles(tick);
        level.update_stills(bodies);
        level
    }

    /// Moves the obstacles to where they are after `tick` ticks.
    pub fn move_obstacles(&mut self, tick: u64) {
        // Copies of an obstacle move alike.
        let mut placed = (usize::MAX, AnyShape::Aabb(Aabb::EMPTY), 0.0);
        for &index in &self.moving {
            let Instance { listed, offset, .. } = self.instances[index];
            if placed.0 != listed {
                let obstacle = &self.listed[listed];
                placed = (
                    listed,
                    obstacle.shape_at(tick as f64),
                    Self::hull_margin(self.size) + obstacle.greatest_step(),
                );
            }
            self.shapes[index] = placed.1.translated(offset);
            self.hulls[index] = Hull::of(&self.shapes[index], placed.2);
            self.world.set_shape(self.ids[index], self.shapes[index]);
        }
    }

    pub fn shape_at(&self, index: usize, ticks: f64) -> AnyShape {
        let Instance { listed, offset, .. } = self.instances[index];
        match self.listed[listed].motion {
            Some(_) => self.listed[listed].shape_at(ticks).translated(offset),
            None => self.shapes[index],
        }
    }

    pub fn has_moving_obstacles(&self) -> bool {
        !self.moving.is_empty()
    }

    /// Call when a still actor dies or comes back. The next [`update_stills`](Self::update_stills) acts on it.
    pub fn note_still_changed(&mut self) {
        self.stills_are_stale = true;
    }

    pub fn update_stills<'a>(&mut self, bodies: impl Iterator<Item = &'a Body>) {
        if std::mem::take(&mut self.stills_are_stale) {
            for (&id, body) in self.ids[self.first_still..].iter().zip(bodies.filter(|body| body.still)) {
                self.world.set_layers(id, if body.alive { WALL_OR_STILL } else { 0 });
            }
        }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    pub fn solid(&self) -> bool {
        self.solid
    }

    pub fn set_solid(&mut self, solid: bool) {
        self.solid = solid;
    }

    pub fn shapes(&self) -> &[AnyShape] {
        &self.shapes
    }

    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    pub fn ranges(&self) -> &Obstacles {
        &self.ranges
    }

    pub fn obstacles_are_piled(&self) -> bool {
        self.obstacles_are_piled
    }

    pub fn meets_obstacle(&self, shape: &AnyShape) -> bool {
        self.world.intersects(shape, Filter::layers(OBSTACLE))
    }

    /// The fraction of `motion` at which `circle` meets an obstacle.
    pub fn sweep_obstacles(&self, circle: Circle, motion: Vec2) -> Option<f32> {
        self.world.sweep(&circle, motion, Filter::layers(OBSTACLE)).map(|found| found.hit.t)
    }

    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.world.cast_ray(Ray::new(from, to - from), 1.0, Filter::layers(OBSTACLE)).is_none()
    }

    /// Calls `visit` with the contact of `circle` with each blocker that it meets.
    pub fn for_each_contact(&self, circle: Circle, mut visit: impl FnMut(Contact)) {
        self.world.for_each_intersecting(&circle, Filter::ALL, |body| {
            self.world.shape(body).and_then(|shape| circle.contact(&shape)).into_iter().for_each(&mut visit);
        });
    }

    /// The most that rounding can move a bound anywhere in the arena, with room to spare.
    pub fn rounding(&self) -> f32 {
        Self::rounding_at(self.size)
    }

    pub fn rounding_at(size: Vec2) -> f32 {
        0.01 + size.max_element() * f32::EPSILON
    }

    /// Covers rounding, in a hull and in the gap that a slide keeps.
    fn hull_margin(size: Vec2) -> f32 {
        0.25 + 16.0 * Self::rounding_at(size)
    }

    /// How far from the centre a body can stand.
    #[inline]
    pub fn limit(&self) -> Vec2 {
        self.size / 2.0 - BODY_RADIUS
    }

    /// The blockers that may be within `distance` of `point`; `None` if only a search can tell.
    #[inline]
    fn near(&self, point: Vec2, distance: f32) -> Option<impl Iterator<Item = (usize, &Hull)>> {
        let listed = self.proximity.near(point).filter(|_| distance <= REACH)?;
        Some(listed.iter().map(|&blocker| (blocker as usize, &self.hulls[blocker as usize])))
    }

    /// Brings the blockers near these places into the cache. Asked about one at a time, each place would wait for its
    /// own three misses; here they overlap.
    #[inline]
    pub fn warm(&self, points: impl Iterator<Item = Vec2>) {
        for point in points {
            for blocker in self.proximity.first_two(point) {
                black_box(self.hulls[blocker as usize].radius);
            }
        }
    }

    /// Whether a body there is sure to meet nothing in `motion`.
    #[inline]
    pub fn is_open(&self, position: Vec2, motion: Vec2) -> bool {
        let (middle, distance) = (position + motion / 2.0, BODY_RADIUS + motion.abs().element_sum() / 2.0);
        self.near(middle, distance)
            .is_some_and(|mut near| !near.any(|(_, hull)| hull.is_within(distance, middle)))
    }

    /// A body there can go this far in any direction, and meet nothing.
    pub fn leeway(&self, position: Vec2) -> f32 {
        let nearest = |near| {
            Iterator::fold(near, REACH, |least: f32, (_, hull): (usize, &Hull)| {
                least.min(hull.distance(position))
            })
        };
        self.near(position, 0.0).map_or(0.0, |near| (nearest(near) - BODY_RADIUS).max(0.0))
    }

    pub fn proximity(&self) -> &Proximity {
        &self.proximity
    }

    /// The obstacles' come first, in the order of [`shapes`](Self::shapes).
    pub fn hulls(&self) -> &[Hull] {
        &self.hulls
    }

    /// Where a body ends up that tries to move by `motion`. An obstacle that has moved into it pushes it first, and
    /// one that leaves it no room squeezes it out to the nearest place that has some.
    #[inline]
    pub fn slide(&self, position: Vec2, motion: Vec2) -> Vec2 {
        if self.is_open(position, motion) {
            position + motion
        } else {
            self.slide_among_blockers(position, motion)
        }
    }

    #[inline(never)]
    fn slide_among_blockers(&self, position: Vec2, motion: Vec2) -> Vec2 {
        let step_from = |position: Vec2, motion: Vec2| {
            let mut mover = Mover::new(Circle::new(position, BODY_RADIUS), MoverSettings::top_down());
            match (mover.step(&self.world, motion, Filter::ALL).crushed, mover.shape()) {
                (false, AnyShape::Circle(circle)) => Some(circle.center),
                _ => None,
            }
        };
        let end = match self.solid {
            true => step_from(position, motion)
                .or_else(|| {
                    self.ways_out(position)
                        .filter(|&way| self.has_room(way))
                        .find_map(|way| step_from(way, Vec2::ZERO))
                })
                .unwrap_or(position),
            false => position + motion,
        };
        end.clamp(-self.limit(), self.limit())
    }

    /// Places to try for a body that is stuck: out of the blocker that it is deepest in, then ever wider rings.
    fn ways_out(&self, position: Vec2) -> impl Iterator<Item = Vec2> {
        const DIRECTIONS: u32 = 16;
        let mut out = Vec2::ZERO;
        self.for_each_contact(Circle::new(position, BODY_RADIUS), |contact| {
            if contact.depth > out.length() {
                out = -contact.normal * contact.depth;
            }
        });
        let direction = |index: u32| Angle::from_steps(index * (u32::MAX / DIRECTIONS + 1)).direction();
        let ring = move |radius: f32| (0..DIRECTIONS).map(move |index| direction(index) * radius);
        let rings = [8.0, 14.0, 20.0, 28.0, 40.0, 56.0, 80.0, 120.0, 180.0].into_iter().flat_map(ring);
        std::iter::once(out).chain(rings).map(move |offset| position + offset)
    }

    /// Whether a body would meet something on its way. Bots steer by it even where nothing is solid.
    pub fn blocked(&self, position: Vec2, motion: Vec2) -> bool {
        let (body, half) = (Circle::new(position, BODY_RADIUS), motion / 2.0);
        let Some(mut near) = self.near(position + half, BODY_RADIUS + half.abs().max_element()) else {
            return self.world.sweep(&body, motion, Filter::ALL).is_some();
        };
        let stops = |id: BodyId| {
            self.world.layers(id) != Some(0)
                && self.world.shape(id).is_some_and(|shape| body.sweep(motion, &shape).is_some())
        };
        near.any(|(blocker, hull)| {
            hull.may_be_within(BODY_RADIUS, position + half, half) && stops(self.ids[blocker])
        })
    }

    /// Whether a body fits at `position`, inside the arena and clear of every blocker.
    pub fn has_room(&self, position: Vec2) -> bool {
        self.has_room_within(self.size, position)
    }

    /// As [`has_room`](Self::has_room) would say if the arena were only `size`.
    pub fn has_room_within(&self, size: Vec2, position: Vec2) -> bool {
        let body = Circle::new(position, BODY_RADIUS - Self::rounding_at(size));
        let blocks = |id: BodyId| match self.instances.get(id.index()) {
            Some(instance) => instance.is_on_floor(size),
            None => self.world.layers(id) != Some(0),
        };
        position.abs().cmple(size / 2.0 - BODY_RADIUS).all()
            && (self.is_open(position, Vec2::ZERO) || !self.world.intersects(&body, blocks))
    }
}

fn walls(size: Vec2) -> [Aabb; 4] {
    let (inner, outer) = (size / 2.0, size / 2.0 + WALL_THICKNESS);
    [
        Aabb::new(-outer, Vec2::new(-inner.x, outer.y)),
        Aabb::new(-outer, Vec2::new(outer.x, -inner.y)),
        Aabb::new(Vec2::new(inner.x, -outer.y), outer),
        Aabb::new(Vec2::new(-outer.x, inner.y), outer),
    ]
}

/// How many obstacles a body would meet at once, on average, in the part of the floor that has any.
fn mean_depth(ranges: &[Aabb], size: Vec2) -> f32 {
    let on_floor = ranges.iter().map(|range| {
        let Aabb { min, max } = range.expanded(BODY_RADIUS);
        Aabb::new(min.max(-size / 2.0), max.min(size / 2.0))
    });
    let area = |aabb: Aabb| aabb.size().element_product();
    let on_floor = on_floor.filter(|aabb| !aabb.is_empty());
    let extent = on_floor.clone().reduce(|a, b| a.union(&b)).map_or(0.0, area);
    on_floor.map(area).sum::<f32>() / extent.max(1.0)
}
