//! Which files are taken, and which are left out.

use super::*;

#[test]
fn what_no_game_loads_is_left_out_and_listed_wherever_it_lies() {
    let private = "q3config.cfg Q3CONFIG_server.CFG autoexec.cfg server.cfg ctf.cfg q3key qkey cdkey.txt id.pem \
        games.log condump.txt crashlog.txt notes.txt license-key.txt secrets.env .env a.dm_71 demos/b.dm_68 \
        screenshots/a.jpg shot0003.tga Screenshot_2.png preview.jpg videos/a.avi source.glb a.blend2 a.psd a.obj \
        a.fbx a.map a.zip a.pk3 cgame.dll src/head.tga backup/lower.md3 uv/a.png Thumbs.db a.skin~ build.sh";
    for folder in ["", ADA, "scripts/", "textures/ada/", "sound/player/ada/", "maps/", "botfiles/"] {
        let mut names: Vec<String> = private.split(' ').map(|name| format!("{folder}{name}")).collect();
        names.sort();
        let pack = pack(&names.iter().fold(Tree::ada(), |tree, name| tree.with(name, "private")));
        assert_eq!(pack.names, Vec::from_iter(Tree::ada().0.into_keys()), "{folder}");
        assert_eq!(changed(&pack, ChangeKind::LeftOut), names);
    }
}

#[test]
fn what_games_load_is_taken_with_readmes_and_licences() {
    let wanted = "readme.txt read_me.md license copying.lesser gpl-2.0.txt ada.txt models/players/ada/credits \
        sound/player/ada/jump1.wav music/a.ogg scripts/ada.bot scripts/bots.txt scripts/a.arena botfiles/bots/ada_c.c \
        maps/a.bsp maps/a.aas vm/cgame.qvm video/a.roq ui/a.menu fonts/a.dat weapons/a.weap models/a/a.iqm \
        configs/classes/level1.cfg models/weapons/a/weapon.cfg";
    let images = "textures/old/a.tga levelshots/a.tga icons/a.tga models/weapons2/shotgun/shot.tga";
    let tree = wanted.split(' ').fold(Tree::ada(), |tree, name| tree.with(name, "text"));
    let tree = images.split(' ').fold(tree, |tree, name| tree.with(name, pixel(1)));
    let pack = pack(&tree);
    assert_eq!(pack.changes, []);
    assert_eq!(pack.names, Vec::from_iter(tree.0.into_keys()));
}

#[test]
fn a_file_in_an_odd_place_is_taken_if_something_names_it() {
    let tree = Tree::of("scripts/sky.shader", material("textures/sky", "map art/clouds.tga"))
        .with("models/tv.md3", prop("screenshots/news.tga"))
        .with("screenshots/news.tga", pixel(1))
        .with("screenshots/other.tga", pixel(1))
        .with("art/clouds.tga", pixel(1))
        .with("art/sketch.tga", pixel(1));
    let pack = pack(&tree);
    assert_eq!(changed(&pack, ChangeKind::LeftOut), ["art/sketch.tga", "screenshots/other.tga"]);
    assert_sound(&pack);
}

#[test]
fn another_engines_files_are_taken_as_they_are() {
    let definition = "#include \"defs/pot.txt\"";
    let tree = Tree::of("modeldef.txt", definition)
        .with(
            "defs/pot.txt",
            "Model Pot { Model 0 \"models/pot.md3\" Skin 0 \"art/pot.png\" FrameIndex POTS A 0 0 }",
        )
        .with("decorate", "actor Pot {}")
        .with("models/pot.md3", prop(""))
        .with("art/pot.png", red_png(1));
    assert_eq!(pack(&tree).names, Vec::from_iter(tree.0.into_keys()));

    let cube = Tree::of(
        "pot/md3.cfg",
        "md3load tris.md3\nmd3skin body ../skin.png\nexec clips.cfg\nexec autoexec.cfg",
    )
    .with("pot/clips.cfg", "md3anim idle 0 1")
    .with("pot/autoexec.cfg", "")
    .with("pot/tris.md3", prop(""))
    .with("skin.png", red_png(1));
    assert_eq!(pack(&cube).names, ["pot/clips.cfg", "pot/md3.cfg", "pot/tris.md3", "skin.png"]);
}

#[test]
fn a_glob_takes_what_would_be_left_out() {
    let extras = ["a.ASE", "models/players/ada/b.ase", "cfg/ctf/server.cfg", "other.cfg", ".docs/a.txt"];
    let tree = extras.iter().fold(Tree::ada(), |tree, name| tree.with(name, ""));
    let including = |glob: &str| try_pack(&tree, "", &GameFiles::new(), Options::default().including(glob));
    let added = |glob: &str| {
        let mut names = including(glob).unwrap().names;
        names.retain(|name| !Tree::ada().0.contains_key(name));
        names.join(" ")
    };
    assert_eq!(added("*.ase"), "a.ase models/players/ada/b.ase");
    assert_eq!(added("/*.cfg"), "other.cfg");
    assert_eq!(added(".docs/*"), ".docs/a.txt");
    for glob in ["cfg", "cfg/", "cfg/**", r".\cfg\*\*.cfg"] {
        assert_eq!(added(glob), "cfg/ctf/server.cfg", "{glob}");
    }
    assert_fails(including("*.wav"), &["nothing that matches `*.wav`"]);
    assert_fails(including("[a"), &["`[a` is not a glob"]);
}

#[cfg(target_os = "linux")]
#[test]
fn links_other_cases_and_odd_names_are_listed() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, os::unix::fs::symlink};
    let tree = Tree::player("game/models/players/ada/")
        .with("game/Sound/Jump.WAV", "a")
        .with("game/music/a.ogg", "lower")
        .with("game/music/A.ogg", "upper")
        .with("private/b.wav", "b");
    let folder = tree.on_disk();
    let path = |name: &str| folder.path().join(name);
    symlink(path("private"), path("game/music/linked")).unwrap();
    symlink(path("private/b.wav"), path("game/music/b.wav")).unwrap();
    symlink(path("game"), path("private/loop")).unwrap();
    std::fs::write(path("game/music").join(OsStr::from_bytes(b"caf\xe9.ogg")), "").unwrap();

    let pack = md3::pack::pack(&GameFiles::new(), path("game")).unwrap();
    let left_out = ["music/A.ogg", "music/b.wav", "music/caf\u{fffd}.ogg", "music/linked/"];
    assert_eq!(changed(&pack, ChangeKind::LeftOut), left_out);
    assert_eq!(changed(&pack, ChangeKind::Renamed), ["sound/jump.wav"]);
    assert_eq!(text_in(&pack, "music/a.ogg"), "lower");

    let followed =
        Options::default().including("music/linked").pack(&GameFiles::new(), path("game")).unwrap();
    assert!(has(&followed, "music/linked/b.wav"));
    assert!(changed(&followed, ChangeKind::LeftOut).contains(&"music/linked/loop/"));
}

#[test]
fn a_players_script_comes_along_even_if_an_image_has_its_name_or_the_folder_is_in_the_assets() {
    let tree = Tree::ada()
        .with("scripts/ada.shader", material(&format!("{ADA}red"), "map textures/glow.tga"))
        .with("scripts/other.shader", material("other", "map textures/other.tga"))
        .with("textures/glow.tga", pixel(1))
        .with("textures/other.tga", pixel(1));
    let folder = tree.on_disk();
    for base in [GameFiles::new(), GameFiles::open(folder.path()).unwrap()] {
        let pack = md3::pack::pack(&base, folder.path().join(ADA)).unwrap();
        assert_eq!(changed(&pack, ChangeKind::Added), ["scripts/ada.shader", "textures/glow.tga"]);
        assert_sound(&pack);
    }
}

#[test]
fn the_largest_pk3_has_no_zip64_record_and_one_more_file_is_refused() {
    let pack = |count: usize| {
        let files = (0..count).map(|index| (format!("sound/{index}.wav"), Vec::new()));
        md3::pack::pack_memory(&GameFiles::new(), "many", files)
    };
    assert_sound(&pack(65_534).unwrap());
    assert_fails(pack(65_535), &["many", "65,534 files"]);
}
