//! `TORSO_` rows posed on the skeleton. Lengths are in arms, so they suit any build.

use std::f32::consts::TAU;

use md3::glam::{Affine3A, Quat, Vec3, vec3};

use super::posing::Puppet;
use super::{Motion, ease};
use crate::math::turn;
use crate::pose::Pose;
use crate::rig::{LimbKind, Segment, Side};

/// Where the left fist holds a gun, in units from the right one.
const FOREGRIP: Vec3 = vec3(5.5, 0.4, -0.4);

/// Takes a direction that is given for the left side to either.
pub(super) fn sided(side: Side, [ahead, out, up]: [f32; 3]) -> Vec3 {
    vec3(ahead, out * side.sign(), up)
}

impl Puppet<'_> {
    /// At rest with the chest turned, and the head still looking ahead.
    fn twisted(&self, pitch: f32, yaw: f32) -> Pose {
        let mut pose = self.rig.rest.clone();
        self.turn_waist(&mut pose, turn([0.0, 0.0, 0.3 * yaw]));
        self.turn_chest(&mut pose, turn([0.0, pitch, 0.7 * yaw]));
        self.turn_head(&mut pose, turn([0.0, pitch, yaw]).inverse());
        pose
    }

    /// Puts a fist at `grip`, with its fingers along the X axis of `aim` and its thumb up.
    fn grasp(&self, pose: &mut Pose, side: Side, grip: Vec3, aim: Quat) {
        let arm = self.rig.arm(side);
        let hand = aim * arm.grip_axes.inverse();
        let wrist = grip - hand * (arm.grip - arm.joints[2]);
        self.reach(pose, arm, wrist, sided(side, [-0.3, 0.6, -1.0]), Some(hand));
        self.close_hand(pose, side, 1.0);
    }

    /// Puts a wrist forward, outward and up from its shoulder, with the hand in line with the forearm.
    pub(super) fn hold_out(&self, pose: &mut Pose, side: Side, offset: [f32; 3], fist: f32) {
        let (arm, chest) = (self.rig.arm(side), self.rig.turn(pose, self.rig.chest));
        let mut offset = sided(side, offset) * arm.length();
        // A low hand must clear a body that is wider than its shoulders.
        let lowness = (-offset.z / arm.length()).clamp(0.0, 1.0);
        offset.y += side.sign()
            * lowness
            * (self.rig.girth[1] - arm.joints[0].y.abs()).clamp(0.0, 0.7 * arm.length());
        let pole = chest * sided(side, [-0.8, 0.4, -0.6]);
        self.reach(pose, arm, pose.origin(arm.root()) + chest * offset, pole, None);
        self.close_hand(pose, side, fist);
    }

    /// Holding a gun level: in both hands, if the left can reach it round the body.
    pub fn aim(&self) -> Pose {
        let (right, left) = (self.rig.arm(Side::Right), self.rig.arm(Side::Left));
        let mut pose = self.twisted(4.0, -28.0);
        let mut grip = pose.origin(right.root()) + vec3(0.68, 0.1, -0.36) * right.length();
        grip.x = grip.x.max(self.rig.girth[0] + 2.0);
        let reach = left.length() + 0.4 * left.end_length;
        // Hands that are longer than the way between the grips would hide the gun.
        let has_room = left.bones[1].is_some() && left.end_length < 1.4 * FOREGRIP.x;
        if has_room && pose.origin(left.root()).distance(grip + FOREGRIP) < reach {
            self.grasp(&mut pose, Side::Right, grip, Quat::IDENTITY);
            self.grasp(&mut pose, Side::Left, grip + FOREGRIP, turn([-35.0, -8.0, -38.0]));
            return pose;
        }
        let mut pose = self.twisted(2.0, 10.0);
        let wrist = if right.bones[1].is_some() { vec3(0.82, -0.12, -0.28) } else { vec3(1.0, -0.15, -0.05) };
        let grip = pose.origin(right.root()) + wrist * right.length() + Vec3::X * 0.48 * right.end_length;
        self.grasp(&mut pose, Side::Right, grip, Quat::IDENTITY);
        self.hold_out(&mut pose, Side::Left, [0.25, 0.25, -0.8], 0.7);
        pose
    }

    /// The chest and the arms of a pose, raised by degrees. The head stays level.
    fn raised(&self, still: &Pose, chest: f32, arms: f32) -> Pose {
        let mut pose = still.clone();
        self.turn_chest(&mut pose, turn([0.0, -chest, 0.0]));
        self.turn_head(&mut pose, turn([0.0, 0.7 * chest, 0.0]));
        // A free arm that hangs is left to hang.
        let is_held_up = |side| {
            self.rig.end(still, self.rig.arm(side)).x
                > self.rig.shoulders(still).x + 0.45 * self.rig.arm(side).length()
        };
        for side in Side::BOTH.into_iter().filter(|&side| side == Side::Right || is_held_up(side)) {
            self.turn_arm(&mut pose, side, turn([0.0, chest - arms, 0.0]));
        }
        pose
    }

    pub fn breathe(&self, still: &Pose) -> Motion {
        Motion::cycle(12, 8.0, |phase| {
            self.raised(still, 1.5 * (TAU * phase).sin(), 0.6 * (TAU * phase).sin())
        })
    }

    /// The first frame is the shot itself, so the muzzle is still on its line for the flash.
    pub fn recoil(&self, aiming: &Pose) -> Motion {
        Motion::once(6, 15.0, |time| {
            let [force] = ease(&[(0.0, [0.0]), (0.2, [1.0]), (1.0, [0.0])], time);
            let mut pose = self.raised(aiming, 6.0 * force, 5.0 * force);
            let back = Affine3A::from_translation(Vec3::X * -0.7 * force);
            self.move_segments(&mut pose, back, |segment| {
                matches!(segment, Segment::Limb(LimbKind::Arm, ..))
            });
            pose
        })
    }

    /// Lowers the gun of `aiming`.
    pub fn lower(&self, aiming: &Pose, frames: usize) -> Motion {
        Motion::once(frames, 20.0, |time| {
            let [amount] = ease(&[(0.0, [0.0]), (1.0, [1.0])], time);
            self.raised(aiming, -7.0 * amount, -42.0 * amount)
        })
    }

    /// The chest's yaw, the right wrist's place and the left's.
    fn boxing(&self, [yaw, right @ .., ahead, out, up]: [f32; 7]) -> Pose {
        let (mut pose, arm) = (self.twisted(4.0, yaw), self.rig.arm(Side::Right));
        let grip = pose.origin(arm.root())
            + sided(Side::Right, right) * arm.length()
            + Vec3::X * 0.48 * arm.end_length;
        self.grasp(&mut pose, Side::Right, grip, Quat::IDENTITY);
        self.hold_out(&mut pose, Side::Left, [ahead, out, up], 1.0);
        pose
    }

    /// Ready to strike with the gauntlet.
    pub fn guard(&self) -> Pose {
        self.boxing(GUARD)
    }

    pub fn punch(&self) -> Motion {
        let wound = [-28.0, 0.3, 0.2, -0.3, 0.6, 0.1, -0.2];
        let thrust = [28.0, 0.98, -0.12, -0.05, 0.3, 0.2, -0.5];
        Motion::once(6, 15.0, |time| self.boxing(ease(&[(0.0, wound), (0.4, thrust), (1.0, GUARD)], time)))
    }

    /// Pumps the left fist in the air twice.
    pub fn cheer(&self) -> Motion {
        let rest = [0.0, 0.5, 0.1, -0.4];
        let (low, high) = ([-4.0, 0.4, 0.45, 0.1], [8.0, 0.25, 0.6, 0.74]);
        let keys =
            [(0.0, rest), (0.15, low), (0.3, high), (0.45, low), (0.6, high), (0.75, high), (1.0, rest)];
        Motion::once(22, 11.0, |time| {
            let [pride, hand @ ..] = ease(&keys, time);
            let (mut pose, arm) = (self.twisted(-pride, -12.0), self.rig.arm(Side::Right));
            self.turn_head(&mut pose, turn([0.0, -1.5 * pride, pride]));
            let grip = pose.origin(arm.root()) + vec3(0.8, -0.25, -0.2) * arm.length();
            self.grasp(&mut pose, Side::Right, grip, turn([0.0, -25.0, -10.0]));
            self.hold_out(&mut pose, Side::Left, hand, 1.0);
            pose
        })
    }
}

const GUARD: [f32; 7] = [-10.0, 0.58, 0.12, -0.42, 0.52, 0.08, -0.3];
