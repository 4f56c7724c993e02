//! Fits a pose to a body, so that one set of animations suits every build.

use crate::mesh::Mesh;
use crate::rig::{Bone, Build, Control, Pose, Side, Skeleton};

/// Enough for the corrections, which disturb each other, to fall below an MD3's precision.
const PASSES: usize = 16;

/// Solves `pose` with planted feet in reach and nothing under the floor.
pub fn settle(build: &Build, meshes: &[Mesh], mut pose: Pose) -> Skeleton {
    let planted = Side::BOTH.map(|side| pose.get(Control::Foot(side)).z == 0.0);
    for _ in 0..PASSES {
        let skeleton = Skeleton::solve(build, &pose);
        let mut lifts = [Control::Hips, Control::Foot(Side::Left), Control::Foot(Side::Right)]
            .into_iter()
            .chain(Side::BOTH.map(Control::Release))
            .map(|control| (control, 0.0_f32))
            .collect::<Vec<_>>();
        for (vertex, at) in meshes.iter().flat_map(|mesh| mesh.vertices.iter().zip(skeleton.skin(mesh))) {
            let limb = match vertex.binding.0 {
                Bone::Shin | Bone::Foot | Bone::Toe => 1 + vertex.side as usize,
                Bone::Elbow | Bone::Forearm | Bone::Hand => 3 + vertex.side as usize,
                _ => 0,
            };
            lifts[limb].1 = lifts[limb].1.max(-at.z);
        }
        let stretch = (0..2).filter(|&i| planted[i]).map(|i| skeleton.shortfall[i]).fold(0.0, f32::max);
        if lifts[0].1 == 0.0 {
            lifts[0].1 = -stretch;
        }
        if lifts.iter().all(|lift| lift.1.abs() < 0.002) {
            return skeleton;
        }
        pose = lifts.into_iter().fold(pose, |pose, (control, lift)| pose.nudge(control, [0.0, 0.0, lift]));
    }
    Skeleton::solve(build, &pose)
}
