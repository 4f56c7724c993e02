use std::collections::BTreeMap;
use std::fs;

use super::*;

const NOTHING: Replace = Replace::Nothing { advice: "ask" };
const ANYTHING: Replace = Replace::Anything { input: None };

/// Every file under `folder`, hidden ones too, with its text.
fn listing(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.insert(format!("{name}/"), String::new());
            files.extend(
                listing(&entry.path()).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)),
            );
        } else {
            files.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
    files
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

fn set_of<'a>(folder: &Path, files: &[(&str, &'a str)], replace: Replace) -> FileSet<'a> {
    let mut set = FileSet::new(&ReadLog::new());
    for (name, text) in files {
        set.add_inside(folder, name, text.as_bytes(), replace).unwrap();
    }
    set
}

#[test]
fn a_set_makes_replaces_and_removes_and_names_each_file() {
    let folder = folder_of(&[("old", "1"), ("same", "2"), ("stale", "3"), ("other", "4")]);
    let mut set =
        set_of(folder.path(), &[("a/b/new", "5"), ("a/c", "6"), ("old", "7"), ("same", "2")], ANYTHING);
    for name in ["stale", "old", "never-there"] {
        set.remove_inside(folder.path(), name, ANYTHING).unwrap();
    }
    let prefix = folder.path().join("").display().to_string();
    let report: Vec<String> =
        set.write().unwrap().iter().map(|file| file.to_string().replace(&prefix, "")).collect();
    assert_eq!(report, ["a/b/new", "a/c", "old (replaced)", "same (unchanged)", "stale (removed)"]);
    let expected = [
        ("a/", ""),
        ("a/b/", ""),
        ("a/b/new", "5"),
        ("a/c", "6"),
        ("old", "7"),
        ("other", "4"),
        ("same", "2"),
    ];
    assert_eq!(listing(folder.path()), expected.map(|(name, text)| (name.into(), text.into())).into());
}

#[test]
fn one_refusal_leaves_the_whole_folder_as_it_was() {
    let folder = folder_of(&[("painted", "mine")]);
    let before = listing(folder.path());
    let replacing = set_of(folder.path(), &[("a/new", "1"), ("painted", "2")], NOTHING);
    let mut removing = set_of(folder.path(), &[("a/new", "1")], NOTHING);
    removing.remove_inside(folder.path(), "painted", NOTHING).unwrap();
    for set in [replacing, removing] {
        assert!(set.write().unwrap_err().to_string().contains("painted: exists"));
        assert_eq!(listing(folder.path()), before);
    }
}

#[test]
fn a_step_that_fails_undoes_those_before_it() {
    let folder = folder_of(&[("old", "1"), ("stale", "2")]);
    let mut transaction = transaction::Transaction::default();
    transaction.write(&folder.path().join("old"), b"3").unwrap();
    transaction.write(&folder.path().join("a/new"), b"4").unwrap();
    transaction.remove(&folder.path().join("stale")).unwrap();
    transaction.remove(&folder.path().join("never-there")).unwrap();
    assert!(transaction.commit().unwrap_err().to_string().contains("never-there"));
    assert_eq!(listing(folder.path()), [("old".into(), "1".into()), ("stale".into(), "2".into())].into());
}

#[test]
fn a_named_file_is_replaced_only_if_it_is_of_the_kind() {
    let folder = folder_of(&[("model.md3", "IDP3 old"), ("notes.md3", "notes"), ("empty.md3", "")]);
    let write = |name: &str| {
        Output::open(&folder.path().join(name), Replace::Older(Kind::MD3), &ReadLog::new())?.write(b"IDP3")
    };
    write("model.md3").unwrap();
    write("empty.md3").unwrap();
    assert!(write("notes.md3").unwrap_err().to_string().contains("is not an MD3"));
    assert_eq!(listing(folder.path())["notes.md3"], "notes");
}

#[test]
fn a_file_is_written_again_until_another_program_changes_it() {
    let folder = folder_of(&[]);
    let path = folder.path().join("level");
    let mut output = Output::open(&path, NOTHING, &ReadLog::new()).unwrap();
    output.write(b"first").unwrap();
    output.write(b"second").unwrap();
    fs::write(&path, "second, edited").unwrap();
    assert!(output.write(b"third").unwrap_err().to_string().contains("changed by another program"));
    assert_eq!(fs::read(&path).unwrap(), b"second, edited");
}

#[test]
fn a_name_cannot_leave_its_folder_or_be_given_twice() {
    let folder = folder_of(&[]);
    for name in ["../out", "/out", "a/../../out"] {
        assert!(
            FileSet::new(&ReadLog::new()).add_inside(folder.path(), name, &b""[..], ANYTHING).is_err(),
            "{name}"
        );
    }
    let twice = set_of(folder.path(), &[("a/b", "1"), ("a/b", "2")], ANYTHING);
    assert!(twice.write().unwrap_err().to_string().contains("two outputs"));
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn an_input_is_kept_even_if_it_is_read_after_the_output_is_opened() {
    let folder = folder_of(&[("model.md3", "IDP3 old")]);
    let path = folder.path().join("model.md3");
    let reads = ReadLog::new();
    let mut output = Output::open(&path, Replace::Older(Kind::MD3), &reads).unwrap();
    let mut set = FileSet::new(&reads);
    set.add_inside(folder.path(), "model.md3", &b"IDP3"[..], ANYTHING).unwrap();

    reads.note(&folder.path().join("./model.md3"));
    assert!(output.write(b"IDP3").unwrap_err().to_string().contains("is an input"));
    assert!(set.write().unwrap_err().to_string().contains("is an input"));
    assert_eq!(fs::read(&path).unwrap(), b"IDP3 old");
}
