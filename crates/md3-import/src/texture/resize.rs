//! The sizes that images are written at.

use std::borrow::Cow;

use md3::material::Image;

use super::color::{Pixel, pixels};

/// A player is seldom a thousand pixels tall.
const MAX_PIXELS: u32 = 1024 * 1024;
/// The widest that the game can resample.
pub const MAX_SIDE: u32 = 2048;

fn fits([width, height]: [u32; 2]) -> bool {
    width.max(height) <= MAX_SIDE && width * height <= MAX_PIXELS
}

/// Halves an image until it fits.
pub fn fitted(mut image: Cow<'_, Image>) -> Cow<'_, Image> {
    while !fits([image.width, image.height]) {
        image = Cow::Owned(halved(&image));
    }
    image
}

/// Each pixel is the mean of four. An odd side repeats its last row or column.
fn halved(image: &Image) -> Image {
    let width = image.width as usize;
    let mut rgba = Vec::new();
    for rows in pixels(image).chunks(2 * width) {
        let upper = &rows[..width];
        let lower = &rows[rows.len() - width..];
        for (upper, lower) in upper.chunks(2).zip(lower.chunks(2)) {
            rgba.extend(mean([upper[0], upper[upper.len() - 1], lower[0], lower[lower.len() - 1]]));
        }
    }
    Image { width: image.width.div_ceil(2), height: image.height.div_ceil(2), rgba }
}

fn mean([a, b, c, d]: [Pixel; 4]) -> Pixel {
    std::array::from_fn(|lane| {
        let sum = u16::from(a[lane]) + u16::from(b[lane]) + u16::from(c[lane]) + u16::from(d[lane]);
        ((sum + 2) / 4) as u8
    })
}

/// Sides that are powers of two, which the game need not resample, and at least `factor` times as long as those
/// of `size`, or as near to that as fits.
pub fn enlarged(size: [u32; 2], factor: u32) -> [u32; 2] {
    let sizes = (1..=factor).rev().map(|factor| size.map(|side| (side * factor).next_power_of_two()));
    sizes.into_iter().find(|&size| fits(size)).unwrap_or(size)
}
