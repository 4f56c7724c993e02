//! What the simulation keeps of a player model: its animations, its tags, and tables from which the
//! footprint of any pose follows without reading a vertex.

mod groups;
mod joint;
mod legs;
mod upper;

use std::sync::Arc;

use collide::{Aabb, Circle};
use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use md3::{Animation, AnimationConfig, Blend, Model, Part, Player};

use self::joint::Joint;
use self::legs::Outlines;
use self::upper::{UpperBody, Waist};
use super::angle::{Angle, Sector};
use super::random::StateHasher;

/// A player's origin is this far above its feet.
const ORIGIN_HEIGHT: f32 = 24.0;
/// Tags and muzzles are kept within this distance, so that no sum of them overflows.
const FARTHEST: f32 = 65_536.0;

/// All that decides where an actor's vertices are, about its position.
#[derive(Clone, Copy, Debug)]
pub struct Posture {
    pub legs: Blend,
    pub torso: Blend,
    pub legs_yaw: Angle,
    pub torso_yaw: Angle,
}

/// A posture's angles, as cosines and sines.
struct Turns {
    /// Of the legs' yaw.
    sector: Sector,
    forward: Vec2,
    /// Of the torso's turn on its tag.
    twist: Vec2,
}

impl Turns {
    #[inline]
    fn of(posture: &Posture) -> Self {
        let [sector, twist] =
            Sector::of_two(posture.legs_yaw, Angle(0) + (posture.torso_yaw - posture.legs_yaw));
        Self { sector, forward: sector.direction(), twist: twist.direction() }
    }
}

/// Where each part goes.
pub struct Placement {
    pub legs: Affine3A,
    pub torso: Affine3A,
    pub head: Affine3A,
    pub weapon: Affine3A,
}

/// A player model, prepared for the simulation.
pub struct Rig {
    config: AnimationConfig,
    waist: Joint,
    neck: Joint,
    hand: Joint,
    legs: Outlines,
    upper: UpperBody,
    muzzle: Option<Vec3>,
    fingerprint: u64,
}

impl Rig {
    /// Prepares `player`. `muzzle` is `tag_flash` in its weapon's space, and `None` if it has no weapon.
    pub fn new(player: &Player, muzzle: Option<Vec3>) -> Self {
        let [legs, torso, head]: [&Arc<Model>; 3] =
            [Part::Legs, Part::Torso, Part::Head].map(|part| player.model(part));
        let config = AnimationConfig::clone(player.config());
        let neck = Joint::new(torso, "tag_head");
        let upper = UpperBody::new(torso, head, &neck, &config);
        let tame =
            |muzzle: Vec3| if muzzle.is_finite() { muzzle.clamp_length_max(FARTHEST) } else { Vec3::ZERO };
        let mut rig = Self {
            waist: Joint::new(legs, "tag_torso"),
            hand: Joint::new(torso, "tag_weapon"),
            legs: Outlines::new(legs, upper.is_empty()),
            muzzle: muzzle.map(tame),
            fingerprint: 0,
            config,
            neck,
            upper,
        };
        rig.fingerprint = rig.hash();
        rig
    }

    fn hash(&self) -> u64 {
        let mut hasher = StateHasher::default();
        for &animation in Animation::ALL.iter() {
            let clip = self.config.clip(animation);
            [clip.first, clip.count, clip.looping, clip.reversed.into()]
                .into_iter()
                .for_each(|word| hasher.word(word));
            hasher.floats(&[clip.fps]);
        }
        [self.config.fixed_legs(), self.config.fixed_torso(), self.armed()]
            .into_iter()
            .for_each(|flag| hasher.word(flag));
        hasher.floats(&self.muzzle.unwrap_or_default().to_array());
        let joints = [&self.waist, &self.neck, &self.hand].into_iter().flat_map(Joint::vectors);
        for vector in joints.chain(self.legs.vectors()).chain(self.upper.vectors()) {
            hasher.floats(&vector.to_array());
        }
        hasher.finish()
    }

    /// The same for two rigs that behave alike, such as those of one model's skins.
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    #[inline]
    pub(super) fn config(&self) -> &AnimationConfig {
        &self.config
    }

    #[inline]
    pub(super) fn armed(&self) -> bool {
        self.muzzle.is_some()
    }

    /// `posture` with frames that the models have.
    pub(super) fn clamp(&self, posture: Posture) -> Posture {
        Posture { legs: self.waist.clamp(posture.legs), torso: self.neck.clamp(posture.torso), ..posture }
    }

    pub(super) fn place(&self, posture: &Posture, feet: Vec3) -> Placement {
        let yaw =
            |turn: Vec2| Mat3A::from_cols(turn.extend(0.0).into(), turn.perp().extend(0.0).into(), Vec3A::Z);
        let turns = Turns::of(posture);
        let translation = (feet + Vec3::Z * ORIGIN_HEIGHT).into();
        let legs = Affine3A { matrix3: yaw(turns.forward), translation };
        let mut torso = legs * self.waist.transform(posture.legs);
        torso.matrix3 *= yaw(turns.twist);
        Placement {
            legs,
            torso,
            head: torso * self.neck.transform(posture.torso),
            weapon: torso * self.hand.transform(posture.torso),
        }
    }

    /// Where a shot leaves the weapon, from the feet.
    pub(super) fn muzzle(&self, posture: &Posture) -> Vec3 {
        self.place(posture, Vec3::ZERO).weapon.transform_point3(self.muzzle.unwrap_or_default())
    }

    /// A box and a circle that hold every vertex with `margin` to spare, about the actor's position.
    #[inline]
    pub(super) fn bound(&self, posture: &Posture, margin: f32) -> (Aabb, Circle) {
        let Turns { sector, forward, twist } = Turns::of(posture);
        let legs = self.legs.blend(posture.legs);
        let upper =
            self.upper.project(posture.torso, Waist::new(self.waist.rows(posture.legs), forward, twist));

        // How far the pose reaches along +X, +Y, -X and -Y.
        let sides = legs.sides(sector).max(upper.sides);
        let center = ((sides - sides.zwxy()) * 0.5).xy();
        let seen_from_legs = Vec2::new(forward.dot(center), forward.perp_dot(center));
        let radius = legs.radii(seen_from_legs).max(upper.radii(center)).max_element();
        (Aabb::new(-sides.zw() - margin, sides.xy() + margin), Circle::new(center, radius + margin))
    }
}

/// The two entries of a table, one a frame, that `blend` names. Frames past the end are the last.
#[inline]
fn frames_of<T>(table: &[T], blend: Blend) -> (&T, &T) {
    let last = table.len() - 1;
    (&table[(blend.from as usize).min(last)], &table[(blend.to as usize).min(last)])
}

#[inline]
fn lerp(from: Vec4, to: Vec4, weight: Vec4) -> Vec4 {
    from + (to - from) * weight
}

/// Every vertex of one frame.
fn positions(model: &Model, frame: usize) -> impl Iterator<Item = Vec3> {
    model.surfaces().iter().flat_map(move |surface| surface.frame(frame)).map(|vertex| vertex.position())
}
