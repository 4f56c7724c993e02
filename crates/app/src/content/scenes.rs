//! Scene files on disk, and those in the program.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use arena::Scene;

use super::bundled_files;
use crate::platform::error::{Error, Result};

const DEFAULT_SCENE: &str = "arena";

/// Reads a scene file or, if there is no such file, the bundled scene of that name.
pub(crate) fn open_scene(path: Option<&Path>) -> Result<Scene> {
    let Some(path) = path else { return bundled(DEFAULT_SCENE) };
    crate::platform::files::note_read(path);
    let (label, mut bytes) = (path.display().to_string(), Vec::new());
    let read =
        File::open(path).and_then(|file| file.take(Scene::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    let Err(error) = read else { return Scene::from_bytes(&bytes, &label).map_err(Error::new) };

    let name = label.trim_start_matches("assets/").trim_start_matches("scenes/").trim_end_matches(".toml");
    let files = bundled_files();
    let names = files.names().filter_map(|file| file.strip_prefix("scenes/")?.strip_suffix(".toml"));
    let likeness = |known: &&str| strsim::damerau_levenshtein(known, name);
    match names.min_by_key(likeness).filter(|nearest| likeness(nearest) <= nearest.len() / 2) {
        Some(nearest) if nearest == name => bundled(name),
        nearest => {
            let advice = nearest.map(|nearest| format!("; did you mean the bundled scene `{nearest}`?"));
            Err(Error::in_file(path, format!("cannot read the scene: {error}{}", advice.unwrap_or_default())))
        }
    }
}

/// Whether a FILE means a scene, on disk or bundled.
pub(crate) fn is_scene(path: &Path) -> bool {
    crate::platform::files::extension(path) == "toml"
        || (!path.exists() && bundled_files().contains(&format!("scenes/{}.toml", path.display())))
}

/// The names of the bundled scenes, and the scene files in the current folder.
pub(crate) fn scenes_at_hand() -> [Vec<String>; 2] {
    let files = bundled_files();
    let bundled =
        files.names().filter_map(|file| Some(file.strip_prefix("scenes/")?.strip_suffix(".toml")?.into()));
    // Other programs' TOML files have no whole number for a version, or have it further down.
    let is_scene = |name: &String| {
        let mut start = Vec::new();
        let read = Path::new(name).is_file()
            && File::open(name).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
        read && String::from_utf8_lossy(&start)
            .lines()
            .any(|line| line.replace(' ', "").trim_start_matches('\u{feff}').starts_with("version=1"))
    };
    let names = Path::new(".")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut own: Vec<_> = names.filter(|name| name.ends_with(".toml")).filter(is_scene).collect();
    own.sort();
    [bundled.collect(), own]
}

fn bundled(name: &str) -> Result<Scene> {
    let bytes = bundled_files().read(&format!("scenes/{name}.toml"))?;
    Scene::from_bytes(&bytes, &format!("{name}.toml")).map_err(Error::new)
}
