//! A player's skins: which there are, and whether each has the files that the game needs.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    checker::{Checker, Usage},
    draft::Draft,
    models::{Parsed, levels},
    scope::Scope,
};
use crate::{
    Code, GameFiles, Model, Part,
    assets::{
        files::{FileRef, name::split},
        load::incomplete_skin,
        player::{DEFAULT_SKIN, Layout, TEAMS, holds_player},
    },
    format::text::quoted,
    tools::game::Effect,
};

/// One `.skin` file of a player.
pub(super) struct PartSkin {
    pub name: String,
    pub part: Part,
    pub skin: String,
}

/// One player's skins, listed once for all its files.
pub(super) struct SkinList {
    game_files: GameFiles,
    layout: Layout,
    pub files: Vec<PartSkin>,
    /// The skins that can be asked for by name, each with its count of files. A clan's skin and the team colours of
    /// another skin are not among them.
    pub wearable: BTreeMap<String, usize>,
}

impl SkinList {
    fn new(game_files: &GameFiles, layout: &Layout) -> Self {
        let files: Vec<PartSkin> = layout
            .skin_files(game_files)
            .into_iter()
            .map(|(name, part, skin)| PartSkin { name, part, skin })
            .collect();
        let mut named: BTreeMap<String, usize> = BTreeMap::new();
        for PartSkin { name, part, skin } in &files {
            let is_beside_body = layout.beside_body(split(name).1).as_ref() == Some(name);
            if is_beside_body || layout.skin_names(*part, skin).contains(name) {
                *named.entry(skin.clone()).or_default() += 1;
            }
        }
        let is_player_known = holds_player(game_files, layout.folder());
        let is_team_colour = |skin: &str| {
            let Some((own, team)) = skin.rsplit_once('_') else { return false };
            TEAMS.contains(&team) && (named.contains_key(own) || !is_player_known)
        };
        let mut wearable = named.clone();
        wearable.retain(|skin, _| !is_team_colour(skin));
        Self { game_files: game_files.clone(), layout: layout.clone(), files, wearable }
    }
}

impl Checker {
    pub fn skin_list(&mut self, files: &GameFiles, layout: &Layout) -> Rc<SkinList> {
        self.skin_list.take_if(|list| !list.game_files.is_same(files) || list.layout != *layout);
        self.skin_list.get_or_insert_with(|| Rc::new(SkinList::new(files, layout))).clone()
    }

    pub fn skin_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        let files = scope.files();
        let Some((layout, part, skin)) = Layout::of_skin(name) else {
            // The skin is for some other kind of model, whose own job says whether the game can do without it.
            return self.with(Usage::NotLoaded, |checker| {
                if let Some(skin) = checker.read_skin(file, Effect::DARK) {
                    checker.try_on(scope, &skin, &[]);
                }
            });
        };
        self.file_under(&layout, file);
        self.model_folders.insert(scope.folder.into());
        self.placement(&layout, file);
        let scope = Scope::of_player(files, &layout);
        let file_count = self.skin_list(files, &layout).wearable.get(&skin).copied().unwrap_or(0);
        let is_wearable = file_count > 0;
        self.part_skin(scope, &layout, part, file, is_wearable);

        let is_player_known = holds_player(files, layout.folder());
        if !is_player_known && layout.is_installed() {
            let name = quoted(layout.name());
            let cause = format!("player {name} is not in {files}, so its skins were not tried on it");
            self.add(Draft::new(Code::UnknownPlayer, layout.folder(), cause));
        }
        // With the player unknown, a skin that every player has, or a single file, may replace part of one.
        let is_new_skin = skin != DEFAULT_SKIN && !TEAMS.contains(&skin.as_str()) && file_count > 1;
        if is_wearable && (is_player_known || is_new_skin) {
            self.complete_skin(scope, &layout, &skin);
        }
    }

    /// Tries one `.skin` file on each level of detail of its part.
    pub fn part_skin(
        &mut self,
        scope: Scope<'_>,
        layout: &Layout,
        part: Part,
        file: &FileRef,
        is_wearable: bool,
    ) {
        let refusal =
            if is_wearable { Effect::FALLBACK } else { Effect::degraded("refuses this file in a team game") };
        let Some(skin) = self.read_skin(file, refusal) else { return };
        let levels = layout.model(scope.files(), part).map(|(name, _)| levels(scope.files(), &name));
        if let Some([Some(full_model), ..]) = &levels {
            self.note_if_loose(full_model);
        }
        let parsed: Vec<Rc<Parsed>> =
            levels.iter().flatten().flatten().filter_map(|level| self.models.load(level).ok()).collect();
        let models: Vec<&Model> = parsed.iter().map(|parsed| &parsed.model).collect();
        let skin_name = Layout::of_skin(&file.name_in(scope.folder)).map(|(.., name)| name);
        self.try_on(Scope { skin: skin_name.as_deref(), ..scope }, &skin, &models);
    }

    /// The four files that the game needs before it will wear a skin: one for each part, and an icon.
    pub fn complete_skin(&mut self, scope: Scope<'_>, layout: &Layout, skin: &str) {
        let files = scope.files();
        for part in Part::ALL {
            let names = layout.skin_names(part, skin);
            if scope.game.first(&names).is_some() {
                continue;
            }
            let usual_name = &names[1];
            match layout.skin(files, part, skin) {
                Some(file) => self.unseen_file(usual_name, &file),
                None => {
                    let draft = Draft::of_warning(&incomplete_skin(layout.folder(), part, skin));
                    self.absent_file(scope, draft.in_game(Effect::FALLBACK));
                }
            }
        }
        self.icon(scope, layout, skin);
    }

    fn icon(&mut self, scope: Scope<'_>, layout: &Layout, skin: &str) {
        let names = layout.icon_names(skin);
        if let Some((name, file)) = scope.game.first(&names) {
            return self.image(&name, &file);
        }
        let usual_name = &names[1];
        let beside_body = || scope.files().find(&layout.beside_body(split(usual_name).1)?);
        match scope.files().find(usual_name).or_else(beside_body).filter(|file| !file.is_built_in()) {
            Some(file) => self.unseen_file(usual_name, &file),
            None => {
                let cause = format!("is missing, and skin {} needs it", quoted(skin));
                self.absent_file(
                    scope,
                    Draft::new(Code::MissingIcon, usual_name, cause).only_in_game(Effect::FALLBACK),
                );
            }
        }
    }
}
