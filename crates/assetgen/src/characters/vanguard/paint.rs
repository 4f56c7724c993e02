//! Vanguard's skin: a painter for each of its lofts.

use glam::vec2;

use crate::math::smoothstep;
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*};

/// Cloth, with a plate in front and one behind, under a belt.
pub fn pelvis(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    brush.fill(Suit);
    brush.folds(0.7);
    brush.plate(
        polygon(front, &[[-2.0, 33.0], [2.7, 33.0], [2.2, 29.6], [1.0, 26.6], [-2.0, 26.6]]).max(-x),
        Armour,
    );
    brush.plate(
        polygon(front, &[[-2.0, 33.0], [3.2, 33.0], [2.4, 29.8], [0.0, 28.6], [-2.0, 28.6]]).max(x),
        Armour,
    );

    // The belt, its fittings and its buckle.
    brush.plate(-brush.before(3) - 0.1, Strap);
    brush.within(brush.span(3, 4), |brush| {
        brush.seam(brush.span(3, 4) + 0.35);
        brush.plate(band(brush.unrolled(5.0).x, 4.2, 0.45), Metal);
        brush.plate(band(brush.unrolled(5.0).x, 7.6, 1.1), Trim);
    });
    brush.plate(panel(front, [0.0, 33.0], [1.8, 1.3], 0.6).max(-x), Metal);
    brush.glow(panel(front, [0.0, 33.0], [0.7, 0.35], 0.2).max(-x));

    // The top is dark, since it shows only when the waist bends.
    brush.coat(0.6 - brush.before(4), Rubber);
}

/// A strapped trouser leg, with plates on the thigh and a guard round the shin.
pub fn leg(brush: &mut Brush) {
    let at = brush.unrolled(3.0);
    let both_sides = at.abs();
    brush.fill(Suit);
    brush.folds(1.0);
    brush.seam(at.x + 4.7);
    brush.within(band(at.y, 16.5, 2.0), |brush| brush.ribs(at.y, 0.7));
    brush.plate(band(at.y, 22.4, 0.5), Strap);
    brush.plate(band(at.y, 25.2, 0.5), Strap);
    brush.plate(panel(both_sides, [9.0, 23.6], [1.7, 2.9], 0.9), Trim);

    // The front of the thigh.
    let thigh_plate = polygon(
        at,
        &[[-2.4, 26.0], [0.5, 27.2], [4.0, 29.8], [6.2, 29.0], [6.0, 22.5], [3.2, 19.6], [-1.8, 19.6]],
    );
    brush.plate(thigh_plate, Trim);
    brush.within(thigh_plate, |brush| {
        brush.seam(at.y - 21.2 - 0.35 * both_sides.x);
        brush.rivet(at, [-1.4, 24.8]);
    });

    // The shin, with a vent on the calf. It darkens towards the ground.
    let shin_guard = -brush.before(5);
    brush.plate(shin_guard, Armour);
    brush.within(shin_guard, |brush| {
        brush.plate(
            polygon(both_sides, &[[-1.0, 14.6], [2.0, 14.6], [2.2, 10.6], [1.3, 6.0], [-1.0, 6.0]]),
            Trim,
        );
        brush.seam(both_sides.x - 5.2 - 0.25 * (at.y - 9.0).abs());
        let vent = panel(both_sides, [9.4, 9.6], [1.6, 2.0], 0.6);
        brush.inset(vent, Metal);
        brush.within(vent, |brush| brush.ribs(at.y, 0.8));
        brush.rivet(both_sides, [3.9, 12.6]);
        brush.plate(band(brush.before(8), -0.4, 1.0), Trim);
    });
    brush.shade(smoothstep(12.0, 2.0, at.y), 0.88);
}

/// A plate with a chevron.
pub fn hip_plate(brush: &mut Brush) {
    let front = vec2(brush.at.y.abs(), brush.at.z);
    brush.fill(Armour);
    brush.coat(band(front.y - 0.8 * front.x, -1.6, 0.45), Trim);
    brush.seam(front.y - 0.8 * front.x - 0.3);
    brush.rivet(front, [1.2, 2.2]);
}

/// A cap in three layers.
pub fn knee(brush: &mut Brush) {
    brush.fill(Metal);
    brush.plate(-brush.before(1) - 1.2, Armour);
    brush.plate(0.35 - brush.before(1), Trim);
}

/// A heel plate, three overlapping strips over the instep, and a toe cap.
pub fn boot(brush: &mut Brush) {
    let side = brush.side();
    let z = brush.at.z;
    brush.fill(Suit);
    brush.ribs(side.x + 0.5 * z, 0.9);
    brush.plate(polygon(side, &[[-4.0, 0.0], [-4.0, 5.0], [0.2, 5.0], [-0.6, 0.0]]), Armour);
    for strip in [4.0, 2.6, 1.2] {
        brush.plate(band(side.x - 0.3 * z, strip - 0.8, 0.85).max(1.3 - z), Armour);
    }
    brush.plate(disc(side, [-0.5, 2.2], 0.8), Metal);
    brush.plate(4.3 - side.x + 0.15 * z, Trim);
    brush.sole(0.75);
}

/// Leather, with a pointed flap and a stud.
pub fn pouch(brush: &mut Brush) {
    let front = brush.front();
    brush.fill(Strap);
    brush.folds(0.4);
    brush.plate(0.35 * front.x.abs() - 0.1 - front.y, Strap);
    brush.rivet(front, [0.0, 0.4]);
}

/// A cuirass over a ribbed suit.
pub fn trunk(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    let z = brush.at.z;
    brush.fill(Suit);
    brush.ribs(brush.unrolled(4.0).x, 1.0);

    // Three plates down the belly, and three down the spine.
    for (height, half) in [(34.9, 2.0), (36.8, 2.3), (38.8, 2.6)] {
        let chevron = front - vec2(0.0, 0.2 * front.x);
        brush.plate(panel(chevron, [0.0, height], [half, 0.95], 0.4).max(-x), Trim);
        brush.plate(panel(front, [0.0, height], [1.2, 0.8], 0.3).max(x), Metal);
    }

    // The cuirass: striped breastplates, a lamp between them, a shoulder strap and the arm's hole.
    brush.plate(-brush.before(3), Armour);
    brush.within(-brush.before(4), |brush| {
        brush.plate(brush.before(4) - 0.8, Metal);
        let breast =
            polygon(front, &[[0.25, 42.2], [3.0, 41.3], [5.4, 42.6], [5.6, 45.6], [3.4, 46.8], [0.25, 45.8]]);
        brush.plate(breast.max(-x), Trim);
        brush.within(breast.max(-x), |brush| {
            brush.coat(polyline(front, &[[0.0, 42.9], [6.0, 45.4]]) - 0.42, Armour);
            brush.rivet(front, [3.4, 46.0]);
        });
        brush.plate(panel(front, [0.0, 43.6], [1.25, 1.45], 0.8).max(-x), Metal);
        brush.glow(panel(front, [0.0, 43.6], [0.65, 0.85], 0.45).max(-x));
        brush.seam(x + 0.6);
        brush.plate(band(front.x, 4.6, 0.7).max(46.9 - z), Strap);
        brush.inset(oval(brush.side(), [-0.4, 44.6], [3.0, 3.4]).max(5.6 - front.x), Rubber);
    });

    // The collar.
    brush.plate(-brush.before(8) - 1.1, Trim);
    brush.inset(0.55 - brush.before(8), Rubber);
}

/// The jump pack. Its back has a grille, and a shield with two glowing chevrons.
pub fn pack(brush: &mut Brush) {
    let front = brush.front();
    let x = brush.at.x;
    brush.fill(Metal);
    brush.plate(42.0 - front.y + 0.3 * front.x, Trim);
    brush.within(x + 0.6, |brush| {
        let grille = panel(front, [0.0, 40.4], [1.4, 1.1], 0.3);
        brush.inset(grille, Suit);
        brush.within(grille, |brush| brush.ribs(front.y, 0.55));
        brush.plate(
            polygon(front, &[[-1.0, 49.0], [1.7, 49.0], [1.7, 44.0], [0.0, 42.7], [-1.0, 42.7]]),
            Armour,
        );
        for height in [44.0, 45.4] {
            brush.glow(polyline(front, &[[0.0, height], [1.0, height + 0.75]]) - 0.26);
        }
    });
}

/// A ribbed nozzle under a casing, which glows inside.
pub fn jet(brush: &mut Brush) {
    let z = brush.at.z;
    brush.fill(Metal);
    brush.ribs(z, 0.55);
    brush.plate(-1.9 - z, Armour);
    brush.plate(2.7 - z, Trim);
    brush.glow(band(z, -0.9, 0.22));
    brush.seam(z - 1.4);
    brush.glow(0.35 - brush.before(3));
}

/// A dome with two stripes and a riveted rim. It is dark inside.
pub fn shoulder_plate(brush: &mut Brush) {
    let top = brush.top();
    let x = brush.at.x;
    brush.fill(Armour);
    brush.coat(band(top.y, 1.5, 0.5).max(brush.before(2)), Trim);
    brush.coat(band(top.y, 2.55, 0.18).max(brush.before(2)), Trim);
    brush.plate(-brush.before(3) - 1.0, Trim);
    brush.within(-brush.before(3) - 1.0, |brush| brush.rivet(vec2(x.abs(), brush.before(3)), [1.7, -0.5]));
    brush.coat(0.2 - brush.before(3), Rubber);
}

/// The plate below the shoulder's, which lies in its shadow.
pub fn arm_plate(brush: &mut Brush) {
    brush.fill(Armour);
    brush.shade(smoothstep(-0.8, -2.6, brush.before(1)), 0.55);
    brush.plate(-brush.before(1) - 0.6, Trim);
    brush.coat(0.2 - brush.before(1), Rubber);
}

/// A strapped sleeve, a ribbed elbow with a cap, and a gauntlet with a lamp.
pub fn arm(brush: &mut Brush) {
    let at = brush.unrolled(2.2);
    brush.fill(Suit);
    brush.folds(0.9);
    brush.swell(oval(at, [0.0, -5.0], [2.0, 2.8]), 1.2);
    brush.plate(band(at.y, -5.8, 0.4), Strap);
    brush.within(band(at.y, -9.0, 1.6), |brush| brush.ribs(at.y, 0.6));
    brush.plate(oval(at.abs(), [6.9, 9.3], [2.2, 1.6]), Metal);
    let gauntlet = -brush.before(4) - 0.5;
    brush.plate(gauntlet, Armour);
    brush.within(gauntlet, |brush| {
        brush.plate(panel(at, [2.6, -13.4], [1.9, 2.2], 0.7), Trim);
        brush.glow(panel(at, [2.6, -13.4], [0.35, 1.1], 0.15));
        brush.seam(at.x + 2.4);
        brush.plate(at.y + 16.2, Metal);
    });
}

/// A closed helmet, on a ribbed neck.
pub fn helmet(brush: &mut Brush) {
    let front = brush.front();
    let side = brush.side();
    let x = brush.at.x;
    let z = brush.at.z;
    brush.fill(Suit);
    brush.ribs(z, 0.6);
    brush.plate(-brush.before(2) - 0.3, Trim);
    brush.within(-brush.before(2), |brush| {
        brush.plate(polygon(side, &[[-5.0, 0.0], [-5.0, 3.0], [-1.0, 3.0], [1.4, 2.4], [2.6, -1.0]]), Armour);

        // The grille over the mouth.
        let mask =
            polygon(front, &[[-1.0, 2.1], [0.6, 2.1], [1.25, 1.2], [0.95, -0.25], [-1.0, -0.25]]).max(-x);
        brush.inset(mask, Metal);
        brush.within(mask, |brush| brush.ribs(front.x + 0.22, 0.44));

        // A stripe over the crown, and a seam above the brow.
        brush.plate(band(front.x, 0.0, 1.35).max(-brush.before(6) + 0.1), Armour);
        brush.seam((brush.before(6) - 1.0).max(-x - 0.5));

        // The visor, and a lamp at the nape.
        let visor = (-brush.before(4) + 0.05).max(brush.before(5) + 0.05).max(0.9 - x + 0.5 * (4.4 - z));
        brush.inset(visor - 0.22, Rubber);
        brush.glow(visor + 0.06);
        brush.within(x + 2.0, |brush| brush.glow(panel(front, [0.0, 2.0], [0.9, 0.14], 0.05)));
    });
}

/// A fin with a pale edge.
pub fn crest(brush: &mut Brush) {
    brush.fill(Armour);
    brush.coat(brush.at.y - 0.3, Trim);
}

/// A disc with a lamp in it.
pub fn ear(brush: &mut Brush) {
    let top = brush.top();
    brush.fill(Armour);
    brush.inset(disc(top, [0.0, 0.0], 0.85), Metal);
    brush.glow(disc(top, [0.0, 0.0], 0.3));
}
