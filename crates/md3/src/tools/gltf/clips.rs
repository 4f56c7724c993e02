//! Animation clips, and the nodes that they drive.

use glam::Quat;
use serde_json::{Value, json};

use super::{
    document::Document,
    mesh::Morphs,
    space::{Space, Trs},
};
use crate::{Blend, Clip, Error, Model, NamedClip, Part, Piece, PieceKind};

/// A piece that has been added to the scene.
pub(super) struct Placed<'a> {
    piece: &'a Piece,
    /// The part whose clips move it.
    leader: Option<Part>,
    /// Its own frames when nothing plays.
    pub rest: Blend,
    pub node: usize,
    pub morphs: Morphs,
    pub tags: Vec<TagNode<'a>>,
}

pub(super) struct TagNode<'a> {
    pub tag: &'a str,
    /// In the model; out of range for a joint that the model lacks.
    pub index: usize,
    pub node: usize,
}

impl<'a> Placed<'a> {
    /// With no node, morph targets or tags yet.
    pub fn new(piece: &'a Piece, [legs, torso]: [Blend; 2]) -> Self {
        let (leader, rest) = match piece.kind {
            PieceKind::Part(Part::Legs) | PieceKind::Model => (Some(Part::Legs), legs),
            PieceKind::Part(Part::Torso) => (Some(Part::Torso), torso),
            _ => ((piece.frames.len() > 1).then_some(Part::Legs), piece.frames_at(legs)),
        };
        let rest = piece.lods[0].clamp(rest);
        Self { piece, leader, rest, node: 0, morphs: Morphs::default(), tags: Vec::new() }
    }

    pub fn is_moved_by(&self, clip: &NamedClip) -> bool {
        self.leader.is_some_and(|part| if part == Part::Legs { clip.moves_legs } else { clip.moves_torso })
    }

    /// Its frame at each key. A clip that loops gets one more key, which leads back into the loop.
    pub fn key_frames(&self, clip: &Clip) -> Vec<u32> {
        let own = |frame: u32| match self.piece.kind {
            PieceKind::Attachment(_) => self.piece.frames_at(frame.into()).from,
            _ => self.piece.lods[0].clamp(frame).from,
        };
        (0..key_count(clip)).map(|step| own(clip.frame(step))).collect()
    }
}

fn key_count(clip: &Clip) -> u32 {
    clip.count.max(1) + u32::from(clip.looping > 0)
}

/// Adds a clip, unless nothing can move. With `whole_body`, it also holds at rest what other clips move.
pub(super) fn add(
    document: &mut Document,
    named: &NamedClip,
    placed: &[Placed<'_>],
    space: Space,
    whole_body: bool,
) -> Result<(), Error> {
    let is_driven = |part: &&Placed<'_>| part.is_moved_by(named) || (whole_body && part.leader.is_some());
    let (parts, clip) = (placed.iter().filter(is_driven), &named.clip);
    if parts.clone().all(|part| part.morphs.count() == 0 && part.tags.is_empty()) {
        return Ok(());
    }
    let times: Vec<_> = (0..key_count(clip)).map(|step| [step as f32 / clip.fps]).collect();
    let input = document.keys(&times)?;
    let (mut samplers, mut channels) = (Vec::<Value>::new(), Vec::<Value>::new());
    let mut drive = |node: usize, path: &str, output: usize| {
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
    };

    for part in parts {
        let model = &part.piece.lods[0];
        let frames =
            if part.is_moved_by(named) { part.key_frames(clip) } else { vec![part.rest.from; times.len()] };
        if part.morphs.count() > 0 {
            let shown: Vec<_> = frames.iter().map(|&frame| part.morphs.target(frame)).collect();
            drive(part.node, "weights", document.weights(&shown, part.morphs.count())?);
        }
        for tag in &part.tags {
            let keys: Vec<_> =
                frames.iter().map(|&frame| space.tag(model.tag_at(tag.index, frame))).collect();
            let translations: Vec<_> = keys.iter().map(|key| key.translation.to_array()).collect();
            drive(tag.node, "translation", document.keys(&translations)?);
            drive(tag.node, "rotation", document.keys(&short_way_round(&keys))?);
            if is_ever_mirrored(model, tag.index) {
                let scales: Vec<_> = keys.iter().map(|key| key.scale.to_array()).collect();
                drive(tag.node, "scale", document.keys(&scales)?);
            }
        }
    }
    // Keys alone cannot tell a loop from a clip that ends as it began.
    let extras = json!({ "loopFrames": clip.looping.min(clip.count.max(1)) });
    document.push(
        "animations",
        json!({ "name": named.name, "samplers": samplers, "channels": channels, "extras": extras }),
    );
    Ok(())
}

fn is_ever_mirrored(model: &Model, tag: usize) -> bool {
    (0..model.frame_count() as u32).any(|frame| model.tag_at(tag, frame).matrix3.determinant() < 0.0)
}

/// `q` and `-q` are one rotation; some importers go the long way round if neighbours differ in sign.
fn short_way_round(keys: &[Trs]) -> Vec<[f32; 4]> {
    let mut previous = Quat::IDENTITY;
    let align = |key: &Trs| {
        previous = if key.rotation.dot(previous) < 0.0 { -key.rotation } else { key.rotation };
        previous.to_array()
    };
    keys.iter().map(align).collect()
}
