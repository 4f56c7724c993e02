//! How one mover moves others: it carries its riders, and pushes those in its way.

use super::Response;
use super::tick::{MAX_DEPTH, Tick};
use crate::math::{DVec2, ToF64};
use crate::mover::MoverSlider;
use crate::mover::ride::escape;
use crate::mover::settings::WalkRules;

use crate::shape::Shape;
use crate::slide::{Route, Slider, Stop, displacement};
use crate::world::View;

/// A shove goes this many skins further than it must, so that rounding leaves the shover its room.
pub(super) const SPARE_SKINS: f64 = 2.0;

/// One move may cause this many shoves for each mover that there is. In a heap, pushes would otherwise multiply.
const MAX_SHOVES_PER_MOVER: usize = 8;

/// Which movers a push moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Force {
    /// A mover's own strength, which moves crates.
    Gentle,
    /// The strength of a piston or a lift, which moves any mover that has room.
    Irresistible,
}

/// What a shove does at a surface.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shove {
    /// Slides along it, and loses the part of the motion that leads into it.
    Carry,
    /// Is driven along it as far as it takes to get out of the pusher's way.
    Push(Force),
}

impl Tick<'_> {
    pub fn renew_shoves(&mut self) {
        self.shoves_left = self.members.len() * MAX_SHOVES_PER_MOVER;
    }

    /// Lets `go` move the mover by about `wanted`, and takes its riders along. If it is to rise, they are lifted first.
    pub fn with_riders(&mut self, place: usize, wanted: DVec2, go: impl FnOnce(&mut Self)) {
        let area = self.members[place].mover.bounds().expanded((16.0 * self.skin(place)) as f32);
        // The rider in front goes first, to leave room for the next.
        let riders = self.list_neighbours(place, &area, |tick, other| {
            (tick.carrier_of(other) == Some(place)).then(|| -tick.center(other).dot(wanted))
        });
        self.scratch.progress[place].is_moving = true;
        for at in riders.clone() {
            let rider = self.scratch.neighbours[at].place;
            let rise = wanted.dot(self.up(rider));
            if rise > 0.0 {
                // Stepping up needs a little more headroom than the stair is high.
                let lift = self.up(rider) * (rise + 4.0 * SPARE_SKINS * self.skin(rider));
                self.shove(rider, lift, Shove::Push(Force::Irresistible));
            }
        }

        let before = self.offset(place);
        go(self);
        let moved = self.offset(place) - before;

        for at in riders.clone() {
            let rider = self.scratch.neighbours[at];
            let moved_already = self.offset(rider.place) - rider.offset;
            self.shove(rider.place, moved - moved_already, Shove::Carry);
        }
        self.scratch.progress[place].is_moving = false;
        self.scratch.neighbours.truncate(riders.start);
    }

    /// Pushes aside the movers that are in the way of a move by `wanted`, as far as they will go.
    pub fn make_way(&mut self, place: usize, mut wanted: DVec2, force: Force) {
        let bounds = self.members[place].mover.bounds();
        let area = bounds.union(&bounds.translated(wanted.to_f32()));
        // The bottom of a stack goes first, and takes the rest of it along.
        let near = self.list_neighbours(place, &area, |tick, other| {
            (tick.carrier_of(other) != Some(place)).then(|| tick.center(other).dot(tick.up(other)))
        });
        for at in near.clone() {
            let other = self.scratch.neighbours[at].place;
            // The world may be about to take it out of the way.
            if !self.scratch.progress[other].has_ridden && self.meeting(place, wanted, other).is_some() {
                self.wait_for(other, Self::ride);
            }
            if self.gives_way(other, place, force)
                && let Some((normal, depth)) = self.meeting(place, wanted, other)
                && (force == Force::Irresistible || !self.is_ground(place, normal))
            {
                self.note_push(place, other, -normal);
                self.shove(other, -normal * (depth + SPARE_SKINS * self.skin(other)), Shove::Push(force));
                // One that is wedged against a wall cannot go aside, but may go the way that the pusher does.
                if force == Force::Irresistible
                    && let Some((normal, depth)) = self.meeting(place, wanted, other)
                {
                    let left = wanted * (depth / -wanted.dot(normal));
                    let spare = wanted.normalize() * (SPARE_SKINS * self.skin(other));
                    self.shove(other, left + spare, Shove::Push(force));
                }
                // What will not go stops the move, which then does not reach the rest.
                if let Some((normal, depth)) = self.meeting(place, wanted, other) {
                    wanted += normal * depth;
                }
            }
        }
        self.scratch.neighbours.truncate(near.start);
    }

    /// Whether the mover can expect `other` to get out of its way.
    pub fn gives_way(&self, other: usize, place: usize, force: Force) -> bool {
        let is_crate =
            self.members[other].response == Response::Pushable && self.carrier_of(place) != Some(other);
        force == Force::Irresistible || is_crate || self.carrier_of(other) == Some(place)
    }

    /// The normal by which `other` would stop a move by `motion`, and how far the move would go into it.
    #[inline(never)]
    pub fn meeting(&self, place: usize, motion: DVec2, other: usize) -> Option<(DVec2, f64)> {
        let view = View::new(self.world, &self.members[place].filter);
        let slot = view.find(self.members[other].body).filter(|_| self.is_in_the_way(other, place))?;
        let slider = Slider::new(&view, &self.members[place].mover.shape);
        let stop = slider.stop_at(&slider.start, motion, &view.obstacle(slot))?;
        Some((stop.normal, (stop.travel - motion).dot(stop.normal)))
    }

    /// Moves the mover `by` that much, or as far as it can go, with its riders and whatever it pushes.
    pub fn shove(&mut self, place: usize, by: DVec2, shove: Shove) {
        let mover = &self.members[place].mover;
        let is_fixed = self.scratch.progress[place].is_moving || mover.is_crushed || !mover.can_move();

        if is_fixed || by == DVec2::ZERO || self.depth >= MAX_DEPTH || self.shoves_left == 0 {
            return;
        }
        self.shoves_left -= 1;
        self.depth += 1;
        let force = if let Shove::Push(force) = shove { force } else { Force::Gentle };
        let wanted = self.try_shove(place, by, shove, force);
        self.with_riders(place, wanted, |tick| {
            tick.make_way(place, wanted, force);
            tick.commit_shove(place, by, shove);
        });
        self.depth -= 1;
    }

    /// How far a shove would take the mover if all that `force` moves gave way.
    #[inline(never)]
    fn try_shove(&self, place: usize, by: DVec2, shove: Shove, force: Force) -> DVec2 {
        let end = self.after_shove(place, by, shove, &|other| self.gives_way(other, place, force));
        displacement(&self.members[place].mover.shape, &end)
    }

    #[inline(never)]
    fn commit_shove(&mut self, place: usize, by: DVec2, shove: Shove) {
        self.put(place, self.after_shove(place, by, shove, &|_| false));
    }

    fn after_shove(&self, place: usize, by: DVec2, shove: Shove, passes: &dyn Fn(usize) -> bool) -> Shape {
        let plan = |slider: &MoverSlider, route: &mut Route| match shove {
            Shove::Carry => slider.slide(route, by, |_| {}),
            Shove::Push(_) => {
                let direction = by.normalize_or(DVec2::X);
                slider.steer(route, by, &mut |stop: &Stop, wish, _| escape(wish, direction, stop));
            }
        };
        self.with_view(place, passes, |view| {
            self.members[place].mover.clone().in_scene(view, by, |mover, scene, _| {
                let slider = Slider::new(scene, &mover.shape);
                if slider.is_clear() {
                    return slider.follow(plan).unwrap_or(mover.shape);
                }
                // A body has moved into the mover, which will find room when it walks.
                let mut route = Route::default();
                plan(&slider, &mut route);
                slider.settled(route.end, DVec2::ZERO).unwrap_or(mover.shape.placed(route.end, DVec2::ZERO))
            })
        })
    }

    /// Notes that the mover pushes `other` along `direction`.
    #[inline(never)]
    fn note_push(&mut self, place: usize, other: usize, direction: DVec2) {
        let [pusher, pushed] = [place, other].map(|place| self.members[place].body);
        let rules = WalkRules::new(&self.members[other].mover.settings);
        self.scratch.progress[other].step.touch(pusher, direction, rules.as_ref());
        self.scratch.pressing.push([pusher, pushed]);
    }

    /// Whether the mover could stand on a surface that has this `normal`.
    fn is_ground(&self, place: usize, normal: DVec2) -> bool {
        WalkRules::new(&self.members[place].mover.settings).is_some_and(|rules| rules.is_ground(normal))
    }

    pub fn center(&self, place: usize) -> DVec2 {
        self.members[place].mover.bounds().center().to_f64()
    }
}
