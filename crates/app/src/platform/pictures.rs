//! Picture files: stills and looping GIFs.

use std::io::Cursor;
use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, ImageFormat, Rgba, RgbaImage};
use md3::ReadLog;

use super::error::{Error, Result};
use super::files;
use super::output::{Output, Replace};

/// The pictures in one second of a GIF. A GIF counts time in hundredths of a second, and this gives each four.
pub(crate) const GIF_FPS: u32 = 25;
/// The quantiser looks at one pixel in this many.
const GIF_SAMPLING: i32 = 20;

/// The format that a file's name asks for.
pub(crate) fn format_of(path: &Path) -> Result<ImageFormat> {
    match files::extension(path).as_str() {
        "png" => Ok(ImageFormat::Png),
        "jpg" | "jpeg" => Ok(ImageFormat::Jpeg),
        "tga" => Ok(ImageFormat::Tga),
        "gif" => Ok(ImageFormat::Gif),
        _ => Err(Error::in_file(path, "a picture's name must end in .png, .jpg, .tga or .gif")),
    }
}

/// A picture that is yet to be written.
pub(crate) struct PictureFile {
    pub file: Output,
    pub format: ImageFormat,
}

impl PictureFile {
    /// Finds a bad name now, before anything is drawn.
    pub fn open(path: &Path, replace: Replace, reads: &ReadLog) -> Result<Self> {
        Ok(Self { format: format_of(path)?, file: Output::open(path, replace, reads)? })
    }

    pub fn write_still(mut self, image: RgbaImage) -> Result<()> {
        let bytes = self.encode_still(image)?;
        self.file.write(&bytes)
    }

    /// The file's bytes, for writing it in a set with others.
    pub fn encode_still(&self, image: RgbaImage) -> Result<Vec<u8>> {
        let mut image = DynamicImage::from(image);
        if self.format == ImageFormat::Jpeg {
            image = image.into_rgb8().into();
        }
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, self.format).map_err(|error| Error::in_file(&self.file.path, error))?;
        Ok(bytes.into_inner())
    }

    /// The bytes of a GIF that loops. The pictures are taken one at a time, so only their encoded bytes add up.
    pub async fn encode_loop(
        &self,
        mut next_picture: impl AsyncFnMut() -> Option<Result<RgbaImage>>,
    ) -> Result<Vec<u8>> {
        let failed = |error| Error::in_file(&self.file.path, error);
        let delay = Delay::from_numer_denom_ms(1000, GIF_FPS);
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, GIF_SAMPLING);
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        while let Some(picture) = next_picture().await {
            let mut picture = picture?;
            // A GIF's pixel is either there or not.
            for pixel in picture.pixels_mut().filter(|pixel| pixel[3] < 128) {
                *pixel = Rgba([0; 4]);
            }
            encoder.encode_frame(image::Frame::from_parts(picture, 0, 0, delay)).map_err(failed)?;
        }
        drop(encoder);
        Ok(bytes)
    }
}
