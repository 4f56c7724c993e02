//! The bundled game folder, with the user's on top.

use std::path::{Path, PathBuf};

use md3::{Asset, GameFiles, Skin};

use crate::error::{Error, Result};
use crate::output;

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
    let mut files = GameFiles::new();
    files.mount_static("bundled", BUNDLED.iter().copied());
    files
}

impl Assets {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut files = bundled_files();
        paths.iter().try_for_each(|path| files.mount(path))?;
        files.warnings().iter().for_each(output::warn);
        Ok(Self { files, paths: paths.to_vec() })
    }

    /// Opens a MODEL, with paths on disk taken from `base`, and gives its warnings.
    pub fn model(&self, name: &str, base: &Path, texture: Option<&Path>) -> Result<Asset> {
        let mut asset = Asset::open_relative(&self.files, name, base)?;
        if let Some(texture) = texture {
            // Named outright, so a bad one is an error and not a placeholder.
            let skin = Skin::open(texture)?;
            if let Some(image) = skin.image() {
                md3::material::ImageRef::on_disk(image).load()?;
            }
            asset = asset.with_skin(&skin);
        }
        asset.warnings().iter().for_each(output::warn);
        Ok(asset)
    }

    /// The weapon that `holder` carries: the one named, or else its text file's, or else `fallback`.
    pub fn weapon(
        &self,
        holder: &Asset,
        name: Option<&str>,
        fallback: Option<&str>,
        base: &Path,
    ) -> Result<Option<Held>> {
        let Some(player) = holder.player() else { return Ok(None) };
        if let (None, Some(weapon)) = (name, player.weapon()) {
            return Ok(Some(Held::new(holder, weapon)));
        }
        let Some(name) = name.or(fallback).filter(|name| !name.eq_ignore_ascii_case(NO_WEAPON)) else {
            return Ok(None);
        };
        let asset = Asset::open_relative(holder.files(), name, base)?;
        asset.warnings().iter().for_each(output::warn);
        let weapon = asset
            .weapon()
            .ok_or_else(|| Error::new(format!("{name}: is a player, and a weapon is one MD3 file")))?;
        Ok(Some(Held::new(&asset, weapon)))
    }

    /// A name for the same model that means it from any folder.
    pub fn anchored(&self, name: &str, base: &Path) -> String {
        let starts_on_disk = Path::new(name).iter().next().is_some_and(|first| base.join(first).exists());
        let path = std::path::absolute(base.join(name)).ok().filter(|_| starts_on_disk);
        let path = path.and_then(|path| path.into_os_string().into_string().ok());
        path.filter(|path| Asset::open(&self.files, path).is_ok()).unwrap_or_else(|| name.into())
    }

    /// Every MD3 that is not a part of a player.
    pub fn single_models(&self) -> impl Iterator<Item = &str> {
        self.files.names().filter(|name| {
            name.ends_with(".md3")
                && player_part_folder(name)
                    .is_none_or(|folder| !self.files.contains(&format!("{folder}/animation.cfg")))
        })
    }
}

/// The folder of a file that is named as a player's part is.
fn player_part_folder(name: &str) -> Option<&str> {
    let (folder, file) = name.rsplit_once(['/', '\\'])?;
    let stem = file.strip_suffix(".md3")?.trim_end_matches("_1").trim_end_matches("_2");
    md3::Part::ALL.iter().any(|part| part.file_stem() == stem).then_some(folder)
}

/// The MODEL that a file dropped on the window means. A player's part stands for the whole player.
pub(crate) fn name_of_dropped(path: &Path) -> Result<String> {
    let name = path.to_str().ok_or_else(|| Error::in_file(path, "its name is not UTF-8; rename it"))?;
    let whole = player_part_folder(name).filter(|folder| Path::new(folder).join("animation.cfg").is_file());
    Ok(whole.unwrap_or(name).into())
}

/// A weapon, and the files that its materials are in.
#[derive(Clone)]
pub(crate) struct Held {
    pub weapon: md3::Weapon,
    pub files: GameFiles,
}

impl Held {
    /// `source` is the asset that the weapon came with.
    pub fn new(source: &Asset, weapon: &md3::Weapon) -> Self {
        Self { weapon: weapon.clone(), files: source.files().clone() }
    }
}
