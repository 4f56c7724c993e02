//! The floor, its edge and what stands on it.
//!
//! A *blocker* is anything that stops a body without giving way: an obstacle, one of the four outer walls, or the body
//! of a still actor. Blockers are numbered in that order throughout.

mod cells;
mod layout;
mod proximity;
mod query;
mod rounded_box;
mod slide;

use collide::{Aabb, BodyId, Circle, Obstacles, Shape, World};
use md3::glam::Vec2;

pub use self::cells::Cells;
pub use self::layout::{Instance, Layout};
pub use self::proximity::{Nearby, ProximityTable};
pub use self::rounded_box::RoundedBox;
use crate::BODY_RADIUS;
use crate::scene::Obstacle;

/// The outer walls are thick enough that no push ends behind one.
const WALL_THICKNESS: f32 = 4096.0;
/// Where obstacles lie on each other more deeply than this, their pairs with actors are too many to list.
const MAX_UNPILED_DEPTH: f32 = 48.0;

/// The world's layer for obstacles. Only they stop shots and sight.
const OBSTACLE_LAYER: u32 = 1;
/// The world's layer for the outer walls and for still actors.
const WALL_LAYER: u32 = 2;
/// A still actor that is dead is in no layer.
const NO_LAYER: u32 = 0;

/// An actor that never moves. While it lives, its body is a blocker.
#[derive(Clone, Copy)]
pub struct StillActor {
    pub body: Circle,
    pub alive: bool,
}

/// The blockers as they lie on the newest tick.
pub struct Level {
    size: Vec2,
    solid: bool,

    listed: Vec<Obstacle>,
    /// The listed obstacles and their copies. These are "the obstacles" in all that follows.
    instances: Vec<Instance>,
    /// Each obstacle's shape on the newest tick.
    shapes: Vec<Shape>,
    /// An index of boxes that the obstacles never leave, so it stays as it is while they move.
    ranges: Obstacles,
    /// The indexes of the obstacles that move. The copies of one listed obstacle are side by side.
    moving: Vec<usize>,
    obstacles_are_piled: bool,

    /// Every blocker. Sliding along all kinds at once is what keeps a body calm in a corner between two.
    world: World,
    /// Each blocker's id in the world.
    ids: Vec<BodyId>,
    /// For each blocker, a simple shape that holds it on the newest tick and on the next.
    proxies: Vec<RoundedBox>,
    proximity: ProximityTable,

    /// The index of the first blocker that is a still actor.
    first_still: usize,
    /// Whether a still actor has died or come back since the layers were set.
    stills_are_stale: bool,
}

impl Level {
    /// The level of `layout` on a floor of that size, as it lies after `tick` ticks.
    pub fn new(
        layout: &Layout,
        size: Vec2,
        solid: bool,
        tick: u64,
        stills: impl Iterator<Item = StillActor> + Clone,
    ) -> Self {
        let listed = layout.obstacles().to_vec();
        let listed_shapes: Vec<Shape> =
            listed.iter().map(|obstacle| obstacle.shape_at(tick as f64)).collect();
        let instances = layout.instances(size);
        let shapes: Vec<Shape> = instances
            .iter()
            .map(|instance| listed_shapes[instance.listed].translated(instance.offset))
            .collect();
        let ranges: Vec<Aabb> = instances.iter().map(|instance| instance.range).collect();

        let mut moving: Vec<usize> = (0..instances.len()).collect();
        moving.retain(|&index| listed[instances[index].listed].motion.is_some());
        moving.sort_by_key(|&index| instances[index].listed);

        let walls = outer_walls(size).map(Shape::Aabb);
        let first_still = shapes.len() + walls.len();
        let other_blockers = walls.into_iter().chain(stills.clone().map(|still| Shape::Circle(still.body)));

        let margin = proxy_margin(size);
        let mut world = World::new();
        let mut ids = Vec::new();
        let mut proxies = Vec::new();
        for (index, shape) in shapes.iter().copied().chain(other_blockers.clone()).enumerate() {
            let layer = if index < shapes.len() { OBSTACLE_LAYER } else { WALL_LAYER };
            ids.push(world.insert(shape, layer));
            proxies.push(RoundedBox::around(&shape, margin));
        }
        let blocker_ranges = ranges.iter().copied().chain(other_blockers.map(|shape| shape.bounds()));
        let proximity = ProximityTable::new(size, blocker_ranges.map(|range| range.expanded(margin)));

        let mut level = Self {
            size,
            solid,
            listed,
            instances,
            shapes,
            obstacles_are_piled: mean_depth(&ranges, size) > MAX_UNPILED_DEPTH,
            ranges: Obstacles::new(ranges),
            moving,
            world,
            ids,
            proxies,
            proximity,
            first_still,
            stills_are_stale: true,
        };
        level.move_obstacles(tick);
        level.update_stills(stills);
        level
    }

    /// Moves the obstacles to where they are after `tick` ticks.
    pub fn move_obstacles(&mut self, tick: u64) {
        let instances = &self.instances;
        // Copies of an obstacle move alike, so it is placed once for them all.
        for copies in self.moving.chunk_by(|&a, &b| instances[a].listed == instances[b].listed) {
            let obstacle = &self.listed[instances[copies[0]].listed];
            let placed = obstacle.shape_at(tick as f64);
            let margin = proxy_margin(self.size) + obstacle.max_step();
            for &index in copies {
                let shape = placed.translated(instances[index].offset);
                self.shapes[index] = shape;
                self.proxies[index] = RoundedBox::around(&shape, margin);
                self.world.set_shape(self.ids[index], shape);
            }
        }
    }

    /// Call when a still actor dies or comes back. The next [`update_stills`](Self::update_stills) acts on it.
    pub fn note_still_changed(&mut self) {
        self.stills_are_stale = true;
    }

    /// Makes the living among `stills` block, and the dead not. They are those that the level was built with.
    pub fn update_stills(&mut self, stills: impl Iterator<Item = StillActor>) {
        if !self.stills_are_stale {
            return;
        }
        self.stills_are_stale = false;
        for (&id, still) in self.ids[self.first_still..].iter().zip(stills) {
            self.world.set_layers(id, if still.alive { WALL_LAYER } else { NO_LAYER });
        }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// How far from the centre a body can stand, on each axis.
    #[inline]
    pub fn standing_limit(&self) -> Vec2 {
        self.size / 2.0 - BODY_RADIUS
    }

    /// See [`rounding_at`].
    pub fn rounding(&self) -> f32 {
        rounding_at(self.size)
    }

    /// Whether blockers and bodies stop a body. The outer walls always do.
    pub fn solid(&self) -> bool {
        self.solid
    }

    pub fn set_solid(&mut self, solid: bool) {
        self.solid = solid;
    }

    /// Each obstacle's shape on the newest tick.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// One obstacle's shape after so many ticks.
    pub fn shape_at(&self, index: usize, ticks: f64) -> Shape {
        let Instance { listed, offset, .. } = self.instances[index];
        let obstacle = &self.listed[listed];
        if obstacle.motion.is_some() {
            obstacle.shape_at(ticks).translated(offset)
        } else {
            self.shapes[index]
        }
    }

    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// An index of boxes that the obstacles never leave.
    pub fn ranges(&self) -> &Obstacles {
        &self.ranges
    }

    pub fn has_moving_obstacles(&self) -> bool {
        !self.moving.is_empty()
    }

    /// Whether the obstacles lie so deeply on each other that their pairs with actors are too many to list.
    pub fn obstacles_are_piled(&self) -> bool {
        self.obstacles_are_piled
    }

    pub fn proximity(&self) -> &ProximityTable {
        &self.proximity
    }

    /// For each blocker, a simple shape that holds it on the newest tick and on the next.
    pub fn proxies(&self) -> &[RoundedBox] {
        &self.proxies
    }
}

/// The most that rounding can move a bound anywhere on a floor of that size, with room to spare.
pub fn rounding_at(size: Vec2) -> f32 {
    0.01 + size.max_element() * f32::EPSILON
}

/// How much larger than its blocker a proxy is. That covers its own rounding, and the gap that a slide keeps.
fn proxy_margin(size: Vec2) -> f32 {
    0.25 + 16.0 * rounding_at(size)
}

/// The walls to the left, below, to the right and above.
fn outer_walls(size: Vec2) -> [Aabb; 4] {
    let inner = size / 2.0;
    let outer = inner + WALL_THICKNESS;
    [
        Aabb::new(-outer, Vec2::new(-inner.x, outer.y)),
        Aabb::new(-outer, Vec2::new(outer.x, -inner.y)),
        Aabb::new(Vec2::new(inner.x, -outer.y), outer),
        Aabb::new(Vec2::new(-outer.x, inner.y), outer),
    ]
}

/// How many obstacles a body would meet at once, on average, in the part of the floor that has any.
fn mean_depth(ranges: &[Aabb], size: Vec2) -> f32 {
    let part_on_floor = |range: &Aabb| {
        let Aabb { min, max } = range.expanded(BODY_RADIUS);
        Aabb::new(min.max(-size / 2.0), max.min(size / 2.0))
    };
    let area = |aabb: Aabb| aabb.size().element_product();
    let parts = ranges.iter().map(part_on_floor).filter(|part| !part.is_empty());
    let covered: f32 = parts.clone().map(area).sum();
    let extent = parts.reduce(|a, b| a.union(&b)).map_or(0.0, area);
    covered / extent.max(1.0)
}
