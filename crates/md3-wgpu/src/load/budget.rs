//! Keeps a loader's textures within a number of bytes.

use md3::material::ImageRef;

use super::Texture;

/// A limit on the bytes of all textures together.
///
/// It works by one cap on the size of every texture, which is halved until all fit. So the largest textures
/// shrink first, and the outcome does not depend on the order of loading.
#[derive(Debug)]
pub(super) struct Budget {
    pub max_bytes: usize,
    pub used_bytes: usize,
    /// The most bytes that one mip level may have: a power of two.
    max_level_bytes: usize,
    textures: Vec<(ImageRef, Texture)>,
}

impl Budget {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            used_bytes: 0,
            max_level_bytes: 1 << max_bytes.max(1).ilog2(),
            textures: Vec::new(),
        }
    }

    /// Counts a new texture, and scales down the largest of all until they fit.
    pub fn admit(&mut self, image: &ImageRef, texture: &Texture) {
        self.used_bytes += self.apply_cap(image, texture);
        self.textures.push((image.clone(), texture.clone()));
        while self.used_bytes > self.max_bytes && self.max_level_bytes > 1 {
            self.max_level_bytes /= 2;
            self.used_bytes =
                self.textures.iter().map(|(image, texture)| self.apply_cap(image, texture)).sum();
        }
    }

    /// Drops a texture's mip levels that are over the cap, and returns how many bytes it still has.
    fn apply_cap(&self, image: &ImageRef, texture: &Texture) -> usize {
        let mut mips = texture.mips();
        mips.drop_levels_over(self.max_level_bytes, image, self.max_bytes);
        mips.bytes()
    }
}
