//! The bundled game folder, with the user's on top.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(crate) use md3::is_game_folder;
use md3::{Asset, GameFiles, GamePath};

use super::read_skin;
use crate::platform::error::{Error, Result};
use crate::platform::files::extension;
use crate::platform::terminal;

const BUNDLED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));
pub(crate) const DEFAULT_PLAYER: &str = "vanguard";
pub(crate) const DEFAULT_WEAPON: &str = "models/weapons2/pulser/pulser.md3";
/// What a scene or a flag says for empty hands.
pub(crate) const NO_WEAPON: &str = "none";

#[derive(Clone)]
pub(crate) struct Assets {
    pub files: GameFiles,
    /// The user's game folders and pk3s; the later wins.
    pub paths: Vec<PathBuf>,
}

pub(crate) fn bundled_files() -> GameFiles {
    let mut files = GameFiles::new().with_read_log(crate::platform::files::reads());
    files.mount_memory("bundled", BUNDLED.iter().copied());
    files
}

impl Assets {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut files = bundled_files();
        paths.iter().try_for_each(|path| files.mount(path))?;
        files.warnings().iter().for_each(terminal::warn);
        paths.iter().for_each(|path| warn_if_too_high(path));
        Ok(Self { files, paths: paths.to_vec() })
    }

    /// Opens a MODEL, with paths on disk taken from `base`, and gives its warnings.
    pub fn model(&self, name: &str, base: &Path, texture: Option<&Path>) -> Result<Asset> {
        dressed(super::open_model(&self.files, name, base)?, texture)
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
}

/// Puts `texture` on it, and gives its warnings.
pub(super) fn dressed(mut asset: Asset, texture: Option<&Path>) -> Result<Asset> {
    if let Some(texture) = texture {
        asset = asset.with_skin(&read_skin(texture, asset.files())?);
    }
    asset.warnings().iter().for_each(terminal::warn);
    Ok(asset)
}

/// A MODEL that means `asset`, which was opened as `name`, from any folder.
pub(crate) fn anchored(name: &str, asset: &Asset) -> Result<String> {
    asset.path().map_or(Ok(name.into()), absolute_name)
}

/// A path as a recording holds it.
fn absolute_name(path: &Path) -> Result<String> {
    let absolute = std::path::absolute(path).map_err(|error| Error::in_file(path, error))?;
    let not_text = |path| {
        Error::in_file(Path::new(&path), "this path is not UTF-8, so a scene cannot name it; rename it")
    };
    absolute.into_os_string().into_string().map_err(not_text)
}

/// What is in a folder; nothing if it is none.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    Path::new(".").join(folder).read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The game folder or the pk3 of a player that was opened from disk.
pub(crate) fn game_folder_of(asset: &Asset) -> Option<PathBuf> {
    asset.path()?;
    let legs = asset.files().disk_path(&format!("{}/lower.md3", asset.folder()))?;
    Some(if extension(&legs) == "md3" { GamePath::of(legs.parent()?).root } else { legs })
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

/// The folder of a file that is named as a player's part is.
fn player_part_folder(name: &str) -> Option<&str> {
    let (folder, file) = name.rsplit_once(['/', '\\'])?;
    let file = file.to_lowercase();
    let stem = file.strip_suffix(".md3")?.trim_end_matches("_1").trim_end_matches("_2");
    md3::Part::ALL.iter().any(|part| part.file_stem() == stem).then_some(folder)
}

/// The MODEL that a file dropped on the window means. A player's part stands for the whole player.
pub(crate) fn name_of_dropped(path: &Path) -> Result<String> {
    let name = path.to_str().ok_or_else(|| Error::in_file(path, "its name is not UTF-8; rename it"))?;
    let whole = player_part_folder(name)
        .filter(|folder| entries(Path::new(folder)).any(|file| lowercase_name(&file) == "animation.cfg"));
    Ok(whole.unwrap_or(name).into())
}

/// A weapon, and the files that its materials are in.
#[derive(Clone)]
pub(crate) struct Held {
    pub weapon: md3::Weapon,
    pub files: GameFiles,
}

impl Held {
    /// The weapon that `holder` is given: the one named, or else `fallback` if its text file names none.
    /// `open` finds a MODEL among some files.
    pub fn by(
        holder: &Asset,
        name: Option<&str>,
        fallback: Option<&str>,
        open: impl Fn(&GameFiles, &str) -> Result<Asset, md3::Error>,
    ) -> Result<Option<Self>> {
        let Some(player) = holder.player() else { return Ok(None) };
        let (name, asset) = match (name, player.muzzle(), fallback) {
            (Some(name), ..) if name.eq_ignore_ascii_case(NO_WEAPON) => return Ok(None),
            (Some(name), ..) => (name, open(holder.files(), name)?),
            (None, Some(_), _) => return Ok(None),
            (None, None, Some(fallback)) => (fallback, Asset::load(holder.files(), fallback)?),
            (None, None, None) => return Ok(None),
        };
        asset.warnings().iter().for_each(terminal::warn);
        let weapon = asset.to_weapon().map_err(|error| Error::new(format!("{name}: {}", error.message())))?;
        Ok(Some(Self { weapon, files: asset.files().clone() }))
    }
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
