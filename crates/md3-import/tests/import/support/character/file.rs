//! The character as a glTF, with the names, axes and units of its style.

use md3::glam::{Affine3A, Mat3, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::super::document::Document;
use super::{Action, Bone, Character, Names, Style};

impl Character {
    /// What the importer calls the bone that Mixamo gives this name.
    pub fn label(&self, name: &str) -> String {
        let name_in_file = self.name(self.node(name));
        if name_in_file.is_empty() { format!("#{}", self.node(name)) } else { name_in_file }
    }

    fn name(&self, bone: usize) -> String {
        let name = &self.bones[bone].name;
        match self.style.names {
            Names::Mixamo => format!("mixamorig:{name}"),
            Names::None => String::new(),
            Names::Swapped => name.replace("Left", "r-").replace("Right", "l-"),
            Names::Rigify => {
                let (side, rest) = [("Left", ".L"), ("Right", ".R"), ("", "")]
                    .iter()
                    .find_map(|(start, end)| Some((end, name.strip_prefix(start)?)))
                    .unwrap();
                let (stem, twist) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
                let known =
                    [("UpLeg", "thigh"), ("Leg", "shin"), ("Arm", "upper_arm"), ("ForeArm", "forearm")];
                let stem = known
                    .iter()
                    .find(|known| known.0 == stem)
                    .map_or(stem.to_lowercase(), |known| known.1.into());
                if bone < 6 { format!("DEF-spine.00{bone}") } else { format!("DEF-{stem}{side}{twist}") }
            }
        }
    }

    fn armature(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.style.armature.1),
            self.style.armature.0,
            Vec3::ZERO,
        )
    }

    fn to_file(&self) -> Affine3A {
        let Style { forward, up, unit, .. } = self.style;
        Affine3A::from_mat3(Mat3::from_cols(forward, up.cross(forward), up) * unit)
    }

    /// Each bone's transform in the file's space.
    fn worlds(&self, pose: Option<(Action, f32)>) -> Vec<Affine3A> {
        let world = |(bone, motion): (&Bone, Affine3A)| {
            let roll = Quat::from_array(
                [11.0, 23.0, 37.0, 53.0].map(|step| (1.0 + bone.joint.dot(vec3(3.0, 5.0, 7.0)) * step).sin()),
            )
            .normalize();
            let roll = if self.style.is_rolled { roll } else { Quat::IDENTITY };
            let scale = Vec3::splat(self.style.armature.1 / self.style.unit);
            self.to_file() * motion * Affine3A::from_scale_rotation_translation(scale, roll, bone.joint)
        };
        self.bones.iter().zip(self.motions(pose)).map(world).collect()
    }

    fn file_parent(&self, bone: usize) -> Option<usize> {
        let is_loose =
            ["Pelvis", "UpLeg", "Shoulder", "tArm"].iter().any(|end| self.bones[bone].name.ends_with(end));
        self.bones[bone].parent.filter(|_| !(is_loose && self.style.names == Names::Rigify))
    }

    fn locals(&self, pose: Option<(Action, f32)>) -> Vec<(Vec3, Quat, Vec3)> {
        let worlds = self.worlds(pose);
        let parent = |bone| self.file_parent(bone).map_or(self.armature(), |parent| worlds[parent]);
        (0..worlds.len())
            .map(|bone| (parent(bone).inverse() * worlds[bone]).to_scale_rotation_translation())
            .collect()
    }

    /// Hangs a node from a bone, at a place in model space, with the axes of a tag that points along `forward`.
    pub fn hang(&self, document: &mut Document, bone: &str, mut node: Value, place: Vec3, forward: Vec3) {
        let axes = Mat3::from_cols(forward, Vec3::Z, forward.cross(Vec3::Z));
        let local = self.worlds(None)[self.node(bone)].inverse()
            * self.to_file()
            * Affine3A::from_mat3_translation(axes, place);
        node["matrix"] = json!(Mat4::from(local).to_cols_array());
        let child = document.push("nodes", node);
        document.json["nodes"][self.node(bone)]["children"].as_array_mut().unwrap().push(child.into());
    }

    /// The skeleton and its clips, with no mesh.
    pub fn animations(&self) -> Document {
        let mut document = Document::new();
        let children = |parent| {
            (0..self.bones.len()).filter(|&bone| self.file_parent(bone) == parent).collect::<Vec<_>>()
        };
        for (bone, (_, rotation, translation)) in self.locals(self.style.saved_in).into_iter().enumerate() {
            let translation = translation.to_array();
            let rotation = rotation.to_array();
            let node = json!({ "name": self.name(bone), "translation": translation, "rotation": rotation, "children": children(Some(bone)) });
            document.push("nodes", node);
        }
        let armature = json!({ "name": "Armature", "matrix": Mat4::from(self.armature()).to_cols_array(), "children": children(None) });
        let armature = document.push("nodes", armature);
        document.push("scenes", json!({ "nodes": [armature] }));
        for (name, action) in &self.style.clips {
            let times: Vec<_> =
                (0..=(action.seconds() * 60.0).round() as u8).map(|key| [f32::from(key) / 60.0]).collect();
            let keys: Vec<_> = times.iter().map(|&[time]| self.locals(Some((*action, time)))).collect();
            let input = document.floats(&times);
            let mut samplers = Vec::new();
            let mut channels = Vec::new();
            for bone in 0..self.bones.len() {
                let rotation =
                    document.floats(&keys.iter().map(|key| key[bone].1.to_array()).collect::<Vec<_>>());
                let translation =
                    document.floats(&keys.iter().map(|key| key[bone].2.to_array()).collect::<Vec<_>>());
                for (path, output) in [("rotation", rotation), ("translation", translation)] {
                    channels
                        .push(json!({ "sampler": samplers.len(), "target": { "node": bone, "path": path } }));
                    samplers.push(json!({ "input": input, "output": output }));
                }
            }
            document.push("animations", json!({ "name": name, "samplers": samplers, "channels": channels }));
        }
        document
    }

    /// The mesh is stored in model space, on a node whose own scale must be ignored, and its weights sum to 0.8.
    pub fn document(&self) -> Document {
        let mut document = self.animations();
        let vectors = |vectors: &[Vec3]| vectors.iter().map(Vec3::to_array).collect::<Vec<_>>();
        let joints: Vec<_> = self.weights.iter().flat_map(|[a, b]| [a.0 as u16, b.0 as u16, 0, 0]).collect();
        let weights: Vec<_> = self.weights.iter().map(|[a, b]| [0.8 * a.1, 0.8 * b.1, 0.0, 0.0]).collect();
        let attributes = json!({
            "POSITION": document.floats(&vectors(&self.positions)),
            "NORMAL": document.floats(&vectors(&self.normals)),
            "JOINTS_0": document.shorts(&joints, "VEC4", 4),
            "WEIGHTS_0": document.floats(&weights),
        });
        let indices = document.shorts(self.triangles.as_flattened(), "SCALAR", 1);
        let paint = json!({ "baseColorFactor": [0.1, 0.5, 0.05, 1], "metallicFactor": 0 });
        document.push("materials", json!({ "pbrMetallicRoughness": paint }));
        document.push(
            "meshes",
            json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }),
        );
        let binds: Vec<_> = self
            .worlds(None)
            .iter()
            .map(|world| Mat4::from(world.inverse() * self.to_file()).to_cols_array())
            .collect();
        let binds = document.floats(&binds);
        document.push(
            "skins",
            json!({ "joints": (0..self.bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }),
        );
        let node =
            document.push("nodes", json!({ "name": "Body", "mesh": 0, "skin": 0, "scale": [100, 100, 100] }));
        document.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        document
    }
}
