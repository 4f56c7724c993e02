//! A world as serde sees it: all that any later result depends on. The tree and the pair cache are made anew.
//!
//! Every form that a release has written must go on opening:
//!
//! | Version | Release | Fields |
//! |---|---|---|
//! | 1 | 0.2.0 | `slots`, `vacant`, `time`, `histories`, and a `pair_cache` that is read and dropped. Each body has a `latest_move` |
//! | 2 | 0.3.0 | `version`, `slots`, `vacant`, `time`, `histories`, `stepped_at`, `legs`, `conveyors`, `pace` |

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec2;
use serde::de::{Error, IgnoredAny, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::pairs::{History, Pace};
use super::trails::{Leg, Trails};
use super::versioned::{Version, Versioned};
use super::{BodyId, Motion, World};
use crate::index::MAX_SHAPES;
use crate::shape::{Aabb, Geometry, Shape};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
struct StoredWorld {
    #[serde(default)]
    version: Version<Self>,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    time: u64,
    histories: Vec<History>,
    /// The time at which a mover last stepped.
    #[serde(default)]
    stepped_at: Option<u64>,
    /// The legs of the bodies' trails, each with its slot, the oldest first.
    #[serde(default)]
    legs: Vec<(u32, Leg)>,
    /// Each slot that is a conveyor, and its velocity.
    #[serde(default)]
    conveyors: Vec<(u32, Vec2)>,
    #[serde(default)]
    pace: Pace,
    #[serde(default, skip_serializing)]
    #[expect(dead_code, reason = "version 1 has it, and unknown fields are refused")]
    pair_cache: IgnoredAny,
}

/// `M` is the type of a body's latest move. A format that names no fields must be told that later versions have none.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Slot<M: Default = Move> {
    generation: u32,
    body: Option<StoredBody<M>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Body", deny_unknown_fields)]
struct StoredBody<M: Default> {
    shape: Shape,
    layers: u32,
    one_way: Option<Vec2>,
    #[serde(default, skip_serializing)]
    latest_move: M,
}

/// A body's latest move, in version 1.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Move {
    /// How many moves the world had seen after this one; zero if the body had never moved.
    time: u64,
    by: Vec2,
}

impl From<Slot<()>> for Slot {
    fn from(Slot { generation, body }: Slot<()>) -> Self {
        let unmoved = |StoredBody { shape, layers, one_way, latest_move: () }| StoredBody {
            shape,
            layers,
            one_way,
            latest_move: Move::default(),
        };
        Self { generation, body: body.map(unmoved) }
    }
}

/// The layout of version 1's pair cache, which a format that names no fields must be told in order to read past it.
type PairCacheOfVersion1 =
    (Vec<(u32, [Aabb; 2])>, Vec<u32>, Vec<([u32; 2], u32)>, (u64, u64, usize, u32, usize, Option<u32>, bool));

impl Versioned for StoredWorld {
    const NAME: &str = "World";
    const NOUN: &str = "world";
    const FIELDS: &[&str] = &[
        "version",
        "slots",
        "vacant",
        "time",
        "histories",
        "stepped_at",
        "legs",
        "conveyors",
        "pace",
        "pair_cache",
    ];
    const NEWEST: u32 = 2;

    type First = Vec<Slot>;

    /// One slot that no world has: with no body, and with an odd generation.
    fn mark(version: u32) -> Vec<Slot> {
        vec![Slot { generation: 2 * version + 1, body: None }]
    }

    fn marked_by(slots: &Vec<Slot>) -> Option<u32> {
        match slots[..] {
            [Slot { generation, body: None }] if generation % 2 == 1 => Some(generation / 2),
            _ => None,
        }
    }

    fn read_rest<'de, A: SeqAccess<'de>>(
        version: Version<Self>,
        first: Option<Vec<Slot>>,
        fields: &mut A,
    ) -> Result<Self, A::Error> {
        let slots = match first {
            Some(slots) => slots,
            None => Self::next::<Vec<Slot<()>>, A>(fields)?.into_iter().map(Slot::from).collect(),
        };
        let vacant = Self::next(fields)?;
        let time = Self::next(fields)?;
        let histories = Self::next(fields)?;
        let mut stored = Self { version, slots, vacant, time, histories, ..Self::default() };
        if stored.version.is_first() {
            let _: PairCacheOfVersion1 = Self::next(fields)?;
        } else {
            stored.stepped_at = Self::next(fields)?;
            stored.legs = Self::next(fields)?;
            stored.conveyors = Self::next(fields)?;
            stored.pace = Self::next(fields)?;
        }
        Ok(stored)
    }
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = |id: BodyId| {
            Some(StoredBody {
                shape: self.shape(id)?,
                layers: self.layers(id)?,
                one_way: self.one_way(id),
                latest_move: Move::default(),
            })
        };
        let ids = (0..self.bodies.slot_count()).map(|slot| self.bodies.id(slot));
        let legs_of = |id: BodyId| self.trails.legs(id.index(), 0).map(move |leg| (id.slot, *leg));
        let stored = StoredWorld {
            version: Version::NEWEST,
            slots: ids.map(|id| Slot { generation: id.generation, body: body(id) }).collect(),
            vacant: self.vacant.clone(),
            time: self.time,
            histories: self.histories.clone(),
            stepped_at: self.trails.last_step(self.time),
            legs: self.bodies().flat_map(legs_of).collect(),
            conveyors: self.conveyors.iter().map(|(slot, velocity)| (*slot, *velocity)).collect(),
            pace: self.pace.clone(),
            pair_cache: IgnoredAny,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredWorld::read(deserializer)?;
        stored.check().map_err(D::Error::custom)?;
        Ok(stored.into_world())
    }
}

impl StoredWorld {
    /// Says what is wrong, if no world could have been stored so.
    fn check(&self) -> Result<(), &'static str> {
        if self.slots.len() > MAX_SHAPES {
            return Err("a world has at most 2^30 slots");
        }
        if self.slots.iter().any(|slot| slot.body.is_some() != (slot.generation % 2 == 1)) {
            return Err("a slot's generation must be odd exactly when it has a body");
        }
        let mut vacant = self.vacant.clone();
        vacant.sort_unstable();
        let is_vacant = |slot: &u32| self.slots.get(*slot as usize).is_some_and(|slot| slot.body.is_none());
        if !(vacant.is_sorted_by(|a, b| a < b) && vacant.iter().all(is_vacant)) {
            return Err("`vacant` must name slots that have no body, once each");
        }
        let mut bodies = self.slots.iter().filter_map(|slot| slot.body.as_ref());
        if !bodies.all(|body| body.one_way.is_none_or(Vec2::is_normalized) && body.latest_move.by.is_finite())
        {
            return Err("a body's `one_way` must be a unit vector, and its latest move finite");
        }
        let has_body = |slot: &u32| self.slots.get(*slot as usize).is_some_and(|slot| slot.body.is_some());
        if !self.legs.iter().all(|(slot, leg)| has_body(slot) && leg.motion.is_sound()) {
            return Err(
                "each of `legs` must name a slot that has a body, and be a finite move with a unit turn",
            );
        }
        if !self.conveyors.iter().all(|(slot, velocity)| has_body(slot) && velocity.is_finite()) {
            return Err("each of `conveyors` must name a slot that has a body, and have a finite velocity");
        }
        Ok(())
    }

    /// Version 1 knew only each body's latest move, which becomes the one leg of its trail.
    fn add_trails_of_version_1(&mut self) {
        self.stepped_at = Some(self.time);
        for (slot, body) in (0..).zip(&self.slots).filter_map(|(at, slot)| Some((at, slot.body.as_ref()?))) {
            let Move { time, by } = body.latest_move;
            if time > 0 {
                self.legs.push((slot, Leg { time, motion: Motion::shift(by) }));
            }
        }
    }

    fn into_world(mut self) -> World {
        if self.version.is_first() {
            self.add_trails_of_version_1();
        }
        let mut world = World {
            trails: Trails::after_step(self.stepped_at),
            conveyors: self.conveyors.into_iter().collect(),
            vacant: self.vacant,
            time: self.time,
            pace: self.pace,
            histories: self.histories,
            ..World::default()
        };
        for Slot { generation, body } in self.slots {
            let slot = world.add_slot();
            world.bodies.set_generation(slot, generation);
            if let Some(body) = body {
                world.fill(slot, body.shape.shape_ref(), body.layers);
                world.bodies.set_detail(slot, body.shape, body.one_way);
            }
        }
        for (slot, leg) in self.legs {
            world.trails.push(slot as usize, leg);
        }
        world
    }
}

/// An id is stored as one number, so that it can be the key of a map in any format.
impl Serialize for BodyId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (u64::from(self.generation) << 32 | u64::from(self.slot)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for BodyId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(|bits| Self { slot: bits as u32, generation: (bits >> 32) as u32 })
    }
}
