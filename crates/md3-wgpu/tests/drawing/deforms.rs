//! What a script does to vertices, depth and texture coordinates.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use image::{ImageFormat, Rgba, RgbaImage};
use md3::glam::{Affine3A, Vec2, Vec3};
use md3::{Asset, Figure, GameFiles, Materials, ModelBuilder, Vertex};
use md3_wgpu::{Drawable, Instances, Loader, View};

use crate::host::{
    GOLD, Host, SIDE, TEAL, assert_middle, camera, covered, perspective, plain, png, squares, view,
};

const SPOKES: u32 = 48;

/// A script for the material `test`, and the images `teal`, `gold` and `halves`, which is teal then gold.
fn files(body: &str) -> Vec<(&'static str, Vec<u8>)> {
    let script = format!("test;{{;{body};}};wall;{{;sort 16;{{;map teal.png;}};}};").replace(';', "\n");
    let mut halves = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { TEAL } else { GOLD }));
    image.write_to(&mut halves, ImageFormat::Png).unwrap();
    vec![
        ("scripts/a.shader", script.into()),
        ("teal.png", png(4, TEAL)),
        ("gold.png", png(4, GOLD)),
        ("halves.png", halves.into_inner()),
    ]
}

fn outwards(spoke: u32) -> Vec3 {
    let Vec2 { x, y } = Vec2::from_angle(spoke as f32 / SPOKES as f32 * TAU);
    Vec3::new(0.0, x, y)
}

/// A fan about its last vertex. The rim's normals point outwards, so that what pushes along them shows in its outline.
fn disc(deforms: &str, positions: impl IntoIterator<Item = Vec3>) -> Drawable {
    let normal = |spoke| if spoke < SPOKES { outwards(spoke) } else { Vec3::X };
    let vertices =
        (0..).zip(positions).map(|(spoke, position)| Vertex::new(position, normal(spoke))).collect();
    let triangles = (0..SPOKES).map(|spoke| [SPOKES, (spoke + 1) % SPOKES, spoke]).collect();
    let uvs = (0..=SPOKES).map(|spoke| [spoke as f32 / SPOKES as f32, 0.0]).collect();
    let model =
        ModelBuilder::new("disc", 1).surface("disc", "test", triangles, uvs, vertices).build().unwrap();
    let mut game = GameFiles::new();
    let others = files(&format!("cull none;{deforms};{{;map gold.png;}}"));
    game.mount_memory("test", others.into_iter().chain([("a.md3", model.to_bytes())]));
    Loader::new().load(Figure::of_asset(&Materials::new(&game), &Asset::load(&game, "a.md3").unwrap()))
}

/// A disc with a radius of 10.
fn round_disc(deforms: &str) -> Drawable {
    disc(deforms, (0..SPOKES).map(|spoke| outwards(spoke) * 10.0).chain([Vec3::ZERO]))
}

fn positions(drawable: &Drawable, seconds: f32) -> Vec<Vec3> {
    let piece = &drawable.figure().pieces()[0];
    drawable.figure().materials(0, 0)[0].positions(&piece.lods[0].surfaces()[0], 0.0, seconds)
}

fn draw(host: &mut Host, view: &View, drawable: &Drawable, transform: Affine3A) -> RgbaImage {
    let mut instances = Instances::new();
    instances.add_mesh(&drawable.mesh(0, 0, |_| true).unwrap(), transform, 0.0);
    host.draw(view, &instances)
}

fn differing(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count()
}

#[test]
fn deforms_move_a_vertex_as_worked_out_by_hand() {
    // The vertex is at (0, 0, 10), with its normal up and a first texture coordinate of 1/4.
    for (deforms, seconds, expected) in [
        ("deformVertexes wave 40 sin 1 2 0 1", 0.0, [0.0, 0.0, 13.0]),
        ("deformVertexes wave 40 sin 1 2 0 1", 0.5, [0.0, 0.0, 9.0]),
        ("deformVertexes wave 40 sin 1 2 0 0", 0.5, [0.0, 0.0, 11.0]),
        ("deformVertexes move 1 2 3 sawtooth 0 4 0 1", 0.25, [1.0, 2.0, 13.0]),
        ("deformVertexes bulge 6.28318 3 3.14159", 1.0, [0.0, 0.0, 7.0]),
        ("deformVertexes move 0 0 10 sin 1 0 0 0;deformVertexes wave 80 sin 0 2 0 1", 0.0, [0.0, 0.0, 22.0]),
    ] {
        let found = positions(&round_disc(deforms), seconds)[SPOKES as usize / 4];
        assert!(found.abs_diff_eq(expected.into(), 1e-3), "{deforms} at {seconds}: {found}");
    }
}

#[test]
fn the_shader_deforms_as_md3_does_in_the_models_space() {
    let shapes = ["sin", "triangle", "square", "sawtooth", "inversesawtooth", "noise"];
    let waves = shapes.map(|shape| format!("deformVertexes wave 13 {shape} 2 3 0.1 0.7"));
    let others = [
        "deformVertexes bulge 25 3 2".into(),
        "deformVertexes move 0 2 3 sin 0 1.5 0 0.3".into(),
        "deformVertexes move 0 1 0 sin 3 0 0 0;deformVertexes wave 9 sin 0 2 0 1;deformVertexes bulge 9 2 1"
            .into(),
    ];
    let mut host = Host::new(plain());
    let view = view(25.0).at_time(0.9);
    let turned = Affine3A::from_translation(Vec3::new(0.0, 2.0, -1.0)) * Affine3A::from_rotation_x(1.0);
    let still = draw(&mut host, &view, &round_disc(""), turned);
    for deforms in waves.into_iter().chain(others) {
        let deformed = round_disc(&deforms);
        let expected = draw(&mut host, &view, &disc("", positions(&deformed, 0.9)), turned);
        let found = draw(&mut host, &view, &deformed, turned);
        let [wrong, moved] = [&expected, &still].map(|other| differing(&found, other));
        assert!(wrong < 15 && moved > 300, "{deforms}: {wrong} pixels are wrong, and {moved} have changed");
    }
}

#[test]
fn what_a_deform_brings_into_view_is_drawn_and_so_is_its_ghost() {
    let moved = round_disc("deformVertexes move 0 -100 0 sin 1 0 0 0");
    let mut host = Host::new(plain());
    let view = view(12.0);
    let aside = Vec3::Y * 100.0;
    let mut instances = Instances::new();
    assert!(instances.add_model(&view, &moved, Affine3A::from_translation(aside), 0.0));
    assert_middle(&host.draw(&view, &instances), GOLD);

    instances.clear();
    let pose = moved.figure().assembly().pose_at(0.0, 0.0);
    instances.add_ghost(&moved, &pose.standing_at(aside - Vec3::Z * 24.0), |_| [255; 4]);
    assert!(covered(&host.draw(&view, &instances)) > 5000);
}

#[test]
fn wobbling_normals_change_the_light_and_leave_the_outline() {
    let body = "deformVertexes normal 0.8 1;{;map gold.png;rgbGen lightingDiffuse;}";
    let square = Loader::new().load(squares(&[("test", 0.0)], &files(body)));
    let mut host = Host::new(plain());
    let [first, later] =
        [0.0, 0.6].map(|time| draw(&mut host, &view(20.0).at_time(time), &square, Affine3A::IDENTITY));
    assert!(covered(&first) == covered(&later) && differing(&first, &later) > covered(&first) / 2);
    assert_middle(&draw(&mut host, &view(20.0).unlit(), &square, Affine3A::IDENTITY), GOLD);
}

#[test]
fn polygon_offset_wins_against_a_later_surface_in_the_same_place() {
    for reversed in [false, true] {
        let mut host = Host::new(plain().with_reversed_depth(reversed));
        let view = View::new(camera(20.0), perspective(reversed), SIDE);
        for (keyword, expected) in [("", TEAL), ("polygonOffset", GOLD)] {
            let figure =
                squares(&[("test", 0.0), ("wall", 0.0)], &files(&format!("{keyword};{{;map gold.png;}}")));
            let pair = Loader::new().load(figure);
            for turn in [0.0, 1.0] {
                assert_middle(&draw(&mut host, &view, &pair, Affine3A::from_rotation_z(turn)), expected);
            }
        }
    }
}

#[test]
fn chrome_and_projected_images_turn_with_the_model() {
    let mut host = Host::new(plain());
    // Each puts the image's first half on the model's -Y side, which is the picture's left.
    for tc_gen in ["environment", "vector ( 0 0.04 0 ) ( 0 0 0 );tcMod transform 1 0 0 1 0.5 0"] {
        let figure = squares(&[("test", 0.0)], &files(&format!("{{;map halves.png;tcGen {tc_gen};}}")));
        let square = Loader::new().load(figure);
        for (roll, teal, gold) in
            [(0.0, (40, 64), (88, 64)), (PI, (88, 64), (40, 64)), (FRAC_PI_2, (64, 88), (64, 40))]
        {
            let image = draw(&mut host, &view(20.0), &square, Affine3A::from_rotation_x(roll));
            assert_eq!([image[teal].0, image[gold].0], [TEAL, GOLD], "{tc_gen}, rolled by {roll}");
        }
    }
}
