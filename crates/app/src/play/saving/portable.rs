//! A scene on its way to a file. Its paths are written as they lead from that file, so the two can move together.

use std::collections::HashMap;
use std::io;
use std::path::{Component, Path, PathBuf};

use arena::Scene;
use md3::disk;

use crate::platform::error::{Error, Result};
use crate::platform::files;
use crate::platform::output::Output;

/// A scene, and where on disk the things that it names lie.
pub(crate) struct Portable {
    scene: Scene,
    assets: Vec<PathBuf>,
    /// By each model's name in the scene. `None` is a name in the assets.
    models: HashMap<String, Option<PathBuf>>,
}

impl Portable {
    pub fn new(scene: Scene, assets: Vec<PathBuf>, models: HashMap<String, Option<PathBuf>>) -> Self {
        Self { scene, assets, models }
    }

    /// What the scene is called, with no folder or extension.
    pub fn name(&self) -> &str {
        let file = self.scene.label.rsplit(['/', '\\']).next().unwrap_or_default();
        file.split('.').find(|part| !part.is_empty()).unwrap_or("arena")
    }

    pub(super) fn write_to(&self, file: &mut Output) -> Result<()> {
        let text = self.text_for(&file.path)?;
        file.write(text.as_bytes())
    }

    /// The text to save as `file`.
    pub fn text_for(&self, file: &Path) -> Result<String> {
        let folder = files::resolve_folder_of(file).map_err(|error| Error::in_file(file, error))?;
        let folder = folder.parent().unwrap_or(&folder);
        let mut renamed = HashMap::new();
        for (name, path) in &self.models {
            if let Some(path) = path {
                renamed.insert(name, name_from(folder, path));
            }
        }

        let mut scene = self.scene.clone();
        for name in scene.model_names_mut() {
            if let Some(path) = renamed.get(name) {
                *name = path.clone()?;
            }
        }
        scene.set_asset_paths(self.assets.iter().map(|path| name_from(folder, path)).collect::<Result<_>>()?);
        scene.to_toml().map_err(Error::new)
    }
}

/// The way from a resolved `folder` to `path`, as text that starts with `.` or `..` and suits any system.
fn name_from(folder: &Path, path: &Path) -> Result<String> {
    let way = shortest_way(folder, path).map_err(|error| Error::in_file(path, error))?;
    let not_text = || Error::in_file(&way, "this path is not UTF-8, so a scene cannot name it; rename it");
    Ok(way.to_str().ok_or_else(not_text)?.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// A link beside the file should stay a link, and one above them both should not be gone round. So both the path as
/// it was given and the one that it resolves to are tried.
fn shortest_way(folder: &Path, path: &Path) -> io::Result<PathBuf> {
    let resolved = way_between(folder, &files::resolve(path)?);
    let given = disk::absolute(path)?;
    if given.components().any(|part| part == Component::ParentDir) {
        return Ok(resolved);
    }
    let given = way_between(folder, &given);
    let climbs = |way: &Path| way.components().filter(|part| *part == Component::ParentDir).count();
    Ok(if !given.has_root() && climbs(&given) <= climbs(&resolved) { given } else { resolved })
}

/// Both are absolute. With no way between them, as between two drives, the result is `path` itself.
fn way_between(folder: &Path, path: &Path) -> PathBuf {
    let way = pathdiff::diff_paths(path, folder).unwrap_or_else(|| path.into());
    if way.starts_with("..") { way } else { Path::new(".").join(way).components().collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_from_the_folder_and_is_never_taken_for_a_name_in_the_assets() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        let from = |folder: &str, path: &str| name_from(&root.join(folder), &root.join(path)).unwrap();
        assert_eq!(from("a", "a/wisp"), "./wisp");
        assert_eq!(from("a", "a"), ".");
        assert_eq!(from("a/b", "a/c/pack.pk3/zed"), "../c/pack.pk3/zed");
        assert_eq!(from("a/b", "a/b/../../c"), "../../c");
    }

    #[test]
    #[cfg(unix)]
    fn links_never_make_the_way_longer() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        std::fs::create_dir_all(root.join("project/game")).unwrap();
        std::fs::create_dir(root.join("far")).unwrap();
        std::os::unix::fs::symlink(root.join("far"), root.join("project/near")).unwrap();
        std::os::unix::fs::symlink(root.join("project"), root.join("shortcut")).unwrap();
        let from_project = |path: &str| name_from(&root.join("project"), &root.join(path)).unwrap();
        assert_eq!(from_project("project/near"), "./near");
        assert_eq!(from_project("shortcut/game"), "./game");
    }
}
