//! Animation clips, and the nodes that they drive.

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde_json::{Value, json};

use super::{document::Document, mesh::Morphs, y_up};
use crate::{Clip, Error, Model};

/// A model that has been added to the scene.
pub(super) struct Placed<'a> {
    pub model: &'a Model,
    pub node: usize,
    pub morphs: Morphs,
    pub tags: Vec<TagNode>,
}

pub(super) struct TagNode {
    pub name: String,
    /// In the model; out of range for a joint that the model lacks.
    pub index: usize,
    pub node: usize,
}

/// A tag's transform as glTF holds it.
pub(super) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    /// Negative along X for a mirrored tag.
    pub scale: Vec3,
    /// Its axes are not at right angles, which a node cannot express.
    pub is_skewed: bool,
}

impl Trs {
    pub fn new(tag: Affine3A) -> Self {
        let turned = |axis| y_up(tag.transform_vector3(axis));
        let axes = Mat3::from_cols(turned(Vec3::X), turned(Vec3::Z), turned(Vec3::NEG_Y));
        let scale = Vec3::new(if axes.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        let x = axes.x_axis * scale.x;
        let y = axes.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let square = Mat3::from_cols(x, y, x.cross(y));
        Self {
            translation: y_up(tag.translation.into()),
            rotation: Quat::from_mat3(&square).normalize(),
            scale,
            is_skewed: !(square * Mat3::from_diagonal(scale)).abs_diff_eq(axes, 1e-3),
        }
    }
}

/// The frame at each key. A clip that loops gets one more key, which leads back into the loop.
pub(super) fn key_frames(clip: &Clip, model: &Model) -> impl Iterator<Item = u32> {
    (0..key_count(clip)).map(move |step| model.clamp(clip.frame(step)).from)
}

fn key_count(clip: &Clip) -> u32 {
    clip.count.max(1) + u32::from(clip.looping > 0)
}

/// Adds a clip that drives `parts`, unless nothing in them can move.
pub(super) fn add(
    document: &mut Document,
    name: &str,
    clip: &Clip,
    parts: &[&Placed<'_>],
) -> Result<(), Error> {
    if parts.iter().all(|part| part.morphs.count() == 0 && part.tags.is_empty()) {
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
        let frames = || key_frames(clip, part.model);
        if part.morphs.count() > 0 {
            let shown: Vec<_> = frames().map(|frame| part.morphs.target(frame)).collect();
            drive(part.node, "weights", document.weights(&shown, part.morphs.count())?);
        }
        for tag in &part.tags {
            let keys: Vec<_> = frames().map(|frame| Trs::new(part.model.tag_at(tag.index, frame))).collect();
            let translations: Vec<_> = keys.iter().map(|key| key.translation.to_array()).collect();
            drive(tag.node, "translation", document.keys(&translations)?);
            drive(tag.node, "rotation", document.keys(&short_way_round(&keys))?);
            if is_ever_mirrored(part.model, tag.index) {
                let scales: Vec<_> = keys.iter().map(|key| key.scale.to_array()).collect();
                drive(tag.node, "scale", document.keys(&scales)?);
            }
        }
    }
    document.push("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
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
