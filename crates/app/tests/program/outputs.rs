//! What the program writes harms nothing: no file that it read, and no terminal.

use std::fs;

use crate::support::{Folder, assert_mentions, bundled, exited, player_files, squares};

#[test]
fn no_command_writes_over_a_file_that_it_reads_by_any_route() {
    let folder = Folder::new();
    folder.write_player("ada");
    folder.write("ada/head_default.skin", "h_head,face.png");
    folder.write_image("ada/face.png", [9; 4]);
    folder.write_pk3("game/p.pk3", player_files("wisp", "zed"));
    folder.write("game/scripts/a.shader", "skin\n{\n{\nmap art/skin.png\n}\n}\n");
    folder.write_image("game/art/skin.png", [9; 4]);
    folder.write_image("game/textures/arena/floor.png", [9; 4]);
    folder.write("gun.md3", squares(&[("skin", 0.0)]).to_bytes());
    folder.write("gun_flash.md3", squares(&[("skin", 0.0)]).to_bytes());
    folder.write("armed.toml", "version = 1\n[[actor]]\nweapon = 'gun.md3'\n");
    folder.write("later.toml", "version = 1\n[[event]]\ntick = 9000\nplayer = 'ada'\n");
    for (arguments, input) in [
        ("simulate --ticks 1 --player ada --screenshot", "ada/face.png"),
        ("simulate --ticks 1 --texture ada/face.png --screenshot", "ada/face.png"),
        ("simulate --ticks 1 --player ada --record", "ada/../ada/animation.cfg"),
        ("simulate --ticks 1 --assets game --record", "game/p.pk3"),
        ("simulate --ticks 1 --assets game --screenshot", "game/textures/arena/floor.png"),
        ("simulate --ticks 1 --player game/p.pk3/zed --record", "game/p.pk3"),
        ("simulate armed.toml --ticks 1 --record", "gun.md3"),
        ("simulate armed.toml --ticks 1 --record", "armed.toml"),
        ("simulate armed.toml --ticks 1 --assets game --screenshot", "game/art/skin.png"),
        ("simulate later.toml --ticks 1 --screenshot", "ada/face.png"),
        ("render gun.md3 --assets game --out", "game/art/skin.png"),
        ("export gun.md3 --out", "gun_flash.md3"),
    ] {
        let before = fs::read(folder.path(input)).unwrap();
        assert_mentions(&folder.exits(1, &format!("{arguments} {input}")).1, &[input, "is an input"]);
        assert_eq!(fs::read(folder.path(input)).unwrap(), before, "{arguments}");
    }
    // What was not read is replaced as usual.
    folder.exits(0, "simulate --ticks 1 --size 64x64 --screenshot ada/face.png");
    assert_eq!(folder.image("ada/face.png").width(), 64);
}

#[test]
fn a_file_of_another_kind_is_never_replaced() {
    let folder = Folder::new();
    folder.write("biped.gltf", include_str!("../released/0.2.0/biped.gltf"));
    folder.write_player("mod/models/players/vanguard");
    let level = "version = 1\n# hours of work, and no\n# [recording]\n";
    for (arguments, name, kind) in [
        ("simulate --ticks 1 --record", "level.toml", "a recording"),
        ("play --record", "level.toml", "a recording"),
        ("simulate --ticks 1 --screenshot", "a.png", "a picture"),
        ("render wisp --out", "a.tga", "a picture"),
        ("export wisp --out", "a.glb", "a glTF file"),
        ("export models/weapons2/pulser/pulser.md3 --out", "a.md3", "an MD3"),
        ("pack mod --out", "a.pk3", "a pk3"),
        ("import biped.gltf --out", "a.pk3", "a pk3"),
    ] {
        folder.write(name, level);
        assert_mentions(
            &folder.exits(1, &format!("{arguments} {name}")).1,
            &[name, &format!("is not {kind}")],
        );
        assert_eq!(folder.text(name), level, "{arguments}");
    }
}

#[test]
fn one_file_for_two_outputs_and_a_read_only_one_are_refused() {
    let folder = Folder::new();
    assert_mentions(
        &folder.exits(1, "simulate --ticks 1 --record x.png --screenshot ./x.png").1,
        &["x.png", "two outputs"],
    );
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);

    for (arguments, name) in [
        ("simulate --ticks 1 --record", "a.toml"),
        ("render wisp --out", "a.png"),
        ("export wisp --force --out", "a.glb"),
    ] {
        folder.write(name, "kept");
        let mut permissions = folder.path(name).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(name), permissions).unwrap();
        assert_mentions(&folder.exits(1, &format!("{arguments} {name}")).1, &[name, "read-only"]);
        assert_eq!(fs::read(folder.path(name)).unwrap(), b"kept");
    }
}

#[test]
fn names_from_files_never_reach_the_terminal_raw() {
    const NAME: &str = "a\u{1b}[2j\nerror: forged\u{9b}\u{202e}z";
    let folder = Folder::new();
    let model = (format!("models/{NAME}.md3"), squares(&[(NAME, 0.0)]).to_bytes());
    folder.write_pk3("p.pk3", player_files("wisp", NAME).chain([model.clone()]));
    folder.write("m.md3", model.1);
    let quoted = toml::Value::from(NAME);
    let recording = format!(
        "program = {quoted}\nassets = [{quoted}]\nfingerprint = '0'\nlast_tick = 1\nhash = '0000000000000000'"
    );
    folder.write("r.toml", format!("version = 1\n[[actor]]\nmodel = {quoted}\n[recording]\n{recording}\n"));
    folder.write("key.toml", format!("version = 1\n{} = 1\n", serde_json::to_string(NAME).unwrap()));
    for (code, arguments) in [
        (0, "info p.pk3 --legs 9999"),
        (0, "info m.md3"),
        (0, "info m.md3 --json"),
        (0, "list --assets p.pk3"),
        (0, "list --assets p.pk3 --json"),
        (0, "check m.md3"),
        (0, "check m.md3 --json"),
        (0, "export m.md3 --out m.glb"),
        (0, "render m.md3 --size 8x8 --out m.png"),
        (0, "simulate r.toml"),
        (1, "simulate key.toml"),
        (1, "info NAME"),
        (2, "list NAME"),
    ] {
        let mut command = folder.command(arguments.trim_end_matches("NAME"));
        command.args(arguments.ends_with("NAME").then_some(NAME));
        let (stdout, stderr) = exited(code, command.output().unwrap());
        let text = stdout + &stderr;
        assert!(text.contains("forged"), "{arguments}: {text}");
        assert!(
            !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !text.contains("\nerror: forged"),
            "{arguments}: {text:?}"
        );
    }
    assert_eq!(folder.json("info m.md3")["surfaces"][0]["name"], NAME);
}

#[test]
fn images_past_the_budget_are_scaled_down_with_a_warning() {
    // Run-length TGAs of 4096 x 4096 in one grey: 85 MiB each once loaded.
    let header = [0, 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 16, 0, 16, 8, 0];
    let (folder, image) =
        (Folder::new(), [&header[..], &[255, 90].repeat(4096 * 4096 / 128), &[0; 1 << 14]].concat());
    let names = ["a.tga", "b.tga", "c.tga", "d.tga"];
    names.iter().for_each(|name| folder.write(name, &image));
    folder.write("small.png", fs::read(bundled("models/players/wisp/default.png")).unwrap());
    let surfaces: Vec<_> = names.into_iter().chain(["small.png"]).map(|name| (name, 0.0)).collect();
    folder.write("m.md3", squares(&surfaces).to_bytes());
    let warnings = folder.exits(0, "render m.md3 --size 64x64 --out m.png").1;
    assert_mentions(&warnings, &["a.tga", "d.tga", "from 4096 x 4096 to 2048 x 2048", "256 MiB"]);
    assert_eq!(warnings.lines().count(), 4, "{warnings}");
}
