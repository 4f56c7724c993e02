//! A copy of a skin that shares no file with the original.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Change, TEMPLATES, free_name, hidden_material, icon,
    mend::{png, resized_for_game},
    uv,
};
use crate::{
    Asset, Error, Figure, Materials, Part, PieceKind, Surface,
    assets::{
        files::name::{join, split, split_extension},
        player::{Layout, PLAYERS},
        tga,
    },
    format::text::quoted,
    material::{Image, ImageRef, Map, Material, Source, write_material},
    tools::game::{self, MOST_PATH_BYTES, skin::surface_name},
};

/// The files of a new skin, laid out as a game folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorkingCopy {
    /// What to call it in the game and in [`Asset::open`], such as `sarge/gold`.
    pub model: String,
    /// Each file's name and contents.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The name of each image to paint, with that of its UV template.
    pub images: Vec<(String, String)>,
    /// What the original lacks, and what was done about it.
    pub changes: Vec<Change>,
}

/// Copies the skin that a player has on, as the skin `name`: three skin files, every image and script that they
/// need, an icon, and a UV template for each image.
pub fn new_skin(asset: &Asset, name: &str) -> Result<WorkingCopy, Error> {
    let refuse = |cause: String| Error::invalid(cause).in_file(asset.name());
    let player = asset.player().filter(|_| asset.has_game_layout());
    let player = player
        .ok_or_else(|| refuse("is not a player in the game's layout, so it can have no new skin".into()))?;
    let (skin, owner) = (name.to_ascii_lowercase(), Layout::of(asset.folder()));
    let folder = if owner.is_installed() { owner.folder().into() } else { join(PLAYERS, asset.name()) };
    let is_plain = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    if !is_plain(&skin) || skin.ends_with("_default") {
        return Err(refuse(format!(
            "{} cannot name a skin: use letters, digits, `_` and `-`, and do not end it in `_default`",
            quoted(name)
        )));
    }
    let room = MOST_PATH_BYTES.saturating_sub(format!("{folder}/lower_.skin").len());
    if skin.len() > room {
        return Err(refuse(format!(
            "{} is too long: the game's paths leave room for {room} characters",
            quoted(name)
        )));
    }

    let figure = Figure::new(&Materials::new(asset.files()), asset.files(), player);
    let mut copier = Copier { folder: &folder, skin: &skin, ..Copier::default() };
    let mut files = BTreeMap::new();
    for (part, piece) in Part::ALL.into_iter().zip(figure.pieces()) {
        let (mut text, mut listed) = (String::new(), HashSet::new());
        for (level, model) in piece.lods.iter().enumerate() {
            let materials = figure.materials(part as usize, level);
            for (surface, material) in model.surfaces().iter().zip(materials) {
                let path = copier.material(material, surface)?;
                if level == 0 {
                    copier.wearers.entry(path.clone()).or_default().push((PieceKind::Part(part), surface));
                }
                let name = surface_name(surface.name());
                if listed.insert(name.clone()) {
                    text += &if name.contains([' ', ',']) {
                        format!("\"{name}\",{path}\n")
                    } else {
                        format!("{name},{path}\n")
                    };
                }
            }
        }
        // The game refuses a skin file with no lines, even for a part with no surfaces.
        if text.is_empty() {
            text = format!("none,{}\n", copier.hidden()?);
        }
        files.insert(format!("{folder}/{}_{skin}.skin", part.file_stem()), text.into_bytes());
    }
    files.insert(format!("{folder}/icon_{skin}.tga"), icon(&figure));
    if !copier.script.is_empty() {
        let name = free_name("scripts", &format!("{}_{skin}", split(&folder).1), "shader", |_| false)
            .unwrap_or_default();
        files.insert(name, copier.script.into_bytes());
    }
    let mut images = Vec::new();
    for Copied { name, bytes, size, materials } in copier.images {
        let wearers = materials.iter().filter_map(|path| copier.wearers.get(path)).flatten().copied();
        let template = format!("{TEMPLATES}/{}_uv.png", split_extension(split(&name).1).0);
        files.extend(png(&uv::uv_template(size, wearers)).map(|bytes| (template.clone(), bytes)));
        files.insert(name.clone(), bytes);
        images.push((name, template));
    }
    Ok(WorkingCopy { model: format!("{}/{skin}", split(&folder).1), files, images, changes: copier.changes })
}

struct Copied {
    name: String,
    bytes: Vec<u8>,
    size: [u32; 2],
    /// The new paths of the materials that show it.
    materials: Vec<String>,
}

#[derive(Default)]
struct Copier<'a> {
    folder: &'a str,
    skin: &'a str,
    images: Vec<Copied>,
    /// The index in `images` of each original.
    originals: HashMap<ImageRef, usize>,
    /// The new path of each material, by its source.
    materials: HashMap<String, String>,
    wearers: HashMap<String, Vec<(PieceKind, &'a Surface)>>,
    /// Without extensions, since the game ignores those in a material's name.
    taken: HashSet<String>,
    script: String,
    changes: Vec<Change>,
}

impl Copier<'_> {
    /// A path beside the player that starts with the skin's name.
    fn path(&mut self, original: &str, suffix: &str, extension: &str) -> Result<String, Error> {
        let stem = split_extension(original.rsplit(['/', '\\', ':']).next().unwrap_or("")).0;
        let path = free_name(self.folder, &format!("{}_{stem}{suffix}", self.skin), extension, |stem| {
            self.taken.contains(stem)
        });
        let path = path.ok_or_else(|| {
            Error::invalid("the game's paths have no room for this many images").in_file(self.folder)
        })?;
        self.taken.insert(split_extension(&path).0.into());
        Ok(path)
    }

    fn hidden(&mut self) -> Result<String, Error> {
        if !self.materials.contains_key("") {
            let path = split_extension(&self.path("hidden", "", "tga")?).0.to_owned();
            self.script += &hidden_material(&path);
            self.materials.insert(String::new(), path);
        }
        Ok(self.materials[""].clone())
    }

    /// The path of the material's copy.
    fn material(&mut self, material: &Material, surface: &Surface) -> Result<String, Error> {
        let key =
            format!("{} {}", material.source, if material.name.is_empty() { surface.name() } else { "" });
        if material.stages.is_empty() {
            return self.hidden();
        } else if let Some(path) = self.materials.get(&key) {
            return Ok(path.clone());
        }
        let mut shown = Vec::new();
        for stage in &material.stages {
            for image in stage.map.images() {
                shown.push(self.image(image)?);
            }
            if stage.map == Map::Placeholder {
                shown.push(self.blank(surface)?);
            }
        }
        let path = match material.source {
            Source::Script { .. } => {
                let path = split_extension(&self.path(&material.name, "_shader", "tga")?).0.to_owned();
                let mut names = shown.iter().map(|&index| self.images[index].name.clone());
                self.script += &write_material(&path, material, || names.next().unwrap_or_default());
                path
            }
            _ => self.images[shown[0]].name.clone(),
        };
        for warning in &material.warnings {
            let cause = warning.message().split("; ").next().unwrap_or("");
            let description = format!("does without what is wrong in the original: {cause}");
            self.changes.push(Change { name: path.clone(), description });
        }
        shown.iter().for_each(|&index| self.images[index].materials.push(path.clone()));
        self.materials.insert(key, path.clone());
        Ok(path)
    }

    /// PNGs stay as they are. Anything else becomes a TGA, which loses nothing when it is saved again.
    fn image(&mut self, original: &ImageRef) -> Result<usize, Error> {
        if let Some(&index) = self.originals.get(original) {
            return Ok(index);
        }
        let (bytes, image) = (original.read()?, original.load()?);
        let image =
            resized_for_game(image).ok_or_else(|| Error::invalid("cannot be resized").in_file(original))?;
        let is_png = bytes.starts_with(b"\x89PNG") && game::image::fault("png", &bytes).is_none();
        let name = self.path(&original.to_string(), "", if is_png { "png" } else { "tga" })?;
        self.originals.insert(original.clone(), self.images.len());
        Ok(self.add(name, if is_png { bytes } else { tga::encode(&image) }, &image))
    }

    /// Grey, in place of an image that the original lacks.
    fn blank(&mut self, surface: &Surface) -> Result<usize, Error> {
        let image = Image { width: 256, height: 256, rgba: [128, 128, 128, 255].repeat(256 * 256) };
        let name = self.path(surface.name(), "", "tga")?;
        Ok(self.add(name, tga::encode(&image), &image))
    }

    fn add(&mut self, name: String, bytes: Vec<u8>, image: &Image) -> usize {
        self.images.push(Copied { name, bytes, size: [image.width, image.height], materials: Vec::new() });
        self.images.len() - 1
    }
}
