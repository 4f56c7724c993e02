//! Wisp's skin: a painter for each of its lofts. Smooth shells lie over bundles of cable.

use glam::vec2;

use crate::math::{repeat, smoothstep};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};

/// Covers a limb of about that `radius` in cables that run along it.
fn cables(brush: &mut Brush, radius: f32) {
    brush.fill(Suit);
    brush.ribs(brush.unrolled(radius).x, 0.6);
}

/// A metal disc with a lamp in its middle. `distance` is the spot's from there.
fn joint(brush: &mut Brush, distance: f32, radius: f32) {
    brush.plate(distance - radius, Metal);
    brush.glow(distance - 0.35 * radius);
}

/// A coloured vane with a pale leading edge, a line of light and a metal root.
pub fn blade(brush: &mut Brush) {
    let side = brush.side();
    brush.fill(Trim);
    brush.shade(smoothstep(3.0, 11.0, side.y), 1.25);
    brush.plate(0.05 + 0.02 * side.y - side.x, Armour);
    brush.glow(polyline(side, &[[-0.65, 3.2], [-0.25, 6.8]]) - 0.16);
    brush.plate(side.y - 1.4 - 0.6 * side.x, Metal);
}

/// A shell like a belt and an apron, with a coloured point and a lamp at the front.
pub fn pelvis(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    cables(brush, 3.0);
    let belt = -brush.before(3) - 1.5;
    let apron = front.x - 0.7 - 0.42 * (front.y - 29.5);
    brush.plate(belt.min(apron).max(brush.before(3) - 0.5), Armour);
    brush.plate(polygon(front, &[[-1.0, 34.6], [1.5, 35.2], [0.0, 31.0], [-1.0, 31.0]]), Trim);
    brush.glow(disc(front, [0.0, 33.9], 0.36).max(-x));
}

/// Shells over the thigh and the shin, with ribbed joints between.
pub fn leg(brush: &mut Brush) {
    let at = brush.unrolled(2.2);
    let both_sides = at.abs();
    cables(brush, 2.2);
    brush.within(band(at.y, 19.6, 1.6).min(band(at.y, 6.2, 1.4)), |brush| brush.ribs(at.y, 0.55));

    let thigh = oval(at, [1.0, 26.8], [4.6, 5.9]).min(oval(both_sides, [6.9, 27.0], [2.6, 5.0]));
    brush.plate(thigh, Armour);
    brush.within(thigh, |brush| {
        brush.plate(oval(at, [3.5, 28.6], [1.9, 6.0]), Trim);
        brush.glow(polyline(at, &[[1.0, 29.8], [0.7, 26.0], [1.4, 23.2]]) - 0.09);
        brush.seam(at.y - 23.0 - 0.8 * both_sides.x);
    });

    // The knee.
    joint(brush, both_sides.distance(vec2(3.45, 19.6)), 1.15);

    let shin = band(at.y + 0.2 * both_sides.x, 13.3, 5.4);
    brush.plate(shin, Armour);
    brush.within(shin, |brush| {
        brush.plate(oval(both_sides, [6.9, 14.0], [2.7, 4.2]), Trim);
        brush.glow(polyline(both_sides, &[[3.2, 15.4], [3.3, 11.6]]) - 0.1);
        brush.seam(at.y - 9.0 - 0.7 * both_sides.x);
    });
}

/// A shell with a split, coloured toe, and a joint at the ankle.
pub fn foot(brush: &mut Brush) {
    let top = vec2(brush.at.x, brush.at.y.abs());
    brush.fill(Armour);
    brush.plate(3.4 + 0.9 * top.y - top.x, Trim);
    brush.within(4.6 - top.x, |brush| brush.seam(top.y));
    brush.seam(brush.at.z - 0.4 * top.x - 2.2);
    joint(brush, brush.side().distance(vec2(-0.1, 5.0)), 0.9);
    brush.sole(0.45);
}

/// A shell over the chest, above a bare waist.
pub fn trunk(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    let z = brush.at.z;
    cables(brush, 2.4);

    // Plates over the belly, and a rib on each side.
    for height in [37.9, 39.1, 40.3] {
        brush.plate(panel(front - vec2(0.0, 0.5 * front.x), [0.0, height], [1.2, 0.5], 0.2).max(-x), Armour);
    }
    brush.plate(band(z - 0.5 * front.x, 40.0, 0.45).max(1.6 - front.x), Trim);

    // The chest, with a coloured yoke and the arm's socket.
    let shell = 41.0 + 0.45 * front.x - z;
    brush.plate(shell, Armour);
    brush.within(shell, |brush| {
        brush.plate(
            polygon(front, &[[-1.0, 43.0], [0.0, 43.0], [1.6, 45.4], [4.4, 46.9], [4.4, 50.0], [-1.0, 50.0]]),
            Trim,
        );
        brush.seam(oval(front, [2.2, 44.4], [2.3, 1.6]).max(-x));
        brush.inset(oval(brush.side(), [-0.3, 46.0], [1.9, 2.3]).max(3.4 - front.x), Suit);
    });

    // The spine, the core, and the hole for the neck.
    brush.plate(panel(vec2(front.x, repeat(z, 1.0)), [0.0, 0.0], [0.55, 0.4], 0.2).max(x), Metal);
    joint(brush, front.distance(vec2(0.0, 45.0)), 1.25);
    brush.inset(-brush.before(6) + 0.2, Suit);
}

/// A shell with a coloured point, a ring of light and a metal root.
pub fn shoulder(brush: &mut Brush) {
    let z = brush.at.z;
    brush.fill(Armour);
    brush.plate(1.5 - z, Trim);
    brush.glow(band(z, 0.6, 0.16));
    brush.plate(z + 1.1, Metal);
}

/// A sleeve on the upper arm, which the shoulder shadows, and a long cuff on the forearm.
pub fn arm(brush: &mut Brush) {
    let at = brush.unrolled(1.4);
    cables(brush, 1.4);
    brush.plate(band(at.y - 0.25 * at.x.abs(), -4.4, 2.6), Armour);
    brush.shade(smoothstep(-3.5, -0.5, at.y), 0.6);
    let cuff = at.y + 10.6 - 0.2 * at.x.abs();
    brush.plate(cuff, Armour);
    brush.plate(oval(at, [2.2, -12.6], [0.9, 2.4]), Trim);
    brush.glow(polyline(at, &[[0.2, -12.0], [0.3, -14.8]]) - 0.1);
    brush.plate(at.y + 16.0, Trim);
}

/// A mask with slanted eyes, under a coloured crown, on a neck of cables.
pub fn skull(brush: &mut Brush) {
    let front = brush.front();
    let side = brush.side();
    let x = brush.at.x;
    cables(brush, 1.2);
    brush.plate(-brush.before(2) - 0.3, Armour);
    brush.within(-brush.before(2), |brush| {
        // The crown, with a line of light along its top.
        let crown = (front.x - 0.75 * (front.y - 3.5))
            .min(x + 0.4)
            .max(polygon(side, &[[5.0, 3.0], [0.5, 3.6], [-8.0, 3.6], [-8.0, 9.0], [5.0, 9.0]]));
        brush.plate(crown, Trim);
        brush.within(crown, |brush| {
            brush.seam(repeat(x + 0.8 * front.x, 2.0));
            brush.glow((front.x - 0.13).max(band(x, -1.6, 3.4)).max(5.2 - front.y));
        });

        // The gap behind the jaw.
        brush.inset(polygon(side, &[[0.4, 0.0], [0.0, 2.4], [-4.0, 2.6], [-4.0, 0.0]]), Suit);

        // The face: an eye, a line down the cheek, and the mouth.
        brush.within(0.6 - x, |brush| {
            let eye = polygon(front, &[[0.42, 2.3], [1.35, 2.35], [2.05, 2.85], [2.3, 3.6], [1.2, 3.15]]);
            brush.inset(eye - 0.24, Rubber);
            brush.glow(eye);
            brush.seam(polyline(front, &[[1.5, 2.1], [0.95, 1.0], [0.7, -0.6]]) + 0.02);
            brush.seam(polyline(front, &[[0.0, 0.75], [0.42, 0.8]]));
        });
    });
}
