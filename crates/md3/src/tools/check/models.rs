//! MD3 files, and models that are not players.

use std::{collections::HashMap, rc::Rc};

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    geometry,
    images::Mention,
};
use crate::{
    Asset, Code, Error, GameFiles, Model, PieceKind, Skin,
    assets::{
        files::{FileRef, name::split_extension},
        player::{Layout, holds_player},
    },
    format::text::quoted,
    material::Source,
    tools::game::{self, Effect},
};

const NAME_THE_SHADER: &str = "Export it with the material's path as the surface's shader name.";

/// A model, with the bytes that it was parsed from.
pub(super) struct Parsed {
    pub model: Model,
    bytes: Vec<u8>,
}

/// The models read lately: a player's are needed again for each of its skins.
#[derive(Default)]
pub(super) struct ModelCache(HashMap<FileRef, Rc<Parsed>>);

impl ModelCache {
    const MOST_BYTES: usize = 64 << 20;

    pub fn load(&mut self, file: &FileRef) -> Result<Rc<Parsed>, Error> {
        if let Some(parsed) = self.0.get(file) {
            return Ok(parsed.clone());
        }
        if self.0.len() > 64
            || self.0.values().map(|parsed| parsed.bytes.len()).sum::<usize>() > Self::MOST_BYTES
        {
            self.0.clear();
        }
        let bytes = file.read()?;
        let model = Model::parse(&bytes).map_err(|error| error.in_file(file))?;
        Ok(self.0.entry(file.clone()).or_insert(Parsed { model, bytes }.into()).clone())
    }
}

/// The name of a model in full detail without its extension, and the level that `name` is.
pub(super) fn level_of(name: &str) -> (&str, usize) {
    let stem = split_extension(name).0;
    [("_1", 1), ("_2", 2)]
        .into_iter()
        .find_map(|(end, level)| Some((stem.strip_suffix(end)?, level)))
        .unwrap_or((stem, 0))
}

/// The files of each level of detail that `name` has, itself included.
pub(super) fn levels(files: &GameFiles, name: &str) -> [Option<FileRef>; 3] {
    let stem = level_of(name).0;
    ["", "_1", "_2"].map(|end| files.find(&format!("{stem}{end}.md3")))
}

impl Checker {
    pub fn model_job(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) {
        let is_player = |(layout, _): &(Layout, _)| {
            (layout.is_installed() && self.is_for_game()) || holds_player(scope.files(), layout.folder())
        };
        if let Some((layout, part)) = Layout::of_model(name).filter(is_player) {
            return self.part_job(scope.files(), &layout, part, name, file);
        }
        self.subject = format!("{}.md3", level_of(name).0);
        self.known_folders.insert(scope.folder.into());
        match Asset::of_file(scope.files(), name, file) {
            Ok(single) if single.is_foreign() => {
                self.foreign_folders.insert(scope.folder.into());
                self.with(Concern::OtherEngine, |checker| {
                    checker.single(scope.files(), &single);
                    // A `.skin` file is a job of its own.
                    let is_in_skin_file = |skin: &Skin| {
                        skin.file.as_ref().is_some_and(|file| file.label.to_lowercase().ends_with(".skin"))
                    };
                    for (_, skin) in single.named_skins().iter().filter(|(_, skin)| !is_in_skin_file(skin)) {
                        checker.own_materials(scope, skin, single.assembly().root().model(), file);
                    }
                });
            }
            Ok(single) => self.single(scope.files(), &single),
            Err(_) => drop(self.model(scope, name, file)),
        }
    }

    /// Everything about one MD3 by itself.
    pub fn model(&mut self, scope: Scope<'_>, name: &str, file: &FileRef) -> Option<Rc<Parsed>> {
        let (levels, level) = (levels(scope.files(), name), level_of(name).1);
        let is_lod = levels[0].is_some() && levels[level].as_ref() == Some(file);
        let refusal =
            game::model::refusal(scope.is_player, is_lod && levels[level + 1..].iter().any(Option::is_some));
        let parsed = self.models.load(file).map_err(|error| {
            self.add(
                Draft::of_error(Code::BadModel, &error).in_game(game::model::effect_of(&error, refusal)),
            );
        });
        let parsed = parsed.ok()?;
        let Parsed { model, bytes } = &*parsed;
        model.warnings().iter().for_each(|warning| self.add(Draft::of_warning(warning, file)));
        geometry::faults(model, file).into_iter().for_each(|draft| self.add(draft));
        game::model::faults(bytes, model, refusal)
            .into_iter()
            .for_each(|fault| self.add(Draft::of_fault(fault, file)));
        if is_lod && level == 2 && levels[1].is_none() {
            let effect = Effect(game::InGame::Crash, "crashes when the model is seen from afar");
            self.add(Draft::new(Code::MissingLod, file, "has no `_1` file beside it").only_in_game(effect));
        }
        if let Some(full) =
            levels[0].as_ref().filter(|_| is_lod && level > 0).and_then(|full| self.models.load(full).ok())
            && model.frame_count() < full.model.frame_count()
            && scope.is_player
        {
            let cause = format!(
                "has {} frames, but the full model has {}",
                model.frame_count(),
                full.model.frame_count()
            );
            self.add(
                Draft::new(Code::LodFrames, file, cause)
                    .in_game(Effect::degraded("garbles the missing frames")),
            );
        }
        Some(parsed)
    }

    /// A model with its levels of detail, its barrel, its flash and its skin.
    pub fn single(&mut self, files: &GameFiles, single: &Asset) {
        self.warnings(&single.log().warnings);
        let assembly = single.assembly();
        for piece in assembly.pieces() {
            for model in &piece.lods {
                let Some(file) = single.log().file_of(model) else { continue };
                let scope = Scope::of(files, &piece.folder, file);
                self.model(scope, &file.name_in(&piece.folder), file);
                self.own_materials(scope, &piece.skin, model, file);
            }
        }
        let model = assembly.root().model();
        for (kind, tag) in [(PieceKind::Barrel, "tag_barrel"), (PieceKind::Flash, "tag_flash")] {
            if assembly.piece(kind).is_some() && model.tag_index(tag).is_none() {
                let cause = format!("has no `{tag}`, though a model for it lies beside this one");
                let draft = Draft::new(Code::MissingTag, single.log().label_of(model), cause);
                self.add(draft.in_game(Effect::degraded("draws that at this model's origin")));
            }
        }
    }

    /// The materials of a model that the game draws with no skin, though the loader may give it `skin`.
    pub fn own_materials(&mut self, scope: Scope<'_>, skin: &Skin, model: &Model, file: &FileRef) {
        for surface in model.surfaces().iter().filter(|surface| !surface.triangles().is_empty()) {
            let own = Mention { path: surface.shader().trim(), file, line: None };
            let is_dressed = skin.image().is_some() || skin.entry_for(surface).is_some();
            let material = self.materials.resolve(scope.files(), scope.folder, skin, surface);
            let is_by_name = skin.fallback(surface) == Some(&material.name) && material.name != own.path;
            if !is_dressed && !is_by_name && !own.path.is_empty() && self.is_for_game() {
                self.material(scope, own);
                continue;
            }
            if let Source::Image(image) = &material.source
                && is_by_name
                && !is_dressed
                && scope.folder.split('/').next() == Some("models")
            {
                let cause =
                    format!("only its name gives surface {} an image: {image}", quoted(surface.name()));
                let draft = Draft::new(Code::NoMaterial, file, cause).advising(NAME_THE_SHADER);
                self.add(draft.only_in_game(Effect::DARK));
            }
            let named_in = skin
                .file
                .as_ref()
                .map(|file| file as &dyn std::fmt::Display)
                .zip(skin.entry_for(surface).map(|(_, line)| *line));
            if matches!(material.source, Source::Missing { .. }) && self.is_for_other_engine() {
                // In the words of the skin's own job, so that it is said once.
                let (file, line) = named_in
                    .map_or((file as &dyn std::fmt::Display, None), |(skin, line)| (skin, Some(line)));
                self.image_path(scope, Mention { path: &material.name, file, line }, Effect::INVISIBLE);
                continue;
            }
            for warning in &material.warnings {
                let draft = Draft::of_warning(
                    warning,
                    named_in.map_or(file as &dyn std::fmt::Display, |(skin, _)| skin),
                );
                let line = draft.line.or(named_in.map(|(_, line)| line));
                self.add(draft.on_line(line).in_game((!is_dressed).then_some(Effect::DARK)));
            }
            self.with(Concern::Loader, |checker| {
                material.images().for_each(|image| checker.image(&image.to_string(), &image.0));
            });
            let Some((skin_file, _)) = named_in.filter(|_| self.is_for_game()) else { continue };
            if self.scripts.find(scope.game, own.path).is_some()
                || game::image::find(scope.game, own.path).is_some()
            {
                self.material(scope, own);
            } else if scope.folder.starts_with("models/") {
                let cause = format!("only a skin dresses surface {}: {skin_file}", quoted(surface.name()));
                let draft = Draft::new(Code::NoMaterial, file, cause).advising(NAME_THE_SHADER);
                self.add(draft.only_in_game(Effect::degraded("puts skins on players alone")));
            }
        }
    }
}
