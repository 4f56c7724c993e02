//! The arena's textures. They are calm and low in colour, so that outlines and characters stand out.

use crate::math::{ramp, repeat};
use crate::output::Assets;
use crate::paint::shapes::*;
use crate::paint::{Brush, Canvas, Paint::*, Palette, noise};
use glam::{Vec2, vec2, vec3};
use image::ImageResult;

/// Painters work in units of this many texels, which sets the width of bevels and seams.
const TEXELS_A_UNIT: f32 = 8.0;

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

pub fn write(assets: &mut Assets) -> ImageResult<()> {
    let mut texture = |name, size, painter, palette| {
        let canvas = Canvas::flat(size, TEXELS_A_UNIT, painter);
        assets.image(format!("textures/arena/{name}.png"), &canvas.image(&palette, 1.0))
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
fn weather(b: &mut Brush, half_width: Vec2, amount: f32) {
    let stains = 0.6 * noise(b.at * 0.16) + 0.3 * noise(b.at * 0.5) + 0.2 * noise(b.at * 1.7);
    let fade = ramp(0.0, 2.0, (half_width - b.top().abs()).min_element());
    b.shade(stains * fade, 1.0 - amount);
}

/// Sixty-four plates, in sixteen bays. A few plates are gratings, hatches or treads, so that no two views look alike.
fn floor(b: &mut Brush) {
    let at = b.top();
    let bay = at.map(|v| repeat(v - 16.0, 32.0)).abs();
    let cell = (at / 16.0).floor();
    let plate = at - (cell + 0.5) * 16.0;
    b.fill(Suit);
    b.shade(1.0, 1.1 + 0.07 * noise(cell.extend(3.0)) + 0.04 * (cell.x + cell.y).rem_euclid(2.0));
    let well = panel(plate, [0.0, 0.0], [6.2, 6.2], 1.2);
    match [cell.x as i32, cell.y as i32] {
        [1, 1] | [-3, -2] | [2, -4] => {
            b.inset(well, Rubber);
            b.within(well, |b| {
                b.plate(band(repeat(plate.x, 1.24), 0.0, 0.4).max(0.35 - plate.y.abs()), Suit)
            });
        }
        [-2, 2] | [3, -1] => {
            b.seam(well);
            b.seam(plate.length() - 4.2);
            b.plate(panel(plate, [0.0, 0.0], [1.8, 0.45], 0.3), Armour);
            b.rivet(plate.abs(), [5.1, 5.1]);
        }
        [-4, 0] | [0, -2] | [0, 3] | [-2, -4] | [3, 2] => b.within(well, |b| {
            let tread = plate.map(|v| repeat(v, 1.55)).abs();
            b.raise(0.07 * ramp(0.55, 0.35, tread.x + tread.y));
            b.shade(1.0, 1.07);
        }),
        _ => {}
    }
    let joint = bay.min_element();
    b.shade(ramp(0.16, 0.04, joint), 0.8);
    b.raise(-0.04 * ramp(0.25, 0.0, joint));
    let edge = panel(bay, [0.0, 0.0], [15.85, 15.85], 1.5);
    b.shade(ramp(-3.0, 0.0, edge), 0.92);
    b.raise(0.09 * ramp(0.05, -0.3, edge));
    b.shade(ramp(-0.08, 0.05, edge), 0.68);
    let stud = 31.0 - bay.x - bay.y - 0.1;
    b.within(stud, |b| b.wash(0.7, Metal));
    b.glow(stud + 0.55);
    b.shade(ramp(0.2, 0.08, bay.distance(vec2(14.2, 14.2))), 0.75);
    // Old stains, and scuffs that run one way.
    let fade = ramp(0.0, 4.0, 64.0 - at.abs().max_element());
    b.shade(ramp(0.25, 0.8, noise(b.at * 0.07) + 0.35 * noise(b.at * 0.4)) * fade, 0.86);
    b.shade(ramp(0.7, 0.95, noise(vec3((at.x + at.y) * 0.12, (at.x - at.y) * 2.2, 7.0))) * fade, 1.07);
    weather(b, Vec2::splat(64.0), 0.06);
}

/// The service floor outside the walls: gratings over pipes.
fn yard(b: &mut Brush) {
    let at = b.top().abs();
    b.fill(Suit);
    let well = panel(at, [0.0, 0.0], [13.6, 13.6], 2.5);
    b.inset(well, Rubber);
    b.within(well, |b| {
        b.plate(band(at.y, 6.0, 1.6), Armour);
        b.plate(band(repeat(at.x, 3.4), 0.0, 0.5), Suit);
    });
    b.glow(panel(at, [0.0, 15.2], [3.0, 0.3], 0.1));
    b.rivet(at, [14.6, 14.6]);
    weather(b, Vec2::splat(16.0), 0.1);
}

/// The top of a wall or a block.
fn deck(b: &mut Brush) {
    let at = b.top().map(|v| repeat(v, 16.0)).abs();
    b.fill(Suit);
    b.plate(panel(at, [0.0, 0.0], [7.7, 7.7], 1.0), Armour);
    b.rivet(at, [6.2, 6.2]);
    weather(b, Vec2::splat(16.0), 0.1);
}

/// What moves wears stripes.
fn hazard(b: &mut Brush) {
    b.fill(Rubber);
    b.coat(band(repeat(b.at.x + b.at.y, 8.0), 0.0, 2.2), Strap);
    weather(b, Vec2::splat(8.0), 0.15);
}

fn wall(b: &mut Brush) {
    let at = vec2(repeat(b.at.x - 16.0, 32.0).abs(), b.at.y);
    b.fill(Suit);
    b.plate(panel(at, [0.0, -0.4], [13.6, 4.9], 1.2), Armour);
    b.seam(at.x - 6.8);
    b.inset(panel(at, [0.0, -2.6], [5.0, 0.8], 0.4), Rubber);
    b.glow(panel(at, [0.0, -2.6], [4.4, 0.3], 0.15));
    let vent = panel(at, [10.2, 1.2], [2.0, 1.8], 0.4);
    b.inset(vent, Suit);
    b.within(vent, |b| b.ribs(at.y, 0.9));
    b.plate(14.4 - at.x, Trim);
    [-3.8, 3.2].into_iter().for_each(|y| b.rivet(at, [15.3, y]));
    b.plate(at.y + 6.0, Trim);
    b.plate(5.4 - at.y, Suit);
    b.coat(band(at.y, 6.5, 0.35).max(at.x - 13.0), Strap);
    b.shade(ramp(2.0, 8.0, at.y), 0.8);
    weather(b, vec2(32.0, 99.0), 0.08);
}

fn crate_face(b: &mut Brush) {
    let at = b.top().abs();
    b.fill(Metal);
    let well = panel(at, [0.0, 0.0], [13.0, 13.0], 3.0);
    b.inset(well, Armour);
    b.within(well, |b| {
        b.shade(ramp(-2.0, 0.0, well), 0.75);
        b.inset(panel(vec2(repeat(at.x, 4.4), at.y), [0.0, 7.9], [0.8, 2.8], 0.5).max(at.x - 10.0), Suit);
        b.plate(at.y - 3.2, Suit);
        b.coat(band(repeat(b.at.x + b.at.y, 3.2), 0.0, 0.8).max(at.y - 1.8).max(band(at.x, 9.0, 3.2)), Strap);
        b.plate(panel(at, [0.0, 0.0], [4.2, 4.2], 1.6), Metal);
        b.seam(at.length() - 2.6);
        b.glow(panel(at, [0.0, 0.0], [1.4, 0.45], 0.2));
    });
    b.plate((25.0 - at.x - at.y).max(9.5 - at.min_element()).max(-well), Trim);
    b.rivet(at, [14.0, 14.0]);
    b.rivet(at, [14.5, 5.0]);
    b.rivet(at, [5.0, 14.5]);
    b.shade(ramp(15.5, 15.9, at.max_element()), 1.25);
    weather(b, Vec2::splat(99.0), 0.1);
}

fn pillar(b: &mut Brush) {
    let at = vec2(repeat(b.at.x, 32.0 / 6.0).abs(), b.at.y);
    b.fill(Suit);
    b.plate(panel(at, [0.0, 1.0], [2.35, 9.6], 0.5), Armour);
    b.inset(panel(at, [0.0, 3.0], [0.45, 5.0], 0.25), Suit);
    b.seam(at.y + 4.6);
    b.glow(band(at.y, -10.4, 0.55).max(at.x - 2.0));
    b.plate(at.y + 12.2, Trim);
    b.plate(11.6 - at.y, Metal);
    b.coat(band(at.y, 13.0, 0.45), Strap);
    b.shade(ramp(4.0, 16.0, at.y), 0.78);
    weather(b, vec2(16.0, 99.0), 0.08);
}

fn cap(b: &mut Brush) {
    let radius = b.top().length();
    let spoke = radius * repeat(libm::atan2f(b.at.y, b.at.x), std::f32::consts::TAU / 6.0).abs();
    b.fill(Trim);
    b.rivet(vec2(radius, spoke), [14.4, 0.0]);
    b.inset(radius - 12.8, Suit);
    b.plate(band(radius, 9.2, 2.9).max(0.4 - spoke), Armour);
    b.glow(band(radius, 5.1, 0.3).max(0.6 - spoke));
    b.plate(radius - 3.8, Metal);
    b.seam(radius - 2.2);
    weather(b, Vec2::splat(99.0), 0.08);
}
