//! Finding a surface's material.

use md3::{
    Asset, Code, GameFiles, Materials,
    material::{Cull, Map, Material, RgbGen, Source},
};

use crate::support::{
    Tree, assert_mentions,
    bytes::{RawModel, pixel, tga},
    materials_of, red_of,
};

/// The material of `models/misc/lamp.md3`, whose surface names `shader`.
fn resolve(tree: Tree, shader: &str) -> Material {
    let files = tree.with("models/misc/lamp.md3", RawModel::triangle(1, "lamp", shader).bytes()).files();
    materials_of(&Asset::open(&files, "models/misc/lamp.md3").unwrap()).remove(0)
}

#[test]
fn a_script_then_the_image_named_then_each_extension() {
    let mut tree = Tree::of("scripts/a.shader", "T/Lamp { { map t/other } }").with("t/other.tga", pixel(0));
    let order = ["t/lamp.png", "t/lamp.tga", "t/lamp.jpg", "t/lamp.jpeg"];
    for (name, red) in order.iter().zip(1..) {
        tree = tree.with(name, pixel(red));
    }
    for (winner, red) in ["scripts"].iter().chain(&order).zip(0..) {
        let material = resolve(tree.clone(), "t/lamp.png");
        assert_eq!((red_of(&material), material.warnings.len()), (red, 0));
        tree = tree.without(winner);
    }
}

#[test]
fn paths_from_the_authors_disk_are_understood() {
    let tree = || {
        Tree::of("textures/a/b.tga", pixel(1))
            .with("models/misc/c.tga", pixel(2))
            .with("models/d.tga", pixel(3))
    };
    let cases = [
        ("textures/a/b", 1),
        ("/textures/a/b.tga", 1),
        ("textures\\a\\B.TGA", 1),
        ("C:\\quake3\\baseq3\\textures\\a\\b.bmp", 1),
        ("../../../textures/a/b.tga", 1),
        ("E:\\art\\c.tga", 2),
        ("c.001", 2),
        ("..\\d.tga", 3),
    ];
    for (shader, red) in cases {
        let material = resolve(tree(), shader);
        assert_eq!((red_of(&material), material.warnings.len()), (red, 0), "{shader}");
    }
}

#[test]
fn a_plain_image_is_opaque_lit_and_culled_whatever_its_alpha() {
    let material = resolve(Tree::of("skirt.tga", tga(2, [1, 1], 32, 8, &[1, 2, 3, 0])), "skirt");
    let [stage] = &material.stages[..] else { panic!("{material:?}") };
    assert_eq!((stage.blend, stage.alpha_test, stage.rgb_gen), (None, None, RgbGen::LightingDiffuse));
    assert_eq!((material.cull, material.sort), (Cull::Back, Material::SORT_OPAQUE));
}

#[test]
fn what_is_missing_is_a_placeholder_and_one_warning() {
    for (shader, code, words) in [
        ("", Code::NoMaterial, &["`lamp`"][..]),
        ("t/gone.tga", Code::MissingImage, &["t/gone.tga", "models/misc/gone", "memory"]),
    ] {
        let material = resolve(Tree::default(), shader);
        let [warning] = &material.warnings[..] else { panic!("{material:?}") };
        assert_eq!((&material.stages[0].map, warning.code()), (&Map::Placeholder, code));
        assert_mentions(warning, words);
    }
}

#[test]
fn skins_can_hide_a_surface() {
    for (line, warnings) in [("lamp,common/nodraw", 0), ("lamp,", 1), ("lamp,null", 1)] {
        let material = resolve(Tree::of("models/misc/lamp_default.skin", line), "unused");
        assert_eq!(
            (material.source, material.stages.len(), material.warnings.len()),
            (Source::NoDraw, 0, warnings)
        );
    }
    assert!(resolve(Tree::of("scripts/a.shader", "hide { surfaceparm nodraw }"), "hide").stages.is_empty());
}

#[test]
fn a_missing_image_in_a_later_stage_costs_only_that_stage() {
    let script = "two { { map a } \n{ map gone\nblendFunc add } }\none { { map gone } }";
    let tree = || Tree::of("scripts/a.shader", script).with("a.tga", pixel(4));
    let material = resolve(tree(), "two");
    assert_eq!((material.stages.len(), red_of(&material)), (1, 4));
    assert_mentions(&material.warnings[0], &["scripts/a.shader", "line 2", "`gone`"]);
    assert_eq!(resolve(tree(), "one").stages[0].map, Map::Placeholder);
}

#[test]
fn a_material_defined_twice_follows_the_game() {
    let script = |definitions: &[(&str, u8)]| -> String {
        definitions.iter().map(|(name, sort)| format!("{name} {{ sort {sort} }}\n")).collect()
    };
    let pak0 = Tree::of("scripts/a.shader", script(&[("twice", 1), ("twice", 2), ("shared", 1)]))
        .with("scripts/replaced.shader", script(&[("kept", 1), ("dropped", 1)]));
    let pak1 = Tree::of("scripts/z.shader", script(&[("shared", 2)]))
        .with("scripts/replaced.shader", script(&[("kept", 2)]));
    let folder = Tree::of("pak0.pk3", pak0.zipped()).with("pak1.pk3", pak1.zipped()).on_disk();
    let mut files = GameFiles::open(folder.path()).unwrap();
    let materials = Materials::new(&files);
    assert_eq!(["twice", "shared", "kept"].map(|name| materials.named(&files, name).sort), [1.0, 1.0, 2.0]);
    assert!(matches!(materials.named(&files, "dropped").source, Source::Missing { .. }));

    files.mount_memory("mod", Tree::of("scripts/mod.shader", script(&[("shared", 7)])).0);
    assert_eq!(materials.named(&files, "shared").sort, 7.0, "a later game folder wins");
}
