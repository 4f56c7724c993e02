//! The floor, its edge and what stands on it: everything that stops a body without giving way.

use collide::{Aabb, AnyShape, BodyId, Circle, Contact, Filter, Mover, MoverSettings, Obstacles, Ray, World};
use md3::Angle;
use md3::glam::Vec2;

use crate::body::Body;
use crate::grid::Cells;
use crate::layout::{Instance, Layout};
use crate::{BODY_RADIUS, Obstacle};

/// A body that moves no farther than one of these, from a cell that is not marked for it, meets nothing. The
/// first covers a tick's running, and the second a push.
const OPEN_STEPS: [f32; 2] = [6.0, 24.0];
/// Thick enough that no push ends behind a wall.
const WALL_THICKNESS: f32 = 4096.0;
/// Where obstacles lie on each other more deeply than this, their pairs with actors are too many to list.
const DEEPEST_OBSTACLES: f32 = 48.0;
const MAX_MARKED_CELLS: f32 = (1 << 20) as f32;

// The world's layers. A still actor that is dead is in none.
const OBSTACLE: u32 = 1;
const WALL_OR_STILL: u32 = 2;

pub struct Level {
    size: Vec2,
    solid: bool,
    /// The obstacles, the four walls and the bodies of still actors, in that order. Sliding along all of them at
    /// once is what keeps a body calm in a corner between two kinds.
    world: World,
    listed: Vec<Obstacle>,
    instances: Vec<Instance>,
    /// Of each instance, on the newest tick.
    shapes: Vec<AnyShape>,
    /// Of each instance, a box that it never leaves. So this index stays as it is while they move.
    ranges: Obstacles,
    /// The instances that move.
    moving: Vec<(usize, BodyId)>,
    obstacles_are_piled: bool,
    stills: Vec<BodyId>,
    /// A still actor has died or come back since its layers were set.
    stills_are_stale: bool,
    cells: Cells,
    /// For each of `OPEN_STEPS` and each cell, whether a body there may ever be that near to a blocker.
    marked: [Vec<bool>; 2],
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
        let ids: Vec<_> = shapes.iter().map(|shape| world.insert(*shape, OBSTACLE)).collect();
        let moves = |(index, _): &(usize, BodyId)| listed[instances[*index].listed].motion.is_some();
        let moving = ids.into_iter().enumerate().filter(moves).collect();
        let ranges: Vec<_> = instances.iter().map(|instance| instance.range).collect();
        walls(size).into_iter().for_each(|wall| _ = world.insert(wall, WALL_OR_STILL));
        let still_bodies = bodies.clone().filter(|body| body.still).map(Body::circle);
        let stills = still_bodies.clone().map(|circle| world.insert(circle, WALL_OR_STILL)).collect();

        let cells = Cells::new(size, (size.element_product() / MAX_MARKED_CELLS).sqrt().max(16.0));
        let areas =
            ranges.iter().copied().chain(walls(size)).chain(still_bodies.map(|circle| circle.bounds()));
        let marked = OPEN_STEPS.map(|step| {
            let mut marked = vec![false; cells.count()];
            areas.clone().for_each(|area| cells.mark(&mut marked, area.expanded(BODY_RADIUS + step + 1.0)));
            marked
        });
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
            stills,
            stills_are_stale: true,
            cells,
            marked,
        };
        level.update_stills(bodies);
        level
    }

    /// Moves the obstacles to where they are after `tick` ticks.
    pub fn move_obstacles(&mut self, tick: u64) {
        for &(index, body) in &self.moving {
            self.shapes[index] = self.shape_at(index, tick as f64);
            self.world.set_shape(body, self.shapes[index]);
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
            for (&id, body) in self.stills.iter().zip(bodies.filter(|body| body.still)) {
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

    /// How far from the centre a body can stand.
    #[inline]
    pub fn limit(&self) -> Vec2 {
        self.size / 2.0 - BODY_RADIUS
    }

    /// Whether a body there is sure to meet nothing in `motion`, which is no longer than the longer open step.
    #[inline]
    pub fn is_open(&self, position: Vec2, motion: Vec2) -> bool {
        let is_long = motion.length_squared() > OPEN_STEPS[0] * OPEN_STEPS[0];
        !self.marked[usize::from(is_long)][self.cells.index(position)]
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
        // Two cells cover a motion of up to four long open steps.
        if self.is_open(position + motion * 0.25, motion) && self.is_open(position + motion * 0.75, motion) {
            return false;
        }
        self.world.sweep(&Circle::new(position, BODY_RADIUS), motion, Filter::ALL).is_some()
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
