//! A material's deforms as the inputs of `deform.wgsl`.

use std::f32::consts::TAU;

use bytemuck::{Pod, Zeroable};
use md3::glam::{Vec3, Vec4};
use md3::material::{Deform, WaveShape};

/// The most deforms that `md3` reads from one material.
const MAX_DEFORMS: usize = 6;
const BITS_PER_KIND: usize = 4;

/// The kinds of deform that the shader knows. It has a constant of the same name and number for each.
#[derive(Clone, Copy)]
enum Kind {
    None = 0,
    SineWave = 1,
    TriangleWave = 2,
    SquareWave = 3,
    SawtoothWave = 4,
    InverseSawtoothWave = 5,
    NoiseWave = 6,
    Move = 7,
    Wobble = 8,
}

/// `Deform` in the shader, which says what each field means.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
pub(super) struct DeformUniform {
    rates: [f32; 4],
    base: f32,
    amplitude: f32,
    cycles: f32,
    padding: f32,
}

/// `deforms` in the shader.
pub(super) type DeformUniforms = [DeformUniform; MAX_DEFORMS];

/// The value of `DEFORMS` in the shader: each deform's kind, with the first in the lowest bits.
pub(super) fn packed_kinds(deforms: &[Deform]) -> u32 {
    let mut bits = 0;
    for (slot, deform) in deforms.iter().take(MAX_DEFORMS).enumerate() {
        bits |= (kind_of(deform) as u32) << (BITS_PER_KIND * slot);
    }
    bits
}

fn kind_of(deform: &Deform) -> Kind {
    match deform {
        Deform::Wave { wave, .. } => match wave.shape {
            WaveShape::Sin => Kind::SineWave,
            WaveShape::Triangle => Kind::TriangleWave,
            WaveShape::Square => Kind::SquareWave,
            WaveShape::Sawtooth => Kind::SawtoothWave,
            WaveShape::InverseSawtooth => Kind::InverseSawtoothWave,
            _ => Kind::NoiseWave,
        },
        // A bulge is a sine wave that spreads over the image instead of through space.
        Deform::Bulge { .. } => Kind::SineWave,
        Deform::Move { .. } => Kind::Move,
        Deform::Normal { .. } => Kind::Wobble,
        _ => Kind::None,
    }
}

/// The numbers of each deform at that time. A deform whose numbers overflow does nothing.
pub(super) fn uniforms(deforms: &[Deform], seconds: f32) -> DeformUniforms {
    let mut uniforms = DeformUniforms::default();
    for (slot, deform) in uniforms.iter_mut().zip(deforms) {
        let uniform = uniform_of(deform, seconds);
        let numbers: [f32; 8] = bytemuck::cast(uniform);
        if numbers.into_iter().all(f32::is_finite) {
            *slot = uniform;
        }
    }
    uniforms
}

fn uniform_of(deform: &Deform, seconds: f32) -> DeformUniform {
    let still = DeformUniform::default();
    match *deform {
        Deform::Wave { spread, wave } => DeformUniform {
            rates: [spread, spread, spread, 0.0],
            base: wave.base,
            amplitude: wave.amplitude,
            cycles: wave.phase + seconds * wave.frequency,
            ..still
        },
        // A bulge's width and speed are in radians.
        Deform::Bulge { width, height, speed } => DeformUniform {
            rates: (Vec4::W * width / TAU).into(),
            amplitude: height,
            cycles: seconds * speed / TAU,
            ..still
        },
        Deform::Move { direction, wave } => {
            let offset = Vec3::from(direction) * wave.at(seconds);
            DeformUniform { rates: offset.extend(0.0).into(), ..still }
        }
        Deform::Normal { amplitude, frequency } => {
            DeformUniform { amplitude, cycles: seconds * frequency, ..still }
        }
        _ => still,
    }
}
