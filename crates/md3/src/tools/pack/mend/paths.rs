//! Changing the paths in a pack's skins, models and scripts, and nothing else in them.

use std::collections::HashSet;

use super::{
    Round,
    model::Edits,
    script,
    sources::{Sources, is_player_part},
};
use crate::{
    Model, Skin,
    assets::files::name::{join, normalize, split_extension},
    check::NoteKind,
    format::text::decode,
    material::{Script, is_script},
    pack::{contents::Contents, text::is_plain_path},
    tools::game,
};

/// A path of an image, as some file of the pack gives it.
pub(super) struct ImagePath<'a> {
    pub written: &'a str,
    /// The path as Quake 3 1.32 seeks it.
    pub sought: String,
}

impl ImagePath<'_> {
    /// The name of the image that ioquake3 finds.
    pub fn found(&self, sources: &Sources) -> Option<String> {
        normalize(&game::image::find(sources.game(), self.written)?.0)
    }
}

impl Contents {
    /// Has the skins of a player that was moved to `home` name the images that came with it, as they do in the viewer.
    /// Otherwise a repainted copy of an installed player would wear that one's paint.
    pub fn prefer_own_images(&mut self, home: &str) {
        let defined = self.defined_materials();
        let names: Vec<String> = self.files_in(home).map(|(name, _)| name.clone()).collect();
        for name in names.iter().filter(|name| name.ends_with(".skin")) {
            let Ok(bytes) = self.files[name].read_text() else { continue };
            let own_image = |written: &str| {
                let path = normalize(written)?;
                let (player, rest) = path.split_once("models/players/")?.1.split_once('/')?;
                // A script's material keeps its name, and its own paths are mended if they lead nowhere.
                let is_elsewhere =
                    !home.ends_with(&format!("/{player}")) && !defined.contains(split_extension(&path).0);
                self.image_named(&join(home, rest)).filter(|_| is_elsewhere)
            };
            if let Some(text) = skin_with_paths(&bytes, own_image) {
                self.put_text(
                    name,
                    &bytes,
                    &text,
                    "rewritten: its paths now lead to the images that came with it",
                );
            }
        }
    }

    /// The materials that the pack's scripts define, wherever those lie.
    fn defined_materials(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for (_, file) in self.files.iter().filter(|(name, _)| name.ends_with(".shader")) {
            if let Ok(script) = Script::load(file) {
                names.extend(script.names().cloned());
            }
        }
        names
    }

    /// Gives each path the extension of its image, where Quake 3 1.32 would not find that otherwise.
    pub(super) fn correct_extensions(&mut self, round: &Round) {
        let sources = &round.sources;
        let mut corrected = |path: ImagePath<'_>| {
            let found = path.found(sources)?;
            (game::image::needs_other_path(&path.sought, &found) && is_plain_path(&found)).then_some(found)
        };
        for name in round.noted(NoteKind::Quake3Path) {
            self.change_paths(sources, name, "Quake 3 1.32 needs each image's own extension", &mut corrected);
        }
    }

    /// Replaces each path of an image in the file `name` for which `new_path` gives another.
    pub(super) fn change_paths(
        &mut self,
        sources: &Sources,
        name: &str,
        why: &str,
        new_path: &mut dyn FnMut(ImagePath<'_>) -> Option<String>,
    ) {
        let extension = split_extension(name).1;
        let names_images =
            extension == "skin" || is_script(name) || (extension == "md3" && !is_player_part(name));
        let Some(bytes) = self.files.get(name).filter(|_| names_images).and_then(|file| file.read().ok())
        else {
            return;
        };
        let mut new_material = |written: &str| {
            let is_image = sources.script_of(written).is_none();
            is_image.then(|| {
                new_path(ImagePath { written, sought: game::image::with_default_extension(written) })
            })?
        };
        let text = match extension {
            "md3" => {
                let Ok(model) = Model::parse(&bytes) else { return };
                let mut edits = Edits::default();
                edits.rename_shaders(&model, new_material);
                self.edit_model(name, model, edits);
                return;
            }
            "skin" => skin_with_paths(&bytes, &mut new_material),
            _ => {
                script::with_paths(&bytes, |written| new_path(ImagePath { written, sought: written.into() }))
            }
        };
        if let Some(text) = text {
            self.put_text(name, &bytes, &text, &format!("rewritten: {why}"));
        }
    }
}

/// The text of a skin with other paths; `None` if `new_path` changes none.
fn skin_with_paths(bytes: &[u8], mut new_path: impl FnMut(&str) -> Option<String>) -> Option<String> {
    let skin = Skin::parse(bytes).ok()?;
    let mut lines: Vec<String> = decode(bytes).ok()?.lines().map(String::from).collect();
    let mut is_changed = false;
    for (_, path, number) in skin.lines().filter(|(_, path, _)| !path.is_empty()) {
        let Some(new_path) = new_path(path) else { continue };
        let line = lines.get_mut(number - 1)?;
        // The loader has turned the path's backslashes, and the surface may have the same name as the path.
        let after_surface = line.find([',', ' ', '\t']).unwrap_or(0);
        let Some(offset) = line[after_surface..].replace('\\', "/").find(path) else { continue };
        let start = after_surface + offset;
        line.replace_range(start..start + path.len(), &new_path);
        is_changed = true;
    }
    is_changed.then(|| lines.join("\n") + "\n")
}
