//! An exported file, read back with the `gltf` crate and posed as any importer would pose it.

use std::collections::HashMap;

use gltf::animation::util::ReadOutputs;
use md3::{
    Animation, Part, Player,
    glam::{Affine3A, Quat, Vec3},
};

use super::assert_near;

pub struct Glb(pub gltf::Gltf);

#[derive(Clone, Default)]
struct Driven {
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    weights: Vec<f32>,
}

impl Glb {
    pub fn read(bytes: &[u8]) -> Self {
        Self(gltf::Gltf::from_slice(bytes).unwrap())
    }

    pub fn clip(&self, name: &str) -> gltf::Animation<'_> {
        self.0.animations().find(|clip| clip.name() == Some(name)).unwrap_or_else(|| panic!("no clip {name}"))
    }

    pub fn node(&self, name: &str) -> gltf::Node<'_> {
        self.0.nodes().find(|node| node.name() == Some(name)).unwrap_or_else(|| panic!("no node {name}"))
    }

    pub fn times(&self, clip: &str) -> Vec<f32> {
        let channel = self.clip(clip).channels().next().unwrap();
        channel.reader(|_| self.0.blob.as_deref()).read_inputs().unwrap().collect()
    }

    /// Every vertex in Quake's space, parents first, at a key of a clip or else at rest.
    pub fn vertices(&self, at: Option<(&str, usize)>) -> Vec<Vec3> {
        let driven = at.map(|(clip, key)| self.evaluate(clip, key)).unwrap_or_default();
        let mut vertices = Vec::new();
        for root in self.0.default_scene().unwrap().nodes() {
            self.visit(&root, Affine3A::IDENTITY, &driven, &mut vertices);
        }
        vertices.into_iter().map(|p| Vec3::new(p.x, -p.z, p.y)).collect()
    }

    fn evaluate(&self, clip: &str, key: usize) -> HashMap<usize, Driven> {
        let mut nodes = HashMap::<_, Driven>::new();
        let keys = self.times(clip).len();
        for channel in self.clip(clip).channels() {
            let node = nodes.entry(channel.target().node().index()).or_default();
            match channel.reader(|_| self.0.blob.as_deref()).read_outputs().unwrap() {
                ReadOutputs::Translations(mut values) => node.translation = values.nth(key),
                ReadOutputs::Rotations(values) => node.rotation = values.into_f32().nth(key),
                ReadOutputs::Scales(mut values) => node.scale = values.nth(key),
                ReadOutputs::MorphTargetWeights(values) => {
                    let values: Vec<_> = values.into_f32().collect();
                    node.weights = values.chunks(values.len() / keys).nth(key).unwrap().to_vec();
                }
            }
        }
        nodes
    }

    fn visit(
        &self,
        node: &gltf::Node<'_>,
        parent: Affine3A,
        driven: &HashMap<usize, Driven>,
        out: &mut Vec<Vec3>,
    ) {
        let now = driven.get(&node.index()).cloned().unwrap_or_default();
        let (translation, rotation, scale) = node.transform().decomposed();
        let world = parent
            * Affine3A::from_scale_rotation_translation(
                now.scale.unwrap_or(scale).into(),
                Quat::from_array(now.rotation.unwrap_or(rotation)),
                now.translation.unwrap_or(translation).into(),
            );
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let reader = primitive.reader(|_| self.0.blob.as_deref());
            let mut positions: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
            for ((offsets, ..), &weight) in
                reader.read_morph_targets().zip(&now.weights).filter(|(_, w)| **w != 0.0)
            {
                positions
                    .iter_mut()
                    .zip(offsets.unwrap())
                    .for_each(|(p, offset)| *p += Vec3::from(offset) * weight);
            }
            out.extend(positions.into_iter().map(|p| world.transform_point3(p)));
        }
        node.children().for_each(|child| self.visit(&child, world, driven, out));
    }

    /// Compares the rest pose, and every key of every clip, with the player's own vertices.
    pub fn assert_matches(&self, player: &Player) {
        let config = player.config();
        let [idle, stand] =
            [Animation::LegsIdle, Animation::TorsoStand].map(|rest| config.clip(rest).frame(0));
        let compare = |at, legs: u32, torso: u32| {
            let pose = player.pose_at(legs, torso);
            let expected = Part::ALL.into_iter().flat_map(|part| {
                let drawn =
                    player.model(part).surfaces().iter().filter(|surface| !surface.triangles().is_empty());
                let positions = drawn.flat_map(move |surface| surface.positions(pose.frames(part)));
                positions.map(move |p| pose.transform(part).transform_point3(p))
            });
            let (found, expected): (_, Vec<_>) = (self.vertices(at), expected.collect());
            assert_eq!(found.len(), expected.len());
            found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 0.01));
        };
        compare(None, idle, stand);
        assert_eq!(self.0.animations().count(), config.listed().len());
        for &animation in config.listed() {
            let clip = config.clip(animation);
            for (key, time) in self.times(animation.name()).into_iter().enumerate() {
                assert!((time * clip.fps - key as f32).abs() < 1e-3, "{animation} has key {key} at {time} s");
                let frame = clip.frame(key as u32);
                let legs = if animation.moves_legs() { frame } else { idle };
                compare(
                    Some((animation.name(), key)),
                    legs,
                    if animation.moves_torso() { frame } else { stand },
                );
            }
        }
    }
}
