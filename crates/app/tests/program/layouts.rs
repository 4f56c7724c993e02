//! One small game folder for each way that other games and engines lay their models out.

use md3::Animation;
use serde_json::json;

use crate::cubes::{ADA, BLUE, CUBE, Cube, GREEN, Game, RED};
use crate::support::middle;

#[test]
fn heads_folder() {
    let (game, heads) = (Game::with_ada(), "models/players/heads/ada");
    for file in ["head.md3", "head_default.skin", "icon_default.tga"] {
        game.remove(&format!("{ADA}/{file}"));
    }
    game.model(&format!("{heads}/ada.md3"), Cube { surface: "h_head", height: 6.0, half: 6.0, ..CUBE })
        .put(&format!("{heads}/head_default.skin"), format!("h_head,{heads}/blue.tga\n"))
        .image(&format!("{heads}/blue.tga"), BLUE)
        .image(&format!("{heads}/icon_default.tga"), BLUE);
    assert_eq!(game.colors("ada --assets game"), "BG");
    game.assert_no_findings();
}

#[test]
fn team_skins() {
    let game = Game::with_ada();
    game.skins(&format!("{ADA}/*_gold_red.skin"), &format!("{ADA}/red.tga"))
        .put(&format!("{ADA}/gold/head_red.skin"), format!("h_head,{ADA}/red.tga\n"))
        .image(&format!("{ADA}/red.tga"), RED)
        .image(&format!("{ADA}/gold/icon_red.tga"), RED)
        .remove(&format!("{ADA}/head_gold_red.skin"));
    assert_eq!(game.colors("ada/gold_red --assets game"), "R");
}

#[test]
fn pk3dir() {
    let game = Game::new();
    game.model("a.pk3dir/models/lamp/lamp.md3", Cube { shader: "models/lamp/glow", ..CUBE })
        .image("a.pk3dir/models/lamp/a.tga", GREEN)
        .put("b.pk3dir/scripts/lamp.shader", "models/lamp/glow\n{\n{\nmap models/lamp/a.tga\n}\n}\n");
    assert_eq!(game.colors("models/lamp/lamp.md3 --assets game"), "G");
    assert_eq!(game.colors("game/a.pk3dir/models/lamp/lamp.md3"), "G");
    game.assert_no_findings();
}

#[test]
fn named_rows() {
    let game = Game::with_ada();
    let mut rows: Vec<_> = (0..25).map(|row| format!("{} {row} 1 0 15\n", Animation::ALL[row])).collect();
    rows.insert(6, "BOTH_CLIMB 3 2 2 30\n".into());
    game.put(&format!("{ADA}/animation.cfg"), "sex n\nspeed 320\n".to_owned() + &rows.concat());
    let animations = &game.info("ada")["animations"];
    assert_eq!([&animations["LEGS_RUN"]["first"], &animations["BOTH_CLIMB"]["first"]], [8, 3]);
    assert_eq!(game.export("ada --animation both_climb")["animations"][0]["name"], "BOTH_CLIMB");
    // Quake 3 itself cannot read these rows, and `pack` writes them so that it can.
    assert_eq!((game.findings("").len(), game.findings("--engine any").len()), (1, 0));
    game.0.exits(0, "pack game --out ada.pk3");
    game.0.exits(0, "check ada.pk3 --strict");
    assert_eq!(game.0.json("info ada.pk3")["animations"]["LEGS_RUN"]["first"], 8);
}

#[test]
fn prefixed_parts() {
    let game = Game::new();
    game.parts("ada/ada_").skins("ada/ada_*.skin", &format!("{ADA}/green.bmp")).image("ada/green.bmp", GREEN);
    game.assert_colors("ada", "G");
    assert_eq!(
        game.0.json("info game/ada")["bounds"]["max"][2],
        game.0.json("info game")["bounds"]["max"][2]
    );
    assert_eq!(game.info("ada")["parts"].as_object().unwrap().len(), 3);
}

#[test]
fn one_piece_player() {
    let game = Game::new();
    game.model("models/players/bug/nonseg.md3", Cube { frames: 10, ..CUBE })
        .image("models/players/bug/green.tga", GREEN)
        .put("models/players/bug/nonseg_default.skin", "body,models/players/bug/green.tga\n")
        .put("models/players/bug/animation.cfg", "nonsegmented\n0 4 4 10 //STAND\n4 6 6 30 //RUN\n");
    assert_eq!(game.colors("bug --assets game"), "G");
    game.assert_clips("bug", &["RUN", "STAND"]);
    game.assert_no_findings();
    let listing = game.0.json("list --assets game");
    assert!(listing["players"].as_array().unwrap().contains(&json!({ "name": "bug", "skins": ["default"] })));
    game.0.exits(0, "simulate --assets game --player bug --ticks 30 --size 320x240 --screenshot o.png");
    let is_green = |pixel: &&image::Rgba<u8>| pixel[1] > 80 && pixel[0].max(pixel[2]) < pixel[1] / 3;
    assert!(game.0.image("o.png").pixels().filter(is_green).count() > 20);
}

#[test]
fn prop_with_cfg() {
    let game = Game::new();
    game.model("models/pump/pump.md3", Cube { shader: "models/pump/green", frames: 6, ..CUBE })
        .image("models/pump/green.tga", GREEN)
        .put("models/pump/animation.cfg", "0 2 0 10 // BUILD\n2 4 4 20 // IDLE\n");
    game.assert_clips("models/pump/pump.md3", &["BUILD", "IDLE"]);
    game.assert_no_findings();
    assert!(
        game.0.json("list --assets game")["models"]
            .as_array()
            .unwrap()
            .contains(&json!("models/pump/pump.md3"))
    );
}

#[test]
fn frame_groups() {
    let game = Game::new();
    game.model("imp.md3", Cube { shader: "a", frames: 8, ..CUBE }).image("a.tga", GREEN);
    game.put("imp.md3.framegroups", "0 4 10 1 // walk\n4 4 20 0 // fall\n");
    game.assert_clips("imp.md3", &["fall", "walk"]);
    let [walk, fall] = ["walk", "fall"].map(|name| game.info("imp.md3")["animations"][name].clone());
    assert_eq!([&walk["loop"], &fall["loop"], &fall["fps"]], [&json!(4), &json!(0), &json!(20.0)]);
    game.assert_no_findings();
}

#[test]
fn frame_names() {
    let mut bytes = Cube { shader: "a", frames: 8, ..CUBE }.bytes();
    for frame in 0..8 {
        let name = format!("{}{}\0", ["walk", "fall"][frame / 4], frame % 4 + 1);
        // After the header, each frame has 40 bytes of bounds and 16 of name.
        bytes[108 + 56 * frame + 40..][..name.len()].copy_from_slice(name.as_bytes());
    }
    let game = Game::new();
    game.put("imp.md3", bytes).image("a.tga", GREEN).assert_clips("imp.md3", &["fall", "walk"]);
    let fall = &game.info("imp.md3")["animations"]["fall"];
    assert_eq!([&fall["first"], &fall["count"]], [4, 4]);
}

#[test]
fn numbered_skins() {
    let game = Game::new();
    game.model("progs/key.md3", Cube { shader: "Material", ..CUBE });
    game.image("progs/a.tga", GREEN).put("progs/key.md3_0.skin", "body,progs/a.tga\n");
    game.image("progs/b.tga", RED).put("progs/key.md3_1.skin", "body,progs/b.tga\n");
    game.assert_colors("progs/key.md3", "G");
    game.assert_colors("progs/key.md3/1", "R");
    game.assert_colors("progs/key.md3_1.skin", "R");
    let info = game.info("progs/key.md3/1");
    assert_eq!((&info["skin"], &info["skins"]), (&json!("1"), &json!(["0", "1"])));
    assert_eq!(game.export("progs/key.md3/1")["images"][0]["name"], "b.tga");
    game.assert_no_findings();
}

#[test]
fn skins_on_one_line() {
    let game = Game::new();
    game.model("progs/key.md3", CUBE).put("progs/key.md3.skin", "body,progs/a,progs/b\n");
    game.image("progs/a.tga", GREEN).image("progs/b.tga", RED);
    game.assert_colors("progs/key.md3", "G");
    game.assert_colors("progs/key.md3/1", "R");
    game.assert_no_findings();
}

#[test]
fn image_by_name() {
    let game = Game::new();
    game.model("progs/jar.md3", CUBE).model("progs/chest.md3", Cube { surface: "lid", ..CUBE });
    game.image("progs/jar.png", GREEN).image("progs/lid_0.png", GREEN);
    game.assert_colors("progs/jar.md3", "G");
    game.assert_colors("progs/chest.md3", "G");
    game.assert_no_findings();
}

#[test]
fn modeldef() {
    let game = Game::new();
    game.model("Models/Items/crate.md3", CUBE).image("Models/atlas.png", GREEN).put(
        "ModelDef.items.txt",
        "Model Crate\n{\n Path \"MODELS\\Items\"\n Model 0 \"Crate.md3\"\n Path \"models\"\n Skin 0 \"Atlas.png\"\n \
         Scale 3 3 3\n FrameIndex IDLE A 0 0\n}\n",
    );
    game.assert_colors("Models/Items/crate.md3", "G");
    game.assert_no_findings();
}

#[test]
fn cube_cfg() {
    let game = Game::new();
    game.model("gun/tris.md3", Cube { surface: "weapon", frames: 6, ..CUBE }).image("common/metal.jpg", GREEN).put(
        "gun/md3.cfg",
        "md3load tris.md3\nmd3skin weapon ../common/metal.jpg\nmd3anim \"gun idle\" 0 1\nmd3anim \"gun shoot\" 1 5\n",
    );
    game.assert_colors("gun/tris.md3", "G");
    game.assert_colors("gun", "G");
    game.assert_clips("gun/tris.md3", &["gun idle", "gun shoot"]);
    game.assert_no_findings();
    game.0.exits(0, "check game/gun/md3.cfg --strict");
}

#[test]
fn sloppy_number() {
    let game = Game::new();
    game.model("models/lamp.md3", Cube { shader: "models/glow", ..CUBE }).image("models/a.tga", GREEN);
    game.put(
        "scripts/lamp.shader",
        "models/glow\n{\n{\nmap models/a.tga\nrgbGen wave sin .5.1 0 0 0\n}\n}\n",
    );
    assert!(middle(&game.picture("models/lamp.md3 --assets game"))[1].abs_diff(GREEN[1] / 2) <= 2);
}

#[test]
fn inside_out() {
    let game = Game::new();
    game.model("models/crate.md3", Cube { shader: "models/a", inside_out: true, ..CUBE })
        .image("models/a.tga", GREEN);
    assert_eq!(Vec::from_iter(game.findings("").iter().map(|finding| &finding["code"])), ["winding"]);
    game.0.exits(0, "export game/models/crate.md3 --fix-winding --out game/models/crate.md3 --overwrite");
    game.assert_no_findings();
}
