//! Moving a folder's files to where the game looks for them.

use std::{collections::BTreeSet, path::Path};

use super::{ChangeKind, allow_list, contents::Contents, text::is_plain_name};
use crate::{
    Error, Part, Skin,
    assets::{
        files::{
            disk,
            name::{join, normalize, split, wrapping_folder},
        },
        player::{Layout, PLAYERS, holds_player},
    },
    format::text::quoted,
};

/// A path that a skin gives.
struct SkinPath {
    /// The folder in `models/players` that the path leads into.
    player: String,
    /// Whether the image lies with the skin, and so was meant to be installed with it.
    is_with_skin: bool,
}

impl Contents {
    /// Removes a wrapping folder, and moves each player that the game would not find into `models/players`.
    pub fn place_files(&mut self, folder: &Path, player_name: Option<&str>) -> Result<(), Error> {
        if let Some(wrapper) = wrapping_folder(self.files.keys().map(String::as_str)).map(str::to_owned) {
            self.move_folder(&wrapper, "", |_| true);
        }
        let mut loose_players = self.player_folders();
        loose_players.retain(|player| self.is_out_of_place(player));
        let refuse = |cause: String| Error::invalid(cause).in_file(folder.display());
        if let Some(name) = player_name {
            self.check_given_name(name, &loose_players).map_err(refuse)?;
        }
        let title = disk::file_name(&disk::canonicalize(folder).unwrap_or(folder.into()));
        // A player in a subfolder goes first, before the one at the top takes its subfolders along.
        for player in loose_players.iter().rev() {
            let own_name = if player.is_empty() { &title } else { split(player).1 };
            let name = match player_name {
                Some(name) => name.to_ascii_lowercase(),
                None => self.settled_name(player, own_name).map_err(refuse)?,
            };
            let home = join(PLAYERS, &name);
            let stays = |rest: &str| {
                player.is_empty()
                    && rest.split_once('/').is_some_and(|(top, _)| allow_list::is_top_folder(top))
            };
            self.move_folder(player, &home, |rest| !stays(rest));
            self.prefer_own_images(&home);
        }
        Ok(())
    }

    /// The folders that hold a player's legs, or a skin for a player.
    pub fn player_folders(&self) -> BTreeSet<String> {
        let layout = |name: &String| match (Layout::of_skin(name), Layout::of_model(name)) {
            (Some((layout, ..)), _) | (_, Some((layout, Part::Legs))) => Some(layout),
            _ => None,
        };
        self.files.keys().filter_map(layout).map(|layout| layout.folder().to_owned()).collect()
    }

    fn is_out_of_place(&self, player: &str) -> bool {
        if !player.starts_with("models/") {
            return true;
        }
        // Among props, only a whole player is surely one. Other engines keep theirs where they like.
        let is_among_players = split(player).0.ends_with("players");
        let has = |file: &&str| self.files.contains_key(&join(player, file));
        !is_among_players
            && ["lower.md3", "upper.md3", "animation.cfg"].iter().all(has)
            && !self.is_for_other_engine()
    }

    fn check_given_name(&self, name: &str, loose_players: &BTreeSet<String>) -> Result<(), String> {
        if !is_plain_name(name) {
            return Err(format!("{} cannot name a player: use letters, digits, `_` and `-`", quoted(name)));
        }
        match loose_players.len() {
            1 => Ok(()),
            0 if self.player_folders().contains(&join(PLAYERS, &name.to_ascii_lowercase())) => Ok(()),
            0 => Err(format!(
                "holds no player outside `models/players`, so none can be named {}",
                quoted(name)
            )),
            count => Err(format!(
                "holds {count} players outside `models/players`, and one name cannot serve them all"
            )),
        }
    }

    /// The name of the player in `folder`, which is called `own_name`, unless its skins leave that in doubt.
    ///
    /// A skin's paths are no proof of a name, since players share folders of images. They can only confirm the
    /// folder's name, or cast doubt on it.
    fn settled_name(&self, folder: &str, own_name: &str) -> Result<String, String> {
        let paths = self.skin_paths(folder);
        let is_installed = |name: &str| holds_player(&self.base, &join(PLAYERS, name));
        let is_confirmed = paths.iter().any(|path| path.player == own_name);
        let is_settled = if self.files.contains_key(&join(folder, "lower.md3")) {
            // A copy of an installed player still names that one in its skins, and must not replace it.
            let is_rival = |path: &SkinPath| path.is_with_skin && !is_installed(&path.player);
            is_confirmed || !paths.iter().any(is_rival)
        } else {
            is_confirmed || is_installed(own_name)
        };
        if is_settled && is_plain_name(own_name) {
            return Ok(own_name.into());
        }
        let others: BTreeSet<String> =
            paths.iter().filter(|path| path.player != own_name).map(|path| quoted(&path.player)).collect();
        let mut cause =
            format!("the player's name is not settled: the folder is called {}", quoted(own_name));
        if !others.is_empty() {
            cause += &format!(", and the skins' paths lead to {}", Vec::from_iter(others).join(" and "));
        }
        Err(cause + ". Give the name with --name, or put the files in `models/players/NAME`")
    }

    fn skin_paths(&self, folder: &str) -> Vec<SkinPath> {
        let mut paths = Vec::new();
        for (_, file) in self.files_in(folder).filter(|(name, _)| name.ends_with(".skin")) {
            let Ok(skin) = Skin::load(file) else { continue };
            for path in skin.entries().filter_map(|(_, path)| normalize(path)) {
                let Some((_, in_players)) = path.split_once("models/players/") else { continue };
                let Some((player, rest)) = in_players.split_once('/') else { continue };
                let is_with_skin = self.image_named(&join(folder, rest)).is_some();
                paths.push(SkinPath { player: player.into(), is_with_skin });
            }
        }
        paths
    }

    /// Moves the files in `from` for which `moves` holds, given their paths from there. A file whose new name is
    /// taken stays where it is.
    fn move_folder(&mut self, from: &str, to: &str, moves: impl Fn(&str) -> bool) {
        let prefix = join(from, "");
        let new_name =
            |name: &str| name.strip_prefix(&prefix).filter(|rest| moves(rest)).map(|rest| join(to, rest));
        let names: Vec<String> = self.files_in(from).map(|(name, _)| name.clone()).collect();
        for name in names {
            if let Some(new_name) = new_name(&name) {
                self.rename(&name, &new_name);
            }
        }
        for left_out in &mut self.left_out {
            if let Some(new_name) = new_name(&left_out.name) {
                left_out.name = new_name;
            }
        }
        let source = if from.is_empty() { "./" } else { &prefix };
        let place = if to.is_empty() { "the top".into() } else { format!("{to}/") };
        self.list(ChangeKind::Renamed, source, format!("moved what is in it to {place}"));
    }
}
