//! Choosing the images to save again, and their new names.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Round, paths::ImagePath, sources::Sources, why};
use crate::{
    Code,
    assets::files::name::{split, split_extension},
    check::{InGame, NoteKind},
    material::{IMAGE_EXTENSIONS, Image},
    pack::{
        ChangeKind, allow_list,
        contents::Contents,
        images::Conversion,
        text::{free_stem, is_plain_path},
    },
    tools::game::{self, Lookup},
};

/// The side of the largest square PNG, in powers of two, that the game has the memory to decode.
const MAX_PNG_SIDE: u32 = 1024;

/// Why an image is to be saved again.
struct Need<'a> {
    why: &'a str,
    is_palette: bool,
}

impl Contents {
    /// Has each image that the game would mind or blur, or that Quake 3 1.32 cannot read, saved as a TGA.
    pub(super) fn convert_images(&mut self, round: &Round) {
        let needs = self.needs(round);
        let mut new_names = HashMap::new();
        let mut chosen = HashSet::new();
        for &name in needs.keys() {
            if let Some(new_name) = self.converted_name(&round.sources, name, &chosen) {
                chosen.insert(new_name.clone());
                new_names.insert(name, new_name);
            }
        }
        let named = self.follow_renamed_images(&round.sources, &new_names);
        for (name, need) in needs {
            let Some(new_name) = new_names.get(name) else { continue };
            // Under another stem, an image that nothing here names would be lost to a map that does.
            if split_extension(new_name).0 == split_extension(name).0 || named.contains(name) {
                self.convert(name, new_name, &need);
            }
        }
    }

    fn needs<'a>(&self, round: &'a Round) -> BTreeMap<&'a str, Need<'a>> {
        let mut needs = BTreeMap::new();
        if !self.is_for_other_engine() {
            // If a PNG replaces one of the game's own, the game reads PNG, and would not take a TGA in its place.
            for name in round.noted(NoteKind::Quake3Format).filter(|name| !self.is_in_game(name)) {
                needs.insert(name.as_str(), Need { why: "Quake 3 1.32 cannot read it", is_palette: false });
            }
        }
        for (label, finding) in round.failures() {
            // An image is also over a limit if its path is too long, which is no crash, and no fault of its pixels.
            let is_too_large = finding.code == Code::OverLimit && finding.in_game == Some(InGame::Crash);
            let is_curable = is_too_large || matches!(finding.code, Code::ImageFormat | Code::TopDownTga);
            if let Some(name) = round.names.get(label).filter(|name| is_curable && allow_list::is_image(name))
            {
                needs.insert(name.as_str(), Need { why: why(finding), is_palette: false });
            }
        }
        for name in round.noted(NoteKind::Picmip) {
            let why = "the game halves images, which would mix a palette's colours";
            needs.insert(name.as_str(), Need { why, is_palette: true });
        }
        needs
    }

    fn is_in_game(&self, name: &str) -> bool {
        Lookup { files: &self.base, has_built_in: false }.find(name).is_some()
    }

    /// The name for an image once it is saved again: `STEM.tga`, unless that is another image's.
    fn converted_name(&self, sources: &Sources, name: &str, chosen: &HashSet<String>) -> Option<String> {
        let (stem, extension) = split_extension(name);
        if extension == "tga" || (extension == "png" && self.is_in_game(name)) {
            return Some(name.into());
        }
        let is_taken = |name: &str| sources.game().find(name).is_some() || chosen.contains(name);
        let tga = format!("{stem}.tga");
        if !is_taken(&tga) {
            return Some(tga);
        }
        let (folder, file_stem) = split(stem);
        let is_stem_taken =
            |stem: &str| IMAGE_EXTENSIONS.iter().any(|other| is_taken(&format!("{stem}.{other}")));
        let other_stem = free_stem(folder, &format!("{file_stem}_{extension}"), "tga".len(), is_stem_taken)?;
        Some(format!("{other_stem}.tga")).filter(|name| !folder.is_empty() && is_plain_path(name))
    }

    /// Has every path that leads to a renamed image lead to its new name. Returns the old names that were met.
    fn follow_renamed_images(
        &mut self,
        sources: &Sources,
        new_names: &HashMap<&str, String>,
    ) -> HashSet<String> {
        let mut named = HashSet::new();
        if new_names.iter().all(|(name, new_name)| name == new_name) {
            return named;
        }
        let mut new_path = |path: ImagePath<'_>| {
            let name = path.found(sources)?;
            let new_name = new_names.get(name.as_str()).filter(|new_name| **new_name != name)?;
            named.insert(name);
            let still_leads_there = path.sought.replace('\\', "/").eq_ignore_ascii_case(new_name);
            (!still_leads_there).then(|| new_name.clone())
        };
        let names: Vec<String> = self.files.keys().cloned().collect();
        for name in names {
            self.change_paths(sources, &name, "its images are now TGAs", &mut new_path);
        }
        named
    }

    fn convert(&mut self, name: &str, new_name: &str, need: &Need<'_>) {
        let file = self.files[name].clone();
        let Ok(size) = file.read().and_then(|bytes| Image::size_of(&bytes)) else { return };
        let size = if need.is_palette { size.map(|side| 2 * side) } else { game::image::fitted_size(size) };
        // A PNG takes the game twice the memory, and one that must stay a PNG can only be made smaller.
        let size = if new_name.ends_with(".png") { size.map(|side| side.min(MAX_PNG_SIDE)) } else { size };
        self.rename(name, new_name);
        self.image_cache.mark_converted(&file, need.is_palette);
        self.conversions.insert(file, Conversion { size });
        let [width, height] = size;
        let description =
            format!("saved again as {}, of {width} x {height}: {}", split(new_name).1, need.why);
        self.list(ChangeKind::Mended, name, description);
    }
}
