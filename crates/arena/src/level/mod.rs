//! The floor, and all that stands on it.
//!
//! An *obstacle* is a row of the scene, a copy of one, or one of the four outer walls, in that order. It is made of
//! convex *pieces*.

mod cells;
mod index;
mod layout;
mod query;
mod ride;
mod rounded_box;
mod slide;
mod ways;

use std::ops::Range;

use collide::{Aabb, Shape};
use md3::glam::Vec2;

pub use self::cells::Cells;
use self::index::Index;
pub use self::layout::{Instance, Layout};
pub use self::query::Survey;
pub use self::ride::Stepped;
use self::rounded_box::RoundedBox;
pub use self::ways::Ways;
use crate::scene::{Obstacle, ObstacleMotion};

/// The outer walls are thick enough that no push ends behind one.
const WALL_THICKNESS: f32 = 4096.0;
const OUTER_WALL_COUNT: usize = 4;

/// The obstacles as they lie on the newest tick.
#[derive(Clone)]
pub struct Level {
    size: Vec2,
    solid: bool,
    tick: u64,

    /// The scene's rows, and then the outer walls.
    rows: Vec<Obstacle>,
    obstacles: Vec<Instance>,
    /// The first piece of each obstacle, and then the number of pieces.
    first_pieces: Vec<u32>,
    /// The obstacle that each piece belongs to.
    owners: Vec<u32>,
    /// Whether each piece moves.
    moves: Vec<bool>,
    /// The obstacles that move. The copies of one row are side by side.
    moving: Vec<usize>,

    /// Each piece's shape on the newest tick.
    shapes: Vec<Shape>,
    /// For each piece, a simple shape that holds it from the tick before to the next.
    proxies: Vec<RoundedBox>,
    index: Index,
}

impl Level {
    /// The level of `layout` on a floor of that size, as it lies after `tick` ticks.
    pub fn new(layout: &Layout, size: Vec2, solid: bool, tick: u64) -> Self {
        let mut rows = layout.obstacles().to_vec();
        let mut obstacles = layout.instances(size);
        for wall in outer_walls(size) {
            obstacles.push(Instance { listed: rows.len(), offset: Vec2::ZERO, range: wall });
            rows.push(Obstacle::new(wall));
        }

        let margin = proxy_margin(size);
        let mut first_pieces: Vec<u32> = vec![0];
        let mut owners: Vec<u32> = Vec::new();
        let mut moves: Vec<bool> = Vec::new();
        let mut shapes: Vec<Shape> = Vec::new();
        let mut ranges: Vec<RoundedBox> = Vec::new();
        for (owner, obstacle) in (0..).zip(&obstacles) {
            let row = &rows[obstacle.listed];
            for piece in row.pieces_at(0.0) {
                let shape = piece.translated(obstacle.offset);
                owners.push(owner);
                moves.push(row.motion.is_some());
                ranges.push(range_of(&shape, row, obstacle.offset, margin));
                shapes.push(shape);
            }
            first_pieces.push(shapes.len() as u32);
        }

        let mut moving: Vec<usize> = (0..obstacles.len()).collect();
        moving.retain(|&obstacle| rows[obstacles[obstacle].listed].motion.is_some());
        moving.sort_by_key(|&obstacle| obstacles[obstacle].listed);

        let mut level = Self {
            size,
            solid,
            tick,
            rows,
            obstacles,
            first_pieces,
            owners,
            moves,
            moving,
            shapes,
            index: Index::new(size, &ranges),
            // What does not move fills its whole range, and the rest are set below.
            proxies: ranges,
        };
        level.move_obstacles(tick);
        level
    }

    /// Moves the obstacles to where they are after `tick` ticks.
    pub fn move_obstacles(&mut self, tick: u64) {
        self.tick = tick;
        let obstacles = &self.obstacles;
        // Copies of an obstacle move alike, so it is placed once for them all.
        for copies in self.moving.chunk_by(|&a, &b| obstacles[a].listed == obstacles[b].listed) {
            let row = &self.rows[obstacles[copies[0]].listed];
            let margin = proxy_margin(self.size) + row.max_step();
            for (number, shape) in row.pieces_at(tick as f64).enumerate() {
                let proxy = RoundedBox::around(&shape, margin);
                for &copy in copies {
                    let piece = self.first_pieces[copy] as usize + number;
                    self.shapes[piece] = shape.translated(obstacles[copy].offset);
                    self.proxies[piece] = proxy.translated(obstacles[copy].offset);
                }
            }
        }
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// See [`rounding_at`].
    pub fn rounding(&self) -> f32 {
        rounding_at(self.size)
    }

    /// Whether obstacles and bodies stop a body. The outer walls always do.
    pub fn solid(&self) -> bool {
        self.solid
    }

    pub fn set_solid(&mut self, solid: bool) {
        self.solid = solid;
    }

    pub fn obstacle_count(&self) -> usize {
        self.obstacles.len()
    }

    /// Which of the scene's rows an obstacle is, and how far it lies from that; `None` for an outer wall.
    pub fn source_of(&self, obstacle: usize) -> Option<(usize, Vec2)> {
        let Instance { listed, offset, .. } = self.obstacles[obstacle];
        (listed < self.rows.len() - OUTER_WALL_COUNT).then_some((listed, offset))
    }

    /// Every obstacle's pieces on the newest tick.
    #[inline]
    pub fn pieces(&self) -> &[Shape] {
        &self.shapes
    }

    /// Which of the [`pieces`](Self::pieces) are an obstacle's.
    pub fn pieces_of(&self, obstacle: usize) -> Range<usize> {
        self.first_pieces[obstacle] as usize..self.first_pieces[obstacle + 1] as usize
    }

    /// The obstacle that a piece belongs to.
    #[inline]
    pub fn owner_of(&self, piece: usize) -> usize {
        self.owners[piece] as usize
    }

    /// A piece's shape after so many ticks.
    pub fn shape_at(&self, piece: usize, ticks: f64) -> Shape {
        match self.moving_owner_of(piece) {
            Some((obstacle, row)) if ticks != self.tick as f64 => {
                let number = piece - self.first_pieces[obstacle] as usize;
                row.piece_at(number, ticks).translated(self.obstacles[obstacle].offset)
            }
            _ => self.shapes[piece],
        }
    }

    /// The obstacle that a piece belongs to, and its row, if that moves.
    #[inline]
    fn moving_owner_of(&self, piece: usize) -> Option<(usize, &Obstacle)> {
        let obstacle = self.moves[piece].then(|| self.owner_of(piece))?;
        Some((obstacle, &self.rows[self.obstacles[obstacle].listed]))
    }

    pub fn has_moving_obstacles(&self) -> bool {
        !self.moving.is_empty()
    }
}

/// The most that rounding can move a bound anywhere on a floor of that size, with room to spare.
pub fn rounding_at(size: Vec2) -> f32 {
    0.01 + size.max_element() * f32::EPSILON
}

/// How much larger than its piece a proxy is. That covers its own rounding, and the gap that a slide keeps.
fn proxy_margin(size: Vec2) -> f32 {
    0.25 + 16.0 * rounding_at(size)
}

/// A shape that holds a piece at every time. The piece starts as `shape`, in a copy of `row` at `offset`.
fn range_of(shape: &Shape, row: &Obstacle, offset: Vec2, margin: f32) -> RoundedBox {
    let at_first = RoundedBox::around(shape, margin);
    match row.motion {
        None => at_first,
        Some(ObstacleMotion::Slide { by, .. }) => at_first.swept(by),
        Some(ObstacleMotion::Spin(_)) => at_first.spun(row.center() + offset),
    }
}

/// The walls to the left, below, to the right and above.
fn outer_walls(size: Vec2) -> [Aabb; OUTER_WALL_COUNT] {
    let inner = size / 2.0;
    let outer = inner + WALL_THICKNESS;
    [
        Aabb::new(-outer, Vec2::new(-inner.x, outer.y)),
        Aabb::new(-outer, Vec2::new(outer.x, -inner.y)),
        Aabb::new(Vec2::new(inner.x, -outer.y), outer),
        Aabb::new(Vec2::new(-outer.x, inner.y), outer),
    ]
}
