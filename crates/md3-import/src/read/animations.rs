//! Animations, and the names that they go by.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use gltf::json::validation::Checked;
use gltf::json::{self, Index, animation};

use super::accessor::Data;
use super::document::{NO_NODE, valid};
use super::nodes::NodeMap;
use crate::error::{Result, invalid};
use crate::scene::{Channel, Clip, Interpolation, Property, Scene};
use crate::words::{EXPORTER_WORDS, Words, matches};

/// The latest time that a key may have: about eleven days.
const MAX_SECONDS: f32 = 1e6;

/// The scene's node that a channel moves.
pub struct Target {
    pub node: usize,
    /// How many morph weights a channel must give the node; 0 to ignore any that it does give.
    pub morph_targets: usize,
}

struct ChannelReader<'a> {
    data: &'a Data,
    /// The keys' times by their accessor. Channels share them, often by the hundred.
    times: HashMap<usize, Arc<[f32]>>,
}

/// The file's clips. `target` says what each of the nodes in `node_map` stands for, if anything.
pub fn read(data: &Data, node_map: &NodeMap, target: impl Fn(usize) -> Option<Target>) -> Result<Vec<Clip>> {
    let mut reader = ChannelReader { data, times: HashMap::new() };
    let mut clips = Vec::new();
    for (index, animation) in data.document.root.animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (number, channel) in animation.channels.iter().enumerate() {
            if channel.target.node == Index::new(NO_NODE) {
                continue;
            }
            let place = format!("animations[{index}].channels[{number}]");
            if let Some(target) = target(node_map.get(channel.target.node, &place)?) {
                channels.extend(reader.read(animation, channel, target, &place)?);
            }
        }
        if !channels.is_empty() {
            let loop_frames = data.document.raw["animations"][index]["extras"]["loopFrames"].as_u64();
            let name = animation.name.clone().unwrap_or_default();
            clips.push(Clip { name, channels, loop_frames: loop_frames.map(|frames| frames as usize) });
        }
    }
    if are_pieces_of_one(&clips) {
        let channels = clips.into_iter().flat_map(|clip| clip.channels).collect();
        return Ok(vec![Clip { channels, ..Clip::default() }]);
    }
    Ok(clips)
}

impl ChannelReader<'_> {
    /// `None` for a channel that has no keys, or moves nothing that an MD3 can show.
    fn read(
        &mut self,
        animation: &json::Animation,
        channel: &animation::Channel,
        Target { node, morph_targets }: Target,
        place: &str,
    ) -> Result<Option<Channel>> {
        let Checked::Valid(path) = channel.target.path else { return Ok(None) };
        // Morph weights are stored one to an element, so one value spans several elements.
        let (property, element_width, value_width) = match path {
            animation::Property::Translation => (Property::Translation, 3, 3),
            animation::Property::Rotation => (Property::Rotation, 4, 4),
            animation::Property::Scale => (Property::Scale, 3, 3),
            animation::Property::MorphTargetWeights if morph_targets == 0 => return Ok(None),
            animation::Property::MorphTargetWeights => (Property::Weights, 1, morph_targets),
        };
        let Some(sampler) = animation.samplers.get(channel.sampler.value()) else {
            return Err(invalid(format!("{place}: there is no sampler {}", channel.sampler)));
        };
        let interpolation = match valid(&sampler.interpolation, format_args!("{place}: interpolation"))? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::Cubic,
        };
        let times = self.times(sampler.input, place)?;
        let values = self.data.floats(sampler.output, element_width, place)?;
        let key_width = if interpolation == Interpolation::Cubic { 3 * value_width } else { value_width };
        if Some(values.len()) != times.len().checked_mul(key_width) {
            let cause =
                format!("has {} numbers, not {key_width} for each of {} keys", values.len(), times.len());
            return Err(invalid(format!("{place}: {cause}")));
        }
        Ok((!times.is_empty()).then_some(Channel { node, property, interpolation, times, values }))
    }

    fn times(&mut self, accessor: Index<json::Accessor>, place: &str) -> Result<Arc<[f32]>> {
        if let Some(times) = self.times.get(&accessor.value()) {
            return Ok(times.clone());
        }
        let times = self.data.floats(accessor, 1, place)?;
        if !times.is_sorted() || times.iter().any(|time| time.abs() > MAX_SECONDS) {
            return Err(invalid(format!("{place}: its keys' times fall, or pass {MAX_SECONDS} seconds")));
        }
        Ok(self.times.entry(accessor.value()).or_insert(times.into()).clone())
    }
}

/// Whether a name holds only what an exporter put there.
fn says_nothing(name: &str) -> bool {
    Words::of(name).iter().all(|word| matches(word, EXPORTER_WORDS))
}

/// Old exporters wrote one unnamed animation for each joint, all to be played together.
fn are_pieces_of_one(clips: &[Clip]) -> bool {
    let mut targets = HashSet::new();
    let mut channels = clips.iter().flat_map(|clip| &clip.channels);
    clips.len() > 1
        && clips.iter().all(|clip| says_nothing(&clip.name))
        && channels.all(|channel| targets.insert((channel.node, channel.property)))
}

/// Adds clips under names that no other has. A file's only clip, if its name says nothing, takes `file_stem`:
/// every download from Mixamo is called `mixamo.com`.
pub fn add(scene: &mut Scene, clips: Vec<Clip>, file_stem: &str) {
    let mut taken: HashSet<String> = scene.clips.iter().map(|clip| clip.name.clone()).collect();
    let only_one_moves = clips.iter().filter(|clip| clip.duration() > 0.0).count() == 1;
    for mut clip in clips {
        if only_one_moves && clip.duration() > 0.0 && says_nothing(&clip.name) && !file_stem.is_empty() {
            clip.name = file_stem.into();
        }
        while clip.name.is_empty() || !taken.insert(clip.name.clone()) {
            clip.name += &format!("#{}", scene.clips.len());
        }
        scene.clips.push(clip);
    }
}
