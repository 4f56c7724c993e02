//! Encodes the generated files, and saves them.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ImageResult, RgbImage};
use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

/// A game folder in memory.
#[derive(Default)]
pub struct Assets {
    files: BTreeMap<String, Vec<u8>>,
}

impl Assets {
    /// Each file's path inside the game folder and its bytes, in order of path.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }

    /// Writes the files under `folder`, and leaves any others there alone.
    pub fn save(&self, folder: &Path) -> io::Result<()> {
        self.files().try_for_each(|(name, bytes)| {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
        })
    }

    pub(crate) fn text(&mut self, path: String, text: impl Into<String>) {
        self.files.insert(path, text.into().into_bytes());
    }

    pub(crate) fn bytes(&mut self, path: String, bytes: Vec<u8>) {
        self.files.insert(path, bytes);
    }

    pub(crate) fn model(&mut self, path: String, model: &md3::Model) {
        self.files.insert(path, model.to_bytes());
    }

    pub(crate) fn image(&mut self, path: String, image: &RgbImage) -> ImageResult<()> {
        let mut bytes = Vec::new();
        image.write_with_encoder(PngEncoder::new_with_quality(
            &mut bytes,
            CompressionType::Default,
            FilterType::Adaptive,
        ))?;
        self.files.insert(path, bytes);
        Ok(())
    }
}
