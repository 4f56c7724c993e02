//! Movements of a surface's vertices.

use glam::Vec3;

use super::Wave;

/// One `deformVertexes` line. It works in the model's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Deform {
    /// Each four vertices become a square that faces the viewer.
    AutoSprite,
    /// Each four vertices turn about their long axis to face the viewer.
    AutoSprite2,
    /// Each vertex moves along its normal by the wave, whose phase is moved on by `(x + y + z) * spread`.
    Wave {
        /// Cycles per unit. It is 0 for a wave of no frequency, which swells the whole surface alike.
        spread: f32,
        /// The distance that a vertex moves.
        wave: Wave,
    },
    /// Every vertex moves by `direction` times the wave.
    Move {
        /// The movement when the wave is 1.
        direction: [f32; 3],
        /// What `direction` is multiplied by.
        wave: Wave,
    },
    /// Each vertex moves along its normal by `sin(u * width + seconds * speed) * height`.
    Bulge {
        /// Radians per unit of the first texture coordinate.
        width: f32,
        /// The greatest distance that a vertex moves.
        height: f32,
        /// Radians per second.
        speed: f32,
    },
    /// The normals wobble.
    Normal {
        /// How far the normals wobble.
        amplitude: f32,
        /// How fast the normals wobble.
        frequency: f32,
    },
}

impl Deform {
    /// How far the deform moves one vertex at a time.
    pub(super) fn offset(&self, position: Vec3, normal: Vec3, uv: [f32; 2], seconds: f32) -> Vec3 {
        let offset = match *self {
            Self::Wave { spread, wave } => {
                normal * Wave { phase: wave.phase + position.element_sum() * spread, ..wave }.at(seconds)
            }
            Self::Move { direction, wave } => Vec3::from(direction) * wave.at(seconds),
            Self::Bulge { width, height, speed } => {
                normal * height * libm::sinf(uv[0] * width + seconds * speed)
            }
            Self::AutoSprite | Self::AutoSprite2 | Self::Normal { .. } => Vec3::ZERO,
        };
        if offset.is_finite() { offset } else { Vec3::ZERO }
    }

    /// The farthest that the deform ever moves a vertex.
    pub(super) fn reach(&self) -> f32 {
        let peak = |wave: Wave| wave.base.abs() + wave.amplitude.abs();
        match *self {
            Self::Wave { wave, .. } => peak(wave),
            Self::Move { direction, wave } => Vec3::from(direction).length() * peak(wave),
            Self::Bulge { height, .. } => height.abs(),
            Self::AutoSprite | Self::AutoSprite2 | Self::Normal { .. } => 0.0,
        }
    }
}
