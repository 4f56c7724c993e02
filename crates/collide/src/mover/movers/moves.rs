//! One move of one mover. It is tried with those left out that will give way, they are moved, and then it is made.

use core::cell::Cell;
use core::mem;

use super::Response;
use super::member::{MAX_TOUCH_SKINS, Member};
use super::task::Task;
use super::tick::Tick;
use crate::math::{DVec2, ToF64, narrow};
use crate::mover::nearby::Nearby;
use crate::mover::ride::escape;
use crate::mover::stages::reach_of_step;
use crate::mover::{Mover, MoverSlider, Step};
use crate::shape::{Geometry, Shape};
use crate::slide::{Obstacle, Route, Slider, displacement};
use crate::world::View;

/// One job shoves a mover at most this often. In a heap, pushes would otherwise multiply.
const MAX_SHOVES: u8 = 16;

/// The forces with which a ride that is held up tries again. Each leaves a heap looser for the other.
const INSISTENCE: [Force; 12] = [
    Force::Straight,
    Force::Irresistible,
    Force::Straight,
    Force::Irresistible,
    Force::Straight,
    Force::Irresistible,
    Force::Buckling(Buckle::NearSide),
    Force::Irresistible,
    Force::Buckling(Buckle::Pusher),
    Force::Irresistible,
    Force::Buckling(Buckle::FarSide),
    Force::Irresistible,
];

/// Why a mover moves.
#[derive(Clone, Copy, Debug)]
pub(super) enum Move {
    /// The bodies that are no movers carry and push it.
    Ride,
    /// It leaves a body that it is in.
    Escape,
    /// It makes its own motion.
    Walk,
    /// Another mover takes it this far. At a surface it loses the part of that which leads in.
    Carried(DVec2),
    /// Another mover pushes it this far. It is driven along a surface as far as it takes to get out of the way.
    Pushed(DVec2, Force),
}

/// Which movers a push moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Force {
    /// A mover's own strength, which moves crates.
    Gentle,
    /// The strength of a piston or a lift, which moves any mover that has room.
    Irresistible,
    /// That strength, with each mover driven the way that its pusher goes and never aside. It moves a heap that has wedged
    /// itself between two walls.
    Straight,
    /// That strength, with a step to one side wherever a mover will not go ahead. It breaks a line that reaches from the
    /// pusher to a wall.
    Buckling(Buckle),
}

/// Who steps out of a line, and which way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Buckle {
    /// The mover that is pushed leaves the pusher's path by the shorter way.
    NearSide,
    /// The mover that is pushed leaves by the longer way.
    FarSide,
    /// The pusher goes round by the shorter way.
    Pusher,
}

/// What a move would come to.
#[expect(clippy::large_enum_variant, reason = "a box would allocate")]
enum Outcome {
    /// Another mover's shove changes only the shape.
    Shoved(Shape),
    Stepped(Draft),
}

/// Copies of all that a stage of a step changes.
struct Draft {
    mover: Mover,
    step: Step,
    is_squeezed: bool,
}

impl Outcome {
    fn shape(&self) -> &Shape {
        match self {
            Self::Shoved(shape) => shape,
            Self::Stepped(draft) => &draft.mover.shape,
        }
    }
}

impl Tick<'_> {
    pub fn begin(&mut self, place: usize, cause: Move) {
        if matches!(cause, Move::Carried(by) | Move::Pushed(by, _) if by == DVec2::ZERO || !self.take_shove(place))
        {
            return;
        }
        if matches!(cause, Move::Ride) && !self.may_ride(place) {
            return;
        }
        let force = match cause {
            Move::Pushed(_, force) => force,
            Move::Escape => Force::Irresistible,
            Move::Ride | Move::Walk | Move::Carried(_) => Force::Gentle,
        };
        let has_passed_any = Cell::new(false);
        let trial = self.outcome(place, cause, &|other| {
            let passes = matches!(cause, Move::Ride) || self.gives_way(other, place, force);
            has_passed_any.set(has_passed_any.get() || passes);
            passes
        });
        if !(has_passed_any.get() || self.may_have_riders) {
            return self.keep(place, cause, &trial);
        }
        let wanted = self.travel(place, &trial);
        if matches!(cause, Move::Ride | Move::Escape) && wanted == DVec2::ZERO {
            return self.keep(place, cause, &trial);
        }

        let riders = self.riders(place, wanted);
        if riders.is_empty() && !has_passed_any.get() {
            self.keep(place, cause, &trial);
        } else {
            self.scratch.progress[place].is_moving = true;
            for &rider in &riders {
                self.lift(rider, cause, wanted);
            }
            self.then(Task::MakeWay { mover: place, cause, wanted, force });
            self.then(match cause {
                Move::Ride => Task::Insist { mover: place, wanted, tries: 0 },
                _ => Task::Commit(place, cause),
            });
            for &rider in &riders {
                let lead = self.offset(rider) - self.offset(place);
                self.then(Task::Carry {
                    rider,
                    carrier: place,
                    lead,
                    is_lifted: wanted.dot(self.up(rider)) > 0.0,
                });
            }
            self.then(Task::End(place));
        }
        self.recycle(riders);
    }

    /// Begins a [`Move::Carried`]. In a crowd most are in the open, and are made at once.
    #[inline(always)]
    pub fn give_way(&mut self, place: usize, by: DVec2) {
        let end = self.members[place].mover.shape.placed(by, DVec2::ZERO);
        if self.may_have_riders || !self.is_open(place, &self.bounds(place).union(&end.bounds())) {
            self.begin(place, Move::Carried(by));
        } else if by != DVec2::ZERO && self.take_shove(place) {
            self.put(place, &end);
        }
    }

    /// Makes the mover's own motion among whatever is there. It is no trial, so the step needs no copy.
    pub fn commit_walk(&mut self, place: usize) {
        let mut steps = mem::take(&mut self.scratch.steps);
        let mut mover = self.members[place].mover.clone();
        self.advance(place, Move::Walk, &|_| false, &mut mover, &mut steps[place]);
        self.scratch.steps = steps;
        self.keep_mover(place, Move::Walk, &mover);
    }

    pub fn commit(&mut self, place: usize, cause: Move) {
        self.keep(place, cause, &self.outcome(place, cause, &|_| false));
    }

    /// Being carried into a mover is no reason to shove it, but being pushed or lifted is. If even that fails, the ride
    /// waits once for the other movers' rides.
    pub fn insist(&mut self, place: usize, wanted: DVec2, tries: usize) {
        let outcome = self.outcome(place, Move::Ride, &|_| false);
        let up = self.up(place);
        let lost_rise = (wanted - self.travel(place, &outcome)).dot(up);
        let is_squeezed = matches!(outcome, Outcome::Stepped(Draft { is_squeezed: true, .. }));
        let is_held_up = is_squeezed || (wanted.dot(up) > 0.0 && lost_rise > self.members[place].skin());
        if is_held_up && let Some(&force) = INSISTENCE.get(tries) {
            self.job += 1;
            self.then(Task::MakeWay { mover: place, cause: Move::Ride, wanted, force });
            self.then(Task::Insist { mover: place, wanted, tries: tries + 1 });
        } else if !is_held_up || mem::replace(&mut self.scratch.progress[place].is_held_up, true) {
            self.keep(place, Move::Ride, &outcome);
        }
    }

    /// Whether the mover can expect `other` to get out of its way.
    pub fn gives_way(&self, other: usize, place: usize, force: Force) -> bool {
        let mover = &self.members[place];
        let other = &self.members[other];
        let is_crate = other.response == Response::Pushable && !mover.stands_on(other);
        force != Force::Gentle || is_crate || other.stands_on(mover)
    }

    /// Counts a shove of the mover, and says whether it can be shoved.
    fn take_shove(&mut self, place: usize) -> bool {
        let progress = &mut self.scratch.progress[place];
        if mem::replace(&mut progress.shoved_in, self.job) != self.job {
            progress.shoves = 0;
        }
        let can_go =
            !progress.is_moving && !self.members[place].mover.is_crushed && progress.shoves < MAX_SHOVES;
        progress.shoves += u8::from(can_go);
        can_go
    }

    /// Whether the world may carry or push the mover. For most, nothing has moved nearby.
    pub fn may_ride(&self, place: usize) -> bool {
        if self.scratch.surroundings.is_disturbed(place) || self.scratch.progress[place].shoved_in > 0 {
            return true;
        }
        let Member { mover, filter, .. } = &self.members[place];
        let view = View::new(self.world, filter);
        let Some((ground, slot)) =
            mover.ground.and_then(|ground| Some((ground, view.find(ground.face.body)?)))
        else {
            return false;
        };
        let obstacle = view.obstacle(slot);
        let is_sunk = || Slider::new(&view, &mover.shape).is_sunk(DVec2::ZERO, &obstacle.dshape());
        *view.bounds(slot) != ground.bounds
            || view.conveyor(ground.face.body).is_some()
            || (obstacle.one_way.is_some() && is_sunk())
    }

    /// What the move would come to if the mover passed through those for which `passes` holds.
    #[inline(always)]
    fn outcome(&self, place: usize, cause: Move, passes: &dyn Fn(usize) -> bool) -> Outcome {
        match cause {
            Move::Carried(by) | Move::Pushed(by, _) => {
                Outcome::Shoved(self.after_shove(place, cause, by, passes))
            }
            Move::Ride | Move::Escape | Move::Walk => {
                let mut mover = self.members[place].mover.clone();
                let mut step = self.scratch.steps[place];
                let is_squeezed = self.advance(place, cause, passes, &mut mover, &mut step);
                Outcome::Stepped(Draft { mover, step, is_squeezed })
            }
        }
    }

    /// The mover's shape after another has moved it `by` that much.
    fn after_shove(&self, place: usize, cause: Move, by: DVec2, passes: &dyn Fn(usize) -> bool) -> Shape {
        let shape = &self.members[place].mover.shape;
        let reach = reach_of_step(self.bounds(place), by, self.rules(place));
        self.with_scene(place, reach, passes, |scene| match cause {
            Move::Pushed(..) => shoved(shape, scene, |slider, route| {
                let direction = by.normalize_or(DVec2::X);
                slider.steer(route, by, &mut |stop, wish, _| escape(wish, direction, stop));
                // Rounding must not take back any of the pusher's room.
                route.lean = direction;
            }),
            _ => shoved(shape, scene, |slider, route| slider.slide(route, by, |_| {})),
        })
    }

    /// Takes `mover` and its `step` through the stage that `cause` is, and says whether it is then squeezed.
    fn advance(
        &self,
        place: usize,
        cause: Move,
        passes: &dyn Fn(usize) -> bool,
        mover: &mut Mover,
        step: &mut Step,
    ) -> bool {
        let progress = &self.scratch.progress[place];
        let rules = progress.rules.as_ref();
        let mut is_squeezed = progress.is_squeezed;
        self.with_scene(place, progress.reach, passes, |scene| match cause {
            Move::Ride => {
                is_squeezed = mover.ride(scene, rules, &|slot| self.place_of_slot(slot).is_none(), step);
            }
            Move::Walk => {
                step.crushed = !self.find_room(mover, scene, is_squeezed);
                mover.finish(scene, rules, &progress.start, self.members[place].motion, step);
            }
            _ => _ = self.find_room(mover, scene, is_squeezed),
        });
        is_squeezed
    }

    /// [`Mover::find_room`]. Failing that, a mover that is wedged among others may overlap those by rounding.
    fn find_room(&self, mover: &mut Mover, scene: &Nearby, is_squeezed: bool) -> bool {
        if mover.find_room(scene, is_squeezed) {
            return true;
        }
        let ignores =
            |obstacle: &Obstacle| scene.is_ignored(obstacle) || self.place_of_slot(obstacle.index).is_some();
        let level = Nearby { ignores: Some(&ignores), ..*scene };
        let room = Slider::new(&level, &mover.shape).settled(DVec2::ZERO, DVec2::ZERO);
        let Some(room) = room.filter(|room| !Slider::new(scene, room).is_sunk_in_any()) else { return false };
        mover.shape = room;
        true
    }

    /// How far `outcome` takes the mover from where it is.
    fn travel(&self, place: usize, outcome: &Outcome) -> DVec2 {
        displacement(&self.members[place].mover.shape, outcome.shape())
    }

    /// Gives the mover this `shape`. A soft mover's body blocks nobody, so it need not follow each of many shoves.
    #[inline(always)]
    fn put(&mut self, place: usize, shape: &Shape) {
        let member = &mut self.members[place];
        let progress = &mut self.scratch.progress[place];
        if *shape == member.mover.shape {
            return;
        }
        if !member.is_soft() {
            self.world.set_shape(member.body, shape);
        } else if !mem::replace(&mut progress.has_left_its_body, true) {
            self.scratch.bodies_behind.push(place);
        }
        self.scratch.surroundings.note_move(place, &shape.bounds());
        progress.offset = displacement(&progress.start, shape);
        member.mover.shape.assign(shape.shape_ref());
    }

    /// Makes `outcome` what has happened.
    fn keep(&mut self, place: usize, cause: Move, outcome: &Outcome) {
        match outcome {
            Outcome::Shoved(shape) => self.put(place, shape),
            Outcome::Stepped(Draft { mover, step, is_squeezed }) => {
                self.scratch.steps[place] = *step;
                self.scratch.progress[place].is_squeezed = *is_squeezed;
                self.keep_mover(place, cause, mover);
            }
        }
    }

    /// Makes `mover` the one at `place`, whose step is up to date.
    #[inline(always)]
    fn keep_mover(&mut self, place: usize, cause: Move, mover: &Mover) {
        self.put(place, &mover.shape);
        self.members[place].mover.clone_from(mover);
        if let Move::Walk = cause {
            let step = &self.scratch.steps[place];
            self.scratch.progress[place].own_motion = narrow(step.moved.to_f64() - step.carried.to_f64());
        }
    }
}

/// `shape` at the end of the route that `plan` lays.
fn shoved(shape: &Shape, scene: &Nearby, plan: impl Fn(&MoverSlider, &mut Route)) -> Shape {
    let slider = Slider::new(scene, shape);
    if slider.is_clear() {
        return slider.follow(plan).unwrap_or(*shape);
    }
    // A body has moved into the mover, which will find room when it walks. It must end clear of all the others.
    let max_rounding = MAX_TOUCH_SKINS * slider.skin.max_element();
    let ignores = |obstacle: &Obstacle| {
        scene.is_ignored(obstacle) || slider.start.nearest(&obstacle.dshape()).distance < -max_rounding
    };
    let others = Nearby { ignores: Some(&ignores), ..*scene };
    let plan_among_all =
        |tried: &MoverSlider, route: &mut Route| plan(&Slider { skin: tried.skin, ..slider }, route);
    Slider::new(&others, shape).follow(plan_among_all).unwrap_or(*shape)
}
