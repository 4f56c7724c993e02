//! Players in Quake 3's folder layout.

use std::sync::Arc;

use super::{no_such_skin, single};
use crate::{
    AnimationConfig, Asset, Code, Error, GameFiles, Model, Part, Piece, PieceKind, Player, Skin, Warning,
    assets::{
        asset::Form,
        files::{
            FileRef,
            name::{join, normalize, split},
        },
        log::Log,
        player::{DEFAULT_SKIN, Layout, PLAYERS, TEAMS, find_player, holds_player, one_piece, prefixed},
    },
    format::text::quoted,
    pose::piece::JOINTS,
    suggest::did_you_mean,
};

/// A warning lists at most this many animations.
const MAX_CLIPS_LISTED: usize = 64;

/// Loads `PLAYER` or `PLAYER/SKIN`, where the player is a name or a folder.
pub(super) fn named(files: &GameFiles, name: &str) -> Result<Asset, Error> {
    let name = normalize(name.trim()).unwrap_or_default();
    let whole = (&*name, None);
    let at_first_slash = name.split_once('/').map_or(whole, |(player, skin)| (player, Some(skin)));
    let at_last_slash = name.rsplit_once('/').map_or(whole, |(player, skin)| (player, Some(skin)));
    for (player, skin) in [at_first_slash, whole, at_last_slash] {
        if let Some(folder) = find_player(files, player).filter(|_| !player.is_empty()) {
            return in_folder(files, &folder?, skin);
        }
    }

    // What is left of a player is loaded, so that the error names the file that it lacks.
    let (player, skin) = at_first_slash;
    let folder = join(PLAYERS, player);
    let layout = Layout::of(&folder);
    let has_a_part = Part::ALL.into_iter().any(|part| layout.model(files, part).is_some());
    if player.is_empty() || !(has_a_part || layout.config(files).is_some()) {
        let hint = did_you_mean(player, files.players());
        return Err(Error::not_found(format!("there is no player {} in {files}{hint}", quoted(player))));
    }
    in_folder(files, &folder, skin)
}

/// Loads the player in a folder, be it in three parts or in one piece.
pub(super) fn in_folder(given: &GameFiles, folder: &str, skin: Option<&str>) -> Result<Asset, Error> {
    let folder =
        normalize(folder).ok_or_else(|| Error::not_found("leads out of the game folders").in_file(folder))?;
    let name = split(&folder).1;
    if let Some(model) = one_piece(given, &folder) {
        let asset = single::named(given, &model)?.named(name);
        return asset.with_skin_named(skin.unwrap_or(DEFAULT_SKIN));
    }
    let renamed = if holds_player(given, &folder) { None } else { prefixed::renamed(given, &folder) };
    let mut loader = Loader {
        files: renamed.as_ref().unwrap_or(given),
        layout: Layout::of(&folder),
        folder: &folder,
        log: Log::default(),
    };

    let parts =
        [loader.part(Part::Legs, skin)?, loader.part(Part::Torso, skin)?, loader.part(Part::Head, skin)?];
    let config = loader.layout.config(loader.files).ok_or_else(|| loader.lacks("animation.cfg"))?;
    let bare = joined(name, parts, &config, &mut loader.log)?;

    let skin_names = loader.layout.usable_skins(loader.files);
    let skin_name = loader.choose_skin(skin, &skin_names)?;
    let skin_files = Part::ALL.map(|part| loader.skin_file(&bare, part, &skin_name, &skin_names));
    let mut skins = Vec::new();
    for file in &skin_files {
        let skin = file.as_ref().map(Skin::load).transpose()?.unwrap_or_default();
        loader.log.skin(&skin);
        skins.push(Arc::new(skin));
    }
    let dressed = bare.with_skins_from(|piece| match piece.kind {
        PieceKind::Part(part) => Some(skins[part as usize].clone()),
        _ => None,
    });

    let form = Form::Folder { has_game_names: renamed.is_none(), skin_files };
    Ok(Asset::new(dressed.with_skin_names(&skin_name, skin_names), given, form, loader.log))
}

struct Loader<'a> {
    files: &'a GameFiles,
    layout: Layout,
    folder: &'a str,
    log: Log,
}

impl Loader<'_> {
    fn part(&mut self, part: Part, skin: Option<&str>) -> Result<Piece, Error> {
        let found = skin.and_then(|skin| self.model_for_skin(part, skin));
        let found = found.or_else(|| self.layout.model(self.files, part));
        let (name, file) = found.ok_or_else(|| self.lacks(&format!("{}.md3", part.file_stem())))?;
        let mut piece = Piece::new(PieceKind::Part(part), self.log.lods(self.files, &name, &file)?);
        piece.folder = self.folder.into();
        Ok(piece)
    }

    /// World of Padman gives some skins a model of their own, such as `head_SKIN.md3`, which their team colours share.
    fn model_for_skin(&self, part: Part, skin: &str) -> Option<(String, FileRef)> {
        if !self.layout.is_foreign() {
            return None;
        }
        let skin = skin.trim().to_lowercase();
        let in_team = skin.rsplit_once('_').filter(|(_, team)| TEAMS.contains(team));
        let skin = in_team.map_or(&*skin, |(own, _)| own);
        let name = join(self.folder, &format!("{}_{skin}.md3", part.file_stem()));
        self.files.find(&name).map(|file| (name, file))
    }

    fn lacks(&self, file: &str) -> Error {
        self.layout.lacks(self.files, file)
    }

    /// The name of the skin to wear. Asking for `default` is never an error, and gives the usual skin.
    fn choose_skin(&self, wanted: Option<&str>, known: &[String]) -> Result<String, Error> {
        let Some(wanted) = wanted else { return Ok(usual_skin(known).into()) };
        let wanted = wanted.trim().to_lowercase().replace('/', "_");
        if Part::ALL.iter().any(|&part| self.layout.skin(self.files, part, &wanted).is_some()) {
            Ok(wanted)
        } else if wanted == DEFAULT_SKIN {
            Ok(usual_skin(known).into())
        } else {
            Err(no_such_skin(&wanted, known).in_file(self.folder))
        }
    }

    /// A part's file for a skin. If it has none, that costs a warning, and it takes the usual skin's.
    fn skin_file(&mut self, player: &Player, part: Part, skin: &str, known: &[String]) -> Option<FileRef> {
        self.layout.skin(self.files, part, skin).or_else(|| {
            if !known.is_empty() && !player.model(part).surfaces().is_empty() {
                self.log.warnings.push(incomplete_skin(self.folder, part, skin));
            }
            self.layout.skin(self.files, part, usual_skin(known))
        })
    }
}

/// The skin that is worn unless another is asked for: `default`, or else the first there is.
fn usual_skin(known: &[String]) -> &str {
    let has_default = known.iter().any(|name| name == DEFAULT_SKIN);
    known.first().filter(|_| !has_default).map_or(DEFAULT_SKIN, String::as_str)
}

/// Reads a player's `animation.cfg`, joins its parts, and warns of whatever does not fit together.
pub(super) fn joined(
    name: &str,
    parts: [Piece; 3],
    config_file: &FileRef,
    log: &mut Log,
) -> Result<Player, Error> {
    let config = AnimationConfig::load(config_file)?;
    log.source(config_file.disk_path());
    log.warnings.extend_from_slice(config.warnings());
    for part in [Part::Legs, Part::Torso] {
        let warning = frames_out_of_range(&config, part, parts[part as usize].model());
        log.warnings.extend(warning.map(|warning| warning.in_file(config_file)));
    }
    for (part, tag) in JOINTS {
        let model = parts[part as usize].model();
        if model.tag_index(tag).is_none() {
            let cause = format!("has no `{tag}`, so what hangs from it sits at this part's origin");
            log.warnings.push(Warning::new(Code::MissingTag, cause).in_file(log.label_of(model)));
        }
    }
    Ok(Player::of_pieces(name, parts, config))
}

pub(crate) fn incomplete_skin(folder: &str, part: Part, skin: &str) -> Warning {
    let file = join(folder, &format!("{}_{skin}.skin", part.file_stem()));
    let cause = format!("is missing, so skin {} does not cover this part", quoted(skin));
    Warning::new(Code::IncompleteSkin, cause).in_file(file)
}

/// One warning for all of a part's animations that run past its last frame.
pub(crate) fn frames_out_of_range(config: &AnimationConfig, part: Part, model: &Model) -> Option<Warning> {
    let past_the_end: Vec<String> = (config.clips().iter())
        .filter(|named| if part == Part::Legs { named.moves_legs } else { named.moves_torso })
        .filter(|named| named.clip.end() as usize >= model.frame_count())
        .map(|named| format!("{} (to frame {})", named.name, named.clip.end()))
        .take(MAX_CLIPS_LISTED)
        .collect();
    if past_the_end.is_empty() {
        return None;
    }
    let cause = format!(
        "the {} model ends at frame {}, which is held in {}",
        part.file_stem(),
        model.frame_count() - 1,
        past_the_end.join(", ")
    );
    Some(Warning::new(Code::AnimationRange, cause))
}
