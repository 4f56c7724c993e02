//! A grid over the obstacles, which answers a small area query without walking down the tree.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec2;

use crate::index::MAX_SHAPES;
use crate::index::binning::{Bins, MAX_BINS, Survey};
use crate::shape::Aabb;

/// A cell's side in obstacles. Smaller cells would list each obstacle more than twice.
const CELL_SIZE: f32 = 2.2;

/// Any grid may have this many cells and listings to spare. With few obstacles, most queries then find their cells empty.
const SPARE: usize = 1024;

/// With more rows than this to go through, the tree is quicker.
const MAX_ROWS: u32 = 8;

/// Up to this many listings are probably in the CPU's cache already.
const MAX_CACHED_LISTINGS: usize = 16_384;

/// The flag on a listing whose obstacle began in an earlier column.
const CONTINUED_X: u32 = MAX_SHAPES as u32;

/// The flag on a listing whose obstacle began in an earlier row.
const CONTINUED_Y: u32 = CONTINUED_X << 1;

/// An obstacle in one of the cells that it reaches.
#[derive(Clone, Copy, Debug)]
struct Listing {
    bounds: Aabb,
    flagged_index: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Grid {
    bins: Bins,
    columns: usize,
    /// Where each cell's listings start, row by row, and then where the last one's end.
    starts: Vec<u32>,
    listings: Vec<Listing>,
    /// Whether most cells list something.
    pub is_dense: bool,
}

impl Grid {
    /// The grid over obstacles that have these `bounds`.
    pub fn new(bounds: &[Aabb]) -> Self {
        let (bins, [columns, rows]) = choose_cells(bounds);
        let cells = columns * rows;

        // A counting sort: count each cell's listings, turn the counts into ends, and fill each cell from its end.
        let mut starts = vec![0; cells + 1];
        for_each_listing(bounds, &bins, columns, |cell, _| starts[cell] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut listings = vec![Listing { bounds: Aabb::EMPTY, flagged_index: 0 }; total as usize];
        for_each_listing(bounds, &bins, columns, |cell, listing| {
            starts[cell] -= 1;
            listings[starts[cell] as usize] = listing;
        });

        let cells_in_use = starts.windows(2).filter(|cell| cell[0] < cell[1]).count();
        Self { bins, columns, starts, listings, is_dense: 2 * cells_in_use > cells }
    }

    /// Reads what queries of `areas` will need. With no branch between them these reads wait for memory all at
    /// once, where the queries would wait one after another.
    pub fn prefetch(&self, areas: &[Aabb]) {
        if self.listings.len() < MAX_CACHED_LISTINGS {
            return;
        }
        let mut sum = 0;
        for area in areas.iter().filter(|area| !area.is_empty()) {
            let [left, bottom, right, top] = self.bins.of(area.sides());
            for row in [bottom, top] {
                let from = self.start(row, left) as usize;
                let to = self.start(row, right + 1) as usize;
                for at in [from, (2 * from + to) / 3, (from + 2 * to) / 3, to] {
                    sum ^= self.listings[at.min(self.listings.len() - 1)].flagged_index;
                }
            }
        }
        core::hint::black_box(sum);
    }

    /// How long it takes to cross a cell at `velocity`; infinite at rest.
    #[inline(always)]
    pub fn crossing_time(&self, velocity: Vec2) -> f64 {
        f64::from(self.bins.crossed_by(velocity)).recip()
    }

    /// Calls `visit(index, bounds, meets)` for obstacles near `area`, which is not empty; `meets` is true once for each
    /// whose bounds intersect it. Returns false, having visited nothing, if the area is tall or one of its rows has more
    /// than `max_listings`.
    #[inline(always)]
    pub fn try_for_each_listing(
        &self,
        area: &Aabb,
        max_listings: u32,
        mut visit: impl FnMut(u32, &Aabb, bool),
    ) -> bool {
        let [left, bottom, right, top] = self.bins.of(area.sides());
        if top - bottom >= MAX_ROWS {
            return false;
        }
        // Two rows are nearly always all, and are looked at with no loop.
        let count_in = |row| self.start(row, right + 1) - self.start(row, left);
        let mut count = count_in(bottom).max(count_in(top));
        for row in bottom + 1..top {
            count = count.max(count_in(row));
        }
        if count == 0 || count > max_listings {
            return count == 0;
        }
        for row in bottom..top + 1 {
            let from = self.start(row, left);
            let second_cell = self.start(row, left + 1);
            let to = self.start(row, right + 1);
            let seen_below = flag(row > bottom, CONTINUED_Y);
            for (listing, at) in self.listings[from as usize..to as usize].iter().zip(from..) {
                // An obstacle that began in an earlier row or column of the area has been visited there.
                let seen = seen_below | flag(at >= second_cell, CONTINUED_X);
                let meets = listing.bounds.intersects(area) & (listing.flagged_index & seen == 0);
                visit(listing.flagged_index & (CONTINUED_X - 1), &listing.bounds, meets);
            }
        }
        true
    }

    #[inline(always)]
    fn start(&self, row: u32, column: u32) -> u32 {
        self.starts[row as usize * self.columns + column as usize]
    }
}

/// The cells for obstacles that have these `bounds`, and how many there are along x and y.
fn choose_cells(bounds: &[Aabb]) -> (Bins, [usize; 2]) {
    let survey = Survey::new(bounds.len(), |index| bounds[index]);
    let max_cells = bounds.len() + SPARE;
    let max_listings = (bounds.len() / 5 * 11 + SPARE) as u64;
    let mut wanted = (survey.boxes_across() / CELL_SIZE).clamp(Vec2::ONE, Vec2::splat(MAX_BINS as f32));
    // Coarsen the grid until it is small enough, as a single cell always is.
    loop {
        let [columns, rows] = wanted.to_array().map(|count| count as usize);
        let bins = Bins::new(&survey.area, [columns, rows]);
        let cells_reached = |bounds: &Aabb| {
            let [left, bottom, right, top] = bins.of(bounds.sides());
            u64::from(right - left + 1) * u64::from(top - bottom + 1)
        };
        let listings = bounds.iter().filter(|bounds| !bounds.is_empty()).map(cells_reached);
        if columns.saturating_mul(rows) <= max_cells && listings.sum::<u64>() <= max_listings {
            return (bins, [columns, rows]);
        }
        wanted = (wanted * 0.8).max(Vec2::ONE);
    }
}

/// Visits each cell that each obstacle reaches, with its listing there.
fn for_each_listing(bounds: &[Aabb], bins: &Bins, columns: usize, mut visit: impl FnMut(usize, Listing)) {
    for (index, &bounds) in (0..).zip(bounds).filter(|(_, bounds)| !bounds.is_empty()) {
        let [left, bottom, right, top] = bins.of(bounds.sides());
        for row in bottom..=top {
            for column in left..=right {
                let flags = flag(column > left, CONTINUED_X) | flag(row > bottom, CONTINUED_Y);
                visit(
                    row as usize * columns + column as usize,
                    Listing { bounds, flagged_index: index | flags },
                );
            }
        }
    }
}

#[inline(always)]
fn flag(is_set: bool, flag: u32) -> u32 {
    if is_set { flag } else { 0 }
}
