//! One step of all the movers: its stages, and what it keeps track of.
//!
//! Each mover is known here by its place among the members.

use alloc::vec::Vec;

use glam::Vec2;

use super::member::Member;
use super::moves::Move;
use super::places::Places;
use super::surroundings::Surroundings;
use super::task::Task;
use crate::math::{DVec2, ToF64, narrow};
use crate::mover::Step;
use crate::mover::nearby::{Gathered, Nearby};
use crate::mover::settings::WalkRules;
use crate::mover::stages::{reach_of_step, with_scene};
use crate::shape::{Aabb, Shape};
use crate::slide::skin_of;
use crate::world::{BodyId, Filter, View, World};

/// Parting one pair presses each into others, so it is done up to this many times. More would make a crowd stiff.
const MAX_PARTING_ROUNDS: usize = 2;

/// What a tick needs, kept so that the next need not allocate.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    pub places: Places,
    /// The progress of each member.
    pub progress: Vec<Progress>,
    /// What each member's step will report. These are big, and are kept apart so that a move can write to one in place.
    pub steps: Vec<Step>,
    pub surroundings: Surroundings,
    /// What is still to do, the next task last.
    pub tasks: Vec<Task>,
    /// Lists that [`Tick::neighbours`] has lent and got back.
    lists: Vec<Vec<usize>>,
    /// The soft movers that have moved, and whose bodies have yet to follow.
    pub bodies_behind: Vec<usize>,
    /// Each mover that has pressed on another in this tick, and that other.
    pub pressing: Vec<[BodyId; 2]>,
}

/// How far one mover has got in the tick.
#[derive(Clone, Debug)]
pub(super) struct Progress {
    /// The shape at the start of the tick.
    pub start: Shape,
    /// How far the mover has gone from there.
    pub offset: DVec2,
    /// The layers of the mover's body, or none if that is empty.
    pub layers: u32,
    pub rules: Option<WalkRules>,
    /// How far beyond its bounds the mover's own motion is likely to look.
    pub reach: Vec2,
    /// The part of the mover's displacement that is its own motion.
    pub own_motion: Vec2,
    /// Whether the mover is among [`Scratch::bodies_behind`].
    pub has_left_its_body: bool,
    pub has_ridden: bool,
    pub has_walked: bool,
    /// Whether other movers held up the mover's ride, which is then tried again when they have had theirs.
    pub is_held_up: bool,
    /// Whether the world has pushed the mover against something that would not give.
    pub is_squeezed: bool,
    /// Whether the mover is in the middle of a move, so that a push cannot come round to it.
    pub is_moving: bool,
    /// What is left of the move that the mover is making way for.
    pub way: DVec2,
    /// The last [job](Tick::job) that shoved the mover.
    pub shoved_in: usize,
    /// How often that job has shoved the mover.
    pub shoves: u8,
}

impl Progress {
    #[inline(always)]
    fn new(member: &Member, world: &World) -> Self {
        let is_inert = !member.mover.can_move();
        let rules = member.rules();
        Self {
            rules,
            start: member.mover.shape,
            offset: DVec2::ZERO,
            layers: world.layers(member.body).filter(|_| !member.mover.shape.is_empty()).unwrap_or(0),
            reach: reach_of_step(&member.mover.bounds(), member.motion.to_f64(), rules.as_ref()),
            own_motion: Vec2::ZERO,
            has_left_its_body: false,
            has_ridden: is_inert,
            has_walked: is_inert,
            is_held_up: false,
            is_squeezed: member.mover.is_crushed,
            is_moving: is_inert,
            way: DVec2::ZERO,
            shoved_in: 0,
            shoves: 0,
        }
    }
}

pub(super) struct Tick<'a> {
    pub world: &'a mut World,
    pub members: &'a mut [Member],
    pub scratch: &'a mut Scratch,
    /// The number of the job in hand, from 1. A job is one task of a stage or one more try at a ride, with all that it
    /// leads to.
    pub job: usize,
    /// Whether any mover can stand on another. Seen from above, none can.
    pub may_have_riders: bool,
    /// Whether any mover can be an obstacle to another. In a crowd that is all soft, none can.
    pub may_block: bool,
}

impl<'a> Tick<'a> {
    pub fn new(world: &'a mut World, members: &'a mut [Member], scratch: &'a mut Scratch) -> Self {
        let mut may_have_riders = false;
        let mut may_block = false;
        for member in members.iter_mut() {
            if member.mover.follow_body(world, member.body) {
                world.set_shape(member.body, member.mover.shape);
            }
            may_have_riders |= member.mover.settings.up != Vec2::ZERO || member.mover.ground.is_some();
            may_block |= !member.is_soft();
        }
        scratch.pressing.clear();
        scratch.places.renew(members);
        scratch.progress.clear();
        scratch.progress.extend(members.iter().map(|member| Progress::new(member, world)));
        scratch.steps.clear();
        scratch.steps.extend(scratch.progress.iter().map(|progress| Step::new(progress.rules.as_ref())));
        scratch.surroundings.survey(world, members, &scratch.places, |place| scratch.progress[place].reach);
        Self { world, members, scratch, job: 0, may_have_riders, may_block }
    }

    pub fn run(mut self) {
        let places = 0..self.members.len();
        for place in places.clone() {
            if self.carrier_of(place).is_some() || self.may_ride(place) {
                self.complete(|tick| tick.ride(place));
            }
            self.scratch.progress[place].has_ridden = true;
        }
        for place in places.clone() {
            if self.scratch.progress[place].is_held_up {
                self.complete(|tick| tick.begin(place, Move::Ride));
            }
        }
        for place in places.clone() {
            self.complete(|tick| tick.walk(place));
        }
        for _ in 0..MAX_PARTING_ROUNDS {
            let pressed_before = self.scratch.pressing.len();
            for place in places.clone() {
                self.part_from_others(place);
            }
            if self.scratch.pressing.len() == pressed_before {
                break;
            }
        }
        self.bring_up_bodies();
        for place in places {
            self.report(place);
        }
        if !self.members.is_empty() {
            View::new(self.world, &Filter::ALL).note_step();
        }
    }

    /// Moves each soft mover's body to where the mover is.
    fn bring_up_bodies(&mut self) {
        for place in self.scratch.bodies_behind.drain(..) {
            let member = &self.members[place];
            self.world.set_shape(member.body, member.mover.shape);
            self.scratch.progress[place].has_left_its_body = false;
        }
    }

    /// Gives the member its step, and leaves it ready for the next tick.
    fn report(&mut self, place: usize) {
        let Progress { offset, own_motion, shoved_in, .. } = self.scratch.progress[place];
        let step = &mut self.scratch.steps[place];
        let member = &mut self.members[place];
        let view = View::new(self.world, &member.filter);
        step.moved = narrow(offset);
        step.carried = narrow(step.moved.to_f64() - own_motion.to_f64());
        if shoved_in > 0 {
            member.mover.find_ground_point(&view, step);
        }
        // What has moved since the mover walked is only other movers, which it has met already.
        member.mover.time = member.mover.time.and(Some(view.time()));
        member.last_step = Some(*step);
        member.motion = Vec2::ZERO;
    }

    /// The other movers in `area` for which `counts` holds, in the order of their places. Give the list to
    /// [`recycle`](Self::recycle) afterwards.
    pub fn neighbours(
        &mut self,
        place: usize,
        area: &Aabb,
        counts: impl Fn(&Self, usize) -> bool,
    ) -> Vec<usize> {
        let mut list = self.scratch.lists.pop().unwrap_or_default();
        let is_covered = self.scratch.surroundings.covers(place, area);
        if !is_covered {
            self.bring_up_bodies();
        }
        let mut consider = |other: usize| {
            if self.scratch.progress[other].layers != 0 && counts(self, other) {
                list.push(other);
            }
        };
        if is_covered {
            self.scratch.surroundings.for_each_other_in(place, area, consider);
        } else {
            View::new(self.world, &Filter::ALL).any_near(area, |slot| {
                if let Some(other) = self.place_of_slot(slot).filter(|other| *other != place) {
                    consider(other);
                }
                false
            });
        }
        list.sort_unstable();
        list
    }

    pub fn recycle(&mut self, mut list: Vec<usize>) {
        if list.capacity() > 0 {
            list.clear();
            self.scratch.lists.push(list);
        }
    }

    /// Whether it is plain that nothing in `area` blocks the mover.
    #[inline(always)]
    pub fn is_open(&self, place: usize, area: &Aabb) -> bool {
        let surroundings = &self.scratch.surroundings;
        let mut is_open =
            surroundings.covers(place, area) && surroundings.level_in(place, area).next().is_none();
        if is_open && self.may_block {
            surroundings.for_each_other_in(place, area, |other| is_open &= self.members[other].is_soft());
        }
        is_open
    }

    /// Calls `look` with the bodies that block the mover, less the movers for which `passes` holds. It is likely to look
    /// within `reach` of its bounds.
    #[inline(always)]
    pub fn with_scene<T>(
        &self,
        place: usize,
        reach: Vec2,
        passes: &dyn Fn(usize) -> bool,
        look: impl FnOnce(&Nearby) -> T,
    ) -> T {
        let member = &self.members[place];
        let blocks = |body: BodyId| {
            self.place_of_slot(body.index())
                .is_none_or(|other| member.is_blocked_by(&self.members[other]) && !passes(other))
        };
        let view = View::new(self.world, &member.filter).narrowed(&blocks);
        let bounds = self.bounds(place);
        let mut gathered = Gathered::new(bounds.grown(reach));
        self.gather(place, &view, &mut gathered);
        with_scene(&view, &gathered, member.mover.dropped_platform(&view), bounds, look)
    }

    #[inline(never)]
    fn gather(&self, place: usize, view: &View, gathered: &mut Gathered) {
        let surroundings = &self.scratch.surroundings;
        let area = gathered.area();
        if !surroundings.covers(place, &area) {
            *gathered = Gathered::search(view, area);
            return;
        }
        for slot in surroundings.level_in(place, &area) {
            gathered.add(slot);
        }
        if self.may_block {
            surroundings.for_each_other_in(place, &area, |other| {
                let slot = self.members[other].body.index();
                if view.sees(slot) {
                    gathered.add(slot);
                }
            });
        }
    }

    /// Whether the mover's filter lets `other` through.
    #[inline(always)]
    pub fn sees(&self, place: usize, other: usize) -> bool {
        self.members[place].filter.sees(self.members[other].body, self.scratch.progress[other].layers)
    }

    #[inline(always)]
    pub fn bounds(&self, place: usize) -> &Aabb {
        self.scratch.surroundings.bounds(place)
    }

    #[inline(always)]
    pub fn rules(&self, place: usize) -> Option<&WalkRules> {
        self.scratch.progress[place].rules.as_ref()
    }

    #[inline(always)]
    pub fn place_of_slot(&self, slot: usize) -> Option<usize> {
        self.scratch.places.of_slot(slot)
    }

    /// How far the mover has gone in this tick.
    #[inline(always)]
    pub fn offset(&self, place: usize) -> DVec2 {
        self.scratch.progress[place].offset
    }

    /// [`Member::skin`], from the bounds that are at hand.
    #[inline(always)]
    pub fn skin(&self, place: usize) -> f64 {
        skin_of(self.bounds(place)).max_element()
    }

    /// The mover's unit up, or zero if it is seen from above.
    pub fn up(&self, place: usize) -> DVec2 {
        self.scratch.steps[place].up()
    }
}
