//! Repeatable value noise.

use glam::Vec3;

use crate::math::lerp;

/// Smooth noise from -1 to 1, with features about a unit across. It blends random values at the corners of a lattice.
pub fn noise(at: Vec3) -> f32 {
    // The offset keeps coordinates positive, so that truncating them rounds down.
    let at = at + 512.0;
    let [x, y, z] = at.to_array().map(|coordinate| coordinate as u32);
    let fraction = at - Vec3::new(x as f32, y as f32, z as f32);
    let weight = fraction * fraction * (3.0 - 2.0 * fraction);
    let along_x = |y, z| lerp(lattice_value(x, y, z), lattice_value(x + 1, y, z), weight.x);
    let along_y = |z| lerp(along_x(y, z), along_x(y + 1, z), weight.y);
    lerp(along_y(z), along_y(z + 1), weight.z)
}

/// A hash of a lattice point, from -1 to 1.
fn lattice_value(x: u32, y: u32, z: u32) -> f32 {
    let seed = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ z.wrapping_mul(0xc2b2_ae3d);
    let mixed = (seed ^ (seed >> 15)).wrapping_mul(0x2c1b_3c6d);
    (mixed >> 16) as f32 / 32767.5 - 1.0
}
