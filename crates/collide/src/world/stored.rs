//! A world as `serde` sees it: all that any later result depends on. The tree is made anew.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use glam::Vec2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::bodies::Move;
use super::pairs::{History, StoredCache};
use super::{BodyId, MAX_BODIES, World};
use crate::AnyShape;
use crate::any_shape::Sealed;

#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
struct Stored<'a> {
    slots: Vec<Slot>,
    vacant: Cow<'a, [u32]>,
    time: u64,
    histories: Cow<'a, [History]>,
    pair_cache: StoredCache,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Slot {
    generation: u32,
    body: Option<Body>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Body {
    shape: AnyShape,
    layers: u32,
    one_way: Option<Vec2>,
    latest_move: Move,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let body = |id: BodyId| {
            let (shape, layers) = (self.shape(id)?, self.layers(id)?);
            Some(Body {
                shape,
                layers,
                one_way: self.one_way(id),
                latest_move: self.bodies.moves[id.index()],
            })
        };
        let ids = (0..self.bodies.generations.len()).map(|slot| self.bodies.id(slot));
        let slots = ids.map(|id| Slot { generation: id.generation, body: body(id) }).collect();
        let (vacant, histories) = (Cow::from(&self.vacant), Cow::from(&self.histories));
        Stored { slots, vacant, time: self.time, histories, pair_cache: self.pair_cache.stored() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        stored.check().map_err(D::Error::custom)?;
        let (vacant, histories) = (stored.vacant.into_owned(), stored.histories.into_owned());
        let mut world = Self { vacant, time: stored.time, histories, ..Self::default() };
        for Slot { generation, body } in stored.slots {
            let slot = world.add_slot();
            world.bodies.generations[slot] = generation;
            if let Some(body) = body {
                world.fill(slot, body.shape.shape_ref(), body.layers);
                world.bodies.set_detail(slot, body.shape, body.one_way);
                world.bodies.moves[slot] = body.latest_move;
            }
        }
        world.pair_cache.restore(stored.pair_cache, &world.bodies).map_err(D::Error::custom)?;
        Ok(world)
    }
}

impl Stored<'_> {
    fn check(&self) -> Result<(), &'static str> {
        let mut vacant = self.vacant.to_vec();
        vacant.sort_unstable();
        let is_vacant = |slot: &u32| self.slots.get(*slot as usize).is_some_and(|slot| slot.body.is_none());
        let mut bodies = self.slots.iter().filter_map(|slot| slot.body.as_ref());
        if self.slots.len() > MAX_BODIES {
            Err("a world has at most 2^30 slots")
        } else if self.slots.iter().any(|slot| slot.body.is_some() != (slot.generation % 2 == 1)) {
            Err("a slot's generation must be odd exactly when it has a body")
        } else if !(vacant.is_sorted_by(|a, b| a < b) && vacant.iter().all(is_vacant)) {
            Err("`vacant` must name slots that have no body, once each")
        } else if !bodies
            .all(|body| body.one_way.is_none_or(Vec2::is_normalized) && body.latest_move.by.is_finite())
        {
            Err("a body's `one_way` must be a unit vector, and its latest move finite")
        } else {
            Ok(())
        }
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
