//! Holds the generated files, and saves them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use image::RgbImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

use crate::error::Error;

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
    ///
    /// # Errors
    /// At the first file that cannot be written.
    pub fn save(&self, folder: &Path) -> Result<(), Error> {
        for (name, bytes) in self.files() {
            let path = folder.join(name);
            let failed = |cause| Error::Write { path: path.clone(), cause };
            fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(failed)?;
            fs::write(&path, bytes).map_err(failed)?;
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, path: String, contents: impl Into<Vec<u8>>) {
        self.files.insert(path, contents.into());
    }

    pub(crate) fn add_png(&mut self, path: String, image: &RgbImage) -> Result<(), Error> {
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
        image.write_with_encoder(encoder)?;
        self.add(path, bytes);
        Ok(())
    }
}
