//! The part of the body that each node belongs to. Posing moves each part as a whole, so it does not matter how
//! the file's nodes hang together.

use super::limb::Limb;
use super::search::Anatomy;
use super::skeleton::Skeleton;
use crate::scene::{END, LOWER, LimbKind, Role, Scene, Side, UPPER};

/// How far below the head's joint a bone that hangs from the neck may be, and still be part of the face, in units.
const JAW_DEPTH: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Pelvis,
    /// From the waist to the chest.
    Belly,
    Chest,
    Head,
    /// A limb's upper, lower or end bone, and what hangs from it.
    Limb(LimbKind, Side, usize),
}

impl Segment {
    pub fn is_above_waist(self) -> bool {
        self != Self::Pelvis && !self.is_leg()
    }

    pub fn is_arm(self) -> bool {
        matches!(self, Self::Limb(LimbKind::Arm, ..))
    }

    pub fn is_leg(self) -> bool {
        matches!(self, Self::Limb(LimbKind::Leg, ..))
    }
}

/// What each of the scene's nodes is part of.
pub struct Division {
    pub segments: Vec<Segment>,
    /// Whether a node only hangs from the trunk or the head, as a cape, a tail or hair does.
    pub is_accessory: Vec<bool>,
}

/// A bone with no role is part of what its parent is.
pub fn divide(scene: &Scene, skeleton: &Skeleton, anatomy: &Anatomy, limbs: &[&Limb]) -> Division {
    let leads_to_a_role = skeleton.marks(anatomy.roles.nodes().flat_map(|bone| skeleton.lineage(bone)));
    let starts = segment_starts(skeleton, anatomy, limbs, &leads_to_a_role);
    let mut segments = vec![Segment::Pelvis; scene.nodes.len()];
    let mut is_accessory = vec![false; scene.nodes.len()];
    for &bone in &skeleton.bones {
        let inherited = skeleton.parent[bone].map(|parent| segments[parent]);
        segments[bone] = starts[bone].or(inherited).unwrap_or(Segment::Pelvis);
        is_accessory[bone] = !leads_to_a_role[bone] && !matches!(segments[bone], Segment::Limb(..));
    }
    let is_bone = skeleton.marks(skeleton.bones.iter().copied());
    for (node, parent) in scene.children_and_parents().filter(|&(node, _)| !is_bone[node]) {
        segments[node] = segments[parent];
        is_accessory[node] = is_accessory[parent];
    }
    Division { segments, is_accessory }
}

/// For each node, the segment that starts at it, if one does.
fn segment_starts(
    skeleton: &Skeleton,
    anatomy: &Anatomy,
    limbs: &[&Limb],
    leads_to_a_role: &[bool],
) -> Vec<Option<Segment>> {
    let mut starts = vec![None; leads_to_a_role.len()];
    let trunk = [
        (Some(anatomy.chest), Segment::Chest),
        (anatomy.roles[Role::Spine], Segment::Belly),
        (anatomy.roles[Role::Head], Segment::Head),
    ];
    for (bone, segment) in trunk {
        if let Some(bone) = bone {
            starts[bone] = Some(segment);
        }
    }
    for limb in limbs {
        for place in [UPPER, LOWER] {
            if let Some(bone) = limb.bones[place] {
                starts[bone] = Some(Segment::Limb(limb.kind, limb.side, place));
            }
        }
        for bone in limb.end_bones(skeleton) {
            starts[bone] = Some(Segment::Limb(limb.kind, limb.side, END));
        }
    }
    // A loose bone of the jaw may have been hung from the neck.
    if let Some(head) = anatomy.roles[Role::Head] {
        let neck = skeleton.lineage(head).skip(1).take_while(|&bone| bone != anatomy.chest);
        for &bone in neck.flat_map(|bone| &skeleton.children[bone]) {
            if !leads_to_a_role[bone] && skeleton.under[bone].center().z > skeleton.joints[head].z - JAW_DEPTH
            {
                starts[bone].get_or_insert(Segment::Head);
            }
        }
    }
    starts
}
