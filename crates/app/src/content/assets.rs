//! The bundled game folder, with the user's on top.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use md3::disk::{self, entries};
use md3::{Asset, GameFiles, GamePath, Part, ReadLog, is_game_folder};

use crate::platform::error::{Error, Result};
use crate::platform::files::extension;
use crate::platform::jobs::Progress;
use crate::platform::terminal;

static BUNDLED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/../../assets");
pub(crate) const DEFAULT_PLAYER: &str = "vanguard";
pub(crate) const DEFAULT_WEAPON: &str = "models/weapons2/pulser/pulser.md3";
/// The kinds of file that can be a MODEL.
pub(crate) const MODEL_EXTENSIONS: &[&str] = &["md3", "pk3", "glb", "gltf", "vrm", "skin", "txt"];
/// How many of the user's players the first bots share, before more bots bring as many again.
const BOT_MODELS_AT_A_TIME: usize = 4;

/// The game files that names are sought in.
#[derive(Clone)]
pub(crate) struct Assets {
    pub files: GameFiles,
    /// The user's game folders and pk3s; the later wins.
    pub paths: Vec<PathBuf>,
    /// Where opening a glTF file through these assets tells how far it is.
    pub(super) progress: Progress,
}

pub(crate) fn bundled_files() -> GameFiles {
    let mut contents = Vec::new();
    let mut folders = vec![&BUNDLED];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        contents.extend(folder.files().map(|file| (file.path().to_string_lossy(), file.contents())));
    }
    let mut files = GameFiles::new();
    files.mount_memory("bundled", contents);
    files
}

impl Assets {
    /// Mounts the user's game folders and pk3s over the bundled one, and gives their warnings.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        Self::open_noting(paths, &ReadLog::new())
    }

    /// Opens them for a command that already has a log of what it reads.
    pub fn open_noting(paths: &[PathBuf], reads: &ReadLog) -> Result<Self> {
        let mut files = bundled_files().with_read_log(reads.clone());
        for path in paths {
            files.mount(path)?;
        }
        for warning in files.warnings() {
            terminal::warn(warning);
        }
        for path in paths {
            warn_if_too_high(path);
        }
        Ok(Self { files, paths: paths.to_vec(), progress: Progress::default() })
    }

    /// The same assets, for a job to open models with.
    pub fn reporting_to(&self, progress: &Progress) -> Self {
        Self { progress: progress.clone(), ..self.clone() }
    }

    /// Every file on disk that has been read through these assets, by any route. The writer will not replace those.
    pub fn reads(&self) -> &ReadLog {
        self.files.read_log()
    }

    /// Every MD3 that is not a part of a player.
    pub fn single_models(&self) -> impl Iterator<Item = &str> {
        self.files.names().filter(|name| name.ends_with(".md3") && !self.files.is_of_player(name))
    }

    /// The players to offer unasked: all but those of a game folder's packs for adults, such as OpenArena's
    /// `pak2-players-mature.pk3`.
    pub fn players_for_all_ages(&self) -> Vec<String> {
        let is_mature = |pack: &PathBuf| lowercase_name(pack).contains("mature") && extension(pack) == "pk3";
        let packs = self.paths.iter().flat_map(|path| entries(path)).filter(is_mature);
        let mature: HashSet<_> = packs.flat_map(GameFiles::open).flat_map(|pack| pack.players()).collect();
        self.files.players().into_iter().filter(|player| !mature.contains(player)).collect()
    }

    /// The MODELs that bots take in turn: the user's players if there are any, or else the bundled ones in every
    /// skin but the default player's.
    pub(super) fn bot_models(&self) -> Vec<String> {
        let bundled = bundled_files().players();
        let (ours, theirs): (Vec<_>, Vec<_>) =
            self.players_for_all_ages().into_iter().partition(|name| bundled.contains(name));
        if !theirs.is_empty() {
            // Each takes tens of milliseconds to inflate, so a few bots share a few models, and more bring the rest.
            return theirs.chunks(BOT_MODELS_AT_A_TIME).flat_map(|few| [few, few].concat()).collect();
        }
        // Every player's first skin comes before any player's second.
        let mut ranked = Vec::new();
        for player in ours {
            for (rank, skin) in self.files.skins(&player).into_iter().enumerate() {
                ranked.push((rank, format!("{player}/{skin}")));
            }
        }
        ranked.sort();
        let worn_by_the_user = format!("{DEFAULT_PLAYER}/default");
        ranked.into_iter().map(|(_, model)| model).filter(|model| *model != worn_by_the_user).collect()
    }
}

/// People name a game's own folder, or the one that an archive was unpacked in, for the one inside it.
fn warn_if_too_high(path: &Path) {
    if !is_game_folder(path)
        && let Some(inner) = entries(path).filter(|inner| is_game_folder(inner)).min()
    {
        let inner = path.join(inner.file_name().unwrap_or_default());
        terminal::warn(format_args!(
            "{}: holds no pk3 and no `models` folder; did you mean --assets {}?",
            path.display(),
            inner.display()
        ));
    }
}

/// The game folder or the pk3 of a player that was opened from disk.
pub(crate) fn game_folder_of(asset: &Asset) -> Option<PathBuf> {
    asset.path()?;
    let legs = asset.files().disk_path(&format!("{}/lower.md3", asset.folder()))?;
    Some(if extension(&legs) == "md3" { GamePath::of(legs.parent()?).root } else { legs })
}

/// A path as a MODEL that means it from any folder.
pub(crate) fn absolute_name(path: &Path) -> Result<String> {
    let absolute = disk::absolute(path).map_err(|error| Error::in_file(path, error))?;
    let name = absolute.to_str().map(String::from);
    name.ok_or_else(|| {
        Error::in_file(&absolute, "this path is not UTF-8, so a scene cannot name it; rename it")
    })
}

/// The MODEL that a file dropped on the window means. A player's part stands for the whole player.
pub(crate) fn name_of_dropped(path: &Path) -> Result<String> {
    let name = path.to_str().ok_or_else(|| Error::in_file(path, "its name is not UTF-8; rename it"))?;
    let has_animations =
        |folder: &&str| entries(Path::new(folder)).any(|file| lowercase_name(&file) == "animation.cfg");
    Ok(folder_of_part(name).filter(has_animations).unwrap_or(name).into())
}

/// The folder of a file that is named as a player's part is, at any level of detail.
fn folder_of_part(name: &str) -> Option<&str> {
    let (folder, file) = name.rsplit_once(['/', '\\'])?;
    let file = file.to_lowercase();
    let stem = file.strip_suffix(".md3")?.trim_end_matches("_1").trim_end_matches("_2");
    Part::ALL.iter().any(|part| part.file_stem() == stem).then_some(folder)
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_part_stands_for_its_player_in_any_case() {
        let folder = tempfile::tempdir().unwrap();
        let dropped = |file: &str| PathBuf::from(name_of_dropped(&folder.path().join(file)).unwrap());
        assert_eq!(dropped("UPPER.MD3"), folder.path().join("UPPER.MD3"));
        std::fs::write(folder.path().join("Animation.CFG"), "").unwrap();
        assert_eq!([dropped("UPPER.MD3"), dropped("Lower_1.md3")], [folder.path(); 2]);
        assert_eq!(dropped("hat.md3"), folder.path().join("hat.md3"));
    }
}
