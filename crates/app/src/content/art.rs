//! Loads what is needed only to draw: materials, images and meshes.

use md3::material::ImageRef;
use md3::{GameFiles, Materials};
use md3_wgpu::{Drawable, Loader, Texture, Warning};

use crate::platform::terminal;

/// It can be used from several threads at once.
pub(crate) struct Art {
    pub materials: Materials,
    pub loader: Loader,
}

impl Art {
    pub fn new(files: &GameFiles) -> Self {
        let materials = Materials::new(files);
        materials.warnings().iter().for_each(terminal::warn);
        Self { materials, loader: Loader::new() }
    }

    /// An image by its name in the game files, or else the placeholder.
    pub fn texture(&self, files: &GameFiles, name: &str) -> Texture {
        let loaded = ImageRef::in_files(files, name).and_then(|image| self.loader.texture(&image));
        let texture = loaded.unwrap_or_else(|error| {
            terminal::warn(error);
            Texture::placeholder()
        });
        texture.warning().into_iter().for_each(terminal::warn);
        texture
    }
}

/// `owner` is the model's name, for a warning that has no file of its own.
pub(super) fn warn_of(drawable: &Drawable, owner: &str) {
    for warning in drawable.warnings() {
        match warning {
            Warning::Material(warning) if warning.file().is_empty() => {
                terminal::warn(format_args!("{owner}: {}", warning.message()));
            }
            warning => terminal::warn(warning),
        }
    }
}
