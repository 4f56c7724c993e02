//! The disk that stands in for a browser's, against a real one that holds the same files.

#[path = "../../src/assets/files/disk/memory.rs"]
mod memory;

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    time::SystemTime,
};

/// Names that sort round one another differently as text and as paths.
const NAMES: [&str; 5] = ["a", "a b", "a.md3", "a0", "B"];

/// What a disk says of a path: a file's bytes, or a folder's entries.
#[derive(Debug, PartialEq)]
enum Found {
    Nothing,
    File(Vec<u8>),
    Folder(Vec<PathBuf>),
}

fn on_disk(path: &Path) -> Found {
    if let Ok(entries) = path.read_dir() {
        let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        return Found::Folder(paths);
    }
    fs::read(path).map_or(Found::Nothing, Found::File)
}

fn in_memory(path: &Path) -> Found {
    let Ok(metadata) = memory::symlink_metadata(path) else {
        assert!(memory::open(path).is_err() && memory::read_dir(path).is_err());
        return Found::Nothing;
    };
    if metadata.is_dir() {
        assert!(memory::open(path).is_err() && !metadata.is_file());
        return Found::Folder(memory::read_dir(path).unwrap().map(Result::unwrap).collect());
    }
    let mut bytes = Vec::new();
    memory::open(path).unwrap().read_to_end(&mut bytes).unwrap();
    assert_eq!([metadata.len(), memory::bytes_under(path)], [bytes.len() as u64; 2]);
    assert!(metadata.modified().is_ok() && memory::read_dir(path).is_err());
    Found::File(bytes)
}

/// Removes what is at `path`, and then each folder that this leaves empty.
fn remove_from_disk(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    for folder in path.ancestors().skip(1).take(3) {
        let _ = fs::remove_dir(folder);
    }
}

#[test]
fn it_answers_as_a_real_disk_does_through_random_changes() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    fs::write(root.join("kept"), "").unwrap();
    memory::put(root.join("kept"), Vec::new(), SystemTime::now());

    let mut random = fastrand::Rng::with_seed(1);
    let mut any_path =
        || -> PathBuf { (0..random.usize(1..4)).map(|_| NAMES[random.usize(..NAMES.len())]).collect() };
    for step in 0..500 {
        let path = root.join(any_path());
        remove_from_disk(&path);
        if step % 4 == 0 {
            memory::remove(&path);
        } else {
            for above in path.ancestors().filter(|above| above.starts_with(&root) && above.is_file()) {
                fs::remove_file(above).unwrap();
            }
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, step.to_string()).unwrap();
            memory::put(&path, step.to_string().into(), SystemTime::now());
        }
        for asked in [root.clone(), root.join(any_path()), root.join(".").join(any_path())] {
            assert_eq!(in_memory(&asked), on_disk(&asked), "step {step}: {}", asked.display());
            assert_eq!(memory::canonicalize(&asked).ok(), asked.canonicalize().ok());
        }
    }
}

#[test]
fn the_current_folder_is_the_root_and_no_path_leaves_it() {
    memory::put("../../pack/./x.md3", vec![1], SystemTime::now());
    assert_eq!(memory::canonicalize("other/../pack/x.md3").unwrap(), Path::new("/pack/x.md3"));
    assert_eq!(memory::absolute("./pack").unwrap(), Path::new("/pack"));
    assert_eq!(in_memory(Path::new("pack")), Found::Folder(vec!["pack/x.md3".into()]));
    assert_eq!(in_memory(Path::new("")), Found::Nothing);
}
