//! A grid over the obstacles, which answers a small area query without walking down the tree.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec2;

use crate::binning::{Bins, MAX_BINS, Survey};
use crate::{Aabb, Shape};

/// A cell's side in obstacles. Smaller cells would list each obstacle more than twice.
const CELL_SIZE: f32 = 2.2;

/// Few obstacles can afford more cells and copies each, and then most queries find their cells empty.
const SPARE: usize = 1024;

/// With more rows than this to go through, the tree is quicker.
const MAX_ROWS: u32 = 8;

/// So few listings are probably in the cache already.
const FITS_THE_CACHE: usize = 16_384;

/// Flags on a listing's index: the obstacle began in an earlier column, or in an earlier row.
const CONTINUED_X: u32 = 1 << 30;
const CONTINUED_Y: u32 = 1 << 31;

/// The most obstacles whose indices leave room for the flags.
pub(super) const MAX_OBSTACLES: usize = CONTINUED_X as usize;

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
    pub fn new(shapes: &[Shape]) -> Self {
        let bounds = || shapes.iter().map(Shape::bounds).zip(0..).filter(|(bounds, _)| !bounds.is_empty());
        let survey = Survey::new(shapes.len(), |index| shapes[index].bounds());
        let mut wanted = (survey.boxes_across() / CELL_SIZE).clamp(Vec2::ONE, Vec2::splat(MAX_BINS as f32));
        // Coarsen it until it is small enough, as a single cell always is.
        let (bins, columns, cells) = loop {
            let [columns, rows] = wanted.to_array().map(|count| count as usize);
            let (bins, cells) = (Bins::new(&survey.area, [columns, rows]), columns.saturating_mul(rows));
            let copies = |(bounds, _): (Aabb, u32)| {
                let [left, bottom, right, top] = bins.of(bounds.sides());
                u64::from(right - left + 1) * u64::from(top - bottom + 1)
            };
            if cells <= shapes.len() + SPARE
                && bounds().map(copies).sum::<u64>() <= (shapes.len() / 5 * 11 + SPARE) as u64
            {
                break (bins, columns, cells);
            }
            wanted = (wanted * 0.8).max(Vec2::ONE);
        };

        let for_each_listing = |visit: &mut dyn FnMut(usize, Listing)| {
            for (bounds, index) in bounds() {
                let [left, bottom, right, top] = bins.of(bounds.sides());
                for (row, column) in
                    (bottom..=top).flat_map(|row| (left..=right).map(move |column| (row, column)))
                {
                    let flags = flag(column > left, CONTINUED_X) | flag(row > bottom, CONTINUED_Y);
                    visit(
                        row as usize * columns + column as usize,
                        Listing { bounds, flagged_index: index | flags },
                    );
                }
            }
        };
        let mut starts = vec![0; cells + 1];
        for_each_listing(&mut |cell, _| starts[cell] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut listings = vec![Listing { bounds: Aabb::EMPTY, flagged_index: 0 }; total as usize];
        for_each_listing(&mut |cell, listing| {
            starts[cell] -= 1;
            listings[starts[cell] as usize] = listing;
        });
        let is_dense = 2 * starts.windows(2).filter(|cell| cell[0] < cell[1]).count() > cells;
        Self { bins, columns, starts, listings, is_dense }
    }

    /// Reads what queries of `areas` will need. With no branch between them these reads wait for memory all at
    /// once, where the queries would wait one after another.
    pub fn warm(&self, areas: &[Aabb]) {
        if self.listings.len() < FITS_THE_CACHE {
            return;
        }
        let mut sum = 0;
        for area in areas.iter().filter(|area| !area.is_empty()) {
            let [left, bottom, right, top] = self.bins.of(area.sides());
            for row in [bottom, top] {
                let (from, to) = (self.start(row, left) as usize, self.start(row, right + 1) as usize);
                for at in [from, (2 * from + to) / 3, (from + 2 * to) / 3, to] {
                    sum ^= self.listings[at.min(self.listings.len() - 1)].flagged_index;
                }
            }
        }
        core::hint::black_box(sum);
    }

    #[inline(always)]
    fn start(&self, row: u32, column: u32) -> u32 {
        self.starts[row as usize * self.columns + column as usize]
    }

    /// How long it takes to cross a cell at `velocity`; infinite at rest.
    #[inline(always)]
    pub fn crossing_time(&self, velocity: Vec2) -> f64 {
        f64::from(self.bins.crossed_by(velocity)).recip()
    }

    /// Calls `visit(index, meets)` for obstacles near `area`, which is not empty; `meets` is true once for each
    /// whose bounds intersect it. Returns false, having visited nothing, if the area is tall or
    /// one of its rows has more than `most` listings.
    #[inline(always)]
    pub fn try_for_each_candidate(&self, area: &Aabb, most: u32, mut visit: impl FnMut(u32, bool)) -> bool {
        self.try_for_each_listing(area, most, |index, _, meets| visit(index, meets))
    }

    /// [`try_for_each_candidate`](Self::try_for_each_candidate), with each obstacle's bounds.
    #[inline(always)]
    pub fn try_for_each_listing(
        &self,
        area: &Aabb,
        most: u32,
        mut visit: impl FnMut(u32, &Aabb, bool),
    ) -> bool {
        let [left, bottom, right, top] = self.bins.of(area.sides());
        let start = |row, column| self.start(row, column);
        if top - bottom >= MAX_ROWS {
            return false;
        }
        // Two rows are nearly always all, and are looked at with no loop.
        let mut count =
            (start(bottom, right + 1) - start(bottom, left)).max(start(top, right + 1) - start(top, left));
        for row in bottom + 1..top {
            count = count.max(start(row, right + 1) - start(row, left));
        }
        if count == 0 || count > most {
            return count == 0;
        }
        for row in bottom..top + 1 {
            let (from, second_cell, to) = (start(row, left), start(row, left + 1), start(row, right + 1));
            let seen_below = flag(row > bottom, CONTINUED_Y);
            for (listing, at) in self.listings[from as usize..to as usize].iter().zip(from..) {
                let seen = seen_below | flag(at >= second_cell, CONTINUED_X);
                let meets = listing.bounds.intersects(area) & (listing.flagged_index & seen == 0);
                visit(listing.flagged_index & (CONTINUED_X - 1), &listing.bounds, meets);
            }
        }
        true
    }
}

#[inline(always)]
fn flag(set: bool, flag: u32) -> u32 {
    if set { flag } else { 0 }
}
