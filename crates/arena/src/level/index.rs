//! The level's one index: a grid that lists the pieces near each cell, and says how far the nearest is.
//!
//! Every actor asks what is near it on every tick, and nearly always nothing is, so one look-up answers. A piece is
//! listed along its true shape, which keeps a long slanted wall as cheap as an upright one. A floor with more cells
//! than the table has buckets wraps round it, so a few obstacles on a vast floor still get small cells.

use std::ops::Range;

use collide::Aabb;
use md3::glam::Vec2;

use super::{Cells, RoundedBox};
use crate::cpu::{BATCH, prefetch};

const MIN_CELL_SIDE: f32 = 64.0;
/// Cells grow until the lists are no longer than this in all, or than [`LISTINGS_PER_PIECE`] allows.
const MIN_LISTING_BUDGET: f32 = (1 << 21) as f32;
const LISTINGS_PER_PIECE: f32 = 32.0;
const MIN_BUCKETS: usize = 1 << 10;
/// For the table of distances, each cell is cut into this many squares along each axis. It is a power of two.
const SQUARES_PER_CELL: usize = 2;

/// For each cell of the floor, the pieces that ever come near it.
#[derive(Clone)]
pub struct Index {
    cells: Cells,
    /// The table's columns and rows. Each is a power of two.
    table: [usize; 2],
    /// Where each bucket's list starts in `listings`, and then where the last one ends.
    starts: Vec<u32>,
    listings: Vec<u32>,
    piece_count: usize,
    squares: Cells,
    /// For each square, the whole units from it to the nearest piece's range. It wraps as the lists do.
    distances: Vec<u8>,
}

impl Index {
    /// A cell lists the pieces that ever come this near to it, along an axis.
    pub const REACH: f32 = 56.0;

    /// Builds the index by a counting sort. No piece ever leaves its place in `ranges`.
    pub fn new(size: Vec2, ranges: &[RoundedBox]) -> Self {
        let budget = MIN_LISTING_BUDGET.max(LISTINGS_PER_PIECE * ranges.len() as f32);
        let mut cells = Cells::new(size, MIN_CELL_SIDE);
        while estimate_listings(cells, ranges) > budget {
            cells = Cells::new(size, 2.0 * cells.side());
        }
        let table = table_for(cells, estimate_listings(cells, ranges));
        let mut index = Self {
            cells,
            table,
            starts: Vec::new(),
            listings: Vec::new(),
            piece_count: ranges.len(),
            squares: Cells::new(size, cells.side() / SQUARES_PER_CELL as f32),
            distances: Vec::new(),
        };
        index.distances = index.measure_distances(ranges);

        let mut starts: Vec<u32> = vec![0; table[0] * table[1] + 1];
        for range in ranges {
            index.for_each_bucket_near(range, |bucket| starts[bucket] += 1);
        }
        // Each list starts at its end, and moves back as it is filled.
        let mut end = 0;
        for start in &mut starts {
            end += *start;
            *start = end;
        }
        let mut listings: Vec<u32> = vec![0; end as usize];
        for (piece, range) in ranges.iter().enumerate().rev() {
            index.for_each_bucket_near(range, |bucket| {
                starts[bucket] -= 1;
                listings[starts[bucket] as usize] = piece as u32;
            });
        }
        index.starts = starts;
        index.listings = listings;
        index
    }

    fn measure_distances(&self, ranges: &[RoundedBox]) -> Vec<u8> {
        let [columns, rows] = self.table.map(|count| count * SQUARES_PER_CELL);
        let mut distances: Vec<u8> = vec![Self::REACH as u8; columns * rows];
        let half_side = self.squares.side() / 2.0;
        let half_diagonal = half_side * std::f32::consts::SQRT_2;
        for range in ranges {
            for_each_run_near(self.squares, range, |row, run| {
                // Along a run that wraps, squares share their places in the table, so all count as touched.
                let wraps = run.len() > columns;
                for column in run.take(columns) {
                    let center = self.squares.corner(column, row) + half_side;
                    let distance = if wraps { 0 } else { (range.distance(center) - half_diagonal) as u8 };
                    let least = &mut distances[self.square(column, row)];
                    *least = distance.min(*least);
                }
            });
        }
        distances
    }

    /// For each of a batch of `points`, no more than its distance to any piece's range. Outside the floor it is that from
    /// the edge, which the outer walls make 0.
    #[inline(always)]
    pub fn least_distances(&self, points: impl ExactSizeIterator<Item = Vec2>) -> [u8; BATCH] {
        let count = points.len();
        let mut squares = [0u32; BATCH];
        for (square, point) in squares.iter_mut().zip(points) {
            let (column, row) = self.squares.column_and_row(point);
            *square = self.square(column, row) as u32;
        }
        for &square in &squares[..count] {
            prefetch(self.distances.as_ptr().wrapping_add(square as usize));
        }
        let mut distances = [0; BATCH];
        for (distance, &square) in distances.iter_mut().zip(&squares[..count]) {
            *distance = self.distances[square as usize];
        }
        distances
    }

    /// Brings the lists at a batch of `points` into the cache, and visits the first and the last piece of each. It takes
    /// one link of that chain at a time for them all, so that their waits for memory overlap.
    #[inline]
    pub fn prefetch(&self, points: impl ExactSizeIterator<Item = Vec2>, mut visit: impl FnMut(usize)) {
        let mut buckets = [0u32; BATCH];
        let buckets = &mut buckets[..points.len()];
        for (bucket, point) in buckets.iter_mut().zip(points) {
            let (column, row) = self.cells.column_and_row(point);
            *bucket = self.bucket(column, row) as u32;
            prefetch(self.starts.as_ptr().wrapping_add(*bucket as usize));
        }
        for &bucket in &*buckets {
            prefetch(self.listed_in(bucket as usize).as_ptr());
        }
        for &bucket in &*buckets {
            // An empty list stands in for its neighbours, which spares a branch.
            let start = self.starts[bucket as usize] as usize;
            let end = self.starts[bucket as usize + 1] as usize;
            for &piece in [start, end.wrapping_sub(1)].iter().filter_map(|&at| self.listings.get(at)) {
                visit(piece as usize);
            }
        }
    }

    #[inline(always)]
    fn square(&self, column: usize, row: usize) -> usize {
        let columns = self.table[0] * SQUARES_PER_CELL;
        let rows = self.table[1] * SQUARES_PER_CELL;
        (row & (rows - 1)) * columns + (column & (columns - 1))
    }

    /// [`any_in`](Self::any_in) the square that reaches `distance` from `point`, or [`REACH`](Self::REACH) if that is more.
    #[inline(always)]
    pub fn any_about(&self, point: Vec2, distance: f32, mut test: impl FnMut(usize) -> bool) -> bool {
        if distance > Self::REACH {
            return self.any_in_large(Aabb::from_center(point, Vec2::splat(distance)), &mut test);
        }
        for &piece in self.near(point) {
            if test(piece as usize) {
                return true;
            }
        }
        false
    }

    /// Every piece that comes within [`REACH`](Self::REACH) of `point`, and some others, in order. Where the table
    /// wraps, one may be listed twice.
    #[inline]
    pub fn near(&self, point: Vec2) -> &[u32] {
        let (column, row) = self.cells.column_and_row(point);
        self.listed_in(self.bucket(column, row))
    }

    /// Whether `test` holds for any piece that ever meets `area`. It may be given others, and one several times.
    #[inline]
    pub fn any_in(&self, area: Aabb, mut test: impl FnMut(usize) -> bool) -> bool {
        if area.size().cmple(Vec2::splat(2.0 * Self::REACH)).all() {
            self.near(area.min.midpoint(area.max)).iter().any(|&piece| test(piece as usize))
        } else {
            self.any_in_large(area, &mut test)
        }
    }

    fn any_in_large(&self, area: Aabb, test: &mut dyn FnMut(usize) -> bool) -> bool {
        if self.cells.count_in(area) > self.piece_count {
            return (0..self.piece_count).any(test);
        }
        let (first_column, first_row) = self.cells.column_and_row(area.min);
        let (last_column, last_row) = self.cells.column_and_row(area.max);
        (first_row..=last_row).any(|row| {
            let lists = (first_column..=last_column).map(|column| self.listed_in(self.bucket(column, row)));
            lists.flatten().any(|&piece| test(piece as usize))
        })
    }

    #[inline]
    fn bucket(&self, column: usize, row: usize) -> usize {
        let [columns, rows] = self.table;
        (row & (rows - 1)) * columns + (column & (columns - 1))
    }

    #[inline]
    fn listed_in(&self, bucket: usize) -> &[u32] {
        &self.listings[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
    }

    /// Visits the bucket of each cell that is within reach of `range`, row by row.
    fn for_each_bucket_near(&self, range: &RoundedBox, mut visit: impl FnMut(usize)) {
        for_each_run_near(self.cells, range, |row, run| {
            for column in run.take(self.table[0]) {
                visit(self.bucket(column, row));
            }
        });
    }
}

/// Visits each row of `cells`, with the columns in it that are within [`Index::REACH`] of `range`.
fn for_each_run_near(cells: Cells, range: &RoundedBox, mut visit: impl FnMut(usize, Range<usize>)) {
    let bounds = range.bounds().expanded(Index::REACH);
    for row in cells.row(bounds.min.y)..=cells.row(bounds.max.y) {
        let (low, high) = cells.heights_of_row(row);
        if let Some((left, right)) = range.extent_between(low - Index::REACH, high + Index::REACH) {
            visit(row, cells.column(left - Index::REACH)..cells.column(right + Index::REACH) + 1);
        }
    }
}

/// About how long the lists would be in all, with these cells.
fn estimate_listings(cells: Cells, ranges: &[RoundedBox]) -> f32 {
    let listings_of = |range: &RoundedBox| {
        let along_own_axes = ((range.size() + 2.0 * Index::REACH) / cells.side() + 1.0).element_product();
        let on_the_floor = cells.count_in(range.bounds().expanded(Index::REACH));
        f64::from(along_own_axes.min(on_the_floor as f32))
    };
    ranges.iter().map(listings_of).sum::<f64>() as f32
}

/// The columns and rows of a table in which few of so many listings share a bucket by wrapping.
fn table_for(cells: Cells, listings: f32) -> [usize; 2] {
    let max_buckets = (4 * listings as usize).max(MIN_BUCKETS);
    let mut table = [cells.columns(), cells.rows()].map(usize::next_power_of_two);
    while table[0] * table[1] > max_buckets {
        let longer = usize::from(table[1] > table[0]);
        table[longer] /= 2;
    }
    table
}

#[cfg(test)]
mod tests {
    use collide::{Circle, Convex, Shape};
    use fastrand::Rng;

    use super::*;

    fn point(random: &mut Rng, reach: f32) -> Vec2 {
        (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * reach
    }

    /// Shapes of every kind about the origin. One in twenty is very large.
    fn scattered_shapes(random: &mut Rng) -> Vec<Shape> {
        let shape = |index: u32| {
            let center = point(random, 1000.0);
            let offsets = [(); 5].map(|()| point(random, if index % 80 < 4 { 900.0 } else { 60.0 }));
            match index % 4 {
                0 => Shape::new(Aabb::from_center(center, offsets[0].abs())),
                1 => Shape::new(Circle::new(center, offsets[0].x.abs())),
                2 => Shape::new(Convex::capsule(center + offsets[0], center + offsets[1], 8.0)),
                _ => Shape::new(Convex::hull(&offsets).unwrap().translated(center)),
            }
        };
        (0..200).map(shape).collect()
    }

    fn index_of(size: f32, shapes: &[Shape]) -> Index {
        let ranges: Vec<RoundedBox> = shapes.iter().map(|shape| RoundedBox::around(shape, 0.01)).collect();
        Index::new(Vec2::splat(size), &ranges)
    }

    #[test]
    fn every_shape_that_meets_an_area_is_found_on_a_floor_of_any_size() {
        let random = &mut Rng::with_seed(1);
        let shapes = scattered_shapes(random);
        for size in [20.0, 900.0, 2000.0, 2e6] {
            let index = index_of(size, &shapes);
            for round in 0..1500 {
                let half_size = point(random, [50.0, 70.0, 900.0][round % 3]).abs();
                let area = Aabb::from_center(point(random, 1100.0), half_size);
                let mut is_found = vec![false; shapes.len()];
                index.any_in(area, |piece| {
                    is_found[piece] = true;
                    false
                });
                for (shape, is_found) in shapes.iter().zip(is_found) {
                    assert!(is_found || !area.intersects(shape), "{shape:?} in {area:?}");
                }
            }
        }
    }

    #[test]
    fn the_table_of_distances_is_never_too_far_and_seldom_much_too_near() {
        let random = &mut Rng::with_seed(1);
        let shapes = &scattered_shapes(random)[4..60];
        for size in [2000.0, 2e6] {
            let index = index_of(size, shapes);
            let mut shortfall = 0.0;
            for _ in 0..2000 {
                let place = point(random, 1000.0);
                let distances = shapes.iter().map(|shape| Circle::new(place, 0.0).distance(shape));
                let exact = distances.fold(Index::REACH, f32::min);
                let least = f32::from(index.least_distances([place].into_iter())[0]);
                assert!(least <= exact, "at {place}");
                shortfall += (exact - least) / 2000.0;
            }
            assert!(shortfall < 20.0, "{shortfall}");
        }
    }

    #[test]
    fn lists_stay_short_among_slanted_walls_and_on_a_vast_floor() {
        let random = &mut Rng::with_seed(1);
        let wall = |index: i32| {
            let middle = Vec2::new(-70.0, 70.0) * index as f32;
            Shape::new(Convex::capsule(middle - 10_000.0, middle + 10_000.0, 4.0))
        };
        let walls: Vec<Shape> = (-150..150).map(wall).collect();
        let mut posts: Vec<Shape> =
            (0..10_000).map(|_| Shape::new(Circle::new(point(random, 5000.0), 9.0))).collect();
        posts.push(Shape::new(Circle::new(Vec2::splat(9e5), 9.0)));
        for index in [index_of(45_000.0, &walls), index_of(2e6, &posts)] {
            let listed: usize = (0..1000).map(|_| index.near(point(random, 5000.0)).len()).sum();
            assert!((1000..5000).contains(&listed), "{listed}");
        }
    }

    #[test]
    fn rounded_boxes_miss_no_shape_that_is_near_and_rule_out_most_far_ones() {
        let random = &mut Rng::with_seed(1);
        let shapes = scattered_shapes(random);
        let mut near_count = 0;
        let mut maybe_count = 0;
        for _ in 0..3000 {
            let center = point(random, 1100.0);
            let half = point(random, 25.0);
            let disc = Circle::new(center, 40.0);
            let path = Convex::capsule(center - half, center + half, 15.0);
            let aabb = Aabb::from_center(center, half.abs());
            for shape in &shapes {
                let proxy = RoundedBox::around(shape, 0.01);
                for (is_near, may_be_near) in [
                    (disc.intersects(shape), proxy.is_within(40.0, center)),
                    (path.intersects(shape), proxy.may_be_near_segment(15.0, center, half)),
                    (aabb.intersects(shape), proxy.may_meet(&aabb)),
                ] {
                    assert!(!is_near || may_be_near, "{shape:?} from {center}");
                    near_count += u32::from(is_near);
                    maybe_count += u32::from(may_be_near);
                }
            }
        }
        assert!(near_count > 1000, "only {near_count} are near");
        assert!(maybe_count < near_count * 3 / 2, "{near_count} are near, and {maybe_count} may be");
    }
}
