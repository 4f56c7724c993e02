//! A decoded image and its mip levels.

use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use md3::glam::Vec2;
use md3::material::{Image, ImageRef};

use super::{Warning, lock};

/// An image with its mip levels. Clones share the pixels, which go to the GPU when they are first drawn.
#[derive(Clone)]
pub struct Texture {
    pub(crate) data: Arc<TextureData>,
}

/// What the clones of a [`Texture`] share. It is behind a lock because a loader's budget may shrink it later.
pub(crate) struct TextureData(Mutex<Mips>);

pub(crate) struct Mips {
    /// The image and then each half-size copy, down to one pixel. A budget may take away the first ones.
    pub levels: Vec<Image>,
    /// A [`Warning::ScaledDown`], once a budget has taken a level away.
    warning: Option<Warning>,
}

impl Texture {
    /// Makes an image's mip levels. An image that is empty, or whose pixels do not match its size, gives the
    /// [placeholder](Self::placeholder).
    pub fn new(image: Image) -> Self {
        let expected_bytes = u64::from(image.width) * u64::from(image.height) * 4;
        if expected_bytes == 0 || image.rgba.len() as u64 != expected_bytes {
            return Self::placeholder();
        }
        let next_level = |level: &Image| (level.width > 1 || level.height > 1).then(|| halved(level));
        let levels = std::iter::successors(Some(image), next_level).collect();
        Self { data: Arc::new(TextureData(Mutex::new(Mips { levels, warning: None }))) }
    }

    /// The stand-in for every missing image: a grey checker that still shows the model's shape and its UVs.
    pub fn placeholder() -> Self {
        static CHECKER: LazyLock<Texture> = LazyLock::new(|| Texture::new(checker()));
        CHECKER.clone()
    }

    /// The width and height that the texture is drawn with.
    pub fn size(&self) -> [u32; 2] {
        self.mips().size()
    }

    /// Why the texture is not as its file has it, if it is not.
    pub fn warning(&self) -> Option<Warning> {
        self.mips().warning.clone()
    }

    pub(crate) fn white() -> Self {
        static WHITE: LazyLock<Texture> =
            LazyLock::new(|| Texture::new(Image { width: 1, height: 1, rgba: vec![255; 4] }));
        WHITE.clone()
    }

    pub(crate) fn mips(&self) -> MutexGuard<'_, Mips> {
        self.data.mips()
    }

    /// Whether the two are clones of one texture.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }

    /// The texel nearest to `uv`, with the image repeating.
    pub(super) fn texel_at(&self, uv: Vec2) -> [u8; 4] {
        let index_along = |coordinate: f32, side: u32| {
            let index = (coordinate.rem_euclid(1.0) * side as f32) as usize;
            index.min(side as usize - 1)
        };
        let image = &self.mips().levels[0];
        let column = index_along(uv.x, image.width);
        let row = index_along(uv.y, image.height);
        let (texels, _) = image.rgba.as_chunks();
        texels[row * image.width as usize + column]
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.size()).finish()
    }
}

impl TextureData {
    pub fn mips(&self) -> MutexGuard<'_, Mips> {
        lock(&self.0)
    }
}

impl Mips {
    /// The width and height of the largest level.
    pub fn size(&self) -> [u32; 2] {
        [self.levels[0].width, self.levels[0].height]
    }

    /// The bytes of all levels together.
    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| level.rgba.len()).sum()
    }

    /// Drops every level of more than `max_bytes`, short of the last. `image` and `budget` are for the warning.
    pub fn drop_levels_over(&mut self, max_bytes: usize, image: &ImageRef, budget: usize) {
        let first_fitting = self.levels.iter().position(|level| level.rgba.len() <= max_bytes);
        let first_kept = first_fitting.unwrap_or(self.levels.len() - 1);
        if first_kept == 0 {
            return;
        }
        let size_in_file = match self.warning {
            Some(Warning::ScaledDown { from, .. }) => from,
            _ => self.size(),
        };
        self.levels.drain(..first_kept);
        self.warning =
            Some(Warning::ScaledDown { image: image.clone(), from: size_in_file, to: self.size(), budget });
    }
}

fn checker() -> Image {
    const SIDE: u32 = 128;
    const SQUARE: u32 = 8;
    const SHADES: [[u8; 4]; 2] = [[186, 186, 192, 255], [140, 128, 160, 255]];
    let mut rgba = Vec::new();
    for y in 0..SIDE {
        for x in 0..SIDE {
            rgba.extend(SHADES[(x / SQUARE + y / SQUARE) as usize % 2]);
        }
    }
    Image { width: SIDE, height: SIDE, rgba }
}

/// The next mip level: each pixel is the mean of four. It averages in gamma space, as Quake 3 does.
fn halved(image: &Image) -> Image {
    let width = image.width as usize;
    let height = image.height as usize;
    let (pixels, _) = image.rgba.as_chunks::<4>();
    let row_at = |y: usize| &pixels[y.min(height - 1) * width..][..width];

    let half_width = (width / 2).max(1);
    let half_height = (height / 2).max(1);
    let mut half = vec![[0; 4]; half_width * half_height];
    for (y, row) in half.chunks_mut(half_width).enumerate() {
        let above = row_at(2 * y);
        let below = row_at(2 * y + 1);
        for (x, pixel) in row.iter_mut().enumerate() {
            let left = 2 * x;
            let right = (left + 1).min(width - 1);
            let sum = widen(above[left]) + widen(above[right]) + widen(below[left]) + widen(below[right]);
            // Adding 2 before dividing by 4 rounds to the nearest.
            *pixel = narrow((sum + widen([2; 4])) >> 2);
        }
    }
    Image { width: half_width as u32, height: half_height as u32, rgba: half.into_flattened() }
}

/// Gives each channel 16 bits, in the order red, blue, green, alpha, so that one addition sums all four.
fn widen(pixel: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & 0x00ff_00ff_00ff_00ff
}

/// Undoes [`widen`].
fn narrow(wide: u64) -> [u8; 4] {
    [wide as u8, (wide >> 32) as u8, (wide >> 16) as u8, (wide >> 48) as u8]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_halve_down_to_the_mean_colour() {
        let rgba = [[0, 100, 200, 255].repeat(5), [20, 200, 254, 55].repeat(5)].concat();
        let texture = Texture::new(Image { width: 5, height: 2, rgba });
        let mips = texture.mips();
        let levels: Vec<_> =
            mips.levels.iter().map(|level| (level.width, level.height, &level.rgba[..4])).collect();
        let mean = &[10, 150, 227, 155][..];
        assert_eq!(levels, [(5, 2, &[0, 100, 200, 255][..]), (2, 1, mean), (1, 1, mean)]);
    }

    #[test]
    fn an_image_with_too_few_pixels_becomes_the_placeholder() {
        let texture = Texture::new(Image { width: 9, height: 9, rgba: vec![0; 16] });
        assert!(texture.is_same(&Texture::placeholder()));
    }
}
