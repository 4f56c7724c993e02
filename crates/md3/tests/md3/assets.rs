//! Every way of naming a model.

use md3::{Animation, Asset, GameFiles, Skin};

use crate::support::{
    Tree, assert_fails,
    bytes::{RawModel, pixel},
    materials_of, open_on_disk, red_of,
};

fn lamp(shader: &str) -> Vec<u8> {
    RawModel::triangle(3, "lamp", shader).bytes()
}

#[track_caller]
fn first_red(asset: Result<Asset, md3::Error>) -> u8 {
    red_of(&materials_of(&asset.unwrap())[0])
}

#[test]
fn names_inside_the_game_files() {
    let files = Tree::ada().with("models/misc/lamp.md3", lamp("t/lamp")).with("t/lamp.tga", pixel(5)).files();
    let cases = [
        ("ada", 10),
        ("Ada/RED", 200),
        ("models/players/ada/", 10),
        ("models/players/ada/red", 200),
        ("models/players/ada/head.md3", 10),
        ("models\\misc\\lamp.md3", 5),
        ("models/misc/lamp", 5),
    ];
    for (model, red) in cases {
        assert_eq!(first_red(Asset::open(&files, model)), red, "{model}");
    }
}

#[test]
fn players_on_disk() {
    let tree = Tree::player("anywhere/")
        .with("ada.pk3", Tree::ada().zipped())
        .with("wrapped.zip", Tree::player("download/ada/").zipped())
        .with("game/pak0.pk3", Tree::ada().zipped());
    let folder = tree.on_disk();
    let cases = [
        ("anywhere", 10),
        ("anywhere/red", 200),
        ("anywhere/head_red.skin", 200),
        ("ada.pk3", 10),
        ("ada.pk3/red", 200),
        ("ada.pk3/ada/red", 200),
        ("wrapped.zip", 10),
        ("game", 10),
    ];
    for (model, red) in cases {
        assert_eq!(first_red(open_on_disk(folder.path(), model)), red, "{model}");
    }
}

#[test]
fn a_pack_of_skins_dresses_an_installed_player() {
    let pack = Tree::ada().without(".md3").without(".cfg").without("default").zipped();
    let folder = Tree::of("red.pk3", pack).on_disk();
    assert_eq!(
        first_red(Asset::open_path(&Tree::ada().without("red").files(), folder.path().join("red.pk3"))),
        200
    );
}

#[test]
fn a_loose_model_finds_textures_beside_it_or_under_its_game_root() {
    let tree = Tree::of("loose/lamp.bin", lamp("models/misc/lamp.tga"))
        .with("loose/LAMP.tga", pixel(1))
        .with("mod/Models/misc/deep/lamp.md3", lamp("textures/lamp"))
        .with("mod/textures/lamp.tga", pixel(2));
    let folder = tree.on_disk();
    assert_eq!(first_red(open_on_disk(folder.path(), "loose/lamp.bin")), 1);
    assert_eq!(first_red(open_on_disk(folder.path(), "mod/Models/misc/deep/lamp.md3")), 2);
    assert_eq!(first_red(open_on_disk(folder.path(), "loose/../mod/Models/misc/deep/../deep/lamp.md3")), 2);
}

#[test]
fn an_unpacked_copy_wears_its_own_textures_not_the_installed_ones() {
    let folder = Tree::player("").with("default.tga", pixel(99)).on_disk();
    assert_eq!(first_red(Asset::open_path(&Tree::ada().files(), folder.path())), 99);
}

#[test]
fn a_folder_that_only_shares_a_players_name_does_not_hide_her() {
    let folder = Tree::of("ada/notes.txt", "").on_disk();
    assert_eq!(first_red(Asset::open_relative(&Tree::ada().files(), "ada", folder.path())), 10);
}

#[test]
fn mistakes_are_explained() {
    let files = Tree::ada().with("models/misc/lamp.md3", lamp("")).files();
    let tree = Tree::of("chair.md3", "IDP3")
        .with("empty/readme", "")
        .with("maps.pk3", Tree::of("a.bsp", "").zipped());
    let folder = tree.on_disk();
    let open = |model| Asset::open_relative(&files, model, folder.path());
    assert_fails(open("aba/red"), &["did you mean `ada`"]);
    assert_fails(open("ada/rad"), &["did you mean `red`"]);
    assert_fails(open("models/misc/lapm.md3"), &["did you mean `models/misc/lamp.md3`"]);
    assert_fails(open("lamp.md3"), &["did you mean `models/misc/lamp.md3`"]);
    assert_fails(open("chiar.md3"), &["did you mean `chair.md3`"]);
    assert_fails(open("chair.md3"), &["chair.md3", "version at offset 4"]);
    assert_fails(open("empty"), &["empty", "holds no player"]);
    assert_fails(open("maps.pk3"), &["maps.pk3", "holds no player"]);
    assert_fails(Asset::open(&GameFiles::new(), " "), &["empty"]);
}

#[test]
fn skins_can_be_changed_and_sources_are_known() {
    let folder = Tree::ada().with("other.tga", pixel(3)).on_disk();
    let asset = open_on_disk(folder.path(), "models/players/ada").unwrap();
    assert_eq!(first_red(asset.with_skin_named("red")), 200);
    assert_eq!(first_red(Ok(asset.with_skin(&Skin::from_image(folder.path().join("other.tga"))))), 3);
    assert_eq!(asset.sources().len(), 7);
    assert!(asset.sources().iter().all(|path| path.is_file()));
    assert_eq!(materials_of(&asset)[0].sources(), [folder.path().join("models/players/ada/default.tga")]);
}

#[test]
fn a_model_with_no_clips_loops_all_its_frames() {
    let player = Asset::open(&Tree::of("lamp.md3", lamp("")).files(), "lamp.md3").unwrap().assembly().clone();
    assert_eq!(player.config().clip(Animation::LegsRun), md3::Clip::all_frames(3));
    assert_eq!(player.pose_at(1.5, 0.0).bounds(), player.root().model().bounds(1.5));
}

#[test]
fn an_asset_from_disk_knows_its_path_and_loading_never_looks_there() {
    let folder = Tree::player("Mods/Zed/").on_disk();
    let path = |model: &str| open_on_disk(folder.path(), model).unwrap().path().map(|path| path.to_owned());
    assert_eq!(path("mods\\zed"), Some(folder.path().join("Mods/Zed")));
    assert_eq!(path("MODS/zed/red"), Some(folder.path().join("Mods/Zed/red")));
    assert_eq!(Asset::load(&Tree::ada().files(), "ada/red").unwrap().path(), None);
    let on_disk = folder.path().join("Mods/Zed");
    assert_fails(Asset::load(&Tree::ada().files(), on_disk.to_str().unwrap()), &["no player"]);
}

#[test]
fn another_skin_keeps_the_path_and_the_warnings_of_the_game_folder() {
    let folder = Tree::ada().with("broken.pk3", "not a zip").on_disk();
    let ada = open_on_disk(folder.path(), "models/players/ada").unwrap();
    let red = ada.with_skin_named("red").unwrap();
    assert_eq!(red.skin_name(), "red");
    assert_eq!(red.path(), Some(&*folder.path().join("models/players/ada")));
    assert_eq!(red.warnings().len(), 1);
    assert_eq!(red.warnings(), ada.warnings());
}

#[test]
fn an_image_with_the_name_of_a_model_or_a_surface_is_no_row_of_skins() {
    let skins = |tree: Tree| Asset::load(&tree.files(), "lamp.md3").unwrap().skins().to_vec();
    let plain = Tree::of("lamp.md3", lamp("lamp.tga")).with("lamp.tga", pixel(1));
    assert_eq!(skins(plain.clone()), ["default"]);
    assert_eq!(skins(plain.with("lamp_1.tga", pixel(2))), ["0", "1"]);
    let dotted = crate::support::bytes::RawModel::triangle(1, "Cube.001", "").bytes();
    assert_eq!(skins(Tree::of("lamp.md3", dotted).with("cube.tga", pixel(1))), ["default"]);
}
