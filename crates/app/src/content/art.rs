//! What is needed only to draw: materials, images and meshes.

use std::sync::OnceLock;

use md3::material::ImageRef;
use md3::{GameFiles, Materials};
use md3_wgpu::{Loader, Texture};

use crate::platform::terminal;

/// The materials, images and meshes that some subjects share. It reads nothing until it is asked, and can be used
/// from several threads at once.
pub(super) struct Art {
    files: GameFiles,
    /// Whether a plain image's alpha cuts holes or blends.
    image_alpha: bool,
    materials: OnceLock<Materials>,
    pub loader: Loader,
}

impl Art {
    pub fn new(files: &GameFiles, image_alpha: bool) -> Self {
        Self { files: files.clone(), image_alpha, materials: OnceLock::new(), loader: Loader::new() }
    }

    /// The first call reads the shader scripts, and warns of those that cannot be read.
    pub fn materials(&self) -> &Materials {
        self.materials.get_or_init(|| {
            let materials = Materials::new(&self.files).with_image_alpha(self.image_alpha);
            for warning in materials.warnings() {
                terminal::warn(warning);
            }
            materials
        })
    }

    /// An image by its name in the game files, or else the placeholder and a warning.
    pub fn texture(&self, name: &str) -> Texture {
        let loaded = ImageRef::in_files(&self.files, name).and_then(|image| self.loader.texture(&image));
        let texture = loaded.unwrap_or_else(|error| {
            terminal::warn(error);
            Texture::placeholder()
        });
        if let Some(warning) = texture.warning() {
            terminal::warn(warning);
        }
        texture
    }
}
