//! Which game folder a path on disk is in.

use std::path::{Component, Path, PathBuf};

use crate::{
    GameFiles, Model, Skin,
    assets::{
        dialect::{cube, modeldef::is_modeldef},
        files::{
            FileRef,
            disk::{self, entries, file_name, or_current, parent},
            name::{join, normalize, split, split_extension},
        },
        player::{CUBE_CONFIG, skin_of_file},
    },
};

/// How far above a model its MODELDEF, or what its `md3.cfg` names, may be.
const MAX_LEVELS_UP: usize = 4;
/// How many models and skins are asked where they belong.
const MAX_FILES_ASKED: usize = 4;
/// How many folders are searched for those files. The search may start in a home directory.
const MAX_FOLDERS_SEARCHED: usize = 32;

/// Folders in `models` whose names only a game would choose. Any name that ends in `players` counts too.
const GAMES_MODEL_FOLDERS: [&str; 4] = ["mapobjects", "powerups", "weaphits", "weapons2"];
/// What games call their own game folders.
const GAME_FOLDER_NAMES: [&str; 4] = ["baseoa", "baseq3", "missionpack", "packages"];
/// The folders at the top of a game folder.
const TOP_FOLDERS: [&str; 14] = [
    "botfiles",
    "env",
    "gfx",
    "icons",
    "levelshots",
    "maps",
    "menu",
    "models",
    "music",
    "progs",
    "scripts",
    "sound",
    "sprites",
    "textures",
];

/// A folder on disk, split into its game folder and the path from there.
///
/// The game folder is the first of these that there is:
///
/// 1. The folder above the nearest `models`, if that is a game's `models` and does not merely share the name. It is
///    a game's if the path goes on into a folder such as `players` or `weapons2`; if pk3s or shader scripts lie
///    beside it; or if the models and skins in the folder name paths that lead from there. With nothing to go
///    by, it is a game's if no other kind of folder lies beside it.
/// 2. The folder above a `progs` close by.
/// 3. The folder that holds a MODELDEF close by, or that the paths in an `md3.cfg` lead up to.
/// 4. The folder itself. One that holds a `models` folder is always its own game folder.
///
/// ```
/// let place = md3::GamePath::of("home/models/mod/models/players/Ada");
/// assert_eq!(place.root, std::path::Path::new("home/models/mod"));
/// assert_eq!(place.name(), "models/players/ada");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GamePath {
    /// The game folder.
    pub root: PathBuf,
    /// The path from `root` to the folder, spelt as on disk. It is empty if the folder is its own game folder.
    pub inside: PathBuf,
}

impl GamePath {
    /// Finds the game folder of the files in `folder`, which need not exist yet.
    pub fn of(folder: impl AsRef<Path>) -> Self {
        let typed = or_current(folder.as_ref());
        let own = Self { root: typed.into(), inside: PathBuf::new() };
        if holds_models(typed) {
            return own;
        }
        let resolved = resolved(typed);
        let rules = [above_models, above_progs, with_modeldef, of_cube_config];
        // The path as typed comes first, so that messages use the user's own words.
        let apply = |rule| Self::by_rule(typed, rule).or_else(|| Self::by_rule(resolved.as_ref()?, rule));
        rules.into_iter().find_map(apply).unwrap_or(own)
    }

    /// The folder's name among the game files: in lower case, with forward slashes.
    pub fn name(&self) -> String {
        normalize(&self.inside.to_string_lossy()).unwrap_or_default()
    }

    /// The name among the game files of a file in the folder.
    pub(crate) fn name_of(&self, file: &Path) -> String {
        join(&self.name(), &file_name(file))
    }

    fn by_rule(folder: &Path, find_root: fn(&Path) -> Option<&Path>) -> Option<Self> {
        let root = find_root(folder)?;
        let inside = folder.strip_prefix(root).ok()?;
        let goes_up = inside.components().any(|part| part == Component::ParentDir);
        (!goes_up).then(|| Self { root: or_current(root).into(), inside: inside.into() })
    }

    /// Mounts the game folder. A `.pk3dir` comes with the rest of its game, which may hold its scripts.
    pub(crate) fn mount_in(&self, files: &mut GameFiles) -> Result<(), crate::Error> {
        if file_name(&self.root).ends_with(".pk3dir") {
            files.mount(Path::new(".").join(parent(&self.root)))?;
        }
        files.mount(&self.root)
    }
}

/// Whether a folder holds what game folders do: pk3s, or a `models`, `scripts` or `textures` folder.
pub fn is_game_folder(folder: impl AsRef<Path>) -> bool {
    entries(folder.as_ref()).any(|entry| {
        let name = file_name(&entry);
        is_pack(&name) || ["models", "scripts", "textures"].contains(&name.as_str())
    })
}

/// The absolute path, with links followed as far as it exists.
fn resolved(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().find_map(|above| {
        let mut path = disk::canonicalize(or_current(above)).ok()?;
        path.extend(folder.strip_prefix(above).ok()?);
        Some(path)
    })
}

fn holds_models(folder: &Path) -> bool {
    entries(folder).any(|entry| file_name(&entry) == "models" && disk::is_dir(&entry))
}

fn is_pack(name: &str) -> bool {
    matches!(split_extension(name).1, "pk3" | "pk3dir")
}

fn above_models(folder: &Path) -> Option<&Path> {
    let models = folder.ancestors().find(|path| file_name(path) == "models")?;
    let root = models.parent()?;
    let is_in_another = folder.ancestors().take_while(|path| *path != models).any(holds_models);
    if is_in_another {
        return None;
    }
    let is_games = leads_into_games_folder(models, folder)
        || is_plainly_a_game(root)
        || files_belong_in(root, folder).unwrap_or_else(|| is_bare_game(models, folder));
    is_games.then_some(root)
}

/// Whether `folder` is in `models/players` or the like, or is a `models` that holds such a folder.
fn leads_into_games_folder(models: &Path, folder: &Path) -> bool {
    let is_games = |path: &Path| {
        let name = file_name(path);
        name.ends_with("players") || GAMES_MODEL_FOLDERS.contains(&name.as_str())
    };
    match folder.ancestors().find(|path| path.parent() == Some(models)) {
        Some(inner) => is_games(inner),
        None => entries(models).any(|inner| is_games(&inner)),
    }
}

/// Whether a folder has a name or holds a file that only a game folder would.
fn is_plainly_a_game(root: &Path) -> bool {
    let is_script = |file: PathBuf| file_name(&file).ends_with(".shader");
    let marks_a_game = |entry: PathBuf| match file_name(&entry).as_str() {
        "scripts" => entries(&entry).any(is_script),
        name => is_pack(name) || is_modeldef(name) || name == "progs.dat",
    };
    let name = file_name(root);
    is_pack(&name) || GAME_FOLDER_NAMES.contains(&name.as_str()) || entries(root).any(marks_a_game)
}

/// Whether the paths that the files under `folder` name lead from `root`. `None` if they do not tell.
fn files_belong_in(root: &Path, folder: &Path) -> Option<bool> {
    let names: Vec<String> = entries(folder).map(|entry| file_name(&entry)).collect();
    if names.iter().any(|name| name == CUBE_CONFIG) {
        return Some(true);
    }
    let mut paths: Vec<String> = some_models_and_skins(folder).iter().flat_map(material_names).collect();
    if paths.iter().any(|path| disk::is_file(root.join(path)) && !disk::is_file(folder.join(path))) {
        return Some(true);
    }
    // An image may be missing, or have another extension, so the folder that it is named in tells too.
    paths.retain(|path| path.starts_with("models/") || path.starts_with("textures/"));
    let around = GameFiles::new().loose(or_current(root)).ok()?;
    if paths.iter().any(|path| !around.names_in(split(path).0, 0).is_empty()) {
        return Some(true);
    }
    // A player that is not in a folder of players is a loose one, unless its skins have just said otherwise.
    let holds_player = names.iter().any(|name| name == "lower.md3" || skin_of_file(name).is_some());
    holds_player.then_some(false)
}

/// The first few models and skins under `folder`, nearest first.
fn some_models_and_skins(folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_owned()];
    let mut found = Vec::new();
    let mut searched = 0;
    while searched < folders.len().min(MAX_FOLDERS_SEARCHED) && found.len() < MAX_FILES_ASKED {
        let mut inside: Vec<PathBuf> = entries(&folders[searched]).collect();
        inside.sort();
        for path in inside {
            if matches!(split_extension(&file_name(&path)).1, "md3" | "skin") {
                found.push(path);
            } else if disk::is_dir(&path) {
                folders.push(path);
            }
        }
        searched += 1;
    }
    found.truncate(MAX_FILES_ASKED);
    found
}

/// The normalised names of the materials in a model or a skin. A file that cannot be read names none.
fn material_names(path: impl AsRef<Path>) -> Vec<String> {
    let bytes = FileRef::on_disk(path.as_ref()).read().unwrap_or_default();
    if file_name(path.as_ref()).ends_with(".skin") {
        let skin = Skin::parse(bytes).unwrap_or_default();
        return skin.entries().filter_map(|(_, material)| normalize(material)).collect();
    }
    let Ok(model) = Model::parse(&bytes) else { return Vec::new() };
    model.surfaces().iter().filter_map(|surface| normalize(surface.shader())).collect()
}

/// Whether `folder` looks like a place in a new game folder, which holds only the folders that games have.
fn is_bare_game(models: &Path, folder: &Path) -> bool {
    let is_foreign_folder = |entry: PathBuf| {
        let name = file_name(&entry);
        disk::is_dir(&entry) && !name.starts_with('.') && !TOP_FOLDERS.contains(&name.as_str())
    };
    let holds_scripts = entries(folder).any(|entry| file_name(&entry) == "scripts");
    folder != models && !holds_scripts && !entries(parent(models)).any(is_foreign_folder)
}

/// `progs` is a common name for other things, so it counts only close by.
fn above_progs(folder: &Path) -> Option<&Path> {
    folder.ancestors().take(2).find(|path| file_name(path) == "progs")?.parent()
}

fn with_modeldef(folder: &Path) -> Option<&Path> {
    let holds_one =
        |path: &&Path| entries(path).any(|file| is_modeldef(&file_name(&file)) && disk::is_file(&file));
    folder.ancestors().take(MAX_LEVELS_UP).find(holds_one)
}

fn of_cube_config(folder: &Path) -> Option<&Path> {
    let levels = cube::levels_up(&FileRef::on_disk(&folder.join(CUBE_CONFIG)));
    folder.ancestors().nth(levels).filter(|_| (1..=MAX_LEVELS_UP).contains(&levels))
}
