//! A player's skin, written again as the game needs it. Its lines keep their numbers.

use super::sources::Sources;
use crate::{
    Model, Skin, Surface,
    assets::player::Layout,
    format::text::decode,
    pack::{
        ChangeKind,
        contents::Contents,
        text::{hidden_material, skin_line},
    },
    tools::game::{self, skin::surface_name},
};

/// Every pack that needs this material has the same script for it, so that they do not clash.
const HIDDEN_MATERIAL: &str = "models/hidden_surface";
const HIDDEN_SCRIPT: &str = "scripts/hidden_surface.shader";

impl Contents {
    /// Each line as `surface,path`, then a line for each surface that the loader dresses by its own shader name.
    pub(super) fn mended_skin(&mut self, sources: &Sources, name: &str, bytes: &[u8]) -> Option<String> {
        let skin = Skin::parse(bytes).ok()?;
        let (layout, part, _) = Layout::of_skin(name)?;
        let folder = layout.folder();
        let model = layout.model(&sources.installed, part).and_then(|(_, file)| Model::load(&file).ok());
        let surfaces: &[Surface] = model.as_ref().map_or(&[], Model::surfaces);

        // Comments and tags stay. Every line that the game would take for a surface's is written anew, or emptied.
        let is_harmless = |line: &str| game::skin::read(line.as_bytes()).is_empty() && !line.contains("/*");
        let text = decode(bytes).ok()?;
        let mut lines: Vec<String> =
            text.lines().map(|line| if is_harmless(line) { line } else { "" }.into()).collect();
        for (written, path, number) in skin.lines() {
            let is_on_line =
                |surface: &&Surface| skin.entry(surface.name()).is_some_and(|(_, line)| *line == number);
            let wearer = surfaces.iter().find(is_on_line);
            let material = if path.is_empty() {
                let own = wearer.and_then(|surface| self.own_material(sources, folder, surface));
                own.unwrap_or_else(|| self.hidden_material().into())
            } else {
                self.supply_material(sources, folder, path).unwrap_or(path.into())
            };
            let surface = wearer.map_or(written.into(), |surface| surface_name(surface.name()));
            *lines.get_mut(number - 1)? = skin_line(&surface, &material);
        }
        for surface in surfaces.iter().filter(|surface| skin.entry(surface.name()).is_none()) {
            if let Some(material) = self.own_material(sources, folder, surface) {
                lines.push(skin_line(&surface_name(surface.name()), &material));
            }
        }
        Some(lines.iter().map(|line| format!("{line}\n")).collect())
    }

    fn own_material(&mut self, sources: &Sources, folder: &str, surface: &Surface) -> Option<String> {
        let shader = Some(surface.shader()).filter(|shader| !shader.is_empty())?;
        self.supply_material(sources, folder, shader)
    }

    fn hidden_material(&mut self) -> &'static str {
        if !self.files.contains_key(HIDDEN_SCRIPT) {
            self.put(HIDDEN_SCRIPT, hidden_material(HIDDEN_MATERIAL).into());
            self.list(
                ChangeKind::Added,
                HIDDEN_SCRIPT,
                "added, for surfaces that a skin leaves empty".into(),
            );
        }
        HIDDEN_MATERIAL
    }
}
