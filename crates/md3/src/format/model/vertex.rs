//! The file's packed vertex.

use std::{f64::consts::TAU, sync::LazyLock};

use glam::Vec3;

/// Stored positions count sixty-fourths of a unit.
const STEPS_PER_UNIT: f32 = 64.0;

/// Sine and cosine of each angle that a normal's byte can hold. From `libm`, so the same on every machine.
static SIN_COS: LazyLock<[(f32, f32); 256]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let (sin, cos) = libm::sincos(step as f64 * TAU / 256.0);
        (sin as f32, cos as f32)
    })
});

/// One vertex in one frame, in the file's own eight bytes. It is [`bytemuck::Pod`], ready for a GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The position, in 1/64 units.
    pub position: [i16; 3],
    /// The normal: its angle from +Z, then the angle about Z from +X, each in 1/256 turns.
    pub normal: [u8; 2],
}

impl Vertex {
    /// Packs to the nearest values that the file can hold. Positions saturate at ±512 units. `normal` may
    /// have any length; zero means +Z.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let normal = normal.normalize_or(Vec3::Z);
        let to_byte = |angle: f32| libm::roundf(angle * (256.0 / TAU) as f32) as i32 as u8;
        let polar = libm::atan2f(libm::hypotf(normal.x, normal.y), normal.z);
        Self {
            position: position.to_array().map(|x| libm::roundf(x * STEPS_PER_UNIT) as i16),
            normal: [to_byte(polar), to_byte(libm::atan2f(normal.y, normal.x))],
        }
    }

    /// The position in units.
    #[inline]
    pub fn position(self) -> Vec3 {
        Vec3::from_array(self.position.map(f32::from)) * (1.0 / STEPS_PER_UNIT)
    }

    /// The unit normal.
    #[inline]
    pub fn normal(self) -> Vec3 {
        let [polar, azimuth] = self.normal;
        let (sin_polar, cos_polar) = SIN_COS[usize::from(polar)];
        let (sin_azimuth, cos_azimuth) = SIN_COS[usize::from(azimuth)];
        Vec3::new(cos_azimuth * sin_polar, sin_azimuth * sin_polar, cos_polar)
    }
}
