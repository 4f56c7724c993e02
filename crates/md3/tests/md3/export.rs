//! glTF export, read back with the `gltf` crate.

use gltf::material::AlphaMode;
use md3::{
    Animation, Asset, Figure, Materials,
    glam::Vec3,
    gltf::{Export, Options, export, export_figure},
    material::Image,
};

use crate::support::{
    ADA, LEGS_FRAMES, Tree, assert_fails, assert_mentions, assert_near,
    bytes::{IDENTITY, RawModel, pixel, tga},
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
    assert_eq!(glb.vertices(Some(("flag", 2))), asset.assembly().root().lods[0].surfaces()[0].positions(2));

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
    assert_fails(export(&ada, Some(&ada)), &["is a player"]);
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

fn with_options(tree: &Tree, model: &str, change: impl FnOnce(&mut Options)) -> Result<Export, md3::Error> {
    let (asset, mut options) = (Asset::open(&tree.files(), model).unwrap(), Options::default());
    change(&mut options);
    export_figure(&Figure::of_asset(&Materials::new(asset.files()), &asset), asset.name(), &options)
}

fn clip_names(glb: &Glb) -> Vec<&str> {
    glb.0.animations().map(|clip| clip.name().unwrap()).collect()
}

#[test]
fn meshes_are_leaves_and_the_first_clips_stand() {
    let (_, glb) = exported(&Tree::ada(), "ada");
    let with_mesh = glb.0.nodes().filter(|node| node.mesh().is_some());
    assert_eq!(with_mesh.map(|node| node.children().count()).collect::<Vec<_>>(), [0; 3]);
    assert_eq!(clip_names(&glb)[..3], ["LEGS_IDLE", "TORSO_STAND", "BOTH_DEATH1"]);

    let imp = Tree::of("imp.md3", RawModel::triangle(4, "s", "").bytes());
    let (asset, glb) = exported(&imp.with("imp.md3.framegroups", "0 2 9 0 die\n2 2 9 1 idle"), "imp.md3");
    assert_eq!(clip_names(&glb), ["idle", "die"]);
    assert_eq!(glb.vertices(None), asset.assembly().root().lods[0].surfaces()[0].positions(2));
    assert_eq!(glb.vertices(Some(("die", 1))), asset.assembly().root().lods[0].surfaces()[0].positions(1));
}

#[test]
fn facing_and_metres_turn_and_scale_the_whole_figure() {
    let turned = with_options(&Tree::ada(), "ada", |options| (options.face_z, options.metres) = (true, true));
    let (turned, (_, plain)) = (Glb::read(&turned.unwrap().glb), exported(&Tree::ada(), "ada"));
    let at = Some(("BOTH_DEATH2", 2));
    for (found, plain) in turned.vertices(at).into_iter().zip(plain.vertices(at)) {
        assert_near(found * 32.0, [plain.y, -plain.x, plain.z], 1e-3);
    }
}

#[test]
fn chosen_clips_bring_only_their_frames_and_may_drive_the_whole_body() {
    let chosen = with_options(&Tree::ada(), "ada", |options| {
        (options.clips, options.whole_body) = (vec!["torso_attack".into(), "LEGS_RUN".into()], true);
    });
    let (glb, (_, plain)) = (Glb::read(&chosen.unwrap().glb), exported(&Tree::ada(), "ada"));
    assert_eq!(clip_names(&glb), ["TORSO_ATTACK", "LEGS_RUN"]);
    assert_eq!(glb.node("lower").mesh().unwrap().weights().unwrap().len(), 4);
    assert_eq!(glb.clip("LEGS_RUN").channels().count(), plain.clip("BOTH_DEATH1").channels().count());
    for (found, plain) in
        glb.vertices(Some(("LEGS_RUN", 1))).into_iter().zip(plain.vertices(Some(("LEGS_RUN", 1))))
    {
        assert_near(found, plain, 1e-4);
    }
    assert_fails(
        with_options(&Tree::ada(), "ada", |options| options.clips.push("RUN".into())),
        &["`LEGS_RUN`"],
    );
}

#[test]
fn one_pose_is_a_still_model() {
    let still = with_options(&Tree::ada(), "ada", |options| options.pose = Some([2.5.into(), 7.into()]));
    let (glb, (asset, _)) = (Glb::read(&still.unwrap().glb), exported(&Tree::ada(), "ada"));
    assert!(glb.0.animations().count() == 0 && glb.0.meshes().all(|mesh| mesh.weights().is_none()));
    let expected = asset.player().unwrap().pose_at(2.5, 7).bounds().unwrap();
    let found = md3::Bounds::of(glb.vertices(None)).unwrap();
    assert_near(found.min, expected.min, 0.01);
    assert_near(found.max, expected.max, 0.01);
}

#[test]
fn more_than_256_morph_targets_get_a_warning() {
    let warnings = |frames| {
        let tree = Tree::of("m.md3", RawModel::triangle(frames, "s", "a").bytes()).with("a.tga", pixel(1));
        with_options(&tree, "m.md3", |_| {}).unwrap().warnings
    };
    assert!(warnings(257).is_empty(), "one frame is the rest pose");
    assert_mentions(&warnings(258)[0], &["257 morph targets", "at most 256"]);
}

#[test]
fn chrome_is_metal_of_its_own_hue() {
    let exported = |stages: &str| {
        let tree = Tree::of("m.md3", RawModel::triangle(1, "s", "a").bytes())
            .with("env.tga", tga(2, [2, 1], 24, 0, &[0, 0, 0, 0, 40, 80]))
            .with("paint.tga", tga(2, [2, 1], 32, 8, &[9, 9, 9, 255, 9, 9, 9, 0]))
            .with("scripts/a.shader", format!("a {{ {stages} }}"));
        exported(&tree, "m.md3").1
    };
    let glb = exported("{ map env\ntcGen environment }");
    let pbr = glb.0.materials().next().unwrap().pbr_metallic_roughness();
    let [red, green, blue, _] = pbr.base_color_factor();
    assert!(
        pbr.metallic_factor() == 1.0 && pbr.roughness_factor() < 0.5 && pbr.base_color_texture().is_none()
    );
    assert!(red > 0.4 && red > 2.0 * green && blue == 0.0, "{red} {green} {blue}");

    let glb = exported("{ map env\ntcGen environment }\n{ map paint\nblendFunc blend }");
    let pbr = glb.0.materials().next().unwrap().pbr_metallic_roughness();
    let image = pbr.metallic_roughness_texture().unwrap().texture().source();
    let gltf::image::Source::View { view, .. } = image.source() else { panic!("not embedded") };
    let rgba = Image::decode(&glb.0.blob.as_ref().unwrap()[view.offset()..][..view.length()]).unwrap().rgba;
    assert_eq!([rgba[2], rgba[6]], [0, 255], "metal only where the paint is clear");
}

#[test]
fn what_gltf_cannot_hold_of_a_material_is_named() {
    let cases = [
        ("{ map a }\n{ map a\ntcGen environment\nblendFunc add }", ""),
        ("{ map a }\n{ map a\nblendFunc add }", "further stages"),
        ("deformVertexes bulge 1 1 1\n{ map a\ntcMod scroll 1 0\n}", "`tcMod` and `deformVertexes`"),
        ("{ animMap 1 a a\n}", "changing image or colour"),
    ];
    for (body, lost) in cases {
        let tree = Tree::of("m.md3", RawModel::triangle(1, "s", "a").bytes())
            .with("a.tga", pixel(1))
            .with("scripts/a.shader", format!("a {{\n{body}\n}}"));
        let warnings = export(&Asset::open(&tree.files(), "m.md3").unwrap(), None).unwrap().warnings;
        let messages: Vec<&str> = warnings.iter().map(|warning| warning.message()).collect();
        let expected = format!("glTF cannot hold the {lost} of material `a`");
        assert_eq!(messages, Vec::from_iter((!lost.is_empty()).then_some(expected)));
    }
}

#[test]
fn only_a_jpeg_that_gltf_allows_is_embedded_as_it_is() {
    let mut file = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut file, image::ImageFormat::Jpeg).unwrap();
    let jfif = file.into_inner();
    let mut exif = jfif.clone();
    exif[3] = 0xe1;
    exif[6..12].copy_from_slice(b"Exif\0\0");
    for (jpeg, wanted) in [(jfif, "image/jpeg"), (exif, "image/png")] {
        let tree = Tree::of("m.md3", RawModel::triangle(1, "s", "a").bytes()).with("a.jpg", jpeg);
        let (_, glb) = exported(&tree, "m.md3");
        let source = glb.0.images().next().unwrap().source();
        assert!(matches!(source, gltf::image::Source::View { mime_type, .. } if mime_type == wanted));
    }
}
