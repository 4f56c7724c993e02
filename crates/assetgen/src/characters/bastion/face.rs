//! Bastion's bare head: a heavy brow, a broken nose, a full beard and a crest of hair.

use glam::{Vec3, vec3};

use crate::math::smoothstep;
use crate::mesh::loft::{BARREL, HEXAGON, Loft};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*, noise};
use crate::rig::Bone::Head;

#[rustfmt::skip]
pub fn lofts() -> Vec<Loft> {
    // Each line is a section from the front round to the back: neck, beard, mouth, lip, nose, eyes, brow,
    // forehead and crown.
    let head = Loft::centered(Head, BARREL, paint_head)
        .outline(&[[1.8, 0.0, -2.2], [1.7, 0.6, -2.2], [1.2, 1.6, -2.2], [0.4, 2.3, -2.2], [-0.6, 2.6, -2.2], [-2.2, 2.0, -2.2], [-3.0, 0.0, -2.2]])
        .outline(&[[4.5, 0.0, -1.2], [4.3, 0.8, -1.1], [3.5, 1.9, -0.7], [2.1, 2.7, -0.1], [0.0, 2.7, 0.5], [-1.9, 1.9, 0.7], [-2.5, 0.0, 0.7]])
        .outline(&[[4.2, 0.0, 1.2], [4.1, 0.7, 1.2], [3.5, 1.8, 1.2], [2.2, 2.85, 1.5], [0.0, 2.85, 1.8], [-2.0, 2.0, 1.8], [-2.6, 0.0, 1.8]])
        .outline(&[[3.9, 0.0, 2.3], [3.65, 0.75, 2.35], [3.2, 1.7, 2.4], [2.2, 2.6, 2.5], [0.0, 2.75, 2.5], [-2.1, 2.05, 2.5], [-2.8, 0.0, 2.5]])
        .outline(&[[4.55, 0.0, 2.7], [3.55, 0.7, 2.85], [3.2, 1.7, 3.1], [2.2, 2.55, 3.2], [0.0, 2.7, 3.2], [-2.2, 2.1, 3.2], [-2.95, 0.0, 3.2]])
        .outline(&[[3.65, 0.0, 4.0], [3.05, 0.5, 3.95], [2.85, 1.6, 4.0], [2.0, 2.35, 4.0], [0.0, 2.65, 4.0], [-2.3, 2.1, 4.0], [-3.1, 0.0, 4.0]])
        .outline(&[[3.8, 0.0, 4.35], [3.75, 0.6, 4.35], [3.35, 1.7, 4.6], [2.1, 2.45, 4.65], [0.0, 2.65, 4.7], [-2.3, 2.1, 4.7], [-3.1, 0.0, 4.7]])
        .outline(&[[3.15, 0.0, 5.9], [3.1, 0.6, 5.9], [2.65, 1.5, 5.9], [1.6, 2.15, 5.9], [0.0, 2.35, 5.9], [-2.0, 1.8, 5.8], [-2.7, 0.0, 5.8]])
        .ring(6.8, [2.0, 1.7, 1.4])
        .tip([0.0, 0.0, 7.05])
        .crease(180.0)
        .texel_density(2.5);
    let crest = Loft::centered(Head, HEXAGON, paint_crest)
        .tip([3.3, 0.0, 7.3])
        .across(2.4, [5.9, 7.7, 0.7])
        .across(-0.4, [6.4, 8.0, 0.85])
        .across(-2.8, [4.6, 6.9, 0.7])
        .tip([-3.5, 0.0, 4.0])
        .crease(180.0)
        .texel_density(1.8);
    let earpiece = Loft::mirrored(Head, HEXAGON, paint_earpiece)
        .ring(-0.4, [1.1, 1.1, 1.25])
        .ring(0.55, [0.8, 0.8, 0.95])
        .tip([0.0, 0.0, 0.7])
        .place([-90.0, 0.0, 0.0], [-0.4, 2.7, 3.4])
        .texel_density(1.8);
    vec![head, crest, earpiece]
}

/// Covers everything in strands of hair, which run along the axis where `grain` is smallest.
fn hair(brush: &mut Brush, grain: Vec3) {
    let strands = 0.6 * noise(brush.at * grain) + 0.4 * noise(brush.at * grain * 2.3);
    brush.fill(Hair);
    brush.raise(0.08 * strands);
    brush.shade(smoothstep(0.5, -0.7, strands), 0.62);
}

fn paint_head(brush: &mut Brush) {
    let Vec3 { x, z, .. } = brush.at;
    brush.fill(Flesh);

    // The scalp is shaved, all but the face.
    let stubble = smoothstep(0.0, 0.8, (z - 2.2).min((z - 5.9).max(1.2 - x)));
    brush.wash(stubble * (0.2 + 0.1 * noise(brush.at * 9.0)), Suit);

    brush.within(1.0 - x, paint_face);
    paint_beard(brush);

    // The suit's ribbed collar.
    brush.within((z - 0.3).max(x - 0.4), |brush| {
        brush.fill(Suit);
        brush.ribs(z, 0.6);
    });
}

/// All that is above the beard.
fn paint_face(brush: &mut Brush) {
    let front = brush.front();

    // The eye's socket, the hollow of the cheek, and the bag under the eye.
    brush.shade(smoothstep(0.45, -0.2, oval(front, [1.1, 3.9], [0.85, 0.42])), 0.62);
    brush.shade(smoothstep(0.4, 0.0, polyline(front, &[[0.9, 2.8], [1.4, 2.3], [2.5, 2.5]])), 0.8);
    brush.shade(smoothstep(0.08, 0.0, polyline(front, &[[0.7, 3.5], [1.2, 3.35], [1.7, 3.5]])), 0.8);

    // Two lines across the forehead, and a frown.
    for line in [
        [[0.0, 5.1], [0.7, 5.15], [1.5, 5.35]],
        [[0.0, 5.5], [0.6, 5.55], [1.2, 5.7]],
        [[0.2, 4.2], [0.18, 4.5], [0.26, 4.8]],
    ] {
        brush.shade(smoothstep(0.09, 0.0, polyline(front, &line)), 0.74);
    }

    // The nostril.
    brush.shade(smoothstep(0.13, 0.02, polyline(front, &[[0.3, 2.47], [0.62, 2.5], [0.7, 2.8]])), 0.5);

    // The eye and its brow.
    paint_eye(brush);
    let brow = polygon(front, &[[0.35, 4.14], [1.5, 4.36], [2.15, 4.3], [1.7, 4.8], [0.4, 4.52]]);
    brush.shade(smoothstep(0.15, 0.0, brow), 0.7);
    brush.within(brow, |brush| hair(brush, vec3(1.0, 2.0, 7.0)));
}

fn paint_beard(brush: &mut Brush) {
    let front = brush.front();
    let side = brush.side();
    let ragged = 0.1 * noise(brush.at * vec3(6.0, 6.0, 1.0));
    let beard = polygon(
        side,
        &[[6.0, 2.3], [3.5, 2.3], [2.9, 1.9], [1.9, 2.1], [1.2, 3.6], [0.3, 3.6], [0.2, -3.0], [6.0, -3.0]],
    );
    brush.shade(smoothstep(0.25, 0.0, beard), 0.75);
    brush.within(beard + ragged, |brush| {
        hair(brush, vec3(3.5, 4.0, 0.45));

        // The lower lip, the mouth and the moustache.
        brush.shade(smoothstep(0.5, 0.0, oval(front, [0.0, 1.0], [1.2, 0.45])), 0.7);
        brush.coat(oval(front, [0.0, 1.2], [0.8, 0.27]), Flesh);
        brush.shade(smoothstep(0.15, 0.04, polyline(front, &[[0.0, 1.42], [0.6, 1.4], [0.95, 1.25]])), 0.3);
        brush.swell(polyline(front, &[[0.2, 1.95], [1.1, 1.7], [1.6, 0.4]]) - 0.42, 0.4);
    });
}

/// The white of the eye is metal made very bright, so that no palette needs a colour for it.
fn paint_eye(brush: &mut Brush) {
    let front = brush.front();
    let lid = front.y - 3.98 - 0.14 * (front.x - 1.15);
    let eye = oval(front, [1.15, 3.88], [0.5, 0.2]).max(lid);
    brush.shade(smoothstep(0.12, 0.02, eye), 0.35);
    brush.within(eye, |brush| {
        brush.fill(Metal);
        brush.shade(1.0, 7.0);
        brush.within(disc(front, [1.08, 3.92], 0.2), |brush| {
            brush.fill(Rubber);
            brush.shade(1.0, 0.4);
        });
    });
}

fn paint_crest(brush: &mut Brush) {
    hair(brush, vec3(3.0, 4.0, 0.7));
}

fn paint_earpiece(brush: &mut Brush) {
    let radius = brush.top().length();
    brush.fill(Trim);
    brush.inset(radius - 0.6, Metal);
    brush.glow(radius - 0.22);
}
