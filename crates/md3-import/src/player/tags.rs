//! Where the tags are in each frame.
//!
//! Their axes come from how far a bone has turned from rest, and never from the bone's own, so roll does not matter.

use md3::Animation;
use md3::glam::{Affine3A, Quat, Vec3};

use crate::math::{mean_rotation, rotation_of, tag_of, within};
use crate::motion::{Motion, Rows, is_death};
use crate::pose::Pose;
use crate::rig::{Rig, Side};
use crate::scene::Scene;

/// The most that the skin is wrung between the spine and `tag_torso`, in degrees.
const MOST_TWIST: f32 = 55.0;
/// The share of the legs' lean and sway that they pass on to the torso, and the most that it may come to. The
/// gun goes with it.
const LEAN_SHARE: f32 = 0.4;
const MOST_LEAN: f32 = 6.0;
/// The most that the gun strays from straight ahead while it is aimed.
const MOST_KICK: f32 = 5.0;

/// A point that a node carries.
#[derive(Clone, Copy)]
pub struct Anchor {
    node: usize,
    pub rest: Vec3,
}

pub struct Joints<'a> {
    rig: &'a Rig,
    pub waist: Anchor,
    pub neck: Anchor,
    grip: Anchor,
    /// The spine's usual turn. The waist's seam is stored so turned, and so is wrung least in the usual rows.
    posture: Quat,
    /// The hand's turn in the first frame of `TORSO_STAND`.
    aiming: Quat,
}

/// The three tags in one frame, in character space.
#[derive(Clone, Copy)]
pub struct Placement {
    pub torso: Affine3A,
    pub head: Affine3A,
    pub weapon: Affine3A,
}

impl<'a> Joints<'a> {
    pub fn new(scene: &Scene, rig: &'a Rig, rows: &Rows) -> Self {
        let anchor = |tag: Option<usize>, bone: usize, rest: Vec3| {
            let is_on_body = |&tag: &usize| {
                scene.ancestors(tag).any(|node| node == rig.pelvis || rig.roles.contains(node))
            };
            Anchor {
                node: tag.filter(is_on_body).unwrap_or(bone),
                rest: tag.map_or(rest, |tag| rig.rest.origin(tag)),
            }
        };
        let (head, hand) = (rig.head().unwrap_or(rig.chest), rig.arm(Side::Right));
        let neck = rig.head().map_or(rig.shoulders(&rig.rest), |head| rig.rest.origin(head));
        let usual = [Animation::LegsIdle, Animation::LegsRun, Animation::TorsoStand];
        let posture =
            |row| mean_rotation(rows[&row].motion.poses.iter().map(|pose| rig.turn(pose, rig.spine)));
        let grip = anchor(rig.socket, hand.last(), hand.grip);
        Self {
            rig,
            waist: anchor(scene.tag("tag_torso"), rig.spine, rig.rest.origin(rig.spine)),
            neck: anchor(scene.tag("tag_head"), head, neck),
            grip,
            posture: mean_rotation(usual.into_iter().map(posture)),
            aiming: rig.turn(&rows[&Animation::TorsoStand].motion.poses[0], grip.node),
        }
    }

    /// From rest to the space of `tag_torso`, for what is pinned there.
    pub fn waist_seam(&self) -> Affine3A {
        Affine3A::from_quat(self.posture) * Affine3A::from_translation(-self.waist.rest)
    }

    /// From rest to the space of `tag_head`.
    pub fn neck_seam(&self) -> Affine3A {
        Affine3A::from_translation(-self.neck.rest)
    }

    pub fn place(&self, row: Animation, motion: &Motion) -> Vec<Placement> {
        let rig = self.rig;
        let spine = |pose: &Pose| rig.turn(pose, rig.spine) * self.posture.inverse();
        let mean = mean_rotation(motion.poses.iter().map(spine));
        let tilt = Quat::from_rotation_arc(Vec3::Z, (mean * Vec3::Z).normalize());
        let lean =
            if row == Animation::LegsIdle { Quat::IDENTITY } else { Quat::IDENTITY.slerp(tilt, LEAN_SHARE) };
        let first_grip = rig.turn(&motion.poses[0], self.grip.node);
        let place = |pose: &Pose| {
            let at = |anchor: Anchor, turn: Quat| {
                Affine3A::from_rotation_translation(
                    turn.normalize(),
                    rig.motion(pose, anchor.node).transform_point3(anchor.rest),
                )
            };
            // A torso is stored upright, with all the turn that its clip gives it, so that its aim is kept.
            let torso = match row {
                _ if is_death(row) => spine(pose),
                _ if row.moves_torso() => Quat::IDENTITY,
                _ => {
                    let sway = Quat::IDENTITY.slerp(spine(pose) * mean.inverse(), LEAN_SHARE);
                    within(
                        sway * lean,
                        Quat::IDENTITY,
                        if row == Animation::LegsIdle { 2.0 } else { MOST_LEAN },
                    )
                }
            };
            let torso = within(torso, spine(pose), MOST_TWIST);
            let hand = rig.turn(pose, self.grip.node);
            let gun = match row {
                _ if rig.has_own_aim => rotation_of(tag_of(pose.nodes[self.grip.node])),
                Animation::TorsoStand | Animation::TorsoAttack => {
                    torso * within(hand * first_grip.inverse(), Quat::IDENTITY, MOST_KICK)
                }
                Animation::TorsoDrop | Animation::TorsoRaise => hand * self.aiming.inverse(),
                _ => hand * rig.arm(Side::Right).grip_axes,
            };
            let head = rig.turn(pose, rig.head().unwrap_or(rig.chest));
            Placement { torso: at(self.waist, torso), head: at(self.neck, head), weapon: at(self.grip, gun) }
        };
        motion.poses.iter().map(place).collect()
    }
}
