//! Where a player's files go, and how a pack stands to what is installed.

use super::*;

#[test]
fn a_loose_player_is_named_only_where_that_is_settled() {
    let skin_in = |folder: &str, path: &str| {
        let parts = [("lower", "l_legs"), ("upper", "u_torso"), ("head", "h_head")];
        let tree = Tree::of(&format!("{folder}/gold.tga"), pixel(7));
        parts.iter().fold(tree, |tree, (part, surface)| {
            tree.with(&format!("{folder}/{part}_gold.skin"), format!("{surface},{path}"))
        })
    };
    let nothing = GameFiles::new();
    let with_ada = Tree::ada().files();
    let cases = [
        (Tree::player("ada/"), "ada", &nothing, Some("ada")),
        (Tree::player("models/ada/"), "", &nothing, Some("ada")),
        (Tree::player("eve/"), "eve", &with_ada, Some("eve")),
        (Tree::player("ada-v2/"), "ada-v2", &nothing, None),
        (Tree::player("my ada/"), "my ada", &with_ada, None),
        (skin_in("ada", "models/players/shared/gold.tga"), "ada", &with_ada, Some("ada")),
        (skin_in("gold", "models/players/ada/gold.tga"), "gold", &with_ada, None),
        (skin_in("gold", "gold.tga"), "gold", &with_ada, None),
    ];
    for (tree, folder, base, settled) in cases {
        let mut options = Options::default();
        if settled.is_none() {
            assert_fails(try_pack(&tree, folder, base, options.clone()), &["not settled", "--name"]);
            options = options.with_player_name("Ada");
        }
        let pack = try_pack(&tree, folder, base, options).unwrap();
        let home = format!("models/players/{}/", settled.unwrap_or("ada"));
        assert!(pack.names.iter().all(|name| name.starts_with(&home)), "{folder}: {:?}", pack.names);
        assert_eq!(pack.findings, [], "{folder}");
    }
    let named = |name: &str| try_pack(&Tree::ada(), "", &nothing, Options::default().with_player_name(name));
    assert_fails(named("eve"), &["no player outside"]);
    assert_fails(named("../eve"), &["cannot name a player"]);
}

#[test]
fn a_repainted_copy_of_an_installed_player_wears_its_own_paint() {
    let pack = try_pack(&Tree::player("eve/"), "eve", &Tree::ada().files(), Options::default()).unwrap();
    assert_eq!(text_in(&pack, "models/players/eve/head_red.skin"), "h_head,models/players/eve/red.tga\n");
    assert_eq!(pack.skins, ["eve", "eve/red"]);
    assert_sound(&pack);
}

#[test]
fn a_pack_is_judged_without_its_older_copy() {
    let game = Tree::of("Ada.pk3", pack(&Tree::ada()).pk3).on_disk();
    let base = GameFiles::open(game.path()).unwrap();
    let repack =
        |tree: Tree, name: &str| try_pack(&tree, "", &base, Options::default().with_pk3_name(name)).unwrap();

    let without_icon = repack(Tree::ada().without("icon_red"), "ada.pk3");
    assert_eq!(changed(&without_icon, ChangeKind::Added), [format!("{ADA}icon_red.tga")]);
    assert!(without_icon.is_update_of(game.path().join("Ada.pk3")));
    let without_image = repack(Tree::ada().without("/red.tga"), "ada.pk3");
    assert_eq!(
        Vec::from_iter(without_image.findings.iter().map(|finding| finding.code)),
        [Code::MissingImage]
    );

    // Under another name it is installed beside that one, and loses to it if it sorts first.
    let notes = |name: &str| {
        repack(Tree::ada(), name).notes.iter().filter(|note| note.kind == NoteKind::LoadOrder).count()
    };
    assert_eq!([notes("a.pk3"), notes("b.pk3")], [1, 0]);
}

#[test]
fn only_a_pk3_that_pack_made_of_the_same_files_is_an_older_copy() {
    let other = pack(&Tree::of("models/a.md3", prop("nodraw")).with("readme.txt", "")).pk3;
    let game =
        Tree::of("other.pk3", other).with("zipped.pk3", pack(&Tree::ada()).pk3[1..].to_vec()).on_disk();
    let ada = pack(&Tree::ada().with("readme.txt", ""));
    for name in ["other.pk3", "zipped.pk3", "absent.pk3"] {
        assert!(!ada.is_update_of(game.path().join(name)), "{name}");
    }
}

#[test]
fn a_model_that_replaces_an_installed_one_gets_levels_of_its_own() {
    let old = prop("nodraw");
    let base =
        Tree::of("models/a.md3", old.clone()).with("models/a_1.md3", old.clone()).with("models/a_2.md3", old);
    let new = RawModel::triangle(1, "new", "nodraw").bytes();
    let pack =
        try_pack(&Tree::of("models/a.md3", new.clone()), "", &base.files(), Options::default()).unwrap();
    assert_eq!(changed(&pack, ChangeKind::Added), ["models/a_1.md3", "models/a_2.md3"]);
    assert_eq!(unpacked(&pack).read("models/a_2.md3").unwrap(), new);
    assert_sound(&pack);
}

#[test]
fn a_pack_says_what_it_counts_on_that_is_loose_in_the_game_folder() {
    let game = Tree::ada().on_disk();
    let base = GameFiles::open(game.path()).unwrap();
    let skin = Tree::of(&format!("{ADA}head_red.skin"), format!("h_head,{ADA}default.tga"));
    let pack = try_pack(&skin, "", &base, Options::default()).unwrap();
    assert_eq!(pack.notes[0].kind, NoteKind::LooseFiles);
    let loose = pack.notes[0].files.iter().filter_map(|file| std::path::Path::new(file).file_name());
    assert_eq!(Vec::from_iter(loose), ["default.tga", "head.md3", "icon_red.tga"]);
}
