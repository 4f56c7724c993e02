//! Many movers in one world, that meet.

mod member;
mod moves;
mod part;
mod places;
mod shove;
mod surroundings;
mod task;
mod tick;
mod touches;
mod trials;

use alloc::vec::Vec;
use core::ops::Index;

use glam::Vec2;
use member::Member;
use tick::{Scratch, Tick};
pub use touches::TouchChanges;
use touches::Touches;

use super::{Mover, MoverSettings, Step};
use crate::world::{BodyId, Filter, Motions, World};

/// What a mover is to the other movers that see it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum Response {
    /// Others are stopped by it, and can stand on it. This is the default for a mover that has an up.
    Solid,
    /// Others push it, as a crate, and can stand on it.
    Pushable,
    /// Others press into it a little, and both give way, so that a crowd flows. This is the default for a mover that is
    /// seen from above.
    Soft,
}

/// Characters and crates that meet. Each is a [`Mover`] with a body of its own in a [`World`].
///
/// They ride one another and lifts, push crates and rows of crates, and come apart if they overlap. One is crushed only
/// when there is no room, even with all those in its way pushed aside. There are no masses or forces: a row of crates is as
/// easy to push as one, and stops dead at a wall.
///
/// Give each its motion, gravity included, move the other bodies, and then call [`step`](Self::step), which puts the
/// work in order itself. For rollback, clone or serialise the movers with their world.
///
/// ```
/// use collide::{Aabb, Filter, Mover, MoverSettings, Movers, Response, Vec2, World};
///
/// let mut world = World::new();
/// let lift = world.insert(Aabb::from_xywh(-50.0, -8.0, 200.0, 8.0), 1);
///
/// let settings = MoverSettings::platformer(Vec2::Y);
/// let mut movers = Movers::new();
/// let hero = Mover::new(Aabb::from_xywh(0.0, 0.0, 12.0, 28.0), settings);
/// let hero = movers.insert(&mut world, hero, 1, Filter::ALL);
/// let barrel = Mover::new(Aabb::from_xywh(20.0, 0.0, 16.0, 16.0), settings);
/// let barrel = movers.insert(&mut world, barrel, 1, Filter::ALL);
/// movers.set_response(barrel, Response::Pushable);
///
/// // The hero pushes the barrel along a lift that is going up.
/// for _ in 0..20 {
///     world.translate(lift, Vec2::new(0.0, 1.0));
///     movers.set_motion(hero, Vec2::new(2.0, -0.25));
///     movers.set_motion(barrel, Vec2::new(0.0, -0.25));
///     movers.step(&mut world);
/// }
/// let corner = movers[barrel].bounds().min;
/// assert_eq!(corner.round(), Vec2::new(52.0, 20.0));
/// assert!(movers.touch_changes().touches.contains(&[hero, barrel]));
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Movers {
    /// The members are in the order of their bodies.
    #[cfg_attr(feature = "serde", serde(deserialize_with = "members_in_order"))]
    members: Vec<Member>,
    touches: Touches,
    #[cfg_attr(feature = "serde", serde(skip))]
    scratch: Scratch,
}

impl Movers {
    /// No movers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `mover`, gives it a body in `layers` of `world`, and returns that body, which also names the mover.
    ///
    /// It meets the bodies that `filter` lets through, other movers' included, but never its own. To put it somewhere
    /// else or to make it crouch, call [`World::set_shape`] on its body.
    pub fn insert(&mut self, world: &mut World, mover: Mover, layers: u32, filter: Filter) -> BodyId {
        let body = world.insert(mover.shape, layers);
        let response = if mover.settings.up == Vec2::ZERO { Response::Soft } else { Response::Solid };
        let place = self.members.partition_point(|member| member.body < body);
        self.members
            .insert(place, Member { body, mover, filter, response, motion: Vec2::ZERO, last_step: None });
        body
    }

    /// Takes out the mover `id` and its body, and says whether it was there. One whose body is removed from the world
    /// goes by itself, at the next step.
    pub fn remove(&mut self, world: &mut World, id: BodyId) -> bool {
        let Some(place) = self.place_of(id) else { return false };
        self.members.remove(place);
        world.remove(id);
        true
    }

    /// Sets what the mover `id` is to the others. Like every change, it does nothing to a mover that was removed.
    pub fn set_response(&mut self, id: BodyId, response: Response) {
        if let Some(member) = self.member_mut(id) {
            member.response = response;
        }
    }

    /// Sets the motion of the mover `id` for the next step alone, as for [`Mover::step`]. Without one it makes no motion of
    /// its own, so a crate needs its fall on each tick.
    pub fn set_motion(&mut self, id: BodyId, motion: Vec2) {
        if let Some(member) = self.member_mut(id) {
            member.motion = if motion.is_finite() { motion } else { Vec2::ZERO };
        }
    }

    /// Sets which bodies the mover `id` meets.
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) {
        if let Some(member) = self.member_mut(id) {
            member.filter = filter;
        }
    }

    /// Sets how the mover `id` treats slopes and steps.
    pub fn set_settings(&mut self, id: BodyId, settings: MoverSettings) {
        if let Some(member) = self.member_mut(id) {
            member.mover.settings = settings;
        }
    }

    /// Lets the mover `id` fall through the one-way platform that it stands on, as [`Mover::drop_through`] does.
    pub fn drop_through(&mut self, id: BodyId) {
        if let Some(member) = self.member_mut(id) {
            member.mover.drop_through();
        }
    }

    /// Steps every mover. Call it once a tick, after moving the world's other bodies.
    ///
    /// First the world carries and pushes the movers, then each makes its own motion, and then those that overlap are
    /// parted. What carries goes before its riders, and what is in front before what follows. Rows and stacks may be of any
    /// length. Once warm it does not allocate.
    pub fn step(&mut self, world: &mut World) {
        self.members.retain(|member| world.contains(member.body));
        Tick::new(world, &mut self.members, &mut self.scratch).run();
        self.touches.advance(world, &self.members, &self.scratch.pressing);
    }

    /// What the mover `id` did in the last step; `None` before its first, or if it was removed. Being moved by other
    /// movers counts as [`carried`](Step::carried).
    pub fn last_step(&self, id: BodyId) -> Option<Step> {
        self.member(id)?.last_step
    }

    /// The [`velocity`](Step::velocity) of the last step of the mover `id`, to add gravity to for the next. It is zero before
    /// the first, or if the mover was removed.
    pub fn velocity(&self, id: BodyId) -> Vec2 {
        self.member(id).and_then(|member| member.last_step.as_ref()).map_or(Vec2::ZERO, |step| step.velocity)
    }

    /// How far each mover went in the last step, for [`World::sweep_moving`].
    pub fn motions(&self) -> Motions {
        self.members.iter().filter_map(|member| Some((member.body, member.last_step?.moved))).collect()
    }

    /// What the movers lean or stand on since the last step, and how that has changed.
    pub fn touch_changes(&self) -> TouchChanges<'_> {
        self.touches.changes()
    }

    /// The mover `id`; `None` if it was removed.
    pub fn get(&self, id: BodyId) -> Option<&Mover> {
        Some(&self.member(id)?.mover)
    }

    /// What the mover `id` is to the others; `None` if it was removed.
    pub fn response(&self, id: BodyId) -> Option<Response> {
        Some(self.member(id)?.response)
    }

    /// Every mover with its id, in the order of their ids.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &Mover)> {
        self.members.iter().map(|member| (member.body, &member.mover))
    }

    /// The number of movers.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are no movers.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    fn place_of(&self, id: BodyId) -> Option<usize> {
        let has_id = |place: &usize| self.members.get(*place).is_some_and(|member| member.body == id);
        let at_last_step = self.scratch.places.of_slot(id.index()).filter(has_id);
        at_last_step.or_else(|| self.members.binary_search_by_key(&id, |member| member.body).ok())
    }

    fn member(&self, id: BodyId) -> Option<&Member> {
        self.place_of(id).map(|place| &self.members[place])
    }

    fn member_mut(&mut self, id: BodyId) -> Option<&mut Member> {
        self.place_of(id).map(|place| &mut self.members[place])
    }
}

impl Index<BodyId> for Movers {
    type Output = Mover;

    /// The mover `id`.
    ///
    /// # Panics
    ///
    /// If it was removed. [`get`](Movers::get) does not.
    #[track_caller]
    fn index(&self, id: BodyId) -> &Mover {
        self.get(id).expect("the id must name one of the movers")
    }
}

#[cfg(feature = "serde")]
fn members_in_order<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<Member>, D::Error> {
    let members: Vec<Member> = serde::Deserialize::deserialize(deserializer)?;
    if !(members.is_sorted_by(|a, b| a.body < b.body)
        && members.iter().all(|member| member.motion.is_finite()))
    {
        return Err(serde::de::Error::custom(
            "movers must be in the order of their bodies, once each, with finite motions",
        ));
    }
    Ok(members)
}
