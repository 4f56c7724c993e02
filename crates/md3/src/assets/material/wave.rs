//! Values that vary with time.

use std::f32::consts::TAU;

/// `base + amplitude * shape(phase + seconds * frequency)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    /// The shape of one cycle.
    pub shape: WaveShape,
    /// The value when the shape is 0.
    pub base: f32,
    /// What the shape is multiplied by.
    pub amplitude: f32,
    /// How far the wave has gone at time 0, in cycles.
    pub phase: f32,
    /// Cycles per second.
    pub frequency: f32,
}

/// One cycle of a [`Wave`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WaveShape {
    /// From 0 through 1 and -1.
    Sin,
    /// From 0 through 1 and -1, in straight lines.
    Triangle,
    /// 1, then -1.
    Square,
    /// From 0 up to 1.
    Sawtooth,
    /// From 1 down to 0.
    InverseSawtooth,
    /// Wanders between -1 and 1, to a new value each cycle.
    Noise,
}

impl Wave {
    /// The value at a time.
    pub fn at(&self, seconds: f32) -> f32 {
        let cycles = self.phase + seconds * self.frequency;
        let cycle = cycles.floor() as i32;
        let part = cycles - cycles.floor();
        let shape = match self.shape {
            WaveShape::Sin => libm::sinf(part * TAU),
            WaveShape::Triangle => 4.0 * ((part + 0.75).fract() - 0.5).abs() - 1.0,
            WaveShape::Square if part < 0.5 => 1.0,
            WaveShape::Square => -1.0,
            WaveShape::Sawtooth => part,
            WaveShape::InverseSawtooth => 1.0 - part,
            WaveShape::Noise => noise(cycle) * (1.0 - part) + noise(cycle.wrapping_add(1)) * part,
        };
        self.base + self.amplitude * shape
    }
}

/// A number in `-1..=1` that looks random, and is always the same for one cycle.
fn noise(cycle: i32) -> f32 {
    let mixed = (cycle as u32 ^ 0x5bd1_e995).wrapping_mul(0x9e37_79b9);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b);
    (mixed >> 16) as f32 / 32767.5 - 1.0
}
