//! What the checks of all kinds of file share, and the choice among them.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use super::{
    Finding, InGame,
    finding::{Draft, Findings},
    foreign::Foreign,
    models::ModelCache,
    plan::{Job, Kind},
    players::SkinList,
    scripts::Scripts,
};
use crate::{
    Asset, Code, Error, GameFiles, Materials, Warning,
    assets::{
        files::{FileRef, name::split},
        player::Layout,
    },
    material::script_files,
    tools::game::{Effect, Lookup},
};

/// Which findings matter for what is being checked just now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Concern {
    All,
    /// The game refuses the file, but has another to take its place.
    Refused,
    /// The game loads it, but never draws it.
    Crashes,
    /// The game never loads it.
    Loader,
    /// It is for another engine, which the loader stands for.
    OtherEngine,
}

/// Where the names in a model or a skin are sought.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub game: Lookup<'a>,
    /// The model's folder.
    pub folder: &'a str,
    pub is_player: bool,
    /// The player's skin, while it is being put on.
    pub skin: Option<&'a str>,
}

impl<'a> Scope<'a> {
    pub fn of(files: &'a GameFiles, folder: &'a str, file: &FileRef) -> Self {
        Self {
            game: Lookup { files, has_built_in: file.is_built_in() },
            folder,
            is_player: false,
            skin: None,
        }
    }

    pub fn files(self) -> &'a GameFiles {
        self.game.files
    }
}

pub(super) struct Checker {
    pub materials: Materials,
    pub scripts: Scripts,
    pub models: ModelCache,
    pub skin_list: Option<Rc<SkinList>>,
    /// What is wrong with each image read so far.
    pub images: HashMap<FileRef, Option<Draft>>,
    /// The scripts that were asked about, as against those that they are checked beside.
    pub own_scripts: HashSet<FileRef>,
    /// Folders whose models or skins have been checked, so that what those do not use is known to be unused.
    pub known_folders: HashSet<String>,
    /// Those of them whose models are for another engine.
    pub foreign_folders: HashSet<String>,
    pub foreign: Option<Foreign>,
    /// The labels of files whose trouble has been reported for their whole pk3.
    pub explained: HashSet<String>,
    /// The model that findings are filed under.
    pub subject: String,
    concern: Concern,
    findings: Findings,
}

impl Checker {
    pub fn new(base: &GameFiles) -> Self {
        Self {
            materials: Materials::new(base),
            scripts: Scripts::default(),
            models: ModelCache::default(),
            skin_list: None,
            images: HashMap::new(),
            own_scripts: HashSet::new(),
            known_folders: HashSet::new(),
            foreign_folders: HashSet::new(),
            foreign: None,
            explained: HashSet::new(),
            subject: String::new(),
            concern: Concern::All,
            findings: Findings::default(),
        }
    }

    pub fn finish(self) -> Vec<Finding> {
        self.findings.finish()
    }

    pub fn add(&mut self, draft: Draft) {
        let draft = match self.concern {
            _ if self.explained.contains(&draft.file) => return,
            Concern::Crashes if draft.effect.is_none_or(|effect| effect.0 != InGame::Crash) => return,
            // An image that is upside down is worth a word before anything uses it.
            Concern::Loader if draft.only_ioquake3 && draft.code != Code::TopDownTga => return,
            Concern::OtherEngine if draft.only_ioquake3 => return,
            Concern::Loader | Concern::OtherEngine => draft.in_game(None),
            Concern::Refused if draft.effect.is_some() => {
                draft.in_game(Effect::degraded("complains, and takes the player's other file for this part"))
            }
            _ => draft,
        };
        let subject = if self.subject.is_empty() { draft.file.clone() } else { self.subject.clone() };
        self.findings.add(draft, &subject);
    }

    pub fn warnings(&mut self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| self.add(Draft::of_warning(warning, "")));
    }

    pub fn or_report<T>(&mut self, code: Code, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.add(Draft::of_error(code, &error))).ok()
    }

    /// Runs `check` with a narrower concern.
    pub fn with(&mut self, concern: Concern, check: impl FnOnce(&mut Self)) {
        let before = self.concern;
        if before == Concern::All {
            self.concern = concern;
        }
        check(self);
        self.concern = before;
    }

    pub fn minds_only_crashes(&self) -> bool {
        self.concern == Concern::Crashes
    }

    pub fn is_for_other_engine(&self) -> bool {
        self.concern == Concern::OtherEngine
    }

    pub fn is_for_game(&self) -> bool {
        !matches!(self.concern, Concern::Loader | Concern::OtherEngine)
    }

    /// The concern for an image or a material that no model here has used. Maps and the game itself use many.
    pub fn concern_for_unused(&self, name: &str) -> Concern {
        let folder = split(name).0;
        let is_known = |folder: &str| self.known_folders.contains(folder);
        let is_loose = folder.is_empty() && !self.known_folders.is_empty();
        let is_beside_model = is_known(folder) || (name.starts_with("models/") && is_known(split(folder).0));
        // The game never comes to a DDS by itself.
        if is_loose || is_beside_model || name.ends_with(".dds") { Concern::Loader } else { Concern::All }
    }

    pub fn job(&mut self, job: &Job) {
        let scope = Scope::of(&job.files, split(&job.name).0, &job.file);
        self.subject.clone_from(&job.name);
        if !self.foreign_job(scope, job) {
            self.own_job(scope, job);
        }
    }

    pub fn own_job(&mut self, scope: Scope<'_>, job: &Job) {
        let Job { kind, name, file, files } = job;
        match kind {
            Kind::Model => self.model_job(scope, name, file),
            Kind::Skin => self.skin_job(scope, name, file),
            Kind::Definition => self.definition_job(files, name),
            Kind::Config if self.config_of_model(scope, file) => {}
            Kind::Config => {
                self.file_under(&Layout::of(scope.folder), file);
                self.config(file);
            }
            Kind::PlayerFolder => self.player(files, &Layout::of(name), file, None),
            Kind::Script => self.script_job(scope, name, file),
            Kind::Image => self.with(self.concern_for_unused(name), |checker| checker.image(name, file)),
            Kind::PlayerText => match Asset::of_text_file(files, &file.disk_path().unwrap_or_default()) {
                Ok(player) => self.loaded_player(files, scope.folder, &player),
                Err(error) => self.player_error(&error),
            },
        }
    }

    pub fn asset(&mut self, asset: &Asset) {
        self.subject = asset.name().into();
        let files = asset.files();
        let models = || asset.log().models.iter().map(|(_, file)| file);
        let holds_it =
            |label: &str| models().any(|file| matches!(file, FileRef::Packed(pk3, _) if pk3.label == label));
        files.archives().filter(|archive| holds_it(&archive.label)).for_each(|archive| self.archive(archive));
        let of_archives = asset
            .warnings()
            .iter()
            .filter(|warning| matches!(warning.code(), Code::BadArchive | Code::Packaging));
        of_archives.for_each(|warning| self.archive_warning(warning));
        // A model from disk brings its own scripts.
        let own = asset.path().map(|_| script_files(&files.top()));
        self.own_scripts.extend(own.into_iter().flatten().map(|found| found.file));
        let layout = Layout::of(asset.folder());
        match models().next() {
            _ if asset.has_game_layout() && self.is_foreign_player(files, &layout) => {
                self.foreign_player(files, &layout, Some(asset));
            }
            Some(legs) if asset.has_game_layout() => self.player(files, &layout, legs, Some(asset)),
            _ if asset.player().is_some() => self.loaded_player(files, asset.folder(), asset),
            file => {
                let name = file.map(|file| file.name_in(asset.folder())).unwrap_or_default();
                let is_foreign = asset.is_foreign() || self.is_in_foreign_files(files, &name);
                let concern = if is_foreign { Concern::OtherEngine } else { Concern::All };
                self.with(concern, |checker| checker.single(files, asset));
            }
        }
    }
}
