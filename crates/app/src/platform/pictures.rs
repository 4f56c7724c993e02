//! Picture files: stills, looping GIFs and contact sheets.

use std::io::Cursor;
use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, ImageFormat, Rgba, RgbaImage, imageops};

use crate::platform::error::{Error, Result};
use crate::platform::files;
use crate::platform::output::{Kind, Output, Replace};

/// A GIF counts time in hundredths of a second, and this is four of them.
pub(crate) const GIF_FPS: u32 = 25;
/// The quantiser looks at one pixel in this many.
const GIF_SAMPLING: i32 = 20;

pub(crate) struct PictureFile {
    pub file: Output,
    pub format: ImageFormat,
}

pub(crate) fn format_of(path: &Path) -> Result<ImageFormat> {
    match files::extension(path).as_str() {
        "png" => Ok(ImageFormat::Png),
        "jpg" | "jpeg" => Ok(ImageFormat::Jpeg),
        "tga" => Ok(ImageFormat::Tga),
        "gif" => Ok(ImageFormat::Gif),
        _ => Err(Error::in_file(path, "a picture's name must end in .png, .jpg, .tga or .gif")),
    }
}

impl PictureFile {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { format: format_of(path)?, file: Output::open(path, Replace::Older(Kind::PICTURE))? })
    }

    pub fn write_still(mut self, image: RgbaImage) -> Result<()> {
        let bytes = self.encode_still(image)?;
        self.file.write(&bytes)
    }

    pub fn encode_still(&self, image: RgbaImage) -> Result<Vec<u8>> {
        let image = DynamicImage::from(image);
        let image = if self.format == ImageFormat::Jpeg { image.into_rgb8().into() } else { image };
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, self.format).map_err(|error| Error::in_file(&self.file.path, error))?;
        Ok(bytes.into_inner())
    }

    pub fn write_loop(mut self, frames: impl Iterator<Item = Result<RgbaImage>>) -> Result<()> {
        let failed = |error| Error::in_file(&self.file.path, error);
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SAMPLING);
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        for frame in frames {
            let mut frame = frame?;
            // A GIF's pixel is either there or not.
            frame.pixels_mut().filter(|pixel| pixel[3] < 128).for_each(|pixel| *pixel = Rgba([0; 4]));
            let delay = Delay::from_numer_denom_ms(1000, GIF_FPS);
            encoder.encode_frame(image::Frame::from_parts(frame, 0, 0, delay)).map_err(failed)?;
        }
        drop(encoder);
        self.file.write(&bytes)
    }
}

/// Pictures in rows, each with its frame number.
pub(crate) struct Sheet {
    pub image: RgbaImage,
    pub cell: [u32; 2],
    columns: u32,
}

impl Sheet {
    /// Takes the number of columns that makes `count` cells nearest to square.
    pub fn new([width, height]: [u32; 2], count: u32, background: [u8; 4]) -> Self {
        let cell = |columns: u32| [(width / columns).max(1), (height / count.div_ceil(columns)).max(1)];
        let columns = (1..=count).max_by_key(|&columns| cell(columns).into_iter().min()).unwrap_or(1);
        // With the rows known, spread the cells evenly over them.
        let columns = count.div_ceil(count.div_ceil(columns));
        Self { image: RgbaImage::from_pixel(width, height, Rgba(background)), cell: cell(columns), columns }
    }

    pub fn place(&mut self, index: u32, mut picture: RgbaImage, frame: u32) {
        stamp(&mut picture, frame);
        let (x, y) = (index % self.columns * self.cell[0], index / self.columns * self.cell[1]);
        imageops::replace(&mut self.image, &picture, x.into(), y.into());
    }
}

/// Writes a number in the top left corner.
fn stamp(picture: &mut RgbaImage, number: u32) {
    /// Five rows of three pixels: one octal digit a row.
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    let scale = (picture.height() / 110).clamp(1, 4);
    for (place, digit) in (0..).zip(number.to_string().bytes()) {
        let lit = |&bit: &u32| DIGITS[usize::from(digit - b'0')] >> (14 - bit) & 1 == 1;
        for bit in (0..15).filter(lit) {
            let dot = RgbaImage::from_pixel(scale, scale, Rgba([0xb4, 0xbc, 0xc8, 255]));
            imageops::replace(
                picture,
                &dot,
                ((3 + place * 4 + bit % 3) * scale).into(),
                ((3 + bit / 3) * scale).into(),
            );
        }
    }
}
