//! A pose is a value for each of the rig's controls.

use super::Side;
use crate::math::spline;
use glam::Vec3;

/// A handle on the rig. Turns are degrees of roll, pitch and yaw. A sided control is given as for the left
/// side, so its y points outward.
#[derive(Clone, Copy)]
pub enum Control {
    /// The pelvis, from its standing place.
    Hips,
    HipsTurn,
    /// `tag_torso`, on the pelvis.
    WaistTurn,
    ChestTurn,
    HeadTurn,
    /// The weapon's grip on the waist, from where the character holds it.
    Weapon,
    WeaponTurn,
    /// Both wings, on the chest.
    WingTurn,
    /// The ball of the foot, from the floor below the hip.
    Foot(Side),
    FootTurn(Side),
    /// The toes, on the foot.
    ToeTurn(Side),
    /// The free wrist, from the shoulder, in arm lengths along the chest's axes.
    Hand(Side),
    /// x lets go of the weapon, from 0 to 1; z raises the hand in the world.
    Release(Side),
    /// The way the elbow points, along the chest's axes.
    ElbowAim(Side),
}

impl Control {
    const COUNT: usize = 20;

    fn index(self) -> usize {
        match self {
            Self::Hips => 0,
            Self::HipsTurn => 1,
            Self::WaistTurn => 2,
            Self::ChestTurn => 3,
            Self::HeadTurn => 4,
            Self::Weapon => 5,
            Self::WeaponTurn => 6,
            Self::Foot(side) => 7 + side as usize,
            Self::FootTurn(side) => 9 + side as usize,
            Self::ToeTurn(side) => 11 + side as usize,
            Self::Hand(side) => 13 + side as usize,
            Self::Release(side) => 15 + side as usize,
            Self::ElbowAim(side) => 17 + side as usize,
            Self::WingTurn => 19,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pose([Vec3; Control::COUNT]);

impl Pose {
    pub fn get(&self, control: Control) -> Vec3 {
        self.0[control.index()]
    }

    pub fn set(mut self, control: Control, value: impl Into<Vec3>) -> Self {
        self.0[control.index()] = value.into();
        self
    }

    pub fn nudge(self, control: Control, by: impl Into<Vec3>) -> Self {
        self.set(control, self.get(control) + by.into())
    }

    /// The pose at `time` on a smooth path through `(time, pose)` keys.
    pub fn along(keys: &[(f32, Self)], time: f32) -> Self {
        Self(std::array::from_fn(|i| {
            spline(&keys.iter().map(|(at, pose)| (*at, pose.0[i])).collect::<Vec<_>>(), time)
        }))
    }
}
