//! The one rig that every character shares: controls, bones, and skinning.

mod pose;
mod skeleton;

use glam::{Vec3, vec3};
pub use pose::{Control, Pose};
pub use skeleton::{FOREGRIP, Skeleton};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes a point given for the left side to this side.
    pub fn mirror(self, point: Vec3) -> Vec3 {
        if self == Self::Left { point } else { vec3(point.x, -point.y, point.z) }
    }

    /// The same for roll, pitch and yaw.
    pub fn mirror_turn(self, degrees: Vec3) -> Vec3 {
        if self == Self::Left { degrees } else { vec3(-degrees.x, degrees.y, -degrees.z) }
    }
}

/// Everything is modelled upright, with straight limbs hanging down. The trunk and the legs measure z from the
/// floor, each about its own axis; the arm measures from the shoulder, the hand from the wrist, and the head
/// from the top of the neck; a wing measures from its root. `Hip`, `Knee`, `Shoulder` and `Elbow` turn part of the way with their joint, which
/// keeps its volume and carries its armour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bone {
    Pelvis,
    Waist,
    Chest,
    Head,
    Hip,
    Thigh,
    Knee,
    Shin,
    Foot,
    Toe,
    Wing,
    Shoulder,
    UpperArm,
    Elbow,
    Forearm,
    Hand,
}

impl Bone {
    const COUNT: usize = Self::Hand as usize + 1;

    /// Whether armour on this bone slides over the rest of the body.
    pub fn slides(self) -> bool {
        matches!(self, Self::Hip | Self::Knee | Self::Wing | Self::Shoulder)
    }
}

/// A character's proportions. Points are on its left side, standing straight on the floor.
pub struct Build {
    pub hip: Vec3,
    pub knee_height: f32,
    pub ankle_height: f32,
    /// From the ankle forward to the ball of the foot.
    pub ball: f32,
    /// The height of `tag_torso`.
    pub waist_height: f32,
    pub shoulder: Vec3,
    pub upper_arm: f32,
    pub forearm: f32,
    /// The middle of the closed fist, from the wrist.
    pub fist: Vec3,
    pub neck: Vec3,
    /// Where the weapon's grip is held, from the waist.
    pub hold: Vec3,
    /// How much wider than the hips the feet stand.
    pub straddle: f32,
    /// How far the body rolls over each step, in degrees: a heavy one lumbers.
    pub swagger: f32,
}
