//! A decoded image and its mip levels.

use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use md3::material::{Image, ImageRef};

use crate::Warning;

/// An image with its mip levels. Clones share the pixels, which go to the GPU when they are first drawn.
#[derive(Clone)]
pub struct Texture(pub(crate) Arc<TextureData>);

pub(crate) struct TextureData(Mutex<Mips>);

pub(crate) struct Mips {
    /// The image and then each half-size copy, down to one pixel. A budget may take away the first ones.
    pub levels: Vec<Image>,
    warning: Option<Warning>,
}

impl TextureData {
    pub fn mips(&self) -> MutexGuard<'_, Mips> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Mips {
    pub fn size(&self) -> [u32; 2] {
        [self.levels[0].width, self.levels[0].height]
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| level.rgba.len()).sum()
    }

    /// Drops every level of more than `most_bytes`, short of the last.
    pub fn trim(&mut self, most_bytes: usize, image: &ImageRef, budget: usize) {
        let kept = self.levels.iter().position(|level| level.rgba.len() <= most_bytes);
        let from = match self.warning {
            Some(Warning::ScaledDown { from, .. }) => from,
            _ => self.size(),
        };
        if self.levels.drain(..kept.unwrap_or(self.levels.len() - 1)).count() > 0 {
            self.warning = Some(Warning::ScaledDown { image: image.clone(), from, to: self.size(), budget });
        }
    }
}

impl Texture {
    /// An image that is empty, or whose pixels do not match its size, gives the [placeholder](Self::placeholder).
    pub fn new(image: Image) -> Self {
        let bytes = u64::from(image.width) * u64::from(image.height) * 4;
        if bytes == 0 || image.rgba.len() as u64 != bytes {
            return Self::placeholder();
        }
        let levels =
            std::iter::successors(Some(image), |level| (level.rgba.len() > 4).then(|| halved(level)));
        Self(Arc::new(TextureData(Mutex::new(Mips { levels: levels.collect(), warning: None }))))
    }

    /// The width and height that it is drawn with.
    pub fn size(&self) -> [u32; 2] {
        self.0.mips().size()
    }

    /// Why it is not as its file has it, if it is not.
    pub fn warning(&self) -> Option<Warning> {
        self.0.mips().warning.clone()
    }

    pub(crate) fn white() -> Self {
        static WHITE: LazyLock<Texture> =
            LazyLock::new(|| Texture::new(Image { width: 1, height: 1, rgba: vec![255; 4] }));
        WHITE.clone()
    }

    /// Stands in for every missing image: a grey checker that still shows the model's shape and its UVs.
    pub fn placeholder() -> Self {
        const SIDE: u32 = 128;
        static CHECKER: LazyLock<Texture> = LazyLock::new(|| {
            let shade = |pixel: u32| match (pixel % SIDE / 8 + pixel / SIDE / 8) % 2 {
                0 => [186, 186, 192, 255],
                _ => [140, 128, 160, 255],
            };
            Texture::new(Image {
                width: SIDE,
                height: SIDE,
                rgba: (0..SIDE * SIDE).flat_map(shade).collect(),
            })
        });
        CHECKER.clone()
    }

    /// The nearest pixel, with the image repeating.
    pub(crate) fn at(&self, [u, v]: [f32; 2]) -> [u8; 4] {
        let pixel = |t: f32, side: u32| ((t.rem_euclid(1.0) * side as f32) as usize).min(side as usize - 1);
        let image = &self.0.mips().levels[0];
        image.rgba.as_chunks().0[pixel(v, image.height) * image.width as usize + pixel(u, image.width)]
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.size()).finish()
    }
}

/// Averages in gamma space, as Quake 3 does.
fn halved(image: &Image) -> Image {
    let (width, height) = (image.width as usize, image.height as usize);
    let (pixels, _) = image.rgba.as_chunks::<4>();
    let (half_width, half_height) = ((width / 2).max(1), (height / 2).max(1));
    let mut half = vec![[0; 4]; half_width * half_height];
    for (y, row) in half.chunks_mut(half_width).enumerate() {
        let [above, below] = [2 * y, (2 * y + 1).min(height - 1)].map(|y| &pixels[y * width..][..width]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
            let sum = spread(above[left]) + spread(above[right]) + spread(below[left]) + spread(below[right]);
            let mean = (sum + spread([2; 4])) >> 2;
            *pixel = [mean as u8, (mean >> 32) as u8, (mean >> 16) as u8, (mean >> 48) as u8];
        }
    }
    Image { width: half_width as u32, height: half_height as u32, rgba: half.into_flattened() }
}

/// Gives each channel 16 bits, in the order red, blue, green, alpha, so that one addition sums all four.
fn spread(pixel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_halve_down_to_the_mean_colour() {
        let rgba = [[0, 100, 200, 255].repeat(5), [20, 200, 254, 55].repeat(5)].concat();
        let texture = Texture::new(Image { width: 5, height: 2, rgba });
        let mips = texture.0.mips();
        let levels: Vec<_> =
            mips.levels.iter().map(|level| (level.width, level.height, &level.rgba[..4])).collect();
        let mean = &[10, 150, 227, 155][..];
        assert_eq!(levels, [(5, 2, &[0, 100, 200, 255][..]), (2, 1, mean), (1, 1, mean)]);
    }

    #[test]
    fn an_image_with_too_few_pixels_becomes_the_placeholder() {
        let texture = Texture::new(Image { width: 9, height: 9, rgba: vec![0; 16] });
        assert!(Arc::ptr_eq(&texture.0, &Texture::placeholder().0));
    }
}
