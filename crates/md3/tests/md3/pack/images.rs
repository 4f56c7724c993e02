//! Images become ones that the game reads.

use super::*;

#[test]
fn every_image_and_path_is_one_that_quake_3_reads() {
    let tree = Tree::ada()
        .with(&format!("{ADA}head_red.skin"), format!("h_head,{ADA}face.png // mine\n"))
        .with(&format!("{ADA}face.png"), red_png(1))
        .with("models/a/a.md3", prop("models/a/a.png"))
        .with("models/a/a.png", red_png(2))
        .with("models/a/twin.md3", prop("models/a/b.png"))
        .with("models/a/b.png", red_png(3))
        .with("models/a/b.tga", pixel(4))
        .with(
            "scripts/a.shader",
            material("textures/a", "animMap 1 textures/c.png textures/d textures/e.jpg"),
        )
        .with("textures/c.png", red_png(5))
        .with("textures/d.tga", pixel(6))
        .with("textures/e.tga", pixel(7));
    let pack = pack(&tree);
    assert!(!pack.names.iter().any(|name| name.ends_with(".png")), "{:?}", pack.names);
    assert_eq!(text_in(&pack, &format!("{ADA}head_red.skin")), format!("h_head,{ADA}face.tga // mine\n"));
    assert_mentions(text_in(&pack, "scripts/a.shader"), &["textures/c.tga textures/d.tga textures/e.tga"]);
    let red_of = |model: &str| {
        let model = Model::parse(&unpacked(&pack).read(model).unwrap()).unwrap();
        red_in(&pack, model.surfaces()[0].shader())
    };
    assert_eq!(
        [red_of("models/a/a.md3"), red_of("models/a/twin.md3"), red_in(&pack, "models/a/b.tga")],
        [2, 3, 4]
    );
    assert_sound(&pack);
}

#[test]
fn a_png_that_replaces_one_of_the_games_stays_a_png() {
    let base = Tree::of("icons/a.png", red_png(1)).files();
    let pack = try_pack(&Tree::of("icons/a.png", red_png(2)), "", &base, Options::default()).unwrap();
    assert_eq!(pack.names, ["icons/a.png"]);
}

#[test]
fn a_palette_is_doubled_so_that_the_games_halving_gives_it_back() {
    let palette = png(2, 1, |x, _| [[255, 0, 0], [0, 0, 255]][x as usize]);
    let mut model = RawModel::triangle(1, "body", "models/a/palette");
    model.surfaces[0].uvs = vec![[0.25, 0.5]; 3];
    let tree = Tree::of("models/a/a.md3", model.bytes()).with("models/a/palette.png", palette);
    let doubled = Image::decode(&unpacked(&pack(&tree)).read("models/a/palette.tga").unwrap()).unwrap();
    assert_eq!(doubled.rgba, [[255, 0, 0, 255].repeat(2), [0, 0, 255, 255].repeat(2)].concat().repeat(2));
    assert_sound(&pack(&tree));

    let script = "models/a/palette\n{\nnopicmip\n{\nmap models/a/palette.png\n}\n}\n";
    let sharp = pack(&tree.with("scripts/a.shader", script));
    assert_eq!(Image::size_of(&unpacked(&sharp).read("models/a/palette.tga").unwrap()).unwrap(), [2, 1]);
}

#[test]
fn a_new_skin_is_of_tgas_and_keeps_nopicmip_but_not_vertex_colours() {
    let script = format!("{ADA}default\n{{\nnopicmip\n{{\nmap {ADA}paint.png\nrgbGen vertex\n}}\n}}\n");
    let files =
        Tree::ada().with(&format!("{ADA}paint.png"), red_png(9)).with("scripts/a.shader", script).files();
    let copy = md3::pack::new_skin(&md3::Asset::open(&files, "ada").unwrap(), "gold").unwrap();
    assert_eq!(copy.images[0].0, format!("{ADA}gold_paint.tga"));
    let script = String::from_utf8(copy.files["scripts/ada_gold.shader"].clone()).unwrap();
    assert_mentions(script, &["nopicmip", "rgbGen lightingDiffuse"]);
    assert_mentions(&copy.changes[0], &["no vertex colours"]);
}

#[test]
fn a_webp_becomes_a_tga_that_its_path_leads_to() {
    for shader in ["models/props/urn", "models/props/urn.webp"] {
        let tree = Tree::of("models/props/urn.md3", RawModel::triangle(1, "body", shader).bytes())
            .with("models/props/urn.webp", webp(2, [9, 0, 0, 255]));
        let pack = pack(&tree);
        assert!(has(&pack, "models/props/urn.tga"), "{:?}", pack.names);
        assert_eq!(Report::of_files(&unpacked(&pack), |_| {}).findings, []);
    }
}
