//! Where the players stand and where they are seen from, for both programs.

use glam::{IVec2, Vec3};

pub const PLAYERS: i32 = 16;
pub const EYE: Vec3 = Vec3::new(0.0, -222.4, 139.2);
pub const TARGET: Vec3 = Vec3::new(0.0, -19.2, 24.0);
/// Horizontal and vertical, in degrees, at 1280 × 720.
pub const FOV: [f32; 2] = [81.3, 51.6];

/// Each player's place, in four rows of four, and its facing in degrees.
pub fn places() -> impl Iterator<Item = (IVec2, i32)> {
    (0..PLAYERS).map(|index| (IVec2::new(index % 4, index / 4) * 48 - 72, index * 57 % 360))
}
