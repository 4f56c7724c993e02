//! A player at one moment.

use glam::{Affine3A, Mat3};

use super::{Part, Player};
use crate::{Blend, Bounds};

/// Each part's frames and place, relative to the player's origin (24 units above the floor).
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    player: &'a Player,
    frames: [Blend; 3],
    transforms: [Affine3A; 3],
    weapon: Affine3A,
}

impl<'a> Pose<'a> {
    pub(super) fn new(player: &'a Player, legs: Blend, torso: Blend, torso_turn: Mat3) -> Self {
        let (lower, upper) = (player.model(Part::Legs), player.model(Part::Torso));
        let [tag_torso, tag_head, tag_weapon] = player.0.body.joints;
        let on_legs = lower.tag_at(tag_torso, legs) * Affine3A::from_mat3(torso_turn);
        Self {
            player,
            frames: [lower.clamp(legs), upper.clamp(torso), Blend::default()],
            transforms: [Affine3A::IDENTITY, on_legs, on_legs * upper.tag_at(tag_head, torso)],
            weapon: on_legs * upper.tag_at(tag_weapon, torso),
        }
    }

    /// The frames of a part, in range for its full-detail model. The head stays on frame 0.
    #[inline]
    pub fn frames(&self, part: Part) -> Blend {
        self.frames[part as usize]
    }

    /// From a part's space to the player's.
    #[inline]
    pub fn transform(&self, part: Part) -> Affine3A {
        self.transforms[part as usize]
    }

    /// From a weapon's space to the player's.
    #[inline]
    pub fn weapon_transform(&self) -> Affine3A {
        self.weapon
    }

    /// The exact box of every vertex, without the weapon; `None` if there are none. It visits them all.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(Part::ALL.into_iter().flat_map(|part| {
            let transform = self.transform(part);
            self.player.model(part).positions(self.frames(part)).map(move |p| transform.transform_point3(p))
        }))
    }
}
