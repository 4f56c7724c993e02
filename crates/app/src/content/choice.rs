//! What the user asked to see: a model, with what it wears, holds and carries.

use std::path::{Path, PathBuf};

use md3::disk;
use md3::material::{ImageRef, Source};
use md3::{Asset, ErrorKind, GameFiles, Materials, Skin};

use super::{Assets, imported};
use crate::platform::error::{Error, Result};
use crate::platform::jobs::Progress;

/// What a scene or a flag says for empty hands.
pub(crate) const NO_WEAPON: &str = "none";

/// The names of a model and of all that goes with it. [`open`](Self::open) reads them.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Choice {
    /// A MODEL, as the manual describes it.
    pub model: String,
    /// A skin to wear in place of the one that `model` gives.
    pub skin: Option<String>,
    /// An image, a `.skin` file or a material's name, to wear in place of any skin.
    pub texture: Option<PathBuf>,
    /// The MODEL of a weapon, or [`NO_WEAPON`]. With neither, a player holds what its text file names.
    pub weapon: Option<String>,
    /// A weapon in the assets, for a player that would otherwise have none and was not asked to have none.
    pub fallback_weapon: Option<&'static str>,
    /// The recipe of a glTF model, in place of the one beside it.
    pub recipe: Option<PathBuf>,
    /// Each tag, with the MODEL that hangs from it.
    pub attachments: Vec<(String, String)>,
    /// Whether a plain image's alpha cuts holes or blends.
    pub image_alpha: bool,
    /// Whether a weapon for a model that can hold none is an error. The viewer keeps one from model to model.
    pub insists_on_weapon: bool,
    /// Where the MODELs are sought.
    pub search: Search,
    /// Whether `model` is one of the assets, whatever lies on disk under that name.
    pub is_in_assets: bool,
}

impl Choice {
    /// A model as it comes.
    pub fn of(model: &str) -> Self {
        Self { model: model.into(), ..Self::default() }
    }
}

/// Where a MODEL is sought. By default a path on disk, from the current folder, wins over a name in the assets.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Search {
    /// The folder that relative paths start from.
    pub base: PathBuf,
    /// Whether a name in the assets wins over a path on disk. It does in a scene that the program wrote, whose own
    /// paths start with a dot, and which may have been saved beside anything.
    pub prefers_assets: bool,
}

impl Search {
    /// Opens any MODEL. One that is a glTF file is imported by `recipe`, or else by the recipe beside it.
    pub fn open(&self, assets: &Assets, model: &str, recipe: Option<&Path>) -> Result<Asset> {
        self.open_in(&assets.files, model, recipe, &assets.progress)
    }

    pub(super) fn open_in(
        &self,
        files: &GameFiles,
        model: &str,
        recipe: Option<&Path>,
        progress: &Progress,
    ) -> Result<Asset> {
        let could_be_in_assets = !Path::new(model).has_root() && !model.starts_with('.');
        if self.prefers_assets && could_be_in_assets {
            match Asset::load(files, model) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                found => return Ok(found?),
            }
        }
        match imported::open(files, &self.base.join(model), recipe, progress) {
            Some(imported) => Ok(imported?),
            None if recipe.is_some() => {
                Err(Error::new(format!("{model}: is no glTF file, so it takes no --recipe")))
            }
            None => Ok(Asset::open_relative(files, model, &self.base)?),
        }
    }
}

/// What `--texture` names: an image or a skin file on disk, or else a material or an image in `files`. It was
/// named outright, so a bad one is an error and not a placeholder.
pub(super) fn read_skin(texture: &Path, files: &GameFiles) -> Result<Skin> {
    let is_on_disk = texture.has_root() || disk::symlink_metadata(texture).is_ok_and(|found| !found.is_dir());
    let Some(name) = texture.to_str().filter(|_| !is_on_disk) else { return skin_on_disk(texture, files) };
    let materials = Materials::new(files);
    match materials.named(files, name).source {
        Source::Missing { .. } => skin_on_disk(texture, files).map_err(|error| {
            let hint = md3::suggest::did_you_mean(name, materials.nearest(files, name));
            Error::new(format!("{error}, and no material of that name in {files}{hint}"))
        }),
        Source::Image(image) => {
            image.load()?;
            Ok(Skin::from_material(name))
        }
        _ => Ok(Skin::from_material(name)),
    }
}

fn skin_on_disk(path: &Path, files: &GameFiles) -> Result<Skin> {
    files.read_log().note(path);
    let skin = Skin::open(path)?;
    if let Some(image) = skin.image() {
        ImageRef::on_disk(image).load()?;
    }
    Ok(skin)
}
