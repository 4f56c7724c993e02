//! Sorts the actors into square cells, so that a question about a place costs only as much as the actors there.

use std::ops::Range;

use collide::Aabb;
use md3::glam::Vec2;

use super::Slot;
use crate::actor::Body;
use crate::level::Cells;

/// Cells are sized to hold this many actors, on average.
const ACTORS_PER_CELL: f32 = 3.0;
const MIN_CELL_SIDE: f32 = 64.0;

/// The actors' slots, ordered by the cell of their position.
#[derive(Default)]
pub struct Grid {
    cells: Cells,
    slots: Vec<Slot>,
    /// Where each cell's actors start in `slots`, and where the last cell's end.
    starts: Vec<u32>,
    /// Each slot's cell. Only `rebuild` uses it, and it is kept so that that allocates nothing.
    cell_of: Vec<u32>,
}

impl Grid {
    /// Sorts `bodies` into new cells over a floor of that size, by a counting sort.
    pub fn rebuild(&mut self, size: Vec2, bodies: &[Body]) {
        let side = (size.element_product() * ACTORS_PER_CELL / bodies.len().max(1) as f32).sqrt();
        let cells = Cells::new(size, side.max(MIN_CELL_SIDE));
        self.cells = cells;
        self.cell_of.clear();
        self.cell_of.extend(bodies.iter().map(|body| cells.index(body.position) as u32));

        self.starts.clear();
        self.starts.resize(cells.count() + 1, 0);
        for &cell in &self.cell_of {
            self.starts[cell as usize] += 1;
        }

        // Each cell starts at its end, and moves back as it is filled.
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

    /// Call once the actors have been moved into the order of [`slots`](Self::slots).
    pub fn renumber_in_order(&mut self) {
        for (slot, listed) in Slot::all(self.slots.len()).zip(&mut self.slots) {
            *listed = slot;
        }
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// Every actor, cell by cell.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    #[inline]
    fn in_cells(&self, cells: Range<usize>) -> &[Slot] {
        &self.slots[self.starts[cells.start] as usize..self.starts[cells.end] as usize]
    }

    /// The actors in these rows of cells.
    pub fn in_rows(&self, rows: Range<usize>) -> &[Slot] {
        let columns = self.cells.columns();
        self.in_cells(rows.start * columns..rows.end * columns)
    }

    /// The actors of each cell that holds more than `count`.
    pub fn in_cells_fuller_than(&self, count: usize) -> impl Iterator<Item = Slot> {
        let cells = self.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        cells.filter(move |cell| cell.len() > count).flat_map(|cell| self.slots[cell].iter().copied())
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
