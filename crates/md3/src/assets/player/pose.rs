//! A player at one moment. Every part is placed here, for drawing and for footprints alike.

use glam::{Affine3A, Mat3, Mat3A, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{
    Part, Player,
    joint::{Rows, rows_of, transform_of},
};
use crate::{Angle, Blend, Bounds, pose::angle::Sector};

/// Each part's frames and place. It starts at the origin, facing +X, and its methods move and turn it.
///
/// ```no_run
/// # let sarge = md3::Player::load(&md3::GameFiles::new(), "sarge")?;
/// use md3::{Angle, glam::Vec3};
///
/// let pose = sarge.pose(&sarge.animator()).standing_at(Vec3::new(100.0, 0.0, 0.0));
/// let pose = pose.facing(Angle::from_degrees(90.0)).aiming(Angle::from_degrees(30.0), Angle::ZERO);
/// println!("the gun is at {}, over {:?}", pose.weapon_transform().translation, pose.footprint());
/// # Ok::<(), md3::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    player: &'a Player,
    legs: Blend,
    torso: Blend,
    origin: Vec3,
    facing: Angle,
    torso_turn: TorsoTurn,
    /// Yaw and pitch, beyond the torso's.
    head_turn: [Angle; 2],
    weapon: WeaponState,
}

/// What shows of the weapon in a [`Pose`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WeaponState {
    /// Nothing, as for the dead.
    Hidden,
    /// The weapon and its barrel.
    #[default]
    Held,
    /// Those, and the muzzle flash.
    Firing,
}

#[derive(Clone, Copy, Debug)]
enum TorsoTurn {
    /// About the Z axis of `tag_torso`.
    Twist(Angle),
    /// Any turn, in the tag's space.
    Free(Mat3),
    /// About the world's vertical, and then up.
    Aim { yaw: Angle, pitch: Angle },
}

/// The legs' turn and the torso's place, about the pose's origin.
pub(crate) struct Hips {
    /// Of the legs' facing.
    pub sector: Sector,
    pub forward: Vec2,
    /// `tag_torso` in the legs' space, with any turn of the torso but a twist or a yaw.
    pub tag: Rows,
    pub free_turn: Option<Mat3>,
    pub torso: Rows,
}

impl<'a> Pose<'a> {
    #[inline]
    pub(super) fn new(player: &'a Player, legs: Blend, torso: Blend) -> Self {
        let skeleton = player.skeleton();
        Self {
            player,
            legs: skeleton.waist.clamp(legs),
            torso: skeleton.neck.clamp(torso),
            origin: Vec3::ZERO,
            facing: Angle::ZERO,
            torso_turn: TorsoTurn::Twist(Angle::ZERO),
            head_turn: [Angle::ZERO; 2],
            weapon: WeaponState::Held,
        }
    }

    pub(super) fn turned_freely(self, turn: Mat3) -> Self {
        Self { torso_turn: TorsoTurn::Free(turn), ..self }
    }

    /// With the feet at `feet`, and so the origin [`Player::origin_height`] above.
    #[inline]
    #[must_use]
    pub fn standing_at(self, feet: Vec3) -> Self {
        Self { origin: feet + Vec3::Z * self.player.origin_height(), ..self }
    }

    /// With the whole player turned about the vertical, so that the legs face `heading`.
    #[inline]
    #[must_use]
    pub fn facing(self, heading: Angle) -> Self {
        Self { facing: heading, ..self }
    }

    /// With the torso turned by `yaw` about the world's vertical, and then raised by `pitch`. What it holds turns
    /// by exactly that much. This replaces any other turn of the torso.
    #[inline]
    #[must_use]
    pub fn aiming(self, yaw: Angle, pitch: Angle) -> Self {
        Self { torso_turn: TorsoTurn::Aim { yaw, pitch }, ..self }
    }

    /// With the torso turned about the Z axis of `tag_torso`. A tag that leans swings the weapon off the level:
    /// see [`aiming`](Self::aiming). This replaces any other turn of the torso.
    #[inline]
    #[must_use]
    pub fn twisted(self, twist: Angle) -> Self {
        Self { torso_turn: TorsoTurn::Twist(twist), ..self }
    }

    /// With the head turned by `yaw` about the world's vertical and raised by `pitch`, beyond the torso's turn.
    #[inline]
    #[must_use]
    pub fn looking(self, yaw: Angle, pitch: Angle) -> Self {
        Self { head_turn: [yaw, pitch], ..self }
    }

    /// With the weapon hidden, held or firing, in a [`Figure`](crate::Figure)'s draw list.
    #[inline]
    #[must_use]
    pub fn with_weapon(self, weapon: WeaponState) -> Self {
        Self { weapon, ..self }
    }

    /// With other frames, and all else the same.
    #[must_use]
    pub fn with_frames(self, legs: impl Into<Blend>, torso: impl Into<Blend>) -> Self {
        let Self { legs, torso, .. } = Self::new(self.player, legs.into(), torso.into());
        Self { legs, torso, ..self }
    }

    /// Whose pose it is.
    #[inline]
    pub fn player(&self) -> &'a Player {
        self.player
    }

    /// Where the legs' origin is.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// What shows of the weapon.
    #[inline]
    pub fn weapon_state(&self) -> WeaponState {
        self.weapon
    }

    /// The frames of a part, in range for its full-detail model. The head stays on frame 0.
    #[inline]
    pub fn frames(&self, part: Part) -> Blend {
        [self.legs, self.torso, Blend::default()][part as usize]
    }

    /// From a part's space to the one that the pose stands in.
    #[inline]
    pub fn transform(&self, part: Part) -> Affine3A {
        match part {
            Part::Legs => Affine3A { matrix3: self.facing.yaw(), translation: self.origin.into() },
            Part::Torso => {
                let torso = transform_of(self.hips().torso);
                Affine3A { translation: (Vec3::from(torso.translation) + self.origin).into(), ..torso }
            }
            Part::Head => self.head_on(self.transform(Part::Torso)),
        }
    }

    /// From a weapon's space to the one that the pose stands in.
    #[inline]
    pub fn weapon_transform(&self) -> Affine3A {
        self.weapon_on(self.transform(Part::Torso))
    }

    /// The exact box of every vertex, without the weapon; `None` if there are none. It visits them all.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(Part::ALL.into_iter().flat_map(|part| {
            let transform = self.transform(part);
            self.player.model(part).positions(self.frames(part)).map(move |p| transform.transform_point3(p))
        }))
    }

    #[inline]
    pub(crate) fn turns_head(&self) -> bool {
        self.head_turn != [Angle::ZERO; 2]
    }

    pub(crate) fn head_on(&self, torso: Affine3A) -> Affine3A {
        let mut head = torso * self.player.skeleton().neck.transform(self.torso);
        if self.turns_head() {
            let chest = match self.torso_turn {
                TorsoTurn::Twist(yaw) | TorsoTurn::Aim { yaw, .. } => self.facing + yaw,
                TorsoTurn::Free(_) => self.facing,
            };
            let [yaw, pitch] = self.head_turn;
            head.matrix3 = (chest + yaw).yaw() * pitch.pitch() * (-chest).yaw() * head.matrix3;
        }
        head
    }

    pub(crate) fn weapon_on(&self, torso: Affine3A) -> Affine3A {
        torso * self.player.skeleton().hand.transform(self.torso)
    }

    /// The torso's transform is facing × tag × twist. In rows, each factor costs a few vector operations.
    #[inline(always)]
    pub(crate) fn hips(&self) -> Hips {
        let tag = self.player.skeleton().waist.rows(self.legs);
        let (tag, twist, free_turn) = match self.torso_turn {
            TorsoTurn::Twist(twist) => (tag, twist, None),
            TorsoTurn::Free(turn) => (turned(tag, Mat3A::IDENTITY, turn.into()), Angle::ZERO, Some(turn)),
            TorsoTurn::Aim { yaw, pitch } => return self.aiming_hips(tag, yaw, pitch),
        };
        let [sector, twist] = Sector::of_two(self.facing, twist);
        let (forward, twist) = (sector.direction(), twist.direction());
        let (cosine, sine) = (Vec4::new(twist.x, twist.x, 1.0, 1.0), Vec4::new(twist.y, -twist.y, 0.0, 0.0));
        let twisted = |row: Vec4| row * cosine + row.yxzw() * sine;
        let [x, y, z] = tag;
        let torso =
            [twisted(x * forward.x - y * forward.y), twisted(x * forward.y + y * forward.x), twisted(z)];
        Hips { sector, forward, tag, free_turn, torso }
    }

    /// The tag's axes turn by the facing and the yaw together, and its origin by the facing alone.
    #[inline(always)]
    fn aiming_hips(&self, tag: Rows, yaw: Angle, pitch: Angle) -> Hips {
        let tag = if pitch == Angle::ZERO { tag } else { turned(tag, pitch.pitch(), Mat3A::IDENTITY) };
        let [sector, chest] = Sector::of_two(self.facing, self.facing + yaw);
        let (forward, chest) = (sector.direction(), chest.direction());
        let (cosine, sine) = (Vec3::splat(chest.x).extend(forward.x), Vec3::splat(chest.y).extend(forward.y));
        let [x, y, z] = tag;
        Hips {
            sector,
            forward,
            tag,
            free_turn: None,
            torso: [x * cosine - y * sine, x * sine + y * cosine, z],
        }
    }
}

/// `tag` turned about its own origin: by `outside` in its parent's space, and by `inside` in its own.
fn turned(tag: Rows, outside: Mat3A, inside: Mat3A) -> Rows {
    let tag = transform_of(tag);
    rows_of(Affine3A { matrix3: outside * tag.matrix3 * inside, ..tag })
}
