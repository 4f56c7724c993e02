//! Players in Quake 3's folder layout.

use super::{
    Body, DEFAULT_SKIN, Layout, Loaded, PLAYERS, Part, Player, TEAMS, find_player, holds_player, one_piece,
    prefixed,
};
use crate::{
    Code, Error, GameFiles, Skin, Warning, Weapon,
    assets::{
        files::{
            FileRef,
            name::{join, normalize},
        },
        log::Log,
    },
    format::text::{did_you_mean, quoted},
};

pub(crate) fn incomplete_skin(folder: &str, part: Part, skin: &str) -> Warning {
    let message = format!("is missing, so skin {} does not cover this part", quoted(skin));
    Warning::new(Code::IncompleteSkin, message)
        .in_file(join(folder, &format!("{}_{skin}.skin", part.file_stem())))
}

pub(super) fn load_named(files: &GameFiles, name: &str) -> Result<Player, Error> {
    let normalized = normalize(name.trim()).unwrap_or_default();
    let with_skin = normalized.rsplit_once('/').map(|(player, skin)| (player, Some(skin)));
    let first = normalized.split_once('/').map_or((&*normalized, None), |(a, b)| (a, Some(b)));
    for (player, skin) in [first, (&*normalized, None)].into_iter().chain(with_skin) {
        if let Some(folder) = find_player(files, player).filter(|_| !player.is_empty()) {
            return load(files, &folder?, skin);
        }
    }
    // What is left of a player is loaded, so that the error names the file that it lacks.
    let (player, skin) = first;
    let folder = join(PLAYERS, player);
    let layout = Layout::of(&folder);
    let has_a_part = Part::ALL.into_iter().any(|part| layout.model(files, part).is_some());
    if player.is_empty() || !(has_a_part || layout.config(files).is_some()) {
        let hint = did_you_mean(player, files.players());
        return Err(Error::not_found(format!("there is no player {} in {files}{hint}", quoted(player))));
    }
    load(files, &folder, skin)
}

/// World of Padman gives some skins a model of their own, such as `head_SKIN.md3`, which their team colours share.
fn model_for_skin(files: &GameFiles, folder: &str, part: Part, skin: &str) -> Option<(String, FileRef)> {
    let skin = skin.trim().to_lowercase();
    let skin = skin.rsplit_once('_').filter(|(_, team)| TEAMS.contains(team)).map_or(&*skin, |(own, _)| own);
    let name = join(folder, &format!("{}_{skin}.md3", part.file_stem()));
    files.find(&name).map(|file| (name, file))
}

pub(super) fn load(files: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Player, Error> {
    let folder = &normalize(folder)
        .ok_or_else(|| Error::not_found("leads out of the game folders").in_file(folder))?;
    if let Some(model) = one_piece(files, folder) {
        let model = Weapon::load(files, &model)?;
        return Ok(Player::stand_in(&model.with_skin_named(skin.unwrap_or(DEFAULT_SKIN))?));
    }
    let renamed = if holds_player(files, folder) { None } else { prefixed::renamed(files, folder) };
    let (files, layout) = (renamed.as_ref().unwrap_or(files), Layout::of(folder));
    let mut log = Log::default();
    let mut part = |part: Part| {
        let lacking = || layout.lacks(files, &format!("{}.md3", part.file_stem()));
        let own =
            skin.filter(|_| layout.is_foreign()).and_then(|skin| model_for_skin(files, folder, part, skin));
        let (name, file) = own.or_else(|| layout.model(files, part)).ok_or_else(lacking)?;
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
            has_game_layout: renamed.is_none(),
            skins,
            skin_name,
            skin_names,
            weapon: None,
            log,
        }
        .into(),
    ))
}
