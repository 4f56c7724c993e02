//! The tree of nodes, put in depth-first order.

use std::collections::HashSet;

use gltf::json::{self, Index};
use md3::glam::{Affine3A, Mat4, Quat, Vec3};

use super::document::Document;
use crate::clip::unit_rotation;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_NODES;
use crate::scene::{Node, Transform};

/// How the file's nodes map to the scene's.
pub struct Order {
    /// For each of the file's nodes, its index in the scene.
    pub index: Vec<usize>,
    /// For each of the scene's nodes: the file's index, and whether it is in the scene that the file shows.
    pub origin: Vec<(usize, bool)>,
}

impl Order {
    pub fn get(&self, node: Index<json::Node>, place: impl std::fmt::Display) -> Result<usize> {
        self.index
            .get(node.value())
            .copied()
            .ok_or_else(|| invalid(format!("{place}: there is no node {node}")))
    }
}

pub fn read(document: &Document) -> Result<(Vec<Node>, Order)> {
    let given = &document.root.nodes;
    if given.len() > MAX_NODES {
        return Err(too_large(format!("nodes: {} are over the limit of {MAX_NODES}", given.len())));
    }
    let parents = parents(document)?;
    let shown: Option<HashSet<_>> = match document.root.scene {
        Some(index) => Some(document.get(index, "scene")?),
        None => document.root.scenes.first(),
    }
    .map(|scene| scene.nodes.iter().map(Index::value).collect());

    let (mut nodes, mut order) =
        (Vec::new(), Order { index: vec![usize::MAX; given.len()], origin: Vec::new() });
    let roots = (0..given.len()).rev().filter(|&node| parents[node].is_none());
    let mut stack: Vec<_> = roots.map(|root| (root, shown.is_none())).collect();
    while let Some((at, is_shown)) = stack.pop() {
        let is_shown = is_shown || shown.as_ref().is_some_and(|shown| shown.contains(&at));
        order.index[at] = nodes.len();
        order.origin.push((at, is_shown));
        nodes.push(Node {
            name: given[at].name.clone().unwrap_or_default(),
            label: String::new(),
            parent: parents[at].map(|parent| order.index[parent]),
            end: nodes.len() + 1,
            rest: transform(&given[at])
                .ok_or_else(|| invalid(format!("nodes[{at}]: its transform is not finite")))?,
            is_joint: false,
            weights: 0..0,
        });
        stack.extend(given[at].children.iter().flatten().rev().map(|child| (child.value(), is_shown)));
    }
    if let Some(mut node) = order.index.iter().position(|&index| index == usize::MAX) {
        // What no root leads to hangs from a cycle, which that many steps up must reach.
        (0..given.len()).for_each(|_| node = parents[node].unwrap_or(node));
        return Err(invalid(format!("nodes[{node}]: is its own ancestor: the nodes form a cycle")));
    }
    for node in (0..nodes.len()).rev() {
        if let Some(parent) = nodes[node].parent {
            nodes[parent].end = nodes[parent].end.max(nodes[node].end);
        }
    }
    for (index, skin) in document.root.skins.iter().enumerate() {
        for &joint in &skin.joints {
            nodes[order.get(joint, format_args!("skins[{index}].joints"))?].is_joint = true;
        }
    }
    label(&mut nodes, &order);
    Ok((nodes, order))
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.root.nodes.len()];
    for (at, node) in document.root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            document.get(child, format_args!("nodes[{at}].children"))?;
            if let Some(other) = parents[child.value()].replace(at) {
                let cause = "so the nodes form a cycle or share a child, and not a tree";
                return Err(invalid(format!("nodes[{child}]: is a child of both {other} and {at}, {cause}")));
            }
        }
    }
    Ok(parents)
}

/// Bones and meshes often share a name. The bone keeps it.
fn label(nodes: &mut [Node], order: &Order) {
    let mut by_rank: Vec<_> = (0..nodes.len()).collect();
    by_rank.sort_by_key(|&node| !nodes[node].is_joint);
    let mut taken = HashSet::new();
    for index in by_rank {
        let node = &mut nodes[index];
        let is_free = !node.name.is_empty() && taken.insert(node.name.clone());
        node.label =
            if is_free { node.name.clone() } else { format!("{}#{}", node.name, order.origin[index].0) };
    }
}

fn transform(node: &json::Node) -> Option<Transform> {
    let (scale, rotation, translation) = match node.matrix {
        Some(matrix) => {
            let matrix = Affine3A::from_mat4(Mat4::from_cols_array(&matrix));
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            (scale, unit_rotation(&rotation.to_array()), translation)
        }
        None => (
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| unit_rotation(&rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    };
    (scale.is_finite() && translation.is_finite()).then_some(Transform { translation, rotation, scale })
}
