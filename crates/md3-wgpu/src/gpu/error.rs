//! What stops a renderer from drawing.

use std::fmt;

/// Why a [`Renderer`](crate::Renderer) cannot draw.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The device would not build a pipeline for the [`Options`](crate::Options). The text is the device's reason.
    Pipeline(String),
    /// A model passes one of the device's limits.
    #[non_exhaustive]
    TooLarge {
        /// The name stored in the model.
        model: String,
        /// The bytes that the model needs in one buffer or texture.
        bytes: u64,
        /// The bytes that the device allows there.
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
