//! Which blockers are near a place. Every actor asks that on every tick and nearly always none is, so a table
//! and a few multiplications answer, and the exact tests are left for the few that need them.

use collide::{Aabb, AnyShape};
use md3::glam::{Vec2, Vec2Swizzles};

use crate::crowd::grid::Cells;

/// A cell lists the blockers that ever come this near to it, along an axis.
pub const REACH: f32 = 56.0;
const SMALLEST_CELL: f32 = 48.0;
const MOST_CELLS: f32 = (1 << 17) as f32;
/// Few cells list more blockers than this.
const USUAL_MOST: usize = 4;

/// A turned box with rounded corners that holds a blocker. A box, a circle and a capsule fill theirs.
#[derive(Clone, Copy, Debug)]
pub struct Hull {
    center: Vec2,
    /// A unit vector along its first side.
    axis: Vec2,
    half_size: Vec2,
    pub radius: f32,
}

impl Hull {
    /// With `margin` to spare. A polygon's lies along its longest edge.
    pub fn of(shape: &AnyShape, margin: f32) -> Self {
        let upright =
            |center, half_size, radius| Self { center, axis: Vec2::X, half_size, radius: radius + margin };
        let convex = match shape {
            AnyShape::Circle(circle) => return upright(circle.center, Vec2::ZERO, circle.radius),
            AnyShape::Convex(convex) if !convex.is_empty() => convex,
            other => return upright(other.bounds().center(), other.bounds().size() / 2.0, 0.0),
        };
        let edges = convex.corners().zip(convex.corners().skip(1)).map(|(from, to)| to - from);
        let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let (axis, center) = (longest.unwrap_or(Vec2::X).normalize_or(Vec2::X), convex.bounds().center());
        let turned = Self { axis, ..upright(center, Vec2::ZERO, convex.radius()) };
        let corners = convex.corners().map(|corner| turned.local(corner - center));
        let (low, high) = corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
        Self { center: center + axis.rotate((low + high) / 2.0), half_size: (high - low) / 2.0, ..turned }
    }

    #[inline]
    fn local(&self, offset: Vec2) -> Vec2 {
        Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset))
    }

    /// The square of the distance from the box, before it is rounded.
    #[inline]
    fn gap_squared(&self, point: Vec2) -> f32 {
        (self.local(point - self.center).abs() - self.half_size).max(Vec2::ZERO).length_squared()
    }

    #[inline]
    pub fn distance(&self, point: Vec2) -> f32 {
        self.gap_squared(point).sqrt() - self.radius
    }

    #[inline]
    pub fn is_within(&self, distance: f32, point: Vec2) -> bool {
        self.gap_squared(point) <= (self.radius + distance) * (self.radius + distance)
    }

    /// False only if it misses `aabb`.
    #[inline]
    pub fn may_meet(&self, aabb: &Aabb) -> bool {
        let (half, axis) = ((aabb.max - aabb.min) / 2.0, self.axis.abs());
        let offset = aabb.min + half - self.center;
        // Each box is grown to one that lies along the other's axes.
        let gap = |offset: Vec2, own: Vec2, other: Vec2| {
            let other = other * axis.x + other.yx() * axis.y;
            (offset.abs() - own - other).max(Vec2::ZERO).length_squared()
        };
        let gaps =
            Vec2::new(gap(offset, half, self.half_size), gap(self.local(offset), self.half_size, half));
        gaps.max_element() <= self.radius * self.radius
    }

    /// False only if it is farther than `distance` from the segment `middle ± half`. It seeks a separating axis among
    /// its own two and the segment's normal.
    #[inline]
    pub fn may_be_within(&self, distance: f32, middle: Vec2, half: Vec2) -> bool {
        let (middle, half) = (self.local(middle - self.center), self.local(half));
        let grown = self.half_size + (self.radius + distance);
        middle.abs().cmple(grown + half.abs()).all()
            & (half.perp_dot(middle).abs() <= grown.x * half.y.abs() + grown.y * half.x.abs())
    }
}

/// Where a cell's blockers start in the table's list, above four bits for their number. All ones there mean too many.
#[derive(Clone, Copy, Default)]
struct Span(u32);

impl Span {
    const COUNT_BITS: u32 = 4;
    const TOO_MANY: u32 = (1 << Self::COUNT_BITS) - 1;

    #[inline]
    fn start(self) -> usize {
        (self.0 >> Self::COUNT_BITS) as usize
    }

    #[inline]
    fn count(self) -> Option<usize> {
        Some((self.0 & Self::TOO_MANY) as usize).filter(|&count| count != Self::TOO_MANY as usize)
    }
}

/// Blockers go by their index in the list that it is made from.
pub struct Proximity {
    cells: Cells,
    spans: Vec<Span>,
    /// It ends with [`USUAL_MOST`] spare entries.
    listed: Vec<u32>,
}

impl Proximity {
    /// `ranges` are boxes that the blockers never leave.
    pub fn new(size: Vec2, ranges: impl Iterator<Item = Aabb> + Clone) -> Self {
        let cells = Cells::new(size, (size.element_product() / MOST_CELLS).sqrt().max(SMALLEST_CELL));
        let (mut spans, areas) =
            (vec![Span::default(); cells.count()], ranges.map(|range| range.expanded(REACH)));
        for run in areas.clone().flat_map(|area| cells.runs(area)) {
            spans[run].iter_mut().for_each(|span| span.0 = (span.0 + 1).min(Span::TOO_MANY));
        }
        // Each span starts at its end, and moves back as it is filled.
        let mut end = 0;
        for span in &mut spans {
            end += span.count().unwrap_or(0);
            span.0 |= (end as u32) << Span::COUNT_BITS;
        }
        let mut listed = vec![0; end + USUAL_MOST];
        for (blocker, area) in (0..).zip(areas) {
            for run in cells.runs(area) {
                for span in spans[run].iter_mut().filter(|span| span.count().is_some()) {
                    span.0 -= 1 << Span::COUNT_BITS;
                    listed[span.start()] = blocker;
                }
            }
        }
        Self { cells, spans, listed }
    }

    /// Every blocker within [`REACH`] of `point`, and some beyond; `None` where there are too many to list.
    #[inline]
    pub fn near(&self, point: Vec2) -> Option<&[u32]> {
        let span = self.spans[self.cells.index(point)];
        Some(&self.listed[span.start()..][..span.count()?])
    }

    /// The first two of [`near`](Self::near), made up with others if it has fewer, so that nothing branches.
    #[inline]
    pub fn first_two(&self, point: Vec2) -> [u32; 2] {
        let start = self.spans[self.cells.index(point)].start();
        [self.listed[start], self.listed[start + 1]]
    }

    /// [`near`](Self::near) for many areas' middles at once. Each pass has no branch that depends on the place, so
    /// its cache misses overlap.
    pub fn find_near(&self, areas: &[Aabb], found: &mut Nearby) {
        let Nearby { spans, pairs, unlisted } = found;
        spans.clear();
        spans.extend(areas.iter().map(
            |area| match (area.max - area.min).cmple(Vec2::splat(2.0 * REACH)).all() {
                true => self.spans[self.cells.index((area.min + area.max) / 2.0)],
                false => Span(Span::TOO_MANY),
            },
        ));
        let count = spans.iter().map(|span| span.count().unwrap_or(0)).sum();
        pairs.resize(count + USUAL_MOST, [0; 2]);
        unlisted.clear();
        let mut end = 0;
        for (area, span) in (0..).zip(&*spans) {
            let mut copy = |count: usize| {
                let blockers = &self.listed[span.start()..][..count];
                pairs[end..][..count]
                    .iter_mut()
                    .zip(blockers)
                    .for_each(|(pair, &blocker)| *pair = [area, blocker]);
            };
            match span.count() {
                None => unlisted.push(area),
                // Any too many are overwritten by the next area's.
                Some(..=USUAL_MOST) => copy(USUAL_MOST),
                Some(count) => copy(count),
            }
            end += span.count().unwrap_or(0);
        }
        pairs.truncate(count);
    }
}

/// What [`Proximity::find_near`] finds, by the areas' indexes.
#[derive(Default)]
pub struct Nearby {
    spans: Vec<Span>,
    /// An area, and a blocker that may meet it.
    pub pairs: Vec<[u32; 2]>,
    /// The areas that are too large for the table, or among too many blockers.
    pub unlisted: Vec<u32>,
}

#[cfg(test)]
mod tests {
    use collide::{Circle, Convex};

    use super::*;

    #[test]
    fn no_shape_that_is_near_is_missed_and_most_far_ones_are_passed_over() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = |reach: f32| (Vec2::new(random.f32(), random.f32()) * 2.0 - 1.0) * reach;
        let shapes: Vec<_> = (0..200)
            .map(|index| match (index % 4, point(1000.0), [(); 5].map(|()| point(60.0))) {
                (0, at, [half, ..]) => AnyShape::new(Aabb::from_center(at, half.abs())),
                (1, at, [size, ..]) => AnyShape::new(Circle::new(at, size.x.abs())),
                (2, at, [a, b, ..]) => AnyShape::new(Convex::capsule(at + a, at + b, 8.0)),
                (_, at, corners) => AnyShape::new(Convex::hull(&corners).unwrap().translated(at)),
            })
            .collect();
        let table = Proximity::new(Vec2::splat(2000.0), shapes.iter().map(AnyShape::bounds));
        let areas: Vec<_> = (0..3000).map(|_| Aabb::from_center(point(1100.0), point(70.0).abs())).collect();
        let mut found = Nearby::default();
        table.find_near(&areas, &mut found);
        for (index, area) in (0..).zip(&areas).filter(|(index, _)| !found.unlisted.contains(index)) {
            let mut meeting = (0..).zip(&shapes).filter(|(_, shape)| area.intersects(*shape));
            assert!(meeting.all(|(blocker, _)| found.pairs.contains(&[index, blocker])), "{area:?}");
        }
        assert!((1..areas.len() / 2).contains(&found.unlisted.len()));

        let (mut near, mut maybe) = (0, 0);
        for _ in 0..3000 {
            let (at, half) = (point(1100.0), point(25.0));
            let (disc, path) = (Circle::new(at, 40.0), Convex::capsule(at - half, at + half, 15.0));
            for (index, shape) in (0..).zip(&shapes) {
                let (hull, is_listed) = (Hull::of(shape, 0.01), table.near(at).unwrap().contains(&index));
                let aabb = Aabb::from_center(at, half.abs());
                let found =
                    [hull.is_within(40.0, at), hull.may_be_within(15.0, at, half), hull.may_meet(&aabb)];
                let meets = [disc.intersects(shape), path.intersects(shape), aabb.intersects(shape)];
                for (meets, found) in meets.into_iter().zip(found) {
                    assert!(!meets || (is_listed && found), "{shape:?} from {at}");
                    (near, maybe) = (near + u32::from(meets), maybe + u32::from(found));
                }
            }
        }
        assert!(near > 1000 && maybe < near * 5 / 4, "{near} are near, and {maybe} may be");
    }
}
