//! The pose that a skin was bound in. It is nearly always a clean T or A, whereas the nodes' own pose may be
//! whatever frame the artist last looked at.

use std::collections::BTreeMap;

use md3::glam::Affine3A;

use crate::math::{determinant, inverse, max_by_score, nearest_right_angles, rotation_of};
use crate::scene::{Pose, Scene};

/// `None` where the skin does not tell enough, or has other proportions than the nodes in `rest`.
pub fn bind_pose(scene: &Scene, rest: &Pose) -> Option<Pose> {
    let inverse_binds = inverse_binds(scene)?;
    // The first joint stays where it is at rest, but is stood square to the axes.
    let (root, inverse_bind) = (0..scene.nodes.len()).find_map(|node| Some((node, inverse_binds[node]?)))?;
    let from_mesh = rest.nodes[root] * inverse_bind;
    let rotation = rotation_of(from_mesh);
    let from_mesh = (nearest_right_angles(rotation) * rotation.inverse()).to_affine() * from_mesh;

    let mut pose = rest.clone();
    let mut is_placed = vec![false; scene.nodes.len()];
    for (index, node) in scene.nodes.iter().enumerate() {
        let parent = node.parent.filter(|&parent| is_placed[parent]);
        is_placed[index] = parent.is_some() || inverse_binds[index].is_some();
        if let Some(inverse_bind) = inverse_binds[index] {
            pose.nodes[index] = from_mesh * inverse(inverse_bind);
            if !has_same_proportions(&pose, rest, index, parent) {
                return None;
            }
        } else if let Some(parent) = parent {
            pose.nodes[index] = pose.nodes[parent] * node.rest.matrix();
        }
    }
    let places_every_vertex = scene.vertex_indices().all(|vertex| is_placed[scene.main_node(vertex)]);
    (places_every_vertex && pose.nodes.iter().all(Affine3A::is_finite)).then_some(pose)
}

/// For each node, its inverse bind matrix in the skin that moves most vertices. `None` if there is no skin.
fn inverse_binds(scene: &Scene) -> Option<Vec<Option<Affine3A>>> {
    let mut uses: BTreeMap<usize, f32> = BTreeMap::new();
    let mut is_weighted = vec![false; scene.nodes.len()];
    for influence in &scene.influences {
        let binding = &scene.bindings[influence.binding as usize];
        if let Some(skin) = binding.skin {
            *uses.entry(skin).or_default() += 1.0;
            is_weighted[binding.node] = true;
        }
    }
    let (skin, _) = max_by_score(uses, |&(_, count)| count)?;
    let mut inverse_binds = vec![None; scene.nodes.len()];
    for binding in &scene.bindings {
        // Exporters leave any matrix on a joint that moves nothing.
        if binding.skin == Some(skin) && is_weighted[binding.node] {
            inverse_binds[binding.node] = Some(binding.inverse_bind);
        }
    }
    Some(inverse_binds)
}

/// Whether a node has about the same scale, and is about as far from its parent, in both poses.
fn has_same_proportions(a: &Pose, b: &Pose, node: usize, parent: Option<usize>) -> bool {
    let scale = |pose: &Pose| libm::cbrtf(determinant(pose.nodes[node]));
    let length = |pose: &Pose| parent.map_or(0.0, |parent| pose.origin(parent).distance(pose.origin(node)));
    let agree = |a: f32, b: f32| (a - b).abs() <= 0.1 * a.abs().max(b.abs()) + 1e-5;
    agree(scale(a), scale(b)) && agree(length(a), length(b))
}
