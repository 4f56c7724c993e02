//! The motions that a character's clips show.

use std::f32::consts::TAU;

use md3::glam::{Quat, Vec3, vec3};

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

impl Action {
    pub fn seconds(self) -> f32 {
        match self {
            Self::Run | Self::Shoot => 0.6,
            Self::Stroll => 2.0,
            _ => 1.0,
        }
    }

    /// The hips' movement, and a bone's turn about its joint in model space.
    pub(super) fn at(self, bone: &str, time: f32, droop: f32) -> (Vec3, Quat) {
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
