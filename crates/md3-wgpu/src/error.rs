//! What stops drawing, and what only mars it.

use std::fmt;

use md3::material::ImageRef;

/// Why a [`Renderer`](crate::Renderer) cannot draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The device would not build a pipeline for the [`Options`](crate::Options). This holds its reason.
    Pipeline(String),
    /// A model passes one of the device's limits.
    #[non_exhaustive]
    TooLarge {
        /// The name stored in the model.
        model: String,
        /// What it needs on the device.
        bytes: u64,
        /// What the device allows.
        limit: u64,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pipeline(cause) => write!(f, "cannot build a render pipeline: {cause}"),
            Self::TooLarge { model, bytes, limit } => {
                write!(f, "the model `{model}` needs {bytes} bytes at once, and the device takes {limit}")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Why something is not drawn as its files say. It displays as a sentence that names the file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Warning {
    /// A material is missing or has a fault. Its file is empty if the model itself names the material.
    Material(md3::Warning),
    /// An image cannot be read, so a checker stands in for it.
    Image(md3::Error),
    /// An image was made smaller, to keep within the [`Loader`](crate::Loader)'s budget.
    #[non_exhaustive]
    ScaledDown {
        /// Which image.
        image: ImageRef,
        /// The width and height in its file.
        from: [u32; 2],
        /// The width and height that it is drawn with.
        to: [u32; 2],
        /// The budget, in bytes.
        budget: usize,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Material(warning) => warning.fmt(f),
            Self::Image(error) => error.fmt(f),
            Self::ScaledDown { image, from, to, budget } => write!(
                f,
                "{image}: is scaled down from {} x {} to {} x {}, so that all images together fit in {} MiB",
                from[0],
                from[1],
                to[0],
                to[1],
                *budget as f64 / f64::from(1 << 20)
            ),
        }
    }
}
