//! The files of an older import that a new one of the same name does not write.
//!
//! Left in place they would change the result: an old script still dresses the new image, and an old clip list
//! still names the new frames.

use std::collections::BTreeSet;
use std::path::Path;

use md3::disk;
use md3::limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES};
use md3::{Model, Part};

use super::{Layout, Skin};
use crate::limits::MAX_IMAGES;
use crate::read::read_file;

/// Images are TGAs, and release 0.2.0 wrote PNGs.
const IMAGE_EXTENSIONS: [&str; 2] = ["tga", "png"];

/// The scripts, clip list and images of the import that lies at `layout` in `game_folder`, by their paths there.
pub fn older_files(game_folder: &Path, layout: &Layout, name: &str) -> BTreeSet<String> {
    let exists = |path: &String| disk::is_file(game_folder.join(path));
    let mut found = BTreeSet::new();
    found.extend(Some(layout.clip_list()).filter(exists));

    // Release 0.2.0 named every script after the model alone, so that one may be another model's.
    for script in [layout.script(), format!("scripts/import_{name}.shader")] {
        let text = read_file(&game_folder.join(&script), MAX_TEXT_BYTES).unwrap_or_default();
        if String::from_utf8_lossy(&text).trim_start_matches('"').starts_with(&layout.image_prefix) {
            found.insert(script);
        }
    }

    // A hand-made model may wear an image that others wear too. Only an import has one for each of its skins.
    let glows =
        (1..=MAX_IMAGES).map(|number| if number == 1 { "glow".into() } else { format!("glow{number}") });
    let has_script = found.contains(&layout.script());
    let glows =
        glows.take_while(|name| has_script && exists(&(layout.image_stem(name, Skin::Default) + ".tga")));
    for image in worn_images(game_folder, layout).into_iter().chain(glows) {
        for extension in IMAGE_EXTENSIONS {
            let path = |&skin: &Skin| format!("{}.{extension}", layout.image_stem(&image, skin));
            let paths: Vec<String> = layout.skins().iter().map(path).collect();
            if paths.iter().all(exists) {
                found.extend(paths);
            }
        }
    }
    found
}

/// The short names of the images that the models at `layout` wear, where an import could have given them.
fn worn_images(game_folder: &Path, layout: &Layout) -> BTreeSet<String> {
    let parts = Part::ALL.map(|part| format!("{}/{}.md3", layout.model, part.file_stem()));
    let mut names = BTreeSet::new();
    for path in parts.iter().chain([&layout.model]) {
        let model = read_file(&game_folder.join(path), MAX_FILE_BYTES).and_then(|bytes| Model::parse(&bytes));
        for surface in model.iter().flat_map(Model::surfaces) {
            let Some(file) = surface.shader().strip_prefix(&layout.image_prefix) else { continue };
            let name = file.split_once('.').map_or(file, |(name, _)| name);
            if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                names.insert(name.into());
            }
        }
    }
    names
}
