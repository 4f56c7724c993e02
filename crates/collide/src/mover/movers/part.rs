//! Parting movers that overlap: soft ones that have pressed into each other, and any that were put on one spot.
//!
//! Soft movers do not stop each other, because hard circles that crowd a doorway lock into an arch. They are parted
//! afterwards, once a tick, and the little that they stay pressed together is what lets an arch give.

use super::shove::{Force, SPARE_SKINS, Shove};
use super::tick::Tick;
use crate::math::{DVec2, ToF64};

/// Two that meet within this sine of head on have no side to pass each other on, and are parted this far askew.
const MIN_SKEW: f64 = 0.05;

impl Tick<'_> {
    /// Parts the mover from each other that it sees and is in. A pair that see each other are parted by the first.
    pub fn part_from_others(&mut self, place: usize) {
        let bounds = self.members[place].mover.bounds();
        let near = self.list_neighbours(place, &bounds, |tick, other| {
            (tick.sees(place, other) && (place < other || !tick.sees(other, place))).then_some(0.0)
        });
        for at in near.clone() {
            let other = self.scratch.neighbours[at].place;
            let can_move = |place: usize| self.members[place].mover.can_move();
            if can_move(place) && can_move(other) && self.are_in_each_other(place, other) {
                self.part(place, other);
            }
        }
        self.scratch.neighbours.truncate(near.start);
    }

    /// Pushes `other` away if it overlaps the mover by rounding alone. Wedged among several, the mover would find no room itself.
    pub fn loosen(&mut self, place: usize, other: usize) {
        let [first, second] = [place, other].map(|place| &self.members[place].mover.shape);
        let Some(contact) = first.contact(second).filter(|contact| contact.depth > 0.0) else { return };
        if self.sees(place, other) && self.is_in_the_way(other, place) {
            let by = contact.normal.to_f64() * (f64::from(contact.depth) + SPARE_SKINS * self.skin(other));
            self.shove(other, by, Shove::Push(Force::Irresistible));
        }
    }

    /// Each gives way by half, but a soft mover gives way wholly to one that is not. What one cannot do, the other does.
    fn part(&mut self, place: usize, other: usize) {
        let Some((direction, depth)) = self.way_apart(place, other) else { return };
        let is_mutual = self.sees(other, place);
        let [first, second] = [place, other].map(|place| self.members[place].body);
        self.scratch.pressing.push([first, second]);
        self.scratch.pressing.extend(is_mutual.then_some([second, first]));

        let softness = [place, other].map(|place| self.is_soft(place));
        let shove = if softness == [false; 2] { Shove::Push(Force::Irresistible) } else { Shove::Carry };
        let others_share = match softness {
            [true, false] => 0.0,
            [false, true] => 1.0,
            _ => 0.5,
        };
        let gap = |tick: &Self| (tick.offset(other) - tick.offset(place)).dot(direction);
        let goal = gap(self) + depth;
        if is_mutual {
            self.shove(other, direction * (depth * others_share), shove);
        }
        if goal - gap(self) > self.skin(place) {
            self.shove(place, direction * (gap(self) - goal), shove);
        }
        if is_mutual && goal - gap(self) > self.skin(place) {
            self.shove(other, direction * (goal - gap(self)), shove);
        }
    }

    /// The direction in which `other` should leave the mover, and how far.
    fn way_apart(&self, place: usize, other: usize) -> Option<(DVec2, f64)> {
        let [first, second] = [place, other].map(|place| &self.members[place]);
        let contact = first.mover.shape.contact(&second.mover.shape)?;
        let normal = contact.normal.to_f64();
        let depth = f64::from(contact.depth);
        if !(self.is_soft(place) || self.is_soft(other)) {
            return Some((normal, depth));
        }
        // Seen from the side, nothing rests on a soft mover, so they part along the ground.
        let side = self.up(place).perp();
        if side != DVec2::ZERO {
            return Some((side * (self.center(other) - self.center(place)).dot(side).signum(), depth));
        }
        let approach = first.motion.to_f64() - second.motion.to_f64();
        let is_head_on = approach.perp_dot(normal).abs() < approach.dot(normal) * MIN_SKEW;
        if !is_head_on {
            return Some((normal, depth));
        }
        let skew = MIN_SKEW.copysign(approach.perp_dot(normal));
        Some(((normal + normal.perp() * skew).normalize(), depth))
    }
}
