//! A table of which blockers are near each place.
//!
//! Every actor asks that on every tick, and nearly always none is. So a look-up answers, and the exact tests are left
//! for the few actors that need them.

use collide::Aabb;
use md3::glam::Vec2;

use super::cells::Cells;

const MIN_CELL_SIDE: f32 = 48.0;
const MAX_CELLS: f32 = (1 << 17) as f32;
/// Few cells list more blockers than this, so this many are copied without counting them.
const USUAL_COUNT: usize = 4;

/// Where one cell's blockers lie in the table's list: their start, above four bits for their number.
#[derive(Clone, Copy, Default)]
struct Span(u32);

impl Span {
    const COUNT_BITS: u32 = 4;
    /// The count of a cell that has too many blockers to list.
    const TOO_MANY: u32 = (1 << Self::COUNT_BITS) - 1;

    #[inline]
    fn start(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    /// How many blockers the cell has; `None` if they are too many to list.
    #[inline]
    fn count(self) -> Option<usize> {
        let count = self.0 & Self::TOO_MANY;
        (count != Self::TOO_MANY).then_some(count as usize)
    }
}

/// For each cell of the floor, the indexes of the blockers that ever come near it.
pub struct ProximityTable {
    cells: Cells,
    spans: Vec<Span>,
    /// Every cell's blockers, and then [`USUAL_COUNT`] spare entries, so that reading past a short span is safe.
    blockers: Vec<u32>,
}

/// What [`ProximityTable::find_near`] finds. Areas go by their index in the list that it was given.
#[derive(Default)]
pub struct Nearby {
    spans: Vec<Span>,
    /// An area, and a blocker that may meet it.
    pub pairs: Vec<[u32; 2]>,
    /// The areas that are too large for the table, or among too many blockers.
    pub unlisted: Vec<u32>,
}

impl ProximityTable {
    /// A cell lists the blockers that ever come this near to it, along an axis.
    pub const REACH: f32 = 56.0;

    /// Builds the table by a counting sort. `ranges` are boxes that the blockers never leave.
    pub fn new(size: Vec2, ranges: impl Iterator<Item = Aabb> + Clone) -> Self {
        let side = (size.element_product() / MAX_CELLS).sqrt().max(MIN_CELL_SIDE);
        let cells = Cells::new(size, side);
        let areas = ranges.map(|range| range.expanded(Self::REACH));

        let mut spans = vec![Span::default(); cells.count()];
        for run in areas.clone().flat_map(|area| cells.runs(area)) {
            for span in &mut spans[run] {
                span.0 = (span.0 + 1).min(Span::TOO_MANY);
            }
        }

        // Each span starts at its end, and moves back as it is filled.
        let mut end = 0;
        for span in &mut spans {
            end += span.count().unwrap_or(0);
            span.0 |= (end as u32) << Span::COUNT_BITS;
        }
        let mut blockers = vec![0; end + USUAL_COUNT];
        for (blocker, area) in (0..).zip(areas) {
            for run in cells.runs(area) {
                for span in spans[run].iter_mut().filter(|span| span.count().is_some()) {
                    span.0 -= 1 << Span::COUNT_BITS;
                    blockers[span.start()] = blocker;
                }
            }
        }
        Self { cells, spans, blockers }
    }

    /// Every blocker within [`REACH`](Self::REACH) of `point`, and some beyond; `None` where there are too many to list.
    #[inline]
    pub fn near(&self, point: Vec2) -> Option<&[u32]> {
        let span = self.spans[self.cells.index(point)];
        Some(&self.blockers[span.start()..][..span.count()?])
    }

    /// The first two blockers [`near`](Self::near) `point`. If it has fewer, others make them up, so nothing branches.
    #[inline]
    pub fn first_two(&self, point: Vec2) -> [u32; 2] {
        let start = self.spans[self.cells.index(point)].start();
        [self.blockers[start], self.blockers[start + 1]]
    }

    /// [`near`](Self::near), for the middles of many areas at once. Neither of its two passes has a branch that
    /// depends on the place, so their cache misses overlap.
    pub fn find_near(&self, areas: &[Aabb], found: &mut Nearby) {
        let Nearby { spans, pairs, unlisted } = found;
        spans.clear();
        spans.extend(areas.iter().map(|area| self.span_of(area)));

        let pair_count: usize = spans.iter().map(|span| span.count().unwrap_or(0)).sum();
        pairs.resize(pair_count + USUAL_COUNT, [0; 2]);
        unlisted.clear();
        let mut end = 0;
        for (area, span) in (0..).zip(&*spans) {
            let mut copy = |count: usize| {
                let blockers = &self.blockers[span.start()..][..count];
                for (pair, &blocker) in pairs[end..][..count].iter_mut().zip(blockers) {
                    *pair = [area, blocker];
                }
            };
            match span.count() {
                None => unlisted.push(area),
                // The next area's pairs overwrite any that are copied needlessly.
                Some(..=USUAL_COUNT) => copy(USUAL_COUNT),
                Some(count) => copy(count),
            }
            end += span.count().unwrap_or(0);
        }
        pairs.truncate(pair_count);
    }

    #[inline(always)]
    fn span_of(&self, area: &Aabb) -> Span {
        let is_within_reach = (area.max - area.min).cmple(Vec2::splat(2.0 * Self::REACH)).all();
        if is_within_reach {
            self.spans[self.cells.index((area.min + area.max) / 2.0)]
        } else {
            Span(Span::TOO_MANY)
        }
    }
}

#[cfg(test)]
mod tests {
    use collide::{Circle, Convex, Shape};
    use fastrand::Rng;

    use super::*;
    use crate::level::RoundedBox;

    fn point(random: &mut Rng, reach: f32) -> Vec2 {
        (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * reach
    }

    fn scattered_shapes(random: &mut Rng) -> Vec<Shape> {
        let shape = |index: u32| {
            let center = point(random, 1000.0);
            let offsets = [(); 5].map(|()| point(random, 60.0));
            match index % 4 {
                0 => Shape::new(Aabb::from_center(center, offsets[0].abs())),
                1 => Shape::new(Circle::new(center, offsets[0].x.abs())),
                2 => Shape::new(Convex::capsule(center + offsets[0], center + offsets[1], 8.0)),
                _ => Shape::new(Convex::hull(&offsets).unwrap().translated(center)),
            }
        };
        (0..200).map(shape).collect()
    }

    fn table_of(shapes: &[Shape]) -> ProximityTable {
        ProximityTable::new(Vec2::splat(2000.0), shapes.iter().map(Shape::bounds))
    }

    #[test]
    fn every_shape_that_meets_a_listed_area_is_paired_with_it() {
        let random = &mut Rng::with_seed(1);
        let shapes = scattered_shapes(random);
        let areas: Vec<Aabb> =
            (0..3000).map(|_| Aabb::from_center(point(random, 1100.0), point(random, 70.0).abs())).collect();
        let mut found = Nearby::default();
        table_of(&shapes).find_near(&areas, &mut found);

        assert!((1..areas.len() / 2).contains(&found.unlisted.len()));
        for (index, area) in (0..).zip(&areas).filter(|(index, _)| !found.unlisted.contains(index)) {
            for (blocker, shape) in (0..).zip(&shapes) {
                assert!(!area.intersects(shape) || found.pairs.contains(&[index, blocker]), "{area:?}");
            }
        }
    }

    #[test]
    fn rounded_boxes_miss_no_shape_that_is_near_and_rule_out_most_far_ones() {
        let random = &mut Rng::with_seed(1);
        let shapes = scattered_shapes(random);
        let table = table_of(&shapes);
        let mut near_count = 0;
        let mut maybe_count = 0;
        for _ in 0..3000 {
            let center = point(random, 1100.0);
            let half = point(random, 25.0);
            let disc = Circle::new(center, 40.0);
            let path = Convex::capsule(center - half, center + half, 15.0);
            let aabb = Aabb::from_center(center, half.abs());
            for (index, shape) in (0..).zip(&shapes) {
                let proxy = RoundedBox::around(shape, 0.01);
                let is_listed = table.near(center).unwrap().contains(&index);
                for (is_near, may_be_near) in [
                    (disc.intersects(shape), proxy.is_within(40.0, center)),
                    (path.intersects(shape), proxy.may_be_near_segment(15.0, center, half)),
                    (aabb.intersects(shape), proxy.may_meet(&aabb)),
                ] {
                    assert!(!is_near || (is_listed && may_be_near), "{shape:?} from {center}");
                    near_count += u32::from(is_near);
                    maybe_count += u32::from(may_be_near);
                }
            }
        }
        assert!(near_count > 1000, "only {near_count} are near");
        assert!(maybe_count < near_count * 5 / 4, "{near_count} are near, and {maybe_count} may be");
    }
}
