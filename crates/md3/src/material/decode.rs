//! Image files to pixels.

use std::{
    fmt,
    io::{BufReader, Cursor, Read},
};

use image::{
    DynamicImage, ImageDecoder, ImageError,
    codecs::{jpeg::JpegDecoder, png::PngDecoder, tga::TgaDecoder},
};

use crate::{Error, ErrorKind, limits::MAX_IMAGE_SIDE, tga};

/// Decoded pixels. Needs the feature `images`.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// In pixels; at least 1.
    pub width: u32,
    /// In pixels; at least 1.
    pub height: u32,
    /// Four bytes a pixel, top row first, sRGB, with alpha not premultiplied.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Decodes a TGA, JPEG or PNG, known by its contents, since files often carry the wrong extension.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        // The last argument is the most pixels that one byte of the format can hold.
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => {
                pixels("PNG", PngDecoder::new(Cursor::new(bytes)), bytes, 8 * 1032)
            }
            [0xff, 0xd8, ..] => pixels("JPEG", JpegDecoder::new(Cursor::new(bytes)), bytes, 4096),
            _ => {
                let header = tga::Header::read(bytes)
                    .ok_or_else(|| Error::invalid("offset 0: not a TGA, JPEG or PNG image").at_offset(0))?;
                let repaired = Cursor::new(header.repaired()).chain(&bytes[tga::HEADER_BYTES..]);
                pixels("TGA", TgaDecoder::new(BufReader::new(repaired)), bytes, 64)
            }
        }
    }
}

fn pixels(
    format: &str,
    decoder: Result<impl ImageDecoder, ImageError>,
    file: &[u8],
    most_pixels_a_byte: u64,
) -> Result<Image, Error> {
    let damaged = |error: ImageError| {
        Error::invalid(format!("the {format} is damaged or cut short: {error}")).caused_by(error)
    };
    let decoder = decoder.map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let size = format!("{format} header: {width} x {height} pixels");
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(Error::new(
            ErrorKind::TooLarge,
            format!("{size} is over the limit of {MAX_IMAGE_SIDE} a side"),
        ));
    }
    if !(1..=file.len() as u64 * most_pixels_a_byte).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::invalid(format!("{size} cannot be right in a file of {} bytes", file.len())));
    }
    let rgba = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().into_raw();
    Ok(Image { width, height, rgba })
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}
