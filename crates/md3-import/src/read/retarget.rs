//! Fits the clips of another file to a scene that has the same bones, perhaps of other lengths.

use std::collections::HashMap;

use crate::scene::{Channel, Clip, Node, Property, Scene};

/// For each of another file's nodes, the scene's node of the same name. A joint wins over a mesh.
pub fn match_nodes(scene: &Scene, their_nodes: &[Node]) -> Vec<Option<usize>> {
    let (joints, others): (Vec<usize>, Vec<usize>) =
        (0..scene.nodes.len()).partition(|&node| scene.nodes[node].is_joint);
    let mut ours = HashMap::new();
    for node in joints.into_iter().chain(others) {
        ours.entry(bare_name(&scene.nodes[node])).or_insert(node);
    }
    their_nodes.iter().map(|node| ours.get(&bare_name(node)).copied()).collect()
}

/// A node's name without what differs from one download to the next, such as the prefix `mixamorig1:`.
fn bare_name(node: &Node) -> String {
    let name = node.name.rsplit([':', '|']).next().unwrap_or_default().to_lowercase();
    let name =
        name.strip_prefix("mixamorig").map_or(&*name, |rest| rest.trim_start_matches(char::is_numeric));
    if name.is_empty() { node.label.clone() } else { name.replace(|c: char| !c.is_alphanumeric(), "") }
}

/// Scales the translations of clips that were made on `their_nodes`, and drops those that only state bone lengths.
pub fn fit_clips(scene: &Scene, their_nodes: &[Node], matches: &[Option<usize>], clips: &mut [Clip]) {
    let scale = median_scale(scene, their_nodes, matches);
    let is_translation = |channel: &Channel| channel.property == Property::Translation;
    for clip in clips {
        for channel in clip.channels.iter_mut().filter(|channel| is_translation(channel)) {
            for value in &mut channel.values {
                *value *= scale;
            }
        }
        clip.channels.retain(|channel| !(is_translation(channel) && only_states_a_length(scene, channel)));
    }
}

/// How many times as long as theirs the scene's bones are.
fn median_scale(scene: &Scene, their_nodes: &[Node], matches: &[Option<usize>]) -> f32 {
    let length = |node: &Node| node.rest.translation.length();
    let ratio =
        |(theirs, ours): (&Node, &Option<usize>)| Some(length(&scene.nodes[(*ours)?]) / length(theirs));
    let mut ratios: Vec<f32> = their_nodes.iter().zip(matches).filter_map(ratio).collect();
    ratios.retain(|ratio| ratio.is_normal());
    ratios.sort_by(f32::total_cmp);
    ratios.get(ratios.len() / 2).copied().unwrap_or(1.0)
}

/// Whether a translation holds a bone at one distance from the joint before it, from first key to last.
fn only_states_a_length(scene: &Scene, channel: &Channel) -> bool {
    let node = &scene.nodes[channel.node];
    let tolerance = 1e-3 * node.rest.translation.length();
    let is_at_start = |key: &[f32]| key.iter().zip(&channel.values).all(|(a, b)| (a - b).abs() <= tolerance);
    node.parent.is_some_and(|parent| scene.nodes[parent].is_joint)
        && channel.values.chunks(3).all(is_at_start)
}
