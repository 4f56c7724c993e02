//! The one rig that every character shares: controls, bones, and skinning.

mod pose;
mod skeleton;

use glam::{Vec3, vec3};

pub use self::pose::{Control, Pose};
pub use self::skeleton::{FOREGRIP, Skeleton};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes a point that is given for the left side to this side.
    pub fn mirror(self, point: Vec3) -> Vec3 {
        if self == Self::Left { point } else { vec3(point.x, -point.y, point.z) }
    }

    /// Takes a roll, a pitch and a yaw that are given for the left side to this side.
    pub fn mirror_turn(self, degrees: Vec3) -> Vec3 {
        if self == Self::Left { degrees } else { vec3(-degrees.x, degrees.y, -degrees.z) }
    }
}

/// A bone, and the space that its lofts are modelled in.
///
/// Everything is modelled upright, with straight limbs that hang down, each about its own Z axis.
///
/// | Bones | Z is measured from |
/// |---|---|
/// | The trunk and the legs | The floor |
/// | The arm | The shoulder |
/// | `Hand` | The wrist |
/// | `Head` | The top of the neck |
/// | `Wing` | Its root |
///
/// `Hip`, `Knee`, `Shoulder` and `Elbow` turn part of the way with their joint, which keeps its volume and carries its
/// armour.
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

/// The two bones that a vertex follows.
#[derive(Clone, Copy)]
pub struct Binding {
    pub first: Bone,
    pub second: Bone,
    /// The second bone's share, from 0 to 1.
    pub weight: f32,
}

impl Binding {
    /// Follows one bone alone.
    pub fn rigid(bone: Bone) -> Self {
        Self { first: bone, second: bone, weight: 0.0 }
    }
}

/// A character's measurements. The points are on its left side, as it stands straight on the floor.
pub struct Proportions {
    pub hip: Vec3,
    pub knee_height: f32,
    pub ankle_height: f32,
    /// How far the ball of the foot is ahead of the ankle.
    pub ankle_to_ball: f32,
    /// The height of `tag_torso`.
    pub waist_height: f32,
    pub shoulder: Vec3,
    pub upper_arm_length: f32,
    pub forearm_length: f32,
    /// The middle of the closed fist, measured from the wrist.
    pub fist: Vec3,
    /// The top of the neck.
    pub neck: Vec3,
    /// Where the weapon's grip is held, measured from the waist.
    pub weapon_grip: Vec3,
    /// How much farther out than its hip each foot stands.
    pub straddle: f32,
    /// How far the body rolls over each step, in degrees. A heavy character lumbers.
    pub swagger: f32,
}
