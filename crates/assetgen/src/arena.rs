//! The arena's textures. They are calm and low in colour, so that outlines and characters stand out.

use std::f32::consts::TAU;

use glam::{Vec2, vec2, vec3};

use crate::bake::Canvas;
use crate::error::Error;
use crate::math::{repeat, smoothstep};
use crate::output::Assets;
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*, Painter, Palette, noise};

/// Painters work in units of this many texels, which sets the width of bevels and seams.
const TEXELS_PER_UNIT: f32 = 8.0;

/// Channels are multiples of this. The floor is darker and smoother than a skin, so a coarser step would show.
const COLOR_STEP: f32 = 2.0;

/// A half width for [`weather`] that is past any edge, along an axis on which a texture need not tile.
const NO_FADE: f32 = 99.0;

const PALETTE: Palette = Palette {
    armour: 0x737c8a,
    trim: 0xb2b6b8,
    suit: 0x484e59,
    metal: 0x8b929b,
    rubber: 0x2c3038,
    strap: 0xd0ac48,
    glow: 0xffe2a0,
    ..Palette::STEEL
};

/// Obstacles are warmer or paler than the floor, so that their shapes show from any height.
const CARGO: Palette =
    Palette { armour: 0x9c8c62, suit: 0x5e5642, metal: 0x9aa0a6, trim: 0xc8c8c0, ..PALETTE };
const COLUMN: Palette = Palette { armour: 0x94a2b6, suit: 0x566074, ..PALETTE };

pub fn write(assets: &mut Assets) -> Result<(), Error> {
    let mut texture = |name: &str, size: [usize; 2], painter: Painter, palette: Palette| {
        let canvas = Canvas::flat(size, TEXELS_PER_UNIT, painter);
        assets.add_png(format!("textures/arena/{name}.png"), &canvas.image(&palette, COLOR_STEP))
    };
    texture("floor", [1024, 1024], floor, PALETTE)?;
    texture("yard", [256, 256], yard, PALETTE)?;
    texture("deck", [256, 256], deck, COLUMN)?;
    texture("hazard", [128, 128], hazard, PALETTE)?;
    texture("wall", [512, 128], wall, PALETTE)?;
    texture("crate", [256, 256], crate_face, CARGO)?;
    texture("pillar", [256, 256], pillar, COLUMN)?;
    texture("cap", [256, 256], cap, COLUMN)
}

/// Uneven tone. It fades out at `half_width` from the middle, so that a texture still tiles.
fn weather(brush: &mut Brush, half_width: Vec2, amount: f32) {
    let stains = 0.6 * noise(brush.at * 0.16) + 0.3 * noise(brush.at * 0.5) + 0.2 * noise(brush.at * 1.7);
    let fade = smoothstep(0.0, 2.0, (half_width - brush.top().abs()).min_element());
    brush.shade(stains * fade, 1.0 - amount);
}

/// Sixty-four plates, in sixteen bays. A few plates are gratings, hatches or treads, so that no two views look alike.
fn floor(brush: &mut Brush) {
    floor_plates(brush);
    floor_joints(brush);

    // Old stains, and scuffs that run one way.
    let at = brush.top();
    let fade = smoothstep(0.0, 4.0, 64.0 - at.abs().max_element());
    let stains = noise(brush.at * 0.07) + 0.35 * noise(brush.at * 0.4);
    brush.shade(smoothstep(0.25, 0.8, stains) * fade, 0.86);
    let scuffs = noise(vec3((at.x + at.y) * 0.12, (at.x - at.y) * 2.2, 7.0));
    brush.shade(smoothstep(0.7, 0.95, scuffs) * fade, 1.07);
    weather(brush, Vec2::splat(64.0), 0.06);
}

/// The plates are 16 units square, and each has a tone of its own.
fn floor_plates(brush: &mut Brush) {
    let plate = (brush.top() / 16.0).floor();
    let on_plate = brush.top() - (plate + 0.5) * 16.0;
    let checker = (plate.x + plate.y).rem_euclid(2.0);
    brush.fill(Suit);
    brush.shade(1.0, 1.1 + 0.07 * noise(plate.extend(3.0)) + 0.04 * checker);

    let well = panel(on_plate, [0.0, 0.0], [6.2, 6.2], 1.2);
    match [plate.x as i32, plate.y as i32] {
        // A grating.
        [1, 1] | [-3, -2] | [2, -4] => {
            let bars = band(repeat(on_plate.x, 1.24), 0.0, 0.4).max(0.35 - on_plate.y.abs());
            brush.inset(well, Rubber);
            brush.within(well, |brush| brush.plate(bars, Suit));
        }
        // A round hatch, with a handle.
        [-2, 2] | [3, -1] => {
            brush.seam(well);
            brush.seam(on_plate.length() - 4.2);
            brush.plate(panel(on_plate, [0.0, 0.0], [1.8, 0.45], 0.3), Armour);
            brush.rivet(on_plate.abs(), [5.1, 5.1]);
        }
        // A tread of small diamonds.
        [-4, 0] | [0, -2] | [0, 3] | [-2, -4] | [3, 2] => brush.within(well, |brush| {
            let from_diamond = on_plate.map(|along| repeat(along, 1.55)).abs();
            brush.raise(0.07 * smoothstep(0.55, 0.35, from_diamond.x + from_diamond.y));
            brush.shade(1.0, 1.07);
        }),
        _ => {}
    }
}

/// A bay is four plates, with a fine joint between them and a deep one round them.
fn floor_joints(brush: &mut Brush) {
    let in_bay = brush.top().map(|along| repeat(along - 16.0, 32.0)).abs();
    let from_joint = in_bay.min_element();
    brush.shade(smoothstep(0.16, 0.04, from_joint), 0.8);
    brush.raise(-0.04 * smoothstep(0.25, 0.0, from_joint));

    let bay = panel(in_bay, [0.0, 0.0], [15.85, 15.85], 1.5);
    brush.shade(smoothstep(-3.0, 0.0, bay), 0.92);
    brush.raise(0.09 * smoothstep(0.05, -0.3, bay));
    brush.shade(smoothstep(-0.08, 0.05, bay), 0.68);

    // Where four bays meet there is a stud with a lamp in it, and each has a bolt hole.
    let stud = 31.0 - in_bay.x - in_bay.y - 0.1;
    brush.within(stud, |brush| brush.wash(0.7, Metal));
    brush.glow(stud + 0.55);
    brush.shade(smoothstep(0.2, 0.08, in_bay.distance(vec2(14.2, 14.2))), 0.75);
}

/// The service floor outside the walls: gratings over pipes.
fn yard(brush: &mut Brush) {
    let at = brush.top().abs();
    brush.fill(Suit);
    let well = panel(at, [0.0, 0.0], [13.6, 13.6], 2.5);
    brush.inset(well, Rubber);
    brush.within(well, |brush| {
        brush.plate(band(at.y, 6.0, 1.6), Armour);
        brush.plate(band(repeat(at.x, 3.4), 0.0, 0.5), Suit);
    });
    brush.glow(panel(at, [0.0, 15.2], [3.0, 0.3], 0.1));
    brush.rivet(at, [14.6, 14.6]);
    weather(brush, Vec2::splat(16.0), 0.1);
}

/// The top of a wall or a block.
fn deck(brush: &mut Brush) {
    let at = brush.top().map(|along| repeat(along, 16.0)).abs();
    brush.fill(Suit);
    brush.plate(panel(at, [0.0, 0.0], [7.7, 7.7], 1.0), Armour);
    brush.rivet(at, [6.2, 6.2]);
    weather(brush, Vec2::splat(16.0), 0.1);
}

/// The diagonal warning stripes that moving obstacles wear.
fn hazard(brush: &mut Brush) {
    brush.fill(Rubber);
    brush.coat(band(repeat(brush.at.x + brush.at.y, 8.0), 0.0, 2.2), Strap);
    weather(brush, Vec2::splat(8.0), 0.15);
}

/// The side of a wall: two bays between posts. Its top is at the top of the image, where y is negative.
fn wall(brush: &mut Brush) {
    let at = vec2(repeat(brush.at.x - 16.0, 32.0).abs(), brush.at.y);
    brush.fill(Suit);

    // A panel, with a strip light and two vents.
    brush.plate(panel(at, [0.0, -0.4], [13.6, 4.9], 1.2), Armour);
    brush.seam(at.x - 6.8);
    brush.inset(panel(at, [0.0, -2.6], [5.0, 0.8], 0.4), Rubber);
    brush.glow(panel(at, [0.0, -2.6], [4.4, 0.3], 0.15));
    let vent = panel(at, [10.2, 1.2], [2.0, 1.8], 0.4);
    brush.inset(vent, Suit);
    brush.within(vent, |brush| brush.ribs(at.y, 0.9));

    // The posts.
    brush.plate(14.4 - at.x, Trim);
    for y in [-3.8, 3.2] {
        brush.rivet(at, [15.3, y]);
    }

    // The coping, and a skirting with a painted line.
    brush.plate(at.y + 6.0, Trim);
    brush.plate(5.4 - at.y, Suit);
    brush.coat(band(at.y, 6.5, 0.35).max(at.x - 13.0), Strap);
    brush.shade(smoothstep(2.0, 8.0, at.y), 0.8);
    weather(brush, vec2(32.0, NO_FADE), 0.08);
}

/// One face of a crate: a recessed panel in a metal frame.
fn crate_face(brush: &mut Brush) {
    let at = brush.top().abs();
    brush.fill(Metal);
    let well = panel(at, [0.0, 0.0], [13.0, 13.0], 3.0);
    brush.inset(well, Armour);
    brush.within(well, |brush| {
        brush.shade(smoothstep(-2.0, 0.0, well), 0.75);

        // Slots above and below a bar with warning stripes.
        brush.inset(panel(vec2(repeat(at.x, 4.4), at.y), [0.0, 7.9], [0.8, 2.8], 0.5).max(at.x - 10.0), Suit);
        brush.plate(at.y - 3.2, Suit);
        brush.coat(
            band(repeat(brush.at.x + brush.at.y, 3.2), 0.0, 0.8).max(at.y - 1.8).max(band(at.x, 9.0, 3.2)),
            Strap,
        );

        // The lock.
        brush.plate(panel(at, [0.0, 0.0], [4.2, 4.2], 1.6), Metal);
        brush.seam(at.length() - 2.6);
        brush.glow(panel(at, [0.0, 0.0], [1.4, 0.45], 0.2));
    });

    // Riveted corner pieces, and a worn edge.
    brush.plate((25.0 - at.x - at.y).max(9.5 - at.min_element()).max(-well), Trim);
    brush.rivet(at, [14.0, 14.0]);
    brush.rivet(at, [14.5, 5.0]);
    brush.rivet(at, [5.0, 14.5]);
    brush.shade(smoothstep(15.5, 15.9, at.max_element()), 1.25);
    weather(brush, Vec2::splat(NO_FADE), 0.1);
}

/// The side of a pillar: six slotted panels, under a ring of lamps, between a collar and a plinth.
fn pillar(brush: &mut Brush) {
    let at = vec2(repeat(brush.at.x, 32.0 / 6.0).abs(), brush.at.y);
    brush.fill(Suit);
    brush.plate(panel(at, [0.0, 1.0], [2.35, 9.6], 0.5), Armour);
    brush.inset(panel(at, [0.0, 3.0], [0.45, 5.0], 0.25), Suit);
    brush.seam(at.y + 4.6);
    brush.glow(band(at.y, -10.4, 0.55).max(at.x - 2.0));
    brush.plate(at.y + 12.2, Trim);
    brush.plate(11.6 - at.y, Metal);
    brush.coat(band(at.y, 13.0, 0.45), Strap);
    brush.shade(smoothstep(4.0, 16.0, at.y), 0.78);
    weather(brush, vec2(16.0, NO_FADE), 0.08);
}

/// The top of a pillar: six plates and a ring of lamps round a hub, inside a riveted rim.
fn cap(brush: &mut Brush) {
    let radius = brush.top().length();
    let from_spoke = radius * repeat(libm::atan2f(brush.at.y, brush.at.x), TAU / 6.0).abs();
    brush.fill(Trim);
    brush.rivet(vec2(radius, from_spoke), [14.4, 0.0]);
    brush.inset(radius - 12.8, Suit);
    brush.plate(band(radius, 9.2, 2.9).max(0.4 - from_spoke), Armour);
    brush.glow(band(radius, 5.1, 0.3).max(0.6 - from_spoke));
    brush.plate(radius - 3.8, Metal);
    brush.seam(radius - 2.2);
    weather(brush, Vec2::splat(NO_FADE), 0.08);
}
