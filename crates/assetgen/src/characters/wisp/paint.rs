//! Wisp's skin: a painter for each of its lofts. Smooth shells lie over bundles of cable.

use crate::math::{ramp, repeat};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};
use glam::vec2;

fn cables(b: &mut Brush, radius: f32) {
    b.fill(Suit);
    b.ribs(b.unrolled(radius).x, 0.6);
}

fn joint(b: &mut Brush, distance: f32, radius: f32) {
    b.plate(distance - radius, Metal);
    b.glow(distance - 0.35 * radius);
}

pub fn blade(b: &mut Brush) {
    let side = b.side();
    b.fill(Trim);
    b.shade(ramp(3.0, 11.0, side.y), 1.25);
    b.plate(0.05 + 0.02 * side.y - side.x, Armour);
    b.glow(stroke(side, &[[-0.65, 3.2], [-0.25, 6.8]]) - 0.16);
    b.plate(side.y - 1.4 - 0.6 * side.x, Metal);
}

pub fn pelvis(b: &mut Brush) {
    let (front, x) = (b.front(), b.at.x);
    cables(b, 3.0);
    let shell = (-b.before(3) - 1.5).min(front.x - 0.7 - 0.42 * (front.y - 29.5)).max(b.before(3) - 0.5);
    b.plate(shell, Armour);
    b.plate(polygon(front, &[[-1.0, 34.6], [1.5, 35.2], [0.0, 31.0], [-1.0, 31.0]]), Trim);
    b.glow(disc(front, [0.0, 33.9], 0.36).max(-x));
}

pub fn leg(b: &mut Brush) {
    let at = b.unrolled(2.2);
    let round = at.abs();
    cables(b, 2.2);
    b.within(band(at.y, 19.6, 1.6).min(band(at.y, 6.2, 1.4)), |b| b.ribs(at.y, 0.55));
    let thigh = oval(at, [1.0, 26.8], [4.6, 5.9]).min(oval(round, [6.9, 27.0], [2.6, 5.0]));
    b.plate(thigh, Armour);
    b.within(thigh, |b| {
        b.plate(oval(at, [3.5, 28.6], [1.9, 6.0]), Trim);
        b.glow(stroke(at, &[[1.0, 29.8], [0.7, 26.0], [1.4, 23.2]]) - 0.09);
        b.seam(at.y - 23.0 - 0.8 * round.x);
    });
    joint(b, round.distance(vec2(3.45, 19.6)), 1.15);
    let shin = band(at.y + 0.2 * round.x, 13.3, 5.4);
    b.plate(shin, Armour);
    b.within(shin, |b| {
        b.plate(oval(round, [6.9, 14.0], [2.7, 4.2]), Trim);
        b.glow(stroke(round, &[[3.2, 15.4], [3.3, 11.6]]) - 0.1);
        b.seam(at.y - 9.0 - 0.7 * round.x);
    });
}

pub fn foot(b: &mut Brush) {
    let top = vec2(b.at.x, b.at.y.abs());
    b.fill(Armour);
    b.plate(3.4 + 0.9 * top.y - top.x, Trim);
    b.within(4.6 - top.x, |b| b.seam(top.y));
    b.seam(b.at.z - 0.4 * top.x - 2.2);
    joint(b, b.side().distance(vec2(-0.1, 5.0)), 0.9);
    b.sole(0.45);
}

pub fn trunk(b: &mut Brush) {
    let (front, x, z) = (b.front(), b.at.x, b.at.z);
    cables(b, 2.4);
    for height in [37.9, 39.1, 40.3] {
        b.plate(panel(front - vec2(0.0, 0.5 * front.x), [0.0, height], [1.2, 0.5], 0.2).max(-x), Armour);
    }
    b.plate(band(z - 0.5 * front.x, 40.0, 0.45).max(1.6 - front.x), Trim);
    let shell = 41.0 + 0.45 * front.x - z;
    b.plate(shell, Armour);
    b.within(shell, |b| {
        b.plate(
            polygon(front, &[[-1.0, 43.0], [0.0, 43.0], [1.6, 45.4], [4.4, 46.9], [4.4, 50.0], [-1.0, 50.0]]),
            Trim,
        );
        b.seam(oval(front, [2.2, 44.4], [2.3, 1.6]).max(-x));
        b.inset(oval(b.side(), [-0.3, 46.0], [1.9, 2.3]).max(3.4 - front.x), Suit);
    });
    b.plate(panel(vec2(front.x, repeat(z, 1.0)), [0.0, 0.0], [0.55, 0.4], 0.2).max(x), Metal);
    joint(b, front.distance(vec2(0.0, 45.0)), 1.25);
    b.inset(-b.before(6) + 0.2, Suit);
}

pub fn shoulder(b: &mut Brush) {
    let z = b.at.z;
    b.fill(Armour);
    b.plate(1.5 - z, Trim);
    b.glow(band(z, 0.6, 0.16));
    b.plate(z + 1.1, Metal);
}

pub fn arm(b: &mut Brush) {
    let at = b.unrolled(1.4);
    cables(b, 1.4);
    b.plate(band(at.y - 0.25 * at.x.abs(), -4.4, 2.6), Armour);
    b.shade(ramp(-3.5, -0.5, at.y), 0.6);
    let cuff = at.y + 10.6 - 0.2 * at.x.abs();
    b.plate(cuff, Armour);
    b.plate(oval(at, [2.2, -12.6], [0.9, 2.4]), Trim);
    b.glow(stroke(at, &[[0.2, -12.0], [0.3, -14.8]]) - 0.1);
    b.plate(at.y + 16.0, Trim);
}

pub fn skull(b: &mut Brush) {
    let (front, side, x) = (b.front(), b.side(), b.at.x);
    cables(b, 1.2);
    b.plate(-b.before(2) - 0.3, Armour);
    b.within(-b.before(2), |b| {
        let crown = (front.x - 0.75 * (front.y - 3.5))
            .min(x + 0.4)
            .max(polygon(side, &[[5.0, 3.0], [0.5, 3.6], [-8.0, 3.6], [-8.0, 9.0], [5.0, 9.0]]));
        b.plate(crown, Trim);
        b.within(crown, |b| {
            b.seam(repeat(x + 0.8 * front.x, 2.0));
            b.glow((front.x - 0.13).max(band(x, -1.6, 3.4)).max(5.2 - front.y));
        });
        b.inset(polygon(side, &[[0.4, 0.0], [0.0, 2.4], [-4.0, 2.6], [-4.0, 0.0]]), Suit);
        b.within(0.6 - x, |b| {
            let eye = polygon(front, &[[0.42, 2.3], [1.35, 2.35], [2.05, 2.85], [2.3, 3.6], [1.2, 3.15]]);
            b.inset(eye - 0.24, Rubber);
            b.glow(eye);
            b.seam(stroke(front, &[[1.5, 2.1], [0.95, 1.0], [0.7, -0.6]]) + 0.02);
            b.seam(stroke(front, &[[0.0, 0.75], [0.42, 0.8]]));
        });
    });
}
