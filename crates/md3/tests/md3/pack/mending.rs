//! Models, scripts and skins are changed only where they are wrong.

use super::*;

#[test]
fn a_model_is_edited_only_in_the_fields_that_were_wrong() {
    let gun = RawModel::triangle(1, "gun", "gun").with_tags(&["gun", "TAG_FLASH"], |_, _| IDENTITY);
    let tree = Tree::of("models/gun/gun.md3", gun.bytes())
        .with("models/gun/gun_flash.md3", prop("models/gun/gun.tga"))
        .with("models/gun/gun.tga", pixel(1));
    let pack = pack(&tree);
    let packed = Model::parse(&unpacked(&pack).read("models/gun/gun.md3").unwrap()).unwrap();
    let expected =
        RawModel::triangle(1, "gun", "models/gun/gun.tga").with_tags(&["gun", "tag_flash"], |_, _| IDENTITY);
    assert!(packed == Model::parse(&expected.bytes()).unwrap());
    assert_mentions(
        &pack.changes[0],
        &["`TAG_FLASH` is now `tag_flash`", "`gun` is now `models/gun/gun.tga`"],
    );
}

#[test]
fn a_script_keeps_all_but_the_words_that_were_wrong() {
    let script = |name: &str, path: &str, colour: &str| {
        format!(
            "// a (note)\n{name} // mine\n{{\n  /* x */ cull none\n  {{\n    map {path}\n    rgbGen const {colour}\n  }}\n}}\n"
        )
    };
    let tree = Tree::of("models/a/a.md3", prop("models/a/paint"))
        .with("models/a/b.tga", pixel(1))
        .with("scripts/a.shader", script(r"models\a\paint.tga", "\"b.tga\"", "(1 0 0)"));
    let pack = pack(&tree);
    assert_eq!(text_in(&pack, "scripts/a.shader"), script("models/a/paint", "models/a/b.tga", "( 1 0 0 )"));
    assert_sound(&pack);
}

#[test]
fn bytes_that_are_not_utf8_never_come_back_as_replacement_characters() {
    let comment = |text: &str| [b"// Jos\xe9\n", text.as_bytes()].concat();
    let tree = Tree::ada()
        .with(&format!("{ADA}head_red.skin"), comment("h_head , shiny\n"))
        .with("scripts/a.shader", comment(&material("shiny", &format!("map {ADA}red"))))
        .with("scripts/sound.shader", comment(&material("sound", "map $whiteimage")));
    let pack = pack(&tree);
    assert_eq!(text_in(&pack, &format!("{ADA}head_red.skin")), "// Jos?\nh_head,shiny\n");
    assert!(text_in(&pack, "scripts/a.shader").starts_with("// Jos?\n"));
    assert_eq!(unpacked(&pack).read("scripts/sound.shader").unwrap(), tree.0["scripts/sound.shader"]);
    assert_sound(&pack);

    let mut head = RawModel::triangle(1, "h_head", &format!("{ADA}red.tga"));
    head.surfaces.push(head.surfaces[0].clone());
    head.surfaces[1].name = b"b\xe9ret".into();
    let tree = Tree::ada().with(&format!("{ADA}head.md3"), head.bytes());
    assert_eq!(changed(&self::pack(&tree), ChangeKind::Mended), [""; 0]);
    let asset = md3::Asset::open(&tree.files(), "ada").unwrap();
    assert_fails(md3::pack::new_skin(&asset, "gold"), &["not UTF-8"]);
}

#[test]
fn a_name_that_is_too_long_is_refused_with_nothing_mended_in_vain() {
    let pack = pack(
        &Tree::player(&format!("models/players/{}/", "a".repeat(40)))
            .with(&format!("{ADA}red.tga"), pixel(1)),
    );
    assert!(pack.findings.iter().any(|finding| finding.code == Code::OverLimit));
    assert!(
        !pack.changes.iter().any(|change| change.description.contains("saved again")),
        "{:?}",
        pack.changes
    );
}
