//! Players in Quake 3's folder layout.

use std::collections::BTreeSet;

use super::{Body, Loaded, Part, Player};
use crate::{
    Code, Error, GameFiles, Skin, Warning,
    files::{
        FileRef,
        name::{join, normalize, split},
    },
    log::Log,
    text::{did_you_mean, quoted},
};

pub(crate) const PLAYERS: &str = "models/players";
const NEEDED: [&str; 4] = ["lower.md3", "upper.md3", "head.md3", "animation.cfg"];
pub(crate) const DEFAULT_SKIN: &str = "default";

impl GameFiles {
    /// The names of the players in `models/players/` that have all four of their files, in order.
    pub fn players(&self) -> Vec<String> {
        let names = self.names_in(PLAYERS, 1);
        let folders = names.iter().filter_map(|name| name.strip_suffix("/lower.md3"));
        let complete = |folder: &&str| NEEDED.iter().all(|file| self.contains(&join(folder, file)));
        let mut players: Vec<String> =
            folders.filter(complete).map(|folder| split(folder).1.into()).collect();
        players.sort();
        players
    }

    /// The names of a player's skins, in order: those with a file for all three parts, if any has.
    pub fn skins(&self, player: &str) -> Vec<String> {
        normalize(&join(PLAYERS, player)).map_or_else(Vec::new, |folder| usable_skins(self, &folder))
    }
}

/// Whether `folder` is meant as a player, even one that lacks a file.
pub(crate) fn holds_player(files: &GameFiles, folder: &str) -> bool {
    NEEDED[..2].iter().any(|file| files.contains(&join(folder, file)))
}

pub(crate) fn skin_file(files: &GameFiles, folder: &str, part: Part, skin: &str) -> Option<FileRef> {
    files.find(&join(folder, &format!("{}_{skin}.skin", part.file_stem())))
}

pub(crate) fn incomplete_skin(folder: &str, part: Part, skin: &str) -> Warning {
    let message = format!("is missing, so skin {} does not cover this part", quoted(skin));
    Warning::new(Code::IncompleteSkin, message)
        .in_file(join(folder, &format!("{}_{skin}.skin", part.file_stem())))
}

/// Every skin that at least one part has a file for.
pub(crate) fn skin_names(files: &GameFiles, folder: &str) -> BTreeSet<String> {
    files.names_in(folder, 0).iter().filter_map(|name| Some(skin_of_file(split(name).1)?.into())).collect()
}

/// `red`, for `lower_red.skin`.
pub(crate) fn skin_of_file(file_name: &str) -> Option<&str> {
    let (stem, skin) = file_name.strip_suffix(".skin")?.split_once('_')?;
    Part::ALL.iter().any(|part| part.file_stem() == stem).then_some(skin)
}

fn usable_skins(files: &GameFiles, folder: &str) -> Vec<String> {
    let complete =
        |skin: &String| Part::ALL.iter().all(|&part| skin_file(files, folder, part, skin).is_some());
    let (complete, partial): (Vec<_>, Vec<_>) = skin_names(files, folder).into_iter().partition(complete);
    if complete.is_empty() { partial } else { complete }
}

pub(super) fn load_named(files: &GameFiles, name: &str) -> Result<Player, Error> {
    let normalized = normalize(name.trim()).unwrap_or_default();
    let (player, skin) = normalized.split_once('/').map_or((&*normalized, None), |(a, b)| (a, Some(b)));
    let folder = join(PLAYERS, player);
    if player.is_empty() || !NEEDED.iter().any(|file| files.contains(&join(&folder, file))) {
        let hint = did_you_mean(player, files.players());
        return Err(Error::not_found(format!("there is no player {} in {files}{hint}", quoted(player))));
    }
    load(files, &folder, skin)
}

pub(super) fn load(files: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Player, Error> {
    let folder = &normalize(folder)
        .ok_or_else(|| Error::not_found("leads out of the game folders").in_file(folder))?;
    let needed = |file: &str| {
        let name = join(folder, file);
        let cause = || format!("a player needs this file, and it is not in {files}");
        files.find(&name).ok_or_else(|| Error::not_found(cause()).in_file(&name))
    };
    let mut log = Log::default();
    let mut part = |file| log.lods(files, &join(folder, file), &needed(file)?);
    let lods = [part(NEEDED[0])?, part(NEEDED[1])?, part(NEEDED[2])?];
    let body = Body::new(lods, &needed(NEEDED[3])?, &mut log)?;

    let skin_names = usable_skins(files, folder);
    let first = skin_names.first().filter(|_| !skin_names.iter().any(|name| name == DEFAULT_SKIN));
    let usual = first.map_or(DEFAULT_SKIN, String::as_str);
    let skin_name = skin.map_or(usual.into(), |skin| skin.trim().to_lowercase());
    let skin_files = Part::ALL.map(|part| skin_file(files, folder, part, &skin_name));
    if skin_files.iter().all(Option::is_none) && skin_name != usual && skin_name != DEFAULT_SKIN {
        let (wanted, hint) = (quoted(&skin_name), did_you_mean(&skin_name, &skin_names));
        let known = if skin_names.is_empty() { "none".into() } else { skin_names.join(", ") };
        return Err(
            Error::not_found(format!("there is no skin {wanted} (it has {known}){hint}")).in_file(folder)
        );
    }
    let skin_name = if skin_files.iter().all(Option::is_none) { usual.into() } else { skin_name };

    let mut skins = <[Skin; 3]>::default();
    for part in Part::ALL {
        let own = skin_file(files, folder, part, &skin_name);
        if own.is_none() && !skin_names.is_empty() && !body.lods[part as usize][0].surfaces().is_empty() {
            log.warnings.push(incomplete_skin(folder, part, &skin_name));
        }
        if let Some(file) = own.or_else(|| skin_file(files, folder, part, usual)) {
            skins[part as usize] = Skin::load(&file)?;
            log.skin(&skins[part as usize]);
        }
    }
    Ok(Player(
        Loaded { body, folder: folder.clone(), skins, skin_name, skin_names, weapon: None, log }.into(),
    ))
}
