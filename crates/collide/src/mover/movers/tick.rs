//! One step of all the movers, in order.
//!
//! A mover never moves into one that blocks it. So before it moves, its move is tried with the others left out, and those
//! in the way are [shoved](super::shove) aside. Then it moves among whatever is still there, and carries its riders.

use alloc::vec::Vec;

use glam::Vec2;

use super::shove::Force;
use super::{Member, Response};
use crate::math::{DVec2, ToF64, narrow};
use crate::mover::settings::WalkRules;
use crate::mover::{Mover, Step};
use crate::shape::{Aabb, Geometry, Shape};
use crate::slide::{displacement, skin_of};
use crate::world::{BodyId, Filter, View, World};

/// One mover waits for another, or shoves it, to this depth. Each level takes room on the stack.
pub(super) const MAX_DEPTH: usize = 256;

/// Movers that overlap by more than this many skins are in each other, and not only touching.
const MAX_TOUCH_SKINS: f64 = 2.0;

/// Parting one pair presses each into others, so it is done up to this many times. More would make a crowd stiff.
const MAX_PARTING_ROUNDS: usize = 2;

/// Stands for the place of a slot that is no mover's.
const NO_MOVER: u32 = u32::MAX;

/// What a tick needs, kept so that the next need not allocate.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// For each slot of the world, the place of its mover among the members.
    places: Vec<u32>,
    /// The progress of each member.
    pub progress: Vec<Progress>,
    /// The neighbours that each call in progress is going through, one list after another.
    pub neighbours: Vec<Neighbour>,
    /// Each mover that has pressed on another in this tick, and that other.
    pub pressing: Vec<[BodyId; 2]>,
}

/// How far one mover has got in the tick.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    /// The shape at the start of the tick.
    start: Shape,
    pub step: Step,
    /// The part of the mover's displacement that is its own motion.
    own_motion: Vec2,
    pub has_ridden: bool,
    /// Whether the mover's ride was held up by others, and is to be tried again when they have had theirs.
    is_held_up: bool,
    has_walked: bool,
    /// Whether the world has pushed the mover against something that would not give.
    is_squeezed: bool,
    /// Whether the mover is making way for itself, so that a push cannot come round to it.
    pub is_moving: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub place: usize,
    /// How far the neighbour had gone in this tick when it was listed.
    pub offset: DVec2,
    /// The list is in the order of this number.
    rank: f64,
}

/// A mover and its step, as they would be after some move.
struct Outcome {
    mover: Mover,
    step: Step,
    is_squeezed: bool,
}

/// Each mover is known here by its place among the members.
pub(super) struct Tick<'a> {
    pub world: &'a mut World,
    pub members: &'a mut [Member],
    pub scratch: &'a mut Scratch,
    /// How many calls are waiting for other movers.
    pub depth: usize,
    /// How many more shoves the outermost of those calls may cause.
    pub shoves_left: usize,
}

impl<'a> Tick<'a> {
    pub fn new(world: &'a mut World, members: &'a mut [Member], scratch: &'a mut Scratch) -> Self {
        scratch.progress.clear();
        scratch.pressing.clear();
        for (place, member) in members.iter_mut().enumerate() {
            // The game may have put the body somewhere else.
            if let Some(shape) = world.shape(member.body).filter(|shape| *shape != member.mover.shape) {
                member.mover.set_shape(shape);
                world.set_shape(member.body, member.mover.shape);
            }
            if scratch.places.len() <= member.body.index() {
                scratch.places.resize(member.body.index() + 1, NO_MOVER);
            }
            scratch.places[member.body.index()] = place as u32;
            let is_inert = !member.mover.can_move();
            scratch.progress.push(Progress {
                start: member.mover.shape,
                step: Step::new(WalkRules::new(&member.mover.settings).as_ref()),
                own_motion: Vec2::ZERO,
                has_ridden: is_inert,
                is_held_up: false,
                has_walked: is_inert,
                is_squeezed: member.mover.is_crushed,
                is_moving: is_inert,
            });
        }
        Self { world, members, scratch, depth: 0, shoves_left: 0 }
    }

    pub fn run(mut self) {
        self.for_each_mover(Self::ride);
        self.for_each_mover(Self::ride_again);
        self.for_each_mover(Self::walk);
        for _ in 0..MAX_PARTING_ROUNDS {
            let touches_before = self.scratch.pressing.len();
            self.for_each_mover(Self::part_from_others);
            if self.scratch.pressing.len() == touches_before {
                break;
            }
        }
        for place in 0..self.members.len() {
            let moved = narrow(self.offset(place));
            let Progress { step, own_motion, .. } = self.scratch.progress[place];
            let carried = narrow(moved.to_f64() - own_motion.to_f64());
            let member = &mut self.members[place];
            member.last_step = Some(step.with_travel(moved, carried));
            member.motion = Vec2::ZERO;
            self.scratch.places[member.body.index()] = NO_MOVER;
        }
    }

    fn for_each_mover(&mut self, stage: fn(&mut Self, usize)) {
        for place in 0..self.members.len() {
            self.renew_shoves();
            stage(self, place);
        }
    }

    /// Lets the bodies that are no movers carry and push the mover.
    pub fn ride(&mut self, place: usize) {
        if core::mem::replace(&mut self.scratch.progress[place].has_ridden, true) {
            return;
        }
        if let Some(carrier) = self.carrier_of(place) {
            self.wait_for(carrier, Self::ride);
        }
        if !self.members[place].mover.is_crushed {
            self.ride_among_others(place);
        }
    }

    fn ride_again(&mut self, place: usize) {
        if self.scratch.progress[place].is_held_up {
            self.ride_among_others(place);
        }
    }

    fn ride_among_others(&mut self, place: usize) {
        let (wanted, _) = self.try_ride(place, &|_| true, true);
        if wanted == DVec2::ZERO {
            return;
        }
        // Being carried into a mover is no reason to shove it, but being pushed or lifted is.
        let is_held_up = |tick: &mut Self| {
            let (made, is_squeezed) = tick.try_ride(place, &|_| false, false);
            let up = tick.up(place);
            is_squeezed || (wanted.dot(up) > 0.0 && (wanted - made).dot(up) > tick.skin(place))
        };
        self.with_riders(place, wanted, |tick| {
            tick.make_way(place, wanted, Force::Gentle);
            if is_held_up(tick) {
                tick.make_way(place, wanted, Force::Irresistible);
                if is_held_up(tick) && !core::mem::replace(&mut tick.scratch.progress[place].is_held_up, true)
                {
                    return;
                }
            }
            tick.commit_ride(place);
        });
    }

    /// How far riding would take the mover if it passed through those for which `passes` holds, and whether a push would
    /// be resisted. With `keeps_if_still`, a ride that takes it nowhere is final.
    #[inline(never)]
    fn try_ride(
        &mut self,
        place: usize,
        passes: &dyn Fn(usize) -> bool,
        keeps_if_still: bool,
    ) -> (DVec2, bool) {
        let outcome = self.after_ride(place, passes);
        let offset = displacement(&self.members[place].mover.shape, &outcome.mover.shape);
        let is_squeezed = outcome.is_squeezed;
        if keeps_if_still && offset == DVec2::ZERO {
            self.keep(place, outcome);
        }
        (offset, is_squeezed)
    }

    #[inline(never)]
    fn commit_ride(&mut self, place: usize) {
        self.keep(place, self.after_ride(place, &|_| false));
    }

    fn after_ride(&self, place: usize, passes: &dyn Fn(usize) -> bool) -> Outcome {
        let mut mover = self.members[place].mover.clone();
        let mut step = self.scratch.progress[place].step;
        let is_no_mover = |slot| self.place_of_slot(slot).is_none();
        let is_squeezed = self.with_view(place, passes, |view| {
            mover.in_scene(view, DVec2::ZERO, |mover, scene, rules| {
                mover.ride(scene, rules, &is_no_mover, &mut step)
            })
        });
        Outcome { mover, step, is_squeezed }
    }

    /// Lets the mover make its own motion.
    fn walk(&mut self, place: usize) {
        if core::mem::replace(&mut self.scratch.progress[place].has_walked, true) {
            return;
        }
        if let Some(carrier) = self.carrier_of(place) {
            self.wait_for(carrier, Self::walk);
        }
        let member = &self.members[place];
        let motion = member.motion.to_f64();
        let range = member.mover.range(motion, WalkRules::new(&member.mover.settings).as_ref());
        let near = self.list_neighbours(place, &range, |tick, other| (!tick.is_soft(other)).then_some(0.0));
        if near.is_empty() {
            return self.commit_walk(place);
        }
        // In a queue the one in front goes first, or each would be stopped by where the next had been.
        for at in near.clone() {
            let other = self.scratch.neighbours[at].place;
            if !self.scratch.progress[other].has_walked && self.meeting(place, motion, other).is_some() {
                self.wait_for(other, Self::walk);
            }
        }
        for at in near.clone() {
            self.loosen(place, self.scratch.neighbours[at].place);
        }
        self.scratch.neighbours.truncate(near.start);

        let wanted = self.try_walk(place);
        self.with_riders(place, wanted, |tick| {
            tick.make_way(place, wanted, Force::Gentle);
            tick.commit_walk(place);
        });
    }

    /// How far the mover would go if its riders and all crates gave way.
    #[inline(never)]
    fn try_walk(&self, place: usize) -> DVec2 {
        let outcome = self.after_walk(place, &|other| self.gives_way(other, place, Force::Gentle));
        displacement(&self.members[place].mover.shape, &outcome.mover.shape)
    }

    #[inline(never)]
    fn commit_walk(&mut self, place: usize) {
        let outcome = self.after_walk(place, &|_| false);
        self.scratch.progress[place].own_motion =
            narrow(outcome.step.moved.to_f64() - outcome.step.carried.to_f64());
        self.keep(place, outcome);
    }

    fn after_walk(&self, place: usize, passes: &dyn Fn(usize) -> bool) -> Outcome {
        let Member { motion, ref mover, .. } = self.members[place];
        let Progress { ref start, mut step, is_squeezed, .. } = self.scratch.progress[place];
        let mut mover = mover.clone();
        self.with_view(place, passes, |view| {
            mover.in_scene(view, motion.to_f64(), |mover, scene, rules| {
                mover.finish(scene, rules, start, motion, is_squeezed, &mut step);
            });
        });
        Outcome { mover, step, is_squeezed }
    }

    fn keep(&mut self, place: usize, Outcome { mover, step, is_squeezed }: Outcome) {
        self.put(place, mover.shape);
        self.members[place].mover = mover;
        self.scratch.progress[place].step = step;
        self.scratch.progress[place].is_squeezed = is_squeezed;
    }

    /// Puts the mover and its body at `shape`.
    pub fn put(&mut self, place: usize, shape: Shape) {
        let member = &mut self.members[place];
        if member.mover.shape != shape {
            member.mover.shape = shape;
            self.world.set_shape(member.body, shape);
        }
    }

    /// Has another mover go through `stage` first, unless too many are waiting already.
    pub fn wait_for(&mut self, other: usize, stage: fn(&mut Self, usize)) {
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            stage(self, other);
            self.depth -= 1;
        }
    }

    /// Calls `look` with the bodies that block the mover, less the movers for which `passes` holds.
    pub fn with_view<T>(
        &self,
        place: usize,
        passes: &dyn Fn(usize) -> bool,
        look: impl FnOnce(&View) -> T,
    ) -> T {
        let blocks = |body: BodyId| {
            self.place_of_slot(body.index())
                .is_none_or(|other| !passes(other) && self.is_in_the_way(other, place))
        };
        look(&View::new(self.world, &self.members[place].filter).narrowed(&blocks))
    }

    /// Whether `other` is an obstacle to the mover, if that sees it. Two that are in each other are free to part.
    pub fn is_in_the_way(&self, other: usize, place: usize) -> bool {
        other != place && !self.is_soft(other) && !self.are_in_each_other(place, other)
    }

    pub fn are_in_each_other(&self, place: usize, other: usize) -> bool {
        let [a, b] = [place, other].map(|place| &self.members[place].mover.shape);
        let skin = self.skin(place).max(self.skin(other));
        a.overlaps(b) && f64::from(-a.signed_distance(b)) > skin * MAX_TOUCH_SKINS
    }

    /// Whether the mover's filter lets `other` through.
    pub fn sees(&self, place: usize, other: usize) -> bool {
        View::new(self.world, &self.members[place].filter).find(self.members[other].body).is_some()
    }

    /// Lists the other movers in `area` to which `rank` gives a number, the least first, and returns where they are in
    /// [`Scratch::neighbours`]. The caller takes them off again.
    #[inline(never)]
    pub fn list_neighbours(
        &mut self,
        place: usize,
        area: &Aabb,
        rank: impl Fn(&Self, usize) -> Option<f64>,
    ) -> core::ops::Range<usize> {
        let mut neighbours = core::mem::take(&mut self.scratch.neighbours);
        let start = neighbours.len();
        self.world.for_each_near(area, Filter::ALL, |body| {
            if let Some(other) = self.place_of_slot(body.index()).filter(|other| *other != place)
                && let Some(rank) = rank(self, other)
            {
                neighbours.push(Neighbour { place: other, offset: self.offset(other), rank });
            }
        });
        neighbours[start..].sort_unstable_by(|a, b| a.rank.total_cmp(&b.rank).then(a.place.cmp(&b.place)));
        self.scratch.neighbours = neighbours;
        start..self.scratch.neighbours.len()
    }

    fn place_of_slot(&self, slot: usize) -> Option<usize> {
        self.scratch.places.get(slot).filter(|place| **place != NO_MOVER).map(|place| *place as usize)
    }

    /// The mover that this one stands on.
    pub fn carrier_of(&self, place: usize) -> Option<usize> {
        let ground = self.members[place].mover.ground()?.body;
        self.place_of_slot(ground.index()).filter(|carrier| self.members[*carrier].body == ground)
    }

    pub fn is_soft(&self, place: usize) -> bool {
        self.members[place].response == Response::Soft
    }

    /// How far the mover has gone in this tick.
    pub fn offset(&self, place: usize) -> DVec2 {
        let mover = &self.members[place].mover;
        if mover.can_move() {
            displacement(&self.scratch.progress[place].start, &mover.shape)
        } else {
            DVec2::ZERO
        }
    }

    /// The mover's unit up, or zero if it is seen from above.
    pub fn up(&self, place: usize) -> DVec2 {
        self.scratch.progress[place].step.up()
    }

    /// The depth of an overlap that is only rounding, where the mover is.
    pub fn skin(&self, place: usize) -> f64 {
        skin_of(&self.members[place].mover.shape.shape_ref().bounds()).max_element()
    }
}
