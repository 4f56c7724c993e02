//! The grids that a programmer would write for one scene, knowing its size and the sizes and speeds of its boxes.

use std::fmt;
use std::hint::black_box;

use collide::{Aabb, Vec2};

use crate::scenes::{Kind, Scene};

/// A way to tune a grid to a scene.
#[derive(Clone, Copy)]
pub enum Tuning {
    /// The grid is rebuilt each tick, with cells that many times as wide as the commonest boxes.
    Cells(f32),
    /// The grid is rebuilt from fat boxes once in that many ticks. Their pairs are tested again each tick.
    FatBoxes(f32),
}

impl Tuning {
    /// The tunings worth trying, where bodies move at `speed` times the usual.
    pub fn all(speed: f32) -> impl Iterator<Item = Self> {
        let periods = [4.0, 8.0, 16.0, 32.0].into_iter().filter(move |period| period * speed <= 8.0);
        [1.0, 1.5, 2.0].map(Self::Cells).into_iter().chain(periods.map(Self::FatBoxes))
    }
}

impl fmt::Display for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cells(width) => write!(f, "cells of {width}"),
            Self::FatBoxes(period) => write!(f, "fat boxes, {period} ticks"),
        }
    }
}

/// A grid for one scene. With a margin it is a Verlet list: the grid runs on fat boxes, and only when some body has left its own.
pub struct TunedGrid {
    grid: Grid,
    margin: f32,
    fat: Vec<Aabb>,
    /// Where some are fixed: the movers' boxes, and then theirs.
    all: Vec<Aabb>,
    retested: PairList,
}

impl TunedGrid {
    /// The grid for one of the main scenes.
    pub fn new(kind: Kind, scene: &Scene, speed: f32, tuning: Tuning) -> Self {
        let all = [&scene.moving[..], &scene.fixed].concat();
        let area = all.iter().fold(Aabb::EMPTY, |area, aabb| area.union(aabb));
        let sizes: &[f32] = if kind == Kind::Mixed { &[2.0, 10.0] } else { &[1.0] };
        let (cell, margin) = match tuning {
            Tuning::Cells(width) => (width, 0.0),
            // The fastest body leaves this margin once in each period.
            Tuning::FatBoxes(period) => (1.5, (period - 0.5) * 0.1 * speed),
        };
        // Few movers on a large floor want larger cells.
        let sparseness = (all.len() as f32 / scene.moving.len() as f32).sqrt();
        let mut grid = Grid::new(area, sizes, cell * sparseness, 2.0 * margin);
        grid.fixed = (!scene.fixed.is_empty()).then(|| {
            let mut level = Level::new(area, sizes[0], cell, 0.0);
            for (aabb, body) in all.iter().zip(0..).skip(scene.moving.len()) {
                level.list(aabb, body);
            }
            level.cells.sort(&level.listings, &all);
            level
        });
        Self { grid, margin, fat: vec![Aabb::EMPTY; scene.moving.len()], all, retested: PairList::default() }
    }

    /// Takes the movers' new places, and lists every pair that has a mover in it.
    pub fn tick(&mut self, moving: &[Aabb]) {
        if self.margin == 0.0 {
            return self.grid.tick(moving);
        }
        if !self.fat.iter().zip(moving).all(|(fat, aabb)| holds(fat, aabb)) {
            for (fat, aabb) in self.fat.iter_mut().zip(moving) {
                *fat = aabb.expanded(self.margin);
            }
            self.grid.tick(&self.fat);
        }
        let boxes = if self.grid.fixed.is_some() {
            self.all[..moving.len()].copy_from_slice(moving);
            &self.all
        } else {
            moving
        };
        black_box(self.retested.retest(self.grid.found.list(), boxes));
    }

    /// The pairs of the last tick, with the fixed boxes numbered after the movers.
    pub fn listed(&self) -> Vec<[u32; 2]> {
        if self.margin == 0.0 { &self.grid.found } else { &self.retested }.list().to_vec()
    }
}

#[inline(always)]
pub fn meets(a: &Aabb, b: &Aabb) -> bool {
    (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y)
}

#[inline(always)]
pub fn holds(outer: &Aabb, inner: &Aabb) -> bool {
    (outer.min.cmple(inner.min) & inner.max.cmple(outer.max)).all()
}

/// A list that is appended to without a branch on the test's result.
#[derive(Default)]
struct PairList {
    slots: Vec<[u32; 2]>,
    len: usize,
}

impl PairList {
    #[inline(always)]
    fn extend(&mut self, tested: impl ExactSizeIterator<Item = ([u32; 2], bool)>) {
        let mut len = self.len;
        if self.slots.len() < len + tested.len() {
            self.slots.resize(2 * (len + tested.len()), [0; 2]);
        }
        let slots = &mut self.slots[..];
        for (pair, keep) in tested {
            slots[len] = pair;
            len += usize::from(keep);
        }
        self.len = len;
    }

    fn list(&self) -> &[[u32; 2]] {
        &self.slots[..self.len]
    }

    fn retest(&mut self, candidates: &[[u32; 2]], boxes: &[Aabb]) -> &[[u32; 2]] {
        self.len = 0;
        self.extend(candidates.iter().map(|&[a, b]| ([a, b], meets(&boxes[a as usize], &boxes[b as usize]))));
        self.list()
    }
}

/// Square cells over a known world. What lies outside falls in the edge cells.
struct Cells {
    origin: Vec2,
    scale: f32,
    columns: usize,
    rows: usize,
    /// Cell `c` holds `sorted[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    sorted: Vec<(Aabb, u32)>,
}

impl Cells {
    fn new(world: Aabb, cell: f32) -> Self {
        let [columns, rows] = (world.size() / cell).to_array().map(|count| count as usize + 1);
        let starts = vec![0; columns * rows + 2];
        Self { origin: world.min, scale: 1.0 / cell, columns, rows, starts, sorted: vec![] }
    }

    #[inline(always)]
    fn at(&self, point: Vec2) -> (usize, usize) {
        let cell = (point - self.origin) * self.scale;
        ((cell.x as u32 as usize).min(self.columns - 1), (cell.y as u32 as usize).min(self.rows - 1))
    }

    /// A counting sort of `[cell, body]` listings.
    fn sort(&mut self, listings: &[[u32; 2]], boxes: &[Aabb]) {
        self.starts.fill(0);
        for &[cell, _] in listings.iter() {
            self.starts[cell as usize + 2] += 1;
        }
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(listings.len(), (Aabb::EMPTY, 0));
        for &[cell, body] in listings {
            let next = &mut self.starts[cell as usize + 1];
            self.sorted[*next as usize] = (boxes[body as usize], body);
            *next += 1;
        }
    }

    #[inline(always)]
    fn start(&self, column: usize, row: usize) -> usize {
        self.starts[row * self.columns + column] as usize
    }
}

/// Each box is listed once, by its low corner, in the first level made for its size. Safe, scalar Rust.
struct Grid {
    levels: Vec<Level>,
    huge: Vec<(Aabb, u32)>,
    /// The fixed boxes, which are sorted once.
    fixed: Option<Level>,
    found: PairList,
}

/// The boxes of up to one size.
struct Level {
    largest: f32,
    cells: Cells,
    listings: Vec<[u32; 2]>,
}

impl Level {
    /// A level for boxes of up to `size` and then `growth` more, with cells of `cell` times `size`.
    fn new(world: Aabb, size: f32, cell: f32, growth: f32) -> Self {
        let largest = size + growth + 0.002;
        Self { largest, cells: Cells::new(world, (cell * size).max(largest + 0.002)), listings: vec![] }
    }

    #[inline(always)]
    fn list(&mut self, aabb: &Aabb, body: u32) {
        let (column, row) = self.cells.at(aabb.min);
        self.listings.push([(row * self.cells.columns + column) as u32, body]);
    }

    /// Finds the pairs of a body that is not in this level.
    #[inline(always)]
    fn search(&self, found: &mut PairList, body: (Aabb, u32)) {
        let Self { cells, largest, .. } = self;
        let (left, bottom) = cells.at(body.0.min - *largest);
        let (right, top) = cells.at(body.0.max);
        for row in bottom..=top {
            scan(found, body, &cells.sorted[cells.start(left, row)..cells.start(right + 1, row)]);
        }
    }
}

#[inline(always)]
fn scan(found: &mut PairList, (aabb, a): (Aabb, u32), others: &[(Aabb, u32)]) {
    found.extend(others.iter().map(|(other, b)| ([a, *b], meets(&aabb, other))));
}

impl Grid {
    fn new(world: Aabb, sizes: &[f32], cell: f32, growth: f32) -> Self {
        let levels = sizes.iter().map(|&size| Level::new(world, size, cell, growth)).collect();
        Self { levels, huge: vec![], fixed: None, found: PairList::default() }
    }

    fn tick(&mut self, boxes: &[Aabb]) {
        let Self { levels, huge, fixed, found } = self;
        for level in levels.iter_mut() {
            level.listings.clear();
        }
        huge.clear();
        found.len = 0;
        for (aabb, body) in boxes.iter().zip(0..) {
            let size = (aabb.max - aabb.min).max_element();
            match levels.iter_mut().find(|level| size <= level.largest) {
                Some(level) => level.list(aabb, body),
                None => huge.push((*aabb, body)),
            }
        }
        for level in levels.iter_mut() {
            level.cells.sort(&level.listings, boxes);
        }
        let from_level =
            |depth: usize| levels[depth..].iter().flat_map(|level| &level.cells.sorted).chain(&*huge);
        for (depth, level @ Level { cells, largest, .. }) in levels.iter().enumerate() {
            // Among boxes of its own size, a box looks at the rest of its row, and the next row if it reaches there.
            for (index, &body) in cells.sorted.iter().enumerate() {
                let (left, row) = cells.at(body.0.min - Vec2::new(*largest, 0.0));
                let (right, top) = cells.at(body.0.max);
                scan(found, body, &cells.sorted[index + 1..cells.start(right + 1, row)]);
                if top > row {
                    scan(found, body, &cells.sorted[cells.start(left, top)..cells.start(right + 1, top)]);
                }
            }
            // Over a chain of iterators `for_each` is quicker than a loop, and a peer must run at its best.
            from_level(depth + 1).for_each(|&body| level.search(found, body));
        }
        for index in 0..huge.len() {
            scan(found, huge[index], &huge[index + 1..]);
        }
        if let Some(fixed) = fixed {
            from_level(0).for_each(|&body| fixed.search(found, body));
        }
        black_box(found.list());
    }
}
