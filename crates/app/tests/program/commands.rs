//! What the commands print and write, and how they fail.

use std::process::Stdio;

use glam::{Affine3A, Vec3};
use image::AnimationDecoder;
use md3::{Model, ModelBuilder, Vertex};
use serde_json::json;

use crate::support::{Folder, assert_mentions, bundled, difference, exited, middle, player_files, squares};

/// One vertex and one tag, at x = the frame's number.
fn dot() -> Vec<u8> {
    let places = [0.0, 1.0, 2.0, 3.0].map(|x| Vec3::X * x);
    let builder = ModelBuilder::new("dot", 4).tag("tag_x", &places.map(Affine3A::from_translation));
    let vertices = places.map(|place| Vertex::new(place, Vec3::Z)).into();
    builder.surface("dot", "", Vec::new(), vec![[0.0; 2]], vertices).build().unwrap().to_bytes()
}

#[test]
fn info_gives_a_model_at_a_fractional_frame_whatever_its_extension() {
    let folder = Folder::new();
    folder.write("dot.bin", dot());
    let info = folder.json("info dot.bin --frame 2.5 --vertices");
    assert_eq!(info["frames"], 4);
    assert_eq!(info["bounds"], json!({ "min": [2.5, 0.0, 0.0], "max": [2.5, 0.0, 0.0] }));
    let axes = json!([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
    assert_eq!(info["tags"], json!([{ "name": "tag_x", "origin": [2.5, 0.0, 0.0], "axes": axes }]));
    assert_eq!(info["surfaces"][0]["positions"], json!([[2.5, 0.0, 0.0]]));
    assert_mentions(&folder.exits(0, "info dot.bin").0, &["4 frames", "tag_x"]);
    assert_mentions(&folder.exits(0, "info dot.bin --frame 179").1, &["warning", "no frame 179", "0 to 3"]);
}

#[test]
fn a_player_is_the_same_by_name_by_folder_and_by_text_file() {
    let folder = Folder::new();
    folder.write_player("unpacked/ada");
    let parts =
        "lower = ada/lower.md3\nupper = ada/upper.md3\nhead = ada/head.md3\nanimation = ada/animation.cfg\n";
    folder.write("unpacked/ada.txt", parts);
    let bundled = folder.json("info vanguard --legs 20.5 --torso 30");
    assert!(bundled["skins"].as_array().unwrap().contains(&json!("default")));
    assert!(bundled["animations"]["LEGS_RUN"]["loop"].as_u64().unwrap() > 0);
    for model in ["unpacked/ada", "unpacked/ada.txt"] {
        let info = folder.json(&format!("info {model} --legs 20.5 --torso 30"));
        assert_eq!(
            (&info["bounds"], &info["animations"]),
            (&bundled["bounds"], &bundled["animations"]),
            "{model}"
        );
    }
}

#[test]
fn list_shows_the_assets_over_the_bundled_ones() {
    let folder = Folder::new();
    folder.write_player("game/models/players/ada");
    folder.write("game/models/misc/dot.md3", dot());
    let listing = folder.json("list --assets game");
    let names: Vec<_> = listing["players"].as_array().unwrap().iter().map(|player| &player["name"]).collect();
    assert_eq!(names, ["ada", "bastion", "vanguard", "wisp"]);
    assert_eq!(listing["models"][0], "models/misc/dot.md3");
    assert!(!listing["models"].to_string().contains("lower.md3"));
}

#[test]
fn bad_input_exits_1_and_names_the_file_the_place_and_the_cause() {
    let folder = Folder::new();
    folder.write("cut.md3", &dot()[..200]);
    folder.write("scene.toml", "version = 1\n\nbost = 3\n");
    folder.write("cast.toml", "version = 1\n[[actor]]\nmodel = \"nobody\"\n");
    folder.write("bad.png", "not a picture");
    for (arguments, parts) in [
        ("info cut.md3", &["cut.md3", "offset"][..]),
        ("info vangaurd", &["vangaurd", "vanguard"]),
        ("info vanguard/defualt", &["defualt", "default"]),
        ("simulate scene.toml --ticks 1", &["scene.toml:3", "bost", "bots"]),
        ("simulate boxbox --ticks 1", &["boxbox", "did you mean", "`box-box`"]),
        ("simulate . --ticks 1", &["cannot read the scene"]),
        ("simulate cast.toml --ticks 1", &["cast.toml:", "nobody"]),
        ("simulate --ticks 1 --player nobody", &["error: there is no player or model `nobody`"]),
        ("simulate --ticks 1 --assets nowhere", &["nowhere"]),
        ("simulate --ticks 1 --bots 2000000", &["000"]),
        ("render vanguard --texture bad.png --out a.png", &["bad.png"]),
        ("simulate --ticks 0 --texture bad.png --screenshot a.png", &["error: bad.png"]),
        ("play --player cut.md3 --record cut.md3", &["cut.md3", "offset"]),
        ("render vanguard --animation LEGS_RUM --out a.png", &["LEGS_RUN"]),
        ("render vanguard --out no/folder/a.png", &["no/folder"]),
        ("play --record no/folder/a.toml", &["no/folder"]),
        ("export vanguard --out a.md3", &["lower.md3"]),
    ] {
        let (stdout, stderr) = folder.exits(1, arguments);
        assert_eq!(stdout, "", "{arguments}");
        assert_mentions(&stderr, parts);
    }
    assert!(!folder.path("a.png").exists());
}

#[test]
fn bad_usage_exits_2() {
    for arguments in [
        "simulat",
        "simulate",
        "info",
        "info vanguard --frame NaN",
        "bench --size 0x9",
        "render vanguard --out a.bmp",
    ] {
        assert_mentions(&Folder::new().exits(2, arguments).1, &["error"]);
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    let mut child = folder
        .command("info vanguard --vertices")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert_eq!(exited(0, child.wait_with_output().unwrap()).1, "");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_or_driver_it_says_what_to_do_and_simulate_still_runs() {
    let folder = Folder::new();
    assert_mentions(&folder.exits(1, "play").1, &["DISPLAY", "simulate"]);
    let without_driver = |arguments| {
        let mut command = folder.command(arguments);
        command
            .env("WGPU_BACKEND", "vulkan")
            .env("VK_ICD_FILENAMES", "none.json")
            .env("VK_DRIVER_FILES", "none.json");
        command.output().unwrap()
    };
    assert_mentions(&exited(1, without_driver("render vanguard --out a.png")).1, &["mesa-vulkan-drivers"]);
    assert_mentions(&exited(0, without_driver("simulate --ticks 5")).0, &["tick 5"]);
}

#[test]
fn flags_override_the_scene_and_threads_change_nothing() {
    let folder = Folder::new();
    let run = |flags: &str| folder.json(&format!("simulate --ticks 60 --bots 300 {flags}"));
    let one_thread = run("--threads 1");
    assert_eq!(one_thread["actors"].as_array().unwrap().len(), 301);
    assert_eq!(one_thread, run("--threads 1024"));
    assert_ne!(one_thread["hash"], run("--seed 99")["hash"]);
    assert_ne!(one_thread["actors"][0]["box"], run("--player bastion")["actors"][0]["box"]);
}

#[test]
fn what_is_almost_right_gets_a_warning_that_says_where() {
    let folder = Folder::new();
    folder.write("far.toml", "version = 1\nsize = [400, 400]\n[[actor]]\nposition = [5000, 0]\n");
    assert_mentions(&folder.exits(0, "simulate far.toml --ticks 1").1, &["warning: far.toml:4", "outside"]);
    folder.write_pk3("quake/baseq3/ada.pk3", player_files("wisp", "ada"));
    assert_mentions(&folder.exits(0, "list --assets quake").1, &["did you mean --assets quake", "baseq3?"]);
    assert_eq!(folder.exits(0, "list --assets quake/baseq3").1, "");
}

#[test]
fn players_from_a_mature_pack_come_only_when_named() {
    let folder = Folder::new();
    for game in ["game", "other"] {
        folder.write_pk3(&format!("{game}/pak1.pk3"), player_files("wisp", "zed"));
    }
    folder.write_pk3("game/pak2-players-MATURE.pk3", player_files("bastion", "ada"));
    folder.write_pk3("game/pak6-patch.pk3", player_files("bastion", "ada"));
    let actors = |flags: &str| folder.json(&format!("simulate --ticks 0 --bots 4 {flags}"))["actors"].clone();
    assert_eq!(actors("--assets game"), actors("--assets other"));
    assert_eq!(actors("--assets game --player ada")[0], actors("--player bastion")[0]);
    assert_ne!(actors("--assets other --assets game/pak2-players-MATURE.pk3"), actors("--assets other"));
}

#[test]
#[cfg(unix)]
fn any_number_of_pk3s_load_with_few_file_handles() {
    let folder = Folder::new();
    (0..300)
        .for_each(|i| folder.write_pk3(&format!("game/{i:03}.pk3"), [(format!("models/{i}.md3"), dot())]));
    folder.write_pk3("game/last.pk3", player_files("wisp", "ada"));
    let mut shell = std::process::Command::new("sh");
    shell.args([
        "-c",
        "ulimit -n 64; \"$0\" render ada --assets game --size 64x64 --out a.png",
        env!("CARGO_BIN_EXE_md3-arena"),
    ]);
    assert_eq!(exited(0, shell.current_dir(folder.path("")).output().unwrap()).1, "");
}

#[test]
fn check_passes_the_bundled_assets_and_goes_on_past_a_broken_file() {
    let folder = Folder::new();
    assert_eq!(folder.json("check")["findings"], json!([]));
    folder.write("mod/cut.md3", &dot()[..200]);
    folder.write("mod/bare.md3", squares(&[("missing", 0.0)]).to_bytes());
    let report: serde_json::Value = serde_json::from_str(&folder.exits(1, "check mod --json").0).unwrap();
    let severity = |file: &str| {
        let mut findings = report["findings"].as_array().unwrap().iter();
        findings
            .find(|finding| finding["file"].as_str().unwrap().ends_with(file))
            .map(|finding| finding["severity"].clone())
    };
    assert_eq!([severity("cut.md3"), severity("bare.md3")], [Some(json!("error")), Some(json!("warning"))]);
    assert_mentions(&folder.exits(0, "check mod/bare.md3").0, &["What to do", "0 errors, 1 warning."]);
}

#[test]
fn export_repairs_a_model_and_spares_its_input() {
    let folder = Folder::new();
    let mut bytes = squares(&[("skin", 0.0)]).to_bytes();
    // Zero the first frame's stored box, and turn the last vertex's normal to +Z.
    bytes[108..132].fill(0);
    let end = bytes.len();
    bytes[end - 2..].fill(0);
    folder.write("a.md3", &bytes);
    assert_mentions(&folder.exits(1, "export a.md3 --out ./a.md3").1, &["--overwrite"]);
    assert_eq!(std::fs::read(folder.path("a.md3")).unwrap(), bytes);

    folder.exits(0, "export a.md3 --out a.md3 --overwrite --recompute-normals");
    let repaired = Model::open(folder.path("a.md3")).unwrap();
    assert_eq!(repaired.frames()[0].bounds.max, Vec3::new(0.0, 10.0, 10.0));
    assert!(repaired.surfaces()[0].normals(0.0)[3].abs_diff_eq(Vec3::X, 0.03));

    folder.exits(0, "export vanguard --weapon models/weapons2/pulser/pulser.md3 --out a.glb");
    assert!(std::fs::read(folder.path("a.glb")).unwrap().starts_with(b"glTF"));
}

#[test]
fn render_takes_an_angle_an_animation_and_a_transparent_background() {
    let folder = Folder::new();
    let standing = folder.render("vanguard --size 200x300 --transparent");
    assert_eq!((standing.dimensions(), standing[(0, 0)][3], middle(&standing)[3]), ((200, 300), 0, 255));
    for flags in ["--angle 180", "--animation BOTH_DEAD1"] {
        assert!(
            difference(&standing, &folder.render(&format!("vanguard --size 200x300 --transparent {flags}")))
                > 0.05
        );
    }
}

#[test]
fn render_loops_a_gif_at_the_animations_speed_and_lays_out_a_sheet() {
    let folder = Folder::new();
    let config = md3::AnimationConfig::open(bundled("models/players/vanguard/animation.cfg")).unwrap();
    folder.exits(0, "render vanguard --animation legs_run --size 80x100 --out run.gif");
    let bytes = std::fs::read(folder.path("run.gif")).unwrap();
    assert!(bytes.windows(11).any(|bytes| bytes == b"NETSCAPE2.0"), "it does not loop");
    let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(bytes))
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert!((frames.len() as f32 * 0.04 - config.clip(md3::Animation::LegsRun).duration()).abs() <= 0.021);
    assert!(difference(frames[0].buffer(), frames[frames.len() / 4].buffer()) > 0.01);

    let sheet = folder.render("vanguard --animation LEGS_RUN --sheet --size 600x300 --transparent");
    let filled = |x0: u32, y0: u32| (0..150 * 150).any(|i| sheet[(x0 + i % 150, y0 + i / 150)][3] == 255);
    assert!(filled(0, 0) && filled(450, 0) && filled(0, 150));
}

#[test]
fn a_scene_that_is_there_and_cannot_be_read_is_not_taken_for_a_bundled_one() {
    let folder = Folder::new();
    for name in ["box-box.toml", "arena"] {
        std::fs::create_dir(folder.path(name)).unwrap();
        assert_mentions(&folder.exits(1, &format!("simulate {name} --ticks 1")).1, &[name, "cannot read"]);
    }
}

#[test]
fn a_flag_that_is_misplaced_or_cannot_apply_is_bad_usage() {
    let folder = Folder::new();
    for (arguments, advice) in [
        ("simulate --ticks 0 --size 10x10", "--screenshot"),
        ("simulate --ticks 0 --antialias on", "--screenshot"),
        ("--bots 5 play", "md3-arena play --bots 5"),
        ("--bots 5 play box-box", "md3-arena play --bots 5 box-box"),
        ("--json info wisp", "md3-arena info --json wisp"),
    ] {
        assert_mentions(&folder.exits(2, arguments).1, &[advice]);
    }
}
