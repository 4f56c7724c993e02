//! Checking each kind of file, and collecting the findings.

use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

use super::{
    Finding, Severity, geometry,
    plan::{Job, Kind},
};
use crate::{
    AnimationConfig, Asset, Code, Error, ErrorKind, GameFiles, Materials, Model, Part, Player, Skin, Warning,
    Weapon,
    error::printable,
    files::{
        FileRef,
        name::{join, split, split_extension},
    },
    log::Log,
    material::{Material, Script, Source},
    player::{
        DEFAULT_SKIN, JOINTS, holds_player, incomplete_skin, missing_joint, skin_file, skin_names,
        skin_of_file,
    },
    text::quoted,
    tga,
};

pub(super) struct Checker {
    materials: Materials,
    findings: BTreeSet<Finding>,
    /// Models whose geometry, and images whose pixels, have been checked.
    seen: HashSet<FileRef>,
}

impl Checker {
    pub fn new(base: &GameFiles) -> Self {
        Self { materials: Materials::new(base), findings: BTreeSet::new(), seen: HashSet::new() }
    }

    pub fn finish(self) -> Vec<Finding> {
        self.findings.into_iter().collect()
    }

    pub fn error(&mut self, code: Code, error: &Error) {
        let code = match error.kind() {
            ErrorKind::Archive => Code::BadArchive,
            ErrorKind::Io => Code::Unreadable,
            _ => code,
        };
        self.add(code, error.file(), error.message());
    }

    /// `file` stands in if the warning names none.
    pub fn warning(&mut self, warning: &Warning, file: &str) {
        self.add(
            warning.code(),
            if warning.file().is_empty() { file } else { warning.file() },
            warning.message(),
        );
    }

    fn add(&mut self, code: Code, file: &str, message: &str) {
        let severity = if code.is_error() { Severity::Error } else { Severity::Warning };
        self.findings.insert(Finding { file: printable(file), severity, code, message: printable(message) });
    }

    fn warnings(&mut self, warnings: &[Warning]) {
        warnings.iter().for_each(|warning| self.warning(warning, ""));
    }

    fn or_report<T>(&mut self, code: Code, result: Result<T, Error>) -> Option<T> {
        result.map_err(|error| self.error(code, &error)).ok()
    }

    pub fn job(&mut self, job: &Job) {
        let Job { kind, name, file, files } = job;
        match kind {
            Kind::Model => self.model_file(files, name, file),
            Kind::Skin => self.skin_file(files, name, file),
            Kind::Image => self.image(file),
            Kind::PlayerFolder => self.player_folder(files, name, file),
            Kind::Config => {
                let config = self.or_report(Code::BadAnimation, AnimationConfig::load(file));
                self.warnings(config.as_ref().map_or(&[], AnimationConfig::warnings));
            }
            Kind::Script => {
                let script = self.or_report(Code::BadScript, Script::load(file));
                self.warnings(&script.map(|script| script.syntax_warnings()).unwrap_or_default());
            }
            Kind::PlayerText => match Player::open_text(file.disk_path().unwrap_or_default()) {
                Ok(player) => self.player(files, split(name).0, &player),
                Err(error) => self.player_error(&error),
            },
        }
    }

    pub fn asset(&mut self, asset: &Asset) {
        self.warnings(asset.warnings());
        if let Some(player) = asset.player() {
            self.player(asset.files(), asset.folder(), player);
        }
        if let Some(single) = asset.weapon() {
            self.weapon(asset.files(), single);
        }
    }

    fn model_file(&mut self, files: &GameFiles, name: &str, file: &FileRef) {
        let (folder, file_name) = split(name);
        let Some(part) = part_of(file_name).filter(|_| holds_player(files, folder)) else {
            if let Some(single) = self.or_report(Code::BadModel, Weapon::assemble(files, name, file)) {
                self.weapon(files, &single);
            }
            return;
        };
        let Some(model) = self.or_report(Code::BadModel, Model::load(file)) else { return };
        self.geometry(&model, file);
        // Tags come from the full model alone.
        let is_full = !file_name.contains('_');
        for (_, tag) in
            JOINTS.iter().filter(|&&(on, tag)| is_full && on == part && model.tag_index(tag).is_none())
        {
            self.warning(&missing_joint(tag), &file.to_string());
        }
        let skin_files =
            skin_names(files, folder).into_iter().filter_map(|skin| skin_file(files, folder, part, &skin));
        let mut skins: Vec<_> =
            skin_files.filter_map(|file| self.or_report(Code::BadSkin, Skin::load(&file))).collect();
        if skins.is_empty() {
            skins.push(Skin::default());
        }
        for skin in &skins {
            self.surfaces(files, folder, skin, &model, file);
        }
    }

    fn skin_file(&mut self, files: &GameFiles, name: &str, file: &FileRef) {
        let Some(skin) = self.or_report(Code::BadSkin, Skin::load(file)) else { return };
        self.warnings(skin.warnings());
        let (folder, file_name) = split(name);
        let stem = file_name.split('_').next().filter(|_| skin_of_file(file_name).is_some());
        let part_in = |folder| files.find(&join(folder, &format!("{}.md3", stem?)));
        // A skin's team colours may lie in a folder of their own, under the player's.
        match part_in(folder).or_else(|| part_in(split(folder).0)) {
            // A part that has been checked was checked in all the skins beside it.
            Some(part) if self.seen.contains(&part) && part_in(folder).is_some() => {}
            Some(part) => {
                Model::load(&part).iter().for_each(|model| self.surfaces(files, folder, &skin, model, &part))
            }
            None => self.skin_alone(files, folder, &skin, file),
        }
    }

    /// With no model to say which lines matter, they are all checked.
    fn skin_alone(&mut self, files: &GameFiles, folder: &str, skin: &Skin, file: &FileRef) {
        for (name, line) in skin.lines().filter(|(name, _)| !name.is_empty()) {
            let material = self.materials.named_in(files, folder, name);
            self.material(&material, &file.to_string(), Some(*line));
        }
    }

    /// `witness` is one of the folder's files, which shows where the folder is.
    fn player_folder(&mut self, files: &GameFiles, folder: &str, witness: &FileRef) {
        let player = match Player::load_folder(files, folder, None) {
            Ok(player) => player,
            Err(error) => return self.player_error(&error),
        };
        self.assembly(&player);
        let skins = skin_names(files, folder);
        for (skin, part) in skins.iter().flat_map(|skin| Part::ALL.map(|part| (skin, part))) {
            if skin_file(files, folder, part, skin).is_none() && !player.model(part).surfaces().is_empty() {
                self.warning(&incomplete_skin(folder, part, skin), "");
            }
        }
        if !skins.is_empty() && !skins.contains(DEFAULT_SKIN) {
            let message =
                format!("the player has no default skin, so {} is used", quoted(player.skin_name()));
            self.add(Code::NoDefaultSkin, &witness.to_string(), &message);
        }
    }

    /// Uses the code that checking the failed file by itself gives, so that it is reported once.
    fn player_error(&mut self, error: &Error) {
        let code = match split_extension(&error.file().to_lowercase()).1 {
            _ if error.kind() == ErrorKind::NotFound => Code::BadPlayer,
            "md3" => Code::BadModel,
            "cfg" => Code::BadAnimation,
            "skin" => Code::BadSkin,
            _ => Code::BadPlayer,
        };
        self.error(code, error);
    }

    fn assembly(&mut self, player: &Player) {
        self.warnings(player.warnings());
        for lods in [Part::Legs, Part::Torso].map(|part| player.lods(part)) {
            let full = lods[0].frame_count();
            for lod in lods.iter().filter(|lod| lod.frame_count() < full) {
                let message = format!("has {} frames, but the full model has {full}", lod.frame_count());
                self.add(Code::LodFrames, &player.log().label_of(lod), &message);
            }
        }
    }

    fn player(&mut self, files: &GameFiles, folder: &str, player: &Player) {
        self.assembly(player);
        for part in Part::ALL {
            self.dressed(files, folder, player.skin(part), player.lods(part), player.log());
        }
        if let Some(weapon) = player.weapon() {
            self.weapon(files, weapon);
        }
    }

    fn weapon(&mut self, files: &GameFiles, weapon: &Weapon) {
        self.warnings(weapon.warnings());
        let models: Vec<_> = weapon.log.models.iter().map(|(model, _)| model.clone()).collect();
        self.dressed(files, weapon.folder(), weapon.skin(), &models, &weapon.log);
        for (piece, tag) in [(weapon.barrel(), "tag_barrel"), (weapon.flash(), "tag_flash")] {
            if piece.is_some() && weapon.model().tag_index(tag).is_none() {
                let message = format!("has no `{tag}`, though a model for it lies beside this one");
                self.add(Code::MissingTag, &weapon.log.label_of(weapon.model()), &message);
            }
        }
    }

    fn dressed(&mut self, files: &GameFiles, folder: &str, skin: &Skin, models: &[Arc<Model>], log: &Log) {
        for (model, file) in models.iter().filter_map(|model| Some((model, log.file_of(model)?))) {
            self.geometry(model, file);
            self.surfaces(files, folder, skin, model, file);
        }
    }

    fn geometry(&mut self, model: &Model, file: &FileRef) {
        if self.seen.insert(file.clone()) {
            self.warnings(model.warnings());
            geometry::faults(model).iter().for_each(|warning| self.warning(warning, &file.to_string()));
        }
    }

    fn surfaces(&mut self, files: &GameFiles, folder: &str, skin: &Skin, model: &Model, file: &FileRef) {
        let skin_label = skin.file.as_ref().map(FileRef::to_string);
        for surface in model.surfaces().iter().filter(|surface| !surface.triangles().is_empty()) {
            let material = self.materials.resolve(files, folder, skin, surface);
            let is_placeholder = matches!(material.source, Source::Missing { .. } | Source::Unnamed);
            match (&skin_label, skin.entry(surface.name())) {
                (Some(label), None) if is_placeholder => {
                    let message = format!("names no material for surface {}", quoted(surface.name()));
                    self.add(Code::NoMaterial, label, &message);
                }
                (Some(label), Some((_, line))) => self.material(&material, label, Some(*line)),
                _ => self.material(&material, &file.to_string(), None),
            }
        }
    }

    /// `file` and `line` are where the material was named.
    fn material(&mut self, material: &Material, file: &str, line: Option<usize>) {
        for warning in &material.warnings {
            match line.filter(|_| warning.file().is_empty()) {
                Some(line) => self.add(warning.code(), file, &format!("line {line}: {}", warning.message())),
                None => self.warning(warning, file),
            }
        }
        material.images().for_each(|image| self.image(&image.0));
    }

    fn image(&mut self, file: &FileRef) {
        if !self.seen.insert(file.clone()) {
            return;
        }
        let Some(bytes) = self.or_report(Code::BadImage, file.read()) else { return };
        if tga::Header::read(&bytes).is_some_and(|header| header.is_top_down()) {
            self.add(
                Code::TopDownTga,
                &file.to_string(),
                "offset 17: the top-down flag is set, and the game ignores it",
            );
        }
        #[cfg(feature = "images")]
        self.or_report(
            Code::BadImage,
            crate::material::Image::decode(&bytes).map_err(|error| error.in_file(file)),
        );
    }
}

/// The part that `upper.md3` or `upper_1.md3` is.
fn part_of(file_name: &str) -> Option<Part> {
    let level_of = |part: &Part| file_name.strip_prefix(part.file_stem());
    Part::ALL.into_iter().find(|part| matches!(level_of(part), Some(".md3" | "_1.md3" | "_2.md3")))
}
