//! Finding players by name, in `models/players/` and wherever else under `models/` a game keeps them.

use std::collections::{BTreeMap, BTreeSet};

use super::{Layout, PLAYERS, prefixed};
use crate::{
    Error, GameFiles, Part,
    assets::files::name::{join, normalize, split},
    format::text::quoted,
};

/// The file in which Cube's engines say how a model is put together.
pub(crate) const CUBE_CONFIG: &str = "md3.cfg";
/// How many folders may lie between `models/` and a player's files.
const MAX_DEPTH: usize = 4;

impl GameFiles {
    /// The names of the players that have all their files, in order: those in `models/players/` and in any other
    /// folder under `models/`. Where two elsewhere share a name, their folders are given instead.
    pub fn players(&self) -> Vec<String> {
        let is_whole = |folder: &&String| Layout::of(folder).is_complete(self) || !holds_player(self, folder);
        let mut players = BTreeSet::new();
        for (name, folders) in player_folders(self) {
            match &folders[..] {
                [folder] => players.extend(is_whole(&folder).then_some(name)),
                _ => players.extend(folders.iter().filter(is_whole).cloned()),
            }
        }
        players.into_iter().collect()
    }

    /// Whether a model is a part of a player, or the whole of one, at any level of detail.
    pub fn is_of_player(&self, model: &str) -> bool {
        let name = normalize(model).unwrap_or_default();
        let has_config = |(layout, _): (Layout, Part)| layout.config(self).is_some();
        name.starts_with("models/players/heads/")
            || Layout::of_model(&name).is_some_and(has_config)
            || prefixed::is_part(self, &name)
            || one_piece(self, split(&name).0).is_some_and(|own| own == name && name.starts_with("models/"))
    }
}

/// Whether `folder` is meant as a player in three parts, even one that lacks a file.
pub(crate) fn holds_player(files: &GameFiles, folder: &str) -> bool {
    let layout = Layout::of(folder);
    // Cube joins the same parts by a file of its own.
    let is_cubes = || files.contains(&join(folder, CUBE_CONFIG)) && layout.config(files).is_none();
    [Part::Legs, Part::Torso].into_iter().any(|part| layout.model(files, part).is_some()) && !is_cubes()
}

/// The model of a player in one piece: Tremulous's `nonseg.md3`, or a folder of players' `NAME.md3` or `tris.md3`.
pub(crate) fn one_piece(files: &GameFiles, folder: &str) -> Option<String> {
    let (outer, name) = split(folder);
    let stems = ["nonseg", name, "tris"].into_iter().take(if outer.ends_with("players") { 3 } else { 1 });
    let model = stems.map(|stem| join(folder, &format!("{stem}.md3"))).find(|model| files.contains(model));
    model.filter(|_| !holds_player(files, folder))
}

/// Whether `folder` holds a player in any layout.
pub(crate) fn is_player(files: &GameFiles, folder: &str) -> bool {
    holds_player(files, folder)
        || one_piece(files, folder).is_some()
        || prefixed::renamed(files, folder).is_some()
}

/// The folder of the player of a normalised name, or in a folder of that name. `None` if there is none.
pub(crate) fn find_player(files: &GameFiles, name: &str) -> Option<Result<String, Error>> {
    let usual = [join(PLAYERS, name), name.into()].into_iter().find(|folder| is_player(files, folder));
    if usual.is_some() || name.contains(['/', '.']) {
        return usual.map(Ok);
    }
    Some(match &player_folders(files).remove(name)?[..] {
        [folder] => Ok(folder.clone()),
        folders => Err(Error::not_found(format!(
            "there are {} players called {}; name one by its folder: {}",
            folders.len(),
            quoted(name),
            folders.join(", ")
        ))),
    })
}

/// The folders of the players of each name. One in `models/players/` hides its namesakes.
fn player_folders(files: &GameFiles) -> BTreeMap<String, Vec<String>> {
    let names = files.names_in("models", MAX_DEPTH);
    let with_models = names.iter().filter(|name| name.ends_with(".md3")).map(|name| split(name).0);
    let layouts: BTreeSet<_> = with_models.map(|folder| Layout::of(folder).folder().to_owned()).collect();
    let mut players: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for folder in layouts.into_iter().filter(|folder| folder != "models" && is_player(files, folder)) {
        players.entry(split(&folder).1.into()).or_default().push(folder);
    }
    for (name, folders) in &mut players {
        let usual = join(PLAYERS, name);
        if folders.contains(&usual) {
            *folders = vec![usual];
        }
    }
    players
}
