//! Files that are plainly for another engine, of which Quake 3's rules say nothing true.

use std::collections::{HashMap, HashSet};

use super::{
    checker::{Checker, Usage},
    plan::{Job, JobKind},
    scope::Scope,
};
use crate::{
    GameFiles, Part,
    assets::{
        dialect::{self, modeldef::is_modeldef},
        files::name::split,
        player::{Layout, holds_player},
    },
    format::animation::rows::Rows,
    format::text::decode,
};

/// Folders that only another game has: the Quake ports, Tremulous and World of Padman.
const FOREIGN_FOLDERS: [&str; 3] = ["progs", "models/buildables", "models/wop_players"];

/// Which files of one set are another engine's.
pub(crate) struct ForeignFiles {
    files: GameFiles,
    /// The game folders that hold another engine's program or MODELDEF. All that is in them is that engine's.
    mounts: HashSet<usize>,
    /// The game folders that hold a MODELDEF.
    gzdoom_mounts: HashSet<usize>,
    /// The pk3s and the loose trees that have one of [`FOREIGN_FOLDERS`]. They may lie among Quake 3's.
    stores: HashSet<(usize, usize)>,
    /// For each player's folder asked about, whether its rows go by name.
    has_named_rows: HashMap<String, bool>,
}

impl ForeignFiles {
    pub fn new(files: &GameFiles) -> Self {
        let mut marks = files.names_starting("modeldef");
        marks.retain(|name| is_modeldef(name));
        let mount_of = |name: &str| Some(files.locate(name)?.mount);
        let gzdoom_mounts: HashSet<usize> = marks.iter().filter_map(|name| mount_of(name)).collect();
        let mounts = gzdoom_mounts.iter().copied().chain(mount_of("progs.dat")).collect();
        let stores = FOREIGN_FOLDERS
            .iter()
            .flat_map(|folder| files.names_in(folder, 2))
            .filter(|name| name.ends_with(".md3"))
            .filter_map(|name| Some(files.locate(&name)?.priority))
            .collect();
        Self { files: files.clone(), mounts, gzdoom_mounts, stores, has_named_rows: HashMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.mounts.is_empty() && self.stores.is_empty()
    }

    pub(super) fn holds(&self, name: &str) -> bool {
        !self.is_empty()
            && self.files.locate(name).is_some_and(|found| {
                self.mounts.contains(&found.mount) || self.stores.contains(&found.priority)
            })
    }

    pub(super) fn is_in_gzdoom_mod(&self, name: &str) -> bool {
        !self.gzdoom_mounts.is_empty()
            && self.files.locate(name).is_some_and(|found| self.gzdoom_mounts.contains(&found.mount))
    }

    /// Whether a player is in another game's files, whatever its `animation.cfg` says.
    pub(super) fn holds_player(&self, layout: &Layout) -> bool {
        layout.is_foreign() || self.holds(&layout.model_names(Part::Legs)[0])
    }

    pub(super) fn is_foreign_player(&mut self, layout: &Layout) -> bool {
        holds_player(&self.files, layout.folder())
            && (self.holds_player(layout) || self.has_named_rows(layout))
    }

    fn has_named_rows(&mut self, layout: &Layout) -> bool {
        *self.has_named_rows.entry(layout.folder().into()).or_insert_with(|| {
            let text = layout.config(&self.files).and_then(|file| decode(&file.read_text().ok()?).ok());
            text.is_some_and(|text| Rows::of_player(&text).is_ok_and(|rows| rows.goes_by_name()))
        })
    }
}

impl Checker {
    pub fn foreign(&mut self, files: &GameFiles) -> &mut ForeignFiles {
        self.foreign_files.get(files, || ForeignFiles::new(files))
    }

    /// Does a job that is for another engine, and says whether it was one.
    pub fn foreign_job(&mut self, scope: Scope<'_>, job: &Job) -> bool {
        let Job { kind, name, file, files } = job;
        let file_name = if *kind == JobKind::PlayerFolder { file.name_in(name) } else { name.clone() };
        if self.foreign(files).is_in_gzdoom_mod(&file_name) {
            self.gzdoom_job(scope, job);
            return true;
        }
        let layout = Layout::of(if *kind == JobKind::PlayerFolder { name } else { scope.folder });
        if self.foreign(files).is_foreign_player(&layout) {
            self.file_under(&layout, file);
            match kind {
                JobKind::PlayerFolder | JobKind::Animation => self.foreign_player(files, &layout),
                JobKind::Model if Layout::of_model(name).is_some() => {
                    self.with(Usage::OtherEngine, |checker| checker.model(scope, name, file));
                }
                // The player's own job tries the skin on.
                JobKind::Skin if Layout::of_skin(name).is_some() => {}
                _ => self.with(Usage::OtherEngine, |checker| checker.job(scope, job)),
            }
            return true;
        }
        let is_foreign = layout.is_foreign()
            || self.foreign(files).holds(name)
            || (*kind == JobKind::Image && self.foreign_folders.contains(scope.folder));
        if is_foreign {
            self.with(Usage::OtherEngine, |checker| checker.job(scope, job));
        }
        is_foreign
    }

    /// If another game's player lies where Quake 3 would look for it, says that Quake 3 cannot read its rows.
    pub fn foreign_animation(&mut self, files: &GameFiles, layout: &Layout) {
        if !self.foreign(files).holds_player(layout)
            && let Some(file) = layout.config(files)
        {
            self.player_animation(&file);
        }
    }

    /// A MODELDEF, an `md3.cfg` or a `.framegroups` that is asked about by itself: the models that it describes.
    pub fn definition_job(&mut self, files: &GameFiles, name: &str) {
        for model in dialect::described_by(files, name) {
            // A MODELDEF may also name models in other formats, which are not read.
            let Some(file) = files.find(&model).filter(|_| model.ends_with(".md3")) else { continue };
            self.model_job(Scope::of_file(files, split(&model).0, &file), &model, &file);
        }
    }
}
