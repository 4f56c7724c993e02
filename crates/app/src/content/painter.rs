//! Loads materials and images, once each, however many models wear them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use image::RgbaImage;
use md3::material::{ImageRef, Map, Material};
use md3::{GameFiles, Materials, Model, Skin};

use super::{Geometry, Paint, Picture, Piece};
use crate::error::{Error, Result};
use crate::output;

/// Filled by the first thread to ask, while others that want the same image wait.
type PictureSlot = Arc<OnceLock<Result<Arc<Picture>>>>;

/// It can be used from several threads at once.
pub(crate) struct Painter {
    materials: Materials,
    pictures: Mutex<HashMap<ImageRef, PictureSlot>>,
    paints: Mutex<Vec<Arc<Paint>>>,
    geometries: Mutex<Vec<Arc<Geometry>>>,
}

/// Where a model's materials are sought.
#[derive(Clone, Copy)]
pub(crate) struct Wardrobe<'a> {
    /// The model's name, for warnings.
    pub owner: &'a str,
    pub files: &'a GameFiles,
    pub folder: &'a str,
    pub skin: &'a Skin,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Painter {
    pub fn new(files: &GameFiles) -> Self {
        let materials = Materials::new(files);
        materials.warnings().iter().for_each(output::warn);
        Self { materials, pictures: Mutex::default(), paints: Mutex::default(), geometries: Mutex::default() }
    }

    /// `share` is the model's part of a whole player's triangles.
    pub fn piece(&self, lods: &[Arc<Model>], share: f32, wardrobe: Wardrobe<'_>) -> Piece {
        let paints = |(lod, model): (usize, &Arc<Model>)| {
            let paint = |surface: &md3::Surface| {
                let material =
                    self.materials.resolve(wardrobe.files, wardrobe.folder, wardrobe.skin, surface);
                // The simpler files would only repeat the warnings, and an empty surface shows nothing.
                if lod == 0 && !surface.triangles().is_empty() {
                    for warning in &material.warnings {
                        let file = if warning.file().is_empty() { wardrobe.owner } else { warning.file() };
                        output::warn(format_args!("{}: {}", output::printable(file), warning.message()));
                    }
                }
                self.paint(material)
            };
            model.surfaces().iter().map(paint).collect()
        };
        Piece::new(self.geometry(lods, share), lods.iter().enumerate().map(paints).collect())
    }

    /// Skins of one player each load its files, but share one copy on the GPU.
    fn geometry(&self, lods: &[Arc<Model>], share: f32) -> Arc<Geometry> {
        let mut known = lock(&self.geometries);
        known
            .iter()
            .find(|geometry| geometry.lods == lods)
            .cloned()
            .unwrap_or_else(|| Arc::clone(known.push_mut(Arc::new(Geometry::new(lods, share)))))
    }

    fn paint(&self, material: Material) -> Arc<Paint> {
        let paint = Paint::new(material, |map| match map {
            Map::White => vec![Arc::new(Picture::white())],
            _ if map.images().is_empty() => vec![Arc::new(Picture::placeholder())],
            _ => map.images().iter().map(|image| or_placeholder(self.load(image))).collect(),
        });
        let mut known = lock(&self.paints);
        let same = known.iter().find(|known| known.material == paint.material).cloned();
        same.unwrap_or_else(|| Arc::clone(known.push_mut(Arc::new(paint))))
    }

    /// An image by its name in the game files.
    pub fn picture(&self, files: &GameFiles, name: &str) -> Arc<Picture> {
        or_placeholder(
            ImageRef::in_files(files, name).map_err(Error::from).and_then(|image| self.load(&image)),
        )
    }

    fn load(&self, image: &ImageRef) -> Result<Arc<Picture>> {
        let slot = Arc::clone(lock(&self.pictures).entry(image.clone()).or_default());
        let decode = || {
            let decoded = image.load()?;
            Ok(Arc::new(Picture::new(
                RgbaImage::from_raw(decoded.width, decoded.height, decoded.rgba).unwrap_or_default(),
            )))
        };
        slot.get_or_init(decode).clone()
    }

    /// The images that were found but could not be read, in order of their messages.
    pub fn broken_images(&self) -> Vec<String> {
        let pictures = lock(&self.pictures);
        let mut errors: Vec<_> =
            pictures.values().filter_map(|slot| Some(slot.get()?.as_ref().err()?.to_string())).collect();
        errors.sort();
        errors
    }
}

fn or_placeholder(picture: Result<Arc<Picture>>) -> Arc<Picture> {
    picture.unwrap_or_else(|error| {
        output::warn(error);
        Arc::new(Picture::placeholder())
    })
}
