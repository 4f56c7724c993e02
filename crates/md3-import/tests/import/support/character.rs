//! A figure of tubes on a skeleton, written as glTF in the ways that real exporters write one.
//!
//! It is defined in *model space*: X forward, Y left, Z up, in metres. [`Character::skinned`] poses it from that
//! definition, with no glTF and none of the importer's code.

use std::f32::consts::TAU;

use md3::glam::{Affine3A, Mat3, Mat4, Quat, Vec3, vec3};
use serde_json::{Value, json};

use super::document::Document;

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Mixamo,
    /// Each limb and the trunk is a chain of its own, and limbs have twist bones.
    Rigify,
    None,
    /// Left is called right.
    Swapped,
}

#[derive(Clone)]
pub struct Style {
    pub names: Names,
    /// Degrees that the arms hang below a T.
    pub droop: f32,
    /// Whether the bones' axes point anywhere.
    pub is_rolled: bool,
    /// The file's axes.
    pub forward: Vec3,
    pub up: Vec3,
    /// File units to a metre.
    pub unit: f32,
    /// The armature node's own turn and scale, which its bones undo.
    pub armature: (Quat, f32),
    /// Short legs and a big head.
    pub is_cartoon: bool,
    /// Wings and pigtails, on bones.
    pub has_trimmings: bool,
    /// Vertices round a tube.
    pub sides: usize,
    pub clips: Vec<(String, Action)>,
    /// The nodes' own pose, if it is not the bind pose.
    pub saved_in: Option<(Action, f32)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Idle,
    /// An idle that stands low, bobs and shifts its feet.
    Fidget,
    /// A run that travels forward.
    Run,
    /// One stride in two seconds.
    Stroll,
    Die,
    Sit,
    /// A shot with the chest turned 45° to the left.
    Shoot,
}

#[derive(Clone)]
struct Bone {
    /// As Mixamo has character.
    name: String,
    parent: Option<usize>,
    joint: Vec3,
}

pub struct Character {
    pub style: Style,
    bones: Vec<Bone>,
    pub positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    weights: Vec<[(usize, f32); 2]>,
    pub triangles: Vec<[u16; 3]>,
}

impl Default for Style {
    fn default() -> Self {
        let clips = [
            ("Sit_Idle", Action::Sit),
            ("Idle", Action::Idle),
            ("Run", Action::Run),
            ("Death", Action::Die),
            ("Shoot", Action::Shoot),
        ];
        Self {
            names: Names::Mixamo,
            droop: 0.0,
            is_rolled: false,
            forward: Vec3::Z,
            up: Vec3::Y,
            unit: 1.0,
            armature: (Quat::IDENTITY, 1.0),
            is_cartoon: false,
            has_trimmings: false,
            sides: 8,
            clips: clips.map(|(name, action)| (name.into(), action)).into(),
            saved_in: None,
        }
    }
}

impl Action {
    pub fn seconds(self) -> f32 {
        match self {
            Self::Run | Self::Shoot => 0.6,
            Self::Stroll => 2.0,
            _ => 1.0,
        }
    }

    /// The hips' movement, and a bone's turn about its joint in model space.
    fn at(self, bone: &str, time: f32, droop: f32) -> (Vec3, Quat) {
        let phase = TAU * time / self.seconds();
        let side = if bone.starts_with("Left") { 1.0 } else { -1.0 };
        let pitch = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
        let fall = (time * time).min(1.0);
        let turn = match (self, bone.trim_start_matches("Left").trim_start_matches("Right")) {
            (Self::Shoot, "Spine") => Quat::from_rotation_z(45_f32.to_radians()),
            (Self::Shoot, "Arm") if side < 0.0 => {
                Quat::from_rotation_z(45_f32.to_radians())
                    * Quat::from_rotation_x(-(droop + 8.0 * (phase / 2.0).sin()).to_radians())
            }
            (_, "Arm") => Quat::from_rotation_x(-side * (70.0 - droop).to_radians()),
            (Self::Idle, "Spine1") => pitch(2.0 * phase.sin()),
            (Self::Fidget, "UpLeg") => pitch(-35.0 - 20.0 * phase.sin() + 8.0 * side * phase.cos()),
            (Self::Fidget, "Leg") => pitch(70.0 + 40.0 * phase.sin()),
            (Self::Run, "UpLeg") => pitch(40.0 * side * phase.sin() - 10.0),
            (Self::Run, "Leg") => pitch(35.0 - 35.0 * side * phase.cos()),
            (Self::Run, "Spine") => pitch(8.0) * Quat::from_rotation_z(0.2 * phase.sin()),
            (Self::Stroll, "UpLeg") => pitch(24.0 * side * phase.sin() - 6.0),
            (Self::Stroll, "Leg") => pitch(18.0 - 18.0 * side * phase.cos()),
            (Self::Sit, "UpLeg") => pitch(-90.0),
            (Self::Sit, "Leg") => pitch(90.0),
            (Self::Die, "Hips") => pitch(-88.0 * fall),
            (Self::Die, "Head") => Quat::from_rotation_z(0.6 * fall),
            _ => Quat::IDENTITY,
        };
        let hips = match self {
            Self::Run => Vec3::X * 4.0 * time,
            Self::Die => vec3(-0.3, 0.0, -0.84) * fall,
            _ => Vec3::ZERO,
        };
        (hips, turn)
    }
}

impl Character {
    pub fn new(style: Style) -> Self {
        let mut character = Self {
            style,
            bones: Vec::new(),
            positions: Vec::new(),
            normals: Vec::new(),
            weights: Vec::new(),
            triangles: Vec::new(),
        };
        let (leg, head, wide) = if character.style.is_cartoon { (0.36, 0.36, 1.7) } else { (0.9, 0.1, 1.0) };
        let at = |x: f32, y: f32, above_hips: f32| vec3(x, y, leg + above_hips);
        let trunk = [
            ("Hips", 0.06),
            ("Spine", 0.16),
            ("Spine1", 0.28),
            ("Spine2", 0.4),
            ("Neck", 0.58),
            ("Head", 0.66),
        ];
        let trunk = character.chain(None, &trunk.map(|(name, z)| (name.into(), at(0.0, 0.0, z))));
        let radii = [0.14 * wide, 0.125 * wide, 0.135 * wide, 0.15 * wide, 0.05, 0.07];
        character.tube(&trunk, &radii, at(0.0, 0.0, 0.66 + 2.2 * head), head);
        for (side, sign) in [("Left", 1.0), ("Right", -1.0)] {
            let named = |joints: &[(&str, Vec3)]| -> Vec<_> {
                joints.iter().map(|(name, joint)| (format!("{side}{name}"), *joint)).collect()
            };
            let y = sign * 0.09 * wide;
            let joints = [
                ("UpLeg", at(0.0, y, 0.0)),
                ("Leg", vec3(0.0, y, 0.04 + leg / 2.0)),
                ("Foot", vec3(0.0, y, 0.09)),
                ("ToeBase", vec3(0.12, y, 0.035)),
            ];
            let bones = character.limb(trunk[0], named(&joints));
            character.tube(&bones, &[0.075, 0.055, 0.04, 0.03], vec3(0.2, y, 0.03), 0.03);

            if character.style.names == Names::Rigify {
                let pelvis = character.chain(Some(trunk[0]), &named(&[("Pelvis", at(0.0, 0.0, -0.02))]));
                character.tube(&pelvis, &[0.06], at(0.03, 1.2 * y, 0.1), 0.05);
            }

            let shoulder = at(0.0, sign * 0.17 * wide, 0.52);
            let droop = character.style.droop.to_radians();
            let out = |length: f32, ahead: f32| {
                shoulder + vec3(ahead, sign * droop.cos() * length, -droop.sin() * length)
            };
            let collar = character.chain(Some(trunk[3]), &named(&[("Shoulder", at(0.0, sign * 0.05, 0.52))]));
            character.tube(&collar, &[0.04], shoulder, 0.04);
            let bones = character.limb(
                collar[0],
                named(&[("Arm", out(0.0, 0.0)), ("ForeArm", out(0.28, 0.0)), ("Hand", out(0.54, 0.0))]),
            );
            character.tube(&bones, &[0.05, 0.04, 0.03], out(0.63, 0.0), 0.035);
            for (finger, start, ahead) in [
                ("Thumb", 0.57, 0.05),
                ("Index", 0.63, 0.025),
                ("Middle", 0.635, 0.0),
                ("Ring", 0.63, -0.025),
            ] {
                let joints = [1, 2].map(|bone| {
                    (format!("{side}Hand{finger}{bone}"), out(start + 0.04 * (bone - 1) as f32, ahead))
                });
                let bones = character.chain(bones.last().copied(), &joints);
                character.tube(&bones, &[0.01, 0.01], out(start + 0.085, ahead), 0.008);
            }
            if character.style.has_trimmings {
                let wing = character.chain(
                    Some(trunk[3]),
                    &named(&[("A1", at(-0.15, sign * 0.08, 0.48)), ("A2", at(-0.4, sign * 0.35, 0.6))]),
                );
                character.tube(&wing, &[0.04, 0.06], at(-0.6, sign * 0.7, 0.5), 0.03);
                let pigtail = character.chain(
                    Some(trunk[5]),
                    &named(&[("B1", at(-0.03, sign * 0.12, 0.8)), ("B2", at(-0.08, sign * 0.3, 0.5))]),
                );
                character.tube(&pigtail, &[0.05, 0.07], at(-0.1, sign * 0.35, 0.05), 0.03);
            }
        }
        character
    }

    fn chain(&mut self, mut parent: Option<usize>, joints: &[(String, Vec3)]) -> Vec<usize> {
        let add = |(name, joint): &(String, Vec3)| {
            self.bones.push(Bone { name: name.clone(), parent, joint: *joint });
            *parent.insert(self.bones.len() - 1)
        };
        joints.iter().map(add).collect()
    }

    fn limb(&mut self, parent: usize, mut joints: Vec<(String, Vec3)>) -> Vec<usize> {
        for at in [1, 0].into_iter().filter(|_| self.style.names == Names::Rigify) {
            joints
                .insert(at + 1, (format!("{}.001", joints[at].0), joints[at].1.lerp(joints[at + 1].1, 0.5)));
        }
        self.chain(Some(parent), &joints)
    }

    /// One closed skin over a chain of bones. A twist bone takes the radius of the bone before character.
    fn tube(&mut self, bones: &[usize], radii: &[f32], tip: Vec3, tip_radius: f32) {
        let mut radii = radii.iter().copied();
        let mut path: Vec<(Vec3, f32)> = Vec::new();
        for bone in bones.iter().map(|&bone| &self.bones[bone]) {
            let radius =
                if bone.name.ends_with(".001") { path[path.len() - 1].1 } else { radii.next().unwrap() };
            path.push((bone.joint, radius));
        }
        path.push((tip, tip_radius));
        let first = self.positions.len() as u16;
        let sides = self.style.sides;
        let steps = (self.style.sides / 3).max(3);
        let mut rings = 0;
        for (at, &bone) in bones.iter().enumerate() {
            let (from, start) = path[at];
            let (to, end) = path[at + 1];
            let axis = (to - from).normalize();
            let u = if axis.y.abs() > 0.3 {
                Vec3::X.reject_from(axis).normalize()
            } else {
                Vec3::Y.cross(axis).normalize()
            };
            for step in 0..steps + usize::from(at + 1 == bones.len()) {
                // No ring is at a joint, so that a cut has edges to split.
                let along = ((step as f32 + 0.3) / steps as f32).min(1.0);
                let own = if at == 0 { 1.0 } else { (0.5 + 1.5 * along).min(1.0) };
                let radius =
                    start + (end - start) * if end > 1.4 * start { (3.0 * along).min(1.0) } else { along };
                for side in 0..sides {
                    let normal = Quat::from_axis_angle(axis, TAU * side as f32 / sides as f32) * u;
                    self.vertex(
                        from.lerp(to, along) + normal * radius,
                        normal,
                        [(bone, own), (bones[at.max(1) - 1], 1.0 - own)],
                    );
                }
                rings += 1;
            }
        }
        let sides = sides as u16;
        let last = bones[bones.len() - 1];
        let ends = [(path[0].0, path[1].0, bones[0]), (tip, path[path.len() - 2].0, last)].map(
            |(end, inner, bone)| self.vertex(end, (end - inner).normalize(), [(bone, 1.0), (bone, 0.0)]),
        );
        let at = |ring: u16, side: u16| first + ring * sides + side % sides;
        for side in 0..sides {
            self.triangles.extend([
                [ends[0], at(0, side + 1), at(0, side)],
                [ends[1], at(rings - 1, side), at(rings - 1, side + 1)],
            ]);
            for ring in 0..rings - 1 {
                let [a, b, c, d] =
                    [at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)];
                self.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }

    fn vertex(&mut self, position: Vec3, normal: Vec3, weights: [(usize, f32); 2]) -> u16 {
        self.positions.push(position);
        self.normals.push(normal);
        self.weights.push(weights);
        (self.positions.len() - 1).try_into().unwrap()
    }

    /// The node of the bone that Mixamo gives this name.
    pub fn node(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).unwrap()
    }

    pub fn joint(&self, name: &str) -> Vec3 {
        self.bones[self.node(name)].joint
    }

    /// What the importer calls that bone.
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

    /// How each bone has moved from rest, in model space.
    fn motions(&self, pose: Option<(Action, f32)>) -> Vec<Affine3A> {
        let mut motions: Vec<Affine3A> = Vec::new();
        for bone in &self.bones {
            let (hips, turn) = pose.map_or((Vec3::ZERO, Quat::IDENTITY), |(action, time)| {
                action.at(&bone.name, time, self.style.droop)
            });
            let above = bone.parent.map_or(Affine3A::from_translation(hips), |parent| motions[parent]);
            motions.push(above * Affine3A::from_rotation_translation(turn, bone.joint - turn * bone.joint));
        }
        motions
    }

    /// A bone's joint at a moment, in model space.
    pub fn moved(&self, bone: &str, action: Action, time: f32) -> Vec3 {
        self.motions(Some((action, time)))[self.node(bone)].transform_point3(self.joint(bone))
    }

    /// Every vertex at a moment, in model space.
    pub fn skinned(&self, action: Action, time: f32) -> Vec<Vec3> {
        let motions = self.motions(Some((action, time)));
        let skin = |(&position, weights): (&Vec3, &[(usize, f32); 2])| {
            weights.iter().map(|&(bone, weight)| motions[bone].transform_point3(position) * weight).sum()
        };
        self.positions.iter().zip(&self.weights).map(skin).collect()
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
