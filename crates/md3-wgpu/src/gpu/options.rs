//! What the host's render pass is like.

use wgpu::TextureFormat;

/// What the render pass is like, and how finely to sample. Start with [`new`](Self::new), and change any field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Of the pass's one colour attachment.
    pub color_format: TextureFormat,
    /// Of its depth attachment. A stencil is left alone.
    pub depth_format: TextureFormat,
    /// Samples a pixel, in both. At first 1.
    pub samples: u32,
    /// Whether the nearer has the greater depth, so that the pass clears to 0. At first false.
    pub reversed_depth: bool,
    /// Whether to write linear light, in place of sRGB-encoded values. At first true for sRGB formats, which
    /// encode it themselves, and for floating-point ones. Quake 3 blends encoded values, so translucent
    /// surfaces look most like the game's on a plain `Unorm` target.
    pub linear_output: bool,
    /// At first [`Filter::Anisotropic`].
    pub filter: Filter,
}

/// How textures are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Within the nearest mip level. Choose it on a software driver, where the other is many times slower.
    Bilinear,
    /// Between mip levels, and with up to eight samples where a surface is seen aslant.
    Anisotropic,
}

impl Options {
    /// For a pass with these attachments.
    pub fn new(color_format: TextureFormat, depth_format: TextureFormat) -> Self {
        use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        Self {
            color_format,
            depth_format,
            samples: 1,
            reversed_depth: false,
            linear_output: color_format.is_srgb()
                || matches!(color_format, Rgba16Float | Rgba32Float | Rg11b10Ufloat),
            filter: Filter::Anisotropic,
        }
    }
}
