//! Putting right what `check` finds, wherever the loader already knows what was meant.

use std::collections::{BTreeSet, HashMap};

use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder, imageops};

use super::{contents::Contents, free_name, icon};
use crate::{
    Code, Figure, Materials, Model, Part, Player,
    assets::{
        files::name::{join, split, split_extension},
        player::{DEFAULT_SKIN, Layout, PLAYERS},
        tga,
    },
    check::{Finding, near_miss},
    format::{error::printable, text::quoted},
    material::{IMAGE_EXTENSIONS, Image, Place, Source, game_names, script_files},
    pose::piece::JOINTS,
    tools::game::{self, Lookup, MOST_PATH_BYTES},
};

impl Contents {
    /// Mends each file that the game would mind, at most once. Returns whether anything changed.
    pub fn mend(&mut self, findings: &[Finding]) -> bool {
        let names: HashMap<_, _> =
            self.files.iter().map(|(name, file)| (printable(&file.to_string()), name.clone())).collect();
        let (before, mut mended) = (self.changes.len(), BTreeSet::new());
        let minded = || findings.iter().filter(|finding| finding.in_game.is_some());
        // An icon waits for a round in which nothing else changes, so that it is drawn from the mended files.
        let (icons, others): (Vec<_>, Vec<_>) =
            minded().partition(|finding| finding.code == Code::MissingIcon);
        for (index, finding) in others.iter().chain(&icons).enumerate() {
            if index == others.len() && self.changes.len() > before {
                break;
            }
            let places = [&finding.file].into_iter().chain(finding.also.iter().map(|(file, _)| file));
            for label in places {
                // A slip in a name is for its author to settle, and rewriting the skin would hide it.
                let needs_author = |other: &Finding| {
                    other.file == *label && matches!(other.code, Code::MisspeltSurface | Code::TwinSurfaces)
                };
                let name = names.get(label).unwrap_or(label);
                if mended.contains(name) || minded().any(needs_author) {
                    continue;
                }
                let done = if names.contains_key(label) {
                    self.mend_file(name, finding.code)
                } else {
                    self.supply_file(name, finding.code)
                };
                if let Some(done) = done {
                    let why = if names.contains_key(label) {
                        format!(": {}", finding.cause.split("; ").next().unwrap_or(""))
                    } else {
                        String::new()
                    };
                    self.note(name, format!("{done}{why}"));
                    mended.insert(name.clone());
                }
            }
        }
        self.changes.len() > before
    }

    /// What was done, if anything.
    fn mend_file(&mut self, name: &str, code: Code) -> Option<String> {
        let bytes = self.files.get(name)?.read().ok()?;
        let (folder, file) = split(name);
        let (stem, extension) = split_extension(file);
        let mended = match (code, extension) {
            (Code::MisplacedFile, "md3" | "skin" | "tga") => {
                return self.move_to(name, &join(&join(PLAYERS, split(folder).1), file));
            }
            (Code::MisplacedFile, _) => {
                return self.move_to(name, &format!("scripts/{}.shader", file.split('.').next()?));
            }
            (Code::MissingLod, _) => {
                return self.move_to(name, &join(folder, &format!("{}_1.md3", stem.strip_suffix("_2")?)));
            }
            (Code::NoDefaultSkin, _) => return self.add_default_skin(&Layout::of(folder)),
            (_, "md3") => self.mended_model(folder, bytes.clone())?,
            (_, "skin") => self.mended_skin(name, &bytes)?.into(),
            (_, "shader") => self.mended_script(&bytes)?.into(),
            (_, "cfg") => super::mend_text::mended_config(&bytes)?.into(),
            (_, extension) if IMAGE_EXTENSIONS.contains(&extension) || extension == "dds" => {
                return self.convert(name, &bytes);
            }
            _ => return None,
        };
        (mended != bytes).then(|| {
            self.put(name, mended);
            "rewritten".into()
        })
    }

    fn move_to(&mut self, from: &str, to: &str) -> Option<String> {
        self.rename(from, to).then(|| format!("moved to {to}"))
    }

    /// The game tries the other extensions by itself, so what names the image need not change.
    fn convert(&mut self, name: &str, bytes: &[u8]) -> Option<String> {
        let image = resized_for_game(Image::decode(bytes).ok()?)?;
        let (stem, extension) = split_extension(name);
        if extension == "png" {
            self.put(name, png(&image)?);
            return Some(format!("saved again as a PNG of {} x {}", image.width, image.height));
        }
        let new = format!("{stem}.tga");
        (new == name || self.rename(name, &new)).then(|| {
            self.put(&new, tga::encode(&image));
            format!("saved again as a plain TGA of {} x {}", image.width, image.height)
        })
    }

    fn mended_model(&mut self, folder: &str, mut bytes: Vec<u8>) -> Option<Vec<u8>> {
        let model = Model::parse(&bytes).ok()?;
        let length = u32::try_from(bytes.len()).ok()?;
        bytes[game::model::END_OFFSET..][..4].copy_from_slice(&length.to_le_bytes());
        let mut renames = Vec::new();
        for (_, joint) in JOINTS.iter().filter(|(_, joint)| model.tag_index(joint).is_none()) {
            let same = model.tag_names().find(|name| name.trim().eq_ignore_ascii_case(joint));
            renames.extend(same.map(|name| (name, (*joint).to_owned())));
        }
        // A player's skins say what it wears.
        let is_player = crate::assets::player::holds_player(&self.installed(), folder);
        for shader in model
            .surfaces()
            .iter()
            .map(|surface| surface.shader())
            .filter(|shader| !is_player && !shader.is_empty())
        {
            renames
                .extend(self.supply(folder, shader).filter(|path| path != shader).map(|path| (shader, path)));
        }
        if renames.is_empty() {
            return Some(bytes);
        }
        // The writer pads each name with zeros, so a whole field can be known by its bytes.
        let field = |name: &str| name.bytes().chain(std::iter::repeat(0)).take(64).collect::<Vec<_>>();
        let mut bytes = model.to_bytes();
        for (old, new) in renames.iter().map(|(old, new)| (field(old), field(new))) {
            for at in (game::model::END_OFFSET..bytes.len().saturating_sub(63)).step_by(4) {
                if bytes[at..at + 64] == old {
                    bytes[at..at + 64].copy_from_slice(&new);
                }
            }
        }
        Some(bytes)
    }

    /// For a player with no skins, one that gives each surface its own shader name.
    fn add_default_skin(&mut self, layout: &Layout) -> Option<String> {
        let names = Part::ALL.map(|part| layout.skin_names(part, DEFAULT_SKIN).swap_remove(1));
        if !layout.skin_files(&self.installed()).is_empty() {
            return None;
        }
        let texts: Option<Vec<_>> =
            names.iter().map(|name| self.mended_skin(name, b"").filter(|text| !text.is_empty())).collect();
        names.iter().zip(texts?).for_each(|(name, text)| self.put(name, text.into()));
        Some("added a default skin from the surfaces' own shader names".into())
    }

    /// For a file that the game seeks and the pack lacks.
    fn supply_file(&mut self, name: &str, code: Code) -> Option<String> {
        let near = near_miss(&self.alone(), name);
        if code == Code::MissingIcon {
            let painted =
                near.and_then(|near| Some((Image::decode(&self.files[&near].read().ok()?).ok()?, near)));
            let (bytes, done) = match painted {
                Some((image, near)) => (tga::encode(&image), format!("made from {}", split(&near).1)),
                None => (self.draw_icon(name)?, "drawn, since the game needs an icon for each skin".into()),
            };
            self.put(name, bytes);
            return Some(done);
        }
        if let Some(near) = near.filter(|near| self.rename(near, name)) {
            return Some(format!("renamed from {}", split(&near).1));
        }
        let file =
            self.around.find(name).or(self.installed().find(name).filter(|file| file.is_built_in()))?;
        self.borrow(name, &file);
        Some(format!("copied in from {file}"))
    }

    fn draw_icon(&self, name: &str) -> Option<Vec<u8>> {
        let (folder, file) = split(name);
        let skin = file.strip_prefix("icon_")?.strip_suffix(".tga")?;
        let files = self.installed();
        let player = Player::load_folder(&files, folder, Some(skin)).ok()?;
        Some(icon(&Figure::new(&Materials::new(&files), &files, &player)))
    }

    /// A path by which the game will find the material that the loader takes `path` to mean, for a model in
    /// `folder`. What only the surrounding folder or the program has is copied in.
    pub fn supply(&mut self, folder: &str, path: &str) -> Option<String> {
        for files in [self.alone(), self.around.clone(), self.installed()] {
            let Source::Script { file: label, .. } =
                Materials::new(&files).named_in(&files, folder, path).source
            else {
                continue;
            };
            let names = files.names_in("scripts", 1);
            let script = script_files(&files)
                .into_iter()
                .map(|found| found.file)
                .find(|file| file.to_string() == label)?;
            let name = names.iter().find(|name| files.find(name).as_ref() == Some(&script))?;
            self.copy_in(name, &script);
            return game_names(path).pop();
        }
        self.supply_image(folder, path)
    }

    /// [`supply`](Self::supply) for an image alone.
    pub fn supply_image(&mut self, folder: &str, path: &str) -> Option<String> {
        let is_writable = |name: &str| {
            name.len() <= MOST_PATH_BYTES
                && name.bytes().all(|byte| byte.is_ascii_graphic() && !b",\"".contains(&byte))
        };
        let installed = self.installed();
        if is_writable(path)
            && game::image::find(Lookup { files: &installed, has_built_in: false }, path).is_some()
        {
            return Some(path.into());
        }
        let places = [self.alone(), self.around.clone(), installed];
        let (name, found) = places.iter().find_map(|files| Place { files, folder }.locate_image(path))?;
        if is_writable(&name) {
            self.copy_in(&name, &found.file);
            return Some(name);
        }
        let (stem, extension) = split_extension(split(&name).1);
        let is_other = |stem: &str| {
            let mut files = IMAGE_EXTENSIONS
                .iter()
                .filter_map(|extension| places[2].find(&format!("{stem}.{extension}")));
            files.any(|file| file != found.file)
        };
        let new = [folder, "models"]
            .into_iter()
            .filter(|folder| is_writable(folder))
            .find_map(|folder| free_name(folder, stem, extension, is_other))?;
        if !self.files.contains_key(&new) {
            self.borrow(&new, &found.file);
            self.note(
                &new,
                format!("copied from {}, which is too long or odd a path for the game", quoted(&name)),
            );
        }
        Some(new)
    }

    /// Adds a file, unless the pack or the game has it.
    fn copy_in(&mut self, name: &str, file: &crate::assets::files::FileRef) {
        if (Lookup { files: &self.installed(), has_built_in: false }).find(name).is_none() {
            self.borrow(name, file);
            self.note(name, format!("copied in from {file}"));
        }
    }
}

/// The same, or with the sides that the game would give it if it is too wide for the game to resample.
pub(super) fn resized_for_game(image: Image) -> Option<Image> {
    if !game::image::is_too_wide(image.width, image.height) {
        return Some(image);
    }
    let [width, height] = [game::image::MOST_RESAMPLED_WIDTH, 1 << image.height.ilog2()];
    let whole = RgbaImage::from_raw(image.width, image.height, image.rgba)?;
    Some(Image {
        width,
        height,
        rgba: imageops::resize(&whole, width, height, imageops::Triangle).into_raw(),
    })
}

pub(super) fn png(image: &Image) -> Option<Vec<u8>> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file)
        .write_image(&image.rgba, image.width, image.height, image::ExtendedColorType::Rgba8)
        .ok()?;
    Some(file)
}
