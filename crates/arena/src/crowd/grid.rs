//! Sorts the actors into square cells, so that the cost of asking about a place follows the place.

use std::ops::Range;

use collide::Aabb;
use md3::glam::Vec2;

use crate::actor::body::Body;
use crate::crowd::ids::Slot;

const ACTORS_PER_CELL: f32 = 3.0;
const SMALLEST_CELL: f32 = 64.0;

/// Rows of square cells over the arena. Whatever lies outside belongs to the nearest cell.
#[derive(Clone, Copy, Default)]
pub struct Cells {
    corner: Vec2,
    per_unit: f32,
    last: Vec2,
    columns: usize,
    rows: usize,
}

impl Cells {
    pub fn new(size: Vec2, side: f32) -> Self {
        let count = (size / side).ceil().max(Vec2::ONE);
        let (columns, rows) = (count.x as usize, count.y as usize);
        Self { corner: -size / 2.0, per_unit: 1.0 / side, last: count - 1.0, columns, rows }
    }

    pub fn side(&self) -> f32 {
        1.0 / self.per_unit
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }

    #[inline]
    fn column_and_row(&self, point: Vec2) -> (usize, usize) {
        /// Adding this rounds to a whole number in the low bits, at a fraction of the cost of a cast.
        const SHIFT: f32 = (1 << 23) as f32;
        let whole = |cells: f32, last: f32| {
            let cells = if cells > 0.0 { cells } else { 0.0 };
            ((if cells < last { cells } else { last } + SHIFT).to_bits() - SHIFT.to_bits()) as usize
        };
        let cells = (point - self.corner) * self.per_unit - 0.5;
        (whole(cells.x, self.last.x), whole(cells.y, self.last.y))
    }

    #[inline]
    pub fn index(&self, point: Vec2) -> usize {
        let (column, row) = self.column_and_row(point);
        row * self.columns + column
    }

    /// The lowest corner of a cell.
    pub fn corner(&self, cell: usize) -> Vec2 {
        self.corner + Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32) * self.side()
    }

    /// Sets the flag of each cell that `area` meets.
    pub fn mark(&self, flags: &mut [bool], area: Aabb) {
        self.runs(area).for_each(|run| flags[run].fill(true));
    }

    /// The cells that `area` meets, a row at a time.
    #[inline]
    pub fn runs(self, area: Aabb) -> impl Iterator<Item = Range<usize>> {
        let (columns, rows) = self.span(area);
        rows.map(move |row| row * self.columns + columns.start..row * self.columns + columns.end)
    }

    /// The columns and the rows that `area` meets.
    #[inline]
    pub fn span(&self, area: Aabb) -> (Range<usize>, Range<usize>) {
        let (low, high) = (self.column_and_row(area.min), self.column_and_row(area.max));
        (low.0..high.0.max(low.0) + 1, low.1..high.1 + 1)
    }
}

/// The actors' slots, ordered by the cell of their position.
#[derive(Default)]
pub struct Grid {
    cells: Cells,
    /// Where each cell's actors start in `slots`, and where the last cell's end.
    starts: Vec<u32>,
    slots: Vec<Slot>,
    cell_of: Vec<u32>,
}

impl Grid {
    /// A counting sort.
    pub fn rebuild(&mut self, size: Vec2, bodies: &[Body]) {
        let side = (size.element_product() * ACTORS_PER_CELL / bodies.len().max(1) as f32).sqrt();
        let cells = Cells::new(size, side.max(SMALLEST_CELL));
        self.cells = cells;
        self.cell_of.clear();
        self.cell_of.extend(bodies.iter().map(|body| cells.index(body.position) as u32));

        self.starts.clear();
        self.starts.resize(cells.count() + 1, 0);
        for &cell in &self.cell_of {
            self.starts[cell as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.slots.resize(bodies.len(), Slot::default());
        for (slot, &cell) in Slot::all(bodies.len()).zip(&self.cell_of).rev() {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.slots[*start as usize] = slot;
        }
    }

    /// Call once the actors have been moved into the grid's order.
    pub fn follow_own_order(&mut self) {
        Slot::all(self.slots.len()).zip(&mut self.slots).for_each(|(slot, listed)| *listed = slot);
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    #[inline]
    fn in_cells(&self, cells: Range<usize>) -> &[Slot] {
        &self.slots[self.starts[cells.start] as usize..self.starts[cells.end] as usize]
    }

    pub fn in_rows(&self, rows: Range<usize>) -> &[Slot] {
        self.in_cells(rows.start * self.cells.columns..rows.end * self.cells.columns)
    }

    /// The actors of each cell that holds more than `most`.
    pub fn in_cells_of_over(&self, most: usize) -> impl Iterator<Item = Slot> {
        let cells = self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        cells.filter(move |cell| cell.len() > most).flat_map(|cell| self.slots[cell].iter().copied())
    }

    /// Every actor whose position is in `area`, and some near it.
    #[inline]
    pub fn near(&self, area: Aabb) -> impl Iterator<Item = Slot> {
        self.cells.runs(area).flat_map(|run| self.in_cells(run)).copied()
    }

    /// Every actor within `distance` of `point` on both axes, and some beyond.
    #[inline]
    pub fn around(&self, point: Vec2, distance: f32) -> impl Iterator<Item = Slot> {
        self.near(Aabb::new(point - distance, point + distance))
    }
}
