//! The order of the work.
//!
//! A mover never moves into one that blocks it, so one move leads to others: what it stands on goes first, its riders
//! are lifted, and what is in its way is pushed. Those are tasks on a list and not calls, so that a row or a stack of any
//! length needs no room on the call stack.

use core::mem;

use super::moves::{Buckle, Force, Move};
use super::tick::Tick;
use crate::math::{DVec2, ToF64};

/// A piece of work. Each `usize` is a mover's place.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    /// Lets the world carry and push the mover, unless it has done so.
    Ride(usize),
    /// Lets the mover make its own motion, unless it has done so.
    Walk(usize),
    /// Lets those in front of the mover walk, and then the mover.
    Queue(usize),
    /// Makes room for the mover if it is in something.
    Loosen(usize),

    /// Starts a move, and lists the rest of it.
    Begin(usize, Move),
    /// Lists the pushes that clear the way for `cause`, which would take `mover` by `wanted`.
    MakeWay { mover: usize, cause: Move, wanted: DVec2, force: Force },
    /// Pushes `other` out of the way of `mover`, straight away from it.
    PushAside { mover: usize, cause: Move, other: usize, force: Force },
    /// Pushes `other` the way that `mover` is going, if it is still in that way.
    PushAlong { mover: usize, cause: Move, other: usize, force: Force },
    /// Moves one of the two to the side, if `other` is still in the way of `mover`.
    Buckle { mover: usize, other: usize, buckle: Buckle },
    /// Takes up the move of `mover` again after a step to the side, with `way` still to go.
    Resume { mover: usize, way: DVec2 },
    /// Cuts the way of `mover` short if `other` is still in it.
    StopAt { mover: usize, other: usize },
    /// Makes a ride that would take `mover` by `wanted`, or tries once more to clear its way.
    Insist { mover: usize, wanted: DVec2, tries: usize },
    /// Makes a move among whatever is still there.
    Commit(usize, Move),
    /// Moves `rider` as far as `carrier` has gone. Before the move, the rider's offset was ahead by `lead`.
    Carry { rider: usize, carrier: usize, lead: DVec2, is_lifted: bool },
    /// Ends the mover's move.
    End(usize),
}

impl Tick<'_> {
    /// Does `first` and all the tasks that it leads to, as one job.
    #[inline(always)]
    pub fn complete(&mut self, first: impl FnOnce(&mut Self)) {
        self.job += 1;
        first(self);
        if !self.scratch.tasks.is_empty() {
            self.perform_all();
        }
    }

    /// What a task lists is turned round, so that the first of that is the next off the end.
    fn perform_all(&mut self) {
        self.scratch.tasks.reverse();
        while let Some(task) = self.scratch.tasks.pop() {
            let waiting = self.scratch.tasks.len();
            self.perform(task);
            self.scratch.tasks[waiting..].reverse();
        }
    }

    /// Lists `task`, to be done after those that the task in hand has listed so far, and before any others.
    pub fn then(&mut self, task: Task) {
        self.scratch.tasks.push(task);
    }

    fn perform(&mut self, task: Task) {
        match task {
            Task::Ride(mover) => self.ride(mover),
            Task::Walk(mover) => self.walk(mover),
            Task::Queue(mover) => self.queue(mover),
            Task::Loosen(mover) => self.loosen(mover),
            Task::Begin(mover, cause) => self.begin(mover, cause),
            Task::MakeWay { mover, cause, wanted, force } => self.make_way(mover, cause, wanted, force),
            Task::PushAside { mover, cause, other, force } => self.push_aside(mover, cause, other, force),
            Task::PushAlong { mover, cause, other, force } => self.push_along(mover, cause, other, force),
            Task::Buckle { mover, other, buckle } => self.buckle(mover, other, buckle),
            Task::Resume { mover, way } => {
                self.scratch.progress[mover].is_moving = true;
                self.scratch.progress[mover].way = way;
            }
            Task::StopAt { mover, other } => self.stop_at(mover, other),
            Task::Insist { mover, wanted, tries } => self.insist(mover, wanted, tries),
            Task::Commit(mover, cause) => self.commit(mover, cause),
            Task::Carry { rider, carrier, lead, is_lifted } => self.carry(rider, carrier, lead, is_lifted),
            Task::End(mover) => self.scratch.progress[mover].is_moving = false,
        }
    }

    pub fn ride(&mut self, place: usize) {
        let progress = &mut self.scratch.progress[place];
        if progress.is_moving || mem::replace(&mut progress.has_ridden, true) {
            return;
        }
        if let Some(carrier) = self.carrier_of(place) {
            self.then(Task::Ride(carrier));
        }
        if !self.members[place].mover.is_crushed {
            self.then(Task::Begin(place, Move::Ride));
        }
    }

    pub fn walk(&mut self, place: usize) {
        if mem::replace(&mut self.scratch.progress[place].has_walked, true) {
            return;
        }
        if let Some(carrier) = self.carrier_of(place) {
            self.then(Task::Walk(carrier));
            self.then(Task::Queue(place));
        } else {
            self.queue(place);
        }
    }

    /// In a queue the one in front goes first, or each would be stopped by where the next had been.
    fn queue(&mut self, place: usize) {
        if !(self.may_block || self.may_have_riders) {
            return self.commit_walk(place);
        }
        let motion = self.members[place].motion.to_f64();
        let range = self.bounds(place).grown(self.scratch.progress[place].reach);
        let near = self.neighbours(place, &range, |tick, other| {
            !tick.members[other].is_soft() || tick.members[other].stands_on(&tick.members[place])
        });
        for &other in &near {
            if !self.scratch.progress[other].has_walked && self.meeting(place, motion, other).is_some() {
                self.then(Task::Walk(other));
            }
        }
        if near.is_empty() {
            self.commit_walk(place);
        } else {
            self.then(Task::Loosen(place));
            self.then(Task::Begin(place, Move::Walk));
        }
        self.recycle(near);
    }

    /// The mover that this one stands on.
    pub fn carrier_of(&self, place: usize) -> Option<usize> {
        let ground = self.members[place].mover.ground?.face.body;
        self.place_of_slot(ground.index()).filter(|carrier| self.members[*carrier].body == ground)
    }
}
