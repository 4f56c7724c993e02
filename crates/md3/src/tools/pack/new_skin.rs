//! A copy of a skin that shares no file with the original.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Change, ChangeKind, icon, images,
    material_text::material_text,
    text::{self, free_stem, hidden_material, is_plain_name, is_plain_path, made_plain, skin_line},
    uv_template,
};
use crate::{
    Asset, Error, Figure, Materials, Part, PieceKind, Surface,
    assets::{
        files::name::{join, split, split_extension},
        player::{Layout, PLAYERS},
    },
    format::text::quoted,
    limits::MAX_GAME_PATH_BYTES,
    material::{Image, ImageRef, Map, Material, Source},
    tools::game::{Lookup, scripts::Scripts, skin::surface_name},
};

/// The folder of a working copy that holds the UV templates, which are not packed.
const TEMPLATES: &str = "uv";
/// The side of the grey image that stands in for one that the original lacks.
const BLANK_SIDE: u32 = 256;

/// The files of a new skin, laid out as a game folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorkingCopy {
    /// What to call the skin in the game and in [`Asset::open`], such as `sarge/gold`.
    pub model: String,
    /// Each file's name and contents.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The name of each image to paint, with that of its UV template.
    pub images: Vec<(String, String)>,
    /// How the copy differs from the original, where the game could not take that as it is.
    pub changes: Vec<Change>,
}

/// Copies the skin that a player has on, as the skin `name`: three skin files, every image and script that they
/// need, an icon, and a UV template for each image. The images are TGAs, which every engine reads.
///
/// # Errors
/// If the asset is not a player in the game's layout; if `name` is not plain, or leaves no room in the game's paths;
/// or if an image of the original cannot be decoded.
pub fn new_skin(asset: &Asset, name: &str) -> Result<WorkingCopy, Error> {
    let refuse = |cause: &str| Error::invalid(cause).in_file(asset.name());
    let player = asset.player().filter(|_| asset.has_game_layout());
    let player =
        player.ok_or_else(|| refuse("is not a player in the game's layout, so it can have no new skin"))?;
    let layout = Layout::of(asset.folder());
    let folder = if layout.is_installed() { layout.folder().into() } else { join(PLAYERS, asset.name()) };
    let skin = skin_name(name, &folder).map_err(|cause| refuse(&cause))?;
    let player_name = split(&folder).1;

    let figure = Figure::new(&Materials::new(asset.files()), asset.files(), player);
    let mut copier = Copier::new(asset, &folder, &skin);
    let mut files = BTreeMap::new();
    for part in Part::ALL {
        let text = copier.skin_text(&figure, part)?;
        let bytes = text::to_bytes(&text)
            .ok_or_else(|| refuse("has a surface whose name is not UTF-8; rename it"))?;
        files.insert(format!("{folder}/{}_{skin}.skin", part.file_stem()), bytes);
    }
    files.insert(format!("{folder}/icon_{skin}.tga"), icon(&figure));
    if !copier.script.is_empty() {
        let stem = free_stem("scripts", &format!("{player_name}_{skin}"), "shader".len(), |_| false);
        files.insert(format!("{}.shader", stem.unwrap_or_default()), copier.script.into_bytes());
    }
    let mut images = Vec::new();
    for image in copier.images {
        let wearers = image.materials.iter().filter_map(|path| copier.wearers.get(path)).flatten().copied();
        let template = format!("{TEMPLATES}/{}_uv.png", split_extension(split(&image.name).1).0);
        files.insert(template.clone(), uv_template(image.size, wearers).to_png()?);
        files.insert(image.name.clone(), image.tga);
        images.push((image.name, template));
    }
    Ok(WorkingCopy { model: format!("{player_name}/{skin}"), files, images, changes: copier.changes })
}

/// `name` in lower case, or why the player in `folder` can have no skin of that name.
fn skin_name(name: &str, folder: &str) -> Result<String, String> {
    let skin = name.to_ascii_lowercase();
    let name = quoted(name);
    if !is_plain_name(&skin) || skin.ends_with("_default") {
        return Err(format!(
            "{name} cannot name a skin: use letters, digits, `_` and `-`, and do not end it in `_default`"
        ));
    }
    let room = MAX_GAME_PATH_BYTES.saturating_sub(format!("{folder}/lower_.skin").len());
    if skin.len() > room {
        return Err(format!("{name} is too long: the game's paths leave room for {room} characters"));
    }
    Ok(skin)
}

struct CopiedImage {
    name: String,
    tga: Vec<u8>,
    size: [u32; 2],
    /// The new paths of the materials that show the image.
    materials: Vec<String>,
}

/// Copies a player's materials and images, each once, under names that start with the new skin's.
struct Copier<'a> {
    game: Lookup<'a>,
    scripts: Scripts,
    /// The folder that the copies go in.
    folder: String,
    skin: &'a str,
    images: Vec<CopiedImage>,
    /// The index in `images` of each original's copy.
    image_indices: HashMap<ImageRef, usize>,
    /// The new path of each material, by its source.
    material_paths: HashMap<String, String>,
    /// The path of the material that draws nothing, once that is needed.
    hidden_path: Option<String>,
    /// The surfaces that wear each material, by its new path.
    wearers: HashMap<String, Vec<(PieceKind, &'a Surface)>>,
    /// The new paths without their extensions, since the game ignores those in a material's name.
    taken_stems: HashSet<String>,
    script: String,
    changes: Vec<Change>,
}

impl<'a> Copier<'a> {
    fn new(asset: &'a Asset, player_folder: &str, skin: &'a str) -> Self {
        // A path with a space or the like in it would not survive in a script.
        let plain_folder = || join(PLAYERS, &made_plain(split(player_folder).1));
        Self {
            game: Lookup { files: asset.files(), has_built_in: true },
            scripts: Scripts::default(),
            folder: if is_plain_path(player_folder) { player_folder.into() } else { plain_folder() },
            skin,
            images: Vec::new(),
            image_indices: HashMap::new(),
            material_paths: HashMap::new(),
            hidden_path: None,
            wearers: HashMap::new(),
            taken_stems: HashSet::new(),
            script: String::new(),
            changes: Vec::new(),
        }
    }

    /// One part's skin file, with a line for each surface of each level of detail.
    fn skin_text(&mut self, figure: &'a Figure, part: Part) -> Result<String, Error> {
        let piece = &figure.pieces()[part as usize];
        let mut text = String::new();
        let mut listed = HashSet::new();
        for (level, model) in piece.lods.iter().enumerate() {
            for (surface, material) in model.surfaces().iter().zip(figure.materials(part as usize, level)) {
                let path = self.material(material, surface)?;
                let name = surface_name(surface.name());
                if listed.insert(name.clone()) {
                    text += &(skin_line(&name, &path) + "\n");
                }
                if level == 0 {
                    self.wearers.entry(path).or_default().push((PieceKind::Part(part), surface));
                }
            }
        }
        // The game refuses a skin file with no lines, even for a part with no surfaces.
        if text.is_empty() {
            text = skin_line("none", &self.hidden()?) + "\n";
        }
        Ok(text)
    }

    /// A new path, without an extension, made of the skin's name, the file name in `original`, and `suffix`.
    fn new_stem(&mut self, original: &str, suffix: &str) -> Result<String, Error> {
        let original = split_extension(original.rsplit(['/', '\\', ':']).next().unwrap_or_default()).0;
        let wanted = format!("{}_{original}{suffix}", self.skin);
        let stem = free_stem(&self.folder, &wanted, "tga".len(), |stem| self.taken_stems.contains(stem))
            .ok_or_else(|| {
                Error::invalid("the game's paths have no room for this many images").in_file(&self.folder)
            })?;
        self.taken_stems.insert(stem.clone());
        Ok(stem)
    }

    fn hidden(&mut self) -> Result<String, Error> {
        if let Some(path) = &self.hidden_path {
            return Ok(path.clone());
        }
        let path = self.new_stem("hidden", "")?;
        self.script += &hidden_material(&path);
        Ok(self.hidden_path.insert(path).clone())
    }

    /// The path of the material's copy.
    fn material(&mut self, material: &Material, surface: &Surface) -> Result<String, Error> {
        if material.stages.is_empty() {
            return self.hidden();
        }
        // Surfaces that name no material each get a blank image of their own.
        let key =
            format!("{} {}", material.source, if material.name.is_empty() { surface.name() } else { "" });
        if let Some(path) = self.material_paths.get(&key) {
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
            Source::Script { .. } => self.scripted(material, &shown)?,
            _ => self.images[shown[0]].name.clone(),
        };
        for warning in &material.warnings {
            let cause = warning.message().split("; ").next().unwrap_or_default();
            self.list(&path, &format!("does without what is wrong in the original: {cause}"));
        }
        for index in shown {
            self.images[index].materials.push(path.clone());
        }
        self.material_paths.insert(key, path.clone());
        Ok(path)
    }

    /// Adds a script's material, whose stages show these of the copied images, and returns its new path.
    fn scripted(&mut self, original: &Material, shown: &[usize]) -> Result<String, Error> {
        let path = self.new_stem(&original.name, "_shader")?;
        let reading =
            self.scripts.find(self.game, &original.name).map(|defined| defined.read()).unwrap_or_default();
        if reading.vertex_colour.is_some() {
            self.list(&path, "is lit by the scene, since an MD3 has no vertex colours");
        }
        let mut names = shown.iter().map(|&index| self.images[index].name.clone());
        self.script +=
            &material_text(&path, original, reading.no_picmip, || names.next().unwrap_or_default());
        Ok(path)
    }

    fn image(&mut self, original: &ImageRef) -> Result<usize, Error> {
        if let Some(&index) = self.image_indices.get(original) {
            return Ok(index);
        }
        let image = original.load()?;
        let size = [image.width, image.height];
        let index = self.add_image(&original.to_string(), &images::fitted(image))?;
        if self.images[index].size != size {
            let [width, height] = size;
            let name = self.images[index].name.clone();
            self.list(&name, &format!("made smaller, since the game cannot take {width} x {height} pixels"));
        }
        self.image_indices.insert(original.clone(), index);
        Ok(index)
    }

    /// A grey image, in place of one that the original lacks.
    fn blank(&mut self, surface: &Surface) -> Result<usize, Error> {
        let rgba = [128, 128, 128, 255].repeat((BLANK_SIDE * BLANK_SIDE) as usize);
        self.add_image(surface.name(), &Image { width: BLANK_SIDE, height: BLANK_SIDE, rgba })
    }

    fn add_image(&mut self, original: &str, image: &Image) -> Result<usize, Error> {
        let name = format!("{}.tga", self.new_stem(original, "")?);
        let size = [image.width, image.height];
        self.images.push(CopiedImage { name, tga: image.to_tga(), size, materials: Vec::new() });
        Ok(self.images.len() - 1)
    }

    fn list(&mut self, name: &str, description: &str) {
        self.changes.push(Change::new(ChangeKind::Mended, name, description));
    }
}
