//! A model's surfaces as one mesh, with its keyframes as morph targets.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::Vec3;
use serde_json::{Value, json};

use super::{document::Document, space::Space};
use crate::{Blend, Error, Surface};

/// Which morph target shows each frame.
#[derive(Default)]
pub(super) struct Morphs {
    /// Each target's frame.
    frames: Vec<u32>,
    /// Frames that look like the rest pose are absent, and frames that look alike share a target.
    targets: BTreeMap<u32, usize>,
}

impl Morphs {
    pub fn new(surfaces: &[&Surface], rest: u32, needed: &BTreeSet<u32>) -> Self {
        let shape =
            |frame: u32| surfaces.iter().map(|surface| surface.frame(frame as usize)).collect::<Vec<_>>();
        let mut morphs = Self::default();
        let mut by_shape = HashMap::from([(shape(rest), None)]);
        for &frame in needed {
            let target = by_shape.entry(shape(frame)).or_insert_with(|| {
                morphs.frames.push(frame);
                Some(morphs.frames.len() - 1)
            });
            morphs.targets.extend(target.map(|target| (frame, target)));
        }
        morphs
    }

    pub fn count(&self) -> usize {
        self.frames.len()
    }

    /// The target that shows a frame; `None` for the rest pose.
    pub fn target(&self, frame: u32) -> Option<usize> {
        self.targets.get(&frame).copied()
    }
}

/// Adds a mesh of `surfaces`, each with its material's index, and returns the mesh's.
pub(super) fn add(
    document: &mut Document,
    name: &str,
    surfaces: &[(&Surface, usize)],
    rest: Blend,
    morphs: &Morphs,
    space: Space,
) -> Result<usize, Error> {
    let mut primitives = Vec::new();
    for &(surface, material) in surfaces {
        primitives.push(primitive(document, surface, material, rest, morphs, space)?);
    }
    let mut mesh = json!({ "name": name });
    mesh["primitives"] = primitives.into();
    if morphs.count() > 0 {
        mesh["weights"] = vec![0.0; morphs.count()].into();
        mesh["extras"]["targetNames"] = morphs.frames.iter().map(|frame| format!("frame_{frame}")).collect();
    }
    Ok(document.push("meshes", mesh))
}

fn primitive(
    document: &mut Document,
    surface: &Surface,
    material: usize,
    rest: Blend,
    morphs: &Morphs,
    space: Space,
) -> Result<Value, Error> {
    let positions = |at: Blend| surface.iter_positions(at).map(|position| space.point(position)).collect();
    let normals = |at: Blend| surface.normals(at).into_iter().map(|normal| space.direction(normal)).collect();
    // glTF's front faces are counter-clockwise.
    let indices: Vec<u32> = surface.triangles().iter().flat_map(|&[a, b, c]| [a, c, b]).collect();
    let mut primitive = json!({
        "indices": document.indices(&indices)?,
        "material": material,
        "attributes": { "TEXCOORD_0": document.attribute(surface.uvs())? },
        "extras": { "name": surface.name() },
    });
    let mut targets = vec![Value::Null; morphs.count()];
    for (attribute, unpack) in [("POSITION", &positions as &dyn Fn(Blend) -> Vec<Vec3>), ("NORMAL", &normals)]
    {
        let base = unpack(rest);
        primitive["attributes"][attribute] = document.vectors(&base)?.into();
        for (target, &frame) in targets.iter_mut().zip(&morphs.frames) {
            let offsets: Vec<Vec3> =
                unpack(frame.into()).into_iter().zip(&base).map(|(value, &base)| value - base).collect();
            target[attribute] = document.vectors(&offsets)?.into();
        }
    }
    if !targets.is_empty() {
        primitive["targets"] = targets.into();
    }
    Ok(primitive)
}
