//! Bastion's bare head: a heavy brow, a broken nose, a full beard and a crest of hair.

use crate::math::ramp;
use crate::mesh::loft::{BARREL, HEXAGON, Loft};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*, noise};
use crate::rig::Bone::Head;
use glam::{Vec3, vec3};

#[rustfmt::skip]
pub fn lofts() -> Vec<Loft> {
    // Each line is a section from the front round to the back: neck, beard, mouth, lip, nose, eyes, brow,
    // forehead and crown.
    let head = Loft::centre(Head, BARREL, paint_head)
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
        .detail(2.5);
    let crest = Loft::centre(Head, HEXAGON, paint_crest)
        .tip([3.3, 0.0, 7.3])
        .across(2.4, [5.9, 7.7, 0.7])
        .across(-0.4, [6.4, 8.0, 0.85])
        .across(-2.8, [4.6, 6.9, 0.7])
        .tip([-3.5, 0.0, 4.0])
        .crease(180.0)
        .detail(1.8);
    let earpiece = Loft::pair(Head, HEXAGON, paint_earpiece)
        .ring(-0.4, [1.1, 1.1, 1.25])
        .ring(0.55, [0.8, 0.8, 0.95])
        .tip([0.0, 0.0, 0.7])
        .place([-90.0, 0.0, 0.0], [-0.4, 2.7, 3.4])
        .detail(1.8);
    vec![head, crest, earpiece]
}

/// Combs strands along the axis where `grain` is smallest.
fn hair(b: &mut Brush, grain: Vec3) {
    let strands = 0.6 * noise(b.at * grain) + 0.4 * noise(b.at * grain * 2.3);
    b.fill(Hair);
    b.raise(0.08 * strands);
    b.shade(ramp(0.5, -0.7, strands), 0.62);
}

fn paint_head(b: &mut Brush) {
    let (front, side, x, z) = (b.front(), b.side(), b.at.x, b.at.z);
    b.fill(Flesh);
    let stubble = ramp(0.0, 0.8, (z - 2.2).min((z - 5.9).max(1.2 - x)));
    b.wash(stubble * (0.2 + 0.1 * noise(b.at * 9.0)), Suit);
    b.within(1.0 - x, |b| {
        b.shade(ramp(0.45, -0.2, oval(front, [1.1, 3.9], [0.85, 0.42])), 0.62);
        b.shade(ramp(0.4, 0.0, stroke(front, &[[0.9, 2.8], [1.4, 2.3], [2.5, 2.5]])), 0.8);
        b.shade(ramp(0.08, 0.0, stroke(front, &[[0.7, 3.5], [1.2, 3.35], [1.7, 3.5]])), 0.8);
        for line in [
            [[0.0, 5.1], [0.7, 5.15], [1.5, 5.35]],
            [[0.0, 5.5], [0.6, 5.55], [1.2, 5.7]],
            [[0.2, 4.2], [0.18, 4.5], [0.26, 4.8]],
        ] {
            b.shade(ramp(0.09, 0.0, stroke(front, &line)), 0.74);
        }
        b.shade(ramp(0.13, 0.02, stroke(front, &[[0.3, 2.47], [0.62, 2.5], [0.7, 2.8]])), 0.5);
        paint_eye(b);
        let brow = polygon(front, &[[0.35, 4.14], [1.5, 4.36], [2.15, 4.3], [1.7, 4.8], [0.4, 4.52]]);
        b.shade(ramp(0.15, 0.0, brow), 0.7);
        b.within(brow, |b| hair(b, vec3(1.0, 2.0, 7.0)));
    });
    let ragged = 0.1 * noise(b.at * vec3(6.0, 6.0, 1.0));
    let beard = polygon(
        side,
        &[[6.0, 2.3], [3.5, 2.3], [2.9, 1.9], [1.9, 2.1], [1.2, 3.6], [0.3, 3.6], [0.2, -3.0], [6.0, -3.0]],
    );
    b.shade(ramp(0.25, 0.0, beard), 0.75);
    b.within(beard + ragged, |b| {
        hair(b, vec3(3.5, 4.0, 0.45));
        b.shade(ramp(0.5, 0.0, oval(front, [0.0, 1.0], [1.2, 0.45])), 0.7);
        b.coat(oval(front, [0.0, 1.2], [0.8, 0.27]), Flesh);
        b.shade(ramp(0.15, 0.04, stroke(front, &[[0.0, 1.42], [0.6, 1.4], [0.95, 1.25]])), 0.3);
        b.swell(stroke(front, &[[0.2, 1.95], [1.1, 1.7], [1.6, 0.4]]) - 0.42, 0.4);
    });
    b.within((z - 0.3).max(x - 0.4), |b| {
        b.fill(Suit);
        b.ribs(z, 0.6);
    });
}

fn paint_eye(b: &mut Brush) {
    let front = b.front();
    let lid = front.y - 3.98 - 0.14 * (front.x - 1.15);
    let eye = oval(front, [1.15, 3.88], [0.5, 0.2]).max(lid);
    b.shade(ramp(0.12, 0.02, eye), 0.35);
    b.within(eye, |b| {
        b.fill(Metal);
        b.shade(1.0, 7.0);
        b.within(disc(front, [1.08, 3.92], 0.2), |b| {
            b.fill(Rubber);
            b.shade(1.0, 0.4);
        });
    });
}

fn paint_crest(b: &mut Brush) {
    hair(b, vec3(3.0, 4.0, 0.7));
}

fn paint_earpiece(b: &mut Brush) {
    let radius = b.top().length();
    b.fill(Trim);
    b.inset(radius - 0.6, Metal);
    b.glow(radius - 0.22);
}
