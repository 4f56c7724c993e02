//! Finds and reads scenes: files on disk, and those built into the program.

use std::io;
use std::path::{Path, PathBuf};

use arena::Scene;
use md3::disk;

use crate::content::bundled_files;
use crate::platform::error::{Error, Result};
use crate::platform::files;

pub(crate) const DEFAULT_SCENE: &str = "arena";

/// What stands for a bundled scene whatever the current folder holds.
pub(crate) fn path_of_bundled(name: &str) -> PathBuf {
    format!("bundled:{name}").into()
}

/// The bundled scene that `path` stands for. Its plain name does so if nothing of that name is on disk.
pub(crate) fn bundled_name(path: &Path) -> Option<String> {
    let is_named = |name: &String| path == path_of_bundled(name) || (path == name && is_absent(path));
    bundled_scenes().into_iter().find(is_named)
}

/// Reads a scene file or, if there is nothing of that name on disk, the bundled scene. `None` is the default one.
pub(crate) fn open_scene(path: Option<&Path>) -> Result<Scene> {
    let Some(path) = path else { return open_bundled(DEFAULT_SCENE) };
    if let Some(name) = bundled_name(path) {
        return open_bundled(&name);
    }
    let label = path.display().to_string();
    let error = match read_bytes(path) {
        Ok(bytes) => return Scene::from_bytes(&bytes, &label).map_err(Error::new),
        Err(error) => error,
    };
    let mut cause = format!("cannot read the scene: {error}");
    if is_absent(path) {
        let name =
            label.trim_start_matches("assets/").trim_start_matches("scenes/").trim_end_matches(".toml");
        match md3::suggest::nearest(name, bundled_scenes()) {
            Some(bundled) if bundled == name => return open_bundled(name),
            Some(bundled) => cause += &format!("; did you mean the bundled scene `{bundled}`?"),
            None => {}
        }
    }
    Err(Error::in_file(path, cause))
}

/// A folder, a broken link and a file that may not be read are all there.
fn is_absent(path: &Path) -> bool {
    disk::symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// Reads no more than it takes to know that a file is too long.
pub(super) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    files::read(path, Scene::MAX_BYTES + 1)
}

/// The scene in a file, if it holds one.
pub(super) fn scene_in(path: &Path) -> Option<Scene> {
    Scene::from_bytes(&read_bytes(path).ok()?, "").ok()
}

fn open_bundled(name: &str) -> Result<Scene> {
    let bytes = bundled_files().read(&format!("scenes/{name}.toml"))?;
    Scene::from_bytes(&bytes, &format!("{name}.toml")).map_err(Error::new)
}

/// Whether a FILE on the command line means a scene, on disk or bundled.
pub(crate) fn is_scene(path: &Path) -> bool {
    files::extension(path) == "toml" || bundled_name(path).is_some()
}

pub(crate) fn bundled_scenes() -> Vec<String> {
    let files = bundled_files();
    let names = files.names().filter_map(|file| file.strip_prefix("scenes/")?.strip_suffix(".toml"));
    names.map(String::from).collect()
}

/// The names of the scene files in the current folder, in order.
pub(crate) fn scenes_in_current_folder() -> Vec<String> {
    let name_of = |path: PathBuf| Some(path.file_name()?.to_str()?.to_owned());
    let mut names: Vec<String> = disk::entries(Path::new("")).filter_map(name_of).collect();
    names.retain(|name| name.ends_with(".toml") && starts_like_a_scene(Path::new(name)));
    names.sort();
    names
}

/// Other programs' TOML files have no whole number for a version, or have it further down.
fn starts_like_a_scene(path: &Path) -> bool {
    // Opening a pipe would wait for a writer.
    if !disk::is_file(path) {
        return false;
    }
    let start = files::read(path, 1024).unwrap_or_default();
    let text = String::from_utf8_lossy(&start).replace([' ', '\u{feff}'], "");
    text.lines().any(|line| line.starts_with("version=1"))
}
