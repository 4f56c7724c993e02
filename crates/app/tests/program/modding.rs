//! `check`'s report and flags, `new-skin` and `pack`, as a modder runs them.

use serde_json::{Value, json};

use crate::support::{Folder, assert_mentions, bundled, count, player_files, squares};

/// A copy of a bundled player in `mod`, called `ada`.
fn with_ada() -> Folder {
    let folder = Folder::new();
    for (name, bytes) in player_files("wisp", "ada") {
        let text = name
            .ends_with(".skin")
            .then(|| String::from_utf8_lossy(&bytes).replace("wisp", "ada").into_bytes());
        folder.write(&format!("mod/{name}"), text.unwrap_or(bytes));
    }
    folder
}

fn contents(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    let files = md3::GameFiles::open(folder.path(name)).unwrap();
    files.names().map(|name| (name.into(), files.read(name).unwrap())).collect()
}

fn codes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

#[test]
fn check_puts_the_worst_model_first_and_gates_as_it_is_told() {
    let folder = with_ada();
    folder.exits(0, "check mod --strict");
    std::fs::remove_file(folder.path("mod/models/players/ada/icon_gold.tga")).unwrap();
    folder.write("mod/models/a_lamp.md3", squares(&[("textures/gone", 0.0)]).to_bytes());

    let report = folder.exits(0, "check mod").0;
    let at = |text: &str| report.find(text).unwrap_or_else(|| panic!("{text:?} is not in {report}"));
    assert!(
        at("models/players/ada\n  fallback [missing-icon]")
            < at("models/a_lamp.md3\n  degraded [missing-image]")
    );
    assert_mentions(
        &report,
        &["The game puts on its default player.", "1 fallback, 1 degraded", "0 errors, 2 warnings."],
    );
    assert!(!report.contains('\x1b'));
    let coloured = folder
        .command("check mod")
        .env("CLICOLOR_FORCE", "1")
        .env_remove("NO_COLOR")
        .output()
        .unwrap()
        .stdout;
    assert_mentions(&String::from_utf8(coloured).unwrap(), &["\x1b[31m"]);

    assert_eq!(folder.json("check mod --allow missing-image")["findings"][0]["in_game"], json!("fallback"));
    assert_eq!(codes(&folder.json("check mod --engine any")), ["missing-image"]);
    folder.exits(1, "check mod --strict --allow missing-icon");
    folder.exits(0, "check mod --strict --allow missing-icon --allow missing-image");
    assert_mentions(&folder.exits(2, "check mod --allow missing-icn").1, &["missing-icon"]);
}

#[test]
fn the_bundled_files_do_not_stand_in_for_what_the_game_lacks() {
    let folder = Folder::new();
    folder.write_pk3(
        "copy.pk3",
        player_files("wisp", "wisp")
            .filter(|(name, _)| !name.contains("icon_gold") && !name.ends_with("green.png")),
    );
    assert_eq!(codes(&folder.json("check copy.pk3")), ["wrong-path", "missing-icon"]);
}

#[test]
fn export_turns_backward_faces_round() {
    let folder = Folder::new();
    let sound = squares(&[("nodraw", 0.0)]).to_bytes();
    let corners = |order: [u32; 6]| order.map(u32::to_le_bytes).concat();
    let at = sound.windows(24).position(|bytes| bytes == corners([0, 1, 2, 0, 2, 3])).unwrap();
    folder.write("a.md3", [&sound[..at], &corners([0, 2, 1, 0, 3, 2]), &sound[at + 24..]].concat());
    assert_mentions(&folder.exits(0, "check a.md3").0, &["wound backwards", "--fix-winding"]);
    folder.exits(0, "export a.md3 --fix-winding --out b.md3");
    assert!(std::fs::read(folder.path("b.md3")).unwrap() == sound);
}

#[test]
fn a_new_skin_shares_no_file_with_the_old_and_looks_the_same() {
    let folder = with_ada();
    folder.write_image("mod/textures/far/shine.png", [60, 0, 60, 255]);
    folder.write("mod/models/players/ada/upper_default.skin", "u_torso,shiny");
    let stages = "{\nmap models/players/ada/default.png\nrgbGen lightingDiffuse\n}\n{\nmap textures/far/shine\nblendFunc add\ntcGen environment\ntcMod scale 2 2\nrgbGen wave sin 0.5 0.5 0.25 1\n}";
    folder.write("mod/scripts/far.shader", format!("shiny\n{{\ncull none\n{stages}\n}}"));
    assert_mentions(
        &folder.exits(0, "new-skin ada Mine --assets mod --out mine").0,
        &["ada/mine", "mine_default.tga", "md3-arena pack mine --assets mod"],
    );

    let names: Vec<_> = contents(&folder, "mine")
        .into_iter()
        .map(|(name, _)| name.replace("models/players/ada/", ""))
        .collect();
    let expected = "head_mine.skin icon_mine.tga lower_mine.skin mine_default.tga mine_shine.tga upper_mine.skin \
        scripts/ada_mine.shader uv/mine_default_uv.png uv/mine_shine_uv.png";
    assert_eq!(names.join(" "), expected);
    let template = folder.image("mine/uv/mine_default_uv.png");
    let drawn = template.pixels().filter(|pixel| pixel[3] > 0).count();
    assert!(template.dimensions() == (512, 512) && (10_000..100_000).contains(&drawn), "{drawn}");

    let before = folder.render("ada --assets mod --size 200x200");
    for name in ["scripts/far.shader", "textures/far/shine.png", "models/players/ada/default.png"] {
        std::fs::remove_file(folder.path(&format!("mod/{name}"))).unwrap();
    }
    assert!(folder.render("ada/mine --assets mod --assets mine --size 200x200") == before);
    folder.exits(0, "check mine --assets mod --strict");
    assert_mentions(
        &folder.exits(1, "new-skin ada/gold mine --assets mod --out mine").1,
        &["exists", "was left as it is"],
    );
    assert_mentions(&folder.exits(1, "new-skin wisp a/b --out other").1, &["cannot name a skin"]);
    assert!(!folder.path("other").exists());
}

#[test]
fn pack_draws_the_icon_in_the_new_paint_and_gives_the_same_bytes_again() {
    let folder = Folder::new();
    folder.exits(0, "new-skin vanguard lime --out lime");
    folder.write_image("lime/models/players/vanguard/lime_default.tga", [0, 255, 0, 255]);
    std::fs::remove_file(folder.path("lime/models/players/vanguard/icon_lime.tga")).unwrap();
    let before = contents(&folder, "lime");

    assert_mentions(
        &folder.exits(0, "pack lime --out a.pk3").0,
        &[
            "icon_lime.tga: drawn",
            "left out: a UV template",
            "added the bundled player",
            "/model vanguard/lime",
        ],
    );
    assert!(contents(&folder, "lime") == before);
    let packed = md3::GameFiles::open(folder.path("a.pk3")).unwrap();
    folder.write("icon.tga", packed.read("models/players/vanguard/icon_lime.tga").unwrap());
    assert!(count(&folder.image("icon.tga"), [0, 255, 0]) > 500);
    assert_eq!(md3::check::check_files(&packed, |_| {}), []);

    before.iter().rev().for_each(|(name, bytes)| folder.write(&format!("elsewhere/{name}"), bytes));
    folder.exits(0, "pack elsewhere --out b.pk3");
    assert!(std::fs::read(folder.path("a.pk3")).unwrap() == std::fs::read(folder.path("b.pk3")).unwrap());
}

#[test]
fn pack_takes_a_players_folder_with_what_it_uses_from_around_it() {
    let folder = with_ada();
    folder.write("mod/models/players/ada/upper_default.skin", "u_torso,shiny");
    folder.write("mod/scripts/far.shader", "shiny\n{\n{\nmap textures/far.png\n}\n}\n");
    folder.write("mod/textures/far.png", std::fs::read(bundled("textures/arena/cap.png")).unwrap());
    folder.write("mod/textures/unused.png", "junk");
    let report = folder.json("pack mod/models/players/ada --out a.pk3");
    let outside: Vec<_> = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|name| !name.as_str().unwrap().starts_with("models/"))
        .collect();
    assert_eq!(
        (outside, codes(&report)),
        (vec![&json!("scripts/far.shader"), &json!("textures/far.tga")], vec![])
    );
}

#[test]
fn pack_refuses_what_would_still_fail_and_keeps_the_old_pk3() {
    let folder = with_ada();
    folder.write("mod/models/players/ada/upper_default.skin", "\nu_torzo,models/players/ada/default.png");
    folder.write("a.pk3", "PK old");
    let (report, error) = folder.exits(1, "pack mod --out a.pk3");
    assert_mentions(&report, &["upper_default.skin: line 2", "did you mean `u_torso`?"]);
    assert_mentions(&error, &["a.pk3: was not written"]);
    assert_eq!(std::fs::read(folder.path("a.pk3")).unwrap(), b"PK old");
    folder.exits(0, "pack mod --out a.pk3 --allow misspelt-surface");
    folder.exits(2, "pack mod --out a.zip");
    assert_mentions(&folder.exits(1, "pack nod --out a.pk3").1, &["did you mean `mod`?"]);
}

#[test]
fn pack_lists_what_it_leaves_out_and_says_how_to_install_the_rest() {
    let folder = with_ada();
    folder.write("mod/q3config.cfg", "seta rconPassword example");
    folder.write("mod/ada.ase", "");
    let report = folder.exits(0, "pack mod --out a.pk3").0;
    assert_mentions(
        &report,
        &["q3config.cfg: left out: settings", "ada.ase", "baseoa", "/model ada", "[team-skins]"],
    );
    let report = folder.json("pack mod --out a.pk3 --include *.ase");
    let changes = report["changes"].as_array().unwrap().iter();
    let left_out: Vec<&Value> =
        changes.filter(|change| change["kind"] == "left-out").map(|change| &change["file"]).collect();
    assert_eq!(left_out, ["q3config.cfg"]);
    assert_eq!(report["notes"][0]["kind"], "team-skins");
}

#[test]
fn pack_asks_for_a_name_that_the_folder_does_not_settle() {
    let folder = with_ada();
    std::fs::rename(folder.path("mod/models/players/ada"), folder.path("final2")).unwrap();
    assert_mentions(&folder.exits(1, "pack final2 --out a.pk3").1, &["`final2`", "`ada`", "--name"]);
    assert!(!folder.path("a.pk3").exists());
    assert_eq!(folder.json("pack final2 --name ada --out a.pk3")["skins"][0], "ada");
}

#[test]
fn pack_updates_its_own_pk3_in_the_game_folder_and_no_other() {
    let folder = with_ada();
    folder.write("base/readme.txt", "");
    folder.exits(0, "pack mod --assets base --out base/ada.pk3");
    folder.write("mod/readme.txt", "new");
    folder.exits(0, "pack mod --assets base --out base/ada.pk3");
    assert!(contents(&folder, "base/ada.pk3").contains(&("readme.txt".into(), "new".into())));

    folder.exits(0, "new-skin ada mine --assets base --out mine");
    let before = contents(&folder, "base/ada.pk3");
    assert_mentions(
        &folder.exits(1, "pack mine --assets base --out base/ada.pk3").1,
        &["no older copy", "--overwrite"],
    );
    assert!(contents(&folder, "base/ada.pk3") == before);
    folder.exits(0, "pack mine --assets base --out base/ada.pk3 --overwrite");
}

#[cfg(target_os = "linux")]
#[test]
fn pack_holds_one_decoded_image_at_a_time() {
    let folder = Folder::new();
    folder.write("mod/textures/0.png", "");
    image::RgbImage::new(2048, 2048).save(folder.path("mod/textures/0.png")).unwrap();
    for index in 1..24 {
        std::fs::copy(folder.path("mod/textures/0.png"), folder.path(&format!("mod/textures/{index}.png")))
            .unwrap();
    }
    // As TGAs they take 288 MiB.
    let line = "ulimit -d 200000 && exec \"$0\" pack mod --out a.pk3";
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", line, env!("CARGO_BIN_EXE_md3-arena")]).current_dir(folder.path(""));
    assert_mentions(&crate::support::exited(0, limited.output().unwrap()).0, &["24 files"]);
}

#[test]
fn a_gltf_that_cannot_be_read_is_one_finding_among_the_others() {
    let folder = with_ada();
    std::fs::remove_file(folder.path("mod/models/players/ada/icon_gold.tga")).unwrap();
    folder.write("bad.glb", "glTF");
    let report: Value = serde_json::from_str(&folder.exits(1, "check bad.glb mod --json").0).unwrap();
    assert_eq!(codes(&report), ["missing-icon", "bad-model"]);
    assert_eq!(report["findings"][1]["file"], "bad.glb");
    assert_mentions(&report["notes"].to_string(), &["sv_pure"]);
}

#[test]
fn the_commands_that_new_skin_prints_can_be_pasted_whatever_the_names() {
    let folder = Folder::new();
    let player = "a b;c$d";
    folder.write_player(&format!("it's/models/players/{player}"));
    let mut command = folder.command("new-skin");
    command.args([player, "neon", "--assets", "it's", "--out=-new skin"]);
    let report = crate::support::exited(0, command.output().unwrap()).0;
    let printed = shlex::split(report.lines().last().unwrap()).unwrap();
    assert_eq!(
        printed,
        ["md3-arena", "pack", "./-new skin", "--assets", "it's", "--out", "a b;c$d-neon.pk3"]
    );
    crate::support::exited(0, folder.command("").args(&printed[1..]).output().unwrap());
}
