//! One model on its own, as `render` and the viewer show it.

use std::path::PathBuf;

use md3::Asset;
use md3::material::Material;
use md3_wgpu::Drawable;

use super::art::warn_of;
use super::{Art, Assets, Choice};
use crate::platform::error::Result;

pub(crate) struct Subject {
    pub asset: Asset,
    model_sources: Vec<PathBuf>,
    pub drawable: Drawable,
}

impl Subject {
    pub fn load(choice: &Choice, assets: &Assets) -> Result<Self> {
        let models = choice.open(assets)?;
        let mut art = Art::new(&assets.files);
        art.materials = art.materials.with_image_alpha(choice.image_alpha);
        let drawable = art.loader.load(models.figure(&art.materials)?);
        warn_of(&drawable, models.asset.name());
        Ok(Self { model_sources: models.sources().cloned().collect(), asset: models.asset, drawable })
    }

    /// The files on disk that its models, skins, animations, scripts and images come from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let materials = self.drawable.figure().all_materials();
        self.model_sources.iter().cloned().chain(materials.flat_map(Material::sources)).collect()
    }
}
