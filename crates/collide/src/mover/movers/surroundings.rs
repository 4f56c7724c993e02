//! What is near each mover, found once a tick.
//!
//! A mover looks round itself several times in a step, and in a crowd dozens of times. One search of the tree serves them
//! all: the other bodies stand still during a step, and the movers seldom go farther than a little slack.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec2;

use super::member::Member;
use super::places::Places;
use crate::index::meet;
use crate::math::lanes::{passing, set_bits};
use crate::mover::ride::area_of_pushers;
use crate::shape::Aabb;
use crate::slide::skin_of;
use crate::world::{Filter, View, World};

/// The slack is this many times the movers' mean motion, which allows for some to be faster.
const SLACK_PER_MOTION: f32 = 2.0;

/// The slack also has this share of the movers' mean size, which allows for being shoved.
const SLACK_PER_SIZE: f32 = 0.125;

/// The most entries in one list: one for each bit of a word.
const MAX_LISTED: usize = 64;

/// With more runaways than this, it is quicker to search the tree than to go through them.
const MAX_RUNAWAYS: usize = 32;

/// What is near one mover.
#[derive(Clone, Debug)]
struct Neighbourhood {
    /// The area that the lists are complete for. It is NaN if they would be too long.
    area: Aabb,
    /// This mover's part of [`Surroundings::level`].
    level: Range<usize>,
    /// This mover's part of [`Surroundings::others`].
    others: Range<usize>,
    /// The mover's own bounds at the start, with the slack. The others' lists hold while it stays within these.
    leash: Aabb,
    /// Whether any body of the level that is near enough to push the mover has moved since its last step.
    is_disturbed: bool,
}

/// The level is every body that is no mover's.
#[derive(Clone, Debug, Default)]
pub(super) struct Surroundings {
    /// The bounds of each member, where it now is.
    bounds: Vec<Aabb>,
    /// The neighbourhood of each member.
    neighbourhoods: Vec<Neighbourhood>,
    /// For each member in turn, the bounds and slots of the level's bodies that it sees nearby.
    level: Vec<(Aabb, u32)>,
    /// For each member in turn, the places of the other movers nearby.
    others: Vec<u32>,
    /// The places of the movers that have gone beyond their leashes, and so may be anywhere.
    runaways: Vec<u32>,
}

impl Surroundings {
    /// Searches round each of `members`. `reach_of` says how far beyond its bounds the one at a place is likely to look.
    pub fn survey(
        &mut self,
        world: &World,
        members: &[Member],
        places: &Places,
        reach_of: impl Fn(usize) -> Vec2,
    ) {
        self.bounds.clear();
        self.bounds.extend(members.iter().map(|member| member.mover.bounds()));
        self.neighbourhoods.clear();
        self.level.clear();
        self.others.clear();
        self.runaways.clear();
        let slack = slack_for(members);
        for (place, member) in members.iter().enumerate() {
            self.search_round(member, reach_of(place), world, places, slack);
        }
    }

    /// Adds the neighbourhood of the next `member`.
    #[inline(always)]
    fn search_round(&mut self, member: &Member, reach: Vec2, world: &World, places: &Places, slack: f32) {
        let own_place = self.neighbourhoods.len();
        let bounds = self.bounds[own_place];
        let seen = View::new(world, &member.filter);
        let since = member.mover.time.unwrap_or(u64::MAX);

        let area = bounds.grown(reach + slack);
        let rounding = skin_of(&area).max_element() as f32;
        let area_of_movers = area.grown(Vec2::splat(slack + rounding));
        let area_of_pushers = area_of_pushers(&seen, &bounds, 0.0, since).grown(Vec2::splat(rounding));

        let level_start = self.level.len();
        let others_start = self.others.len();
        let mut is_disturbed = false;
        let list = |slot: usize| {
            let found = seen.bounds(slot);
            match places.of_slot(slot) {
                Some(place) if place == own_place => {}
                Some(place) => self.others.push(place as u32),
                None if seen.sees(slot) => {
                    is_disturbed |= seen.has_moved_since(slot, since) && meet(found, &area_of_pushers);
                    self.level.push((*found, slot as u32));
                }
                None => {}
            }
            self.level.len() - level_start > MAX_LISTED || self.others.len() - others_start > MAX_LISTED
        };
        let is_too_many =
            View::new(world, &Filter::ALL).any_near(&area_of_movers.union(&area_of_pushers), list);
        self.neighbourhoods.push(Neighbourhood {
            area: if is_too_many { Aabb::new(Vec2::NAN, Vec2::NAN) } else { area },
            level: level_start..self.level.len(),
            others: others_start..self.others.len(),
            leash: bounds.grown(Vec2::splat(slack)),
            is_disturbed: is_disturbed || is_too_many,
        });
    }

    /// The bounds of the mover at `place`.
    #[inline(always)]
    pub fn bounds(&self, place: usize) -> &Aabb {
        &self.bounds[place]
    }

    /// Takes note that the mover at `place` has moved to these `bounds`.
    #[inline]
    pub fn note_move(&mut self, place: usize, bounds: &Aabb) {
        self.bounds[place] = *bounds;
        let leash = &mut self.neighbourhoods[place].leash;
        if !leash.contains(bounds) {
            *leash = Aabb::new(Vec2::NEG_INFINITY, Vec2::INFINITY);
            self.runaways.push(place as u32);
        }
    }

    /// Whether a body of the level may have moved into the mover at `place`, where that began the tick.
    pub fn is_disturbed(&self, place: usize) -> bool {
        self.neighbourhoods[place].is_disturbed
    }

    /// Whether the lists of the mover at `place` hold all that is in `area`. If not, the world must be searched.
    #[inline(always)]
    pub fn covers(&self, place: usize, area: &Aabb) -> bool {
        self.neighbourhoods[place].area.contains(area) && self.runaways.len() <= MAX_RUNAWAYS
    }

    /// The slots of the level's bodies that the mover at `place` sees in `area`, which its lists cover.
    #[inline(always)]
    pub fn level_in(&self, place: usize, area: &Aabb) -> impl Iterator<Item = usize> {
        let listed = &self.level[self.neighbourhoods[place].level.clone()];
        set_bits(passing(listed, |(bounds, _)| meet(&bounds, area))).map(|at| listed[at].1 as usize)
    }

    /// Visits the place of each other mover in `area`, which the lists of the mover at `place` cover, once. One that is in no
    /// layer may be left out.
    #[inline(always)]
    pub fn for_each_other_in(&self, place: usize, area: &Aabb, mut visit: impl FnMut(usize)) {
        let listed = &self.others[self.neighbourhoods[place].others.clone()];
        let meets = |other: u32| meet(&self.bounds[other as usize], area);
        for at in set_bits(passing(listed, meets)) {
            visit(listed[at] as usize);
        }
        for &other in &self.runaways {
            if meets(other) && other as usize != place && !listed.contains(&other) {
                visit(other as usize);
            }
        }
    }
}

/// How far most of `members` stay from where they began the tick.
fn slack_for(members: &[Member]) -> f32 {
    let mut sum = 0.0;
    for member in members.iter().filter(|member| member.mover.can_move()) {
        let size = member.mover.bounds().size().min_element();
        // One that goes farther than its size is a runaway in any case, and must not widen the search for all.
        sum += member.motion.abs().max_element().min(size) * SLACK_PER_MOTION + size * SLACK_PER_SIZE;
    }
    sum / members.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mover::{Mover, MoverSettings, Movers};

    #[test]
    fn the_lists_give_what_the_tree_does_however_far_the_movers_go() {
        let mut state = 1u32;
        let mut point = |reach: f32| {
            let mut coordinate = || {
                state = state.wrapping_mul(0x2c92_77b5).wrapping_add(0xac56_4b05);
                ((state >> 8) as f32 / (1 << 23) as f32 - 1.0) * reach
            };
            Vec2::new(coordinate(), coordinate())
        };
        let mut covered = 0;
        // In the last room the lists are too long, and in the others the runaways become too many.
        for room in [20.0, 8.0, 2.0] {
            let mut world = World::new();
            let mut movers = Movers::new();
            for _ in 0..100 {
                world.insert(Aabb::from_center(point(room), Vec2::splat(0.5)), 1);
                let mover =
                    Mover::new(Aabb::from_center(point(room), Vec2::splat(0.5)), MoverSettings::top_down());
                movers.insert(&mut world, mover, 2, Filter::ALL);
            }
            let members = &movers.members;
            let mut places = Places::default();
            places.renew(members);
            let mut surroundings = Surroundings::default();
            surroundings.survey(&world, members, &places, |_| Vec2::splat(0.3));

            for (turn, (place, member)) in members.iter().enumerate().cycle().take(400).enumerate() {
                let slot = member.body.index();
                world.translate(member.body, point(if turn % 7 == 0 { room } else { 0.05 }));
                let view = View::new(&world, &Filter::ALL);
                surroundings.note_move(place, view.bounds(slot));

                let area = member.mover.bounds().translated(point(0.5));
                if !surroundings.covers(place, &area) {
                    continue;
                }
                covered += 1;
                let mut listed: Vec<usize> = surroundings.level_in(place, &area).collect();
                surroundings
                    .for_each_other_in(place, &area, |other| listed.push(members[other].body.index()));
                listed.sort_unstable();
                let expected =
                    (0..200).filter(|other| *other != slot && view.bounds(*other).intersects(&area));
                assert_eq!(listed, expected.collect::<Vec<_>>(), "room {room}, turn {turn}");
            }
        }
        assert!((200..1000).contains(&covered), "the lists covered {covered} of 1200 areas");
    }
}
