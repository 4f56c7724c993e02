//! Bastion's armour: a painter for each of its lofts.

use crate::math::{ramp, repeat};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};
use glam::vec2;

/// Warning stripes across `coordinate`.
fn hazard(b: &mut Brush, shape: f32, coordinate: f32) {
    b.plate(shape, Armour);
    b.coat(band(repeat(coordinate, 2.2), 0.0, 0.55).max(shape + 0.15), Rubber);
}

fn grille(b: &mut Brush, shape: f32) {
    b.inset(shape, Metal);
    b.within(shape, |b| b.ribs(b.at.z, 0.85));
}

pub fn pelvis(b: &mut Brush) {
    let (front, round) = (b.front(), b.unrolled(6.5));
    b.fill(Suit);
    b.ribs(front.y - 0.7 * front.x, 0.9);
    let apron = polygon(front, &[[-2.0, 31.0], [3.8, 31.0], [3.0, 26.4], [1.6, 23.6], [-2.0, 23.6]]);
    b.plate(apron, Armour);
    b.within(apron, |b| b.seam(front.y - 26.8));
    b.plate(-b.before(2) - 0.2, Trim);
    b.within(b.span(2, 3), |b| {
        b.plate(panel(vec2(repeat(round.x, 3.4), round.y), [0.0, 31.0], [1.3, 1.15], 0.3), Metal);
        b.rivet(vec2(repeat(round.x, 3.4), round.y), [0.0, 31.0]);
    });
    hazard(b, panel(round, [0.0, 30.8], [3.0, 1.6], 0.7), front.x + front.y);
    b.coat(0.7 - b.before(3), Rubber);
}

pub fn thigh(b: &mut Brush) {
    let at = b.unrolled(4.0);
    let round = at.abs();
    b.fill(Suit);
    b.ribs(at.y, 0.95);
    let plate = polygon(
        round,
        &[
            [-1.0, 26.4],
            [6.0, 26.4],
            [8.0, 25.2],
            [14.0, 25.2],
            [14.0, 20.8],
            [7.0, 20.2],
            [4.0, 18.4],
            [-1.0, 18.4],
        ],
    );
    b.plate(plate, Trim);
    b.within(plate, |b| {
        b.plate(panel(round, [0.0, 22.8], [3.8, 4.6], 1.4), Armour);
        b.plate(panel(round, [12.6, 23.0], [3.4, 1.5], 0.6), Armour);
        b.rivet(round, [2.6, 24.9]);
        b.rivet(round, [6.4, 21.6]);
        b.inset(panel(round, [0.0, 22.2], [1.6, 0.3], 0.1), Rubber);
        b.inset(panel(round, [0.0, 23.3], [1.6, 0.3], 0.1), Rubber);
    });
    b.plate(disc(round, [6.3, 15.6], 1.7), Metal);
}

pub fn greave(b: &mut Brush) {
    let at = b.unrolled(4.0);
    let round = at.abs();
    b.fill(Armour);
    b.plate(polygon(round, &[[-1.0, 15.0], [2.1, 15.0], [1.5, 7.0], [-1.0, 7.0]]), Trim);
    b.plate(disc(round, [6.3, 9.4], 1.7), Trim);
    b.glow(disc(round, [6.3, 9.4], 0.6));
    grille(b, panel(round, [12.6, 9.4], [1.7, 2.2], 0.6));
    hazard(b, -b.before(3) - 2.0, round.x + at.y);
    b.plate(b.before(1) - 0.7, Metal);
    b.coat((b.before(1) + 0.5).min(0.4 - b.before(3)), Rubber);
    b.shade(ramp(12.0, 2.0, at.y), 0.88);
}

pub fn knee(b: &mut Brush) {
    let top = b.top().abs();
    b.fill(Trim);
    b.plate(-b.before(1) - 0.8, Armour);
    b.seam(panel(top, [0.0, 0.0], [1.5, 1.1], 0.6));
    b.rivet(top, [1.3, 1.7]);
}

pub fn boot(b: &mut Brush) {
    let side = b.side();
    b.fill(Trim);
    b.plate(band(side.x, 3.0, 0.8), Metal);
    b.plate(4.3 - side.x, Armour);
    b.seam(side.x - 6.2);
    b.plate(disc(side, [-1.0, 2.6], 1.2), Metal);
    b.sole(1.1);
}

pub fn tasset(b: &mut Brush) {
    let front = b.front().abs().with_y(b.at.z);
    b.fill(Armour);
    b.plate(front.y + 2.9, Trim);
    b.plate(-0.6 - front.y, Armour);
    b.plate(1.9 - front.y, Trim);
    b.rivet(front, [2.2, 0.4]);
}

pub fn trunk(b: &mut Brush) {
    let (front, x, z) = (b.front(), b.at.x, b.at.z);
    b.fill(Suit);
    b.ribs(b.unrolled(6.0).x, 1.2);
    for height in [33.4, 35.4] {
        b.plate(panel(front, [0.0, height], [3.8, 1.1], 0.5), Metal);
    }
    b.plate(-b.before(3), Armour);
    b.within(-b.before(3), |b| {
        b.plate(
            polygon(
                front,
                &[[-1.0, 36.0], [12.0, 36.0], [12.0, 41.5], [6.4, 40.6], [4.2, 38.4], [-1.0, 38.4]],
            ),
            Trim,
        );
        b.rivet(vec2(repeat(b.unrolled(8.0).x, 2.8), z), [0.0, 37.5]);
        grille(b, panel(front, [5.7, 43.9], [1.4, 1.7], 0.6).max(-x));
        b.plate(band(front.x, 6.4, 1.0).max(46.6 - z), Trim);
        b.seam(x.abs() - 2.6);
        b.inset(oval(b.side(), [-0.6, 43.6], [3.9, 4.2]).max(7.0 - front.x), Rubber);
    });
    b.plate(-b.before(6) - 1.7, Trim);
    b.rivet(vec2(repeat(b.unrolled(5.5).x, 2.4), b.before(6)), [0.0, -0.85]);
    b.plate(b.span(6, 7), Metal);
    b.inset(-b.before(7), Rubber);
}

pub fn breastplate(b: &mut Brush) {
    let front = b.front();
    b.fill(Trim);
    b.within(-b.at.x, |b| {
        for (height, half) in [(41.4, 0.9), (42.9, 1.25), (44.3, 1.5)] {
            b.glow(panel(front, [0.0, height], [half, 0.3], 0.12));
        }
        b.rivet(front, [1.6, 45.5]);
    });
}

pub fn reactor(b: &mut Brush) {
    let (radius, round) = (b.top().length(), b.unrolled(1.0).x);
    b.fill(Trim);
    hazard(b, b.span(1, 2) - 0.1, round * 4.2 + radius);
    b.inset(-b.before(2), Metal);
    b.glow(radius - 2.4);
    let spoke = radius * repeat(round, std::f32::consts::TAU / 3.0).abs();
    b.plate((radius - 0.8).min((spoke - 0.3).max(radius - 2.9)), Metal);
}

pub fn stack(b: &mut Brush) {
    let z = b.at.z;
    b.fill(Metal);
    b.within(band(z, 1.2, 2.0), |b| b.ribs(z, 0.7));
    b.plate(z + 1.0, Trim);
    b.plate(band(z, -4.0, 0.7), Armour);
    b.plate(-b.before(2), Armour);
    b.shade(ramp(-1.2, 0.4, b.before(3)), 0.7);
    b.inset(0.4 - b.before(3), Rubber);
    b.glow(1.3 - b.before(3));
}

pub fn pauldron(b: &mut Brush) {
    let (round, rim) = (b.unrolled(4.8).x, b.before(3));
    b.fill(Armour);
    b.plate(band(b.at.x, 0.0, 1.3), Trim);
    b.rivet(vec2(b.at.x, repeat(rim, 2.0)), [0.0, 0.0]);
    b.seam(b.before(1) - 1.6);
    hazard(b, -rim - 2.3, round + rim);
    b.plate(-rim - 0.7, Trim);
    b.coat(0.3 - rim, Rubber);
}

pub fn arm(b: &mut Brush) {
    let at = b.unrolled(3.1);
    b.fill(Suit);
    b.ribs(at.y, 0.85);
    b.plate(band(at.y, -4.2, 3.0), Trim);
    b.plate(band(at.y, -4.4, 0.9), Armour);
    b.shade(ramp(-3.6, 0.0, at.y), 0.5);
    b.rivet(vec2(repeat(at.x, 2.4), at.y), [0.0, -6.2]);
    let gauntlet = -b.before(3) - 0.7;
    b.plate(gauntlet, Armour);
    b.within(gauntlet, |b| {
        b.plate(panel(at, [3.6, -14.7], [2.4, 2.0], 0.7), Trim);
        for x in [2.4, 3.6, 4.8] {
            b.glow(panel(at, [x, -14.7], [0.22, 1.0], 0.1));
        }
        b.seam(at.x + 2.6);
        b.plate(at.y + 17.4, Trim);
        b.plate(at.y + 19.0, Metal);
    });
}
