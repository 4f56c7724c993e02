//! What dresses a single model: skin files, images named after it, and a plain image's alpha.

use super::*;

#[test]
fn a_models_skin_files_are_its_skins_and_not_its_neighbours() {
    let tree = Tree::of("progs/key.md3", model(1))
        .with("progs/key_ring.md3", model(1))
        .with("progs/key_ring.skin", "body,progs/0")
        .with("progs/key_ring.md3_0.skin", "body,progs/0");
    let tree = [0, 2, 10].iter().fold(tree, |tree, n| {
        tree.with(&format!("progs/{n}.tga"), pixel(*n))
            .with(&format!("progs/key.md3_{n}.skin"), format!("body,progs/{n}"))
    });
    let key = load(&tree, "progs/key.md3");
    assert_eq!((key.skins().join(" "), key.skin_name()), ("0 2 10".into(), "0"));
    assert_eq!(reds(&key.with_skin_named("10").unwrap()), [10]);
    assert_eq!(reds(&load(&tree, "progs/key.md3_2.skin")), [2]);
    assert_fails(Asset::load(&tree.files(), "progs/key.md3/3"), &["no skin `3`", "0, 2, 10"]);
}

#[test]
fn a_line_with_fewer_skins_than_the_rest_gives_its_first() {
    let tree = Tree::of("key.md3", with_surfaces(&["bow", "bit"]))
        .with("key.skin", "bow,a,\"b\"\nbit,a")
        .with("a.tga", pixel(1))
        .with("b.tga", pixel(2));
    assert_eq!(["key.md3/0", "key.md3/1"].map(|name| reds(&load(&tree, name))), [[1, 1], [2, 1]]);
}

#[test]
fn an_image_named_after_the_model_serves_only_where_nothing_else_does() {
    let red = |name: &str, shader: &str| {
        let tree = Tree::of(&format!("{name}.md3"), RawModel::triangle(1, "lid", shader).bytes());
        let tree = tree.with(&format!("{name}.tga"), pixel(1)).with("textures/own.tga", pixel(2));
        let material = materials_of(&load(&tree, name)).remove(0);
        material.images().next().map(|_| red_of(&material))
    };
    let shaders = ["", "Material.001", "own", "models/jar/gone"];
    assert_eq!(shaders.map(|shader| red("progs/jar", shader)), [1, 1, 2, 1].map(Some));
    assert_eq!(shaders.map(|shader| red("models/jar", shader)), [Some(1), Some(1), Some(2), None]);

    let tree = Tree::of("progs/box.md3", with_surfaces(&["lid", "base"]))
        .with("progs/box.tga", pixel(1))
        .with("progs/lid_0.tga", pixel(2))
        .with("textures/lid_1_0.tga", pixel(3));
    assert_eq!(["progs/box.md3/0", "progs/box.md3/1"].map(|name| reds(&load(&tree, name))), [[2, 1], [3, 1]]);

    let for_quake_3 = Tree::of("models/jar.md3", model(1)).with("models/jar.tga", pixel(1));
    let found = check_files(&for_quake_3.files(), |_| {});
    assert_eq!((found.len(), found[0].code, found[0].only_ioquake3), (1, Code::NoMaterial, true));
}

#[test]
fn a_plain_images_alpha_counts_only_when_asked_for() {
    let stage = |alphas: [u8; 2], is_used| {
        let files =
            Tree::of("a.tga", tga(2, [2, 1], 32, 8, &[9, 9, 9, alphas[0], 9, 9, 9, alphas[1]])).files();
        let stage = Materials::new(&files).with_image_alpha(is_used).named(&files, "a").stages.remove(0);
        (stage.alpha_test, stage.blend.is_some())
    };
    assert_eq!([stage([0, 255], false), stage([255, 255], true)], [(None, false); 2]);
    assert_eq!(stage([0, 255], true), (Some(AlphaTest::Ge128), false));
    assert_eq!(stage([90, 160], true), (Some(AlphaTest::Gt0), true));
}

#[test]
fn one_material_dresses_every_part() {
    let tree = Tree::ada().with("scripts/a.shader", "powerups/shell { { map $whiteimage } }");
    let materials = materials_of(&load(&tree, "ada").with_skin(&Skin::from_material("powerups/shell")));
    assert_eq!(
        materials.iter().filter(|material| matches!(material.source, Source::Script { .. })).count(),
        3
    );
}
