//! What drawing and the HUD read.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use collide::{Aabb, Circle, Shape};
use md3::glam::{Vec2, Vec3};
use md3::{Angle, Blend, Pose, WeaponState};

use super::Sim;
use crate::TICK_SECONDS;
use crate::actor::{ActorId, CharacterId, HitFlags};
use crate::crowd::{Impact, Projectile, Slot};
use crate::scene::BoundsMode;

/// More than an actor moves by itself in a tick, pushes included.
const TRAVEL_MARGIN: f32 = 24.0;

/// The little that culling and choosing detail need to know of an actor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorSummary {
    /// The actor's model, skin and weapon.
    pub character: CharacterId,
    /// Where the actor's feet are. Z is the height of a jump.
    pub position: Vec3,
    /// The actor's aim, as a unit vector.
    pub facing: Vec2,
    /// The actor's [size](crate::Traits::scale). Draw its pose that many times as large, about its feet.
    pub scale: f32,
    /// False from a death until the actor comes back.
    pub alive: bool,
    /// Whether the actor's box is hit, on the newest tick.
    pub box_hit: bool,
    /// Whether the actor's circle is hit, on the newest tick.
    pub circle_hit: bool,
}

/// # Reading the state
///
/// A frame is usually drawn between two ticks. `alpha` says where: it runs from 0, the tick before, to 1, the newest.
///
/// The methods that take an [`ActorId`] or an obstacle's index panic if there is no such actor or obstacle.
impl Sim {
    /// The floor's extent, centred on the origin. Adding bots enlarges it if the scene gave no `size`.
    pub fn size(&self) -> Vec2 {
        self.level.size()
    }

    /// Whether bodies block movement.
    pub fn solid(&self) -> bool {
        self.level.solid()
    }

    /// Which bounds are shown, and how they are paired.
    pub fn bounds_mode(&self) -> BoundsMode {
        self.hits.mode
    }

    /// The ticks that have run, with a fraction.
    pub fn time(&self, alpha: f32) -> f64 {
        (self.tick as f64 - 1.0 + f64::from(alpha)).max(0.0)
    }

    /// The number of obstacles. They are the listed ones in order, then any copies of those, then the four outer walls.
    pub fn obstacle_count(&self) -> usize {
        self.level.obstacle_count()
    }

    /// An obstacle's convex pieces. Only a polygon can have more than one.
    pub fn obstacle_pieces(&self, obstacle: usize, alpha: f32) -> impl Iterator<Item = Shape> {
        self.level.pieces_of(obstacle).map(move |piece| self.level.shape_at(piece, self.time(alpha)))
    }

    /// Which of the [listed ones](Self::listed_obstacles) an obstacle is, and how far it lies from that if it is a copy.
    /// `None` for an outer wall.
    pub fn obstacle_source(&self, obstacle: usize) -> Option<(usize, Vec2)> {
        self.level.source_of(obstacle)
    }

    /// The obstacles that meet `area` at any time, and some near it, in order.
    pub fn obstacles_in(&self, area: Aabb) -> Vec<usize> {
        self.level.obstacles_in(area)
    }

    /// Whether a shown bound hits this obstacle.
    pub fn obstacle_hit(&self, obstacle: usize) -> bool {
        self.hits.pieces[self.level.pieces_of(obstacle)].iter().any(|hits| hits.any_of(self.shown_bounds()))
    }

    /// The number of actors with a shown bound that is hit. With none shown, either bound counts.
    pub fn hit_count(&self) -> usize {
        let counted = if self.hits.mode == BoundsMode::Off { HitFlags::BOTH } else { self.shown_bounds() };
        self.crowd.roster.hits.iter().filter(|hits| hits.any_of(counted)).count()
    }

    fn shown_bounds(&self) -> HitFlags {
        HitFlags::new(self.hits.mode.shows_box(), self.hits.mode.shows_circle())
    }

    /// Every actor, living or dead, whose bounds meet `area` at any `alpha`, and some near it.
    ///
    /// The cost follows the area, not the crowd. The actors come in the order that they lie in memory, so this is the
    /// fastest way to read many, and runs of the list can go to different threads.
    pub fn views_in(&self, area: Aabb) -> Vec<ActorView<'_>> {
        let slots = self.crowd.slots_near(area.expanded(TRAVEL_MARGIN));
        slots.into_iter().map(|slot| ActorView { sim: self, slot }).collect()
    }

    /// Calls `visit` with the id of each of the [`views_in`](Self::views_in) `area`.
    pub fn for_each_actor_in(&self, area: Aabb, mut visit: impl FnMut(ActorId)) {
        for view in self.views_in(area) {
            visit(view.id());
        }
    }

    /// One actor, to draw.
    #[inline]
    #[track_caller]
    pub fn view(&self, id: ActorId) -> ActorView<'_> {
        let Some(slot) = self.crowd.roster.slot(id) else { panic!("there is no actor {}", id.0) };
        ActorView { sim: self, slot }
    }

    /// Where an actor is, and whether it is hit.
    #[inline]
    pub fn summary(&self, id: ActorId, alpha: f32) -> ActorSummary {
        self.view(id).summary(alpha)
    }

    /// An actor's box and circle.
    #[inline]
    pub fn bounds(&self, id: ActorId, alpha: f32) -> (Aabb, Circle) {
        self.view(id).bounds(alpha)
    }

    /// An actor's frames, place and turn, and what shows of its weapon: see [`ActorView::pose`].
    #[inline]
    pub fn pose(&self, id: ActorId, alpha: f32) -> Pose<'_> {
        self.view(id).pose(alpha)
    }

    /// The projectiles in flight.
    pub fn projectiles(&self, alpha: f32) -> impl Iterator<Item = Projectile> {
        self.shots.flying.iter().map(move |&projectile| {
            let seconds_back = ((1.0 - alpha) * TICK_SECONDS).min(projectile.age);
            Projectile {
                position: projectile.position - (projectile.velocity * seconds_back).extend(0.0),
                age: projectile.age - seconds_back,
                ..projectile
            }
        })
    }

    /// Where projectiles struck in the last moments.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.shots.impacts.iter().copied()
    }
}

/// One actor of a [`Sim`], to draw. `alpha` runs from 0, the tick before, to 1, the newest.
#[derive(Clone, Copy)]
pub struct ActorView<'a> {
    sim: &'a Sim,
    pub(super) slot: Slot,
}

impl fmt::Debug for ActorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ActorView").field(&self.id()).finish()
    }
}

impl<'a> ActorView<'a> {
    /// The actor's id.
    #[inline]
    pub fn id(self) -> ActorId {
        self.sim.crowd.roster.ids[self.slot]
    }

    /// Where the actor is, and whether it is hit.
    // Inlined, a caller does not pay for the fields that it leaves unread.
    #[inline(always)]
    pub fn summary(self, alpha: f32) -> ActorSummary {
        let roster = &self.sim.crowd.roster;
        let actor = &roster.actors[self.slot];
        let hits = roster.hits[self.slot];
        ActorSummary {
            character: actor.character.id,
            position: self.feet(alpha),
            facing: actor.earlier.stance.aim.lerp(actor.aim, alpha).direction(),
            scale: actor.traits.scale(),
            alive: roster.bodies[self.slot].alive,
            box_hit: hits.any_of(HitFlags::BOX),
            circle_hit: hits.any_of(HitFlags::CIRCLE),
        }
    }

    #[inline(always)]
    fn feet(self, alpha: f32) -> Vec3 {
        let roster = &self.sim.crowd.roster;
        let actor = &roster.actors[self.slot];
        let position = between(actor.earlier.position, roster.bodies[self.slot].position, alpha);
        position.extend(between(actor.earlier.stance.height, actor.height, alpha))
    }

    /// The actor's box and circle.
    #[inline]
    pub fn bounds(self, alpha: f32) -> (Aabb, Circle) {
        let roster = &self.sim.crowd.roster;
        let from = roster.earlier_bounds[self.slot].at(roster.actors[self.slot].earlier.position);
        let to = roster.placed_bounds(self.slot);
        let min = between(from.aabb.min, to.aabb.min, alpha);
        let max = between(from.aabb.max, to.aabb.max, alpha);
        let center = between(from.circle.center, to.circle.center, alpha);
        let radius = between(from.circle.radius, to.circle.radius, alpha);
        (Aabb::new(min, max), Circle::new(center, radius))
    }

    /// The actor's frames, place and turn, and what shows of its weapon.
    ///
    /// The poses of one model's skins all refer to whichever was loaded first, so take the skin from the actor's
    /// [`character`](ActorSummary::character).
    #[inline]
    pub fn pose(self, alpha: f32) -> Pose<'a> {
        let roster = &self.sim.crowd.roster;
        let actor = &roster.actors[self.slot];
        let earlier = &actor.earlier;
        let rig = self.sim.rigs.of(actor.character);

        let legs = frames_between(earlier.legs, actor.legs.blend(), alpha);
        let torso = frames_between(earlier.torso, actor.torso.blend(), alpha);
        let legs_yaw = earlier.stance.legs_yaw.lerp(actor.locomotion.legs_yaw, alpha);
        let torso_yaw = earlier.stance.torso_yaw.lerp(actor.torso_yaw(), alpha);
        let holds_weapon = rig.is_armed() && roster.bodies[self.slot].alive;
        let weapon = match (holds_weapon, actor.is_flashing()) {
            (false, _) => WeaponState::Hidden,
            (true, false) => WeaponState::Held,
            (true, true) => WeaponState::Firing,
        };
        rig.pose_at(legs, torso)
            .standing_at(self.feet(alpha))
            .facing(legs_yaw)
            .aiming(torso_yaw - legs_yaw, Angle::ZERO)
            .with_weapon(weapon)
    }
}

/// Interpolates backwards from `newest`, so that what is drawn at the newest tick is exactly what was tested.
#[inline(always)]
fn between<T>(earlier: T, newest: T, alpha: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    newest + (earlier - newest) * (1.0 - alpha)
}

/// The frames part of the way through a tick. If a keyframe was reached, the way leads through the rest of the earlier
/// blend and then into the newest.
#[inline]
fn frames_between(earlier: Blend, newest: Blend, alpha: f32) -> Blend {
    let is_one_blend =
        earlier.from == newest.from && earlier.to == newest.to && earlier.weight <= newest.weight;
    // Weights are counted from the start of the newest blend, so the earlier one lies below 0.
    let start = if is_one_blend { earlier.weight } else { earlier.weight - 1.0 };
    let weight = between(start, newest.weight, alpha);
    if weight >= 0.0 { Blend { weight, ..newest } } else { Blend { weight: weight + 1.0, ..earlier } }
}
