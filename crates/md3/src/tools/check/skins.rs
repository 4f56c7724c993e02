//! A player's `.skin` files, tried on its models.

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    images::Mention,
};
use crate::{
    Code, Model, Skin, Surface,
    assets::files::FileRef,
    format::text::{decode, nearest, quoted},
    material::Source,
    tools::game::{
        self, Effect, Fault,
        skin::{Pair, surface_name},
    },
};

/// One skin file, read both ways.
pub(super) struct SkinFile {
    file: FileRef,
    meant: Skin,
    pairs: Vec<Pair>,
}

impl SkinFile {
    fn pair(&self, surface: &Surface) -> Option<&Pair> {
        let name = surface_name(surface.name());
        self.pairs.iter().find(|pair| pair.surface == name)
    }

    /// The pair at which the game's reading last left the lines, at or before `line`.
    fn derailment(&self, line: usize) -> Option<&Pair> {
        let is_as_meant = |pair: &&Pair| {
            !pair.runs_on
                && self.meant.listed(&pair.surface).is_some_and(|material| is_same(material, &pair.material))
        };
        let before: Vec<_> = self.pairs.iter().filter(|pair| pair.line <= line).collect();
        before.into_iter().rev().take_while(|pair| !is_as_meant(pair)).last()
    }
}

fn is_same(meant: &str, read: &str) -> bool {
    meant == read.replace('\\', "/")
}

impl Checker {
    /// `refusal` is what the game does without this file.
    pub fn skin(&mut self, file: &FileRef, refusal: Effect) -> Option<SkinFile> {
        let meant = self.or_report(Code::BadSkin, Skin::load(file))?;
        let bytes = file.read_text().ok()?;
        let as_saved = game::skin::read(&bytes);
        let pairs = game::skin::read(decode(&bytes).ok()?.as_bytes());
        let words = |pair: &Pair| (pair.surface.clone(), pair.material.clone());
        if pairs.is_empty() {
            self.add(Draft::new(Code::NoMaterial, file, "names no surface").in_game(refusal));
            return None;
        }
        if !as_saved.iter().map(words).eq(pairs.iter().map(words)) {
            let effect = if as_saved.is_empty() { refusal } else { Effect::DARK };
            self.add(Draft::of_fault(Fault::new(Code::Encoding, "", effect).of_encoding(&bytes), file));
        }
        Some(SkinFile { file: file.clone(), meant, pairs })
    }

    /// Tries a skin on each level of detail of its part. With no model to say which lines matter, all do.
    pub fn wear(&mut self, scope: Scope<'_>, skin: &SkinFile, models: &[&Model]) {
        let surfaces: Vec<_> = models
            .iter()
            .flat_map(|model| model.surfaces())
            .filter(|surface| !surface.triangles().is_empty())
            .collect();
        let mut unlisted = Vec::new();
        let mut explained = Vec::new();
        for &surface in &surfaces {
            let meant = skin.meant.entry(surface.name());
            match (skin.pair(surface), meant) {
                (Some(pair), _)
                    if !pair.runs_on
                        && !pair.material.is_empty()
                        && meant.is_none_or(|(material, _)| is_same(material, &pair.material)) =>
                {
                    self.material(
                        scope,
                        Mention { path: &pair.material, file: &skin.file, line: Some(pair.line) },
                    );
                }
                (_, Some((material, line))) => explained.push(self.misread(skin, surface, material, *line)),
                (_, None)
                    if unlisted.iter().any(|known: &&Surface| {
                        surface_name(known.name()) == surface_name(surface.name())
                    }) => {}
                (_, None) => unlisted.push(surface),
            }
        }
        self.unlisted(scope, skin, &surfaces, &unlisted);
        models.iter().for_each(|model| self.twins(skin, model));
        let unexplained = skin
            .meant
            .warnings()
            .iter()
            .filter(|warning| warning.line().is_none_or(|line| !explained.contains(&line)));
        unexplained.for_each(|warning| self.add(Draft::of_warning(warning, "")));
        // The game loads every line's material, whether or not a surface wears it.
        self.with(if models.is_empty() { Concern::All } else { Concern::Crashes }, |checker| {
            let is_worn = |name: &str| surfaces.iter().any(|surface| surface_name(surface.name()) == name);
            for (_, path, line) in
                skin.meant.lines().filter(|(name, path, _)| !path.is_empty() && !is_worn(name))
            {
                checker.material(scope, Mention { path, file: &skin.file, line: Some(line) });
            }
        });
    }

    /// For a surface that `line` gives `material`, as the game does not read it. Returns the line to blame.
    fn misread(&mut self, skin: &SkinFile, surface: &Surface, material: &str, line: usize) -> usize {
        let (name, in_game) = (quoted(surface.name()), surface_name(surface.name()));
        let on = |line, code, cause: String| Draft::new(code, &skin.file, cause).on_line(line);
        let is_empty_line = |pair: &&Pair| {
            skin.meant.lines().any(|(_, material, line)| line == pair.line && material.is_empty())
        };
        let draft = match skin.derailment(line) {
            Some(pair) if is_empty_line(&pair) => {
                let effect = match pair {
                    Pair { runs_on: true, .. } => Effect::degraded(
                        "takes the next line's surface for its material, and loses that line too",
                    ),
                    _ if pair.material.is_empty() => Effect::DARK,
                    _ => Effect::degraded("warns that there is no such material"),
                };
                let cause = format!("surface {} has an empty material", quoted(&pair.surface));
                on(pair.line, Code::NoMaterial, cause)
                    .in_game(effect)
                    .advising("To hide the surface, name `nodraw`.")
            }
            Some(pair) if pair.runs_on => {
                let cause = format!("{} has no material after it", quoted(&pair.surface));
                on(pair.line, Code::SkinSyntax, cause)
                    .in_game(Effect::degraded("takes the next line's surface for one, and loses that line"))
            }
            Some(pair) if pair.material.starts_with(',') => {
                let cause = format!("there is a space between {} and the comma", quoted(&pair.surface));
                let effect = Effect::degraded("takes the comma for the material, and loses the surface");
                on(pair.line, Code::SkinSyntax, cause)
                    .only_in_game(effect)
                    .advising("Remove the space. `pack` does so for you.")
            }
            Some(pair) => {
                let cause = format!(
                    "is read as surface {} with the material {}",
                    quoted(&pair.surface),
                    quoted(&pair.material)
                );
                let advice =
                    "Write `surface,path` in plain ASCII, with no space in the path. `pack` does so for you.";
                on(pair.line, Code::SkinSyntax, cause)
                    .only_in_game(Effect::degraded("loses the surface"))
                    .advising(advice)
            }
            None if material.is_empty() => {
                on(line, Code::NoMaterial, format!("surface {name} has an empty material"))
                    .in_game(Effect::DARK)
            }
            None if in_game.contains("tag_") => {
                let cause = format!("{name} holds `tag_`, so the line is taken for a tag's");
                on(line, Code::SkinSyntax, cause)
                    .only_in_game(Effect::DARK)
                    .advising("Rename the surface, and export the model again.")
            }
            None => {
                let cause = format!(
                    "the model's {name} loses its ending when it is loaded; did you mean {}?",
                    quoted(&in_game)
                );
                on(line, Code::SkinSyntax, cause)
                    .only_in_game(Effect::DARK)
                    .advising("Leave the `_1` or the like out of the skin. `pack` does so for you.")
            }
        };
        let blamed = draft.line.unwrap_or(line);
        self.add(draft);
        blamed
    }

    /// Surfaces that the skin leaves out, perhaps by a slip in the name.
    fn unlisted(&mut self, scope: Scope<'_>, skin: &SkinFile, all: &[&Surface], unlisted: &[&Surface]) {
        let is_spare = |line: usize| {
            !all.iter().any(|surface| skin.meant.entry(surface.name()).is_some_and(|entry| entry.1 == line))
        };
        let mut spare: Vec<_> = skin.meant.lines().filter(|&(.., line)| is_spare(line)).collect();
        let (mut omitted, mut shows_here) = (Vec::new(), true);
        for surface in unlisted {
            let name = surface_name(surface.name());
            let only_choice = (unlisted.len(), spare.len()) == (1, 1);
            let slip = nearest(&name, spare.iter().map(|line| line.0))
                .or(spare.first().map(|line| line.0).filter(|_| only_choice));
            if let Some(at) = spare.iter().position(|line| Some(line.0) == slip) {
                let (written, _, line) = spare.remove(at);
                let cause =
                    format!("the model has no surface {}; did you mean {}?", quoted(written), quoted(&name));
                let draft = Draft::new(Code::MisspeltSurface, &skin.file, cause).on_line(line);
                self.add(draft.in_game(Effect::DARK));
            } else {
                let source = self.materials.resolve(scope.files(), scope.folder, &skin.meant, surface).source;
                shows_here &= !matches!(source, Source::Missing { .. } | Source::Unnamed);
                omitted.push(quoted(surface.name()));
            }
        }
        if !omitted.is_empty() {
            let cause =
                format!("names no material for surface {}", omitted[..omitted.len().min(32)].join(", "));
            let draft = Draft::new(Code::NoMaterial, &skin.file, cause).in_game(Effect::DARK);
            self.add(Draft { only_ioquake3: shows_here, ..draft.advising("List every surface in the skin: its own shader name does not count. To hide one, name `nodraw`.") });
        }
    }

    /// Surfaces of one name matter only if the skin tries to tell them apart.
    fn twins(&mut self, skin: &SkinFile, model: &Model) {
        let mut names: Vec<_> = model.surfaces().iter().map(|surface| surface_name(surface.name())).collect();
        names.sort();
        for twins in names.chunk_by(|a, b| a == b).filter(|twins| twins.len() > 1) {
            let mut pairs = skin.pairs.iter().filter(|pair| pair.surface == twins[0]);
            let Some(first) = pairs.next() else { continue };
            if let Some(other) = pairs.find(|pair| !pair.material.eq_ignore_ascii_case(&first.material)) {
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
}
