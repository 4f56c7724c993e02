//! `assets/` holds what the generator makes.

use std::fs;
use std::path::{Path, PathBuf};

use md3::GameFiles;

use crate::ASSETS;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets")
}

fn names() -> Vec<String> {
    GameFiles::open(folder()).unwrap().names().map(str::to_owned).collect()
}

#[test]
fn committed_files_equal_the_generated_ones() {
    // Images are compared decoded, since another version of the encoder may compress them differently.
    let pixels = |bytes: &[u8]| image::load_from_memory(bytes).unwrap().into_rgb8();
    for (name, generated) in ASSETS.files() {
        let committed =
            fs::read(folder().join(name)).unwrap_or_else(|error| panic!("assets/{name}: {error}"));
        let same = if name.ends_with(".png") {
            pixels(&committed) == pixels(generated)
        } else {
            committed == generated
        };
        assert!(same, "assets/{name} is out of date: run `just assets`");
    }
}

#[test]
fn only_scenes_are_not_generated() {
    let generated = |name: &str| ASSETS.files().any(|(path, _)| path.eq_ignore_ascii_case(name));
    let strays: Vec<_> =
        names().into_iter().filter(|name| !name.starts_with("scenes/") && !generated(name)).collect();
    assert!(strays.is_empty(), "the generator does not make {strays:?}");
}

#[test]
fn everything_fits_in_six_megabytes() {
    let files = GameFiles::open(folder()).unwrap();
    let bytes: usize = names().iter().map(|name| files.read(name).unwrap().len()).sum();
    assert!((1_000_000..6_000_000).contains(&bytes), "assets/ holds {bytes} bytes");
}
