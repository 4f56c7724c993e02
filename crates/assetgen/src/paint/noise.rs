//! Repeatable value noise.

use crate::math::mix;
use glam::Vec3;

/// Smooth noise from -1 to 1, with features about a unit across.
pub fn noise(at: Vec3) -> f32 {
    // The offset keeps coordinates positive, so that truncating them rounds down.
    let at = at + 512.0;
    let [x, y, z] = [at.x as u32, at.y as u32, at.z as u32];
    let t = at - Vec3::new(x as f32, y as f32, z as f32);
    let t = t * t * (3.0 - 2.0 * t);
    let line = |y, z| mix(hash(x, y, z), hash(x + 1, y, z), t.x);
    let plane = |z| mix(line(y, z), line(y + 1, z), t.y);
    mix(plane(z), plane(z + 1), t.z)
}

fn hash(x: u32, y: u32, z: u32) -> f32 {
    let seed = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ z.wrapping_mul(0xc2b2_ae3d);
    let mixed = (seed ^ (seed >> 15)).wrapping_mul(0x2c1b_3c6d);
    (mixed >> 16) as f32 / 32767.5 - 1.0
}
