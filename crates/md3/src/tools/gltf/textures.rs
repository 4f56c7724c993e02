//! Images as glTF embeds them, rewritten where it cannot combine them as a shader script does.

use super::stages::ChromeShows;
use crate::{
    Error,
    material::{Image, ImageRef},
    tools::game::image::JpegFrame,
};

pub(super) const CHROME_ROUGHNESS: f32 = 0.25;
pub(super) const PAINT_ROUGHNESS: f32 = 0.9;

/// What is done to an image's pixels. glTF blends only by alpha, so other blends are approximated by that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rewrite {
    Keep,
    InvertAlpha,
    /// Black becomes clear, as in an additive blend.
    AlphaFromBrightness,
    /// White becomes clear, as in a multiplying blend.
    AlphaFromDarkness,
    /// The paint is mixed with chrome of this colour.
    OverChrome {
        color: [u8; 3],
        shows: ChromeShows,
    },
    /// Green becomes the roughness and blue the metalness of paint over chrome.
    Metalness {
        shows: ChromeShows,
    },
}

/// The bytes to embed, and their MIME type. A PNG or a JFIF that needs no change goes in as it is.
pub(super) fn encode(file: &ImageRef, rewrite: Rewrite) -> Result<(Vec<u8>, &'static str), Error> {
    let bytes = file.read()?;
    let mut image = Image::decode(&bytes)?;
    match (rewrite, &bytes[..]) {
        (Rewrite::Keep, _) if is_jfif(&bytes) => return Ok((bytes, "image/jpeg")),
        (Rewrite::Keep, [0x89, b'P', b'N', b'G', ..]) => return Ok((bytes, "image/png")),
        _ => {}
    }
    for pixel in image.rgba.as_chunks_mut::<4>().0 {
        *pixel = rewrite.pixel(*pixel);
    }
    Ok((image.to_png()?, "image/png"))
}

/// Whether a file is the one kind of JPEG that glTF allows: JFIF, in grey or in colour, and so neither Exif nor CMYK.
fn is_jfif(file: &[u8]) -> bool {
    matches!(file, [0xff, 0xd8, 0xff, 0xe0, _, _, b'J', b'F', b'I', b'F', 0, ..])
        && JpegFrame::read(file).is_some_and(|frame| matches!(frame.components, 1 | 3))
}

impl Rewrite {
    fn pixel(self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        let mix = |paint: f32, metal: f32, shows: ChromeShows| {
            (paint + (metal - paint) * shows.share(alpha)).round() as u8
        };
        match self {
            Self::Keep => [red, green, blue, alpha],
            Self::InvertAlpha => [red, green, blue, 255 - alpha],
            Self::AlphaFromBrightness => {
                let brightest = red.max(green).max(blue);
                let full = |channel: u8| (u32::from(channel) * 255 / u32::from(brightest.max(1))) as u8;
                [full(red), full(green), full(blue), brightest]
            }
            Self::AlphaFromDarkness => [red, green, blue, 255 - red.min(green).min(blue)],
            Self::OverChrome { color, shows } => {
                let over = |paint: u8, metal: u8| mix(paint.into(), metal.into(), shows);
                [over(red, color[0]), over(green, color[1]), over(blue, color[2]), 255]
            }
            Self::Metalness { shows } => {
                let roughness = mix(255.0 * PAINT_ROUGHNESS, 255.0 * CHROME_ROUGHNESS, shows);
                [0, roughness, mix(0.0, 255.0, shows), 255]
            }
        }
    }
}

/// The colour of a metal that would reflect like this environment map, from 0 to 1 in gamma space.
///
/// The map is a picture of the metal's surroundings too, and is mostly dark. So this is the hue of its bright parts,
/// at about their brightness.
pub(super) fn metal_color(image: &Image) -> [f32; 3] {
    const DARKEST_METAL: f32 = 0.7;
    let mut sum = [0.0_f64; 3];
    let mut total = 0.0;
    for pixel in image.rgba.as_chunks::<4>().0 {
        let weight = f64::from(pixel[0].max(pixel[1]).max(pixel[2]));
        for (sum, &channel) in sum.iter_mut().zip(pixel) {
            *sum += weight * f64::from(channel) / 255.0;
        }
        total += weight;
    }
    let mean = sum.map(|sum| if total > 0.0 { (sum / total) as f32 } else { DARKEST_METAL });
    let brightest = mean.into_iter().fold(f32::MIN_POSITIVE, f32::max);
    mean.map(|channel| channel * (DARKEST_METAL / brightest).max(1.0))
}
