//! Players in Quake 3's folder layout.

use std::collections::BTreeSet;

use super::{Body, DEFAULT_SKIN, Layout, Loaded, PLAYERS, Part, Player};
use crate::{
    Code, Error, GameFiles, Skin, Warning,
    files::name::{join, normalize},
    log::Log,
    text::{did_you_mean, quoted},
};

impl GameFiles {
    /// The names of the players in `models/players/` that have all four of their files, in order.
    pub fn players(&self) -> Vec<String> {
        let names = self.names_in(PLAYERS, 2);
        let folders = names.iter().filter_map(|name| name.strip_suffix("/lower.md3"));
        let layouts =
            folders.map(Layout::of).filter(|layout| layout.is_installed() && layout.is_complete(self));
        layouts.map(|layout| layout.name().to_owned()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The names of a player's skins, in order: those with a file for all three parts, if any has.
    pub fn skins(&self, player: &str) -> Vec<String> {
        normalize(&join(PLAYERS, player))
            .map_or_else(Vec::new, |folder| Layout::of(&folder).usable_skins(self))
    }
}

/// Whether `folder` is meant as a player, even one that lacks a file.
pub(crate) fn holds_player(files: &GameFiles, folder: &str) -> bool {
    let layout = Layout::of(folder);
    [Part::Legs, Part::Torso].into_iter().any(|part| layout.model(files, part).is_some())
}

pub(crate) fn incomplete_skin(folder: &str, part: Part, skin: &str) -> Warning {
    let message = format!("is missing, so skin {} does not cover this part", quoted(skin));
    Warning::new(Code::IncompleteSkin, message)
        .in_file(join(folder, &format!("{}_{skin}.skin", part.file_stem())))
}

pub(super) fn load_named(files: &GameFiles, name: &str) -> Result<Player, Error> {
    let normalized = normalize(name.trim()).unwrap_or_default();
    let (player, skin) = normalized.split_once('/').map_or((&*normalized, None), |(a, b)| (a, Some(b)));
    let folder = join(PLAYERS, player);
    let layout = Layout::of(&folder);
    let has_a_part = Part::ALL.into_iter().any(|part| layout.model(files, part).is_some());
    if player.is_empty() || !(has_a_part || layout.config(files).is_some()) {
        let hint = did_you_mean(player, files.players());
        return Err(Error::not_found(format!("there is no player {} in {files}{hint}", quoted(player))));
    }
    load(files, &folder, skin)
}

pub(super) fn load(files: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Player, Error> {
    let folder = &normalize(folder)
        .ok_or_else(|| Error::not_found("leads out of the game folders").in_file(folder))?;
    let layout = Layout::of(folder);
    let mut log = Log::default();
    let mut part = |part: Part| {
        let lacking = || layout.lacks(files, &format!("{}.md3", part.file_stem()));
        let (name, file) = layout.model(files, part).ok_or_else(lacking)?;
        log.lods(files, &name, &file)
    };
    let lods = [part(Part::Legs)?, part(Part::Torso)?, part(Part::Head)?];
    let config = layout.config(files).ok_or_else(|| layout.lacks(files, "animation.cfg"))?;
    let body = Body::new(lods, &config, &mut log)?;

    let skin_file = |part, skin: &str| layout.skin(files, part, skin);
    let skin_names = layout.usable_skins(files);
    let first = skin_names.first().filter(|_| !skin_names.iter().any(|name| name == DEFAULT_SKIN));
    let usual = first.map_or(DEFAULT_SKIN, String::as_str);
    let skin_name = skin.map_or(usual.into(), |skin| skin.trim().to_lowercase().replace('/', "_"));
    let skin_files = Part::ALL.map(|part| skin_file(part, &skin_name));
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
        let own = skin_file(part, &skin_name);
        if own.is_none() && !skin_names.is_empty() && !body.lods[part as usize][0].surfaces().is_empty() {
            log.warnings.push(incomplete_skin(folder, part, &skin_name));
        }
        if let Some(file) = own.or_else(|| skin_file(part, usual)) {
            skins[part as usize] = Skin::load(&file)?;
            log.skin(&skins[part as usize]);
        }
    }
    Ok(Player(
        Loaded {
            body,
            folder: folder.clone(),
            has_game_layout: true,
            skins,
            skin_name,
            skin_names,
            weapon: None,
            log,
        }
        .into(),
    ))
}
