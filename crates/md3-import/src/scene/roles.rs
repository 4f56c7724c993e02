//! The bones that a player is built on.

use std::ops::{Index, IndexMut};

/// A limb's upper arm or thigh, and the shoulder or the hip that it starts at.
pub const UPPER: usize = 0;
/// A limb's forearm or shin, and the elbow or the knee that it starts at.
pub const LOWER: usize = 1;
/// A limb's hand or foot, and the wrist or the ankle that it starts at.
pub const END: usize = 2;

/// The nodes that are a limb's [`UPPER`], [`LOWER`] and [`END`] bones. A simple figure lacks the last one or two.
pub type LimbBones = [Option<usize>; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of Y on this side.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LimbKind {
    Arm,
    Leg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The first bone of the torso.
    Spine,
    Head,
    /// A limb's [`UPPER`], [`LOWER`] or [`END`] bone.
    Limb(LimbKind, Side, usize),
}

/// Each role, with its key in a recipe and its name in VRM.
const ROLES: [(Role, &str, &str); 14] = {
    use LimbKind::{Arm, Leg};
    use Side::{Left, Right};
    [
        (Role::Spine, "spine", "spine"),
        (Role::Head, "head", "head"),
        (Role::Limb(Arm, Left, UPPER), "left_upper_arm", "leftUpperArm"),
        (Role::Limb(Arm, Left, LOWER), "left_forearm", "leftLowerArm"),
        (Role::Limb(Arm, Left, END), "left_hand", "leftHand"),
        (Role::Limb(Arm, Right, UPPER), "right_upper_arm", "rightUpperArm"),
        (Role::Limb(Arm, Right, LOWER), "right_forearm", "rightLowerArm"),
        (Role::Limb(Arm, Right, END), "right_hand", "rightHand"),
        (Role::Limb(Leg, Left, UPPER), "left_thigh", "leftUpperLeg"),
        (Role::Limb(Leg, Left, LOWER), "left_shin", "leftLowerLeg"),
        (Role::Limb(Leg, Left, END), "left_foot", "leftFoot"),
        (Role::Limb(Leg, Right, UPPER), "right_thigh", "rightUpperLeg"),
        (Role::Limb(Leg, Right, LOWER), "right_shin", "rightLowerLeg"),
        (Role::Limb(Leg, Right, END), "right_foot", "rightFoot"),
    ]
};

impl Role {
    pub fn all() -> [Self; ROLES.len()] {
        ROLES.map(|(role, ..)| role)
    }

    /// The role's place in [`ROLES`].
    fn index(self) -> usize {
        match self {
            Self::Spine => 0,
            Self::Head => 1,
            Self::Limb(kind, side, bone) => 2 + 6 * kind as usize + 3 * side as usize + bone,
        }
    }

    /// The role's key in a recipe.
    pub fn key(self) -> &'static str {
        let (_, key, _) = ROLES[self.index()];
        key
    }

    pub fn vrm_name(self) -> &'static str {
        let (.., name) = ROLES[self.index()];
        name
    }
}

/// The node in each role, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Roles([Option<usize>; ROLES.len()]);

impl Roles {
    pub fn limb(&self, kind: LimbKind, side: Side) -> LimbBones {
        [UPPER, LOWER, END].map(|bone| self[Role::Limb(kind, side, bone)])
    }

    pub fn set_limb(&mut self, kind: LimbKind, side: Side, bones: LimbBones) {
        for (bone, node) in bones.into_iter().enumerate() {
            self[Role::Limb(kind, side, bone)] = node;
        }
    }

    /// The upper bones of the left and the right limb, if both are known.
    pub fn limb_roots(&self, kind: LimbKind) -> Option<[usize; 2]> {
        let [left, right] = Side::BOTH.map(|side| self[Role::Limb(kind, side, UPPER)]);
        Some([left?, right?])
    }

    /// Whether a node has a role.
    // Inlined into a loop, its fourteen tests each have LLVM copy that loop, and a release build takes many minutes.
    #[inline(never)]
    pub fn contains(&self, node: usize) -> bool {
        self.0.contains(&Some(node))
    }

    pub fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().flatten().copied()
    }
}

impl Index<Role> for Roles {
    type Output = Option<usize>;

    fn index(&self, role: Role) -> &Option<usize> {
        &self.0[role.index()]
    }
}

impl IndexMut<Role> for Roles {
    fn index_mut(&mut self, role: Role) -> &mut Option<usize> {
        &mut self.0[role.index()]
    }
}
