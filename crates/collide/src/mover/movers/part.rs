//! Parting movers that overlap: soft ones that have pressed into each other, and any that were put on one spot.
//!
//! Soft movers do not stop each other, because hard circles that crowd a doorway lock into an arch. They are parted
//! afterwards, once a tick, and the little that they stay pressed together is what lets an arch give.

use glam::Vec2;

use super::member::MAX_TOUCH_SKINS;
use super::moves::{Force, Move};
use super::shove::SPARE_SKINS;
use super::task::Task;
use super::tick::Tick;
use crate::math::{DVec2, ToF64, max};
use crate::mover::nearby::Nearby;
use crate::slide::Slider;

/// Two that meet within this sine of head on have no side to pass each other on, and are parted this far askew.
const MIN_SKEW: f64 = 0.05;

/// Two that are left with more than this share of their overlap are held, and part sideways by this share of what is left.
const MAX_SHORTFALL: f64 = 0.5;

impl Tick<'_> {
    /// Parts the mover from each other that it sees and is in. A pair that see each other are parted by the first.
    pub fn part_from_others(&mut self, place: usize) {
        let bounds = *self.bounds(place);
        let near = self.neighbours(place, &bounds, |tick, other| {
            (place < other || !tick.sees(other, place)) && tick.sees(place, other)
        });
        for &other in &near {
            self.part(place, other);
        }
        self.recycle(near);
    }

    /// A mover that is wedged among others would find no room by itself, even from an overlap that is only rounding. So it
    /// pushes away those that it overlaps, and then any that keep it from leaving a body.
    pub fn loosen(&mut self, place: usize) {
        let member = &self.members[place];
        let shape = member.mover.shape;
        let is_clear = self.with_scene(place, Vec2::ZERO, &|_| false, |scene| {
            Slider::new(&Nearby { ignores: None, ..*scene }, &shape).is_clear()
        });
        if is_clear {
            return;
        }
        let near = self.neighbours(place, &shape.bounds(), |tick, other| {
            tick.sees(place, other) && tick.members[place].is_blocked_by(&tick.members[other])
        });
        for &other in &near {
            let neighbour = &self.members[other];
            if let Some(contact) = shape.contact(&neighbour.mover.shape).filter(|contact| contact.depth > 0.0)
            {
                let by =
                    contact.normal.to_f64() * (f64::from(contact.depth) + SPARE_SKINS * neighbour.skin());
                self.then(Task::Begin(other, Move::Pushed(by, Force::Irresistible)));
            }
        }
        self.recycle(near);
        self.then(Task::Begin(place, Move::Escape));
    }

    /// Each gives way by half, but a soft mover gives way wholly to one that is not. What one cannot do, the other does.
    fn part(&mut self, place: usize, other: usize) {
        let Some((direction, depth)) = self.way_apart(place, other) else { return };
        let is_mutual = self.sees(other, place);
        let first = &self.members[place];
        let second = &self.members[other];
        self.scratch.pressing.push([first.body, second.body]);
        self.scratch.pressing.extend(is_mutual.then_some([second.body, first.body]));

        let is_hard = !first.is_soft() && !second.is_soft();
        let others_share = match (first.is_soft(), second.is_soft()) {
            (true, false) => 0.0,
            (false, true) => 1.0,
            _ => 0.5,
        };
        let skin = self.skin(place);
        let shove = |tick: &mut Self, mover: usize, by: DVec2| {
            tick.complete(|tick| {
                if is_hard {
                    tick.begin(mover, Move::Pushed(by, Force::Irresistible))
                } else {
                    tick.give_way(mover, by)
                }
            });
        };
        let gap = |tick: &Self| (tick.offset(other) - tick.offset(place)).dot(direction);
        let goal = gap(self) + depth;
        if is_mutual {
            shove(self, other, direction * (depth * others_share));
        }
        if goal - gap(self) > skin {
            shove(self, place, direction * (gap(self) - goal));
        }
        if is_mutual && goal - gap(self) > skin {
            shove(self, other, direction * (goal - gap(self)));
        }
        // Two that are held between walls, as in a line before a piston, can only go sideways.
        let shortfall = goal - gap(self);
        if shortfall > depth * MAX_SHORTFALL && self.up(place) == DVec2::ZERO {
            let apart = self.members[other].center() - self.members[place].center();
            let aside = direction.perp() * (shortfall * MAX_SHORTFALL).copysign(direction.perp_dot(apart));
            shove(self, place, -aside * (1.0 - others_share));
            if is_mutual {
                shove(self, other, aside * others_share);
            }
        }
    }

    /// The direction in which `other` should leave the mover, and how far; `None` unless they are in each other.
    fn way_apart(&self, place: usize, other: usize) -> Option<(DVec2, f64)> {
        let first = &self.members[place];
        let second = &self.members[other];
        let contact = first.mover.shape.contact(&second.mover.shape)?;
        // An endless mover cannot move.
        if !(self.bounds(place).sides().is_finite() && self.bounds(other).sides().is_finite()) {
            return None;
        }
        let normal = contact.normal.to_f64();
        let depth = f64::from(contact.depth);
        if !(first.is_soft() || second.is_soft()) {
            return first.is_in(second).then_some((normal, depth));
        }
        if depth <= max(self.skin(place), self.skin(other)) * MAX_TOUCH_SKINS {
            return None;
        }
        // Seen from the side, nothing rests on a soft mover, so they part along the ground.
        let side = self.up(place).perp();
        if side != DVec2::ZERO {
            return Some((side * (second.center() - first.center()).dot(side).signum(), depth));
        }
        // They may have walked into each other, or have been pushed, as in a line before a piston.
        let walked = first.motion.to_f64() - second.motion.to_f64();
        let moved = self.offset(place) - self.offset(other);
        let is_head_on = |approach: &DVec2| approach.perp_dot(normal).abs() < approach.dot(normal) * MIN_SKEW;
        let Some(approach) = [walked, moved].into_iter().find(is_head_on) else {
            return Some((normal, depth));
        };
        let skew = MIN_SKEW.copysign(approach.perp_dot(normal));
        Some(((normal + normal.perp() * skew).normalize(), depth))
    }
}
