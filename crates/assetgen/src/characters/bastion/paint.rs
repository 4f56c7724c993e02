//! Bastion's armour: a painter for each of its lofts.

use std::f32::consts::TAU;

use glam::vec2;

use crate::math::{repeat, smoothstep};
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};

/// A plate with warning stripes that run across `coordinate`.
fn hazard(brush: &mut Brush, shape: f32, coordinate: f32) {
    brush.plate(shape, Armour);
    brush.coat(band(repeat(coordinate, 2.2), 0.0, 0.55).max(shape + 0.15), Rubber);
}

/// A recess with level bars.
fn grille(brush: &mut Brush, shape: f32) {
    brush.inset(shape, Metal);
    brush.within(shape, |brush| brush.ribs(brush.at.z, 0.85));
}

/// An apron over a ribbed suit, under a studded belt.
pub fn pelvis(brush: &mut Brush) {
    let front = brush.front();
    let round = brush.unrolled(6.5);
    brush.fill(Suit);
    brush.ribs(front.y - 0.7 * front.x, 0.9);
    let apron = polygon(front, &[[-2.0, 31.0], [3.8, 31.0], [3.0, 26.4], [1.6, 23.6], [-2.0, 23.6]]);
    brush.plate(apron, Armour);
    brush.within(apron, |brush| brush.seam(front.y - 26.8));

    // The belt, with a striped buckle. Its top is dark, since that shows only when the waist bends.
    brush.plate(-brush.before(2) - 0.2, Trim);
    brush.within(brush.span(2, 3), |brush| {
        brush.plate(panel(vec2(repeat(round.x, 3.4), round.y), [0.0, 31.0], [1.3, 1.15], 0.3), Metal);
        brush.rivet(vec2(repeat(round.x, 3.4), round.y), [0.0, 31.0]);
    });
    hazard(brush, panel(round, [0.0, 30.8], [3.0, 1.6], 0.7), front.x + front.y);
    brush.coat(0.7 - brush.before(3), Rubber);
}

/// A wrap of plate with a slotted panel in front, and a pivot at the knee.
pub fn thigh(brush: &mut Brush) {
    let at = brush.unrolled(4.0);
    let both_sides = at.abs();
    brush.fill(Suit);
    brush.ribs(at.y, 0.95);
    let plate = polygon(
        both_sides,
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
    brush.plate(plate, Trim);
    brush.within(plate, |brush| {
        brush.plate(panel(both_sides, [0.0, 22.8], [3.8, 4.6], 1.4), Armour);
        brush.plate(panel(both_sides, [12.6, 23.0], [3.4, 1.5], 0.6), Armour);
        brush.rivet(both_sides, [2.6, 24.9]);
        brush.rivet(both_sides, [6.4, 21.6]);
        brush.inset(panel(both_sides, [0.0, 22.2], [1.6, 0.3], 0.1), Rubber);
        brush.inset(panel(both_sides, [0.0, 23.3], [1.6, 0.3], 0.1), Rubber);
    });
    brush.plate(disc(both_sides, [6.3, 15.6], 1.7), Metal);
}

/// A ridge in front, a lamp at the side, a grille behind and stripes round the ankle.
pub fn shin_guard(brush: &mut Brush) {
    let at = brush.unrolled(4.0);
    let both_sides = at.abs();
    brush.fill(Armour);
    brush.plate(polygon(both_sides, &[[-1.0, 15.0], [2.1, 15.0], [1.5, 7.0], [-1.0, 7.0]]), Trim);
    brush.plate(disc(both_sides, [6.3, 9.4], 1.7), Trim);
    brush.glow(disc(both_sides, [6.3, 9.4], 0.6));
    grille(brush, panel(both_sides, [12.6, 9.4], [1.7, 2.2], 0.6));
    hazard(brush, -brush.before(3) - 2.0, both_sides.x + at.y);
    brush.plate(brush.before(1) - 0.7, Metal);
    brush.coat((brush.before(1) + 0.5).min(0.4 - brush.before(3)), Rubber);
    brush.shade(smoothstep(12.0, 2.0, at.y), 0.88);
}

/// A riveted cap.
pub fn knee(brush: &mut Brush) {
    let top = brush.top().abs();
    brush.fill(Trim);
    brush.plate(-brush.before(1) - 0.8, Armour);
    brush.seam(panel(top, [0.0, 0.0], [1.5, 1.1], 0.6));
    brush.rivet(top, [1.3, 1.7]);
}

/// A heavy boot, with a metal band, a toe cap and a pivot at the ankle.
pub fn boot(brush: &mut Brush) {
    let side = brush.side();
    brush.fill(Trim);
    brush.plate(band(side.x, 3.0, 0.8), Metal);
    brush.plate(4.3 - side.x, Armour);
    brush.seam(side.x - 6.2);
    brush.plate(disc(side, [-1.0, 2.6], 1.2), Metal);
    brush.sole(1.1);
}

/// Overlapping plates.
pub fn hip_plate(brush: &mut Brush) {
    let front = brush.front().abs().with_y(brush.at.z);
    brush.fill(Armour);
    brush.plate(front.y + 2.9, Trim);
    brush.plate(-0.6 - front.y, Armour);
    brush.plate(1.9 - front.y, Trim);
    brush.rivet(front, [2.2, 0.4]);
}

/// A barrel of a cuirass, over a ribbed suit.
pub fn trunk(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    let z = brush.at.z;
    brush.fill(Suit);
    brush.ribs(brush.unrolled(6.0).x, 1.2);

    // Two plates over the belly.
    for height in [33.4, 35.4] {
        brush.plate(panel(front, [0.0, height], [3.8, 1.1], 0.5), Metal);
    }

    // The cuirass: a riveted skirt, intakes on the chest, a band over the shoulder and the arm's hole.
    brush.plate(-brush.before(3), Armour);
    brush.within(-brush.before(3), |brush| {
        brush.plate(
            polygon(
                front,
                &[[-1.0, 36.0], [12.0, 36.0], [12.0, 41.5], [6.4, 40.6], [4.2, 38.4], [-1.0, 38.4]],
            ),
            Trim,
        );
        brush.rivet(vec2(repeat(brush.unrolled(8.0).x, 2.8), z), [0.0, 37.5]);
        grille(brush, panel(front, [5.7, 43.9], [1.4, 1.7], 0.6).max(-x));
        brush.plate(band(front.x, 6.4, 1.0).max(46.6 - z), Trim);
        brush.seam(x.abs() - 2.6);
        brush.inset(oval(brush.side(), [-0.6, 43.6], [3.9, 4.2]).max(7.0 - front.x), Rubber);
    });

    // The riveted collar, and the dark well that the head sits in.
    brush.plate(-brush.before(6) - 1.7, Trim);
    brush.rivet(vec2(repeat(brush.unrolled(5.5).x, 2.4), brush.before(6)), [0.0, -0.85]);
    brush.plate(brush.span(6, 7), Metal);
    brush.inset(-brush.before(7), Rubber);
}

/// Three bars of light.
pub fn breastplate(brush: &mut Brush) {
    let front = brush.front();
    brush.fill(Trim);
    brush.within(-brush.at.x, |brush| {
        for (height, half) in [(41.4, 0.9), (42.9, 1.25), (44.3, 1.5)] {
            brush.glow(panel(front, [0.0, height], [half, 0.3], 0.12));
        }
        brush.rivet(front, [1.6, 45.5]);
    });
}

/// A glowing core behind three spokes, in a ring of warning stripes.
pub fn reactor(brush: &mut Brush) {
    let radius = brush.top().length();
    let round = brush.unrolled(1.0).x;
    brush.fill(Trim);
    hazard(brush, brush.span(1, 2) - 0.1, round * 4.2 + radius);
    brush.inset(-brush.before(2), Metal);
    brush.glow(radius - 2.4);
    let from_spoke = radius * repeat(round, TAU / 3.0).abs();
    brush.plate((radius - 0.8).min((from_spoke - 0.3).max(radius - 2.9)), Metal);
}

/// A finned pipe with a sooty mouth, which glows inside.
pub fn exhaust(brush: &mut Brush) {
    let z = brush.at.z;
    brush.fill(Metal);
    brush.within(band(z, 1.2, 2.0), |brush| brush.ribs(z, 0.7));
    brush.plate(z + 1.0, Trim);
    brush.plate(band(z, -4.0, 0.7), Armour);
    brush.plate(-brush.before(2), Armour);
    brush.shade(smoothstep(-1.2, 0.4, brush.before(3)), 0.7);
    brush.inset(0.4 - brush.before(3), Rubber);
    brush.glow(1.3 - brush.before(3));
}

/// A dome with a riveted ridge, and warning stripes round its rim.
pub fn shoulder_plate(brush: &mut Brush) {
    let round = brush.unrolled(4.8).x;
    let rim = brush.before(3);
    brush.fill(Armour);
    brush.plate(band(brush.at.x, 0.0, 1.3), Trim);
    brush.rivet(vec2(brush.at.x, repeat(rim, 2.0)), [0.0, 0.0]);
    brush.seam(brush.before(1) - 1.6);
    hazard(brush, -rim - 2.3, round + rim);
    brush.plate(-rim - 0.7, Trim);
    brush.coat(0.3 - rim, Rubber);
}

/// A ribbed sleeve with a plated band, and a gauntlet with three lamps.
pub fn arm(brush: &mut Brush) {
    let at = brush.unrolled(3.1);
    brush.fill(Suit);
    brush.ribs(at.y, 0.85);
    brush.plate(band(at.y, -4.2, 3.0), Trim);
    brush.plate(band(at.y, -4.4, 0.9), Armour);
    brush.shade(smoothstep(-3.6, 0.0, at.y), 0.5);
    brush.rivet(vec2(repeat(at.x, 2.4), at.y), [0.0, -6.2]);
    let gauntlet = -brush.before(3) - 0.7;
    brush.plate(gauntlet, Armour);
    brush.within(gauntlet, |brush| {
        brush.plate(panel(at, [3.6, -14.7], [2.4, 2.0], 0.7), Trim);
        for x in [2.4, 3.6, 4.8] {
            brush.glow(panel(at, [x, -14.7], [0.22, 1.0], 0.1));
        }
        brush.seam(at.x + 2.6);
        brush.plate(at.y + 17.4, Trim);
        brush.plate(at.y + 19.0, Metal);
    });
}
