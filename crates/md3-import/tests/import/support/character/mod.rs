//! A figure of tubes on a skeleton, written as glTF in the ways that real exporters write one.
//!
//! It is defined in *model space*: X forward, Y left, Z up, in metres. [`Character::skinned`] poses it from that
//! definition, with no glTF and none of the importer's code.

mod action;
mod body;
mod file;

use md3::glam::{Affine3A, Quat, Vec3};

pub use self::action::Action;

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

#[derive(Clone)]
struct Bone {
    /// The name that Mixamo gives the bone.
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

impl Character {
    /// The node of the bone that Mixamo gives this name.
    pub fn node(&self, name: &str) -> usize {
        self.bones.iter().position(|bone| bone.name == name).unwrap()
    }

    pub fn joint(&self, name: &str) -> Vec3 {
        self.bones[self.node(name)].joint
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
}
