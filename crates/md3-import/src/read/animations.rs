//! Animations, from a model's own file or from another that has the same bones.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf::json::animation as given;

use super::accessor::{Data, valid};
use super::nodes::Order;
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::{Result, invalid};
use crate::scene::{Node, Scene};
use crate::words::Words;

/// What exporters put in a clip's name, which says nothing of what it shows.
pub const DEBRIS: &str = "mixamo com *armature layer base take action anim animation clip root rig default \
    scene motion nla track unreal skeleton character";

/// The file's clips. `target` gives the scene's node for one of the file's, and its number of morph targets.
pub fn read(
    data: &Data,
    order: &Order,
    target: impl Fn(usize) -> Option<(usize, usize)>,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    // Channels share their times, often by the hundred.
    let mut known_times = HashMap::<usize, Arc<[f32]>>::new();
    for (index, animation) in data.document.root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (number, channel) in animation.channels.iter().enumerate() {
            let place = format!("animations[{index}].channels[{number}]");
            let Some((node, targets)) = target(order.get(channel.target.node, &place)?) else { continue };
            let (property, width, lanes) = match valid(&channel.target.path, &place) {
                Ok(given::Property::Translation) => (Property::Translation, 3, 3),
                Ok(given::Property::Rotation) => (Property::Rotation, 4, 4),
                Ok(given::Property::Scale) => (Property::Scale, 3, 3),
                Ok(given::Property::MorphTargetWeights) if targets > 0 => (Property::Weights, 1, targets),
                _ => continue,
            };
            let sampler = animation.samplers.get(channel.sampler.value());
            let sampler = sampler
                .ok_or_else(|| invalid(format!("{place}: there is no sampler {}", channel.sampler)))?;
            let (interpolation, slots) =
                match valid(&sampler.interpolation, format_args!("{place}: interpolation"))? {
                    given::Interpolation::Step => (Interpolation::Step, 1),
                    given::Interpolation::Linear => (Interpolation::Linear, 1),
                    given::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
                };
            let times = match known_times.get(&sampler.input.value()) {
                Some(times) => times.clone(),
                None => checked_times(data.floats(sampler.input, 1, &place)?, &place)?,
            };
            known_times.insert(sampler.input.value(), times.clone());
            let values = data.floats(sampler.output, width, &place)?;
            if Some(values.len()) != times.len().checked_mul(lanes * slots) {
                let (found, each) = (values.len(), lanes * slots);
                return Err(invalid(format!(
                    "{place}: has {found} numbers, not {each} for each of {} keys",
                    times.len()
                )));
            }
            if !times.is_empty() {
                channels.push(Channel { node, property, interpolation, times, values });
            }
        }
        if !channels.is_empty() {
            let loop_frames = data.document.raw["animations"][index]["extras"]["loopFrames"]
                .as_u64()
                .map(|frames| frames as usize);
            clips.push(Clip { name: animation.name.clone().unwrap_or_default(), channels, loop_frames });
        }
    }
    Ok(joined(clips))
}

fn checked_times(times: Vec<f32>, place: &str) -> Result<Arc<[f32]>> {
    /// About eleven days.
    const MOST_SECONDS: f32 = 1e6;
    if !times.is_sorted() || times.iter().any(|time| time.abs() > MOST_SECONDS) {
        return Err(invalid(format!("{place}: its keys' times fall, or pass {MOST_SECONDS} seconds")));
    }
    Ok(times.into())
}

fn says_nothing(name: &str) -> bool {
    Words::of(name).iter().all(|word| crate::words::matches(word, DEBRIS))
}

/// Old exporters wrote one unnamed animation for each joint, all to be played together.
fn joined(clips: Vec<Clip>) -> Vec<Clip> {
    let mut targets = HashSet::new();
    let is_one = clips.len() > 1
        && clips.iter().all(|clip| says_nothing(&clip.name))
        && clips
            .iter()
            .flat_map(|clip| &clip.channels)
            .all(|channel| targets.insert((channel.node, channel.property)));
    if !is_one {
        return clips;
    }
    vec![Clip { channels: clips.into_iter().flat_map(|clip| clip.channels).collect(), ..Clip::default() }]
}

/// Adds clips under names that no other has. A file's only clip, if its name says nothing, takes `file_stem`:
/// every download from Mixamo is called `mixamo.com`.
pub fn add(scene: &mut Scene, clips: Vec<Clip>, file_stem: &str) {
    let mut taken: HashSet<_> = scene.clips.iter().map(|clip| clip.name.clone()).collect();
    let is_only = clips.iter().filter(|clip| clip.duration() > 0.0).count() == 1;
    for mut clip in clips {
        if is_only && clip.duration() > 0.0 && says_nothing(&clip.name) && !file_stem.is_empty() {
            clip.name = file_stem.into();
        }
        while clip.name.is_empty() || !taken.insert(clip.name.clone()) {
            clip.name += &format!("#{}", scene.clips.len());
        }
        scene.clips.push(clip);
    }
}

/// For each of another file's `nodes`, the scene's node of the same name. Prefixes such as `mixamorig1:` differ
/// from one download to the next, so they are ignored.
pub fn matching(scene: &Scene, nodes: &[Node]) -> Vec<Option<usize>> {
    let key = |node: &Node| {
        let name = node.name.rsplit([':', '|']).next().unwrap_or_default().to_lowercase();
        let name =
            name.strip_prefix("mixamorig").map_or(&*name, |rest| rest.trim_start_matches(char::is_numeric));
        if name.is_empty() { node.label.clone() } else { name.replace(|c: char| !c.is_alphanumeric(), "") }
    };
    let mut known = HashMap::new();
    for wants_joints in [true, false] {
        for (index, node) in scene.nodes.iter().enumerate().filter(|(_, node)| node.is_joint == wants_joints)
        {
            known.entry(key(node)).or_insert(index);
        }
    }
    nodes.iter().map(|node| known.get(&key(node)).copied()).collect()
}

/// Fits clips that were made on the skeleton `nodes` to the scene's, whose bones may have other lengths.
pub fn retarget(scene: &Scene, nodes: &[Node], matches: &[Option<usize>], clips: &mut [Clip]) {
    let length = |node: &Node| node.rest.translation.length();
    let pairs = nodes.iter().zip(matches).filter_map(|(theirs, &ours)| Some((&scene.nodes[ours?], theirs)));
    let mut ratios: Vec<_> =
        pairs.map(|(ours, theirs)| length(ours) / length(theirs)).filter(|ratio| ratio.is_normal()).collect();
    ratios.sort_by(f32::total_cmp);
    let ratio = ratios.get(ratios.len() / 2).copied().unwrap_or(1.0);
    let has_matched_parent =
        |node: usize| scene.nodes[node].parent.is_some_and(|parent| scene.nodes[parent].is_joint);
    for clip in clips {
        clip.channels.retain_mut(|channel| {
            if channel.property != Property::Translation {
                return true;
            }
            channel.values.iter_mut().for_each(|value| *value *= ratio);
            // A bone that never slides is only stating the other skeleton's proportions.
            let (first, rest) = (&channel.values[..3], scene.nodes[channel.node].rest.translation);
            let is_still =
                |key: &[f32]| key.iter().zip(first).all(|(a, b)| (a - b).abs() <= 1e-3 * rest.length());
            !(has_matched_parent(channel.node) && channel.values.chunks(3).all(is_still))
        });
    }
}
