//! From Quake's space to the file's.

use glam::{Affine3A, Mat3, Quat, Vec3};
use serde_json::{Value, json};

use super::Options;

/// A player's 56 units are then 1.75 m. A power of two costs no precision.
const UNITS_PER_METRE: f32 = 32.0;

/// The turn and the scale from Quake's space to the file's.
#[derive(Clone, Copy)]
pub(super) struct Space {
    turn: Mat3,
    scale: f32,
}

/// A tag's transform as glTF holds it.
pub(super) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    /// The scale, which is -1 along X for a mirrored tag.
    pub scale: Vec3,
    /// Whether the tag's axes are not at right angles, which a node cannot express.
    pub is_skewed: bool,
}

impl Trs {
    pub fn to_node(&self, name: &str) -> Value {
        json!({
            "name": name,
            "translation": self.translation.to_array(),
            "rotation": self.rotation.to_array(),
            "scale": self.scale.to_array(),
        })
    }
}

impl Space {
    pub fn new(options: &Options) -> Self {
        // Where forward, left and up go. The second is a quarter turn about X, which Blender's importer undoes.
        let turn = if options.face_z {
            Mat3::from_cols(Vec3::Z, Vec3::X, Vec3::Y)
        } else {
            Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)
        };
        Self { turn, scale: if options.metres { 1.0 / UNITS_PER_METRE } else { 1.0 } }
    }

    pub fn direction(self, quake: Vec3) -> Vec3 {
        self.turn * quake
    }

    pub fn point(self, quake: Vec3) -> Vec3 {
        self.turn * quake * self.scale
    }

    pub fn tag(self, tag: Affine3A) -> Trs {
        let axes = self.turn * Mat3::from(tag.matrix3) * self.turn.transpose();
        let scale = Vec3::new(if axes.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        // A node holds only a rotation, so the axes are squared up, starting from the first.
        let x = axes.x_axis * scale.x;
        let y = axes.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let square = Mat3::from_cols(x, y, x.cross(y));
        Trs {
            translation: self.point(tag.translation.into()),
            rotation: Quat::from_mat3(&square).normalize(),
            scale,
            is_skewed: !(square * Mat3::from_diagonal(scale)).abs_diff_eq(axes, 1e-3),
        }
    }
}
