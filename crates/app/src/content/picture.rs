//! A decoded image and its mip levels.

use image::{Rgba, RgbaImage};

/// An image that materials share.
pub(crate) struct Picture(Vec<RgbaImage>);

impl Picture {
    pub fn new(image: RgbaImage) -> Self {
        if image.is_empty() {
            return Self::placeholder();
        }
        Self(
            std::iter::successors(Some(image), |level| (level.dimensions() != (1, 1)).then(|| halved(level)))
                .collect(),
        )
    }

    pub fn white() -> Self {
        Self::new(RgbaImage::from_pixel(1, 1, Rgba([255; 4])))
    }

    /// Stands in for a missing image: a grey checker that still shows the model's shape and its UVs.
    pub fn placeholder() -> Self {
        let shade = |x: u32, y: u32| {
            if (x / 8 + y / 8).is_multiple_of(2) { [186, 186, 192, 255] } else { [140, 128, 160, 255] }
        };
        Self::new(RgbaImage::from_fn(128, 128, |x, y| Rgba(shade(x, y))))
    }

    /// The nearest pixel, with the image repeating.
    pub fn at(&self, [u, v]: [f32; 2]) -> [u8; 4] {
        let pixel = |t: f32, side: u32| ((t.rem_euclid(1.0) * side as f32) as u32).min(side - 1);
        let image = &self.0[0];
        image.get_pixel(pixel(u, image.width()), pixel(v, image.height())).0
    }

    /// The image and then each half-size copy, down to one pixel.
    pub fn levels(&self) -> impl Iterator<Item = &RgbaImage> {
        self.0.iter()
    }
}

/// Averages in gamma space, as Quake 3 does.
fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let pixels: &[[u8; 4]] = bytemuck::cast_slice(image.as_raw());
    let mut half = RgbaImage::new((image.width() / 2).max(1), (image.height() / 2).max(1));
    let half_width = half.width() as usize;
    for (y, row) in bytemuck::cast_slice_mut::<u8, [u8; 4]>(&mut half).chunks_mut(half_width).enumerate() {
        let [above, below] = [2 * y, (2 * y + 1).min(height - 1)].map(|y| &pixels[y * width..][..width]);
        for (x, pixel) in row.iter_mut().enumerate() {
            let (left, right) = (2 * x, (2 * x + 1).min(width - 1));
            let sum = spread(above[left]) + spread(above[right]) + spread(below[left]) + spread(below[right]);
            let mean = (sum + spread([2; 4])) >> 2;
            *pixel = [mean as u8, (mean >> 32) as u8, (mean >> 16) as u8, (mean >> 48) as u8];
        }
    }
    half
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
        let image = RgbaImage::from_fn(5, 2, |_, y| {
            Rgba(if y == 0 { [0, 100, 200, 255] } else { [20, 200, 254, 55] })
        });
        let levels: Vec<_> =
            Picture::new(image).levels().map(|level| (level.dimensions(), level.get_pixel(0, 0).0)).collect();
        let mean = [10, 150, 227, 155];
        assert_eq!(levels, [((5, 2), [0, 100, 200, 255]), ((2, 1), mean), ((1, 1), mean)]);
    }
}
