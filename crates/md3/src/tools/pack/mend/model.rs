//! Mending an MD3. It is parsed, edited and written again; its bytes are never patched.

use std::collections::BTreeMap;

use super::{
    sources::{Sources, is_player_part},
    why,
};
use crate::{
    Model,
    assets::files::name::{split, split_extension},
    check::Finding,
    format::{model::game::wrong_end, text::quoted},
    limits::MAX_GAME_PATH_BYTES,
    pack::{ChangeKind, contents::Contents},
    tools::game::TAGS,
};

/// What to change in a model.
#[derive(Default)]
pub(super) struct Edits {
    /// The new name of each tag, by its old one.
    tags: BTreeMap<String, &'static str>,
    /// The new path for each shader name.
    shaders: BTreeMap<String, String>,
    has_wrong_end_offset: bool,
}

impl Edits {
    pub fn rename_shaders(&mut self, model: &Model, mut new_path: impl FnMut(&str) -> Option<String>) {
        for shader in
            model.surfaces().iter().map(|surface| surface.shader()).filter(|shader| !shader.is_empty())
        {
            if let Some(path) =
                new_path(shader).filter(|path| path != shader && path.len() <= MAX_GAME_PATH_BYTES)
            {
                self.shaders.insert(shader.into(), path);
            }
        }
    }

    /// A tag that is one of the game's but for its case, or a stray space, gets the exact name.
    fn rename_tags(&mut self, model: &Model) {
        for tag in TAGS.into_iter().filter(|tag| model.tag_index(tag).is_none()) {
            if let Some(name) = model.tag_names().find(|name| name.trim().eq_ignore_ascii_case(tag)) {
                self.tags.insert(name.into(), tag);
            }
        }
    }

    fn descriptions(&self) -> Vec<String> {
        let tags = self.tags.iter().map(|(old, new)| format!("tag {} is now `{new}`", quoted(old)));
        let shaders = self
            .shaders
            .iter()
            .map(|(old, new)| format!("shader name {} is now {}", quoted(old), quoted(new)));
        let end_offset = self.has_wrong_end_offset.then(|| "the header gives the file's true size".into());
        tags.chain(shaders).chain(end_offset).collect()
    }
}

impl Contents {
    /// Says whether anything could be mended.
    pub(super) fn mend_model(&mut self, sources: &Sources, name: &str, bytes: &[u8]) -> bool {
        let Ok(model) = Model::parse(bytes) else { return false };
        let mut edits =
            Edits { has_wrong_end_offset: wrong_end(bytes, &model).is_some(), ..Edits::default() };
        edits.rename_tags(&model);
        if !is_player_part(name) {
            edits.rename_shaders(&model, |shader| self.supply_material(sources, split(name).0, shader));
        }
        self.edit_model(name, model, edits)
    }

    /// Says whether there was anything to change.
    pub(super) fn edit_model(&mut self, name: &str, mut model: Model, edits: Edits) -> bool {
        let mut descriptions = edits.descriptions();
        if descriptions.is_empty() {
            return false;
        }
        // What the loader put right as it read the model is written as put right.
        descriptions.extend(model.warnings().iter().map(|warning| warning.message().to_owned()));
        for (old, new) in &edits.tags {
            model.rename_tag(old, new);
        }
        model.rename_shaders(|shader| edits.shaders.get(shader).map(String::as_str));
        self.put(name, model.to_bytes());
        self.list(ChangeKind::Mended, name, format!("written again: {}", descriptions.join("; ")));
        true
    }

    /// Closes a gap in a model's levels of detail, or gives it levels in place of the game's older ones.
    pub(super) fn mend_levels(&mut self, sources: &Sources, name: &str, finding: &Finding) -> bool {
        let stem = split_extension(name).0;
        if let Some(full) = stem.strip_suffix("_2") {
            let has_full_model = sources.game().find(&format!("{full}.md3")).is_some();
            return has_full_model && self.move_file(name, &format!("{full}_1.md3"), finding);
        }
        let mut simplest = name.to_owned();
        let mut is_mended = false;
        for level in [format!("{stem}_1.md3"), format!("{stem}_2.md3")] {
            if self.files.contains_key(&level) {
                simplest = level;
            } else if sources.game().find(&level).is_some()
                && let Some(Ok(bytes)) = self.files.get(&simplest).map(|file| file.read())
            {
                self.put(&level, bytes);
                self.list(
                    ChangeKind::Added,
                    &level,
                    format!("copied from {}, which {}", split(&simplest).1, why(finding)),
                );
                is_mended = true;
            }
        }
        is_mended
    }
}
