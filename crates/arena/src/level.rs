//! The floor, its edge and what stands on it: everything that stops a body without giving way.

use collide::{Aabb, Circle, Obstacles, Shape};
use md3::glam::Vec2;

use crate::BODY_RADIUS;
use crate::body::Body;
use crate::grid::Cells;

/// A body that moves no farther than this from an unmarked cell meets nothing.
const OPEN_STEP: f32 = 24.0;
/// Thick enough that no push ends behind a wall.
const WALL_THICKNESS: f32 = 4096.0;
/// Where obstacles lie on each other more deeply than this, their pairs with actors are too many to list.
const DEEPEST_OBSTACLES: f32 = 48.0;
const MAX_MARKED_CELLS: f32 = (1 << 20) as f32;

pub struct Level {
    size: Vec2,
    solid: bool,
    obstacles: Obstacles,
    obstacles_are_piled: bool,
    /// The obstacles, the four walls and the bodies of living still actors. Sliding along all of
    /// them at once is what keeps a body calm in a corner between two kinds.
    blockers: Obstacles,
    cells: Cells,
    /// For each cell, whether a body there may be within `OPEN_STEP` of a blocker.
    marked: Vec<bool>,
    /// A still actor has died or come back since `blockers` was built.
    blockers_are_stale: bool,
}

impl Level {
    /// `bodies` must include every still one.
    pub fn new<'a>(
        size: Vec2,
        solid: bool,
        shapes: &[Shape],
        bodies: impl Iterator<Item = &'a Body> + Clone,
    ) -> Self {
        let cells = Cells::new(size, (size.element_product() / MAX_MARKED_CELLS).sqrt().max(32.0));
        let mut level = Self {
            size,
            solid,
            obstacles: Obstacles::new(shapes.iter().copied()),
            obstacles_are_piled: mean_depth(shapes, size) > DEEPEST_OBSTACLES,
            blockers: Obstacles::default(),
            marked: vec![false; cells.count()],
            cells,
            blockers_are_stale: true,
        };
        level.update_blockers(bodies.clone());
        let stills = bodies.filter(|body| body.still).map(|body| body.circle().into());
        for shape in level.walls_and_obstacles().chain(stills).collect::<Vec<Shape>>() {
            cells.mark(&mut level.marked, shape.bounds().expanded(BODY_RADIUS + OPEN_STEP + 1.0));
        }
        level
    }

    fn walls_and_obstacles(&self) -> impl Iterator<Item = Shape> {
        let (inner, outer) = (self.size / 2.0, self.size / 2.0 + WALL_THICKNESS);
        let walls = [
            Aabb::new(-outer, Vec2::new(-inner.x, outer.y)),
            Aabb::new(-outer, Vec2::new(outer.x, -inner.y)),
            Aabb::new(Vec2::new(inner.x, -outer.y), outer),
            Aabb::new(Vec2::new(-outer.x, inner.y), outer),
        ];
        walls.into_iter().map(Shape::from).chain(self.shapes().iter().copied())
    }

    /// Call when a still actor dies or comes back. The next [`update_blockers`](Self::update_blockers) acts on it.
    pub fn note_still_changed(&mut self) {
        self.blockers_are_stale = true;
    }

    pub fn update_blockers<'a>(&mut self, bodies: impl Iterator<Item = &'a Body>) {
        if std::mem::take(&mut self.blockers_are_stale) {
            let stills = bodies.filter(|body| body.still && body.alive).map(|body| body.circle().into());
            self.blockers = Obstacles::new(self.walls_and_obstacles().chain(stills));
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

    pub fn shapes(&self) -> &[Shape] {
        self.obstacles.shapes()
    }

    pub fn obstacles(&self) -> &Obstacles {
        &self.obstacles
    }

    pub fn blockers(&self) -> &Obstacles {
        &self.blockers
    }

    pub fn obstacles_are_piled(&self) -> bool {
        self.obstacles_are_piled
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

    /// Whether no blocker is within a step of a body there.
    #[inline]
    pub fn is_open(&self, position: Vec2) -> bool {
        !self.marked[self.cells.index(position)]
    }

    /// Where a body ends up that tries to move by `motion`, which is at most `OPEN_STEP` long.
    #[inline]
    pub fn slide(&self, position: Vec2, motion: Vec2) -> Vec2 {
        if self.is_open(position) { position + motion } else { self.slide_among_blockers(position, motion) }
    }

    #[inline(never)]
    fn slide_among_blockers(&self, position: Vec2, motion: Vec2) -> Vec2 {
        let end = match self.solid {
            true => self.blockers.move_and_slide(Circle::new(position, BODY_RADIUS), motion).shape.center,
            false => position + motion,
        };
        end.clamp(-self.limit(), self.limit())
    }

    /// Whether a body would meet something on its way. Bots steer by it even where nothing is solid.
    pub fn blocked(&self, position: Vec2, motion: Vec2) -> bool {
        // Two cells cover a motion of up to four open steps.
        if self.is_open(position + motion * 0.25) && self.is_open(position + motion * 0.75) {
            return false;
        }
        self.blockers.sweep(&Circle::new(position, BODY_RADIUS), motion).is_some()
    }

    /// Whether a body fits at `position`, inside the arena and clear of every blocker.
    pub fn has_room(&self, position: Vec2) -> bool {
        self.has_room_within(self.size, position)
    }

    /// As [`has_room`](Self::has_room) would say if the arena were only `size`.
    pub fn has_room_within(&self, size: Vec2, position: Vec2) -> bool {
        let body = Circle::new(position, BODY_RADIUS - Self::rounding_at(size));
        position.abs().cmple(size / 2.0 - BODY_RADIUS).all()
            && (self.is_open(position) || !self.blockers.intersects(&body))
    }
}

/// How many obstacles a body would meet at once, on average, in the part of the floor that has any.
fn mean_depth(shapes: &[Shape], size: Vec2) -> f32 {
    let on_floor = shapes.iter().map(|shape| {
        let Aabb { min, max } = shape.bounds().expanded(BODY_RADIUS);
        Aabb::new(min.max(-size / 2.0), max.min(size / 2.0))
    });
    let area = |aabb: Aabb| aabb.size().element_product();
    let on_floor = on_floor.filter(|aabb| !aabb.is_empty());
    let extent = on_floor.clone().reduce(|a, b| a.union(&b)).map_or(0.0, area);
    on_floor.map(area).sum::<f32>() / extent.max(1.0)
}
