//! The two promises: what was written against a release still runs, and what it stored still opens whole.
//!
//! `tests/released/VERSION` holds a program for each release, files that it read or wrote, and its JSON for them.

use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, assert_mentions, bundled, exited};

#[path = "../released/0.1.0/program.rs"]
mod program_0_1_0;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.0");

fn stored(name: &str) -> String {
    std::fs::read_to_string(Path::new(RELEASE).join(name)).unwrap()
}

/// Runs among the release's files, and returns stdout and stderr.
fn run(arguments: &str, out: Option<&Path>) -> (String, String) {
    let folder = Folder::new();
    exited(0, folder.command(arguments).args(out).current_dir(RELEASE).output().unwrap())
}

/// Every field of `old` must be in `new`, with the same value. Numbers may differ by rounding, and hashes at will.
#[track_caller]
fn assert_still_holds(new: &Value, old: &Value, place: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (key, old) in old.iter().filter(|(key, _)| *key != "hash") {
                assert_still_holds(new.get(key).unwrap_or(&Value::Null), old, &format!("{place}.{key}"));
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            (0..old.len()).for_each(|i| assert_still_holds(&new[i], &old[i], &format!("{place}[{i}]")));
        }
        (Value::Number(a), Value::Number(b)) if (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 0.05 => {}
        _ => assert_eq!(new, old, "{place}"),
    }
}

#[test]
fn a_program_written_against_the_first_release_runs() {
    program_0_1_0::main(&bundled("")).unwrap();
}

#[test]
fn its_files_give_what_they_gave_then() {
    for (arguments, expected) in [
        ("simulate scene.toml --ticks 120 --json", "state.json"),
        ("simulate recording.toml --json", "state.json"),
        ("info player.txt --legs 20.5 --torso 30 --json", "player.json"),
    ] {
        let [new, mut old]: [Value; 2] =
            [run(arguments, None).0, stored(expected)].map(|text| serde_json::from_str(&text).unwrap());
        // What bots and wanderers decide may change with the version. They are far from the first two actors.
        for wanderer in old.get_mut("actors").and_then(Value::as_array_mut).into_iter().flatten().skip(2) {
            *wanderer = serde_json::json!({});
        }
        // Where the muzzle is may change too, with how the torso takes aim.
        for projectile in old.get_mut("projectiles").and_then(Value::as_array_mut).into_iter().flatten() {
            projectile.as_object_mut().unwrap().remove("position");
        }
        assert_still_holds(&new, &old, arguments);
    }
    assert_eq!(run("check player.txt --json", None).0, "{\"findings\":[]}\n");
}

#[test]
fn its_recording_names_its_version_and_is_recorded_again_with_nothing_lost() {
    let folder = Folder::new();
    let warnings = run("simulate recording.toml --record", Some(&folder.path("again.toml"))).1;
    assert_mentions(&warnings, &["recorded by version 0.1.0"]);
    assert!(!warnings.contains("models differ"), "{warnings}");
    let again = std::fs::read_to_string(folder.path("again.toml")).unwrap();
    let [mut again, mut old] =
        [again, stored("recording.toml")].map(|text| text.parse::<toml::Table>().unwrap());
    assert_eq!(
        again.remove("recording").unwrap()["last_tick"],
        old.remove("recording").unwrap()["last_tick"]
    );
    assert_eq!(again, old);
}
