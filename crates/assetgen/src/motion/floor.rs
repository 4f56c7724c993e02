//! Fits a pose to a body, so that one set of animations suits every build.

use crate::mesh::Mesh;
use crate::rig::{Bone, Build, Control, Pose, Side, Skeleton};
use glam::Vec3;

/// Enough for the corrections, which disturb each other, to fall below an MD3's precision.
const PASSES: usize = 60;

/// The waist's bend that raises the shoulders of a lying body by about half a unit.
const DEGREES_A_LIFT: f32 = 1.8;

/// What is moved to take each group of bones out of the floor.
const LEVERS: [Control; 6] = [
    Control::Hips,
    Control::WaistTurn,
    Control::Foot(Side::Left),
    Control::Foot(Side::Right),
    Control::Release(Side::Left),
    Control::Release(Side::Right),
];

/// An index into [`LEVERS`].
fn lever(bone: Bone, side: Side) -> usize {
    match bone {
        Bone::Pelvis | Bone::Waist | Bone::Hip | Bone::Thigh | Bone::Knee => 0,
        Bone::Chest | Bone::Head | Bone::Wing | Bone::Shoulder | Bone::UpperArm => 1,
        Bone::Shin | Bone::Foot | Bone::Toe => 2 + side as usize,
        Bone::Elbow | Bone::Forearm | Bone::Hand => 4 + side as usize,
    }
}

/// Solves `pose` with planted feet in reach and nothing under the floor.
pub fn settle(build: &Build, meshes: &[Mesh], pose: Pose) -> Skeleton {
    let pose = reach_planted_feet(build, pose);
    let waist = Skeleton::solve(build, &pose).waist.matrix3;
    let mut directions = [Vec3::Z; LEVERS.len()];
    directions[1] = waist.transpose() * waist.z_axis.cross(Vec3::Z) * DEGREES_A_LIFT;
    let lifted = |lifts: [f32; LEVERS.len()]| {
        let pose = (0..LEVERS.len()).fold(pose, |pose, i| pose.nudge(LEVERS[i], directions[i] * lifts[i]));
        Skeleton::solve(build, &pose)
    };
    let mut lifts = [0.0; LEVERS.len()];
    for _ in 0..PASSES {
        let skeleton = lifted(lifts);
        let mut lowest = [f32::MAX; LEVERS.len()];
        for (vertex, at) in meshes.iter().flat_map(|mesh| mesh.vertices.iter().zip(skeleton.skin(mesh))) {
            let group = &mut lowest[lever(vertex.binding.0, vertex.side)];
            *group = group.min(at.z);
        }
        // A lift is given back when another has made it needless.
        let next = std::array::from_fn(|i| (lifts[i] - 0.6 * lowest[i]).max(0.0));
        if next.iter().zip(lifts).all(|(next, lift)| (next - lift).abs() < 0.001) {
            break;
        }
        lifts = next;
    }
    lifted(lifts)
}

/// Lowers the hips where the legs are too short for the stride.
fn reach_planted_feet(build: &Build, mut pose: Pose) -> Pose {
    for _ in 0..PASSES {
        let shortfall = Skeleton::solve(build, &pose).shortfall;
        let planted = Side::BOTH.into_iter().filter(|&side| pose.get(Control::Foot(side)).z == 0.0);
        let drop = planted.map(|side| shortfall[side as usize]).fold(0.0, f32::max);
        pose = pose.nudge(Control::Hips, [0.0, 0.0, -drop]);
    }
    pose
}
