//! A whole small GZDoom mod. The syntax of MODELDEF has tests of its own.

use super::*;

fn doom_mod() -> Tree {
    let modeldef = r#"// Path "wrong"
        Model Crate { Path "3D\Items\" Model 0 "Crate.md3" Scale 1 1 1 USEACTORPITCH
            SurfaceSkin 0 0 "a.tga" SurfaceSkin 0 1 "skins/b" }
        Model SameCrate { Path "3d/items" Model 0 "crate.md3" SurfaceSkin 0 0 "a.tga" SurfaceSkin 0 1 "skins/b" }
        #include "defs/more.txt""#;
    let more = r#"model RedCrate { path "3d/items" model 1 crate.md3 SurfaceSkin 1 0 "a.tga" Skin 1 "BRICK" }
        Model Imp { Model 0 "3d/imp.md3" Skin 0 "skins/b.tga"
            FrameIndex WALK A 0 0  FrameIndex WALK B 0 1  FrameIndex WALK C 0 2  FrameIndex GONE A 0 -1
            FrameIndex DIES A 0 3  FrameIndex DIES B 0 4 }"#;
    Tree::of("MODELDEF.items", modeldef)
        .with("defs/more.txt", more)
        .with("3d/items/crate.md3", with_surfaces(&["Cube", "Cube"]))
        .with("3d/items/crate_1.md3", RawModel::triangle(1, "other", "a.tga").bytes())
        .with("3d/imp.md3", model(5))
        .with("3d/items/a.tga", pixel(1))
        .with("skins/b.tga", tga(2, [1, 1], 24, 0x20, &[0, 0, 2]))
        .with("textures/brick.tga", pixel(3))
}

#[test]
fn modeldef_dresses_surfaces_by_their_places_with_a_skin_for_each_class() {
    let crate_ = load(&doom_mod(), "3d/items/crate.md3");
    assert_eq!(
        (crate_.skins().join(" "), reds(&crate_), crate_.assembly().root().lods.len()),
        ("crate redcrate".into(), vec![1, 2], 1)
    );
    assert_eq!(reds(&crate_.with_skin_named("RedCrate").unwrap()), [3, 3]);
    assert_eq!(clips(&load(&doom_mod(), "3d/imp.md3")), ["WALK 0 3 3 8.75", "DIES 3 2 2 8.75"]);
    assert_eq!(findings(&doom_mod()), [""; 0]);
    let folder = doom_mod().on_disk();
    assert_eq!(reds(&open_on_disk(folder.path(), "3d/items/crate.md3").unwrap()), [1, 2]);
}

#[test]
fn a_modeldefs_faults_name_their_lines() {
    let broken = doom_mod().with("defs/more.txt", "Model Imp {\nModel 0 \"3d/imp.md3\"\nSkin \"a.tga\"\n}");
    assert_mentions(&load(&broken, "3d/imp.md3").warnings()[0], &["more.txt: line 3", "a model's index"]);
    let folder = doom_mod().without("brick").on_disk();
    let found = check_paths(&md3::GameFiles::new(), &[folder.path().join("MODELDEF.items")], |_| {});
    assert_eq!((found.len(), found[0].code, found[0].line), (1, Code::MissingImage, Some(1)));
}
