//! A recording replays to the same state, wherever it is saved and whatever its models are called.

use serde_json::Value;

use crate::support::{Folder, assert_mentions, exited, player_files};

const MOVING: &str = "control = 'player'\n[[input]]\ntick = 3\nhold = ['up', 'fire']\n";

/// Records into `elsewhere/`, replays, and returns the state and the replay's warnings.
#[track_caller]
fn replayed(folder: &Folder, arguments: &str) -> (Value, String) {
    folder.write("elsewhere/tape.toml", "");
    let played = folder.json(&format!("simulate {arguments} --ticks 90 --record elsewhere/tape.toml"));
    let (replayed, warnings) = folder.exits(0, "simulate elsewhere/tape.toml --json");
    assert_eq!(serde_json::from_str::<Value>(&replayed).unwrap(), played, "{arguments}: {warnings}");
    assert_eq!(
        folder.json(&format!("simulate {arguments} --ticks 90")),
        played,
        "recording changed the game"
    );
    (played, warnings)
}

fn write_as(folder: &Folder, player: &str, place: &str) {
    for (path, bytes) in player_files(player, "") {
        folder.write(&path.replacen("models/players/", place, 1), bytes);
    }
}

#[test]
fn a_model_on_disk_replays_however_its_path_was_spelt() {
    let folder = Folder::new();
    write_as(&folder, "bastion", "sub/Mods/Zed");
    folder.write_pk3("sub/Pack.pk3", player_files("bastion", "zed"));
    folder.write("sub/s.toml", format!("version = 1\n[[actor]]\nmodel = 'bastion'\n{MOVING}"));
    let expected = folder.json("simulate sub/s.toml --ticks 90");
    for model in ["Mods/Zed", "mods/zed", "Mods\\Zed", "./mods/ZED/blue", "../sub/pack.pk3/zed"] {
        folder.write("sub/s.toml", format!("version = 1\n[[actor]]\nmodel = '{model}'\n{MOVING}"));
        assert_eq!(replayed(&folder, "sub/s.toml"), (expected.clone(), String::new()), "{model}");
        folder.write("sub/s.toml", format!("version = 1\n[[event]]\ntick = 5\nplayer = '{model}'\n"));
        assert_eq!(replayed(&folder, "sub/s.toml").1, "", "{model}");
    }
    assert_eq!(replayed(&folder, "--player sub/mods/zed").1, "");
}

#[test]
fn folders_beside_a_recording_do_not_stand_in_for_its_assets() {
    let folder = Folder::new();
    for name in ["wisp", "vanguard"] {
        write_as(&folder, "bastion", &format!("elsewhere/{name}"));
    }
    folder.write("s.toml", format!("version = 1\nbots = 6\n[[actor]]\nmodel = 'wisp'\n[[actor]]\n{MOVING}"));
    assert_eq!(replayed(&folder, "s.toml").1, "");
}

#[test]
fn bots_pass_over_a_broken_player_in_the_replay_too() {
    let folder = Folder::new();
    write_as(&folder, "wisp", "game/models/players/ada");
    write_as(&folder, "bastion", "game/models/players/bob");
    folder.write("game/models/players/ada/lower.md3", "IDP3");
    let warnings = replayed(&folder, "--assets game --bots 8").1;
    assert!(warnings.contains("bots do without") && !warnings.contains("differ"), "{warnings}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_a_recording_cannot_hold_is_refused_before_the_game() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    write_as(&folder, "wisp", "game/ada");
    let latin = folder.path("").join(std::ffi::OsStr::from_bytes(b"caf\xe9"));
    std::fs::rename(folder.path("game"), &latin).unwrap();
    for flags in ["--assets .", "--player ada"] {
        let run = |more: &str| {
            folder.command(&format!("simulate {flags} {more}")).current_dir(&latin).output().unwrap()
        };
        assert_mentions(&exited(1, run("--ticks 999999999 --record ../r.toml")).1, &["caf", "not UTF-8"]);
        // From inside that folder, the paths need not name it.
        exited(0, run("--ticks 1 --record r.toml"));
        assert_eq!(exited(0, folder.command("simulate r.toml").current_dir(&latin).output().unwrap()).1, "");
    }
}

#[test]
fn a_replay_says_when_it_differs() {
    let folder = Folder::new();
    replayed(&folder, "--bots 4");
    assert_mentions(
        &folder.exits(0, "simulate elsewhere/tape.toml --seed 5").1,
        &["tape.toml", "hash", "differs"],
    );
}

#[test]
fn a_recording_names_no_folder_above_it_and_moves_with_its_models() {
    let folder = Folder::new();
    write_as(&folder, "wisp", "home/game/models/players/zed");
    write_as(&folder, "bastion", "home/tapes/wisp");
    folder.write_pk3("home/Pack.pk3", player_files("bastion", "ada"));
    let actors =
        "[[actor]]\nmodel = 'Pack.pk3/ada'\n[[actor]]\nmodel = 'tapes/wisp'\n[[actor]]\nmodel = 'wisp'\n";
    folder.write("home/s.toml", format!("version = 1\n{actors}"));
    let played = folder
        .json("simulate home/s.toml --assets home/game --player zed --ticks 9 --record home/tapes/a.toml");
    let text = folder.text("home/tapes/a.toml");
    assert!(!text.contains("home") && !text.contains("\"/"), "{text}");

    std::fs::rename(folder.path("home"), folder.path("moved")).unwrap();
    // Recorded again elsewhere, its paths lead from there.
    for arguments in ["moved/tapes/a.toml --record b.toml", "b.toml"] {
        let (state, warnings) = folder.exits(0, &format!("simulate {arguments} --json"));
        assert_eq!(
            (serde_json::from_str::<Value>(&state).unwrap(), warnings),
            (played.clone(), String::new())
        );
    }
}

#[test]
fn the_full_paths_of_an_older_recording_still_open() {
    let folder = Folder::new();
    write_as(&folder, "bastion", "ada");
    write_as(&folder, "wisp", "game/models/players/zed");
    let played = folder.json("simulate --assets game --player ada --ticks 9 --record a.toml");
    let in_full = folder.path("").display().to_string().replace('\\', "/");
    folder.write("elsewhere/a.toml", folder.text("a.toml").replace("\"./", &format!("\"{in_full}")));
    assert_eq!(folder.json("simulate elsewhere/a.toml"), played);
}
