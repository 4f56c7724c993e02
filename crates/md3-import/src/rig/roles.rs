//! The bones that a player is built on.

use std::ops::{Index, IndexMut};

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
    /// A limb's upper, lower or end bone: 0, 1 or 2.
    Limb(LimbKind, Side, usize),
}

/// Each role's key in a recipe, and its name in VRM.
const NAMES: [(&str, &str); 14] = [
    ("spine", "spine"),
    ("head", "head"),
    ("left_upper_arm", "leftUpperArm"),
    ("left_forearm", "leftLowerArm"),
    ("left_hand", "leftHand"),
    ("right_upper_arm", "rightUpperArm"),
    ("right_forearm", "rightLowerArm"),
    ("right_hand", "rightHand"),
    ("left_thigh", "leftUpperLeg"),
    ("left_shin", "leftLowerLeg"),
    ("left_foot", "leftFoot"),
    ("right_thigh", "rightUpperLeg"),
    ("right_shin", "rightLowerLeg"),
    ("right_foot", "rightFoot"),
];

impl Role {
    pub const ALL: [Self; NAMES.len()] = {
        let mut all = [Self::Spine; NAMES.len()];
        all[1] = Self::Head;
        let mut bone = 0;
        while bone < 12 {
            let kind = if bone < 6 { LimbKind::Arm } else { LimbKind::Leg };
            all[2 + bone] = Self::Limb(kind, Side::BOTH[bone / 3 % 2], bone % 3);
            bone += 1;
        }
        all
    };

    fn index(self) -> usize {
        match self {
            Self::Spine => 0,
            Self::Head => 1,
            Self::Limb(kind, side, bone) => 2 + 6 * kind as usize + 3 * side as usize + bone,
        }
    }

    pub fn key(self) -> &'static str {
        NAMES[self.index()].0
    }

    pub fn vrm_name(self) -> &'static str {
        NAMES[self.index()].1
    }
}

/// The node in each role, where there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Roles([Option<usize>; NAMES.len()]);

impl Roles {
    pub fn limb(&self, kind: LimbKind, side: Side) -> [Option<usize>; 3] {
        [0, 1, 2].map(|bone| self[Role::Limb(kind, side, bone)])
    }

    pub fn set_limb(&mut self, kind: LimbKind, side: Side, bones: [Option<usize>; 3]) {
        (0..3).for_each(|bone| self[Role::Limb(kind, side, bone)] = bones[bone]);
    }

    /// Whether a node has a role. Inlined into a loop, its fourteen tests each have LLVM copy that loop, and a
    /// release build takes many minutes.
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
