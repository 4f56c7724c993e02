//! A model at one moment. Every piece is placed here, for drawing and for footprints alike.

use glam::{Affine3A, Vec2, Vec3};

use super::{
    angle::Sector,
    joint::{Rows, rows_of, transform_of},
};
use crate::{Angle, Animation, Animator, Assembly, Blend, Bounds, Link, Part, Piece, PieceKind, Placed};

/// An [`Assembly`] at one moment: the frames that it shows, where it stands, and how it is turned.
///
/// A pose starts at the origin, facing +X, and its methods move and turn it. A model that is not in three parts
/// moves as a player's legs do, and has no torso or head to turn.
///
/// ```no_run
/// # fn example(sarge: &md3::Player) {
/// use md3::{Angle, glam::Vec3};
///
/// let pose = sarge
///     .rest_pose()
///     .standing_at(Vec3::new(100.0, 0.0, 0.0))
///     .facing(Angle::from_degrees(90.0))
///     .aiming(Angle::from_degrees(30.0), Angle::ZERO);
/// println!("the gun is at {}, over {:?}", pose.weapon_transform().translation, pose.footprint());
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    assembly: &'a Assembly,
    legs: Blend,
    torso: Blend,
    origin: Vec3,
    facing: Angle,
    /// The torso's turn, beyond the legs' facing.
    torso_turn: Turn,
    /// The head's turn, beyond the torso's.
    head_turn: Turn,
    weapon: WeaponState,
}

/// What shows of the weapon in a [`Pose`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WeaponState {
    /// Nothing shows, as for the dead.
    Hidden,
    /// The weapon and its barrel show.
    #[default]
    Held,
    /// The muzzle flash shows too.
    Firing,
}

/// A turn about the world's vertical, and then upwards.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Turn {
    yaw: Angle,
    pitch: Angle,
}

impl Turn {
    const NONE: Self = Self { yaw: Angle::ZERO, pitch: Angle::ZERO };
}

/// The legs' turn and the torso's place, about the pose's origin.
pub(super) struct Hips {
    /// The sector that the legs face into.
    pub sector: Sector,
    /// The direction that the legs face.
    pub forward: Vec2,
    /// `tag_torso` in the legs' space, raised by the torso's pitch.
    pub tag: Rows,
    /// The torso's transform.
    pub torso: Rows,
}

/// Posing an assembly.
impl Assembly {
    /// The pose that an animator has reached.
    pub fn pose(&self, animator: &Animator) -> Pose<'_> {
        self.pose_at(animator.legs(), animator.torso())
    }

    /// The pose at frames of a player's `lower.md3` and `upper.md3`. Any other model goes by `legs` alone. Frames
    /// that a model lacks are clamped.
    #[inline]
    pub fn pose_at(&self, legs: impl Into<Blend>, torso: impl Into<Blend>) -> Pose<'_> {
        Pose {
            assembly: self,
            legs: self.skeleton().waist.clamp(legs.into()),
            torso: self.skeleton().neck.clamp(torso.into()),
            origin: Vec3::ZERO,
            facing: Angle::ZERO,
            torso_turn: Turn::NONE,
            head_turn: Turn::NONE,
            weapon: WeaponState::Held,
        }
    }

    /// The pose at one moment of a prop, a pickup or a flag. A player shows that moment of both legs and torso.
    #[inline]
    pub fn pose_at_frame(&self, at: impl Into<Blend>) -> Pose<'_> {
        let at = at.into();
        self.pose_at(at, at)
    }

    /// The pose at the start of standing still.
    pub fn rest_pose(&self) -> Pose<'_> {
        let start_of = |animation| self.config().clip(animation).at(0.0);
        self.pose_at(start_of(Animation::LegsIdle), start_of(Animation::TorsoStand))
    }

    /// The pieces that show in `pose`, in the order of [`pieces`](Self::pieces).
    ///
    /// `pose` may be that of the same model in another skin, or with other things held and attached. So one pose
    /// can serve a simulation that knows only the bare player, and a renderer that draws all that it carries.
    #[inline]
    pub fn place<'a>(&'a self, pose: &Pose<'a>) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let pose = *pose;
        let torso = pose.transform(Part::Torso);
        let shown = self.pieces().iter().enumerate().filter(move |(_, piece)| pose.shows(piece));
        shown.map(move |(index, piece)| {
            let (transform, frames) = self.placement(piece, &pose, torso);
            Placed { index, piece, transform, frames }
        })
    }

    /// A piece's transform and frames. `torso` is the torso's transform, which is found once for all the pieces.
    #[inline]
    fn placement(&self, piece: &Piece, pose: &Pose<'_>, torso: Affine3A) -> (Affine3A, Blend) {
        match (piece.kind, &piece.link) {
            (_, None) => (pose.transform(Part::Legs), pose.legs),
            (PieceKind::Part(Part::Torso), _) => (torso, pose.torso),
            (PieceKind::Part(Part::Head), _) => (pose.head_on(torso), Blend::default()),
            (PieceKind::Weapon, _) => (pose.weapon_on(torso), Blend::default()),
            (_, Some(link)) => (self.hung_from(link, pose, torso), piece.frames_at(pose.legs)),
        }
    }

    /// A child's transform is its parent's, times the tag, times its own offset.
    ///
    /// This is kept out of line, so that placing the main pieces can be inlined despite the recursion.
    #[inline(never)]
    fn hung_from(&self, link: &Link, pose: &Pose<'_>, torso: Affine3A) -> Affine3A {
        let parent = &self.pieces()[link.parent];
        let (transform, frames) = self.placement(parent, pose, torso);
        let tag = parent.model().tag_at(link.tag_index, frames);
        transform * tag * Affine3A::from_translation(link.offset)
    }
}

impl<'a> Pose<'a> {
    /// The same pose with the feet at `feet`. The origin is [`Assembly::origin_height`] above them.
    #[inline]
    #[must_use]
    pub fn standing_at(self, feet: Vec3) -> Self {
        Self { origin: feet + Vec3::Z * self.assembly.origin_height(), ..self }
    }

    /// The same pose with the model's origin at `origin`, which is how a prop is usually placed.
    #[inline]
    #[must_use]
    pub fn with_origin(self, origin: Vec3) -> Self {
        Self { origin, ..self }
    }

    /// The same pose with the whole model turned about the vertical, so that the legs face `heading`.
    #[inline]
    #[must_use]
    pub fn facing(self, heading: Angle) -> Self {
        Self { facing: heading, ..self }
    }

    /// The same pose with the torso turned by `yaw` about the world's vertical, and then raised by `pitch`. What the
    /// torso holds turns by exactly that much. This replaces any earlier aim.
    #[inline]
    #[must_use]
    pub fn aiming(self, yaw: Angle, pitch: Angle) -> Self {
        Self { torso_turn: Turn { yaw, pitch }, ..self }
    }

    /// The same pose with the head turned by `yaw` about the world's vertical and raised by `pitch`, beyond the
    /// torso's turn.
    #[inline]
    #[must_use]
    pub fn looking(self, yaw: Angle, pitch: Angle) -> Self {
        Self { head_turn: Turn { yaw, pitch }, ..self }
    }

    /// The same pose with the weapon hidden, held or firing.
    #[inline]
    #[must_use]
    pub fn with_weapon(self, weapon: WeaponState) -> Self {
        Self { weapon, ..self }
    }

    /// The same pose with other frames.
    #[must_use]
    pub fn with_frames(self, legs: impl Into<Blend>, torso: impl Into<Blend>) -> Self {
        let Pose { legs, torso, .. } = self.assembly.pose_at(legs, torso);
        Self { legs, torso, ..self }
    }

    /// The model that is posed.
    #[inline]
    pub fn assembly(&self) -> &'a Assembly {
        self.assembly
    }

    /// Where the model's origin is, which for a player is that of its legs.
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
        match part {
            Part::Legs => self.legs,
            Part::Torso => self.torso,
            Part::Head => Blend::default(),
        }
    }

    /// The transform from a part's space to the one that the pose stands in.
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

    /// The transform from a weapon's space to the one that the pose stands in.
    #[inline]
    pub fn weapon_transform(&self) -> Affine3A {
        self.weapon_on(self.transform(Part::Torso))
    }

    /// The pieces that show, parents first.
    #[inline]
    pub fn placed(&self) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        self.assembly.place(self)
    }

    /// The exact box of every vertex of [the body](Piece::is_body); `None` if there are none. It visits them all.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.placed().filter(|placed| placed.piece.is_body()).flat_map(Placed::positions))
    }

    #[inline]
    fn shows(&self, piece: &Piece) -> bool {
        match self.weapon {
            WeaponState::Hidden => piece.is_body(),
            WeaponState::Held => !piece.is_flash,
            WeaponState::Firing => true,
        }
    }

    #[inline]
    pub(super) fn turns_head(&self) -> bool {
        self.head_turn != Turn::NONE
    }

    /// Where the legs and the chest face; `None` if the torso has a pitch.
    #[inline]
    pub(super) fn level_yaws(&self) -> Option<[Angle; 2]> {
        let Turn { yaw, pitch } = self.torso_turn;
        (pitch == Angle::ZERO).then_some([self.facing, self.facing + yaw])
    }

    fn head_on(&self, torso: Affine3A) -> Affine3A {
        let mut head = torso * self.assembly.skeleton().neck.transform(self.torso);
        if self.turns_head() {
            // Undo the chest's yaw, so that the pitch is about the head's own left, and then yaw again.
            let chest = self.facing + self.torso_turn.yaw;
            let Turn { yaw, pitch } = self.head_turn;
            head.matrix3 = (chest + yaw).yaw() * pitch.pitch() * (-chest).yaw() * head.matrix3;
        }
        head
    }

    fn weapon_on(&self, torso: Affine3A) -> Affine3A {
        torso * self.assembly.skeleton().hand.transform(self.torso)
    }

    /// The torso's transform is yaw × pitch × tag. In rows, a yaw costs four vector products.
    #[inline(always)]
    pub(super) fn hips(&self) -> Hips {
        let Turn { yaw, pitch } = self.torso_turn;
        let level_tag = self.assembly.skeleton().waist.rows(self.legs);
        let tag = if pitch == Angle::ZERO { level_tag } else { raised(level_tag, pitch) };

        let sector = Sector::of(self.facing);
        let forward = sector.direction();
        let chest = (self.facing + yaw).direction();
        // The tag's three axes turn with the chest, and its origin with the legs alone.
        let cosine = Vec3::splat(chest.x).extend(forward.x);
        let sine = Vec3::splat(chest.y).extend(forward.y);
        let [x, y, z] = tag;
        Hips { sector, forward, tag, torso: [x * cosine - y * sine, x * sine + y * cosine, z] }
    }
}

/// `tag` turned upwards about its own origin.
fn raised(tag: Rows, pitch: Angle) -> Rows {
    let tag = transform_of(tag);
    rows_of(Affine3A { matrix3: pitch.pitch() * tag.matrix3, ..tag })
}
