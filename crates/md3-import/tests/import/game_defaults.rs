//! Colours as engines draw them: filtered, from mip levels, halved by default, and perhaps with no script read.

use image::{Rgba, RgbaImage};
use md3::glam::{Vec2, Vec3, Vec4, vec2};
use md3::material::Image;
use md3::{Model, Surface};
use md3_import::Import;
use serde_json::{Value, json};

use crate::support::character::{Character, Style};
use crate::support::document::Document;
use crate::support::*;

const NEAREST: u32 = 9728;

/// How an engine treats an image.
#[derive(Clone, Copy, Debug)]
struct Engine {
    reads_scripts: bool,
    /// Whether it shrinks the sides to powers of two and then halves them, as Quake 3 does by default.
    halves: bool,
}

const QUAKE_3: Engine = Engine { reads_scripts: true, halves: true };
const GZDOOM: Engine = Engine { reads_scripts: false, halves: false };
const BOTH_FAULTS: Engine = Engine { reads_scripts: false, halves: true };

/// An image in floats, from 0 to 255.
#[derive(Clone)]
struct Level {
    size: [usize; 2],
    pixels: Vec<Vec4>,
}

impl Level {
    fn at(&self, x: isize, y: isize) -> Vec4 {
        let [width, height] = self.size.map(|side| side as isize);
        self.pixels[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize]
    }

    fn bilinear(&self, uv: Vec2) -> Vec4 {
        let place = uv * vec2(self.size[0] as f32, self.size[1] as f32) - 0.5;
        let share = place - place.floor();
        let [x, y] = place.floor().to_array().map(|number| number as isize);
        let row = |y| self.at(x, y).lerp(self.at(x + 1, y), share.x);
        row(y).lerp(row(y + 1), share.y)
    }

    fn resized(&self, size: [usize; 2]) -> Self {
        let middle = |index: usize| {
            (vec2((index % size[0]) as f32, (index / size[0]) as f32) + 0.5)
                / vec2(size[0] as f32, size[1] as f32)
        };
        Self { size, pixels: (0..size[0] * size[1]).map(|index| self.bilinear(middle(index))).collect() }
    }

    fn halved(&self) -> Self {
        self.resized(self.size.map(|side| (side / 2).max(1)))
    }
}

/// The mip levels that an engine keeps for a surface.
fn levels(import: &Import, surface: &Surface, engine: Engine) -> Vec<Level> {
    let image = Image::decode(&import.files[surface.shader()]).unwrap();
    let scripts = import.files.get("scripts/import_ada.shader").filter(|_| engine.reads_scripts);
    let scripts = String::from_utf8(scripts.cloned().unwrap_or_default()).unwrap();
    let heading = surface.shader().replace(".tga", "\n");
    let script = scripts.split("\n\n").find(|script| script.starts_with(&heading)).unwrap_or("");

    let pixels = image.rgba.as_chunks::<4>().0.iter().map(|pixel| Vec4::from(pixel.map(f32::from)));
    let mut top = Level { size: [image.width as usize, image.height as usize], pixels: pixels.collect() };
    if engine.halves {
        top = top.resized(top.size.map(|side| 1 << side.ilog2()));
    }
    if engine.halves && !script.contains("nopicmip") {
        top = top.halved();
    }
    let smaller =
        |level: &Level| (level.size != [1, 1] && !script.contains("nomipmaps")).then(|| level.halved());
    std::iter::successors(Some(top), smaller).collect()
}

/// A row of separate triangles, a tenth of a metre apart, with three of `uvs` each.
fn row_of_triangles(document: &mut Document, uvs: &[[f32; 2]], material: Value) {
    let corner = |index: usize| {
        [0.1 * (index / 3) as f32 + [0.0, 0.08, 0.0][index % 3], [0.0, 0.0, 0.08][index % 3], 0.0]
    };
    let positions: Vec<[f32; 3]> = (0..uvs.len()).map(corner).collect();
    let attributes = json!({ "POSITION": document.floats(&positions), "TEXCOORD_0": document.floats(uvs) });
    let material = document.push("materials", material);
    document.push("meshes", json!({ "primitives": [{ "attributes": attributes, "material": material }] }));
    document.push("nodes", json!({ "mesh": 0 }));
}

fn textured_row(image: &RgbaImage, sampler: Value, uvs: &[[f32; 2]]) -> Import {
    let mut document = Document::new();
    document.texture(image);
    document.json["textures"][0]["sampler"] = document.push("samplers", sampler).into();
    row_of_triangles(
        &mut document,
        uvs,
        json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }),
    );
    imported(&document)
}

/// Checks the middle of each triangle of a row, when it is `pixels` across on the screen.
#[track_caller]
fn assert_shows(import: &Import, engine: Engine, pixels: f32, wanted: impl Fn(usize) -> Rgba<u8>) {
    assert_clean(import);
    let model = Model::parse(&import.files[&import.model]).unwrap();
    for surface in model.surfaces() {
        let levels = levels(import, surface, engine);
        let texels = vec2(levels[0].size[0] as f32, levels[0].size[1] as f32);
        let positions = surface.positions(0);
        for triangle in surface.triangles() {
            let [a, b, c] = triangle.map(|vertex| Vec2::from(surface.uvs()[vertex as usize]));
            let span = ((a.max(b).max(c) - a.min(b).min(c)) * texels).max_element();
            let level = ((span / pixels).log2().round() as usize).min(levels.len() - 1);
            let found = levels[level].bilinear((a + b + c) / 3.0);

            let center: Vec3 = triangle.iter().map(|&vertex| positions[vertex as usize] / 3.0).sum();
            let index = (center.y / 3.2) as usize;
            let wanted = Vec4::from(wanted(index).0.map(f32::from));
            assert!(
                found.abs_diff_eq(wanted, 20.0),
                "{engine:?}, {pixels} px: {index} is {found}, not {wanted}"
            );
        }
    }
}

/// Neighbours differ widely.
fn swatch(column: u32, row: u32) -> Rgba<u8> {
    Rgba([255 * (column % 2) as u8, 255 * (row % 2) as u8, 100 * ((column + row) % 3) as u8, 255])
}

#[test]
fn a_palette_of_single_texels_keeps_its_colours_in_any_engine_at_any_distance() {
    for [width, height] in [[2, 1], [8, 8], [12, 5], [256, 1], [4096, 2], [1100, 1100]] {
        let place = |index: usize| [index as u32 * 7 % width, index as u32 % height];
        let middle = |index: usize| {
            let [column, row] = place(index / 3);
            [(column as f32 + 0.5) / width as f32, (row as f32 + 0.5) / height as f32]
        };
        let uvs: Vec<[f32; 2]> = (0..60).map(middle).collect();
        let import = textured_row(&RgbaImage::from_fn(width, height, swatch), json!({}), &uvs);
        assert_eq!(import.files.len(), 2, "it needs no script");
        assert_shows(&import, BOTH_FAULTS, 0.5, |index| swatch(place(index)[0], place(index)[1]));
    }
}

#[test]
fn so_does_one_whose_faces_span_their_swatches() {
    for (side, inset, sampler) in
        [(1, 0.0, json!({ "magFilter": NEAREST })), (4, 0.2, json!({})), (48, 0.02, json!({}))]
    {
        let image = RgbaImage::from_fn(6 * side, side, |x, _| swatch(x / side, 0));
        let corners = [[inset, inset], [1.0 - inset, inset], [inset, 1.0 - inset]];
        let uvs: Vec<[f32; 2]> =
            (0..6_u8).flat_map(|cell| corners.map(|[u, v]| [(f32::from(cell) + u) / 6.0, v])).collect();
        assert_shows(&textured_row(&image, sampler, &uvs), BOTH_FAULTS, 0.5, |index| swatch(index as u32, 0));
    }
}

#[test]
fn a_palette_of_gradients_keeps_its_narrow_strips_apart() {
    for strips in [16, 12] {
        let color = |strip: u32, y: u32| Rgba([255 * (strip % 2) as u8, y as u8, 0, 255]);
        let image = RgbaImage::from_fn(2 * strips, 256, |x, y| color(x / 2, y));
        let corners = |strip: u32| [0.2, 0.5, 0.8].map(|v| [(strip as f32 + 0.5) / strips as f32, v]);
        let import = textured_row(&image, json!({}), &(0..strips).flat_map(corners).collect::<Vec<_>>());
        for pixels in [200.0, 10.0, 2.0] {
            assert_shows(&import, QUAKE_3, pixels, |index| color(index as u32, 128));
        }
    }
}

#[test]
fn a_picture_is_not_halved_and_keeps_its_mip_levels() {
    let image = RgbaImage::from_fn(64, 64, swatch);
    // The middle of each triangle is that of the texel at 21, 20.
    let corners = [[1.5, 0.5], [61.5, 0.5], [1.5, 60.5]].map(|corner| corner.map(|texels| texels / 64.0));
    let import = textured_row(&image, json!({}), &corners);
    assert_shows(&import, QUAKE_3, 100.0, |_| swatch(21, 20));
    let model = Model::parse(&import.files[&import.model]).unwrap();
    assert_eq!(levels(&import, &model.surfaces()[0], QUAKE_3).len(), 7);
}

#[test]
fn pixel_art_stays_sharp() {
    for side in [8, 12] {
        // The middle of the triangle is a fifth of a texel from the edge of the one at 2, 2.
        let corners =
            [[0.8, 0.2], [6.8, 0.2], [0.8, 6.2]].map(|corner| corner.map(|texels| texels / side as f32));
        let import =
            textured_row(&RgbaImage::from_fn(side, side, swatch), json!({ "magFilter": NEAREST }), &corners);
        for engine in [QUAKE_3, GZDOOM] {
            assert_shows(&import, engine, 400.0, |_| swatch(2, 2));
        }
    }
}

#[test]
fn vertex_colours_do_not_take_in_their_neighbours() {
    const TRIANGLES: usize = 120;
    let mut random = fastrand::Rng::with_seed(1);
    let middles: Vec<[u8; 3]> = (0..TRIANGLES).map(|_| [0; 3].map(|_| random.u8(30..220))).collect();
    let linear = |byte: u8| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
    let corners = |middle: &[u8; 3]| [0, 12, 24].map(|lift| middle.map(|byte| linear(byte + lift - 12)));
    let mut document = Document::new();
    row_of_triangles(&mut document, &[[0.0; 2]; 3 * TRIANGLES], json!({}));
    let colors = document.floats(&middles.iter().flat_map(corners).collect::<Vec<_>>());
    document.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
    let import = imported(&document);
    let wanted = |index: usize| Rgba([middles[index][0], middles[index][1], middles[index][2], 255]);
    assert_shows(&import, BOTH_FAULTS, 1.0, wanted);
    assert_shows(&import, QUAKE_3, 0.1, wanted);
}

#[test]
fn every_surface_names_a_tga_of_its_own_so_that_no_script_is_needed_to_find_it() {
    let mut document = Character::new(Style { clips: Vec::new(), ..Style::default() }).document();
    let mut cape = document.json["meshes"][0]["primitives"][0].clone();
    cape["material"] = document.push("materials", json!({ "doubleSided": true })).into();
    document.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(cape);
    let import = imported(&document);
    assert_clean(&import);
    let skins = import.files.iter().filter(|(path, _)| path.ends_with(".skin"));
    let lines: Vec<&str> = skins.flat_map(|(_, text)| str::from_utf8(text).unwrap().lines()).collect();
    assert!(lines.iter().any(|line| line.ends_with("colors2-blue.tga")), "{lines:?}");
    for line in lines {
        let image = line.split_once(',').unwrap().1;
        assert!(image.ends_with(".tga") && import.files.contains_key(image), "{line}");
    }
    assert!(import.files.keys().all(|path| !path.ends_with(".png")));
}
