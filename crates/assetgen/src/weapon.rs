//! The pulser, a stubby energy rifle. Its origin is in the right fist, and it fires along +X.

use glam::{Affine3, Vec3, vec2, vec3};
use md3::ModelBuilder;

use crate::bake::Canvas;
use crate::error::Error;
use crate::math::{repeat, to_tag};
use crate::mesh::Mesh;
use crate::mesh::loft::*;
use crate::output::Assets;
use crate::paint::shapes::*;
use crate::paint::{Brush, Paint::*, Palette};
use crate::rig::{Bone::Hand, FOREGRIP};

/// The paths of the weapon's files all start with this.
pub const PATH_STEM: &str = "models/weapons2/pulser/pulser";

const TEXTURE_SIZE: usize = 256;
const MUZZLE: Vec3 = vec3(17.0, 0.0, 3.5);
const PALETTE: Palette = Palette { armour: 0x646c7c, trim: 0xd8dade, glow: 0xa488ff, ..Palette::STEEL };

pub fn write(assets: &mut Assets) -> Result<(), Error> {
    let meshes = Mesh::sharing_texture([lofts()], TEXTURE_SIZE);
    let positions = [meshes[0].positions()];
    let model_path = format!("{PATH_STEM}.md3");
    let texture_path = format!("{PATH_STEM}.png");

    let muzzle = to_tag(Affine3::from_translation(MUZZLE));
    let model = ModelBuilder::new(&model_path, 1).tag("tag_flash", &[muzzle]);
    let model = meshes[0].add_as_surface(model, "w_pulser", &texture_path, &positions).build()?;
    assets.add(model_path, model.to_bytes());
    assets.add_png(texture_path, &Canvas::of_model(&meshes, &positions).image(&PALETTE, 1.0))
}

/// The weapon has no skeleton, so the bone that these name plays no part.
fn lofts() -> Vec<Loft> {
    let body = Loft::centered(Hand, SLAB, paint_body)
        .tip([-4.4, 0.0, 3.3])
        .across(-4.2, [1.7, 4.6, 0.9])
        .across(-1.5, [1.8, 5.5, 1.45])
        .across(3.8, [1.6, 5.7, 1.6])
        .across(5.4, [1.7, 5.0, 1.35])
        .across(9.0, [1.9, 4.9, 1.3])
        .tip([9.3, 0.0, 3.5])
        .crease(30.0);
    let barrel = Loft::centered(Hand, ROUND, paint_barrel)
        .across(8.8, [2.4, 4.6, 1.1])
        .across(13.6, [2.4, 4.6, 1.1])
        .across(14.0, [1.85, 5.15, 1.6])
        .across(16.8, [2.15, 4.85, 1.3])
        .tip([16.0, 0.0, 3.5])
        .crease(50.0);
    let rail = Loft::centered(Hand, HEXAGON, paint_rail)
        .tip([0.0, 0.0, 5.4])
        .across(1.0, [5.0, 6.7, 0.6])
        .across(6.0, [4.6, 6.2, 0.7])
        .across(13.4, [4.9, 5.7, 0.55])
        .tip([14.8, 0.0, 5.1])
        .crease(35.0);
    let cell = Loft::mirrored(Hand, SQUARE, paint_cell)
        .tip([-0.9, 0.0, 0.0])
        .across(-0.4, [-0.55, 0.55, 0.55])
        .across(3.4, [-0.55, 0.55, 0.55])
        .tip([3.9, 0.0, 0.0])
        .place([45.0, 0.0, 0.0], [0.0, 1.5, 3.5]);
    let grip = |at: Vec3, rake: f32| {
        Loft::centered(Hand, HEXAGON, paint_grip)
            .ring(2.4, [1.0, 1.1, 0.65])
            .ring(-2.4, [1.0, 1.1, 0.65])
            .tip([0.0, 0.0, -2.6])
            .place([0.0, rake, 0.0], at.to_array())
    };
    vec![body, barrel, rail, cell, grip(Vec3::ZERO, 10.0), grip(FOREGRIP, 2.0)]
}

/// A pale upper shell, a rubber butt, a well for the cell and three vents.
fn paint_body(brush: &mut Brush) {
    let side = brush.side();
    brush.fill(Armour);
    brush.plate(
        polygon(side, &[[-2.6, 7.0], [-1.4, 4.3], [4.2, 4.3], [5.4, 2.7], [10.0, 2.7], [10.0, 7.0]]),
        Trim,
    );
    brush.plate(side.x + 3.4, Rubber);
    brush.inset(panel(side, [1.5, 3.4], [2.7, 0.8], 0.4), Rubber);
    for x in [6.2, 7.1, 8.0] {
        brush.inset(polyline(side, &[[x, 3.3], [x + 0.4, 4.1]]) - 0.17, Rubber);
    }
    brush.rivet(side, [-2.4, 2.9]);
    brush.seam(side.x - 4.4);
}

/// Glowing coils, then an armoured muzzle with a glowing bore.
fn paint_barrel(brush: &mut Brush) {
    let x = brush.at.x;
    brush.fill(Metal);
    brush.glow(band(repeat(x - 10.1, 1.3), 0.0, 0.3).max(brush.before(1)));
    brush.plate(-brush.before(1), Armour);
    brush.plate(band(x, 14.6, 0.65).max(brush.before(3)), Trim);
    brush.inset(panel(vec2(x, brush.at.z), [15.9, 3.5], [0.45, 0.3], 0.1).max(brush.before(3)), Rubber);
    brush.glow(0.5 - brush.before(3));
}

/// A ribbed rear, and a glowing sight line along the front.
fn paint_rail(brush: &mut Brush) {
    brush.fill(Armour);
    brush.within(band(brush.at.x, 3.5, 2.0), |brush| brush.ribs(brush.at.x, 0.65));
    brush.plate(6.2 - brush.at.x, Trim);
    brush.glow(panel(brush.top(), [9.6, 0.0], [2.2, 0.14], 0.05));
}

/// A lamp between two metal caps.
fn paint_cell(brush: &mut Brush) {
    brush.fill(Metal);
    brush.glow(band(brush.at.x, 1.5, 1.3));
}

/// Ribbed rubber, with a metal foot.
fn paint_grip(brush: &mut Brush) {
    brush.fill(Rubber);
    brush.ribs(brush.at.z, 0.7);
    brush.plate(brush.at.z + 1.9, Metal);
}
