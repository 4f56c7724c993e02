//! Images, and the paths that lead to them.

use std::fmt::Display;

use super::{
    checker::{Checker, Concern, Scope},
    finding::Draft,
    models::levels,
};
use crate::{
    Code, Error, Part,
    assets::{
        files::{
            FileRef,
            name::{normalize, split, split_extension},
        },
        player::Layout,
    },
    format::text::{did_you_mean, quoted},
    material::{IMAGE_EXTENSIONS, Place},
    tools::game::{self, Effect, MOST_PATH_BYTES},
};

/// A path, and where it is written.
#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub path: &'a str,
    pub file: &'a dyn Display,
    pub line: Option<usize>,
}

impl Mention<'_> {
    pub fn draft(self, scope: Scope<'_>, code: Code, cause: String) -> Draft {
        let origin = format!("{} in {}", self.path.to_lowercase(), scope.files());
        Draft::new(code, self.file, cause).on_line(self.line).stemming_from(origin)
    }

    /// For a path that the loader takes to mean `found`, and the game does not.
    pub fn wrong_path(self, scope: Scope<'_>, found: &str, is_built_in: bool) -> Draft {
        let (path, length) = (quoted(self.path), self.path.len());
        let cause = if is_built_in && !scope.game.has_built_in {
            format!("{path} is only among this program's bundled files")
        } else if found.len() > MOST_PATH_BYTES {
            format!(
                "{path} needs {} characters, over the limit of {MOST_PATH_BYTES}",
                found.len().max(length)
            )
        } else if found.contains('/') {
            format!("{path} leads nowhere from the game folder; did you mean {}?", quoted(found))
        } else {
            format!("{path} is not a path from the game folder, such as `models/players/NAME/{found}`")
        };
        self.draft(scope, Code::WrongPath, cause)
    }
}

impl Checker {
    /// `effect` is what the game does without the image.
    pub fn image_path(&mut self, scope: Scope<'_>, mention: Mention<'_>, effect: Effect) {
        let (files, path) = (scope.files(), mention.path);
        // Outside a game folder, nothing shows where the model will go. A path that could be right is trusted.
        let is_unpacked = !scope.folder.starts_with("models/");
        let is_plausible = ["models/", "textures/"]
            .iter()
            .any(|top| normalize(path).is_some_and(|name| name.starts_with(top)));
        if let Some((name, file)) =
            game::image::find(scope.game, path).filter(|_| is_plausible || !(is_unpacked && scope.is_player))
        {
            if path.len() > MOST_PATH_BYTES {
                self.add(mention.wrong_path(scope, path, false).only_in_game(Effect::CRASH));
            }
            if let Some(on_disk) = game::other_case(&name, &file) {
                let cause = format!("{} is called {} on disk", quoted(path), quoted(&on_disk));
                let effect = Effect::degraded("leaves the surface invisible, on Linux");
                self.add(mention.draft(scope, Code::FileCase, cause).only_in_game(effect));
            }
            return self.image(&name, &file);
        }
        let place = Place { files, folder: scope.folder };
        if let Some((name, found)) = place.locate_image(path) {
            let is_trusted =
                is_unpacked && is_plausible && path.len() <= MOST_PATH_BYTES && !found.file.is_built_in();
            // That the game reads no DDS is the whole of the trouble.
            if !is_trusted && !name.ends_with(".dds") {
                self.add(mention.wrong_path(scope, &name, found.file.is_built_in()).only_in_game(effect));
            }
            return self.image(&name, &found.file);
        }
        let name = normalize(path).unwrap_or_default();
        let siblings = files.names_in(split(&name).0, 0);
        let is_image = |name: &&String| IMAGE_EXTENSIONS.contains(&split_extension(name).1);
        let is_foreign = |other: &&String| {
            let (stem, extension) = split_extension(other);
            stem == split_extension(&name).0 && FOREIGN_EXTENSIONS.contains(&extension)
        };
        let draft = match siblings.iter().find(is_foreign) {
            Some(other) => mention
                .draft(
                    scope,
                    Code::ImageFormat,
                    format!("{} is not a TGA, JPEG, PNG, PCX or BMP", quoted(other)),
                )
                .advising("Save it as a TGA or a PNG, and name that."),
            None => {
                let hint =
                    did_you_mean(split(&name).1, siblings.iter().filter(is_image).map(|name| split(name).1));
                let cause = format!("texture {} is missing; sought in {files}{hint}", quoted(path));
                mention.draft(scope, Code::MissingImage, cause)
            }
        };
        self.add(draft.in_game(effect));
    }

    /// Reports a player's plain image that the game never reads: it keeps a material under its name without the
    /// extension, so the first image that it loads under a name stands for the rest.
    pub fn is_shadowed(&mut self, scope: Scope<'_>, mention: Mention<'_>) -> bool {
        let stem = split_extension(mention.path).0;
        let namesakes =
            IMAGE_EXTENSIONS.iter().filter_map(|other| scope.game.find(&format!("{stem}.{other}")));
        if !scope.is_player || namesakes.count() < 2 {
            return false;
        }
        let mut loaded = self.materials_in_loading_order(scope).into_iter();
        let first = loaded.find(|other| split_extension(other).0.eq_ignore_ascii_case(stem));
        let first = first.and_then(|path| game::image::find(scope.game, &path));
        let own = game::image::find(scope.game, mention.path);
        let Some(((first, _), (name, file))) = first.zip(own).filter(|(first, own)| first.1 != own.1) else {
            return false;
        };
        let cause = format!(
            "{} differs only by its extension from {}, which is loaded first",
            quoted(&name),
            quoted(split(&first).1)
        );
        self.add(
            mention.draft(scope, Code::ShadowedImage, cause).only_in_game(Effect::degraded("draws that one")),
        );
        self.with(Concern::Loader, |checker| checker.image(&name, &file));
        true
    }

    /// What a player's models name, and then its skin's files.
    fn materials_in_loading_order(&mut self, scope: Scope<'_>) -> Vec<String> {
        let (files, layout, mut names) = (scope.files(), Layout::of(scope.folder), Vec::new());
        for (name, _) in Part::ALL.into_iter().filter_map(|part| layout.model(files, part)) {
            for parsed in
                levels(files, &name).iter().rev().flatten().filter_map(|lod| self.models.load(lod).ok())
            {
                names.extend(
                    parsed.model.surfaces().iter().flat_map(|surface| surface.shaders()).map(Into::into),
                );
            }
        }
        for file in Part::ALL.into_iter().filter_map(|part| layout.skin(files, part, scope.skin?)) {
            let pairs = game::skin::read(&file.read_text().unwrap_or_default());
            names.extend(pairs.into_iter().map(|pair| pair.material));
        }
        names
    }

    /// The game goes by the extension of `name`.
    pub fn image(&mut self, name: &str, file: &FileRef) {
        let extension = split_extension(name).1.to_lowercase();
        let draft = self.images.entry(file.clone()).or_insert_with(|| {
            let bytes = match file.read() {
                Ok(bytes) => bytes,
                Err(error) => {
                    return Some(Draft::of_error(Code::BadImage, &error).in_game(Effect::INVISIBLE));
                }
            };
            let fault = game::image::fault(&extension, &bytes);
            let Err(error) = decodes(&bytes) else { return Some(Draft::of_fault(fault?, file)) };
            let damage = (error.kind() != crate::ErrorKind::TooLarge)
                .then(|| game::image::effect_of_damage(&extension));
            Some(
                Draft::of_error(Code::BadImage, &error.in_file(file))
                    .in_game(damage.or(fault.map(|fault| fault.effect))),
            )
        });
        if let Some(draft) = draft.clone() {
            self.add(draft);
        }
    }
}

/// What painting programs save, and neither the game nor the loader reads.
const FOREIGN_EXTENSIONS: [&str; 9] = ["webp", "gif", "tif", "tiff", "psd", "xcf", "kra", "avif", "ktx"];

#[cfg(feature = "images")]
fn decodes(file: &[u8]) -> Result<(), Error> {
    if crate::assets::tga::Header::read(file).is_some_and(|header| header.is_whole_and_raw(file)) {
        return Ok(());
    }
    crate::material::Image::verify(file)
}

#[cfg(not(feature = "images"))]
fn decodes(_: &[u8]) -> Result<(), Error> {
    Ok(())
}
