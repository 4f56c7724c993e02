//! A pose is a value for each of the rig's controls.

use glam::Vec3;

use super::Side;
use crate::math::{Key, spline};

/// A handle on the rig, whose value is three numbers.
///
/// A `Turn` is degrees of roll, pitch and yaw. A control of one side is given as if for the left, so its y points
/// outward.
#[derive(Clone, Copy)]
pub enum Control {
    /// How far the pelvis is from its standing place.
    Hips,
    HipsTurn,
    /// The turn of `tag_torso` on the pelvis.
    WaistTurn,
    /// The turn of the chest on the waist.
    ChestTurn,
    /// The turn of the head. Its yaw counts from where the waist faces.
    HeadTurn,
    /// How far the weapon's grip is from where the character usually holds it, along the waist's axes.
    Weapon,
    WeaponTurn,
    /// The turn of both wings on the chest.
    WingTurn,
    /// Where the ball of the foot is, measured from the floor below the hip.
    Foot(Side),
    FootTurn(Side),
    /// The turn of the toes on the foot.
    ToeTurn(Side),
    /// Where the wrist is when it is free, measured from the shoulder, in arm lengths along the chest's axes.
    Hand(Side),
    /// x is how far the hand has let go of the weapon, from 0 to 1. z raises the hand in the world.
    Release(Side),
    /// The way that the elbow points, along the chest's axes.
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

/// A value for each [`Control`]. The default stands straight.
#[derive(Clone, Copy, Default)]
pub struct Pose([Vec3; Control::COUNT]);

impl Pose {
    pub fn get(&self, control: Control) -> Vec3 {
        self.0[control.index()]
    }

    /// The same pose, with this value for `control`.
    pub fn set(mut self, control: Control, value: impl Into<Vec3>) -> Self {
        self.0[control.index()] = value.into();
        self
    }

    /// The same pose, with `by` added to the value of `control`.
    pub fn nudge(self, control: Control, by: impl Into<Vec3>) -> Self {
        self.set(control, self.get(control) + by.into())
    }

    /// The same pose, with this hand off the weapon.
    pub fn let_go(self, side: Side) -> Self {
        self.set(Control::Release(side), [1.0, 0.0, 0.0])
    }

    /// The pose at `time` on a smooth path through `keys`. Each is a time and the pose then.
    pub fn on_spline(keys: &[(f32, Self)], time: f32) -> Self {
        Self(std::array::from_fn(|control| {
            let keys: Vec<Key> =
                keys.iter().map(|&(time, pose)| Key { time, value: pose.0[control] }).collect();
            spline(&keys, time)
        }))
    }
}
