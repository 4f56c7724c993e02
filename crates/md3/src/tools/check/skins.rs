//! A `.skin` file, tried on its models.

use std::collections::{BTreeMap, HashSet};

use super::{
    checker::{Checker, Usage},
    draft::Draft,
    scope::{Reference, Scope},
};
use crate::{
    Code, Model, Skin, Surface,
    assets::files::FileRef,
    format::text::{decode, quoted},
    material::Source,
    suggest::nearest,
    tools::game::{
        self, Effect, Fault,
        skin::{Pair, surface_name},
    },
};

const MAX_NAMED_SURFACES: usize = 32;

/// One skin file, read both ways.
pub(super) struct SkinFile {
    pub file: FileRef,
    /// What the loader takes the file to mean.
    pub meant: Skin,
    /// What the game reads, once the file's encoding is put right.
    pub pairs: Vec<Pair>,
}

impl SkinFile {
    /// The pair that dresses `surface` in the game, if that is what the file's author meant.
    fn pair_as_meant(&self, surface: &Surface) -> Option<&Pair> {
        let name = surface_name(surface.name());
        let pair = self.pairs.iter().find(|pair| pair.surface == name)?;
        let agrees = self.meant.entry(surface.name()).is_none_or(|(material, _)| pair.names(material));
        (agrees && !pair.runs_on && !pair.material.is_empty()).then_some(pair)
    }
}

impl Checker {
    /// `refusal` is what the game does without this file.
    pub fn read_skin(&mut self, file: &FileRef, refusal: Effect) -> Option<SkinFile> {
        self.note_if_loose(file);
        let meant = self.or_report(Code::BadSkin, Skin::load(file))?;
        let bytes = file.read_text().ok()?;
        let pairs = game::skin::read(decode(&bytes).ok()?.as_bytes());
        if pairs.is_empty() {
            self.add(Draft::new(Code::NoMaterial, file, "names no surface").in_game(refusal));
            return None;
        }
        let as_saved = game::skin::read(&bytes);
        if !as_saved.iter().map(Pair::words).eq(pairs.iter().map(Pair::words)) {
            let effect = if as_saved.is_empty() { refusal } else { Effect::DARK };
            self.add(Draft::of_fault(Fault::of_encoding(&bytes, effect), file));
        }
        Some(SkinFile { file: file.clone(), meant, pairs })
    }

    /// Tries a skin on each level of detail of its part. With no model to say which lines matter, all do.
    pub fn try_on(&mut self, scope: Scope<'_>, skin: &SkinFile, models: &[&Model]) {
        let surfaces: Vec<&Surface> = models
            .iter()
            .flat_map(|model| model.surfaces())
            .filter(|surface| !surface.triangles().is_empty())
            .collect();
        let mut worn_names = HashSet::new();
        let mut unlisted = Vec::new();
        let mut blamed_lines = HashSet::new();
        for &surface in &surfaces {
            let is_first_of_name = worn_names.insert(surface_name(surface.name()));
            if let Some(pair) = skin.pair_as_meant(surface) {
                let reference = Reference { path: &pair.material, file: &skin.file, line: Some(pair.line) };
                self.worn_material(scope, reference, surface);
            } else if let Some((material, line)) = skin.meant.entry(surface.name()) {
                let draft = skin.misreading(surface, material, *line);
                blamed_lines.extend(draft.line);
                self.add(draft);
            } else if is_first_of_name {
                unlisted.push(surface);
            }
        }
        self.unlisted_surfaces(scope, skin, &surfaces, &unlisted);
        for model in models {
            self.twin_surfaces(skin, model);
        }
        for warning in skin.meant.warnings() {
            if warning.line().is_none_or(|line| !blamed_lines.contains(&line)) {
                self.add(Draft::of_warning(warning));
            }
        }
        // The game loads every line's material, whether or not a surface wears it.
        self.with(if models.is_empty() { Usage::Drawn } else { Usage::LoadedOnly }, |checker| {
            for (name, path, line) in skin.meant.lines() {
                if !path.is_empty() && !worn_names.contains(name) {
                    checker.material(scope, Reference { path, file: &skin.file, line: Some(line) });
                }
            }
        });
    }

    /// Reports the surfaces that the skin leaves out, perhaps by a slip in a name.
    fn unlisted_surfaces(
        &mut self,
        scope: Scope<'_>,
        skin: &SkinFile,
        all: &[&Surface],
        unlisted: &[&Surface],
    ) {
        let worn_lines: HashSet<usize> = all
            .iter()
            .filter_map(|surface| skin.meant.entry(surface.name()))
            .map(|(_, line)| *line)
            .collect();
        let spare = skin.meant.lines().filter(|(.., line)| !worn_lines.contains(line));
        let mut spare_lines: BTreeMap<&str, usize> = spare.map(|(name, _, line)| (name, line)).collect();
        let mut omitted = Vec::new();
        let mut loader_dresses_all = true;
        for surface in unlisted {
            let name = surface_name(surface.name());
            let is_only_choice = unlisted.len() == 1 && spare_lines.len() == 1;
            let slip =
                if is_only_choice { spare_lines.keys().next() } else { nearest(&name, spare_lines.keys()) };
            if let Some((written, line)) = slip.copied().and_then(|slip| spare_lines.remove_entry(slip)) {
                let cause =
                    format!("the model has no surface {}; did you mean {}?", quoted(written), quoted(&name));
                self.add(
                    Draft::new(Code::MisspeltSurface, &skin.file, cause).on_line(line).in_game(Effect::DARK),
                );
            } else {
                let material = self.materials.resolve(scope.files(), scope.folder, &skin.meant, surface);
                loader_dresses_all &= !matches!(material.source, Source::Missing { .. } | Source::Unnamed);
                omitted.push(quoted(surface.name()));
            }
        }
        if !omitted.is_empty() {
            omitted.truncate(MAX_NAMED_SURFACES);
            let cause = format!("names no material for surface {}", omitted.join(", "));
            let advice = "List every surface in the skin: its own shader name does not count. To hide one, name `nodraw`.";
            let draft = Draft::new(Code::NoMaterial, &skin.file, cause).advising(advice);
            self.add(draft.in_game(Effect::DARK).only_ioquake3_if(loader_dresses_all));
        }
    }

    /// Surfaces of one name matter only if the skin tries to tell them apart.
    fn twin_surfaces(&mut self, skin: &SkinFile, model: &Model) {
        let mut names: Vec<String> =
            model.surfaces().iter().map(|surface| surface_name(surface.name())).collect();
        names.sort();
        for twins in names.chunk_by(|a, b| a == b).filter(|twins| twins.len() > 1) {
            let mut pairs = skin.pairs.iter().filter(|pair| pair.surface == twins[0]);
            let Some(first) = pairs.next() else { continue };
            let Some(other) = pairs.find(|pair| !pair.material.eq_ignore_ascii_case(&first.material)) else {
                continue;
            };
            let cause = format!(
                "{} surfaces are called {}, and line {} gives that name another material",
                twins.len(),
                quoted(&twins[0]),
                first.line
            );
            let draft = Draft::new(Code::TwinSurfaces, &skin.file, cause).on_line(other.line);
            self.add(draft.in_game(Effect::degraded("puts the first material on all of them")));
        }
    }
}
