//! What drawing and the HUD read. `alpha` runs from 0, the tick before, to 1, the newest tick.

use collide::{Aabb, Circle, Shape};
use glam::{Affine3A, Vec2, Vec3};
use md3::{Animation, Blend};

use super::hits::{BOX_HIT, CIRCLE_HIT};
use super::rig::Posture;
use super::scene::MAX_SIZE;
use super::{BoundsMode, CharacterId, Impact, Projectile, Score, Sim, TICK_SECONDS};

/// More than an actor moves in a tick, pushes included.
const TRAVEL_MARGIN: f32 = 24.0;

/// The little that culling and choosing detail need to know of an actor.
#[derive(Clone, Copy, Debug)]
pub struct Glance {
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

/// All that it takes to draw an actor. Transforms go from a part's own space to the world.
#[derive(Clone, Copy, Debug)]
pub struct ActorPose {
    /// The legs' two frames, within their model.
    pub legs: Blend,
    /// The torso's two frames, within its model.
    pub torso: Blend,
    /// What the legs play.
    pub legs_animation: Animation,
    /// What the torso plays.
    pub torso_animation: Animation,
    /// Places the legs, whose origin is 24 units above the feet.
    pub legs_transform: Affine3A,
    /// Places the torso.
    pub torso_transform: Affine3A,
    /// Places the head.
    pub head_transform: Affine3A,
    /// Places the weapon.
    pub weapon_transform: Affine3A,
    /// Whether it holds a weapon. The dead do not.
    pub armed: bool,
    /// Whether the muzzle flash shows.
    pub flash: bool,
}

/// Something that an actor can hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbour {
    /// Another actor, by its number.
    Actor(usize),
    /// An index into [`Sim::obstacles`].
    Obstacle(usize),
}

/// Exact at both ends, so that what is drawn at the newest tick is what was tested.
#[inline]
fn mix(from: Vec2, to: Vec2, alpha: f32) -> Vec2 {
    to + (from - to) * (1.0 - alpha)
}

impl Sim {
    /// The floor's extent, centred on the origin. Adding bots enlarges it if the scene gave no `size`.
    pub fn size(&self) -> Vec2 {
        self.arena.size()
    }

    /// Which bounds are shown, and how they are paired.
    pub fn bounds_mode(&self) -> BoundsMode {
        self.mode
    }

    /// Whether bodies block movement.
    pub fn solid(&self) -> bool {
        self.arena.solid()
    }

    /// The number of actors, bots included.
    pub fn actor_count(&self) -> usize {
        self.roster.len()
    }

    /// The number of bots.
    pub fn bot_count(&self) -> usize {
        self.roster.len() - self.first_bot
    }

    /// The first actor that the keys control.
    pub fn player(&self) -> Option<usize> {
        self.player
    }

    /// The player's kills and deaths.
    pub fn score(&self) -> Score {
        self.shots.score
    }

    /// The scene's obstacles, in order.
    pub fn obstacles(&self) -> &[Shape] {
        self.arena.shapes()
    }

    fn shown_hits(&self) -> u8 {
        u8::from(self.mode.shows_box()) * BOX_HIT + u8::from(self.mode.shows_circle()) * CIRCLE_HIT
    }

    /// Whether a shown bound hits this obstacle.
    pub fn obstacle_hit(&self, obstacle: usize) -> bool {
        self.hits.obstacles[obstacle] & self.shown_hits() != 0
    }

    /// The number of actors with a shown bound that is hit. With none shown, either bound counts.
    pub fn hit_count(&self) -> usize {
        let counted = if self.mode == BoundsMode::Off { BOX_HIT | CIRCLE_HIT } else { self.shown_hits() };
        self.hits.actors.iter().filter(|&hits| hits & counted != 0).count()
    }

    /// Calls `visit` once for every actor whose footprint meets `area` at any `alpha`, and for some
    /// near it. The cost follows the area, not the crowd. Actors come in the order that they lie in
    /// memory, so this is also the fastest way to read them all.
    pub fn for_each_actor_in(&self, area: Aabb, visit: impl FnMut(usize)) {
        let area = area.expanded(self.reach() + TRAVEL_MARGIN);
        let half = self.size() / 2.0;
        if area.min.cmple(-half).all() && area.max.cmpge(half).all() {
            (0..self.roster.len()).map(|slot| self.roster.number(slot)).for_each(visit);
        } else {
            self.grid.near(area).map(|slot| self.roster.number(slot)).for_each(visit);
        }
    }

    #[inline]
    fn feet(&self, slot: usize, alpha: f32) -> Vec3 {
        let actor = &self.roster.actors[slot];
        let height = actor.stance.height + (actor.earlier.height - actor.stance.height) * (1.0 - alpha);
        mix(actor.earlier_position, self.roster.bodies[slot].position, alpha).extend(height)
    }

    /// Where an actor is and whether it is hit.
    #[inline]
    pub fn glance(&self, number: usize, alpha: f32) -> Glance {
        let slot = self.roster.slot(number);
        let (actor, hits) = (&self.roster.actors[slot], self.hits.actors[slot]);
        Glance {
            character: actor.role.character,
            position: self.feet(slot, alpha),
            facing: actor.earlier.aim.lerp(actor.stance.aim, alpha).direction(),
            alive: self.roster.bodies[slot].alive,
            box_hit: hits & BOX_HIT != 0,
            circle_hit: hits & CIRCLE_HIT != 0,
        }
    }

    /// An actor's box and circle.
    #[inline]
    pub fn footprint(&self, number: usize, alpha: f32) -> (Aabb, Circle) {
        let slot = self.roster.slot(number);
        let (from, to) = (
            self.roster.earlier_footprints[slot].at(self.roster.actors[slot].earlier_position),
            self.roster.placed_footprint(slot),
        );
        let radius = to.circle.radius + (from.circle.radius - to.circle.radius) * (1.0 - alpha);
        (
            Aabb::new(mix(from.aabb.min, to.aabb.min, alpha), mix(from.aabb.max, to.aabb.max, alpha)),
            Circle::new(mix(from.circle.center, to.circle.center, alpha), radius),
        )
    }

    /// An actor's frames and transforms. Without `interpolate_frames`, each part stays on its first frame.
    pub fn pose(&self, number: usize, alpha: f32, interpolate_frames: bool) -> ActorPose {
        let slot = self.roster.slot(number);
        let actor = &self.roster.actors[slot];
        let (rig, from, to) = (self.cast.rig(actor.role), &actor.earlier, &actor.stance);
        let (mut legs, mut torso) = (to.legs, to.torso);
        // An actor that has just appeared has no earlier time to play from.
        if alpha < 1.0 && actor.legs_seconds > 0.0 {
            (legs, torso) = (from.legs, from.torso);
            legs.advance(rig.config(), actor.legs_seconds * alpha);
            torso.advance(rig.config(), TICK_SECONDS * alpha);
        }
        let frames = |blend: Blend| if interpolate_frames { blend } else { Blend { weight: 0.0, ..blend } };
        let posture = rig.clamp(Posture {
            legs: frames(legs.blend()),
            torso: frames(torso.blend()),
            legs_yaw: from.legs_yaw.lerp(to.legs_yaw, alpha),
            torso_yaw: from.torso_yaw.lerp(to.torso_yaw, alpha),
        });
        let parts = rig.place(&posture, self.feet(slot, alpha));
        let armed = rig.armed() && self.roster.bodies[slot].alive;
        ActorPose {
            legs: posture.legs,
            torso: posture.torso,
            legs_animation: legs.animation(),
            torso_animation: torso.animation(),
            legs_transform: parts.legs,
            torso_transform: parts.torso,
            head_transform: parts.head,
            weapon_transform: parts.weapon,
            armed,
            flash: armed && actor.flashing(),
        }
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
    pub fn nearest_neighbour(&self, number: usize) -> Option<Neighbour> {
        let slot = self.roster.slot(number);
        let circle = self.roster.placed_footprint(slot).circle;
        let nearer = |a: &(f32, Neighbour), b: &(f32, Neighbour)| a.0.total_cmp(&b.0);
        let obstacles = self.obstacles().iter().enumerate();
        let obstacle = obstacles
            .map(|(i, shape)| (circle.signed_distance(shape), Neighbour::Obstacle(i)))
            .min_by(nearer);

        let mut range = 64.0;
        loop {
            let actors = self.grid.around(circle.center, range + circle.radius + self.reach());
            let nearest = (actors.filter(|&other| other != slot))
                .map(|other| {
                    (
                        circle.signed_distance(&self.roster.placed_footprint(other).circle),
                        Neighbour::Actor(self.roster.number(other)),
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
