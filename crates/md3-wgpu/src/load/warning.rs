//! What mars a drawable without stopping it from being drawn.

use std::fmt;

use md3::material::ImageRef;

/// Why something is not drawn as its files say. It displays as a sentence that names the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Warning {
    /// A material is missing or has a fault. The warning's file is empty if the model itself names the material.
    Material(md3::Warning),
    /// An image cannot be read, so a checker stands in for it.
    Image(md3::Error),
    /// An image was made smaller, to keep within the [`Loader`](crate::Loader)'s budget.
    #[non_exhaustive]
    ScaledDown {
        /// The image that was scaled down.
        image: ImageRef,
        /// The image's width and height in its file.
        from: [u32; 2],
        /// The width and height that the image is drawn with.
        to: [u32; 2],
        /// The loader's budget, in bytes.
        budget: usize,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Material(warning) => warning.fmt(f),
            Self::Image(error) => error.fmt(f),
            Self::ScaledDown { image, from: [old_width, old_height], to: [width, height], budget } => {
                let mebibytes = *budget as f64 / f64::from(1 << 20);
                write!(
                    f,
                    "{image}: is scaled down from {old_width} x {old_height} to {width} x {height}, \
                     so that all images together fit in {mebibytes} MiB"
                )
            }
        }
    }
}
