//! glTF export, read back with the `gltf` crate.

use gltf::material::AlphaMode;
use md3::{Animation, Asset, glam::Vec3, gltf::export, material::Image};

use crate::support::{
    ADA, LEGS_FRAMES, Tree, assert_fails, assert_near,
    bytes::{IDENTITY, RawModel, tga},
    config_with,
    glb::Glb,
};

fn exported(tree: &Tree, model: &str) -> (Asset, Glb) {
    let asset = Asset::open(&tree.files(), model).unwrap();
    let glb = Glb::read(&export(&asset, None).unwrap().glb);
    (asset, glb)
}

#[test]
fn every_key_of_every_clip_matches_the_player() {
    let mirrored = |frame: usize, _| [0., 0., frame as f32, 0., 2., 0., 2., 0., 0., 0., 0., 2.];
    let legs = || RawModel::triangle(LEGS_FRAMES, "l_legs", "");
    let changes = [
        ("unused", vec![]),
        ("animation.cfg", config_with(Animation::LegsIdle, "88 -4 2 7.5").into()),
        ("animation.cfg", config_with(Animation::LegsTurn, "900 0 0 0").into()),
        ("lower.md3", legs().bytes()),
        ("lower.md3", legs().with_tags(&["tag_torso"], mirrored).bytes()),
        ("lower.md3", RawModel { surfaces: vec![], ..legs() }.bytes()),
    ];
    for (file, contents) in changes {
        let (asset, glb) = exported(&Tree::ada().with(&format!("{ADA}{file}"), contents), "ada");
        glb.assert_matches(asset.player().unwrap());
    }
}

#[test]
fn clips_drive_only_their_parts_and_loops_are_closed() {
    let (_, glb) = exported(&Tree::ada(), "ada");
    let driven = |clip| {
        let mut nodes: Vec<_> =
            glb.clip(clip).channels().map(|c| c.target().node().name().unwrap().to_owned()).collect();
        nodes.dedup();
        nodes.join(" ")
    };
    assert_eq!(driven("LEGS_RUN"), "lower tag_torso");
    assert_eq!(driven("TORSO_ATTACK"), "upper tag_head tag_weapon");
    assert_eq!(driven("BOTH_DEATH1"), "lower tag_torso upper tag_head tag_weapon");
    assert_eq!(glb.times("LEGS_RUN"), [0.0, 0.05, 0.1, 0.15, 0.2]);
    assert_eq!(glb.times("TORSO_ATTACK").len(), 4);
    assert_eq!(glb.vertices(Some(("LEGS_RUN", 4))), glb.vertices(Some(("LEGS_RUN", 0))));

    let targets = |node| glb.node(node).mesh().unwrap().primitives().next().unwrap().morph_targets().count();
    assert_eq!([targets("lower"), targets("head")], [71, 0], "72 frames are used, and one is the rest pose");
}

#[test]
fn a_single_model_is_y_up_right_way_out_with_one_clip() {
    let (asset, glb) =
        exported(&Tree::of("flag.md3", RawModel::triangle(3, "cloth", "").bytes()), "flag.md3");
    assert_eq!((glb.0.animations().count(), glb.times("flag").len()), (1, 3));
    assert_eq!(glb.vertices(Some(("flag", 2))), asset.lods()[0].surfaces()[0].positions(2));

    let primitive = glb.0.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| glb.0.blob.as_deref());
    let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
    let corners: Vec<_> =
        reader.read_indices().unwrap().into_u32().map(|index| positions[index as usize]).collect();
    assert_near((corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize(), Vec3::Y, 1e-6);
    assert_near(reader.read_normals().unwrap().next().unwrap().into(), Vec3::Y, 1e-6);
}

#[test]
fn materials_give_alpha_mode_sidedness_and_an_embedded_image() {
    let cases = [
        ("", AlphaMode::Opaque, false, [100, 50, 0, 40]),
        ("a { cull none\n{ map a\nalphaFunc GE128 } }", AlphaMode::Mask, true, [100, 50, 0, 40]),
        ("a { { map a\nblendFunc blend } }", AlphaMode::Blend, false, [100, 50, 0, 40]),
        ("a { { map a\nblendFunc add } }", AlphaMode::Blend, false, [255, 127, 0, 100]),
        (
            "a { { map $whiteimage\ntcGen environment }\n{ map a\nblendFunc blend } }",
            AlphaMode::Opaque,
            false,
            [100, 50, 0, 40],
        ),
    ];
    for (script, mode, double_sided, rgba) in cases {
        let tree = Tree::of("m.md3", RawModel::triangle(1, "s", "a").bytes())
            .with("a.tga", tga(2, [1, 1], 32, 8, &[0, 50, 100, 40]))
            .with("scripts/a.shader", script);
        let (_, glb) = exported(&tree, "m.md3");
        let material = glb.0.materials().next().unwrap();
        assert_eq!((material.alpha_mode(), material.double_sided()), (mode, double_sided), "{script}");
        let image = material.pbr_metallic_roughness().base_color_texture().unwrap().texture().source();
        let gltf::image::Source::View { view, .. } = image.source() else { panic!("not embedded") };
        let png = &glb.0.blob.as_ref().unwrap()[view.offset()..][..view.length()];
        assert_eq!(Image::decode(png).unwrap().rgba, rgba, "{script}");
    }
}

#[test]
fn a_skewed_tag_is_squared_up_with_a_warning() {
    let skewed = |_, _| [0., 0., 0., 1., 0., 0., 1., 1., 0., 0., 0., 1.];
    let model = RawModel { surfaces: vec![], ..RawModel::triangle(1, "", "") }.with_tags(&["tag_x"], skewed);
    let result =
        export(&Asset::open(&Tree::of("m.md3", model.bytes()).files(), "m.md3").unwrap(), None).unwrap();
    assert!(result.warnings[0].message().contains("right angles"));
    assert!(
        md3::glam::Quat::from_array(Glb::read(&result.glb).node("tag_x").transform().decomposed().1)
            .is_normalized()
    );
}

#[test]
fn names_stay_text() {
    let name = "\"},\\ <b>\u{1}é";
    let model = RawModel::triangle(1, name, name).with_tags(&[name], |_, _| IDENTITY);
    let (_, glb) = exported(&Tree::of("m.md3", model.bytes()), "m.md3");
    assert_eq!((glb.node(name).name(), glb.0.materials().next().unwrap().name()), (Some(name), Some(name)));
}

#[test]
fn a_weapon_hangs_from_its_tag_and_missing_textures_are_reported() {
    let files = Tree::ada().with("gun.md3", RawModel::triangle(1, "gun", "gone").bytes()).files();
    let [ada, gun] = ["ada", "gun.md3"].map(|model| Asset::open(&files, model).unwrap());
    let armed = export(&ada, Some(&gun)).unwrap();
    assert_eq!(Glb::read(&armed.glb).node("tag_weapon").children().next().unwrap().name(), Some("weapon"));
    assert_eq!(armed.warnings.len(), 1);
    assert_fails(export(&ada, Some(&ada)), &["not a weapon"]);
}

#[test]
fn a_long_clip_grows_the_file_in_step_with_its_frames() {
    let glb = |frames: usize| {
        let mut raw = RawModel::triangle(frames, "s", "");
        let vertices = raw.surfaces[0].vertices.iter_mut().zip(0..);
        vertices.for_each(|(vertex, n)| vertex.0 = [(n / 3) as f32 / 64.0, (n % 3) as f32, 0.0]);
        export(&Asset::open(&Tree::of("m.md3", raw.bytes()).files(), "m.md3").unwrap(), None).unwrap().glb
    };
    let (short, long) = (glb(1000), glb(4000));
    assert!(long.len() < short.len() * 9 / 2, "{} and {} bytes", short.len(), long.len());
    for key in [0, 1, 640, 999] {
        assert_near(Glb::read(&short).vertices(Some(("m", key)))[1], [key as f32 / 64.0, 1.0, 0.0], 1e-4);
    }
}
