//! Questions about the level. The index names a few pieces, their proxies rule out most, and the rest are tested.

use collide::{Aabb, Circle, Contact, Hit};
use md3::glam::Vec2;

use super::{Index, Level};
use crate::cpu::{BATCH, prefetch};

/// How a [`Level::survey`] ended.
#[derive(Clone, Copy)]
pub enum Survey {
    /// The test held for a piece.
    CutShort,
    /// No piece is nearer than this.
    Nearest(f32),
}

impl Level {
    /// Whether `test` holds for any piece that may meet `area`, from the tick before to the next. It may be given one
    /// several times.
    #[inline]
    pub fn any_piece_in(&self, area: Aabb, mut test: impl FnMut(usize) -> bool) -> bool {
        self.index.any_in(area, |piece| self.proxies[piece].may_meet(&area) && test(piece))
    }

    /// Visits the pieces that [`any_piece_in`](Self::any_piece_in) tests.
    #[inline]
    pub fn for_each_piece_in(&self, area: Aabb, mut visit: impl FnMut(usize)) {
        self.any_piece_in(area, |piece| {
            visit(piece);
            false
        });
    }

    /// The obstacles that meet `area` at any time, and some near it, in order.
    pub fn obstacles_in(&self, area: Aabb) -> Vec<usize> {
        let mut found: Vec<usize> = Vec::new();
        self.index.any_in(area, |piece| {
            let owner = self.owner_of(piece);
            if self.obstacles[owner].range.intersects(&area) {
                found.push(owner);
            }
            false
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// For each of a batch of `points`, no more than its distance to any obstacle at any time, in whole units. Each is one
    /// look-up in a table.
    #[inline(always)]
    pub fn least_distances(&self, points: impl ExactSizeIterator<Item = Vec2>) -> [u8; BATCH] {
        self.index.least_distances(points)
    }

    /// Brings what lies near a batch of `points` into the cache. On a large floor, a question about a place that is not
    /// there waits for memory four times in a row, which takes many times as long as the answer.
    #[inline]
    pub fn prefetch_near(&self, points: impl ExactSizeIterator<Item = Vec2>) {
        self.index.prefetch(points, |piece| {
            prefetch(self.proxies.as_ptr().wrapping_add(piece));
            prefetch(self.shapes.as_ptr().wrapping_add(piece));
        });
    }

    /// Gives `test` the pieces round `point` until it holds, each with whether it may be within `distance`. If it never
    /// holds, this also finds no more than the distance to the nearest, from the tick before to the next.
    #[inline(always)]
    pub fn survey(&self, point: Vec2, distance: f32, mut test: impl FnMut(usize, bool) -> bool) -> Survey {
        let mut nearest = Index::REACH;
        let is_cut_short = self.index.any_about(
            point,
            distance,
            #[inline(always)]
            |piece| {
                let gap = self.proxies[piece].distance(point);
                nearest = if gap < nearest { gap } else { nearest };
                test(piece, gap <= distance)
            },
        );
        if is_cut_short { Survey::CutShort } else { Survey::Nearest(nearest) }
    }

    /// Whether a piece touches or overlaps `aabb`.
    #[inline(always)]
    pub fn piece_meets_box(&self, piece: usize, aabb: &Aabb) -> bool {
        self.proxies[piece].may_meet(aabb) && aabb.intersects(&self.shapes[piece])
    }

    /// Whether a piece touches or overlaps `circle`.
    #[inline(always)]
    pub fn piece_meets_circle(&self, piece: usize, circle: &Circle) -> bool {
        self.proxies[piece].is_within(circle.radius, circle.center) && circle.intersects(&self.shapes[piece])
    }

    /// Whether no obstacle lies between two points.
    pub fn has_line_of_sight(&self, from: Vec2, to: Vec2) -> bool {
        self.sweep_obstacles(Circle::new(from, 0.0), to - from).is_none()
    }

    /// Whether `body` would meet a piece in `motion`. That holds even where nothing is solid.
    #[inline]
    pub fn is_blocked(&self, body: Circle, motion: Vec2) -> bool {
        let half = motion / 2.0;
        let middle = body.center + half;
        self.index.any_in(Aabb::from_center(middle, half.abs() + body.radius), |piece| {
            self.proxies[piece].may_be_near_segment(body.radius, middle, half)
                && body.sweep(motion, &self.shapes[piece]).is_some()
        })
    }

    /// The first obstacle that `circle` runs into in `motion`, and where. A ray is a circle of no radius. The way is
    /// searched a stretch at a time, each short enough for one look-up, so the cost follows the distance to the hit.
    pub fn sweep_obstacles(&self, circle: Circle, motion: Vec2) -> Option<(usize, Hit)> {
        const STRETCH: f32 = 1.5 * Index::REACH;
        if !(circle.center + motion).is_finite() {
            return None;
        }
        let length = motion.abs().max_element();
        // From farther than a floor's width away, or for farther, short stretches would only add up rounding.
        let max_stretches = self.size.max_element() / STRETCH + 1.0;
        let stretches = (length / STRETCH).ceil().max(1.0);
        let searched = stretches.min(max_stretches.ceil());

        let mut first: Option<(usize, Hit)> = None;
        for stretch in 0..=searched as u32 {
            let start = stretch as f32 / stretches;
            if start >= 1.0 || first.is_some_and(|(_, hit)| hit.t < start) {
                break;
            }
            let end = if stretch == searched as u32 { 1.0 } else { (stretch + 1) as f32 / stretches };
            let half = motion * ((end - start) / 2.0);
            let middle = circle.center + motion * start + half;
            self.index.any_in(Aabb::from_center(middle, half.abs() + circle.radius), |piece| {
                if self.proxies[piece].may_be_near_segment(circle.radius, middle, half)
                    && let Some(hit) = circle.sweep(motion, &self.shapes[piece])
                    && first.is_none_or(|(best, best_hit)| (hit.t, piece) < (best_hit.t, best))
                {
                    first = Some((piece, hit));
                }
                false
            });
        }
        first.map(|(piece, hit)| (self.owner_of(piece), hit))
    }

    /// Calls `visit` with the contact of `circle` with each piece that it meets.
    pub fn for_each_contact(&self, circle: Circle, mut visit: impl FnMut(Contact)) {
        self.for_each_piece_in(circle.bounds(), |piece| {
            if let Some(contact) = circle.contact(&self.shapes[piece]) {
                visit(contact);
            }
        });
    }

    /// Whether `body` is sure to meet no piece in `motion`. False only means that it may.
    #[inline]
    pub fn is_open(&self, body: Circle, motion: Vec2) -> bool {
        let middle = body.center + motion / 2.0;
        let reach = body.radius + motion.abs().element_sum() / 2.0;
        let area = Aabb::from_center(middle, Vec2::splat(reach));
        !self.index.any_in(area, |piece| self.proxies[piece].is_within(reach, middle))
    }

    /// How far `body` can go in any direction, and be sure to meet no piece on this tick or the next.
    #[inline]
    pub fn clearance(&self, body: Circle) -> f32 {
        match self.survey(body.center, body.radius, |_, is_close| is_close) {
            Survey::CutShort => 0.0,
            Survey::Nearest(distance) => distance - body.radius,
        }
    }

    /// Whether `body` is inside the arena and clear of every piece.
    pub fn has_room(&self, body: Circle) -> bool {
        let is_inside = body.center.abs().cmple(self.size / 2.0 - body.radius).all();
        let body = Circle::new(body.center, body.radius - self.rounding());
        is_inside && !self.any_piece_in(body.bounds(), |piece| body.intersects(&self.shapes[piece]))
    }
}
