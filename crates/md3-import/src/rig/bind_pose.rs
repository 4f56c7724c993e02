//! The pose that a skin was bound in. It is nearly always a clean T or A, whereas the nodes' own pose may be
//! whatever frame the artist last looked at.

use std::collections::BTreeMap;

use md3::glam::Affine3A;

use crate::math::{best, nearest_right_angles, rotation_of};
use crate::pose::Pose;
use crate::scene::Scene;

/// `None` where the skin does not tell enough, or has other proportions than the nodes in `rest`.
pub fn bind_pose(scene: &Scene, rest: &Pose) -> Option<Pose> {
    let (mut uses, mut is_weighted) = (BTreeMap::new(), vec![false; scene.nodes.len()]);
    for binding in scene.influences.iter().map(|influence| &scene.bindings[influence.binding as usize]) {
        if let Some(skin) = binding.skin {
            *uses.entry(skin).or_insert(0.0) += 1.0;
            is_weighted[binding.node] = true;
        }
    }
    // Exporters leave any matrix on a joint that moves nothing.
    let skin = best(uses, |&(_, count)| count)?.0;
    let mut inverse_binds = vec![None; scene.nodes.len()];
    for binding in
        scene.bindings.iter().filter(|binding| binding.skin == Some(skin) && is_weighted[binding.node])
    {
        inverse_binds[binding.node] = Some(binding.inverse_bind);
    }
    let (root, inverse_bind) = (0..scene.nodes.len()).find_map(|node| Some((node, inverse_binds[node]?)))?;
    let from_mesh = rest.nodes[root] * inverse_bind;
    let turn = rotation_of(from_mesh);
    let from_mesh = Affine3A::from_quat(nearest_right_angles(turn) * turn.inverse()) * from_mesh;

    let (mut pose, mut is_placed) = (rest.clone(), vec![false; scene.nodes.len()]);
    for (index, node) in scene.nodes.iter().enumerate() {
        let parent = node.parent.filter(|&parent| is_placed[parent]);
        is_placed[index] = parent.is_some() || inverse_binds[index].is_some();
        if let Some(inverse_bind) = inverse_binds[index] {
            pose.nodes[index] = from_mesh * inverse_bind.inverse();
            let size = |pose: &Pose| pose.nodes[index].matrix3.determinant().cbrt();
            let length =
                |pose: &Pose| parent.map_or(0.0, |parent| pose.origin(parent).distance(pose.origin(index)));
            let agrees = |a: f32, b: f32| (a - b).abs() <= 0.1 * a.abs().max(b.abs()) + 1e-5;
            if !agrees(size(&pose), size(rest)) || !agrees(length(&pose), length(rest)) {
                return None;
            }
        } else if let Some(parent) = parent {
            pose.nodes[index] = pose.nodes[parent] * node.rest.matrix();
        }
    }
    let is_left_behind = |node: usize| !is_placed[node];
    let is_whole = !(0..scene.vertices.len() as u32).any(|vertex| is_left_behind(scene.main_node(vertex)));
    (is_whole && pose.nodes.iter().all(Affine3A::is_finite)).then_some(pose)
}
