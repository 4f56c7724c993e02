//! The gloved fist that every character wears, at its own size.

use crate::mesh::loft::{HEXAGON, Loft, SQUARE};
use crate::paint::shapes::{band, panel};
use crate::paint::{Brush, Paint::*};
use crate::rig::Bone;
use glam::Vec3;

/// The middle of the fist, for [`crate::rig::Build::fist`].
pub fn fist(scale: [f32; 3]) -> Vec3 {
    Vec3::new(0.0, -0.7, -2.5) * Vec3::from(scale)
}

/// The palm faces inward and the thumb forward, and the fingers curl round a grip.
pub fn lofts(scale: [f32; 3]) -> [Loft; 2] {
    let palm = Loft::pair(Bone::Hand, HEXAGON, paint_palm)
        .limb([0.0, 0.0, 1.0], [1.1, 1.1, 0.9, 0.9])
        .limb([0.0, 0.2, -1.3], [1.7, 1.6, 1.05, 1.0])
        .limb([0.0, 0.45, -3.6], [1.85, 1.75, 1.05, 1.0])
        .tilt(-42.0, 0.0)
        .limb([0.0, -1.7, -3.75], [1.75, 1.6, 0.85, 0.8])
        .tilt(-125.0, 0.0)
        .limb([0.0, -1.9, -2.0], [1.5, 1.35, 0.5, 0.5])
        .tilt(-185.0, 0.0)
        .tip([0.0, -1.7, -1.7]);
    let thumb = Loft::pair(Bone::Hand, SQUARE, paint_thumb)
        .limb([0.7, -0.2, -0.3], [0.7, 0.7, 0.7, 0.7])
        .limb([1.75, -1.35, -1.5], [0.5, 0.5, 0.55, 0.55])
        .tilt(-30.0, -15.0)
        .limb([1.7, -1.9, -3.0], [0.4, 0.4, 0.42, 0.42])
        .tip([1.65, -1.95, -3.4]);
    [palm, thumb].map(|loft| loft.scale(scale).crease(100.0).detail(1.1))
}

fn paint_palm(b: &mut Brush) {
    b.fill(Suit);
    b.within(-b.before(2) - 0.3, |b| {
        b.fill(Metal);
        b.shade(1.0, 1.15);
        b.ribs(b.at.x + 0.43, 0.86);
        b.plate(band(b.before(2), 0.0, 0.45).max(0.3 - b.at.y), Armour);
        b.seam(b.before(3));
    });
    b.plate(panel(b.side(), [0.0, -2.1], [1.3, 1.25], 0.5).max(0.3 - b.at.y), Trim);
    b.plate(-0.3 - b.at.z, Rubber);
}

fn paint_thumb(b: &mut Brush) {
    b.fill(Suit);
    b.plate(band(b.before(1), 0.7, 0.55), Metal);
}
