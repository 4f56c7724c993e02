//! The tree of nodes, put in depth-first order.

use std::collections::HashSet;
use std::fmt::Display;

use gltf::json::{self, Index};
use md3::glam::{Affine3A, Mat4, Vec3};

use super::document::Document;
use crate::error::{Result, invalid, too_large};
use crate::limits::MAX_NODES;
use crate::math::Quat;
use crate::scene::{Node, Transform};

/// How the file's nodes map to the scene's.
pub struct NodeMap {
    /// For each of the file's nodes, its index in the scene.
    scene_indices: Vec<Option<usize>>,
    /// For each of the scene's nodes, its index in the file.
    file_indices: Vec<usize>,
    /// For each of the scene's nodes, whether the file shows it.
    showings: Vec<Showing>,
}

#[derive(Clone, Copy, PartialEq)]
enum Showing {
    /// The node is not in the file's default scene.
    Outside,
    /// `KHR_node_visibility` hides the node, or one above it.
    Hidden,
    Shown,
}

impl NodeMap {
    /// The scene's index for a node that the file names at `place`.
    pub fn get(&self, node: Index<json::Node>, place: impl Display) -> Result<usize> {
        self.scene_index(node.value()).ok_or_else(|| invalid(format!("{place}: there is no node {node}")))
    }

    pub fn scene_index(&self, file_index: usize) -> Option<usize> {
        *self.scene_indices.get(file_index)?
    }

    pub fn file_index(&self, node: usize) -> usize {
        self.file_indices[node]
    }

    /// The file's indices of the nodes that are not in its default scene.
    pub fn outside_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        let nodes = self.file_indices.iter().zip(&self.showings);
        nodes.filter(|(_, showing)| **showing == Showing::Outside).map(|(&file_index, _)| file_index)
    }

    /// The scene's nodes whose meshes are drawn.
    pub fn shown_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.showings.len()).filter(|&node| self.showings[node] == Showing::Shown)
    }
}

pub fn read(document: &Document) -> Result<(Vec<Node>, NodeMap)> {
    let file_nodes = &document.root.nodes;
    if file_nodes.len() > MAX_NODES {
        return Err(too_large(format!("nodes: {} are over the limit of {MAX_NODES}", file_nodes.len())));
    }
    let parents = parents(document)?;
    let map = depth_first(document, &parents)?;

    let mut nodes = Vec::new();
    for (index, &file_index) in map.file_indices.iter().enumerate() {
        let not_finite = || invalid(format!("nodes[{file_index}]: its transform is not finite"));
        nodes.push(Node {
            name: file_nodes[file_index].name.clone().unwrap_or_default(),
            label: String::new(),
            parent: parents[file_index].and_then(|parent| map.scene_index(parent)),
            end: index + 1,
            rest: transform(&file_nodes[file_index]).ok_or_else(not_finite)?,
            is_joint: false,
            is_in_scene: map.showings[index] != Showing::Outside,
            weights: 0..0,
        });
    }
    for node in (0..nodes.len()).rev() {
        if let Some(parent) = nodes[node].parent {
            nodes[parent].end = nodes[parent].end.max(nodes[node].end);
        }
    }
    for (index, skin) in document.root.skins.iter().enumerate() {
        for &joint in &skin.joints {
            nodes[map.get(joint, format_args!("skins[{index}].joints"))?].is_joint = true;
        }
    }
    give_labels(&mut nodes, &map);
    Ok((nodes, map))
}

/// The parent of each of the file's nodes, by the file's indices.
fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.root.nodes.len()];
    for (index, node) in document.root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            document.get(child, format_args!("nodes[{index}].children"))?;
            if let Some(other) = parents[child.value()].replace(index) {
                let cause = "so the nodes form a cycle or share a child, and not a tree";
                return Err(invalid(format!(
                    "nodes[{child}]: is a child of both {other} and {index}, {cause}"
                )));
            }
        }
    }
    Ok(parents)
}

/// For each of the file's nodes, whether its default scene lists it. A file with no scene shows all its nodes.
fn listed_nodes(document: &Document) -> Result<Vec<bool>> {
    let root = &document.root;
    if root.scene.is_none() && root.scenes.is_empty() {
        return Ok(vec![true; root.nodes.len()]);
    }
    let index = root.scene.unwrap_or(Index::new(0));
    let mut listed = vec![false; root.nodes.len()];
    for &node in &document.get(index, "scene")?.nodes {
        document.get(node, format_args!("scenes[{index}].nodes"))?;
        listed[node.value()] = true;
    }
    Ok(listed)
}

fn depth_first(document: &Document, parents: &[Option<usize>]) -> Result<NodeMap> {
    let listed = listed_nodes(document)?;
    let mut map =
        NodeMap { scene_indices: vec![None; parents.len()], file_indices: Vec::new(), showings: Vec::new() };
    let roots = (0..parents.len()).rev().filter(|&node| parents[node].is_none());
    let mut stack: Vec<(usize, Showing)> = roots.map(|root| (root, Showing::Outside)).collect();
    while let Some((node, inherited)) = stack.pop() {
        let is_hidden = document.raw["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == false;
        let showing = match inherited {
            Showing::Outside if !listed[node] => Showing::Outside,
            Showing::Outside | Showing::Shown if !is_hidden => Showing::Shown,
            _ => Showing::Hidden,
        };
        map.scene_indices[node] = Some(map.file_indices.len());
        map.file_indices.push(node);
        map.showings.push(showing);
        let children = document.root.nodes[node].children.iter().flatten();
        stack.extend(children.rev().map(|child| (child.value(), showing)));
    }
    if let Some(unreached) = map.scene_indices.iter().position(Option::is_none) {
        // What no root leads to hangs from a cycle, which as many steps up as there are nodes must reach.
        let mut ancestors = std::iter::successors(Some(unreached), |&node| parents[node]);
        let node = ancestors.nth(parents.len()).unwrap_or(unreached);
        return Err(invalid(format!("nodes[{node}]: is its own ancestor: the nodes form a cycle")));
    }
    Ok(map)
}

/// Bones and meshes often share a name. The bone keeps it as its label.
fn give_labels(nodes: &mut [Node], map: &NodeMap) {
    let mut joints_first: Vec<usize> = (0..nodes.len()).collect();
    joints_first.sort_by_key(|&node| !nodes[node].is_joint);
    let mut taken = HashSet::new();
    for index in joints_first {
        let Node { name, label, .. } = &mut nodes[index];
        let is_free = !name.is_empty() && taken.insert(name.clone());
        *label = if is_free { name.clone() } else { format!("{name}#{}", map.file_index(index)) };
    }
}

/// `None` if a number is not finite.
fn transform(node: &json::Node) -> Option<Transform> {
    let transform = match node.matrix {
        Some(matrix) => Transform::from_matrix(Affine3A::from_mat4(Mat4::from_cols_array(&matrix))),
        None => Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_numbers(&rotation.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        },
    };
    (transform.scale.is_finite() && transform.translation.is_finite()).then_some(transform)
}
