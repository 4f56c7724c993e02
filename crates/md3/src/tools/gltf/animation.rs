//! A clip as a glTF animation: keys for each piece's morph weights, and for each of its tags.

use glam::Quat;
use serde_json::{Value, json};

use super::{
    document::Document,
    piece::{PieceNodes, TagNode, key_count},
    space::{Space, Trs},
};
use crate::{Error, Model, NamedClip};

/// The channels of one animation, which all have their keys at the same times.
struct Channels {
    /// The accessor of the keys' times.
    times: usize,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl Channels {
    /// Has the accessor `keys` drive the property `path` of a node.
    fn drive(&mut self, node: usize, path: &str, keys: usize) {
        self.channels
            .push(json!({ "sampler": self.samplers.len(), "target": { "node": node, "path": path } }));
        self.samplers.push(json!({ "input": self.times, "output": keys, "interpolation": "LINEAR" }));
    }

    fn drive_tag(&mut self, document: &mut Document, tag: &TagNode<'_>, keys: &[Trs]) -> Result<(), Error> {
        let translations: Vec<[f32; 3]> = keys.iter().map(|key| key.translation.to_array()).collect();
        self.drive(tag.node, "translation", document.keys(&translations)?);
        self.drive(tag.node, "rotation", document.keys(&rotations_the_short_way(keys))?);
        if tag.is_ever_mirrored {
            let scales: Vec<[f32; 3]> = keys.iter().map(|key| key.scale.to_array()).collect();
            self.drive(tag.node, "scale", document.keys(&scales)?);
        }
        Ok(())
    }
}

/// Adds a clip, unless nothing can move. With `whole_body`, the clip also holds at rest what other clips move.
pub(super) fn add(
    document: &mut Document,
    named: &NamedClip,
    pieces: &[PieceNodes<'_>],
    space: Space,
    whole_body: bool,
) -> Result<(), Error> {
    let is_driven = |piece: &&PieceNodes<'_>| piece.is_moved_by(named) || (whole_body && piece.can_move());
    let driven: Vec<&PieceNodes<'_>> = pieces.iter().filter(is_driven).collect();
    if driven.iter().all(|piece| piece.morphs.count() == 0 && piece.tags.is_empty()) {
        return Ok(());
    }
    let clip = &named.clip;
    let times: Vec<[f32; 1]> = (0..key_count(clip)).map(|key| [key as f32 / clip.fps]).collect();
    let mut channels = Channels { times: document.keys(&times)?, samplers: Vec::new(), channels: Vec::new() };
    for piece in driven {
        let frames = if piece.is_moved_by(named) {
            piece.key_frames(clip)
        } else {
            vec![piece.rest.from; times.len()]
        };
        if piece.morphs.count() > 0 {
            let shown: Vec<Option<usize>> = frames.iter().map(|&frame| piece.morphs.target(frame)).collect();
            channels.drive(piece.node, "weights", document.weights(&shown, piece.morphs.count())?);
        }
        let model: &Model = piece.piece.model();
        for tag in &piece.tags {
            let keys: Vec<Trs> =
                frames.iter().map(|&frame| space.tag(model.tag_at(tag.index, frame))).collect();
            channels.drive_tag(document, tag, &keys)?;
        }
    }
    // Keys alone cannot tell a loop from a clip that ends as it began.
    let extras = json!({ "loopFrames": clip.looping.min(clip.count.max(1)) });
    let Channels { samplers, channels, .. } = channels;
    document.push(
        "animations",
        json!({ "name": named.name, "samplers": samplers, "channels": channels, "extras": extras }),
    );
    Ok(())
}

/// `q` and `-q` are one rotation, but some importers go the long way round if neighbouring keys differ in sign.
fn rotations_the_short_way(keys: &[Trs]) -> Vec<[f32; 4]> {
    let mut rotations = Vec::with_capacity(keys.len());
    let mut previous = Quat::IDENTITY;
    for key in keys {
        previous = if key.rotation.dot(previous) < 0.0 { -key.rotation } else { key.rotation };
        rotations.push(previous.to_array());
    }
    rotations
}
