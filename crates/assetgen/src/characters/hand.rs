//! The gloved fist that every character wears, at its own size.

use glam::Vec3;

use crate::mesh::loft::{HEXAGON, Loft, SQUARE};
use crate::paint::shapes::{band, panel};
use crate::paint::{Brush, Paint::*};
use crate::rig::Bone;

/// The middle of a fist of that scale, measured from the wrist.
pub fn fist(scale: [f32; 3]) -> Vec3 {
    Vec3::new(0.0, -0.7, -2.5) * Vec3::from(scale)
}

/// The hand and its thumb. The palm faces inward and the thumb forward, and the fingers curl round a grip.
pub fn lofts(scale: [f32; 3]) -> [Loft; 2] {
    let palm = Loft::mirrored(Bone::Hand, HEXAGON, paint_palm)
        .limb([0.0, 0.0, 1.0], [1.1, 1.1, 0.9, 0.9])
        .limb([0.0, 0.2, -1.3], [1.7, 1.6, 1.05, 1.0])
        .limb([0.0, 0.45, -3.6], [1.85, 1.75, 1.05, 1.0])
        .tilt(-42.0, 0.0)
        .limb([0.0, -1.7, -3.75], [1.75, 1.6, 0.85, 0.8])
        .tilt(-125.0, 0.0)
        .limb([0.0, -1.9, -2.0], [1.5, 1.35, 0.5, 0.5])
        .tilt(-185.0, 0.0)
        .tip([0.0, -1.7, -1.7]);
    let thumb = Loft::mirrored(Bone::Hand, SQUARE, paint_thumb)
        .limb([0.7, -0.2, -0.3], [0.7, 0.7, 0.7, 0.7])
        .limb([1.75, -1.35, -1.5], [0.5, 0.5, 0.55, 0.55])
        .tilt(-30.0, -15.0)
        .limb([1.7, -1.9, -3.0], [0.4, 0.4, 0.42, 0.42])
        .tip([1.65, -1.95, -3.4]);
    [palm, thumb].map(|loft| loft.scale(scale).crease(100.0).texel_density(1.1))
}

/// A glove with jointed metal fingers, a plate on its back and a rubber cuff.
fn paint_palm(brush: &mut Brush) {
    brush.fill(Suit);
    brush.within(-brush.before(2) - 0.3, |brush| {
        brush.fill(Metal);
        brush.shade(1.0, 1.15);
        brush.ribs(brush.at.x + 0.43, 0.86);
        brush.plate(band(brush.before(2), 0.0, 0.45).max(0.3 - brush.at.y), Armour);
        brush.seam(brush.before(3));
    });
    brush.plate(panel(brush.side(), [0.0, -2.1], [1.3, 1.25], 0.5).max(0.3 - brush.at.y), Trim);
    brush.plate(-0.3 - brush.at.z, Rubber);
}

/// A glove, with one plate over the knuckle.
fn paint_thumb(brush: &mut Brush) {
    brush.fill(Suit);
    brush.plate(band(brush.before(1), 0.7, 0.55), Metal);
}
