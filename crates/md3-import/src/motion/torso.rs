//! `TORSO_` rows posed on the skeleton. Lengths are in arm lengths, so they suit any build, and angles in degrees.
//! A hand's place is given as forward, outward and up from its shoulder.

use md3::glam::{Affine3A, Vec3, vec3};

use super::keyframes::{Motion, ease};
use super::poser::{Poser, on_side};
use crate::math::{Quat, euler, pitched, sine_of_phase, yawed};
use crate::rig::Segment;
use crate::scene::{END, Pose, Side, UPPER};

/// Where the left fist holds a gun, in units from the right one.
const FOREGRIP: Vec3 = vec3(5.5, 0.4, -0.4);
/// The middle of a fist lies this share of the hand's length beyond the wrist.
const FIST_SHARE: f32 = 0.48;

/// A boxer's pose: the chest's yaw, the right hand's place and the left's.
type Boxing = [f32; 7];

const ON_GUARD: Boxing = [-10.0, 0.58, 0.12, -0.42, 0.52, 0.08, -0.3];
const WOUND_UP: Boxing = [-28.0, 0.3, 0.2, -0.3, 0.6, 0.1, -0.2];
const THRUST: Boxing = [28.0, 0.98, -0.12, -0.05, 0.3, 0.2, -0.5];

impl Poser<'_> {
    /// The rest pose with the chest rotated, and the head still looking ahead.
    fn twisted(&self, pitch: f32, yaw: f32) -> Pose {
        let mut pose = self.rig.rest.clone();
        self.rotate_waist(&mut pose, yawed(0.3 * yaw));
        self.rotate_chest(&mut pose, euler(0.0, pitch, 0.7 * yaw));
        self.rotate_head(&mut pose, euler(0.0, pitch, yaw).inverse());
        pose
    }

    /// Puts a fist at `grip`, with its fingers along the X axis of `aim` and its thumb up.
    fn grasp(&self, pose: &mut Pose, side: Side, grip: Vec3, aim: Quat) {
        let arm = self.rig.arm(side);
        let hand = aim * arm.grip_axes.inverse();
        let wrist = grip - hand * (arm.grip - arm.joints[END]);
        self.reach(pose, arm, wrist, on_side(side, [-0.3, 0.6, -1.0]), Some(hand));
        self.close_hand(pose, side, 1.0);
    }

    /// Puts the right wrist at a place, with the fist pointing straight ahead.
    fn point_right_fist(&self, pose: &mut Pose, place: [f32; 3]) {
        let arm = self.rig.arm(Side::Right);
        let wrist = pose.origin(arm.root()) + on_side(Side::Right, place) * arm.length();
        self.grasp(pose, Side::Right, wrist + Vec3::X * FIST_SHARE * arm.end_length, Quat::IDENTITY);
    }

    /// Puts a wrist at a place that turns with the chest, with the hand in line with the forearm and closed by `fist`.
    pub(super) fn hold_out(&self, pose: &mut Pose, side: Side, place: [f32; 3], fist: f32) {
        let arm = self.rig.arm(side);
        let mut offset = on_side(side, place) * arm.length();
        // A low hand must clear a body that is wider than its shoulders.
        let lowness = (-offset.z / arm.length()).clamp(0.0, 1.0);
        let overhang = (self.rig.trunk_half_width - arm.joints[UPPER].y.abs()).clamp(0.0, 0.7 * arm.length());
        offset.y += side.sign() * lowness * overhang;

        let chest = self.rig.rotation_from_rest(pose, self.rig.chest);
        let pole = chest * on_side(side, [-0.8, 0.4, -0.6]);
        self.reach(pose, arm, pose.origin(arm.root()) + chest * offset, pole, None);
        self.close_hand(pose, side, fist);
    }

    /// Holding a gun level.
    pub fn aim(&self) -> Pose {
        self.aim_with_both_hands().unwrap_or_else(|| self.aim_with_one_hand())
    }

    /// `None` if the left hand cannot reach the gun round the body.
    fn aim_with_both_hands(&self) -> Option<Pose> {
        let [left, right] = Side::BOTH.map(|side| self.rig.arm(side));
        let mut pose = self.twisted(4.0, -28.0);
        let mut grip = pose.origin(right.root()) + vec3(0.68, 0.1, -0.36) * right.length();
        grip.x = grip.x.max(self.rig.trunk_depth + 2.0);
        let can_reach =
            pose.origin(left.root()).distance(grip + FOREGRIP) < left.length() + 0.4 * left.end_length;
        // Hands that are longer than the way between the grips would hide the gun.
        let has_room = left.end_length < 1.4 * FOREGRIP.x;
        if !(left.can_bend() && can_reach && has_room) {
            return None;
        }
        self.grasp(&mut pose, Side::Right, grip, Quat::IDENTITY);
        self.grasp(&mut pose, Side::Left, grip + FOREGRIP, euler(-35.0, -8.0, -38.0));
        Some(pose)
    }

    fn aim_with_one_hand(&self) -> Pose {
        let mut pose = self.twisted(2.0, 10.0);
        let place =
            if self.rig.arm(Side::Right).can_bend() { [0.82, 0.12, -0.28] } else { [1.0, 0.15, -0.05] };
        self.point_right_fist(&mut pose, place);
        self.hold_out(&mut pose, Side::Left, [0.25, 0.25, -0.8], 0.7);
        pose
    }

    /// A pose with its chest and its arms raised by these angles. The head stays nearly level.
    fn raised(&self, still: &Pose, chest: f32, arms: f32) -> Pose {
        let mut pose = still.clone();
        self.rotate_chest(&mut pose, pitched(-chest));
        self.rotate_head(&mut pose, pitched(0.7 * chest));
        // A free left arm that hangs is left to hang.
        let holding_up = self.rig.shoulders(still).x + 0.45 * self.rig.arm(Side::Left).length();
        if self.rig.wrist(still, Side::Left).x > holding_up {
            self.rotate_arm(&mut pose, Side::Left, pitched(chest - arms));
        }
        self.rotate_arm(&mut pose, Side::Right, pitched(chest - arms));
        pose
    }

    pub fn breathe(&self, still: &Pose) -> Motion {
        Motion::cycle(12, 8.0, |phase| {
            let breath = sine_of_phase(phase);
            self.raised(still, 1.5 * breath, 0.6 * breath)
        })
    }

    /// The first frame is the shot itself, so the muzzle is still on its line for the flash.
    pub fn recoil(&self, aiming: &Pose) -> Motion {
        Motion::once(6, 15.0, |time| {
            let [force] = ease(&[(0.0, [0.0]), (0.2, [1.0]), (1.0, [0.0])], time);
            let mut pose = self.raised(aiming, 6.0 * force, 5.0 * force);
            self.move_segments(
                &mut pose,
                Affine3A::from_translation(Vec3::X * -0.7 * force),
                Segment::is_arm,
            );
            pose
        })
    }

    pub fn lower_gun(&self, aiming: &Pose, frames: usize) -> Motion {
        Motion::once(frames, 20.0, |time| {
            let [amount] = ease(&[(0.0, [0.0]), (1.0, [1.0])], time);
            self.raised(aiming, -7.0 * amount, -42.0 * amount)
        })
    }

    fn boxing(&self, [yaw, hands @ ..]: Boxing) -> Pose {
        let places = hands.as_chunks().0;
        let mut pose = self.twisted(4.0, yaw);
        self.point_right_fist(&mut pose, places[0]);
        self.hold_out(&mut pose, Side::Left, places[1], 1.0);
        pose
    }

    /// Ready to strike with the gauntlet.
    pub fn guard(&self) -> Pose {
        self.boxing(ON_GUARD)
    }

    pub fn punch(&self) -> Motion {
        Motion::once(6, 15.0, |time| {
            self.boxing(ease(&[(0.0, WOUND_UP), (0.4, THRUST), (1.0, ON_GUARD)], time))
        })
    }

    /// Pumps the left fist in the air twice.
    pub fn cheer(&self) -> Motion {
        // Each key is how far the chest leans back, and the left hand's place.
        let rest = [0.0, 0.5, 0.1, -0.4];
        let low = [-4.0, 0.4, 0.45, 0.1];
        let high = [8.0, 0.25, 0.6, 0.74];
        let keys =
            [(0.0, rest), (0.15, low), (0.3, high), (0.45, low), (0.6, high), (0.75, high), (1.0, rest)];
        let gun_arm = self.rig.arm(Side::Right);
        Motion::once(22, 11.0, |time| {
            let [lean_back, left_hand @ ..] = ease(&keys, time);
            let mut pose = self.twisted(-lean_back, -12.0);
            self.rotate_head(&mut pose, euler(0.0, -1.5 * lean_back, lean_back));
            let grip = pose.origin(gun_arm.root()) + vec3(0.8, -0.25, -0.2) * gun_arm.length();
            self.grasp(&mut pose, Side::Right, grip, euler(0.0, -25.0, -10.0));
            self.hold_out(&mut pose, Side::Left, left_hand, 1.0);
            pose
        })
    }
}
