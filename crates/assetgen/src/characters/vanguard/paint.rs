//! Vanguard's skin: a painter for each of its lofts.

use crate::math::ramp;
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};
use glam::vec2;

pub fn pelvis(b: &mut Brush) {
    let (front, x) = (b.front(), b.at.x);
    b.fill(Suit);
    b.folds(0.7);
    b.plate(
        polygon(front, &[[-2.0, 33.0], [2.7, 33.0], [2.2, 29.6], [1.0, 26.6], [-2.0, 26.6]]).max(-x),
        Armour,
    );
    b.plate(
        polygon(front, &[[-2.0, 33.0], [3.2, 33.0], [2.4, 29.8], [0.0, 28.6], [-2.0, 28.6]]).max(x),
        Armour,
    );
    b.plate(-b.before(3) - 0.1, Strap);
    b.within(b.span(3, 4), |b| {
        b.seam(b.span(3, 4) + 0.35);
        b.plate(band(b.unrolled(5.0).x, 4.2, 0.45), Metal);
        b.plate(band(b.unrolled(5.0).x, 7.6, 1.1), Trim);
    });
    b.plate(panel(front, [0.0, 33.0], [1.8, 1.3], 0.6).max(-x), Metal);
    b.glow(panel(front, [0.0, 33.0], [0.7, 0.35], 0.2).max(-x));
    b.coat(0.6 - b.before(4), Rubber);
}

pub fn leg(b: &mut Brush) {
    let at = b.unrolled(3.0);
    let round = at.abs();
    b.fill(Suit);
    b.folds(1.0);
    b.seam(at.x + 4.7);
    b.within(band(at.y, 16.5, 2.0), |b| b.ribs(at.y, 0.7));
    b.plate(band(at.y, 22.4, 0.5), Strap);
    b.plate(band(at.y, 25.2, 0.5), Strap);
    b.plate(panel(round, [9.0, 23.6], [1.7, 2.9], 0.9), Trim);

    let cuisse = polygon(
        at,
        &[[-2.4, 26.0], [0.5, 27.2], [4.0, 29.8], [6.2, 29.0], [6.0, 22.5], [3.2, 19.6], [-1.8, 19.6]],
    );
    b.plate(cuisse, Trim);
    b.within(cuisse, |b| {
        b.seam(at.y - 21.2 - 0.35 * round.x);
        b.rivet(at, [-1.4, 24.8]);
    });

    let greave = -b.before(5);
    b.plate(greave, Armour);
    b.within(greave, |b| {
        b.plate(polygon(round, &[[-1.0, 14.6], [2.0, 14.6], [2.2, 10.6], [1.3, 6.0], [-1.0, 6.0]]), Trim);
        b.seam(round.x - 5.2 - 0.25 * (at.y - 9.0).abs());
        let vent = panel(round, [9.4, 9.6], [1.6, 2.0], 0.6);
        b.inset(vent, Metal);
        b.within(vent, |b| b.ribs(at.y, 0.8));
        b.rivet(round, [3.9, 12.6]);
        b.plate(band(b.before(8), -0.4, 1.0), Trim);
    });
    b.shade(ramp(12.0, 2.0, at.y), 0.88);
}

pub fn tasset(b: &mut Brush) {
    let front = vec2(b.at.y.abs(), b.at.z);
    b.fill(Armour);
    b.coat(band(front.y - 0.8 * front.x, -1.6, 0.45), Trim);
    b.seam(front.y - 0.8 * front.x - 0.3);
    b.rivet(front, [1.2, 2.2]);
}

pub fn knee(b: &mut Brush) {
    b.fill(Metal);
    b.plate(-b.before(1) - 1.2, Armour);
    b.plate(0.35 - b.before(1), Trim);
}

pub fn boot(b: &mut Brush) {
    let (side, z) = (b.side(), b.at.z);
    b.fill(Suit);
    b.ribs(side.x + 0.5 * z, 0.9);
    b.plate(polygon(side, &[[-4.0, 0.0], [-4.0, 5.0], [0.2, 5.0], [-0.6, 0.0]]), Armour);
    for lame in [4.0, 2.6, 1.2] {
        b.plate(band(side.x - 0.3 * z, lame - 0.8, 0.85).max(1.3 - z), Armour);
    }
    b.plate(disc(side, [-0.5, 2.2], 0.8), Metal);
    b.plate(4.3 - side.x + 0.15 * z, Trim);
    b.sole(0.75);
}

pub fn pouch(b: &mut Brush) {
    let front = b.front();
    b.fill(Strap);
    b.folds(0.4);
    b.plate(0.35 * front.x.abs() - 0.1 - front.y, Strap);
    b.rivet(front, [0.0, 0.4]);
}

pub fn trunk(b: &mut Brush) {
    let (front, x, z) = (b.front(), b.at.x, b.at.z);
    b.fill(Suit);
    b.ribs(b.unrolled(4.0).x, 1.0);
    for (height, half) in [(34.9, 2.0), (36.8, 2.3), (38.8, 2.6)] {
        let chevron = front - vec2(0.0, 0.2 * front.x);
        b.plate(panel(chevron, [0.0, height], [half, 0.95], 0.4).max(-x), Trim);
        b.plate(panel(front, [0.0, height], [1.2, 0.8], 0.3).max(x), Metal);
    }
    b.plate(-b.before(3), Armour);
    b.within(-b.before(4), |b| {
        b.plate(b.before(4) - 0.8, Metal);
        let breast =
            polygon(front, &[[0.25, 42.2], [3.0, 41.3], [5.4, 42.6], [5.6, 45.6], [3.4, 46.8], [0.25, 45.8]]);
        b.plate(breast.max(-x), Trim);
        b.within(breast.max(-x), |b| {
            b.coat(stroke(front, &[[0.0, 42.9], [6.0, 45.4]]) - 0.42, Armour);
            b.rivet(front, [3.4, 46.0]);
        });
        b.plate(panel(front, [0.0, 43.6], [1.25, 1.45], 0.8).max(-x), Metal);
        b.glow(panel(front, [0.0, 43.6], [0.65, 0.85], 0.45).max(-x));
        b.seam(x + 0.6);
        b.plate(band(front.x, 4.6, 0.7).max(46.9 - z), Strap);
        b.inset(oval(b.side(), [-0.4, 44.6], [3.0, 3.4]).max(5.6 - front.x), Rubber);
    });
    b.plate(-b.before(8) - 1.1, Trim);
    b.inset(0.55 - b.before(8), Rubber);
}

pub fn pack(b: &mut Brush) {
    let (front, x) = (b.front(), b.at.x);
    b.fill(Metal);
    b.plate(42.0 - front.y + 0.3 * front.x, Trim);
    b.within(x + 0.6, |b| {
        let grille = panel(front, [0.0, 40.4], [1.4, 1.1], 0.3);
        b.inset(grille, Suit);
        b.within(grille, |b| b.ribs(front.y, 0.55));
        b.plate(polygon(front, &[[-1.0, 49.0], [1.7, 49.0], [1.7, 44.0], [0.0, 42.7], [-1.0, 42.7]]), Armour);
        for height in [44.0, 45.4] {
            b.glow(stroke(front, &[[0.0, height], [1.0, height + 0.75]]) - 0.26);
        }
    });
}

pub fn jet(b: &mut Brush) {
    let z = b.at.z;
    b.fill(Metal);
    b.ribs(z, 0.55);
    b.plate(-1.9 - z, Armour);
    b.plate(2.7 - z, Trim);
    b.glow(band(z, -0.9, 0.22));
    b.seam(z - 1.4);
    b.glow(0.35 - b.before(3));
}

pub fn pauldron(b: &mut Brush) {
    let (top, x) = (b.top(), b.at.x);
    b.fill(Armour);
    b.coat(band(top.y, 1.5, 0.5).max(b.before(2)), Trim);
    b.coat(band(top.y, 2.55, 0.18).max(b.before(2)), Trim);
    b.plate(-b.before(3) - 1.0, Trim);
    b.within(-b.before(3) - 1.0, |b| b.rivet(vec2(x.abs(), b.before(3)), [1.7, -0.5]));
    b.coat(0.2 - b.before(3), Rubber);
}

pub fn lame(b: &mut Brush) {
    b.fill(Armour);
    b.shade(ramp(-0.8, -2.6, b.before(1)), 0.55);
    b.plate(-b.before(1) - 0.6, Trim);
    b.coat(0.2 - b.before(1), Rubber);
}

pub fn arm(b: &mut Brush) {
    let at = b.unrolled(2.2);
    b.fill(Suit);
    b.folds(0.9);
    b.swell(oval(at, [0.0, -5.0], [2.0, 2.8]), 1.2);
    b.plate(band(at.y, -5.8, 0.4), Strap);
    b.within(band(at.y, -9.0, 1.6), |b| b.ribs(at.y, 0.6));
    b.plate(oval(at.abs(), [6.9, 9.3], [2.2, 1.6]), Metal);
    let gauntlet = -b.before(4) - 0.5;
    b.plate(gauntlet, Armour);
    b.within(gauntlet, |b| {
        b.plate(panel(at, [2.6, -13.4], [1.9, 2.2], 0.7), Trim);
        b.glow(panel(at, [2.6, -13.4], [0.35, 1.1], 0.15));
        b.seam(at.x + 2.4);
        b.plate(at.y + 16.2, Metal);
    });
}

pub fn helmet(b: &mut Brush) {
    let (front, side, x, z) = (b.front(), b.side(), b.at.x, b.at.z);
    b.fill(Suit);
    b.ribs(z, 0.6);
    b.plate(-b.before(2) - 0.3, Trim);
    b.within(-b.before(2), |b| {
        b.plate(polygon(side, &[[-5.0, 0.0], [-5.0, 3.0], [-1.0, 3.0], [1.4, 2.4], [2.6, -1.0]]), Armour);
        let mask =
            polygon(front, &[[-1.0, 2.1], [0.6, 2.1], [1.25, 1.2], [0.95, -0.25], [-1.0, -0.25]]).max(-x);
        b.inset(mask, Metal);
        b.within(mask, |b| b.ribs(front.x + 0.22, 0.44));
        b.plate(band(front.x, 0.0, 1.35).max(-b.before(6) + 0.1), Armour);
        b.seam((b.before(6) - 1.0).max(-x - 0.5));
        let visor = (-b.before(4) + 0.05).max(b.before(5) + 0.05).max(0.9 - x + 0.5 * (4.4 - z));
        b.inset(visor - 0.22, Rubber);
        b.glow(visor + 0.06);
        b.within(x + 2.0, |b| b.glow(panel(front, [0.0, 2.0], [0.9, 0.14], 0.05)));
    });
}

pub fn crest(b: &mut Brush) {
    b.fill(Armour);
    b.coat(b.at.y - 0.3, Trim);
}

pub fn ear(b: &mut Brush) {
    let top = b.top();
    b.fill(Armour);
    b.inset(disc(top, [0.0, 0.0], 0.85), Metal);
    b.glow(disc(top, [0.0, 0.0], 0.3));
}
