//! Image files to pixels.

use std::{
    fmt,
    io::{self, BufReader, Cursor, Read},
};

use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageError,
    codecs::{
        bmp::BmpDecoder,
        jpeg::JpegDecoder,
        png::{PngDecoder, PngEncoder},
        tga::TgaDecoder,
        webp::WebPDecoder,
    },
};
use image_extras::pcx::PCXDecoder;

use super::dds::DdsDecoder;
use crate::{Error, ErrorKind, assets::tga, limits::MAX_IMAGE_SIDE};

/// Decoded pixels. Needs the feature `images`.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    /// The width in pixels, which is at least 1.
    pub width: u32,
    /// The height in pixels, which is at least 1.
    pub height: u32,
    /// Four bytes a pixel, top row first, sRGB, with alpha not premultiplied.
    pub rgba: Vec<u8>,
}

impl Image {
    /// Decodes a TGA, JPEG, PNG, BMP, PCX, DDS or WebP, known by its contents, since files often carry the wrong extension.
    ///
    /// # Errors
    /// If the bytes are none of those, are damaged, or give a side over [the limit](crate::limits::MAX_IMAGE_SIDE).
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let (format, decoder) = open(bytes)?;
        let (width, height) = decoder.dimensions();
        let image = DynamicImage::from_decoder(decoder).map_err(|error| damaged(format, error))?;
        Ok(Self { width, height, rgba: image.into_rgba8().into_raw() })
    }

    /// A raw TGA with the bottom row first, which every engine reads. It has alpha only if some pixel needs it.
    pub fn to_tga(&self) -> Vec<u8> {
        tga::encode(self.width, self.height, self.rgba.as_chunks().0)
    }

    /// The image as a PNG.
    pub(crate) fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut file = Vec::new();
        PngEncoder::new(&mut file)
            .write_image(&self.rgba, self.width, self.height, ExtendedColorType::Rgba8)
            .map_err(|error| Error::invalid(format!("cannot be written as a PNG: {error}")))?;
        Ok(file)
    }

    /// Checks that a file would decode, without the cost of converting its pixels.
    pub(crate) fn verify(bytes: &[u8]) -> Result<(), Error> {
        let (format, decoder) = open(bytes)?;
        DynamicImage::from_decoder(decoder).map(drop).map_err(|error| damaged(format, error))
    }

    /// Whether the file has an alpha channel, from its header alone.
    pub(super) fn has_alpha(bytes: &[u8]) -> Result<bool, Error> {
        Ok(open(bytes)?.1.color_type().has_alpha())
    }

    /// The width and height that [`decode`](Self::decode) would give, from the header alone.
    ///
    /// # Errors
    /// As for [`decode`](Self::decode), but damage after the header is not seen.
    pub fn size_of(bytes: &[u8]) -> Result<[u32; 2], Error> {
        Ok(open(bytes)?.1.dimensions().into())
    }
}

/// The format's name, and a decoder whose header has been checked.
fn open(file: &[u8]) -> Result<(&'static str, Box<dyn ImageDecoder + '_>), Error> {
    fn boxed<'a>(decoder: impl ImageDecoder + 'a) -> Box<dyn ImageDecoder + 'a> {
        Box::new(decoder)
    }
    // No format packs more than so many pixels into a byte, so a header that claims more gets no memory.
    let (format, decoder, max_pixels_a_byte) = match file {
        [0x89, b'P', b'N', b'G', ..] => ("PNG", PngDecoder::new(Cursor::new(file)).map(boxed), 8 * 1032),
        [0xff, 0xd8, ..] => ("JPEG", JpegDecoder::new(Cursor::new(file)).map(boxed), 4096),
        [b'B', b'M', ..] => ("BMP", BmpDecoder::new(Cursor::new(file)).map(boxed), 128),
        [b'D', b'D', b'S', b' ', ..] => ("DDS", DdsDecoder::new(file).map(boxed), 2),
        // A WebP of one colour takes the same few bytes at any size.
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => {
            ("WebP", WebPDecoder::new(Cursor::new(file)).map(boxed), u64::from(MAX_IMAGE_SIDE).pow(2))
        }
        _ if tga::is_pcx(file) => ("PCX", PCXDecoder::new(Cursor::new(file)).map(boxed), 8 * 32),
        _ => {
            let header = tga::Header::read(file).ok_or_else(|| {
                Error::invalid("offset 0: not a TGA, JPEG or PNG image, nor a BMP, PCX, DDS or WebP")
                    .at_offset(0)
            })?;
            let repaired = Cursor::new(header.repaired()).chain(&file[tga::HEADER_BYTES..]);
            ("TGA", TgaDecoder::new(BufReader::new(repaired)).map(boxed), 64)
        }
    };
    let decoder = decoder.map_err(|error| damaged(format, error))?;
    let (width, height) = decoder.dimensions();
    let size = format!("{format} header: {width} x {height} pixels");
    if width.max(height) > MAX_IMAGE_SIDE {
        return Err(Error::new(
            ErrorKind::TooLarge,
            format!("{size} is over the limit of {MAX_IMAGE_SIDE} a side"),
        ));
    }
    if !(1..=file.len() as u64 * max_pixels_a_byte).contains(&(u64::from(width) * u64::from(height))) {
        return Err(Error::invalid(format!("{size} cannot be right in a file of {} bytes", file.len())));
    }
    Ok((format, decoder))
}

fn damaged(format: &str, error: ImageError) -> Error {
    let is_whole = matches!(&error, ImageError::IoError(error) if error.kind() == io::ErrorKind::Unsupported);
    let fault = if is_whole { "cannot be read" } else { "is damaged or cut short" };
    Error::invalid(format!("the {format} {fault}: {error}")).caused_by(error)
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}
