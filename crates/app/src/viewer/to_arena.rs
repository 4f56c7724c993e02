//! Carries the player that was chosen in the viewer back to the arena.

use std::path::{Path, PathBuf};

use super::Viewer;
use crate::content::absolute_name;
use crate::platform::files::extension;

/// What the viewer was opened on, from the arena.
pub(super) struct PlayerInArena {
    model: String,
    skin: String,
    /// The arena's game folders.
    games: Vec<PathBuf>,
}

impl Viewer {
    /// The same viewer, in which Esc goes back to an arena whose player is the MODEL `player`.
    pub fn returning_to_arena(mut self, player: &str) -> Self {
        self.player_in_arena = Some(PlayerInArena {
            model: player.into(),
            skin: self.document.subject.asset.skin_name().into(),
            games: self.mounts.games.paths.clone(),
        });
        self
    }

    /// Whether the user has asked to go back to the arena.
    pub fn is_left(&self) -> bool {
        self.is_left
    }

    /// Whether a player is in view that is not the arena's, or not in that skin.
    pub(super) fn shows_another_player(&self) -> bool {
        let asset = &self.document.subject.asset;
        let is_another = |then: &PlayerInArena| {
            then.model != self.document.choice().model || then.skin != asset.skin_name()
        };
        asset.player().is_some() && self.player_in_arena.as_ref().is_some_and(is_another)
    }

    /// The MODELs that may mean that player in the arena, the likeliest first; none if there is no other player.
    pub fn chosen_player(&self) -> Vec<String> {
        let Some(in_arena) = self.player_in_arena.as_ref().filter(|_| self.shows_another_player()) else {
            return Vec::new();
        };
        let subject = &self.document.subject;
        let asset = &subject.asset;
        let named = match &subject.choice.skin {
            Some(skin) => subject.in_skin(skin),
            None => subject.choice.model.clone(),
        };
        if asset.path().is_some() {
            return absolute_name(Path::new(&named)).into_iter().collect();
        }
        // The arena lacks the game folders and the pk3 that were added here, and so needs a path into one of them.
        let is_new = self.mounts.all().paths != in_arena.games;
        let mut paths = Vec::new();
        // A skin's files come after the model's.
        for source in asset.sources().iter().rev().filter(|_| is_new) {
            match extension(source).as_str() {
                "pk3" => paths.push(source.join(asset.name()).join(asset.skin_name())),
                // A folder that holds only a skin is no MODEL, but each of its skin files is.
                "skin" => paths.extend([source.with_file_name(asset.skin_name()), source.clone()]),
                _ => paths.push(source.with_file_name(asset.skin_name())),
            }
        }
        let mut models: Vec<String> =
            paths.iter().flat_map(|path| absolute_name(path)).chain([named]).collect();
        models.dedup();
        models
    }

    /// What Esc does, for the hint.
    pub(super) fn way_out(&self) -> String {
        if self.shows_another_player() {
            format!("play as {}", self.document.subject.asset.name())
        } else if self.player_in_arena.is_some() {
            "back to the arena".into()
        } else {
            "quit".into()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::content::{Assets, Choice, DEFAULT_WEAPON, Search};
    use crate::viewer::loading::Load;

    /// The player and the skin that the arena gets after these changes in the viewer.
    fn carried_back(loads: impl IntoIterator<Item = Load>) -> Option<String> {
        let mut viewer = Viewer::of("vanguard").returning_to_arena("vanguard");
        for load in loads {
            viewer.load(load);
            viewer.finish_loading(Duration::MAX);
            assert_eq!(viewer.error, None);
        }
        let assets = Assets::open(&[]).unwrap();
        let models = viewer.chosen_player();
        let asset = models.iter().find_map(|model| Search::default().open(&assets, model, None).ok())?;
        Some(format!("{}/{}", asset.name(), asset.skin_name()))
    }

    #[test]
    fn another_player_or_skin_is_carried_back_and_a_prop_is_not() {
        let green = Choice { skin: Some("green".into()), ..Choice::of("vanguard") };
        assert_eq!(carried_back([]), None);
        assert_eq!(carried_back([Load::Model(DEFAULT_WEAPON.into())]), None);
        assert_eq!(carried_back([Load::Model("wisp".into())]).unwrap(), "wisp/default");
        assert_eq!(carried_back([Load::Outfit(green)]).unwrap(), "vanguard/green");
    }

    #[test]
    fn a_player_is_carried_back_from_a_folder_that_only_the_viewer_has() {
        let folder = tempfile::tempdir().unwrap();
        let gold = folder.path().join("gold");
        assert_eq!(carried_back([Load::NewSkin(gold)]).unwrap(), "vanguard/gold");

        let ada = folder.path().join("game/models/players/ada");
        std::fs::create_dir_all(&ada).unwrap();
        let wisp = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/models/players/wisp");
        for file in wisp.read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), ada.join(file.file_name())).unwrap();
        }
        let loads = [Load::Game(folder.path().join("game")), Load::Model("ada".into())];
        assert_eq!(carried_back(loads).unwrap(), "ada/default");
    }
}
