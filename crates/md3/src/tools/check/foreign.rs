//! Files that are plainly for another engine, of which Quake 3's rules say nothing true.

use std::collections::{HashMap, HashSet};

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    plan::{Job, Kind},
};
use crate::{
    Asset, Code, GameFiles, Part,
    assets::{
        dialect::{self, modeldef::is_modeldef},
        files::{FileRef, Found, name::split},
        player::{Layout, holds_player, one_piece},
    },
    format::{animation::rows::Rows, text::decode},
};

/// Folders that only another game has: the Quake ports, Tremulous and World of Padman.
const FOREIGN_FOLDERS: [&str; 3] = ["progs", "models/buildables", "models/wop_players"];

/// What is known of one set of game files.
pub(super) struct Foreign {
    files: GameFiles,
    /// The game folders that hold another engine's program or MODELDEF. All that is in them is that engine's.
    mounts: HashSet<usize>,
    /// Likewise the pk3s, and the loose trees, that have one of [`FOREIGN_FOLDERS`]. They may lie among Quake 3's.
    stores: HashSet<(usize, usize)>,
    /// By a player's folder: whether its rows go by name.
    has_named_rows: HashMap<String, bool>,
}

impl Foreign {
    fn new(files: &GameFiles) -> Self {
        let mut marks = files.names_starting("modeldef");
        marks.retain(|name| is_modeldef(name));
        marks.push("progs.dat".into());
        let mounts = marks.iter().filter_map(|name| Some(files.locate(name)?.mount)).collect();
        let models = FOREIGN_FOLDERS.iter().flat_map(|folder| files.names_in(folder, 2));
        let models = models.filter(|name| name.ends_with(".md3"));
        let stores = models.filter_map(|name| Some(files.locate(&name)?.priority)).collect();
        Self { files: files.clone(), mounts, stores, has_named_rows: HashMap::new() }
    }

    fn holds(&self, name: &str) -> bool {
        let is_foreign =
            |found: Found| self.mounts.contains(&found.mount) || self.stores.contains(&found.priority);
        !(self.mounts.is_empty() && self.stores.is_empty()) && self.files.locate(name).is_some_and(is_foreign)
    }

    /// Whether it is in another game's files, whatever its `animation.cfg` says.
    fn holds_player(&self, layout: &Layout) -> bool {
        layout.is_foreign() || self.holds(&layout.model_names(Part::Legs)[0])
    }

    fn has_named_rows(&mut self, layout: &Layout) -> bool {
        *self.has_named_rows.entry(layout.folder().into()).or_insert_with(|| {
            let text = layout.config(&self.files).and_then(|file| decode(&file.read_text().ok()?).ok());
            text.is_some_and(|text| Rows::of_player(&text).is_ok_and(|rows| rows.goes_by_name()))
        })
    }
}

impl Checker {
    fn foreign(&mut self, files: &GameFiles) -> &mut Foreign {
        self.foreign.take_if(|known| !known.files.is_same(files));
        self.foreign.get_or_insert_with(|| Foreign::new(files))
    }

    pub fn is_foreign_player(&mut self, files: &GameFiles, layout: &Layout) -> bool {
        let foreign = self.foreign(files);
        holds_player(files, layout.folder())
            && (foreign.holds_player(layout) || foreign.has_named_rows(layout))
    }

    pub fn is_in_foreign_files(&mut self, files: &GameFiles, name: &str) -> bool {
        self.foreign(files).holds(name)
    }

    /// Does a job that is for another engine, and says whether it was one.
    pub fn foreign_job(&mut self, scope: Scope<'_>, job: &Job) -> bool {
        let Job { kind, name, file, files } = job;
        let layout = match kind {
            Kind::PlayerFolder => Layout::of(name),
            _ => Layout::of(scope.folder),
        };
        if self.is_foreign_player(files, &layout) {
            self.file_under(&layout, file);
            match kind {
                Kind::PlayerFolder | Kind::Config => self.foreign_player(files, &layout, None),
                Kind::Model if Layout::of_model(name).is_some() => {
                    self.with(Concern::OtherEngine, |checker| drop(checker.model(scope, name, file)));
                }
                // The player's job tries it on.
                Kind::Skin if Layout::of_skin(name).is_some() => {}
                _ => self.with(Concern::OtherEngine, |checker| checker.own_job(scope, job)),
            }
            return true;
        }
        let is_foreign = layout.is_foreign()
            || self.is_in_foreign_files(files, name)
            || (*kind == Kind::Image && self.foreign_folders.contains(scope.folder));
        if is_foreign {
            self.with(Concern::OtherEngine, |checker| checker.own_job(scope, job));
        }
        is_foreign
    }

    /// A player in three parts, as the loader puts it together: in the skin that is `worn`, or else in each.
    pub fn foreign_player(&mut self, files: &GameFiles, layout: &Layout, worn: Option<&Asset>) {
        // Where Quake 3 would look for it, that it cannot read the rows is the one thing worth saying.
        if let Some(file) = layout.config(files).filter(|_| !self.foreign(files).holds_player(layout)) {
            self.config(&file);
        }
        self.with(Concern::OtherEngine, |checker| {
            if let Some(player) = worn {
                return checker.loaded_player(files, layout.folder(), player);
            }
            let skins = layout.usable_skins(files);
            for skin in skins.iter().map(|skin| Some(&**skin)).chain(skins.is_empty().then_some(None)) {
                match Asset::of_player_folder(files, layout.folder(), skin) {
                    Ok(player) => {
                        checker.warnings(player.warnings());
                        for part in Part::ALL {
                            checker.dressed_by_loader(files, layout.folder(), &player, part);
                        }
                    }
                    Err(error) => checker.player_error(&error),
                }
            }
        });
    }

    /// Checks an `animation.cfg` that is a single model's, and says whether it was.
    pub fn config_of_model(&mut self, scope: Scope<'_>, file: &FileRef) -> bool {
        let (files, folder) = (scope.files(), scope.folder);
        if holds_player(files, folder) {
            return false;
        }
        let rows = file.read_text().and_then(|bytes| Rows::of_model(&decode(&bytes)?));
        let is_other_model = |name: &String| name.ends_with(".md3") && Layout::of_model(name).is_none();
        let is_among_props = folder.starts_with("models/") && !folder.contains("players");
        let is_of_model = is_among_props
            || rows.as_ref().is_ok_and(|rows| rows.nonsegmented)
            || one_piece(files, folder).is_some()
            || (!Layout::of(folder).is_installed() && files.names_in(folder, 0).iter().any(is_other_model));
        if let (true, Err(error)) = (is_of_model, rows) {
            self.add(Draft::of_error(Code::BadAnimation, &error.in_file(file)));
        }
        is_of_model
    }

    /// A MODELDEF, an `md3.cfg` or a `.framegroups` that is asked about by itself: the models that it describes.
    pub fn definition_job(&mut self, files: &GameFiles, name: &str) {
        let index = files.modeldefs();
        let faults = index.faults.iter().filter(|_| is_modeldef(name));
        faults.for_each(|(_, warning)| self.add(Draft::of_warning(warning, "")));
        for model in dialect::described_by(files, name) {
            let Some(file) = files.find(&model) else { continue };
            self.model_job(Scope::of(files, split(&model).0, &file), &model, &file);
        }
    }
}
