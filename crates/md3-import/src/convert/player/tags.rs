//! Where the tags are in each frame.
//!
//! Their axes come from how far a bone has rotated from rest, and never from the bone's own, so roll does not matter.

use md3::Animation;
use md3::glam::{Affine3A, Vec3};

use crate::math::{Quat, clamp_rotation, rotation_of, tag_transform};
use crate::motion::{Motion, Rows, is_death};
use crate::rig::Rig;
use crate::scene::{Pose, Scene, Side, TAG_HEAD, TAG_TORSO};

/// The most that the skin is twisted between the spine and `tag_torso`.
const MAX_TWIST_DEGREES: f32 = 55.0;
/// The share of the legs' lean and sway that they pass on to the torso, and so to the gun.
const LEAN_SHARE: f32 = 0.4;
/// The most that the legs lean the torso, in motion and at rest.
const MAX_LEAN_DEGREES: f32 = 6.0;
const MAX_IDLE_LEAN_DEGREES: f32 = 2.0;
/// The most that the gun strays from straight ahead while it is aimed.
const MAX_KICK_DEGREES: f32 = 5.0;

/// A point that a node carries.
#[derive(Clone, Copy)]
pub struct Anchor {
    node: usize,
    /// Where the point is at rest.
    pub rest: Vec3,
}

/// How a player's three tags follow its bones.
pub struct TagRig<'a> {
    pub rig: &'a Rig,
    pub waist: Anchor,
    pub neck: Anchor,
    grip: Anchor,
    /// The spine's usual rotation. The waist's seam is stored so rotated, and so is twisted least in the usual rows.
    posture: Quat,
    /// The hand's rotation in the first frame of `TORSO_STAND`.
    aiming_hand: Quat,
}

/// The three tags in one frame, in character space.
#[derive(Clone, Copy)]
pub struct TagPose {
    pub torso: Affine3A,
    pub head: Affine3A,
    pub weapon: Affine3A,
}

impl<'a> TagRig<'a> {
    pub fn new(scene: &Scene, rig: &'a Rig, rows: &Rows) -> Self {
        // A node that the artist made for a tag gives its place, and carries it if that node is on the body.
        let anchor = |tag: Option<usize>, bone: usize, usual_place: Vec3| {
            let Some(tag) = tag else { return Anchor { node: bone, rest: usual_place } };
            let is_on_body = scene.ancestors(tag).any(|node| node == rig.pelvis || rig.roles.contains(node));
            Anchor { node: if is_on_body { tag } else { bone }, rest: rig.rest.origin(tag) }
        };
        let neck = rig.head().map_or(rig.shoulders(&rig.rest), |head| rig.rest.origin(head));
        let gun_arm = rig.arm(Side::Right);
        let grip = anchor(rig.socket, gun_arm.last(), gun_arm.grip);
        let postures = [Animation::LegsIdle, Animation::LegsRun, Animation::TorsoStand].map(|row| {
            Quat::mean(rows[&row].motion.poses.iter().map(|pose| rig.rotation_from_rest(pose, rig.spine)))
        });
        Self {
            rig,
            waist: anchor(scene.tag(TAG_TORSO), rig.spine, rig.rest.origin(rig.spine)),
            neck: anchor(scene.tag(TAG_HEAD), rig.head().unwrap_or(rig.chest), neck),
            grip,
            posture: Quat::mean(postures.into_iter()),
            aiming_hand: rig.rotation_from_rest(&rows[&Animation::TorsoStand].motion.poses[0], grip.node),
        }
    }

    /// The transform from rest to the space of `tag_torso`, for what is pinned there.
    pub fn waist_seam(&self) -> Affine3A {
        self.posture.to_affine() * Affine3A::from_translation(-self.waist.rest)
    }

    /// The transform from rest to the space of `tag_head`.
    pub fn neck_seam(&self) -> Affine3A {
        Affine3A::from_translation(-self.neck.rest)
    }

    /// The tags in each frame of a row.
    pub fn poses(&self, row: Animation, motion: &Motion) -> Vec<TagPose> {
        let rig = self.rig;
        let mean_spine = Quat::mean(motion.poses.iter().map(|pose| self.spine_rotation(pose)));
        let tag_pose = |pose: &Pose| {
            let placed = |anchor: Anchor, rotation: Quat| {
                let origin = rig.transform_from_rest(pose, anchor.node).transform_point3(anchor.rest);
                rotation.normalize().then_translate(origin)
            };
            let torso = self.torso_rotation(row, pose, mean_spine);
            TagPose {
                torso: placed(self.waist, torso),
                head: placed(self.neck, rig.rotation_from_rest(pose, rig.head().unwrap_or(rig.chest))),
                weapon: placed(self.grip, self.gun_rotation(row, pose, &motion.poses[0], torso)),
            }
        };
        motion.poses.iter().map(tag_pose).collect()
    }

    /// How far the spine is rotated from its usual posture.
    fn spine_rotation(&self, pose: &Pose) -> Quat {
        self.rig.rotation_from_rest(pose, self.rig.spine) * self.posture.inverse()
    }

    /// `mean_spine` is the spine's mean rotation over the row.
    fn torso_rotation(&self, row: Animation, pose: &Pose, mean_spine: Quat) -> Quat {
        let spine = self.spine_rotation(pose);
        let share_of = |rotation: Quat| Quat::IDENTITY.slerp(rotation, LEAN_SHARE);
        let sway = || share_of(spine * mean_spine.inverse());
        let wanted = if is_death(row) {
            spine
        } else if row.moves_torso() {
            // A torso is stored upright, with all the rotation that its clip gives it, so that its aim is kept.
            Quat::IDENTITY
        } else if row == Animation::LegsIdle {
            clamp_rotation(sway(), Quat::IDENTITY, MAX_IDLE_LEAN_DEGREES)
        } else {
            let lean = share_of(Quat::from_rotation_arc(Vec3::Z, (mean_spine * Vec3::Z).normalize()));
            clamp_rotation(sway() * lean, Quat::IDENTITY, MAX_LEAN_DEGREES)
        };
        clamp_rotation(wanted, spine, MAX_TWIST_DEGREES)
    }

    /// `first_pose` is the row's first, and `torso` the rotation of `tag_torso` in this one.
    fn gun_rotation(&self, row: Animation, pose: &Pose, first_pose: &Pose, torso: Quat) -> Quat {
        if self.rig.is_socket_aimed {
            return rotation_of(tag_transform(pose.nodes[self.grip.node]));
        }
        let hand = self.rig.rotation_from_rest(pose, self.grip.node);
        match row {
            Animation::TorsoStand | Animation::TorsoAttack => {
                let kick = hand * self.rig.rotation_from_rest(first_pose, self.grip.node).inverse();
                torso * clamp_rotation(kick, Quat::IDENTITY, MAX_KICK_DEGREES)
            }
            Animation::TorsoDrop | Animation::TorsoRaise => hand * self.aiming_hand.inverse(),
            _ => hand * self.rig.arm(Side::Right).grip_axes,
        }
    }
}
