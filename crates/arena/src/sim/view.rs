//! What drawing and the HUD read. `alpha` runs from 0, the tick before, to 1, the newest tick.

use collide::{Aabb, AnyShape, Circle};
use md3::glam::{Vec2, Vec3};
use md3::{Angle, Pose, WeaponState};

use crate::crowd::hits::{BOX_HIT, CIRCLE_HIT};
use crate::crowd::ids::Slot;
use crate::scene::MAX_SIZE;
use crate::{ActorId, BoundsMode, CharacterId, Impact, Projectile, Score, Sim, TICK_SECONDS};

/// More than an actor moves in a tick, pushes included.
const TRAVEL_MARGIN: f32 = 24.0;

/// The little that culling and choosing detail need to know of an actor.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActorSummary {
    /// Its model, skin and weapon.
    pub character: CharacterId,
    /// Its feet. Z is the height of a jump.
    pub position: Vec3,
    /// Its aim, as a unit vector.
    pub facing: Vec2,
    /// False from a fatal hit until it respawns.
    pub alive: bool,
    /// Whether its box is hit, on the newest tick.
    pub box_hit: bool,
    /// Whether its circle is hit, on the newest tick.
    pub circle_hit: bool,
}

/// Something that an actor can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighbour {
    /// Another actor.
    Actor(ActorId),
    /// An index into [`Sim::obstacles`].
    Obstacle(usize),
}

/// Exact at both ends, so that what is drawn at the newest tick is what was tested.
#[inline]
fn mix(from: Vec2, to: Vec2, alpha: f32) -> Vec2 {
    to + (from - to) * (1.0 - alpha)
}

/// Those that take an [`ActorId`] or an obstacle's index panic if there is no such thing.
impl Sim {
    /// The floor's extent, centred on the origin. Adding bots enlarges it if the scene gave no `size`.
    pub fn size(&self) -> Vec2 {
        self.level.size()
    }

    /// Whether bodies block movement.
    pub fn solid(&self) -> bool {
        self.level.solid()
    }

    /// The number of actors, bots included.
    pub fn actor_count(&self) -> usize {
        self.crowd.roster.len()
    }

    /// Every actor, in order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = ActorId> + use<> {
        (0..self.crowd.roster.next_id().0).map(ActorId)
    }

    /// The number of bots.
    pub fn bot_count(&self) -> usize {
        self.crowd.roster.len() - self.population.first_bot.index()
    }

    /// The first actor that the keys control.
    pub fn player(&self) -> Option<ActorId> {
        self.population.player
    }

    /// The player's kills and deaths.
    pub fn score(&self) -> Score {
        self.shots.score
    }

    /// The obstacles on the newest tick: the listed ones in order, then any copies of them.
    pub fn obstacles(&self) -> &[AnyShape] {
        self.level.shapes()
    }

    /// The ticks that have run, with a fraction.
    pub fn time(&self, alpha: f32) -> f64 {
        (self.tick as f64 - 1.0 + f64::from(alpha)).max(0.0)
    }

    /// One of the [`obstacles`](Self::obstacles), between two ticks.
    pub fn obstacle(&self, obstacle: usize, alpha: f32) -> AnyShape {
        self.level.shape_at(obstacle, self.time(alpha))
    }

    /// Which of the [listed ones](Self::listed_obstacles) an obstacle is, and how far it lies from that if it is a copy.
    pub fn obstacle_source(&self, obstacle: usize) -> (usize, Vec2) {
        let instance = self.level.instances()[obstacle];
        (instance.listed, instance.offset)
    }

    /// Calls `visit` with the index of every obstacle that meets `area` at any time, and of some near it.
    pub fn for_each_obstacle_in(&self, area: Aabb, visit: impl FnMut(usize)) {
        self.level.ranges().for_each_near(&area, visit);
    }

    fn shown_hits(&self) -> u8 {
        u8::from(self.hits.mode.shows_box()) * BOX_HIT + u8::from(self.hits.mode.shows_circle()) * CIRCLE_HIT
    }

    /// Whether a shown bound hits this obstacle.
    pub fn obstacle_hit(&self, obstacle: usize) -> bool {
        self.hits.obstacles[obstacle] & self.shown_hits() != 0
    }

    /// The number of actors with a shown bound that is hit. With none shown, either bound counts.
    pub fn hit_count(&self) -> usize {
        let counted =
            if self.hits.mode == BoundsMode::Off { BOX_HIT | CIRCLE_HIT } else { self.shown_hits() };
        self.hits.actors.iter().filter(|&hits| hits & counted != 0).count()
    }

    /// Calls `visit` once for every actor whose bounds meet `area` at any `alpha`, and for some
    /// near it. The cost follows the area, not the crowd. Actors come in the order that they lie in
    /// memory, so this is also the fastest way to read them all.
    pub fn for_each_actor_in(&self, area: Aabb, visit: impl FnMut(ActorId)) {
        let area = area.expanded(self.crowd.reach() + TRAVEL_MARGIN);
        let half = self.size() / 2.0;
        if area.min.cmple(-half).all() && area.max.cmpge(half).all() {
            self.crowd.roster.ids.iter().copied().for_each(visit);
        } else {
            self.crowd.grid.near(area).map(|slot| self.crowd.roster.ids[slot]).for_each(visit);
        }
    }

    #[inline]
    fn feet(&self, slot: Slot, alpha: f32) -> Vec3 {
        let actor = &self.crowd.roster.actors[slot];
        let height = actor.height + (actor.earlier.height - actor.height) * (1.0 - alpha);
        mix(actor.earlier.position, self.crowd.roster.bodies[slot].position, alpha).extend(height)
    }

    /// Where an actor is and whether it is hit.
    #[inline]
    pub fn summary(&self, id: ActorId, alpha: f32) -> ActorSummary {
        let slot = self.crowd.roster.slot(id);
        let (actor, hits) = (&self.crowd.roster.actors[slot], self.hits.actors[slot]);
        ActorSummary {
            character: actor.avatar.character,
            position: self.feet(slot, alpha),
            facing: actor.earlier.aim.lerp(actor.aim, alpha).direction(),
            alive: self.crowd.roster.bodies[slot].alive,
            box_hit: hits & BOX_HIT != 0,
            circle_hit: hits & CIRCLE_HIT != 0,
        }
    }

    /// An actor's box and circle.
    #[inline]
    pub fn bounds(&self, id: ActorId, alpha: f32) -> (Aabb, Circle) {
        let slot = self.crowd.roster.slot(id);
        let (from, to) = (
            self.crowd.roster.earlier_bounds[slot].at(self.crowd.roster.actors[slot].earlier.position),
            self.crowd.roster.placed_bounds(slot),
        );
        let radius = to.circle.radius + (from.circle.radius - to.circle.radius) * (1.0 - alpha);
        (
            Aabb::new(mix(from.aabb.min, to.aabb.min, alpha), mix(from.aabb.max, to.aabb.max, alpha)),
            Circle::new(mix(from.circle.center, to.circle.center, alpha), radius),
        )
    }

    /// An actor's frames, place and turn, and what shows of its weapon. Skins of one model share one
    /// [`Pose::player`], so take the skin from the actor's [`character`](ActorSummary::character).
    #[inline]
    pub fn pose(&self, id: ActorId, alpha: f32) -> Pose<'_> {
        let slot = self.crowd.roster.slot(id);
        let actor = &self.crowd.roster.actors[slot];
        let (rig, from) = (self.rigs.of(actor.avatar), &actor.earlier);
        let (mut legs, mut torso) = (actor.legs, actor.torso);
        // An actor that has just appeared has no earlier time to play from.
        if alpha < 1.0 && actor.legs_seconds > 0.0 {
            (legs, torso) = (from.legs, from.torso);
            legs.advance(rig.config(), actor.legs_seconds * alpha);
            torso.advance(rig.config(), TICK_SECONDS * alpha);
        }
        let legs_yaw = from.legs_yaw.lerp(actor.locomotion.legs_yaw, alpha);
        let torso_yaw = from.torso_yaw.lerp(actor.torso_yaw(), alpha);
        let weapon = match (rig.armed() && self.crowd.roster.bodies[slot].alive, actor.flashing()) {
            (false, _) => WeaponState::Hidden,
            (true, false) => WeaponState::Held,
            (true, true) => WeaponState::Firing,
        };
        let pose = rig.player().pose_at(legs.blend(), torso.blend()).standing_at(self.feet(slot, alpha));
        pose.facing(legs_yaw).aiming(torso_yaw - legs_yaw, Angle::ZERO).with_weapon(weapon)
    }

    /// The projectiles in flight.
    pub fn projectiles(&self, alpha: f32) -> impl Iterator<Item = Projectile> {
        self.shots.flying.iter().map(move |&(Projectile { position, velocity, age }, _)| {
            let back = ((1.0 - alpha) * TICK_SECONDS).min(age);
            Projectile { position: position - (velocity * back).extend(0.0), velocity, age: age - back }
        })
    }

    /// Where projectiles struck in the last moments.
    pub fn impacts(&self) -> impl Iterator<Item = Impact> {
        self.shots.impacts.iter().copied()
    }

    /// The actor or obstacle with the smallest gap to this actor's circle.
    pub fn nearest_neighbour(&self, id: ActorId) -> Option<Neighbour> {
        let slot = self.crowd.roster.slot(id);
        let circle = self.crowd.roster.placed_bounds(slot).circle;
        let nearer = |a: &(f32, Neighbour), b: &(f32, Neighbour)| a.0.total_cmp(&b.0);
        let obstacles = self.obstacles().iter().enumerate();
        let obstacle = obstacles
            .map(|(i, shape)| (circle.signed_distance(shape), Neighbour::Obstacle(i)))
            .min_by(nearer);

        let mut range = 64.0;
        loop {
            let actors = self.crowd.grid.around(circle.center, range + circle.radius + self.crowd.reach());
            let nearest = (actors.filter(|&other| other != slot))
                .map(|other| {
                    (
                        circle.signed_distance(&self.crowd.roster.placed_bounds(other).circle),
                        Neighbour::Actor(self.crowd.roster.ids[other]),
                    )
                })
                .chain(obstacle)
                .min_by(nearer);
            if nearest.is_some_and(|(gap, _)| gap <= range) || range > MAX_SIZE {
                return nearest.map(|(_, neighbour)| neighbour);
            }
            range *= 4.0;
        }
    }
}
