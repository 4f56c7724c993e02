//! Images as glTF embeds them, rewritten where it cannot combine them as a shader script does.

use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use crate::{
    Error,
    material::{Image, ImageRef},
};

/// How smooth chrome is, and how rough paint is.
pub(super) const CHROME_ROUGHNESS: f32 = 0.25;
pub(super) const PAINT_ROUGHNESS: f32 = 0.9;

/// What is done to an image's pixels. glTF blends only by alpha, so other blends are approximated by that.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rewrite {
    Keep,
    InvertAlpha,
    /// For an additive blend: black becomes clear.
    AlphaFromBrightness,
    /// For a multiplying blend: white becomes clear.
    AlphaFromDarkness,
    /// For paint over chrome of this colour, which shows where the alpha is low or, if `inverted`, high.
    OverChrome {
        color: [u8; 3],
        inverted: bool,
    },
    /// The roughness and the metalness that go with that.
    Metalness {
        inverted: bool,
    },
}

/// The bytes to embed and their type. JPEGs and PNGs that need no change go in as they are.
pub(super) fn encode(image: &ImageRef, rewrite: Rewrite) -> Result<(Vec<u8>, &'static str), Error> {
    let bytes = image.read()?;
    let Image { width, height, mut rgba } = Image::decode(&bytes)?;
    match (rewrite, bytes.first()) {
        (Rewrite::Keep, Some(0xff)) => return Ok((bytes, "image/jpeg")),
        (Rewrite::Keep, Some(0x89)) => return Ok((bytes, "image/png")),
        _ => {}
    }
    rgba.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| *pixel = rewrite.pixel(*pixel));
    let mut png = Vec::new();
    let encoded = PngEncoder::new(&mut png).write_image(&rgba, width, height, ExtendedColorType::Rgba8);
    encoded.map_err(|error| Error::invalid(format!("cannot be written as a PNG: {error}")))?;
    Ok((png, "image/png"))
}

impl Rewrite {
    fn pixel(self, [r, g, b, a]: [u8; 4]) -> [u8; 4] {
        let chrome = |inverted: bool| f32::from(if inverted { a } else { 255 - a }) / 255.0;
        let mix =
            |paint: f32, metal: f32, inverted| (paint + (metal - paint) * chrome(inverted)).round() as u8;
        match self {
            Self::Keep => [r, g, b, a],
            Self::InvertAlpha => [r, g, b, 255 - a],
            Self::AlphaFromBrightness => {
                let brightest = r.max(g).max(b);
                let full = |channel: u8| (u32::from(channel) * 255 / u32::from(brightest.max(1))) as u8;
                [full(r), full(g), full(b), brightest]
            }
            Self::AlphaFromDarkness => [r, g, b, 255 - r.min(g).min(b)],
            Self::OverChrome { color, inverted } => {
                let over = |paint: u8, channel: usize| mix(paint.into(), color[channel].into(), inverted);
                [over(r, 0), over(g, 1), over(b, 2), 255]
            }
            Self::Metalness { inverted } => {
                let roughness = mix(255.0 * PAINT_ROUGHNESS, 255.0 * CHROME_ROUGHNESS, inverted);
                [0, roughness, mix(0.0, 255.0, inverted), 255]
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
        sum.iter_mut().zip(pixel).for_each(|(sum, &channel)| *sum += weight * f64::from(channel) / 255.0);
        total += weight;
    }
    let mean = sum.map(|sum| if total > 0.0 { (sum / total) as f32 } else { DARKEST_METAL });
    let brightest = mean.into_iter().fold(f32::MIN_POSITIVE, f32::max);
    mean.map(|channel| channel * (DARKEST_METAL / brightest).max(1.0))
}
