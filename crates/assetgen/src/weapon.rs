//! The pulser, a stubby energy rifle. Its origin is in the right fist, and it fires along +X.

use crate::math::tag;
use crate::mesh::Mesh;
use crate::mesh::loft::*;
use crate::output::Assets;
use crate::paint::shapes::*;
use crate::paint::{Brush, Canvas, Paint::*, Palette};
use crate::rig::{Bone::Hand, FOREGRIP};
use glam::{Affine3, Vec3, vec2, vec3};
use md3::ModelBuilder;
use std::error::Error;

/// The weapon's files are this, with different endings.
pub const PATH: &str = "models/weapons2/pulser/pulser";

const MUZZLE: Vec3 = vec3(17.0, 0.0, 3.5);
const PALETTE: Palette = Palette { armour: 0x646c7c, trim: 0xd8dade, glow: 0xa488ff, ..Palette::STEEL };

pub fn write(assets: &mut Assets) -> Result<(), Box<dyn Error>> {
    let meshes = Mesh::sharing_texture([lofts()], 256);
    let frames = [meshes[0].positions()];
    let (path, texture) = (format!("{PATH}.md3"), format!("{PATH}.png"));
    let model = ModelBuilder::new(&path, 1).tag("tag_flash", &[tag(Affine3::from_translation(MUZZLE))]);
    assets.model(path, &meshes[0].write(model, "w_pulser", &texture, &frames).build()?);
    Ok(assets.image(texture, &Canvas::model(&meshes, &frames).image(&PALETTE, 1.0))?)
}

fn lofts() -> Vec<Loft> {
    let body = Loft::centre(Hand, SLAB, paint_body)
        .tip([-4.4, 0.0, 3.3])
        .across(-4.2, [1.7, 4.6, 0.9])
        .across(-1.5, [1.8, 5.5, 1.45])
        .across(3.8, [1.6, 5.7, 1.6])
        .across(5.4, [1.7, 5.0, 1.35])
        .across(9.0, [1.9, 4.9, 1.3])
        .tip([9.3, 0.0, 3.5])
        .crease(30.0);
    let barrel = Loft::centre(Hand, ROUND, paint_barrel)
        .across(8.8, [2.4, 4.6, 1.1])
        .across(13.6, [2.4, 4.6, 1.1])
        .across(14.0, [1.85, 5.15, 1.6])
        .across(16.8, [2.15, 4.85, 1.3])
        .tip([16.0, 0.0, 3.5])
        .crease(50.0);
    let rail = Loft::centre(Hand, HEXAGON, paint_rail)
        .tip([0.0, 0.0, 5.4])
        .across(1.0, [5.0, 6.7, 0.6])
        .across(6.0, [4.6, 6.2, 0.7])
        .across(13.4, [4.9, 5.7, 0.55])
        .tip([14.8, 0.0, 5.1])
        .crease(35.0);
    let cell = Loft::pair(Hand, SQUARE, paint_cell)
        .tip([-0.9, 0.0, 0.0])
        .across(-0.4, [-0.55, 0.55, 0.55])
        .across(3.4, [-0.55, 0.55, 0.55])
        .tip([3.9, 0.0, 0.0])
        .place([45.0, 0.0, 0.0], [0.0, 1.5, 3.5]);
    let grip = |at: Vec3, rake| {
        Loft::centre(Hand, HEXAGON, paint_grip)
            .ring(2.4, [1.0, 1.1, 0.65])
            .ring(-2.4, [1.0, 1.1, 0.65])
            .tip([0.0, 0.0, -2.6])
            .place([0.0, rake, 0.0], at.to_array())
    };
    vec![body, barrel, rail, cell, grip(Vec3::ZERO, 10.0), grip(FOREGRIP, 2.0)]
}

fn paint_body(b: &mut Brush) {
    let side = b.side();
    b.fill(Armour);
    b.plate(
        polygon(side, &[[-2.6, 7.0], [-1.4, 4.3], [4.2, 4.3], [5.4, 2.7], [10.0, 2.7], [10.0, 7.0]]),
        Trim,
    );
    b.plate(side.x + 3.4, Rubber);
    b.inset(panel(side, [1.5, 3.4], [2.7, 0.8], 0.4), Rubber);
    for x in [6.2, 7.1, 8.0] {
        b.inset(stroke(side, &[[x, 3.3], [x + 0.4, 4.1]]) - 0.17, Rubber);
    }
    b.rivet(side, [-2.4, 2.9]);
    b.seam(side.x - 4.4);
}

fn paint_barrel(b: &mut Brush) {
    let x = b.at.x;
    b.fill(Metal);
    b.glow(band(crate::math::repeat(x - 10.1, 1.3), 0.0, 0.3).max(b.before(1)));
    b.plate(-b.before(1), Armour);
    b.plate(band(x, 14.6, 0.65).max(b.before(3)), Trim);
    b.inset(panel(vec2(x, b.at.z), [15.9, 3.5], [0.45, 0.3], 0.1).max(b.before(3)), Rubber);
    b.glow(0.5 - b.before(3));
}

fn paint_rail(b: &mut Brush) {
    b.fill(Armour);
    b.within(band(b.at.x, 3.5, 2.0), |b| b.ribs(b.at.x, 0.65));
    b.plate(6.2 - b.at.x, Trim);
    b.glow(panel(b.top(), [9.6, 0.0], [2.2, 0.14], 0.05));
}

fn paint_cell(b: &mut Brush) {
    b.fill(Metal);
    b.glow(band(b.at.x, 1.5, 1.3));
}

fn paint_grip(b: &mut Brush) {
    b.fill(Rubber);
    b.ribs(b.at.z, 0.7);
    b.plate(b.at.z + 1.9, Metal);
}
