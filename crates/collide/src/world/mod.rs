//! Shapes that come, move and go.

mod bodies;
mod filter;
mod motion;
mod moving;
mod pairs;
mod pool;
mod query;
#[cfg(feature = "serde")]
mod stored;
mod trails;
mod tree;
#[cfg(feature = "serde")]
pub(crate) mod versioned;
mod view;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;

use bodies::Bodies;
pub use filter::{BodyFilter, Filter};
use glam::Vec2;
pub(crate) use motion::{Motion, shift_between};
pub use moving::Motions;
pub use pairs::PairChanges;
use pairs::{History, Pace, PairCache};
pub use query::{NearestBody, WorldHit};
use trails::Trails;
pub(crate) use view::View;

use crate::index::MAX_SHAPES;
use crate::math::{ToF64, narrow};
use crate::shape::{Aabb, Convex, Geometry, Shape, ShapeRef};

/// Names a body of a [`World`]. Once the body is removed it names nothing, ever again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId {
    slot: u32,
    generation: u32,
}

impl BodyId {
    /// A small number that no other body in the world has, for keeping your own data in a `Vec`. A later body may
    /// get it once this one is removed.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

/// Ids are in the order of their indices, and then of their age. As one number they compare with no branch.
impl Ord for BodyId {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |id: &Self| u64::from(id.slot) << 32 | u64::from(id.generation);
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for BodyId {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Bodies of any shape that come, move and go, with nothing to tune.
///
/// It answers questions and moves nothing by itself: there are no forces. To walk through it, use a
/// [`Mover`](crate::Mover).
///
/// A body is in up to 32 layers, one for each bit, and every query takes a [`Filter`]. A body that is in no layer, or
/// whose shape is empty, is seen by none. Queries take `&self`, see every change made before them, and never
/// allocate. The same calls give the same results, in the same order, and so does a copy made by `clone` or through
/// `serde`.
///
/// ```
/// use collide::{Aabb, Filter, Ray, Vec2, World};
///
/// let mut world = World::new();
/// let door = world.insert(Aabb::from_xywh(4.0, -1.0, 1.0, 2.0), 1);
/// let gaze = Ray::new(Vec2::ZERO, Vec2::X);
/// assert_eq!(world.cast_ray(gaze, 9.0, Filter::ALL).unwrap().body, door);
/// world.translate(door, Vec2::new(0.0, 2.0));
/// assert_eq!(world.cast_ray(gaze, 9.0, Filter::ALL), None);
/// ```
#[derive(Clone, Default)]
pub struct World {
    bodies: Bodies,
    len: usize,
    /// The slots to fill next, the last first.
    vacant: Vec<u32>,
    /// The world's clock: how many moves there have been since a mover first stepped.
    time: u64,
    trails: Trails,
    /// The surface velocity of each slot that is a conveyor.
    conveyors: BTreeMap<u32, Vec2>,
    pair_cache: PairCache,
    pace: Pace,
    histories: Vec<History>,
}

impl World {
    /// A world with no bodies.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a body in `layers`, which are bits.
    ///
    /// # Panics
    ///
    /// With more than 2³⁰ bodies at once.
    pub fn insert(&mut self, shape: impl Geometry, layers: u32) -> BodyId {
        let slot = self.vacant.pop().map_or_else(|| self.add_slot(), |slot| slot as usize);
        self.bodies.set_generation(slot, self.bodies.id(slot).generation + 1);
        self.fill(slot, shape.shape_ref(), layers);
        self.pair_cache.margins.note_stray(slot);
        self.bodies.id(slot)
    }

    /// Takes `body` out, and says whether it was there.
    pub fn remove(&mut self, body: BodyId) -> bool {
        let Some(slot) = self.bodies.slot_of(body) else { return false };
        self.bodies.tree.set_layers(slot, 0);
        self.bodies.set_detail(slot, Shape::Aabb(Aabb::EMPTY), None);
        self.bodies.tree.set_bounds(slot, Aabb::EMPTY);
        self.pair_cache.margins.note_stray(slot);
        self.trails.forget(slot);
        self.conveyors.remove(&body.slot);
        self.bodies.set_generation(slot, body.generation.wrapping_add(1));
        // A slot that has run out of generations is not used again.
        if body.generation != u32::MAX {
            self.vacant.push(body.slot);
        }
        self.len -= 1;
        true
    }

    /// Gives `body` another shape or place. Like every change, it does nothing to a body that was removed.
    ///
    /// A [`Convex`] that is given the same shape at another angle has turned, by the least angle that
    /// fits, and pushes and carries movers as it turns.
    #[inline]
    pub fn set_shape(&mut self, body: BodyId, shape: impl Geometry) {
        self.reshape(body, shape.shape_ref());
    }

    /// Moves `body` by `offset`.
    #[inline]
    pub fn translate(&mut self, body: BodyId, offset: Vec2) {
        let Some(slot) = self.bodies.slot_of(body) else { return };
        match self.bodies.obstacle(slot).shape {
            ShapeRef::Aabb(aabb) => self.reshape(body, ShapeRef::Aabb(aabb.translated(offset))),
            ShapeRef::Circle(circle) => self.reshape(body, ShapeRef::Circle(circle.translated(offset))),
            ShapeRef::Convex(convex) => self.reshape(body, ShapeRef::Convex(&convex.translated(offset))),
        }
    }

    /// Puts `body` in other layers.
    pub fn set_layers(&mut self, body: BodyId, layers: u32) {
        let Some(slot) = self.bodies.slot_of(body) else { return };
        if self.bodies.tree.layers(slot) != layers {
            self.bodies.tree.set_layers(slot, layers);
            self.pair_cache.margins.note_stray(slot);
        }
    }

    /// Makes `body` solid only to the rays, sweeps and movers that come from the side that `up` points to. With `None`,
    /// or a vector that has no direction, it is solid from every side. Areas and pairs find it either way.
    pub fn set_one_way(&mut self, body: BodyId, up: Option<Vec2>) {
        if let Some(slot) = self.bodies.slot_of(body) {
            let up = up.and_then(|up| up.to_f64().try_normalize()).map(narrow);
            self.bodies.set_detail(slot, self.bodies.obstacle(slot).shape.to_shape(), up);
        }
    }

    /// Makes `body` a conveyor: at each step, a mover that stands on it is carried by the part of `velocity` that runs
    /// along the surface. A velocity that is zero or not finite stops it.
    pub fn set_conveyor(&mut self, body: BodyId, velocity: Vec2) {
        if !self.contains(body) {
            return;
        }
        if velocity.is_finite() && velocity != Vec2::ZERO {
            self.conveyors.insert(body.slot, velocity);
        } else {
            self.conveyors.remove(&body.slot);
        }
    }

    /// The shape of `body`; `None` if it was removed.
    pub fn shape(&self, body: BodyId) -> Option<Shape> {
        self.shape_ref(body).map(ShapeRef::to_shape)
    }

    /// The layers of `body`; `None` if it was removed.
    pub fn layers(&self, body: BodyId) -> Option<u32> {
        Some(self.bodies.tree.layers(self.bodies.slot_of(body)?))
    }

    /// The unit vector to the only side from which `body` is solid, if it is [one-way](Self::set_one_way).
    pub fn one_way(&self, body: BodyId) -> Option<Vec2> {
        self.bodies.obstacle(self.bodies.slot_of(body)?).one_way
    }

    /// The velocity of the surface of `body`, if it is a [conveyor](Self::set_conveyor).
    pub fn conveyor(&self, body: BodyId) -> Option<Vec2> {
        self.conveyors.get(&body.slot).copied().filter(|_| self.contains(body))
    }

    /// Whether `body` is still there.
    pub fn contains(&self, body: BodyId) -> bool {
        self.bodies.slot_of(body).is_some()
    }

    /// Every body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        (0..self.bodies.slot_count()).map(|slot| self.bodies.id(slot)).filter(|body| self.contains(*body))
    }

    /// The number of bodies.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The id of the body in `slot`.
    #[inline(always)]
    pub(crate) fn id(&self, slot: usize) -> BodyId {
        self.bodies.id(slot)
    }

    /// [`shape`](Self::shape), with no copy made.
    #[inline(always)]
    pub(crate) fn shape_ref(&self, body: BodyId) -> Option<ShapeRef<'_>> {
        Some(self.bodies.obstacle(self.bodies.slot_of(body)?).shape)
    }

    fn add_slot(&mut self) -> usize {
        let slot = self.bodies.slot_count();
        assert!(slot < MAX_SHAPES, "a world takes at most {MAX_SHAPES} bodies");
        self.bodies.add_slot();
        self.pair_cache.margins.add_slot();
        slot
    }

    /// Puts a body in a vacant `slot`.
    fn fill(&mut self, slot: usize, shape: ShapeRef, layers: u32) {
        self.bodies.set_shape(slot, shape);
        self.bodies.tree.set_layers(slot, layers);
        self.len += 1;
    }

    /// Most moves of a box only store its bounds. That is all that goes into the caller's loop.
    #[inline(always)]
    fn reshape(&mut self, body: BodyId, shape: ShapeRef) {
        if let ShapeRef::Aabb(aabb) = &shape
            && !self.trails.are_kept()
            && self.bodies.try_set_box(body, aabb)
        {
            self.pair_cache.margins.note_move(body.index());
        } else {
            self.reshape_in_full(body, shape);
        }
    }

    #[inline(never)]
    fn reshape_in_full(&mut self, body: BodyId, shape: ShapeRef) {
        let Some(slot) = self.bodies.slot_of(body) else { return };
        if self.trails.are_kept() {
            self.add_to_trail(slot, shape.as_convex(), shape.bounds());
        }
        let was_listed = self.bodies.tree.is_listed(slot);
        self.bodies.set_shape(slot, shape);
        self.pair_cache.margins.note_move(slot);
        // A margin cannot tell that a body has become empty, or has ceased to be.
        if self.bodies.tree.is_listed(slot) != was_listed {
            self.pair_cache.margins.note_stray(slot);
        }
    }

    /// Notes that the body in `slot` is about to have these `bounds`, and perhaps to turn and become `convex`.
    #[inline(always)]
    fn add_to_trail(&mut self, slot: usize, convex: Option<&Convex>, bounds: Aabb) {
        let before = || self.bodies.obstacle(slot).shape.as_convex();
        let turning = convex.and_then(|after| Motion::turning(before()?, after));
        let shift = Motion::shift(shift_between(&self.bodies.tree.bounds()[slot], &bounds));
        self.time = self.time.wrapping_add(1);
        self.trails.add(slot, self.time, turning.unwrap_or(shift));
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("World").field("len", &self.len).finish_non_exhaustive()
    }
}
