//! Solves a pose for a build: inverse kinematics for the limbs, then skinning.

use super::{Bone, Build, Control, Pose, Side};
use crate::math::{between, placed, turn, upright};
use crate::mesh::Mesh;
use glam::{Affine3, Mat3, Vec3, vec3};

/// Where the left fist holds the weapon. The right one is at its origin.
pub const FOREGRIP: Vec3 = vec3(6.2, 0.0, 0.2);

/// From the spine at shoulder height.
const WING_ROOT: Vec3 = vec3(-2.2, 1.2, -2.3);

/// The chest bends this far above the waist.
const CHEST_PIVOT: f32 = 3.5;

/// Every bone's transform from the space it is modelled in to the world, where the floor is z = 0.
pub struct Skeleton {
    bones: [[Affine3; Bone::COUNT]; 2],
    /// The places of `tag_torso`, `tag_head` and `tag_weapon`.
    pub waist: Affine3,
    pub head: Affine3,
    pub weapon: Affine3,
    /// How far each foot is from where the pose wants it, because the leg is too short.
    pub shortfall: [f32; 2],
}

/// A bone turned by `rotation`, whose joint is modelled at height `z` and now lies at `joint`.
fn bone(rotation: Mat3, joint: Vec3, z: f32) -> Affine3 {
    placed(rotation, joint - rotation.z_axis * z)
}

impl Skeleton {
    pub fn solve(build: &Build, pose: &Pose) -> Self {
        let hips = Vec3::Z * build.hip.z + pose.get(Control::Hips);
        let pelvis = bone(turn(pose.get(Control::HipsTurn)), hips, build.hip.z);
        let child = |parent: Affine3, control: Control, z: f32| {
            bone(parent.matrix3 * turn(pose.get(control)), parent.transform_point3(Vec3::Z * z), z)
        };
        let waist = child(pelvis, Control::WaistTurn, build.waist_height);
        let chest = child(waist, Control::ChestTurn, build.waist_height + CHEST_PIVOT);
        // Undoing the chest's yaw first makes `HeadTurn` count from where the waist faces.
        let facing = chest.matrix3 * turn([0.0, 0.0, -pose.get(Control::ChestTurn).z]);
        let head = placed(facing * turn(pose.get(Control::HeadTurn)), chest.transform_point3(build.neck));

        let mut bones = [Affine3::IDENTITY; Bone::COUNT];
        bones[..4].copy_from_slice(&[pelvis, waist, chest, head]);
        let waist = waist * Affine3::from_translation(Vec3::Z * build.waist_height);
        let weapon =
            waist * placed(turn(pose.get(Control::WeaponTurn)), build.hold + pose.get(Control::Weapon));
        let mut skeleton = Self { bones: [bones; 2], waist, head, weapon, shortfall: [0.0; 2] };
        for side in Side::BOTH {
            skeleton.solve_leg(build, pose, side);
            skeleton.solve_arm(build, pose, side);
        }
        // The weapon stays in the right fist wherever that goes.
        let hand = skeleton.bones[Side::Right as usize][Bone::Hand as usize];
        let fist = hand.transform_point3(Side::Right.mirror(build.fist));
        skeleton.weapon = placed(hand.matrix3 * grip(Side::Right).transpose(), fist);
        skeleton
    }

    fn solve_leg(&mut self, build: &Build, pose: &Pose, side: Side) {
        let bones = &mut self.bones[side as usize];
        let pelvis = bones[Bone::Pelvis as usize];
        let hip = pelvis.transform_point3(side.mirror(build.hip));
        let foot = turn(side.mirror_turn(pose.get(Control::FootTurn(side))));
        let ball = side.mirror(pose.get(Control::Foot(side)) + Vec3::Y * (build.hip.y + build.straddle));
        let target = ball - foot * vec3(build.ball, 0.0, -build.ankle_height);
        let hinge = pelvis.matrix3.y_axis + foot.y_axis * 1.5;
        let lengths = [build.hip.z - build.knee_height, build.knee_height - build.ankle_height];
        let [knee, ankle] = reach(hip, target, lengths, (target - hip).cross(hinge));
        let hinge = (knee - hip).cross(ankle - knee);
        let (thigh, shin) = (upright(hip - knee, hinge), upright(knee - ankle, hinge));

        self.shortfall[side as usize] = ankle.distance(target);
        bones[Bone::Hip as usize] = bone(between(pelvis.matrix3, thigh, 0.5), hip, build.hip.z);
        bones[Bone::Thigh as usize] = bone(thigh, hip, build.hip.z);
        bones[Bone::Knee as usize] = bone(between(thigh, shin, 0.5), knee, build.knee_height);
        bones[Bone::Shin as usize] = bone(shin, knee, build.knee_height);
        bones[Bone::Foot as usize] = bone(foot, ankle, build.ankle_height);
        let toe = turn(side.mirror_turn(pose.get(Control::ToeTurn(side))));
        let pivot = Vec3::X * build.ball;
        bones[Bone::Toe as usize] = bones[Bone::Foot as usize] * placed(toe, pivot - toe * pivot);
    }

    fn solve_arm(&mut self, build: &Build, pose: &Pose, side: Side) {
        let bones = &mut self.bones[side as usize];
        let chest = bones[Bone::Chest as usize];
        let shoulder = chest.transform_point3(side.mirror(build.shoulder));
        let on_chest = |control| chest.matrix3 * side.mirror(pose.get(control));
        let release = pose.get(Control::Release(side));

        let gripping = self.weapon.matrix3 * grip(side);
        let handle = self.weapon.transform_point3(if side == Side::Left { FOREGRIP } else { Vec3::ZERO });
        let held = handle - gripping * side.mirror(build.fist);
        let free = shoulder + on_chest(Control::Hand(side)) * (build.upper_arm + build.forearm);
        let target = held.lerp(free, release.x) + Vec3::Z * release.z;
        let lengths = [build.upper_arm, build.forearm];
        let [elbow, wrist] = reach(shoulder, target, lengths, on_chest(Control::ElbowAim(side)));
        let hinge = (wrist - elbow).cross(elbow - shoulder);
        let (upper, fore) = (upright(shoulder - elbow, hinge), upright(elbow - wrist, hinge));

        let wing = turn(side.mirror_turn(pose.get(Control::WingTurn)));
        bones[Bone::Wing as usize] =
            chest * placed(wing, side.mirror(WING_ROOT) + Vec3::Z * build.shoulder.z);
        // Shoulder armour lifts with the arm but does not twist with it.
        let lifted = chest.matrix3.z_axis.lerp(upper.z_axis, 0.28 + 0.24 * release.x);
        bones[Bone::Shoulder as usize] = placed(upright(lifted, chest.matrix3.y_axis), shoulder);
        bones[Bone::UpperArm as usize] = placed(upper, shoulder);
        bones[Bone::Elbow as usize] = bone(between(upper, fore, 0.5), elbow, -build.upper_arm);
        bones[Bone::Forearm as usize] = bone(fore, elbow, -build.upper_arm);
        bones[Bone::Hand as usize] = placed(between(gripping, fore, release.x), wrist);
    }

    /// The mesh's vertices in the world.
    pub fn skin(&self, mesh: &Mesh) -> Vec<Vec3> {
        let vertices = mesh.vertices.iter().map(|vertex| {
            let (first, second, weight) = vertex.binding;
            let by = |bone: Bone| {
                self.bones[vertex.side as usize][bone as usize].transform_point3(vertex.position)
            };
            by(first).lerp(by(second), weight)
        });
        vertices.collect()
    }
}

/// A hand's rotation on the weapon: thumb up, and reaching in from its own side.
fn grip(side: Side) -> Mat3 {
    turn(if side == Side::Left { [0.0, -88.0, -42.0] } else { [0.0, -80.0, 8.0] })
}

/// The middle and end joints of a two-bone limb that reaches for `target` and bends toward `bulge`.
fn reach(root: Vec3, target: Vec3, [first, second]: [f32; 2], bulge: Vec3) -> [Vec3; 2] {
    let direction = (target - root).normalize();
    // Never quite straight, so that the hinge keeps a direction.
    let distance = root.distance(target).clamp(0.25 * (first + second), 0.997 * (first + second));
    let along = (first * first - second * second + distance * distance) / (2.0 * distance);
    let aside = bulge.reject_from_normalized(direction).normalize() * (first * first - along * along).sqrt();
    [root + direction * along + aside, root + direction * distance]
}
