//! What the user asked to see: a model, with what it wears, holds and carries.

use std::path::{Path, PathBuf};

use md3::material::{ImageRef, Source};
use md3::{Asset, Figure, GameFiles, Materials, Skin};

use super::imported::{open_model, open_with_recipe};
use super::{Assets, Held, NO_WEAPON};
use crate::platform::error::{Error, Result};
use crate::platform::terminal;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Choice {
    pub model: String,
    /// In place of the skin that `model` gives.
    pub skin: Option<String>,
    /// An image, a `.skin` file or a material's name.
    pub texture: Option<PathBuf>,
    pub weapon: Option<String>,
    /// For a glTF model, in place of the one beside it.
    pub recipe: Option<PathBuf>,
    /// Each a tag, and the MODEL that hangs from it.
    pub attachments: Vec<(String, String)>,
    /// Whether a plain image's alpha cuts holes or blends.
    pub image_alpha: bool,
    /// Whether a weapon for a model that can hold none is an error. The viewer keeps one from model to model.
    pub insists_on_weapon: bool,
}

/// The models of a [`Choice`].
pub(crate) struct Models {
    pub asset: Asset,
    held: Option<Held>,
    is_unarmed: bool,
    /// Each with its tag.
    pub attached: Vec<(String, Asset)>,
    image_alpha: bool,
}

impl Choice {
    /// Reads the models, but no material or image.
    pub fn open(&self, assets: &Assets) -> Result<Models> {
        let mut asset = match &self.recipe {
            None => assets.model(&self.model, Path::new(""), None)?,
            recipe => open_with_recipe(&assets.files, &self.model, Path::new(""), recipe.as_deref())
                .ok_or_else(|| {
                    Error::new(format!("{}: is no glTF file, so it takes no --recipe", self.model))
                })??,
        };
        if let Some(skin) = &self.skin {
            asset = asset.with_skin_named(skin)?;
        }
        if let Some(texture) = &self.texture {
            let skin = read_skin(texture, asset.files())?;
            skin.warnings().iter().for_each(terminal::warn);
            asset = asset.with_skin(&skin);
        }
        let weapon = self.weapon.as_deref().filter(|name| !name.eq_ignore_ascii_case(NO_WEAPON));
        if let Some(weapon) = weapon.filter(|_| self.insists_on_weapon && asset.player().is_none()) {
            return Err(Error::new(format!(
                "{}: is not a player in three parts, so it holds no --weapon; use --attach TAG={weapon}",
                self.model
            )));
        }
        let held = Held::by(&asset, self.weapon.as_deref(), None, |files, name| {
            open_model(files, name, Path::new(""))
        })?;
        // Like a weapon, an attachment may be named from the model's own game folder.
        let beside = Assets { files: asset.files().clone(), ..assets.clone() };
        let open =
            |(tag, model): &(String, String)| Ok((tag.clone(), beside.model(model, Path::new(""), None)?));
        Ok(Models {
            attached: self.attachments.iter().map(open).collect::<Result<_>>()?,
            asset,
            held,
            is_unarmed: self.weapon.is_some() && weapon.is_none(),
            image_alpha: self.image_alpha,
        })
    }
}

impl Models {
    /// As glTF. Its warnings are given, and returned too.
    pub fn export(&self, options: &md3::gltf::Options) -> Result<md3::gltf::Export> {
        let materials = Materials::new(self.asset.files()).with_image_alpha(self.image_alpha);
        let export = md3::gltf::export_figure(&self.figure(&materials)?, self.asset.name(), options)?;
        export.warnings.iter().for_each(terminal::warn);
        Ok(export)
    }

    pub fn figure(&self, materials: &Materials) -> Result<Figure> {
        let mut figure = figure_of(materials, &self.asset, self.held.as_ref(), self.is_unarmed);
        for (tag, attached) in &self.attached {
            figure = figure
                .attaching(materials, tag, attached)
                .map_err(|error| error.in_file(self.asset.name()))?;
        }
        Ok(figure)
    }

    /// The files on disk that the models, skins and animations come from.
    pub fn sources(&self) -> impl Iterator<Item = &PathBuf> {
        let held = self.held.iter().flat_map(|held| held.weapon.sources());
        let attached = self.attached.iter().flat_map(|(_, asset)| asset.sources());
        self.asset.sources().iter().chain(held).chain(attached)
    }
}

/// `asset`, with `held` in place of any weapon of its own.
pub(super) fn figure_of(
    materials: &Materials,
    asset: &Asset,
    held: Option<&Held>,
    is_unarmed: bool,
) -> Figure {
    let figure = Figure::of_asset(materials, asset);
    match held {
        Some(held) => figure.holding(materials, &held.files, Some(&held.weapon)),
        None if is_unarmed => figure.holding(materials, asset.files(), None),
        None => figure,
    }
}

/// What `--texture` names: an image or a skin file on disk, or else a material or an image in `files`. It was
/// named outright, so a bad one is an error and not a placeholder.
pub(crate) fn read_skin(texture: &Path, files: &GameFiles) -> Result<Skin> {
    let on_disk = || {
        files.read_log().note(texture);
        let skin = Skin::open(texture)?;
        skin.image().map(|image| ImageRef::on_disk(image).load()).transpose()?;
        Ok(skin)
    };
    let Some(name) = texture.to_str().filter(|_| texture.is_relative() && !texture.is_file()) else {
        return on_disk();
    };
    let materials = Materials::new(files);
    match materials.named(files, name).source {
        Source::Missing { .. } => on_disk().map_err(|error: Error| {
            let hint = materials.nearest(files, name).map(|near| format!("; did you mean `{near}`?"));
            Error::new(format!(
                "{error}, and no material of that name in {files}{}",
                hint.unwrap_or_default()
            ))
        }),
        Source::Image(image) => Ok(image.load().map(|_| Skin::from_material(name))?),
        _ => Ok(Skin::from_material(name)),
    }
}
