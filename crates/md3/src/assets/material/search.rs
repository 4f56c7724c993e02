//! Finding an image from the name that a skin, a surface or a script gives it.

use super::ImageRef;
use crate::{
    GameFiles,
    assets::files::{
        Found,
        name::{join, normalize, split_extension},
    },
};

/// The extensions of images, in the order that the game tries them.
pub(crate) const IMAGE_EXTENSIONS: [&str; 6] = ["tga", "jpg", "jpeg", "png", "pcx", "bmp"];

/// No real path has more folders than this before the part that matters.
const MAX_TAILS: usize = 16;

/// Game files, and the model's folder in them.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    pub files: &'a GameFiles,
    pub folder: &'a str,
}

/// `name` as the game reads it, then, if it holds the path on its author's disk, the part inside the game.
pub(crate) fn game_names(name: &str) -> Vec<String> {
    let mut names = Vec::from_iter(normalize(name));
    let lower = name.to_lowercase().replace('\\', "/");
    for root in ["/models/", "/textures/"] {
        let from_root = lower.rfind(root).and_then(|at| normalize(&lower[at..]));
        names.extend(from_root.filter(|name| !names.contains(name)));
    }
    names
}

impl Place<'_> {
    pub fn find_image(self, name: &str) -> Option<ImageRef> {
        let (_, found) = self.locate_image(name)?;
        Some(ImageRef(found.file))
    }

    /// The image, with its true name.
    pub fn locate_image(self, name: &str) -> Option<(String, Found)> {
        let each =
            |names: Vec<String>| names.into_iter().filter_map(move |name| self.with_any_extension(&name));
        let mut beside_model = each(self.names_beside(name));
        let Some((true_name, named)) = each(game_names(name)).next() else {
            // DarkPlaces and GZDoom also seek in `textures`.
            return beside_model
                .next()
                .or_else(|| self.with_any_extension(&normalize(&join("textures", name))?));
        };
        // A model unpacked outside any game folder means the images that came with it.
        let is_unpacked = self.folder.is_empty();
        let own = is_unpacked.then(|| beside_model.find(|(_, own)| own.mount > named.mount)).flatten();
        own.or(Some((true_name, named)))
    }

    /// Where [`find_image`](Self::find_image) looks, as a phrase.
    pub fn describe_search(self, name: &str) -> String {
        let mut names = game_names(name);
        names.extend(self.names_beside(name).pop().filter(|beside| !names.contains(beside)));
        let stems: Vec<_> = names.iter().map(|name| split_extension(name).0).collect();
        format!("{} (.tga, .jpg, .jpeg, .png, .pcx, .bmp or .dds) in {}", stems.join(" and "), self.files)
    }

    /// `name` from the model's folder; then less and less of its path, down to the file name alone.
    fn names_beside(self, name: &str) -> Vec<String> {
        let starts: Vec<_> = name.rmatch_indices(['/', '\\']).map(|(at, _)| at + 1).take(MAX_TAILS).collect();
        let tails = [0].into_iter().chain(starts.into_iter().rev()).map(|at| &name[at..]);
        tails.filter_map(|tail| normalize(&join(self.folder, tail))).collect()
    }

    /// The image of a normalised name, or of that name with another extension.
    pub fn with_any_extension(self, name: &str) -> Option<(String, Found)> {
        let (stem, extension) = split_extension(name);
        if IMAGE_EXTENSIONS.contains(&extension) || extension == "dds" {
            return self.locate(name.into()).or_else(|| self.with_added_extension(stem));
        }
        // The dot may be part of the name, as in Blender's `Material.001`.
        self.with_added_extension(name).or_else(|| self.with_added_extension(stem))
    }

    /// The image whose normalised name is exactly `stem` and an extension.
    pub fn with_added_extension(self, stem: &str) -> Option<(String, Found)> {
        let usual = IMAGE_EXTENSIONS.iter().find_map(|extension| self.locate(format!("{stem}.{extension}")));
        usual
            .or_else(|| self.locate(format!("{stem}.dds")))
            // DarkPlaces keeps its compressed copies in a tree of their own.
            .or_else(|| self.locate(format!("dds/{stem}.dds")))
    }

    fn locate(self, name: String) -> Option<(String, Found)> {
        self.files.locate(&name).map(|found| (name, found))
    }
}
