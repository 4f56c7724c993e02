//! Finds free places: for new bots, for the dead, and for whoever is caught inside an obstacle.

use glam::Vec2;

use super::actor::{Actor, Body};
use super::angle::Angle;
use super::arena::Arena;
use super::footprint::Footprint;
use super::grid::Cells;
use super::random::{Purpose, Random};
use super::{BODY_RADIUS, Sim};

const BODY_WIDTH: f32 = 2.0 * BODY_RADIUS;
const MAX_PLOTS: f32 = (1 << 25) as f32;
const RANDOM_TRIES: usize = 64;
/// The dead come back within this distance on each axis, so a huge arena does not fling the camera.
const RESPAWN_RANGE: f32 = 512.0;
/// The distance from other bodies that a respawn tries for at first.
const ELBOW_ROOM: f32 = 64.0;

/// The floor cut into plots that hold one body each. It places a million bots without comparing any two.
pub struct Plots<'a> {
    arena: &'a Arena,
    cells: Cells,
    taken: Vec<bool>,
    /// Every plot before this one has been tried in order.
    next_in_order: usize,
}

impl<'a> Plots<'a> {
    pub fn new(arena: &'a Arena, bodies: &[Body]) -> Self {
        let side = (arena.size().element_product() / MAX_PLOTS).sqrt().max(BODY_WIDTH + 2.0);
        let cells = Cells::new(arena.size(), side);
        let mut taken = vec![false; cells.count()];
        for body in bodies.iter().filter(|body| body.alive) {
            cells.mark(&mut taken, body.circle().bounds());
        }
        Self { arena, cells, taken, next_in_order: 0 }
    }

    /// A random free place, or `None` when there is none left.
    pub fn take(&mut self, random: &mut Random) -> Option<Vec2> {
        let count = self.taken.len();
        for _ in 0..RANDOM_TRIES {
            if let Some(position) = self.try_plot(random.below(count as u32) as usize, random) {
                return Some(position);
            }
        }
        while self.next_in_order < count {
            self.next_in_order += 1;
            if let Some(position) = self.try_plot(self.next_in_order - 1, random) {
                return Some(position);
            }
        }
        None
    }

    fn try_plot(&mut self, plot: usize, random: &mut Random) -> Option<Vec2> {
        if self.taken[plot] {
            return None;
        }
        let position =
            self.cells.corner(plot) + BODY_RADIUS + random.point() * (self.cells.side() - BODY_WIDTH);
        self.taken[plot] = self.arena.has_room(position);
        self.taken[plot].then_some(position)
    }
}

impl Sim {
    /// Brings back those who have lain long enough. Whoever finds no room tries again on the next tick.
    pub(super) fn respawn(&mut self) {
        let mut waiting = std::mem::take(&mut self.news.may_respawn);
        for (done, &slot) in waiting.iter().enumerate() {
            let slot = slot as usize;
            let mut random = Random::new(self.seed, Purpose::Placing, self.tick, self.roster.number(slot));
            let (actor, body) = (&self.roster.actors[slot], &self.roster.bodies[slot]);
            // The grid does not know yet where those before it have gone.
            let place = match body.still {
                true => self.is_clear(body.position, BODY_WIDTH, &waiting[..done]).then_some(body.position),
                false => self.free_place_near(body.position, &waiting[..done], &mut random),
            };
            let Some(position) = place else { continue };
            let facing = if body.still { actor.stance.aim } else { Angle(random.bits()) };
            let rig = self.cast.rig(actor.role);
            let actor = Actor::new(actor.role, rig, actor.control, position, facing, actor.rest);
            self.roster.bodies[slot] = Body::new(position, actor.control);
            self.roster.footprints[slot] = Footprint::of(&actor, rig, self.arena.rounding());
            self.roster.actors[slot] = actor;
            self.blockers_changed |= self.roster.bodies[slot].still;
            self.pusher.expect(slot);
        }
        waiting.clear();
        self.news.may_respawn = waiting;
    }

    /// A random place near `centre`, or failing that `centre` itself, where the actor last stood.
    fn free_place_near(&self, centre: Vec2, just_moved: &[u32], random: &mut Random) -> Option<Vec2> {
        let limit = self.arena.limit();
        let (low, high) = ((centre - RESPAWN_RANGE).max(-limit), (centre + RESPAWN_RANGE).min(limit));
        let elsewhere = (0..RANDOM_TRIES).find_map(|tried| {
            let position = low + (high - low) * random.point();
            let distance = (ELBOW_ROOM - 8.0 * tried as f32).max(BODY_WIDTH);
            (self.arena.has_room(position) && self.is_clear(position, distance, just_moved))
                .then_some(position)
        });
        elsewhere.or_else(|| self.is_clear(centre, BODY_WIDTH, just_moved).then_some(centre))
    }

    /// Whether no living, moving body is within `distance`. Any place is clear where nothing is solid
    /// and `distance` has come down to touching.
    fn is_clear(&self, position: Vec2, distance: f32, just_moved: &[u32]) -> bool {
        let in_the_way = |actor: usize| {
            let body = &self.roster.bodies[actor];
            body.alive && !body.still && body.position.distance_squared(position) < distance * distance
        };
        (!self.arena.solid() && distance <= BODY_WIDTH)
            || !self
                .grid
                .around(position, distance)
                .chain(just_moved.iter().map(|&actor| actor as usize))
                .any(in_the_way)
    }

    /// Gets every moving actor into the arena and, if it is solid, out of the obstacles: by the
    /// shortest way where there is one, and otherwise to a free place. Returns whether any moved.
    pub(super) fn free_the_trapped(&mut self) -> bool {
        let (arena, limit) = (&self.arena, self.arena.limit());
        let (mut trapped, mut moved) = (Vec::new(), false);
        for (slot, body) in self.roster.bodies.iter_mut().enumerate().filter(|(_, body)| !body.still) {
            let freed = arena.slide(body.position.clamp(-limit, limit), Vec2::ZERO);
            moved |= std::mem::replace(&mut body.position, freed) != freed;
            if arena.solid() && !arena.has_room(body.position) {
                trapped.push(slot);
            }
        }
        if trapped.is_empty() {
            return moved;
        }
        let mut plots = Plots::new(arena, &self.roster.bodies);
        for slot in trapped {
            let place = plots.take(&mut Random::new(
                self.seed,
                Purpose::Placing,
                self.tick,
                self.roster.number(slot),
            ));
            self.roster.bodies[slot].position = place.unwrap_or(self.roster.bodies[slot].position);
        }
        true
    }
}
