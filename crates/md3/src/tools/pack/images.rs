//! Saving an image again, as every engine reads it.

use image::{RgbaImage, imageops};

use crate::{Error, assets::files::FileRef, material::Image, tools::game};

/// How to save an image again.
#[derive(Clone, Copy)]
pub(super) struct Conversion {
    /// The new width and height.
    pub size: [u32; 2],
}

impl Conversion {
    /// The new contents of `file`: a PNG if `name` is that of one, and otherwise a TGA.
    pub fn apply(self, file: &FileRef, name: &str) -> Result<Vec<u8>, Error> {
        let image = Image::decode(&file.read()?).map_err(|error| error.in_file(file))?;
        let image = resized(image, self.size);
        if name.ends_with(".png") { image.to_png() } else { Ok(image.to_tga()) }
    }
}

/// The same image, made smaller if the game cannot take it as it is.
pub(super) fn fitted(image: Image) -> Image {
    let size = game::image::fitted_size([image.width, image.height]);
    resized(image, size)
}

/// Shrinking averages the pixels. Enlarging repeats them, so that the game's halving gives the image back.
fn resized(image: Image, [width, height]: [u32; 2]) -> Image {
    if [width, height] == [image.width, image.height] {
        return image;
    }
    let is_enlarged = width > image.width;
    let whole = RgbaImage::from_raw(image.width, image.height, image.rgba).unwrap_or_default();
    let resized = if is_enlarged {
        imageops::resize(&whole, width, height, imageops::Nearest)
    } else {
        imageops::thumbnail(&whole, width, height)
    };
    Image { width, height, rgba: resized.into_raw() }
}
