//! The biped in a scene: its bones, its measurements, and the space in which it stands.
//!
//! *Character space* is Quake's, with the character at rest facing +X, [`HEIGHT`] tall, and standing on z = 0
//! under its hips.

mod bind_pose;
mod limb;
mod limb_bones;
pub mod props;
mod roles;
mod search;
mod skeleton;

use md3::glam::{Affine3A, Mat3, Quat, Vec3};

pub use self::limb::Limb;
pub use self::roles::{LimbKind, Role, Roles, Side};
use self::search::{Biped, Search};
use self::skeleton::Skeleton;
use crate::math::{range, rotation_of, tag_of};
use crate::pose::Pose;
use crate::scene::{Scene, Triangle};

/// A Quake 3 player's height.
pub const HEIGHT: f32 = 56.0;

/// glTF's own up comes first. The others are for files whose exporter forgot to turn them.
const UPS: [Vec3; 6] = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::NEG_Y];

/// The part of the body that a node belongs to. Posing moves each part as a whole, so it does not matter how the
/// file's nodes hang together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Segment {
    Pelvis,
    /// From the waist to the chest.
    Belly,
    Chest,
    Head,
    Limb(LimbKind, Side, usize),
}

impl Segment {
    pub fn is_above_waist(self) -> bool {
        !matches!(self, Self::Pelvis | Self::Limb(LimbKind::Leg, ..))
    }
}

/// What the recipe or the file has settled already.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub roles: Roles,
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
}

pub struct Rig {
    pub roles: Roles,
    pub pelvis: usize,
    pub spine: usize,
    pub chest: usize,
    /// In the scene's space.
    pub up: Vec3,
    pub forward: Vec3,
    /// What showed which way it faces.
    pub evidence: &'static str,
    /// From the scene's space to character space.
    pub space: Affine3A,
    pub rest: Pose,
    rest_inverses: Vec<Affine3A>,
    /// For each node.
    pub segments: Vec<Segment>,
    /// For each node, whether it only hangs from the trunk or the head, as a cape, a tail or hair does.
    pub is_trimming: Vec<bool>,
    arms: [Limb; 2],
    legs: [Limb; 2],
    /// How far the trunk reaches forward, and to either side.
    pub girth: [f32; 2],
    /// The node that the artist made for a weapon: `tag_weapon`, or an empty bone in the right hand.
    pub socket: Option<usize>,
    /// Whether the socket's axes are a gun's, and not just those that it was made with.
    pub has_own_aim: bool,
}

impl Rig {
    /// Looks at only `triangles`. The error says why it is no biped.
    pub fn find(scene: &Scene, triangles: &[Triangle], hints: &Hints) -> Result<Self, &'static str> {
        let rest = Pose::rest(scene, Affine3A::IDENTITY);
        let mut first_fault = None;
        for pose in bind_pose::bind_pose(scene, &rest).into_iter().chain([rest]) {
            let Some(skeleton) = Skeleton::new(scene, &pose, triangles, &hints.roles) else { continue };
            for up in hints.up.map_or(UPS.to_vec(), |up| vec![up]) {
                let forward = hints.forward.filter(|forward| forward.dot(up) == 0.0);
                match (Search { skeleton: &skeleton, given: &hints.roles, up, forward }).run() {
                    Ok(biped) => {
                        return Self::measure(scene, triangles, pose, &skeleton, &biped)
                            .ok_or("it has no size");
                    }
                    Err(fault) => first_fault = first_fault.or(Some(fault)),
                }
            }
        }
        Err(first_fault.unwrap_or("it has no surface"))
    }

    fn measure(
        scene: &Scene,
        triangles: &[Triangle],
        mut rest: Pose,
        found: &Skeleton,
        biped: &Biped,
    ) -> Option<Self> {
        let Biped { roles, pelvis, chest, up, forward, evidence } = *biped;
        let thighs = [
            roles[Role::Limb(LimbKind::Leg, Side::Left, 0)]?,
            roles[Role::Limb(LimbKind::Leg, Side::Right, 0)]?,
        ];
        let floor = range(thighs.map(|thigh| found.under[thigh].span(up)[0]))[0];
        let hips = found.joints[thighs[0]].lerp(found.joints[thighs[1]], 0.5);
        let scale = HEIGHT / (found.whole().span(up)[1] - floor);
        let turn = Mat3::from_cols(forward, up.cross(forward), up).transpose() * scale;
        let space =
            Affine3A::from_mat3(turn) * Affine3A::from_translation(up * (hips.dot(up) - floor) - hips);
        rest.transform(space);
        if !(scale.is_normal() && rest.nodes.iter().all(Affine3A::is_finite)) {
            return None;
        }

        let skeleton = Skeleton::new(scene, &rest, triangles, &roles)?;
        let limbs = |kind| Side::BOTH.map(|side| Limb::new(&skeleton, kind, side, roles.limb(kind, side)));
        let inverse =
            |node: &Affine3A| Some(node.inverse()).filter(Affine3A::is_finite).unwrap_or(Affine3A::IDENTITY);
        let mut rig = Self {
            roles,
            pelvis,
            spine: roles[Role::Spine]?,
            chest,
            up,
            forward,
            evidence,
            space,
            rest_inverses: rest.nodes.iter().map(inverse).collect(),
            rest,
            segments: vec![Segment::Pelvis; scene.nodes.len()],
            is_trimming: vec![false; scene.nodes.len()],
            arms: limbs(LimbKind::Arm),
            legs: limbs(LimbKind::Leg),
            girth: [0.0; 2],
            socket: None,
            has_own_aim: false,
        };
        rig.divide(scene, &skeleton);
        rig.find_socket(scene, &skeleton);
        let trunk = || skeleton.lineage(chest).chain([pelvis]).flat_map(|bone| &skeleton.points[bone]);
        rig.girth = [
            range(trunk().map(|point| point.x))[1].max(0.0),
            range(trunk().map(|point| point.y.abs()))[1].max(0.0),
        ];
        Some(rig)
    }

    /// Gives every node its segment.
    fn divide(&mut self, scene: &Scene, skeleton: &Skeleton) {
        let mut own = vec![None; scene.nodes.len()];
        own[self.chest] = Some(Segment::Chest);
        own[self.spine] = Some(Segment::Belly);
        self.head().into_iter().for_each(|head| own[head] = Some(Segment::Head));
        for limb in self.arms.iter().chain(&self.legs) {
            let ends = limb.end_bones(skeleton).into_iter().map(|bone| (2, bone));
            for (at, bone) in (0..2).filter_map(|at| Some((at, limb.bones[at]?))).chain(ends) {
                own[bone] = Some(Segment::Limb(limb.kind, limb.side, at));
            }
        }
        let (mut is_bone, mut is_frame) = (vec![false; own.len()], vec![false; own.len()]);
        self.roles.nodes().flat_map(|bone| skeleton.lineage(bone)).for_each(|bone| is_frame[bone] = true);
        // A loose bone of the jaw may have been hung from the neck.
        if let Some(head) = self.head() {
            let neck = skeleton.lineage(head).skip(1).take_while(|&bone| bone != self.chest);
            for &bone in neck.flat_map(|bone| &skeleton.children[bone]).filter(|&&bone| !is_frame[bone]) {
                let is_face = skeleton.under[bone].center().z > skeleton.joints[head].z - 1.5;
                own[bone] = own[bone].or(is_face.then_some(Segment::Head));
            }
        }
        for &bone in &skeleton.bones {
            let inherited = skeleton.parent[bone].map(|parent| self.segments[parent]);
            self.segments[bone] = own[bone].or(inherited).unwrap_or(Segment::Pelvis);
            self.is_trimming[bone] = !is_frame[bone] && !matches!(self.segments[bone], Segment::Limb(..));
            is_bone[bone] = true;
        }
        for (node, parent) in (0..own.len()).filter_map(|node| Some((node, scene.nodes[node].parent?))) {
            if !is_bone[node] {
                (self.segments[node], self.is_trimming[node]) =
                    (self.segments[parent], self.is_trimming[parent]);
            }
        }
    }

    fn find_socket(&mut self, scene: &Scene, skeleton: &Skeleton) {
        let (tag, hand) = (scene.tag("tag_weapon"), &mut self.arms[Side::Right as usize]);
        let is_in_hand = |node: usize| {
            matches!(self.segments[node], Segment::Limb(LimbKind::Arm, Side::Right, _))
                && self.rest.origin(node).distance(hand.grip) < 0.4 * hand.length()
        };
        let is_socket = |&node: &usize| {
            skeleton.words[node].has("*slot *socket weapon* grip attach*")
                && scene.nodes[node].is_joint
                && is_in_hand(node)
        };
        self.socket = tag.or_else(|| (0..scene.nodes.len()).find(is_socket));
        if let Some(socket) = self.socket.filter(|&socket| is_in_hand(socket)) {
            let axes = rotation_of(tag_of(self.rest.nodes[socket]));
            self.has_own_aim = tag.is_some() && axes.angle_between(hand.grip_axes) < 60_f32.to_radians();
            hand.grip = self.rest.origin(socket);
            hand.grip_axes = if self.has_own_aim { axes } else { hand.grip_axes };
        }
    }

    pub fn head(&self) -> Option<usize> {
        self.roles[Role::Head]
    }

    pub fn arm(&self, side: Side) -> &Limb {
        &self.arms[side as usize]
    }

    pub fn leg(&self, side: Side) -> &Limb {
        &self.legs[side as usize]
    }

    /// From where a node is at rest to where it is in a pose.
    pub fn motion(&self, pose: &Pose, node: usize) -> Affine3A {
        pose.nodes[node] * self.rest_inverses[node]
    }

    /// How far a node has turned from rest. The bone's own axes cancel out.
    pub fn turn(&self, pose: &Pose, node: usize) -> Quat {
        rotation_of(self.motion(pose, node))
    }

    /// The middle of the hip joints.
    pub fn hips(&self, pose: &Pose) -> Vec3 {
        pose.origin(self.legs[0].root()).lerp(pose.origin(self.legs[1].root()), 0.5)
    }

    pub fn shoulders(&self, pose: &Pose) -> Vec3 {
        pose.origin(self.arms[0].root()).lerp(pose.origin(self.arms[1].root()), 0.5)
    }

    /// A wrist or an ankle.
    pub fn end(&self, pose: &Pose, limb: &Limb) -> Vec3 {
        self.motion(pose, limb.last()).transform_point3(limb.joints[2])
    }
}
