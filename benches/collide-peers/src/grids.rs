//! The grids that a programmer would write for one scene, knowing its size and the sizes and speeds of its boxes.

use std::hint::black_box;

use collide::{Aabb, Vec2};

use crate::pairs::Contender;
use crate::support::{holds, meets};

/// A list that is appended to without a branch on the test's result.
#[derive(Default)]
struct Found {
    slots: Vec<[u32; 2]>,
    len: usize,
}

impl Found {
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
        listings.iter().for_each(|&[cell, _]| self.starts[cell as usize + 2] += 1);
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
pub struct Grid {
    levels: Vec<Level>,
    huge: Vec<(Aabb, u32)>,
    found: Found,
}

struct Level {
    largest: f32,
    cells: Cells,
    listings: Vec<[u32; 2]>,
}

impl Grid {
    pub fn new(world: Aabb, sizes: &[f32], cell: f32, growth: f32) -> Self {
        let level = |&size: &f32| {
            let largest = size + growth + 0.002;
            Level {
                largest,
                cells: Cells::new(world, (cell * size / sizes[0]).max(largest + 0.002)),
                listings: vec![],
            }
        };
        Self { levels: sizes.iter().map(level).collect(), huge: vec![], found: Found::default() }
    }
}

#[inline(always)]
fn scan(found: &mut Found, (aabb, a): (Aabb, u32), others: &[(Aabb, u32)]) {
    found.extend(others.iter().map(|(other, b)| ([a, *b], meets(&aabb, other))));
}

impl Contender for Grid {
    fn listed(&mut self, _: &[Aabb]) -> Vec<[u32; 2]> {
        self.found.list().to_vec()
    }

    fn tick(&mut self, boxes: &[Aabb]) {
        let Self { levels, huge, found } = self;
        levels.iter_mut().for_each(|level| level.listings.clear());
        huge.clear();
        found.len = 0;
        for (aabb, body) in boxes.iter().zip(0..) {
            let size = (aabb.max - aabb.min).max_element();
            match levels.iter_mut().find(|level| size <= level.largest) {
                Some(Level { cells, listings, .. }) => {
                    let (column, row) = cells.at(aabb.min);
                    listings.push([(row * cells.columns + column) as u32, body]);
                }
                None => huge.push((*aabb, body)),
            }
        }
        levels.iter_mut().for_each(|level| level.cells.sort(&level.listings, boxes));
        for (depth, Level { cells, largest, .. }) in levels.iter().enumerate() {
            // Its own size: the rest of its row, and the next row if it reaches there.
            for (index, &body) in cells.sorted.iter().enumerate() {
                let (left, row) = cells.at(body.0.min - Vec2::new(*largest, 0.0));
                let (right, top) = cells.at(body.0.max);
                scan(found, body, &cells.sorted[index + 1..cells.start(right + 1, row)]);
                if top > row {
                    scan(found, body, &cells.sorted[cells.start(left, top)..cells.start(right + 1, top)]);
                }
            }
            for &body in levels[depth + 1..].iter().flat_map(|level| &level.cells.sorted).chain(&*huge) {
                let ((left, bottom), (right, top)) = (cells.at(body.0.min - *largest), cells.at(body.0.max));
                for row in bottom..=top {
                    scan(found, body, &cells.sorted[cells.start(left, row)..cells.start(right + 1, row)]);
                }
            }
        }
        (0..huge.len()).for_each(|index| scan(found, huge[index], &huge[index + 1..]));
        black_box(found.list());
    }
}

/// A Verlet list: the grid runs on fat boxes, and only when some body has left its own.
pub struct Skinned {
    grid: Grid,
    margin: f32,
    fat: Vec<Aabb>,
    found: Found,
}

impl Skinned {
    pub fn new(grid: Grid, margin: f32, count: usize) -> Self {
        Self { grid, margin, fat: vec![Aabb::EMPTY; count], found: Found::default() }
    }
}

impl Contender for Skinned {
    fn listed(&mut self, _: &[Aabb]) -> Vec<[u32; 2]> {
        self.found.list().to_vec()
    }

    fn tick(&mut self, boxes: &[Aabb]) {
        if !self.fat.iter().zip(boxes).all(|(fat, aabb)| holds(fat, aabb)) {
            self.fat.iter_mut().zip(boxes).for_each(|(fat, aabb)| *fat = aabb.expanded(self.margin));
            self.grid.tick(&self.fat);
        }
        black_box(self.found.retest(self.grid.found.list(), boxes));
    }
}
