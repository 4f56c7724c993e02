//! A material's deforms as the inputs of `deform.wgsl`.

use std::f32::consts::TAU;

use md3::glam::{Vec3, Vec4};
use md3::material::{Deform, Wave, WaveShape};

/// As many as `md3` reads.
const MOST_DEFORMS: usize = 6;

/// `deforms` in the shader.
pub(crate) type DeformUniforms = [[[f32; 4]; 2]; MOST_DEFORMS];

/// `DEFORMS` in the shader.
pub(crate) fn codes(deforms: &[Deform]) -> u32 {
    (0..MOST_DEFORMS).zip(deforms).fold(0, |bits, (slot, deform)| bits | code(deform) << (4 * slot))
}

fn code(deform: &Deform) -> u32 {
    match deform {
        Deform::Wave { wave, .. } => match wave.shape {
            WaveShape::Sin => 1,
            WaveShape::Triangle => 2,
            WaveShape::Square => 3,
            WaveShape::Sawtooth => 4,
            WaveShape::InverseSawtooth => 5,
            _ => 6,
        },
        // A sine wave that spreads over the image instead of through space.
        Deform::Bulge { .. } => 1,
        Deform::Move { .. } => 7,
        Deform::Normal { .. } => 8,
        _ => 0,
    }
}

pub(crate) fn uniforms(deforms: &[Deform], seconds: f32) -> DeformUniforms {
    let mut uniforms = DeformUniforms::default();
    for (uniform, deform) in uniforms.iter_mut().zip(deforms) {
        let (rates, wave) = match *deform {
            Deform::Wave { spread, wave: Wave { base, amplitude, phase, frequency, .. } } => {
                (Vec3::splat(spread).extend(0.0), Vec3::new(base, amplitude, phase + seconds * frequency))
            }
            Deform::Bulge { width, height, speed } => {
                (Vec4::W * width / TAU, Vec3::new(0.0, height, seconds * speed / TAU))
            }
            Deform::Move { direction, wave } => {
                ((Vec3::from(direction) * wave.at(seconds)).extend(0.0), Vec3::ZERO)
            }
            Deform::Normal { amplitude, frequency } => {
                (Vec4::ZERO, Vec3::new(0.0, amplitude, seconds * frequency))
            }
            _ => continue,
        };
        if rates.is_finite() && wave.is_finite() {
            *uniform = [rates.into(), wave.extend(0.0).into()];
        }
    }
    uniforms
}
