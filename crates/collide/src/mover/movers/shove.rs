//! How one mover moves others: it lifts and carries its riders, and pushes those in its way.

use alloc::vec::Vec;

use super::member::Meeting;
use super::moves::{Buckle, Force, Move};
use super::task::Task;
use super::tick::Tick;
use crate::math::DVec2;
use crate::mover::Surface;
use crate::query::minkowski::{DShape, Grazing};
use crate::shape::Geometry;
use crate::world::{Filter, View};

/// The first push of a row goes this many skins further than it must, so that the pusher meets no wall and keeps its
/// speed. The others go no further, or the spare would add up along the row.
pub(super) const SPARE_SKINS: f64 = 2.0;

/// A mover that walks up a stair needs this many skins more headroom than the stair is high.
const HEADROOM_SKINS: f64 = 8.0;

/// A rider is within this many skins of what it stands on.
const RIDER_SKINS: f64 = 16.0;

/// Directions with a greater cosine than this between them are the same.
const SAME_DIRECTION: f64 = 1.0 - 1e-9;

impl Tick<'_> {
    /// Those that stand on the mover, which is to go by `wanted`. The one in front is first, to leave room for the next.
    pub fn riders(&mut self, place: usize, wanted: DVec2) -> Vec<usize> {
        if !self.may_have_riders {
            return Vec::new();
        }
        let member = &self.members[place];
        let area = member.mover.bounds().expanded((RIDER_SKINS * member.skin()) as f32);
        let mut riders =
            self.neighbours(place, &area, |tick, other| tick.members[other].stands_on(&tick.members[place]));
        sort_by_rank(&mut riders, |rider| -self.members[rider].center().dot(wanted));
        riders
    }

    /// Lifts `rider` ahead of its carrier, which is to go by `wanted`.
    pub fn lift(&mut self, rider: usize, cause: Move, wanted: DVec2) {
        let rise = wanted.dot(self.up(rider));
        if rise > 0.0 {
            let headroom =
                if let Move::Walk = cause { HEADROOM_SKINS * self.members[rider].skin() } else { 0.0 };
            let force = if let Move::Pushed(_, Force::Straight) = cause {
                Force::Straight
            } else {
                Force::Irresistible
            };
            self.then(Task::Begin(rider, Move::Pushed(self.up(rider) * (rise + headroom), force)));
        }
    }

    pub fn carry(&mut self, rider: usize, carrier: usize, lead: DVec2, is_lifted: bool) {
        let by = self.offset(carrier) + lead - self.offset(rider);
        // Undoing the rounding of a lift would move the rest of a stack once for each mover in it.
        let is_rounding = is_lifted && by.abs().max_element() <= self.members[rider].skin() / 4.0;
        if !is_rounding {
            self.then(Task::Begin(rider, Move::Carried(by)));
        }
    }

    pub fn make_way(&mut self, place: usize, cause: Move, wanted: DVec2, force: Force) {
        self.scratch.progress[place].way = wanted;
        let bounds = self.members[place].mover.bounds();
        let area = bounds.union(&bounds.translated(wanted.to_f32()));
        // Riders have been lifted, but one that is wedged may still go straight.
        let mut near = self.neighbours(place, &area, |tick, other| {
            force == Force::Straight || !tick.members[other].stands_on(&tick.members[place])
        });
        // The bottom of a stack goes first, and takes the rest of it along.
        sort_by_rank(&mut near, |other| self.members[other].center().dot(self.up(other)));
        for &other in &near {
            // The world may be about to take the other out of the way.
            if !self.scratch.progress[other].has_ridden && self.meeting(place, wanted, other).is_some() {
                self.then(Task::Ride(other));
            }
            if force == Force::Straight {
                self.then(Task::PushAlong { mover: place, cause, other, force });
            } else if self.gives_way(other, place, force) {
                self.then(Task::PushAside { mover: place, cause, other, force });
            }
        }
        self.recycle(near);
    }

    pub fn push_aside(&mut self, place: usize, cause: Move, other: usize, force: Force) {
        let way = self.scratch.progress[place].way;
        let Some(Meeting { normal, depth }) = self.meeting(place, way, other) else { return };
        let is_floor = self.members[place].rules().is_some_and(|rules| rules.is_ground(normal));
        if is_floor && force == Force::Gentle {
            return;
        }
        self.note_push(place, other, -normal);
        self.then(Task::Begin(other, Move::Pushed(-normal * (depth + self.spare(cause, other)), force)));
        // One that is wedged against a wall cannot go aside, but may go the way that the pusher does.
        if force == Force::Irresistible && -way.dot(normal) < way.length() * SAME_DIRECTION {
            self.then(Task::PushAlong { mover: place, cause, other, force });
        }
        if let Force::Buckling(buckle) = force {
            self.then(Task::Buckle { mover: place, other, buckle });
        }
        self.then(Task::StopAt { mover: place, other });
    }

    /// Only a mover that is seen from above has sides to go to. Any other would be lifted out of a row.
    pub fn buckle(&mut self, place: usize, other: usize, buckle: Buckle) {
        let way = self.scratch.progress[place].way;
        let stepping = if buckle == Buckle::Pusher { place } else { other };
        if self.up(stepping) != DVec2::ZERO || self.meeting(place, way, other).is_none() {
            return;
        }
        let pusher = DShape::of(self.members[place].mover.shape.shape_ref()).translated(way);
        let pushed = DShape::of(self.members[other].mover.shape.shape_ref());
        let way_out = |direction: DVec2| {
            let distance = if pushed.sign_of_gap(&pusher).is_lt() {
                pushed.exit(&pusher, direction)
            } else {
                // The pusher would go right through, so its whole path must be left.
                pusher.reach(direction) + pushed.reach(-direction)
            };
            direction * (distance + SPARE_SKINS * self.members[other].skin())
        };
        let left = way.normalize().perp();
        let to_left = way_out(left);
        let to_right = way_out(-left);
        let is_left_nearer = to_left.length_squared() <= to_right.length_squared();
        let by = if is_left_nearer == (buckle == Buckle::FarSide) { to_right } else { to_left };
        if buckle == Buckle::Pusher {
            self.then(Task::End(place));
            self.then(Task::Begin(place, Move::Pushed(-by, Force::Irresistible)));
            self.then(Task::Resume { mover: place, way });
        } else {
            self.then(Task::Begin(other, Move::Pushed(by, Force::Irresistible)));
        }
    }

    pub fn push_along(&mut self, place: usize, cause: Move, other: usize, force: Force) {
        let way = self.scratch.progress[place].way;
        // In a wedged heap there is no room to round away from one that is only grazed, so that goes too.
        let grazing = if force == Force::Straight { Grazing::Hits } else { Grazing::Misses };
        if let Some(Meeting { normal, depth }) =
            self.members[place].meeting(way, &self.members[other], self.world, grazing)
            && depth > 0.0
        {
            let left = way * (depth / -way.dot(normal));
            self.then(Task::Begin(
                other,
                Move::Pushed(left + way.normalize() * self.spare(cause, other), force),
            ));
        }
    }

    /// How much further than it must a mover that moves by `cause` pushes `other`.
    fn spare(&self, cause: Move, other: usize) -> f64 {
        if let Move::Pushed(..) = cause { 0.0 } else { SPARE_SKINS * self.members[other].skin() }
    }

    /// What will not go stops the move, which then does not reach the rest.
    pub fn stop_at(&mut self, place: usize, other: usize) {
        if let Some(Meeting { normal, depth }) = self.meeting(place, self.scratch.progress[place].way, other)
        {
            self.scratch.progress[place].way += normal * depth;
        }
    }

    pub fn meeting(&self, place: usize, motion: DVec2, other: usize) -> Option<Meeting> {
        self.members[place].meeting(motion, &self.members[other], self.world, Grazing::Misses)
    }

    /// Notes that the mover pushes `other` along `direction`.
    fn note_push(&mut self, place: usize, other: usize, direction: DVec2) {
        let pusher = self.members[place].body;
        let pushed = &self.members[other];
        let shape = DShape::of(pushed.mover.shape.shape_ref());
        let surface = Surface::new(&View::new(self.world, &Filter::ALL), pusher.index(), direction, &shape);
        self.scratch.steps[other].touch(surface, pushed.rules().as_ref());
        self.scratch.pressing.push([pusher, pushed.body]);
    }
}

/// Sorts `places` by `rank`, the least first, and otherwise by place. Unlike a stable sort, this never allocates.
fn sort_by_rank(places: &mut [usize], rank: impl Fn(usize) -> f64) {
    places.sort_unstable_by(|a, b| rank(*a).total_cmp(&rank(*b)).then(a.cmp(b)));
}
