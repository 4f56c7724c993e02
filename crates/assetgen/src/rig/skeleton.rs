//! Solves a pose for one character's proportions: forward kinematics for the trunk, and inverse for the limbs.

use std::ops::{Index, IndexMut};

use glam::{Affine3, Mat3, Vec3, vec3};

use super::{Binding, Bone, Control, Pose, Proportions, Side};
use crate::math::{basis_from_up, blend_rotations, rotation, transform};

/// Where the left fist holds the weapon. The right one is at the weapon's origin.
pub const FOREGRIP: Vec3 = vec3(6.2, 0.0, 0.2);

/// Where the left wing starts, measured from the spine at the height of the shoulders.
const WING_ROOT: Vec3 = vec3(-2.2, 1.2, -2.3);

/// The chest bends this far above the waist.
const CHEST_PIVOT: f32 = 3.5;

/// A posed character, in a world whose floor is z = 0.
pub struct Skeleton {
    /// The left side's bones and the right's. Each has a copy of the trunk's.
    sides: [Bones; 2],
    /// The transform of `tag_torso`.
    pub waist: Affine3,
    /// The transform of `tag_head`.
    pub head: Affine3,
    /// The transform of `tag_weapon`.
    pub weapon: Affine3,
    /// How far each foot is from where the pose wants it, because the leg is too short.
    pub foot_shortfall: [f32; 2],
}

/// Each bone's transform, from the space that it is modelled in to the world.
#[derive(Clone, Copy)]
struct Bones([Affine3; Bone::COUNT]);

impl Index<Bone> for Bones {
    type Output = Affine3;

    fn index(&self, bone: Bone) -> &Affine3 {
        &self.0[bone as usize]
    }
}

impl IndexMut<Bone> for Bones {
    fn index_mut(&mut self, bone: Bone) -> &mut Affine3 {
        &mut self.0[bone as usize]
    }
}

impl Skeleton {
    pub fn solve(proportions: &Proportions, pose: &Pose) -> Self {
        let trunk = solve_trunk(proportions, pose);
        let waist = trunk[Bone::Waist] * Affine3::from_translation(Vec3::Z * proportions.waist_height);
        let grip = proportions.weapon_grip + pose.get(Control::Weapon);
        let weapon = waist * transform(rotation(pose.get(Control::WeaponTurn)), grip);
        let mut skeleton =
            Self { sides: [trunk; 2], waist, head: trunk[Bone::Head], weapon, foot_shortfall: [0.0; 2] };
        for side in Side::BOTH {
            skeleton.solve_leg(proportions, pose, side);
            skeleton.solve_arm(proportions, pose, side);
        }

        // The weapon stays in the right fist, wherever that has gone.
        let hand = skeleton.sides[Side::Right as usize][Bone::Hand];
        let fist = hand.transform_point3(Side::Right.mirror(proportions.fist));
        skeleton.weapon = transform(hand.matrix3 * hand_on_weapon(Side::Right).transpose(), fist);
        skeleton
    }

    fn solve_leg(&mut self, proportions: &Proportions, pose: &Pose, side: Side) {
        let &Proportions { knee_height, ankle_height, ankle_to_ball, .. } = proportions;
        let hip_height = proportions.hip.z;
        let bones = &mut self.sides[side as usize];
        let pelvis = bones[Bone::Pelvis];
        let hip = pelvis.transform_point3(side.mirror(proportions.hip));

        // The pose places the ball of the foot, and the ankle follows from that.
        let foot_turn = rotation(side.mirror_turn(pose.get(Control::FootTurn(side))));
        let stance = Vec3::Y * (proportions.hip.y + proportions.straddle);
        let ball = side.mirror(pose.get(Control::Foot(side)) + stance);
        let wanted_ankle = ball - foot_turn * vec3(ankle_to_ball, 0.0, -ankle_height);

        // The knee points between the ways that the pelvis and the foot do, and more the foot's.
        let sideways = pelvis.matrix3.y_axis + foot_turn.y_axis * 1.5;
        let lengths = [hip_height - knee_height, knee_height - ankle_height];
        let [knee, ankle] = two_bone_ik(hip, wanted_ankle, lengths, (wanted_ankle - hip).cross(sideways));
        self.foot_shortfall[side as usize] = ankle.distance(wanted_ankle);

        let hinge = (knee - hip).cross(ankle - knee);
        let thigh_turn = basis_from_up(hip - knee, hinge);
        let shin_turn = basis_from_up(knee - ankle, hinge);
        bones[Bone::Hip] = bone_at(blend_rotations(pelvis.matrix3, thigh_turn, 0.5), hip, hip_height);
        bones[Bone::Thigh] = bone_at(thigh_turn, hip, hip_height);
        bones[Bone::Knee] = bone_at(blend_rotations(thigh_turn, shin_turn, 0.5), knee, knee_height);
        bones[Bone::Shin] = bone_at(shin_turn, knee, knee_height);
        bones[Bone::Foot] = bone_at(foot_turn, ankle, ankle_height);

        // The toes bend about the ball of the foot.
        let toe_turn = rotation(side.mirror_turn(pose.get(Control::ToeTurn(side))));
        let pivot = Vec3::X * ankle_to_ball;
        bones[Bone::Toe] = bones[Bone::Foot] * transform(toe_turn, pivot - toe_turn * pivot);
    }

    fn solve_arm(&mut self, proportions: &Proportions, pose: &Pose, side: Side) {
        let &Proportions { upper_arm_length, forearm_length, .. } = proportions;
        let bones = &mut self.sides[side as usize];
        let chest = bones[Bone::Chest];
        let shoulder = chest.transform_point3(side.mirror(proportions.shoulder));
        let along_chest = |control: Control| chest.matrix3 * side.mirror(pose.get(control));
        let Vec3 { x: release, z: lift, .. } = pose.get(Control::Release(side));

        // The wrist goes between where it would hold the weapon and where the pose puts a free hand.
        let gripping_turn = self.weapon.matrix3 * hand_on_weapon(side);
        let handle = self.weapon.transform_point3(if side == Side::Left { FOREGRIP } else { Vec3::ZERO });
        let gripping_wrist = handle - gripping_turn * side.mirror(proportions.fist);
        let free_wrist = shoulder + along_chest(Control::Hand(side)) * (upper_arm_length + forearm_length);
        let wanted_wrist = gripping_wrist.lerp(free_wrist, release) + Vec3::Z * lift;
        let lengths = [upper_arm_length, forearm_length];
        let [elbow, wrist] =
            two_bone_ik(shoulder, wanted_wrist, lengths, along_chest(Control::ElbowAim(side)));

        let hinge = (wrist - elbow).cross(elbow - shoulder);
        let upper_arm_turn = basis_from_up(shoulder - elbow, hinge);
        let forearm_turn = basis_from_up(elbow - wrist, hinge);
        // Shoulder armour lifts with the arm, but does not twist with it.
        let shoulder_up = chest.matrix3.z_axis.lerp(upper_arm_turn.z_axis, 0.28 + 0.24 * release);
        bones[Bone::Shoulder] = transform(basis_from_up(shoulder_up, chest.matrix3.y_axis), shoulder);
        bones[Bone::UpperArm] = transform(upper_arm_turn, shoulder);
        bones[Bone::Elbow] =
            bone_at(blend_rotations(upper_arm_turn, forearm_turn, 0.5), elbow, -upper_arm_length);
        bones[Bone::Forearm] = bone_at(forearm_turn, elbow, -upper_arm_length);
        bones[Bone::Hand] = transform(blend_rotations(gripping_turn, forearm_turn, release), wrist);

        let wing_turn = rotation(side.mirror_turn(pose.get(Control::WingTurn)));
        let wing_root = side.mirror(WING_ROOT) + Vec3::Z * proportions.shoulder.z;
        bones[Bone::Wing] = chest * transform(wing_turn, wing_root);
    }

    /// Where a vertex is in the world, by linear blend skinning.
    pub fn skin(&self, position: Vec3, binding: Binding, side: Side) -> Vec3 {
        let bones = &self.sides[side as usize];
        let on_first = bones[binding.first].transform_point3(position);
        let on_second = bones[binding.second].transform_point3(position);
        on_first.lerp(on_second, binding.weight)
    }
}

/// The pelvis, the waist, the chest and the head. The other bones are left at the identity.
fn solve_trunk(proportions: &Proportions, pose: &Pose) -> Bones {
    let child = |parent: Affine3, turn: Control, joint_height: f32| {
        let joint = parent.transform_point3(Vec3::Z * joint_height);
        bone_at(parent.matrix3 * rotation(pose.get(turn)), joint, joint_height)
    };
    let hips = Vec3::Z * proportions.hip.z + pose.get(Control::Hips);
    let pelvis = bone_at(rotation(pose.get(Control::HipsTurn)), hips, proportions.hip.z);
    let waist = child(pelvis, Control::WaistTurn, proportions.waist_height);
    let chest = child(waist, Control::ChestTurn, proportions.waist_height + CHEST_PIVOT);
    // Undoing the chest's yaw first makes `HeadTurn` count from where the waist faces.
    let facing = chest.matrix3 * rotation([0.0, 0.0, -pose.get(Control::ChestTurn).z]);
    let head =
        transform(facing * rotation(pose.get(Control::HeadTurn)), chest.transform_point3(proportions.neck));

    let mut bones = Bones([Affine3::IDENTITY; Bone::COUNT]);
    bones[Bone::Pelvis] = pelvis;
    bones[Bone::Waist] = waist;
    bones[Bone::Chest] = chest;
    bones[Bone::Head] = head;
    bones
}

/// The transform of a bone that is turned by `turn`, and whose joint is modelled at `joint_height` and now lies at
/// `joint`.
fn bone_at(turn: Mat3, joint: Vec3, joint_height: f32) -> Affine3 {
    transform(turn, joint - turn.z_axis * joint_height)
}

/// A hand's rotation on the weapon: thumb up, and reaching in from its own side.
fn hand_on_weapon(side: Side) -> Mat3 {
    rotation(if side == Side::Left { [0.0, -88.0, -42.0] } else { [0.0, -80.0, 8.0] })
}

/// The middle and the end joint of a limb of two bones, which reaches for `target` and bends towards `pole`.
fn two_bone_ik(root: Vec3, target: Vec3, [first, second]: [f32; 2], pole: Vec3) -> [Vec3; 2] {
    let direction = (target - root).normalize();
    // The limb is never quite straight, so that its hinge keeps a direction.
    let distance = root.distance(target).clamp(0.25 * (first + second), 0.997 * (first + second));
    // The law of cosines gives how far along the way the middle joint is.
    let along = (first * first - second * second + distance * distance) / (2.0 * distance);
    let aside = pole.reject_from_normalized(direction).normalize() * (first * first - along * along).sqrt();
    [root + direction * along + aside, root + direction * distance]
}
