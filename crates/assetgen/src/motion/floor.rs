//! Fits a pose to a body, so that one set of animations suits every character.

use glam::Vec3;

use crate::mesh::Mesh;
use crate::rig::{Bone, Control, Pose, Proportions, Side, Skeleton};

/// The corrections disturb each other. This many passes are enough for them to fall below an MD3's precision.
const MAX_PASSES: usize = 60;
/// Each pass corrects this share of what is left, so that it does not overshoot.
const CORRECTION_RATE: f32 = 0.6;
/// The passes stop once no lift changes by this much.
const TOLERANCE: f32 = 0.001;

/// The bend of the waist, in degrees, that raises the shoulders of a lying body by about half a unit.
const DEGREES_PER_LIFT: f32 = 1.8;

/// The controls that are moved to take bones out of the floor.
const LIFTERS: [Control; 6] = [
    Control::Hips,
    Control::WaistTurn,
    Control::Foot(Side::Left),
    Control::Foot(Side::Right),
    Control::Release(Side::Left),
    Control::Release(Side::Right),
];

/// A number for each of the [`LIFTERS`].
type PerLifter = [f32; LIFTERS.len()];

/// The index among the [`LIFTERS`] of the control that lifts a bone.
fn lifter_of(bone: Bone, side: Side) -> usize {
    match bone {
        Bone::Pelvis | Bone::Waist | Bone::Hip | Bone::Thigh | Bone::Knee => 0,
        Bone::Chest | Bone::Head | Bone::Wing | Bone::Shoulder | Bone::UpperArm => 1,
        Bone::Shin | Bone::Foot | Bone::Toe => 2 + side as usize,
        Bone::Elbow | Bone::Forearm | Bone::Hand => 4 + side as usize,
    }
}

/// Solves `pose`, with its planted feet in reach and no vertex of `meshes` under the floor.
pub fn fit_to_floor(proportions: &Proportions, meshes: &[Mesh], pose: Pose) -> Skeleton {
    let pose = reach_planted_feet(proportions, pose);
    // The waist lifts by bending the spine towards the vertical. Every other control just goes up.
    let waist = Skeleton::solve(proportions, &pose).waist.matrix3;
    let upward_bend = waist.transpose() * waist.z_axis.cross(Vec3::Z) * DEGREES_PER_LIFT;
    let lifted_by = |lifts: PerLifter| {
        let mut lifted = pose;
        for (control, lift) in LIFTERS.into_iter().zip(lifts) {
            let direction = if matches!(control, Control::WaistTurn) { upward_bend } else { Vec3::Z };
            lifted = lifted.nudge(control, direction * lift);
        }
        Skeleton::solve(proportions, &lifted)
    };

    let mut lifts: PerLifter = [0.0; LIFTERS.len()];
    for _ in 0..MAX_PASSES {
        let lowest = lowest_points(meshes, &lifted_by(lifts));
        // A lift is given back when another has made it needless.
        let next: PerLifter =
            std::array::from_fn(|index| (lifts[index] - CORRECTION_RATE * lowest[index]).max(0.0));
        if next.iter().zip(lifts).all(|(next, lift)| (next - lift).abs() < TOLERANCE) {
            break;
        }
        lifts = next;
    }
    lifted_by(lifts)
}

/// The height of the lowest vertex that each of the [`LIFTERS`] moves.
fn lowest_points(meshes: &[Mesh], skeleton: &Skeleton) -> PerLifter {
    let mut lowest = [f32::MAX; LIFTERS.len()];
    for mesh in meshes {
        for (vertex, position) in mesh.vertices.iter().zip(mesh.skinned(skeleton)) {
            let lifter = lifter_of(vertex.binding.first, vertex.side);
            lowest[lifter] = lowest[lifter].min(position.z);
        }
    }
    lowest
}

/// Lowers the hips where the legs are too short for the stride.
fn reach_planted_feet(proportions: &Proportions, mut pose: Pose) -> Pose {
    for _ in 0..MAX_PASSES {
        let shortfall = Skeleton::solve(proportions, &pose).foot_shortfall;
        let planted = Side::BOTH.into_iter().filter(|&side| pose.get(Control::Foot(side)).z == 0.0);
        let drop = planted.map(|side| shortfall[side as usize]).fold(0.0, f32::max);
        pose = pose.nudge(Control::Hips, [0.0, 0.0, -drop]);
    }
    pose
}
